//! From the parser's tree to ours. Only the spans of its names and constants are reliable, and
//! the ends of the others.

use std::sync::Arc;

use minijinja::machinery::{self, ast};
use minijinja::value::ValueKind;
use rustc_hash::FxHashMap;

use super::{Applied, Args, Expr, Fault, MAX_DEPTH, Operator, Word};
use crate::source::Span;

pub fn template(root: &ast::Stmt) -> Result<Expr, Fault> {
    Lowering::run(|lowering| lowering.statement(root))
}

pub fn expression(root: &ast::Expr) -> Result<Expr, Fault> {
    Lowering::run(|lowering| lowering.expr(root))
}

#[derive(Default)]
struct Lowering<'a> {
    /// The template's own variables, innermost scope last.
    scopes: Vec<FxHashMap<&'a str, Option<Arc<Expr>>>>,
    /// How many `if` statements enclose this point.
    branches: usize,
    /// Whether the expression being lowered holds a local's value.
    holds_value: bool,
    depth: usize,
    too_deep: bool,
}

impl<'a> Lowering<'a> {
    fn run(lower: impl FnOnce(&mut Self) -> Expr) -> Result<Expr, Fault> {
        let mut lowering = Self::default();
        let root = lowering.scoped(lower);
        match lowering.too_deep {
            true => Err(Fault::Limit(MAX_DEPTH, "links in a chain")),
            false => Ok(root),
        }
    }

    fn scoped(&mut self, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        self.scopes.push(FxHashMap::default());
        let lowered = lower(self);
        self.scopes.pop();
        lowered
    }

    fn deeper(&mut self, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        if self.depth == MAX_DEPTH {
            self.too_deep = true;
            return nothing();
        }
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }

    fn declare(&mut self, name: &'a str, value: Option<Arc<Expr>>) {
        if let Some(scope) = self.scopes.last_mut() {
            // After `{% if %}{% set %}{% endif %}` a variable that was set before has either value.
            let ambiguous = self.branches > 0 && scope.contains_key(name);
            scope.insert(name, value.filter(|_| !ambiguous));
        }
    }

    fn bind(&mut self, target: &ast::Expr<'a>, value: Option<Arc<Expr>>) {
        let parts = match target {
            ast::Expr::Var(variable) => return self.declare(variable.id, value),
            ast::Expr::List(list) => &list.items,
            ast::Expr::Tuple(tuple) => &tuple.items,
            _ => return,
        };
        for (index, part) in (0..).zip(parts) {
            let item = |whole: &Arc<Expr>| Expr::Get {
                of: Box::new(Expr::Local(Span::default(), Some(whole.clone()))),
                key: Box::new(Expr::Int(index)),
                dotted: false,
            };
            self.bind(part, value.as_ref().map(item).map(Arc::new));
        }
    }

    /// Lowers a value, and gives a copy for a local to keep. A copy that holds other locals'
    /// values is kept only while the chain is short, so that none grows without end.
    fn value(&mut self, value: &ast::Expr<'a>) -> (Expr, Option<Arc<Expr>>) {
        self.holds_value = false;
        let lowered = self.expr(value);
        let kept = !self.holds_value || is_small(&lowered, &mut 64);
        let copy = kept.then(|| Arc::new(lowered.resolved().clone()));
        (lowered, copy)
    }

    fn assign(&mut self, target: &ast::Expr<'a>, value: &ast::Expr<'a>) -> Expr {
        let (lowered, copy) = self.value(value);
        self.bind(target, copy);
        Expr::Other(vec![lowered])
    }

