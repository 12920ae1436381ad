//! Sums up what values were made from, as an identity and a taint.

use rustc_hash::FxHashSet;

use super::{Machine, Purpose};
use crate::engine::domain::{Flags, Identity, Link, Object, Passage, Sort, Taint, Val};
use crate::engine::limits;
use crate::engine::logic::{Cond, Formula};

/// Whether it is a module or a client. What holds one does work, and is no data.
fn is_connection(value: Val) -> bool {
    match value {
        Val::Object(object) => object.class().is_some_and(|class| {
            class
                .foreign
                .is_some_and(|base| matches!(base.sort, Sort::Library(_)))
        }),
        Val::Unknown(unknown) => matches!(unknown.sort, Sort::Client),
        _ => false,
    }
}

/// One walk through values, which sums up what they were made from.
struct Walk<'a> {
    identity: Identity,
    taint: Taint<'a>,
    number: u32,
    /// How many more values it may visit.
    allowance: u32,
    /// It takes alternatives as they come, without working out their paths.
    is_light: bool,
}

impl<'a> Machine<'a> {
    pub fn link(&mut self, taint: Taint<'a>, link: Link<'a>) -> Taint<'a> {
        if self.purpose != Purpose::Facts {
            return taint;
        }
        self.trace.links.push(link);
        Taint {
            link: self.trace.links.len() as u32,
            ..taint
        }
    }

    #[inline]
    pub fn join(&mut self, a: Taint<'a>, b: Taint<'a>) -> Taint<'a> {
        if a.covers(b) {
            return a;
        }
        if b.covers(a) {
            return b;
        }
        self.link(
            Taint {
                options: a.options | b.options,
                flags: a.flags | b.flags,
                link: 0,
            },
            Link::Both(a, b),
        )
    }

    /// Records that a taint passes the current site, and what it gains there.
    pub fn through(&mut self, from: Taint<'a>, passage: Passage<'a>, gained: Flags) -> Taint<'a> {
        self.link(
            from.with(gained),
            Link::Through {
                from,
                passage,
                here: self.here,
            },
        )
    }

    pub fn taint(&mut self, value: Val<'a>) -> Taint<'a> {
        self.sources(Identity::of(0), [value]).1
    }

    /// The identity and the taint of what is computed from `values`, on the current paths.
    pub fn sources(
        &mut self,
        seed: Identity,
        values: impl IntoIterator<Item = Val<'a>>,
    ) -> (Identity, Taint<'a>) {
        let allowance = match self.purpose {
            Purpose::Effects => limits::WALKED,
            Purpose::Facts => limits::WALKED_FOR_FACTS,
        };
        let walk = self.walk_through(values, self.path, seed, allowance);
        self.trace.has_told_mode |= walk.taint.has(Flags::MODE);
        (walk.identity, walk.taint)
    }

    /// One unknown value in the place of a long chain of plain data. For facts it depends on all that
    /// the alternatives do, and on whatever picks among them.
    pub fn merged_data(&mut self, chain: Val<'a>, paths: Cond) -> Val<'a> {
        if self.purpose == Purpose::Effects {
            let (identity, taint) = self.sources(Identity::of("either"), [chain]);
            return self.data(identity, taint);
        }
        let (mut identity, mut taint) = (Identity::of("either"), Taint::default());
        let (mut pending, mut seen) = (vec![chain], FxHashSet::default());
        while let Some(value) = pending.pop() {
            self.steps += 1;
            match value {
                Val::Choice(choice) if seen.insert(std::ptr::from_ref(choice)) => {
                    identity = identity.instance(choice.cond.real.number());
                    let (yes, no) = self.logic.divide(paths, choice.cond);
                    if !yes.is_never() && !no.is_never() {
                        taint = self.with_control(taint, yes, paths);
                    }
                    pending.extend((!yes.is_never()).then_some(choice.then));
                    pending.extend((!no.is_never()).then_some(choice.otherwise));
                }
                Val::Unknown(unknown) => {
                    identity = identity.with(unknown.identity);
                    let own = self.taint_of_parts(unknown);
                    taint = self.join(taint, own);
                }
                Val::Choice(_) => {}
                constant => identity = self.sources(identity, [constant]).0,
            }
        }
        self.data(identity, taint)
    }

    /// The taint of alternatives that are too many to tell apart.
    pub fn skim(&mut self, value: Val<'a>, paths: Cond) -> Taint<'a> {
        if self.purpose != Purpose::Facts {
            return Taint::default();
        }
        let walk = self.walk_through([value], paths, Identity::of(0), limits::WALKED * 10);
        walk.taint
    }

    #[inline]
    fn walk_through(
        &mut self,
        values: impl IntoIterator<Item = Val<'a>>,
        paths: Cond,
        identity: Identity,
        allowance: u32,
    ) -> Walk<'a> {
        (self.walk, self.walks) = (self.walk + 1, self.walks + 1);
        let mut walk = Walk {
            identity,
            taint: Taint::default(),
            number: self.walk,
            // Merging a long chain starts a walk of its own, and the chain may be stored in a member.
            allowance: if self.walks > limits::NESTED_WALKS {
                0
            } else {
                allowance
            },
            is_light: false,
        };
        for value in values {
            self.visit(&mut walk, value, paths, 0);
        }
        self.walks -= 1;
        walk
    }

    fn visit(&mut self, walk: &mut Walk<'a>, value: Val<'a>, paths: Cond, depth: u32) {
        walk.is_light |= self.purpose == Purpose::Facts
            && walk.allowance < limits::WALKED_FOR_FACTS - limits::WALKED_EXACTLY;
        if self.spent() > limits::MODULE_STEPS {
            walk.allowance = 0;
        }
        let identity = match value {
            Val::Str(text) => Identity::of(text),
            Val::Int(number) => Identity::of((1, number)),
            Val::Bool(boolean) => Identity::of((2, boolean)),
            Val::Unknown(unknown) => {
                self.note_input(unknown);
                walk.taint = self.join(walk.taint, unknown.taint);
                if let Some(overlay) = self.overlay(unknown) {
                    self.visit_object(walk, overlay, paths, depth);
                }
                unknown.identity
            }
            Val::Text(_) | Val::Choice(_) | Val::Object(_) if walk.allowance == 0 => {
                if value.is_modal() && self.path.has_both_modes() {
                    walk.taint = walk.taint.with(Flags::MODE);
                    self.note_parting(value, paths);
                }
                if self.purpose == Purpose::Facts {
                    walk.taint = walk.taint.with(Flags::LOST);
                }
                Identity::of(3).instance(self.next_serial())
            }
            Val::Text(&(start, end)) => {
                walk.allowance -= 1;
                self.steps += 1;
                self.visit(walk, end, paths, depth);
                return self.visit(walk, start, paths, depth);
            }
            // Which alternative it is matters only to facts, or where the modes may differ.
            Val::Choice(choice)
                if walk.is_light
                    || self.purpose == Purpose::Effects
                        && !(choice.modal && self.path.has_both_modes()) =>
            {
                walk.allowance -= 1;
                let is_dead = |cond: Cond| {
                    self.path.check == Formula::FALSE && cond.real == Formula::FALSE
                        || self.path.real == Formula::FALSE && cond.check == Formula::FALSE
                };
                let (has_then, has_otherwise) = (
                    !is_dead(choice.cond),
                    !is_dead(!choice.cond) && choice.cond != paths,
                );
                if has_then && has_otherwise && walk.is_light {
                    walk.taint = self.with_rough_control(walk.taint, choice.cond, paths);
                }
                // `a if on else b` is not `b if on else a`, nor the same under another test.
                if has_then && has_otherwise {
                    walk.identity = walk.identity.instance(choice.cond.real.number());
                }
                if has_then {
                    self.visit(walk, choice.then, paths, depth);
                }
                if has_otherwise {
                    self.visit(walk, choice.otherwise, paths, depth);
                }
                return;
            }
            Val::Choice(choice) => {
                walk.allowance -= 1;
                return self.visit_choice(walk, value, choice.modal, paths, depth);
            }
            Val::Object(object) => return self.visit_object(walk, object, paths, depth),
            Val::Function(function) => Identity::of(function.name()),
            Val::Class(class) => Identity::of(class.name),
            Val::Builtin(builtin) => Identity::of((4, builtin)),
            _ => Identity::of(5),
        };
        walk.identity = walk.identity.with(identity);
    }

    fn visit_choice(
        &mut self,
        walk: &mut Walk<'a>,
        value: Val<'a>,
        modal: bool,
        paths: Cond,
        depth: u32,
    ) {
        let cases = self.cases_on(paths, value, false);
        let before = walk.identity;
        let mut identities = smallvec::SmallVec::<[Identity; 4]>::new();
        for &(paths, case) in &cases {
            walk.identity = before;
            self.visit(walk, case, paths, depth);
            identities.push(walk.identity);
        }
        if cases.len() == 1 {
            return;
        }
        let alike = identities
            .iter()
            .all(|identity| identity.likeness == walk.identity.likeness);
        let mixed = identities
            .iter()
            .fold(before, |mixed, &identity| mixed.with(identity));
        walk.identity = Identity {
            likeness: if alike {
                walk.identity.likeness
            } else {
                mixed.likeness
            },
            ..mixed
        };
        if alike {
            return;
        }
        for (index, &(holds, _)) in cases.iter().enumerate().skip(1) {
            if modal && self.differs_by_mode(holds, paths) {
                walk.taint = walk.taint.with(Flags::MODE);
                self.note_parting(value, paths);
            }
            if self.purpose == Purpose::Facts {
                let like = cases
                    .iter()
                    .zip(&identities)
                    .filter(|(_, other)| other.likeness == identities[index].likeness);
                let holds = like.fold(Cond::NEVER, |any, (case, _)| self.logic.or(any, case.0));
                walk.taint = self.with_control(walk.taint, holds, paths);
            }
        }
    }

    fn visit_object(
        &mut self,
        walk: &mut Walk<'a>,
        object: &'a Object<'a>,
        paths: Cond,
        depth: u32,
    ) {
        // A module is handed to calls for its methods, not for the options that it holds.
        let is_service = object.class().is_some_and(|class| {
            class.foreign.is_some()
                || self.purpose != Purpose::Facts
                || depth > 3
                || object
                    .entries
                    .borrow()
                    .iter()
                    .any(|entry| is_connection(entry.value))
        });
        let is_cycle = object.visited.replace(walk.number) == walk.number;
        if is_service || is_cycle || depth >= limits::VALUE_DEPTH {
            let identity = Identity::of(6)
                .instance(object.serial)
                .instance(object.version.get());
            walk.identity = walk.identity.with(identity);
            if !is_cycle {
                object.visited.set(0);
            }
            return;
        }
        for index in 0..self.length(object) {
            let entry = object.entries.borrow()[index];
            if walk.allowance == 0 {
                walk.identity = walk
                    .identity
                    .instance(object.serial)
                    .instance(object.version.get());
                break;
            }
            walk.allowance -= 1;
            self.steps += 1;
            if walk.is_light {
                walk.taint = self.with_rough_control(walk.taint, entry.present, paths);
            }
            let matters = self.purpose == Purpose::Facts && !walk.is_light
                || entry.present.depends_on_mode() && paths.has_both_modes()
                || entry.present.is_never();
            let present = if matters {
                self.logic.and(paths, entry.present)
            } else {
                paths
            };
            if present.is_never() {
                continue;
            }
            if present != paths {
                if self.differs_by_mode(present, paths) {
                    walk.taint = walk.taint.with(Flags::MODE);
                    walk.identity = walk.identity.instance(object.serial);
                    let is_present = self.boolean(present);
                    self.note_parting(is_present, paths);
                }
                walk.taint = self.with_control(walk.taint, present, paths);
            }
            self.visit(walk, entry.key, present, depth + 1);
            self.visit(walk, entry.value, present, depth + 1);
        }
        object.visited.set(0);
    }

    /// The paths that both modes take, and on which `holds` is true in just one of them.
    pub fn mode_difference(&mut self, holds: Cond, paths: Cond) -> Formula {
        let shared = self.logic.all(paths.check, paths.real);
        let (check, real) = (
            self.logic.all(shared, holds.check),
            self.logic.all(shared, holds.real),
        );
        let (only_check, only_real) = (self.logic.all(check, !real), self.logic.all(real, !check));
        self.logic.any(only_check, only_real)
    }

    pub fn differs_by_mode(&mut self, holds: Cond, paths: Cond) -> bool {
        holds.depends_on_mode() && self.mode_difference(holds, paths) != Formula::FALSE
    }
}
