//! The whole way from paths to judged findings: analysis, then rules, then policy.

mod accept;
pub mod compare;
mod content;
mod merge;
mod playbooks;
mod reach;
mod since;
mod unseen;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use rustc_hash::FxHashSet;

pub use merge::{merged, order, reported};

use crate::analysis::{Analyser, Unit, Watcher};
use crate::behaviour::Behaviour;
use crate::checks::{self, Case, Suffix, UNREADABLE_FILE, UNUSED_IGNORE, not_analysed};
use crate::diagnostics::Finding;
use crate::engine::Questions;
use crate::fixes;
use crate::metadata::Version;
use crate::policy::baseline::{Baseline, Entry};
use crate::policy::{Judged, Levels, Policy, comments};
use crate::source::{Source, Unreadable};
use crate::workspace::{Module, Selection};

#[derive(Clone, Copy)]
pub struct Linter<'a> {
    pub analyser: Analyser<'a>,
    pub policy: &'a Policy,
    /// The rules to run. Their severities are applied later, by `reported`.
    pub rules: &'a Levels,
    pub baseline: Option<&'a Baseline>,
    pub progress: &'a dyn Watcher,
}

pub struct Outcome<T> {
    /// Each module, with what the caller kept of it unless it is unreadable.
    pub modules: Vec<(Module, Option<T>)>,
    /// How many files of playbooks, roles and manifests were checked.
    pub playbook_files: usize,
    /// Sorted by place. The accepted ones are among them.
    pub findings: Vec<Judged>,
    /// The baseline's entries whose finding is gone.
    pub fixed: Vec<Entry>,
    /// Every file that was looked at for findings.
    pub checked: FxHashSet<PathBuf>,
    /// Whether files were left out because a change cannot reach them.
    pub is_partial: bool,
}

/// What the rules found, before comments, sanity ignores and the baseline accept any of it.
struct Found<T> {
    outcome: Outcome<T>,
    commented: Vec<Arc<Path>>,
    others: Vec<PathBuf>,
}

struct Watch<'a> {
    progress: &'a dyn Watcher,
    /// The files of code that may have ignore comments.
    commented: Mutex<Vec<Arc<Path>>>,
}

impl Watcher for Watch<'_> {
    fn parsed(&self, source: &Source) {
        if comments::may_have_any(&source.text) {
            let commented = self.commented.lock();
            let mut commented = commented.unwrap_or_else(PoisonError::into_inner);
            commented.push(source.path.clone());
        }
    }

    fn finished(&self, jobs: usize, of: usize) {
        self.progress.finished(jobs, of);
    }
}