    fn body(&mut self, statements: &[ast::Stmt<'a>]) -> Expr {
        let parts = statements
            .iter()
            .map(|statement| self.deeper(|this| this.statement(statement)));
        match <[Expr; 1]>::try_from(parts.collect::<Vec<_>>()) {
            Ok([only]) => only,
            Err(parts) => Expr::Output(parts),
        }
    }

    fn statement(&mut self, statement: &ast::Stmt<'a>) -> Expr {
        use ast::Stmt::*;
        match statement {
            Template(template) => self.body(&template.children),
            EmitExpr(emit) => self.expr(&emit.expr),
            EmitRaw(emit) => Expr::Text(emit.raw.into()),
            ForLoop(repeat) => self.for_loop(repeat),
            IfCond(choice) => {
                let test = self.expr(&choice.expr);
                self.branches += 1;
                let parts = [
                    test,
                    self.body(&choice.true_body),
                    self.body(&choice.false_body),
                ];
                self.branches -= 1;
                Expr::If(Box::new(parts))
            }
            WithBlock(with) => self.scoped(|this| {
                let assignments = with.assignments.iter();
                let mut parts: Vec<_> = assignments
                    .map(|(target, value)| this.assign(target, value))
                    .collect();
                parts.push(this.body(&with.body));
                Expr::Other(parts)
            }),
            Set(set) => self.assign(&set.target, &set.expr),
            SetBlock(set) => {
                let parts = vec![
                    self.optional(&set.filter),
                    self.scoped(|this| this.body(&set.body)),
                ];
                self.bind(&set.target, None);
                Expr::Other(parts)
            }
            AutoEscape(block) => {
                Expr::Other(vec![self.expr(&block.enabled), self.body(&block.body)])
            }
            FilterBlock(block) => {
                Expr::Other(vec![self.expr(&block.filter), self.body(&block.body)])
            }
            Block(block) => self.scoped(|this| this.body(&block.body)),
            Import(import) => {
                let included = self.include(&import.expr);
                self.bind(&import.name, None);
                included
            }
            FromImport(import) => {
                let included = self.include(&import.expr);
                for (name, alias) in &import.names {
                    self.bind(alias.as_ref().unwrap_or(name), None);
                }
                included
            }
            Extends(extends) => self.include(&extends.name),
            Include(include) => self.include(&include.name),
            Macro(declaration) => self.declaration(declaration),
            CallBlock(block) => Expr::Other(vec![
                self.call(&block.call),
                self.declaration(&block.macro_decl),
            ]),
            Do(action) => Expr::Other(vec![self.call(&action.call)]),
            Continue(_) | Break(_) => nothing(),
        }
    }

    fn include(&mut self, name: &ast::Expr<'a>) -> Expr {
        Expr::Include(Box::new(self.expr(name)))
    }

    fn for_loop(&mut self, repeat: &ast::ForLoop<'a>) -> Expr {
        let (items, copy) = self.value(&repeat.iter);
        let body = self.scoped(|this| {
            this.bind(
                &repeat.target,
                copy.map(|items| Arc::new(Expr::Element(items))),
            );
            this.declare("loop", None);
            match &repeat.filter_expr {
                Some(test) => Expr::If(Box::new([
                    this.expr(test),
                    this.body(&repeat.body),
                    nothing(),
                ])),
                None => this.body(&repeat.body),
            }
        });
        let otherwise = self.scoped(|this| this.body(&repeat.else_body));
        Expr::Other(vec![Expr::For(Box::new([items, body])), otherwise])
    }

    fn declaration(&mut self, declaration: &ast::Macro<'a>) -> Expr {
        self.declare(declaration.name, None);
        self.scoped(|this| {
            let mut parts = this.all(&declaration.defaults);
            declaration
                .args
                .iter()
                .for_each(|argument| this.bind(argument, None));
            parts.push(this.body(&declaration.body));
            Expr::Other(parts)
        })
    }

    fn all(&mut self, exprs: &[ast::Expr<'a>]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn optional(&mut self, expr: &Option<ast::Expr<'a>>) -> Expr {
        expr.as_ref().map_or_else(nothing, |expr| self.expr(expr))
    }

    fn expr(&mut self, expr: &ast::Expr<'a>) -> Expr {
        self.deeper(|this| this.operation(expr))
    }

    fn operation(&mut self, expr: &ast::Expr<'a>) -> Expr {
        use ast::Expr::*;
        match expr {
            Var(variable) => self.variable(variable.id, span(variable.span())),
            Const(constant) => literal(constant),
            Slice(slice) => {
                let mut parts = vec![self.expr(&slice.expr)];
                parts.extend(
                    [&slice.start, &slice.stop, &slice.step].map(|bound| self.optional(bound)),
                );
                Expr::Other(parts)
            }
            UnaryOp(unary) => match (&unary.op, self.expr(&unary.expr)) {
                (ast::UnaryOpKind::Not, operand) => Expr::Not(Box::new(operand)),
                (ast::UnaryOpKind::Neg, Expr::Int(number)) => Expr::Int(number.saturating_neg()),
                (ast::UnaryOpKind::Neg, operand) => Expr::Other(vec![operand]),
            },
            BinOp(binary) => operate(
                &binary.op,
                self.expr(&binary.left),
                self.expr(&binary.right),
            ),
            Compare(chain) => {
                let mut parts = vec![self.expr(&chain.expr)];
                parts.extend(chain.ops.iter().map(|link| self.expr(&link.expr)));
                Expr::Other(parts)
            }
            IfExpr(choice) => Expr::If(Box::new([
                self.expr(&choice.test_expr),
                self.expr(&choice.true_expr),
                self.optional(&choice.false_expr),
            ])),
            Filter(filter) => Expr::Filter(Box::new(Applied {
                name: filter.name.into(),
                to: self.optional(&filter.expr),
                args: self.args(&filter.args),
            })),
            Test(test) => Expr::Test(Box::new(Applied {
                name: test.name.into(),
                to: self.expr(&test.expr),
                args: self.args(&test.args),
            })),
            GetAttr(get) => {
                let end = get.span().end_offset;
                let start = end.saturating_sub(get.name.len() as u32);
                Expr::Get {
                    of: Box::new(self.expr(&get.expr)),
                    key: Box::new(Expr::Str(Word {
                        text: get.name.into(),
                        span: Span { start, end },
                    })),
                    dotted: true,
                }
            }
            GetItem(get) => Expr::Get {
                of: Box::new(self.expr(&get.expr)),
                key: Box::new(self.expr(&get.subscript_expr)),
                dotted: false,
            },
            Call(call) => self.call(call),
            List(list) => Expr::List(self.all(&list.items)),
            Tuple(tuple) => Expr::List(self.all(&tuple.items)),
            Map(map) => Expr::Other(
                map.keys
                    .iter()
                    .chain(&map.values)
                    .map(|part| self.expr(part))
                    .collect(),
            ),
        }
    }

    fn variable(&mut self, name: &str, span: Span) -> Expr {
        match self.scopes.iter().rev().find_map(|scope| scope.get(name)) {
            Some(value) => {
                self.holds_value |= value.is_some();
                Expr::Local(span, value.clone())
            }
            None => Expr::Name(Word {
                text: name.into(),
                span,
            }),
        }
    }

    fn call(&mut self, call: &ast::Spanned<ast::Call<'a>>) -> Expr {
        Expr::Call {
            callee: Box::new(self.expr(&call.expr)),
            args: self.args(&call.args),
            span: span(call.span()),
        }
    }

    fn args(&mut self, written: &[ast::CallArg<'a>]) -> Args {
        let mut args = Args::default();
        for argument in written {
            match argument {
                ast::CallArg::Pos(value) => args.positional.push(self.expr(value)),
                ast::CallArg::Kwarg(name, value) => {
                    args.named.push(((*name).into(), self.expr(value)))
                }
                ast::CallArg::PosSplat(value) | ast::CallArg::KwargSplat(value) => {
                    args.named.push(("*".into(), self.expr(value)));
                }
            }
        }
        args
    }
}

/// Whether an expression, with the values of its locals, has at most `budget` nodes.
fn is_small(expr: &Expr, budget: &mut usize) -> bool {
    let Some(rest) = budget.checked_sub(1) else {
        return false;
    };
    *budget = rest;
    if let Expr::Local(_, Some(value)) | Expr::Element(value) = expr {
        return is_small(value, budget);
    }
    let mut small = true;
    expr.for_each_child(&mut |child| small = small && is_small(child, budget));
    small
}

fn nothing() -> Expr {
    Expr::Other(Vec::new())
}

fn span(span: machinery::Span) -> Span {
    Span {
        start: span.start_offset,
        end: span.end_offset,
    }
}

fn literal(constant: &ast::Spanned<ast::Const>) -> Expr {
    let value = &constant.value;
    match (value.as_str(), value.kind()) {
        (Some(text), _) => Expr::Str(Word {
            text: text.into(),
            span: span(constant.span()),
        }),
        (_, ValueKind::Bool) => Expr::Bool(value.is_true()),
        _ => value.as_i64().map_or_else(nothing, Expr::Int),
    }
}

fn operate(kind: &ast::BinOpKind, left: Expr, right: Expr) -> Expr {
    use ast::BinOpKind::*;
    let (operator, negated) = match kind {
        Eq => (Operator::Equal, false),
        Ne => (Operator::Equal, true),
        Lt => (Operator::Less, false),
        Gte => (Operator::Less, true),
        Gt => (Operator::Greater, false),
        Lte => (Operator::Greater, true),
        ScAnd => (Operator::And, false),
        ScOr => (Operator::Or, false),
        In => (Operator::In, false),
        Add | Concat => (Operator::Join, false),
        Rem => (Operator::Format, false),
        Sub | Mul | Div | FloorDiv | Pow => return Expr::Other(vec![left, right]),
    };
    let plain = Expr::Binary(operator, Box::new(left), Box::new(right));
    if negated {
        Expr::Not(Box::new(plain))
    } else {
        plain
    }
}
