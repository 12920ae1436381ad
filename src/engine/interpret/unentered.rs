//! Looks into the branches of the module's own code that no path has entered.
//!
//! The run leaves a branch out where its test seems never to hold, and that can be the run's own
//! mistake: it takes `count + 1` to be true, though `count` may be -1. Authors seldom write a branch
//! that neither mode can take. So a write in one is no finding, but the module is not called safe.

use std::cell::Cell;
use std::ptr;

use crate::behaviour::GapKind;
use crate::engine::domain::{Arguments, Val};
use crate::engine::limits;
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::{Branch, Departures, Machine, Unentered};
use crate::engine::trace::{Certainty, Means, Unfollowed};
use crate::syntax::ir::{Block, Expr, ExprId, Stmt};

const UNENTERED: &str = "code that the analysis found no path into";

impl<'a> Machine<'a> {
    /// A shared helper has branches for other modules, and one task takes only some of them.
    #[inline]
    fn watches_branches(&self) -> bool {
        self.has_check_mode && self.subject.arguments.is_none() && self.subject.has(self.program())
    }

    /// Notes whether the current paths take a branch, which leads into `block`.
    #[inline]
    pub(super) fn note_branch(&mut self, branch: Branch, is_taken: bool, block: Block) {
        if !self.watches_branches() {
            return;
        }
        let key = (ptr::from_ref(self.program()).addr(), branch);
        if is_taken {
            self.branches.insert(key, None);
        } else {
            self.leave_out(key, block, None);
        }
    }

    /// `re.sub(pattern, replace, text)` calls `replace`, which the run does not. That holds in a
    /// shared helper too.
    pub fn note_callbacks(&mut self, arguments: &Arguments<'a>) {
        for value in arguments.values() {
            if let Val::Function(function) | Val::Bound(&(Val::Function(function), _)) = value {
                let key = (0, Branch::Callback(ptr::from_ref(function.scope).addr()));
                self.leave_out(key, Block::default(), Some(value));
            }
        }
    }

    fn leave_out(&mut self, key: (usize, Branch), block: Block, callback: Option<Val<'a>>) {
        if self.path.check == Formula::FALSE
            || self.defining > 0
            || self.branches.contains_key(&key)
        {
            return;
        }
        let slots = self.active.frame.slots.iter().take(limits::KEPT_VARIABLES);
        let way = Unentered {
            branch: key.1,
            block,
            rest: &[],
            callback,
            activation: self.active,
            variables: self.arena.alloc_slice_fill_iter(slots.map(Cell::get)),
            here: self.here,
            paths: self.path,
            order: self.branches.len(),
        };
        self.branches.insert(key, Some(way));
    }

    /// Notes that no path goes on after a statement, as after `if not found: module.exit_json()`
    /// where `found` seems always to be false. The way that was left out leads on to `rest`.
    pub(super) fn note_dead_end(&mut self, last: Stmt, rest: &'a [Stmt]) {
        if let Stmt::If { test, .. } = last
            && self.watches_branches()
        {
            let program = ptr::from_ref(self.program()).addr();
            for holds in [true, false] {
                if let Some(Some(way)) =
                    self.branches.get_mut(&(program, Branch::Test(test, holds)))
                {
                    way.rest = rest;
                }
            }
        }
    }

    /// Runs each such branch once the run has ended, and keeps only a gap for each of its writes.
    pub fn look_into_unentered(&mut self) {
        let mut trace = std::mem::take(&mut self.trace);
        (self.summarises, self.attempts) = (true, Vec::new());
        let rolls_back = trace.transactions.are_guarded();
        // One such branch may have another inside it.
        loop {
            let mut ways: Vec<_> = self
                .branches
                .values_mut()
                .filter_map(Option::take)
                .collect();
            if ways.is_empty() {
                break;
            }
            ways.sort_by_key(|way| way.order);
            for way in ways {
                self.trace.declarations.clone_from(&trace.declarations);
                trace.gaps.extend(self.gaps_in(&way, rolls_back));
            }
        }
        self.trace = trace;
    }

    fn gaps_in(&mut self, way: &Unentered<'a>, rolls_back: bool) -> Vec<Unfollowed<'a>> {
        (self.active, self.here, self.path) = (way.activation, way.here, way.paths);
        // These count positions in the trace, and each branch has a trace of its own.
        self.departures = Departures::default();
        self.followed.clear();
        for (slot, &value) in way.activation.frame.slots.iter().zip(way.variables) {
            // An import is worked out on first use, which may have come later.
            if !matches!(value, Val::Unbound) {
                slot.set(value);
            }
        }
        self.fuelled(None, 0, |machine| machine.enter_anyway(way));
        let found = std::mem::take(&mut self.trace);
        let gap = |kind, paths, here, phrase| Unfollowed {
            kind,
            paths,
            here,
            phrase,
            name: "",
        };
        let writes = (found.effects.iter()).filter(|write| {
            write.certainty != Certainty::Suspected
                && write.paths.check != Formula::FALSE
                && !(rolls_back && write.means == Means::Statement)
        });
        let mut gaps: Vec<_> = writes
            .map(|write| {
                let phrase =
                    bumpalo::format!(in self.arena, "where it {}, in {}", write.action, UNENTERED);
                gap(
                    GapKind::SuspectedWrite,
                    write.paths,
                    write.here,
                    phrase.into_bump_str(),
                )
            })
            .collect();
        if found.is_past_a_limit() {
            gaps.push(gap(GapKind::LostValue, way.paths, way.here, UNENTERED));
        }
        gaps
    }

    fn enter_anyway(&mut self, way: &Unentered<'a>) {
        if let Some(callback) = way.callback {
            self.call_with(callback, &[]);
        }
        if way.block.is_empty() && way.rest.is_empty() {
            return;
        }
        if let Branch::Test(test, holds) = way.branch {
            let allowed = self.where_the_mode_allows(test, holds);
            self.path = self.logic.and(self.path, allowed);
        }
        self.block(way.block);
        self.statements(way.rest);
    }

    /// Where a test can come out as `holds`, if all its parts but those about check mode may go
    /// either way. So `if count + 1 == 0 and not module.check_mode:` still guards.
    fn where_the_mode_allows(&mut self, test: ExprId, holds: bool) -> Cond {
        match self.program().expr(test) {
            Expr::Not(operand) => self.where_the_mode_allows(operand, !holds),
            both @ (Expr::And(left, right) | Expr::Or(left, right)) => {
                let [left, right] =
                    [left, right].map(|part| self.where_the_mode_allows(part, holds));
                match matches!(both, Expr::And(..)) == holds {
                    true => self.logic.and(left, right),
                    false => self.logic.or(left, right),
                }
            }
            // `if False:` and `while True:` mean what they say.
            Expr::Bool(constant) => Cond::of(constant == holds),
            _ => match self.test(test) {
                cond if !cond.depends_on_mode() => Cond::ALWAYS,
                cond if holds => cond,
                cond => !cond,
            },
        }
    }
}
