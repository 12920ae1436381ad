//! Whether check mode and the real run report the same `changed` on the same path.
//!
//! A test that only one mode makes may well agree with one that the other makes: check mode asks
//! `if diff`, and the real run `if commands`. So a path on which the two reports differ is only an
//! example. It is a fault unless such tests could have come out otherwise and made them agree. Each
//! excuse of that kind rules out all the paths that it covers, and the search goes on among the rest.

use rustc_hash::FxHashSet;

use super::Inquiry;
use super::crashes::Crashed;
use super::paths::Avoiding;
use crate::behaviour::{Gap, GapKind, WrongChanged};
use crate::engine::domain::{Flags, Test};
use crate::engine::limits;
use crate::engine::logic::{Atom, AtomId, Example, Formula, Mode};

/// One mode's part in a disagreement.
struct Side {
    /// Where it reports what the disagreement has it report, and where the opposite.
    this: Formula,
    opposite: Formula,
    failures: Vec<Formula>,
}

/// Whether check mode can report one thing where the real run reports the other.
struct Question {
    check: Side,
    real: Side,
    check_says_changed: bool,
    /// Where the real run takes a step that check mode skips, and that may change the target.
    skipped: Formula,
    /// The tests that both modes' reports rest on under some options.
    ever_shared: FxHashSet<AtomId>,
    /// The real run's own tests of what it has read again, where check mode tests the first reading.
    rereads: FxHashSet<AtomId>,
    /// The paths that disagree and have no excuse so far.
    candidates: Formula,
    /// What an example must not meet: failures, and exceptions that only one mode can know of.
    avoided: Vec<Formula>,
    /// What each search of the current attempt may cost.
    most_work: u32,
    /// The search ended at its limit.
    is_open: bool,
}

impl Inquiry<'_, '_> {
    pub(super) fn wrong_changed(
        &mut self,
        crashed: &[Crashed],
        gaps: &mut Vec<Gap>,
    ) -> Vec<WrongChanged> {
        let mut found = Vec::new();
        for check_says_changed in [false, true] {
            let Some(mut question) = self.question(check_says_changed, crashed) else {
                continue;
            };
            // Each fault that is found rules out the paths that its line is to blame for.
            let mut unexplained = Formula::TRUE;
            while let Some(example) =
                self.disagreement(&mut question, unexplained, limits::COMPARISON)
            {
                let Some((mut fault, blamed)) = self.blame(example, check_says_changed) else {
                    break;
                };
                let own = self.logic.all(unexplained, blamed);
                // The search can only end if each fault rules some paths out.
                if !self.meet(&[own]) {
                    break;
                }
                let paths = self.logic.all(question.candidates, own);
                let mut occurs = |inquiry: &mut Self, chosen| {
                    let focus = inquiry.logic.all(own, chosen);
                    inquiry
                        .disagreement(&mut question, focus, limits::COMPARISON_FOR_OPTION)
                        .is_some()
                        || question.is_open
                };
                fault.when = self.needs(paths, &mut occurs);
                fault.given = self.must_be_given(paths, &mut occurs);
                found.push(fault);
                unexplained = self.logic.all(unexplained, !blamed);
            }
            if question.is_open && unexplained == Formula::TRUE {
                self.too_hard.changed = true;
                gaps.extend(self.trace.exits.last().map(|exit| Gap {
                    kind: GapKind::OpenQuestion,
                    what: "whether both modes report the same `changed`".to_owned(),
                    place: self.place_outside_models(exit.here),
                    in_check_mode: false,
                }));
            }
        }
        found
    }

