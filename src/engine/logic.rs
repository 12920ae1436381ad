//! Conditions, as binary decision diagrams over the tests that a module makes.
//!
//! The newest test lies at the top of a diagram, so entering and leaving a branch touches only a
//! few nodes. An operation that grows past its fuel puts a new atom in the place of one operand:
//! the result is then blurred, and no finding may rest on that atom.

use std::ops::Not;

use rustc_hash::{FxHashMap, FxHashSet};

/// A node's index, shifted left; the lowest bit negates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula(u32);

impl Formula {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    fn plain(self) -> Self {
        Self(self.0 & !1)
    }

    pub fn is_constant(self) -> bool {
        self.0 < 2
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

/// When something holds in check mode, and when in the real run. Both speak of the same atoms,
/// which is what lets the two modes be compared on the same path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cond {
    pub check: Formula,
    pub real: Formula,
}

impl Cond {
    pub const ALWAYS: Self = Self::both(Formula::TRUE);
    pub const NEVER: Self = Self::both(Formula::FALSE);
    pub const CHECK_MODE: Self = Self {
        check: Formula::TRUE,
        real: Formula::FALSE,
    };
    pub const REAL_RUN: Self = Self {
        check: Formula::FALSE,
        real: Formula::TRUE,
    };

    pub const fn both(formula: Formula) -> Self {
        Self {
            check: formula,
            real: formula,
        }
    }

    pub fn of(holds: bool) -> Self {
        if holds { Self::ALWAYS } else { Self::NEVER }
    }

    pub fn is_never(self) -> bool {
        self == Self::NEVER
    }

    pub fn depends_on_mode(self) -> bool {
        self.check != self.real
    }
}

impl Not for Cond {
    type Output = Self;

    fn not(self) -> Self {
        Self {
            check: !self.check,
            real: !self.real,
        }
    }
}

/// Atoms are numbered from 1, in the order of their making.
pub type AtomId = u32;

pub enum Atom<T> {
    Test(T),
    /// Stands for a formula that was too costly to combine.
    Blur(Formula),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    atom: AtomId,
    low: Formula,
    high: Formula,
}

const CACHE_BITS: u32 = 11;

pub struct Logic<T> {
    nodes: Vec<Node>,
    unique: FxHashMap<Node, Formula>,
    conjunctions: Vec<[Formula; 3]>,
    atoms: Vec<Atom<T>>,
    blurs: FxHashMap<Formula, Formula>,
    fuel: u32,
    pub fuel_per_operation: u32,
    /// How many operations have been blurred.
    pub blurred: u32,
    /// Nodes visited so far, which count towards the module's budget.
    pub work: u32,
}

impl<T> Logic<T> {
    pub fn new(fuel_per_operation: u32) -> Self {
        let mut nodes = Vec::with_capacity(1024);
        nodes.push(Node {
            atom: 0,
            low: Formula::TRUE,
            high: Formula::TRUE,
        });
        Self {
            nodes,
            unique: FxHashMap::with_capacity_and_hasher(1024, rustc_hash::FxBuildHasher),
            conjunctions: vec![[Formula::TRUE; 3]; 1 << CACHE_BITS],
            atoms: Vec::with_capacity(256),
            blurs: FxHashMap::default(),
            fuel: 0,
            fuel_per_operation,
            blurred: 0,
            work: 0,
        }
    }

    pub fn test(&mut self, test: T) -> Formula {
        self.add_atom(Atom::Test(test))
    }

    fn add_atom(&mut self, atom: Atom<T>) -> Formula {
        self.atoms.push(atom);
        self.literal(self.newest_atom())
    }

    pub fn literal(&mut self, atom: AtomId) -> Formula {
        self.node(atom, Formula::FALSE, Formula::TRUE)
    }

    pub fn atom(&self, id: AtomId) -> &Atom<T> {
        &self.atoms[id as usize - 1]
    }

    pub fn newest_atom(&self) -> AtomId {
        self.atoms.len() as AtomId
    }

    /// The newest atom that the formula depends on, or 0.
    pub fn top(&self, formula: Formula) -> AtomId {
        self.nodes[formula.0 as usize >> 1].atom
    }

