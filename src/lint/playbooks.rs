//! The rules about playbooks, which run after the modules and use what was learnt of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Linter, unreadable};
use crate::audit::{Auditor, Setup};
use crate::checks::{
    Case, NOT_ANALYSED, UNREADABLE_FILE, ansiblerun, fresh_host_check, injected_fact, not_a_fact,
    skipped_register, task_writes_in_check, unread_content,
};
use crate::diagnostics::Finding;
use crate::engine::Questions;
use crate::playbook::itinerary::Inputs;
use crate::playbook::{Examples, Setting, Traits};
use crate::workspace::{Memo, Module};

const RULES: [&str; 9] = [
    NOT_ANALYSED,
    fresh_host_check::RULE,
    not_a_fact::RULE,
    injected_fact::RULE,
    skipped_register::RULE,
    task_writes_in_check::RULE,
    ansiblerun::INVALID,
    ansiblerun::UNSUPPORTED,
    UNREADABLE_FILE,
];

/// What the pass over the modules leaves for the playbooks.
#[derive(Default)]
pub(super) struct Learnt {
    traits: Memo<Arc<Path>, Arc<Traits>>,
    examples: std::sync::Mutex<Vec<Examples>>,
}

impl Linter<'_> {
    pub(super) fn learn(&self, case: &Case, learnt: &Learnt) {
        let traits = self.questions(case.module).map(|_| {
            learnt
                .traits
                .get(case.module.path.clone(), || Arc::new(case.behaviour.into()))
        });
        if self.rules.contains_key(injected_fact::RULE)
            && let Some((file, span)) = case.docs.examples()
            && let Some(examples) =
                Examples::worth_reading(&case.module.name, traits.as_deref(), file, span)
            && let Ok(mut all) = learnt.examples.lock()
        {
            all.push(examples);
        }
    }

    /// `listed` is every file below `paths` that is no module, and `selected` those not excluded.
    /// Also gives the number of files that were Ansible's.
    pub(super) fn check_playbooks(
        &self,
        paths: &[PathBuf],
        listed: &[PathBuf],
        selected: &[PathBuf],
        learnt: Learnt,
    ) -> (Vec<Finding>, usize) {
        if !RULES.iter().any(|rule| self.rules.contains_key(*rule)) {
            return (Vec::new(), 0);
        }
        let visitor = self.analyser.visitor();
        let analyse = |module: &Module| {
            let behaviour = visitor.with_module(module, |unit| unit.analyse(Questions::default()));
            Arc::new(Traits::from(&behaviour.unwrap_or_default()))
        };
        let setting = Setting {
            workspace: self.analyser.workspace,
            traits: &|module| learnt.traits.get(module.path.clone(), || analyse(module)),
            spelling: self.policy.config.fact_spelling,
            paths,
            listed,
            inputs_of: (self.rules.contains_key(task_writes_in_check::RULE))
                .then_some(Setup::inputs_of_project),
            habits: Memo::default(),
            wants_unmade: self.rules.contains_key(fresh_host_check::RULE),
        };
        let examples = learnt.examples.into_inner().unwrap_or_default();
        let in_examples = examples.par_iter().flat_map_iter(|examples| {
            let findings = setting
                .read_examples(examples)
                .into_iter()
                .map(injected_fact::check);
            findings.map(|finding| Finding {
                module: Some(examples.module.clone()),
                ..finding
            })
        });
        let mut findings: Vec<_> = in_examples.collect();
        let (mut files, mut writing) = (0, Vec::new());
        for (report, manifests) in setting.read_files(selected) {
            files += report.files;
            writing.extend(report.writing);
            findings.extend(report.facts.into_iter().map(injected_fact::check));
            findings.extend(report.not_facts.into_iter().map(not_a_fact::check));
            let skipped = report.skipped.into_iter();
            findings
                .extend(skipped.map(|read| skipped_register::check(read, self.analyser.library)));
            findings.extend(report.unmade.into_iter().map(fresh_host_check::check));
            findings.extend(report.unread.into_iter().map(unread_content::check));
            findings.extend(manifests.into_iter().flat_map(ansiblerun::check));
            findings.extend(report.unreadable.into_iter().map(unreadable));
        }
        let rows = Auditor::new(self.analyser, &Inputs::default()).judge(&writing);
        findings.extend(task_writes_in_check::check(&rows));
        (findings, files)
    }
}
