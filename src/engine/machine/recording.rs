//! Adds effects and gaps to the trace.

use super::Machine;
use crate::behaviour::GapKind;
use crate::engine::domain::{Flags, Here, Unknown, Val};
use crate::engine::logic::{Cond, Formula};
use crate::engine::trace::{Certainty, Effect, Means, Parting, Skipped, Unfollowed};
use crate::syntax::ir::Expr;

impl<'a> Machine<'a> {
    /// Notes a call or a command of which nothing is known.
    pub fn note_gap(&mut self, phrase: &'a str, name: &'a str) {
        self.note_gap_of(GapKind::UndecidedCall, phrase, name);
    }

    pub fn note_gap_of(&mut self, kind: GapKind, phrase: &'a str, name: &'a str) {
        self.trace.gaps.push(Unfollowed {
            kind,
            paths: self.path,
            here: self.here,
            phrase,
            name,
        });
        // What the real run does there may change the target, so later reads may differ.
        if self.path.depends_on_mode()
            && !matches!(
                kind,
                GapKind::JudgedByName | GapKind::LostValue | GapKind::Summarised
            )
        {
            self.note_skipped(self.path);
            self.trace.disturbances.push(Cond {
                check: Formula::FALSE,
                ..self.path
            });
        }
    }

    pub fn note_unresolved(&mut self, mut missing: &'a Unknown<'a>) {
        let name = missing.name;
        while let Some(parent) = missing.parent {
            missing = parent;
        }
        if missing.truthy && missing.taint.has(Flags::UNRESOLVED) && missing.name.contains('`') {
            if !self.trace.unresolved.contains(&missing.name) {
                self.trace.unresolved.push(missing.name);
            }
            let phrase = bumpalo::format!(in self.arena, "imported code, as {}", missing.name);
            let kind = match missing.name.starts_with("the collection") {
                true => GapKind::MissingCollection,
                false => GapKind::MissingCode,
            };
            self.note_gap_of(kind, phrase.into_bump_str(), "");
        } else {
            self.note_gap("what imported code gives, at", name);
        }
    }

    /// Notes that something unknown is computed from a value that differs between the modes.
    pub fn note_parting(&mut self, value: Val<'a>, paths: Cond) {
        let is_known = |last: &Parting<'a>| last.value.is(value) && last.paths == paths.check;
        if !self.trace.partings.last().is_some_and(is_known) {
            self.trace.partings.push(Parting {
                value,
                paths: paths.check,
                last_test: self.logic.newest_atom(),
            });
        }
    }

    fn note_skipped(&mut self, paths: Cond) {
        let paths = self.logic.all(paths.real, !paths.check);
        if paths != Formula::FALSE
            && self
                .trace
                .skipped
                .last()
                .is_none_or(|last| last.paths != paths)
        {
            let last_test = self.logic.newest_atom();
            self.trace.skipped.push(Skipped { paths, last_test });
        }
    }

    /// Notes a call or a command of which nothing is known, for the case that it is all that can
    /// explain a reported change.
    pub fn note_undecided(&mut self, paths: Cond, means: Means, action: &str) {
        let call = self.effect(paths, Certainty::Suspected, means, action);
        self.trace.undecided.push(call);
    }

    fn effect(&self, paths: Cond, certainty: Certainty, means: Means, action: &str) -> Effect<'a> {
        Effect {
            here: self.here,
            paths,
            certainty,
            means,
            action: self.arena.alloc_str(action),
            failures: self.trace.failures.len(),
            position: self.trace.effects.len(),
            last_test: self.logic.newest_atom(),
        }
    }

    pub fn note_effect(&mut self, paths: Cond, certainty: Certainty, means: Means, action: &str) {
        if paths.is_never() {
            return;
        }
        let effect = self.effect(paths, certainty, means, action);
        self.trace.effects.push(effect);
        self.note_skipped(paths);
        self.trace.disturbances.push(paths);
    }

    /// Notes a call of a client, at the place that names it: a wrapper that retries serves them all.
    pub fn note_call(&mut self, paths: Cond, certainty: Certainty, name: &str) {
        let names_it = |here: &Here| {
            let (program, site) = (here.site.program, here.site.expr);
            matches!(site.map(|call| program.expr(call)), Some(Expr::Call(callee, _))
                if matches!(program.expr(callee), Expr::Attr(_, method) if program.text(method) == name))
        };
        let inner = self.here;
        self.here = inner.outwards().find(names_it).unwrap_or(inner);
        let means = if name.starts_with("set") {
            Means::Setter
        } else {
            Means::Call
        };
        self.note_effect(paths, certainty, means, &format!("calls `{name}`"));
        self.here = inner;
    }
}
