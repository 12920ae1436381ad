//! Questions about diagrams: which tests they rest on, and their simpler forms.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Atom, AtomId, Example, Formula, Logic};

/// What has been made of each plain formula so far.
type Done = FxHashMap<Formula, Formula>;

type Filling<'f, T> = (&'f Example, &'f dyn Fn(AtomId, &T) -> bool);

impl<T> Logic<T> {
    /// The formulas with each blur spelt out, unless that makes them too large.
    pub fn spelt_out(&mut self, formulas: [Formula; 2]) -> Option<[Formula; 2]> {
        let mut done = Done::default();
        let [first, second] =
            formulas.map(|one| self.fuelled(self.effort.fuel, |logic| logic.spell(one, &mut done)));
        Some([first?, second?])
    }

    fn spell(&mut self, formula: Formula, done: &mut Done) -> Option<Formula> {
        if formula.is_constant() {
            return Some(formula);
        }
        if let Some(&result) = done.get(&formula.plain()) {
            return Some(result.negated_if(formula.is_negated()));
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let atom = self.top(formula);
        let (low, high) = self.branches(formula.plain(), atom);
        let (low, high) = (self.spell(low, done)?, self.spell(high, done)?);
        let result = match *self.atom(atom) {
            Atom::Test(_) => self.node(atom, low, high),
            Atom::Blur(meaning) => {
                let holds = self.spell(meaning, done)?;
                let (then, otherwise) = (self.conjoin(holds, high)?, self.conjoin(!holds, low)?);
                !self.conjoin(!then, !otherwise)?
            }
        };
        done.insert(formula.plain(), result);
        Some(result.negated_if(formula.is_negated()))
    }

    /// What the formula comes to once the tests that `picks` takes have their values in the example.
    /// One that the example leaves open is made false.
    pub fn filled_in(
        &mut self,
        formula: Formula,
        example: &Example,
        picks: &dyn Fn(AtomId, &T) -> bool,
    ) -> Formula {
        self.fill(formula, (example, picks), &mut Done::default())
    }

    fn fill(&mut self, formula: Formula, filling: Filling<T>, done: &mut Done) -> Formula {
        let (atom, (example, picks)) = (self.top(formula), filling);
        if formula.is_constant() {
            return formula;
        }
        if let Some(&result) = done.get(&formula.plain()) {
            return result.negated_if(formula.is_negated());
        }
        self.work += 1;
        let own = self.literal(atom);
        let holds = match *self.atom(atom) {
            Atom::Test(ref test) if picks(atom, test) => {
                Formula::of(example.get(atom) == Some(true))
            }
            Atom::Test(_) => own,
            Atom::Blur(meaning) => match self.fill(meaning, filling, done) {
                filled if filled == meaning => own,
                filled => filled,
            },
        };
        let (low, high) = self.branches(formula.plain(), atom);
        let result = match holds {
            Formula::TRUE => self.fill(high, filling, done),
            Formula::FALSE => self.fill(low, filling, done),
            _ => match (
                self.fill(low, filling, done),
                self.fill(high, filling, done),
            ) {
                (low, high) if holds == own && self.top(low).max(self.top(high)) < atom => {
                    self.node(atom, low, high)
                }
                (low, high) => {
                    let (then, otherwise) = (self.all(holds, high), self.all(!holds, low));
                    self.any(then, otherwise)
                }
            },
        };
        done.insert(formula.plain(), result);
        result.negated_if(formula.is_negated())
    }

    /// The tests that the formulas depend on, those behind blurs included, where `given` holds.
    pub fn tests_in(&mut self, formulas: &[Formula], given: &Example) -> FxHashSet<AtomId> {
        self.walk += 1;
        let (mut pending, mut tests) = (formulas.to_vec(), FxHashSet::default());
        while let Some(formula) = pending.pop() {
            if self.is_first_visit(formula) {
                self.work += 1;
                let node = self.nodes[formula.index()];
                match given.get(node.atom) {
                    Some(holds) => pending.push(if holds { node.high } else { node.low }),
                    None => pending.extend([node.low, node.high]),
                }
                match *self.atom(node.atom) {
                    Atom::Blur(meaning) => pending.push(meaning),
                    Atom::Test(_) => drop(tests.insert(node.atom)),
                }
            }
        }
        tests
    }

    /// Whether the formula depends on a test of some kind. `known` serves that kind alone.
    pub fn has_test(
        &self,
        formula: Formula,
        is_kind: &dyn Fn(&T) -> bool,
        known: &mut FxHashMap<Formula, bool>,
    ) -> bool {
        let (formula, atom) = (formula.plain(), self.top(formula));
        if let Some(known) = formula
            .is_constant()
            .then_some(false)
            .or(known.get(&formula).copied())
        {
            return known;
        }
        let (low, high) = self.branches(formula, atom);
        let has_one = match *self.atom(atom) {
            Atom::Test(ref test) => is_kind(test),
            Atom::Blur(meaning) => self.has_test(meaning, is_kind, known),
        } || self.has_test(low, is_kind, known)
            || self.has_test(high, is_kind, known);
        known.insert(formula, has_one);
        has_one
    }

    /// A simple formula that agrees with this one wherever `care` holds (Coudert and Madre's
    /// `restrict`). Its atoms are those that decide the formula among those paths.
    pub fn within(&mut self, formula: Formula, care: Formula) -> Option<Formula> {
        self.fuelled(self.effort.fuel, |logic| {
            logic.restrict(formula, care, &mut FxHashMap::default())
        })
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
    use crate::engine::logic::Effort;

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

    fn rows_of(example: &Example) -> u32 {
        let tables = example.literals().map(|(atom, holds)| match holds {
            true => ATOMS[atom as usize - 1],
            false => !ATOMS[atom as usize - 1],
        });
        tables.fold(u32::MAX, |rows, table| rows & table)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn operations_agree_with_truth_tables(a: u32, b: u32) {
            let mut logic = Logic::new(Effort { fuel: 10_000, fuel_for_large: 10_000, growth: 16 });
            let atoms: Vec<_> = ATOMS.iter().map(|_| logic.test(())).collect();
            let (f, g) = (from_table(&mut logic, &atoms, a), from_table(&mut logic, &atoms, b));

            prop_assert_eq!(logic.all(f, !g), from_table(&mut logic, &atoms, a & !b));

            let blurred = logic.all_blurring(g, f);
            let both = logic.all(f, g);
            prop_assert_eq!(logic.spelt_out([blurred, g]), Some([both, g]));

            let simple = logic.within(f, g).unwrap();
            prop_assert_eq!(logic.all(simple, g), both);
        }

        /// The solver keeps what it learns, which must hold for every later question.
        #[test]
        fn earlier_searches_change_no_answer(tables: [u32; 8], fuel in 0..6u32, picks: [[u8; 4]; 32]) {
            let mut logic = Logic::new(Effort { fuel, fuel_for_large: fuel, growth: 2 });
            let atoms: Vec<_> = ATOMS.iter().map(|_| logic.test(())).collect();
            let formulas = tables.map(|table| from_table(&mut logic, &atoms, table));
            for picked in picks {
                let [goal, avoided @ ..] = picked.map(|pick| formulas[usize::from(pick % 8)]);
                let [wanted, a, b, c] = picked.map(|pick| tables[usize::from(pick % 8)]);
                let rows = wanted & !a & !b & !c;
                let example = logic.example(goal, &avoided, &Example::default());
                prop_assert_eq!(example.is_some(), rows != 0);
                prop_assert_eq!(example.map_or(0, |example| rows_of(&example)) & !rows, 0);
            }
        }

        /// With so little fuel nearly every operation leaves a blur.
        #[test]
        fn blurs_change_no_answer(a: u32, b: u32, c: u32, d: u32, fuel in 0..6u32) {
            let mut logic = Logic::new(Effort { fuel, fuel_for_large: fuel, growth: 2 });
            let atoms: Vec<_> = ATOMS.iter().map(|_| logic.test(())).collect();
            // Few rows are left, so that there is often no path.
            let tables = [a & d, b, c];
            let [goal, first, second] = tables.map(|table| from_table(&mut logic, &atoms, table));
            let given = Example::from_iter([(1, true)]);

            let rows = tables[0] & !b & !c & ATOMS[0];
            let example = logic.example(goal, &[first, second], &given);
            prop_assert_eq!(example.is_some(), rows != 0);
            if let Some(example) = example {
                prop_assert_eq!(rows_of(&example) & !rows, 0);
            }

            let filled = logic.filled_in(first, &given, &|atom, ()| atom == 1);
            for row in 0..32 {
                let mut path = (1..=5).map(|atom| (atom, row >> (atom - 1) & 1 == 1)).collect();
                prop_assert_eq!(logic.holds(filled, &mut path), b >> (row | 1) & 1 == 1);
            }
        }
    }
}
