//! Finds one path on which a formula holds, with each blur on it spelt out.
//!
//! It picks a path through the formula, then one through the meaning of each blur on it, newest
//! first. Where none fits, it goes back to the latest pick that is to blame and picks otherwise.

use super::{Atom, AtomId, Formula, Logic};
use crate::engine::limits;

/// The atoms whose values together leave no path.
type Blame = Vec<AtomId>;

struct Search<'a, T> {
    logic: &'a mut Logic<T>,
    is_barred: &'a dyn Fn(&T) -> bool,
    /// By atom.
    values: Vec<Option<bool>>,
    /// The atoms that have a value, in the order in which they got it.
    picked: Vec<AtomId>,
    /// The blurs among them.
    blurs: Vec<AtomId>,
    /// The count of work at which it gives up.
    deadline: u32,
}

impl<T> Logic<T> {
    /// The path avoids the atoms that `is_barred` picks. `None` also if the search gives up.
    pub fn witness(&mut self, formula: Formula, is_barred: &dyn Fn(&T) -> bool) -> Option<Formula> {
        let mut search = Search {
            values: vec![None; self.top(formula) as usize + 1],
            deadline: self.work.saturating_add(limits::WITNESS_WORK),
            logic: self,
            is_barred,
            picked: Vec::new(),
            blurs: Vec::new(),
        };
        search.meet(formula, AtomId::MAX).ok()?;
        let literals = search.literals(&search.picked);
        Some(self.path_of(&literals))
    }
}

impl<T> Search<'_, T> {
    /// Makes `goal` hold, and then the meaning of each blur that is older than `spelt_from`.
    fn meet(&mut self, goal: Formula, spelt_from: AtomId) -> Result<(), Blame> {
        let (picked, blurs) = (self.picked.len(), self.blurs.len());
        let mut blame = Blame::new();
        self.logic.walk += 1;
        let mut goal = self.reduced(goal, &mut blame);
        for attempt in 0..limits::PICKS {
            self.logic.walk += 1;
            if self.logic.work >= self.deadline || !self.pick_path(goal, attempt % 2 == 1) {
                return Err(blame);
            }
            let Err(mut later) = self.spell_next(spelt_from) else {
                return Ok(());
            };
            let own = later
                .extract_if(.., |atom| self.picked[picked..].contains(atom))
                .collect::<Vec<_>>();
            let own = self.literals(&own);
            self.blurs.truncate(blurs);
            for atom in self.picked.drain(picked..) {
                self.values[atom as usize] = None;
            }
            if own.is_empty() {
                return Err(later);
            }
            blame.extend(later);
            let refuted = self.logic.path_of(&own);
            goal = self
                .logic
                .exactly_all(goal, !refuted)
                .unwrap_or(Formula::FALSE);
        }
        Err(blame)
    }

    fn spell_next(&mut self, spelt_from: AtomId) -> Result<(), Blame> {
        let unspelt = self.blurs.iter().copied().filter(|&blur| blur < spelt_from);
        let Some(blur) = unspelt.max() else {
            return Ok(());
        };
        let Atom::Blur(meaning) = *self.logic.atom(blur) else {
            return Ok(());
        };
        let goal = meaning.negated_if(self.values[blur as usize] == Some(false));
        self.meet(goal, blur).map_err(|mut blame| {
            blame.push(blur);
            blame.sort_unstable();
            blame.dedup();
            blame
        })
    }

    /// What `goal` comes to with the values so far. Notes the atoms that closed a way through it.
    fn reduced(&mut self, goal: Formula, blame: &mut Blame) -> Formula {
        if goal.is_constant() {
            return goal;
        }
        if !self.logic.is_first_visit(goal) {
            return self.logic.image(goal);
        }
        self.logic.work += 1;
        let atom = self.logic.top(goal);
        let branches = self.logic.branches(goal, atom);
        let reduced = match (self.values[atom as usize], branches) {
            (Some(true), (other, taken)) | (Some(false), (taken, other)) => {
                blame.extend((other != Formula::FALSE).then_some(atom));
                self.reduced(taken, blame)
            }
            (None, (low, high)) => match (self.reduced(low, blame), self.reduced(high, blame)) {
                same if same == branches => goal,
                (low, high) => self.logic.node(atom, low, high),
            },
        };
        self.logic.measures[goal.index()].image = reduced.negated_if(goal.is_negated());
        reduced
    }

    /// Gives values to the atoms on one path through `goal`.
    fn pick_path(&mut self, goal: Formula, preferred: bool) -> bool {
        if goal.is_constant() {
            return goal == Formula::TRUE;
        }
        let atom = self.logic.top(goal);
        if !self.logic.is_first_visit(goal) || self.logic.asks(atom, self.is_barred) {
            return false;
        }
        let (low, high) = self.logic.branches(goal, atom);
        let leads_on = |&holds: &bool| self.pick_path(if holds { high } else { low }, preferred);
        let Some(holds) = [preferred, !preferred].into_iter().find(leads_on) else {
            return false;
        };
        self.values[atom as usize] = Some(holds);
        self.picked.push(atom);
        self.blurs
            .extend(matches!(self.logic.atom(atom), Atom::Blur(_)).then_some(atom));
        true
    }

    /// Newest first.
    fn literals(&self, atoms: &[AtomId]) -> Vec<(AtomId, bool)> {
        let literal = |&atom: &AtomId| (atom, self.values[atom as usize] == Some(true));
        let mut literals: Vec<_> = atoms.iter().map(literal).collect();
        literals.sort_unstable_by(|a, b| b.cmp(a));
        literals
    }
}
