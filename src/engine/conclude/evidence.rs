//! Places and trails. The models of Ansible's own code are no place that a user could look at.

use std::ptr;

use super::Inquiry;
use crate::behaviour::{Step, Trail};
use crate::engine::domain::{Call, Here, Link, Passage, Site, Taint};
use crate::source::{Place, Span};
use crate::syntax::ir::Program;

/// Characters of source that a message quotes.
const QUOTED: usize = 40;

impl<'a> Inquiry<'_, 'a> {
    pub(super) fn is_model(&self, program: &Program) -> bool {
        self.library.is_model(program)
    }

    pub(super) fn place(&self, site: Site<'a>) -> Place {
        let entry = self
            .subject
            .code
            .or(self.subject.action)
            .filter(|_| self.is_model(site.program));
        match entry {
            Some(entry) => entry.program.source.place(Span::default()),
            None => site.program.source.place(
                site.expr
                    .map(|expr| site.program.span(expr))
                    .unwrap_or_default(),
            ),
        }
    }

    pub(super) fn place_outside_models(&self, here: Here<'a>) -> Place {
        self.place(here.outside_models(self.library).site)
    }

    /// The innermost place on the way to `here` that is not on the way to `other`.
    pub(super) fn where_it_parts(&self, here: Here<'a>, other: Here<'a>) -> Option<Place> {
        let is_shared = |site| other.outwards().any(|other| other.site == site);
        let is_inside = |call: &Call<'a>| {
            other
                .calls()
                .any(|other| ptr::eq(other.function, call.function))
        };
        let own = here
            .outwards()
            .filter(|here| !self.is_model(here.site.program) && !is_shared(here.site));
        // Two places in a helper that both go through do not show the guard.
        let parting = own.min_by_key(|here| here.call.is_none_or(is_inside))?;
        Some(self.place(parting.site))
    }

    pub(super) fn quote(&self, site: Site<'a>) -> String {
        let span = site
            .expr
            .map(|expr| site.program.span(expr))
            .unwrap_or_default();
        let code = site
            .program
            .source
            .text
            .get(span.range())
            .unwrap_or_default();
        let short: String = code
            .chars()
            .take_while(|letter| !matches!(letter, '\r' | '\n'))
            .take(QUOTED)
            .collect();
        if short.len() < code.len() {
            short + "…"
        } else {
            short
        }
    }

    /// The calls that lead here, but for those that `earlier` is inside too and the call of `main`.
    fn calls_to(&self, here: Here<'a>, earlier: Option<Here<'a>>) -> Trail {
        let is_new = |call: &&_| {
            !earlier.is_some_and(|earlier| earlier.calls().any(|other| ptr::eq(other, *call)))
        };
        let shown = here.calls().take_while(is_new).filter(|call| {
            let is_start = call.from.call.is_none()
                && ptr::eq(call.from.site.program, call.function.outer.program());
            !is_start
                && call.from.site.expr.is_some()
                && !self.is_model(call.from.site.program)
                && !self.is_model(call.function.outer.program())
        });
        let mut trail: Trail = shown
            .map(|call| Step {
                place: self.place(call.from.site),
                note: format!("calls `{}`", call.function.name()),
            })
            .collect();
        trail.reverse();
        trail
    }

    pub(super) fn trail(&self, here: Here<'a>, note: &str) -> Trail {
        let mut trail = Trail::new();
        self.extend_trail(&mut trail, None, here, note.to_owned());
        trail
    }

    pub(super) fn extend_trail(
        &self,
        trail: &mut Trail,
        earlier: Option<Here<'a>>,
        here: Here<'a>,
        note: String,
    ) {
        let here = here.outside_models(self.library);
        let last = Step {
            place: self.place(here.site),
            note,
        };
        trail.extend(
            self.calls_to(here, earlier)
                .into_iter()
                .filter(|call| call.place != last.place),
        );
        if trail.last().is_none_or(|step| step.place != last.place) {
            trail.push(last);
        }
    }

    /// How the part of a taint that `wanted` picks came to be, from its source on.
    pub(super) fn way_of(
        &self,
        mut taint: Taint<'a>,
        wanted: impl Fn(Taint<'a>) -> bool,
        note: impl Fn(Passage<'a>, usize) -> String,
    ) -> Trail {
        /// Steps that say more than they cost to read.
        const SHOWN: usize = 4;
        let mut passages = Vec::new();
        while let Some(link) = self.trace.last_link(taint) {
            taint = match *link {
                Link::Both(first, second) => {
                    if wanted(first) {
                        first
                    } else {
                        second
                    }
                }
                Link::Through {
                    from,
                    passage,
                    here,
                } => {
                    passages.push((passage, here));
                    from
                }
            };
            if !wanted(taint) {
                break;
            }
        }
        let (mut trail, mut earlier) = (Trail::new(), None);
        for (position, (passage, here)) in passages.into_iter().rev().take(SHOWN).enumerate() {
            self.extend_trail(&mut trail, earlier, here, note(passage, position));
            earlier = Some(here);
        }
        trail
    }

    pub(super) fn exit_places(&self) -> Vec<Place> {
        let own = self
            .subject
            .code
            .filter(|_| self.subject.action.is_none() || !self.trace.relayed_exits.is_empty())
            .or(self.subject.action);
        let ends = self
            .trace
            .exits
            .iter()
            .map(|exit| exit.here)
            .chain(self.trace.relayed_exits.iter().map(|exit| exit.0));
        let in_own_file = |here: Here<'a>| {
            here.outwards()
                .find(|here| own.is_some_and(|own| ptr::eq(own.program, here.site.program)))
        };
        let mut places: Vec<_> = ends
            .filter_map(in_own_file)
            .map(|here| self.place(here.site))
            .collect();
        places.sort();
        places.dedup();
        places
    }
}
