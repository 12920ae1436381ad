use super::{code, returning};
use crate::project::{BINARY, Project, Run};

/// Each of its parts means something to a terminal, a workflow command, XML or Markdown.
const HOSTILE: &str = r#"a\n::error::b%0A \x1b[2J <c>&\"]]> ``` [d](e)"#;

fn hostile() -> Project {
    let project = Project::collection();
    project.module(
        "a,b:c #_info",
        &format!("{}# \x1b[2J\n", returning(HOSTILE)),
    );
    project
}

#[test]
fn the_example_collection_in_each_format() {
    let project = Project::example();
    for format in ["full", "concise"] {
        let run = project.run(&format!("check --format {format}"));
        assert_eq!(run.status, 1);
        insta::assert_snapshot!(format, run.stdout);
    }
    for format in ["json", "sarif", "github", "gitlab", "junit", "ansibullbot"] {
        let run = project.run(&format!("check plugins/modules/timer.py --format {format}"));
        assert_eq!(run.status, 1);
        insta::assert_snapshot!(format, run.stdout.replace(env!("CARGO_PKG_VERSION"), "X"));
    }
}

#[test]
fn facts_of_the_example_collection() {
    let project = Project::example();
    project.module(
        "relay",
        &code(
            &[],
            "import vendor\nmodule.exit_json(**vendor.frobnicate())",
        ),
    );
    let (table, all) = (project.run("facts"), project.run("facts --all"));
    insta::assert_snapshot!([table.stdout, table.stderr, all.stdout].join("\n"));
    insta::assert_snapshot!(project.run("facts --format json").stdout);
}

#[test]
fn a_modules_text_stays_text() {
    let project = hostile();
    let output = |format: &str| project.run(&format!("check --format {format}"));
    for format in ["full", "concise", "github", "junit"] {
        let text = output(format).stdout;
        assert!(text.contains("[2J") && !text.contains('\x1b'), "{text}");
        assert!(!text.contains("\n::error::"), "{text}");
    }
    assert_eq!(output("concise").stdout.lines().count(), 1);
    insta::assert_snapshot!(output("github").stdout);

    let result = &output("sarif").json()["runs"][0]["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        place["artifactLocation"]["uri"],
        "plugins/modules/a%2Cb%3Ac%20%23_info.py"
    );
    assert!(
        result["message"]["text"]
            .as_str()
            .unwrap()
            .contains(r"\[d\](e)")
    );
    assert!(!output("ansibullbot").stdout.contains("```"));

    project.run("check --format junit --output out/report.xml");
    let read = "import xml.etree.ElementTree as x; print(x.parse('out/report.xml').find('.//failure').get('message'))";
    let parsed = Run::of(project.command("python3").args(["-c", read]));
    assert!(parsed.stdout.contains(r#"<c>&"]]>"#), "{parsed:?}");
}

#[test]
fn output_goes_to_the_file_and_concise_to_the_terminal() {
    let project = Project::example();
    let run = project.run("check --format json --output reports/factlint.json");
    assert_eq!(
        (run.status, run.stdout),
        (1, project.run("check --format concise").stdout)
    );
    assert_eq!(
        project.read("reports/factlint.json"),
        project.run("check --format json").stdout
    );
    assert!(
        project
            .run("check --output galaxy.yml/x")
            .refusal()
            .contains("cannot write galaxy.yml/x")
    );
}

#[test]
fn code_hosts_get_paths_from_the_repository_and_fingerprints_without_lines() {
    let project = Project::example();
    project.commit();
    let report = || {
        project
            .run_in("plugins/modules", "check --format gitlab")
            .json()
    };
    let before = report();
    assert_eq!(before[0]["location"]["path"], "plugins/modules/dropin.py");
    project.edit("plugins/modules/dropin.py", "\n", "\n\n");
    let after = report();
    assert_ne!(after[0]["location"], before[0]["location"]);
    assert_eq!(after[0]["fingerprint"], before[0]["fingerprint"]);
    assert_ne!(after[0]["fingerprint"], after[3]["fingerprint"]);
}

#[test]
fn colour_follows_the_environment() {
    let project = Project::example();
    let is_coloured = |names: &[&str]| {
        let mut command = project.command(BINARY);
        command
            .arg("check")
            .envs(names.iter().map(|name| (name, "1")));
        Run::of(&mut command).stdout.contains('\x1b')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_coloured(&[]));
}

#[test]
fn bash_completes_a_flag() {
    let project = Project::empty();
    project.write("script", project.run("completions bash").stdout);
    let ask = "source ./script; COMP_WORDS=(factlint check --sin); COMP_CWORD=2; _factlint factlint --sin check; echo $COMPREPLY";
    assert_eq!(
        Run::of(project.command("bash").args(["-c", ask])).stdout,
        "--since\n"
    );
}

#[test]
fn modules_that_return_through_one_helper_each_own_their_documentation() {
    let project = Project::collection();
    project.write(
        "plugins/module_utils/base.py",
        "def finish(module):\n    module.exit_json(ansible_facts={'disk_size': 1})\n",
    );
    let body = "from ..module_utils.base import finish\nfinish(module)";
    for name in ["one_facts", "two_facts"] {
        let code = super::documented("short_description: Any", &super::code(&[], body));
        project.module(name, &code);
    }
    let shown = project.run("check --select facts-undocumented").stdout;
    assert_eq!(shown.matches("warning[facts-undocumented]").count(), 2);
}
