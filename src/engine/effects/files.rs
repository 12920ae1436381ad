//! Judges the calls that open, test or change files.

use super::dispatch::{Invocation, origin_flags};
use super::ruling::Deed;
use crate::behaviour::GapKind;
use crate::engine::domain::{Arguments, Flags, Identity, Passage, Sort, Unknown, Val};
use crate::engine::limits;
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::{Machine, Purpose};
use crate::library::{Call, Does, FileKind, Ruling};

/// The argument for a parameter of a described call.
pub fn argument<'a>(call: &Call, arguments: &Arguments<'a>, name: &str) -> Option<Val<'a>> {
    let position = call
        .parameters
        .iter()
        .position(|parameter| parameter == name);
    arguments.named(name).or_else(|| arguments.at(position?))
}

/// What a described call acts on: the parameters that the data names, or else its first argument.
pub fn subjects<'a>(call: &Call, invocation: &Invocation<'a, '_>) -> Vec<Val<'a>> {
    let Invocation {
        callee, arguments, ..
    } = *invocation;
    let named = |name: &String| match name.as_str() {
        "self" => callee.parent.map(Val::Unknown),
        name => argument(call, arguments, name),
    };
    match (&call.on[..], call.parameters.first()) {
        ([], Some(first)) => named(first).into_iter().collect(),
        ([], None) => arguments.values().take(1).collect(),
        (names, _) => names.iter().filter_map(named).collect(),
    }
}

/// Under which the path is kept that a call such as `glob` was given.
pub fn listing_key(listing: Identity) -> u64 {
    listing.with(Identity::of("listing")).likeness
}

impl<'a> Machine<'a> {
    /// Whether the function that is running, or its caller, is named like a logger's.
    fn is_inside_a_logger(&self) -> bool {
        let calls = self.here.calls();
        let mut own: Vec<_> = calls
            .filter(|call| !self.library.is_model(call.function.outer.program()))
            .collect();
        own.dedup_by(|a, b| std::ptr::eq(a.function, b.function));
        own.iter().take(2).any(|call| {
            let class = call.receiver.class();
            self.library.is_about_logging(call.function.name())
                || class.is_some_and(|class| self.library.is_about_own_log(class.name))
        })
    }

    /// `logout` removes the file in which the module keeps its token between tasks.
    fn is_logging_in_or_out(&self) -> bool {
        let mut callers = self.here.calls().take(2);
        callers.any(|call| self.library.logs_in_or_out(call.function.name()))
    }

    /// What writing to this file does. A path that is only known at run time may be a log, if its
    /// option or the function that writes to it is named so.
    fn judge_file(&mut self, file: Val<'a>, appends: bool) -> Ruling {
        if matches!(file, Val::None | Val::Unbound | Val::Int(_)) {
            return Ruling::READS;
        }
        // What `glob` found is of the same kind as its pattern, and a folder as the file in it.
        let origins = std::iter::successors(Some(file), |file| match file {
            Val::Unknown(found) => std::iter::successors(Some(*found), |part| part.parent)
                .find_map(|whole| self.path_texts.get(&listing_key(whole.identity)).copied()),
            _ => None,
        });
        let listed = origins.take(limits::VALUE_DEPTH as usize).last();
        let (taint, path) = (self.taint(file), self.known_text(listed.unwrap_or(file)));
        let kind = self.library.file_kind(&path);
        if kind != FileKind::Lasting {
            return kind.written(appends);
        }
        let options = self.options.iter().enumerate();
        let (logs, others): (Vec<_>, Vec<_>) = options
            .filter(|(index, _)| taint.options.contains(*index))
            .partition(|(_, option)| self.library.is_about_logging(option.name));
        let is_logger = self.is_inside_a_logger();
        if !logs.is_empty() && others.is_empty() || is_logger && !path.starts_with('/') {
            FileKind::Log.written(appends)
        } else if is_logger {
            Ruling::MAY_WRITE
        } else if self.is_logging_in_or_out()
            || taint.has(Flags::LOST)
            || !logs.is_empty() && appends
        {
            Ruling::UNKNOWN
        } else {
            Ruling::WRITES
        }
    }

