//! A condition over a module's name, documentation and behaviour, as rule files write it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Case, Suffix};
use crate::ansible::fact_names;
use crate::behaviour::{
    CheckModeWrites, Named, OptionUse, ProgramRun, ReturnsFacts, Scope, Stability, Support,
};
use crate::engine::Questions;
use crate::metadata::Version;
use crate::text::Patterns;

/// Holds when every key that is given holds. `docs/own-rules.md` explains each.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Condition {
    pub name: Option<Patterns>,
    pub suffix: Option<Suffix>,
    pub returns_facts: Option<ReturnsFacts>,
    pub options: Option<OptionUse>,
    pub scope: Option<Scope>,
    pub stability: Option<Stability>,
    pub check_mode: Option<Support>,
    pub check_mode_writes: Option<CheckModeWrites>,
    pub takes_option: Option<Patterns>,
    pub reads_option: Option<Patterns>,
    pub runs: Option<Patterns>,
    pub parses_without_locale: Option<Patterns>,
    pub fact_key: Option<Patterns>,
    pub result_key: Option<Patterns>,
    pub only_standard_facts: Option<bool>,
    pub writes: Option<bool>,
    pub deprecated: Option<bool>,
    pub added_before: Option<Version>,
    /// For a dotted path into `DOCUMENTATION`, patterns of which its value fits one.
    pub docs: BTreeMap<String, Patterns>,
    pub any: Vec<Condition>,
    pub not: Option<Box<Condition>>,
}

impl Condition {
    /// What costs a look at the documentation is asked last.
    pub fn holds(&self, case: &Case) -> bool {
        let behaviour = case.behaviour;
        let facts = behaviour.facts.as_ref();
        let has = |patterns: &Option<Patterns>, among: &[Named]| {
            patterns.is_none() || !matching(patterns, among).is_empty()
        };
        let is_named =
            |name: &Patterns| name.matches(&case.module.name) || name.matches(case.name());
        self.name.as_ref().is_none_or(is_named)
            && agrees(self.suffix, || Some(case.suffix()))
            && agrees(self.returns_facts, || Some(behaviour.returns_facts))
            && agrees(self.options, || Some(facts?.options))
            && agrees(self.scope, || Some(facts?.scope))
            && agrees(self.stability, || Some(facts?.stability))
            && agrees(self.check_mode, || Some(behaviour.check_mode.support))
            && agrees(self.check_mode_writes, || behaviour.check_mode_writes)
            && has(&self.takes_option, &behaviour.options)
            && self.uses(case).all(|(_, named)| !named.is_empty())
            && has(&self.fact_key, facts.map_or(&[], |facts| &facts.keys))
            && has(&self.result_key, &behaviour.results)
            && agrees(self.only_standard_facts, || {
                let keys = &facts?.keys;
                let is_standard = |key: &Named| fact_names::is_injected_by_setup(&key.name);
                Some(!keys.is_empty() && keys.iter().all(is_standard))
            })
            && agrees(self.writes, || match behaviour.writes.is_empty() {
                true => behaviour.is_followed().then_some(false),
                false => Some(true),
            })
            && agrees(self.deprecated, || Some(case.docs.is_deprecated()))
            && self.added_before.is_none_or(|version| {
                // Modules that came with the collection's first release have no `version_added`.
                case.docs.version_added().unwrap_or_default() < version
            })
            && self
                .docs
                .iter()
                .all(|(path, value)| documents(case, path, value))
            && (self.any.is_empty() || self.any.iter().any(|branch| branch.holds(case)))
            && self.not.as_ref().is_none_or(|other| !other.holds(case))
    }

    /// For each of its keys about the options read and the programs run: a noun, and those that fit.
    pub fn uses(&self, case: &Case) -> impl Iterator<Item = (&'static str, Vec<Named>)> {
        let fitting = |noun, patterns: &Option<Patterns>, among: &dyn Fn() -> Vec<Named>| {
            let patterns = patterns.as_ref()?;
            let mut among = among();
            among.retain(|named| patterns.matches(&named.name));
            Some((noun, among))
        };
        let programs = || case.behaviour.promises.programs.iter();
        let read = || {
            case.behaviour
                .options_read()
                .into_iter()
                .flatten()
                .cloned()
                .collect()
        };
        let run = || programs().map(|run| run.program.clone()).collect();
        let parsed = || {
            let at_parse = |run: &ProgramRun| {
                let (name, place) = (run.program.name.clone(), run.parsed_without_locale.clone()?);
                Some(Named { name, place })
            };
            programs().filter_map(at_parse).collect()
        };
        let uses = [
            fitting("program", &self.parses_without_locale, &parsed),
            fitting("program", &self.runs, &run),
            fitting("option", &self.reads_option, &read),
        ];
        uses.into_iter().flatten()
    }

    /// What it asks that the engine would otherwise leave out.
    pub fn questions(&self) -> Questions {
        let patterns = [&self.result_key, &self.runs, &self.parses_without_locale];
        let own = match self.reads_option {
            Some(_) => Questions::UNREAD_OPTIONS,
            None => Questions {
                whole_run: self.writes.is_some() || patterns.iter().any(|one| one.is_some()),
                ..Questions::default()
            },
        };
        let inner = self.any.iter().chain(self.not.as_deref());
        inner.map(Self::questions).fold(own, Questions::and)
    }
}

fn agrees<T: PartialEq>(wanted: Option<T>, actual: impl FnOnce() -> Option<T>) -> bool {
    wanted.is_none() || wanted == actual()
}

pub fn matching<'a>(patterns: &Option<Patterns>, among: &'a [Named]) -> Vec<&'a Named> {
    let fits = |named: &&Named| patterns.as_ref().is_some_and(|p| p.matches(&named.name));
    among.iter().filter(fits).collect()
}

/// A list fits if an item does. A mapping has no text, so only `*` fits it.
fn documents(case: &Case, path: &str, value: &Patterns) -> bool {
    let keys: Vec<_> = path.split('.').collect();
    case.docs.field(&keys).is_some_and(|field| {
        let mut values = field.node.one_or_many().iter();
        values.any(|node| value.matches(node.text().unwrap_or_default()))
    })
}
