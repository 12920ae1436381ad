//! Which modules return facts, and which options shape them.

use super::{START, answers, assert_field, assert_shaping};
use crate::project::Project;

#[test]
fn an_option_that_acts_only_by_a_write_does_not_shape() {
    let code = "
done = 'kept'
if state == 'absent' and not module.check_mode:
    os.remove('/srv/acme/old')
    done = 'removed'
module.exit_json(changed=state == 'absent', ansible_facts={'acme': HOLE})
";
    let rows = [
        ("os.listdir('/srv/acme')", "none"),
        ("done", "state"),
        ("os.listdir('/srv/' + state)", "state"),
    ];
    assert_shaping(&format!("{START}{code}"), &rows);
}

#[test]
fn a_spec_loaded_from_yaml_still_gives_shaping_options() {
    let code = "
import os
import yaml
from ansible.module_utils.basic import AnsibleModule
DOCUMENTATION = '''
options:
  folder: {type: str}
'''
module = AnsibleModule(yaml.safe_load(DOCUMENTATION)['options'], supports_check_mode=True)
module.exit_json(ansible_facts={'acme': os.listdir(HOLE)})
";
    let rows = [
        ("module.params['folder']", "folder"),
        ("module.params.get('folder')", "folder"),
        ("'/srv'", "none"),
    ];
    assert_shaping(code, &rows);
}

#[test]
fn an_action_plugin_from_an_unknown_package_is_unknown() {
    let own = "
from ansible.plugins.action import ActionBase
class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        return {'changed': False}
";
    let plugins = [
        ("from acme_sdk.plugins import ActionModule\n", "unknown"),
        (own, "no"),
    ];
    for (plugin, returns_facts) in plugins {
        let project = Project::collection();
        project.module("relay", "DOCUMENTATION = 'module: relay'\n");
        project.write("plugins/action/relay.py", plugin);
        let facts = &answers(&project)["relay"].facts;
        assert_eq!(facts["returns_facts"], returns_facts, "{plugin}");
    }
}

#[test]
fn a_key_stored_only_on_a_failing_path_is_no_result() {
    let code = format!(
        "{START}
result = {{}}
if os.path.exists('/srv/broken'):
    result['command'] = 'probe'
    HOLE
module.exit_json(ansible_facts={{'acme': 1}}, **result)
"
    );
    let project = Project::collection();
    let failing = "module.fail_json(msg='broken', **result)";
    project.module("failing_facts", &code.replace("HOLE", failing));
    project.module("passing_facts", &code.replace("HOLE", "pass"));
    assert_eq!(
        project.findings("--select facts-extra-results,unreadable-file"),
        ["facts-extra-results passing_facts"]
    );
}

#[test]
fn a_folder_of_unit_tests_is_no_collection() {
    let project = Project::collection();
    let code = format!("{START}module.exit_json(ansible_facts={{'acme': 1}})\n");
    project.module("disk_facts", &code);
    project.write("tests/unit/plugins/modules/test_disk_facts.py", &code);
    let listed = project.run("facts --all --format json").json();
    let modules = listed["modules"].as_array().unwrap().iter();
    let names: Vec<_> = modules.map(|module| &module["name"]).collect();
    assert_eq!(names, ["acme.demo.disk_facts"]);
}

#[test]
fn an_option_shapes_through_the_surroundings_of_a_read() {
    let code = "
import os, ldap3
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule(dict(base=dict(), use_sudo=dict(type='bool')))
base, directory = module.params['base'], ldap3.Connection('ldap.example.com')
command = ['git', 'describe']
HOLE
module.exit_json(ansible_facts=dict(tag=module.run_command(command), users=directory.entries))
";
    let rows = [
        ("os.chdir(base)", "base"),
        ("os.chdir('/srv')", "none"),
        ("directory.search(base, '(uid=*)')", "base"),
        ("directory.get_entry(base)", "none"),
        (
            "if module.params['use_sudo']: command.insert(0, 'sudo')",
            "none",
        ),
    ];
    assert_shaping(code, &rows);
}

