//! Visits the expressions of single statements, without the blocks and scopes inside them.

use super::{Block, Expr, ExprId, Item, Program, Stmt};

/// What an expression does with a name that it spells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `x["name"]`, `x.get("name")`
    Read,
    /// `x["name"] = 1`, `x.name = 1`, `f(name=1)`, `{"name": 1}`, `x.set("name", 1)`
    Stored,
}

impl Stmt {
    /// The expressions that it evaluates itself. The first one identifies the statement.
    pub fn expressions(self) -> impl Iterator<Item = ExprId> {
        let (first, second) = match self {
            Self::Expr(only)
            | Self::Delete(only)
            | Self::Return(only)
            | Self::If { test: only, .. }
            | Self::While { test: only, .. } => (Some(only), None),
            Self::Augment { target, value, .. } => (Some(value), Some(target)),
            Self::For { target, over, .. } => (Some(over), Some(target)),
            Self::With {
                context, target, ..
            } => (Some(context), target),
            Self::Raise(exception) => (exception, None),
            Self::Try { .. } | Self::Break | Self::Continue => (None, None),
        };
        first.into_iter().chain(second)
    }
}

impl Program {
    /// Every statement of the file, at any depth and in no particular order.
    pub fn statements(&self) -> &[Stmt] {
        &self.tables.stmts
    }

    /// The name of the undecorated function at the top of the file that has this statement, which is
    /// given by its first expression.
    pub fn function_around(&self, statement: ExprId) -> Option<&str> {
        let top = self.block(self.scope(Self::FILE).body);
        top.iter().find_map(|&stmt| {
            let Stmt::Expr(definition) = stmt else {
                return None;
            };
            let Expr::Assign { value, .. } = self.expr(definition) else {
                return None;
            };
            let Expr::Function(function) = self.expr(value) else {
                return None;
            };
            let function = self.scope(function);
            self.has_statement(function.body, statement)
                .then(|| self.text(function.name))
        })
    }

    fn has_statement(&self, block: Block, wanted: ExprId) -> bool {
        self.block(block).iter().any(|&stmt| {
            stmt.expressions().next() == Some(wanted)
                || self
                    .blocks_of(stmt)
                    .any(|inner| self.has_statement(inner, wanted))
        })
    }

    /// The blocks directly inside a statement, those of its handlers included.
    pub fn blocks_of(&self, stmt: Stmt) -> impl Iterator<Item = Block> {
        let none = Block::default();
        let (blocks, handlers) = match stmt {
            Stmt::If {
                then: body,
                otherwise,
                ..
            }
            | Stmt::For {
                body, otherwise, ..
            }
            | Stmt::While {
                body, otherwise, ..
            } => ([body, otherwise, none], &[][..]),
            Stmt::With { body, .. } => ([body, none, none], &[][..]),
            Stmt::Try {
                body,
                handlers,
                otherwise,
                finally,
            } => ([body, otherwise, finally], self.handlers(handlers)),
            _ => ([none; 3], &[][..]),
        };
        blocks
            .into_iter()
            .chain(handlers.iter().map(|handler| handler.body))
    }

    /// The expressions of a statement, and all their parts.
    pub fn parts_of(&self, stmt: Stmt) -> impl Iterator<Item = ExprId> {
        let mut pending: Vec<_> = stmt.expressions().collect();
        std::iter::from_fn(move || {
            let id = pending.pop()?;
            self.push_operands(self.expr(id), &mut pending);
            Some(id)
        })
    }

    fn push_operands(&self, expr: Expr, operands: &mut Vec<ExprId>) {
        let items = match expr {
            Expr::Call(callee, items) => {
                operands.push(callee);
                items
            }
            Expr::Literal { items, .. }
            | Expr::Format(items)
            | Expr::Class(_, items)
            | Expr::Yield(items) => items,
            Expr::Attr(only, _) | Expr::Not(only) => return operands.push(only),
            Expr::Index(left, right)
            | Expr::Binary(_, left, right)
            | Expr::Compare(_, left, right)
            | Expr::And(left, right)
            | Expr::Or(left, right) => return operands.extend([left, right]),
            Expr::Assign { target, value } => return operands.extend([target, value]),
            Expr::Slice { of, lower, upper } => return operands.extend([of, lower, upper]),
            Expr::If {
                test,
                then,
                otherwise,
            } => return operands.extend([test, then, otherwise]),
            _ => return,
        };
        for &item in self.items(items) {
            match item {
                Item::Keyed(key, value) => operands.extend([key, value]),
                Item::Plain(only) | Item::Spread(only) | Item::SpreadKeyed(only) => {
                    operands.push(only)
                }
            }
        }
    }

    /// Calls `found` with each name that the expression itself uses in that role.
    pub fn names_in<'a>(&'a self, id: ExprId, role: Role, mut found: impl FnMut(&'a str)) {
        let mut spelt = |id| self.string(id).into_iter().for_each(&mut found);
        match (self.expr(id), role) {
            (Expr::Index(_, key), Role::Read) => spelt(key),
            (Expr::Assign { target, .. }, Role::Stored) => match self.expr(target) {
                Expr::Index(_, key) => spelt(key),
                Expr::Attr(_, name) => found(self.text(name)),
                _ => {}
            },
            (expr @ (Expr::Call(_, items) | Expr::Literal { items, .. }), _) => {
                let items = self.items(items);
                // To store under a name, a call needs a value too.
                let takes_names =
                    matches!(expr, Expr::Call(..)) && (role == Role::Read || items.len() > 1);
                for &item in items {
                    match item {
                        Item::Keyed(key, _) if role == Role::Stored => spelt(key),
                        Item::Plain(argument) if takes_names => spelt(argument),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    /// How often the name is a string, an attribute or a variable of some scope.
    pub fn mentions(&self, name: &str) -> usize {
        let spelt = self.tables.exprs.iter().filter_map(|expr| match *expr {
            Expr::Str(text) | Expr::Attr(_, text) => Some(text),
            _ => None,
        });
        let variables = self.tables.scopes.iter().flat_map(|scope| &scope.slots);
        let all = spelt.chain(variables.copied());
        all.filter(|&text| self.text(text) == name).count()
    }

    /// The text of a string constant.
    pub fn string(&self, id: ExprId) -> Option<&str> {
        match self.expr(id) {
            Expr::Str(text) => Some(self.text(text)),
            _ => None,
        }
    }
}