    /// `None` if it is plain that no path disagrees in this way.
    fn question(&mut self, check_says_changed: bool, crashed: &[Crashed]) -> Option<Question> {
        let (said, denied) = match check_says_changed {
            true => (self.changed, self.unchanged),
            false => (self.unchanged, self.changed),
        };
        let mut exits = self.trace.exits.iter();
        if !exits.any(|exit| exit.paths.depends_on_mode() || exit.changed.depends_on_mode()) {
            return None;
        }
        let mut candidates = self.logic.all(said.check, denied.real);
        if candidates == Formula::FALSE {
            return None;
        }
        let trace = self.trace;
        let skipped = self
            .logic
            .any_of(trace.skipped.iter().map(|step| step.paths));
        let mut avoided = self.failures(Mode::Check, usize::MAX, Avoiding::All);
        avoided.extend(self.failures(Mode::Real, usize::MAX, Avoiding::All));
        avoided.extend(crashed.iter().map(|crash| crash.0));
        avoided.extend(
            trace
                .raised_in_one_mode
                .iter()
                .map(|&atom| self.logic.literal(atom)),
        );
        if check_says_changed {
            // Where the real run may write, check mode is right to report a change, unless the real
            // run then finds the target as it was before.
            let as_before = self.logic.any_of(trace.found_as_before.iter().copied());
            let is_idle = self.logic.any(!skipped, as_before);
            candidates = self.logic.all(candidates, is_idle);
            // The rest of a call that was given up may have set `changed`.
            avoided.extend(trace.unfinished.iter().map(|paths| paths.real));
        }
        let [check, real] = [
            (Mode::Check, said.check, denied.check),
            (Mode::Real, denied.real, said.real),
        ]
        .map(|(mode, this, opposite)| Side {
            this,
            opposite,
            failures: self.failures(mode, usize::MAX, Avoiding::Certain),
        });
        let [in_check, in_real] =
            [&check, &real].map(|side| self.tests_of(side, &Example::default()));
        let likeness = |atom: &AtomId| match self.logic.atom(*atom) {
            Atom::Test(test) => test.likeness,
            Atom::Blur(_) => None,
        };
        let in_first_reading: FxHashSet<_> = in_check.iter().filter_map(likeness).collect();
        let is_reread =
            |atom: &&AtomId| likeness(atom).is_some_and(|own| in_first_reading.contains(&own));
        Some(Question {
            rereads: in_real
                .difference(&in_check)
                .filter(is_reread)
                .copied()
                .collect(),
            check,
            real,
            check_says_changed,
            skipped,
            ever_shared: &in_check & &in_real,
            candidates,
            avoided,
            most_work: limits::COMPARISON,
            is_open: false,
        })
    }

    fn tests_of(&mut self, side: &Side, options: &Example) -> FxHashSet<AtomId> {
        self.logic.tests_in(&[side.this, side.opposite], options)
    }

    /// A path within `focus` on which the modes disagree without excuse.
    fn disagreement(
        &mut self,
        question: &mut Question,
        focus: Formula,
        most_work: u32,
    ) -> Option<Example> {
        (question.most_work, question.is_open) = (most_work, false);
        let (undecided, start) = (self.logic.undecided, self.logic.work);
        for _ in 0..limits::EXCUSES {
            if self.logic.work - start > most_work {
                break;
            }
            let goal = self.logic.all(question.candidates, focus);
            let example =
                self.logic
                    .example_within(goal, &question.avoided, &Example::default(), most_work);
            match example
                .as_ref()
                .and_then(|example| self.excuse(question, example))
            {
                _ if self.logic.undecided != undecided => break,
                Some(excused) => {
                    question.candidates = self.logic.all(question.candidates, !excused)
                }
                None => return example,
            }
        }
        question.is_open = true;
        None
    }

