//! Variables. An assignment makes one in the current scope; a read finds the caller's, if need be.
//!
//! Each call hands on a table with those few of the caller's variables that some function reads
//! without setting them. Any other variable is found in the scopes that enclose the code.

use rustc_hash::FxHashMap;

use super::Lowering;
use super::survey::AMBIENT;
use super::tree::Node;
use crate::source::Span;
use crate::syntax::ir::{Container, Expr, ExprId, Item};

/// The script, a function, or a script block with a scope of its own.
pub struct Level<'a> {
    /// The slot of each variable.
    slots: FxHashMap<&'a str, &'a str>,
    /// The slot of the table that calls hand on.
    table: &'a str,
    is_function: bool,
}

impl<'a> Lowering<'a> {
    pub(super) fn open_script(&mut self, script: &Node<'a>) {
        let start = Span::default();
        let table = self.literal(Container::Dict, [], start);
        let locals = self.survey.locals(script);
        let names: Vec<_> = locals.union(&self.survey.shared).copied().collect();
        self.open_level(&names, table, false, start);
        let (functions, classes) = (self.survey.functions.keys(), self.survey.classes.iter());
        let slots: Vec<_> = functions
            .map(|name| self.function_slot(name))
            .chain(classes.map(|name| self.class_slot(name)))
            .collect();
        for slot in slots {
            let none = self.none(start);
            self.declare(slot, none, start);
        }
    }

    /// Until it is assigned, a variable has the value that the scopes around give it.
    pub(super) fn open_level(
        &mut self,
        names: &[&'a str],
        table: ExprId,
        is_function: bool,
        span: Span,
    ) {
        let depth = self.levels.len();
        let slot = |name| bumpalo::format!(in self.arena, "${}:{}", name, depth).into_bump_str();
        let level = Level {
            slots: FxHashMap::default(),
            table: slot(""),
            is_function,
        };
        let names = names.iter().filter(|name| {
            !AMBIENT.contains(name) && !matches!(**name, "" | "null" | "_" | "args")
        });
        let slots: Vec<_> = names.map(|&name| (name, slot(name))).collect();
        self.declare(level.table, table, span);
        self.levels.push(level);
        for (name, slot) in slots {
            let outer = self.find(name, span).unwrap_or_else(|| self.none(span));
            self.declare(slot, outer, span);
            self.levels[depth].slots.insert(name, slot);
        }
    }

    pub(super) fn function_slot(&self, name: &str) -> &'a str {
        bumpalo::format!(in self.arena, "{}()", name).into_bump_str()
    }

