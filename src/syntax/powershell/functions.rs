//! Functions, script blocks and classes.
//!
//! All take the same arguments: positional and named ones, which `bind` in the model shares among
//! the parameters, and the caller's `_table` of variables, piped `_input` and current `_item`.

use super::Lowering;
use super::statements::{Position, Sink, is_compound, is_silent};
use super::survey::parameters;
use super::tree::{Node, UNPARSED};
use crate::source::Span;
use crate::syntax::ir::{
    Comparison, Container, Expr, ExprId, Item, Parameter, ParameterKind, ScopeKind, Stmt,
};

/// What findings call a script block.
const ANONYMOUS: &str = "{ … }";

/// The nodes of a function that are not its statements.
fn is_heading(node: &Node) -> bool {
    matches!(
        node.kind,
        "function_name"
            | "filter"
            | "script_parameter"
            | "param_block"
            | "attribute"
            | "class_attribute"
            | "simple_name"
            | "class_method_parameter"
    )
}

fn statements_of<'a>(function: &Node<'a>) -> &'a [Node<'a>] {
    let name = function
        .children
        .iter()
        .position(|child| child.kind == "simple_name")
        .unwrap_or(0);
    let children = &function.children[name..];
    &children[children
        .iter()
        .take_while(|child| is_heading(child))
        .count()..]
}

/// Whether an attribute, in lower case, turns a flag on.
fn sets_flag(attribute: &str, flag: &str) -> bool {
    attribute.split(flag).skip(1).any(|rest| {
        let value = rest.trim_start().strip_prefix('=').unwrap_or_default();
        !rest.starts_with(char::is_alphabetic) && !value.trim_start().starts_with("$false")
    })
}

impl<'a> Lowering<'a> {
    pub(super) fn define_function(&mut self, node: &'a Node<'a>) {
        let name = node
            .child("function_name")
            .map_or("", |name| self.text(name));
        let function = self.function(node, name);
        let assignment = self.set(
            self.function_slot(self.survey.function_name(node)),
            function,
            node.span,
        );
        self.ir.stmt(Stmt::Expr(assignment));
    }

    /// With `is_shared`, it assigns the variables of the code around it.
    pub(super) fn script_block(&mut self, node: &'a Node<'a>, is_shared: bool) -> ExprId {
        if is_shared && node.child("param_block").is_none() {
            self.shared_block(node.children, node.span)
        } else {
            self.function(node, ANONYMOUS)
        }
    }

