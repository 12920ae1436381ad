//! Where a value that differs between the modes went into something unknown.
//!
//! After `if missing and not module.check_mode: disk = create()`, whatever is computed from `disk`
//! is marked as depending on the mode. The mark knows no paths, but where the disk was there from
//! the start, both modes compute the same. These records tell such paths from the rest.

use std::ptr;

use rustc_hash::FxHashMap;

use crate::engine::domain::{Choice, Flags, Taint, Test, Val};
use crate::engine::logic::{AtomId, Formula, Logic};

#[derive(Clone, Copy)]
pub struct Parting<'a> {
    pub value: Val<'a>,
    /// The paths of check mode on which it was used.
    pub paths: Formula,
    /// The newest test before it.
    pub last_test: AtomId,
}

/// Works out the paths of the partings, as far as someone asks for them.
#[derive(Default)]
pub struct Parted {
    /// For each parting, the paths on which it or an earlier one differs between the modes.
    so_far: Vec<Formula>,
    of_choice: FxHashMap<usize, Formula>,
}

/// Choices inside one another that are looked into. Deeper ones may differ on any path.
const DEPTH: u32 = 200;

/// Whether something may depend on the mode in a way that no parting shows, as a reply of a module
/// that an action plugin has run does.
pub fn hides_its_parting(taint: Taint) -> bool {
    taint.has(Flags::MODE) && taint.has(Flags::UNRESOLVED | Flags::RELAYED)
}

impl Parted {
    /// The paths of check mode on which one of `partings` differs from the real run's. They are
    /// the first so many of the trace.
    pub fn paths(&mut self, logic: &mut Logic<Test>, partings: &[Parting]) -> Formula {
        for parting in partings.iter().skip(self.so_far.len()) {
            let differs = self.difference(logic, parting.value, DEPTH);
            let here = logic.all(parting.paths, differs);
            let before = self.so_far.last().copied().unwrap_or(Formula::FALSE);
            self.so_far.push(logic.any(before, here));
        }
        let last = partings.len().checked_sub(1);
        last.map_or(Formula::FALSE, |last| self.so_far[last])
    }

    fn difference(&mut self, logic: &mut Logic<Test>, value: Val, depth: u32) -> Formula {
        match value {
            _ if !value.is_modal() => Formula::FALSE,
            Val::Choice(choice) if depth > 0 => self.difference_of_choice(logic, choice, depth),
            _ => Formula::TRUE,
        }
    }

    fn difference_of_choice(
        &mut self,
        logic: &mut Logic<Test>,
        choice: &Choice,
        depth: u32,
    ) -> Formula {
        let (key, cond) = (ptr::from_ref(choice).addr(), choice.cond);
        if let Some(&known) = self.of_choice.get(&key) {
            return known;
        }
        let [then, otherwise] =
            [choice.then, choice.otherwise].map(|side| self.difference(logic, side, depth - 1));
        let agree = [
            logic.all_of([cond.check, cond.real, !then]),
            logic.all_of([!cond.check, !cond.real, !otherwise]),
        ];
        let differs = !logic.any_of(agree);
        self.of_choice.insert(key, differs);
        differs
    }
}
