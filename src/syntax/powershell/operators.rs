//! Operators and casts.

use super::Lowering;
use super::tree::Node;
use crate::source::Span;
use crate::syntax::ir::{Comparison, Container, Expr, ExprId, Item, Operator};

/// The model's function for an operator, without `-`, case or negation, and whether it is negated.
fn comparison(operator: &str) -> Option<(&'static str, bool)> {
    Some(match operator {
        "eq" => ("equal", false),
        "ne" => ("unequal", false),
        "like" => ("like", false),
        "notlike" => ("like", true),
        "match" => ("matches", false),
        "notmatch" => ("matches", true),
        "contains" => ("contains", false),
        "notcontains" => ("contains", true),
        "in" => ("is_in", false),
        "notin" => ("is_in", true),
        "is" => ("is_type", false),
        "isnot" => ("is_type", true),
        "as" => ("cast", false),
        "join" => ("joined", false),
        "split" => ("split", false),
        "replace" => ("replaced", false),
        "f" => ("formatted", false),
        _ => return None,
    })
}

impl<'a> Lowering<'a> {
    /// A value whose truth in Python is what it is in PowerShell.
    pub(super) fn condition(&mut self, node: &'a Node<'a>) -> ExprId {
        match (node.kind, node.children) {
            ("parenthesized_expression", [only]) => self.condition(only),
            ("expression_with_unary_operator", [operator, _])
                if matches!(operator.kind, "-not" | "!") =>
            {
                self.value(node)
            }
            (kind, _) if kind.starts_with("logical_") || kind.starts_with("comparison_") => {
                self.value(node)
            }
            _ => {
                let value = self.value(node);
                self.call("truth", &[value], node.span)
            }
        }
    }

    pub(super) fn binary(
        &mut self,
        left: &'a Node<'a>,
        operator: &'a str,
        right: &'a Node<'a>,
        span: Span,
    ) -> ExprId {
        if matches!(operator, "-and" | "-or" | "-xor") {
            let (first, second) = (self.condition(left), self.condition(right));
            let (first, second) = (self.not(first, left.span), self.not(second, right.span));
            let opposite = match operator {
                "-and" => Expr::Or(first, second),
                "-or" => Expr::And(first, second),
                _ => Expr::Compare(Comparison::Equal, first, second),
            };
            let opposite = self.ir.expr(opposite, span);
            return self.not(opposite, span);
        }
        let is_about_null = self.survey.word(left) == "$null"
            || right.kind == "variable" && self.survey.word(right) == "$null";
        let (left, right) = (self.value(left), self.value(right));
        let name = operator.trim_start_matches('-');
        let caseless = name
            .strip_prefix(['c', 'i'])
            .filter(|_| comparison(name).is_none())
            .unwrap_or(name);
        let (test, is_negated) = match (caseless, comparison(caseless)) {
            ("eq" | "ne", _) if is_about_null => (
                Expr::Compare(Comparison::Equal, left, right),
                caseless == "ne",
            ),
            ("lt" | "ge", _) => (
                Expr::Compare(Comparison::Less, left, right),
                caseless == "ge",
            ),
            ("gt" | "le", _) => (
                Expr::Compare(Comparison::Less, right, left),
                caseless == "le",
            ),
            (_, Some((function, is_negated))) => {
                let result = self.call(function, &[left, right], span);
                return if is_negated {
                    self.not(result, span)
                } else {
                    result
                };
            }
            _ => return self.arithmetic(left, operator, right, span),
        };
        let test = self.ir.expr(test, span);
        if is_negated {
            self.not(test, span)
        } else {
            test
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        left: ExprId,
        operator: &str,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        match operator {
            "+" => self.call("added", &[left, right], span),
            "-" => self
                .ir
                .expr(Expr::Binary(Operator::Subtract, left, right), span),
            "-bor" => self
                .ir
                .expr(Expr::Binary(Operator::Union, left, right), span),
            _ => {
                let operator = self.ir.string(operator, span);
                self.call("unknown", &[operator, left, right], span)
            }
        }
    }

    pub(super) fn unary(&mut self, node: &'a Node<'a>) -> ExprId {
        let span = node.span;
        match (node.kind, node.children) {
            ("expression_with_unary_operator", [only]) if self.text(node).starts_with(',') => {
                let only = self.value(only);
                self.literal(Container::List, [Item::Plain(only)], span)
            }
            ("expression_with_unary_operator", [only]) => self.value(only),
            ("expression_with_unary_operator", [operator, operand])
                if matches!(operator.kind, "-not" | "!") =>
            {
                let test = self.condition(operand);
                self.not(test, span)
            }
            ("expression_with_unary_operator", [operator, operand]) => {
                let operand = self.value(operand);
                if operator.kind == "-join" {
                    let nothing = self.ir.string("", span);
                    return self.call("joined", &[operand, nothing], span);
                }
                let zero = self.ir.expr(Expr::Int(0), span);
                self.arithmetic(zero, operator.kind, operand, span)
            }
            ("post_increment_expression" | "post_decrement_expression", [target, operator])
            | ("pre_increment_expression" | "pre_decrement_expression", [operator, target]) => {
                let (old, one) = (self.value(target), self.ir.expr(Expr::Int(1), span));
                let new = self.arithmetic(
                    old,
                    if operator.kind == "++" { "+" } else { "-" },
                    one,
                    span,
                );
                self.assign(target, new)
            }
            ("cast_expression", [kind, operand]) => self.cast(kind, operand, span),
            _ => self.ir.expr(Expr::Unparsed, span),
        }
    }

    fn cast(&mut self, kind: &'a Node<'a>, operand: &'a Node<'a>, span: Span) -> ExprId {
        match (self.survey.type_name(kind), operand.children) {
            ("void", [only]) if operand.kind == "parenthesized_expression" => {
                let value = self.pipeline(only, true);
                self.call("void", &[value], span)
            }
            // The callee may put anything there.
            ("ref", _) => {
                let any = self.ir.expr(Expr::Opaque, span);
                self.assign(operand, any)
            }
            _ => {
                let (value, kind) = (self.value(operand), self.value(kind));
                self.call("cast", &[value, kind], span)
            }
        }
    }

    /// The value as a variable of this type holds it. An attribute changes nothing.
    pub(super) fn constrained(&mut self, kind: &'a Node<'a>, value: ExprId) -> ExprId {
        if self.text(kind).contains('(') {
            return value;
        }
        let name = self.ir.string(self.survey.type_name(kind), kind.span);
        self.call("converted", &[value, name], kind.span)
    }
}
