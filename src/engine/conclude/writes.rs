//! Which calls change the target, and whether check mode reaches them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Inquiry;
use super::crashes::Crashed;
use super::paths::Avoiding;
use super::ways::Ways;
use crate::behaviour::{Gap, GapKind, Write};
use crate::engine::domain::{Flags, Test};
use crate::engine::limits;
use crate::engine::logic::{Example, Formula, Mode};
use crate::engine::trace::{Certainty, Effect, Ending, Means, hides_its_parting};

/// What check mode makes of one effect.
enum InCheckMode {
    /// It does not get there, or rolls the change back.
    Nothing,
    /// It may write, and this completes "the module <action>, ...".
    Doubtful(&'static str),
    /// It writes on these paths.
    Writes(Formula),
}

const UNCONFIRMED: &str = "which may be a write";

impl<'t, 'a> Inquiry<'t, 'a> {
    /// The writes, those of check mode first. Adds a gap for each effect that stays in doubt.
    pub(super) fn writes(&mut self, crashed: &[Crashed], gaps: &mut Vec<Gap>) -> Vec<Write> {
        let mut writes = Vec::new();
        let mut doubts = Vec::new();
        for alike in self.effects_by_place() {
            self.judge_alike(&alike, crashed, &mut writes, &mut doubts);
        }
        if writes.is_empty()
            && let Some(effect) = self.last_suspect()
            && let InCheckMode::Writes(paths) = self.lasting(effect, crashed)
        {
            doubts.retain(|(doubted, ..)| doubted.here.site != effect.here.site);
            writes.push(self.write_in_check_mode(effect, paths));
        }
        gaps.extend(doubts.into_iter().map(|(effect, why, in_check_mode)| Gap {
            kind: GapKind::SuspectedWrite,
            what: format!("where it {}, {why}", effect.action),
            place: self.place_outside_models(effect.here),
            in_check_mode,
        }));
        writes.sort_by_key(|write| !write.in_check_mode);
        writes
    }

    /// The effects that are one write to the user: the same action at the same place.
    fn effects_by_place(&self) -> Vec<Vec<&'t Effect<'a>>> {
        let (mut groups, mut positions) = (Vec::<Vec<&Effect>>::new(), FxHashMap::default());
        for effect in &self.trace.effects {
            let key = (effect.here.site, effect.action);
            let position = *positions.entry(key).or_insert(groups.len());
            match groups.get_mut(position) {
                Some(group) => group.push(effect),
                None => groups.push(vec![effect]),
            }
        }
        groups
    }

