//! Python that stands between a module and its writes.

use super::{CRASH, MUTATION, SILENT, UNREACHED, assert_rules, assert_writes};

#[test]
fn a_table_of_outer_names_is_followed() {
    let code = "
def wipe(path): os.remove(path)
def peek(path): os.stat(path)
class Wiper:
    def go(self, path): os.remove(path)
class Peeker:
    def go(self, path): os.stat(path)
class Tool:
    functions = {'first': wipe, 'second': peek}
    classes = (Wiper, Peeker)
HOLE
module.exit_json()
";
    let rows = [
        ("Tool.functions['first'](name)", MUTATION),
        ("Tool.functions['second'](name)", SILENT),
        ("Tool().classes[0]().go(name)", MUTATION),
        ("Tool().classes[1]().go(name)", SILENT),
    ];
    assert_rules(code, &rows);
}

#[test]
fn an_attribute_whose_lookup_raises_is_absent() {
    let code = "
class Settings:
    known = True
    def __getattr__(self, key):
        raise AttributeError(key)
if HOLE:
    os.remove(name)
module.exit_json()
";
    let rows = [
        ("not hasattr(Settings(), 'other')", MUTATION),
        ("hasattr(Settings(), 'other')", SILENT),
        ("hasattr(Settings(), 'known')", MUTATION),
        ("getattr(Settings(), 'other', True)", MUTATION),
        ("getattr(Settings(), 'other', False)", SILENT),
    ];
    assert_rules(code, &rows);
}

#[test]
fn an_import_from_a_missing_collection_takes_its_fallback() {
    let code = "
try:
    from ansible_collections.acme.absent.plugins.module_utils.files import act
except ImportError:
    act = HOLE
act(name)
module.exit_json()
";
    assert_rules(code, &[("os.remove", MUTATION), ("os.stat", SILENT)]);
}

