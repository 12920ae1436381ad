//! Questions about diagrams that verdicts ask: examples, quantifiers and simpler forms.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Atom, AtomId, Formula, Logic};

/// Some atoms with fixed values, and what formulas come to there.
#[derive(Default)]
pub struct Locality {
    fixed: FxHashMap<AtomId, bool>,
    done: FxHashMap<Formula, Formula>,
}

impl Locality {
    pub fn only(&self, keeps: impl Fn(AtomId) -> bool) -> Self {
        self.fixed
            .iter()
            .map(|(&atom, &holds)| (atom, holds))
            .filter(|literal| keeps(literal.0))
            .collect()
    }
}

impl FromIterator<(AtomId, bool)> for Locality {
    fn from_iter<I: IntoIterator<Item = (AtomId, bool)>>(literals: I) -> Self {
        Self {
            fixed: literals.into_iter().collect(),
            done: FxHashMap::default(),
        }
    }
}

impl<T> Logic<T> {
    /// The formula with the fixed atoms filled in and each blur spelt out, so that it is exact.
    pub fn localised(&mut self, formula: Formula, locality: &mut Locality) -> Option<Formula> {
        self.fuelled(|logic| logic.localise(formula, locality))
    }

    /// Whether the formula holds however the atoms that are not fixed come out.
    pub fn is_certain(&mut self, formula: Formula, locality: &mut Locality) -> bool {
        // Most formulas fail at the first try, which builds nothing.
        [false, true].into_iter().all(|others| {
            self.walk += 1;
            self.holds_at(formula, locality, others)
        }) && self.localised(formula, locality) == Some(Formula::TRUE)
    }

    fn holds_at(&mut self, formula: Formula, locality: &Locality, others: bool) -> bool {
        if formula.is_constant() {
            return formula == Formula::TRUE;
        }
        if self.is_first_visit(formula) {
            let atom = self.top(formula);
            let holds = match *self.atom(atom) {
                Atom::Blur(meaning) => self.holds_at(meaning, locality, others),
                Atom::Test(_) => locality.fixed.get(&atom).copied().unwrap_or(others),
            };
            let (low, high) = self.branches(formula.plain(), atom);
            let holds = self.holds_at(if holds { high } else { low }, locality, others);
            self.measures[formula.index()].image = Formula::of(holds);
        }
        self.image(formula) == Formula::TRUE
    }

    fn localise(&mut self, formula: Formula, locality: &mut Locality) -> Option<Formula> {
        if formula.is_constant() {
            return Some(formula);
        }
        if let Some(&result) = locality.done.get(&formula.plain()) {
            return Some(result.negated_if(formula.is_negated()));
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let atom = self.top(formula);
        let (low, high) = self.branches(formula.plain(), atom);
        let holds = match (self.atom(atom), locality.fixed.get(&atom)) {
            (&Atom::Blur(meaning), _) => Some(self.localise(meaning, locality)?),
            (_, fixed) => fixed.map(|&holds| Formula::of(holds)),
        };
        let result = match holds {
            Some(Formula::TRUE) => self.localise(high, locality)?,
            Some(Formula::FALSE) => self.localise(low, locality)?,
            _ => {
                let (low, high) = (
                    self.localise(low, locality)?,
                    self.localise(high, locality)?,
                );
                match holds {
                    None => self.node(atom, low, high),
                    Some(holds) => {
                        let (then, otherwise) =
                            (self.conjoin(holds, high)?, self.conjoin(!holds, low)?);
                        !self.conjoin(!then, !otherwise)?
                    }
                }
            }
        };
        locality.done.insert(formula.plain(), result);
        Some(result.negated_if(formula.is_negated()))
    }

    /// The tests that the formulas depend on, those behind blurs included.
    pub fn tests_in(&mut self, formulas: &[Formula], locality: &Locality) -> FxHashSet<AtomId> {
        self.walk += 1;
        let (mut pending, mut tests) = (formulas.to_vec(), FxHashSet::default());
        while let Some(formula) = pending.pop() {
            if self.is_first_visit(formula) {
                let node = self.nodes[formula.index()];
                match locality.fixed.get(&node.atom) {
                    Some(&holds) => pending.push(if holds { node.high } else { node.low }),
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

    /// The conjunction of literals that are listed newest first.
    pub fn path_of(&mut self, literals: &[(AtomId, bool)]) -> Formula {
        literals
            .iter()
            .rev()
            .fold(Formula::TRUE, |below, &(atom, holds)| match holds {
                true => self.node(atom, Formula::FALSE, below),
                false => self.node(atom, below, Formula::FALSE),
            })
    }

    /// The literals of one way to make the formula true, newest first.
    pub fn some_path(&self, mut formula: Formula) -> Vec<(AtomId, bool)> {
        let mut literals = Vec::new();
        while !formula.is_constant() {
            let atom = self.top(formula);
            let (low, high) = self.branches(formula, atom);
            let holds = low == Formula::FALSE;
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
    use crate::engine::limits::{Effort, VERDICT};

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
            let mut logic = Logic::new(Effort { fuel: 10_000, thrifty_from: u32::MAX, ..VERDICT });
            let atoms: Vec<_> = ATOMS.iter().map(|_| logic.test(())).collect();
            let (f, g) = (from_table(&mut logic, &atoms, a), from_table(&mut logic, &atoms, b));

            prop_assert_eq!(logic.all(f, !g), from_table(&mut logic, &atoms, a & !b));

            let without_first = (a & ATOMS[0]) >> 1 | a & !ATOMS[0];
            let expected = from_table(&mut logic, &atoms, without_first | without_first << 1);
            prop_assert_eq!(logic.exists(f, &FxHashSet::from_iter([1])), Some(expected));

            let mut locality = Locality::from_iter([(1, true)]);
            let with_first = a & ATOMS[0];
            let expected = from_table(&mut logic, &atoms, with_first | with_first >> 1);
            let blurred = logic.all_blurring(Formula::TRUE, f);
            prop_assert_eq!(logic.localised(blurred, &mut locality), Some(expected));
            prop_assert_eq!(logic.is_certain(blurred, &mut locality), with_first == ATOMS[0]);

            let hidden = logic.all_blurring(f, g);
            if let Some(path) = logic.witness(hidden, &|_| false) {
                let path = logic.localised(path, &mut Locality::default()).unwrap();
                let both = logic.all(f, g);
                prop_assert!(path != Formula::FALSE && logic.all(path, both) == path);
            } else {
                prop_assert!(a & b == 0 || logic.all(f, g) != f);
            }

            let simple = logic.within(f, g).unwrap();
            prop_assert_eq!(logic.all(simple, g), logic.all(f, g));
        }
    }
}
