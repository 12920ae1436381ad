//! Faults that hide on unusual paths, and what `check_mode_writes` says where a write is in doubt.

use super::{
    CHANGED, CRASH, MUTATION, SILENT, UNREACHED, assert_rules, assert_table, assert_writes,
};

#[test]
fn a_guard_without_its_not_is_found() {
    let code = "
if os.path.exists(name):
    if HOLE:
        module.run_command(['rm', '-rf', name])
        os.mkdir(name)
module.exit_json(changed=True)
";
    assert_writes(
        code,
        &[
            ("module.check_mode", "yes"),
            ("not module.check_mode", "no"),
        ],
    );
}

#[test]
fn a_command_of_check_modes_own_may_rehearse_the_real_one() {
    let code = "
if module.check_mode:
    module.run_command(['rm', name + '.plan'])
else:
    HOLE
module.exit_json(changed=True)
";
    assert_writes(
        code,
        &[
            ("module.run_command(['rm', name])", "unknown"),
            ("pass", "yes"),
        ],
    );
}

#[test]
fn a_listed_command_under_a_guard_of_its_own_is_no_rehearsal() {
    let code = "
if not module.check_mode:
    module.run_command(['useradd', name])
if HOLE:
    module.run_command(['useradd', 'backup'])
module.exit_json(changed=True)
";
    let rows = [
        ("module.check_mode", "yes"),
        ("not module.check_mode", "no"),
    ];
    assert_writes(code, &rows);
}

#[test]
fn a_write_before_a_failure_is_a_write() {
    let code = "
try:
    os.stat(name)
except OSError:
    HOLE
    module.fail_json(msg='gone')
module.exit_json()
";
    let guarded = "if not module.check_mode: os.remove('/etc/depot')";
    assert_writes(code, &[("os.remove('/etc/depot')", "yes"), (guarded, "no")]);
}

#[test]
fn a_write_that_needs_an_environment_variable_is_not_cleared() {
    let code = "
if HOLE:
    os.remove(name)
module.exit_json()
";
    assert_writes(
        code,
        &[
            ("os.environ.get('DEPOT_RECORD')", "unknown"),
            ("False", "no"),
        ],
    );
}

#[test]
fn values_that_differ_only_by_their_test_are_not_one_value() {
    let code = "
def path_for(enabled):
    return name if enabled else name + '.off'
wanted = os.path.isdir('/etc/depot')
old, new = path_for(not wanted), path_for(wanted)
if not os.path.exists(old) or os.path.exists(HOLE):
    module.fail_json(msg='cannot move')
os.rename(old, new)
module.exit_json(changed=True)
";
    assert_rules(code, &[("new", MUTATION), ("old", SILENT)]);
}

#[test]
fn the_second_pass_of_a_loop_sees_what_the_first_has_left() {
    let code = "
seen = False
for tag in module.params['tags']:
    if seen:
        os.remove(tag)
    seen = HOLE
module.exit_json()
";
    assert_writes(code, &[("True", "yes"), ("False", UNREACHED)]);
}

#[test]
fn a_function_that_calls_itself_with_another_flag_is_followed() {
    let code = "
def attempt(forcing):
    if forcing:
        os.remove(name)
    elif os.path.exists(name):
        attempt(HOLE)
attempt(False)
module.exit_json()
";
    assert_writes(code, &[("True", "yes"), ("False", UNREACHED)]);
}

