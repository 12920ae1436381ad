//! The syntax tree: tree-sitter's, without punctuation and without the levels that only wrap.

use std::ops::{ControlFlow, Range};
use std::sync::LazyLock;

use bumpalo::Bump;
use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree, TreeCursor};

use super::NESTING;
use super::mask::{Fault, Masked};
use crate::source::Span;

/// How many times over a file may be parsed in the search for what the grammar rejects.
const REPARSES: usize = 12;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// The grammar's name for it, or `UNPARSED`.
    pub kind: &'static str,
    pub span: Span,
    pub children: &'a [Node<'a>],
}

pub const UNPARSED: &str = "unparsed";

impl<'a> Node<'a> {
    pub fn child(&self, kind: &str) -> Option<&'a Node<'a>> {
        self.children.iter().find(|child| child.kind == kind)
    }

    pub fn all(&self, kind: &'static str) -> impl Iterator<Item = &'a Node<'a>> + Clone + use<'a> {
        self.children.iter().filter(move |child| child.kind == kind)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Treatment {
    Keep,
    Drop,
    /// Its children take its place.
    Splice,
    /// An only child takes its place.
    Unwrap,
    /// What is inside it is read from the text.
    Leaf,
}

fn treatment(kind: &str, is_named: bool) -> Treatment {
    match kind {
        "+" | "*" | "/" | "%" | "!" | ".." | "::" | "+=" | "*=" | "/=" | "%=" | "++" => {
            Treatment::Leaf
        }
        "return" | "throw" | "break" | "continue" | "exit" | "until" | "filter" => Treatment::Leaf,
        _ if !is_named && kind.starts_with('-') => Treatment::Leaf,
        _ if !is_named => Treatment::Drop,
        "comment" | "command_argument_sep" | "empty_statement" | "file_redirection_operator" => {
            Treatment::Drop
        }
        "assignement_operator" | "comparison_operator" | "format_operator" => Treatment::Splice,
        "variable" | "type_literal" | "integer_literal" | "command_name" | "attribute"
        | "switch_parameters" | "block_name" | "class_attribute" | "path_command_name" => {
            Treatment::Leaf
        }
        "statement_list"
        | "script_block"
        | "script_block_body"
        | "named_block_list"
        | "command_elements"
        | "parameter_list"
        | "attribute_list"
        | "function_parameter_declaration"
        | "elseif_clauses"
        | "catch_clauses"
        | "catch_type_list"
        | "switch_body"
        | "switch_clauses"
        | "hash_literal_body"
        | "argument_expression_list"
        | "redirections"
        | "class_method_parameter_list"
        | "expandable_string_literal"
        | "while_condition"
        | "switch_condition"
        | "command_name_expr"
        | "redirected_file_name"
        | "member_name" => Treatment::Splice,
        "pipeline"
        | "pipeline_chain"
        | "unary_expression"
        | "argument_expression"
        | "left_assignment_expression"
        | "key_expression"
        | "switch_clause_condition" => Treatment::Unwrap,
        _ if is_binary(kind) || kind == "array_literal_expression" => Treatment::Unwrap,
        _ => Treatment::Keep,
    }
}

pub fn is_binary(kind: &str) -> bool {
    let level = kind.split('_').next().unwrap_or_default();
    kind.ends_with("_expression")
        && matches!(
            level,
            "logical"
                | "bitwise"
                | "comparison"
                | "additive"
                | "multiplicative"
                | "format"
                | "range"
        )
}

static LANGUAGE: LazyLock<Language> = LazyLock::new(|| tree_sitter_powershell::LANGUAGE.into());

/// By the grammar's number for a kind of node.
static KINDS: LazyLock<Vec<(&'static str, Treatment)>> = LazyLock::new(|| {
    let describe = |id| {
        let kind = LANGUAGE.node_kind_for_id(id).unwrap_or_default();
        (kind, treatment(kind, LANGUAGE.node_kind_is_named(id)))
    };
    (0..LANGUAGE.node_kind_count() as u16)
        .map(describe)
        .collect()
});

struct Reader {
    parser: Parser,
    text: Vec<u8>,
    /// Bytes that may still be parsed.
    allowance: usize,
    /// Where the statements start that the grammar rejects.
    rejected: Vec<usize>,
}

/// The script as one node. Each statement that the grammar rejects is a node of its own.
pub fn parse(masked: Masked, arena: &Bump) -> Result<Node<'_>, Fault> {
    let span = Span::from(0..masked.text.len());
    if masked.text.trim_ascii().is_empty() {
        return Ok(Node {
            kind: "program",
            span,
            children: &[],
        });
    }
    let mut reader = Reader {
        parser: Parser::new(),
        allowance: masked.text.len() * REPARSES,
        text: masked.text,
        rejected: Vec::new(),
    };
    let tree = reader.parser.set_language(&LANGUAGE).ok().and_then(|()| {
        reader.read(span.range()).or_else(|| {
            reader.set_aside(&masked.statements);
            reader.read(span.range())
        })
    });
    let mut nodes = Vec::new();
    if let Some(tree) = tree {
        reader.rejected.sort_unstable();
        reader.copy(&mut tree.walk(), arena, &mut nodes, 0)?;
    }
    let whole = || Node {
        kind: "program",
        span,
        children: arena.alloc([Node {
            kind: UNPARSED,
            span,
            children: &[],
        }]),
    };
    Ok(nodes.pop().unwrap_or_else(whole))
}

impl Reader {
    /// The tree, if it has no error. The parser's own recovery is slow, and guesses at the nesting.
    fn read(&mut self, range: Range<usize>) -> Option<Tree> {
        let text = &self.text[range];
        let mut stop_at_error = |state: &ParseState| {
            if state.has_error() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut stop_at_error);
        self.parser.reset();
        let tree = self.parser.parse_with_options(
            &mut |at, _| text.get(at..).unwrap_or_default(),
            None,
            Some(options),
        );
        tree.filter(|tree| !tree.root_node().has_error())
    }

