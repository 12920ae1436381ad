//! What a model can ask about a value without splitting the paths, as `isinstance` would. With
//! these, a language whose rules differ from Python's is written as a model.

use crate::engine::domain::{Arguments, Builtin, Entry, Inspection, Object, Sort, Unknown, Val};
use crate::engine::logic::Cond;
use crate::engine::machine::Machine;
use crate::library::Does;

/// Levels of a text whose constant parts are folded.
const FOLDED_DEPTH: u32 = 24;

/// Members among which the only one is looked for.
const SOLE_MEMBERS: usize = 24;

impl<'a> Machine<'a> {
    pub fn inspect(&mut self, inspection: Inspection, arguments: &Arguments<'a>) -> Val<'a> {
        let [value, key] = [0, 1].map(|position| arguments.at(position).unwrap_or(Val::None));
        match inspection {
            Inspection::Kind => self.map(value, |machine, case| Val::Str(machine.kind(case))),
            Inspection::Folded => self.map(value, Self::folded),
            Inspection::Spelling => self.map(value, |machine, mapping| match mapping {
                Val::Object(mapping) => {
                    machine.map(key, |machine, key| machine.spelling(mapping, key))
                }
                _ => machine.map(key, Self::folded),
            }),
            Inspection::Entry => self.map(value, |machine, mapping| machine.entry_of(mapping, key)),
            Inspection::Sole => self.map(value, Self::sole),
            Inspection::Used => {
                self.note_owner(value);
                value
            }
            Inspection::Listed => self.map_narrowed(value, |machine, shown| {
                machine.listed(shown, arguments.positional.get(1..).unwrap_or_default())
            }),
        }
    }

    fn kind(&mut self, value: Val<'a>) -> &'static str {
        match value {
            Val::None | Val::Unbound => "none",
            Val::Bool(_) => "bool",
            Val::Int(_) => "int",
            Val::Str(_) => "str",
            Val::Text(_) => "text",
            Val::Object(object) if object.class().is_some() => "instance",
            Val::Object(object) if object.is_keyed() => "dict",
            Val::Object(_) => "list",
            Val::Package(_) => "package",
            Val::Unknown(Unknown { sort, .. }) => match *sort {
                Sort::Arguments => "arguments",
                Sort::Option(index) if self.option_type(index) == Some(Builtin::List) => "options",
                _ => "unknown",
            },
            _ => "function",
        }
    }

    fn folded(&mut self, value: Val<'a>) -> Val<'a> {
        match value {
            Val::Str(text) if let Ok(number) = text.parse() => Val::Int(number),
            _ => self.lowercase(value, FOLDED_DEPTH),
        }
    }

    fn lowercase(&mut self, value: Val<'a>, levels: u32) -> Val<'a> {
        self.steps += 1;
        match value {
            Val::Str(text) if text.chars().any(char::is_uppercase) => {
                self.string(&text.to_lowercase())
            }
            Val::Text(_) if levels == 0 || self.is_dead() => self.computed("lower", &[value]),
            Val::Text(&(start, end)) => {
                let [start, end] = [start, end].map(|part| {
                    self.map(part, |machine, part| machine.lowercase(part, levels - 1))
                });
                Val::Text(self.arena.alloc((start, end)))
            }
            _ => value,
        }
    }

    fn spelling(&mut self, mapping: &'a Object<'a>, key: Val<'a>) -> Val<'a> {
        let Val::Str(wanted) = key else { return key };
        self.steps += self.length(mapping) as u32 / 32;
        let entries = mapping.entries.borrow();
        let mut keys = entries.iter().filter_map(|entry| entry.key.as_str());
        keys.find(|own| own.eq_ignore_ascii_case(wanted))
            .map_or(key, Val::Str)
    }

    fn entry_of(&mut self, mapping: Val<'a>, key: Val<'a>) -> Val<'a> {
        match mapping {
            Val::None | Val::Unbound => Val::None,
            Val::Object(object) if object.is_keyed() => self.map_narrowed(key, |machine, key| {
                let key = machine.spelling(object, key);
                let (present, value) = machine.find(object, key);
                machine.choice(present, value, Val::None)
            }),
            Val::Unknown(unknown) => {
                let key = self.map(key, Self::folded);
                self.unknown_item(unknown, key)
            }
            _ => self.computed("item", &[mapping, key]),
        }
    }

    fn sole(&mut self, list: Val<'a>) -> Val<'a> {
        let Val::Object(object) = list else {
            return list;
        };
        let entries = self.entries(object);
        if entries.len() > SOLE_MEMBERS {
            let is_filled = self.has_entries(object);
            return self.choice(is_filled, list, Val::None);
        }
        let (mut only, mut seen, mut several) = (Val::None, Cond::NEVER, Cond::NEVER);
        for Entry {
            value,
            present,
            many,
            ..
        } in entries
        {
            // An unknown value stands for several as well as for one.
            let is_plural = many && !matches!(value, Val::Unknown(_));
            let again = if is_plural {
                present
            } else {
                self.logic.and(seen, present)
            };
            (seen, several) = (self.logic.or(seen, present), self.logic.or(several, again));
            only = self.choice(present, value, only);
        }
        let sole = self.choice(several, list, only);
        self.settled(sole)
    }

    fn listed(&mut self, shown: Val<'a>, names: &[Val<'a>]) -> Val<'a> {
        for &name in names {
            let cases = self.narrowed(name).unwrap_or_else(|| self.cases(name));
            if let [(_, Val::Str(name))] = cases[..]
                && let Some(node) = self.library.find(name)
                && let Some(call) = node.call()
            {
                let writes = matches!(call.does, Does::Write | Does::MayWrite);
                let callee = self.described(node, shown.as_str().unwrap_or_default(), None);
                return self.tuple(&[callee, Val::Bool(writes)]);
            }
        }
        Val::None
    }
}
