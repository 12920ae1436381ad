//! Control dependence: which options and origins decide between paths. Only a run for facts asks.

use super::{Machine, Purpose};
use crate::engine::domain::{Flags, Link, Passage, Taint};
use crate::engine::logic::{Atom, AtomId, Cond, Formula};

impl<'a> Machine<'a> {
    /// What decides whether `holds` is true among `paths`.
    pub fn control(&mut self, holds: Cond, paths: Cond) -> Taint<'a> {
        self.with_control(Taint::default(), holds, paths)
    }

    /// `taint`, and what decides whether `holds` is true among `paths`.
    pub fn with_control(&mut self, mut taint: Taint<'a>, holds: Cond, paths: Cond) -> Taint<'a> {
        if self.purpose != Purpose::Facts {
            return taint;
        }
        let at_most = self.taint_of_tests(holds.real);
        if taint.covers(self.decisive(at_most)) {
            return taint;
        }
        let Some(atoms) = self.deciding_atoms(holds.real, paths.real) else {
            return self.join(taint, Taint::of(Flags::LOST));
        };
        let around = self.taint_of_tests(paths.real);
        for &atom in atoms {
            let tested = self.taint_of_atom(atom);
            let from = self.decisive(tested);
            if taint.covers(from) {
                continue;
            }
            let tested = match self.logic.atom(atom) {
                Atom::Test(test) => self.link(
                    from,
                    Link::Through {
                        from,
                        passage: Passage::Tested,
                        here: test.here,
                    },
                ),
                // It may hide the paths that lead to it, so its other options only show that they may matter.
                Atom::Blur(_) if !(taint.options | around.options).covers(from.options) => {
                    Taint::of(from.flags | Flags::LOST)
                }
                Atom::Blur(_) => Taint::of(from.flags),
            };
            taint = self.join(taint, tested);
        }
        taint
    }

    /// Kept, since each walk through a large dictionary asks this of all its entries again.
    fn deciding_atoms(&mut self, holds: Formula, paths: Formula) -> Option<&'a [AtomId]> {
        if let Some(&known) = self.deciding_atoms.get(&(holds, paths)) {
            return known;
        }
        let atoms = self.deciding(holds, paths).map(|deciding| {
            let atoms = self
                .arena
                .alloc_slice_fill_iter(self.logic.support(deciding));
            atoms.sort_unstable();
            &*atoms
        });
        self.deciding_atoms.insert((holds, paths), atoms);
        atoms
    }

    /// A simple form of `holds` among `paths`, without blurs if they can be spelt out.
    fn deciding(&mut self, holds: Formula, paths: Formula) -> Option<Formula> {
        let rough = self.logic.within(holds, paths)?;
        let hides_an_option = self.logic.support(rough).into_iter().any(|atom| {
            let tested = self.taint_of_atom(atom);
            matches!(self.logic.atom(atom), Atom::Blur(_))
                && !self.decisive(tested).options.is_empty()
        });
        let mut spelt = || {
            let [holds, paths] = self.logic.spelt_out([rough, paths])?;
            self.logic.within(holds, paths)
        };
        hides_an_option.then(&mut spelt).flatten().or(Some(rough))
    }

    /// Like `with_control`, without the work: an option among the tests only shows that it may matter.
    pub fn with_rough_control(&mut self, taint: Taint<'a>, holds: Cond, paths: Cond) -> Taint<'a> {
        let (tested, around) = (
            self.taint_of_tests(holds.real),
            self.taint_of_tests(paths.real),
        );
        let tested = self
            .decisive(tested)
            .without_options(taint.options | around.options);
        let doubt = if tested.options.is_empty() {
            Flags::NONE
        } else {
            Flags::LOST
        };
        taint.with(tested.flags | doubt)
    }

    /// The part of a test's taint that carries over to what the test decides.
    fn decisive(&self, tested: Taint<'a>) -> Taint<'a> {
        tested
            .only(Flags::ORIGINS | Flags::UNRESOLVED | Flags::LOST)
            .without_options(self.roles.tuning | self.roles.secret | self.roles.used_to_connect)
    }

    pub fn taint_of_atom(&mut self, atom: AtomId) -> Taint<'a> {
        match *self.logic.atom(atom) {
            Atom::Test(ref test) => test.taint,
            Atom::Blur(meaning) => self.taint_of_tests(meaning),
        }
    }

    /// The options and flags of all the tests in a formula.
    fn taint_of_tests(&mut self, formula: Formula) -> Taint<'a> {
        if formula.is_constant() {
            return Taint::default();
        }
        let formula = formula.plain();
        if let Some(&known) = self.test_taints.get(&formula) {
            return known;
        }
        let atom = self.logic.top(formula);
        let (low, high) = self.logic.branches(formula, atom);
        let [own, low, high] = [
            self.taint_of_atom(atom),
            self.taint_of_tests(low),
            self.taint_of_tests(high),
        ];
        let all = Taint {
            options: own.options | low.options | high.options,
            flags: own.flags | low.flags | high.flags,
            link: 0,
        };
        self.test_taints.insert(formula, all);
        all
    }
}
