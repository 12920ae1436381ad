//! Classes, instances and attributes.

use std::ptr;

use crate::engine::domain::{
    Arguments, Builtin, Class, Descriptor, Entry, Flags, Frame, Identity, Kind, Object, Sort,
    Taint, Unknown, Val,
};
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::Machine;
use crate::engine::trace::Slip;
use crate::syntax::ir::{Container, Expr, Item, Rows, ScopeId};

/// The name of the stand-in for `dict` among a class's ancestors.
const DICT: &str = "dict";

impl<'a> Machine<'a> {
    pub fn define_class(&mut self, scope: ScopeId, bases: Rows<Item>) -> Val<'a> {
        let (outer, program) = (self.active.frame, self.program());
        let (mut ancestors, mut foreign) = (Vec::<&'a Class<'a>>::new(), None);
        for &base in program.items(bases) {
            let Item::Plain(base) = base else { continue };
            let base = self.eval(base);
            // `if not HAS_SDK: class Client: ...` only stands in for an import that has failed.
            let cases = self.cases(base);
            let imported = cases.iter().find(
                |case| matches!(case.1, Val::Unknown(base) if !base.taint.has(Flags::UNRESOLVED)),
            );
            match imported.or(cases.first()).map(|case| case.1) {
                Some(Val::Class(base)) => {
                    // An ancestor that two bases share comes after both.
                    ancestors.retain(|ancestor| !base.derives_from(ancestor));
                    ancestors.extend(base.lineage());
                    foreign = foreign.or(base.foreign);
                }
                Some(Val::Unknown(base)) if !self.library.is_plain_base(base.name) => {
                    foreign = foreign.or(Some(base))
                }
                Some(Val::Builtin(Builtin::Dict)) => {
                    foreign = Some(self.arena.alloc(Unknown {
                        name: DICT,
                        ..Unknown::data(Identity::of(DICT), Taint::default())
                    }));
                }
                _ => {}
            }
        }
        self.steps += ancestors.len() as u32;
        let scope = program.scope(scope);
        let body = Frame::new(self.arena, outer.file, scope, Some(outer));
        let (ancestors, assigned) = (
            self.arena.alloc_slice_copy(&ancestors),
            self.new_container(Container::Dict),
        );
        let class = &*self.arena.alloc(Class {
            name: program.text(scope.name),
            body,
            ancestors,
            foreign,
            assigned,
        });
        if let Some(lazy) = body.lazy {
            lazy.class.set(Some(class));
        }
        self.classes.push(class);
        Val::Class(class)
    }

    /// `__subclasses__()`, among the files that are imported.
    pub fn subclasses(&mut self, class: &'a Class<'a>) -> Val<'a> {
        for file in self.files.clone() {
            self.run_where(file, |program, expr| matches!(expr, Expr::Assign { value, .. } if matches!(program.expr(value), Expr::Class(..))));
        }
        let is_child = |other: &&&'a Class<'a>| {
            let mut between = other
                .ancestors
                .iter()
                .filter(|ancestor| ancestor.derives_from(class));
            between
                .next()
                .is_some_and(|ancestor| ptr::eq(*ancestor, class))
        };
        let children: Vec<_> = self
            .classes
            .iter()
            .filter(is_child)
            .map(|child| Val::Class(child))
            .collect();
        self.tuple(&children)
    }

    pub fn instantiate(&mut self, class: &'a Class<'a>, arguments: &Arguments<'a>) -> Val<'a> {
        let instance = match self.class_member(class, "__new__") {
            Some(new) => self.call_case(new, Some(Val::Class(class)), arguments),
            None => Val::Object(self.new_object(Kind::Instance(class))),
        };
        self.each(instance, |machine, instance| {
            let Val::Object(
                object @ Object {
                    kind: Kind::Instance(class),
                    ..
                },
            ) = instance
            else {
                return;
            };
            match machine.class_member(class, "__init__") {
                Some(initialiser) => {
                    machine.call_case(initialiser, Some(instance), arguments);
                }
                None => machine.initialise_fields(object, class, arguments),
            }
        });
        instance
    }

    /// What a data class does, or an ancestor whose code is not at hand.
    fn initialise_fields(
        &mut self,
        object: &'a Object<'a>,
        class: &'a Class<'a>,
        arguments: &Arguments<'a>,
    ) {
        let lineage: Vec<_> = class.lineage().collect();
        let fields = lineage.iter().rev().flat_map(|class| {
            class
                .body
                .scope
                .fields
                .iter()
                .map(|&slot| class.body.name_of(slot))
        });
        let is_spread = arguments.keyed.iter().any(|entry| !entry.key.is_constant());
        for (position, name) in fields.enumerate() {
            let default = || {
                (!is_spread)
                    .then(|| self.class_member(class, name))
                    .flatten()
            };
            if let Some(value) = arguments.positional.get(position).copied().or_else(default) {
                self.store(object, Val::Str(name), value);
            }
        }
        match class.foreign {
            Some(base) => self.initialise_foreign(object, base, arguments),
            None => arguments
                .keyed
                .iter()
                .for_each(|&entry| self.add(object, entry)),
        }
        self.call_special(Val::Object(object), "__post_init__", &[]);
    }

    /// Runs the constructor of an ancestor that is not at hand. Its result answers for its methods.
    pub fn initialise_foreign(
        &mut self,
        object: &'a Object<'a>,
        base: &'a Unknown<'a>,
        arguments: &Arguments<'a>,
    ) {
        if base.name == DICT {
            self.container_method(object, "update", arguments);
        } else if matches!(base.sort, Sort::Foreign)
            || matches!(base.sort, Sort::Library(node) if node.gives_an_object())
        {
            let made = self.call_unknown(base, arguments);
            self.add(object, self.entry(Val::Builtin(Builtin::Super), made));
        }
    }

    /// An attribute of a class or an ancestor, as it is stored.
    pub fn class_member(&mut self, class: &'a Class<'a>, name: &'a str) -> Option<Val<'a>> {
        class
            .lineage()
            .find_map(|class| self.own_member(class, name))
    }

    fn own_member(&mut self, class: &'a Class<'a>, name: &'a str) -> Option<Val<'a>> {
        let defined = self.member(class.body, name);
        if class.assigned.version.get() == 0 {
            return defined;
        }
        match (self.find(class.assigned, Val::Str(name)), defined) {
            ((Cond::NEVER, _), _) => defined,
            ((_, assigned), None) => Some(assigned),
            ((present, assigned), Some(defined)) => Some(self.choice(present, assigned, defined)),
        }
    }

    /// Calls a method such as `__getitem__`, if the value is an instance whose class has it.
    #[inline]
    pub fn call_special(
        &mut self,
        value: Val<'a>,
        name: &'a str,
        positional: &[Val<'a>],
    ) -> Option<Val<'a>> {
        let Val::Object(Object {
            kind: Kind::Instance(class),
            ..
        }) = value
        else {
            return None;
        };
        let method = self.class_member(class, name)?;
        Some(self.call_case(method, Some(value), &Arguments::of(positional)))
    }

    /// A class's member as seen through `receiver`, an instance or the class itself.
    fn bind(&mut self, member: Val<'a>, receiver: Val<'a>) -> Val<'a> {
        let class = match receiver {
            Val::Object(Object {
                kind: Kind::Instance(class),
                ..
            }) => Val::Class(class),
            _ => receiver,
        };
        let is_instance = matches!(receiver, Val::Object(_));
        match member {
            Val::Function(_) if is_instance => Val::Bound(self.arena.alloc((member, receiver))),
            Val::Descriptor(Descriptor::Static(function)) => *function,
            Val::Descriptor(Descriptor::OfClass(function)) => {
                Val::Bound(self.arena.alloc((*function, class)))
            }
            Val::Descriptor(Descriptor::Property { get, .. }) if is_instance => {
                self.call_with(*get, &[receiver])
            }
            Val::Choice(_) => self.map(member, |machine, member| machine.bind(member, receiver)),
            _ => member,
        }
    }

    pub fn attribute(&mut self, object: Val<'a>, name: &'a str) -> Val<'a> {
        self.note_use(object);
        self.note_part_taken(object, Some(name));
        let has_stand_in = object.is_modal() && self.path.has_both_modes();
        let (mut lacking_on, mut real_has_it) = (Cond::NEVER, false);
        let value = self.map(object, |machine, object| {
            let (present, value) = machine.find_attribute(object, name);
            if has_stand_in && object.class().is_some() {
                if machine.path.real != Formula::FALSE {
                    real_has_it |= !present.is_never();
                } else if present.is_never() && machine.attempts.is_empty() {
                    lacking_on = machine.path;
                }
            }
            // Python and its decorators add attributes such as `__dataclass_fields__`.
            let may_be_added = name.starts_with("__") && name.ends_with("__");
            if present != Cond::ALWAYS && matches!(object, Val::Object(_)) && !may_be_added {
                machine.note_slip(Slip::Unset, !present);
                if !machine.attempts.is_empty() {
                    machine.when(!present, |machine| {
                        machine.raise_if_expected("AttributeError");
                    });
                }
            }
            value
        });
        if real_has_it {
            self.note_slip(Slip::Unset, lacking_on);
        }
        self.or_anything(value)
    }

    /// An attribute that is about to be called. Where a class has no such method, the run ends.
    pub fn method(&mut self, object: Val<'a>, name: &'a str) -> Val<'a> {
        let method = self.attribute(object, name);
        if let (Val::Object(instance), Val::Unknown(_)) = (object, method)
            && let Some(class) = instance
                .class()
                .filter(|class| class.foreign.is_none() && !instance.open.get())
            && matches!(self.stored_attribute(object, name), Val::Unbound)
            && [name, "__getattr__"]
                .iter()
                .all(|name| self.class_member(class, name).is_none())
        {
            // An instance where a dictionary is expected is likelier a mix-up of ours.
            if !self.library.is_data_method(name) {
                self.note_undefined();
            }
            self.note_crash();
        }
        method
    }

    /// Where one alternative has the attribute, and its value there.
    pub fn find_attribute(&mut self, object: Val<'a>, name: &'a str) -> (Cond, Val<'a>) {
        let method = |machine: &Self| Val::Method(machine.arena.alloc((object, name)));
        let value = match object {
            Val::Object(
                instance @ Object {
                    kind: Kind::Instance(class),
                    ..
                },
            ) => return self.instance_attribute(instance, class, name),
            Val::Unknown(unknown) => self.unknown_attribute(unknown, name),
            Val::Package(package) => self.package_attribute(package, name),
            Val::Class(class) => match (self.class_member(class, name), name) {
                (Some(member), _) => self.bind(member, object),
                (None, "__name__") => Val::Str(class.name),
                (None, "__subclasses__") => method(self),
                (None, "__new__") => Val::Builtin(Builtin::New),
                (None, _) => class
                    .foreign
                    .map_or(Val::Unbound, |base| self.unknown_attribute(base, name)),
            },
            Val::Super(&(receiver, past)) => self.super_attribute(receiver, past, name),
            Val::Function(function) if name == "__name__" => Val::Str(function.name()),
            Val::Bound(&(function, _)) => return self.find_attribute(function, name),
            Val::Descriptor(Descriptor::Property { set, .. }) if name == "fset" => {
                set.unwrap_or(Val::None)
            }
            // A member of an enumeration stands for its value.
            Val::Str(_) | Val::Int(_) if name == "value" => object,
            Val::Object(_) | Val::Str(_) | Val::Text(_) if !self.library.is_data_method(name) => {
                Val::Unbound
            }
            Val::Object(_) | Val::Str(_) | Val::Text(_) | Val::Builtin(_) | Val::Descriptor(_) => {
                method(self)
            }
            _ => Val::Unbound,
        };
        (Cond::of(!matches!(value, Val::Unbound)), value)
    }

    fn instance_attribute(
        &mut self,
        instance: &'a Object<'a>,
        class: &'a Class<'a>,
        name: &'a str,
    ) -> (Cond, Val<'a>) {
        let this = Val::Object(instance);
        let position = self.position_of(instance, Val::Str(name));
        let own = position.map(|position| self.current_entry(instance, position));
        let own = own.map(|entry| (entry.present, entry.value));
        let (present, value) = own.unwrap_or((Cond::NEVER, Val::Unbound));
        if instance.open.get() && matches!(value, Val::None) {
            // Attributes were set under names that are not known, so this default may be gone.
            return (Cond::ALWAYS, self.computed(name, &[this]));
        }
        if !present.is_never() && self.split(present).1.is_never() {
            return (Cond::ALWAYS, value);
        }
        let inherited = match (self.class_member(class, name), name) {
            (Some(default), _) if instance.open.get() && default.is_constant() => {
                return (Cond::ALWAYS, self.computed(name, &[this]));
            }
            (Some(member), _) if present.is_never() => {
                return (Cond::ALWAYS, self.bind(member, this));
            }
            (Some(member), _) => Some(self.bind(member, this)),
            (None, "__class__") => Some(Val::Class(class)),
            (None, "__dict__") => return (Cond::ALWAYS, self.attributes_of(instance)),
            (None, _) if present.is_never() => self
                .call_special(this, "__getattr__", &[Val::Str(name)])
                .or_else(|| self.foreign_attribute(instance, class, name)),
            (None, _) => None,
        };
        match inherited {
            Some(inherited) => (Cond::ALWAYS, self.choice(present, value, inherited)),
            None if instance.open.get() => self.find(instance, Val::Str(name)),
            None => (present, value),
        }
    }

    /// `__dict__`. Changing it changes the instance.
    pub fn attributes_of(&mut self, instance: &'a Object<'a>) -> Val<'a> {
        let entries = self
            .entries(instance)
            .into_iter()
            .filter(|entry| !matches!(entry.key, Val::Builtin(_)));
        let view = self.container_of(Container::Dict, entries);
        if let Val::Object(view) = view {
            self.view = Some((view, instance));
        }
        view
    }

    fn foreign_attribute(
        &mut self,
        instance: &'a Object<'a>,
        class: &'a Class<'a>,
        name: &'a str,
    ) -> Option<Val<'a>> {
        let base = class.foreign?;
        if base.name == DICT {
            return self
                .library
                .is_data_method(name)
                .then(|| Val::Method(self.arena.alloc((Val::Object(instance), name))));
        }
        // A model lists what its class has, so `hasattr` can be trusted for the rest.
        if matches!(base.sort, Sort::Library(node) if node.child(name).is_none() && self.library.model(node).is_some())
        {
            return None;
        }
        let made = instance
            .entries
            .borrow()
            .iter()
            .find(|entry| matches!(entry.key, Val::Builtin(_)))
            .map(|entry| entry.value);
        Some(self.attribute(made.unwrap_or(Val::Unknown(base)), name))
    }

    fn super_attribute(
        &mut self,
        receiver: Val<'a>,
        past: &'a Class<'a>,
        name: &'a str,
    ) -> Val<'a> {
        let class = match receiver {
            Val::Object(Object {
                kind: Kind::Instance(class),
                ..
            }) => *class,
            Val::Class(class) => class,
            _ => past,
        };
        let mut later = class
            .lineage()
            .skip_while(|class| !ptr::eq(*class, past))
            .skip(1);
        if let Some(member) = later.find_map(|class| self.own_member(class, name)) {
            return self.bind(member, receiver);
        }
        let bound = |machine: &Self, builtin| {
            Val::Bound(machine.arena.alloc((Val::Builtin(builtin), receiver)))
        };
        match (name, receiver) {
            ("__new__", _) => Val::Builtin(Builtin::New),
            ("__init__", _) => bound(self, Builtin::Initialise),
            ("__setattr__" | "__setitem__", _) => bound(self, Builtin::Store),
            (_, Val::Object(instance)) => self
                .foreign_attribute(instance, class, name)
                .unwrap_or(Val::Unbound),
            _ => Val::Unbound,
        }
    }

    pub fn unknown_attribute(&mut self, unknown: &'a Unknown<'a>, name: &'a str) -> Val<'a> {
        let sort = match unknown.sort {
            Sort::Library(node) => match node.child(name) {
                Some(child) => return self.described(child, name, Some(unknown)),
                None if self.library.is_data_method(name) => Sort::Data,
                None if node.connects() => Sort::Client,
                None => Sort::Foreign,
            },
            Sort::Option(_) | Sort::Arguments => Sort::Data,
            sort => sort,
        };
        let truthy =
            matches!(sort, Sort::Foreign) && unknown.truthy && unknown.taint.has(Flags::UNRESOLVED);
        let taint = match sort {
            Sort::Client => self.taint_of_parts(unknown),
            _ => unknown.taint,
        };
        let own = self.unknown(Unknown {
            sort,
            name,
            truthy,
            taint,
            ..unknown.part(Identity::of(name))
        });
        let stored = self.overlay(unknown).and_then(|overlay| {
            let is_attribute = |entry: &&Entry<'a>| {
                entry.key.as_str() == Some(name) && !self.library.is_data_method(name)
            };
            overlay.entries.borrow().iter().rfind(is_attribute).copied()
        });
        stored.map_or(own, |stored| self.choice(stored.present, stored.value, own))
    }

    pub fn set_attribute(&mut self, object: Val<'a>, name: &'a str, value: Val<'a>) {
        self.note_use(object);
        self.each(object, |machine, object| match object {
            Val::Object(
                instance @ Object {
                    kind: Kind::Instance(class),
                    ..
                },
            ) => {
                if machine
                    .call_special(object, "__setattr__", &[Val::Str(name), value])
                    .is_some()
                {
                    return;
                }
                let is_defined = class
                    .lineage()
                    .any(|class| class.body.scope.members.contains_key(name));
                match is_defined
                    .then(|| machine.class_member(class, name))
                    .flatten()
                {
                    Some(Val::Descriptor(Descriptor::Property { set: Some(set), .. })) => {
                        machine.call_with(*set, &[object, value]);
                    }
                    _ => machine.add(instance, machine.entry(Val::Str(name), value)),
                }
            }
            Val::Class(class) => machine.store(class.assigned, Val::Str(name), value),
            Val::Package(package) if machine.library.holds_arguments(package.name, name) => {
                let is_original = matches!(
                    value,
                    Val::Unknown(Unknown {
                        sort: Sort::Library(_),
                        ..
                    })
                );
                machine.substitute = (!is_original).then_some(value);
            }
            Val::Package(package) => {
                if let Some((frame, &slot)) = package
                    .frame
                    .and_then(|frame| Some((frame, frame.scope.members.get(name)?)))
                {
                    machine.write_slot(frame, slot, value);
                }
            }
            Val::Unknown(unknown) => {
                machine.note_setting(unknown, name, value);
                let overlay = machine.overlay_to_change(unknown);
                machine.store(overlay, Val::Str(name), value);
            }
            _ => {}
        });
    }
}
