//! What people are shown: results worth reading, with the hosts that agree folded together.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Verification;
use crate::runs::MASK;
use crate::runs::run::{Mode, Run, Status, Task};
use crate::runs::verdict::Judged;
use crate::runs::verify::Problem;
use crate::runs::words::{first_few, unwrapped};
use crate::text::counted;

const HOSTS_SHOWN: usize = 10;

/// Something that is the same on several hosts.
pub struct Folded<'a, T> {
    pub first: &'a T,
    hosts: Vec<&'a str>,
}

impl<T> Folded<'_, T> {
    pub fn hosts(&self) -> String {
        first_few(&self.hosts, HOSTS_SHOWN)
    }
}

fn fold<'a, T, K: Hash + Eq>(
    items: impl Iterator<Item = &'a T>,
    parts: impl Fn(&'a T) -> (&'a str, K),
) -> Vec<Folded<'a, T>> {
    let mut folded = Vec::new();
    let (mut places, mut members) = (FxHashMap::default(), FxHashSet::default());
    for item in items {
        let (host, likeness) = parts(item);
        let place = *places.entry(likeness).or_insert(folded.len());
        if place == folded.len() {
            folded.push(Folded {
                first: item,
                hosts: Vec::new(),
            });
        }
        if members.insert((place, host)) {
            folded[place].hosts.push(host);
        }
    }
    // Forks finish in any order.
    folded
        .iter_mut()
        .for_each(|alike| alike.hosts.sort_unstable());
    folded
}

pub struct Section<'a> {
    pub title: &'static str,
    pub entries: Vec<Folded<'a, Task>>,
}

type Belongs = fn(&Run, &Task) -> bool;

fn is_change(task: &Task) -> bool {
    task.status == Status::Changed && task.counts
}

pub fn sections(run: &Run) -> Vec<Section<'_>> {
    let wanted: [(_, Belongs); 9] = [
        ("Ran for real, under check_mode: false", Run::ran_for_real),
        ("Changed", |run, task| {
            is_change(task) && run.mode_of(task) == Mode::Apply && !run.ran_for_real(task)
        }),
        ("Would change", |run, task| {
            is_change(task) && run.mode_of(task) == Mode::Check
        }),
        ("Changes", |run, task| {
            is_change(task) && run.mode_of(task) == Mode::Unknown
        }),
        ("Failed", |_, task| task.status == Status::Failed),
        ("Unreachable", |_, task| task.status == Status::Unreachable),
        ("Failed, and ignored", |_, task| {
            task.status == Status::Ignored
        }),
        ("Failed, and rescued", |_, task| {
            task.status == Status::Rescued
        }),
        ("Not previewed", |_, task| {
            task.status == Status::Unpreviewed && task.counts
        }),
    ];
    let sections = wanted.into_iter().map(|(title, belongs)| {
        let entries = fold(run.tasks.iter().filter(|task| belongs(run, task)), |task| {
            // The `after` header names a temporary file, which differs from host to host.
            let diff: Vec<_> = task
                .diff()
                .unwrap_or_default()
                .lines()
                .filter(|line| !line.starts_with("+++ after"))
                .collect();
            let files = Vec::from_iter(task.files());
            (
                &task.host,
                (&task.name, task.changed, task.message(), diff, files),
            )
        });
        Section { title, entries }
    });
    sections
        .filter(|section| !section.entries.is_empty())
        .collect()
}

pub fn title(run: &Run, task: &Task) -> String {
    let partly = if task.changed && (task.status != Status::Changed || run.ran_for_real(task)) {
        " (reported a change)"
    } else {
        ""
    };
    format!("{}{partly}", unwrapped(&task.name))
}

pub fn explanation(task: &Task) -> Option<&str> {
    task.message().or((task.status == Status::Unpreviewed)
        .then_some("The record does not say why it was skipped."))
}

/// The task's diff where that is shown, and otherwise the names of the files in it.
pub fn changes(task: &Task) -> Option<Cow<'_, str>> {
    let names = || Vec::from_iter(task.files().map(|name| format!("file: {name}"))).join("\n");
    let text = task.diff().map_or_else(|| names().into(), Cow::from);
    (!text.is_empty()).then_some(text)
}

pub const INJECTED_FACTS: &str = "Ansible warns of these reads of injected facts";

/// A place in a file, as Ansible's warnings give it.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place<'a> {
    path: &'a str,
    line: Option<u32>,
    column: Option<u32>,
}

impl<'a> Place<'a> {
    fn parse(text: &'a str) -> Self {
        let numbered = |text: &'a str| {
            let (rest, number) = text.rsplit_once(':')?;
            Some((rest, number.parse().ok()?))
        };
        // Ansible 2.22 masks a secret wherever it stands: with a vaulted `0`, column 20 of
        // line 5 comes as `tasks.yml:5:2$REDACTED$`. The line is still worth showing.
        let text = match text.rsplit_once(':') {
            Some((rest, last)) if last.contains(MASK) && numbered(rest).is_some() => rest,
            _ => text,
        };
        let (path, line, column) = match numbered(text) {
            Some((rest, last)) => match numbered(rest) {
                Some((path, line)) => (path, Some(line), Some(last)),
                None => (rest, Some(last), None),
            },
            None => (text, None, None),
        };
        Self { path, line, column }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&unwrapped(self.path))?;
        [self.line, self.column]
            .into_iter()
            .flatten()
            .try_for_each(|number| write!(formatter, ":{number}"))
    }
}

pub fn injected_facts(run: &Run) -> Vec<Place<'_>> {
    let mut places: BTreeSet<_> = run
        .injected_facts
        .iter()
        .map(|place| Place::parse(place))
        .collect();
    // Ansible warns again, with no place, of a loop's item that was made from a fact.
    if places.len() > 1 {
        places.remove(&Place::parse("<unknown>"));
    }
    places.into_iter().collect()
}

/// Tells one of several runs from the others.
pub fn run_name(run: &Run) -> String {
    unwrapped(&match &run.label {
        Some(label) => format!("{}: {label}", run.source),
        None => run.source.to_string(),
    })
}

/// What follows the verdict at the top.
pub fn headline(runs: &[Judged]) -> String {
    match runs {
        [only] => match only.run.name() {
            Some(name) => format!("{}: {}", unwrapped(name), only.message()),
            None => only.message(),
        },
        _ => {
            let mut verdicts: Vec<_> = runs.iter().map(|judged| judged.verdict).collect();
            verdicts.sort();
            let shares = verdicts
                .chunk_by(|a, b| a == b)
                .map(|same| format!("{} {}", same.len(), same[0].name()));
            format!(
                "{} ({})",
                counted(runs.len(), "run"),
                shares.collect::<Vec<_>>().join(", ")
            )
        }
    }
}

pub fn problems<'a>(verification: &'a Verification<'a>) -> Vec<Folded<'a, Problem<'a>>> {
    fold(verification.problems.iter(), |problem| {
        (
            problem.host,
            (
                problem.task,
                problem.task_path,
                problem.problem,
                &problem.message,
            ),
        )
    })
}

/// One word, and what follows it.
pub fn conclusion(verification: &Verification) -> (&'static str, String) {
    match (&verification.failure, problems(verification).len()) {
        (Some(failure), _) => ("stopped", failure.clone()),
        (None, 0) => (
            "verified",
            "check mode told the truth, and the second apply changed nothing".to_owned(),
        ),
        (None, count) => ("not verified", counted(count, "problem")),
    }
}
