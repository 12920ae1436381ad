//! Calls of a service, which go by their names and by what the module does around them.

use super::{MUTATION, SILENT, assert_findings, assert_rules};

#[test]
fn a_write_through_a_retry_wrapper_is_placed_where_it_is_named() {
    let code = "
import boto3
class Retrying:
    def __init__(self, client):
        self.client = client
    def __getattr__(self, method):
        def attempt(**arguments):
            return getattr(self.client, method)(**arguments)
        return attempt
client = Retrying(boto3.client('acme'))
if client.describe_volume(Name=name):
    HOLE
module.exit_json()
";
    let write = "client.delete_volume(Name=name)";
    let rows = [(write, write), ("client.list_tags(Name=name)", SILENT)];
    assert_findings(code, &rows, |project, finding| {
        let text = project.read(finding["path"].as_str().unwrap());
        let line = finding["line"].as_u64().unwrap() as usize;
        text.lines().nth(line - 1).unwrap().trim().to_owned()
    });
}

#[test]
fn a_call_that_every_run_makes_sets_the_client_up() {
    let code = "
import acme_sdk
client = acme_sdk.Client()
HOLE
if client.get_volume(name):
    module.exit_json(changed=False)
if not module.check_mode:
    client.create_volume(name)
module.exit_json(changed=True)
";
    let rows = [
        ("client.enable_compression()", SILENT),
        ("client.set_zone('north')", SILENT),
        (
            "if client.get_pool(name): client.enable_compression()",
            MUTATION,
        ),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_dispatcher_goes_by_the_operation_that_it_carries() {
    let code = "
from ansible.module_utils.connection import Connection
connection = Connection(module._socket_path)
if not connection.send_request('get_volume', name):
    module.exit_json(changed=False)
connection.HOLE
module.exit_json(changed=True)
";
    let rows = [
        ("send_request('delete_volume', name)", MUTATION),
        ("send_request('show_volume', name)", SILENT),
        // Nothing else can explain the change that the module reports.
        ("send_request(name)", SILENT),
        (
            "send_request('/volumes/' + name, method='DELETE')",
            MUTATION,
        ),
        ("send_request('/volumes/' + name, method='GET')", SILENT),
        ("send_command('show version')", SILENT),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_post_writes_if_its_query_gives_an_order() {
    let code = "
import requests
requests.post('https://acme.example/machines/' + name + 'HOLE')
module.exit_json(changed=False)
";
    let rows = [
        ("?action=stop", MUTATION),
        ("?wait=1&action=stop", MUTATION),
        ("?action=list", SILENT),
        ("?label=stop", SILENT),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_post_writes_if_a_module_that_ignores_check_mode_reports_a_change_after_it() {
    let code = "
import requests
reply = requests.post('https://acme.example/machines', json={'name': name})
module.exit_json(changed=HOLE)
";
    assert_rules(code, &[("True", MUTATION), ("False", SILENT)]);
}

#[test]
fn a_post_whose_reply_decides_changed_writes_in_a_module_that_ignores_check_mode() {
    let code = "
import requests
if requests.get('https://acme.example/inventory/' + name).ok:
    module.exit_json(changed=False)
reply = requests.post('https://acme.example/machines', json={'name': name})
module.exit_json(changed=HOLE)
";
    let rows = [("reply.status_code == 201", MUTATION), ("False", SILENT)];
    assert_rules(code, &rows);
}

#[test]
fn a_request_on_leaving_a_context_is_a_logout() {
    let code = "
import requests
class Service:
    def __enter__(self):
        return self
    def __exit__(self, *details):
        self.finish()
    def finish(self):
        requests.delete('https://acme.example/tickets/' + name)
with Service() as service:
    HOLE
module.exit_json()
";
    assert_rules(code, &[("pass", SILENT), ("service.finish()", MUTATION)]);
}

#[test]
fn a_candidate_that_check_mode_discards_does_not_last() {
    let code = "
from ansible.module_utils.connection import Connection
connection = Connection(module._socket_path)
if connection.get_config(name):
    module.exit_json(changed=False)
connection.edit_config(name)
if module.check_mode:
    HOLE
else:
    connection.commit()
module.exit_json(changed=True)
";
    let rows = [
        ("connection.discard_changes()", SILENT),
        ("connection.commit()", MUTATION),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_request_goes_by_what_it_addresses() {
    let code = "
import requests
if requests.get(name + '/zones/main').status_code == 404:
    requests.HOLE
if not module.check_mode:
    requests.put(name + '/zones/main/records')
module.exit_json(changed=True)
";
    let rows = [
        ("post(name + '/zones')", MUTATION),
        ("post(name + '/quotes')", SILENT),
        (
            "post(name + '/graphql', json={'query': 'mutation { addZone }'})",
            MUTATION,
        ),
        (
            "post(name + '/graphql', json={'query': 'query { zones }'})",
            SILENT,
        ),
        ("delete(name + '/zones/old')", MUTATION),
        ("delete(name + '/sessions/current')", SILENT),
        ("delete(name + '/_search/scroll/' + name)", SILENT),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_list_of_device_commands_is_judged_only_if_it_has_one() {
    let code = "
from ansible.module_utils.connection import Connection
if module.params['force']:
    Connection(module._socket_path).run_commands(HOLE)
    module.check_mode or module.run_command('finish')
    module.exit_json(changed=True)
module.exit_json(changed=False)
";
    let rows = [
        ("['copy running-config startup-config']", MUTATION),
        ("['show running-config']", SILENT),
        ("['configure session draft', 'abort']", SILENT),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_remote_procedure_goes_by_the_name_in_its_body() {
    let code = "
import json, requests
from ansible.module_utils.connection import Connection
def over_http(operation):
    return requests.post(name + '/session/json', data=json.dumps(dict(method=operation)))
def over_plugin(operation):
    return Connection(module._socket_path).send_request(data=dict(method=operation))
if over_http('group_find'):
    HOLE
if not module.check_mode:
    over_http('user_add')
module.exit_json(changed=True)
";
    let rows = [
        ("over_http('group_delete')", MUTATION),
        ("over_http('runCmds')", SILENT),
        ("over_http('group_show')", SILENT),
        ("over_plugin('host.update')", MUTATION),
        ("over_plugin('host.get')", SILENT),
        ("over_plugin('user.login')", SILENT),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_post_goes_by_the_function_that_sends_it() {
    let code = "
import requests
def with_token_retry():
    return requests.post(name + '/rest/drives')
def create_drive():
    with_token_retry()
def list_drives():
    with_token_retry()
def create_cursor():
    with_token_retry()
def update_drive():
    with_token_retry()
    if not module.check_mode:
        requests.put(name)
if module.params['force']:
    HOLE()
if not module.check_mode:
    os.remove(name)
module.exit_json(changed=True)
";
    assert_rules(
        code,
        &[
            ("create_drive", MUTATION),
            ("list_drives", SILENT),
            ("create_cursor", SILENT),
            ("update_drive", SILENT),
        ],
    );
}

#[test]
fn a_capital_letter_makes_no_class_of_a_services_method() {
    let code = "
import acme_sdk
content = acme_sdk.Service(acme_sdk.connect(name)).content
cluster = acme_sdk.find(content, name)
if not cluster:
    module.exit_json(changed=False)
cluster.HOLE
module.exit_json(changed=True)
";
    let rows = [
        ("ReconfigureCluster(name)", MUTATION),
        ("CreateContainerView().Destroy()", SILENT),
    ];
    assert_rules(code, &rows);
}

#[test]
fn only_the_flag_tells_a_call_of_check_mode() {
    let code = "
import acme_sdk
client = acme_sdk.Client()
pool = client.get_pool(name)
if not module.check_mode:
    pool = client.refresh_pool(name)
if module.params['force']:
    client.HOLE
module.exit_json(changed=True)
";
    let rows = [
        (
            "delete_pool(acme_sdk.Options(dry_run=1) if module.check_mode else acme_sdk.Options())",
            SILENT,
        ),
        (
            "delete_pool(acme_sdk.Options() if not module.check_mode else acme_sdk.Options(dry_run=1))",
            SILENT,
        ),
        ("tag_block(pool); client.commit()", MUTATION),
        (
            "tag_block(pool, dry_run=module.check_mode); client.commit()",
            SILENT,
        ),
        ("tag_block(pool)", SILENT),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_subclass_of_a_session_sends_requests() {
    let code = "
import requests
class Daemon(requests.Session):
    def __init__(self):
        super().__init__()
Daemon().HOLE(name)
module.exit_json()
";
    assert_rules(code, &[("delete", MUTATION), ("get", SILENT)]);
}

#[test]
fn the_name_of_a_server_clears_no_request() {
    let code = "
from ansible.module_utils.urls import open_url
open_url('https://HOLE', method='POST')
module.exit_json()
";
    let rows = [
        ("search.example.com/v1/users", "unknown"),
        ("example.com/v1/search", "unlikely"),
    ];
    super::assert_writes(code, &rows);
}
