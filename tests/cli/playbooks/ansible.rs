//! Holds the rules and their data against real Ansible. Every play stays on this host.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use super::{MARK, check, findings};
use crate::project::{Project, Run, checkout};

fn testdata(path: &str) -> String {
    fs::read_to_string(checkout("testdata/ansible").join(path)).unwrap()
}

/// For the line of each task in `site.yml`, what became of it.
fn play(project: &Project, arguments: &[&str], inject: &str) -> BTreeMap<usize, Value> {
    project.write("callback_plugins/lines.py", testdata("lines.py"));
    project.write(
        "ansible.cfg",
        "[defaults]\nstdout_callback = lines\npipelining = true\n",
    );
    let mut command = project.command("ansible-playbook");
    command
        .args(arguments)
        .arg("site.yml")
        .env("ANSIBLE_CONFIG", "ansible.cfg")
        .env("ANSIBLE_INJECT_FACT_VARS", inject)
        .env("LC_ALL", "C.UTF-8");
    let run = Run::of(&mut command);
    assert_eq!(run.status, 0, "{run:?}");
    let entry = |line| serde_json::from_str::<(usize, Value)>(line).unwrap();
    run.stdout.lines().map(entry).collect()
}

#[test]
fn a_fixed_playbook_prints_the_same_without_injection() {
    let project = Project::empty();
    for path in ["site.yml", "templates/peers.j2", "library/made_up_facts.py"] {
        project.write(path, testdata(&format!("facts/{path}")));
    }
    let expected = play(&project, &[], "true");
    assert!(
        expected.values().all(|task| task["status"] == "ok"),
        "{expected:?}"
    );
    let unfixed = play(&project, &[], "false");
    let same = expected
        .iter()
        .filter(|(line, task)| unfixed[line] == **task);
    assert_eq!(
        same.count(),
        1,
        "only the task that sets the facts reads none"
    );

    let originals = ["site.yml", "templates/peers.j2"].map(|path| (path, project.read(path)));
    for spelling in ["brackets", "dots"] {
        project.write(".factlint.yml", format!("fact_spelling: {spelling}"));
        for (path, text) in &originals {
            project.write(path, text);
        }
        assert_eq!(
            findings(&project, "--fix --select injected-fact"),
            [Value::Null; 0]
        );
        assert_eq!(play(&project, &[], "false"), expected);
    }
}

#[test]
fn reported_reads_go_wrong_in_check_mode_and_no_other_fails() {
    let text = testdata("skipped.yml");
    let project = check("skipped-register", &format!("==> site.yml\n{text}"));
    let (real, previewed) = (
        play(&project, &[], "true"),
        play(&project, &["--check"], "true"),
    );
    for (line, number) in text.lines().zip(1..) {
        if line.contains(MARK) {
            assert_ne!(previewed[&number], real[&number], "{line}");
        } else if let Some(task) = previewed.get(&number) {
            assert_ne!(task["status"], "failed", "{line}");
        }
    }
}

/// What `inspect_core.py` finds in the installed ansible-core.
fn core(topic: &str) -> BTreeSet<String> {
    let script = checkout("testdata/ansible/inspect_core.py");
    let run = Run::of(Project::empty().command("python3").arg(script).arg(topic));
    assert_eq!(run.status, 0, "{run:?}");
    run.stdout.lines().map(str::to_owned).collect()
}

/// The names for which these tasks, with the name for `NAME`, get no finding of the rule.
fn unreported(rule: &str, names: &BTreeSet<String>, tasks: &str) -> Vec<String> {
    let project = Project::empty();
    for name in names {
        project.write(
            format!("roles/{name}/tasks/main.yml"),
            tasks.replace("NAME", name),
        );
    }
    let found = project.findings(&format!("--select {rule}"));
    let is_reported =
        |name: &&String| found.contains(&format!("{rule} roles/{name}/tasks/main.yml"));
    names
        .iter()
        .filter(|name| !is_reported(name))
        .cloned()
        .collect()
}

#[test]
fn the_standard_facts_cover_the_collectors() {
    let facts = core("facts");
    assert!(facts.len() > 80, "{facts:?}");
    assert_eq!(
        unreported("injected-fact", &facts, "- debug: var=ansible_NAME"),
        [""; 0]
    );
}

#[test]
fn the_skipped_builtins_are_those_without_check_mode() {
    let tasks = "- {ansible.builtin.NAME: {}, register: result}\n- debug: var=result.stdout";
    let modules = core("modules");
    let mut skipped = modules.clone();
    for name in unreported("skipped-register", &modules, tasks) {
        skipped.remove(&name);
    }
    // These document some support, and return early in check mode all the same.
    let early = ["command", "fetch", "script", "shell"].map(str::to_owned);
    assert_eq!(skipped, &core("unsupported") | &BTreeSet::from(early));
}