    pub(super) fn class_slot(&self, name: &str) -> &'a str {
        bumpalo::format!(in self.arena, "[{}]", name).into_bump_str()
    }

    /// Tells the helpers and modules that load this file of its functions.
    pub(super) fn export_functions(&mut self) {
        let start = Span::default();
        let names: Vec<_> = self.survey.functions.keys().copied().collect();
        let entry = |name| {
            let slot = self.function_slot(name);
            Item::Keyed(self.ir.string(name, start), self.ir.variable(slot, start))
        };
        let entries: Vec<_> = names.into_iter().map(entry).collect();
        let functions = self.literal(Container::Dict, entries, start);
        self.declare("functions", functions, start);
    }

    fn table_slot(&self) -> &'a str {
        self.levels.last().map_or("", |level| level.table)
    }

    /// The variables that a call hands on.
    pub(super) fn table(&mut self, span: Span) -> ExprId {
        self.ir.variable(self.table_slot(), span)
    }

    /// The variable, if anything in the file may have set it.
    fn find(&mut self, name: &'a str, span: Span) -> Option<ExprId> {
        let owner = self
            .levels
            .iter()
            .rposition(|level| level.slots.contains_key(name));
        let enclosing = owner.map(|owner| self.ir.variable(self.levels[owner].slots[name], span));
        let is_beyond_function = self.levels[owner.map_or(0, |owner| owner + 1)..]
            .iter()
            .any(|level| level.is_function);
        if !(AMBIENT.contains(&name) || is_beyond_function && self.survey.dynamic.contains(name)) {
            return enclosing;
        }
        let (table, key) = (self.table(span), self.ir.string(name, span));
        let otherwise = enclosing.unwrap_or_else(|| self.unset(name, span));
        Some(self.call_on(table, "get", &[key, otherwise], span))
    }

    fn unset(&mut self, name: &str, span: Span) -> ExprId {
        let is_open = self.survey.is_open && !AMBIENT.contains(&name);
        let (name, is_open) = (self.ir.string(name, span), self.boolean(is_open, span));
        self.call("unset", &[name, is_open], span)
    }

    pub(super) fn read(&mut self, written: &'a str, span: Span) -> ExprId {
        let own = match self.survey.variable(written) {
            (_, "null") => return self.none(span),
            (_, "true") => return self.boolean(true, span),
            (_, "false") => return self.boolean(false, span),
            ("env", name) => {
                let name = self.ir.string(name, span);
                return self.call("environment", &[name], span);
            }
            ("function", name) if self.survey.functions.contains_key(name) => {
                Some(self.function_slot(name))
            }
            ("", "pscmdlet") => {
                let table = self.table(span);
                return self.call("Cmdlet", &[table], span);
            }
            (_, "_" | "psitem") => self.position.item,
            (_, "args") if self.levels.len() > 1 => Some("_rest"),
            (_, "psboundparameters") if self.levels.len() > 1 => Some("_named"),
            ("script" | "global", name) if !AMBIENT.contains(&name) => {
                self.levels[0].slots.get(name).copied()
            }
            (_, name) => match self.find(name, span) {
                Some(variable) => return variable,
                None if name == "input" && self.levels.len() > 1 => {
                    let input = self.ir.variable("_input", span);
                    return self.call("piped", &[input], span);
                }
                None => None,
            },
        };
        match own {
            Some(slot) => self.ir.variable(slot, span),
            None => self.unset(self.survey.variable(written).1, span),
        }
    }

    /// The assignment, as an expression that has the value.
    pub(super) fn write(&mut self, written: &'a str, value: ExprId, span: Span) -> ExprId {
        let (scope, name) = self.survey.variable(written);
        let owner = match scope {
            "script" | "global" => 0,
            "" | "local" | "private" => self.levels.len() - 1,
            _ => return value,
        };
        let mut value = value;
        if AMBIENT.contains(&name) || owner > 0 && self.survey.dynamic.contains(name) {
            // Each call has a copy of the table, so `$script:` sets the function's own as well.
            let mut tables = vec![self.levels[owner].table, self.table_slot()];
            tables.dedup();
            for slot in tables {
                let (table, key) = (self.ir.variable(slot, span), self.ir.string(name, span));
                let target = self.ir.expr(Expr::Index(table, key), span);
                self.ir.changes(slot);
                value = self.ir.expr(Expr::Assign { target, value }, span);
            }
        }
        let slot = if name == "_" {
            self.position.item
        } else {
            self.levels[owner].slots.get(name).copied()
        };
        slot.map_or(value, |slot| self.set(slot, value, span))
    }

    /// Assigns a slot that is declared already, in this scope or one around it.
    pub(super) fn set(&mut self, slot: &'a str, value: ExprId, span: Span) -> ExprId {
        let target = self.ir.variable(slot, span);
        self.ir.changes(slot);
        self.ir.expr(Expr::Assign { target, value }, span)
    }

    /// Records that the statement changes what lies inside the variable at the root of `node`.
    pub(super) fn changes_inside(&mut self, mut node: &Node<'a>) {
        while let Some(first) = node.children.first() {
            node = first;
        }
        let name = self.survey.variable(self.text(node)).1;
        if let Some(&slot) = self.levels[0]
            .slots
            .get(name)
            .filter(|_| node.kind == "variable")
        {
            self.ir.changes(slot);
        }
    }
}