    fn accepts(&mut self, range: &Range<usize>) -> bool {
        let can_afford = self.allowance >= range.len();
        self.allowance = self.allowance.saturating_sub(range.len());
        self.text[range.clone()].trim_ascii().is_empty()
            || can_afford && self.read(range.clone()).is_some()
    }

    /// Overwrites the smallest statements that the grammar rejects, each with one word.
    fn set_aside(&mut self, mut statements: &[Range<usize>]) {
        while let Some((last, earlier)) = statements.split_last() {
            let inner = earlier
                .iter()
                .rev()
                .take_while(|inner| inner.start >= last.start)
                .count();
            let (before, inner) = earlier.split_at(earlier.len() - inner);
            statements = before;
            if self.accepts(last) {
                continue;
            }
            let known = self.rejected.len();
            self.set_aside(inner);
            if self.rejected.len() == known || !self.accepts(last) {
                self.text[last.clone()].fill(b'x');
                self.rejected.push(last.start);
            }
        }
    }

    /// Adds what stands for the cursor's node to `nodes`.
    fn copy<'a>(
        &self,
        cursor: &mut TreeCursor,
        arena: &'a Bump,
        nodes: &mut Vec<Node<'a>>,
        depth: u32,
    ) -> Result<(), Fault> {
        let node = cursor.node();
        let Some(&(mut kind, mut treatment)) = KINDS.get(usize::from(node.kind_id())) else {
            return Ok(());
        };
        if kind == "command" && self.rejected.binary_search(&node.start_byte()).is_ok() {
            (kind, treatment) = (UNPARSED, Treatment::Leaf);
        }
        let is_wrapper = treatment == Treatment::Splice
            || treatment == Treatment::Unwrap && node.child_count() == 1;
        let first = nodes.len();
        if !matches!(treatment, Treatment::Drop | Treatment::Leaf) && cursor.goto_first_child() {
            // Each stage of a pipeline, and each `elseif`, lies inside the one before it.
            let is_chain = matches!(kind, "pipeline" | "pipeline_chain" | "elseif_clauses");
            loop {
                let depth = depth
                    + u32::from(!is_wrapper)
                    + if is_chain {
                        (nodes.len() - first) as u32
                    } else {
                        0
                    };
                if depth > NESTING {
                    return Err(Fault::TooDeep(node.start_byte()));
                }
                self.copy(cursor, arena, nodes, depth)?;
                if !cursor.goto_next_sibling() {
                    break;
                }
            }
            cursor.goto_parent();
        }
        if treatment != Treatment::Drop && !is_wrapper {
            let children = arena.alloc_slice_fill_iter(nodes.drain(first..));
            nodes.push(Node {
                kind,
                span: node.byte_range().into(),
                children,
            });
        }
        Ok(())
    }
}