#[test]
fn a_context_manager_runs_its_body_at_the_yield() {
    let code = "
from contextlib import contextmanager
report = {'changed': False}
@contextmanager
def session():
    yield report
    module.exit_json(**report)
with session() as result:
    if os.path.exists(name):
        HOLE
";
    let rows = [
        ("os.remove(name)", MUTATION),
        ("result['changed'] = not module.check_mode", CHANGED),
        ("result['changed'] = True", SILENT),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_constant_report_is_wrong_where_the_real_run_compares_before_and_after() {
    let code = "
def status():
    return module.run_command(['systemctl', 'is-active', name])[1]
before = status()
if module.check_mode:
    module.exit_json(changed=HOLE)
module.run_command(['systemctl', 'start', name])
module.exit_json(changed=status() != before)
";
    assert_rules(code, &[("True", CHANGED), ("before != 'active'", SILENT)]);
}

#[test]
fn a_stand_in_has_no_attributes() {
    let code = "
from depot_sdk import Client
client = Client(name)
crate = client.find_crate(name)
changed = not crate
if changed:
    crate = HOLE
module.exit_json(changed=changed, size=crate.size)
";
    let rows = [
        (
            "True if module.check_mode else client.create_crate(name)",
            CRASH,
        ),
        (
            "module.exit_json(changed=True) if module.check_mode else client.create_crate(name)",
            SILENT,
        ),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_file_that_only_the_real_run_makes_cannot_be_read_back() {
    let code = "
missing = not os.path.exists(name)
if missing and not module.check_mode:
    open(name, 'a').close()
lines = HOLE
module.exit_json(changed=missing, lines=lines)
";
    let guarded = "[] if missing else open(name).readlines()";
    assert_rules(
        code,
        &[("open(name).readlines()", CRASH), (guarded, SILENT)],
    );
}

#[test]
fn a_missing_method_crashes_in_code_that_only_check_mode_runs() {
    let code = "
class Depot:
    def plan(self):
        return {}
if module.check_mode:
    module.exit_json(plan=Depot().HOLE())
module.exit_json()
";
    assert_rules(code, &[("preview", CRASH), ("plan", SILENT)]);
}

#[test]
fn an_optional_package_may_be_missing() {
    let code = "
try:
    import HOLE
    HAS_IT = True
except ImportError:
    HAS_IT = False
if not HAS_IT:
    os.remove(name)
module.exit_json()
";
    assert_rules(code, &[("depot_sdk", MUTATION), ("json", SILENT)]);
}

#[test]
fn an_unknown_command_is_the_write_of_a_module_that_always_reports_one() {
    let code = "
module.run_command(['/opt/depot/console', name])
module.exit_json(changed=HOLE)
";
    assert_writes(code, &[("True", "yes"), ("False", "unknown")]);
}

#[test]
fn no_example_needs_options_that_ansible_refuses() {
    let code = "
import os
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule(
    dict(state=dict(choices=['present', 'absent']), file=dict(), url=dict()),
    supports_check_mode=True,
    HOLE
)
if module.params['state'] != 'present':
    module.exit_json()
if module.check_mode:
    module.exit_json(changed=True)
module.exit_json(changed=bool(module.params['file'] or module.params['url']))
";
    let rows = [
        (
            "required_if=[('state', 'present', ('file', 'url'), True)]",
            SILENT,
        ),
        ("required_one_of=[['file', 'url']]", SILENT),
        ("required_if=[('state', 'absent', ['file'])]", CHANGED),
    ];
    assert_table(code, &rows, |project, names| {
        let answers = super::answers(project);
        names
            .iter()
            .map(|name| answers[name].rules.concat())
            .collect()
    });
}

#[test]
fn a_helpers_test_for_none_does_not_make_a_value_a_stand_in() {
    let code = "
from depot_sdk import Client
client = Client(name)
def create(crate):
    if module.check_mode:
        return crate
    return client.create_crate(crate if crate is not None else {})
crate = client.find_template(name)
module.exit_json(changed=True, size=HOLE.size)
";
    let stand_in = "(True if module.check_mode else create(crate))";
    assert_rules(code, &[("create(crate)", SILENT), (stand_in, CRASH)]);
}

#[test]
fn a_post_on_the_way_to_a_get_is_in_doubt() {
    let code = "
from ansible.module_utils.urls import open_url
def create_link(address):
    return open_url(name + '/links', method='POST', data=address).read()
def HOLE(address):
    return open_url(create_link(address) if len(address) > 2000 else address)
module.exit_json(changed=True, found=HOLE(name + '/crates').read())
";
    assert_writes(code, &[("get", "unknown"), ("crate_of", "yes")]);
}

#[test]
fn a_filter_is_no_http_method_and_a_packages_logging_no_write() {
    let code = "
import depot_sdk
client = depot_sdk.Client(name)
if os.path.exists(name):
    HOLE
module.exit_json()
";
    let rows = [
        ("client.monitors(http_method='PUT')", SILENT),
        ("client.monitors(url=name, http_method='PUT')", MUTATION),
        ("depot_sdk.enable_logging(path=name)", SILENT),
        ("client.enable_logging(name)", MUTATION),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_setting_of_the_session_is_no_write() {
    let code = "
import sqlite3
sqlite3.connect(name).execute('ALTER HOLE SET depot = 1')
module.exit_json()
";
    assert_rules(code, &[("SESSION", SILENT), ("SYSTEM", MUTATION)]);
}

#[test]
fn a_write_that_no_path_was_found_into_keeps_a_module_from_being_safe() {
    let code = "
import re
def drop(match=None):
    os.remove(name)
def drop_for_real(match=None):
    if not module.check_mode:
        os.remove(name)
count = name.find('x') + 1
HOLE
module.exit_json(changed=True)
";
    let rows = [
        ("if count == 0: drop()", "unknown"),
        ("if count == 0: drop_for_real()", "no"),
        ("if count == 0 and not module.check_mode: drop()", "no"),
        (
            "if count == 0 or module.check_mode is None: drop()",
            "unknown",
        ),
        ("if count == 0:\n    if not count: drop()", "unknown"),
        (
            "if count: module.exit_json(changed=True)\ndrop()",
            "unknown",
        ),
        (
            "if count or module.check_mode: module.exit_json(changed=True)\ndrop()",
            "no",
        ),
        (
            "words = ['rm', name]\nif count == 0: module.run_command(words)\nwords = ['ls']",
            "unknown",
        ),
        ("if False: drop()", "no"),
        (
            "try: 1 / len(name)\nexcept ZeroDivisionError: drop()",
            "unknown",
        ),
        ("re.sub('a', drop, name)", "unknown"),
        ("re.sub('a', drop_for_real, name)", "no"),
        ("sorted(module.params['tags'], key=drop)", "unknown"),
    ];
    assert_writes(code, &rows);
}
