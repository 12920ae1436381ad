//! Python's builtins that reach into the engine. The rest are data, or written in the models.

use crate::engine::domain::{
    Arguments, Builtin, COUNT, Class, Descriptor, Entry, Flags, Frame, Identity, Kind, Object,
    Sort, Unknown, Val,
};
use crate::engine::logic::Cond;
use crate::engine::machine::Machine;
use crate::syntax::ir::{Container, ScopeKind};

impl<'a> Machine<'a> {
    pub fn call_builtin(&mut self, builtin: Builtin, arguments: &Arguments<'a>) -> Val<'a> {
        let [first, second] = [0, 1].map(|position| arguments.at(position).unwrap_or(Val::None));
        let descriptor =
            |machine: &Self, descriptor| Val::Descriptor(machine.arena.alloc(descriptor));
        let answer = match builtin {
            Builtin::Dict => {
                let dict = self.new_container(Container::Dict);
                self.container_method(dict, "update", arguments);
                return Val::Object(dict);
            }
            Builtin::List => return self.copy_as(Container::List, first),
            Builtin::Tuple => return self.copy_as(Container::Tuple, first),
            Builtin::Set => return self.copy_as(Container::Set, first),
            Builtin::Sorted => {
                let list = self.copy_as(Container::List, first);
                if let Val::Object(list) = list {
                    self.reorder(list, arguments);
                }
                return list;
            }
            Builtin::Str => {
                return if arguments.positional.is_empty() {
                    Val::Str("")
                } else {
                    self.as_text(first)
                };
            }
            Builtin::Int => {
                return self.map(first, |machine, number| match number {
                    Val::Int(_) => number,
                    Val::Bool(boolean) => Val::Int(boolean.into()),
                    Val::None => Val::Int(0),
                    _ => {
                        let taint = machine.taint(number);
                        machine.may_raise(taint);
                        machine.computed("int", &[number])
                    }
                });
            }
            Builtin::Len => return self.len(first),
            Builtin::Next => return self.next(first, arguments.at(1)),
            Builtin::Enumerate | Builtin::Zip => {
                return self.zip(builtin == Builtin::Enumerate, &arguments.positional);
            }
            Builtin::GetAttr => return self.get_named(first, second, arguments.at(2)),
            Builtin::SetAttr | Builtin::Store => {
                let value = arguments.at(2).unwrap_or(Val::None);
                return self.map_narrowed(second, |machine, name| {
                    match (name, builtin) {
                        (Val::Str(name), Builtin::SetAttr) => {
                            machine.set_attribute(first, name, value)
                        }
                        _ => machine.each(first, |machine, object| {
                            if let Val::Object(object) = object {
                                machine.store(object, name, value);
                            }
                        }),
                    }
                    Val::None
                });
            }
            // `type("Reply", (), fields)` makes a class.
            Builtin::Type if arguments.positional.len() == 3 => {
                return self.computed("type", &arguments.positional);
            }
            Builtin::Type => return self.map(first, Self::type_of),
            Builtin::Super => return self.super_of(arguments),
            Builtin::Property => {
                return descriptor(
                    self,
                    Descriptor::Property {
                        get: arguments.get(0, "fget").unwrap_or(first),
                        set: arguments.get(1, "fset"),
                    },
                );
            }
            Builtin::StaticMethod => return descriptor(self, Descriptor::Static(first)),
            Builtin::ClassMethod => return descriptor(self, Descriptor::OfClass(first)),
            Builtin::Globals => return self.variables(self.active.frame.globals()),
            Builtin::Vars if !arguments.positional.is_empty() => {
                return self.attribute(first, "__dict__");
            }
            Builtin::Locals | Builtin::Vars => return self.variables(self.active.frame),
            Builtin::Object => return Val::Object(self.new_sentinel()),
            Builtin::Exception => {
                let (identity, taint) = self.sources(Identity::of("Exception"), arguments.values());
                return self.unknown(Unknown {
                    name: "Exception",
                    truthy: true,
                    ..Unknown::data(identity, taint)
                });
            }
            Builtin::New => {
                return self.map(first, |machine, class| match class {
                    Val::Class(class) => Val::Object(machine.new_object(Kind::Instance(class))),
                    _ => Val::Unbound,
                });
            }
            Builtin::Initialise => {
                if let Val::Object(object) = first
                    && let Some(base) = object.class().and_then(|class| class.foreign)
                {
                    let mut arguments = arguments.clone();
                    arguments.positional.remove(0);
                    self.initialise_foreign(object, base, &arguments);
                }
                return Val::None;
            }
            Builtin::Intrinsic(intrinsic) => return self.call_intrinsic(intrinsic, arguments),
            Builtin::Bool => self.truth_in_test(first),
            Builtin::Any => self.any_member_is(first, true),
            Builtin::All => !self.any_member_is(first, false),
            Builtin::HasAttr => self.ask(first, |machine, object| {
                machine.ask(second, |machine, name| match (object, name) {
                    // Which methods a client has says nothing about the target.
                    (Val::Unknown(client), Val::Str(method))
                        if matches!(client.sort, Sort::Client | Sort::Library(_)) =>
                    {
                        machine.question(
                            client.identity.with(Identity::of(("has", method))),
                            Default::default(),
                        )
                    }
                    // `json` and `read` are methods of replies, and of no dictionary or text.
                    (Val::Object(_) | Val::Str(_) | Val::Text(_), Val::Str("json" | "read"))
                        if object.class().is_none() =>
                    {
                        Cond::NEVER
                    }
                    (Val::Unknown(_), _) | (_, Val::Unknown(_) | Val::Text(_))
                        if machine.narrowed(name).is_none() =>
                    {
                        machine.relation("hasattr", &[object, name])
                    }
                    _ => {
                        let found = machine.map_narrowed(name, |machine, name| {
                            let name = name.as_str().unwrap_or_default();
                            let present = machine
                                .probe(|machine| machine.find_attribute(object, name))
                                .0;
                            machine.boolean(present)
                        });
                        machine.truth(found)
                    }
                })
            }),
            Builtin::IsInstance => {
                self.ask(first, |machine, value| machine.is_instance(value, second))
            }
            Builtin::IsSubclass => self.ask(first, |machine, class| match (class, second) {
                (Val::Class(class), Val::Class(other)) => Cond::of(class.derives_from(other)),
                _ => machine.relation("issubclass", &[class, second]),
            }),
            Builtin::Callable => self.ask(first, |machine, value| match value {
                Val::Unknown(Unknown {
                    sort: Sort::Client | Sort::Foreign | Sort::Library(_),
                    ..
                }) => Cond::ALWAYS,
                Val::Unknown(_) => machine.relation("callable", &[value]),
                Val::Object(object) => Cond::of(
                    object
                        .class()
                        .is_some_and(|class| machine.class_member(class, "__call__").is_some()),
                ),
                _ => Cond::of(!value.is_constant() && !matches!(value, Val::Text(_))),
            }),
        };
        self.boolean(answer)
    }

    /// `dict.fromkeys`, `str.lower` and the like.
    pub fn builtin_method(
        &mut self,
        builtin: Builtin,
        name: &'a str,
        arguments: &Arguments<'a>,
    ) -> Val<'a> {
        let first = arguments.at(0).unwrap_or(Val::None);
        match (builtin, name) {
            (Builtin::Dict, "fromkeys") => {
                let value = arguments.at(1).unwrap_or(Val::None);
                let entries = self.members(first).into_iter().map(|member| Entry {
                    key: member.value,
                    value,
                    ..member
                });
                self.container_of(Container::Dict, entries)
            }
            (_, "__new__") => self.call_builtin(Builtin::New, arguments),
            (_, "__init__") => self.call_builtin(Builtin::Initialise, arguments),
            (_, "__setattr__" | "__setitem__") => self.call_builtin(Builtin::Store, arguments),
            (Builtin::Object, _) => Val::Unbound,
            (Builtin::Dict, _) if let Val::Object(dict) = first => {
                let name = if name == "__getitem__" { "get" } else { name };
                self.container_method(
                    dict,
                    name,
                    &Arguments::of(arguments.positional.get(1..).unwrap_or_default()),
                )
            }
            _ => self.call_method_with(
                first,
                name,
                arguments.positional.get(1..).unwrap_or_default(),
            ),
        }
    }

