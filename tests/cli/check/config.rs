use std::fs;

use super::{NOTHING, code, documented, returning, shaped_by, writing};
use crate::manual::blocks;
use crate::project::{Project, Run, checkout};

#[test]
fn the_nearest_config_applies_with_paths_relative_to_it() {
    let project = Project::collection();
    project.module("unit_facts", &shaped_by(&["unit"]));
    project.module("old/disk_info", &returning("disk_size"));
    project.write(
        ".factlint.yml",
        "profile: core\nexclude: ['plugins/modules/old/**']\n",
    );
    assert_eq!(
        project.run_in("plugins", "check --format json").findings(),
        NOTHING
    );
    let outside = Project::empty().findings(&project.root.to_string_lossy());
    assert_eq!(outside, NOTHING);
    assert_eq!(
        project.findings("--profile recommended"),
        ["facts-option-dependent unit_facts"]
    );

    project.write("ci/other.yml", "rules: {facts-option-dependent: off}\n");
    assert_eq!(
        project.findings("--config ci/other.yml"),
        ["info-returns-facts old.disk_info"]
    );
    for nothing in [
        "# nothing yet\n",
        "rules:\nexclude:\n# - a\nexceptions:\nextend:\n",
    ] {
        project.write(".factlint.yml", nothing);
        assert_eq!(project.findings("").len(), 2);
    }
}

#[test]
fn a_wrong_config_or_rule_file_is_refused_with_its_place_and_cause() {
    let project = Project::collection();
    let configs = [
        "profile: core\nexlude: []",
        "profile: recomended",
        "rules:\n  facts-volatil: error",
        "rules:\n  facts-volatile: eror",
        "exclude: tests",
        "exclude: ['a{']",
        "grandfather: soon",
        "profile: core\nprofile: strict",
        "profile: [core",
        "exceptions:\n  - {module: a, rules: [facts-external]}",
        "exceptions:\n  - {module: a, rules: [facts-extrenal], reason: b}",
        "exceptions:\n  - {rules: [facts-external], reason: b}",
        "extend: [missing.yml]",
        "new_key: 1\nversion: 2",
        &format!("exclude: ['{}']", "**/*a".repeat(50_000)),
    ];
    let rule_files = [
        "rules:\n  mine: {message: a}",
        "rules:\n  mine: {when: {}}",
        "rules:\n  mine: {when: {sufix: facts}, message: a}",
        "rules:\n  mine: {when: {scope: remote}, message: a}",
        "rules:\n  mine: {when: {}, message: '{modul}'}",
        "rules:\n  facts-external: {when: {}, message: a}",
        "profiles:\n  a: {extends: b}\n  b: {extends: a}",
        "profiles:\n  a: {extends: stric}",
        "version: 3",
    ];
    let mut refusals = String::new();
    for config in configs {
        refusals += &project
            .write(".factlint.yml", config)
            .run("check")
            .refusal();
    }
    project.write(".factlint.yml", "extend: [own.yml]");
    for rules in rule_files {
        refusals += &project.write("own.yml", rules).run("check").refusal();
    }
    insta::assert_snapshot!(refusals.replace(env!("CARGO_PKG_VERSION"), "X"));
}

#[test]
fn the_manuals_own_rule_works_as_it_says() {
    let project = Project::example();
    let files = blocks("docs/own-rules.md", "yaml");
    project
        .write("policy/acme.yml", &files[0])
        .write(".factlint.yml", &files[1]);
    let run = project.run("check --select acme-facts-take-no-options --format concise");
    assert_eq!(
        (run.status, &run.stdout),
        (1, &blocks("docs/own-rules.md", "text")[0])
    );
    assert!(
        project
            .run("rules facts-volatile")
            .stdout
            .contains("acme: error")
    );
}

