//! Judges a command that a module runs.

use super::dispatch::{Invocation, origin_flags};
use super::files::subjects;
use super::ruling::Deed;
use super::text_shapes::Spellings;
use crate::behaviour::GapKind;
use crate::engine::domain::{Flags, Identity, Passage, Taint, Unknown, Val};
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::{Machine, Purpose};
use crate::library::{Call, FileKind, Launch, Line, Origin, Ran, Ruling};

/// The arguments with which `run_command` and `subprocess` take a shell, and standard input.
const SHELL: [&str; 2] = ["use_unsafe_shell", "shell"];
const INPUT: [&str; 3] = ["data", "input", "in_data"];

impl<'a> Machine<'a> {
    pub fn run_command(
        &mut self,
        call: &'a Call,
        invocation: &Invocation<'a, '_>,
        plain: Unknown<'a>,
    ) -> Val<'a> {
        let command = subjects(call, invocation)
            .first()
            .copied()
            .unwrap_or(Val::Unbound);
        self.trace.judged_texts += 1;
        let spellings = self.command_spellings(command, call.line);
        let mut runs = self.runs_of(call, invocation, &spellings);
        let gained = runs.iter().fold(
            origin_flags(call.origin.or(Some(Origin::Host)), call.volatile),
            |flags, (_, ran)| flags | origin_flags(ran.origin, ran.is_volatile),
        );
        let writes = runs.iter().any(|(_, ran)| ran.ruling.may_write());
        for program in runs.iter().flat_map(|(_, ran)| &ran.programs) {
            self.note_command(program, invocation.arguments, plain.identity);
        }
        merge_unnamed(&mut runs, |a, b| self.logic.or(a, b));
        let is_told = self.has_modal_surroundings(invocation);
        for (paths, ran) in &runs {
            self.note_run(*paths, ran, &spellings, is_told);
        }

        let mut taint = plain.taint.without(Flags::TEMPORARY);
        if let Some(environment) = self.environment.filter(|_| self.purpose == Purpose::Facts) {
            let set = self.taint(Val::Object(environment));
            let set = self.question_asked(set.only(Flags::NONE));
            taint = self.join(taint, set);
        }
        let connects =
            taint.options.meets(self.roles.secret) || Taint::of(gained).has(Flags::EXTERNAL);
        taint = if connects {
            self.question_asked(taint)
        } else {
            taint.without_options(self.roles.tuning)
        };
        if writes {
            return self.outcome(Unknown { taint, ..plain }, gained);
        }
        let taint = self.through(taint, Passage::Call(plain.name), gained);
        self.observed(Unknown { taint, ..plain })
    }

    /// What the command does for each way to spell it, and each script that it may be given.
    fn runs_of(
        &mut self,
        call: &Call,
        invocation: &Invocation<'a, '_>,
        spellings: &Spellings,
    ) -> Vec<(Cond, Ran)> {
        let named = |names: &[&str]| {
            names
                .iter()
                .find_map(|name| invocation.arguments.named(name))
        };
        let asks_for_shell = named(&SHELL).map_or(Cond::NEVER, |shell| self.truth(shell));
        let has_shell = call.line == Line::Shell || !asks_for_shell.is_never();
        let folder = named(&["cwd"]).map_or(FileKind::Lasting, |folder| {
            let path = self.known_text(folder);
            self.library.file_kind(&path)
        });
        let inputs = match named(&INPUT) {
            Some(input) => self.spellings(input).ways,
            None => vec![(self.path, String::new())],
        };
        let mut runs: Vec<(Cond, Ran)> = Vec::new();
        for (spelt, line) in &spellings.ways {
            for (given, input) in &inputs {
                let paths = match inputs.len() {
                    1 => *spelt,
                    _ => self.logic.and(*spelt, *given),
                };
                if paths.is_never() {
                    continue;
                }
                let input = Some(input.as_str()).filter(|input| !matches!(*input, "" | "None"));
                let launch = Launch {
                    has_shell,
                    input,
                    folder,
                };
                let mut ran = self.library.judge_command(line, launch);
                // A word that was left out may have asked for a dry run.
                if spellings.is_cut {
                    let fuller = self
                        .library
                        .judge_command(&(line.clone() + &spellings.left_out), launch);
                    ran.ruling = ran.ruling.at_most(fuller.ruling.and(Ruling::MAY_WRITE));
                }
                match runs.iter_mut().find(|earlier| earlier.1 == ran) {
                    Some(earlier) => earlier.0 = self.logic.or(earlier.0, paths),
                    None => runs.push((paths, ran)),
                }
            }
        }
        runs
    }

    /// Whether check mode gives the command another environment, such as `DRY_RUN=1`.
    fn has_modal_surroundings(&mut self, invocation: &Invocation<'a, '_>) -> bool {
        let keyed = invocation.arguments.keyed.iter();
        let others = keyed
            .filter(|entry| matches!(entry.key, Val::Str("environ_update" | "env" | "cwd")))
            .map(|entry| entry.value);
        self.sources(Identity::of(0), others).1.has(Flags::MODE)
    }

    fn note_run(&mut self, paths: Cond, ran: &Ran, spellings: &Spellings, is_told: bool) {
        let deed = Deed::Command(&ran.name);
        if ran.ruling.reads() && !ran.is_settled && (spellings.is_cut || spellings.has_lost_part) {
            let why = "some of whose words were not followed";
            self.note_doubt(GapKind::UndecidedCall, paths, deed, why);
        }
        // The library knows which flags ask a listed program for a dry run: `--quiet` does not.
        let unsure = match (is_told, ran.is_listed) {
            (true, _) => Formula::TRUE,
            (false, true) => spellings.hides_mode,
            (false, false) => self
                .logic
                .any(spellings.hides_mode, spellings.differs_by_mode),
        };
        let why = "which check mode runs in another way";
        // A line that starts with a flag has lost its program, and perhaps a dry-run flag too.
        let ruling = match ran.name.starts_with('-') {
            true => ran.ruling.at_most(Ruling::UNKNOWN),
            false => ran.ruling,
        };
        self.note_unless(paths, unsure, why, (ruling, deed));
    }
}

/// Where the program may also be one that is not known, the known one speaks for both: `install`
/// is no second write beside `pip install`.
fn merge_unnamed(runs: &mut Vec<(Cond, Ran)>, mut or: impl FnMut(Cond, Cond) -> Cond) {
    for index in (0..runs.len()).rev() {
        let short = &runs[index].1;
        let is_fuller = |(_, ran): &(Cond, Ran)| {
            let program = ran.name.strip_suffix(&short.name);
            short.ruling.may_write()
                && ran.ruling.may_write()
                && program.is_some_and(|program| program.ends_with(' '))
        };
        if let Some(fuller) = runs.iter().position(is_fuller) {
            runs[fuller].0 = or(runs[fuller].0, runs[index].0);
            runs.remove(index);
        }
    }
}
