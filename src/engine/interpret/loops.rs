//! Loops. Known members are visited one by one; one pass stands for any number of unknown ones.

use smallvec::SmallVec;

use crate::behaviour::GapKind;
use crate::engine::domain::{Entry, Flags, Identity, Taint, Unknown, Val};
use crate::engine::limits;
use crate::engine::logic::Cond;
use crate::engine::machine::{Machine, Mark, Purpose};
use crate::syntax::ir::{Block, Expr, ExprId, Program, Stmt};

impl<'a> Machine<'a> {
    pub fn for_loop(&mut self, target: ExprId, over: ExprId, body: Block, otherwise: Block) {
        let iterable = self.eval(over);
        self.at(over);
        if let Some(next) = self.endless_member(iterable) {
            self.assign(target, next);
            return self.repeat(None, body, otherwise);
        }
        let members = self.members(iterable);
        self.looping(otherwise, |machine| {
            let start = machine.mark();
            for (index, member) in members.iter().enumerate() {
                if machine.is_dead() {
                    break;
                }
                let rest = &members[index..];
                if machine.may_merge(rest, index, start) {
                    machine.at(over);
                    machine.note_gap_of(GapKind::Summarised, "the last members of a long loop", "");
                    let stand_in = machine.stand_in(rest);
                    machine.pass(stand_in, target, body);
                    break;
                }
                machine.visit_member(*member, target, body);
            }
        });
    }

    fn visit_member(&mut self, member: Entry<'a>, target: ExprId, body: Block) {
        let carried = (member.many && self.passes() > 1).then(|| self.before_passes(body));
        self.pass(member, target, body);
        let Some(mut carried) = carried else { return };
        let mut latest = member;
        for number in 1..self.passes() {
            // Both are asked, since each keeps track of what it has seen.
            let is_needed = self.has_moved(&mut carried) | self.may_set_more_flags(&mut carried);
            // What one pass leaves for the next, as a parser's current section, may be part of a
            // fact even where no test depends on it.
            let is_data = matches!(member.value, Val::Unknown(data) if !data.taint.is_input());
            let may_be_a_fact = number == 1 && is_data && self.purpose == Purpose::Facts;
            if !is_needed && !may_be_a_fact {
                break;
            }
            latest = self.next_member(latest);
            self.pass(latest, target, body);
        }
    }

    /// The most passes that a loop over unknown members gets. Those of nested loops multiply.
    fn passes(&self) -> usize {
        let passes = limits::PASSES.get(self.loop_depth as usize);
        passes.copied().unwrap_or(1)
    }