    /// The current paths, by what writing to these files does on them.
    fn judge_files(&mut self, files: &[Val<'a>], appends: bool) -> Vec<(Cond, Ruling)> {
        let mut found: Vec<(Cond, Ruling)> = Vec::new();
        let before = self.path;
        for &file in files {
            for (paths, case) in self.cases_on(before, file, false) {
                self.path = paths;
                let ruling = self.judge_file(case, appends);
                match found.iter_mut().find(|earlier| earlier.1 == ruling) {
                    Some(earlier) => earlier.0 = self.logic.or(earlier.0, paths),
                    None => found.push((paths, ruling)),
                }
            }
            self.path = before;
        }
        found
    }

    /// `most` is what the call does to a file that lasts.
    fn note_file_write(&mut self, files: &[Val<'a>], appends: bool, most: Ruling, deed: Deed) {
        // Check mode may have a copy of its own to work on.
        let mut is_another = Formula::FALSE;
        for &file in files {
            if self.path.has_both_modes()
                && file.is_modal()
                && let taint = self.taint(file)
                && taint.has(Flags::MODE)
            {
                let parted = self.where_modes_part(taint);
                is_another = self.logic.any(is_another, parted);
            }
        }
        for (paths, ruling) in self.judge_files(files, appends) {
            if ruling == Ruling::UNKNOWN {
                let why = "whose file may be a log, a lock or a draft of the module's own";
                self.note_doubt(GapKind::SuspectedWrite, paths, deed, why);
                continue;
            }
            let why = "for which check mode has another path";
            self.note_unless(paths, is_another, why, (ruling.at_most(most), deed));
        }
    }

    /// Gives the flags that the open file gains.
    pub fn judge_open(&mut self, call: &Call, invocation: &Invocation<'a, '_>) -> Flags {
        let Some(&file) = subjects(call, invocation).first() else {
            return Flags::NONE;
        };
        let mut gained = Flags::NONE;
        let parameter = if call.has_numeric_mode() {
            "flags"
        } else {
            "mode"
        };
        let mode = argument(call, invocation.arguments, parameter).unwrap_or(Val::None);
        let before = self.path;
        for (paths, mode) in self.cases_on(before, mode, true) {
            self.path = paths;
            let letters = mode.prefix().split([':', '|']).next().unwrap_or_default();
            if letters.contains(['w', 'a', 'x']) || self.taint(mode).has(Flags::WRITING) {
                self.note_file_write(&[file], letters.contains('a'), Ruling::WRITES, Deed::Open);
            } else if letters.contains('+') {
                // Only a write to it counts, but `json.dump` may make that out of sight.
                for (paths, ruling) in self.judge_files(&[file], false) {
                    if ruling == Ruling::WRITES {
                        gained = Flags::WRITING;
                    }
                    if !ruling.reads() {
                        let why = "which is open for update";
                        self.note_doubt(GapKind::SuspectedWrite, paths, Deed::Rewrite, why);
                    }
                }
            } else if letters.is_empty() && !call.has_numeric_mode() && !mode.is_constant() {
                let deed = Deed::Call(invocation.callee.name);
                self.note_file_write(&[file], false, Ruling::UNKNOWN, deed);
            }
        }
        self.path = before;
        let is_volatile =
            self.purpose == Purpose::Facts && self.library.is_volatile_path(&self.known_text(file));
        gained | origin_flags(None, is_volatile)
    }

    pub fn test_existence(
        &mut self,
        invocation: &Invocation<'a, '_>,
        plain: Unknown<'a>,
    ) -> Val<'a> {
        let taint = self.through(
            plain.taint.without(Flags::TEMPORARY),
            Passage::Call(plain.name),
            Flags::HOST,
        );
        let mut answer = self.observed(Unknown { taint, ..plain });
        let Some(path) = invocation
            .arguments
            .at(0)
            .filter(|_| self.purpose == Purpose::Effects)
        else {
            return answer;
        };
        let lies_inside = |mut inner: Val<'a>| {
            while let Val::Text(&(start, end)) = inner {
                if start.is(path) {
                    return end.prefix().starts_with('/');
                }
                inner = start;
            }
            false
        };
        if let Some(&(_, found)) = self
            .trace
            .looked_for
            .iter()
            .rev()
            .find(|earlier| lies_inside(earlier.0))
        {
            let is_found = self.truth(found);
            answer = self.choice(is_found, Val::Bool(true), answer);
        }
        self.trace.looked_for.push((path, answer));
        answer
    }

    pub fn judge_write(&mut self, call: &'a Call, invocation: &Invocation<'a, '_>) {
        let callee = invocation.callee;
        let deed = Deed::Call(match callee.sort {
            Sort::Library(node) if node.path().split('.').count() <= 2 => {
                node.path().trim_start_matches("builtins.")
            }
            _ => callee.name,
        });
        let ruling = match callee.sort {
            _ if call.does == Does::MayWrite => Ruling::MAY_WRITE,
            Sort::Client | Sort::Reply if !call.files => Ruling::WRITES_BY_NAME,
            _ => Ruling::WRITES,
        };
        let before = self.path;
        let oldest = self.subject.oldest_ansible;
        match call.honours_check_mode_from {
            None if call.honours_check_mode => self.path.check = Formula::FALSE,
            Some(first) if oldest.is_none_or(|oldest| oldest >= first) => {
                if oldest.is_none() {
                    let (major, minor) = first;
                    let why =
                        format!("which honours check mode only from ansible-core {major}.{minor}");
                    self.note_doubt(GapKind::SuspectedWrite, before, deed, &why);
                }
                self.path.check = Formula::FALSE;
            }
            _ => {}
        }
        if call.files && !self.path.is_never() {
            let mut files = subjects(call, invocation);
            // `extractall()` writes to the working folder.
            if files.is_empty() && !call.parameters.is_empty() && call.on.is_empty() {
                files.push(Val::Str("."));
            }
            if files.is_empty() {
                self.note_ruling(self.path, Ruling::UNKNOWN, deed);
            }
            self.note_file_write(&files, false, ruling, deed);
        } else {
            let mut paths = self.path;
            let mut invocation = *invocation;
            let switch = call.dry_run_unless.as_deref();
            // Another class's method of that name may take something else in that position.
            if let Some(name) = switch
                && let Some(switch) = argument(call, invocation.arguments, name)
                && let is_on = self.truth(switch)
                && (is_on.depends_on_mode() || invocation.arguments.named(name).is_some())
            {
                let dry;
                (paths, dry) = self.split_of(paths, is_on);
                self.note_ruling(dry, Ruling::READS_BY_NAME, deed);
                // `commit=module.check_mode` is understood, and is a fault.
                invocation.is_told &= !is_on.depends_on_mode();
            }
            if ruling != Ruling::WRITES {
                let only_fetches = self.where_it_only_fetches(invocation.arguments);
                let fetching;
                (fetching, paths) = self.split_of(paths, only_fetches);
                self.note_ruling(fetching, Ruling::READS_BY_NAME, deed);
            }
            self.note_invoked(&invocation, paths, ruling, deed);
        }
        self.path = before;
    }
}
