//! Searches for values of the tests that make some formulas true.
//!
//! It learns from dead ends as a SAT solver does. Unlike one, it starts from a guess for every test,
//! and decides only what the guesses get wrong, so it visits little of a large module. The questions
//! about one module are much alike, so each starts from what the earlier ones have learnt, and takes
//! the last path that they found as its guess.

mod consequences;
mod learning;

use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::circuit::{Circuit, Gate, Wire};
use super::{AtomId, Formula, Logic};

/// Gates that are guessed at the cost of drawing the consequences of one.
const GUESSES_PER_WORK: u32 = 8;

/// Why a wire holds.
#[derive(Clone, Copy, Default)]
enum Reason {
    #[default]
    Chosen,
    /// It follows from these two.
    Both(Wire, Wire),
    /// All else in this learnt clause is false.
    Clause(u32),
}

/// A wire that has to hold for this reason, and does not.
type Conflict = (Wire, Reason);

/// An input of a gate: the gate's index times four, plus the input's position. Zero is none.
type Socket = u32;

/// All that guessing needs of one gate, kept small since a search guesses far more than it decides.
#[derive(Clone, Copy)]
struct Guess {
    /// For a test, the value that it had last. For any other gate, what those values made of it.
    holds: bool,
    /// The round in which that was worked out. A test's is always current.
    round: u32,
}

/// What the solver knows of one gate, apart from its value and its guess.
#[derive(Clone, Copy, Default)]
struct Slot {
    /// How many choices had been made when it got its value. The goals count as the first.
    level: u32,
    reason: Reason,
    is_blamed: bool,
    /// The latest dead end that it had a part in.
    last_conflict: u32,
    /// The rank under which it is among the `waiting`.
    queued_as: Option<u32>,
    /// The search for which `first_reader` holds, and the one in which it joined its inputs' lists.
    listed_in: u32,
    reads_in: u32,
    /// The gates that read this one and have had a value in this search, as a linked list.
    first_reader: Socket,
    next_readers: [Socket; 3],
    /// For its plain and its negated wire, the position of their list among the `watchers`.
    watchers: [u32; 2],
}

#[derive(Default)]
pub(super) struct Solver {
    circuit: Circuit,
    slots: Vec<Slot>,
    values: Vec<Option<bool>>,
    guessed: Vec<Guess>,
    goals: Vec<Wire>,
    /// The wires that hold, in order, and how many of them have had their consequences drawn.
    trail: Vec<Wire>,
    drawn: usize,
    /// The length of the trail before each choice.
    choices: Vec<usize>,
    /// The gates that others wait for. Those of the latest dead ends are decided first.
    waiting: BinaryHeap<(u32, u32)>,
    /// Those of them that need no value as long as the guesses stay as they are.
    put_off: Vec<usize>,
    /// One wire of each has to hold. The first two are watched.
    clauses: Vec<Vec<Wire>>,
    /// The clauses that watch a wire, each with another of its wires. List 0 stays empty.
    watchers: Vec<Vec<(u32, Wire)>>,
    searches: u32,
    /// Goes up whenever the guesses are out of date, as they are after a dead end.
    round: u32,
    /// How many more gates this search may work out a guess for. After that, old guesses serve.
    guesses: u32,
    /// Wires whose consequences were drawn in this search.
    pub work: u32,
}

impl Solver {
    /// Whether the goals can all hold. `None` if that takes more than `most_work`.
    pub fn solve<T>(
        &mut self,
        logic: &Logic<T>,
        goals: impl Iterator<Item = Formula>,
        most_work: u32,
    ) -> Option<bool> {
        self.begin(logic, goals);
        self.guesses = most_work.saturating_mul(GUESSES_PER_WORK);
        if (0..self.goals.len()).all(|index| self.guess(self.goals[index])) && self.guesses > 0 {
            return Some(true);
        }
        loop {
            if self.choices.is_empty() && self.assume_goals().is_err() {
                return Some(false);
            }
            match self.draw_consequences() {
                Err(_) if self.choices.len() == 1 => return Some(false),
                _ if self.work > most_work => return None,
                Err(conflict) => self.learn(conflict),
                Ok(()) if self.choose() => {}
                Ok(()) => return Some(true),
            }
        }
    }

    /// The values of those tests that the goals need, on the path that was just found.
    pub fn path(&mut self) -> Vec<(AtomId, bool)> {
        (self.round, self.guesses) = (self.round + 1, u32::MAX);
        let (mut path, mut pending) = (Vec::new(), self.goals.clone());
        let mut seen = FxHashSet::default();
        while let Some(wire) = pending.pop() {
            if wire.is_constant() || !seen.insert(wire) {
                continue;
            }
            if let Gate::Input(atom) = self.circuit.gates[wire.gate()] {
                path.push((atom, !wire.is_negated()));
            } else if let Some([test, then, otherwise]) = self.circuit.inputs(wire) {
                pending.extend(match (self.value(then), self.value(otherwise)) {
                    (Some(true), Some(true)) if !seen.contains(&test) && !seen.contains(&!test) => {
                        [then, otherwise]
                    }
                    _ if self.guess(test) => [test, then],
                    _ => [!test, otherwise],
                });
            }
        }
        path
    }

    fn begin<T>(&mut self, logic: &Logic<T>, goals: impl Iterator<Item = Formula>) {
        self.go_back(0);
        self.goals.clear();
        (self.goals).extend(goals.map(|goal| self.circuit.wire(logic, goal)));
        self.slots.resize(self.circuit.gates.len(), Slot::default());
        let new = self.circuit.gates[self.guessed.len()..].iter();
        self.guessed.extend(new.map(|gate| Guess {
            holds: false,
            round: if matches!(gate, Gate::Input(_)) {
                u32::MAX
            } else {
                0
            },
        }));
        self.values.resize(self.circuit.gates.len(), None);
        self.values[Wire::TRUE.gate()] = Some(true);
        (self.searches, self.round, self.work) = (self.searches + 1, self.round + 1, 0);
    }