    /// What `object()` gives: true, and equal only to itself.
    fn new_sentinel(&mut self) -> &'a Object<'a> {
        let sentinel = self.new_container(Container::Set);
        let mark = self.entry(Val::Unbound, Val::Builtin(Builtin::Object));
        sentinel.entries.borrow_mut().push(mark);
        sentinel
    }

    fn len(&mut self, sized: Val<'a>) -> Val<'a> {
        self.note_use(sized);
        self.map(sized, |machine, sized| match sized {
            Val::Str(text) => Val::Int(text.len() as i32),
            Val::None | Val::Unbound => Val::Unbound,
            Val::Object(object)
                if object.class().is_none()
                    && machine
                        .entries(object)
                        .iter()
                        .all(|entry| entry.present == Cond::ALWAYS && !entry.many) =>
            {
                Val::Int(machine.entries(object).len() as i32)
            }
            _ => {
                let (filled, (identity, taint)) = (
                    machine.truth(sized),
                    machine.sources(Identity::of("len"), [sized]),
                );
                let count = machine.unknown(Unknown {
                    truthy: true,
                    name: COUNT,
                    ..Unknown::data(identity, taint)
                });
                machine.choice(filled, count, Val::Int(0))
            }
        })
    }

    fn any_member_is(&mut self, iterable: Val<'a>, truth: bool) -> Cond {
        let before = self.path;
        let mut any = Cond::NEVER;
        for member in self.members(iterable) {
            self.path = self.logic.and(before, member.present);
            if !self.path.is_never() {
                let is_true = self.truth(member.value);
                let hit = self
                    .logic
                    .and(member.present, if truth { is_true } else { !is_true });
                any = self.logic.or(any, hit);
            }
        }
        self.path = before;
        any
    }

    fn next(&mut self, iterator: Val<'a>, default: Option<Val<'a>>) -> Val<'a> {
        let members = self.members(iterator);
        if default.is_none() {
            self.may_raise(Default::default());
        }
        members.iter().rev().fold(
            default.unwrap_or(Val::Unbound),
            |later, member| match later {
                Val::Unbound => member.value,
                _ => self.choice(member.present, member.value, later),
            },
        )
    }

