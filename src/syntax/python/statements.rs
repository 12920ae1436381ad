//! Lowers Python's statements. Definitions and imports become assignments.

use ruff_python_ast as ast;

use super::expressions::operator;
use super::{Lowering, span};
use crate::source::Span;
use crate::syntax::ir::{
    Block, Comparison, Container, Expr, ExprId, Handler, Imported, Item, Parameter, ParameterKind,
    ScopeKind, Stmt,
};

/// The variable at the root of `a.b[c].d(...)`.
fn root(mut expr: &ast::Expr) -> Option<&ast::ExprName> {
    loop {
        expr = match expr {
            ast::Expr::Name(name) => return Some(name),
            ast::Expr::Attribute(attribute) => &attribute.value,
            ast::Expr::Subscript(subscript) => &subscript.value,
            ast::Expr::Call(call) => &call.func,
            _ => return None,
        };
    }
}

/// `contextlib.suppress`, which is another way to write a `try`.
fn is_suppress(callee: &ast::Expr) -> bool {
    match callee {
        ast::Expr::Name(name) => name.id == "suppress",
        ast::Expr::Attribute(member) => {
            member.attr.id == "suppress"
                && member
                    .value
                    .as_name_expr()
                    .is_some_and(|module| module.id == "contextlib")
        }
        _ => false,
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn statements(&mut self, statements: &'a [ast::Stmt]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    pub(super) fn block_of(&mut self, at: Span, lower: impl FnOnce(&mut Self)) -> Block {
        let mark = self.ir.open_block();
        self.nested(at, lower);
        self.ir.close_block(mark)
    }

    fn block(&mut self, statements: &'a [ast::Stmt]) -> Block {
        match statements.first() {
            Some(first) => self.block_of(span(first), |this| this.statements(statements)),
            None => Block::default(),
        }
    }

    /// Lowers a target or a call, either of which may change the variable at its root.
    fn changed(&mut self, expr: &'a ast::Expr) -> ExprId {
        if let Some(name) = root(expr) {
            self.ir.changes(&name.id);
        }
        self.expr(expr)
    }

    fn statement(&mut self, statement: &'a ast::Stmt) {
        let at = span(statement);
        let lowered = match statement {
            ast::Stmt::Expr(statement) if statement.value.is_literal_expr() => return,
            ast::Stmt::Expr(statement) => Stmt::Expr(self.changed(&statement.value)),
            ast::Stmt::Assign(assign) => {
                let mut value = self.expr(&assign.value);
                for target in &assign.targets {
                    let target = self.changed(target);
                    value = self.ir.expr(Expr::Assign { target, value }, at);
                }
                Stmt::Expr(value)
            }
            ast::Stmt::AnnAssign(assign) => {
                if let ast::Expr::Name(name) = &*assign.target {
                    self.ir.field(self.name(&name.id, name));
                }
                let Some(value) = &assign.value else { return };
                let (value, target) = (self.expr(value), self.changed(&assign.target));
                return self.ir.assign(target, value, at);
            }
            ast::Stmt::AugAssign(assign) => Stmt::Augment {
                target: self.changed(&assign.target),
                operator: operator(assign.op),
                value: self.expr(&assign.value),
            },
            ast::Stmt::Delete(delete) => {
                for target in &delete.targets {
                    let target = self.changed(target);
                    self.ir.stmt(Stmt::Delete(target));
                }
                return;
            }
            ast::Stmt::Return(statement) => {
                Stmt::Return(self.optional(statement.value.as_deref(), at))
            }
            ast::Stmt::Raise(raise) => {
                Stmt::Raise(raise.exc.as_deref().map(|exception| self.expr(exception)))
            }
            ast::Stmt::If(statement) => {
                let mut arms = vec![(self.expr(&statement.test), self.block(&statement.body))];
                let mut otherwise = Block::default();
                for clause in &statement.elif_else_clauses {
                    match &clause.test {
                        Some(test) => arms.push((self.expr(test), self.block(&clause.body))),
                        None => otherwise = self.block(&clause.body),
                    }
                }
                return self.first_of(&arms, otherwise, at);
            }
            ast::Stmt::Match(statement) => return self.match_statement(statement, at),
            ast::Stmt::For(statement) => Stmt::For {
                over: self.expr(&statement.iter),
                target: self.expr(&statement.target),
                body: self.block(&statement.body),
                otherwise: self.block(&statement.orelse),
            },
            ast::Stmt::While(statement) => Stmt::While {
                test: self.expr(&statement.test),
                body: self.block(&statement.body),
                otherwise: self.block(&statement.orelse),
            },
            ast::Stmt::Try(statement) => self.try_statement(statement),
            ast::Stmt::With(statement) => {
                return self.with_statement(&statement.items, &statement.body);
            }
            ast::Stmt::FunctionDef(function) => {
                self.open_function(
                    self.name(&function.name, &function.name),
                    Some(&function.parameters),
                );
                self.nested(at, |this| this.statements(&function.body));
                let defined = Expr::Function(self.ir.close_scope());
                return self.define(&function.name, defined, &function.decorator_list);
            }
            ast::Stmt::ClassDef(class) => {
                let bases = self.elements(class.bases());
                self.ir
                    .open_scope(ScopeKind::Class, self.name(&class.name, &class.name));
                self.nested(at, |this| this.statements(&class.body));
                let defined = Expr::Class(self.ir.close_scope(), bases);
                return self.define(&class.name, defined, &class.decorator_list);
            }
            ast::Stmt::Import(import) => {
                return import.names.iter().for_each(|alias| self.import(alias));
            }
            ast::Stmt::ImportFrom(import) => return self.import_from(import),
            ast::Stmt::Global(ast::StmtGlobal { names, .. })
            | ast::Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                return names
                    .iter()
                    .for_each(|name| self.ir.declare_outer(name, statement.is_global_stmt()));
            }
            ast::Stmt::Break(_) => Stmt::Break,
            ast::Stmt::Continue(_) => Stmt::Continue,
            ast::Stmt::Pass(_)
            | ast::Stmt::Assert(_)
            | ast::Stmt::TypeAlias(_)
            | ast::Stmt::IpyEscapeCommand(_) => return,
        };
        self.ir.stmt(lowered);
    }

    /// Runs the block of the first test that holds.
    fn first_of(&mut self, arms: &[(ExprId, Block)], mut otherwise: Block, at: Span) {
        let Some((&(test, then), later)) = arms.split_first() else {
            return;
        };
        for &(test, then) in later.iter().rev() {
            otherwise = self.block_of(at, |this| {
                this.ir.stmt(Stmt::If {
                    test,
                    then,
                    otherwise,
                })
            });
        }
        self.ir.stmt(Stmt::If {
            test,
            then,
            otherwise,
        });
    }

    fn match_statement(&mut self, statement: &'a ast::StmtMatch, at: Span) {
        const SUBJECT: &str = "<subject>";
        let (value, target) = (self.expr(&statement.subject), self.ir.target(SUBJECT, at));
        self.ir.assign(target, value, at);
        let mut arms = Vec::new();
        for case in &statement.cases {
            let mut test = self.pattern(&case.pattern, target);
            if let Some(guard) = &case.guard {
                let both = Expr::And(test, self.expr(guard));
                test = self.ir.expr(both, span(&**guard));
            }
            arms.push((test, self.block(&case.body)));
        }
        self.first_of(&arms, Block::default(), at);
    }

    /// The test of whether `subject` matches. Of a class pattern, only that it may is kept.
    fn pattern(&mut self, pattern: &'a ast::Pattern, subject: ExprId) -> ExprId {
        let at = span(pattern);
        let value = match pattern {
            ast::Pattern::MatchValue(pattern) => self.expr(&pattern.value),
            ast::Pattern::MatchSingleton(pattern) => {
                let value = match pattern.value {
                    ast::Singleton::None => Expr::None,
                    singleton => Expr::Bool(singleton == ast::Singleton::True),
                };
                self.ir.expr(value, at)
            }
            ast::Pattern::MatchOr(pattern) => {
                let lower = |this: &mut Self| {
                    pattern
                        .patterns
                        .iter()
                        .map(|one| this.pattern(one, subject))
                        .collect()
                };
                let tests: Vec<_> = self.nested(at, lower).unwrap_or_default();
                return self.chain(&tests, Expr::Or, at);
            }
            ast::Pattern::MatchAs(capture) if capture.pattern.is_none() => {
                let always = self.ir.expr(Expr::Bool(true), at);
                let Some(name) = &capture.name else {
                    return always;
                };
                let target = self.ir.target(name, at);
                let bound = self.ir.expr(
                    Expr::Assign {
                        target,
                        value: subject,
                    },
                    at,
                );
                return self.ir.expr(Expr::Or(bound, always), at);
            }
            ast::Pattern::MatchSequence(sequence)
                if !sequence.patterns.iter().any(ast::Pattern::is_match_star) =>
            {
                let positions: Vec<_> = (0..sequence.patterns.len())
                    .map(|position| self.ir.expr(Expr::Int(position as i32), at))
                    .collect();
                return self.parts_match(subject, &positions, &sequence.patterns, at);
            }
            ast::Pattern::MatchMapping(mapping) => {
                let keys: Vec<_> = mapping.keys.iter().map(|key| self.expr(key)).collect();
                return self.parts_match(subject, &keys, &mapping.patterns, at);
            }
            _ => self.ir.expr(Expr::Opaque, at),
        };
        self.ir
            .expr(Expr::Compare(Comparison::Equal, subject, value), at)
    }

    fn parts_match(
        &mut self,
        subject: ExprId,
        keys: &[ExprId],
        patterns: &'a [ast::Pattern],
        at: Span,
    ) -> ExprId {
        let lower = |this: &mut Self| {
            let parts = keys.iter().zip(patterns);
            parts
                .map(|(&key, pattern)| {
                    let part = this.ir.expr(Expr::Index(subject, key), at);
                    this.pattern(pattern, part)
                })
                .collect()
        };
        let tests: Vec<_> = self.nested(at, lower).unwrap_or_default();
        match tests[..] {
            [] => self.ir.expr(Expr::Not(subject), at),
            _ => self.chain(&tests, Expr::And, at),
        }
    }

    fn try_statement(&mut self, statement: &'a ast::StmtTry) -> Stmt {
        let body = self.block(&statement.body);
        let mut handlers = Vec::new();
        for ast::ExceptHandler::ExceptHandler(handler) in &statement.handlers {
            handlers.push(Handler {
                catches: handler.type_.as_deref().map(|class| self.expr(class)),
                target: handler
                    .name
                    .as_ref()
                    .map(|name| self.ir.target(self.name(name, name), span(name))),
                body: self.block(&handler.body),
            });
        }
        Stmt::Try {
            body,
            handlers: self.ir.handlers(handlers),
            otherwise: self.block(&statement.orelse),
            finally: self.block(&statement.finalbody),
        }
    }

    fn with_statement(&mut self, items: &'a [ast::WithItem], body: &'a [ast::Stmt]) {
        let Some((item, rest)) = items.split_first() else {
            return self.statements(body);
        };
        if let ast::Expr::Call(call) = &item.context_expr
            && is_suppress(&call.func)
        {
            let items = self.elements(&call.arguments.args);
            let classes = Expr::Literal {
                kind: Container::Tuple,
                items,
                constant: false,
            };
            let handler = Handler {
                catches: Some(self.ir.expr(classes, span(call))),
                target: None,
                body: Block::default(),
            };
            let statement = Stmt::Try {
                body: self.block_of(span(item), |this| this.with_statement(rest, body)),
                handlers: self.ir.handlers([handler]),
                otherwise: Block::default(),
                finally: Block::default(),
            };
            return self.ir.stmt(statement);
        }
        let statement = Stmt::With {
            context: self.expr(&item.context_expr),
            target: item
                .optional_vars
                .as_deref()
                .map(|target| self.expr(target)),
            body: self.block_of(span(item), |this| this.with_statement(rest, body)),
        };
        self.ir.stmt(statement);
    }

    pub(super) fn open_function(&mut self, name: &str, parameters: Option<&'a ast::Parameters>) {
        let mut lowered = smallvec::SmallVec::<[_; 8]>::new();
        if let Some(parameters) = parameters {
            let with_default = |kind| {
                move |one: &'a ast::ParameterWithDefault| (&one.parameter, kind, one.default())
            };
            let positional = parameters.posonlyargs.iter().chain(&parameters.args);
            let all = positional
                .map(with_default(ParameterKind::Positional))
                .chain(
                    parameters
                        .vararg
                        .as_deref()
                        .map(|rest| (rest, ParameterKind::Rest, None)),
                )
                .chain(
                    parameters
                        .kwonlyargs
                        .iter()
                        .map(with_default(ParameterKind::KeywordOnly)),
                )
                .chain(
                    parameters
                        .kwarg
                        .as_deref()
                        .map(|rest| (rest, ParameterKind::RestKeyed, None)),
                );
            for (parameter, kind, default) in all {
                let default = default.map(|default| self.expr(default));
                lowered.push((
                    self.name(&parameter.name, &parameter.name),
                    Parameter { kind, default },
                ));
            }
        }
        self.ir.open_scope(ScopeKind::Function, name);
        for (name, parameter) in lowered {
            self.ir.parameter(name, parameter);
        }
    }

    fn define(
        &mut self,
        name: &'a ast::Identifier,
        defined: Expr,
        decorators: &'a [ast::Decorator],
    ) {
        let at = span(name);
        let mut value = self.ir.expr(defined, at);
        for decorator in decorators.iter().rev() {
            let call = Expr::Call(
                self.expr(&decorator.expression),
                self.ir.items([Item::Plain(value)]),
            );
            value = self.ir.expr(call, span(decorator));
        }
        let target = self.ir.target(self.name(name, name), at);
        self.ir.assign(target, value, at);
    }

    /// `import a.b` binds `a`, whose attribute `b` is imported when it is used.
    fn import(&mut self, alias: &'a ast::Alias) {
        let (at, whole) = (span(alias), self.name(&alias.name, &alias.name));
        let first = whole.split('.').next().unwrap_or(whole);
        let (name, module) = alias
            .asname
            .as_ref()
            .map_or((first, first), |name| (self.name(name, name), whole));
        let imported = Imported {
            module: self.ir.text(whole),
            level: 0,
            member: None,
        };
        self.ir.imported(imported);
        let module = self.ir.text(module);
        let (value, target) = (
            self.ir.expr(Expr::Import { module, level: 0 }, at),
            self.ir.target(name, at),
        );
        self.ir.assign(target, value, at);
    }

    fn import_from(&mut self, import: &'a ast::StmtImportFrom) {
        let module = import
            .module
            .as_ref()
            .map_or("", |module| self.name(module, module));
        if module == "__future__" {
            return;
        }
        let (module, level) = (
            self.ir.text(module),
            u8::try_from(import.level).unwrap_or(u8::MAX),
        );
        let from = self.ir.expr(Expr::Import { module, level }, span(import));
        for alias in &import.names {
            let member = self.ir.text(self.name(&alias.name, &alias.name));
            self.ir.imported(Imported {
                module,
                level,
                member: Some(member),
            });
            if alias.name.as_str() != "*" {
                let name = alias.asname.as_ref().unwrap_or(&alias.name);
                let value = self.ir.expr(Expr::Attr(from, member), span(alias));
                let target = self.ir.target(self.name(name, name), span(alias));
                self.ir.assign(target, value, span(alias));
            }
        }
    }
}
