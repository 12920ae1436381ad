//! Tells whether the passes of a loop over unknown members that were run can stand for all of them.

use smallvec::SmallVec;

use crate::engine::domain::Val;
use crate::engine::logic::Cond;
use crate::engine::machine::Machine;
use crate::syntax::ir::{Block, Expr, ExprId, Program, Stmt};

/// What names in a loop's body held before it, where that is known in full.
pub struct Carried<'a> {
    /// Those that it tests, and that no pass has changed yet. A container has its version.
    tested: SmallVec<[(ExprId, Val<'a>, u32); 4]>,
    /// Those that it assigns to, and that held a constant.
    flags: SmallVec<[(ExprId, Val<'a>); 4]>,
    /// How many of the flags the passes so far can have set together.
    set_together: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn before_passes(&mut self, body: Block) -> Carried<'a> {
        let (mut tested, mut assigned) = Default::default();
        names_in(self.program(), body, &mut tested, &mut assigned);
        let tested = tested.into_iter().filter_map(|name| match self.peek(name) {
            Val::Object(container) if container.class().is_none() && !container.open.get() => {
                Some((name, Val::Object(container), container.version.get()))
            }
            value => value.is_constant().then_some((name, value, 0)),
        });
        let tested = tested.collect();
        let flags = assigned.into_iter().map(|name| (name, self.peek(name)));
        Carried {
            tested,
            flags: flags.filter(|flag| flag.1.is_constant()).collect(),
            set_together: 0,
        }
    }

    /// Whether the last pass left something that the next one tests, as `seen` in
    /// `if seen: ...; seen = True`.
    pub(super) fn has_moved(&mut self, carried: &mut Carried<'a>) -> bool {
        let count = carried.tested.len();
        carried.tested.retain(|&mut (name, before, version)| {
            self.peek(name).is(before)
                && !matches!(before, Val::Object(container) if container.version.get() != version)
        });
        carried.tested.len() < count
    }

    /// Whether another member may set a flag that those so far cannot set along with the rest, as in
    /// `if line == "a": has_a = True` and `elif line == "b": has_b = True`.
    pub(super) fn may_set_more_flags(&mut self, carried: &mut Carried<'a>) -> bool {
        if carried.flags.len() < 2 {
            return false;
        }
        let (mut all_set, mut together, mut has_left_one) = (self.path, 0, false);
        for &(name, before) in &carried.flags {
            let now = self.peek(name);
            let mut is_set = Cond::NEVER;
            for (paths, case) in self.cases_on(self.path, now, false) {
                if !case.is(before) {
                    is_set = self.logic.or(is_set, paths);
                }
            }
            match self.logic.and(all_set, is_set) {
                Cond::NEVER => has_left_one |= !is_set.is_never(),
                both => (all_set, together) = (both, together + 1),
            }
        }
        has_left_one && std::mem::replace(&mut carried.set_together, together) < together
    }

    /// What a variable or an attribute holds, without running anything.
    fn peek(&mut self, name: ExprId) -> Val<'a> {
        let program = self.program();
        let (whole, key) = match program.expr(name) {
            Expr::Var { up, slot } => return self.active.frame.up(up).slots[slot as usize].get(),
            Expr::Attr(whole, key) => (whole, key),
            Expr::Index(whole, key) if let Expr::Str(key) = program.expr(key) => (whole, key),
            _ => return Val::Unbound,
        };
        match self.peek(whole) {
            Val::Object(whole) => self
                .entry_named(whole, program.text(key))
                .map_or(Val::Unbound, |entry| entry.value),
            _ => Val::Unbound,
        }
    }
}

type Names = SmallVec<[ExprId; 16]>;

fn names_in(program: &Program, block: Block, tested: &mut Names, assigned: &mut Names) {
    for &stmt in program.block(block) {
        match stmt {
            Stmt::If { test, .. } | Stmt::While { test, .. } | Stmt::For { over: test, .. } => {
                named_in(program, test, tested);
            }
            Stmt::Expr(expr) if let Expr::Assign { target, .. } = program.expr(expr) => {
                assigned.push(target);
            }
            _ => {}
        }
        for inner in program.blocks_of(stmt).filter(|inner| !inner.is_empty()) {
            names_in(program, inner, tested, assigned);
        }
    }
}

fn named_in(program: &Program, test: ExprId, names: &mut Names) {
    match program.expr(test) {
        Expr::Var { .. } | Expr::Attr(..) | Expr::Index(..) => names.push(test),
        Expr::Not(operand) => named_in(program, operand, names),
        Expr::And(left, right) | Expr::Or(left, right) | Expr::Compare(_, left, right) => {
            named_in(program, left, names);
            named_in(program, right, names);
        }
        _ => {}
    }
}
