//! Calls. A function whose code is at hand is run in place, with the caller's own values.

use std::cell::Cell;
use std::ptr;

use crate::engine::domain::{
    Arguments, Call, Descriptor, Entry, Flags, Frame, Function, Identity, Val,
};
use crate::engine::limits;
use crate::engine::logic::Cond;
use crate::engine::machine::{Activation, Departures, Machine, Progress, Purpose};
use crate::syntax::ir::{Container, ParameterKind, ScopeId};

const TOO_COSTLY: &str = "the rest of a call that is too costly to follow, of";

/// A hash of the arguments that can pick what a function does: flags, words and other functions.
fn constants_among(arguments: &Arguments) -> u64 {
    let constants = arguments.values().map(|value| match value {
        Val::Bool(flag) => Identity::of(flag),
        Val::Str(word) => Identity::of(word),
        Val::None => Identity::of(2),
        Val::Function(function) | Val::Bound(&(Val::Function(function), _)) => {
            Identity::of(function.name())
        }
        _ => Identity::of(3),
    });
    constants.fold(Identity::of(0), Identity::with).exact
}

impl<'a> Machine<'a> {
    pub fn define_function(&mut self, scope: ScopeId) -> Val<'a> {
        let (outer, scope) = (self.active.frame, self.program().scope(scope));
        let defaults = &*self
            .arena
            .alloc_slice_fill_with(scope.parameters.len(), |_| Cell::new(Val::Unbound));
        let function = self.arena.alloc(Function {
            scope,
            outer,
            defaults,
        });
        // Inside a function a default captures a variable's value of the moment.
        if outer.lazy.is_none() {
            for (parameter, slot) in scope.parameters.iter().zip(defaults) {
                if let Some(default) = parameter.default {
                    slot.set(self.eval(default));
                }
            }
        }
        Val::Function(function)
    }

    /// Adds `*values` to a call's arguments.
    pub fn spread(&mut self, arguments: &mut Arguments<'a>, values: Val<'a>) {
        for member in self.members(values) {
            if arguments.rest.is_empty() && !member.many && self.split(member.present).1.is_never()
            {
                arguments.positional.push(member.value);
            } else {
                arguments.rest.push(member);
            }
        }
    }

    pub fn call_with(&mut self, callee: Val<'a>, positional: &[Val<'a>]) -> Val<'a> {
        self.call(callee, &Arguments::of(positional))
    }

    pub fn call_method_with(
        &mut self,
        object: Val<'a>,
        name: &'a str,
        positional: &[Val<'a>],
    ) -> Val<'a> {
        let method = self.attribute(object, name);
        self.call_with(method, positional)
    }

    pub fn call(&mut self, callee: Val<'a>, arguments: &Arguments<'a>) -> Val<'a> {
        let result = self.map(callee, |machine, callee| {
            machine.call_case(callee, None, arguments)
        });
        self.or_anything(result)
    }

    pub fn call_case(
        &mut self,
        callee: Val<'a>,
        receiver: Option<Val<'a>>,
        arguments: &Arguments<'a>,
    ) -> Val<'a> {
        self.steps += 1;
        if let Val::Function(function) = callee {
            return self.call_function(function, receiver, arguments);
        }
        if self.is_dead() || self.indirections > limits::CALL_DEPTH * 4 {
            return Val::None;
        }
        self.indirections += 1;
        let result = self.call_other(callee, receiver, arguments);
        self.indirections -= 1;
        result
    }

    fn call_other(
        &mut self,
        callee: Val<'a>,
        receiver: Option<Val<'a>>,
        arguments: &Arguments<'a>,
    ) -> Val<'a> {
        if let Some(receiver) = receiver {
            let mut arguments = arguments.clone();
            arguments.positional.insert(0, receiver);
            return self.call(callee, &arguments);
        }
        match callee {
            Val::Bound(&(function, receiver)) => {
                self.call_case(function, Some(receiver), arguments)
            }
            Val::Method(&(Val::Object(object), name)) => {
                self.container_method(object, name, arguments)
            }
            Val::Method(&(Val::Builtin(builtin), name)) => {
                self.builtin_method(builtin, name, arguments)
            }
            Val::Method(&(Val::Class(class), _)) => self.subclasses(class),
            Val::Method(&(Val::Descriptor(&Descriptor::Property { get, .. }), _)) => {
                Val::Descriptor(self.arena.alloc(Descriptor::Property {
                    get,
                    set: arguments.at(0),
                }))
            }
            Val::Method(&(text, name)) => self.string_method(text, name, arguments),
            Val::Class(class) => self.instantiate(class, arguments),
            Val::Builtin(builtin) => self.call_builtin(builtin, arguments),
            Val::Unknown(unknown) => self.call_unknown(unknown, arguments),
            Val::Descriptor(Descriptor::Static(function)) => self.call(*function, arguments),
            Val::Object(object) => match object
                .class()
                .and_then(|class| self.class_member(class, "__call__"))
            {
                Some(method) => self.call_case(method, Some(callee), arguments),
                None => Val::Unbound,
            },
            _ => Val::Unbound,
        }
    }

    /// Whether to stay out of a function that is already running, since it would do nothing new.
    /// It is entered again for other constants, as in `request(retry=False)`. A run for facts also
    /// enters it once more for a known container, which it is likely to take apart.
    fn is_recursion(&self, call: &Call<'a>, arguments: &Arguments<'a>) -> bool {
        let Call {
            function, receiver, ..
        } = *call;
        // Objects that make each other have a new receiver each time round.
        let is_of_same_class = |earlier: Val<'a>| {
            let classes = earlier.class().zip(receiver.class());
            classes.is_some_and(|(a, b)| ptr::eq(a, b))
        };
        let (mut running, mut siblings, mut is_repeat) = (0, 0, false);
        for earlier in self
            .here
            .calls()
            .filter(|earlier| ptr::eq(earlier.function, function))
        {
            siblings += usize::from(is_of_same_class(earlier.receiver));
            if earlier.receiver.is(receiver)
                || siblings > 1
                || siblings == 1 && function.name() == "__init__"
            {
                running += 1;
                is_repeat |= earlier.constants == call.constants || !earlier.receiver.is(receiver);
            }
        }
        // A model that calls back into a module is entered again whenever the module nests its uses.
        if running == 0 || self.library.is_model(function.outer.program()) {
            return false;
        }
        let is_known = |value| matches!(value, Val::Object(object) if object.class().is_none());
        match arguments.values().any(is_known) {
            true => running > 1 || self.purpose != Purpose::Facts,
            false => is_repeat || running >= limits::RECURSIONS,
        }
    }

    fn call_function(
        &mut self,
        function: &'a Function<'a>,
        receiver: Option<Val<'a>>,
        arguments: &Arguments<'a>,
    ) -> Val<'a> {
        if self.is_dead() {
            return Val::None;
        }
        let instance = arguments.positional.first().copied();
        let first = receiver.or(instance.filter(|first| first.class().is_some()));
        let call = &*self.arena.alloc(Call {
            from: self.here,
            function,
            receiver: first.unwrap_or(Val::None),
            depth: self.here.call.map_or(0, |call| call.depth + 1),
            frame: Frame::new(
                self.arena,
                function.outer.file,
                function.scope,
                Some(function.outer),
            ),
            constants: constants_among(arguments),
        });
        if self.is_recursion(call, arguments) {
            return self.unentered(call, arguments, Flags::NONE);
        }
        let mut too_costly = self.too_costly.iter();
        let reason = if call.depth > limits::CALL_DEPTH {
            "calls nested too deeply, at"
        } else if too_costly.any(|&known| ptr::eq(known, function)) {
            TOO_COSTLY
        } else if let Some(result) = self.enter(call, receiver, arguments) {
            return result;
        } else {
            self.too_costly.push(function);
            TOO_COSTLY
        };
        if !self.path.is_never() {
            self.note_unfinished(reason, function.name());
        }
        self.unentered(call, arguments, Flags::LOST)
    }

    /// Stands for what a call gives that is not run.
    fn unentered(&mut self, call: &Call<'a>, arguments: &Arguments<'a>, flags: Flags) -> Val<'a> {
        let name = call.function.name();
        if let (Val::Object(instance), "__init__") = (call.receiver, name) {
            instance.open.set(true);
        }
        let (identity, taint) = self.sources(Identity::of(name), arguments.values());
        self.data(identity, taint.with(flags))
    }

    /// Runs a call. `None` if it ran out of fuel: the paths are then those that have not ended in it.
    fn enter(
        &mut self,
        call: &'a Call<'a>,
        receiver: Option<Val<'a>>,
        arguments: &Arguments<'a>,
    ) -> Option<Val<'a>> {
        let (scope, frame) = (call.function.scope, call.frame);
        self.bind_parameters(call.function, frame, receiver, arguments);
        let given = frame.slots[..scope.parameters.len()].iter();
        let given: smallvec::SmallVec<[_; 6]> = given.map(Cell::get).collect();
        if let Some(result) = self.repeated(call, &given) {
            return Some(result);
        }
        let start = self.mark();
        self.forks += 1;
        let (before, since, exits) = (self.path, self.departures, self.trace.exits.len());
        self.here.call = Some(call);
        let yielded = scope.yields.then(|| self.new_container(Container::List));
        let activation = Activation {
            yielded,
            ..Activation::new(frame, before)
        };
        let caller = std::mem::replace(&mut self.active, activation);
        let charged = match call.depth < limits::CHARGED_IN_FULL_FROM {
            true => limits::CHARGED_STEPS,
            false => u32::MAX,
        };
        let ((), progress) = self.fuelled(Some(call), charged, |machine| machine.body(scope.body));
        self.give_back(Val::None);
        let callee = std::mem::replace(&mut self.active, caller);
        self.here = call.from;
        self.departures = Departures {
            jumps: since.jumps,
            returns: since.returns,
            ..self.departures
        };
        if self.trace.halted.is_some() {
            self.path = Cond::NEVER;
            return Some(Val::None);
        }
        if !matches!(progress, Progress::Followed) {
            let ended = self.trace.exits[exits..].iter();
            self.path = ended.fold(before, |paths, exit| self.logic.and(paths, !exit.paths));
            self.departures.failures = since.failures;
            let Progress::Summarised(stored) = progress else {
                return None;
            };
            return Some(self.summarised(call, arguments, stored));
        }
        self.rejoin(before, since, &[callee.returned_on]);
        let result = match (yielded, callee.returned) {
            (Some(yielded), _) => Val::Object(yielded),
            (_, Val::Unbound) => Val::None,
            (_, returned) if self.purpose == Purpose::Facts || self.path.is_never() => returned,
            (_, returned) => self.merge_unknown_cases(returned),
        };
        if !self.path.is_never() && yielded.is_none() {
            self.remember(call, &given, (start, before), result);
        }
        Some(result)
    }

    fn bind_parameters(
        &mut self,
        function: &'a Function<'a>,
        frame: &'a Frame<'a>,
        receiver: Option<Val<'a>>,
        arguments: &Arguments<'a>,
    ) {
        let parameters = &function.scope.parameters;
        let mut positional = receiver
            .into_iter()
            .chain(arguments.positional.iter().copied());
        for (index, parameter) in parameters.iter().enumerate() {
            let value = match parameter.kind {
                ParameterKind::Positional if let Some(value) = positional.next() => value,
                ParameterKind::Positional | ParameterKind::KeywordOnly => {
                    self.named_argument(function, frame, index, arguments)
                }
                ParameterKind::Rest => {
                    let model = self.entry(Val::Unbound, Val::None);
                    let known = positional.by_ref().map(|value| Entry { value, ..model });
                    self.container_of(
                        Container::Tuple,
                        known.chain(arguments.rest.iter().copied()),
                    )
                }
                ParameterKind::RestKeyed => {
                    let is_named = |slot: &usize| {
                        matches!(
                            parameters[*slot].kind,
                            ParameterKind::Positional | ParameterKind::KeywordOnly
                        )
                    };
                    let is_taken = |name| {
                        (0..index)
                            .filter(is_named)
                            .any(|slot| frame.name_of(slot as u32) == name)
                    };
                    // A spelt keyword goes last, so that no unknown mapping seems to replace it.
                    let has_unknown = arguments.keyed.iter().any(|entry| entry.many);
                    let first = arguments.first_spread.filter(|_| has_unknown);
                    let (spelt, spread) = arguments
                        .keyed
                        .split_at(first.unwrap_or(0).min(arguments.keyed.len()));
                    let others = (spread.iter().chain(spelt))
                        .filter(|entry| !entry.key.as_str().is_some_and(is_taken));
                    self.keyword_dict(others.copied())
                }
            };
            frame.slots[index].set(value);
        }
    }

    /// Keyword arguments as a dictionary. Alternatives of a spread mapping can repeat a key.
    fn keyword_dict(&mut self, entries: impl Iterator<Item = Entry<'a>> + Clone) -> Val<'a> {
        if entries.clone().all(|entry| entry.present == Cond::ALWAYS) {
            return self.container_of(Container::Dict, entries);
        }
        let dict = self.new_container(Container::Dict);
        entries.for_each(|entry| self.add(dict, entry));
        Val::Object(dict)
    }

    fn named_argument(
        &mut self,
        function: &'a Function<'a>,
        frame: &'a Frame<'a>,
        index: usize,
        arguments: &Arguments<'a>,
    ) -> Val<'a> {
        let name = frame.name_of(index as u32);
        let given = arguments
            .keyed
            .iter()
            .filter(|entry| entry.key.as_str() == Some(name));
        let is_sure =
            |entry: &Entry| entry.present == Cond::ALWAYS && entry.key.as_str() == Some(name);
        if let Some(position) = arguments.keyed.iter().position(is_sure) {
            // A keyword that the call spells cannot be given again.
            let later = match arguments.first_spread {
                Some(first) if first <= position => &arguments.keyed[position + 1..],
                _ => &[],
            };
            return self.value_after(arguments.keyed[position], later);
        }
        let mut value = self.default(function, index);
        for entry in arguments
            .keyed
            .iter()
            .filter(|entry| !entry.key.is_constant())
            .take(2)
        {
            let (present, spread) = match entry.spread() {
                Some(mapping) => (
                    self.contains(Val::Unknown(mapping), Val::Str(name)),
                    self.unknown_item(mapping, Val::Str(name)),
                ),
                None => (self.equal(entry.key, Val::Str(name)), entry.value),
            };
            let present = self.logic.and(entry.present, present);
            value = if matches!(value, Val::Unbound) {
                spread
            } else {
                self.choice(present, spread, value)
            };
        }
        if let Some(member) = arguments
            .rest
            .first()
            .filter(|_| function.scope.parameters[index].kind == ParameterKind::Positional)
        {
            value = self.computed(name, &[member.value]);
        }
        for entry in given {
            value = if matches!(value, Val::Unbound) {
                entry.value
            } else {
                self.choice(entry.present, entry.value, value)
            };
        }
        self.or_anything(value)
    }

    fn default(&mut self, function: &'a Function<'a>, index: usize) -> Val<'a> {
        if let (Val::Unbound, Some(default)) = (
            function.defaults[index].get(),
            function.scope.parameters[index].default,
        ) {
            function.defaults[index]
                .set(self.at_definition(function.outer, |machine| machine.eval(default)));
        }
        function.defaults[index].get()
    }
}
