//! Weighs a call that may or may not be a write. Each function is one kind of evidence, from how
//! the module itself treats the call. A call that none of them confirms stays a gap.

use rustc_hash::FxHashMap;

use super::Inquiry;
use super::paths::Avoiding;
use crate::engine::domain::{Flags, Test};
use crate::engine::limits;
use crate::engine::logic::{Example, Formula, Mode};
use crate::engine::trace::{Certainty, Effect, Means, Parted};

/// What is worked out once for all the suspects.
#[derive(Default)]
pub struct Suspicions {
    /// By formula: whether it has a test of the target, and one of an environment variable.
    looks_at_target: FxHashMap<Formula, bool>,
    tests_environment: FxHashMap<Formula, bool>,
    /// Where a likelier write is made, by the mode and by whether the guarded ones count as such.
    explained: FxHashMap<(bool, bool), Formula>,
    pub parted: Parted,
}

/// How hard to look for a proof. A finding can rest on it only if check mode makes the call.
fn proof_for(effect: &Effect) -> u32 {
    match effect.paths.check {
        Formula::FALSE => limits::SMALL_PROOF,
        _ => limits::LARGE_PROOF,
    }
}

impl<'t, 'a> Inquiry<'t, 'a> {
    pub(super) fn is_borne_out(&mut self, effect: &Effect<'a>, first_alike: &Effect<'a>) -> bool {
        if effect.certainty == Certainty::Sure {
            return true;
        }
        let (made, mode) = effect.witnessed_in();
        let is_committed = effect.means == Means::Call && {
            let committed = self.committed_in_check_mode(effect);
            let example = self.logic.example(committed, &[], &Example::default());
            example.is_some()
        };
        // Questions are committed and posted too, but no change is reported after them. Where no
        // result is reached at all, as behind a wait for the new state, a name still counts.
        if (is_committed || effect.means == Means::Request)
            && !self.meet(&[made, self.changed.half(mode)])
            && (effect.certainty != Certainty::Named
                || self.meet(&[made, self.unchanged.half(mode)]))
        {
            return false;
        }
        // A call that is made as a matter of routine carries reads too, wherever else it is made.
        let is_routine =
            effect.means.is_call() && self.is_routine(first_alike) || self.is_routine(effect);
        let is_named = effect.certainty == Certainty::Named && !self.has_a_guard_beside_it(effect);
        if is_routine {
            return is_named
                && self.is_heedless
                && !self.is_part_of_connecting(effect)
                && !self.leads_up_to_a_write(effect);
        }
        if effect.certainty == Certainty::Suspected && self.is_undone_or_undoes(effect) {
            return false;
        }
        let is_specific = !matches!(effect.means, Means::Request | Means::Setter);
        is_named
            || is_specific && is_committed
            || self.always_reports_a_change(effect)
                && (matches!(effect.means, Means::Command | Means::Statement)
                    || is_specific && self.guarded_sibling(effect).is_some()
                    || !self.is_explained_otherwise(effect))
    }

    /// `client.sync()` is unguarded here, and stands behind `if not module.check_mode` elsewhere.
    pub(super) fn guarded_sibling(&self, effect: &Effect<'a>) -> Option<&'t Effect<'a>> {
        let mut declarations = self.trace.declarations.iter();
        if effect.paths.check == Formula::FALSE
            || !declarations.any(|declaration| declaration.supports == Some(true))
        {
            return None;
        }
        self.trace.effects.iter().find(|other| {
            // One call in a helper that serves guarded and unguarded callers shows nothing.
            other.paths.check == Formula::FALSE
                && other.action == effect.action
                && (other.here.site != effect.here.site || !effect.means.is_call())
        })
    }

