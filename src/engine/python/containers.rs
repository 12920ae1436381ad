//! Lists, sets and dictionaries, whose entries are present on some paths only.

use std::cell::{Cell, RefCell};

use bumpalo::collections::Vec as ArenaVec;
use smallvec::SmallVec;

use crate::behaviour::GapKind;
use crate::engine::domain::{
    Deferred, Entry, Identity, Kind, Object, Site, Taint, Unknown, VALUE, Val,
};
use crate::engine::limits;
use crate::engine::logic::Cond;
use crate::engine::machine::{Machine, Purpose};
use crate::syntax::ir::{Container, Expr, ExprId, Item, Program};

/// Unknown mappings, one spread into the next, that a search goes through.
const SPREAD_DEPTH: u32 = 2;

pub type Entries<'a> = SmallVec<[Entry<'a>; 4]>;

impl<'a> Machine<'a> {
    pub fn new_object(&mut self, kind: Kind<'a>) -> &'a Object<'a> {
        self.object_born(kind, self.path)
    }

    pub fn object_born(&mut self, kind: Kind<'a>, born: Cond) -> &'a Object<'a> {
        let serial = self.next_serial();
        self.arena.alloc(Object {
            kind,
            entries: RefCell::new(ArenaVec::new_in(self.arena)),
            deferred: Cell::new(None),
            born,
            serial,
            version: Cell::new(0),
            open: Cell::new(false),
            visited: Cell::new(0),
            is_params: Cell::new(false),
        })
    }

    pub fn new_container(&mut self, kind: Container) -> &'a Object<'a> {
        self.new_object(Kind::Container(kind))
    }

