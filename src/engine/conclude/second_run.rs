//! The answers that a summary may have hidden or made up. A second run, which follows every call,
//! settles them. Each is settled by itself, so that asking for one cannot change another.

use super::Inquiry;
use crate::behaviour::{Behaviour, GapKind};
use crate::engine::domain::{Flags, Val};
use crate::engine::trace::DIFF_KEY;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Doubts {
    /// A crash or a wrong `changed` may rest on a result that the helper never gives.
    faults: bool,
    /// So may a write without a report.
    unreported_writes: bool,
    /// The helper may have made keys of the result, or have read an option that looks unread.
    results: bool,
    unread_options: bool,
}

impl Inquiry<'_, '_> {
    pub(super) fn has_summaries(&self) -> bool {
        let mut gaps = self.trace.gaps.iter();
        gaps.any(|gap| gap.kind == GapKind::Summarised)
    }

    /// Also withdraws the claim that an option is unread, which only a second run can make.
    pub fn doubts_from_summaries(&self, behaviour: &mut Behaviour) -> Option<Doubts> {
        if !self.has_summaries() {
            return None;
        }
        let promises = &mut behaviour.promises;
        let is_hidden = |key: Val| match key {
            Val::Unknown(part) => part.taint.has(Flags::SUMMARISED),
            Val::Str(DIFF_KEY) if self.trace.used.is_recorded => {
                self.subject.expected.diff() == Some(false)
            }
            _ => false,
        };
        let mut keys = self.trace.result_keys.iter();
        let doubts = Doubts {
            faults: !behaviour.crashes.is_empty() || !behaviour.wrong_changed.is_empty(),
            unreported_writes: !promises.unreported_writes.is_empty(),
            results: keys.any(|key| is_hidden(key.key)),
            unread_options: promises.unread_options.iter().flatten().next().is_some(),
        };
        if doubts.unread_options {
            promises.unread_options = None;
        }
        Some(doubts).filter(|&doubts| doubts != Doubts::default())
    }

    /// Puts this run's answers in the place of the doubtful ones. Where a question is too hard
    /// without summaries, the first answer stands.
    pub fn settle(&mut self, doubts: Doubts, behaviour: &mut Behaviour) {
        if doubts.faults {
            let mut open = Vec::new();
            let (crashes, crashed) = self.crashes(&mut open);
            let wrong_changed = self.wrong_changed(&crashed, &mut open);
            if open.is_empty() {
                (behaviour.crashes, behaviour.wrong_changed) = (crashes, wrong_changed);
            }
        }
        if (Doubts {
            faults: false,
            ..doubts
        }) == Doubts::default()
        {
            return;
        }
        let results = self.results();
        if !self.trace.used.is_recorded {
            return behaviour.results = results;
        }
        let mut gaps = self.gaps();
        gaps.extend(self.gap_at_the_end());
        let (promises, first) = (self.promises(&results, &gaps), &mut behaviour.promises);
        if doubts.results {
            (behaviour.results, *first) = (results, promises);
            return;
        }
        if doubts.unreported_writes {
            first.unreported_writes = promises.unreported_writes;
        }
        if doubts.unread_options {
            first.unread_options = promises.unread_options;
        }
    }
}