    fn shared_block(&mut self, nodes: &'a [Node<'a>], span: Span) -> ExprId {
        self.callable(
            ANONYMOUS,
            ["#rest", "#table", "#input", "#named"],
            span,
            |this| this.finish_with(nodes, span),
        )
    }

    fn callable(
        &mut self,
        name: &str,
        [rest, table, input, named]: [&'a str; 4],
        span: Span,
        build: impl FnOnce(&mut Self),
    ) -> ExprId {
        let item = self.position.item.map(|slot| self.ir.variable(slot, span));
        let none = self.none(span);
        self.ir.open_scope(ScopeKind::Function, name);
        let keyword = |default| Parameter {
            kind: ParameterKind::KeywordOnly,
            default: Some(default),
        };
        self.ir.parameter(
            rest,
            Parameter {
                kind: ParameterKind::Rest,
                default: None,
            },
        );
        self.ir.parameter(table, keyword(none));
        self.ir.parameter(input, keyword(none));
        self.ir.parameter("_item", keyword(item.unwrap_or(none)));
        self.ir.parameter(
            named,
            Parameter {
                kind: ParameterKind::RestKeyed,
                default: None,
            },
        );
        let output = self.new_list(span);
        self.at(
            Position {
                sink: Sink::List(output),
                output: Some(output),
                item: Some("_item"),
                in_loop: false,
            },
            build,
        );
        let scope = self.ir.close_scope();
        self.ir.expr(Expr::Function(scope), span)
    }

    fn finish_with(&mut self, nodes: &'a [Node<'a>], span: Span) {
        let is_value = |last: &Node| {
            !is_compound(last) && !is_silent(last) && !matches!(last.kind, "named_block" | UNPARSED)
        };
        match nodes.split_last() {
            Some((last, earlier)) if is_value(last) => {
                self.statements(earlier, false);
                self.give_back(Some(last), last.span);
            }
            _ => {
                self.statements(nodes, true);
                self.give_back(None, span);
            }
        }
    }

    fn function(&mut self, node: &'a Node<'a>, name: &str) -> ExprId {
        let span = node
            .child("function_name")
            .map_or(node.span, |name| name.span);
        self.callable(
            name,
            ["_rest", "_table", "_input", "_named"],
            span,
            |this| {
                let (around, given) = (this.table(span), this.ir.variable("_table", span));
                let table = this.call("entered", &[around, given], span);
                let locals: Vec<_> = this.survey.locals(node).into_iter().collect();
                this.open_level(&locals, table, node.kind == "function_statement", span);
                this.bind(node, span);
                this.run_blocks(node, span);
                this.levels.pop();
            },
        )
    }

    fn has_flag(&self, owner: &Node<'a>, flag: &str) -> bool {
        owner
            .all("attribute")
            .any(|attribute| sets_flag(self.survey.word(attribute), flag))
    }

    fn bind(&mut self, function: &'a Node<'a>, span: Span) {
        let (mut in_order, mut spellings) = (Vec::new(), Vec::new());
        for parameter in parameters(function) {
            let name = self.survey.parameter_name(parameter);
            let own = self.ir.string(name, span);
            if !self.survey.is_switch(parameter) {
                in_order.push(Item::Plain(own));
            }
            let attributes = parameter
                .all("attribute")
                .map(|attribute| self.survey.word(attribute));
            let aliases: Vec<_> = attributes
                .filter(|text| text.starts_with("[alias("))
                .flat_map(|text| text.split(['\'', '"']).skip(1).step_by(2))
                .collect();
            spellings.extend(
                aliases
                    .into_iter()
                    .chain([name])
                    .map(|spelling| Item::Keyed(self.ir.string(spelling, span), own)),
            );
        }
        let [rest, named] = ["_rest", "_named"].map(|slot| self.ir.variable(slot, span));
        let (in_order, spellings) = (
            self.literal(Container::List, in_order, span),
            self.literal(Container::Dict, spellings, span),
        );
        let unbound = self.call("bind", &[rest, named, in_order, spellings], span);
        self.declare("_rest", unbound, span);

        if function
            .child("param_block")
            .is_some_and(|block| self.has_flag(block, "supportsshouldprocess"))
        {
            let (table, name) = (
                self.table(span),
                self.ir.string(self.survey.function_name(function), span),
            );
            let preference = self.call("adopt_what_if", &[table, name, named], span);
            self.ir.stmt(Stmt::Expr(preference));
        }
        for parameter in parameters(function) {
            let (name, span) = (
                self.ir.string(self.survey.parameter_name(parameter), span),
                parameter.span,
            );
            let test = self
                .ir
                .expr(Expr::Compare(Comparison::In, name, named), span);
            let then = self.call_on(named, "get", &[name], span);
            let otherwise = match parameter
                .child("script_parameter_default")
                .and_then(|default| default.children.last())
            {
                Some(default) => self.value(default),
                None => self.none(span),
            };
            let value = self.ir.expr(
                Expr::If {
                    test,
                    then,
                    otherwise,
                },
                span,
            );
            self.set_parameter(parameter, value);
        }
    }

    fn set_parameter(&mut self, parameter: &'a Node<'a>, value: ExprId) {
        let Some(variable) = parameter.child("variable") else {
            return;
        };
        let value = parameter
            .all("attribute")
            .fold(value, |value, kind| self.constrained(kind, value));
        let assignment = self.write(self.text(variable), value, variable.span);
        self.ir.stmt(Stmt::Expr(assignment));
    }

    /// `process` runs for each piped value, between `begin` and `end`.
    fn run_blocks(&mut self, function: &'a Node<'a>, span: Span) {
        let nodes = statements_of(function);
        let named = |this: &Self, wanted| {
            let is_wanted = |block: &&Node| {
                block
                    .child("block_name")
                    .is_some_and(|name| this.survey.word(name) == wanted)
            };
            nodes
                .iter()
                .find(is_wanted)
                .and_then(|block| block.child("statement_block"))
                .map(|block| block.children)
        };
        let (process, end) = match nodes.first() {
            Some(first) if first.kind == "named_block" => {
                (named(self, "process"), named(self, "end"))
            }
            _ if function.child("filter").is_some() => (Some(nodes), None),
            _ => (None, Some(nodes)),
        };
        if let Some(begin) = named(self, "begin") {
            self.statements(begin, false);
        }
        let input = self.ir.variable("_input", span);
        if let Some(process) = process {
            let over = self.call("processed", &[input], span);
            self.for_each(over, span, |this, slot| {
                let item = this.ir.variable(slot, span);
                this.take_input(function, input, item);
                let (block, key) = (
                    this.shared_block(process, span),
                    this.ir.string("_item", span),
                );
                let output = this.apply(block, [Item::Keyed(key, item)], span);
                this.put_out(output, span);
            });
        } else {
            let all = self.call("piped", &[input], span);
            self.take_input(function, input, all);
        }
        self.finish_with(end.unwrap_or_default(), span);
    }

    fn take_input(&mut self, function: &'a Node<'a>, is_piped: ExprId, item: ExprId) {
        for parameter in parameters(function) {
            let value = if self.has_flag(parameter, "valuefrompipeline") {
                item
            } else if self.has_flag(parameter, "valuefrompipelinebypropertyname") {
                let name = self
                    .ir
                    .string(self.survey.parameter_name(parameter), parameter.span);
                self.call("member", &[item, name], parameter.span)
            } else {
                continue;
            };
            self.when(is_piped, |this| this.set_parameter(parameter, value));
        }
    }

    /// A class is a table of its members, which `::new` copies.
    pub(super) fn define_class(&mut self, node: &'a Node<'a>) {
        let mut names = node.all("simple_name").map(|name| self.survey.word(name));
        let (name, base) = (names.next().unwrap_or_default(), names.next());
        let mut members = Vec::new();
        if let Some(base) = base.filter(|base| self.survey.classes.contains(base)) {
            members.push(Item::SpreadKeyed(
                self.ir.variable(self.class_slot(base), node.span),
            ));
        }
        for method in node.all("class_method_definition") {
            let own = method
                .child("simple_name")
                .map_or("", |name| self.text(name));
            let key = self.ir.string(
                if own.eq_ignore_ascii_case(name) {
                    ".ctor"
                } else {
                    own
                },
                method.span,
            );
            members.push(Item::Keyed(key, self.function(method, own)));
        }
        for property in node.all("class_property_definition") {
            let Some(variable) = property.child("variable") else {
                continue;
            };
            let key = self
                .ir
                .string(self.text(variable).trim_start_matches('$'), variable.span);
            let value = match property
                .children
                .last()
                .filter(|last| last.span != variable.span)
            {
                Some(default) => self.value(default),
                None => self.none(variable.span),
            };
            members.push(Item::Keyed(key, value));
        }
        let class = self.literal(Container::Dict, members, node.span);
        let assignment = self.set(self.class_slot(name), class, node.span);
        self.ir.stmt(Stmt::Expr(assignment));
    }
}
