//! Tells whether one pass of a loop leaves something behind that the next pass tests, as `seen` in
//! `if seen: ...; seen = True`. One pass then no longer stands for all of them.

use smallvec::SmallVec;

use crate::engine::domain::Val;
use crate::engine::machine::Machine;
use crate::syntax::ir::{Block, Expr, ExprId, Program, Stmt};

/// What the names in a loop's tests held before a pass, where that is known in full.
pub struct Carried<'a>(SmallVec<[(ExprId, Val<'a>, u32); 4]>);

impl<'a> Machine<'a> {
    pub(super) fn before_pass(&mut self, body: Block) -> Carried<'a> {
        let mut names = SmallVec::new();
        tested_in(self.program(), body, &mut names);
        let known = names.into_iter().filter_map(|name| match self.peek(name) {
            Val::Object(container) if container.class().is_none() && !container.open.get() => {
                Some((name, Val::Object(container), container.version.get()))
            }
            value => value.is_constant().then_some((name, value, 0)),
        });
        Carried(known.collect())
    }

    pub(super) fn has_moved(&mut self, carried: &Carried<'a>) -> bool {
        carried.0.iter().any(|&(name, before, version)| {
            !self.peek(name).is(before)
                || matches!(before, Val::Object(container) if container.version.get() != version)
        })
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

fn tested_in(program: &Program, block: Block, names: &mut SmallVec<[ExprId; 16]>) {
    for &stmt in program.block(block) {
        if let Stmt::If { test, .. } | Stmt::While { test, .. } | Stmt::For { over: test, .. } =
            stmt
        {
            named_in(program, test, names);
        }
        for inner in program.blocks_of(stmt).filter(|inner| !inner.is_empty()) {
            tested_in(program, inner, names);
        }
    }
}

fn named_in(program: &Program, test: ExprId, names: &mut SmallVec<[ExprId; 16]>) {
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
