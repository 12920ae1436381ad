//! The writes that a real run makes and never reports.
//!
//! A write may leave the target as it was: `changed = old != new; write(new)` is right to report no
//! change on some paths. So a write counts only if, for some choice of options, no run that makes it
//! reports a change, whatever the target is like.

use rustc_hash::FxHashMap;

use super::is_doubtful;
use crate::behaviour::UnreportedWrite;
use crate::engine::conclude::Inquiry;
use crate::engine::conclude::paths::Avoiding;
use crate::engine::limits;
use crate::engine::logic::{Example, Formula, Mode};
use crate::engine::trace::{Certainty, Effect};

impl<'a> Inquiry<'_, 'a> {
    /// `closed` says of each exit whether all its keys are known. If not, `changed` may be among them.
    pub(super) fn unreported_writes(&mut self, closed: &[bool]) -> Vec<UnreportedWrite> {
        let mut found: Vec<UnreportedWrite> = Vec::new();
        if self.trace.effects.is_empty()
            || self.trace.used.keys_in_unknown_objects.contains("changed")
        {
            return found;
        }
        let open = self.trace.exits.iter().zip(closed).filter(|exit| !exit.1);
        let open = self.logic.any_of(open.map(|exit| exit.0.paths.real));
        let quiet = self.logic.all(self.unchanged.real, !open);
        let reported = self.logic.any(self.changed.real, open);
        let failures = self.failures(Mode::Real, usize::MAX, Avoiding::All);
        let mut tries = FxHashMap::<_, usize>::default();
        for effect in &self.trace.effects {
            let tries = tries.entry((effect.here.site, effect.action)).or_default();
            if *tries < limits::UNREPORTED_TRIES
                && found.iter().all(|write| write.action != effect.action)
                && !self.library.only_refreshes(effect.action)
                && (effect.certainty != Certainty::Suspected
                    || self.is_kept_from_check_mode(effect))
            {
                *tries += 1;
                if self.meet(&[effect.paths.real, quiet])
                    && !self.needs_environment(effect)
                    && (self.is_kept_from_check_mode(effect) || self.is_borne_out(effect, effect))
                {
                    found.extend(self.unreported(effect, [quiet, reported], &failures));
                }
            }
        }
        found
    }

    /// A reported change cannot bear a doubtful call out here. But a module that never reports one,
    /// and keeps its POST from check mode, shows that the POST writes.
    fn is_kept_from_check_mode(&self, effect: &Effect<'a>) -> bool {
        let mut exits = self.trace.exits.iter();
        effect.paths.check == Formula::FALSE
            && self.changed.real == Formula::FALSE
            && exits.any(|exit| exit.paths.check != Formula::FALSE)
    }

    fn unreported(
        &mut self,
        effect: &Effect<'a>,
        [quiet, reported]: [Formula; 2],
        failures: &[Formula],
    ) -> Option<UnreportedWrite> {
        let mut wanted = self.logic.all(effect.paths.real, quiet);
        wanted = self.without_a_raise(wanted, effect);
        let reported = self.logic.all(effect.paths.real, reported);
        for _ in 0..limits::UNREPORTED_TRIES {
            let example = self.shown(wanted, failures, is_doubtful)?;
            let options = self
                .logic
                .part_of(&example, |_, test| test.is_about_option());
            let undecided = self.logic.undecided;
            let Some(other) = self.logic.example(reported, &[], &options) else {
                let is_proved = self.logic.undecided == undecided;
                return is_proved
                    .then(|| self.describe_unreported(effect, wanted, &example, failures))?;
            };
            // Try options under which a target like that one would lead to no report.
            let tried =
                (self.logic).filled_in(reported, &other, &|_, test| !test.is_about_option());
            wanted = self.logic.all(wanted, !tried);
        }
        None
    }

    /// Leaves out the paths on which the write may itself have raised, and so changed nothing.
    fn without_a_raise(&mut self, paths: Formula, effect: &Effect<'a>) -> Formula {
        let nothing_raises = self.nothing_raises_after(effect, paths);
        let calm = self.logic.path_of(&nothing_raises);
        self.logic.all(paths, calm)
    }

    fn describe_unreported(
        &mut self,
        effect: &Effect<'a>,
        paths: Formula,
        example: &Example,
        failures: &[Formula],
    ) -> Option<UnreportedWrite> {
        let mut exits = self.trace.exits.iter();
        let exit =
            exits.find(|exit| self.logic.example(exit.paths.real, &[], example).is_some())?;
        let mut trail = self.trail(effect.here, effect.action);
        let note = "succeeds, and reports no change".to_owned();
        self.extend_trail(&mut trail, Some(effect.here), exit.here, note);
        Some(UnreportedWrite {
            action: effect.action.to_owned(),
            when: self.needed_for(paths, failures),
            trail,
        })
    }
}