#[test]
fn each_key_of_a_condition_picks_its_modules() {
    let project = Project::collection();
    project.module(
        "a_facts",
        &documented(
            "version_added: 2.0.0\nauthor: [Ann, Bo]",
            &shaped_by(&["unit"]),
        ),
    );
    project.module(
        "b_info",
        &documented(
            "deprecated: {why: old}",
            &code(&[], "module.exit_json(size=1)"),
        ),
    );
    project.module("c", &writing(&["os.remove('/etc/a')"]));
    project.write(".factlint.yml", "extend: [own.yml]");
    for (condition, expected) in [
        ("name: [c, 'acme.demo.b*']", "b_info c"),
        ("suffix: none", "c"),
        ("returns_facts: no", "b_info c"),
        ("options: shapes, check_mode: supported", "a_facts"),
        ("takes_option: 'u*'", "a_facts"),
        ("fact_key: unit_data, only_standard_facts: false", "a_facts"),
        ("result_key: size", "b_info"),
        ("writes: true", "c"),
        ("writes: false, deprecated: false", "a_facts"),
        ("added_before: 1.10", "b_info c"),
        ("docs: {author: Bo}", "a_facts"),
        ("not: {docs: {deprecated: '*'}}", "a_facts c"),
        ("any: [{suffix: info}, {writes: true}]", "b_info c"),
    ] {
        project.write(
            "own.yml",
            format!("rules:\n  mine: {{when: {{{condition}}}, message: a}}"),
        );
        let found = project
            .findings("--select mine")
            .join(" ")
            .replace("mine ", "");
        assert_eq!(found, expected, "{condition}");
    }
}

#[test]
fn the_schema_accepts_what_factlint_does() {
    let project = Project::collection();
    project.run("init");
    project.write("policy/acme.yml", "");
    let commented = project.read(".factlint.yml");
    let is_key = |line: &&str| !line.contains(". ") && !line.ends_with('.');
    let uncommented = commented
        .lines()
        .filter(is_key)
        .map(|line| line.trim_start_matches("# "));
    let uncommented = uncommented.collect::<Vec<_>>().join("\n");
    let mut valid = vec![commented, uncommented];
    valid.extend(blocks("docs/configuration.md", "yaml"));
    valid.extend(blocks("docs/accepting.md", "yaml"));

    let validate = |files: &[String]| {
        let mut command = project.command("check-jsonschema");
        Run::of(
            command
                .arg("--schemafile")
                .arg(checkout("docs/factlint.schema.json"))
                .args(files),
        )
    };
    let names: Vec<_> = (0..valid.len())
        .map(|index| format!("{index}.yml"))
        .collect();
    for (name, text) in names.iter().zip(valid) {
        let run = project
            .write(name, text)
            .run(&format!("check --config {name}"));
        assert_eq!(run.status, 0, "{run:?}");
    }
    let run = validate(&names);
    assert_eq!(run.status, 0, "{run:?}");
    project.write("wrong.yml", "exlude: []");
    assert_eq!(validate(&["wrong.yml".to_owned()]).status, 1);
}

#[test]
fn the_schema_has_every_key() {
    let schema = fs::read_to_string(checkout("docs/factlint.schema.json")).unwrap();
    let schema: serde_json::Value = serde_json::from_str(&schema).unwrap();
    let project = Project::empty();
    for (config, object) in [
        ("q: 1", &schema),
        ("exceptions: [{q: 1}]", &schema["definitions"]["exception"]),
        (
            "exceptions: [{when: {q: 1}}]",
            &schema["definitions"]["condition"],
        ),
    ] {
        let refusal = project
            .write(".factlint.yml", config)
            .run("check")
            .refusal();
        let mut known: Vec<_> = refusal
            .trim()
            .rsplit(": ")
            .next()
            .unwrap()
            .split(", ")
            .collect();
        let mut described: Vec<_> = object["properties"].as_object().unwrap().keys().collect();
        known.sort_unstable();
        described.sort_unstable();
        assert_eq!(described, known);
    }
}
