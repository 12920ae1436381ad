//! Questions about paths that every conclusion asks: can this happen, and under which options?

use super::Inquiry;
use crate::engine::domain::{Test, Val};
use crate::engine::limits;
use crate::engine::logic::{Cond, Example, Formula, Mode};
use crate::engine::trace::Effect;

/// The most values of one option that a message lists, as in `state=present|latest`.
const LISTED_VALUES: usize = 3;

/// Which of the failures on record a path has to avoid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Avoiding {
    /// Those that the module's code asks for. A path that avoids them may exist.
    Certain,
    /// Also those that the analysis only suspects. A finding may rest on a path that avoids them.
    All,
}

impl<'a> Inquiry<'_, 'a> {
    /// Where one mode has failed by the time that `count` failures were on record.
    pub(super) fn failures(&self, mode: Mode, count: usize, avoiding: Avoiding) -> Vec<Formula> {
        let earlier = self.trace.failures.iter().take(count);
        let mut failures: Vec<_> = earlier
            .filter(|failure| avoiding == Avoiding::All || !failure.is_guess && self.can_succeed)
            .map(|failure| failure.paths.half(mode))
            .filter(|&paths| paths != Formula::FALSE)
            .collect();
        failures.dedup();
        if avoiding == Avoiding::All {
            failures.extend(&self.trace.refused);
        }
        failures
    }

    /// Whether some path may have them all, failures aside.
    pub(super) fn meet(&mut self, formulas: &[Formula]) -> bool {
        let all = self.logic.all_of(formulas.iter().copied());
        self.logic.may_hold(all, &[], &Example::default())
    }

    /// Whether a run may get onto these paths without meeting one of the first `count` failures.
    pub(super) fn reaches(&mut self, paths: Formula, mode: Mode, count: usize) -> bool {
        self.reaches_within(paths, mode, count, limits::SMALL_PROOF)
    }

    /// Like `reaches`, with a limit of the caller's own on the work of the search.
    pub(super) fn reaches_within(
        &mut self,
        paths: Formula,
        mode: Mode,
        count: usize,
        most_work: u32,
    ) -> bool {
        paths != Formula::FALSE && {
            let failures = self.failures(mode, count, Avoiding::Certain);
            (self.logic).may_hold_within(paths, &failures, &Example::default(), most_work)
        }
    }

    /// The choice that nothing raises after `effect`, for the tests up to the last one in `paths`.
    pub(super) fn nothing_raises_after(&self, effect: &Effect<'a>, paths: Formula) -> Example {
        (effect.last_test + 1..=self.logic.top(paths))
            .filter(|&atom| self.logic.asks(atom, |test| test.is_exception))
            .map(|atom| (atom, false))
            .collect()
    }

    /// Whether a successful run, in either mode, can take these paths.
    pub(super) fn can_happen(&mut self, paths: Cond) -> bool {
        self.reaches(paths.real, Mode::Real, usize::MAX)
            || self.reaches(paths.check, Mode::Check, usize::MAX)
    }

    /// A path on which `goal` holds however the doubtful tests come out.
    pub(super) fn shown(
        &mut self,
        goal: Formula,
        avoided: &[Formula],
        is_doubtful: impl Fn(&Test<'a>) -> bool,
    ) -> Option<Example> {
        let (mut wanted, start) = (goal, self.logic.work);
        for _ in 0..limits::EXAMPLES {
            if self.logic.work - start > limits::SHOWING {
                self.logic.undecided += 1;
                break;
            }
            let example = self.logic.example(wanted, avoided, &Example::default())?;
            if !example
                .literals()
                .any(|(atom, _)| self.logic.asks(atom, &is_doubtful))
            {
                return Some(example);
            }
            let undecided = self.logic.undecided;
            let sure = self.logic.part_of(&example, |_, test| !is_doubtful(test));
            let Some(miss) = self.logic.example(!goal, &[], &sure) else {
                return Some(example).filter(|_| self.logic.undecided == undecided);
            };
            let despite_them = self
                .logic
                .filled_in(goal, &miss, &|_, test| is_doubtful(test));
            wanted = self.logic.all(wanted, despite_them);
        }
        None
    }

    /// The option values that a fault needs, such as `state=absent`. `paths` says which options
    /// can matter, and `occurs` whether the fault can be had where a formula holds.
    pub(super) fn needs(
        &mut self,
        paths: Formula,
        mut occurs: impl FnMut(&mut Self, Formula) -> bool,
    ) -> Vec<String> {
        let tests = self.logic.tests_in(&[paths], &Example::default());
        let mut needs = Vec::new();
        for (index, option) in self.trace.options.iter().enumerate() {
            let all = &option.constants;
            let is_tested =
                |constant: &(Val, Cond)| tests.contains(&self.logic.top(constant.1.real));
            if !all.iter().any(is_tested) || self.trace.roles.tuning.contains(index) {
                continue;
            }
            let possible: Vec<_> = all
                .iter()
                .filter(|(_, holds)| occurs(self, holds.real))
                .take(LISTED_VALUES + 1)
                .map(|constant| constant.0)
                .collect();
            let is_default = matches!((&possible[..], option.default), ([only @ Val::Bool(_)], Some(default)) if only.is(default));
            if let Some(spelt) = possible.iter().map(spell).collect::<Option<Vec<_>>>()
                && !is_default
                && (1..all.len().min(LISTED_VALUES + 1)).contains(&spelt.len())
            {
                needs.push(format!("{}={}", option.name, spelt.join("|")));
            }
        }
        needs
    }

    /// The options without a default that a task has to give for a fault to occur.
    pub(super) fn must_be_given(
        &mut self,
        paths: Formula,
        mut occurs: impl FnMut(&mut Self, Formula) -> bool,
    ) -> Vec<String> {
        let tests = self.logic.tests_in(&[paths], &Example::default());
        let mut given = Vec::new();
        for option in &self.trace.options {
            let of_option = self.logic.tests_in(&[option.unset], &Example::default());
            if matches!(option.default, None | Some(Val::None))
                && !of_option.is_disjoint(&tests)
                && !occurs(self, option.unset)
            {
                given.push(option.name.to_owned());
            }
        }
        given
    }

    /// The same, for a fault that occurs wherever a run gets onto `paths`.
    pub(super) fn given_for(&mut self, paths: Formula, avoided: &[Formula]) -> Vec<String> {
        let mut known = Vec::new();
        self.must_be_given(paths, |inquiry, unset| {
            inquiry.occurs_under(unset, paths, avoided, &mut known) == Some(true)
        })
    }

    /// The option values that a fault needs, if it occurs wherever a run gets onto `paths`.
    pub(super) fn needed_for(&mut self, paths: Formula, avoided: &[Formula]) -> Vec<String> {
        let mut known = Vec::new();
        self.needs(paths, |inquiry, chosen| {
            inquiry.occurs_under(chosen, paths, avoided, &mut known) != Some(false)
        })
    }

    /// Whether a run gets onto `paths` where a test of one option holds. `None` if that is too hard
    /// to tell. An example leaves most options open, so the `known` ones answer for most.
    fn occurs_under(
        &mut self,
        chosen: Formula,
        paths: Formula,
        avoided: &[Formula],
        known: &mut Vec<Example>,
    ) -> Option<bool> {
        if known
            .iter()
            .any(|example| self.logic.allows(example, chosen))
        {
            return Some(true);
        }
        let (both, undecided) = (self.logic.all(paths, chosen), self.logic.undecided);
        let example =
            self.logic
                .example_within(both, avoided, &Example::default(), limits::OPTION_PROOF);
        let occurs = example.is_some();
        known.extend(example);
        (self.logic.undecided == undecided).then_some(occurs)
    }
}

fn spell(constant: &Val) -> Option<String> {
    match *constant {
        Val::Str(text) => Some(text.to_owned()),
        Val::Bool(boolean) => Some(boolean.to_string()),
        Val::Int(number) => Some(number.to_string()),
        _ => None,
    }
}
