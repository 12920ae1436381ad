//! PowerShell, parsed by tree-sitter and lowered at once.
//!
//! What differs from Python at run time becomes a call into `rules/models/powershell*.py`. The
//! script's own variables keep their `$`, so they cannot hide the names of those models.

mod commands;
mod expressions;
mod functions;
mod mask;
mod operators;
mod scaffolding;
mod statements;
mod survey;
mod text;
mod tokens;
mod tree;
mod typography;
mod variables;

use std::ops::Range;

use bumpalo::Bump;

use self::mask::Fault;
use self::statements::{Position, Sink};
use self::survey::Survey;
use self::tree::Node;
use self::variables::Level;
use super::ir::{Block, Builder, Container, Expr, ExprId, Imported, Item, Program, Stmt};
use crate::source::{Source, Span, Unreadable};

/// Levels of brackets, operators and blocks.
const NESTING: u32 = 1_000;

/// The parser's tree takes up to 250 bytes for each one of the script.
const MAX_BYTES: usize = 2 << 20;

/// The models whose functions the lowered code calls.
const MODELS: [&str; 3] = ["powershell_commands", "powershell_objects", "powershell"];

struct Lowering<'a> {
    source: &'a str,
    arena: &'a Bump,
    ir: Builder<'a>,
    survey: Survey<'a>,
    /// The script, then each function or script block around the current code.
    levels: Vec<Level<'a>>,
    position: Position<'a>,
    temporaries: u32,
}

pub fn parse(source: Source) -> Result<Program, Unreadable> {
    if source.text.len() > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(Unreadable {
            place: source.place(Span::default()),
            cause: format!("larger than the limit of {limit} MiB for PowerShell"),
        });
    }
    let arena = Bump::new();
    let plain = typography::plain(&source.text);
    let text = &*plain;
    let read = mask::mask(text).and_then(|mut masked| {
        let directives = std::mem::take(&mut masked.directives);
        Ok((tree::parse(masked, &arena)?, directives))
    });
    let (script, directives) = read.map_err(|fault| refusal(&source, &fault))?;
    let script = &*arena.alloc(script);
    let is_helper = source
        .path
        .extension()
        .is_some_and(|extension| extension == "psm1");
    let mut lowering = Lowering {
        source: text,
        arena: &arena,
        ir: Builder::new(&source.text),
        survey: Survey::of(script, text, &arena, is_helper),
        levels: Vec::new(),
        position: Position::default(),
        temporaries: 0,
    };
    lowering.script(script, &directives, is_helper);
    let built = lowering.ir.finish();
    let mut program = built.with_source(source);
    program.none = "$null";
    Ok(program)
}

fn refusal(source: &Source, fault: &Fault) -> Unreadable {
    let (at, cause) = match *fault {
        Fault::Unclosed(at) => (
            at,
            "not valid PowerShell: what opens here is never closed".to_owned(),
        ),
        Fault::Unopened(at) => (
            at,
            "not valid PowerShell: this bracket closes nothing".to_owned(),
        ),
        Fault::TooDeep(at) => (
            at,
            format!("brackets, operators or blocks nest more than {NESTING} deep"),
        ),
    };
    let span = source.text.floor_char_boundary(at)..source.text.ceil_char_boundary(at + 1);
    Unreadable {
        place: source.place(span.into()),
        cause,
    }
}

/// The helper that a comment asks Ansible for, as in `executor/powershell/module_manifest.py`.
fn required(comment: &str) -> Option<&str> {
    let mut words = comment.strip_prefix('#')?.split_whitespace();
    let [directive, flag] = [words.next()?, words.next()?].map(str::to_ascii_lowercase);
    let name = words.next()?;
    let is_legacy = name
        .to_ascii_lowercase()
        .starts_with("ansible.moduleutils.");
    match (&*directive, &*flag) {
        ("requires", "-module" | "-modules") if is_legacy => Some(name),
        ("ansiblerequires", "-powershell") => Some(name),
        _ => None,
    }
}

