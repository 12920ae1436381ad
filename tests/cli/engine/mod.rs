//! The engine: its answers for known modules, and what must hold for any module.

mod cases;
mod fuzz;
mod generated;
mod idioms;
mod layout;
mod refactoring;
mod running;
mod soup;

use std::collections::BTreeMap;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;

use crate::project::Project;

/// The rules that rest on the engine alone.
const RULES: &str = "facts-option-dependent,info-returns-facts,read-only-changes,\
                     check-mode-mutation,check-mode-changed,check-mode-crash,unreadable-file";

/// What factlint says of one module.
#[derive(Debug, PartialEq)]
struct Answer {
    /// Its row of `facts`, without what names a place.
    facts: Value,
    /// The rule of each finding, in order of name.
    rules: Vec<String>,
}

/// By the module's short name.
fn answers(project: &Project) -> BTreeMap<String, Answer> {
    answers_after(project, |_| {})
}

fn answers_after(project: &Project, adjust: impl Fn(&mut Value)) -> BTreeMap<String, Answer> {
    let short = |name: &Value| name.as_str().unwrap().replace("acme.demo.", "");
    let mut answers = BTreeMap::new();
    let mut listed = project.run("facts --all --format json").json();
    for row in listed["modules"].as_array_mut().unwrap() {
        adjust(row);
        let mut facts = row.as_object().unwrap().clone();
        facts.retain(|field, _| !["name", "path", "notes", "not_followed"].contains(&&**field));
        let (facts, rules) = (facts.into(), Vec::new());
        answers.insert(short(&row["name"]), Answer { facts, rules });
    }
    let mut findings = project.findings(&format!("--select {RULES}"));
    findings.sort();
    for finding in findings {
        let (rule, module) = finding.split_once(' ').unwrap();
        let answer = answers.get_mut(module).expect(&finding);
        answer.rules.push(rule.to_owned());
    }
    answers
}

const USUAL_SEED: u64 = 1;

/// Samples are drawn together, so that one run of the binary takes them all.
/// `FACTLINT_TEST_SEED=N` draws other samples than the usual ones.
fn draw<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let seed = std::env::var("FACTLINT_TEST_SEED").map(|seed| seed.parse().unwrap());
    draw_from(seed.unwrap_or(USUAL_SEED), strategy, count)
}

fn draw_from<S: Strategy>(seed: u64, strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    });
    (0..count)
        .map(|_| strategy.new_tree(&mut runner).unwrap().current())
        .collect()
}
