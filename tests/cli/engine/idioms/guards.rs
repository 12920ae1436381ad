//! A guard that is missing or inverted, in code that makes the write behind it hard to see.

use super::{
    CRASH, MUTATION, SILENT, UNREACHED, assert_findings, assert_rules, assert_table, assert_writes,
};

/// A guard that holds, one that is gone, and one that is inverted.
const GUARDS: [(&str, bool); 3] = [
    ("not module.check_mode", false),
    ("True", true),
    ("module.check_mode", true),
];

/// Fills the hole with each guard. Only the one that holds may keep `check_mode_writes` from `yes`.
fn assert_guard_matters(code: &str, when_guarded: &str) {
    let rows = GUARDS.map(|(guard, writes)| (guard, if writes { "yes" } else { when_guarded }));
    assert_writes(code, &rows);
}

#[test]
fn a_value_that_only_the_real_run_creates_is_plain_where_it_was_there_already() {
    let code = "
import depot_sdk
client = depot_sdk.Client()
crate = client.get_crate(name)
if crate is None:
    if not module.check_mode:
        crate = client.create_crate(name)
if depot_sdk.compare(crate, module.params['spec']):
    if HOLE:
        client.update_crate(crate, module.params['spec'])
module.exit_json(changed=True)
";
    assert_guard_matters(code, "unlikely");
}

#[test]
fn a_test_of_something_that_was_told_the_mode_may_be_a_guard() {
    let code = "
import depot_sdk
if depot_sdk.is_allowed(HOLE):
    os.remove(name)
module.exit_json(changed=True)
";
    assert_writes(code, &[("module.check_mode", "unknown"), ("name", "yes")]);
}

#[test]
fn what_a_later_guard_skips_is_not_what_an_inverted_one_rehearses() {
    let code = "
import depot_sdk
client = depot_sdk.Client()
if client.get_crate(name):
    if HOLE:
        client.rename_crate(name)
    if not module.check_mode:
        client.delete_labels(name)
module.exit_json(changed=True)
";
    assert_guard_matters(code, "unlikely");
}

#[test]
fn one_request_with_a_flag_of_its_own_may_rehearse_itself() {
    let code = "
from ansible.module_utils.urls import open_url
def apply(query):
    open_url('https://depot.example.com/settings' + query, method='PUT', data='{}')
if not module.check_mode:
    apply('')
if module.check_mode:
    HOLE
module.exit_json(changed=True)
";
    let other = "open_url('https://depot.example.com/crates/' + name, method='PUT', data='{}')";
    assert_writes(code, &[("apply('?probe=1')", "unknown"), (other, "yes")]);
}

#[test]
fn a_call_after_the_last_rollback_is_not_staged() {
    let code = "
import depot_sdk
client = depot_sdk.Client()
def finish():
    client.rollback() if module.check_mode else client.commit()
if client.get_crate(name):
    HOLE
module.exit_json(changed=True)
";
    let rows = [
        ("client.upload_key(name); finish()", "unknown"),
        ("finish(); client.upload_key(name)", "yes"),
    ];
    assert_writes(code, &rows);
}

#[test]
fn a_named_tuple_is_unpacked() {
    let code = "
from typing import NamedTuple
class Crate:
    def update(self):
        os.remove(name)
class Page(NamedTuple):
    crates: list
    total: int
crates, _ = Page([Crate()], 1)
if HOLE:
    crates[0].update()
module.exit_json(changed=True)
";
    assert_guard_matters(code, "no");
}

#[test]
fn a_base_class_is_the_imported_one_and_not_its_placeholder() {
    let code = "
try:
    import depot_sdk
    depot_sdk.check_version()
    from depot_sdk import Client
    HAS_SDK = True
except ImportError:
    HAS_SDK = False
if not HAS_SDK:
    class Client:
        def __init__(self):
            pass
class Depot(Client):
    def __init__(self):
        super().__init__()
depot = Depot()
if depot.get_crate(name) and HOLE:
    depot.delete_crate(name)
module.exit_json(changed=True)
";
    assert_guard_matters(code, "unlikely");
}

/// Enough branches to make a helper costly, so that a second like call is not run again.
fn costly_lines(indent: &str) -> String {
    let line = |key| format!("{indent}if reply.get('key{key}'): module.warn('old')\n");
    (0..120).map(line).collect()
}

