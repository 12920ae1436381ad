//! Pipelines, commands and their arguments.

use super::Lowering;
use super::tree::Node;
use crate::source::Span;
use crate::syntax::ir::{Container, Expr, ExprId, Item};

/// One thing that a command is given.
enum Element<'a> {
    /// `-Name`, and whether a colon joins it to what follows.
    Parameter(&'a Node<'a>, bool),
    Value(ExprId),
    Splat(ExprId, Span),
}

impl<'a> Lowering<'a> {
    /// With `is_ignored`, it is run for its effect alone.
    pub(super) fn pipeline(&mut self, node: &'a Node<'a>, is_ignored: bool) -> ExprId {
        let stages = match node.kind {
            "pipeline_chain" => node.children,
            "command" => std::slice::from_ref(node),
            _ => return self.value(node),
        };
        let mut value = None;
        for (index, stage) in stages.iter().enumerate() {
            let next = stages.get(index + 1).and_then(|next| next.children.first());
            let is_ignored = next.map_or(is_ignored, |next| self.survey.word(next) == "out-null");
            value = Some(match (stage.kind, value) {
                ("command", input) => self.command(stage, input, is_ignored),
                ("redirection", Some(value)) => self.redirect(stage, value),
                _ => self.value(stage),
            });
        }
        value.unwrap_or_else(|| self.none(node.span))
    }

    fn redirect(&mut self, redirection: &'a Node<'a>, value: ExprId) -> ExprId {
        let file = match redirection.children.last() {
            Some(file) => self.argument(file, false),
            None => self.none(redirection.span),
        };
        let table = self.table(redirection.span);
        self.call("redirect", &[value, file, table], redirection.span)
    }

    /// Ends the run without a result. The engine knows this name, and spares itself the branch.
    pub(super) fn failure(&mut self, span: Span) -> ExprId {
        let ending = self.ir.variable("Ending", span);
        self.call_on(ending, "FailJson", &[], span)
    }

    fn command(&mut self, node: &'a Node<'a>, input: Option<ExprId>, is_ignored: bool) -> ExprId {
        let skipped = usize::from(node.child("command_invokation_operator").is_some());
        let Some((name, elements)) = node.children[skipped..].split_first() else {
            return self.none(node.span);
        };
        let (span, is_shared) = (node.span, self.survey.shares_scope(node));
        let written = Some(self.text(name))
            .filter(|text| name.kind.ends_with("command_name") && !text.contains(['$', '"', '\'']));
        let is_program = written.is_some_and(|written| {
            written
                .rsplit('\\')
                .next()
                .is_some_and(|file| file.contains(['.', '/']))
        });
        // A cmdlet may be named with its module.
        let written = written.map(|written| {
            if is_program {
                written
            } else {
                written.rsplit('\\').next().unwrap_or(written)
            }
        });
        let known = written.map(|written| self.lower_case(written));
        let switches = known
            .and_then(|known| self.survey.functions.get(known))
            .cloned();
        if known == Some("fail-json") && switches.is_none() {
            return self.failure(span);
        }
        let elements = self.elements(elements, is_shared);
        let redirection = node.child("redirection");
        let result = if let (true, Some(program)) = (is_program, written) {
            self.program(program, elements, span)
        } else {
            let called = match written {
                Some(written) => self.ir.string(written, name.span),
                None => self.argument(name, is_shared),
            };
            let is_ignored = self.boolean(is_ignored || redirection.is_some(), span);
            let mut callee = self.call("command", &[called, is_ignored], span);
            // A function hides a cmdlet of its name only once its definition has run.
            if let Some(known) = known.filter(|_| switches.is_some()) {
                let own = self.ir.variable(self.function_slot(known), name.span);
                callee = self.ir.expr(Expr::Or(own, callee), name.span);
            }
            let mut arguments = self.bound(elements, &switches.unwrap_or_default());
            arguments.push(Item::Keyed(
                self.ir.string("_table", span),
                self.table(span),
            ));
            if self.survey.scaffolding.contains(&span) {
                let (key, yes) = (
                    self.ir.string("_scaffolding", span),
                    self.boolean(true, span),
                );
                arguments.push(Item::Keyed(key, yes));
            }
            if let Some(input) = input {
                let input = self.literal(Container::Tuple, [Item::Plain(input)], span);
                arguments.push(Item::Keyed(self.ir.string("_input", span), input));
            }
            self.apply(callee, arguments, span)
        };
        redirection.map_or(result, |redirection| self.redirect(redirection, result))
    }

