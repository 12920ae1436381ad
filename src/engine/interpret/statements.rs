//! Runs statements.

use crate::engine::domain::{Builtin, Sort, Unknown, Val};
use crate::engine::logic::Cond;
use crate::engine::machine::{Branch, Machine};
use crate::syntax::ir::{Block, Container, Expr, ExprId, Item, Operator, Stmt};

impl<'a> Machine<'a> {
    /// Runs the body of a function or file.
    pub fn body(&mut self, block: Block) {
        self.run_each(self.program().block(block), true);
    }

    pub fn block(&mut self, block: Block) {
        self.statements(self.program().block(block));
    }

    pub(super) fn statements(&mut self, statements: &'a [Stmt]) {
        self.run_each(statements, false);
    }

    #[inline]
    fn run_each(&mut self, statements: &'a [Stmt], is_body: bool) {
        for (index, &stmt) in statements.iter().enumerate() {
            if self.is_dead() {
                if let Some(last) = index.checked_sub(1) {
                    self.note_dead_end(statements[last], &statements[index..]);
                }
                return;
            }
            if is_body {
                self.active.live = self.path;
            }
            self.execute(stmt);
        }
    }

    pub fn execute(&mut self, stmt: Stmt) {
        self.note_statement(stmt);
        match stmt {
            Stmt::Expr(expr) => {
                self.discarded = Some(self.site(expr));
                self.eval(expr);
            }
            Stmt::If {
                test,
                then,
                otherwise,
            } => self.branch(test, then, otherwise),
            Stmt::Return(expr) => {
                let value = self.eval(expr);
                self.give_back(value);
            }
            Stmt::Augment {
                target,
                operator,
                value,
            } => self.augment(target, operator, value),
            Stmt::Delete(target) => self.delete(target),
            Stmt::For {
                target,
                over,
                body,
                otherwise,
            } => self.for_loop(target, over, body, otherwise),
            Stmt::While {
                test,
                body,
                otherwise,
            } => self.while_loop(test, body, otherwise),
            Stmt::Try {
                body,
                handlers,
                otherwise,
                finally,
            } => self.attempt(body, handlers, otherwise, finally),
            Stmt::With {
                context,
                target,
                body,
            } => self.with(context, target, body),
            Stmt::Raise(exception) => {
                let exception = exception.map_or(self.handling, |exception| self.eval(exception));
                self.raise(exception);
            }
            Stmt::Break => self.active.broke_on = self.jump(self.active.broke_on),
            Stmt::Continue => self.active.continued_on = self.jump(self.active.continued_on),
        }
    }

    fn jump(&mut self, earlier: Cond) -> Cond {
        self.departures.jumps += 1;
        let path = std::mem::replace(&mut self.path, Cond::NEVER);
        self.logic.or(earlier, path)
    }

    pub fn give_back(&mut self, value: Val<'a>) {
        if self.path.is_never() {
            return;
        }
        let earlier = self.active.returned;
        self.active.returned = if matches!(earlier, Val::Unbound) {
            value
        } else {
            self.choice(self.path, value, earlier)
        };
        self.active.returned_on = self.logic.or(self.active.returned_on, self.path);
        self.departures.returns += 1;
        self.path = Cond::NEVER;
    }

    fn branch(&mut self, test: ExprId, then: Block, otherwise: Block) {
        let cond = self.test(test);
        let (yes, no) = self.split(cond);
        self.note_branch(Branch::Test(test, true), !yes.is_never(), then);
        self.note_branch(Branch::Test(test, false), !no.is_never(), otherwise);
        if no.is_never() {
            return self.block(then);
        }
        if yes.is_never() {
            return self.block(otherwise);
        }
        let (before, since) = (self.path, self.departures);
        self.path = yes;
        self.branch_block(then);
        let then_end = self.path;
        if then_end.is_never() && !cond.depends_on_mode() && self.may_forget_failures(since) {
            if self
                .trace
                .failures
                .last()
                .is_none_or(|last| last.paths != yes)
            {
                self.path = yes;
                self.drop_paths();
            }
            (self.path, self.departures) = (before, since);
            return self.block(otherwise);
        }
        self.path = no;
        self.branch_block(otherwise);
        self.rejoin(before, since, &[then_end, self.path]);
    }

