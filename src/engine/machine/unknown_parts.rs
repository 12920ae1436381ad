//! The parts of unknown values. What is stored into one goes to an overlay of it.

use super::{Machine, Purpose};
use crate::engine::domain::{
    Entry, Flags, Identity, Kind, Object, Sort, Taint, Unknown, VALUE, Val,
};
use crate::engine::logic::Cond;
use crate::syntax::ir::Container;

impl<'a> Machine<'a> {
    #[inline]
    pub fn overlay(&self, unknown: &Unknown<'a>) -> Option<&'a Object<'a>> {
        if self.overlays.is_empty() {
            None
        } else {
            self.overlays.get(&unknown.identity.exact).copied()
        }
    }

    pub fn overlay_to_change(&mut self, unknown: &'a Unknown<'a>) -> &'a Object<'a> {
        if let Some(overlay) = self.overlay(unknown) {
            return overlay;
        }
        let overlay = self.object_born(Kind::Container(Container::Dict), Cond::ALWAYS);
        self.overlays.insert(unknown.identity.exact, overlay);
        if matches!(unknown.sort, Sort::Library(_)) && unknown.taint.has(Flags::ENVIRONMENT) {
            self.environment = Some(overlay);
        }
        // A change to a part is a change to the whole.
        if let Some(whole) = unknown.parent.filter(|_| {
            self.purpose == Purpose::Facts && matches!(unknown.sort, Sort::Data | Sort::Reply)
        }) {
            let entry = self.entry(Val::Unbound, Val::Object(overlay));
            self.overlay_to_change(whole)
                .entries
                .borrow_mut()
                .push(entry);
        }
        overlay
    }

    /// Notes that an unknown value was changed in a way that depends on `by` and on the path.
    pub fn note_change(&mut self, unknown: &'a Unknown<'a>, by: Val<'a>) {
        if self.purpose == Purpose::Facts {
            let overlay = self.overlay_to_change(unknown);
            self.add(overlay, self.entry(Val::Unbound, by));
        }
    }

    /// A method whose result is not read was called for what it does to its object, as a parser's
    /// `read` is.
    pub fn note_told(&mut self, object: &'a Unknown<'a>, method: &str, result: Val<'a>) {
        if self.purpose != Purpose::Facts
            || self.discarded != Some(self.here.site)
            || object.is_import()
            || matches!(object.sort, Sort::Client) && !self.library.leaves_its_answer(method)
        {
            return;
        }
        let (identity, taint) = self.sources(Identity::of("told"), [result]);
        let taint = taint.without_options(
            self.roles.tuning | self.roles.secret | self.roles.address | self.roles.written,
        );
        let told = self.data(identity, taint);
        self.note_change(object, told);
    }

    /// Any element, key or value of an unknown value.
    pub fn element_of(&mut self, whole: &'a Unknown<'a>, name: &'static str) -> Val<'a> {
        self.trace.usage.may_read_any_option |= matches!(whole.sort, Sort::Arguments);
        let mut taint = self.taint_of_parts(whole);
        if matches!(whole.sort, Sort::Option(_)) && self.purpose == Purpose::Effects {
            taint = taint.with(Flags::NESTED);
        }
        self.unknown(Unknown {
            taint,
            name,
            ..whole.part(Identity::of(name))
        })
    }

    /// What any part of an unknown value may depend on.
    pub fn taint_of_parts(&mut self, whole: &'a Unknown<'a>) -> Taint<'a> {
        let mut taint = whole.taint;
        // What is stored under a constant key is listed by itself.
        for entry in self
            .overlay(whole)
            .map(|overlay| self.entries(overlay))
            .unwrap_or_default()
        {
            if !entry.key.is_constant() {
                let added = self.container_of(Container::Dict, [entry]);
                let added = self.taint(added);
                taint = self.join(taint, added);
            }
        }
        taint
    }
}

impl<'a> Entry<'a> {
    /// The unknown mapping that this entry stands for all the entries of.
    pub fn spread(&self) -> Option<&'a Unknown<'a>> {
        match (self.key, self.value) {
            (
                Val::Unknown(Unknown {
                    name: "element", ..
                }),
                Val::Unknown(Unknown {
                    name: VALUE,
                    parent,
                    ..
                }),
            ) if self.many => *parent,
            _ => None,
        }
    }
}

impl<'a> Unknown<'a> {
    /// Whether it is a library itself, and nothing that one has made.
    pub fn is_import(&self) -> bool {
        self.truthy && self.parent.is_none() && self.taint.flags.is_import()
    }

    pub fn part(&'a self, which: Identity) -> Self {
        let sort = match self.sort {
            Sort::Client | Sort::Reply => Sort::Reply,
            Sort::Foreign => Sort::Foreign,
            Sort::Data | Sort::Option(_) | Sort::Arguments | Sort::Library(_) => Sort::Data,
        };
        Self {
            sort,
            parent: Some(self),
            ..Unknown::data(self.identity.with(which), self.taint)
        }
    }
}
