//! What a finding shows: every fault, its steps in order, and the line to change.

use serde_json::Value;

use super::{code, documented};
use crate::project::Project;

const RUNNER: &str = "class Runner:
    def __init__(self, module, skip_in_check=False):
        self.module, self.skip_in_check = module, skip_in_check

    def send(self, unit):
        return self.module.run_command(['systemctl', 'restart', unit])[0]

    def restart(self, unit):
        if self.skip_in_check and self.module.check_mode:
            return
        if self.send(unit):
            self.send(unit)
";

fn project(body: &str) -> Project {
    let spec = "{'name': {'required': True}, 'label': {}, 'force': {'type': 'bool', 'default': False}, \
                'state': {'choices': ['present', 'absent', 'off'], 'default': 'present'}}";
    let docs = "options:\n  name: {required: true}\n  state: {type: str}";
    let start = "state, name = module.params['state'], module.params['name']; module.params['force'], module.params['label']";
    let module = code(&[], &format!("{start}\n{body}")).replacen("{}", spec, 1);
    let project = Project::collection();
    project.write("plugins/module_utils/runner.py", RUNNER);
    project.module("unit", &documented(docs, &module));
    project
}

/// Each fault of the only finding, with the code on its line.
fn faults(body: &str) -> Vec<(String, Value)> {
    let project = project(body);
    let report = project
        .run("check --format json --select check-mode-*")
        .json();
    let [finding] = &report["findings"].as_array().unwrap()[..] else {
        panic!("{report}");
    };
    let text = project.read("plugins/modules/unit.py");
    let all = [finding]
        .into_iter()
        .chain(finding["more_faults"].as_array().unwrap());
    let line = |fault: &Value| {
        text.lines()
            .nth(fault["line"].as_u64().unwrap() as usize - 1)
    };
    all.map(|fault| (line(fault).unwrap().trim().to_owned(), fault.clone()))
        .collect()
}

#[test]
fn every_way_to_a_write_is_shown_with_its_own_steps_and_the_most_direct_first() {
    let body = "from ..module_utils.runner import Runner
if state == 'present':
    Runner(module).restart(name)
elif state == 'off' and module.params['label']:
    Runner(module).restart(name + '.timer')
else:
    Runner(module, skip_in_check=True).restart(name)
    os.remove(name)
module.exit_json(changed=True)";
    insta::assert_snapshot!(project(body).run("check").stdout);
    assert_eq!(faults(body).len(), 3);
}

#[test]
fn a_flag_of_the_helper_that_the_call_lacks_is_named() {
    let body = "def drop(path, dry_run=False):
    if not dry_run:
        os.remove(path)
drop(name)
module.exit_json(changed=True)";
    let help = faults(body)[0].1["help"].to_string();
    assert!(help.contains("`dry_run=module.check_mode`"), "{help}");
}

#[test]
fn a_wrong_changed_points_at_each_branch_on_check_mode() {
    let body = "changed = False
if state == 'absent':
    if os.path.exists(name) or module.check_mode:
        changed = True
        if not module.check_mode:
            os.remove(name)
elif state == 'present':
    if not os.path.exists(name) and not module.check_mode:
        os.mkdir(name)
        changed = True
else:
    if module.check_mode:
        module.exit_json(change=True)
    os.chmod(name, 0)
    changed = True
module.exit_json(changed=changed)";
    let said = faults(body)
        .into_iter()
        .map(|(code, fault)| format!("{code}\n  {}\n  {}\n", fault["message"], fault["task"]));
    insta::assert_snapshot!(said.collect::<String>());
}

#[test]
fn a_comment_at_the_exit_accepts_a_wrong_changed_and_one_at_a_compared_write_accepts_nothing() {
    let wrong = "changed = False
if not module.check_mode:
    os.remove(name)
    changed = True
module.exit_json(changed=changed)  # factlint: ignore[check-mode-changed]";
    assert_eq!(project(wrong).findings(""), super::NOTHING);
    let compared = "if not module.check_mode:
    os.remove(name)  # factlint: ignore[check-mode-mutation]
os.remove('/etc/b')
module.exit_json(changed=True)";
    assert_eq!(
        project(compared).findings(""),
        ["unused-ignore unit", "check-mode-mutation unit"]
    );
}