    fn zip(&mut self, numbered: bool, iterables: &[Val<'a>]) -> Val<'a> {
        let iterables = if numbered {
            &iterables[..iterables.len().min(1)]
        } else {
            iterables
        };
        let columns: Vec<_> = iterables
            .iter()
            .map(|&iterable| self.members(iterable))
            .collect();
        let is_exact = |column: &[Entry]| {
            column
                .iter()
                .all(|member| member.present == Cond::ALWAYS && !member.many)
        };
        // Two lists that were made from one have their members on the same paths.
        let mut presence = |column: &[Entry]| -> Option<Vec<_>> {
            column
                .iter()
                .map(|member| (!member.many).then(|| self.logic.and(self.path, member.present)))
                .collect()
        };
        let are_aligned = match &columns[..] {
            [first, others @ ..] if !others.is_empty() => {
                let first = presence(first);
                first.is_some() && others.iter().all(|other| presence(other) == first)
            }
            _ => false,
        };
        let mut rows = Vec::new();
        for (position, member) in columns.first().into_iter().flatten().enumerate() {
            let mut row = vec![member.value];
            for (column, &iterable) in columns.iter().zip(iterables).skip(1) {
                row.push(match column.get(position) {
                    Some(other) if are_aligned || is_exact(column) && !member.many => other.value,
                    _ => self.computed("zip", &[iterable, Val::Int(position as i32)]),
                });
            }
            if numbered {
                row.insert(
                    0,
                    if is_exact(&columns[0]) {
                        Val::Int(position as i32)
                    } else {
                        self.computed("index", &[member.value])
                    },
                );
            }
            rows.push(Entry {
                value: self.tuple(&row),
                ..*member
            });
        }
        self.container_of(Container::List, rows)
    }

    fn get_named(&mut self, object: Val<'a>, name: Val<'a>, default: Option<Val<'a>>) -> Val<'a> {
        self.map_narrowed(name, |machine, name| match (name, default) {
            (Val::Str(name), None) => machine.attribute(object, name),
            (Val::Str(name), Some(default)) => machine.map(object, |machine, object| {
                let (present, value) =
                    machine.probe(|machine| machine.find_attribute(object, name));
                machine.choice(present, value, default)
            }),
            _ => machine.map(object, |machine, object| machine.get_unnamed(object, name)),
        })
    }

    /// `getattr` with a name that is only partly known: any method that it fits.
    fn get_unnamed(&mut self, object: Val<'a>, name: Val<'a>) -> Val<'a> {
        let prefix = name.prefix();
        let mut value = match object {
            Val::Unknown(unknown) => {
                let (identity, taint) = self.sources(unknown.identity, [object, name]);
                self.unknown(Unknown {
                    identity,
                    taint,
                    name: prefix,
                    parent: Some(unknown),
                    truthy: false,
                    sort: if let Sort::Client = unknown.sort {
                        Sort::Client
                    } else {
                        unknown.part(identity).sort
                    },
                })
            }
            _ => self.computed("getattr", &[object, name]),
        };
        let Val::Object(Object {
            kind: Kind::Instance(class),
            ..
        }) = object
        else {
            return value;
        };
        let names = class.lineage().flat_map(|class| {
            (0..class.body.slots.len()).map(|slot| class.body.name_of(slot as u32))
        });
        let fitting: Vec<_> = names
            .filter(|member| !prefix.is_empty() && member.starts_with(prefix))
            .collect();
        for member in fitting {
            let is_named = self.equal(name, Val::Str(member));
            let method = self.find_attribute(object, member).1;
            value = self.choice(is_named, method, value);
        }
        value
    }

    fn type_of(&mut self, value: Val<'a>) -> Val<'a> {
        Val::Builtin(match value {
            Val::Object(object) => match object.kind {
                Kind::Instance(class) => return Val::Class(class),
                Kind::Container(Container::Dict) => Builtin::Dict,
                Kind::Container(Container::List) => Builtin::List,
                Kind::Container(Container::Tuple) => Builtin::Tuple,
                Kind::Container(Container::Set) => Builtin::Set,
            },
            Val::Str(_) | Val::Text(_) => Builtin::Str,
            Val::Bool(_) => Builtin::Bool,
            Val::Int(_) => Builtin::Int,
            Val::None => Builtin::Object,
            Val::Unknown(Unknown {
                sort: Sort::Option(index),
                ..
            }) if let Some(builtin) = self.option_type(*index) => builtin,
            _ => return self.computed("type", &[value]),
        })
    }

    fn is_instance(&mut self, value: Val<'a>, classes: Val<'a>) -> Cond {
        if let Val::Object(tuple) = classes {
            return self.entries(tuple).iter().fold(Cond::NEVER, |any, class| {
                // Tuples nest, but cannot hold themselves as lists can.
                let is = match class.value {
                    Val::Object(inner)
                        if !inner.is(Container::Tuple)
                            || !tuple.is(Container::Tuple)
                            || self.is_dead() =>
                    {
                        Cond::NEVER
                    }
                    inner => self.is_instance(value, inner),
                };
                self.logic.or(any, is)
            });
        }
        let is_dict = |class: &Class| class.foreign.is_some_and(|base| base.name == "dict");
        let fits = match (self.type_of(value), classes) {
            (Val::Class(class), Val::Class(other)) => class.derives_from(other),
            (Val::Class(class), Val::Builtin(builtin)) => {
                builtin == Builtin::Dict && is_dict(class)
                    || matches!(builtin, Builtin::Object | Builtin::Exception)
            }
            (Val::Builtin(own), Val::Builtin(other)) => {
                own == other || (own, other) == (Builtin::Bool, Builtin::Int)
            }
            (Val::Builtin(_), Val::Class(_)) => false,
            (Val::Builtin(Builtin::Object), _) => false,
            _ => {
                let (identity, mut taint) =
                    self.sources(Identity::of("isinstance"), [value, classes]);
                // `sdk.Query()` is an `sdk.Mutation` only if that class derives from this one, which
                // no run can choose. So no finding may rest on the answer.
                if let Val::Unknown(made) = value
                    && matches!(made.sort, Sort::Foreign)
                    && made.truthy
                    && made.name.starts_with(char::is_uppercase)
                {
                    taint = taint.with(Flags::LOST);
                }
                let is = self.question(identity, taint);
                // What is an instance of something is not `None`.
                let is_none = self.equal(value, Val::None);
                return self.logic.and(is, !is_none);
            }
        };
        if fits && matches!(value, Val::Unknown(_)) {
            !self.equal(value, Val::None)
        } else {
            Cond::of(fits)
        }
    }

    fn super_of(&mut self, arguments: &Arguments<'a>) -> Val<'a> {
        let frames = || self.active.frame.chain();
        let method = frames().find(|frame| {
            frame
                .outer
                .is_some_and(|outer| outer.scope.kind == ScopeKind::Class)
        });
        let class = match arguments.at(0) {
            Some(Val::Class(class)) => Some(class),
            _ => frames().find_map(|frame| frame.lazy?.class.get()),
        };
        let (Some(class), Some(receiver)) = (
            class,
            arguments
                .at(1)
                .or_else(|| Some(method?.slots.first()?.get())),
        ) else {
            return Val::Unbound;
        };
        self.map(receiver, |machine, receiver| {
            Val::Super(machine.arena.alloc((receiver, class)))
        })
    }

    /// `globals()` and `locals()`.
    fn variables(&mut self, frame: &'a Frame<'a>) -> Val<'a> {
        let mut entries = Vec::new();
        for slot in 0..frame.slots.len() as u32 {
            let value = self.slot(frame, slot);
            if !matches!(value, Val::Unbound) {
                entries.push(self.entry(Val::Str(frame.name_of(slot)), value));
            }
        }
        self.steps += entries.len() as u32;
        self.container_of(Container::Dict, entries)
    }
}
