//! Conditions, as binary decision diagrams over the tests that a module makes.
//!
//! The newest test lies at the top of a diagram, so entering and leaving a branch touches only a
//! few nodes. An operation that grows past its fuel puts a new atom in the place of one operand:
//! the result is then blurred, and no finding may rest on that atom.

use std::ops::Not;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A node's index, shifted left; the lowest bit negates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula(u32);

impl Formula {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    #[inline]
    pub fn of(holds: bool) -> Self {
        Self(u32::from(!holds))
    }

    #[inline]
    fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize >> 1
    }

    #[inline]
    fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn plain(self) -> Self {
        Self(self.0 & !1)
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        self.0 < 2
    }
}

impl Not for Formula {
    type Output = Self;

    #[inline]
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

    #[inline]
    pub fn is_never(self) -> bool {
        self == Self::NEVER
    }

    #[inline]
    pub fn depends_on_mode(self) -> bool {
        self.check != self.real
    }

    #[inline]
    pub fn has_both_modes(self) -> bool {
        self.check != Formula::FALSE && self.real != Formula::FALSE
    }
}

impl Not for Cond {
    type Output = Self;

    #[inline]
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

#[derive(Clone, Copy, PartialEq, Eq)]
struct Node {
    atom: AtomId,
    low: Formula,
    high: Formula,
}

impl Node {
    #[inline]
    fn hash(self) -> u64 {
        let mixed =
            (u64::from(self.low.0) << 32 | u64::from(self.high.0)) ^ u64::from(self.atom) << 16;
        let wide = u128::from(mixed) * 0x9e37_79b9_7f4a_7c15;
        (wide >> 64) as u64 ^ wide as u64
    }
}

#[derive(Clone, Copy, Default)]
struct Measure {
    /// No fewer than the nodes of its diagram, until they are counted.
    size: u16,
    is_counted: bool,
    /// The last walk that came by.
    walk: u32,
}

const CACHE_BITS: u32 = 11;

pub struct Logic<T> {
    nodes: Vec<Node>,
    measures: Vec<Measure>,
    /// Numbers the walks that mark nodes.
    walk: u32,
    unique: hashbrown::HashTable<u32>,
    conjunctions: Vec<[Formula; 3]>,
    atoms: Vec<Atom<T>>,
    blurs: FxHashMap<Formula, Formula>,
    fuel: u32,
    pub fuel_per_operation: u32,
    /// Nodes that one test may add to the current paths.
    pub growth: u16,
    /// Past this much work, operations get less fuel.
    pub thrifty_from: u32,
    /// How many operations have been blurred.
    pub blurred: u32,
    /// Nodes visited so far, which count towards the module's budget.
    pub work: u32,
}

impl<T> Logic<T> {
    pub fn new(fuel_per_operation: u32, growth: u16) -> Self {
        let mut nodes = Vec::with_capacity(1024);
        nodes.push(Node {
            atom: 0,
            low: Formula::TRUE,
            high: Formula::TRUE,
        });
        Self {
            nodes,
            measures: vec![Measure::default()],
            walk: 0,
            unique: hashbrown::HashTable::with_capacity(1024),
            conjunctions: vec![[Formula::TRUE; 3]; 1 << CACHE_BITS],
            atoms: Vec::with_capacity(256),
            blurs: FxHashMap::default(),
            fuel: 0,
            fuel_per_operation,
            growth,
            thrifty_from: u32::MAX,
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
    #[inline]
    pub fn top(&self, formula: Formula) -> AtomId {
        self.nodes[formula.index()].atom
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
        let hash = node.hash();
        let index = match self
            .unique
            .find(hash, |&index| self.nodes[index as usize] == node)
        {
            Some(&index) => index,
            None => {
                let [low, high] = [low, high].map(|branch| self.measures[branch.index()].size);
                self.measures.push(Measure {
                    size: low.saturating_add(high).saturating_add(1),
                    ..Measure::default()
                });
                self.nodes.push(node);
                let index = self.nodes.len() as u32 - 1;
                self.unique
                    .insert_unique(hash, index, |&index| self.nodes[index as usize].hash());
                index
            }
        };
        let found = Formula(index << 1);
        found.negated_if(negate)
    }

    /// The formula with `atom` false, and with it true. No newer atom may occur in it.
    #[inline]
    pub fn branches(&self, formula: Formula, atom: AtomId) -> (Formula, Formula) {
        let node = self.nodes[formula.index()];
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
        self.fuelled_with(self.fuel_per_operation, operation)
    }

    fn fuelled_with(
        &mut self,
        tank: u32,
        operation: impl FnOnce(&mut Self) -> Option<Formula>,
    ) -> Option<Formula> {
        self.fuel = tank;
        let result = operation(self);
        self.work = self.work.saturating_add(tank - self.fuel);
        result
    }

    /// If it comes to blurring, `a` is kept and `b` is replaced.
    #[inline]
    pub fn all(&mut self, a: Formula, b: Formula) -> Formula {
        Self::trivial_conjunction(a, b).unwrap_or_else(|| self.all_or_blur(a, b))
    }

    #[inline]
    pub fn exactly_all(&mut self, a: Formula, b: Formula) -> Option<Formula> {
        Self::trivial_conjunction(a, b).or_else(|| {
            // One or two tests, as of an option, cost little against paths of any size.
            let is_simple = self.measures[a.index()]
                .size
                .min(self.measures[b.index()].size)
                <= 4;
            let tank = if is_simple || self.work < self.thrifty_from {
                self.fuel_per_operation
            } else {
                self.fuel_per_operation / 5
            };
            self.fuelled_with(tank, |logic| logic.conjoin(a, b))
        })
    }

    fn all_or_blur(&mut self, a: Formula, b: Formula) -> Formula {
        self.exactly_all(a, b)
            .unwrap_or_else(|| self.all_blurring(a, b))
    }

    fn all_blurring(&mut self, a: Formula, b: Formula) -> Formula {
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

    /// If it comes to blurring, `a` is replaced: it is what a series of these has piled up.
    #[inline]
    pub fn any(&mut self, a: Formula, b: Formula) -> Formula {
        !self.all(!b, !a)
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
        !self.and(!b, !a)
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

    // TEMP BEGIN
    pub fn size(&self, formula: Formula) -> usize {
        let mut seen = FxHashSet::default();
        let mut pending = vec![formula];
        while let Some(formula) = pending.pop() {
            if !formula.is_constant() && seen.insert(formula.plain()) {
                let node = self.nodes[formula.index()];
                pending.extend([node.low, node.high]);
            }
        }
        seen.len()
    }
    // TEMP END
    /// Visits each node of a diagram once, while `visit` says so.
    fn each_node(&mut self, formula: Formula, mut visit: impl FnMut(AtomId) -> bool) {
        self.walk += 1;
        let mut pending = SmallVec::<[Formula; 32]>::from_slice(&[formula]);
        while let Some(formula) = pending.pop() {
            if !formula.is_constant()
                && std::mem::replace(&mut self.measures[formula.index()].walk, self.walk)
                    != self.walk
            {
                let node = self.nodes[formula.index()];
                if !visit(node.atom) {
                    return;
                }
                pending.extend([node.low, node.high]);
            }
        }
    }

    /// The atoms that the formula depends on.
    pub fn support(&mut self, formula: Formula) -> FxHashSet<AtomId> {
        let (mut atoms, mut nodes) = (FxHashSet::default(), 0);
        self.each_node(formula, |atom| {
            atoms.insert(atom);
            nodes += 1;
            true
        });
        self.work = self.work.saturating_add(nodes / 2);
        atoms
    }

    /// Whether `formula` has many more nodes than `base`, from which it was made.
    #[inline]
    fn outgrows(&mut self, formula: Formula, base: Formula) -> bool {
        self.measures[formula.index()].size > self.growth && formula != base && {
            let size = self.count(formula);
            size > self.growth && size > (self.count(base) + self.growth).min(self.growth * 5)
        }
    }

    fn count(&mut self, formula: Formula) -> u16 {
        if !self.measures[formula.index()].is_counted {
            let (mut size, most) = (0, self.growth * 5);
            self.each_node(formula, |_| {
                size += 1;
                size <= most
            });
            self.measures[formula.index()] = Measure {
                size,
                is_counted: true,
                walk: self.walk,
            };
        }
        self.measures[formula.index()].size
    }

    /// The paths among `paths` on which `cond` holds, and the others, kept small enough to run on.
    pub fn divide(&mut self, paths: Cond, cond: Cond) -> (Cond, Cond) {
        let (yes, no) = self.divide_half(paths.real, cond.real);
        let alike = !paths.depends_on_mode() && !cond.depends_on_mode();
        let (check_yes, check_no) = if alike {
            (yes, no)
        } else {
            self.divide_half(paths.check, cond.check)
        };
        (
            Cond {
                check: check_yes,
                real: yes,
            },
            Cond {
                check: check_no,
                real: no,
            },
        )
    }

    fn divide_half(&mut self, paths: Formula, test: Formula) -> (Formula, Formula) {
        match self.exactly_all(paths, test) {
            Some(yes) if yes == paths => return (yes, Formula::FALSE),
            Some(Formula::FALSE) => return (Formula::FALSE, paths),
            Some(yes) if !self.outgrows(yes, paths) || self.measures[test.index()].size <= 2 => {
                if let Some(no) = self.exactly_all(paths, !test) {
                    return (yes, no);
                }
            }
            _ => {}
        }
        (
            self.all_blurring(paths, test),
            self.all_blurring(paths, !test),
        )
    }

    /// `part`, which lies within `paths`, kept small enough to run on.
    #[inline]
    pub fn lightened(&mut self, part: Cond, paths: Cond) -> Cond {
        let mut lighten = |part, paths| {
            if self.outgrows(part, paths) {
                self.all_blurring(paths, part)
            } else {
                part
            }
        };
        Cond {
            check: lighten(part.check, paths.check),
            real: lighten(part.real, paths.real),
        }
    }

    /// One path on which the formula holds, with each blur on it spelt out. It avoids the atoms that
    /// `is_barred` picks, and the search gives up after a few tries.
    pub fn witness(
        &mut self,
        formula: Formula,
        is_barred: &impl Fn(&T) -> bool,
    ) -> Option<Formula> {
        self.search(formula, AtomId::MAX, is_barred, &mut 200)
    }

    fn search(
        &mut self,
        mut formula: Formula,
        spelt_from: AtomId,
        is_barred: &impl Fn(&T) -> bool,
        tries: &mut u32,
    ) -> Option<Formula> {
        for attempt in 0..4 {
            *tries = tries.checked_sub(1).filter(|_| formula != Formula::FALSE)?;
            let literals = self.some_path(formula, attempt % 2 == 1);
            let path = literals
                .iter()
                .rev()
                .fold(Formula::TRUE, |below, &(atom, holds)| {
                    if holds {
                        self.node(atom, Formula::FALSE, below)
                    } else {
                        self.node(atom, below, Formula::FALSE)
                    }
                });
            let blur = literals
                .iter()
                .find_map(|&(atom, holds)| match self.atom(atom) {
                    Atom::Blur(meaning) if atom < spelt_from => {
                        Some((atom, meaning.negated_if(!holds)))
                    }
                    _ => None,
                });
            let found = match blur {
                _ if literals.iter().any(
                    |literal| matches!(self.atom(literal.0), Atom::Test(test) if is_barred(test)),
                ) =>
                {
                    None
                }
                Some((atom, meaning)) => self
                    .exactly_all(path, meaning)
                    .and_then(|spelt| self.search(spelt, atom, is_barred, tries)),
                None => Some(path),
            };
            if found.is_some() {
                return found;
            }
            formula = self.exactly_all(formula, !path)?;
        }
        None
    }

    /// The literals of one way to make the formula true, newest first.
    pub fn some_path(&self, mut formula: Formula, prefer_true: bool) -> Vec<(AtomId, bool)> {
        let mut literals = Vec::new();
        while !formula.is_constant() {
            let atom = self.top(formula);
            let (low, high) = self.branches(formula, atom);
            let holds = low == Formula::FALSE || high != Formula::FALSE && prefer_true;
            literals.push((atom, holds));
            formula = if holds { high } else { low };
        }
        literals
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
            let mut logic = Logic::new(10_000, 1_000);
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
