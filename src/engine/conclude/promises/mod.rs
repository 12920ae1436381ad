//! What the module reads, returns and runs.

mod changes;
mod options;
mod results;
mod unrun;

use std::collections::BTreeMap;

use super::Inquiry;
use crate::behaviour::{Gap, GapKind, Named, ProgramRun, Promises};
use crate::engine::domain::{Flags, Test};

/// What a summarised helper gives may be a constant, so no finding rests on a test of it.
fn is_doubtful(test: &Test) -> bool {
    test.is_doubtful() || test.taint.has(Flags::SUMMARISED)
}

impl Inquiry<'_, '_> {
    pub(super) fn promises(&mut self, results: &[(Named, bool)], gaps: &[Gap]) -> Promises {
        // A call of which only the effect is in doubt hides no code of the module's own, and
        // nor does a question that was left open.
        let is_whole = gaps.iter().all(|gap| {
            matches!(
                gap.kind,
                GapKind::SuspectedWrite
                    | GapKind::UndecidedCall
                    | GapKind::OpenQuestion
                    | GapKind::Summarised
                    | GapKind::JudgedByName
            )
        });
        let closed = self.closed_exits();
        let has_every_exit = is_whole && !self.trace.used.may_end_elsewhere;
        let is_complete = has_every_exit && !closed.contains(&false);
        let mut promises = Promises {
            stray_options: self.stray_options(),
            returned: self.returned(results, has_every_exit),
            diff: self.diff(is_complete),
            programs: self.programs_run(),
            ..Promises::default()
        };
        let questions = self.subject.questions;
        if is_whole && questions.unread_options {
            promises.unread_options = self.unread_options();
        }
        if has_every_exit && closed.contains(&true) {
            self.find_expected(&closed, is_complete, &mut promises);
            if questions.unreported_writes {
                promises.unreported_writes = self.unreported_writes(&closed);
            }
        }
        promises
    }

    fn programs_run(&self) -> Vec<ProgramRun> {
        let usage = &self.trace.usage;
        let mut programs = BTreeMap::new();
        for command in &usage.commands {
            let place = || self.place_outside_models(command.here);
            let run = programs
                .entry(command.program)
                .or_insert_with(|| ProgramRun {
                    program: Named {
                        name: command.program.to_owned(),
                        place: place(),
                    },
                    is_parsed: false,
                    parsed_without_locale: None,
                });
            if usage.outputs.get(&command.output) == Some(&true) {
                run.is_parsed = true;
                if !command.has_locale {
                    run.parsed_without_locale.get_or_insert_with(place);
                }
            }
        }
        programs.into_values().collect()
    }
}
