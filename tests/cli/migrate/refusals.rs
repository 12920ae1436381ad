//! What cannot be done safely says why, and changes nothing.

use std::os::unix::fs::symlink;

use insta::assert_snapshot;

use super::{NEW, OLD, fixture, migrate, refusal};
use crate::project::Project;

const EXIT: &str = r#"module.exit_json(ansible_facts={"systemd_units": units})"#;

fn use_helper(project: &Project, helper: &str, call: &str) {
    let path = "plugins/module_utils/systemd.py";
    project.write(
        path,
        format!(
            "{}\n\ndef finish(module, units):\n    {helper}\n",
            project.read(path)
        ),
    );
    project
        .edit(OLD, "import show_unit", "import finish, show_unit")
        .edit(OLD, EXIT, call);
}

fn route(project: &Project, entry: &str) {
    project.edit(
        "meta/runtime.yml",
        "  modules:\n",
        &format!("  modules:\n    {entry}\n"),
    );
}

#[test]
fn each_refusal_names_its_cause() {
    type Prepare = fn(&Project);
    let cases: [(&str, Prepare); 19] = [
        ("", |p| use_helper(p, EXIT, "finish(module, units)")),
        ("", |p| {
            use_helper(
                p,
                "return {'ansible_facts': {'units': units}}",
                "module.exit_json(**finish(module, units))",
            )
        }),
        ("", |p| {
            _ = p.edit(OLD, EXIT, "import acme_sdk; acme_sdk.run(module)")
        }),
        ("", |p| {
            _ = p.write(
                "plugins/action/systemd_facts.py",
                "class ActionModule: pass\n",
            )
        }),
        ("", |p| {
            _ = p.write(
                "plugins/modules/systemd_facts.ps1",
                "Exit-Json @{ansible_facts = @{}}\n",
            )
        }),
        ("", |p| _ = p.write(NEW, "mine = 1\n")),
        ("", |p| symlink("nowhere.py", p.root.join(NEW)).unwrap()),
        ("", |p| {
            route(p, "systemd_info: {redirect: other.demo.systemd_info}")
        }),
        ("", |p| {
            _ = p.write(
                "tests/unit/plugins/modules/test_systemd_info.py",
                "mine = 1\n",
            )
        }),
        ("", |p| _ = p.edit(OLD, "def main():", "def main(:")),
        ("", |p| _ = p.edit(OLD, "options:", "options: [")),
        ("", |p| {
            _ = p.edit("meta/runtime.yml", "action_groups:", "action_groups: [")
        }),
        ("", |p| {
            _ = p.edit(".github/BOTMETA.yml", "files:", "files: [")
        }),
        ("", |p| {
            _ = p
                .edit("meta/runtime.yml", "  systemd:\n", "  systemd: &all\n")
                .edit("meta/runtime.yml", "timer\n", "timer\n  all: *all\n")
        }),
        ("--stage rename", |_| ()),
        ("--stage rename", |p| {
            route(
                p.edit(OLD, "1.0.0", "1.2.0"),
                "units: {redirect: acme.demo.systemd_facts}",
            )
        }),
        ("--stage rename", |p| {
            symlink(
                "systemd_facts.py",
                p.edit(OLD, "1.0.0", "1.2.0")
                    .root
                    .join("plugins/modules/units.py"),
            )
            .unwrap()
        }),
        ("--stage deprecate", |_| ()),
        ("--removal-version 3.0.0", |_| ()),
    ];
    let reasons = cases.map(|(arguments, prepare)| {
        let project = fixture();
        prepare(&project);
        refusal(&project, &format!("{OLD} {arguments}"))
    });
    assert_snapshot!(reasons.concat());
}

#[test]
fn the_stages_keep_their_order_and_the_removal_is_a_later_major_release() {
    let project = fixture();
    migrate(&project, OLD);
    let mut reasons = [
        "--stage remove",
        "--stage deprecate --removal-version 2.1.0",
        "--stage deprecate --removal-version 1.0.0",
    ]
    .map(|arguments| refusal(&project, &format!("{OLD} {arguments}")))
    .concat();
    migrate(&project, &format!("{OLD} --stage deprecate"));
    reasons += &refusal(&project, &format!("{OLD} --stage deprecate"));
    assert_snapshot!(reasons);
}

#[test]
fn only_the_file_of_a_facts_module_is_taken() {
    let project = fixture();
    project.module("timer", "").module("a'b_facts", "");
    symlink(
        "systemd_facts.py",
        project.root.join("plugins/modules/units_facts.py"),
    )
    .unwrap();
    let paths = [
        "plugins",
        "galaxy.yml",
        "none.py",
        "plugins/modules/timer.py",
        "plugins/modules/a'b_facts.py",
        "plugins/modules/units_facts.py",
    ];
    assert_snapshot!(paths.map(|path| refusal(&project, path)).concat());
}

#[test]
fn facts_that_cannot_be_tagged_are_left_to_do_and_the_module_is_still_deprecated() {
    let project = fixture();
    migrate(&project, OLD);
    use_helper(&project, EXIT, "finish(module, units)");
    let printed = migrate(&project, &format!("{OLD} --stage deprecate"));
    assert!(printed.contains("Tag `systemd_units` with `deprecate_value`, if reading them should warn too: a shared helper returns them."), "{printed}");
    assert!(
        project.read(OLD).contains("\ndeprecated:\n")
            && !project.read(OLD).contains("deprecate_value")
    );
}