    fn elements(&mut self, nodes: &'a [Node<'a>], is_shared: bool) -> Vec<Element<'a>> {
        let source = self.source;
        let after = |node: &Node| source.get(node.span.end as usize..).unwrap_or_default();
        let (mut elements, mut listed) = (Vec::new(), Vec::new());
        let mut nodes = nodes
            .iter()
            .filter(|node| node.kind != "redirection")
            .peekable();
        while let Some(node) = nodes.next() {
            if node.kind == "command_parameter" {
                elements.push(Element::Parameter(node, after(node).starts_with(':')));
                continue;
            }
            if node.kind == "variable" && self.text(node).starts_with('@') {
                let mut splat = |this: &mut Self, written| {
                    elements.push(Element::Splat(this.read(written, node.span), node.span));
                };
                splat(self, self.text(node));
                // It also holds the named arguments that no parameter took.
                if self.survey.word(node) == "@args" && self.levels.len() > 1 {
                    splat(self, "@psboundparameters");
                }
                continue;
            }
            // The grammar parts a method from its arguments here.
            let call = nodes.next_if(|next| next.kind == "argument_list");
            let value = match call {
                Some(arguments) if node.kind == "member_access" => self.invoke(
                    node,
                    arguments.children,
                    false,
                    Span {
                        end: arguments.span.end,
                        ..node.span
                    },
                ),
                // `New-Object Type(a, b)` is given two things.
                Some(arguments) => {
                    elements.push(Element::Value(self.argument(node, is_shared)));
                    match arguments.children {
                        [only] => self.value(only),
                        several => self.list(several, arguments.span),
                    }
                }
                None => self.argument(node, is_shared),
            };
            if after(call.unwrap_or(node))
                .trim_start_matches([' ', '\t'])
                .starts_with(',')
            {
                listed.push(Item::Plain(value));
            } else if listed.is_empty() {
                elements.push(Element::Value(value));
            } else {
                let list = self.literal(
                    Container::List,
                    listed.drain(..).chain([Item::Plain(value)]),
                    node.span,
                );
                elements.push(Element::Value(list));
            }
        }
        elements
    }

    pub(super) fn argument(&mut self, node: &'a Node<'a>, is_shared: bool) -> ExprId {
        match node.kind {
            "script_block_expression" => self.script_block(node, is_shared),
            "generic_token" | "command_name" | "path_command_name" | "switch_clause_condition" => {
                self.bare_word(node)
            }
            _ => self.value(node),
        }
    }

    /// A parameter takes the value after it, unless it is known to be a switch.
    fn bound(&mut self, elements: Vec<Element<'a>>, switches: &[&str]) -> Vec<Item> {
        let mut arguments = Vec::new();
        let mut elements = elements.into_iter().peekable();
        while let Some(element) = elements.next() {
            match element {
                Element::Value(value) => arguments.push(Item::Plain(value)),
                Element::Splat(values, span) => {
                    arguments.push(Item::Spread(self.call("splatted_values", &[values], span)));
                    arguments.push(Item::SpreadKeyed(self.call(
                        "splatted_names",
                        &[values],
                        span,
                    )));
                }
                Element::Parameter(node, is_joined) => {
                    let name = match self.survey.word(node).trim_start_matches('-') {
                        "wi" => "whatif",
                        "ea" => "erroraction",
                        name => name,
                    };
                    let takes_value = is_joined || !switches.contains(&name);
                    let value = match elements
                        .next_if(|next| takes_value && matches!(next, Element::Value(_)))
                    {
                        Some(Element::Value(value)) => value,
                        _ => self.boolean(true, node.span),
                    };
                    arguments.push(Item::Keyed(self.ir.string(name, node.span), value));
                }
            }
        }
        arguments
    }

    fn program(&mut self, name: &str, elements: Vec<Element<'a>>, span: Span) -> ExprId {
        let mut words = vec![Item::Plain(self.ir.string(name, span))];
        words.extend(elements.into_iter().map(|element| match element {
            Element::Parameter(flag, _) => Item::Plain(self.ir.string(self.text(flag), flag.span)),
            Element::Value(value) | Element::Splat(value, _) => Item::Plain(value),
        }));
        let words = self.literal(Container::List, words, span);
        self.call("run_program", &[words], span)
    }
}
