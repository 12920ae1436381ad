//! Puts what a call does on record. Every judgement of a call passes through here, so that none
//! can clear a write without leaving a mark.

use super::dispatch::Invocation;
use crate::behaviour::GapKind;
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::{Machine, Purpose};
use crate::engine::trace::{Certainty, Means, Unfollowed};
use crate::library::{Ground, Judgement, Ruling};

/// What was judged.
#[derive(Clone, Copy)]
pub enum Deed<'d> {
    Call(&'d str),
    /// A method that carries any operation, and the operation: `send` with `delete_volume`.
    Dispatch(&'d str, &'d str, Means),
    /// A client's `put` or `post`, which may or may not speak HTTP.
    NamedRequest(&'d str),
    Request(&'d str),
    Command(&'d str),
    Statement(&'d str),
    Open,
    Rewrite,
}

impl Deed<'_> {
    /// Completes "the module ...".
    fn action(self) -> (String, Means) {
        match self {
            Self::Call("") => (
                "calls something that it picks at run time".to_owned(),
                Means::Call,
            ),
            Self::Command("") => (
                "runs a command that it puts together".to_owned(),
                Means::Command,
            ),
            Self::Call(name) => (format!("calls `{name}`"), Means::Call),
            Self::NamedRequest(name) => (format!("calls `{name}`"), Means::Request),
            Self::Dispatch("", operation, means) => (format!("calls `{operation}`"), means),
            Self::Dispatch(name, operation, means) => {
                (format!("calls `{name}` with `{operation}`"), means)
            }
            Self::Request(method) => (format!("sends an HTTP {method} request"), Means::Request),
            Self::Command(name) => (format!("runs `{name}`"), Means::Command),
            Self::Statement(verb) => (format!("runs the SQL statement `{verb}`"), Means::Statement),
            Self::Open => ("opens a file for writing".to_owned(), Means::Open),
            Self::Rewrite => ("writes to a file".to_owned(), Means::Open),
        }
    }

    fn noun(self) -> String {
        match self {
            Self::Call("") => "a call of something that is picked at run time".to_owned(),
            Self::Command("") => "a command that is put together at run time".to_owned(),
            Self::Call(name) | Self::NamedRequest(name) => format!("the call `{name}`"),
            Self::Dispatch(name, operation, _) => format!("the call `{name}` with `{operation}`"),
            Self::Request(method) => format!("an HTTP {method} request"),
            Self::Command(name) => format!("the command `{name}`"),
            Self::Statement(verb) => format!("the SQL statement `{verb}`"),
            Self::Open | Self::Rewrite => "a write to a file".to_owned(),
        }
    }
}

impl<'a> Machine<'a> {
    pub fn note_ruling(&mut self, paths: Cond, ruling: Ruling, deed: Deed) {
        let certainty = match (ruling.judgement, ruling.ground) {
            _ if paths.is_never() => return,
            (Judgement::Reads, Ground::Library | Ground::Code) => return,
            (Judgement::Reads, Ground::Name) => {
                let why = "which is harmless if its name is right";
                return self.note_doubt(GapKind::JudgedByName, paths, deed, why);
            }
            (Judgement::Unknown, _) => {
                let (action, means) = deed.action();
                self.note_undecided(paths, means, &action);
                let before = std::mem::replace(&mut self.path, paths);
                self.note_gap(self.arena.alloc_str(&deed.noun()), "");
                self.path = before;
                return;
            }
            (Judgement::MayWrite, _) => Certainty::Suspected,
            (Judgement::Writes, Ground::Name) => Certainty::Named,
            (Judgement::Writes, _) => Certainty::Sure,
        };
        if let Deed::Call(name) = deed {
            return self.note_call(paths, certainty, name);
        }
        let (action, means) = deed.action();
        self.note_effect(paths, certainty, means, &action);
    }

    /// Notes a write of the real run, which on the paths `unsure` check mode may or may not make.
    /// Gives the paths that are left.
    pub fn note_unless(
        &mut self,
        paths: Cond,
        unsure: Formula,
        why: &str,
        (ruling, deed): (Ruling, Deed),
    ) -> Cond {
        if !ruling.may_write() {
            self.note_ruling(paths, ruling, deed);
            return paths;
        }
        let check = self.logic.all(paths.check, unsure);
        self.note_doubt(GapKind::SuspectedWrite, Cond { check, ..paths }, deed, why);
        let check = self.logic.all(paths.check, !unsure);
        self.note_ruling(Cond { check, ..paths }, ruling, deed);
        Cond { check, ..paths }
    }

    /// Notes what a call does, minding its arguments. `DryRun=True` asks it to change nothing. If
    /// any other argument depends on the mode, the call may or may not honour check mode.
    pub fn note_invoked(
        &mut self,
        invocation: &Invocation<'a, '_>,
        mut paths: Cond,
        ruling: Ruling,
        deed: Deed,
    ) -> Cond {
        // `sdk.enable_logging()` sets the package up, where `client.enable_logging(bucket)` writes.
        let callee = invocation.callee;
        let is_about_package = callee.parent.is_some_and(|package| package.is_import());
        let ruling = match ruling.ground {
            Ground::Name
                if ruling.may_write()
                    && is_about_package
                    && self.library.is_about_logging(callee.name) =>
            {
                Ruling::UNKNOWN
            }
            _ => ruling,
        };
        let mut is_told = invocation.is_told;
        for entry in &invocation.arguments.keyed {
            let name = entry.key.as_str().unwrap_or_default();
            if ruling.may_write() && self.library.is_dry_run_argument(name) {
                let is_on = self.truth(entry.value);
                let is_on = self.logic.and(is_on, entry.present);
                let dry;
                (dry, paths) = self.split_of(paths, is_on);
                self.note_ruling(dry, Ruling::READS_BY_NAME, deed);
                // `dry_run=not module.check_mode` is understood, and is a fault.
                is_told &= !is_on.depends_on_mode();
                // The helper that makes this call heeds the mode, so nothing may stand in for it.
                self.trace.consulted += u32::from(is_on.depends_on_mode());
            }
        }
        let why = "whose arguments depend on check mode";
        let told = match is_told && ruling.may_write() {
            true => self.where_modes_part(invocation.taint),
            false => Formula::FALSE,
        };
        self.note_unless(paths, told, why, (ruling, deed))
    }

    /// Notes why check mode is not proven harmless here. Unlike a call that is not followed, this
    /// says nothing about what the real run does.
    pub fn note_doubt(&mut self, kind: GapKind, paths: Cond, deed: Deed, why: &str) {
        if paths.check == Formula::FALSE || self.purpose == Purpose::Facts {
            return;
        }
        let phrase = bumpalo::format!(in self.arena, "{}, {}", deed.noun(), why);
        self.trace.gaps.push(Unfollowed {
            kind,
            paths,
            here: self.here,
            phrase: phrase.into_bump_str(),
            name: "",
        });
    }
}
