//! Works out what each returned fact depends on, once the run has ended.

use rustc_hash::FxHashMap;

use crate::engine::domain::{Builtin, Entry, Flags, Here, Identity, OptionSet, Val};
use crate::engine::logic::{Cond, Example, Formula};
use crate::engine::machine::{Machine, Purpose};
use crate::engine::trace::{Fact, Facts};
use crate::engine::triage::FACTS_KEY;

/// Levels of a fact in which a key such as `uptime` is looked for.
const MOVING_KEY_DEPTH: u32 = 4;

/// A top-level key of the facts, and the first exit that returns it.
type Returned<'a> = (Entry<'a>, Here<'a>);

impl<'a> Machine<'a> {
    pub(super) fn read_facts(&mut self, is_complete: bool) -> Option<Facts<'a>> {
        let (returned, has_facts, entries) = self.gather_facts()?;
        let (mut succeeds, mut reported) = (Cond::NEVER, Cond::NEVER);
        for exit in &self.trace.exits {
            let changed = self.logic.and(exit.paths, exit.changed);
            succeeds = self.logic.or(succeeds, exit.paths);
            reported = self.logic.or(reported, changed);
        }
        let effects = self.trace.effects.iter();
        let unwritten = effects.fold(Cond::ALWAYS, |none, effect| {
            self.logic.and(none, !effect.paths)
        });
        let untouched = [self.logic.and(unwritten, !reported), unwritten];
        let all: Vec<_> = entries
            .iter()
            .map(|&entry| self.weigh(entry, succeeds, untouched))
            .collect();
        let (entries, by_default): (Vec<_>, _) = self
            .by_default(&entries, &all, has_facts)
            .into_iter()
            .unzip();
        Some(Facts {
            returned,
            all,
            by_default,
            presence: self.control(has_facts, succeeds),
            moving_key: self.moving_key(&entries),
            acting_options: self.options_that_decide_writes(),
            is_complete: is_complete && self.purpose == Purpose::Facts,
        })
    }

    /// The first exit with facts, the paths that have any, and each key once.
    fn gather_facts(&mut self) -> Option<(Here<'a>, Cond, Vec<Returned<'a>>)> {
        let mut keys = self.trace.result_keys.clone();
        keys.retain(|key| key.key.as_str() == Some(FACTS_KEY));
        let first = self.trace.exits[keys.first()?.exit].here;
        let (mut has_facts, mut gathered) = (Cond::NEVER, Vec::<Returned>::new());
        let mut positions = FxHashMap::default();
        for key in keys {
            has_facts = self.logic.or(has_facts, key.present);
            self.path = key.present;
            for entry in self.pairs(key.value) {
                let present = self.logic.and(key.present, entry.present);
                if present.is_never() {
                    continue;
                }
                let position = match entry.key {
                    Val::Str(name) => Some(*positions.entry(name).or_insert(gathered.len())),
                    _ => gathered.iter().position(|known| known.0.key.is(entry.key)),
                };
                match position.and_then(|position| gathered.get_mut(position)) {
                    Some((known, _)) => {
                        known.value = self.choice(present, entry.value, known.value);
                        known.present = self.logic.or(known.present, present);
                    }
                    None => gathered.push((Entry { present, ..entry }, key.here)),
                }
            }
        }
        Some((first, has_facts, gathered))
    }

    fn weigh(
        &mut self,
        (entry, exit): Returned<'a>,
        succeeds: Cond,
        untouched: [Cond; 2],
    ) -> Fact<'a> {
        let is_a_word = is_a_word(entry.value);
        // An option that acts only by changing the target does not shape.
        let untouched = untouched.map(|paths| self.logic.and(entry.present, paths));
        let mut possible = untouched
            .into_iter()
            .filter(|paths| self.logic.may_hold(paths.real, &[], &Example::default()));
        self.path = possible
            .next()
            .filter(|_| !is_a_word)
            .unwrap_or(entry.present);
        let mut taint = self.sources(Identity::of(0), [entry.key, entry.value]).1;
        // A whole dictionary of settings for the connection leaks into much that a client makes.
        let connecting = self.roles.used_to_connect;
        for index in connecting.positions() {
            if self.option_type(index) == Some(Builtin::Dict) {
                taint = taint.without_options(self.options[index].value.taint.options);
            }
        }
        // A value that was not traced in full has the options of the whole client in it.
        if taint.has(Flags::LOST) {
            taint = taint.without_options(connecting | self.roles.tuning);
        }
        Fact {
            name: entry.key.as_str(),
            here: Here {
                site: entry.site,
                ..exit
            },
            taint,
            presence: self.control(entry.present, succeeds),
            is_a_word,
        }
    }

    fn options_that_decide_writes(&mut self) -> OptionSet<'a> {
        let effects = self.trace.effects.iter();
        let paths: Vec<_> = effects.map(|effect| effect.paths.real).collect();
        let tests = self.logic.tests_in(&paths, &Example::default());
        tests
            .into_iter()
            .fold(OptionSet::default(), |options, atom| {
                options | self.taint_of_atom(atom).options
            })
    }

    fn by_default(
        &mut self,
        entries: &[Returned<'a>],
        facts: &[Fact<'a>],
        has_facts: Cond,
    ) -> Vec<(Returned<'a>, Fact<'a>)> {
        let mut defaults = Cond::ALWAYS;
        for index in 0..self.options.len() {
            let default = self.option_field(index, "default").unwrap_or(Val::None);
            let constants = &self.options[index].constants;
            if let Some(&(_, holds)) = constants.iter().find(|constant| constant.0.is(default)) {
                defaults = self.logic.and(defaults, holds);
            }
        }
        let mut facts: Vec<_> = entries.iter().copied().zip(facts.iter().copied()).collect();
        if defaults != Cond::ALWAYS && self.logic.and(has_facts, defaults).real != Formula::FALSE {
            facts.retain_mut(|((entry, _), fact)| {
                entry.present = self.logic.and(entry.present, defaults);
                self.path = entry.present;
                if fact.taint.has(Flags::VOLATILE) && !self.path.is_never() {
                    fact.taint = self.taint(entry.value);
                }
                !entry.present.is_never()
            });
        }
        facts
    }

    fn moving_key(&mut self, entries: &[Returned<'a>]) -> Option<(&'a str, Here<'a>)> {
        let tops = entries.iter().rev();
        let mut pending: Vec<_> = tops.map(|top| (top, top.0, 0)).collect();
        while let Some((top, entry, depth)) = pending.pop() {
            self.path = top.0.present;
            if self.is_dead() {
                continue;
            }
            if let Some(key) = entry.key.as_str()
                && self.library.is_volatile_key(key)
                && self.taint(entry.value).has(Flags::ORIGINS)
            {
                let site = entry.site;
                return Some((key, Here { site, ..top.1 }));
            }
            if depth == MOVING_KEY_DEPTH {
                continue;
            }
            for (_, value) in self.cases_on(self.path, entry.value, false) {
                let object = match value {
                    Val::Object(object) if object.class().is_none() => Some(object),
                    Val::Unknown(unknown) => self.overlay(unknown),
                    _ => None,
                };
                let inner = object
                    .map(|object| self.entries(object))
                    .unwrap_or_default();
                self.steps += inner.len() as u32;
                pending.extend(inner.into_iter().map(|entry| (top, entry, depth + 1)));
            }
        }
        None
    }
}

fn is_a_word(mut value: Val) -> bool {
    while let Val::Choice(choice) = value
        && matches!(choice.then, Val::Str(_))
    {
        value = choice.otherwise;
    }
    matches!(value, Val::Str(_))
}
