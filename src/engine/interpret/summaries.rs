//! Stands in for the rest of a costly call that only computes, such as one that compares two large
//! dictionaries. Its result is unknown, and the same for the same arguments.

use smallvec::SmallVec;

use crate::behaviour::GapKind;
use crate::engine::domain::{Arguments, Call, Entry, Flags, Identity, Object, Unknown, Val};
use crate::engine::machine::{Machine, Purpose, Stored};

/// Levels of an argument in which what the call may have stored is made unknown.
const UNSETTLED_DEPTH: u32 = 2;

impl<'a> Machine<'a> {
    /// What the running call may store, if nothing else can come of it but its result.
    pub fn summary_of(&mut self, call: &Call<'a>) -> Option<Stored<'a>> {
        let Call {
            function, frame, ..
        } = *call;
        let slots = frame.slots[..function.scope.parameters.len()].iter();
        let parameters: SmallVec<[_; 6]> = slots.map(std::cell::Cell::get).collect();
        let is_active = |value: &Val| matches!(value, Val::Function(_) | Val::Bound(_));
        // The rest of the run goes by the argument spec, and by what a constructor stores. A model
        // is the meaning of an operator or a call, a generator may be running a `with`, and
        // the run must not go on after `handle_error`.
        let is_needed_in_full = self.purpose == Purpose::Facts
            || self.defining > 0
            || self.trace.declarations.is_empty()
            || function.name() == "__init__"
            || self.library.is_model(function.outer.program())
            || function.scope.yields && !self.with_bodies.is_empty()
            || parameters.iter().any(is_active)
            || self.library.is_about_failing(function.name());
        if is_needed_in_full {
            return None;
        }
        self.defining += 1;
        let stored = self.fuelled(None, 0, |machine| machine.inert(function, &parameters, 0));
        self.defining -= 1;
        stored.0
    }

    pub(super) fn summarised(
        &mut self,
        call: &Call<'a>,
        arguments: &Arguments<'a>,
        stored: Stored<'a>,
    ) -> Val<'a> {
        let name = call.function.name();
        self.note_gap_of(GapKind::Summarised, "the values that are computed in", name);
        let given: SmallVec<[_; 6]> = arguments.values().chain([call.receiver]).collect();
        let (identity, taint) = self.sources(Identity::of(name), given.iter().copied());
        let taint = taint
            .without(Flags::ENVIRONMENT)
            .with(Flags::HOST | Flags::SUMMARISED);
        for value in given.into_iter().filter(|_| !stored.is_empty()) {
            if let Val::Object(object) = self.settled(value) {
                self.unsettle(
                    object,
                    stored,
                    Unknown::data(identity, taint),
                    UNSETTLED_DEPTH,
                );
            }
        }
        self.may_raise(taint);
        self.observed(Unknown::data(identity, taint))
    }

    /// Makes unknown what a call that was not run may have stored into an object.
    fn unsettle(
        &mut self,
        object: &'a Object<'a>,
        stored: Stored<'a>,
        cause: Unknown<'a>,
        depth: u32,
    ) {
        let part = |machine: &Self, name: &str| {
            machine.unknown(Unknown {
                identity: cause.identity.with(Identity::of((name, object.serial))),
                ..cause
            })
        };
        if object.is_params.get() {
            return;
        }
        if object.class().is_none() && stored.contains(&None) {
            let (key, value) = (
                if object.is_keyed() {
                    part(self, "key")
                } else {
                    Val::Unbound
                },
                part(self, ""),
            );
            let present = self.truth(value);
            self.add(
                object,
                Entry {
                    present,
                    many: true,
                    ..self.entry(key, value)
                },
            );
        }
        for entry in self.entries(object) {
            let Some(name) = entry
                .key
                .as_str()
                .filter(|&name| stored.contains(&Some(name)))
            else {
                continue;
            };
            match entry.value {
                Val::Object(inner) if depth > 0 => self.unsettle(inner, stored, cause, depth - 1),
                Val::None => {
                    let value = part(self, name);
                    self.add(object, Entry { value, ..entry });
                }
                // What was true stays so: such a flag is only ever set.
                old => {
                    let new = part(self, name);
                    let is_set = self.truth(new);
                    let value = self.choice(is_set, new, old);
                    self.add(object, Entry { value, ..entry });
                }
            }
        }
    }
}
