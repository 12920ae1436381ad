//! `--since`: a finding is new unless the merge base already had it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Linter;
use crate::analysis::Analyser;
use crate::checks::UNUSED_IGNORE;
use crate::policy::baseline::Baseline;
use crate::policy::{AcceptedBy, Judged};
use crate::workspace::Revision;

impl Linter<'_> {
    /// Accepts what `base` already had, under today's policy.
    ///
    /// A file gets the same findings alone as in a whole run, so only the files that have findings
    /// today are checked again, with those that are gone and may have been renamed.
    pub fn accept_since(
        &self,
        base: Arc<Revision>,
        paths: &[PathBuf],
        findings: &mut [Judged],
    ) -> Result<()> {
        let today = self.analyser.workspace;
        let open = || findings.iter().filter(|judged| judged.accepted.is_none());
        let (mut wanted, added): (BTreeSet<_>, BTreeSet<_>) = open()
            .map(|judged| judged.finding.place.path.to_path_buf())
            .partition(|path| base.has(path));
        if !added.is_empty() {
            let is_like_added =
                |old: &PathBuf| added.iter().any(|new| new.extension() == old.extension());
            let gone = base.tracked().filter(|path| !today.files.is_file(path));
            wanted.extend(gone.filter(is_like_added));
        }
        // Whether an exception or an entry of the baseline was in use depends on every file.
        if open().any(|j| j.finding.rule == UNUSED_IGNORE && j.finding.module.is_none()) {
            wanted.extend(paths.iter().cloned());
        }
        let wanted: Vec<_> = wanted.into_iter().filter(|path| base.has(path)).collect();

        let workspace = today.with_files(base.clone());
        let analyser = Analyser {
            workspace: &workspace,
            ..self.analyser
        };
        let earlier = Linter { analyser, ..*self }.run(&wanted, |_| ())?;
        base.confirm_reads()?;
        // One that a comment accepted then is new once the comment is gone.
        let known = earlier
            .findings
            .iter()
            .filter(|judged| judged.accepted.is_none());
        Baseline::of(known).accept(findings, today.files.as_ref(), AcceptedBy::MergeBase);
        Ok(())
    }
}
