//! Builds a program from the inside out, and resolves its variables as each scope closes.

use std::marker::PhantomData;

use rustc_hash::FxHashMap;

use super::{
    Block, Expr, ExprId, Handler, Imported, Item, Parameter, Program, Rows, Scope, ScopeId,
    ScopeKind, Stmt, Tables, Text,
};
use crate::source::{Source, Span};

/// A variable whose scope is not known until that scope has been read to its end.
struct Mention<'a> {
    name: &'a str,
    expr: ExprId,
    up: u16,
    /// It lies in a function, which does not see the names of a class around it.
    in_function: bool,
    is_global: bool,
}

struct OpenScope<'a> {
    id: ScopeId,
    scope: Scope,
    slots: FxHashMap<&'a str, u32>,
    /// Names that belong to an outer scope even where they are assigned, and whether to the file.
    outer: Vec<(&'a str, bool)>,
    first_mention: usize,
    first_stmt: usize,
    open_blocks: u32,
    /// The position of the statement of the scope's own body that is being built.
    position: u32,
    changed: Vec<(&'a str, u32)>,
}

pub struct Builder<'a> {
    source: &'a str,
    tables: Tables,
    open: Vec<OpenScope<'a>>,
    mentions: Vec<Mention<'a>>,
    open_items: Vec<Item>,
    open_stmts: Vec<Stmt>,
}

/// A finished program that does not yet own its source.
pub struct Built(Tables);

impl Built {
    pub fn with_source(self, source: Source) -> Program {
        Program {
            source,
            none: "None",
            tables: self.0,
            remembered: std::sync::OnceLock::new(),
        }
    }
}

fn append<T>(table: &mut Vec<T>, rows: impl IntoIterator<Item = T>) -> Rows<T> {
    let start = table.len() as u32;
    table.extend(rows);
    Rows {
        start,
        end: table.len() as u32,
        of: PhantomData,
    }
}

impl<'a> Builder<'a> {
    /// Starts inside the scope of the file.
    pub fn new(source: &'a str) -> Self {
        let mut builder = Self {
            source,
            tables: Tables::default(),
            open: Vec::new(),
            mentions: Vec::new(),
            open_items: Vec::new(),
            open_stmts: Vec::new(),
        };
        builder.open_scope(ScopeKind::File, "");
        builder
    }

    pub fn finish(mut self) -> Built {
        self.close_scope();
        Built(self.tables)
    }

    /// A slice of the source costs nothing; any other string is copied.
    pub fn text(&mut self, text: &str) -> Text {
        let offset = text
            .as_ptr()
            .addr()
            .wrapping_sub(self.source.as_ptr().addr());
        if offset < self.source.len() {
            return Text((offset..offset + text.len()).into());
        }
        let start = self.source.len() + self.tables.cooked.len();
        self.tables.cooked.push_str(text);
        Text((start..start + text.len()).into())
    }

    pub fn expr(&mut self, expr: Expr, span: Span) -> ExprId {
        self.tables.exprs.push(expr);
        self.tables.spans.push(span);
        ExprId(self.tables.exprs.len() as u32 - 1)
    }

    pub fn string(&mut self, text: &str, span: Span) -> ExprId {
        let text = self.text(text);
        self.expr(Expr::Str(text), span)
    }

    /// Whether the items hold only literals.
    pub fn are_constant(&self, items: Rows<Item>) -> bool {
        let is_constant = |id: ExprId| match self.tables.exprs[id.0 as usize] {
            Expr::None | Expr::Bool(_) | Expr::Int(_) | Expr::Str(_) | Expr::Opaque => true,
            Expr::Literal { constant, .. } => constant,
            _ => false,
        };
        items.of(&self.tables.items).iter().all(|item| match *item {
            Item::Plain(value) => is_constant(value),
            Item::Keyed(key, value) => is_constant(key) && is_constant(value),
            Item::Spread(_) | Item::SpreadKeyed(_) => false,
        })
    }

    pub fn open_items(&self) -> usize {
        self.open_items.len()
    }

    pub fn item(&mut self, item: Item) {
        self.open_items.push(item);
    }

    /// The items added since `open_items` gave `mark`.
    pub fn close_items(&mut self, mark: usize) -> Rows<Item> {
        append(&mut self.tables.items, self.open_items.drain(mark..))
    }

    pub fn items(&mut self, items: impl IntoIterator<Item = Item>) -> Rows<Item> {
        append(&mut self.tables.items, items)
    }

    pub fn handlers(&mut self, handlers: impl IntoIterator<Item = Handler>) -> Rows<Handler> {
        append(&mut self.tables.handlers, handlers)
    }

    pub fn open_block(&mut self) -> usize {
        self.current().open_blocks += 1;
        self.open_stmts.len()
    }

    /// Adds a statement to the innermost open block or scope.
    pub fn stmt(&mut self, stmt: Stmt) {
        self.open_stmts.push(stmt);
        let scope = self.current();
        scope.position += u32::from(scope.open_blocks == 0);
    }

    /// The statements added since `open_block` gave `mark`.
    pub fn close_block(&mut self, mark: usize) -> Block {
        self.current().open_blocks -= 1;
        append(&mut self.tables.stmts, self.open_stmts.drain(mark..))
    }

