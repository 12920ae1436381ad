//! Whether check mode and the real run report the same `changed` on the same path.
//!
//! A test that only one mode makes may well agree with one that the other makes, so a difference
//! counts only if it stands however check mode's own tests come out.

use rustc_hash::FxHashSet;

use crate::behaviour::WrongChanged;
use crate::engine::logic::{Atom, AtomId, Cond, Formula};
use crate::engine::machine::Machine;
use crate::engine::taint::Flags;

/// What one mode reports: where `true`, and where `false`.
#[derive(Clone, Copy)]
struct Reports {
    this: Formula,
    opposite: Formula,
}

impl Machine<'_> {
    pub(super) fn is_exception(&self, atom: AtomId) -> bool {
        matches!(self.logic.atom(atom), Atom::Test(test) if test.is_exception)
    }

    pub(super) fn hides_mode(&self, atom: AtomId) -> bool {
        matches!(self.logic.atom(atom), Atom::Test(test) if test.taint.has(Flags::MODE))
    }

    pub(super) fn wrong_changed(&mut self) -> Vec<WrongChanged> {
        if self
            .record
            .exits
            .iter()
            .all(|exit| !exit.paths.depends_on_mode() && !exit.changed.depends_on_mode())
        {
            return Vec::new();
        }
        let blurred = self.logic.blurred;
        let (changed, unchanged) = self.outcomes();
        let mut found = Vec::new();
        for reports in [false, true] {
            let (said, truth) = if reports {
                (changed, unchanged)
            } else {
                (unchanged, changed)
            };
            if self.logic.all(said.check, truth.real) == Formula::FALSE {
                continue;
            }
            let check = Reports {
                this: said.check,
                opposite: truth.check,
            };
            let real = Reports {
                this: truth.real,
                opposite: said.real,
            };
            let all = self.logic.all(said.check, truth.real);
            self.why("differs", all); // TEMP
            let paths = self
                .difference(check, real, reports)
                .unwrap_or(Formula::FALSE);
            self.why("difference", paths); // TEMP

            let paths = self.confirmed(
                paths,
                Flags::MODE | Flags::LOST,
                &[|cond| cond.check, |cond| cond.real],
                usize::MAX,
            );
            if paths != Formula::FALSE && self.logic.blurred == blurred {
                found.extend(self.explain(paths, reports));
            }
        }
        found
    }

    fn atoms_of(&mut self, reports: Reports) -> FxHashSet<AtomId> {
        let mut atoms = self.logic.support(reports.this);
        atoms.extend(self.logic.support(reports.opposite));
        atoms
    }

    /// Where a mode reports this and could not report the opposite, whatever `open` atoms are.
    fn certain(&mut self, reports: Reports, open: &FxHashSet<AtomId>) -> Option<Formula> {
        let opposite = self.logic.exists(reports.opposite, open)?;
        Some(self.logic.all(reports.this, !opposite))
    }

    fn difference(
        &mut self,
        check: Reports,
        real: Reports,
        check_says_changed: bool,
    ) -> Option<Formula> {
        let (in_check, in_real) = (self.atoms_of(check), self.atoms_of(real));
        let open = |machine: &Self,
                    own: &FxHashSet<AtomId>,
                    other: &FxHashSet<AtomId>|
         -> FxHashSet<AtomId> {
            let is_open = |atom: &AtomId| {
                machine.is_doubtful(*atom)
                    || !other.contains(atom) && !machine.is_about_input(*atom)
            };
            own.iter().copied().filter(is_open).collect()
        };
        let (open_in_check, open_in_real) = (
            open(self, &in_check, &in_real),
            open(self, &in_real, &in_check),
        );
        let (said, truth) = (
            self.certain(check, &open_in_check)?,
            self.certain(real, &open_in_real)?,
        );
        let mut paths = self.logic.all(said, truth);

        // Where check mode gives its answer without looking, one real path that disagrees will do.

        let (said, proof) = if check_says_changed {
            let looked_at = in_check
                .iter()
                .copied()
                .filter(|&atom| !self.is_about_input(atom))
                .collect();
            let wrote = self
                .record
                .disturbances
                .iter()
                .fold(Formula::FALSE, |any, paths| self.logic.any(any, paths.real));
            (self.certain(check, &looked_at)?, !wrote)
        } else {
            (said, self.real_only_writes())
        };
        let shown = self.logic.all(real.this, proof);
        let shown = self.for_all(shown, Self::is_doubtful);
        let blind = self.logic.all(said, shown);
        paths = self.logic.any(paths, blind);
        Some(self.without_exceptions(paths))
    }

    fn real_only_writes(&mut self) -> Formula {
        let mut writes = Formula::FALSE;
        for effect in self.record.effects.clone() {
            let skipped = self.logic.all(effect.paths.real, !effect.paths.check);
            writes = self.logic.any(writes, skipped);
        }
        writes
    }

    /// The paths on which no call raises in one mode only: check mode cannot know that one would.
    fn without_exceptions(&mut self, paths: Formula) -> Formula {
        let mut atoms: Vec<_> = self.logic.support(paths).into_iter().collect();
        atoms.sort_unstable();
        atoms.retain(|&atom| {
            self.is_exception(atom) && self.record.raised_in_one_mode.contains(&atom)
        });
        atoms.into_iter().fold(paths, |paths, atom| {
            let raises = self.logic.literal(atom);
            self.logic.all(paths, !raises)
        })
    }

    fn explain(&mut self, paths: Formula, reports: bool) -> Option<WrongChanged> {
        let (mut ends, mut paths) = (self.record.relayed_exits.clone(), paths);
        ends.extend(self.record.exits.iter().map(|exit| (exit.here, exit.paths)));
        let mut end = |machine: &mut Self, half: fn(Cond) -> Formula| {
            let (here, taken) = ends
                .iter()
                .map(|end| (end.0, machine.logic.all(paths, half(end.1))))
                .find(|end| end.1 != Formula::FALSE)?;
            paths = taken;
            Some(here)
        };
        let (in_check, in_real) = (end(self, |cond| cond.check)?, end(self, |cond| cond.real)?);
        let effects = self.record.effects.clone();
        let write = effects
            .iter()
            .find(|effect| !reports && self.logic.all(paths, effect.paths.real) != Formula::FALSE);

        let (mut trail, mut earlier) = (Vec::new(), None);
        let word = |changed| if changed { "a change" } else { "no change" };
        if let Some(write) = write {
            self.extend_trail(
                &mut trail,
                None,
                write.here,
                format!("the real run {}", write.action),
            );
            earlier = Some(write.here);
        }
        let last = if self.place_outside_models(in_real) == self.place_outside_models(in_check) {
            format!(
                "reports {} in check mode, and {} in the real run",
                word(reports),
                word(!reports)
            )
        } else {
            self.extend_trail(
                &mut trail,
                earlier,
                in_real,
                format!("the real run reports {}", word(!reports)),
            );
            earlier = Some(in_real);
            format!("check mode reports {}", word(reports))
        };
        self.extend_trail(&mut trail, earlier, in_check, last);
        Some(WrongChanged {
            check_mode_reports: reports,
            when: self.needs(paths),
            trail,
        })
    }
}
