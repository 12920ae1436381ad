//! Statements, and where their output goes.

use super::Lowering;
use super::survey::{defined_function, mentions, starts_assignment};
use super::tree::{Node, UNPARSED};
use crate::source::Span;
use crate::syntax::ir::{Block, Container, Expr, ExprId, Handler, Item, ScopeKind, Stmt};

/// What takes the values that statements put out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sink<'a> {
    #[default]
    Discard,
    /// The list in this slot.
    List(&'a str),
    /// The `$( )` or `@( )` around them, through this function of the model.
    Yield(&'a str),
}

#[derive(Clone, Copy, Default)]
pub struct Position<'a> {
    pub sink: Sink<'a>,
    /// The slot with the output of the function that `return` leaves.
    pub output: Option<&'a str>,
    /// The slot that `$_` means.
    pub item: Option<&'a str>,
    pub in_loop: bool,
}

pub fn is_compound(node: &Node) -> bool {
    node.kind.ends_with("_statement")
}

/// Whether a statement leaves nothing to put out, whatever its value as an expression is.
pub fn is_silent(node: &Node) -> bool {
    match (node.kind, node.children) {
        ("expression_with_unary_operator", [only]) => only.kind.starts_with("pre_"),
        (kind, _) => matches!(
            kind,
            "assignment_expression" | "post_increment_expression" | "post_decrement_expression"
        ),
    }
}

