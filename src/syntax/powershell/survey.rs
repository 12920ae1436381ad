//! What has to be known of a script before it is lowered: its functions, and who sets which variable.

use std::collections::{BTreeMap, BTreeSet};

use bumpalo::Bump;

use super::tree::{Node, UNPARSED};
use super::{scaffolding, tokens};
use crate::source::Span;

/// Variables that a callee always sees as its caller has them.
pub const AMBIENT: [&str; 3] = ["whatifpreference", "psdefaultparametervalues", "this"];

pub struct Survey<'a> {
    source: &'a str,
    arena: &'a Bump,
    /// Each function, with its switches. All names here are in lower case.
    pub functions: BTreeMap<&'a str, Vec<&'a str>>,
    pub classes: BTreeSet<&'a str>,
    /// Variables that are assigned as `$script:name` or `$global:name`.
    pub shared: BTreeSet<&'a str>,
    /// Variables that one function sets and another reads without setting.
    pub dynamic: BTreeSet<&'a str>,
    /// The calls that put up and take down something for the length of one function.
    pub scaffolding: BTreeSet<Span>,
    /// A variable that no assignment sets may have a value all the same.
    pub is_open: bool,
}

pub fn lower_case<'a>(text: &'a str, arena: &'a Bump) -> &'a str {
    if !text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return text;
    }
    let copy = arena.alloc_str(text);
    copy.make_ascii_lowercase();
    copy
}

/// Each variable in a text, with what follows it.
pub fn mentions(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let starts = memchr::memchr2_iter(b'$', b'@', text.as_bytes());
    starts.filter_map(|at| {
        let end = tokens::variable_end(text.as_bytes(), at)?;
        Some((text.get(at..end)?, text.get(end..)?))
    })
}

pub fn starts_assignment(rest: &str) -> bool {
    rest.trim_start()
        .trim_start_matches(['+', '-', '?'])
        .starts_with('=')
}

/// The name of the function that a statement in lower case defines.
pub fn defined_function(statement: &str) -> Option<&str> {
    let words = statement.split(|letter: char| letter.is_whitespace() || "({".contains(letter));
    let mut words = words.filter(|word| !word.is_empty());
    words
        .next()
        .filter(|word| matches!(*word, "function" | "filter"))?;
    words.next()?.rsplit(':').next()
}

/// The parameters of a function, a method or a script block.
pub fn parameters<'a>(function: &Node<'a>) -> impl Iterator<Item = &'a Node<'a>> + Clone + use<'a> {
    let declared = function
        .child("param_block")
        .map_or(function.children, |block| block.children);
    declared
        .iter()
        .filter(|node| matches!(node.kind, "script_parameter" | "class_method_parameter"))
}

impl<'a> Survey<'a> {
    pub fn of(script: &'a Node<'a>, source: &'a str, arena: &'a Bump, is_helper: bool) -> Self {
        let mut survey = Self {
            source,
            arena,
            functions: BTreeMap::new(),
            classes: BTreeSet::new(),
            shared: BTreeSet::new(),
            dynamic: BTreeSet::new(),
            scaffolding: BTreeSet::new(),
            is_open: is_helper,
        };
        let (mut free, mut bound) = (BTreeSet::new(), BTreeSet::new());
        survey.visit(script, &mut free, &mut bound);
        survey.scaffolding.extend(scaffolding::of(script, &survey));
        survey.dynamic = free.intersection(&bound).copied().chain(AMBIENT).collect();
        survey
    }