    /// `client.set_region(...)` comes before the module has looked at its target or at check mode,
    /// as the setting up of a client does.
    fn is_routine(&mut self, effect: &Effect<'a>) -> bool {
        if effect.paths.depends_on_mode() {
            return false;
        }
        let roles = &self.trace.roles;
        let connecting = roles.tuning | roles.secret | roles.address;
        let looks = |test: &Test<'a>| {
            let is_about_target = test
                .taint
                .has(Flags::EXTERNAL | Flags::ANONYMOUS | Flags::HOST)
                && !test.taint.has(Flags::ENVIRONMENT);
            !test.is_exception && (is_about_target || !connecting.covers(test.taint.options))
        };
        !self.logic.has_test(
            effect.paths.real,
            &looks,
            &mut self.suspicions.looks_at_target,
        )
    }

    /// `def connect_to_api(): client = Client(); client.change_properties(...)`. A function such as
    /// `create_connection` may just as well make one that the service stores.
    fn is_part_of_connecting(&self, effect: &Effect<'a>) -> bool {
        let function = effect.here.calls().next().map(|call| call.function.name());
        effect.means.is_call()
            && function.is_some_and(|name| {
                self.library.is_client_name(name) && !self.library.starts_with_writing_verb(name)
            })
    }

    /// `client.change_options(...)`, and later `client.delete_volume(id)` if the volume exists: the
    /// first may only set the client up, and the second is reported in any case.
    fn leads_up_to_a_write(&mut self, effect: &Effect<'a>) -> bool {
        let later = self.trace.effects.iter().skip(effect.position + 1);
        let mut writes = later.filter(|other| other.certainty != Certainty::Suspected);
        effect.means.is_call()
            && writes.any(|other| {
                self.meet(&[effect.paths.check, other.paths.check]) && !self.is_routine(other)
            })
    }

    /// `device.lock()` and `device.unlock()` only stand around what makes the change.
    fn is_undone_or_undoes(&mut self, effect: &Effect<'a>) -> bool {
        let undoes =
            |second: &str, first: &str| second.replacen("`un", "`", 1) == first && first != second;
        let effects = self.trace.effects.iter();
        let mut pair = effects.filter(|other| match other.position < effect.position {
            true => undoes(effect.action, other.action),
            false => undoes(other.action, effect.action),
        });
        effect.means.is_call()
            && pair.any(|other| self.meet(&[effect.anywhere(), other.anywhere()]))
    }

    /// `def update_user()` posts a search, and guards its PUT. So the POST may only look.
    fn has_a_guard_beside_it(&self, effect: &Effect<'a>) -> bool {
        if effect.means != Means::Request || effect.paths.check == Formula::FALSE {
            return false;
        }
        let mut calls = effect.here.calls();
        let Some(sender) =
            calls.find(|call| self.library.names_what_it_sends(call.function.name()))
        else {
            return false;
        };
        // A nearer function such as `change_owner` is about this very request.
        if !self
            .library
            .starts_with_writing_verb(sender.function.name())
        {
            return false;
        }
        self.trace.effects.iter().any(|other| {
            other.paths.check == Formula::FALSE
                && other.here.calls().any(|call| std::ptr::eq(call, sender))
        })
    }

    /// `client.sync(); changed = True`: unless the call raises, a change is reported after it.
    fn always_reports_a_change(&mut self, effect: &Effect<'a>) -> bool {
        let (made, mode) = effect.witnessed_in();
        let (changed, unchanged) = (self.changed.half(mode), self.unchanged.half(mode));
        if !self.meet(&[made, changed]) {
            return false;
        }
        let quiet = self.logic.all(made, unchanged);
        let nothing_raises = self.nothing_raises_after(effect, unchanged);
        let failures = self.failures(mode, usize::MAX, Avoiding::All);
        !self
            .logic
            .may_hold_within(quiet, &failures, &nothing_raises, proof_for(effect))
    }

    /// `client.prepare(); client.delete()`: the reported change has a likelier write behind it.
    fn is_explained_otherwise(&mut self, effect: &Effect<'a>) -> bool {
        let (made, mode) = effect.witnessed_in();
        let is_unguarded = effect.paths.check != Formula::FALSE;
        let likelier = self.trace.effects.iter().filter(|other| {
            other.certainty != Certainty::Suspected
                || other.paths.check == Formula::FALSE && is_unguarded
        });
        let explained = self
            .suspicions
            .explained
            .entry((mode == Mode::Real, is_unguarded));
        let explained = *explained.or_insert_with(|| {
            self.logic
                .any_of(likelier.map(|other| other.paths.half(mode)))
        });
        let unexplained = self
            .logic
            .all_of([made, self.changed.half(mode), !explained]);
        !self
            .logic
            .may_hold_within(unexplained, &[], &Example::default(), proof_for(effect))
    }

    /// A module that reports changes and guards nothing makes them with some call. If none is borne
    /// out, it is the last one that sounds like a write, or else the last unknown command.
    pub(super) fn last_suspect(&mut self) -> Option<&'t Effect<'a>> {
        if !self.is_heedless {
            return None;
        }
        let (trace, changed) = (self.trace, self.changed.real);
        let suspected = self
            .logic
            .any_of(trace.effects.iter().map(Effect::anywhere));
        let always_changes = !self.reaches(self.unchanged.real, Mode::Real, usize::MAX);
        let is_explained = !self.meet(&[changed, !suspected]);
        let sounds_like_it = trace
            .effects
            .iter()
            .rev()
            .take(limits::EXAMPLES)
            .find(|effect| {
                self.meet(&[effect.anywhere(), changed])
                    && (is_explained && always_changes
                        || !self.is_routine(effect)
                        || self.reply_decides_the_report(effect))
            });
        // An `_info` module that always says `changed` has a wrong report, not a hidden write.
        if sounds_like_it.is_some() || self.subject.promises_to_read {
            return sounds_like_it;
        }
        // An unknown call is far more often a computation than a write.
        let commands = trace
            .undecided
            .iter()
            .filter(|call| call.means == Means::Command);
        commands
            .rev()
            .take(limits::EXAMPLES)
            .find(|call| match always_changes {
                true => self.meet(&[call.anywhere(), changed]),
                false => !self.is_routine(call) && self.always_reports_a_change(call),
            })
    }

    /// `changed=leases.delete(name)["removed"]`: all that `changed` rests on comes after the call.
    fn reply_decides_the_report(&mut self, effect: &Effect<'a>) -> bool {
        let mut tests = self
            .logic
            .tests_in(&[self.changed.real], &Example::default());
        tests.retain(|&atom| {
            !self
                .logic
                .asks(atom, |test| test.is_input() || test.is_exception)
        });
        let is_the_last = effect.position + 1 == self.trace.effects.len();
        is_the_last
            && self.trace.claims.is_empty()
            && !tests.is_empty()
            && tests.iter().all(|&atom| atom > effect.last_test)
    }

    /// `if os.environ.get("RECORD_CALLS"): open(..., "w")` is a hook for tests.
    pub(super) fn needs_environment(&mut self, effect: &Effect<'a>) -> bool {
        let made = effect.anywhere();
        let is_variable = |test: &Test| {
            test.taint.has(Flags::ENVIRONMENT)
                && test.taint.options.is_empty()
                && !test.is_exception
        };
        if !self
            .logic
            .has_test(made, &is_variable, &mut self.suspicions.tests_environment)
        {
            return false;
        }
        let tests = self.logic.tests_in(&[made], &Example::default());
        let variables = tests
            .into_iter()
            .filter(|&atom| self.logic.asks(atom, is_variable));
        let none_is_set = variables.map(|atom| (atom, false)).collect();
        !self.logic.may_hold(made, &[], &none_is_set)
    }
}
