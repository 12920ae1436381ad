//! Tells from a function's text that it only computes or reads: it cannot write, end the run
//! successfully, look at check mode or name facts. Names are resolved as far as the store allows.

use std::ptr;

use crate::engine::domain::{Builtin, Descriptor, Function, Intrinsic, Sort, Unknown, Val};
use crate::engine::machine::{Machine, Stored};
use crate::engine::triage::FACTS_KEY;
use crate::library::{Call, Verb};
use crate::syntax::ir::{Block, Expr, ExprId, Item, Program, Rows, Stmt};

/// Functions that are looked into, one inside the other.
const DEPTH: u32 = 24;

/// The text being read. Each method gives `None` at the first thing that is not inert.
struct Reading<'a, 'm> {
    machine: &'m mut Machine<'a>,
    function: &'a Function<'a>,
    program: &'a Program,
    parameters: &'m [Val<'a>],
    /// Scopes between the expression and the function's own.
    nesting: u16,
    defines_functions: bool,
    depth: u32,
    stored: Vec<Option<&'a str>>,
}

impl<'a> Machine<'a> {
    /// `parameters` holds what is known of the leading arguments, the receiver included.
    pub fn inert(
        &mut self,
        function: &'a Function<'a>,
        parameters: &[Val<'a>],
        depth: u32,
    ) -> Option<Stored<'a>> {
        let class = parameters
            .first()
            .and_then(|receiver| receiver.class())
            .map_or(0, |class| ptr::from_ref(class).addr());
        let key = (
            ptr::from_ref(function.scope).addr(),
            class ^ ptr::from_ref(function.outer).addr(),
        );
        if let Some(&known) = self.inertness.get(&key) {
            return known;
        }
        // Recursion adds nothing to what the rest of the function does.
        self.inertness.insert(key, Some(&[]));
        let (program, arena) = (function.outer.program(), self.arena);
        let mut reading = Reading {
            machine: self,
            function,
            program,
            parameters,
            nesting: 0,
            defines_functions: false,
            depth,
            stored: Vec::new(),
        };
        let found = (depth < DEPTH)
            .then(|| reading.block(function.scope.body))
            .flatten()
            .map(|()| {
                reading.stored.sort_unstable();
                reading.stored.dedup();
                &*arena.alloc_slice_copy(&reading.stored)
            });
        self.inertness.insert(key, found);
        found
    }
}