impl<'a> Lowering<'a> {
    /// A file offers `requires` and `functions` to `load` in the model, which a module calls first.
    fn script(&mut self, script: &'a Node<'a>, directives: &[Range<usize>], is_helper: bool) {
        let start = Span::default();
        for model in MODELS {
            let (module, member) = (self.ir.text(model), Some(self.ir.text("*")));
            self.ir.imported(Imported {
                module,
                level: 0,
                member,
            });
        }
        let mut requires = Vec::new();
        for comment in directives {
            let Some(name) = self.source.get(comment.clone()).and_then(required) else {
                continue;
            };
            let absolute = name.trim_start_matches('.');
            let level = u8::try_from(name.len() - absolute.len()).unwrap_or(u8::MAX);
            let module = self.ir.text(absolute);
            self.ir.imported(Imported {
                module,
                level,
                member: None,
            });
            requires.push(Item::Plain(
                self.ir
                    .expr(Expr::Import { module, level }, comment.clone().into()),
            ));
        }
        let requires = self.literal(Container::List, requires, start);
        self.declare("requires", requires, start);
        if !is_helper {
            let requires = self.ir.variable("requires", start);
            let load = self.call("load", &[requires], start);
            self.ir.stmt(Stmt::Expr(load));
        }
        self.open_script(script);
        self.statements(script.children, false);
        if is_helper {
            self.export_functions();
        }
    }

    fn text(&self, node: &Node) -> &'a str {
        self.source.get(node.span.range()).unwrap_or_default()
    }

    fn lower_case(&self, text: &'a str) -> &'a str {
        survey::lower_case(text, self.arena)
    }

    fn none(&mut self, span: Span) -> ExprId {
        self.ir.expr(Expr::None, span)
    }

    fn boolean(&mut self, value: bool, span: Span) -> ExprId {
        self.ir.expr(Expr::Bool(value), span)
    }

    fn not(&mut self, operand: ExprId, span: Span) -> ExprId {
        self.ir.expr(Expr::Not(operand), span)
    }

    fn literal(
        &mut self,
        kind: Container,
        items: impl IntoIterator<Item = Item>,
        span: Span,
    ) -> ExprId {
        let items = self.ir.items(items);
        let constant = self.ir.are_constant(items);
        self.ir.expr(
            Expr::Literal {
                kind,
                items,
                constant,
            },
            span,
        )
    }

    fn apply(
        &mut self,
        callee: ExprId,
        arguments: impl IntoIterator<Item = Item>,
        span: Span,
    ) -> ExprId {
        let arguments = self.ir.items(arguments);
        self.ir.expr(Expr::Call(callee, arguments), span)
    }

    /// Calls a function of the models.
    fn call(&mut self, function: &'a str, arguments: &[ExprId], span: Span) -> ExprId {
        let callee = self.ir.variable(function, span);
        self.apply(callee, arguments.iter().copied().map(Item::Plain), span)
    }

    /// Calls a method as Python would.
    fn call_on(
        &mut self,
        object: ExprId,
        method: &str,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let name = self.ir.text(method);
        let callee = self.ir.expr(Expr::Attr(object, name), span);
        self.apply(callee, arguments.iter().copied().map(Item::Plain), span)
    }

    /// Makes a variable of the innermost scope.
    fn declare(&mut self, name: &'a str, value: ExprId, span: Span) {
        let target = self.ir.target(name, span);
        self.ir.assign(target, value, span);
    }

    fn temporary(&mut self) -> &'a str {
        self.temporaries += 1;
        bumpalo::format!(in self.arena, "#{}", self.temporaries).into_bump_str()
    }

    fn block_of(&mut self, build: impl FnOnce(&mut Self)) -> Block {
        let mark = self.ir.open_block();
        build(self);
        self.ir.close_block(mark)
    }

    fn when(&mut self, test: ExprId, build: impl FnOnce(&mut Self)) {
        let then = self.block_of(build);
        self.ir.stmt(Stmt::If {
            test,
            then,
            otherwise: Block::default(),
        });
    }

    /// Lowers with another position, and then goes back to this one.
    fn at<T>(&mut self, position: Position<'a>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let around = std::mem::replace(&mut self.position, position);
        let lowered = lower(self);
        self.position = around;
        lowered
    }

    fn with_sink<T>(&mut self, sink: Sink<'a>, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.at(
            Position {
                sink,
                ..self.position
            },
            lower,
        )
    }
}
