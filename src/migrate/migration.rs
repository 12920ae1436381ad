//! A stage while it is planned, and the steps that all stages share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::release::Release;
use super::request::{Request, Stage};
use super::subject::{Moved, Subject};
use crate::analysis::Analyser;
use crate::behaviour::Behaviour;
use crate::diagnostics::Finding;
use crate::engine::Questions;
use crate::lint::{self, Linter};
use crate::rewrite::apply::Changes;
use crate::workspace::{Files, shown};

pub struct Migration<'a> {
    pub linter: Linter<'a>,
    pub request: &'a Request<'a>,
    pub subject: &'a Subject,
    pub release: Release,
    pub stage: Stage,
    pub changes: Changes,
    pub to_do: Vec<String>,
}

impl Migration<'_> {
    /// Copies, moves or deletes files, as the stage asks.
    pub fn carry(&mut self, files: &[Moved]) -> Result<()> {
        for Moved { from, to } in files {
            if self.stage != Stage::Remove {
                self.changes.copy(from, to)?;
            }
            if self.stage != Stage::Add {
                self.changes.remove(from)?;
            }
        }
        Ok(())
    }

    pub fn in_home(&self, path: &str) -> PathBuf {
        self.subject.module.home.root.join(path)
    }

    /// Rewrites a file of the collection, if it has that file.
    pub fn rewrite_if_present(
        &mut self,
        path: &str,
        new: impl FnOnce(&str) -> Result<String>,
    ) -> Result<()> {
        let path = self.in_home(path);
        match self.changes.is_file(&path) {
            true => self.changes.rewrite(&path, new),
            false => Ok(()),
        }
    }

    /// What the module in that file would do after `changes`.
    pub fn analyse(&self, changes: &Changes, path: &Path) -> Result<Behaviour> {
        self.after(changes, |linter| {
            Ok(Subject::analyse(linter.analyser, path, |unit| {
                unit.analyse(Questions::WHOLE_RUN)
            })?
            .1)
        })
    }

    /// What `check` would report for that file after the changes so far.
    pub fn check(&self, path: &Path) -> Result<Vec<Finding>> {
        self.after(&self.changes, |linter| {
            let outcome = linter.run(&[path.to_owned()], |_| ())?;
            Ok(lint::reported(&outcome.findings, linter.rules))
        })
    }

    fn after<T>(&self, changes: &Changes, ask: impl FnOnce(Linter) -> T) -> T {
        let workspace = &self
            .linter
            .analyser
            .workspace
            .with_files(Arc::new(changes.clone()));
        let analyser = Analyser {
            workspace,
            ..self.linter.analyser
        };
        ask(Linter {
            analyser,
            ..self.linter
        })
    }

    pub fn leave_findings(&mut self, findings: &[Finding]) {
        self.to_do.extend(findings.iter().map(|found| {
            let (path, line) = (shown(&found.place.path), found.place.start.line);
            format!(
                "Fix or accept `{}` at {path}:{line}: {}.",
                found.rule, found.message
            )
        }));
    }
}