impl<'a> Reading<'a, '_> {
    fn block(&mut self, block: Block) -> Option<()> {
        self.program
            .block(block)
            .iter()
            .try_for_each(|&stmt| self.statement(stmt))
    }

    fn statement(&mut self, stmt: Stmt) -> Option<()> {
        let program = self.program;
        if matches!(stmt, Stmt::Raise(_)) || self.machine.is_call_to_fail(program, stmt) {
            return Some(());
        }
        if let Stmt::Delete(target) | Stmt::Augment { target, .. } = stmt {
            self.target(target)?;
        }
        if let Some(value) = stmt
            .expressions()
            .next()
            .filter(|_| !matches!(stmt, Stmt::Delete(_)))
        {
            self.expr(value)?;
        }
        program
            .blocks_of(stmt)
            .try_for_each(|block| self.block(block))
    }

    /// Notes the names on the way to what is changed.
    fn target(&mut self, target: ExprId) -> Option<()> {
        let (whole, name) = match self.program.expr(target) {
            Expr::Attr(whole, name) => (whole, Some(self.program.text(name))),
            Expr::Index(whole, key) => (whole, self.expr(key)?.as_str()),
            Expr::Var { up, .. } => return (up <= self.nesting).then_some(()),
            Expr::Literal { items, .. } => {
                return self.program.items(items).iter().try_for_each(|&item| {
                    if let Item::Plain(part) = item {
                        self.target(part)
                    } else {
                        Some(())
                    }
                });
            }
            _ => return self.expr(target).map(drop),
        };
        self.stored.push(name);
        self.changed(whole)
    }

    fn changed(&mut self, whole: ExprId) -> Option<()> {
        match self.program.expr(whole) {
            Expr::Var { up, slot } => {
                let is_given = up > self.nesting
                    || up == self.nesting && (slot as usize) < self.function.scope.parameters.len();
                self.stored.extend(is_given.then_some(None));
                Some(())
            }
            _ => self.target(whole),
        }
    }

    fn items(&mut self, items: Rows<Item>) -> Option<()> {
        self.program.items(items).iter().try_for_each(|&item| {
            if let Item::Keyed(key, _) = item {
                self.expr(key)?;
            }
            let (Item::Plain(value)
            | Item::Keyed(_, value)
            | Item::Spread(value)
            | Item::SpreadKeyed(value)) = item;
            self.expr(value).map(drop)
        })
    }

    /// A function that is used as a value may be called by whoever gets it.
    fn expr(&mut self, id: ExprId) -> Option<Val<'a>> {
        let value = self.resolve(id)?;
        if matches!(value, Val::Function(_) | Val::Bound(_)) {
            self.callable(value, Vec::new())?;
        }
        Some(value)
    }

    /// The expression's value where a name gives it, else `Unbound`.
    fn resolve(&mut self, id: ExprId) -> Option<Val<'a>> {
        let expr = self.program.expr(id);
        let mut all =
            |parts: &[ExprId]| parts.iter().try_for_each(|&part| self.expr(part).map(drop));
        match expr {
            Expr::Str(text) => {
                let text = self.program.text(text);
                return (text != FACTS_KEY).then_some(Val::Str(text));
            }
            Expr::Var { up, slot } => return self.variable(up, slot),
            Expr::Attr(object, name) => {
                let object = self.resolve(object)?;
                return self.attribute(object, self.program.text(name));
            }
            Expr::Call(callee, items) => return self.call(callee, items),
            Expr::Index(a, b)
            | Expr::Binary(_, a, b)
            | Expr::Compare(_, a, b)
            | Expr::And(a, b)
            | Expr::Or(a, b) => all(&[a, b])?,
            Expr::Not(operand) => all(&[operand])?,
            Expr::Slice {
                of: a,
                lower: b,
                upper: c,
            }
            | Expr::If {
                test: a,
                then: b,
                otherwise: c,
            } => all(&[a, b, c])?,
            Expr::Literal {
                items,
                constant: false,
                ..
            }
            | Expr::Format(items)
            | Expr::Yield(items) => self.items(items)?,
            Expr::Assign { target, value } => self.expr(value).and_then(|_| self.target(target))?,
            expr @ (Expr::Function(scope) | Expr::Collect(_, scope)) => {
                self.defines_functions |= matches!(expr, Expr::Function(_));
                self.nesting += 1;
                self.block(self.program.scope(scope).body)?;
                self.nesting -= 1;
            }
            Expr::Class(..) | Expr::Unparsed => return None,
            Expr::None
            | Expr::Bool(_)
            | Expr::Int(_)
            | Expr::Opaque
            | Expr::Literal { .. }
            | Expr::Import { .. } => {}
        }
        Some(Val::Unbound)
    }

    fn variable(&mut self, up: u16, slot: u32) -> Option<Val<'a>> {
        let value = match up.checked_sub(self.nesting) {
            None => Val::Unbound,
            Some(0) => self
                .parameters
                .get(slot as usize)
                .copied()
                .unwrap_or(Val::Unbound),
            Some(up) => self.machine.read_in(self.function.outer.up(up - 1), slot),
        };
        self.unless_flag(value)
    }

    fn unless_flag(&mut self, value: Val<'a>) -> Option<Val<'a>> {
        match value {
            Val::Choice(choice) if choice.modal && matches!(choice.then, Val::Bool(_)) => None,
            Val::Choice(choice) => match (choice.then, choice.otherwise) {
                (Val::None, only) | (only, Val::None) => self.unless_flag(only),
                // A method of it then goes by all the methods of that name.
                _ => Some(Val::Unbound),
            },
            _ => Some(value),
        }
    }

    fn attribute(&mut self, object: Val<'a>, name: &'a str) -> Option<Val<'a>> {
        let value = match object {
            Val::Unbound if name.ends_with("check_mode") => return None,
            Val::Object(instance) if let Some(class) = instance.class() => {
                match self.machine.class_member(class, name) {
                    Some(Val::Descriptor(Descriptor::Property { get, .. })) => {
                        return self.callable(*get, vec![object]);
                    }
                    _ if class
                        .lineage()
                        .any(|class| class.body.scope.members.contains_key("__getattr__")) =>
                    {
                        self.machine.stored_attribute(object, name)
                    }
                    _ => self.machine.find_attribute(object, name).1,
                }
            }
            Val::Unknown(_) | Val::Package(_) | Val::Class(_) => {
                self.machine.find_attribute(object, name).1
            }
            _ => Val::Unbound,
        };
        self.unless_flag(value)
    }

    fn call(&mut self, callee: ExprId, items: Rows<Item>) -> Option<Val<'a>> {
        let function = self.resolve(callee)?;
        let mut arguments = Vec::new();
        for &item in self.program.items(items) {
            let (Item::Plain(value)
            | Item::Keyed(_, value)
            | Item::Spread(value)
            | Item::SpreadKeyed(value)) = item;
            let value = self.expr(value)?;
            if let Item::Keyed(key, _) = item {
                self.expr(key)?;
            }
            if value.as_str().is_some_and(|text| {
                self.machine
                    .library
                    .http_method(text)
                    .is_some_and(|verb| verb != Verb::Reads)
            }) {
                return None;
            }
            arguments.extend(matches!(item, Item::Plain(_)).then_some(value));
        }
        match (function, self.program.expr(callee)) {
            (
                Val::Unbound
                | Val::Unknown(Unknown {
                    sort: Sort::Data | Sort::Reply | Sort::Foreign,
                    ..
                })
                | Val::Method(_),
                Expr::Attr(receiver, name),
            ) if self.machine.library.is_data_method(self.program.text(name)) => {
                if self
                    .machine
                    .library
                    .is_changing_method(self.program.text(name))
                {
                    self.changed(receiver)?;
                }
                Some(Val::Unbound)
            }
            (Val::Unbound, Expr::Attr(_, name)) => self.any_method(self.program.text(name)),
            (Val::Unbound, Expr::Var { .. }) if self.defines_functions => Some(Val::Unbound),
            _ => self.callable(function, arguments),
        }
    }

    /// A method of an object that is not known: every method of that name has to be inert.
    fn any_method(&mut self, name: &'a str) -> Option<Val<'a>> {
        let classes: Vec<_> = self
            .machine
            .classes
            .iter()
            .copied()
            .filter(|class| class.body.scope.members.contains_key(name))
            .collect();
        if classes.is_empty() {
            return self.reads(name);
        }
        for class in classes {
            let method = self.machine.member(class.body, name)?;
            self.callable(method, Vec::new())?;
        }
        Some(Val::Unbound)
    }

    fn reads(&self, name: &str) -> Option<Val<'a>> {
        let library = self.machine.library;
        (library.method(name).is_none()
            && (library.judge_name(name) == Some(Verb::Reads) || library.is_about_logging(name)))
        .then_some(Val::Unbound)
    }

    fn callable(&mut self, callee: Val<'a>, mut arguments: Vec<Val<'a>>) -> Option<Val<'a>> {
        let is_inert = match callee {
            Val::Function(function) => {
                self.stored
                    .extend(self.machine.inert(function, &arguments, self.depth + 1)?);
                true
            }
            Val::Bound(&(function, receiver)) => {
                arguments.insert(0, receiver);
                return self.callable(function, arguments);
            }
            Val::Descriptor(Descriptor::Static(function) | Descriptor::OfClass(function)) => {
                return self.callable(*function, arguments);
            }
            Val::Builtin(Builtin::Intrinsic(intrinsic)) => matches!(
                intrinsic,
                Intrinsic::Fail | Intrinsic::Unknown | Intrinsic::WithFactory
            ),
            Val::Builtin(builtin) => !matches!(
                builtin,
                Builtin::Globals | Builtin::Super | Builtin::SetAttr
            ),
            Val::Unknown(Unknown {
                sort: Sort::Library(node),
                ..
            }) => node.call().is_some_and(Call::leaves_no_mark),
            // A library's class is a model of data, unless its name says that it connects.
            Val::Unknown(Unknown {
                sort: Sort::Foreign,
                name,
                ..
            }) if name.starts_with(char::is_uppercase)
                && !self.machine.library.is_client_name(name) =>
            {
                self.machine.library.judge_name(name) != Some(Verb::Writes)
            }
            Val::Unknown(unknown) => return self.reads(unknown.name),
            _ => false,
        };
        is_inert.then_some(Val::Unbound)
    }
}