    pub fn assign(&mut self, target: ExprId, value: ExprId, span: Span) {
        let assignment = self.expr(Expr::Assign { target, value }, span);
        self.stmt(Stmt::Expr(assignment));
    }

    /// Records an import, for those who follow them without running the file.
    pub fn imported(&mut self, imported: Imported) {
        self.tables.imports.push(imported);
    }

    fn current(&mut self) -> &mut OpenScope<'a> {
        let innermost = self.open.len() - 1;
        &mut self.open[innermost]
    }

    pub fn open_scope(&mut self, kind: ScopeKind, name: &str) {
        let id = ScopeId(self.tables.scopes.len() as u32);
        self.tables.scopes.push(Scope::default());
        let name = self.text(name);
        self.open.push(OpenScope {
            id,
            scope: Scope {
                kind,
                name,
                ..Scope::default()
            },
            slots: FxHashMap::default(),
            outer: Vec::new(),
            first_mention: self.mentions.len(),
            first_stmt: self.open_stmts.len(),
            open_blocks: 0,
            position: 0,
            changed: Vec::new(),
        });
    }

    /// Parameters come first in a scope. A default is built before the scope is opened.
    pub fn parameter(&mut self, name: &'a str, parameter: Parameter) {
        let text = self.text(name);
        let open = self.current();
        open.slots.insert(name, open.scope.slots.len() as u32);
        open.scope.slots.push(text);
        open.scope.parameters.push(parameter);
    }

    pub fn mark_yielding(&mut self) {
        self.current().scope.yields = true;
    }

    /// Records that a class declares `name` with a type.
    pub fn field(&mut self, name: &'a str) {
        if self.current().scope.kind == ScopeKind::Class {
            let slot = self.slot(name);
            self.current().scope.fields.push(slot);
        }
    }

    /// Makes `name` mean the file's variable, or else that of a function around this one.
    pub fn declare_outer(&mut self, name: &'a str, is_global: bool) {
        if self.current().scope.kind != ScopeKind::File {
            self.current().outer.push((name, is_global));
        }
    }

    fn slot(&mut self, name: &'a str) -> u32 {
        if let Some(&slot) = self.current().slots.get(name) {
            return slot;
        }
        let text = self.text(name);
        let open = self.current();
        let slot = open.scope.slots.len() as u32;
        open.scope.slots.push(text);
        open.slots.insert(name, slot);
        slot
    }

    /// A variable that is read.
    pub fn variable(&mut self, name: &'a str, span: Span) -> ExprId {
        // It stands here until the scope is known, and must not pass for a constant meanwhile.
        let expr = self.expr(Expr::Unparsed, span);
        let open = self.current();
        if let Some(&slot) = open.slots.get(name) {
            self.tables.exprs[expr.0 as usize] = Expr::Var { up: 0, slot };
        } else {
            let is_global = open.outer.contains(&(name, true));
            self.mentions.push(Mention {
                name,
                expr,
                up: 0,
                in_function: false,
                is_global,
            });
        }
        expr
    }

    /// A variable that is assigned, and so belongs to the current scope.
    pub fn target(&mut self, name: &'a str, span: Span) -> ExprId {
        if !self.current().outer.iter().any(|outer| outer.0 == name) {
            self.slot(name);
            self.changes(name);
        }
        self.variable(name, span)
    }

    /// Records that the statement being built changes what `name` holds.
    pub fn changes(&mut self, name: &'a str) {
        let open = self.current();
        if matches!(open.scope.kind, ScopeKind::File | ScopeKind::Class) {
            open.changed.push((name, open.position));
        }
    }

    pub fn close_scope(&mut self) -> ScopeId {
        let (kind, first_mention) = (self.current().scope.kind, self.current().first_mention);
        let mut kept = first_mention;
        for index in first_mention..self.mentions.len() {
            let Mention {
                name,
                expr,
                up,
                in_function,
                is_global,
            } = self.mentions[index];
            let slot = match kind {
                // A name that nothing sets still gets a slot, and is looked up among the builtins.
                ScopeKind::File => Some(self.slot(name)),
                ScopeKind::Class if in_function => None,
                _ if is_global => None,
                _ => self.current().slots.get(name).copied(),
            };
            if let Some(slot) = slot {
                self.tables.exprs[expr.0 as usize] = Expr::Var { up, slot };
            } else {
                let in_function = in_function || kind == ScopeKind::Function;
                self.mentions[kept] = Mention {
                    name,
                    expr,
                    up: up + 1,
                    in_function,
                    is_global,
                };
                kept += 1;
            }
        }
        self.mentions.truncate(kept);

        let mut open = self.open.remove(self.open.len() - 1);
        open.scope.body = append(
            &mut self.tables.stmts,
            self.open_stmts.drain(open.first_stmt..),
        );
        if matches!(kind, ScopeKind::File | ScopeKind::Class) {
            let changed = open.changed.iter();
            let setters = changed.filter_map(|(name, at)| Some((*open.slots.get(name)?, *at)));
            open.scope.setters = setters.collect();
            open.scope.setters.sort_unstable();
            open.scope.setters.dedup();
            let members = open
                .slots
                .into_iter()
                .map(|(name, slot)| (name.into(), slot));
            open.scope.members = members.collect();
        }
        self.tables.scopes[open.id.0 as usize] = open.scope;
        open.id
    }
}