    fn branch_block(&mut self, block: Block) {
        match self.program().block(block) {
            [only] if self.is_call_to_fail(self.program(), *only) => {
                self.note_lookups_in(*only);
                self.fail();
            }
            _ => self.block(block),
        }
    }

    pub fn assign(&mut self, target: ExprId, value: Val<'a>) {
        let program = self.program();
        match program.expr(target) {
            Expr::Var { up, slot } => self.write(up, slot, value),
            Expr::Attr(object, name) => {
                let object = self.eval(object);
                self.at(target);
                self.set_attribute(object, program.text(name), value);
            }
            Expr::Index(container, key) => {
                let (container, key) = (self.eval(container), self.eval(key));
                self.at(target);
                self.set_item(container, key, value);
            }
            Expr::Slice { of, .. } => {
                let list = self.eval(of);
                self.call_method_with(list, "extend", &[value]);
            }
            Expr::Literal { items, .. } => {
                let targets = program.items(items);
                let mut after_rest = false;
                for (index, item) in targets.iter().enumerate() {
                    let position = index as i32 - if after_rest { targets.len() as i32 } else { 0 };
                    self.at(target);
                    let (target, part) = match *item {
                        Item::Plain(target) => (target, self.item(value, Val::Int(position))),
                        Item::Spread(target) => {
                            after_rest = true;
                            (target, self.slice(value, Val::Int(position), Val::None))
                        }
                        Item::Keyed(..) | Item::SpreadKeyed(_) => continue,
                    };
                    self.assign(target, part);
                }
            }
            _ => {}
        }
    }

    fn augment(&mut self, target: ExprId, operator: Operator, value: ExprId) {
        let (old, value) = (self.eval(target), self.eval(value));
        self.at(target);
        let in_place = match operator {
            Operator::Add => "extend",
            Operator::Union => "update",
            _ => "",
        };
        let is_mutable = |case| matches!(case, Val::Object(object) if !in_place.is_empty() && object.class().is_none() && !object.is(Container::Tuple));
        if self
            .cases_on(self.path, old, false)
            .iter()
            .all(|case| is_mutable(case.1))
        {
            self.call_method_with(old, in_place, &[value]);
            return;
        }
        if let (Operator::Add, Val::Unknown(list)) = (operator, old)
            && self.is_list(value)
        {
            self.note_change(list, value);
        }
        let new = match (operator, old, value) {
            // Kept in two parts, so that an addition on some paths becomes an optional part.
            (Operator::Add, Val::Str(_), Val::Str(_)) if self.path != self.active.live => {
                Val::Text(self.arena.alloc((old, value)))
            }
            _ => self.binary(operator, old, value),
        };
        self.assign(target, new);
    }

    fn is_list(&mut self, value: Val<'a>) -> bool {
        match value {
            Val::Object(object) => object.is(Container::List),
            Val::Unknown(Unknown {
                sort: Sort::Option(index),
                ..
            }) => self.option_type(*index) == Some(Builtin::List),
            _ => false,
        }
    }

    fn delete(&mut self, target: ExprId) {
        let program = self.program();
        let (container, key) = match program.expr(target) {
            Expr::Index(container, key) => (self.eval(container), self.eval(key)),
            Expr::Attr(object, name) => (self.eval(object), Val::Str(program.text(name))),
            Expr::Slice { of, lower, upper } => {
                let (list, bounds) = (self.eval(of), [self.eval(lower), self.eval(upper)]);
                (list, self.computed("slice", &bounds))
            }
            _ => return,
        };
        self.at(target);
        self.each(container, |machine, container| match container {
            Val::Object(object) => machine.remove_key(object, key),
            Val::Unknown(unknown) if !matches!(unknown.sort, Sort::Library(_)) => {
                machine.note_change(unknown, key)
            }
            _ => {}
        });
    }
}