    /// Whether one pass may stand for the rest of a costly loop, whose `done` passes have only
    /// computed. A member that is a function, or one of a few words of a command, is never merged.
    fn may_merge(&self, rest: &[Entry<'a>], done: usize, start: Mark) -> bool {
        let now = self.mark();
        // Loops that copy options into attributes are cheap, and the rest of the run needs them.
        let allowed = match self.purpose {
            Purpose::Effects => limits::LOOP_FORKS + limits::CHEAP_PASS * done as u32,
            Purpose::Facts => limits::LOOP_FORKS_OF_FACTS,
        };
        let is_code = |member: &Entry| {
            matches!(
                member.value,
                Val::Function(_) | Val::Bound(_) | Val::Class(_)
            )
        };
        now.forks - start.forks > allowed
            && (now.effects, now.turning_points) == (start.effects, start.turning_points)
            && self.summarises
            && !self.trace.declarations.is_empty()
            && !self.library.is_model(self.program())
            && rest.len() > 2
            && !(done + rest.len() <= limits::FEW_NAMES
                && rest.iter().all(|member| member.value.is_constant()))
            && !rest.iter().any(is_code)
    }

    /// One member in the place of several.
    fn stand_in(&mut self, members: &[Entry<'a>]) -> Entry<'a> {
        let values = members.iter().map(|member| member.value);
        let (identity, taint) = self.sources(Identity::of("member"), values);
        let taint = self.join(taint, Taint::of(Flags::LOST));
        Entry {
            value: self.data(identity, taint),
            present: Cond::ALWAYS,
            many: true,
            ..members[0]
        }
    }

    /// Another unknown member, which is there only if the last one is.
    fn next_member(&mut self, last: Entry<'a>) -> Entry<'a> {
        let (identity, taint, value) = match last.value {
            Val::Unknown(unknown) => {
                let identity = unknown.identity.instance(1);
                let value = self.unknown(Unknown {
                    identity,
                    ..*unknown
                });
                (identity, unknown.taint, value)
            }
            value => {
                let (identity, taint) = self.sources(Identity::of("member"), [value]);
                (identity, taint, value)
            }
        };
        let more = self.question(identity.with(Identity::of("more")), taint);
        Entry {
            value,
            present: self.logic.and(last.present, more),
            ..last
        }
    }

    fn pass(&mut self, member: Entry<'a>, target: ExprId, body: Block) {
        self.when(member.present, |machine| {
            machine.loop_depth += u32::from(member.many);
            // Only this pass reads the variable, so it need not remember what it held before.
            let live = std::mem::replace(&mut machine.active.live, machine.path);
            machine.assign(target, member.value);
            machine.active.live = live;
            machine.loop_body(body);
            machine.loop_depth -= u32::from(member.many);
        });
    }

    fn loop_body(&mut self, body: Block) {
        let (before, since, broke_on) = (self.path, self.departures, self.active.broke_on);
        self.active.continued_on = Cond::NEVER;
        self.forks += 1;
        self.block(body);
        if self.active.broke_on == broke_on {
            self.departures.jumps = since.jumps;
        }
        self.rejoin(before, since, &[self.path, self.active.continued_on]);
    }

    fn looping(&mut self, otherwise: Block, passes: impl FnOnce(&mut Self)) {
        let (before, since) = (self.path, self.departures);
        let around = (self.active.broke_on, self.active.continued_on);
        self.active.broke_on = Cond::NEVER;
        passes(self);
        self.departures.jumps = since.jumps;
        let broke_on = self.active.broke_on;
        (self.active.broke_on, self.active.continued_on) = around;
        self.block(otherwise);
        self.rejoin(before, since, &[self.path, broke_on]);
    }

    pub fn while_loop(&mut self, test: ExprId, body: Block, otherwise: Block) {
        let is_endless = matches!(self.program().expr(test), Expr::Bool(true) | Expr::Int(1));
        self.repeat((!is_endless).then_some(test), body, otherwise);
    }

    /// What an iterator gives that never stops, as one of delays between retries.
    fn endless_member(&mut self, iterable: Val<'a>) -> Option<Val<'a>> {
        let Val::Object(instance) = self.settled(iterable) else {
            return None;
        };
        let Val::Function(next) = self.class_member(instance.class()?, "__next__")? else {
            return None;
        };
        let may_stop = may_raise(next.outer.program(), next.scope.body);
        (!may_stop).then(|| self.computed("next", &[iterable]))
    }

    /// Runs a loop while `test` holds, or for ever. One pass stands for any number of them, unless
    /// it leaves something that the next one tests.
    fn repeat(&mut self, test: Option<ExprId>, body: Block, otherwise: Block) {
        self.looping(otherwise, |machine| {
            let (since, mut carried) = (machine.departures, machine.before_passes(body));
            let pass = |machine: &mut Self| {
                let goes_on = test.map_or(Cond::ALWAYS, |test| machine.test(test));
                machine.when(goes_on, |machine| {
                    machine.loop_depth += 1;
                    machine.loop_body(body);
                    machine.loop_depth -= 1;
                });
            };
            pass(machine);
            for _ in 1..machine.passes() {
                if machine.is_dead() || !machine.has_moved(&mut carried) {
                    break;
                }
                pass(machine);
            }
            // The pass that was run is the last one, so paths that would go round again end here.
            let now = machine.departures;
            if test.is_none()
                && (now.jumps, now.returns, now.exits) != (since.jumps, since.returns, since.exits)
            {
                machine.drop_paths();
            }
        });
    }

    /// What a loop over the value visits.
    pub fn members(&mut self, iterable: Val<'a>) -> SmallVec<[Entry<'a>; 4]> {
        let mut members = SmallVec::new();
        self.note_use(iterable);
        let (cases, before) = (self.cases(iterable), self.path);
        for &(paths, case) in &cases {
            self.path = paths;
            let first = members.len();
            if cases.len() > 1
                && matches!(case, Val::None)
                && self.program().none == "None"
                && !self.library.is_model(self.program())
            {
                self.note_crash();
            }
            self.add_members(case, &mut members);
            if cases.len() > 1 {
                for member in &mut members[first..] {
                    member.present = self.logic.and(paths, member.present);
                }
            }
        }
        self.path = before;
        self.steps += members.len() as u32;
        members
    }

    fn add_members(&mut self, iterable: Val<'a>, members: &mut SmallVec<[Entry<'a>; 4]>) {
        match iterable {
            Val::Object(object) if !object.is_keyed() => {
                members.extend(self.entries(object).iter().copied())
            }
            Val::Object(object) => match self.call_special(iterable, "__iter__", &[]) {
                Some(inner) if !inner.is(iterable) => members.extend(self.members(inner)),
                _ => members.extend(self.entries(object).iter().map(|entry| Entry {
                    key: Val::Unbound,
                    value: entry.key,
                    ..*entry
                })),
            },
            // Only an enumeration can be looped over, and its members stand for their values.
            Val::Class(class) => {
                for slot in 0..class.body.slots.len() as u32 {
                    let value = self.slot(class.body, slot);
                    members.extend(value.is_constant().then(|| self.entry(Val::Unbound, value)));
                }
            }
            Val::None | Val::Str("") | Val::Unbound => {}
            Val::Unknown(unknown) => {
                let (present, value) = (self.truth(iterable), self.element_of(unknown, "element"));
                members.push(Entry {
                    present,
                    many: true,
                    ..self.entry(Val::Unbound, value)
                });
            }
            _ => {
                let value = self.computed("element", &[iterable]);
                members.push(Entry {
                    many: true,
                    ..self.entry(Val::Unbound, value)
                });
            }
        }
    }
}

/// Whether a block raises, or gives what a call gives, as `next` of another iterator.
fn may_raise(program: &Program, block: Block) -> bool {
    program.block(block).iter().any(|&stmt| match stmt {
        Stmt::If {
            then, otherwise, ..
        } => may_raise(program, then) || may_raise(program, otherwise),
        Stmt::Return(value) => matches!(program.expr(value), Expr::Call(..)),
        Stmt::Expr(_) | Stmt::Augment { .. } => false,
        _ => true,
    })
}
