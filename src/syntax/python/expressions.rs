//! Lowers Python's expressions.

use ruff_python_ast as ast;

use super::{Lowering, span};
use crate::source::Span;
use crate::syntax::ir::{
    Comparison, Container, Expr, ExprId, Item, Operator, Rows, ScopeKind, Stmt,
};

/// Generated API schemas run to megabytes, and only their outer levels ever decide anything.
const HUGE_TABLE_BYTES: u32 = 8_000;
const HUGE_TABLE_LEVELS: u8 = 4;

pub fn operator(operator: ast::Operator) -> Operator {
    match operator {
        ast::Operator::Add => Operator::Add,
        ast::Operator::Sub => Operator::Subtract,
        ast::Operator::Mod => Operator::Modulo,
        ast::Operator::BitOr => Operator::Union,
        ast::Operator::BitAnd => Operator::Intersect,
        ast::Operator::Div => Operator::Divide,
        _ => Operator::Other,
    }
}

/// The arguments of `dict(a=1)`, which modules write as often as `{"a": 1}`.
fn dict_call(call: &ast::ExprCall) -> Option<&ast::Arguments> {
    let is_dict = call
        .func
        .as_name_expr()
        .is_some_and(|name| name.id == "dict");
    (is_dict && call.arguments.args.is_empty()).then_some(&call.arguments)
}

