//! The options that nothing reads, and the reads and tests that the argument spec contradicts.

use crate::behaviour::{GapKind, Named, Stray, StrayOption, UnreadOption};
use crate::engine::conclude::Inquiry;
use crate::engine::logic::Mode;
use crate::engine::trace::Unread;
use crate::syntax::ir::Role;

impl Inquiry<'_, '_> {
    pub(super) fn unread_options(&self) -> Option<Vec<UnreadOption>> {
        let unread = self.trace.used.unread.as_ref()?;
        // A summarised helper may read any option.
        let mut gaps = self.trace.gaps.iter();
        if !unread.is_empty() && gaps.any(|gap| gap.kind == GapKind::Summarised) {
            return None;
        }
        let names: Vec<_> = unread.iter().flat_map(|one| &one.names).copied().collect();
        let spelt = self.spelt_by_unrun_code(&names, Role::Read);
        let is_unread = |one: &&Unread| !one.names.iter().any(|name| spelt.contains(name));
        let describe = |one: &Unread| UnreadOption {
            option: Named {
                name: self.trace.options[one.index].name.to_owned(),
                place: self.place(self.trace.options[one.index].site),
            },
            is_spelt_there: one.is_spelt_there,
            serves_the_spec: one.serves_the_spec,
        };
        Some(unread.iter().filter(is_unread).map(describe).collect())
    }

    pub(super) fn stray_options(&mut self) -> Vec<StrayOption> {
        let mut strays: Vec<StrayOption> = Vec::new();
        for stray in &self.trace.used.strays {
            let is_same =
                |old: &StrayOption| old.option == stray.option && old.fault == stray.fault;
            // It may stand on the way to a failure, so no failure is avoided.
            let mut modes = [Mode::Real, Mode::Check].into_iter();
            if strays.iter().any(is_same) || !modes.any(|mode| self.meet(&[stray.paths.half(mode)]))
            {
                continue;
            }
            let verb = match stray.fault {
                Stray::Undeclared => "reads",
                Stray::Compared { .. } => "tests",
            };
            strays.push(StrayOption {
                option: stray.option.to_owned(),
                fault: stray.fault.clone(),
                trail: self.trail(stray.here, &format!("{verb} `{}`", stray.option)),
            });
        }
        strays
    }
}
