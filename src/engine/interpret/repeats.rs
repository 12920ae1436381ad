//! Stands in for a costly call that has been followed before with like arguments, as the helper
//! that sends a module's requests has. Its reply is unknown, and its few effects are noted again.

use std::ptr;

use smallvec::SmallVec;

use crate::behaviour::GapKind;
use crate::engine::domain::{Call, Flags, Identity, Sort, Taint, Unknown, Val};
use crate::engine::limits;
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::{Followed, Machine, Mark, Purpose};
use crate::engine::triage::FACTS_KEY;

impl<'a> Machine<'a> {
    /// Remembers a costly call that neither looked at check mode nor ended the run.
    pub(super) fn remember(
        &mut self,
        call: &Call<'a>,
        given: &[Val<'a>],
        (start, paths): (Mark, Cond),
        result: Val<'a>,
    ) {
        let (end, function) = (self.mark(), call.function);
        if end.forks - start.forks <= limits::REPEATED_FORKS
            || end.effects - start.effects > limits::REPEATED_EFFECTS
            || end.turning_points != start.turning_points
            || self.purpose == Purpose::Facts
            || !self.summarises
            || function.name() == "__init__"
            || self.library.is_model(function.outer.program())
        {
            return;
        }
        let cases = self.cases_on(self.path, result, false);
        let has = |test: &dyn Fn(Val) -> bool| cases.iter().any(|case| test(case.1));
        let writes = start.effects < end.effects;
        // What a writer returns may be whether it wrote, which an unknown value would not keep.
        if writes && has(&|case| !matches!(case, Val::None | Val::Unknown(_))) {
            return;
        }
        let taint = self.taint(result);
        let (arguments, asked) = self.sources(Identity::of(function.name()), given.iter().copied());
        let is_flag = cases.len() > 1 && !has(&|case| !matches!(case, Val::Bool(_)));
        let reply = match result {
            Val::None
            | Val::Unknown(Unknown {
                sort: Sort::Client, ..
            }) => None,
            _ if has(&|case| !is_data(case)) || !taint.has(Flags::ORIGINS) && !is_flag => return,
            _ => Some(Unknown {
                sort: match has(&|case| {
                    matches!(
                        case,
                        Val::Unknown(Unknown {
                            sort: Sort::Reply,
                            ..
                        })
                    )
                }) {
                    true => Sort::Reply,
                    false => Sort::Data,
                },
                ..Unknown::data(arguments, taint.without_options(asked.options))
            }),
        };
        let texts_matter = end.judged_texts != start.judged_texts || writes || reply.is_none();
        let followed = Followed {
            outline: self.outline_of(given, texts_matter),
            texts_matter,
            paths,
            disturbances: self.trace.disturbances.len(),
            result,
            reply,
            may_be_none: has(&|case| case.is(Val::None)),
            effects: (start.effects, end.effects),
        };
        let known = self.followed.entry(ptr::from_ref(function).addr());
        known.or_default().push(followed);
    }

    /// What a call gives, if a like one has been followed.
    pub(super) fn repeated(&mut self, call: &Call<'a>, given: &[Val<'a>]) -> Option<Val<'a>> {
        let key = ptr::from_ref(call.function).addr();
        self.followed.get(&key)?;
        let outlines = [false, true].map(|texts_matter| self.outline_of(given, texts_matter));
        // What check mode reaches is run for it once, for the evidence and the gaps.
        let fits = self.followed.get(&key)?.iter().filter(|earlier| {
            earlier.outline == outlines[usize::from(earlier.texts_matter)]
                && (self.path.check == Formula::FALSE || earlier.paths.check != Formula::FALSE)
        });
        let fits: SmallVec<[_; 2]> = fits.copied().collect();
        let (name, mut earlier) = (call.function.name(), *fits.first()?);
        // What neither writes nor returns anything is called for what it stores, as in
        // `self.volume = client.get(name)`, and a stand-in would store nothing.
        let only_stores = earlier.effects.0 == earlier.effects.1 && earlier.result.is(Val::None);
        if only_stores && fits.len() < limits::RESTORES {
            return None;
        }
        let (identity, taint) = self.sources(Identity::of(name), given.iter().copied());
        let is_same = |earlier: &&Followed| {
            earlier
                .reply
                .is_some_and(|reply| reply.identity == identity)
                && earlier.effects.0 == earlier.effects.1
        };
        if let Some(&same) = fits.iter().rfind(is_same) {
            // The same question has the same answer, which only running it again can show.
            if same.disturbances == self.trace.disturbances.len()
                && self.split(same.paths).1.is_never()
            {
                return Some(same.result);
            } else if fits.len() <= limits::REREADS {
                return None;
            }
            earlier = same;
        }
        self.note_gap_of(GapKind::Summarised, "the repeated calls of", name);
        self.repeat_effects(&earlier);
        let Some(reply) = earlier.reply else {
            return Some(earlier.result);
        };
        let asked = self.question_asked(taint);
        let taint = self.join(reply.taint, asked);
        self.may_raise(taint);
        let read = self.observed(Unknown {
            identity,
            taint,
            ..reply
        });
        Some(self.map(read, |machine, read| match read {
            Val::Unknown(unknown) if earlier.may_be_none => {
                let found = unknown.identity.with(Identity::of("found"));
                let is_found = machine.question(found, taint.with(Flags::SUMMARISED));
                machine.choice(is_found, read, Val::None)
            }
            _ => read,
        }))
    }

    fn repeat_effects(&mut self, earlier: &Followed<'a>) {
        let mut sometimes = None;
        for index in earlier.effects.0..earlier.effects.1 {
            let effect = self.trace.effects[index];
            let mut paths = self.path;
            if effect.paths.real != earlier.paths.real {
                let happens =
                    *sometimes.get_or_insert_with(|| self.new_test(Taint::of(Flags::HOST)));
                paths = self.logic.and(paths, Cond::both(happens));
            }
            if effect.paths.check == Formula::FALSE {
                paths.check = Formula::FALSE;
            }
            let here = std::mem::replace(&mut self.here, effect.here);
            self.note_effect(paths, effect.certainty, effect.means, effect.action);
            self.here = here;
        }
    }

    fn outline_of(&mut self, values: &[Val<'a>], texts_matter: bool) -> u64 {
        let outlines = values
            .iter()
            .map(|&value| self.outline(value, texts_matter, 2));
        outlines.fold(Identity::of(0), Identity::with).exact
    }

    /// An attribute changes as the run goes on. A list of commands that only grows, or a flag that
    /// is set on ever more paths, must not make each call look new.
    fn outline_of_attribute(&mut self, value: Val<'a>, texts_matter: bool, depth: u32) -> Identity {
        match value {
            Val::Int(number) => Identity::of((4, number)),
            Val::Choice(choice) if choice.then.is_constant() => {
                self.outline(choice.then, texts_matter, 0)
            }
            Val::Choice(_) => Identity::of(3),
            Val::Object(list) if list.class().is_none() => {
                let first = self
                    .entries(list)
                    .first()
                    .filter(|_| !list.is_keyed())
                    .copied();
                self.outline(
                    first.map_or(Val::Unbound, |first| first.value),
                    texts_matter,
                    0,
                )
            }
            _ => self.outline(value, texts_matter, depth),
        }
    }

    /// A hash of the parts of a value that can pick what a function does with it.
    fn outline(&mut self, value: Val<'a>, texts_matter: bool, depth: u32) -> Identity {
        self.steps += 1;
        match value {
            Val::Str(text)
                if texts_matter
                    || self.library.http_method(text).is_some()
                    || !text.contains('/') && self.library.judge_name(text).is_some() =>
            {
                Identity::of(text)
            }
            Val::Text(_) if texts_matter => Identity::of(self.known_text(value)),
            Val::Bool(boolean) => Identity::of((1, boolean)),
            Val::None => Identity::of(2),
            Val::Int(number) if texts_matter => Identity::of((4, number)),
            Val::Choice(choice) if depth > 0 => self
                .outline(choice.then, texts_matter, depth - 1)
                .with(self.outline(choice.otherwise, texts_matter, depth)),
            // Each gateway may have a connection of its own, all alike. `job.purge = True` is not.
            Val::Object(object) if let Some(class) = object.class() => {
                let mut outline = Identity::of(ptr::from_ref(class).addr());
                for entry in if depth > 0 {
                    self.entries(object)
                } else {
                    SmallVec::new()
                } {
                    outline = outline.with(self.outline_of_attribute(
                        entry.value,
                        texts_matter,
                        depth - 1,
                    ));
                }
                outline
            }
            Val::Object(object) if depth > 0 => {
                let (entries, library) = (self.entries(object), self.library);
                let telling = entries.iter().filter(|entry| {
                    texts_matter
                        || matches!(entry.value, Val::Function(_) | Val::Bound(_) | Val::Bool(_))
                        || matches!(entry.value, Val::Str(text) if library.http_method(text).is_some())
                        || entry
                            .key
                            .as_str()
                            .is_none_or(|key| library.names_operation(key))
                });
                telling.fold(Identity::of(3), |all, entry| {
                    all.with(self.outline(entry.value, texts_matter, depth - 1))
                })
            }
            Val::Function(function) | Val::Bound(&(Val::Function(function), _)) => {
                Identity::of(ptr::from_ref(function).addr())
            }
            Val::Unknown(Unknown {
                sort: Sort::Client | Sort::Library(_) | Sort::Foreign,
                name,
                ..
            }) => Identity::of(name),
            Val::Class(class) => Identity::of(class.name),
            _ => Identity::of(3),
        }
    }
}

/// Whether an unknown value can stand for it: it is no client, and no part of the module's result.
fn is_data(value: Val) -> bool {
    match value {
        Val::Object(object) => {
            let entries = object.entries.borrow();
            let mut keys = entries.iter().map(|entry| entry.key);
            object.class().is_none()
                && !keys.any(|key| matches!(key, Val::Str(FACTS_KEY | "changed")))
        }
        Val::Unknown(unknown) => !matches!(unknown.sort, Sort::Client | Sort::Library(_)),
        _ => value.is_constant() || matches!(value, Val::Text(_)),
    }
}