impl Linter<'_> {
    /// `keep` sees each module while its files are parsed, and takes what the caller needs later.
    pub fn run<T: Send>(
        &self,
        paths: &[PathBuf],
        keep: impl Fn(&Case) -> T + Sync,
    ) -> Result<Outcome<T>> {
        let mut found = self.find(paths, self.analyser.workspace.select(paths)?, None, keep);
        self.settle(&mut found, paths);
        Ok(found.outcome)
    }

    /// Those of some findings that no exception, comment or baseline accepts.
    pub fn unaccepted(&self, findings: Vec<Finding>) -> Vec<Finding> {
        let judged = findings.into_iter().map(|found| self.judge(found, None));
        let mut outcome = Outcome::<()> {
            modules: Vec::new(),
            playbook_files: 0,
            findings: judged.collect(),
            fixed: Vec::new(),
            checked: FxHashSet::default(),
            is_partial: true,
        };
        self.accept(&mut outcome, &[], &[], &[]);
        let open = outcome
            .findings
            .into_iter()
            .filter(|j| j.accepted.is_none());
        open.map(|judged| judged.finding).collect()
    }

    fn settle<T>(&self, found: &mut Found<T>, paths: &[PathBuf]) {
        self.tidy(&mut found.outcome.findings);
        self.accept(&mut found.outcome, paths, &found.commented, &found.others);
        self.tidy(&mut found.outcome.findings);
    }

    /// With `only`, the other files of the selection are left out.
    fn find<T: Send>(
        &self,
        paths: &[PathBuf],
        mut selection: Selection,
        only: Option<&FxHashSet<PathBuf>>,
        keep: impl Fn(&Case) -> T + Sync,
    ) -> Found<T> {
        let listed = selection.others.clone();
        if let Some(files) = only {
            selection.narrow(|path| files.contains(path));
        }
        selection.retain(|path| !self.policy.excluded.contains(path));
        let watch = Watch {
            progress: self.progress,
            commented: Mutex::default(),
        };
        let learnt = playbooks::Learnt::default();
        let survey = self.analyser.survey(&selection.groups, &watch, |unit| {
            self.check_module(unit, |case| {
                self.learn(case, &learnt);
                keep(case)
            })
        });

        let mut outcome = Outcome {
            modules: Vec::new(),
            playbook_files: 0,
            findings: Vec::new(),
            fixed: Vec::new(),
            checked: selection.others.iter().cloned().collect(),
            is_partial: only.is_some(),
        };
        // Findings that are made without a module's behaviour.
        let faults = selection.unreadable.into_iter().chain(survey.unreadable);
        let mut plain: Vec<Finding> = faults.map(unreadable).collect();
        for path in selection.foreign {
            plain.push(not_analysed::foreign_module(&path));
            outcome.checked.insert(path);
        }
        for (module, checked) in survey.modules {
            let kept = match checked {
                Ok((findings, kept)) => {
                    outcome.findings.extend(findings);
                    Some(kept)
                }
                Err(fault) => {
                    let name = (fault.place.path == module.path).then(|| module.name.clone());
                    plain.push(Finding {
                        module: name,
                        ..unreadable(fault)
                    });
                    None
                }
            };
            outcome.checked.insert(module.path.to_path_buf());
            outcome.modules.push((module, kept));
        }
        for group in &selection.groups {
            outcome.checked.extend(group.shared.iter().cloned());
        }
        let in_playbooks;
        (in_playbooks, outcome.playbook_files) =
            self.check_playbooks(paths, &listed, &selection.others, learnt);
        plain.extend(in_playbooks);
        let judged = plain.into_iter().map(|found| self.judge(found, None));
        outcome.findings.extend(judged);
        let commented = watch.commented.into_inner();
        Found {
            outcome,
            commented: commented.unwrap_or_else(PoisonError::into_inner),
            others: selection.others,
        }
    }

    /// The findings of the module rules, with the exceptions applied.
    pub fn check_module<T>(&self, unit: &Unit, keep: impl Fn(&Case) -> T) -> (Vec<Judged>, T) {
        let behaviour = match self.questions(unit.module) {
            Some(questions) => unit.analyse(questions),
            None => Behaviour::default(),
        };
        let case = Case {
            module: unit.module,
            source: &unit.program.source,
            docs: &unit.docs,
            behaviour: &behaviour,
        };
        let mut findings = Vec::new();
        for (name, rule) in self.active() {
            match (&rule.guideline, checks::coded(name)) {
                (Some(guideline), _) => findings.extend(guideline.check(name, &case)),
                (None, Some(check)) => findings.extend(check(&case)),
                (None, None) => {}
            }
        }
        for finding in &mut findings {
            finding.fix = fixes::of(finding, &case);
        }
        let judge = |finding| self.judge(finding, Some(&case));
        (findings.into_iter().map(judge).collect(), keep(&case))
    }

    fn judge(&self, finding: Finding, case: Option<&Case>) -> Judged {
        self.policy
            .judge(finding, case, |file| self.version_at(file))
    }

    /// The version of the collection in which a file lies.
    fn version_at(&self, file: &Path) -> Option<Version> {
        let home = self.analyser.workspace.enclosing(file.parent()?)?;
        home.version.as_ref()?.parse().ok()
    }

    fn active(&self) -> impl Iterator<Item = (&String, &crate::policy::Rule)> {
        let rules = self.policy.rulebook.rules.iter();
        rules.filter(|(name, _)| self.rules.contains_key(*name))
    }

    /// What the rules ask of the engine, if any of them needs it.
    fn questions(&self, module: &Module) -> Option<Questions> {
        let asked = self
            .active()
            .filter_map(|(name, rule)| match &rule.guideline {
                Some(guideline) => Some(guideline.when.questions()),
                None => checks::coded(name).map(|_| checks::questions(name)),
            });
        let mut questions = asked.reduce(Questions::and)?;
        if Suffix::of(module) != Suffix::None {
            questions = questions.and(Questions::CLAIMS);
        }
        Some(questions.and(self.policy.questions_of_exceptions()))
    }

    /// Sorts, and drops what is not asked for.
    fn tidy(&self, findings: &mut Vec<Judged>) {
        findings.retain(|Judged { finding, .. }| {
            self.rules.contains_key(&finding.rule)
                && !self.policy.excluded.contains(&finding.place.path)
        });
        findings.sort_by(|a, b| merge::order(&a.finding, &b.finding));
        // A shared action plugin that cannot be parsed stops each of its modules.
        findings.dedup_by(|a, b| {
            let (a, b) = (&a.finding, &b.finding);
            a.rule == UNREADABLE_FILE && a.rule == b.rule && a.place == b.place
        });
    }
}

/// The rules to run so that `levels` can be reported: whether an acceptance is still needed shows
/// only when its rule runs.
pub fn rules_behind(policy: &Policy, levels: &Levels, ignore: &[String]) -> Result<Levels> {
    let mut rules = levels.clone();
    if levels.contains_key(UNUSED_IGNORE) {
        rules.extend(policy.levels(&[], ignore)?);
    }
    Ok(rules)
}

pub fn unreadable(fault: Unreadable) -> Finding {
    let help = "What cannot be read is not checked. Repair the file, or exclude it if Ansible never loads it.";
    let message = format!("cannot read this file: {}", fault.cause);
    Finding::new(UNREADABLE_FILE, fault.place, message, help.to_owned())
}
