//! What the facts are called, which options shape them, and where they come from.

use rustc_hash::FxHashSet;

use super::{Inquiry, sorted};
use crate::behaviour::{Facts, Named, OptionUse, Scope, Shaping, Stability, Step, Trail};
use crate::engine::domain::{Flags, Link, OptionSet, Passage, Taint};
use crate::engine::trace::Fact;

impl<'a> Inquiry<'_, 'a> {
    /// With the reason for each `unknown` among them.
    pub fn facts(&self) -> Option<(Facts, Vec<String>)> {
        let traced = self.trace.facts.as_ref()?;
        let (facts, whole, acting) = (&traced.all, traced.presence, traced.acting_options);
        let is_complete = traced.is_complete && !self.trace.is_past_a_limit();
        let returned = self.trail(traced.returned, "returns `ansible_facts`");
        let selecting = facts.iter().fold(whole.options, |options, fact| {
            options | fact.presence.options
        });
        let all = facts
            .iter()
            .fold(Taint::default(), |all, fact| all.with(fact.taint.flags));
        let shaping = self.shaping(facts, selecting, acting);
        let is_blind = !is_complete
            || all.has(Flags::UNRESOLVED | Flags::LOST | Flags::RELAYED)
                && !self.trace.options.is_empty();
        let options = match (
            shaping.is_empty(),
            is_blind,
            (whole.options | (selecting - acting)).is_empty(),
        ) {
            (false, ..) => OptionUse::Shapes,
            (_, true, _) => OptionUse::Unknown,
            (.., true) => OptionUse::None,
            _ => OptionUse::Selects,
        };
        let origins = facts
            .iter()
            .fold(all, |all, fact| all.with(fact.presence.flags));
        let scope = self.scope(origins, is_complete);
        let external = self.origin_trail(facts, Flags::EXTERNAL, "contacts a service");
        let mut volatile = self.origin_trail(
            &traced.by_default,
            Flags::VOLATILE,
            "gives a value that moves",
        );
        if let (Some((key, here)), true) = (traced.moving_key, volatile.is_empty()) {
            volatile.push(Step {
                place: self.place_outside_models(here),
                note: format!("`{key}` is a value that moves"),
            });
        }
        let is_unseen =
            is_blind || all.has(Flags::UNRESOLVED | Flags::RELAYED) || scope != Scope::Host;
        let stability = match (volatile.is_empty(), is_unseen) {
            (false, _) => Stability::Volatile,
            (_, true) => Stability::Unknown,
            _ => Stability::Stable,
        };
        let cause = match (is_complete, self.trace.unresolved.join("; ")) {
            (false, _) => "the module is past the analysis's budget".to_owned(),
            (_, missing) if all.has(Flags::UNRESOLVED) && !missing.is_empty() => missing,
            _ if all.has(Flags::RELAYED) => "the facts come from another module".to_owned(),
            _ if all.has(Flags::LOST) => "some of the facts could not be traced".to_owned(),
            _ if all.has(Flags::EXTERNAL) => {
                "the service's replies are not in the source".to_owned()
            }
            _ if all.has(Flags::FOREIGN) => {
                "the facts come from a library that the rules do not describe".to_owned()
            }
            _ => "the facts are the user's own data".to_owned(),
        };
        let unknown = [
            ("options", options == OptionUse::Unknown),
            ("scope", scope == Scope::Unknown),
            ("stability", stability == Stability::Unknown),
        ];
        let unknown = unknown.iter().filter(|field| field.1);
        let notes = unknown.map(|field| format!("{}: {cause}", field.0));

        let keys = sorted(facts.iter().map(|fact| Named {
            name: fact.name.unwrap_or("*").to_owned(),
            place: self.place_outside_models(fact.here),
        }));
        let external = if scope == Scope::External {
            external
        } else {
            Trail::new()
        };
        let facts = Facts {
            returned,
            keys,
            options,
            shaping,
            scope,
            external,
            stability,
            volatile,
        };
        Some((facts, notes.collect()))
    }

    fn shaping(
        &self,
        facts: &[Fact<'a>],
        selecting: OptionSet<'a>,
        acting: OptionSet<'a>,
    ) -> Vec<Shaping> {
        // Two keys of each option are enough to tell whether it selects another than a given one.
        let mut selected_keys = vec![Vec::new(); self.trace.options.len()];
        for fact in facts {
            for option in fact.presence.options.positions() {
                if let Some(keys) = selected_keys.get_mut(option)
                    && keys.len() < 2
                    && !keys.contains(&fact.name)
                {
                    keys.push(fact.name);
                }
            }
        }
        // A key such as `gather_subset` only records which other keys were asked for.
        let is_record = |fact: &Fact<'a>| {
            let options = fact.taint.options.positions();
            let mut selected = options
                .filter_map(|option| selected_keys.get(option))
                .flatten();
            fact.name.is_some()
                && !fact.taint.has(Flags::ORIGINS)
                && selecting.covers(fact.taint.options)
                && selected.any(|&key| key != fact.name)
        };
        // What an option that decides a write decides beside it is taken to follow from the write.
        let shapes = |fact: &Fact<'a>, option: usize| {
            !acting.contains(option) || fact.is_a_word || self.flows_as_data(fact.taint, option)
        };
        let mut first_shaped = vec![None; self.trace.options.len()];
        for fact in facts.iter().filter(|fact| !is_record(fact)) {
            for option in fact.taint.options.positions() {
                if let Some(first @ None) = first_shaped.get_mut(option)
                    && shapes(fact, option)
                {
                    *first = Some(fact);
                }
            }
        }
        let mut shaping = Vec::new();
        for (index, option) in self.trace.options.iter().enumerate() {
            let Some(fact) = first_shaped[index] else {
                continue;
            };
            let name = option.name;
            let note = |passage, _| match passage {
                Passage::Declared => format!("`{name}` is an option"),
                Passage::Tested => format!("this test depends on `{name}`"),
                Passage::Call(callee) => format!("what `{callee}` gives depends on `{name}`"),
            };
            let mut trail = self.way_of(fact.taint, |taint| taint.options.contains(index), note);
            trail.push(self.fact_step(fact, &format!("differs with `{name}`")));
            shaping.push(Shaping {
                option: name.to_owned(),
                trail,
            });
        }
        shaping.sort_by(|a, b| a.option.cmp(&b.option));
        shaping
    }

    /// Whether an option comes to a taint by some way that has no test on it.
    fn flows_as_data(&self, taint: Taint<'a>, option: usize) -> bool {
        let (mut pending, mut seen) = (vec![taint], FxHashSet::default());
        while let Some(taint) = pending.pop() {
            if !taint.options.contains(option) || !seen.insert(taint.link) {
                continue;
            }
            match self.trace.last_link(taint) {
                Some(&Link::Both(first, second)) => pending.extend([first, second]),
                Some(Link::Through {
                    passage: Passage::Tested,
                    ..
                }) => {}
                Some(&Link::Through {
                    from,
                    passage: Passage::Call(_),
                    ..
                }) => pending.push(from),
                _ => return true,
            }
        }
        false
    }

    fn fact_step(&self, fact: &Fact<'a>, predicate: &str) -> Step {
        let subject = fact
            .name
            .map_or("a fact".to_owned(), |key| format!("the fact `{key}`"));
        Step {
            place: self.place_outside_models(fact.here),
            note: format!("{subject} {predicate}"),
        }
    }

    fn scope(&self, origins: Taint<'a>, is_complete: bool) -> Scope {
        if origins.has(Flags::EXTERNAL) && self.trace.addresses_inventory_host {
            Scope::Host
        } else if origins.has(Flags::EXTERNAL) {
            Scope::External
        } else if !is_complete
            || origins.has(Flags::FOREIGN | Flags::UNRESOLVED) && !origins.has(Flags::HOST)
        {
            Scope::Unknown
        } else if origins.has(Flags::HOST | Flags::ANONYMOUS) || self.subject.action.is_none() {
            Scope::Host
        } else {
            Scope::Unknown
        }
    }

    fn origin_trail(&self, facts: &[Fact<'a>], origin: Flags, predicate: &str) -> Trail {
        let taints = facts
            .iter()
            .map(|fact| (fact, fact.taint))
            .chain(facts.iter().map(|fact| (fact, fact.presence)));
        let Some((fact, taint)) = taints.into_iter().find(|(_, taint)| taint.has(origin)) else {
            return Trail::new();
        };
        let note = |passage, position| match (passage, position) {
            (Passage::Call(callee), 0) => format!("`{callee}` {predicate}"),
            (Passage::Call(callee), _) => format!("goes through `{callee}`"),
            _ => "is tested here".to_owned(),
        };
        let mut trail = self.way_of(taint, |taint| taint.has(origin), note);
        trail.push(self.fact_step(fact, "comes from it"));
        trail
    }
}
