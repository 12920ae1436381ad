//! PowerShell modules.

mod check_mode;
mod facts;
mod syntax;

use crate::manual::blocks;
use crate::project::Project;

/// A module that supports check mode and runs `body`.
fn script(body: &str) -> String {
    format!(
        "#!powershell\n#AnsibleRequires -CSharpUtil Ansible.Basic\n\
         $spec = @{{\n\
         options = @{{ name = @{{}}; server = @{{}}; force = @{{ type = 'bool'; default = $false }} }}\n\
         supports_check_mode = $true\n}}\n\
         $module = [Ansible.Basic.AnsibleModule]::Create($args, $spec)\n\
         $name = $module.Params.name\n$check = $module.CheckMode\n{body}\n$module.ExitJson()\n"
    )
}

/// A collection with a module for each of `bodies`, in the order of their names.
fn collection_of(bodies: &[&str], suffix: &str) -> Project {
    let project = Project::collection();
    for (index, body) in bodies.iter().enumerate() {
        let path = format!("plugins/modules/sample{index:03}{suffix}.ps1");
        project.write(path, script(body));
    }
    project
}

/// Checks that `rule` fires on each of `hits`, and on none of `others`.
fn assert_tells(rule: &str, hits: &[&str], others: &[&str]) {
    let bodies = [hits, others].concat();
    let findings = collection_of(&bodies, "").findings(&format!("--select {rule},unreadable-file"));
    let wrong = bodies.iter().enumerate().filter_map(|(index, body)| {
        let is_found = findings.contains(&format!("{rule} sample{index:03}"));
        let fault = if is_found { "false alarm" } else { "missed" };
        (is_found != (index < hits.len())).then(|| format!("{fault}: {body}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
    let is_ours = |finding: &String| finding.starts_with(rule);
    assert!(findings.iter().all(is_ours), "{findings:?}");
}

#[test]
fn findings_lead_through_helpers_to_the_statement() {
    let project = Project::copy_of("testdata/windows");
    insta::assert_snapshot!(project.run("check").stdout + &project.run("facts --all").stdout);
}

#[test]
fn files_as_windows_saves_them_give_the_same_findings() {
    let arguments = "check --format json";
    let expected = Project::copy_of("testdata/windows").run(arguments).stdout;
    let forms: [fn(String) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| {
            let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
            units.flat_map(u16::to_le_bytes).collect()
        },
        |text| [text.as_bytes(), b"# \xa9 Ren\xe9\r\n"].concat(),
    ];
    for save in forms {
        let project = Project::copy_of("testdata/windows");
        for entry in walkdir::WalkDir::new(project.root.join("plugins")) {
            let path = entry.unwrap().into_path();
            if let Ok(text) = std::fs::read_to_string(&path) {
                project.write(path, save(text.replace('\n', "\r\n")));
            }
        }
        assert_eq!(project.run(arguments).stdout, expected);
    }
}

#[test]
fn a_comment_accepts_a_finding() {
    let project = collection_of(
        &["Stop-Service acme # factlint: ignore[check-mode-mutation] it restarts by itself"],
        "",
    );
    let findings = || project.findings("--ignore option-unused");
    assert_eq!(findings(), [""; 0]);
    project.edit("plugins/modules/sample000.ps1", "factlint:", "");
    assert_eq!(findings(), ["check-mode-mutation sample000"]);
}

#[test]
fn the_manuals_example_and_rule_file_do_what_it_says() {
    let page = "docs/powershell.md";
    let project = Project::collection();
    project.write(
        "plugins/modules/win_vault.ps1",
        &blocks(page, "powershell")[0],
    );
    let found = || project.run("check --format concise").stdout;
    assert_eq!(found(), blocks(page, "text")[0]);

    project.write(".factlint.yml", "extend: [acme.yml]\n");
    project.write("acme.yml", &blocks(page, "yaml")[0]);
    assert_eq!(found(), blocks(page, "text")[1]);
}
