//! What a module's results hold: facts, other keys, and claims of a change.

use std::collections::BTreeMap;
use std::ptr;

use rustc_hash::FxHashMap;

use super::Inquiry;
use super::paths::Avoiding;
use crate::behaviour::{Named, ReadingChoice, ReturnsFacts, Trail};
use crate::engine::domain::{Flags, Here, Taint, Test, Val};
use crate::engine::limits;
use crate::engine::logic::{Cond, Example, Formula, Mode};
use crate::engine::trace::Certainty;
use crate::engine::triage::{FACTS_KEY, may_return_facts};

impl Inquiry<'_, '_> {
    /// With the reason, if the answer is `Unknown`.
    pub(super) fn returns_facts(&mut self) -> (ReturnsFacts, Option<String>) {
        let (trace, mut unseen) = (self.trace, Taint::default());
        for key in &trace.result_keys {
            match key.key {
                Val::Str(FACTS_KEY) if self.can_happen(key.present) => {
                    return (ReturnsFacts::Yes, None);
                }
                Val::Unknown(key) => unseen = unseen.with(key.taint.flags),
                _ => {}
            }
        }
        let halt = trace.halted.map(|halt| halt.0);
        // It may have handed itself to code that ends it.
        let goes_on = trace.end.is_some_and(|end| end.1);
        let is_handed_over = halt.is_none() && goes_on && !trace.gaps.is_empty();
        let is_cut_short = trace.is_past_a_limit() || halt.is_none() && trace.exits.is_empty();
        let mut files = self.subject.code.iter().chain(&self.subject.action);
        let reason = if unseen.has(Flags::RELAYED) {
            "it relays the result of another module".to_owned()
        } else if (unseen.has(Flags::UNRESOLVED) || is_cut_short || trace.is_entry_lost)
            && !trace.unresolved.is_empty()
        {
            trace.unresolved.join("; ")
        } else if trace.is_entry_lost && trace.exits.is_empty() {
            "its action plugin comes from code that is not at hand".to_owned()
        } else if trace.met_unparsed && may_return_facts(self.subject, self.programs) {
            "some of its code could not be parsed".to_owned()
        } else if is_cut_short
            && (is_handed_over || may_return_facts(self.subject, self.programs))
            && files.any(|file| file.program.has_code())
        {
            match trace.is_past_a_limit() {
                true => "the module is past the analysis's budget".to_owned(),
                false => "no successful exit was reached".to_owned(),
            }
        } else {
            return (ReturnsFacts::No, None);
        };
        (ReturnsFacts::Unknown, Some(reason))
    }

    /// Whether some of what the module returns was not followed.
    pub fn has_lost_results(&self) -> bool {
        let mut keys = self.trace.result_keys.iter();
        self.trace.is_past_a_limit() || keys.any(|key| matches!(key.key, Val::Unknown(_)))
    }

    /// The keys other than the facts, without those that are only stored on the way to a failure.
    /// Each says whether that is certain. A search that is too hard leaves its key in doubt.
    pub(super) fn results(&mut self) -> Vec<(Named, bool)> {
        let mut found = BTreeMap::new();
        // Most keys of one result are present on the same paths.
        let mut answers = FxHashMap::default();
        for key in &self.trace.result_keys {
            let name = key.key.as_str().unwrap_or("*");
            if name == FACTS_KEY || matches!(found.get(name), Some((_, true))) {
                continue;
            }
            let answer = answers.entry(key.present);
            match *answer.or_insert_with(|| self.can_succeed_on(key.present)) {
                Some(false) => {}
                Some(true) => drop(found.insert(name, (key.here, true))),
                // A key that its exit always has counts all the same: a module reaches its exits.
                None => {
                    let is_certain = key.present == self.trace.exits[key.exit].paths;
                    found.entry(name).or_insert((key.here, false)).1 = is_certain;
                }
            }
        }
        let describe = |(name, (here, is_certain)): (&str, _)| {
            let (name, place) = (name.to_owned(), self.place_outside_models(here));
            (Named { name, place }, is_certain)
        };
        found.into_iter().map(describe).collect()
    }

    /// Like `can_happen`, with the effort that a finding deserves. `None` if that is not enough.
    fn can_succeed_on(&mut self, paths: Cond) -> Option<bool> {
        let undecided = self.logic.undecided;
        let is_shown = [Mode::Real, Mode::Check].into_iter().any(|mode| {
            let failures = self.failures(mode, usize::MAX, Avoiding::Certain);
            let example = self
                .logic
                .example(paths.half(mode), &failures, &Example::default());
            example.is_some()
        });
        (is_shown || self.logic.undecided == undecided).then_some(is_shown)
    }

    pub(super) fn reports_changed(&mut self) -> Option<Trail> {
        let failures = self.failures(Mode::Real, usize::MAX, Avoiding::All);
        let claim = self.trace.claims.iter().find(|claim| {
            let example = self.shown(claim.paths.real, &failures, Test::is_doubtful);
            example.is_some()
        })?;
        let note = claim.text.map_or("reports `changed`".to_owned(), |text| {
            format!("reports `changed` as the string `{text}`, which is true")
        });
        let key = &self.trace.result_keys[claim.key];
        let site = key.here.site;
        // An action plugin only passes on what its module says.
        let is_relayed = self.subject.action.is_some()
            && self
                .subject
                .code
                .is_some_and(|code| ptr::eq(code.program, site.program));
        let here = match is_relayed {
            true => Here { site, call: None },
            false => self.trace.exits[key.exit].here,
        };
        Some(self.trail(here, &note))
    }

    pub(super) fn reading_choices(&mut self) -> Vec<ReadingChoice> {
        let mut found = Vec::new();
        for option in &self.trace.options {
            for (constant, holds) in &option.constants {
                if let Some(choice) = constant.as_str()
                    && self.library.is_reading_choice(choice)
                    && self.only_reads_under(holds.real)
                {
                    found.push(ReadingChoice {
                        option: option.name.to_owned(),
                        choice: choice.to_owned(),
                        place: self.place(option.site),
                    });
                }
            }
        }
        found
    }

    fn only_reads_under(&mut self, chosen: Formula) -> bool {
        // What the module keeps from check mode, it takes for a write itself.
        let has_check_mode = self
            .trace
            .exits
            .iter()
            .any(|exit| exit.paths.check != Formula::FALSE);
        let calls = self.trace.effects.iter().chain(&self.trace.undecided);
        let writes = calls.filter(|call| {
            call.certainty != Certainty::Suspected
                || has_check_mode && call.paths.check == Formula::FALSE
        });
        let writes = self.logic.any_of(writes.map(|write| write.paths.real));
        let (changed, unchanged) = (self.changed.real, self.unchanged.real);
        let failures = self.failures(Mode::Real, usize::MAX, Avoiding::Certain);
        let Some(choice) = self.logic.example(chosen, &[], &Example::default()) else {
            return false;
        };
        // With the choice filled in, most of a large module's conditions fall away.
        let [quiet, writes_too, reports] = [unchanged, writes, changed].map(|paths| {
            let paths = self
                .logic
                .filled_in(paths, &choice, &|atom, _| choice.get(atom).is_some());
            self.logic
                .may_hold_within(paths, &failures, &choice, limits::LARGE_PROOF)
        });
        quiet
            && !writes_too
            && (self.meet(&[!chosen, writes]) || !reports && self.meet(&[!chosen, changed]))
    }
}
