//! The modules of `testdata/cases`, whose behaviour was confirmed by running them.

use serde_json::{Value, json};

use super::answers;
use super::generated;
use super::layout::Layout;
use crate::project::{BINARY, Project, Run};

fn sorted(list: &Value) -> Vec<&str> {
    let members = list.as_array().into_iter().flatten();
    let mut members: Vec<_> = members.map(|member| member.as_str().unwrap()).collect();
    members.sort_unstable();
    members
}

fn essence(facts: &Value, rules: &Value) -> Value {
    let mut rules = sorted(rules);
    rules.dedup();
    json!({
        "returns_facts": facts["returns_facts"],
        "keys": sorted(&facts["keys"]),
        "options": facts["options"],
        "shaping_options": sorted(&facts["shaping_options"]),
        "rules": rules,
    })
}

#[test]
fn each_case_gets_exactly_its_answer() {
    let project = Project::copy_of("testdata/cases");
    let cases: Vec<Value> = serde_json::from_str(&project.read("expected.json")).unwrap();
    let answers = answers(&project);
    assert_eq!(answers.len(), cases.len());
    let wrong = cases.iter().filter_map(|case| {
        let name = case["module"].as_str().unwrap();
        let answer = &answers[name.trim_start_matches("acme.demo.")];
        let found = essence(&answer.facts, &json!(answer.rules));
        let wanted = essence(case, &case["rules"]);
        (found != wanted).then(|| format!("{name}: {found}, not {wanted}: {}\n", case["why"]))
    });
    assert_eq!(wrong.collect::<String>(), "");
}

#[test]
fn output_is_the_same_on_any_number_of_threads() {
    // The cases share helpers, so the threads race to parse them.
    let project = Project::copy_of("testdata/cases/ansible_collections/acme/demo");
    for (index, module) in super::draw(generated::module(), 30).iter().enumerate() {
        Layout::HelperFile.write(&project, index, module);
    }
    for arguments in [
        "check --profile strict --format json",
        "check --profile strict",
        "facts --all --format json",
    ] {
        let [alone, others @ ..] = ["1", "2", "16"].map(|threads| {
            let mut command = project.command(BINARY);
            command.env("RAYON_NUM_THREADS", threads);
            Run::of(command.args(arguments.split(' '))).stdout
        });
        assert!(alone.contains("systemd_facts"), "{arguments}: {alone}");
        assert!(others.iter().all(|other| *other == alone), "{arguments}");
    }
}
