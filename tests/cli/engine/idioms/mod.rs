//! Idioms of real collections. Each is a small module with a hole, which a table fills.

mod changed;
mod clients;
mod facts;
mod guards;
mod objects;
mod paths;
mod proof;
mod python;
mod size;
mod transactions;

use serde_json::Value;

use super::{RULES, answers};
use crate::project::Project;

const SILENT: &str = "";
const MUTATION: &str = "check-mode-mutation";
const CHANGED: &str = "check-mode-changed";
const CRASH: &str = "check-mode-crash";
/// The `check_mode_writes` of a module with a write that no path leads to.
const UNREACHED: &str = "unknown";

const START: &str = "\
import os
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule(
    argument_spec=dict(
        name=dict(required=True),
        state=dict(default='present', choices=['present', 'absent']),
        force=dict(type='bool', default=False),
        spec=dict(type='dict', default={}),
        tags=dict(type='list', elements='str'),
    ),
    supports_check_mode=True,
)
name, state = module.params['name'], module.params['state']
";

/// What goes in the place of `HOLE`, and the answer that the module must then get.
type Row<'a> = (&'a str, &'a str);

/// Writes a module for each row, and compares what `read` says of them, by name, with the table.
fn assert_table(code: &str, rows: &[Row], read: impl Fn(&Project, &[String]) -> Vec<String>) {
    let project = Project::collection();
    let names: Vec<_> = (0..rows.len()).map(|row| format!("row{row}")).collect();
    for (name, (filling, _)) in names.iter().zip(rows) {
        project.module(name, &code.replace("HOLE", filling));
    }
    let found = read(&project, &names);
    let fillings = rows.iter().map(|row| row.0);
    let found: Vec<_> = fillings.zip(found.iter().map(String::as_str)).collect();
    assert_eq!(found, rows);
}

/// The answer is what `describe` says of each finding. The code follows `START`.
fn assert_findings(code: &str, rows: &[Row], describe: impl Fn(&Project, &Value) -> String) {
    assert_table(&format!("{START}{code}"), rows, |project, names| {
        let arguments = format!("check --format json --select {RULES}");
        let report = project.run(&arguments).json();
        let of_module = |name: &String| {
            let findings = report["findings"].as_array().unwrap().iter();
            let path = format!("plugins/modules/{name}.py");
            let own = findings.filter(|finding| finding["path"] == path);
            let described: Vec<_> = own.map(|finding| describe(project, finding)).collect();
            described.join(", ")
        };
        names.iter().map(of_module).collect()
    });
}

fn assert_rules(code: &str, rows: &[Row]) {
    assert_findings(code, rows, |_, finding| {
        finding["rule"].as_str().unwrap().to_owned()
    });
}

/// The answer is the options that shape the facts, or else the value of `options`.
fn assert_shaping(code: &str, rows: &[Row]) {
    assert_table(code, rows, |project, names| {
        let answers = answers(project);
        let of_module = |name: &String| {
            let facts = &answers[name].facts;
            let shaping = facts["shaping_options"].as_array().unwrap().iter();
            let shaping: Vec<_> = shaping.map(|option| option.as_str().unwrap()).collect();
            match &shaping[..] {
                [] => facts["options"].as_str().unwrap().to_owned(),
                options => options.join(", "),
            }
        };
        names.iter().map(of_module).collect()
    });
}

/// The answer is one field of the module's row of `facts`.
fn assert_field(field: &str, code: &str, rows: &[Row]) {
    assert_table(code, rows, |project, names| {
        let answers = answers(project);
        let of_module = |name: &String| answers[name].facts[field].as_str().unwrap().to_owned();
        names.iter().map(of_module).collect()
    });
}

/// The answer is the module's `check_mode_writes`. The code follows `START`.
fn assert_writes(code: &str, rows: &[Row]) {
    assert_field("check_mode_writes", &format!("{START}{code}"), rows);
}
