//! Variables. Those of an imported file or a class are evaluated only when they are first read,
//! so a module pays for the helpers that it uses and not for the files that it imports.

use std::cell::Cell;
use std::ptr;

use bumpalo::Bump;

use super::File;
use super::logic::Cond;
use super::machine::{Activation, Machine};
use super::value::{Class, Val};
use crate::syntax::ir::{Expr, Program, Scope, ScopeKind, Stmt};

pub struct Frame<'a> {
    pub file: File<'a>,
    pub scope: &'a Scope,
    pub outer: Option<&'a Frame<'a>>,
    pub slots: &'a [Cell<Val<'a>>],
    pub lazy: Option<&'a Lazy<'a>>,
}

/// How far the body of a file or class has been evaluated.
pub struct Lazy<'a> {
    settled: &'a [Cell<bool>],
    ran: &'a [Cell<bool>],
    /// The position of the statement that is running. Later ones have had no effect yet.
    running: Cell<u32>,
    pub class: Cell<Option<&'a Class<'a>>>,
    pub is_main: Cell<bool>,
}

impl<'a> Frame<'a> {
    pub fn new(
        arena: &'a Bump,
        file: File<'a>,
        scope: &'a Scope,
        outer: Option<&'a Frame<'a>>,
    ) -> &'a Self {
        let flags = |count| &*arena.alloc_slice_fill_with(count, |_| Cell::new(false));
        let lazy = matches!(scope.kind, ScopeKind::File | ScopeKind::Class).then(|| {
            &*arena.alloc(Lazy {
                settled: flags(scope.slots.len()),
                ran: flags(file.program.block(scope.body).len()),
                running: Cell::new(u32::MAX),
                class: Cell::new(None),
                is_main: Cell::new(false),
            })
        });
        let slots = arena.alloc_slice_fill_with(scope.slots.len(), |_| Cell::new(Val::Unbound));
        arena.alloc(Self {
            file,
            scope,
            outer,
            slots,
            lazy,
        })
    }

    pub fn of_file(arena: &'a Bump, file: File<'a>) -> &'a Self {
        Self::new(arena, file, file.program.scope(Program::FILE), None)
    }

    pub fn program(&self) -> &'a Program {
        self.file.program
    }

    /// This frame and those around it, innermost first.
    pub fn chain(&'a self) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), |frame| frame.outer)
    }

    pub fn up(&'a self, up: u16) -> &'a Self {
        self.chain().nth(up.into()).unwrap_or(self)
    }

    pub fn globals(&'a self) -> &'a Self {
        self.chain().last().unwrap_or(self)
    }

    pub fn name_of(&self, slot: u32) -> &'a str {
        self.program().text(self.scope.slots[slot as usize])
    }
}

impl<'a> Machine<'a> {
    /// Runs a file from top to bottom, as the program that Ansible starts.
    pub fn run_main(&mut self, frame: &'a Frame<'a>) {
        if let Some(lazy) = frame.lazy {
            lazy.is_main.set(true);
            lazy.ran.iter().for_each(|ran| ran.set(true));
        }
        self.files.push(frame);
        let around = std::mem::replace(&mut self.active, Activation::new(frame, self.path));
        self.body(frame.scope.body);
        self.active = around;
    }