#[test]
fn a_costly_helper_is_run_again_for_another_method_among_its_options() {
    let code = format!(
        "
import json
from ansible.module_utils.urls import open_url
def call(**options):
    reply = json.load(open_url('https://depot.example.com/' + name, method=options['http_method']))
{}    return reply
if call(http_method='GET') and HOLE:
    call(http_method='DELETE')
module.exit_json(changed=True)
",
        costly_lines("    ")
    );
    assert_guard_matters(&code, "no");
}

#[test]
fn a_costly_helper_that_only_stores_is_run_again() {
    let code = format!(
        "
import depot_sdk
class Depot:
    crate = None
    def load(self):
        self.crate = reply = depot_sdk.Client().fetch_crate(name)
        depot_sdk.touch_cache()
{}depot = Depot()
if state == 'present':
    depot.load()
else:
    depot.load()
    if depot.crate is not None and HOLE:
        depot.crate.destroy()
module.exit_json(changed=True)
",
        costly_lines("        ")
    );
    assert_guard_matters(&code, "unknown");
}

#[test]
fn a_device_that_is_told_not_to_commit_only_compares() {
    let code = "
from ansible.module_utils.connection import Connection
device = Connection(module._socket_path)
if name not in device.get_config():
    device.edit_config(['hostname ' + name], HOLE)
module.exit_json(changed=True)
";
    assert_guard_matters(code, "unlikely");
}

#[test]
fn a_method_that_writes_may_only_carry_requests_that_read() {
    let code = "
from ansible.module_utils.connection import Connection
device = Connection(module._socket_path)
if state == 'present':
    device.edit_config([{'path': 'data/ports', 'method': 'get'}, {'path': name, 'method': HOLE}])
module.exit_json()
";
    assert_writes(code, &[("'get'", "unlikely"), ("'patch'", "yes")]);
}

#[test]
fn adding_nothing_may_only_set_a_client_up() {
    let code = "
import depot_sdk
client = depot_sdk.Client()
if client.get_version() > 4:
    client.add_models(HOLE)
module.exit_json()
";
    assert_writes(code, &[("", "unknown"), ("name", "yes")]);
}

#[test]
fn a_function_that_gives_a_client_may_only_set_it_up() {
    let code = "
import depot_sdk
def HOLE():
    client = depot_sdk.Client()
    client.change_properties(module.params['spec'])
    return client
module.exit_json(crates=HOLE().list_crates())
";
    assert_writes(code, &[("connect_to_api", "unknown"), ("prepare", "yes")]);
}

#[test]
fn the_write_to_report_is_the_one_that_follows_a_look_at_the_target() {
    let code = "
import depot_sdk
client = depot_sdk.Client()
client.update_defaults(module.params['spec'])
if client.get_crate(name):
    HOLE
module.exit_json(changed=True)
";
    let rows = [
        ("client.delete_crate(name)", "`delete_crate`"),
        ("pass", "`update_defaults`"),
    ];
    assert_findings(code, &rows, |_, finding| {
        let mut words = finding["message"].as_str().unwrap().split(' ');
        words.nth(2).unwrap().to_owned()
    });
}

#[test]
fn a_lock_that_is_released_again_does_not_explain_a_change() {
    let code = "
import depot_sdk
client = depot_sdk.Client()
if module.params['force'] and not module.check_mode:
    client.delete_drafts()
if client.get_crate(name):
    HOLE
    client.unlock(name)
    module.exit_json(changed=True)
module.exit_json(changed=module.params['force'])
";
    assert_writes(code, &[("client.lock(name)", "unknown"), ("pass", "yes")]);
}

#[test]
fn what_comes_before_a_guarded_call_named_commit_may_only_be_staged() {
    let code = "
import depot_sdk
device = depot_sdk.Client()
if device.get_config() != name:
    device.replace_candidate(name)
    if not module.check_mode:
        device.HOLE()
module.exit_json(changed=True)
";
    assert_writes(code, &[("commit_candidate", "unknown"), ("restart", "yes")]);
}