    /// If the example has an excuse, gives the paths that have the same one.
    fn excuse(&mut self, question: &Question, example: &Example) -> Option<Formula> {
        let Question { check, real, .. } = question;
        if let Some(excused) = self.way_out(question, real, example, |_, test| !test.is_doubtful())
        {
            return Some(excused);
        }
        let shared = self.shared_tests(question, example);
        let is_shared = |atom, test: &Test| test.is_about_option() || shared.contains(&atom);
        if let Some(excused) = self.way_out(question, check, example, is_shared) {
            return Some(excused);
        }
        // Check mode's report stands. The real run's does if tests that both make settle it, ...
        let has_written = self.logic.holds(question.skipped, &mut example.clone());
        let unsettled = match question.check_says_changed && has_written {
            true => question.skipped,
            false => self.way_out(question, real, example, is_shared)?,
        };
        // ... or if check mode answers without looking at the target, ...
        let looks = self.way_out(question, check, example, |_, test| test.is_about_option())?;
        let excused = self.logic.all(unsettled, looks);
        if question.check_says_changed {
            return Some(excused);
        }
        // ... or if it writes, and reports that whatever comes of the write.
        let may_deny = self.may_deny_its_write(question, example)?;
        Some(self.logic.all(excused, may_deny))
    }

    /// The tests that both modes' reports rest on, under the options of the example.
    fn shared_tests(&mut self, question: &Question, example: &Example) -> FxHashSet<AtomId> {
        let options = self
            .logic
            .part_of(example, |_, test| test.is_about_option());
        let in_check = self.tests_of(&question.check, &options);
        let in_real = self.tests_of(&question.real, &options);
        let mut shared = &in_check & &in_real;
        // Where the real run has no test of its own, none can secretly agree with check mode's.
        let mut own = in_real.difference(&in_check);
        if own.all(|&atom| self.logic.asks(atom, Test::is_about_option)) {
            let common = in_check.iter();
            shared.extend(common.filter(|&&atom| {
                self.logic.asks(atom, |test| {
                    test.is_common && !test.taint.has(Flags::SUMMARISED)
                })
            }));
        }
        // A suboption's declaration is not read, so `if config["id"] is None` may never hold.
        let is_unsure =
            |test: &Test| test.is_doubtful() || test.is_input() && test.taint.has(Flags::NESTED);
        shared.retain(|&atom| !self.logic.asks(atom, is_unsure));
        shared
    }

    /// Whether the real run's first skipped step can be followed by a report of no change. If its
    /// reply decides, check mode may have predicted that reply rightly.
    fn may_deny_its_write(&mut self, question: &Question, example: &Example) -> Option<Formula> {
        let (mut scratch, mut steps) = (example.clone(), self.trace.skipped.iter());
        let Some(first) = steps.find(|step| self.logic.holds(step.paths, &mut scratch)) else {
            return Some(!question.skipped);
        };
        let mut example = example.clone();
        self.logic.holds(first.paths, &mut example);
        let is_earlier = |atom, test: &Test| {
            test.is_about_option()
                || atom <= first.last_test
                    && !test.is_doubtful()
                    && !question.rereads.contains(&atom)
        };
        let excused = self.way_out(question, &question.real, &example, is_earlier)?;
        Some(self.logic.all(excused, first.paths))
    }

    /// Whether one mode can report the opposite while the tests that `stays` picks come out as in
    /// the example. Gives the paths on which the same values of the other tests do that.
    fn way_out(
        &mut self,
        question: &Question,
        side: &Side,
        example: &Example,
        stays: impl Fn(AtomId, &Test) -> bool,
    ) -> Option<Formula> {
        let fixed = self.logic.part_of(example, &stays);
        let other = self.logic.example_within(
            side.opposite,
            &side.failures,
            &fixed,
            question.most_work * 2,
        )?;
        let moved = self.logic.part_of(&other, |atom, test| !stays(atom, test));
        let paths = self
            .logic
            .filled_in(side.opposite, &other, &|atom, test| !stays(atom, test));
        // Under other options both modes may rest on such a test, and it is then no excuse.
        let is_sometimes_shared = |atom: AtomId| {
            question.ever_shared.contains(&atom) && !self.logic.asks(atom, Test::is_doubtful)
        };
        if !moved.literals().any(|(atom, _)| is_sometimes_shared(atom)) {
            return Some(paths);
        }
        let choices = self
            .logic
            .part_of(example, |atom, _| self.word_choices.contains(&atom));
        let choices = self.logic.path_of(&choices);
        Some(self.logic.all(paths, choices))
    }
}