    pub fn container_of(
        &mut self,
        kind: Container,
        entries: impl IntoIterator<Item = Entry<'a>>,
    ) -> Val<'a> {
        let object = self.new_container(kind);
        object
            .entries
            .borrow_mut()
            .extend(entries.into_iter().inspect(|entry| {
                if entry.many || kind == Container::Dict && !entry.key.is_constant() {
                    object.open.set(true);
                }
            }));
        Val::Object(object)
    }

    pub fn tuple(&mut self, values: &[Val<'a>]) -> Val<'a> {
        let model = self.entry(Val::Unbound, Val::None);
        self.container_of(
            Container::Tuple,
            values.iter().map(|&value| Entry { value, ..model }),
        )
    }

    pub fn entry(&self, key: Val<'a>, value: Val<'a>) -> Entry<'a> {
        Entry {
            key,
            value,
            present: Cond::ALWAYS,
            many: false,
            site: self.here.site,
        }
    }

    /// How many entries it has, present or not. This is what evaluates a deferred literal.
    #[inline]
    pub fn length(&mut self, object: &'a Object<'a>) -> usize {
        if let Some(deferred) = object.deferred.take() {
            let (program, items) = (deferred.program, deferred.program.items(deferred.items));
            self.steps += items.len() as u32 / 2;
            object.entries.borrow_mut().reserve_exact(items.len());
            for &item in items {
                let (key, at, value) = match item {
                    Item::Keyed(key, value) => {
                        (self.literal(program, key, object.born), key, value)
                    }
                    Item::Plain(value) | Item::Spread(value) | Item::SpreadKeyed(value) => {
                        (Val::Unbound, value, value)
                    }
                };
                let (value, site) = (
                    self.literal(program, value, object.born),
                    Site {
                        program,
                        expr: Some(at),
                    },
                );
                object.entries.borrow_mut().push(Entry {
                    key,
                    value,
                    present: Cond::ALWAYS,
                    many: false,
                    site,
                });
            }
        }
        object.entries.borrow().len()
    }

    fn literal(&mut self, program: &'a Program, id: ExprId, born: Cond) -> Val<'a> {
        match program.expr(id) {
            Expr::None => Val::None,
            Expr::Bool(boolean) => Val::Bool(boolean),
            Expr::Int(number) => Val::Int(number),
            Expr::Str(text) => Val::Str(program.text(text)),
            Expr::Literal { kind, items, .. } => {
                let object = self.object_born(Kind::Container(kind), born);
                object
                    .deferred
                    .set(Some(Deferred { program, items }).filter(|_| !items.is_empty()));
                Val::Object(object)
            }
            _ => self.data(Identity::of(id), Taint::default()),
        }
    }

    /// A copy of the entries, which stays valid while the object changes.
    pub fn entries(&mut self, object: &'a Object<'a>) -> Entries<'a> {
        self.trace.usage.has_walked_options |= object.is_params.get();
        self.steps += self.length(object) as u32 / 4;
        object
            .entries
            .borrow()
            .iter()
            .filter(|entry| !entry.present.is_never())
            .copied()
            .collect()
    }

    pub fn has_entries(&mut self, object: &'a Object<'a>) -> Cond {
        if object.deferred.get().is_some()
            || object
                .entries
                .borrow()
                .iter()
                .any(|entry| entry.present == Cond::ALWAYS)
        {
            return Cond::ALWAYS;
        }
        self.entries(object)
            .iter()
            .fold(Cond::NEVER, |any, entry| self.logic.or(any, entry.present))
    }

    /// Notes a change, and gives the paths on which it takes effect.
    fn change(&mut self, object: &'a Object<'a>) -> Cond {
        self.length(object);
        object.version.set(object.version.get() + 1);
        if self.path == object.born {
            return Cond::ALWAYS;
        }

        self.path
    }

    pub fn push(&mut self, object: &'a Object<'a>, value: Val<'a>) {
        if object.is(Container::Set) {
            self.map_narrowed(value, |machine, member| {
                machine.add(object, machine.entry(Val::Unbound, member));
                Val::None
            });
        } else {
            self.add(object, self.entry(Val::Unbound, value));
        }
    }

    pub fn store(&mut self, object: &'a Object<'a>, key: Val<'a>, value: Val<'a>) {
        self.map_narrowed(key, |machine, key| {
            machine.add(object, machine.entry(key, value));
            Val::None
        });
    }

    /// Adds an entry on the current paths, in the place of one with its key.
    pub fn add(&mut self, object: &'a Object<'a>, new: Entry<'a>) {
        if let Some((_, instance)) = self.view.filter(|view| std::ptr::eq(view.0, object)) {
            self.add(instance, new);
        }
        let changed_on = self.change(object);
        let present = self.logic.and(changed_on, new.present);
        if present.is_never() {
            return;
        }
        let is_list = !object.is_keyed() && !object.is(Container::Set)
            || object.is_keyed() && matches!(new.key, Val::Unbound);
        let position = if is_list {
            None
        } else if object.is_keyed() {
            self.position_of(object, new.key)
        } else {
            let members = object.entries.borrow();
            self.steps += members.len() as u32 / 32;
            members.iter().rposition(|old| old.value.is(new.value))
        };
        let Some(position) = position else {
            let is_named = if object.is_keyed() {
                new.key.is_constant()
            } else {
                !is_list && new.value.is_constant()
            };
            let many = new.many || !is_named && self.loop_depth > 0 && changed_on != Cond::ALWAYS;
            object
                .open
                .set(object.open.get() || many || object.is_keyed() && !is_named);
            return object.entries.borrow_mut().push(Entry {
                present,
                many,
                ..new
            });
        };
        let old = match present {
            Cond::ALWAYS => object.entries.borrow()[position],
            _ => self.current_entry(object, position),
        };
        let value = if old.present.is_never() {
            new.value
        } else {
            self.choice(present, new.value, old.value)
        };
        let present = self.logic.or(old.present, present);
        let entry = Entry {
            value,
            present,
            many: old.many,
            ..new
        };
        if new.key.is_constant() && !self.copied_after(object, position).is_empty() {
            // It moves behind the copied mappings, since it is newer than what they hold.
            object.entries.borrow_mut()[position].present = Cond::NEVER;
            return object.entries.borrow_mut().push(entry);
        }
        object.entries.borrow_mut()[position] = entry;
    }

    /// `extend` and `update`.
    pub fn add_all(&mut self, object: &'a Object<'a>, from: Val<'a>) {
        let entries = if object.is_keyed() {
            self.pairs(from)
        } else {
            self.members(from)
        };
        // `a.extend(a)` doubles a list each time.
        if entries.len() > limits::MEMBERS {
            self.note_gap_of(GapKind::LostValue, "the members of a very long list", "");
            let rest = self.anything();
            return self.add_all(object, rest);
        }
        for entry in entries {
            if object.is_keyed() && !entry.many && !entry.key.is_constant() {
                self.when(entry.present, |machine| {
                    machine.store(object, entry.key, entry.value)
                });
            } else {
                self.add(object, entry);
            }
        }
    }

    /// The entries of a mapping, or of a list of pairs.
    pub fn pairs(&mut self, mapping: Val<'a>) -> Entries<'a> {
        let (cases, before) = (self.cases(mapping), self.path);
        let mut pairs = Entries::new();
        for &(paths, case) in &cases {
            self.path = paths;
            let first = pairs.len();
            match case {
                Val::Object(object) if object.is_keyed() => pairs.extend(self.entries(object)),
                Val::Object(list) => {
                    for pair in self.entries(list) {
                        self.path = self.logic.and(paths, pair.present);
                        if !self.path.is_never() {
                            let (key, value) = (
                                self.item(pair.value, Val::Int(0)),
                                self.item(pair.value, Val::Int(1)),
                            );
                            pairs.push(Entry { key, value, ..pair });
                        }
                    }
                }
                Val::Unknown(unknown) => {
                    let (key, value) = (
                        self.element_of(unknown, "element"),
                        self.element_of(unknown, VALUE),
                    );
                    pairs.push(Entry {
                        present: self.truth(case),
                        many: true,
                        ..self.entry(key, value)
                    });
                    if let Some(overlay) = self.overlay(unknown) {
                        pairs.extend(
                            self.entries(overlay)
                                .into_iter()
                                .filter(|entry| !matches!(entry.key, Val::Unbound)),
                        );
                    }
                }
                _ => {}
            }
            if cases.len() > 1 {
                for pair in &mut pairs[first..] {
                    pair.present = self.logic.and(paths, pair.present);
                }
            }
        }
        self.path = before;
        pairs
    }

    /// Where the key is present, and its value there.
    pub fn find(&mut self, object: &'a Object<'a>, key: Val<'a>) -> (Cond, Val<'a>) {
        self.length(object);
        let exact = self
            .position_of(object, key)
            .map(|position| self.current_entry(object, position));
        let exact = exact.map(|entry| (entry.present, entry.value));
        if object.is_params.get() {
            self.note_lookup(object, key, exact.is_some());
        }
        let mut found = exact
            .filter(|found| !found.0.is_never())
            .unwrap_or((Cond::NEVER, Val::Unbound));
        if found.0 == Cond::ALWAYS {
            return found;
        }
        if object.is_params.get()
            && let (None, Val::Str(name)) = (exact, key)
        {
            return self
                .undeclared_option(object, name)
                .map_or(found, |option| (Cond::ALWAYS, option));
        }
        if key.is_constant() && !object.open.get()
            || !found.0.is_never() && self.split(found.0).1.is_never()
        {
            return found;
        }
        let entries = self.entries(object);
        let named = entries
            .iter()
            .filter(|entry| entry.key.is_constant() && !key.is_constant());
        let is_table = named.clone().any(|entry| {
            matches!(
                entry.value,
                Val::Function(_) | Val::Class(_) | Val::Bound(_)
            )
        });
        let limit = match self.purpose {
            _ if is_table => limits::CASES,
            Purpose::Effects => limits::COMPARED_KEYS,
            Purpose::Facts => limits::COMPARED_KEYS_OF_FACTS,
        };
        if named.clone().count() > limit {
            let container = Val::Object(object);
            return (
                self.relation("in", &[container, key]),
                self.computed("item", &[container, key]),
            );
        }
        let open = entries.iter().rev().filter(|entry| {
            !entry.key.is_constant() && !entry.key.is(key) && !matches!(entry.key, Val::Unbound)
        });
        let has_more = open.clone().nth(limits::OPEN_ENTRIES).is_some();
        for entry in named.chain(open.take(limits::OPEN_ENTRIES)) {
            let (matches, value) = match entry.spread() {
                Some(mapping) => match self.find_in_spread(mapping, key) {
                    Some(found) => found,
                    None => continue,
                },
                None => (self.equal(entry.key, key), entry.value),
            };
            let hit = self.logic.and(entry.present, matches);
            if !hit.is_never() {
                let value = if found.0.is_never() {
                    value
                } else {
                    self.choice(found.0, found.1, value)
                };
                found = (self.logic.or(found.0, hit), value);
            }
        }
        if has_more {
            let inputs = [Val::Object(object), key];
            let (hit, value) = (self.relation("in", &inputs), self.computed("item", &inputs));
            found = (
                self.logic.or(found.0, hit),
                self.choice(found.0, found.1, value),
            );
        }
        found
    }

    /// `None` past a depth, since mappings can be spread into each other in a ring.
    pub(super) fn find_in_spread(
        &mut self,
        mapping: &'a Unknown<'a>,
        key: Val<'a>,
    ) -> Option<(Cond, Val<'a>)> {
        if self.searches >= SPREAD_DEPTH {
            return None;
        }
        self.searches += 1;
        let found = (
            self.contains(Val::Unknown(mapping), key),
            self.unknown_item(mapping, key),
        );
        self.searches -= 1;
        Some(found)
    }

    pub fn has_member(&mut self, object: &'a Object<'a>, member: Val<'a>) -> Cond {
        self.ask(member, |machine, member| {
            if let (Some(table), Val::Str(text)) = (object.deferred.get(), member) {
                machine.steps += 1;
                return Cond::of(table.has_string(text));
            }
            if object.is_keyed() {
                return machine.find(object, member).0;
            }
            if machine.length(object) > limits::COMPARED_MEMBERS && !member.is_constant() {
                return machine.relation("in", &[Val::Object(object), member]);
            }
            let (mut any, entries) = (Cond::NEVER, machine.entries(object));
            let is_built = |entry: &&Entry| matches!(entry.value, Val::Text(_) | Val::Choice(_));
            // Spelling each of a hundred commands, to compare it with one word, costs too much.
            let among_built = (entries.iter().filter(is_built).count() > limits::COMPARED_MEMBERS)
                .then(|| machine.relation("in", &[Val::Object(object), member]));
            for entry in entries {
                let equal = match entry.value {
                    Val::Text(_) | Val::Choice(_) if let Some(is_among) = among_built => is_among,
                    Val::Unknown(Unknown {
                        parent: Some(list),
                        name: "element",
                        ..
                    }) if entry.many && !entry.value.is(member) => {
                        machine.relation("in", &[Val::Unknown(list), member])
                    }
                    _ => machine.equal(entry.value, member),
                };
                let hit = machine.logic.and(entry.present, equal);
                any = machine.logic.or(any, hit);
            }
            any
        })
    }

    /// Removes the entries with this key, or from a list or set those with this value.
    pub fn remove_key(&mut self, object: &'a Object<'a>, key: Val<'a>) {
        if self.summarises
            && self.purpose == Purpose::Effects
            && !object.is_keyed()
            && !key.is_constant()
            && self.length(object) > limits::COMPARED_MEMBERS
        {
            // One test stands for all its members, so the list may or may not be left empty.
            self.note_gap_of(GapKind::Summarised, "what is taken out of a long list", "");
            let is_taken = self.relation("in", &[Val::Object(object), key]);
            return self.remove_where(object, |_, _| is_taken);
        }
        self.remove_where(object, |machine, entry| {
            let own = if object.is_keyed() {
                entry.key
            } else {
                entry.value
            };
            if entry.many && !own.is(key) {
                // Some of the entries go, and which ones is part of what the rest are.
                return machine.note_thinned(own, key);
            }
            machine.equal(own, key)
        });
    }

    fn note_thinned(&mut self, members: Val<'a>, removed: Val<'a>) -> Cond {
        if self.purpose == Purpose::Facts {
            self.relation("in", &[members, removed])
        } else {
            Cond::NEVER
        }
    }

    pub fn remove_where(
        &mut self,
        object: &'a Object<'a>,
        mut picks: impl FnMut(&mut Self, Entry<'a>) -> Cond,
    ) {
        let changed_on = self.change(object);
        for index in 0..self.length(object) {
            let entry = object.entries.borrow()[index];
            let picked = picks(self, entry);
            let gone = self.logic.and(changed_on, picked);
            object.entries.borrow_mut()[index].present = self.logic.and(entry.present, !gone);
        }
        self.steps += self.length(object) as u32 / 4;
    }
}