/// Whether it holds only literals, as far as `levels` down.
fn is_data(expr: &ast::Expr, levels: u8) -> bool {
    let inner = |expr| levels > 0 && is_data(expr, levels - 1);
    match expr {
        ast::Expr::Dict(dict) => dict.iter_values().all(inner),
        ast::Expr::List(ast::ExprList { elts, .. }) => elts.iter().all(inner),
        ast::Expr::Tuple(ast::ExprTuple { elts, .. }) => elts.iter().all(inner),
        ast::Expr::Call(call) => dict_call(call).is_some_and(|arguments| {
            arguments
                .keywords
                .iter()
                .all(|keyword| inner(&keyword.value))
        }),
        _ => expr.is_literal_expr(),
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn expr(&mut self, expr: &'a ast::Expr) -> ExprId {
        let at = span(expr);
        self.nested(at, |this| this.expr_within_limit(expr, at))
            .unwrap_or_else(|| self.ir.expr(Expr::Opaque, at))
    }

    pub(super) fn optional(&mut self, expr: Option<&'a ast::Expr>, at: Span) -> ExprId {
        match expr {
            Some(expr) => self.expr(expr),
            None => self.ir.expr(Expr::None, at),
        }
    }

    fn expr_within_limit(&mut self, expr: &'a ast::Expr, at: Span) -> ExprId {
        let lowered = match expr {
            ast::Expr::Name(name) => {
                let text = self.name(&name.id, name);
                return match name.ctx {
                    ast::ExprContext::Store => self.ir.target(text, at),
                    _ => self.ir.variable(text, at),
                };
            }
            ast::Expr::StringLiteral(string) => {
                let value = string.value.to_str();
                let written = string
                    .as_single_part_string()
                    .map(|part| self.name(value, part.content_range()));
                Expr::Str(self.ir.text(written.unwrap_or(value)))
            }
            ast::Expr::BytesLiteral(bytes) => {
                let bytes: Vec<u8> = bytes.value.bytes().collect();
                Expr::Str(self.ir.text(&String::from_utf8_lossy(&bytes)))
            }
            ast::Expr::NumberLiteral(number) => number
                .value
                .as_int()
                .and_then(ast::Int::as_i32)
                .map_or(Expr::Opaque, Expr::Int),
            ast::Expr::BooleanLiteral(boolean) => Expr::Bool(boolean.value),
            ast::Expr::NoneLiteral(_) => Expr::None,
            ast::Expr::Attribute(attribute) => {
                let object = self.expr(&attribute.value);
                Expr::Attr(
                    object,
                    self.ir.text(self.name(&attribute.attr, &attribute.attr)),
                )
            }
            ast::Expr::Subscript(subscript) => {
                let of = self.expr(&subscript.value);
                match &*subscript.slice {
                    ast::Expr::Slice(slice) => Expr::Slice {
                        of,
                        lower: self.optional(slice.lower.as_deref(), at),
                        upper: self.optional(slice.upper.as_deref(), at),
                    },
                    index => Expr::Index(of, self.expr(index)),
                }
            }
            ast::Expr::Call(call) => match dict_call(call) {
                Some(arguments) => {
                    self.literal(Container::Dict, expr, |this| this.arguments(arguments))
                }
                None => Expr::Call(self.expr(&call.func), self.arguments(&call.arguments)),
            },
            ast::Expr::Dict(dict) => self.literal(Container::Dict, expr, |this| this.entries(dict)),
            ast::Expr::List(list) => {
                self.literal(Container::List, expr, |this| this.elements(&list.elts))
            }
            ast::Expr::Tuple(tuple) => {
                self.literal(Container::Tuple, expr, |this| this.elements(&tuple.elts))
            }
            ast::Expr::Set(set) => {
                self.literal(Container::Set, expr, |this| this.elements(&set.elts))
            }
            ast::Expr::FString(string) => self.formatted(string),
            ast::Expr::BinOp(binary) => Expr::Binary(
                operator(binary.op),
                self.expr(&binary.left),
                self.expr(&binary.right),
            ),
            ast::Expr::UnaryOp(unary) => self.unary(unary, at),
            ast::Expr::BoolOp(chain) => {
                let operands: Vec<_> = chain.values.iter().map(|value| self.expr(value)).collect();
                let join = if chain.op.is_and() {
                    Expr::And
                } else {
                    Expr::Or
                };
                return self.chain(&operands, join, at);
            }
            ast::Expr::Compare(compare) => return self.comparisons(compare, at),
            ast::Expr::If(choice) => Expr::If {
                test: self.expr(&choice.test),
                then: self.expr(&choice.body),
                otherwise: self.expr(&choice.orelse),
            },
            ast::Expr::Named(named) => Expr::Assign {
                value: self.expr(&named.value),
                target: self.expr(&named.target),
            },
            ast::Expr::Lambda(lambda) => {
                self.open_function("lambda", lambda.parameters.as_deref());
                let value = self.expr(&lambda.body);
                self.ir.stmt(Stmt::Return(value));
                Expr::Function(self.ir.close_scope())
            }
            ast::Expr::ListComp(list) => {
                self.comprehension(Container::List, &list.generators, None, &list.elt)
            }
            ast::Expr::Generator(list) => {
                self.comprehension(Container::List, &list.generators, None, &list.elt)
            }
            ast::Expr::SetComp(set) => {
                self.comprehension(Container::Set, &set.generators, None, &set.elt)
            }
            ast::Expr::DictComp(dict) => self.comprehension(
                Container::Dict,
                &dict.generators,
                dict.key.as_deref(),
                &dict.value,
            ),
            ast::Expr::Yield(yielded) => {
                let value = self.optional(yielded.value.as_deref(), at);
                self.yielded(Item::Plain(value))
            }
            ast::Expr::YieldFrom(yielded) => {
                let values = self.expr(&yielded.value);
                self.yielded(Item::Spread(values))
            }
            ast::Expr::Await(ast::ExprAwait { value, .. })
            | ast::Expr::Starred(ast::ExprStarred { value, .. }) => {
                return self.expr(value);
            }
            ast::Expr::TString(_)
            | ast::Expr::Slice(_)
            | ast::Expr::EllipsisLiteral(_)
            | ast::Expr::IpyEscapeCommand(_) => Expr::Opaque,
        };
        self.ir.expr(lowered, at)
    }

    fn literal(
        &mut self,
        kind: Container,
        expr: &'a ast::Expr,
        items: impl FnOnce(&mut Self) -> Rows<Item>,
    ) -> Expr {
        let around = self.table_levels;
        let at = span(expr);
        self.table_levels = match around {
            Some(0) if is_data(expr, 64) => return Expr::Opaque,
            Some(levels) => Some(levels.saturating_sub(1)),
            None => (at.end - at.start > HUGE_TABLE_BYTES).then_some(HUGE_TABLE_LEVELS - 1),
        };
        let items = items(self);
        self.table_levels = around;
        Expr::Literal {
            kind,
            items,
            constant: self.ir.are_constant(items),
        }
    }

    fn add_elements(&mut self, elements: &'a [ast::Expr]) {
        for element in elements {
            let item = if element.is_starred_expr() {
                Item::Spread
            } else {
                Item::Plain
            };
            let value = self.expr(element);
            self.ir.item(item(value));
        }
    }

    pub(super) fn elements(&mut self, elements: &'a [ast::Expr]) -> Rows<Item> {
        let mark = self.ir.open_items();
        self.add_elements(elements);
        self.ir.close_items(mark)
    }

    fn arguments(&mut self, arguments: &'a ast::Arguments) -> Rows<Item> {
        let mark = self.ir.open_items();
        self.add_elements(&arguments.args);
        for keyword in &arguments.keywords {
            let key = keyword
                .arg
                .as_ref()
                .map(|name| self.ir.string(self.name(name, name), span(name)));
            self.add_keyed(key, &keyword.value);
        }
        self.ir.close_items(mark)
    }

    fn entries(&mut self, dict: &'a ast::ExprDict) -> Rows<Item> {
        let mark = self.ir.open_items();
        for entry in &dict.items {
            let key = entry.key.as_ref().map(|key| self.expr(key));
            self.add_keyed(key, &entry.value);
        }
        self.ir.close_items(mark)
    }

    fn add_keyed(&mut self, key: Option<ExprId>, value: &'a ast::Expr) {
        let value = self.expr(value);
        self.ir
            .item(key.map_or(Item::SpreadKeyed(value), |key| Item::Keyed(key, value)));
    }

    fn formatted(&mut self, string: &'a ast::ExprFString) -> Expr {
        let mark = self.ir.open_items();
        for part in string.value.as_slice() {
            match part {
                ast::FStringPart::Literal(literal) => {
                    let text = self.ir.string(&literal.value, span(literal));
                    self.ir.item(Item::Plain(text));
                }
                ast::FStringPart::FString(part) => {
                    for element in &part.elements {
                        let piece = match element {
                            ast::InterpolatedStringElement::Interpolation(hole) => {
                                self.expr(&hole.expression)
                            }
                            ast::InterpolatedStringElement::Literal(literal) => self
                                .ir
                                .string(self.name(&literal.value, literal), span(literal)),
                        };
                        self.ir.item(Item::Plain(piece));
                    }
                }
            }
        }
        Expr::Format(self.ir.close_items(mark))
    }

    fn unary(&mut self, unary: &'a ast::ExprUnaryOp, at: Span) -> Expr {
        let number = unary
            .operand
            .as_number_literal_expr()
            .and_then(|number| number.value.as_int()?.as_i32());
        match (unary.op, number) {
            (ast::UnaryOp::Not, _) => Expr::Not(self.expr(&unary.operand)),
            (ast::UnaryOp::USub, Some(number)) => Expr::Int(-number),
            _ => Expr::Binary(
                Operator::Other,
                self.ir.expr(Expr::Opaque, at),
                self.expr(&unary.operand),
            ),
        }
    }

    /// Joins operands as a balanced tree, so that a long `or` is not a deep one.
    pub(super) fn chain(
        &mut self,
        operands: &[ExprId],
        join: fn(ExprId, ExprId) -> Expr,
        at: Span,
    ) -> ExprId {
        match operands {
            [] => self.ir.expr(Expr::Opaque, at),
            [only] => *only,
            _ => {
                let (left, right) = operands.split_at(operands.len() / 2);
                let joined = join(self.chain(left, join, at), self.chain(right, join, at));
                self.ir.expr(joined, at)
            }
        }
    }

    fn comparisons(&mut self, compare: &'a ast::ExprCompare, at: Span) -> ExprId {
        use ast::CmpOp;
        let mut left = self.expr(&compare.left);
        let mut all = None;
        for (operator, right) in compare.ops.iter().zip(&compare.comparators) {
            let right = self.expr(right);
            let positive = match operator {
                CmpOp::Eq | CmpOp::Is | CmpOp::NotEq | CmpOp::IsNot => {
                    Expr::Compare(Comparison::Equal, left, right)
                }
                CmpOp::In | CmpOp::NotIn => Expr::Compare(Comparison::In, left, right),
                CmpOp::Lt | CmpOp::GtE => Expr::Compare(Comparison::Less, left, right),
                CmpOp::Gt | CmpOp::LtE => Expr::Compare(Comparison::Less, right, left),
            };
            let mut test = self.ir.expr(positive, at);
            if matches!(
                operator,
                CmpOp::NotEq | CmpOp::IsNot | CmpOp::NotIn | CmpOp::GtE | CmpOp::LtE
            ) {
                test = self.ir.expr(Expr::Not(test), at);
            }
            all = Some(all.map_or(test, |earlier| self.ir.expr(Expr::And(earlier, test), at)));
            left = right;
        }
        all.unwrap_or(left)
    }

    fn yielded(&mut self, item: Item) -> Expr {
        self.ir.mark_yielding();
        Expr::Yield(self.ir.items([item]))
    }

    fn comprehension(
        &mut self,
        kind: Container,
        clauses: &'a [ast::Comprehension],
        key: Option<&'a ast::Expr>,
        value: &'a ast::Expr,
    ) -> Expr {
        self.ir.open_scope(ScopeKind::Comprehension, "");
        self.clauses(clauses, key, value);
        Expr::Collect(kind, self.ir.close_scope())
    }

    fn clauses(
        &mut self,
        clauses: &'a [ast::Comprehension],
        key: Option<&'a ast::Expr>,
        value: &'a ast::Expr,
    ) {
        let at = span(value);
        let Some((clause, rest)) = clauses.split_first() else {
            let item = match key {
                Some(key) => Item::Keyed(self.expr(key), self.expr(value)),
                None => Item::Plain(self.expr(value)),
            };
            let yielded = self.yielded(item);
            let yielded = self.ir.expr(yielded, at);
            return self.ir.stmt(Stmt::Expr(yielded));
        };
        let (over, target) = (self.expr(&clause.iter), self.expr(&clause.target));
        let tests: Vec<_> = clause.ifs.iter().map(|test| self.expr(test)).collect();
        let mut body = self.block_of(at, |this| this.clauses(rest, key, value));
        if !tests.is_empty() {
            let test = self.chain(&tests, Expr::And, at);
            let filter = Stmt::If {
                test,
                then: body,
                otherwise: Rows::default(),
            };
            body = self.block_of(at, |this| this.ir.stmt(filter));
        }
        self.ir.stmt(Stmt::For {
            target,
            over,
            body,
            otherwise: Rows::default(),
        });
    }
}