    #[inline]
    pub fn slot(&mut self, frame: &'a Frame<'a>, slot: u32) -> Val<'a> {
        if let Some(lazy) = frame.lazy
            && !lazy.settled[slot as usize].get()
        {
            self.settle(frame, lazy, slot);
        }
        frame.slots[slot as usize].get()
    }

    /// What a file or class holds under a name.
    pub fn member(&mut self, frame: &'a Frame<'a>, name: &str) -> Option<Val<'a>> {
        let slot = *frame.scope.members.get(name)?;
        Some(self.slot(frame, slot)).filter(|value| !matches!(value, Val::Unbound))
    }

    fn settle(&mut self, frame: &'a Frame<'a>, lazy: &'a Lazy<'a>, slot: u32) {
        let setters = &frame.scope.setters[frame
            .scope
            .setters
            .partition_point(|setter| setter.0 < slot)..];
        let mut complete = true;
        for &(_, position) in setters.iter().take_while(|setter| setter.0 == slot) {
            if position > lazy.running.get() {
                complete = false;
                break;
            }
            self.run_once(frame, lazy, position);
        }
        lazy.settled[slot as usize].set(complete);
        // An empty table at the top of a file is a registry, which decorators and calls fill.
        if let Val::Object(object) = frame.slots[slot as usize].get()
            && frame.outer.is_none()
            && lazy.running.get() == u32::MAX
            && object.class().is_none()
            && object.deferred.get().is_none()
            && object.entries.borrow().is_empty()
        {
            self.run_where(frame, is_registration);
        }
    }

    /// Runs those statements of a file that `wanted` picks and that have not run yet.
    pub fn run_where(&mut self, frame: &'a Frame<'a>, wanted: fn(&Program, Expr) -> bool) {
        let (Some(lazy), program) = (frame.lazy, frame.program()) else {
            return;
        };
        for (position, stmt) in program.block(frame.scope.body).iter().enumerate() {
            if matches!(*stmt, Stmt::Expr(expr) if wanted(program, program.expr(expr))) {
                self.run_once(frame, lazy, position as u32);
            }
        }
    }

    fn run_once(&mut self, frame: &'a Frame<'a>, lazy: &'a Lazy<'a>, position: u32) {
        if lazy.ran[position as usize].replace(true) {
            return;
        }
        let running = lazy.running.replace(position);
        let stmt = frame.program().block(frame.scope.body)[position as usize];
        self.at_definition(frame, |machine| machine.execute(stmt));
        lazy.running.set(running);
    }

    /// Runs code that belongs to the time of import, which is the same for every path.
    pub fn at_definition<T>(
        &mut self,
        frame: &'a Frame<'a>,
        code: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let around = (
            self.active,
            self.path,
            self.here,
            self.departures,
            self.summarising,
        );
        let (attempts, failures) = (
            std::mem::take(&mut self.attempts),
            self.record.failures.len(),
        );
        (self.active, self.path, self.summarising) =
            (Activation::new(frame, Cond::ALWAYS), Cond::ALWAYS, 0);
        self.defining += 1;
        let leaving = self.summaries.leaving.take();
        let result = code(self);
        self.summaries.leaving = leaving;
        self.defining -= 1;
        (
            self.active,
            self.path,
            self.here,
            self.departures,
            self.summarising,
        ) = around;
        self.attempts = attempts;
        self.record.failures.truncate(failures);
        result
    }

    #[inline]
    pub fn read(&mut self, up: u16, slot: u32) -> Val<'a> {
        self.read_in(self.active.frame.up(up), slot)
    }

    #[inline]
    pub fn read_in(&mut self, frame: &'a Frame<'a>, slot: u32) -> Val<'a> {
        match self.slot(frame, slot) {
            Val::Unbound => self.read_unbound(frame, slot),
            value => value,
        }
    }

    fn read_unbound(&mut self, frame: &'a Frame<'a>, slot: u32) -> Val<'a> {
        let name = frame.name_of(slot);
        match frame.scope.kind {
            ScopeKind::File => {
                let value = self.undefined_global(frame, name);
                if !frame.scope.setters.iter().any(|setter| setter.0 == slot) {
                    frame.slots[slot as usize].set(value);
                }
                value
            }
            // In a class, `name = name` reads the file's variable.
            ScopeKind::Class => self.global(frame.globals(), name),
            ScopeKind::Function | ScopeKind::Comprehension => self.anything(),
        }
    }

    /// What a name means at the top of a file, builtins included.
    pub fn global(&mut self, file: &'a Frame<'a>, name: &'a str) -> Val<'a> {
        self.member(file, name)
            .unwrap_or_else(|| self.undefined_global(file, name))
    }

    pub fn write(&mut self, up: u16, slot: u32, value: Val<'a>) {
        let frame = self.active.frame.up(up);
        self.write_slot(frame, slot, value);
    }

    pub fn write_slot(&mut self, frame: &'a Frame<'a>, slot: u32, value: Val<'a>) {
        let old = self.slot(frame, slot);
        let is_own = ptr::eq(frame, self.active.frame);
        // Where a variable is unset in both modes alike, reading it is no fault of check mode.
        let replaces = is_own && self.path == self.active.live
            || matches!(old, Val::Unbound) && !self.is_mode_guarded();
        let value = if replaces {
            value
        } else {
            self.choice(self.path, value, old)
        };

        frame.slots[slot as usize].set(value);
    }

    /// Whether the running function has paths in check mode that do not come by here.
    fn is_mode_guarded(&self) -> bool {
        self.path.depends_on_mode() && self.path.check != self.active.live.check
    }
}

/// A bare call, or a decorated definition.
fn is_registration(program: &Program, expr: Expr) -> bool {
    match expr {
        Expr::Call(..) => true,
        Expr::Assign { value, .. } => match program.expr(value) {
            Expr::Call(_, arguments) => {
                matches!(program.items(arguments), [crate::syntax::ir::Item::Plain(only)]
                if matches!(program.expr(*only), Expr::Function(_) | Expr::Class(..)))
            }
            _ => false,
        },
        _ => false,
    }
}
