//! What follows from the values so far, through the gates and the learnt clauses.

use super::{Conflict, Reason, Socket, Solver};
use crate::engine::logic::circuit::Wire;

impl Solver {
    #[inline]
    pub(super) fn imply(&mut self, wire: Wire, reason: Reason) -> Result<(), Conflict> {
        match self.value(wire) {
            Some(true) => {}
            Some(false) => return Err((wire, reason)),
            None => {
                self.values[wire.gate()] = Some(!wire.is_negated());
                let slot = &mut self.slots[wire.gate()];
                (slot.level, slot.reason) = (self.choices.len() as u32, reason);
                self.trail.push(wire);
            }
        }
        Ok(())
    }

    pub(super) fn draw_consequences(&mut self) -> Result<(), Conflict> {
        while let Some(&wire) = self.trail.get(self.drawn) {
            self.drawn += 1;
            self.work += 1;
            let gate = wire.gate();
            if let Some(inputs) = self.circuit.inputs(wire) {
                self.list_as_reader(gate, inputs);
                self.push_down(wire, inputs)?;
                if let Some(test) = self.awaited_by(gate) {
                    self.queue(test);
                }
            }
            let mut socket = self.first_reader(gate);
            while socket != 0 {
                self.revisit(socket as usize / 4)?;
                socket = self.next_reader(socket);
            }
            self.visit_clauses(!wire)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn first_reader(&self, gate: usize) -> Socket {
        let slot = &self.slots[gate];
        if slot.listed_in == self.searches {
            slot.first_reader
        } else {
            0
        }
    }

    #[inline]
    pub(super) fn next_reader(&self, socket: Socket) -> Socket {
        self.slots[socket as usize / 4].next_readers[socket as usize % 4]
    }

    /// A gate that this search has not needed is on no list, and so costs it nothing.
    fn list_as_reader(&mut self, gate: usize, inputs: [Wire; 3]) {
        if std::mem::replace(&mut self.slots[gate].reads_in, self.searches) == self.searches {
            return;
        }
        for (position, input) in inputs.into_iter().enumerate() {
            if !input.is_constant() {
                self.slots[gate].next_readers[position] = self.first_reader(input.gate());
                let slot = &mut self.slots[input.gate()];
                slot.first_reader = (gate * 4 + position) as Socket;
                slot.listed_in = self.searches;
            }
        }
    }

    /// Looks at a gate one of whose inputs has got a value.
    #[inline]
    fn revisit(&mut self, gate: usize) -> Result<(), Conflict> {
        let value = self.values[gate];
        let wire = Wire::of(gate).negated_if(value == Some(false));
        match (self.circuit.inputs(wire), value) {
            (Some(inputs), Some(_)) => self.push_down(wire, inputs),
            (Some(inputs), None) => self.pull_up(wire, inputs),
            (None, _) => Ok(()),
        }
    }

    /// A wire that holds needs the branch that its test picks, and the test that avoids a false one.
    #[inline]
    fn push_down(&mut self, wire: Wire, inputs: [Wire; 3]) -> Result<(), Conflict> {
        let [test, then, otherwise] = inputs;
        let (picked, branch, other) = match self.value(test) {
            Some(true) => return self.imply(then, Reason::Both(wire, test)),
            Some(false) => return self.imply(otherwise, Reason::Both(wire, !test)),
            None if self.value(otherwise) == Some(false) => (test, then, otherwise),
            None if self.value(then) == Some(false) => (!test, otherwise, then),
            None => return Ok(()),
        };
        self.imply(picked, Reason::Both(wire, !other))?;
        let cause = if other.is_constant() { !other } else { picked };
        self.imply(branch, Reason::Both(wire, cause))
    }

    #[inline]
    fn pull_up(&mut self, wire: Wire, inputs: [Wire; 3]) -> Result<(), Conflict> {
        let [test, then, otherwise] = inputs;
        let (cause, branch, holds) = match inputs.map(|input| self.value(input)) {
            [Some(true), Some(holds), _] => (test, then, holds),
            [Some(false), _, Some(holds)] => (!test, otherwise, holds),
            [None, Some(holds), Some(other)] if holds == other => {
                (then.negated_if(!holds), otherwise, holds)
            }
            _ => return Ok(()),
        };
        let reason = Reason::Both(cause, branch.negated_if(!holds));
        self.imply(wire.negated_if(!holds), reason)
    }

    pub(super) fn watch(&mut self, wire: Wire, clause: u32, other: Wire) {
        let list = &mut self.slots[wire.gate()].watchers[usize::from(wire.is_negated())];
        if *list == 0 {
            *list = self.watchers.len().max(1) as u32;
            self.watchers.resize(*list as usize + 1, Vec::new());
        }
        self.watchers[*list as usize].push((clause, other));
    }

    /// Looks at the learnt clauses that watch a wire which has turned out false.
    #[inline]
    fn visit_clauses(&mut self, failed: Wire) -> Result<(), Conflict> {
        let list = self.slots[failed.gate()].watchers[usize::from(failed.is_negated())] as usize;
        if list == 0 {
            return Ok(());
        }
        let (mut watching, mut outcome) = (std::mem::take(&mut self.watchers[list]), Ok(()));
        watching.retain_mut(|(index, other)| {
            if outcome.is_err() || self.value(*other) == Some(true) {
                return true;
            }
            let at = *index as usize;
            if self.clauses[at][0] == failed {
                self.clauses[at].swap(0, 1);
            }
            let clause = &self.clauses[at];
            *other = clause[0];
            if self.value(*other) == Some(true) {
                return true;
            }
            self.work += 1;
            let is_open = |&position: &usize| self.value(clause[position]) != Some(false);
            let Some(open) = (2..clause.len()).find(is_open) else {
                outcome = self.imply(*other, Reason::Clause(*index));
                return true;
            };
            self.watch(clause[open], *index, *other);
            self.clauses[at].swap(1, open);
            false
        });
        self.watchers[list] = watching;
        outcome
    }
}