    fn node(&mut self, atom: AtomId, low: Formula, high: Formula) -> Formula {
        if low == high {
            return low;
        }
        let negate = high.is_negated();
        let node = Node {
            atom,
            low: low.negated_if(negate),
            high: high.negated_if(negate),
        };
        let found = *self.unique.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Formula((self.nodes.len() as u32 - 1) << 1)
        });
        found.negated_if(negate)
    }

    /// The formula with `atom` false, and with it true. No newer atom may occur in it.
    fn branches(&self, formula: Formula, atom: AtomId) -> (Formula, Formula) {
        let node = self.nodes[formula.0 as usize >> 1];
        if node.atom != atom {
            return (formula, formula);
        }
        (
            node.low.negated_if(formula.is_negated()),
            node.high.negated_if(formula.is_negated()),
        )
    }

    #[inline]
    fn trivial_conjunction(a: Formula, b: Formula) -> Option<Formula> {
        if a == b || b == Formula::TRUE || a == Formula::FALSE {
            Some(a)
        } else if a == Formula::TRUE || b == Formula::FALSE {
            Some(b)
        } else {
            (a == !b).then_some(Formula::FALSE)
        }
    }

    fn conjoin(&mut self, a: Formula, b: Formula) -> Option<Formula> {
        if let Some(result) = Self::trivial_conjunction(a, b) {
            return Some(result);
        }
        let (a, b) = (a.min(b), a.max(b));
        let hash = (u64::from(a.0) << 32 | u64::from(b.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let line = (hash >> (64 - CACHE_BITS)) as usize;
        if let [x, y, result] = self.conjunctions[line]
            && (x, y) == (a, b)
        {
            return Some(result);
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let atom = self.top(a).max(self.top(b));
        let ((a_low, a_high), (b_low, b_high)) = (self.branches(a, atom), self.branches(b, atom));
        let (low, high) = (self.conjoin(a_low, b_low)?, self.conjoin(a_high, b_high)?);
        let result = self.node(atom, low, high);
        self.conjunctions[line] = [a, b, result];
        Some(result)
    }

    /// Runs one operation on a full tank.
    fn fuelled(&mut self, operation: impl FnOnce(&mut Self) -> Option<Formula>) -> Option<Formula> {
        self.fuel = self.fuel_per_operation;
        let result = operation(self);
        self.work = self
            .work
            .saturating_add(self.fuel_per_operation - self.fuel);
        result
    }

    /// If it comes to blurring, `a` is kept and `b` is replaced.
    #[inline]
    pub fn all(&mut self, a: Formula, b: Formula) -> Formula {
        Self::trivial_conjunction(a, b).unwrap_or_else(|| self.all_or_blur(a, b))
    }

    fn all_or_blur(&mut self, a: Formula, b: Formula) -> Formula {
        if let Some(exact) = self.fuelled(|logic| logic.conjoin(a, b)) {
            return exact;
        }
        self.blurred += 1;
        let known = self
            .blurs
            .get(&b.plain())
            .copied()
            .filter(|&blur| self.top(blur) > self.top(a));
        let blur = known.unwrap_or_else(|| self.add_atom(Atom::Blur(b.plain())));
        self.blurs.insert(b.plain(), blur);
        let (low, high) = if b.is_negated() {
            (a, Formula::FALSE)
        } else {
            (Formula::FALSE, a)
        };
        self.node(self.top(blur), low, high)
    }

    pub fn any(&mut self, a: Formula, b: Formula) -> Formula {
        !self.all(!a, !b)
    }

    #[inline]
    pub fn and(&mut self, a: Cond, b: Cond) -> Cond {
        let check = self.all(a.check, b.check);
        let alike = !a.depends_on_mode() && !b.depends_on_mode();
        Cond {
            check,
            real: if alike {
                check
            } else {
                self.all(a.real, b.real)
            },
        }
    }

    pub fn or(&mut self, a: Cond, b: Cond) -> Cond {
        !self.and(!a, !b)
    }

    /// The formula that holds wherever some values of the chosen atoms make this one hold.
    pub fn exists(&mut self, formula: Formula, chosen: &FxHashSet<AtomId>) -> Option<Formula> {
        self.fuelled(|logic| logic.quantify(formula, chosen, &mut FxHashMap::default()))
    }

    fn quantify(
        &mut self,
        formula: Formula,
        chosen: &FxHashSet<AtomId>,
        done: &mut FxHashMap<Formula, Formula>,
    ) -> Option<Formula> {
        if formula.is_constant() {
            return Some(formula);
        }
        if let Some(&result) = done.get(&formula) {
            return Some(result);
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let atom = self.top(formula);
        let (low, high) = self.branches(formula, atom);
        let (low, high) = (
            self.quantify(low, chosen, done)?,
            self.quantify(high, chosen, done)?,
        );
        let result = if chosen.contains(&atom) {
            !self.conjoin(!low, !high)?
        } else {
            self.node(atom, low, high)
        };
        done.insert(formula, result);
        Some(result)
    }

    /// The atoms that the formula depends on.
    pub fn support(&mut self, formula: Formula) -> FxHashSet<AtomId> {
        let (mut atoms, mut seen) = (FxHashSet::default(), FxHashSet::default());
        let mut pending = vec![formula];
        while let Some(formula) = pending.pop() {
            if !formula.is_constant() && seen.insert(formula.plain()) {
                let node = self.nodes[formula.0 as usize >> 1];
                atoms.insert(node.atom);
                pending.extend([node.low, node.high]);
            }
        }
        self.work = self.work.saturating_add(seen.len() as u32);
        atoms
    }

    /// A simple formula that agrees with this one wherever `care` holds (Coudert and Madre's
    /// `restrict`). Its atoms are those that decide the formula among those paths.
    pub fn within(&mut self, formula: Formula, care: Formula) -> Option<Formula> {
        self.fuelled(|logic| logic.restrict(formula, care, &mut FxHashMap::default()))
    }

    fn restrict(
        &mut self,
        formula: Formula,
        care: Formula,
        done: &mut FxHashMap<(Formula, Formula), Formula>,
    ) -> Option<Formula> {
        if formula.is_constant() || care.is_constant() {
            return Some(formula);
        }
        if formula.plain() == care.plain() {
            return Some(Formula::TRUE.negated_if(formula != care));
        }
        if let Some(&result) = done.get(&(formula, care)) {
            return Some(result);
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let atom = self.top(formula).max(self.top(care));
        let ((low, high), (care_low, care_high)) =
            (self.branches(formula, atom), self.branches(care, atom));
        let result = if care_low == Formula::FALSE {
            self.restrict(high, care_high, done)?
        } else if care_high == Formula::FALSE {
            self.restrict(low, care_low, done)?
        } else if self.agree(low, high, care_high)? {
            let either = !self.conjoin(!care_low, !care_high)?;
            self.restrict(low, either, done)?
        } else if self.agree(low, high, care_low)? {
            let either = !self.conjoin(!care_low, !care_high)?;
            self.restrict(high, either, done)?
        } else {
            let (low, high) = (
                self.restrict(low, care_low, done)?,
                self.restrict(high, care_high, done)?,
            );
            self.node(atom, low, high)
        };
        done.insert((formula, care), result);
        Some(result)
    }

    fn agree(&mut self, a: Formula, b: Formula, care: Formula) -> Option<bool> {
        Some(a == b || self.conjoin(a, care)? == self.conjoin(b, care)?)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Five atoms, as truth tables of 32 rows.
    const ATOMS: [u32; 5] = [
        0xaaaa_aaaa,
        0xcccc_cccc,
        0xf0f0_f0f0,
        0xff00_ff00,
        0xffff_0000,
    ];

    fn from_table(logic: &mut Logic<()>, atoms: &[Formula], table: u32) -> Formula {
        (0..32)
            .filter(|row| table >> row & 1 == 1)
            .fold(Formula::FALSE, |sum, row| {
                let literals = atoms
                    .iter()
                    .enumerate()
                    .map(|(at, atom)| atom.negated_if(row >> at & 1 == 0));
                let product = literals.fold(Formula::TRUE, |product, literal| {
                    logic.all(product, literal)
                });
                logic.any(sum, product)
            })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn operations_agree_with_truth_tables(a: u32, b: u32) {
            let mut logic = Logic::new(10_000);
            let atoms: Vec<_> = ATOMS.iter().map(|_| logic.test(())).collect();
            let (f, g) = (from_table(&mut logic, &atoms, a), from_table(&mut logic, &atoms, b));

            prop_assert_eq!(logic.all(f, !g), from_table(&mut logic, &atoms, a & !b));

            let without_first = (a & ATOMS[0]) >> 1 | a & !ATOMS[0];
            let expected = from_table(&mut logic, &atoms, without_first | without_first << 1);
            prop_assert_eq!(logic.exists(f, &FxHashSet::from_iter([1])), Some(expected));

            let simple = logic.within(f, g).unwrap();
            prop_assert_eq!(logic.all(simple, g), logic.all(f, g));
        }
    }
}
