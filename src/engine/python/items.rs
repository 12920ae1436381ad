//! Subscripts and slices.

use crate::engine::domain::{Entry, Flags, Identity, Kind, Object, Sort, Unknown, Val};
use crate::engine::interpret::crashes::is_set_in_one_mode;
use crate::engine::limits;
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::{Machine, Purpose};
use crate::engine::trace::Slip;
use crate::syntax::ir::Container;

/// The name behind `page[0]`, or behind `items, meta = page`, where `page` is a `NamedTuple`.
fn field_at<'a>(instance: &Object<'a>, key: Val) -> Option<&'a str> {
    let (Val::Int(position), class) = (key, instance.class()?) else {
        return None;
    };
    let fields = &class.body.scope.fields;
    let slot = fields.get(usize::try_from(position).ok()?)?;
    Some(class.body.name_of(*slot))
}

impl<'a> Machine<'a> {
    pub fn item(&mut self, container: Val<'a>, key: Val<'a>) -> Val<'a> {
        self.note_use(container);
        self.note_part_taken(container, None);
        self.note_missing_from_stand_in(container, key);
        let has_cases = container.has_cases();
        let value = self.map(container, |machine, container| match container {
            Val::None if has_cases => {
                machine.note_crash();
                Val::Unbound
            }
            Val::Object(object) => match machine.call_special(container, "__getitem__", &[key]) {
                Some(value) => value,
                None if let Some(field) = field_at(object, key) => {
                    machine.attribute(container, field)
                }
                None if object.is_keyed() => {
                    machine.map_narrowed(key, |machine, key| machine.value_at(object, key))
                }
                None => machine.member_at(object, key),
            },
            Val::Unknown(unknown) => {
                if !unknown.taint.is_input() {
                    machine.may_raise(unknown.taint);
                }
                machine.unknown_item(unknown, key)
            }
            Val::Class(_) => container,
            Val::None | Val::Unbound => Val::Unbound,
            _ => machine.computed("item", &[container, key]),
        });
        self.or_anything(value)
    }

    /// Notes a subscript of a container that only in check mode is sure to lack it.
    fn note_missing_from_stand_in(&mut self, container: Val<'a>, key: Val<'a>) {
        let is_stand_in = container.is_modal() && is_set_in_one_mode(container, &mut 64);
        let is_list = matches!((container, key), (Val::Object(list), Val::Int(0)) if list.is(Container::List));
        if !(is_stand_in || is_list)
            || !self.path.has_both_modes()
            || self.purpose != Purpose::Effects
        {
            return;
        }
        for (paths, case) in self.cases_on(Cond::both(self.path.check), container, false) {
            let Val::Object(object) = case else { continue };
            if object.class().is_some() || object.open.get() || object.is_params.get() {
                continue;
            }
            let (slip, present) = match key {
                Val::Str(_) if object.is_keyed() && self.default_factory(object).is_none() => {
                    (Slip::MissingKey, self.find(object, key).0)
                }
                Val::Int(0) if !object.is_keyed() => (Slip::TooShort, self.has_entries(object)),
                Val::Int(position @ 1..) if !object.is_keyed() => (
                    Slip::TooShort,
                    Cond::of(self.length(object) > position as usize),
                ),
                _ => continue,
            };
            if present.check == Formula::FALSE {
                let missing = self.logic.and(paths, !present);
                self.note_slip(slip, missing);
            }
        }
    }

    pub fn or_anything(&mut self, value: Val<'a>) -> Val<'a> {
        if matches!(value, Val::Unbound) {
            self.anything()
        } else {
            value
        }
    }

    fn value_at(&mut self, mapping: &'a Object<'a>, key: Val<'a>) -> Val<'a> {
        let (present, value) = self.find(mapping, key);
        if present == Cond::ALWAYS {
            return value;
        }
        if let Some(factory) = self.default_factory(mapping) {
            return self.either(
                present,
                |_| value,
                |machine| {
                    let made = machine.call_with(factory, &[]);
                    machine.store(mapping, key, made);
                    made
                },
            );
        }
        // In code of check mode's own there is no real run to compare with.
        let is_telling = present.check == Formula::FALSE || self.path.has_both_modes();
        if key.is_constant() && !mapping.open.get() && is_telling {
            self.note_slip(Slip::MissingKey, !present);
        }
        if matches!(key, Val::None) && present.is_never() && !mapping.open.get() {
            // `handlers[state]`, where `state` may be left out.
            self.note_crash();
        }
        let narrows = self.purpose == Purpose::Facts
            && !key.is_constant()
            && !mapping.open.get()
            && !present.is_never();
        if narrows || !self.attempts.is_empty() {
            self.when(!present, |machine| {
                if !machine.raise_if_expected("KeyError") && narrows {
                    machine.fail();
                }
            });
        }
        value
    }

    /// A `defaultdict` keeps its factory under the key `None`, on no path.
    fn default_factory(&self, mapping: &'a Object<'a>) -> Option<Val<'a>> {
        let first = *mapping.entries.borrow().first()?;
        (first.present.is_never() && matches!(first.key, Val::Builtin(_))).then_some(first.value)
    }

    pub fn unknown_item(&mut self, whole: &'a Unknown<'a>, key: Val<'a>) -> Val<'a> {
        let own = |machine: &mut Self| match (whole.sort, key) {
            (Sort::Arguments, Val::Str(name)) => machine.option_named(name),
            _ => {
                machine.note_unknown_lookup(whole, key);
                let (identity, taint) = machine.sources(Identity::of("item"), [key]);
                let mut taint = machine.join(whole.taint, taint);
                if matches!(whole.sort, Sort::Option(_)) {
                    taint = taint.with(Flags::NESTED);
                }
                machine.unknown(Unknown {
                    taint,
                    name: key.as_str().unwrap_or_default(),
                    ..whole.part(identity)
                })
            }
        };
        match self.overlay(whole) {
            Some(overlay) => {
                let (present, stored) = self.find(overlay, key);
                self.either(present, |_| stored, own)
            }
            None => own(self),
        }
    }

    fn member_at(&mut self, list: &'a Object<'a>, index: Val<'a>) -> Val<'a> {
        self.length(list);
        if let Val::Int(position @ 0..) = index
            && let Some(start) = list.entries.borrow().get(..=position as usize)
            && start
                .iter()
                .all(|entry| entry.present == Cond::ALWAYS && !entry.many)
        {
            return start[position as usize].value;
        }
        let mut entries = self.entries(list);
        let Val::Int(position) = self.settled(index) else {
            let member = self.any_member(list);
            return if entries.len() > 1 || member.is_constant() {
                member
            } else {
                self.depending_on(member, index)
            };
        };
        if position < 0 {
            entries.reverse();
        }
        let skipped = if position < 0 {
            -1 - position
        } else {
            position
        } as usize;
        let mut undecided = Vec::new();
        for entry in entries {
            let (yes, no) = self.split(entry.present);
            if !yes.is_never() {
                undecided.push((entry, no.is_never() && !entry.many));
            }
        }
        if undecided.iter().take(skipped).any(|entry| !entry.1) {
            return self.computed("item", &[Val::Object(list), index]);
        }
        let candidates = undecided.get(skipped..).unwrap_or_default();
        let end = candidates
            .iter()
            .position(|entry| entry.1)
            .map_or(candidates.len(), |last| last + 1);
        if end == 0 {
            self.raise_if_expected("IndexError");
        }
        candidates[..end]
            .iter()
            .rev()
            .fold(Val::Unbound, |later, (entry, _)| match later {
                Val::Unbound => self.as_one_member(entry),
                _ => {
                    let first = self.as_one_member(entry);
                    self.choice(entry.present, first, later)
                }
            })
    }

    /// The words of a text that was split stand in a list as that text.
    fn as_one_member(&mut self, entry: &Entry<'a>) -> Val<'a> {
        if entry.many && matches!(entry.value, Val::Text(_)) {
            self.computed("element", &[entry.value])
        } else {
            entry.value
        }
    }

    fn depending_on(&mut self, value: Val<'a>, input: Val<'a>) -> Val<'a> {
        let Val::Unknown(unknown) = value else {
            return value;
        };
        let (identity, taint) = self.sources(unknown.identity, [input]);
        let taint = self.join(unknown.taint, taint);
        self.unknown(Unknown {
            identity,
            taint,
            ..*unknown
        })
    }

    /// One of the members, without knowing which.
    pub fn any_member(&mut self, list: &'a Object<'a>) -> Val<'a> {
        let entries = self.entries(list);
        let Some((last, earlier)) = entries
            .split_last()
            .filter(|_| entries.len() <= limits::PICKED_MEMBERS)
        else {
            return self.computed("element", &[Val::Object(list)]);
        };
        earlier
            .iter()
            .rev()
            .fold(self.as_one_member(last), |later, entry| {
                let picked = if entry.present == Cond::ALWAYS {
                    Cond::both(self.new_test(Default::default()))
                } else {
                    entry.present
                };
                self.choice(picked, entry.value, later)
            })
    }

    pub fn set_item(&mut self, container: Val<'a>, key: Val<'a>, value: Val<'a>) {
        self.note_use(container);
        self.each(container, |machine, container| match container {
            Val::Object(object) => {
                match machine.call_special(container, "__setitem__", &[key, value]) {
                    Some(_) => {}
                    None if object.is_keyed() => machine.store(object, key, value),
                    None => machine.replace_member(object, key, value),
                }
            }
            Val::Unknown(unknown) => {
                let overlay = machine.overlay_to_change(unknown);
                machine.store(overlay, key, value);
            }
            _ => {}
        });
    }

    fn replace_member(&mut self, list: &'a Object<'a>, index: Val<'a>, value: Val<'a>) {
        let length = self.length(list);
        let is_fixed = (list.entries.borrow().iter()).all(|entry| entry.present == Cond::ALWAYS);
        let position = match index {
            Val::Int(position @ 0..) => Some(position as usize).filter(|&at| at < length),
            Val::Int(back) if is_fixed => length.checked_sub(back.unsigned_abs() as usize),
            _ => None,
        };
        // In `seen[index] = True`, any of the flags may be the one.
        for at in (0..length).filter(|_| !index.is_constant() && length <= limits::PICKED_MEMBERS) {
            let old = list.entries.borrow()[at].value;
            if matches!(old, Val::None | Val::Bool(_) | Val::Int(_)) {
                let is_here = self.equal(index, Val::Int(at as i32));
                let is_here = self.logic.and(self.path, is_here);
                list.entries.borrow_mut()[at].value = self.choice(is_here, value, old);
            }
        }
        match position.filter(|_| !list.open.get()) {
            Some(position) => {
                let old = list.entries.borrow()[position].value;
                list.entries.borrow_mut()[position].value = self.choice(self.path, value, old);
            }
            None => self.add(
                list,
                Entry {
                    many: true,
                    ..self.entry(Val::Unbound, value)
                },
            ),
        }
    }

    pub fn slice(&mut self, of: Val<'a>, lower: Val<'a>, upper: Val<'a>) -> Val<'a> {
        let range = |length: usize| {
            let bound = |value, absent| match value {
                Val::None => Some(absent),
                Val::Int(at @ 0..) => Some(length.min(at as usize)),
                Val::Int(at) => Some(length.saturating_sub(at.unsigned_abs() as usize)),
                _ => None,
            };
            let start = bound(lower, 0)?;
            Some(start..bound(upper, length)?.max(start))
        };
        self.map(of, |machine, of| match of {
            Val::Str(text)
                if let Some(part) = range(text.len()).and_then(|range| text.get(range)) =>
            {
                Val::Str(part)
            }
            Val::Object(
                list @ Object {
                    kind: Kind::Container(kind),
                    ..
                },
            ) if *kind != Container::Dict => {
                let entries = machine.entries(list);
                let is_exact = entries
                    .iter()
                    .all(|entry| entry.present == Cond::ALWAYS && !entry.many);
                match range(entries.len()) {
                    Some(range) if is_exact || matches!((lower, upper), (Val::None, Val::None)) => {
                        machine.container_of(*kind, entries[range].iter().copied())
                    }
                    _ => {
                        let kept = machine.relation("slice", &[of, lower, upper]);
                        let some: Vec<_> = entries
                            .iter()
                            .map(|entry| Entry {
                                present: machine.logic.and(entry.present, kept),
                                ..*entry
                            })
                            .collect();
                        machine.container_of(*kind, some)
                    }
                }
            }
            _ => machine.computed_like(of, "slice", &[of, lower, upper]),
        })
    }

    /// A value computed from `inputs`, whose parts are of the same sort as those of `model`.
    pub fn computed_like(
        &mut self,
        model: Val<'a>,
        operation: &str,
        inputs: &[Val<'a>],
    ) -> Val<'a> {
        let (identity, taint) = self.sources(Identity::of(operation), inputs.iter().copied());
        let sort = if let Val::Unknown(model) = model {
            model.part(identity).sort
        } else {
            Sort::Data
        };
        self.unknown(Unknown {
            sort,
            ..Unknown::data(identity, taint)
        })
    }
}