#[test]
fn import_module_gives_the_module_that_it_names() {
    let code = "
import importlib
importlib.import_module(HOLE
module.exit_json()
";
    let rows = [
        ("'shutil').rmtree(name)", MUTATION),
        ("'shutil').which(name)", SILENT),
        ("name).rmtree(name)", SILENT),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_write_behind_an_environment_variable_is_a_hook_for_tests() {
    let code = "
if HOLE:
    open('/srv/recorded', 'w')
module.exit_json()
";
    let rows = [
        ("os.environ.get('ACME_RECORD')", SILENT),
        ("os.getenv('ACME_RECORD')", SILENT),
        ("'ACME_RECORD' in os.environ", SILENT),
        ("not os.getenv('ACME_RECORD')", MUTATION),
        (
            "os.getenv('ACME_RECORD') or module.params['force']",
            MUTATION,
        ),
        ("os.path.exists('/srv/record')", MUTATION),
    ];
    assert_rules(code, &rows);
}

/// Taken for the module's own, the second instance would withdraw its support for check mode.
#[test]
fn a_second_ansible_module_only_validates_other_data() {
    let code = "
import json
from ansible.module_utils import basic
class Validator(AnsibleModule):
    def _load_params(self):
        self.params = {'size': name}
def by_subclass():
    return Validator(argument_spec={'size': {}})
def by_arguments():
    saved = basic._ANSIBLE_ARGS
    basic._ANSIBLE_ARGS = json.dumps({'ANSIBLE_MODULE_ARGS': {'size': name}})
    validator = AnsibleModule(argument_spec={'size': {}})
    basic._ANSIBLE_ARGS = saved
    return validator
HOLE: os.remove(name)
module.exit_json()
";
    let rows = [
        ("if by_subclass().params['size']", MUTATION),
        (
            "if by_subclass().params['size'] and not module.check_mode",
            SILENT,
        ),
        ("if by_arguments().params['size']", MUTATION),
        (
            "if by_arguments().params['size'] and not module.check_mode",
            SILENT,
        ),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_dataclass_filled_from_an_option_does_not_keep_its_defaults() {
    let code = "
from dataclasses import dataclass
@dataclass
class Wanted:
    path: str = '/srv/a'
    purge: bool = False
wanted = Wanted(HOLE)
if wanted.purge:
    os.remove(wanted.path)
module.exit_json()
";
    let rows = [("**module.params['spec']", MUTATION), ("path=name", SILENT)];
    assert_rules(code, &rows);
}

#[test]
fn caches_and_telemetry_are_not_the_target() {
    let code = "
class UsageTelemetry:
    def save(self): open('/srv/usage', 'w')
class TelemetryAgent:
    def save(self): open('/srv/agent', 'w')
HOLE
module.exit_json()
";
    let rows = [
        ("os.makedirs(os.path.expanduser('~/.cache/acme'))", SILENT),
        (
            "open(os.path.join(os.path.expanduser('~'), '.cache', name), 'w')",
            SILENT,
        ),
        (
            "os.makedirs(os.path.expanduser('~/.config/acme'))",
            MUTATION,
        ),
        ("UsageTelemetry().save()", SILENT),
        ("TelemetryAgent().save()", MUTATION),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_loop_over_an_endless_iterator_is_left_only_from_within() {
    let code = "
class Delays:
    def __iter__(self): return self
    def __next__(self):
        HOLE
        return 1
def wait():
    for delay in Delays():
        if os.path.exists(name):
            return True
    return False
if not wait():
    os.remove('/srv/pending')
module.exit_json()
";
    let ending = "if os.path.exists('/srv/stop'): raise StopIteration";
    assert_rules(code, &[("pass", SILENT), (ending, MUTATION)]);
}

#[test]
fn none_in_the_place_of_a_skipped_result_crashes_where_it_is_subscripted() {
    let code = "
made = HOLE
if not module.check_mode:
    os.mkdir(name)
    made = {'path': name}
module.exit_json(changed=True, path=made['path'])
";
    assert_rules(code, &[("None", CRASH), ("{'path': None}", SILENT)]);
}

#[test]
fn no_write_follows_a_subscript_of_none() {
    let code = "
found = {'size': 1} if os.path.exists(name) else HOLE
size = found['size']
if not os.path.exists(name):
    os.mkdir(name)
module.exit_json()
";
    assert_rules(code, &[("None", SILENT), ("{'size': 0}", MUTATION)]);
}

#[test]
fn a_costly_helper_is_run_again_for_another_callback_in_its_keywords() {
    let reads = "    os.readlink('/srv/link')\n".repeat(600);
    let code = format!(
        "
def each(**named):
{reads}
    named['script']()
    return os.readlink('/srv/last')
each(script=lambda: None)
each(script=lambda: HOLE)
module.exit_json()
"
    );
    let rows = [("os.remove(name)", MUTATION), ("os.stat(name)", SILENT)];
    assert_rules(&code, &rows);
}

#[test]
fn a_list_option_never_equals_a_string() {
    let code = "
if HOLE:
    os.remove(name)
module.exit_json()
";
    let rows = [
        ("module.params['tags'] == 'all'", SILENT),
        ("module.params['tags'] != 'all'", MUTATION),
        ("module.params['tags'] == ['all']", MUTATION),
        ("module.params['name'] == 'all'", MUTATION),
    ];
    assert_rules(code, &rows);
}

#[test]
fn an_enumeration_gives_the_member_for_a_value() {
    let code = "
import enum
class State(enum.Enum):
    PRESENT = 'present'
    ABSENT = 'absent'
if state == 'absent' and module.check_mode:
    module.exit_json(changed=True)
if State(state) is State.HOLE:
    os.remove(name)
module.exit_json(changed=True)
";
    assert_rules(code, &[("PRESENT", MUTATION), ("ABSENT", SILENT)]);
}

#[test]
fn a_guard_on_whether_sets_differ_covers_their_difference() {
    let code = "
wanted, present = set(module.params['tags']), set(os.listdir(name))
added, dropped = wanted - present, present - wanted
if module.check_mode and HOLE:
    module.exit_json(changed=True)
for file in dropped:
    os.remove(file)
module.exit_json(changed=True)
";
    let rows = [
        ("wanted != present", SILENT),
        ("len(added) + len(dropped) > 0", SILENT),
        ("len(added) > 0", MUTATION),
    ];
    assert_rules(code, &rows);
}

#[test]
fn automatic_members_of_an_enumeration_differ() {
    let code = "
import enum
class Mode(enum.Enum):
    PREVIEW = enum.auto()
    APPLY = enum.auto()
mode = Mode.PREVIEW if module.check_mode else Mode.APPLY
if mode is Mode.HOLE:
    os.remove(name)
module.exit_json(changed=True)
";
    assert_rules(code, &[("APPLY", SILENT), ("PREVIEW", MUTATION)]);
}

#[test]
fn a_suppressed_exception_leaves_only_its_block() {
    let code = "
from contextlib import suppress
class Preview(Exception):
    pass
with suppress(HOLE):
    if module.check_mode:
        raise Preview()
os.remove(name)
module.exit_json(changed=True)
";
    assert_rules(code, &[("Preview", MUTATION), ("KeyError", SILENT)]);
}

#[test]
fn a_class_that_stands_in_needs_what_is_read_of_it() {
    let code = "
class Real:
    removed = seen = ()
class Preview:
    seen = ()
backend = Preview() if module.check_mode else Real()
module.exit_json(names=HOLE)
";
    let rows = [
        ("backend.removed", CRASH),
        ("backend.seen", SILENT),
        ("getattr(backend, 'removed', [])", SILENT),
        (
            "backend.removed if hasattr(backend, 'removed') else []",
            SILENT,
        ),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_key_that_check_mode_sets_on_one_path_may_be_missing_on_another() {
    let code = "
result = {}
if os.path.exists(name):
    result['size'] = 1
elif not module.check_mode:
    os.mkdir(name)
    result['size'] = 0
module.exit_json(size=HOLE)
";
    assert_rules(
        code,
        &[("result['size']", CRASH), ("result.get('size')", SILENT)],
    );
}

#[test]
fn a_parser_fills_its_table_from_the_second_line_on() {
    let code = "
states, current = {}, ''
for line in module.run_command('acme list')[1].splitlines():
    if line.startswith('id:'):
        current = line[3:]
    elif current:
        states[current] = line
if name in states and HOLE:
    os.remove(name)
module.exit_json(changed=True)
";
    assert_rules(
        code,
        &[("True", MUTATION), ("not module.check_mode", SILENT)],
    );
}

#[test]
fn a_copied_mapping_may_replace_a_default() {
    let code = "
given = module.params['spec']
settings = {'purge': False, 'path': None}
HOLE
if settings['purge'] and settings.get('path'):
    os.remove(name)
module.exit_json(changed=True)
";
    let rows = [
        ("settings.update(given)", "yes"),
        (
            "for key, value in given.items(): settings[key] = value",
            "yes",
        ),
        (
            "for key, value in given.items(): settings.setdefault(key, value)",
            UNREACHED,
        ),
        (
            "for key in given: settings['x_' + key] = given[key]",
            UNREACHED,
        ),
        ("settings = dict(settings, **given)", "yes"),
        ("settings = {**given, **settings}", UNREACHED),
        (
            "settings.update(given); settings['purge'] = False",
            UNREACHED,
        ),
        (
            "settings.update(given)\nif state == 'absent': settings['purge'] = False",
            "yes",
        ),
    ];
    assert_writes(code, &rows);
}

#[test]
fn a_copied_mapping_may_replace_an_attribute_or_an_argument() {
    let code = "
given = module.params['spec']
def clean(purge, **others):
    if purge:
        os.remove(name)
class Job:
    def __init__(self, fields):
        self.purge = False
        for key, value in fields.items():
            setattr(self, key, value)
HOLE
module.exit_json(changed=True)
";
    let rows = [
        ("clean(Job(given).purge)", "yes"),
        ("clean(Job({}).purge)", UNREACHED),
        ("clean(**{'purge': False, **given})", "yes"),
        ("clean(purge=False, **given)", UNREACHED),
        (
            "(lambda **all: clean(all['purge']))(purge=False, **given)",
            UNREACHED,
        ),
        (
            "s = {'purge': False}\nfor key in given: s[key] = given[key]\nclean(s['purge'])",
            "yes",
        ),
        (
            "s = {'purge': False}\nfor key in given: s[key] = False\nclean(s['purge'])",
            UNREACHED,
        ),
    ];
    assert_writes(code, &rows);
}

#[test]
fn different_members_of_a_loop_may_set_different_flags() {
    let code = "
a = b = c = False
for tag in module.params['tags']:
    HOLE
if a and b and c:
    os.remove(name)
module.exit_json(changed=True)
";
    let by_tag = "if tag == 'a': a = True\n    elif tag == 'b': b = True\n    else: c = True";
    let by_state = "if state == 'absent': a = b = True\n    else: c = True";
    let in_turn = "if b: c = True\n    if a: b = True\n    a = True";
    assert_writes(
        code,
        &[(by_tag, "yes"), (by_state, UNREACHED), (in_turn, "yes")],
    );
}

#[test]
fn a_list_is_changed_by_any_index_and_by_the_standard_library() {
    let code = "
import heapq
flags, queue = [False, False], []
HOLE
if flags[1] or queue:
    os.remove(name)
module.exit_json(changed=True)
";
    let rows = [
        ("flags[-1] = True", "yes"),
        (
            "flags[len(name)] = True; flags = [0, flags[0] and flags[1]]",
            UNREACHED,
        ),
        ("flags[-2] = True", UNREACHED),
        ("flags[len(name)] = True", "yes"),
        ("heapq.heappush(queue, name)", "yes"),
    ];
    assert_writes(code, &rows);
}

#[test]
fn an_instance_says_itself_whether_it_is_true() {
    let code = "
class Pending:
    HOLE
if not Pending():
    os.remove(name)
module.exit_json(changed=True)
";
    let rows = [
        ("def __bool__(self): return os.path.exists(name)", MUTATION),
        ("def __len__(self): return len(os.listdir(name))", MUTATION),
        ("def __bool__(self): return self", SILENT),
        ("pass", SILENT),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_property_has_a_setter_only_if_one_is_defined() {
    let code = "
class Volume:
    @property
    def size(self):
        return 1
    HOLE
if Volume.size.fset is not None:
    os.remove(name)
module.exit_json(changed=True)
";
    let setter = "@size.setter\n    def size(self, value): pass";
    assert_rules(code, &[(setter, MUTATION), ("pass", SILENT)]);
}

#[test]
fn an_instance_is_not_asked_for_its_length_where_python_would_not_ask() {
    let code = "
class Files:
    def __len__(self):
        os.remove(name)
HOLE
module.exit_json(changed=True)
";
    let rows = [
        ("module.params['spec'].get('a', Files())", SILENT),
        ("bool(Files())", MUTATION),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_class_that_type_makes_is_no_bare_stand_in() {
    let code = "
import depot_sdk
reply = HOLE if module.check_mode else depot_sdk.Client().create_crate(name)
module.exit_json(changed=True, id=reply.id)
";
    assert_rules(
        code,
        &[("type('Reply', (), {'id': 0})()", SILENT), ("''", CRASH)],
    );
}

#[test]
fn a_loop_that_both_modes_have_survived_is_no_crash_the_second_time() {
    let code = "
def routes():
    return os.listdir(name) if os.path.exists(name) else None
def show(found):
    for route in found:
        pass
found = routes()
HOLE
if not module.check_mode:
    os.mkdir(name)
    found = []
show(found)
module.exit_json(changed=True)
";
    assert_rules(code, &[("show(routes())", SILENT), ("pass", CRASH)]);
}

#[test]
fn a_number_is_below_zero_zero_or_above_it() {
    let code = "
gap = module.params['spec']['size'] - os.path.getsize(name)
if HOLE:
    os.remove(name)
module.exit_json(changed=True)
";
    let rows = [
        ("gap and not gap > 0", MUTATION),
        ("gap and gap < 1", MUTATION),
        ("gap < 0 and gap == -9", MUTATION),
        ("gap == -9 and gap < 0", MUTATION),
        ("gap < 0 and gap != -1", MUTATION),
        ("gap != 0 and not gap > 0 and not gap < 0", SILENT),
        ("gap > 0 and gap < 0", SILENT),
        ("gap > -1 and gap < 0", SILENT),
        ("gap == -9 and gap >= 0", SILENT),
        ("gap >= 0 and gap == -9", SILENT),
        ("gap == 2 and gap <= 0", SILENT),
        ("gap <= 0 and gap == 2", SILENT),
        ("os.listdir(name) and len(os.listdir(name)) < 1", SILENT),
    ];
    assert_rules(code, &rows);
}
