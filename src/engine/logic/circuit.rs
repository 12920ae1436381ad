//! The diagrams that a search needs, as one circuit of gates.
//!
//! A blur is simply its meaning here, and equal gates are one. So "the file exists and differs" is
//! the same gate in both modes, even where each mode has blurred it by itself.

use std::ops::Not;

use rustc_hash::FxHashMap;

use super::{Atom, AtomId, Formula, Logic};

/// A gate's index, shifted left; the lowest bit negates it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Wire(u32);

impl Wire {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    #[inline]
    pub fn of(gate: usize) -> Self {
        Self((gate as u32) << 1)
    }

    #[inline]
    pub fn gate(self) -> usize {
        self.0 as usize >> 1
    }

    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        self.0 < 2
    }
}

const UNWIRED: Wire = Wire(u32::MAX);

impl Not for Wire {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Gate {
    /// One of the module's tests. The first gate, which is always true, has atom 0.
    Input(AtomId),
    /// Gives the second wire where the first holds, and the third elsewhere.
    Switch([Wire; 3]),
}

pub(super) struct Circuit {
    pub gates: Vec<Gate>,
    /// For each node of the diagrams, or `UNWIRED`. Most nodes are never needed.
    wires: Vec<Wire>,
    switches: FxHashMap<[Wire; 3], Wire>,
}

impl Default for Circuit {
    fn default() -> Self {
        Self {
            gates: vec![Gate::Input(0)],
            wires: vec![Wire::TRUE],
            switches: FxHashMap::default(),
        }
    }
}

impl Circuit {
    pub fn wire<T>(&mut self, logic: &Logic<T>, formula: Formula) -> Wire {
        if self.wires.len() <= formula.index() {
            self.wires.resize(formula.index() + 1, UNWIRED);
        }
        let known = self.wires[formula.index()];
        if known != UNWIRED {
            return known.negated_if(formula.is_negated());
        }
        let atom = logic.top(formula);
        let plain = match (logic.is_atom(formula), logic.atom(atom)) {
            (true, Atom::Test(_)) => self.add(Gate::Input(atom)),
            (true, &Atom::Blur(meaning)) => self.wire(logic, meaning),
            (false, _) => {
                let (low, high) = logic.branches(formula.plain(), atom);
                let (low, high) = (self.wire(logic, low), self.wire(logic, high));
                let test = self.wire(logic, logic.literal(atom));
                self.switch(test, high, low)
            }
        };
        self.wires[formula.index()] = plain;
        plain.negated_if(formula.is_negated())
    }

    /// The wires that `wire` switches between, as they have to be for it to hold.
    #[inline]
    pub fn inputs(&self, wire: Wire) -> Option<[Wire; 3]> {
        let Gate::Switch([test, then, otherwise]) = self.gates[wire.gate()] else {
            return None;
        };
        let negate = wire.is_negated();
        Some([test, then.negated_if(negate), otherwise.negated_if(negate)])
    }

    fn add(&mut self, gate: Gate) -> Wire {
        self.gates.push(gate);
        Wire::of(self.gates.len() - 1)
    }

    /// Brings the gate into one form, so that "a and b" is also found as "not (not b or not a)".
    fn switch(&mut self, test: Wire, then: Wire, otherwise: Wire) -> Wire {
        if test.is_negated() {
            return self.switch(!test, otherwise, then);
        }
        let given = |wire: Wire, value: Wire| match wire.gate() == test.gate() {
            true => value.negated_if(wire.is_negated()),
            false => wire,
        };
        if test == Wire::TRUE {
            return then;
        }
        let (then, otherwise) = (given(then, Wire::TRUE), given(otherwise, Wire::FALSE));
        let conjunction = |a: Wire, b: Wire, constant: Wire| {
            let negate = constant == Wire::TRUE;
            let b = b.negated_if(negate);
            ([a.max(b), a.min(b), Wire::FALSE], negate)
        };
        let (inputs, negate) = match (then.is_constant(), otherwise.is_constant()) {
            _ if then == otherwise => return then,
            (true, true) => return test.negated_if(then == Wire::FALSE),
            (false, true) => conjunction(test, then, otherwise),
            (true, false) => conjunction(!test, otherwise, then),
            (false, false) if then.is_negated() => ([test, !then, !otherwise], true),
            (false, false) => ([test, then, otherwise], false),
        };
        let fresh = Wire::of(self.gates.len());
        let wire = *self.switches.entry(inputs).or_insert(fresh);
        if wire == fresh {
            self.add(Gate::Switch(inputs));
        }
        wire.negated_if(negate)
    }
}
