//! Finds a path on which a formula holds, or proves that there is none.
//! A blur changes no answer, since the search goes on into its meaning.

use super::{Atom, AtomId, Formula, Logic};
use crate::engine::limits;

/// Values for the tests on one path. The tests that it leaves out may come out either way.
#[derive(Clone, Default)]
pub struct Example(Vec<Option<bool>>);

impl Example {
    pub fn get(&self, atom: AtomId) -> Option<bool> {
        self.0.get(atom as usize).copied().flatten()
    }

    fn set(&mut self, atom: AtomId, holds: Option<bool>) {
        if self.0.len() <= atom as usize {
            self.0.resize(atom as usize + 1, None);
        }
        self.0[atom as usize] = holds;
    }

    pub fn literals(&self) -> impl Iterator<Item = (AtomId, bool)> {
        let values = self.0.iter().enumerate();
        values.filter_map(|(atom, holds)| Some((atom as AtomId, (*holds)?)))
    }
}

impl FromIterator<(AtomId, bool)> for Example {
    fn from_iter<I: IntoIterator<Item = (AtomId, bool)>>(literals: I) -> Self {
        let mut example = Self::default();
        for (atom, holds) in literals {
            example.set(atom, Some(holds));
        }
        example
    }
}

impl<T> Logic<T> {
    /// A path that agrees with `given`, on which `goal` holds and none of `avoided` does. If the
    /// question is too hard there is none either, and `undecided` counts it.
    pub fn example(
        &mut self,
        goal: Formula,
        avoided: &[Formula],
        given: &Example,
    ) -> Option<Example> {
        self.example_within(goal, avoided, given, limits::LARGE_PROOF)
    }

    pub fn example_within(
        &mut self,
        goal: Formula,
        avoided: &[Formula],
        given: &Example,
        most_work: u32,
    ) -> Option<Example> {
        let answer = self.search(goal, avoided, given, most_work);
        self.undecided += u32::from(answer.is_none());
        let solver = self.solver.as_mut().filter(|_| answer == Some(true))?;
        Some(solver.path().into_iter().collect())
    }

    /// False only if a short proof shows that there is no such path.
    pub fn may_hold(&mut self, goal: Formula, avoided: &[Formula], given: &Example) -> bool {
        self.may_hold_within(goal, avoided, given, limits::SMALL_PROOF)
    }

    pub fn may_hold_within(
        &mut self,
        goal: Formula,
        avoided: &[Formula],
        given: &Example,
        most_work: u32,
    ) -> bool {
        self.search(goal, avoided, given, most_work) != Some(false)
    }

    fn search(
        &mut self,
        goal: Formula,
        avoided: &[Formula],
        given: &Example,
        most_work: u32,
    ) -> Option<bool> {
        if goal == Formula::FALSE {
            return Some(false);
        }
        let mut solver = self.solver.take().unwrap_or_default();
        let given = given
            .literals()
            .map(|(atom, holds)| self.literal(atom).negated_if(!holds));
        let goals = given
            .chain(avoided.iter().map(|&failure| !failure))
            .chain([goal]);
        let answer = solver.solve(self, goals, most_work);
        self.work = self.work.saturating_add(solver.work);
        self.solver = Some(solver);
        answer
    }

    /// Whether the formula holds on the path. A test that the path leaves open is made false.
    pub fn holds(&self, mut formula: Formula, example: &mut Example) -> bool {
        while !formula.is_constant() {
            let atom = self.top(formula);
            let holds = example.get(atom).unwrap_or_else(|| match *self.atom(atom) {
                Atom::Test(_) => false,
                Atom::Blur(meaning) => self.holds(meaning, example),
            });
            example.set(atom, Some(holds));
            let (low, high) = self.branches(formula, atom);
            formula = if holds { high } else { low };
        }
        formula == Formula::TRUE
    }

    /// Whether the tests that the example leaves open can plainly make a small formula true.
    pub fn allows(&self, example: &Example, formula: Formula) -> bool {
        if formula.is_constant() {
            return formula == Formula::TRUE;
        }
        let atom = self.top(formula);
        let (low, high) = self.branches(formula, atom);
        match (self.atom(atom), example.get(atom)) {
            (Atom::Blur(_), _) => false,
            (_, Some(holds)) => self.allows(example, if holds { high } else { low }),
            (_, None) => self.allows(example, high) || self.allows(example, low),
        }
    }

    /// The values that the example gives to the tests that `keeps` picks.
    pub fn part_of(&self, example: &Example, keeps: impl Fn(AtomId, &T) -> bool) -> Example {
        let literals = example.literals();
        literals
            .filter(|&(atom, _)| self.asks(atom, |test| keeps(atom, test)))
            .collect()
    }

    /// The formula that holds on just those paths that agree with the example.
    pub fn path_of(&mut self, example: &Example) -> Formula {
        let literals = example.literals();
        literals.fold(Formula::TRUE, |below, (atom, holds)| match holds {
            true => self.node(atom, Formula::FALSE, below),
            false => self.node(atom, below, Formula::FALSE),
        })
    }
}