    fn judge_alike(
        &mut self,
        alike: &[&'t Effect<'a>],
        crashed: &[Crashed],
        writes: &mut Vec<Write>,
        doubts: &mut Vec<(&'t Effect<'a>, &'static str, bool)>,
    ) {
        let mut doubt = None;
        let mut patience = limits::EXAMPLES;
        let mut ways = Ways::default();
        let mut cleared: Option<&Effect> = None;
        for &effect in alike {
            // On the same paths as one that was no write, it has only more failures before it.
            if cleared.is_some_and(|last| last.is_like(effect))
                || self.joins_a_known_way(&mut ways, effect)
            {
                continue;
            }
            if ways.found.len() == limits::WAYS {
                doubts.push((effect, "on more ways than are listed", true));
                break;
            }
            cleared = Some(effect);
            match self.in_check_mode(effect, alike[0], crashed) {
                InCheckMode::Nothing => {}
                InCheckMode::Doubtful(_) if patience == 0 => break,
                InCheckMode::Doubtful(why) => {
                    (doubt, patience) = (doubt.or(Some((effect, why, true))), patience - 1)
                }
                InCheckMode::Writes(paths) => {
                    cleared = None;
                    self.add_way(&mut ways, effect, paths);
                }
            }
        }
        if !ways.found.is_empty() {
            for (effect, paths) in ways.found {
                writes.push(self.write_in_check_mode(effect, paths));
            }
            return;
        }
        let mut unconfirmed = None;
        let distinct = alike.chunk_by(|a, b| a.is_like(b)).map(|run| run[0]);
        for effect in distinct.take(limits::EXAMPLES) {
            if !self.meet(&[effect.paths.real]) {
                continue;
            }
            if !self.needs_environment(effect) && self.is_borne_out(effect, alike[0]) {
                writes.push(self.write(effect));
                unconfirmed = None;
                break;
            }
            unconfirmed = unconfirmed.or(Some((effect, UNCONFIRMED, false)));
        }
        doubts.extend(doubt.or(unconfirmed));
    }

    fn in_check_mode(
        &mut self,
        effect: &Effect<'a>,
        first_alike: &Effect<'a>,
        crashed: &[Crashed],
    ) -> InCheckMode {
        if !self.reaches(effect.paths.check, Mode::Check, effect.failures) {
            InCheckMode::Nothing
        } else if self.needs_environment(effect) {
            InCheckMode::Doubtful("which needs an environment variable, as a hook for tests does")
        } else if !self.is_borne_out(effect, first_alike) {
            InCheckMode::Doubtful(UNCONFIRMED)
        } else {
            self.lasting(effect, crashed)
        }
    }

    /// Whether there is a path of check mode on which the write certainly happens, and lasts.
    fn lasting(&mut self, effect: &Effect<'a>, crashed: &[Crashed]) -> InCheckMode {
        let mut paths = match (self.trace.transactions.are_guarded(), effect.means) {
            (true, Means::Statement) => self.committed_in_check_mode(effect),
            (true, _) if effect.certainty != Certainty::Sure && self.may_be_staged(effect) => {
                return InCheckMode::Doubtful("which may only be staged for a commit");
            }
            _ => effect.paths.check,
        };
        if !self.meet(&[paths]) {
            return InCheckMode::Nothing;
        }
        if effect.paths.real == Formula::FALSE {
            let rehearsed = self.rehearsed_by(effect);
            // The library knows the dry runs of its own calls and programs, and none of a service.
            let is_listed = effect.certainty == Certainty::Sure
                && !matches!(effect.means, Means::Request | Means::Statement);
            let both = self.logic.all(paths, rehearsed);
            let is_rehearsal = !is_listed
                && self
                    .logic
                    .may_hold_within(both, &[], &Example::default(), limits::LARGE_PROOF);
            paths = self.logic.all(paths, !rehearsed);
            if is_rehearsal || !self.meet(&[paths]) {
                return InCheckMode::Doubtful("which may be a rehearsal of the real run's write");
            }
        }
        let mut avoided = self.failures(Mode::Check, effect.failures, Avoiding::All);
        let earlier = crashed.iter().filter(|crash| crash.1 <= effect.position);
        avoided.extend(earlier.map(|crash| crash.0));
        let undecided = self.logic.undecided;
        match self.is_shown(effect, paths, &avoided) {
            true => InCheckMode::Writes(paths),
            false if self.logic.undecided != undecided => {
                self.too_hard.writes = true;
                InCheckMode::Doubtful("on a path that was too hard to find")
            }
            false => InCheckMode::Doubtful("on a path that was not followed exactly"),
        }
    }

    /// Whether a commit or a rollback may follow the call. What is done after the last one lasts.
    fn may_be_staged(&mut self, effect: &Effect<'a>) -> bool {
        let transactions = &self.trace.transactions;
        let mut later = transactions
            .ends
            .iter()
            .filter(|end| end.effects > effect.position);
        transactions.is_client_told
            || later.any(|end| {
                let ended = self.logic.any(end.paths.check, end.paths.real);
                self.meet(&[effect.paths.check, ended])
            })
    }

    /// Whether check mode takes these paths whatever the doubtful tests say.
    fn is_shown(&mut self, effect: &Effect<'a>, paths: Formula, avoided: &[Formula]) -> bool {
        // Where nothing reads the flag, no value that was lost can be a guard.
        let lost = match self.trace.consulted {
            0 => Flags::NONE,
            _ => Flags::LOST,
        };
        let undecided = self.logic.undecided;
        let is_doubtful = |test: &Test| test.taint.has(Flags::MODE | lost);
        if self.shown(paths, avoided, is_doubtful).is_some() {
            return true;
        }
        let hides_mode = |test: &Test| test.taint.has(Flags::MODE);
        if self
            .logic
            .has_test(paths, &hides_mode, &mut FxHashMap::default())
        {
            // Such a test is a plain one on a path where the modes have the same values so far.
            let partings = &self.trace.partings;
            let count = partings.partition_point(|parting| parting.last_test <= effect.last_test);
            let parted = self
                .suspicions
                .parted
                .paths(&mut self.logic, &partings[..count]);
            let alike = self.logic.all(paths, !parted);
            let is_doubtful = |test: &Test| test.taint.has(lost) || hides_its_parting(test.taint);
            return self.shown(alike, avoided, is_doubtful).is_some();
        }
        // A path through a large module's data can be too hard to find, or lead through a table that
        // was too long to keep. Neither matters where check mode makes the write whenever any run
        // does, since a module's write is there to be reached. A shared helper's test is another
        // matter: it may pick a branch that is only there for other modules.
        let subject = self.subject;
        let is_in_helper =
            |test: &Test| test.taint.has(lost) && !subject.has(test.here.site.program);
        let may_be_reached =
            self.logic.undecided != undecided || self.shown(paths, avoided, is_in_helper).is_some();
        let spared = self.logic.all(effect.paths.real, !paths);
        may_be_reached
            && !self
                .logic
                .may_hold_within(spared, &[], &Example::default(), limits::LARGE_PROOF)
    }

    /// Where the real run makes the write that this one of check mode's own may rehearse, as
    /// `check_mode: run("deploy --plan")` does for `else: run("deploy")`. One plain call such as
    /// `os.makedirs` is no rehearsal: it is not undone, and has no flag that could make it dry.
    fn rehearsed_by(&mut self, effect: &Effect<'a>) -> Formula {
        let effects = &self.trace.effects;
        let mut own = effects
            .iter()
            .filter(|other| other.paths.real == Formula::FALSE);
        let is_plain = effect.certainty == Certainty::Sure && !effect.means.carries_text();
        if is_plain && own.all(|other| other.here.site == effect.here.site) {
            return Formula::FALSE;
        }
        let guarded = self.under_the_same_guard(effect);
        let own_site = |effect: &Effect<'a>| {
            let mut sites = effect.here.outwards().map(|here| here.site);
            sites.find(|&site| self.is_own(site))
        };
        let may_be_rehearsed = |other: &&Effect<'a>| {
            let (is_like, is_beside) = (
                other.action == effect.action,
                guarded.contains(&other.position),
            );
            other.paths.check == Formula::FALSE
                && match (effect.certainty, effect.means) {
                    (Certainty::Suspected, _) => true,
                    // Check mode may work on a copy of its own, and then remove it.
                    _ if is_plain => true,
                    // A text that is known to write can only rehearse its like: `rm a.plan`, `rm a`.
                    (Certainty::Sure, Means::Command | Means::Statement) => is_like && is_beside,
                    // The method alone does not make two requests alike. `apply(test=True)` and
                    // `apply()` send theirs from one line.
                    (_, Means::Request) if is_like && own_site(other) == own_site(effect) => true,
                    (Certainty::Sure, Means::Request) => is_like && is_beside,
                    (_, Means::Request) => is_beside,
                    _ => is_like || is_beside,
                }
        };
        // An unknown call is far more often a computation than a write.
        let undecided = self.trace.undecided.iter();
        let undecided = undecided
            .filter(|call| call.means.carries_text() || effect.certainty != Certainty::Named);
        let skipped = effects.iter().chain(undecided).filter(may_be_rehearsed);
        let skipped: Vec<_> = skipped.map(|other| other.paths.real).collect();
        self.logic.any_of(skipped)
    }