#[test]
fn a_socket_is_as_far_away_as_its_address() {
    let code = "
import socket
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule(dict(address=dict()))
daemon = socket.socket(socket.HOLE)
daemon.connect(module.params['address'])
module.exit_json(ansible_facts=dict(greeting=daemon.recv(80)))
";
    assert_field(
        "scope",
        code,
        &[("AF_UNIX", "host"), ("AF_INET", "external")],
    );
}

#[test]
fn a_process_id_moves() {
    let code = "
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule({})
module.exit_json(ansible_facts=dict(master=HOLE))
";
    let rows = [
        ("open('/run/web.pid').read()", "volatile"),
        ("open('/etc/web.conf').read()", "stable"),
        (
            "module.run_command('systemctl show web -p MainPID')",
            "volatile",
        ),
        ("module.run_command('systemctl show web -p User')", "stable"),
    ];
    assert_field("stability", code, &rows);
}

#[test]
fn an_option_shapes_only_the_object_that_it_goes_into() {
    let code = "
import configparser, copy, json, os
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule(dict(extra=dict(type='list')))
extra = module.params['extra']
parser, names = configparser.ConfigParser(), os.listdir('/etc')
settings = dict(agent=json.load(open('/etc/agent')))
HOLE
module.exit_json(ansible_facts=dict(a=parser.sections(), b=names, c=settings))
";
    let rows = [
        ("parser.read(extra)", "extra"),
        ("configparser.ConfigParser().read(extra)", "none"),
        ("json.load(open('/etc/agent'))['extra'] = extra", "none"),
        ("copy.deepcopy(settings)['agent']['extra'] = extra", "none"),
        ("copy.copy(settings)['agent']['extra'] = extra", "extra"),
        ("alias = names; alias += extra", "extra"),
        ("alias = names; alias = alias + extra", "none"),
    ];
    assert_shaping(code, &rows);
}

#[test]
fn an_option_shapes_by_where_a_search_goes() {
    let code = "
import contextlib, os
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule(dict(place=dict()))
place, found = module.params['place'], []
HOLE
module.exit_json(ansible_facts=dict(found=found))
";
    let rows = [
        (
            "for _, folders, files in os.walk('/etc'):\n folders[:] = [f for f in folders if f != place]\n found += files",
            "place",
        ),
        (
            "for _, folders, files in os.walk('/etc'):\n folders.sort()\n found += files",
            "none",
        ),
        ("os.chdir(place); found = open('VERSION').read()", "place"),
        ("os.chdir(place); found = open('/etc/issue').read()", "none"),
        (
            "with contextlib.suppress(OSError):\n os.stat(place)\n found = True",
            "place",
        ),
    ];
    assert_shaping(code, &rows);
}

#[test]
fn names_zipped_with_their_own_values_only_select() {
    let code = "
import platform
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule(dict(subset=dict(type='list', choices=['os', 'cpu'], default=['os'])))
names, readers = module.params['subset'], dict(os=platform.system, cpu=platform.machine)
module.exit_json(ansible_facts=dict(zip(names, [HOLE for name in names])))
";
    assert_shaping(
        code,
        &[
            ("readers[name]()", "selects"),
            ("readers[name](names)", "subset"),
        ],
    );
}

#[test]
fn an_attribute_that_python_adds_sends_no_path_to_a_handler() {
    let code = "
import dataclasses
@dataclasses.dataclass
class Folder:
    files: list
    def names(self):
        return list(self.__dataclass_fields__)
try:
    folder = Folder(os.listdir(HOLE))
    folder.names()
    files = folder.files
except Exception:
    files = None
module.exit_json(ansible_facts={'acme': files})
";
    assert_shaping(
        &format!("{START}{code}"),
        &[("name", "name"), ("'/srv'", "none")],
    );
}