    /// The text of a node in lower case.
    pub fn word(&self, node: &Node) -> &'a str {
        lower_case(
            self.source.get(node.span.range()).unwrap_or_default(),
            self.arena,
        )
    }

    /// The scope or drive of a variable, which may be empty, and its name.
    pub fn variable(&self, written: &'a str) -> (&'a str, &'a str) {
        let name = lower_case(
            written
                .get(1..)
                .unwrap_or_default()
                .trim_matches(['{', '}']),
            self.arena,
        );
        name.split_once(':').unwrap_or(("", name))
    }

    pub fn parameter_name(&self, parameter: &Node<'a>) -> &'a str {
        parameter
            .child("variable")
            .map_or("", |variable| self.variable(self.word(variable)).1)
    }

    pub fn is_switch(&self, parameter: &Node<'a>) -> bool {
        parameter
            .all("attribute")
            .any(|attribute| matches!(self.type_name(attribute), "switch" | "switchparameter"))
    }

    /// A type without its namespace and its arguments. Any array is `array`.
    pub fn type_name(&self, node: &Node) -> &'a str {
        let written = self.word(node).trim_start_matches(['[', ' ']);
        if written.ends_with("[]]") {
            return "array";
        }
        let name = written
            .split(['[', ']', '`', ',', '(', ' '])
            .next()
            .unwrap_or_default();
        name.rsplit(['.', '+']).next().unwrap_or_default()
    }

    pub fn function_name(&self, function: &Node<'a>) -> &'a str {
        let name = function
            .child("function_name")
            .map_or("", |name| self.word(name));
        name.rsplit(':').next().unwrap_or_default()
    }

    /// Whether the script blocks that are given to this run in the scope of the caller.
    pub fn shares_scope(&self, node: &Node<'a>) -> bool {
        match (node.kind, node.children) {
            ("command", [name, ..]) => matches!(
                self.word(name),
                "foreach-object"
                    | "foreach"
                    | "%"
                    | "where-object"
                    | "where"
                    | "?"
                    | "measure-command"
                    | "."
            ),
            ("invokation_expression", [_, name, ..]) => {
                matches!(self.word(name), "foreach" | "where")
            }
            (kind, _) => matches!(kind, "invokation_foreach_expression" | "switch_clause"),
        }
    }

    fn visit(
        &mut self,
        node: &'a Node<'a>,
        free: &mut BTreeSet<&'a str>,
        bound: &mut BTreeSet<&'a str>,
    ) {
        match (node.kind, node.children) {
            ("function_statement", _) => {
                let switches = parameters(node).filter(|parameter| self.is_switch(parameter));
                let switches = switches
                    .map(|parameter| self.parameter_name(parameter))
                    .collect();
                self.functions.insert(self.function_name(node), switches);
                self.scaffolding.extend(scaffolding::of(node, self));
                let locals = self.locals(node);
                let text = self.source.get(node.span.range()).unwrap_or_default();
                let read = mentions(text).map(|(written, _)| self.variable(written).1);
                free.extend(read.filter(|name| !locals.contains(name)));
                bound.extend(locals);
            }
            ("script_block_expression", _) => bound.extend(self.locals(node)),
            (UNPARSED, _) if let Some(name) = defined_function(self.word(node)) => {
                self.functions.insert(name, Vec::new());
            }
            ("class_statement", [name, ..]) => {
                self.classes.insert(self.word(name));
            }
            ("command", [name, ..]) => {
                let names_variable = node
                    .all("command_parameter")
                    .any(|parameter| self.word(parameter).ends_with("variable"));
                self.is_open |= names_variable
                    || matches!(
                        self.word(name),
                        "." | "set-variable" | "new-variable" | "invoke-expression" | "iex"
                    );
            }
            _ => {}
        }
        for (scope, name) in self.assigned_by(node) {
            if matches!(scope, "script" | "global") {
                self.shared.insert(name);
            }
        }
        node.children
            .iter()
            .for_each(|child| self.visit(child, free, bound));
    }

    /// The variables that belong to a script, a function or a script block.
    pub fn locals(&self, owner: &Node<'a>) -> BTreeSet<&'a str> {
        let mut locals: BTreeSet<_> = parameters(owner)
            .map(|parameter| self.parameter_name(parameter))
            .collect();
        let mut pending: Vec<_> = owner.children.iter().map(|child| (child, false)).collect();
        while let Some((node, is_shared)) = pending.pop() {
            let has_own_scope = match node.kind {
                "script_block_expression" => !is_shared || node.child("param_block").is_some(),
                kind => matches!(kind, "function_statement" | "class_statement"),
            };
            if has_own_scope {
                continue;
            }
            let own = self
                .assigned_by(node)
                .into_iter()
                .filter(|(scope, _)| matches!(*scope, "" | "local" | "private"));
            locals.extend(own.map(|(_, name)| name));
            let shares = self.shares_scope(node)
                || is_shared && matches!(node.kind, "argument_list" | "argument_expression");
            pending.extend(node.children.iter().map(|child| (child, shares)));
        }
        locals
    }

    fn assigned_by(&self, node: &Node<'a>) -> Vec<(&'a str, &'a str)> {
        let mut targets = match (node.kind, node.children) {
            (
                "assignment_expression"
                | "foreach_statement"
                | "post_increment_expression"
                | "post_decrement_expression",
                [target, ..],
            ) => vec![target],
            ("pre_increment_expression" | "pre_decrement_expression", [.., target]) => vec![target],
            ("cast_expression", [kind, target]) if self.type_name(kind) == "ref" => vec![target],
            (UNPARSED, _) => {
                let assigned =
                    mentions(self.word(node)).filter(|(_, rest)| starts_assignment(rest));
                return assigned
                    .map(|(written, _)| self.variable(written))
                    .collect();
            }
            _ => return Vec::new(),
        };
        let mut variables = Vec::new();
        while let Some(target) = targets.pop() {
            match target.kind {
                "variable" => variables.push(self.variable(self.word(target))),
                "array_literal_expression"
                | "expression_with_unary_operator"
                | "cast_expression" => targets.extend(target.children),
                _ => {}
            }
        }
        variables
    }
}