    /// The positions of the effects between the test of the flag that parts the modes before this
    /// one, and the next test that both modes come to. What a later guard skips is another write.
    fn under_the_same_guard(&mut self, effect: &Effect<'a>) -> Range<usize> {
        let mut guarded = 0..usize::MAX;
        for guard in &self.trace.mode_tests {
            let paths = [effect.paths.check, guard.paths.check, guard.paths.real];
            if !self.meet(&paths) {
                continue;
            }
            if guard.effects > effect.position {
                guarded.end = guard.effects;
                break;
            }
            guarded.start = guard.effects;
        }
        guarded
    }

    /// The paths of check mode on which a change is committed before any rollback.
    pub(super) fn committed_in_check_mode(&mut self, statement: &Effect<'a>) -> Formula {
        let (mut open, mut committed) = (statement.paths.check, Formula::FALSE);
        let ends = self.trace.transactions.ends.iter();
        for end in ends.filter(|end| end.effects > statement.position) {
            if end.ending == Ending::Commit {
                let here = self.logic.all(open, end.paths.check);
                committed = self.logic.any(committed, here);
            }
            open = self.logic.all(open, !end.paths.check);
        }
        committed
    }

    fn write(&self, effect: &Effect<'a>) -> Write {
        Write {
            action: effect.action.to_owned(),
            trail: self.trail(effect.here, effect.action),
            in_check_mode: false,
            when: Vec::new(),
            given: Vec::new(),
            guarded_sibling: None,
            switch: None,
        }
    }

    fn write_in_check_mode(&mut self, effect: &Effect<'a>, paths: Formula) -> Write {
        let failures = self.failures(Mode::Check, effect.failures, Avoiding::Certain);
        let sibling = self.guarded_sibling(effect);
        Write {
            in_check_mode: true,
            when: self.needed_for(paths, &failures),
            given: self.given_for(paths, &failures),
            switch: self.switch_for(effect.here),
            guarded_sibling: sibling
                .and_then(|sibling| self.where_it_parts(sibling.here, effect.here)),
            ..self.write(effect)
        }
    }
}