    /// The goals are a choice like any other, so that what is learnt holds without them.
    fn assume_goals(&mut self) -> Result<(), Conflict> {
        self.draw_consequences()?;
        self.choices.push(self.trail.len());
        (0..self.goals.len()).try_for_each(|index| self.imply(self.goals[index], Reason::Chosen))
    }

    #[inline]
    fn value(&self, wire: Wire) -> Option<bool> {
        Some(self.values[wire.gate()]? != wire.is_negated())
    }

    /// Whether the wire holds if each open test comes out as it did last. Choices that follow these
    /// guesses agree with one another, so most searches for a path meet few dead ends.
    #[inline]
    fn guess(&mut self, wire: Wire) -> bool {
        if let Some(holds) = self.value(wire) {
            return holds;
        }
        let gate = wire.gate();
        if self.guessed[gate].round < self.round && self.guesses > 0 {
            self.guess_afresh(gate);
        }
        self.guessed[gate].holds != wire.is_negated()
    }

    fn guess_afresh(&mut self, gate: usize) {
        if let Gate::Switch([test, then, otherwise]) = self.circuit.gates[gate] {
            self.guesses -= 1;
            self.work += u32::from(self.guesses.is_multiple_of(GUESSES_PER_WORK));
            // "a and b" is false if `b` is, and `a` need then not be worked out.
            let is_test_stale = self.guessed[test.gate()].round < self.round;
            let is_settled = is_test_stale
                && otherwise.is_constant()
                && self.guess(then) == self.guess(otherwise);
            let taken = if is_settled || self.guess(test) {
                then
            } else {
                otherwise
            };
            let holds = self.guess(taken);
            self.guessed[gate] = Guess {
                holds,
                round: self.round,
            };
        }
    }

    #[inline]
    fn queue(&mut self, gate: usize) {
        let slot = &mut self.slots[gate];
        if slot.queued_as.replace(slot.last_conflict) != Some(slot.last_conflict) {
            self.waiting.push((slot.last_conflict, gate as u32));
        }
    }

    /// Gives a value to a gate that another is waiting for. Says whether there was one.
    ///
    /// A gate that the guesses already bear out is put off. Most failures, for example, do not happen
    /// under the guesses, and need no choice to avoid them. Later choices can upset that, so the
    /// search ends only when fresh guesses bear out every such gate.
    fn choose(&mut self) -> bool {
        let mut are_guesses_fresh = false;
        loop {
            while let Some((_, gate)) = self.waiting.pop() {
                let gate = gate as usize;
                self.slots[gate].queued_as = None;
                if self.values[gate].is_none()
                    && let Some(wire) = self.choice_for(gate)
                {
                    self.choices.push(self.trail.len());
                    return self.imply(wire, Reason::Chosen).is_ok();
                }
            }
            if self.put_off.is_empty() || are_guesses_fresh {
                return false;
            }
            (self.round, are_guesses_fresh) = (self.round + 1, true);
            self.work += self.put_off.len() as u32 / 2;
            while let Some(gate) = self.put_off.pop() {
                self.queue(gate);
            }
        }
    }

    /// The value to give to `test`, unless the guesses bear out each gate that waits for it.
    fn choice_for(&mut self, test: usize) -> Option<Wire> {
        let (mut socket, mut is_waited_for) = (self.first_reader(test), false);
        while socket != 0 {
            let reader = socket as usize / 4;
            let wanted = Wire::of(reader).negated_if(self.values[reader] == Some(false));
            if self.awaited_by(reader) == Some(test)
                && let Some([wire, then, otherwise]) = self.circuit.inputs(wanted)
            {
                is_waited_for = true;
                let holds = self.guess(wire);
                if !self.guess(if holds { then } else { otherwise }) || self.guesses == 0 {
                    return Some(wire.negated_if(!holds));
                }
            }
            socket = self.next_reader(socket);
        }
        self.put_off.extend(is_waited_for.then_some(test));
        None
    }

    /// The test of a gate that has a value which its inputs do not bear out yet.
    #[inline]
    fn awaited_by(&self, gate: usize) -> Option<usize> {
        let wire = Wire::of(gate).negated_if(!self.values[gate]?);
        let [test, then, otherwise] = self.circuit.inputs(wire)?;
        let holds_anyway = (self.value(then), self.value(otherwise)) == (Some(true), Some(true));
        (self.value(test).is_none() && !holds_anyway).then_some(test.gate())
    }

    /// Undoes all but the first `level` choices.
    fn go_back(&mut self, level: usize) {
        let Some(&kept) = self.choices.get(level) else {
            return;
        };
        self.choices.truncate(level);
        for wire in &self.trail[kept..] {
            self.values[wire.gate()] = None;
            self.guessed[wire.gate()].holds = !wire.is_negated();
        }
        if level == 0 {
            for (_, gate) in self.waiting.drain() {
                self.slots[gate as usize].queued_as = None;
            }
            self.put_off.clear();
            self.trail.truncate(kept);
        }
        while self.trail.len() > kept
            && let Some(undone) = self.trail.pop()
        {
            let mut socket = self.first_reader(undone.gate());
            while socket != 0 {
                if let Some(test) = self.awaited_by(socket as usize / 4) {
                    self.queue(test);
                }
                socket = self.next_reader(socket);
            }
        }
        self.drawn = self.drawn.min(kept);
    }
}
