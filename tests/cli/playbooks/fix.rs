//! `check --fix` for `injected-fact`.

use super::{findings, marked};
use crate::project::{Project, checkout};

const TASKS: &str = "roles/web/tasks/main.yml";

/// In `text`, `«old→new»` is what the fix changes. A second pass must change nothing.
#[track_caller]
fn check_fix(project: &Project, path: &str, text: &str) {
    let side = |side: usize| -> String {
        let parts = text.split(['«', '»']);
        parts
            .map(|part| part.split('→').nth(side).unwrap_or(part))
            .collect()
    };
    project.write(path, side(0));
    for _ in 0..2 {
        project.run("check --fix");
        assert_eq!(project.read(path), side(1));
    }
}

#[test]
fn every_kind_of_scalar() {
    let text = r#"# {{ ansible_lo }}
- debug:
    msg:
      - plain {{«ansible_lo→ansible_facts['lo']»}}   # é {{ ansible_lo }}
      - plain é
        {{ «ansible_lo→ansible_facts['lo']» }}
      - "é\t\"{{ «ansible_lo→ansible_facts['lo']».mtu }}\
        \ {{ «ansible_lo→ansible_facts['lo']» }}"
      - 'it''s {{ «ansible_lo→ansible_facts["lo"]» }}'
      - |2+ # {{ ansible_lo }}
          {{ «ansible_lo→ansible_facts['lo']» }}

      - >-
        {{ 1 +
           «ansible_lo→ansible_facts['lo']».mtu }}
      - &shared !!str "{{ «ansible_lo→ansible_facts['lo']» }}"
      - *shared
  when: [«ansible_fips→ansible_facts.fips», "«ansible_fips→ansible_facts['fips']»"]
- debug: var=«ansible_lo→ansible_facts['lo']»
- debug: msg="{{ «ansible_lo→ansible_facts.lo» }}"
  when: "'{{ «ansible_system→ansible_facts.system» }}' == 'Linux'"
"#;
    check_fix(&Project::empty(), TASKS, text);
    check_fix(
        &Project::empty(),
        TASKS,
        &format!("\u{feff}{}", text.replace('\n', "\r\n")),
    );
}

#[test]
fn every_form_of_read() {
    check_fix(
        &Project::empty(),
        TASKS,
        r#"
- package_facts:
- debug:
    msg:
      - "{{ «packages→ansible_facts['packages']» }}"
      - "{{ hostvars[h].«ansible_lo→ansible_facts['lo']» }}"
      - "{{ hostvars[h][\"«ansible_lo→ansible_facts\"][\"lo»\"] }}"
      - '{{ hostvars[h][''«ansible_lo→ansible_facts''][''lo»''] }}'
      - "{{ hostvars[h].«get('ansible_lo→ansible_facts.get('lo»', 1) }}"
      - "{{ all | map('extract', hostvars, «'ansible_lo'→['ansible_facts', 'lo']») }}"
      - "{{ all | map('extract', hostvars, ['«ansible_lo→ansible_facts', 'lo»', 'mtu']) }}"
      - "{{ hostvars.values() | map(attribute='«ansible_lo→ansible_facts.lo».mtu') }}"
      - "{{ lookup('vars', '«ansible_lo')→ansible_facts')['lo']».mtu }}"
"#,
    );
}

#[test]
fn the_spelling_is_the_projects_own_unless_it_is_set() {
    let project = Project::empty();
    project.write("roles/web/templates/a.j2", "{{ ansible_facts.kernel }}");
    check_fix(
        &project,
        TASKS,
        "- debug: var=«ansible_lo→ansible_facts.lo»",
    );
    project.write(".factlint.yml", "fact_spelling: brackets");
    check_fix(
        &project,
        TASKS,
        "- debug: var=«ansible_lo→ansible_facts['lo']»",
    );
}

#[test]
fn examples_are_fixed_within_their_string() {
    let text = "DOCUMENTATION = 'module: thing'\nEXAMPLES = '''\n- debug: var=«ansible_lo→ansible_facts['lo']»'''\nansible_lo = 1\n";
    check_fix(&Project::collection(), "plugins/modules/thing.py", text);
}

#[test]
fn a_collection_without_tasks_spells_as_its_examples_do() {
    let project = Project::collection();
    project.write(
        "plugins/modules/other.py",
        "EXAMPLES = '''\n- debug: var=ansible_facts.lo'''\nansible_facts['a'] = ansible_facts['b']\n",
    );
    let text = "DOCUMENTATION = 'module: thing'\nEXAMPLES = '''\n- debug: var=«ansible_lo→ansible_facts.lo»'''\n";
    check_fix(&project, "plugins/modules/thing.py", text);
}

#[test]
fn what_is_not_safe_is_reported_and_left() {
    let (project, _) = marked(
        r#"
==> site.yml
- hosts: all
  environment: {PATH: "{{ ansible_env.PATH }}"}
  tasks:
    - debug: msg={{ hostvars[h]['ansible_' + nic] }}
    - debug: msg={{ lookup('vars', 'ansible_lo', default=1) }}
    - {debug: var=ansible_lo, vars: {ansible_facts: {}}}
    - debug: {msg: "{{ ansible\x5flo }}"}
    - debug: var=ansible_lo  # factlint: ignore[injected-fact] Kept for an old controller
    - include_tasks: part.yml
    - {include_tasks: part.yml, vars: {ansible_kernel: a}}
==> part.yml
- debug: var=ansible_kernel
"#,
    );
    let texts = || ["site.yml", "part.yml"].map(|path| project.read(path));
    let before = texts();
    let line = |found: &serde_json::Value| format!("{} {}\n", super::place(found), found["help"]);
    insta::assert_snapshot!(
        findings(&project, "--fix")
            .iter()
            .map(line)
            .collect::<String>()
    );
    assert_eq!(texts(), before);
}

#[test]
fn a_fix_that_would_not_parse_is_not_written() {
    // YAML allows a key 1,024 characters.
    let tasks = format!(
        "- set_fact:\n    {}{{{{ ansible_lo }}}}: 1\n",
        "a".repeat(1005)
    );
    let project = Project::empty();
    let run = project.write(TASKS, &tasks).run("check --fix");
    assert!(run.stderr.contains("would not parse"), "{run:?}");
    assert_eq!(project.read(TASKS), tasks);
}

#[test]
fn the_confirmed_cases_are_fixed_completely() {
    let (project, cases) = (Project::empty(), checkout("testdata/playbooks"));
    for entry in walkdir::WalkDir::new(&cases) {
        let path = entry.unwrap().into_path();
        if let Ok(bytes) = std::fs::read(&path) {
            project.write(path.strip_prefix(&cases).unwrap(), bytes);
        }
    }
    let select = "--select injected-fact,unreadable-file";
    assert!(findings(&project, select).len() > 15);
    assert_eq!(findings(&project, &format!("--fix {select}")).len(), 0);
}
