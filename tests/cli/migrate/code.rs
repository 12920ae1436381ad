//! The ways in which code puts facts in a result. Each is run before and after.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::migrate;
use crate::project::{Project, Run};

const OLD: &str = "plugins/modules/motd_facts.py";
const NEW: &str = "plugins/modules/motd_info.py";

const START: &str = "    text = module.params['text']\n";

/// A module whose `main` ends with these lines.
pub fn module(lines: &str) -> String {
    let body: String = lines.lines().map(|line| format!("    {line}\n")).collect();
    format!(
        "DOCUMENTATION = '''\nmodule: motd_facts\n'''\n\nimport json\n\nfrom ansible.module_utils.basic import AnsibleModule\n\n\n\
         def main():\n    module = AnsibleModule({{'text': {{}}}}, supports_check_mode=True)\n{START}{body}\n\nmain()\n"
    )
}

/// Runs a module on a stand-in for an ansible-core that cannot tag values.
fn result(project: &Project, path: &str) -> Value {
    project.write(
        "stand-in/ansible/module_utils/basic.py",
        "import json, sys\n\nclass AnsibleModule:\n    params = {'text': '{\"changed\": 1}'}\n\n    \
         def __init__(self, *args, **options):\n        pass\n\n    \
         def exit_json(self, **result):\n        print(json.dumps(result))\n        sys.exit()\n",
    );
    let mut python = project.command("python3");
    Run::of(
        python
            .args(["-S", "-B", path])
            .env("PYTHONPATH", "stand-in"),
    )
    .json()
}

/// Gives the lines as they are in the new module, whose result has to hold the old one's facts.
fn migrated(lines: &str, under: Option<&str>) -> String {
    let project = Project::collection();
    project.write(OLD, module(lines));
    let old = result(&project, OLD);
    migrate(&project, OLD);

    let mut expected = old.as_object().unwrap().clone();
    let facts = expected.remove("ansible_facts").unwrap();
    expected.extend(
        under
            .map_or(facts.clone(), |key| json!({key: facts}))
            .as_object()
            .unwrap()
            .clone(),
    );
    assert_eq!(result(&project, NEW), Value::from(expected), "{lines}");

    let printed = migrate(&project, &format!("{OLD} --stage deprecate"));
    assert!(
        project.read(OLD).contains("deprecate_value("),
        "{lines}\n{printed}"
    );
    assert_eq!(result(&project, OLD), old, "{lines}");

    let text = project.read(NEW);
    let body = text
        .split_once(START)
        .unwrap()
        .1
        .strip_suffix("\n\nmain()\n")
        .unwrap();
    let new: String = body
        .lines()
        .map(|line| format!("{}\n", &line[4..]))
        .collect();
    format!("{lines}\n  =>\n{new}\n")
}

#[test]
fn facts_of_known_names_become_results_of_those_names() {
    let cases = [
        "module.exit_json(changed=False, ansible_facts={'motd': text, 'size': 1})",
        "module.exit_json(ansible_facts=dict(motd=text), changed=False)",
        "module.exit_json(ansible_facts={'class': text, 'a-b': 1})",
        "module.exit_json(ansible_facts={\n    'motd': text,\n    'size': 1,\n})",
        "module.exit_json(\n    changed=False,\n    ansible_facts={\n        # why\n        'motd': text,\n    },\n)",
        "facts = {'motd': text}\nmodule.exit_json(ansible_facts=(facts))",
        "facts = {'motd': text}\nmodule.exit_json(ansible_facts=facts, changed=False)",
        "result = {\n    'changed': False,\n    'ansible_facts': dict(\n        lines=[],  # so far\n        size=1,\n    ),\n}\nresult['ansible_facts']['lines'].append(text)\nmodule.exit_json(**result)",
        "result = dict(changed=False, ansible_facts={})\nresult['ansible_facts']['motd'] = text\nresult['ansible_facts'].update(size=1)\nmodule.exit_json(**result)",
        "result = {}\nresult['ansible_facts'] = {}\nresult['ansible_facts']['motd'] = text\nmodule.exit_json(**result)",
        "result = {}\nresult['ansible_facts'] = {'motd': text}\nmodule.exit_json(**result)",
        "result, facts = {}, {'motd': text}\nresult['ansible_facts'] = facts\nmodule.exit_json(**result)",
        "result = {}\nresult.update(ansible_facts={'motd': text})\nmodule.exit_json(**result)",
        "result = {}\nresult.update({'ansible_facts': {'motd': text}})\nmodule.exit_json(**result)",
        "result = {}\nresult.setdefault('ansible_facts', {})['motd'] = text\nmodule.exit_json(**result)",
        "facts = {'motd': text}\nmodule.exit_json(ansible_facts=facts, **facts)",
        "module.exit_json(motd=text, ansible_facts={'motd': text})",
        "result = {'ansible_facts': {}}\nif text:\n    result['ansible_facts'] = {'motd': text}\nelse:\n    result['ansible_facts'] = {'size': 0}\nmodule.exit_json(**result)",
        "def finish(ansible_facts):\n    module.exit_json(ansible_facts=ansible_facts)\nfinish(ansible_facts={'motd': text})",
    ];
    assert_snapshot!(cases.map(|lines| migrated(lines, None)).concat());
}

#[test]
fn facts_that_could_clash_or_change_later_stay_together_under_one_key() {
    let cases = [
        "module.exit_json(changed=False, ansible_facts=json.loads(text))",
        "module.exit_json(ansible_facts={'failed': text})",
        "module.exit_json(size=2, ansible_facts={'size': 1})",
        "facts = {'size': 1}\nresult = {'ansible_facts': facts}\nfacts['size'] = 2\nmodule.exit_json(**result)",
        "facts = {'size': 1}\nalias = facts\nresult = {'ansible_facts': facts}\nalias['size'] = 2\nmodule.exit_json(**result)",
        "result = {'ansible_facts': {}}\nfacts = result['ansible_facts']\nfacts['size'] = 1\nmodule.exit_json(**result)",
        "result = {'ansible_facts': {'size': 1}}\nif text:\n    result['ansible_facts'] = {}\nmodule.exit_json(**result)",
        "result = {}\nresult['ansible_facts'] = {'size': 1}\nif text:\n    result.update(ansible_facts={'text': text})\nmodule.exit_json(**result)",
        "key = 'ansible_facts'\nmodule.exit_json(**{key: {'size': 1}})",
    ];
    assert_snapshot!(cases.map(|lines| migrated(lines, Some("motd"))).concat());
}

#[test]
fn many_facts_are_tagged_like_a_few() {
    let facts: String = (0..40).map(|n| format!("'line_{n}': text, ")).collect();
    let lines = format!("module.exit_json(ansible_facts={{{facts}}})");
    assert!(migrated(&lines, None).contains("line_39=text"));
}

#[test]
fn a_facts_module_without_facts_keeps_its_code() {
    let project = Project::collection();
    project.write(OLD, module("module.exit_json(motd=text)"));
    migrate(&project, OLD);
    assert_eq!(result(&project, NEW), result(&project, OLD));
}

#[test]
fn the_twin_gets_the_safe_fixes_and_its_other_findings_are_listed() {
    let project = Project::collection();
    let code = module("module.exit_json(changed=True, ansible_facts={'motd': text})");
    project.write(OLD, code.replace(", supports_check_mode=True", ""));
    let printed = migrate(&project, OLD);
    assert!(
        printed.contains(&format!("Fix or accept `read-only-changes` at {NEW}:")),
        "{printed}"
    );
    assert_eq!(project.findings(NEW), ["read-only-changes motd_info"]);
}
