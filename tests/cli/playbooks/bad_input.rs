//! YAML that is unusual, encrypted, broken or very large.

use super::{check, findings};
use crate::project::Project;

#[test]
fn tags_anchors_merges_and_duplicates_read_as_ansible_reads_them() {
    check(
        "injected-fact",
        r#"
==> site.yml
- hosts: all
  vars_files: [secret.yml]
  vars:
    token: !vault |
      $ANSIBLE_VAULT;1.1;AES256
      {{ ansible_lo }}
    literal: !unsafe "{{ ansible_lo }}"
    common: &common {when: §ansible_fips, vars: {ansible_kernel: a}}
  tasks:
    - {<<: *common, debug: var=ansible_kernel}
    - {<<: *common, debug: var=§ansible_kernel, vars: {}}
    - debug: var=ansible_lo
      debug: var=§ansible_lo
    -
    - debug:
      when:
      vars:
==> secret.yml
$ANSIBLE_VAULT;1.1;AES256
6162
==> group_vars/all.yml
$ANSIBLE_VAULT;1.2;AES256;label
6162
==> roles/web/tasks/main.yml
---
==> roles/web/templates/broken.j2
{% if ansible_lo
"#,
    );
}

#[test]
fn a_playbook_that_does_not_parse_is_named_and_the_rest_is_checked() {
    let project = Project::empty();
    project
        .write("quote.yml", "- hosts: all\n  name: \"open\n")
        .write("bare.yml", "- hosts: all\n  vars:\n    a: {{ b }}\n")
        .write("twice.yml", "---\n- hosts: a\n---\n- hosts: b\n")
        .write(
            "run.yml",
            "apiVersion: ansible.crossplane.io/v1alpha1\nkind: AnsibleRun\nspec: [\n",
        )
        .write("tab.yml", "- name: a\n\thosts: all\n")
        .write("roles/web/defaults/main.yml", "a: *absent\n")
        .write("roles/web/tasks/main.yml", "- debug: var=ansible_lo\n");
    let run = project.run("check --format concise");
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let text =
        "- hosts: all # é\n  tasks:\n    - debug:\n        msg: |\n          é {{ ansible_lo }}\n";
    let utf16 = format!("\u{feff}{text}");
    for bytes in [
        text.into(),
        text.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        let project = Project::empty();
        let found = findings(project.write("site.yml", bytes), "");
        assert_eq!(
            Vec::from_iter(found.iter().map(super::place)),
            ["site.yml:5:16"]
        );
    }
}

#[test]
fn a_lone_cr_ends_an_ignore_comment_and_outlives_a_fix() {
    let template = "roles/web/templates/a.j2";
    let text = "{{ ansible_lo }} {# factlint: ignore[injected-fact] old #}\r\r{{ ansible_fqdn }}\r";
    let project = Project::empty();
    project
        .write("roles/web/tasks/main.yml", "- template: src=a.j2 dest=/a")
        .write(template, text);
    assert_eq!(
        Vec::from_iter(findings(&project, "").iter().map(super::place)),
        [format!("{template}:3:4")]
    );
    project.run("check --fix");
    assert_eq!(
        project.read(template),
        text.replace("ansible_fqdn", "ansible_facts['fqdn']")
    );
}

#[test]
fn jinja_past_a_limit_is_named_wherever_it_stands() {
    let deep = format!("{}a{}", "(".repeat(200), ")".repeat(200));
    let chain = |links| format!("a{}", "|f".repeat(links));
    let project = Project::empty();
    for (file, text) in [
        ("defaults/main.yml", format!("a: '{{{{ {deep} }}}}'")),
        (
            "tasks/main.yml",
            format!("- ping:\n  when: {}", chain(2000)),
        ),
        (
            "tasks/nested.yml",
            format!("- debug:\n    msg: x{{{{ lookup('env', '{{{{ {deep} }}}}') }}}}"),
        ),
        ("templates/long.j2", format!("{{{{ {} }}}}", chain(150_000))),
        ("templates/within.j2", format!("{{{{ {} }}}}", chain(900))),
    ] {
        project.write(format!("roles/web/{file}"), text);
    }
    insta::assert_snapshot!(project.run("check --format concise").stdout);
}

#[test]
fn includes_roles_and_variables_may_form_cycles() {
    check(
        "injected-fact",
        r#"
==> site.yml
- import_playbook: site.yml
- hosts: all
  vars: {a: "{{ b.x }}", b: "{{ a.x }}"}
  roles: [web]
==> roles/web/meta/main.yml
dependencies: [web]
==> roles/web/tasks/main.yml
- include_tasks: main.yml
- include_role: {name: web}
- template: {src: a.j2, dest: "{{ a.ansible_lo }}"}
==> roles/web/templates/a.j2
{% include 'a.j2' %}{{ §ansible_lo }}
"#,
    );
}

#[test]
fn includes_that_double_at_each_level_are_bounded() {
    let project = Project::empty();
    for level in 0..64 {
        let include = format!("- include_tasks: {}.yml\n", level + 1);
        project.write(format!("roles/web/tasks/{level}.yml"), include.repeat(2));
    }
    project.write("roles/web/tasks/main.yml", "- include_tasks: 0.yml");
    project.write("roles/web/tasks/64.yml", "- debug: var=ansible_lo");
    assert_eq!(
        project.findings(""),
        ["injected-fact roles/web/tasks/64.yml"]
    );
}
