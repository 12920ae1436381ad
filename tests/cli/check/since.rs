use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{NOTHING, shaped_by, writing};
use crate::project::Project;

const SINCE: &str = "--since main";
const ADDED: [&str; 1] = ["facts-option-dependent unit_facts"];

/// The example collection, with its old findings, on a new branch.
fn branched() -> Project {
    let project = Project::example();
    project.commit().git("switch --create topic");
    project
}

#[test]
fn only_what_the_branch_adds_is_reported_and_git_is_left_as_it_was() {
    let project = branched();
    assert_eq!(project.findings(SINCE), NOTHING);
    project.module("unit_facts", &shaped_by(&["unit"]));
    let state = || {
        (
            fs::read(project.root.join(".git/index")).unwrap(),
            project.read("plugins/modules/unit_facts.py"),
        )
    };
    let before = state();
    assert_eq!(project.findings(SINCE), ADDED);
    assert_eq!(state(), before);
    assert_eq!(project.findings("--since HEAD --tracked"), NOTHING);
    project.commit();
    assert_eq!(project.findings(SINCE), ADDED);
    assert_eq!(project.findings("--since HEAD"), NOTHING);
}

#[test]
fn moved_lines_and_renamed_files_are_not_new() {
    let project = branched();
    project.git("mv plugins/modules/systemd_facts.py plugins/modules/units_facts.py");
    project.git("mv plugins/module_utils/systemd.py plugins/module_utils/units.py");
    for name in ["dropin", "timer", "units_facts", "systemd_info"] {
        project.edit(
            &format!("plugins/modules/{name}.py"),
            "from ..module_utils.systemd",
            "\nfrom ..module_utils.units",
        );
    }
    assert_eq!(project.findings("").len(), 4);
    assert_eq!(project.findings(SINCE), NOTHING);
}

#[test]
fn a_change_to_a_helper_or_fragment_shows_in_its_modules() {
    let project = branched();
    project.edit(
        "plugins/module_utils/systemd.py",
        "if not module.check_mode:",
        "if True:",
    );
    assert_eq!(
        project.findings(SINCE),
        ["check-mode-mutation dropin", "check-mode-mutation timer"]
    );
    project.git("restore .");
    project.edit(
        "plugins/doc_fragments/attributes.py",
        "facts.\n    support: full",
        "facts.\n    support: none",
    );
    assert_eq!(
        project.findings(SINCE),
        [
            "facts-undocumented systemd_facts",
            "facts-undocumented timezone_facts"
        ]
    );
}

#[test]
fn a_further_option_or_a_removed_ignore_is_new() {
    let project = Project::collection();
    project.module("unit_facts", &shaped_by(&["unit"]));
    project.module(
        "cleaner",
        &writing(&["os.remove('/a')  # factlint: ignore[check-mode-mutation]"]),
    );
    project.commit();
    project.module("unit_facts", &shaped_by(&["unit", "fields"]));
    project.module("cleaner", &writing(&["os.remove('/a')"]));
    assert_eq!(
        project.findings("--since HEAD"),
        ["check-mode-mutation cleaner", ADDED[0]]
    );
}

#[test]
fn the_comparison_is_with_the_merge_base_also_on_a_merge_commit() {
    let project = branched();
    project.module("unit_facts", &shaped_by(&["unit"])).commit();
    project.git("switch main");
    project.git("rm plugins/modules/timer.py");
    project
        .module("later_facts", &shaped_by(&["other"]))
        .commit();
    project.git("switch topic");
    assert_eq!(project.findings(SINCE), ADDED);
    project.git("switch --detach main");
    project.git("merge --no-edit topic");
    assert_eq!(project.findings(SINCE), ADDED);
}

#[test]
fn it_works_in_a_subfolder_and_in_a_linked_worktree() {
    let (project, elsewhere) = (branched(), Project::empty());
    project.git(&format!("worktree add {}/linked", elsewhere.root.display()));
    elsewhere.write("linked/plugins/modules/unit_facts.py", shaped_by(&["unit"]));
    for folder in ["linked", "linked/plugins/modules"] {
        assert_eq!(
            elsewhere
                .run_in(folder, "check --format json --since main")
                .findings(),
            ADDED
        );
    }
}

#[test]
fn links_and_untracked_collections_serve_the_base_too() {
    let project = Project::empty();
    let (own, other) = (
        "ansible_collections/acme/demo",
        "ansible_collections/acme/other",
    );
    let import = "from ansible_collections.acme.other.plugins.module_utils.tool import wipe";
    project.write(
        format!("{own}/plugins/modules/a.py"),
        writing(&[import, "wipe()"]),
    );
    project.write(
        format!("{own}/plugins/modules/b.py"),
        writing(&["from ..module_utils.link import wipe", "wipe()"]),
    );
    for path in [
        format!("{other}/plugins/module_utils/tool.py"),
        format!("{own}/plugins/module_utils/real.py"),
    ] {
        project.write(path, "import os\ndef wipe():\n    os.remove('/etc/a')\n");
    }
    symlink(
        "real.py",
        project.root.join(own).join("plugins/module_utils/link.py"),
    )
    .unwrap();
    project.write(".gitignore", other).commit();
    assert_eq!(project.findings("").len(), 2);
    assert_eq!(project.findings("--since HEAD"), NOTHING);
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let project = Project::collection();
    project
        .module("unit_facts", &shaped_by(&["unit"]))
        .git("init");
    assert_eq!(project.findings("--since HEAD"), ADDED);
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let (project, clones) = (branched(), Project::empty());
    project.module("unit_facts", &shaped_by(&["unit"])).commit();
    project.git("config uploadpack.allowFilter true");
    let url = format!("file://{}", project.root.display());
    clones.git(&format!("clone --depth 1 --no-single-branch {url} shallow"));
    project
        .edit("plugins/modules/timer.py", "Run a", "Start a")
        .commit();
    clones.git(&format!("clone --filter blob:none {url} partial"));
    let refusals = [
        clones.run("check --since main"),
        project.run("check --since mian"),
        project.run("check --since=--output=x"),
        clones.run_in("shallow", "check --since origin/main"),
        clones.run_in("shallow", "check --since HEAD~1"),
        clones.run_in("partial", "check --since origin/main"),
    ];
    insta::assert_snapshot!(refusals.map(|run| run.refusal()).concat());
    assert_eq!(clones.run_in("shallow", "check --since HEAD").status, 0);
}

#[test]
fn nothing_in_the_repository_makes_it_run_a_command() {
    let project = branched();
    let trap = project.root.join("trap");
    project.write("trap", "#!/bin/sh\ntouch \"$0.sprung\"\n");
    fs::set_permissions(&trap, fs::Permissions::from_mode(0o755)).unwrap();
    project
        .write(".gitattributes", "* filter=trap diff=trap\n")
        .commit();
    for key in [
        "core.fsmonitor",
        "core.pager",
        "filter.trap.clean",
        "filter.trap.smudge",
        "diff.trap.textconv",
        "diff.external",
    ] {
        project.git(&format!("config {key} {}", trap.display()));
    }
    project.edit(
        "plugins/modules/timer.py",
        "def main",
        "open('trap.sprung', 'r')\ndef main",
    );
    assert_eq!(project.findings("--since main --tracked"), NOTHING);
    let sprung = || project.root.join("trap.sprung").exists();
    assert!(!sprung());
    project.git("status");
    assert!(sprung());
}