impl<'a> Lowering<'a> {
    /// With `is_last`, nothing that puts out a value follows these statements.
    pub(super) fn statements(&mut self, nodes: &'a [Node<'a>], is_last: bool) {
        for (index, node) in nodes.iter().enumerate() {
            self.statement(node, is_last && index + 1 == nodes.len());
        }
    }

    fn block(&mut self, owner: &Node<'a>, is_last: bool) -> Block {
        self.block_of(|this| this.body(owner, is_last))
    }

    /// The statements of a node's block.
    pub(super) fn body(&mut self, owner: &Node<'a>, is_last: bool) {
        if let Some(block) = owner
            .children
            .iter()
            .rfind(|child| child.kind == "statement_block")
        {
            self.statements(block.children, is_last);
        }
    }

    pub(super) fn statement(&mut self, node: &'a Node<'a>, is_last: bool) {
        match node.kind {
            "if_statement" => {
                self.branches(node, node.children.get(2..).unwrap_or_default(), is_last)
            }
            "switch_statement" => self.switch(node, is_last),
            "foreach_statement" => self.foreach(node, is_last),
            "for_statement" | "while_statement" | "do_statement" => self.repeat(node, is_last),
            "try_statement" => self.attempt(node, is_last),
            "flow_control_statement" => self.jump(node),
            "function_statement" => self.define_function(node),
            "class_statement" => self.define_class(node),
            "named_block" => self.body(node, is_last),
            "param_block" | "trap_statement" | "background_operator" => {}
            "assignment_expression" if node.children.last().is_some_and(is_compound) => {
                let value = self.output_of(&node.children[node.children.len() - 1]);
                let assignment = self.assign_value(node, value);
                self.ir.stmt(Stmt::Expr(assignment));
            }
            UNPARSED => self.unparsed(node),
            _ if is_compound(node) => self.unparsed(node),
            _ => {
                let is_wanted = self.position.sink != Sink::Discard && !is_silent(node);
                let value = self.pipeline(node, !(is_wanted && is_last));
                // Most methods that are called for their effect give nothing, and their types are not known.
                let is_effect = node.kind == "invokation_expression" && !is_last;
                if is_wanted && !is_effect {
                    self.put_out(value, node.span)
                } else {
                    self.ir.stmt(Stmt::Expr(value))
                }
            }
        }
    }

    pub(super) fn put_out(&mut self, value: ExprId, span: Span) {
        let effect = match self.position.sink {
            Sink::Discard => value,
            Sink::List(slot) => {
                let (list, values) = (
                    self.ir.variable(slot, span),
                    self.call("outputs", &[value], span),
                );
                self.ir.changes(slot);
                self.call_on(list, "extend", &[values], span)
            }
            Sink::Yield(unrolling) => {
                let values = self.call(unrolling, &[value], span);
                let items = self.ir.items([Item::Spread(values)]);
                self.ir.expr(Expr::Yield(items), span)
            }
        };
        self.ir.stmt(Stmt::Expr(effect));
    }

    pub(super) fn new_list(&mut self, span: Span) -> &'a str {
        let (slot, empty) = (self.temporary(), self.literal(Container::List, [], span));
        self.declare(slot, empty, span);
        slot
    }

    /// Runs a statement in place, so that it can `return` or `break`, and gives what it put out.
    fn output_of(&mut self, node: &'a Node<'a>) -> ExprId {
        let slot = self.new_list(node.span);
        self.with_sink(Sink::List(slot), |this| this.statement(node, true));
        let list = self.ir.variable(slot, node.span);
        self.call("sole", &[list], node.span)
    }

    /// The list of what statements inside an expression put out.
    pub(super) fn collect(
        &mut self,
        nodes: &'a [Node<'a>],
        unrolling: &'a str,
        span: Span,
    ) -> ExprId {
        self.ir.open_scope(ScopeKind::Comprehension, "");
        let position = Position {
            sink: Sink::Yield(unrolling),
            output: None,
            in_loop: false,
            ..self.position
        };
        self.at(position, |this| {
            nodes.iter().for_each(|node| this.statement(node, true))
        });
        let scope = self.ir.close_scope();
        self.ir.expr(Expr::Collect(Container::List, scope), span)
    }

    fn branches(&mut self, clause: &'a Node<'a>, later: &'a [Node<'a>], is_last: bool) {
        let Some(condition) = clause
            .children
            .first()
            .filter(|_| clause.kind != "else_clause")
        else {
            return self.body(clause, is_last);
        };
        let (test, then) = (self.condition(condition), self.block(clause, is_last));
        let otherwise = self.block_of(|this| {
            if let Some((next, rest)) = later.split_first() {
                this.branches(next, rest, is_last);
            }
        });
        self.ir.stmt(Stmt::If {
            test,
            then,
            otherwise,
        });
    }

    /// A loop over `over`, in which `each` finds the member in the slot that it is given.
    pub(super) fn for_each(
        &mut self,
        over: ExprId,
        span: Span,
        each: impl FnOnce(&mut Self, &'a str),
    ) {
        let slot = self.temporary();
        let target = self.ir.target(slot, span);
        let body = self.at(
            Position {
                in_loop: true,
                ..self.position
            },
            |this| this.block_of(|this| each(this, slot)),
        );
        self.ir.stmt(Stmt::For {
            target,
            over,
            body,
            otherwise: Block::default(),
        });
    }

    fn foreach(&mut self, node: &'a Node<'a>, is_last: bool) {
        let [variable, values, _] = node.children else {
            return self.unparsed(node);
        };
        let over = self.value(values);
        let over = self.call("items", &[over], values.span);
        self.for_each(over, node.span, |this, slot| {
            let member = this.ir.variable(slot, variable.span);
            let assignment = this.write(this.text(variable), member, variable.span);
            this.ir.stmt(Stmt::Expr(assignment));
            this.body(node, is_last);
        });
    }

    /// Every clause that fits runs, for each of the values, and `default` if none does.
    fn switch(&mut self, node: &'a Node<'a>, is_last: bool) {
        let flags = node
            .child("switch_parameters")
            .map_or("", |flags| self.survey.word(flags));
        let comparison = [("-r", "matches"), ("-w", "like")]
            .into_iter()
            .find(|(flag, _)| flags.contains(flag))
            .map_or("equal", |found| found.1);
        let subject = node
            .children
            .iter()
            .find(|child| !matches!(child.kind, "switch_parameters" | "switch_clause"));
        let Some(subject) = subject.filter(|subject| !subject.kind.starts_with('-')) else {
            return self.unparsed(node);
        };
        let over = self.value(subject);
        let over = self.call("switched", &[over], subject.span);
        self.for_each(over, node.span, |this, slot| {
            this.position.item = Some(slot);
            let (fitted, no) = (this.temporary(), this.boolean(false, node.span));
            this.declare(fitted, no, node.span);
            let is_default = |clause: &&Node| {
                clause
                    .children
                    .first()
                    .is_some_and(|label| this.survey.word(label) == "default")
            };
            let (defaults, clauses): (Vec<&Node>, Vec<&Node>) =
                node.all("switch_clause").partition(is_default);
            for clause in clauses {
                let Some(label) = clause.children.first() else {
                    continue;
                };
                let (item, wanted) = (
                    this.ir.variable(slot, label.span),
                    this.argument(label, true),
                );
                let test = match label.kind {
                    "script_block_expression" => this.call("accepts", &[wanted, item], label.span),
                    _ => this.call(comparison, &[item, wanted], label.span),
                };
                this.when(test, |this| {
                    let yes = this.boolean(true, label.span);
                    this.declare(fitted, yes, label.span);
                    this.body(clause, is_last);
                });
            }
            for clause in defaults {
                let fitted = this.ir.variable(fitted, clause.span);
                let test = this.not(fitted, clause.span);
                this.when(test, |this| this.body(clause, is_last));
            }
        });
    }

    /// The engine runs one pass in the place of all, so a counter may have any value in it.
    fn repeat(&mut self, node: &'a Node<'a>, is_last: bool) {
        let part = |kind| node.child(kind).and_then(|part| part.children.first());
        let (before, after) = match node.kind {
            "for_statement" => (part("for_condition"), part("for_iterator")),
            "while_statement" => (node.children.first(), None),
            _ => (None, node.children.last()),
        };
        if let Some(start) = part("for_initializer") {
            self.with_sink(Sink::Discard, |this| this.statement(start, false));
        }
        let test = match before {
            Some(condition) => self.condition(condition),
            None => self.boolean(true, node.span),
        };
        let pass = |this: &mut Self| {
            if let Some((counter, _)) =
                part("for_iterator").and_then(|step| mentions(this.text(step)).next())
            {
                let (first, any) = (
                    this.read(counter, node.span),
                    this.ir.expr(Expr::Opaque, node.span),
                );
                let count = this.call("unknown", &[first, any], node.span);
                let assignment = this.write(counter, count, node.span);
                this.ir.stmt(Stmt::Expr(assignment));
            }
            this.body(node, is_last);
            if let Some(after) = after {
                this.with_sink(Sink::Discard, |this| this.statement(after, false));
            }
            if node.kind == "do_statement" {
                this.ir.stmt(Stmt::Break);
            }
        };
        let body = self.at(
            Position {
                in_loop: true,
                ..self.position
            },
            |this| this.block_of(pass),
        );
        self.ir.stmt(Stmt::While {
            test,
            body,
            otherwise: Block::default(),
        });
    }

    fn attempt(&mut self, node: &'a Node<'a>, is_last: bool) {
        let body = self.block(node, is_last);
        let mut handlers = Vec::new();
        for clause in node.all("catch_clause") {
            let mut kinds = clause.all("type_literal");
            let catches_all = kinds
                .clone()
                .any(|kind| self.survey.type_name(kind) == "exception");
            let catches = kinds
                .next()
                .filter(|_| !catches_all)
                .map(|kind| self.ir.expr(Expr::Opaque, kind.span));
            let slot = self.temporary();
            let target = Some(self.ir.target(slot, clause.span));
            let body = self.at(
                Position {
                    item: Some(slot),
                    ..self.position
                },
                |this| this.block(clause, is_last),
            );
            handlers.push(Handler {
                catches,
                target,
                body,
            });
        }
        let handlers = self.ir.handlers(handlers);
        let finally = node
            .child("finally_clause")
            .map(|clause| self.block(clause, false))
            .unwrap_or_default();
        self.ir.stmt(Stmt::Try {
            body,
            handlers,
            otherwise: Block::default(),
            finally,
        });
    }

    fn jump(&mut self, node: &'a Node<'a>) {
        let (keyword, operand) = (
            node.children.first().map_or("", |keyword| keyword.kind),
            node.children.get(1),
        );
        match keyword {
            "break" if self.position.in_loop => self.ir.stmt(Stmt::Break),
            "continue" if self.position.in_loop => self.ir.stmt(Stmt::Continue),
            "throw" => {
                let exception = self.ir.expr(Expr::Opaque, node.span);
                self.ir.stmt(Stmt::Raise(Some(exception)));
            }
            "exit" => {
                let failure = self.failure(node.span);
                self.ir.stmt(Stmt::Expr(failure));
            }
            _ => self.give_back(operand.filter(|_| keyword == "return"), node.span),
        }
    }

    /// Leaves the function with all that it has put out, and then the value of `last`.
    pub(super) fn give_back(&mut self, last: Option<&'a Node<'a>>, span: Span) {
        let last = match last {
            Some(last) => self.value(last),
            None => self.none(span),
        };
        let value = self.position.output.map_or(last, |slot| {
            let output = self.ir.variable(slot, span);
            self.call("returned", &[output, last], span)
        });
        self.ir.stmt(Stmt::Return(value));
    }

    /// A statement that the grammar rejects may set whatever it seems to set, and may end the run.
    fn unparsed(&mut self, node: &'a Node<'a>) {
        let (text, span) = (self.survey.word(node), node.span);
        // Without this, calls of the function would go by the verb in its name.
        if let Some(name) = defined_function(text).filter(|_| node.kind == UNPARSED) {
            let lost = self.ir.expr(Expr::Unparsed, span);
            let assignment = self.set(self.function_slot(name), lost, span);
            return self.ir.stmt(Stmt::Expr(assignment));
        }
        let sets_changed = text.contains("changed");
        for (written, rest) in mentions(text) {
            let line = rest.lines().next().unwrap_or_default();
            let lost = self.ir.expr(Expr::Unparsed, span);
            let effect = if starts_assignment(rest) {
                self.write(written, lost, span)
            } else if rest.starts_with(['.', '[']) && (line.contains('=') || line.contains(".add"))
            {
                let (owner, sets_changed) =
                    (self.read(written, span), self.boolean(sets_changed, span));
                self.call("spoil", &[owner, lost, sets_changed], span)
            } else {
                continue;
            };
            self.ir.stmt(Stmt::Expr(effect));
        }
        let lost = self.ir.expr(Expr::Unparsed, span);
        if ["exit", "return", "break", "continue"]
            .iter()
            .any(|word| text.contains(word))
        {
            self.when(lost, |this| {
                let lost = this.ir.expr(Expr::Unparsed, span);
                this.ir.stmt(Stmt::Return(lost));
            });
        } else if starts_assignment(mentions(text).next().map_or("", |first| first.1)) {
            self.ir.stmt(Stmt::Expr(lost));
        } else {
            self.put_out(lost, span);
        }
    }
}
