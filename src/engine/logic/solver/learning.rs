//! Turns a dead end into a clause that keeps every later search out of it.

use super::{Conflict, Reason, Solver};
use crate::engine::logic::circuit::Wire;

impl Solver {
    /// Traces a conflict back to one wire since the latest choice, and goes back to where that wire
    /// is known to be false.
    pub(super) fn learn(&mut self, (failed, reason): Conflict) {
        self.round += 1;
        let (level, mut position) = (self.choices.len() as u32, self.trail.len());
        let (mut causes, mut earlier, mut open) = (vec![!failed], Vec::new(), 0);
        self.add_causes(failed, reason, &mut causes);
        let culprit = loop {
            for cause in causes.drain(..) {
                let slot = &mut self.slots[cause.gate()];
                if slot.level > 0 && !std::mem::replace(&mut slot.is_blamed, true) {
                    slot.last_conflict = self.round;
                    open += u32::from(slot.level == level);
                    earlier.extend((slot.level < level).then_some(!cause));
                }
            }
            let mut latest = self.trail[..position].iter();
            position = latest
                .rposition(|wire| self.slots[wire.gate()].is_blamed)
                .unwrap_or(0);
            let wire = self.trail[position];
            self.slots[wire.gate()].is_blamed = false;
            if open <= 1 {
                break wire;
            }
            (open, self.work) = (open - 1, self.work + 1);
            self.add_causes(wire, self.slots[wire.gate()].reason, &mut causes);
        };
        for wire in &earlier {
            self.slots[wire.gate()].is_blamed = false;
        }
        let level_of = |wire: &Wire| self.slots[wire.gate()].level as usize;
        let latest = (0..earlier.len()).max_by_key(|&index| level_of(&earlier[index]));
        let back_to = latest.map_or(0, |latest| level_of(&earlier[latest]));
        self.go_back(back_to);

        let index = self.clauses.len() as u32;
        earlier.insert(0, !culprit);
        if let Some(latest) = latest {
            earlier.swap(1, latest + 1);
            self.watch(earlier[0], index, earlier[1]);
            self.watch(earlier[1], index, earlier[0]);
        }
        self.work += earlier.len() as u32;
        self.clauses.push(earlier);
        // The culprit has just lost its value, so this meets no conflict.
        let _ = self.imply(!culprit, Reason::Clause(index));
    }

    fn add_causes(&self, wire: Wire, reason: Reason, causes: &mut Vec<Wire>) {
        match reason {
            Reason::Chosen => {}
            Reason::Both(first, second) => causes.extend([first, second]),
            Reason::Clause(index) => {
                let others = self.clauses[index as usize].iter();
                causes.extend(others.filter(|&&other| other != wire).map(|&other| !other));
            }
        }
    }
}
