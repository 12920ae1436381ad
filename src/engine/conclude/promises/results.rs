//! The keys that the module's results have and lack, and whether it returns a diff.

use std::collections::BTreeMap;

use super::is_doubtful;
use crate::behaviour::{Diff, Lacking, Named, Promises, Returned};
use crate::engine::conclude::Inquiry;
use crate::engine::conclude::paths::Avoiding;
use crate::engine::logic::{Cond, Mode};
use crate::engine::trace::DIFF_KEY;
use crate::engine::triage::FACTS_KEY;
use crate::syntax::ir::Role;

/// Where a result has one of these, `exit_json` describes that file in further keys.
const PATH_KEYS: [&str; 2] = ["path", "dest"];
const ADDED_FOR_A_PATH: [&str; 8] = [
    "uid",
    "gid",
    "owner",
    "group",
    "mode",
    "state",
    "secontext",
    "size",
];

impl Inquiry<'_, '_> {
    /// For each exit, whether every key of its result is a constant.
    pub(super) fn closed_exits(&self) -> Vec<bool> {
        let mut closed = vec![true; self.trace.exits.len()];
        for key in &self.trace.result_keys {
            closed[key.exit] &= key.key.is_constant();
        }
        closed
    }

    pub(super) fn returned(
        &mut self,
        results: &[(Named, bool)],
        has_every_exit: bool,
    ) -> Vec<Returned> {
        let mut keys = BTreeMap::new();
        for (key, &kind) in self.trace.result_keys.iter().zip(&self.trace.used.kinds) {
            if let Some(name) = key.key.as_str().filter(|&name| name != FACTS_KEY) {
                let (common, exits) = keys.entry(name).or_insert((kind, 0));
                *common = common.filter(|_| *common == kind);
                *exits += usize::from(key.present == self.trace.exits[key.exit].paths);
            }
        }
        let describe = |key: &Named| {
            let &(kind, exits) = keys.get(&*key.name)?;
            Some(Returned {
                key: key.clone(),
                kind,
                is_in_every_success: has_every_exit && exits == self.trace.exits.len(),
            })
        };
        let certain = results.iter().filter(|result| result.1);
        certain.filter_map(|result| describe(&result.0)).collect()
    }

    /// `is_complete` says that the keys of every successful result are known.
    pub(super) fn find_expected(
        &mut self,
        closed: &[bool],
        is_complete: bool,
        promises: &mut Promises,
    ) {
        let expected = self.subject.expected.results();
        let used = &self.trace.used;
        let has = |key: &str| used.keys_of_any_result.contains(key);
        let mut absent: Vec<_> = expected.iter().map(|one| one.0.as_str()).collect();
        absent.retain(|key| {
            let is_added = ADDED_FOR_A_PATH.contains(key) && PATH_KEYS.into_iter().any(has);
            is_complete && !has(key) && !is_added && !used.keys_in_unknown_objects.contains(key)
        });
        let spelt = self.spelt_by_unrun_code(&absent, Role::Stored);
        for (key, is_always) in &expected {
            if absent.contains(&&**key) && !spelt.contains(&**key) {
                promises.never_returned.push(key.clone());
            } else if *is_always
                && self.subject.questions.lacking_results
                && !used.keys_in_unknown_objects.contains(&**key)
            {
                let mut exits = (0..closed.len()).filter(|&exit| closed[exit]);
                promises
                    .lacking
                    .extend(exits.find_map(|exit| self.lacking(exit, key)));
            }
        }
    }

    fn lacking(&mut self, exit: usize, name: &str) -> Option<Lacking> {
        let gives_it =
            |key: &str| key == name || ADDED_FOR_A_PATH.contains(&name) && PATH_KEYS.contains(&key);
        let keys = &self.trace.result_keys;
        let own = keys[keys.partition_point(|key| key.exit < exit)..].iter();
        let present = own
            .take_while(|key| key.exit == exit)
            .filter(|key| key.key.as_str().is_some_and(gives_it))
            .fold(Cond::NEVER, |any, key| self.logic.or(any, key.present));
        let exit = self.trace.exits[exit];
        let without = self.logic.and(exit.paths, !present);
        let mode = self.mode_that_shows(without)?;
        let failures = self.failures(mode, usize::MAX, Avoiding::All);
        Some(Lacking {
            key: name.to_owned(),
            in_check_mode: mode == Mode::Check,
            when: self.needed_for(without.half(mode), &failures),
            trail: self.trail(exit.here, &format!("succeeds without `{name}`")),
        })
    }

    /// A mode in which a successful run can be shown to take these paths, the real run first.
    fn mode_that_shows(&mut self, paths: Cond) -> Option<Mode> {
        let modes = [Mode::Real, Mode::Check].into_iter();
        modes.filter(|_| !paths.is_never()).find(|&mode| {
            let failures = self.failures(mode, usize::MAX, Avoiding::All);
            (self.shown(paths.half(mode), &failures, is_doubtful)).is_some()
        })
    }

    pub(super) fn diff(&mut self, is_complete: bool) -> Diff {
        let used = &self.trace.used;
        if used.diffs.is_empty() {
            let is_never = is_complete
                && !used.keys_in_unknown_objects.contains(DIFF_KEY)
                && self.subject.expected.diff() == Some(true)
                && (self.spelt_by_unrun_code(&[DIFF_KEY], Role::Stored)).is_empty();
            return if is_never { Diff::Never } else { Diff::Unknown };
        }
        let shown = (used.diffs.iter()).find(|diff| self.mode_that_shows(diff.1).is_some());
        shown.map_or(Diff::Unknown, |&(key, _)| {
            Diff::Returned(self.place_outside_models(self.trace.result_keys[key].here))
        })
    }
}
