//! Modules and files that a rule does not apply to, or only warns about, each with its reason.

use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;

use super::file::PolicyFile;
use super::{Excluded, Level, Rulebook};
use crate::checks::{Case, Condition};
use crate::diagnostics::Finding;
use crate::engine::Questions;
use crate::metadata::Version;
use crate::source::Place;
use crate::text::{Patterns, Sieve};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exception {
    pub module: Option<Patterns>,
    /// Globs of files, as in `exclude`.
    pub path: Option<Patterns>,
    pub when: Option<Condition>,
    /// The version of the collection from which on it no longer applies.
    pub until: Option<Version>,
    pub rules: Patterns,
    pub reason: String,
    /// `warning` keeps the finding, and never lets it be an error.
    #[serde(default = "accepted")]
    pub severity: Level,
    /// Where the config has it. Only those are reported once they are no longer needed.
    #[serde(skip)]
    pub place: Option<Place>,
    /// `path`, ready to match.
    #[serde(skip)]
    pub(super) files: Arc<Excluded>,
}

fn accepted() -> Level {
    Level::Off
}

impl Exception {
    /// A finding that was made without the module's behaviour has no `case`.
    pub fn covers(&self, finding: &Finding, case: Option<&Case>) -> bool {
        let is_named = |patterns: &Patterns| {
            let name = finding.module.as_deref();
            name.is_some_and(|name| patterns.matches(name))
        };
        let holds = |when: &Condition| case.is_some_and(|case| when.holds(case));
        self.rules.matches(&finding.rule)
            && self.module.as_ref().is_none_or(is_named)
            && (self.path.is_none() || self.files.contains(&finding.place.path))
            && self.when.as_ref().is_none_or(holds)
    }

    /// It holds on in a project that states no version.
    pub fn has_expired(&self, version: Option<Version>) -> bool {
        self.until
            .zip(version)
            .is_some_and(|(until, now)| now >= until)
    }

    /// Checks it, and resolves its paths against the file that it stands in.
    pub(super) fn complete(&mut self, file: &PolicyFile, book: &Rulebook) -> Result<()> {
        let mut files = Excluded::default();
        for glob in self.path.iter().flat_map(Patterns::texts) {
            let added = files.add(file.0.path.parent().unwrap_or(&file.0.path), glob);
            added.map_err(|cause| file.fault_at(glob, &cause))?;
        }
        self.files = files.into();
        if let Some(stray) = self.rules.stray(book.names()) {
            return Err(file.fault_at(stray, &book.unknown_rule(stray)));
        }
        let cause = if self.module.is_none() && self.path.is_none() && self.when.is_none() {
            "an exception needs `module`, `path` or `when`; turn a whole rule off under `rules`"
        } else if self.severity == Level::Error {
            "an exception's `severity` is `off` or `warning`"
        } else if self.reason.trim().is_empty() {
            "an exception needs its `reason`"
        } else {
            return Ok(());
        };
        Err(file.fault_at(&self.reason, cause))
    }
}

/// Finds the exceptions that may cover a finding, without trying each of thousands.
pub(super) struct Index {
    by_module: Sieve,
    by_path: Sieve,
    /// Those that name neither.
    general: Vec<usize>,
    /// What their conditions ask of the engine.
    pub questions: Questions,
}

impl Index {
    pub fn of(exceptions: &[Exception]) -> Self {
        let (mut names, mut paths, mut general) = (Vec::new(), Vec::new(), Vec::new());
        for (index, exception) in exceptions.iter().enumerate() {
            let in_condition = exception.when.as_ref().and_then(|when| when.name.as_ref());
            let numbered = |text| (index, text);
            match (exception.module.as_ref().or(in_condition), &exception.path) {
                (Some(patterns), _) => names.extend(patterns.texts().map(numbered)),
                (None, Some(globs)) => paths.extend(globs.texts().map(numbered)),
                (None, None) => general.push(index),
            }
        }
        let conditions = exceptions.iter().filter_map(|one| one.when.as_ref());
        Self {
            questions: conditions
                .map(Condition::questions)
                .fold(Questions::default(), Questions::and),
            by_module: Sieve::new(names),
            by_path: Sieve::new(paths),
            general,
        }
    }

    pub fn for_module(&self, name: &str) -> Vec<usize> {
        self.by_module.candidates(name)
    }

    /// Sorted.
    pub fn for_finding(&self, finding: &Finding) -> Vec<usize> {
        let path = finding.place.path.to_string_lossy().replace('\\', "/");
        let mut found = self.by_path.candidates(&path);
        found.extend(finding.module.iter().flat_map(|name| self.for_module(name)));
        found.extend(&self.general);
        found.sort_unstable();
        found
    }
}