#[test]
fn no_crash_rests_on_how_the_classes_of_a_package_are_related() {
    let code = "
import depot_sdk
def send(operation):
    if module.check_mode and HOLE:
        return {}
    return depot_sdk.Client().query(operation)
module.exit_json(crate=send(depot_sdk.Query(name))['crate'])
";
    let rows = [
        ("isinstance(operation, depot_sdk.Mutation)", SILENT),
        ("state == 'absent'", CRASH),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_generated_method_that_ends_in_post_is_no_surer_than_a_post() {
    let code = "
import depot_sdk
client = depot_sdk.Client()
if client.get_crate(name):
    client.HOLE(name)
module.exit_json()
";
    let rows = [
        ("v1_crates_summary_post", "unlikely"),
        ("v1_crates_health_post", "unknown"),
        ("v1_crates_put", "yes"),
    ];
    assert_writes(code, &rows);
}

#[test]
fn an_option_that_is_a_text_equals_no_number() {
    let code = "
if name == HOLE:
    os.remove('/etc/depot')
module.exit_json()
";
    assert_writes(code, &[("-1", UNREACHED), ("'-1'", "yes")]);
}

#[test]
fn a_folder_that_is_named_by_the_process_id_may_be_the_modules_own() {
    let code = "
import shutil
shutil.rmtree(os.path.join('/run/depot', f'draft.{HOLE}'))
module.exit_json()
";
    assert_writes(code, &[("str(os.getpid())", "unknown"), ("name", "yes")]);
}

#[test]
fn a_clients_factory_only_builds_values() {
    let code = "
import depot_sdk
client = depot_sdk.Client()
if client.get_crate(name):
    client.HOLE.create('Crate')
module.exit_json()
";
    assert_writes(code, &[("factory", "unlikely"), ("crates", "yes")]);
}

#[test]
fn a_file_that_a_logout_removes_may_be_the_modules_own() {
    let code = "
def HOLE():
    os.remove('depot.json')
HOLE()
module.exit_json()
";
    assert_writes(code, &[("logout", "unknown"), ("delete_token", "yes")]);
}

#[test]
fn the_folder_of_a_log_is_not_the_target() {
    let code = "
def ensure(path):
    if not os.path.exists(path):
        ensure(os.path.split(path)[0])
        os.mkdir(path)
ensure(HOLE)
module.exit_json()
";
    let rows = [
        ("'/var/log'", "unknown"),
        ("os.path.dirname(name + '/depot.log')", "unknown"),
        ("'/var/lib/depot'", "yes"),
        ("os.path.dirname(name)", "yes"),
    ];
    assert_writes(code, &rows);
}

#[test]
fn a_function_that_the_datetime_module_lacks_crashes_check_mode() {
    let code = "
import datetime
if module.check_mode:
    module.exit_json(changed=True, issued=str(HOLE))
os.remove(name)
module.exit_json(changed=True)
";
    let rows = [
        ("datetime.now()", CRASH),
        ("datetime.datetime.now()", SILENT),
        ("datetime.timedelta(days=1)", SILENT),
        ("os.remove('/etc/depot')", MUTATION),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_reply_that_would_crash_both_modes_is_not_expected_the_second_time_either() {
    let code = "
import depot_sdk
client = depot_sdk.Client()
def ports():
    found = {}
    if client.list_ports():
        found['ports'] = []
    return found['ports']
if ports() != name and not module.check_mode:
    client.update_ports(name)
module.exit_json(changed=True, ports=HOLE)
";
    let stand_in = "({} if module.check_mode else {'ports': []})['ports']";
    assert_rules(code, &[("ports()", SILENT), (stand_in, CRASH)]);
}

#[test]
fn reading_back_after_a_skipped_put_is_listed() {
    let code = "
from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.urls import open_url
module = AnsibleModule(dict(name=dict(required=True)), supports_check_mode=True)
address = 'https://depot.example.com/crates/' + module.params['name']
if not module.check_mode:
    open_url(address, method='PUT', data='{}')
module.exit_json(changed=True, crate=open_url(HOLE).read())
";
    let rows = [
        ("address", "no, listed"),
        ("'https://depot.example.com/'", "no"),
    ];
    assert_table(code, &rows, |project, names| {
        let of_module = |name: &String| {
            let arguments = format!("facts --all --format json plugins/modules/{name}.py");
            let facts = &project.run(&arguments).json()["modules"][0];
            let verdict = facts["check_mode_writes"].as_str().unwrap();
            match facts["not_followed"].to_string().contains("reads back") {
                true => format!("{verdict}, listed"),
                false => verdict.to_owned(),
            }
        };
        names.iter().map(of_module).collect()
    });
}
