//! What code that was not interpreted can reach, through the values that it was given.

use std::ptr;

use rustc_hash::FxHashSet;

use crate::engine::domain::{Object, OptionSet, Sort, Val};
use crate::engine::machine::Machine;
use crate::engine::trace::Recipient;

#[derive(Default)]
pub struct Reach<'a> {
    /// It can read every option.
    pub has_options: bool,
    /// The options whose values it has.
    pub option_values: OptionSet<'a>,
    /// Unknown code has the `AnsibleModule`, and so may end the run with a result of its own.
    pub has_module: bool,
    /// The options that described calls read from the module.
    pub named_options: FxHashSet<&'a str>,
    /// The keys that were stored into unknown objects, any of which may be the module's result.
    pub stored_keys: FxHashSet<&'a str>,
    /// The addresses of the objects, choices and texts that it can reach.
    seen: FxHashSet<usize>,
}

fn is_module(value: Val) -> bool {
    let is_params = |value| matches!(value, Val::Object(object) if object.is_params.get());
    match value {
        Val::Object(object) if object.class().is_some() => {
            (object.entries.borrow().iter()).any(|entry| is_params(entry.value))
        }
        _ => false,
    }
}

impl<'a> Reach<'a> {
    pub fn of(machine: &Machine<'a>) -> Self {
        let mut reach = Self::default();
        // What is stored in an unknown object, as by `client.settings = params`, is handed over too.
        let stored = machine.overlays.values();
        let mut pending: Vec<_> = stored.map(|&overlay| Val::Object(overlay)).collect();
        for overlay in machine.overlays.values() {
            let entries = overlay.entries.borrow();
            (reach.stored_keys).extend(entries.iter().filter_map(|entry| entry.key.as_str()));
        }
        for handed in &machine.trace.usage.handed {
            match handed.to {
                Recipient::Reading(options) => {
                    (reach.named_options).extend(options.iter().map(String::as_str));
                    continue;
                }
                Recipient::Unknown => reach.has_module |= is_module(handed.value),
                Recipient::Described => {}
            }
            pending.push(handed.value);
        }
        while let Some(value) = pending.pop() {
            reach.visit(value, &mut pending);
        }
        reach
    }

    /// The options whose values are part of a result.
    pub fn options_in_results(machine: &Machine<'a>) -> OptionSet<'a> {
        let mut reach = Self::default();
        let exits = machine.trace.exits.iter();
        let mut pending: Vec<_> = exits.map(|exit| Val::Object(exit.result)).collect();
        pending.extend(&machine.trace.usage.failed_results);
        while let Some(value) = pending.pop() {
            reach.visit(value, &mut pending);
        }
        reach.option_values
    }

    /// Whether it may have added to this object.
    pub fn includes(&self, object: &Object<'a>) -> bool {
        self.seen.contains(&ptr::from_ref(object).addr())
    }

    fn visit(&mut self, value: Val<'a>, pending: &mut Vec<Val<'a>>) {
        match value {
            Val::Unknown(unknown) => {
                self.has_options |= matches!(unknown.sort, Sort::Arguments);
                self.option_values |= unknown.taint.options;
            }
            Val::Object(object) if self.is_new(object) => {
                self.has_options |= object.is_params.get();
                let entries = object.entries.borrow();
                pending.extend(entries.iter().flat_map(|entry| [entry.key, entry.value]));
            }
            Val::Choice(choice) if self.is_new(choice) => {
                pending.extend([choice.then, choice.otherwise]);
            }
            Val::Text(parts) | Val::Bound(parts) if self.is_new(parts) => {
                pending.extend([parts.0, parts.1]);
            }
            Val::Method(&(receiver, _)) => pending.push(receiver),
            _ => {}
        }
    }

    fn is_new<T>(&mut self, value: &T) -> bool {
        self.seen.insert(ptr::from_ref(value).addr())
    }
}
