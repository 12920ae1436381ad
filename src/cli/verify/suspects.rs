//! The findings of `check` that can explain a problem which `verify` saw.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value;

use crate::analysis::Unit;
use crate::checks::{self, Case};
use crate::cli::notice;
use crate::cli::progress::Progress;
use crate::cli::project::ProjectArgs;
use crate::diagnostics::Finding;
use crate::engine::{Argument, Questions, TaskArguments};
use crate::lint::Linter;
use crate::runs::verify::{Kind, Problem, Suspect};
use crate::source::{Place, Source};
use crate::workspace::shown;

fn rules_behind(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::ActedInCheck => &["check-mode-mutation", "read-only-changes"],
        Kind::MissedChange | Kind::FalseChange => &["check-mode-changed"],
        Kind::FailedInCheck => &["check-mode-crash"],
        Kind::NotIdempotent => &["read-only-changes"],
        Kind::Unpreviewed => &["check-mode-required"],
    }
}

pub fn add(problems: &mut [Problem]) {
    let mut known = BTreeMap::new();
    for problem in problems {
        let Some(file) = problem.module_file else {
            continue;
        };
        let key = (file, problem.problem, problem.arguments.clone());
        let suspects = known.entry(key).or_insert_with(|| {
            suspects(file, problem.problem, &problem.arguments).unwrap_or_else(|error| {
                notice(&format!("warning: cannot look into {file}: {error:#}"));
                Vec::new()
            })
        });
        problem.findings.clone_from(suspects);
    }
}

/// Accepted findings are among them: the run has just shown that they matter.
///
/// The analysis for the task's arguments only chooses among the findings of `check`. Its own
/// messages are never shown, since they could quote an argument that is a secret.
fn suspects(module_file: &str, kind: Kind, arguments: &[&str]) -> Result<Vec<Suspect>> {
    let project = ProjectArgs::of(vec![module_file.into()]).open()?;
    let rules = Vec::from_iter(rules_behind(kind).iter().map(|&rule| rule.to_owned()));
    let linter = Linter {
        analyser: project.analyser(),
        policy: &project.policy,
        rules: &project.policy.levels(&rules, &[])?,
        baseline: None,
        progress: &Progress::start(),
    };
    let outcome = linter.run(&project.paths, |_| ())?;
    let visitor = project.analyser().visitor();
    let mut reached = Vec::new();
    for (module, _) in &outcome.modules {
        let places = visitor.with_module(module, |unit| match arguments {
            [] => places_reached(unit, kind, None),
            all => Vec::from_iter(
                all.iter()
                    .flat_map(|given| places_reached(unit, kind, Some(&parse(given)))),
            ),
        });
        reached.extend(places.unwrap_or_default());
    }
    let fits = |fault: &&Finding| {
        // A declaration holds for any arguments. Under `no_log` they are not known.
        kind == Kind::Unpreviewed
            || (reached.contains(blamed(fault))
                && (!arguments.is_empty() || fault.conditions.is_empty()))
    };
    let faults = outcome
        .findings
        .iter()
        .flat_map(|judged| judged.finding.faults());
    faults.filter(fits).map(suspect).collect()
}

/// Where the module, given these arguments, has a fault that shows as a problem of this kind.
fn places_reached(unit: &Unit, kind: Kind, arguments: Option<&TaskArguments>) -> Vec<Place> {
    let mut behaviour = unit.analyse_for(arguments, Questions::CLAIMS);
    (behaviour.wrong_changed)
        .retain(|fault| fault.check_mode_reports == (kind == Kind::FalseChange));
    match kind {
        Kind::NotIdempotent => behaviour.writes.clear(),
        _ => behaviour.reports_changed = None,
    }
    let case = Case {
        module: unit.module,
        source: &unit.program.source,
        docs: &unit.docs,
        behaviour: &behaviour,
    };
    let checks = rules_behind(kind)
        .iter()
        .filter_map(|rule| checks::coded(rule));
    let findings = checks.flat_map(|check| check(&case));
    findings.map(|finding| blamed(&finding).clone()).collect()
}

/// The plugin writes an object for a value that it does not record.
fn parse(arguments: &str) -> TaskArguments {
    fn argument(value: Value) -> Argument {
        match value {
            Value::Null => Argument::Null,
            Value::Bool(value) => Argument::Bool(value),
            Value::Number(number) => number
                .to_string()
                .parse()
                .map_or(Argument::Unknown, Argument::Int),
            Value::String(text) => Argument::Str(text),
            Value::Array(items) => Argument::List(items.into_iter().map(argument).collect()),
            Value::Object(_) => Argument::Unknown,
        }
    }
    let given = serde_json::from_str::<BTreeMap<String, Value>>(arguments).ok();
    TaskArguments {
        may_give_others: given.is_none(),
        given: given
            .into_iter()
            .flatten()
            .map(|(name, value)| (name, argument(value)))
            .collect(),
    }
}

fn blamed(finding: &Finding) -> &Place {
    finding
        .evidence
        .last()
        .map_or(&finding.place, |step| &step.place)
}

fn suspect(finding: &Finding) -> Result<Suspect> {
    let place = blamed(finding);
    let source = Source::decode(place.path.clone(), &std::fs::read(&place.path)?);
    let code = source
        .text
        .lines()
        .nth(place.start.line as usize - 1)
        .unwrap_or_default();
    Ok(Suspect {
        path: shown(&place.path),
        line: place.start.line,
        code: code.trim().to_owned(),
        rule: finding.rule.clone(),
        message: finding.message.clone(),
    })
}
