//! The methods of lists, sets and dictionaries, known or not.

use crate::behaviour::GapKind;
use crate::engine::domain::{Arguments, Entry, Flags, Identity, Kind, Object, Sort, Unknown, Val};
use crate::engine::limits;
use crate::engine::logic::Cond;
use crate::engine::machine::{Machine, Purpose};
use crate::syntax::ir::Container;

impl<'a> Machine<'a> {
    pub fn container_method(
        &mut self,
        object: &'a Object<'a>,
        name: &'a str,
        arguments: &Arguments<'a>,
    ) -> Val<'a> {
        let (this, first) = (Val::Object(object), arguments.at(0).unwrap_or(Val::None));
        let kind = if let Kind::Container(kind) = object.kind {
            kind
        } else {
            Container::Dict
        };
        match name {
            "get" => {
                let default = arguments.get(1, "default").unwrap_or(Val::None);
                return self.map_narrowed(first, |machine, key| {
                    let (present, value) = machine.find(object, key);
                    machine.choice(present, value, default)
                });
            }
            "append" | "add" | "appendleft" => self.push(object, first),
            "insert" => {
                let length = self.length(object);
                self.push(object, arguments.at(1).unwrap_or(Val::None));
                if let (Val::Int(position @ 0..), mut entries) =
                    (first, object.entries.borrow_mut())
                    && entries.len() > length
                {
                    entries[length.min(position as usize)..].rotate_right(1);
                }
            }
            "extend" | "update" | "__init__" => {
                arguments
                    .positional
                    .iter()
                    .for_each(|&from| self.add_all(object, from));
                arguments
                    .keyed
                    .iter()
                    .for_each(|&entry| self.add(object, entry));
            }
            "items" | "iteritems" => {
                let mut pairs = self.entries(object);
                for pair in &mut pairs {
                    (pair.key, pair.value) = (Val::Unbound, self.tuple(&[pair.key, pair.value]));
                }
                return self.container_of(Container::List, pairs);
            }
            "keys" | "iterkeys" => return self.copy_as(Container::List, this),
            "values" | "itervalues" => {
                let values = self.entries(object).into_iter().map(|entry| Entry {
                    key: Val::Unbound,
                    ..entry
                });
                return self.container_of(Container::List, values);
            }
            "copy" => return self.copy(this, 0),
            "setdefault" => {
                let default = arguments.at(1).unwrap_or(Val::None);
                return self.map_narrowed(first, |machine, key| {
                    let (present, value) = machine.find(object, key);
                    machine.when(!present, |machine| machine.store(object, key, default));
                    machine.choice(present, value, default)
                });
            }
            "pop" if object.is_keyed() => {
                let value = match arguments.at(1) {
                    Some(_) => self.container_method(object, "get", arguments),
                    None => self.item(this, first),
                };
                self.remove_key(object, first);
                return value;
            }
            "pop" | "popleft" => {
                let member = if self.loop_depth > 0 {
                    self.any_member(object)
                } else {
                    self.item(this, arguments.at(0).unwrap_or(Val::Int(-1)))
                };
                if self.loop_depth == 0 && !object.open.get() {
                    self.remove_key(object, member);
                }
                return member;
            }
            "remove" | "discard" => self.remove_key(object, first),
            "clear" => self.remove_where(object, |_, _| Cond::ALWAYS),
            "union" => {
                let union = self.new_container(kind);
                std::iter::once(&this)
                    .chain(&arguments.positional)
                    .for_each(|&from| self.add_all(union, from));
                return Val::Object(union);
            }
            "difference" | "intersection" | "difference_update" | "intersection_update" => {
                let result = if name.ends_with("update") {
                    this
                } else {
                    self.copy(this, 0)
                };
                // Equal sets share every member.
                let are_equal = match (self.purpose, first) {
                    (Purpose::Effects, Val::Object(_)) => self.equal(this, first),
                    _ => Cond::NEVER,
                };
                if let Val::Object(result) = result {
                    self.remove_where(result, |machine, entry| {
                        let shared = machine.contains(
                            first,
                            if result.is_keyed() {
                                entry.key
                            } else {
                                entry.value
                            },
                        );
                        let shared = machine.logic.or(shared, are_equal);
                        if name.starts_with("difference") {
                            shared
                        } else {
                            !shared
                        }
                    });
                }
                return result;
            }
            "sort" | "reverse" => self.reorder(object, arguments),
            "has_key" | "__contains__" => {
                let present = self.has_member(object, first);
                return self.boolean(present);
            }
            _ => return self.computed(name, &[this, first]),
        }
        Val::None
    }

    /// An order that depends on something is a difference in what the list holds.
    pub fn reorder(&mut self, list: &'a Object<'a>, arguments: &Arguments<'a>) {
        if self.purpose != Purpose::Facts {
            return self.note_callbacks(arguments);
        }
        let mut inputs: Vec<_> = arguments.keyed.iter().map(|entry| entry.value).collect();
        if let Some(key) = arguments.named("key") {
            let member = self.any_member(list);
            inputs.push(self.call_with(key, &[member]));
        }
        let (identity, taint) = self.sources(Identity::of("order"), inputs);
        let control = if self.path == list.born {
            Default::default()
        } else {
            self.control(self.path, list.born)
        };
        let taint = self.join(taint, control);
        if !taint.options.is_empty() {
            self.add(
                list,
                Entry {
                    many: true,
                    ..self.entry(Val::Unbound, self.data(identity, taint))
                },
            );
        }
    }

    /// A new container with the members of `from`.
    pub fn copy_as(&mut self, kind: Container, from: Val<'a>) -> Val<'a> {
        let copy = self.new_container(kind);
        self.add_all(copy, from);
        Val::Object(copy)
    }

    /// A copy that is new down to `levels` below the top.
    pub fn copy(&mut self, value: Val<'a>, levels: u32) -> Val<'a> {
        self.copy_until(value, levels, self.forks + limits::COPY_FORKS)
    }

    fn copy_until(&mut self, value: Val<'a>, levels: u32, last_fork: u32) -> Val<'a> {
        match value {
            // Alternatives that share their parts would each get a copy of them, at every level.
            Val::Choice(_) if self.summarises && self.forks > last_fork => {
                self.note_gap_of(GapKind::Summarised, "the inner parts of a large copy", "");
                let (identity, taint) = self.sources(Identity::of("copy"), [value]);
                self.data(identity, taint.with(Flags::SUMMARISED))
            }
            Val::Choice(_) => {
                let cases = self.cases_on(self.path, value, false);
                if !cases.iter().any(|case| matches!(case.1, Val::Object(_))) {
                    return value;
                }
                self.map_cases(&cases, &mut |machine, case| {
                    machine.copy_until(case, levels, last_fork)
                })
            }
            Val::Object(object) => {
                let copy = self.new_object(object.kind);
                copy.deferred
                    .set(object.deferred.get().filter(|_| levels > 0));
                copy.open.set(object.open.get());
                copy.is_params.set(object.is_params.get());
                if copy.deferred.get().is_none() && !self.is_dead() {
                    self.steps += self.length(object) as u32 / 2;
                    let mut entries = object.entries.borrow().clone();
                    for entry in entries.iter_mut().filter(|_| levels > 0) {
                        let is_copied = match entry.value {
                            Val::Choice(_) => true,
                            Val::Object(inner) => inner.class().is_none(),
                            Val::Unknown(_) => self.purpose == Purpose::Facts,
                            _ => false,
                        };
                        if is_copied {
                            entry.value = self.copy_until(entry.value, levels - 1, last_fork);
                        }
                    }
                    copy.entries.replace(entries);
                }
                Val::Object(copy)
            }
            Val::Unknown(Unknown {
                sort: Sort::Option(_),
                ..
            }) => value,
            Val::Unknown(unknown) => {
                let identity = unknown.identity.instance(self.next_serial());
                let copy = &*self.arena.alloc(Unknown {
                    identity,
                    parent: None,
                    ..*unknown
                });
                if let Some(tests) = self.known.get(&unknown.identity.exact).cloned() {
                    self.known.insert(identity.exact, tests);
                }
                if let Some(&known) = self.overlay(unknown).as_ref()
                    && let Val::Object(overlay) = self.copy(Val::Object(known), 0)
                {
                    self.overlays.insert(identity.exact, overlay);
                }
                Val::Unknown(copy)
            }
            _ => value,
        }
    }

    /// A method that only reads or changes the value itself, called on unknown data.
    pub fn data_method(
        &mut self,
        data: &'a Unknown<'a>,
        name: &'a str,
        arguments: &Arguments<'a>,
    ) -> Val<'a> {
        let (this, first) = (Val::Unknown(data), arguments.at(0).unwrap_or(Val::None));
        match name {
            "get" | "pop" | "setdefault" if arguments.at(0).is_some() => {
                let mut value = self.unknown_item(data, first);
                // A false default stands for "absent", which an unknown value covers already.
                if let Some(default) = arguments
                    .at(1)
                    .filter(|&default| self.truth(default) != Cond::NEVER)
                {
                    let present = self.contains(this, first);
                    value = self.choice(present, value, default);
                }
                if name == "pop" {
                    self.overlay(data)
                        .into_iter()
                        .for_each(|overlay| self.remove_key(overlay, first));
                }
                if name != "get" {
                    self.note_change(data, first);
                }
                value
            }
            "update" => {
                let overlay = self.overlay_to_change(data);
                self.container_method(overlay, name, arguments)
            }
            "append" | "add" | "extend" | "insert" => {
                let overlay = self.overlay_to_change(data);
                self.add(
                    overlay,
                    self.entry(
                        Val::Unbound,
                        arguments.positional.last().copied().unwrap_or(Val::None),
                    ),
                );
                Val::None
            }
            "remove"
            | "discard"
            | "clear"
            | "sort"
            | "reverse"
            | "pop"
            | "difference_update"
            | "intersection_update" => {
                let by = self.computed(name, &arguments.values().collect::<Vec<_>>());
                self.note_change(data, by);
                self.element_of(data, "element")
            }
            "copy" => self.copy(this, 0),
            "items" | "iteritems" | "values" | "keys" => {
                let pairs = self.pairs(this);
                let Val::Object(known) = self.container_of(Container::Dict, pairs) else {
                    return this;
                };
                self.container_method(known, name, arguments)
            }
            "format" => arguments
                .values()
                .fold(this, |text, value| self.concatenate(text, value)),
            _ => {
                let library = self.library;
                let keyed = arguments
                    .keyed
                    .iter()
                    .filter(|entry| !entry.is_tuning(library));
                let inputs = arguments
                    .positional
                    .iter()
                    .copied()
                    .chain(arguments.rest.iter().chain(keyed).map(|entry| entry.value));
                let (identity, taint) =
                    self.sources(Identity::of(name), std::iter::once(this).chain(inputs));
                self.may_raise(taint);
                let result = self.unknown(Unknown {
                    identity,
                    taint,
                    parent: None,
                    ..data.part(identity)
                });
                if arguments.values().next().is_some() {
                    self.note_told(data, name, result);
                }
                result
            }
        }
    }
}
