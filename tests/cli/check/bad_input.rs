use std::os::unix::fs::symlink;
use std::process::Stdio;

use super::{code, returning};
use crate::project::{BINARY, Project, Run};

#[test]
fn each_unreadable_file_is_a_finding_and_the_rest_are_checked() {
    let project = Project::collection();
    project.module("broken", "x = 1\ndef main(:\n");
    project.module("disk_info", &returning("disk_size"));
    project.module("huge", &"#\n".repeat(9 << 20));
    project.module("sidecar", "");
    project.write("plugins/modules/sidecar.yml", "DOCUMENTATION: [\n");
    project.write("plugins/module_utils/unused.py", "import\n");
    project.write("meta/runtime.yml", "plugin_routing: {\n");
    let modules = project.root.join("plugins/modules");
    symlink("gone.py", modules.join("dangling.py")).unwrap();
    symlink("loop.py", modules.join("loop.py")).unwrap();
    symlink("..", modules.join("up")).unwrap();
    symlink("/dev/zero", modules.join("endless.py")).unwrap();
    assert_eq!(
        Run::of(project.command("mkfifo").arg(modules.join("pipe.py"))).status,
        0
    );

    let run = project.run("check --format concise");
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout.replace("os error 62", "os error 40"));
    assert_eq!(project.run("facts").status, 0);
}

#[test]
fn a_broken_helper_is_reported_with_a_module_that_imports_it() {
    let project = Project::collection();
    project.write("plugins/module_utils/tool.py", "def finish(:\n");
    project.module(
        "disk_facts",
        &code(
            &[],
            "from ..module_utils.tool import finish\nfinish(module)",
        ),
    );
    for path in ["", "plugins/modules/disk_facts.py"] {
        assert_eq!(
            project.findings(path),
            ["unreadable-file plugins/module_utils/tool.py"]
        );
    }
}

#[test]
fn files_as_people_save_them_give_the_same_findings() {
    let expected = Project::example()
        .run("check --format json --profile strict")
        .stdout;
    let forms: [fn(String) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into_bytes(),
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| [text.as_bytes(), b"# Ren\xe9\n"].concat(),
    ];
    for save in forms {
        let project = Project::example();
        project.write(".factlint.yml", "profile: strict\n");
        for entry in walkdir::WalkDir::new(&project.root) {
            let path = entry.unwrap().into_path();
            if let Ok(text) = std::fs::read_to_string(&path) {
                project.write(path, save(text));
            }
        }
        assert_eq!(project.run("check --format json").stdout, expected);
    }
}

#[test]
fn a_private_file_that_is_linked_in_as_a_module_is_not_shown() {
    let project = Project::collection();
    project
        .module("ping", "")
        .write("credentials", "password is hunter2 !\n");
    symlink(
        "../../credentials",
        project.root.join("plugins/modules/leak.py"),
    )
    .unwrap();
    let run = project.run("check");
    assert_eq!(run.status, 1);
    assert!(!run.stdout.contains("hunter2"), "{run:?}");
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let project = Project::example();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = project.command(BINARY);
    let run = Run::of(command.arg("check").stdout(Stdio::from(writer)));
    assert_eq!((run.status, &*run.stderr), (1, ""));
}
