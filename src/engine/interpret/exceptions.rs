//! `try` and `raise`. A handler that can only fail the run is run aside, for its effects alone.

use crate::engine::domain::{Builtin, Flags, Frame, Identity, Sort, Taint, Test, Unknown, Val};
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::{Attempt, Branch, Machine, Purpose};
use crate::engine::trace::Failure;
use crate::syntax::ir::{Block, Expr, ExprId, Handler, Item, Program, Rows, Stmt};

/// The names that a handler's clause spells.
fn names(program: &Program, clause: ExprId) -> Vec<&str> {
    match program.expr(clause) {
        Expr::Literal { items, .. } => {
            let classes = program.items(items).iter();
            classes
                .flat_map(|item| {
                    if let Item::Plain(class) = *item {
                        names(program, class)
                    } else {
                        Vec::new()
                    }
                })
                .collect()
        }
        _ => vec![
            program
                .source
                .text
                .get(program.span(clause).range())
                .unwrap_or_default(),
        ],
    }
}

impl<'a> Machine<'a> {
    pub fn attempt(
        &mut self,
        body: Block,
        handlers: Rows<Handler>,
        otherwise: Block,
        finally: Block,
    ) {
        let handlers = self.program().handlers(handlers);
        let (before, since, exits) = (self.path, self.departures, self.trace.exits.len());
        let (mut survives, mut cleaning) = (false, smallvec::SmallVec::<[&Handler; 2]>::new());
        for handler in handlers {
            if !self.only_fails(handler.body) {
                survives = true;
            } else if self.does_more_than_fail(self.program(), handler.body) {
                cleaning.push(handler);
            }
        }
        self.attempts.push(Attempt {
            frame: self.active.frame,
            handlers,
            entered_on: before,
            survives,
            cleans_up: !cleaning.is_empty() && self.purpose == Purpose::Effects,
            risked_on: Formula::FALSE,
            raises: None,
            is_split: false,
            raised_on: Cond::NEVER,
            caught: Vec::new(),
        });
        self.block(body);
        let Some(mut attempt) = self.attempts.pop() else {
            return;
        };
        for handler in cleaning {
            self.clean_up(handler, attempt.risked_on);
        }
        self.take_fallbacks(body, handlers);
        self.block(otherwise);
        self.share_among_handlers(&mut attempt);
        self.departures.raises -= attempt
            .caught
            .len()
            .min((self.departures.raises - since.raises) as usize)
            as u32;

        let mut ends = smallvec::SmallVec::<[Cond; 4]>::from_slice(&[self.path]);
        for (index, handler) in handlers.iter().enumerate() {
            let (mut paths, mut exception) = (Cond::NEVER, None);
            for &(_, raised_on, raised) in attempt.caught.iter().filter(|caught| caught.0 == index)
            {
                paths = self.logic.or(paths, raised_on);
                exception =
                    Some(exception.map_or(raised, |other| self.choice(raised_on, raised, other)));
            }
            self.path = before;
            self.note_branch(
                Branch::to_handler(handler),
                exception.is_some(),
                handler.body,
            );
            let Some(exception) = exception else { continue };
            self.path = self.logic.lightened(paths, before);
            if let Some(target) = handler.target {
                self.assign(target, exception);
            }
            let outer = std::mem::replace(&mut self.handling, exception);
            self.block(handler.body);
            self.handling = outer;
            ends.push(self.path);
        }
        self.rejoin(before, since, &ends);
        if !finally.is_empty() {
            self.after_exits(exits, |machine| machine.block(finally));
        }
        self.finally(finally, before, since.returns != self.departures.returns);
    }

    /// Looks something up as `hasattr` does: where the lookup raises, it is absent.
    pub fn probe(&mut self, lookup: impl FnOnce(&mut Self) -> (Cond, Val<'a>)) -> (Cond, Val<'a>) {
        let (before, since) = (self.path, self.departures);
        let everything = Handler {
            catches: None,
            target: None,
            body: Block::default(),
        };
        self.attempts.push(Attempt {
            frame: self.active.frame,
            handlers: std::slice::from_ref(self.arena.alloc(everything)),
            entered_on: before,
            survives: true,
            cleans_up: false,
            risked_on: Formula::FALSE,
            raises: None,
            is_split: true,
            raised_on: Cond::NEVER,
            caught: Vec::new(),
        });
        let (mut present, value) = lookup(self);
        for (_, paths, _) in self
            .attempts
            .pop()
            .map(|probe| probe.caught)
            .unwrap_or_default()
        {
            present = if paths == before {
                Cond::NEVER
            } else {
                self.logic.and(present, !paths)
            };
        }
        (self.path, self.departures) = (before, since);
        (present, value)
    }

    /// Imports are taken to succeed, with two exceptions. Where one from a missing collection has a
    /// fallback, that is what Ansible would run. And a flag such as `HAS_LXML` may be either way.
    fn take_fallbacks(&mut self, body: Block, handlers: &[Handler]) {
        let (program, mut is_missing) = (self.program(), None);
        let expects_it = |clause| {
            let names = names(program, clause);
            names.contains(&"ImportError") || names.contains(&"ModuleNotFoundError")
        };
        for handler in handlers {
            for &stmt in program.block(handler.body) {
                let Stmt::Expr(expr) = stmt else { continue };
                let Expr::Assign { target, value } = program.expr(expr) else {
                    continue;
                };
                let Expr::Var { up: 0, slot } = program.expr(target) else {
                    continue;
                };
                let held = self.active.frame.slots[slot as usize].get();
                match (program.expr(value), self.settled(held)) {
                    (Expr::Attr(..) | Expr::Var { .. }, Val::Unknown(missing))
                        if missing.taint.has(Flags::UNRESOLVED)
                            && handler.catches.is_some_and(expects_it) =>
                    {
                        self.execute(stmt);
                    }
                    (Expr::Bool(fallback), Val::Bool(flag))
                        if fallback != flag
                            && self.imports_a_stranger(body)
                            && handler.catches.is_some_and(expects_it) =>
                    {
                        let is_missing = *is_missing
                            .get_or_insert_with(|| self.exception_test(Taint::default()));
                        self.when(Cond::both(is_missing), |machine| machine.execute(stmt));
                    }
                    _ => {}
                }
            }
        }
    }

    /// Whether a block imports a package that is neither Python's, Ansible's nor in the library.
    fn imports_a_stranger(&self, block: Block) -> bool {
        let program = self.program();
        program.block(block).iter().any(|&stmt| {
            let Stmt::Expr(expr) = stmt else { return false };
            let Expr::Assign { target, .. } = program.expr(expr) else {
                return false;
            };
            let Expr::Var { up: 0, slot } = program.expr(target) else {
                return false;
            };
            matches!(self.active.frame.slots[slot as usize].get(), Val::Unknown(package)
                if matches!(package.sort, Sort::Foreign) && !package.taint.has(Flags::UNRESOLVED))
        })
    }

    /// `except OSError: os.remove(path); module.fail_json(...)` writes before it fails.
    fn clean_up(&mut self, handler: &Handler, risked_on: Formula) {
        if risked_on == Formula::FALSE {
            return;
        }
        self.note_branch(Branch::to_handler(handler), true, handler.body);
        let raises = self.exception_test(Taint::default());
        let raised = self.logic.all(risked_on, raises);
        let paths = Cond::both(raised);
        let frame = self.active.frame;
        let variables: Vec<_> = frame.slots.iter().map(std::cell::Cell::get).collect();
        let exception = self.anything();
        let outer = std::mem::replace(&mut self.handling, exception);
        self.aside(paths, |machine| {
            if let Some(target) = handler.target {
                machine.assign(target, exception);
            }
            machine.block(handler.body);
        });
        self.handling = outer;
        // A file's variables are worked out on first use, which may just have happened.
        for (slot, value) in frame
            .slots
            .iter()
            .zip(variables)
            .filter(|_| frame.lazy.is_none())
        {
            slot.set(value);
        }
        self.trace.failures.push(Failure {
            paths: Cond::both(raises),
            is_guess: false,
        });
    }

    /// `exit_json` raises, so a `finally` or an `__exit__` runs on its paths too.
    pub(super) fn after_exits(&mut self, first_exit: usize, code: impl FnOnce(&mut Self)) {
        let exits = self.trace.exits[first_exit..].iter();
        let ended = exits.fold(Cond::NEVER, |any, exit| self.logic.or(any, exit.paths));
        if ended.check != Formula::FALSE {
            self.aside(ended, code);
        }
    }

    /// Runs code on paths whose end is settled. Only its effects count.
    fn aside(&mut self, paths: Cond, code: impl FnOnce(&mut Self)) {
        let around = (self.path, self.departures, self.active);
        let attempts = std::mem::take(&mut self.attempts);
        let (exits, stumbles) = (self.trace.exits.len(), self.trace.stumbles.len());
        let (failures, skipped) = (self.trace.failures.len(), self.trace.skipped.len());
        let disturbances = self.trace.disturbances.len();
        self.path = paths;
        code(self);
        (self.path, self.departures, self.active) = around;
        self.attempts = attempts;
        self.trace.exits.truncate(exits);
        self.trace.stumbles.truncate(stumbles);
        self.trace.skipped.truncate(skipped);
        // Effects and reads count these by their positions, which have to stay.
        for failure in &mut self.trace.failures[failures..] {
            failure.paths = Cond::NEVER;
        }
        self.trace.disturbances[disturbances..].fill(Cond::NEVER);
    }

    /// Runs the block for the paths that go on, and for those that are returning.
    fn finally(&mut self, block: Block, entered_on: Cond, has_returned: bool) {
        if block.is_empty() {
            return;
        }
        if !has_returned {
            return self.block(block);
        }
        let going_on = self.path;
        let returning = self.logic.and(entered_on, self.active.returned_on);
        self.path = self.logic.or(going_on, returning);
        self.block(block);
        self.path = self.logic.and(going_on, self.path);
    }

    /// Gives the exceptions of calls to the handlers that survive them.
    fn share_among_handlers(&mut self, attempt: &mut Attempt<'a>) {
        if attempt.raised_on.is_never() {
            return;
        }
        let surviving: Vec<_> = (0..attempt.handlers.len())
            .filter(|&index| !self.only_fails(attempt.handlers[index].body))
            .collect();
        let mut rest = attempt.raised_on;
        for (position, &index) in surviving.iter().enumerate() {
            let is_last = position + 1 == surviving.len();
            let takes = if is_last {
                Cond::ALWAYS
            } else {
                Cond::both(self.exception_test(Taint::default()))
            };
            let paths;
            (paths, rest) = self.split_of(rest, takes);
            // Nothing says what it holds, so no finding may rest on a test of its text.
            let identity = Identity::of("raised").instance(self.next_serial());
            let flags = if self.purpose == Purpose::Effects && !paths.has_both_modes() {
                Flags::LOST
            } else {
                Flags::NONE
            };
            let exception = self.data(identity, Taint::of(flags));
            attempt.caught.push((index, paths, exception));
            self.departures.raises += u32::from(position > 0);
        }
    }

    fn exception_test(&mut self, taint: Taint<'a>) -> Formula {
        self.logic.test(Test {
            taint,
            here: self.here,
            is_exception: true,
            is_common: false,
            likeness: None,
        })
    }

    /// The current operation may raise. Those paths go to the nearest handler that survives it.
    #[inline]
    pub fn may_raise(&mut self, taint: Taint<'a>) {
        for index in (0..self.attempts.len()).rev() {
            let attempt = &mut self.attempts[index];
            if attempt.cleans_up && attempt.risked_on != attempt.entered_on.check {
                attempt.risked_on = self.logic.any(attempt.risked_on, self.path.check);
            }
            if attempt.survives {
                if !attempt.is_split {
                    self.split_off_exception(index, taint);
                }
                return;
            }
        }
    }

    fn split_off_exception(&mut self, index: usize, taint: Taint<'a>) {
        let raises = self.attempts[index]
            .raises
            .unwrap_or_else(|| self.exception_test(taint));
        let (raised, going_on) = self.split(Cond::both(raises));
        if raised.check != Formula::FALSE && raised.real == Formula::FALSE
            || raised.check == Formula::FALSE && raised.real != Formula::FALSE
        {
            self.trace.raised_in_one_mode.push(self.logic.top(raises));
        }
        let earlier = self.attempts[index].raised_on;
        let raised_on = self.logic.or(earlier, raised);
        let attempt = &mut self.attempts[index];
        (attempt.raises, attempt.raised_on, attempt.is_split) =
            (Some(raises), raised_on, self.path == attempt.entered_on);
        if !raised.is_never() {
            self.departures.raises += 1;
            self.path = going_on;
        }
    }

    pub fn raise(&mut self, exception: Val<'a>) {
        self.each(exception, |machine, exception| {
            for index in (0..machine.attempts.len()).rev() {
                let Attempt {
                    frame, handlers, ..
                } = machine.attempts[index];
                let Some(position) = handlers
                    .iter()
                    .position(|handler| machine.catches(frame, handler, exception))
                else {
                    continue;
                };
                let last = frame.program().block(handlers[position].body).last();
                let Attempt {
                    survives,
                    cleans_up,
                    ..
                } = machine.attempts[index];
                if !survives && !cleans_up && !matches!(last, Some(Stmt::Raise(_))) {
                    break;
                }
                let paths = std::mem::replace(&mut machine.path, Cond::NEVER);
                machine.attempts[index]
                    .caught
                    .push((position, paths, exception));
                machine.departures.raises += 1;
                return;
            }
            machine.fail();
        });
    }

    fn catches(&mut self, frame: &'a Frame<'a>, handler: &Handler, exception: Val<'a>) -> bool {
        let Some(clause) = handler.catches else {
            return true;
        };
        let classes = self.at_definition(frame, |machine| machine.eval(clause));
        let classes = match classes {
            Val::Object(tuple) => self
                .entries(tuple)
                .iter()
                .map(|entry| entry.value)
                .collect(),
            _ => vec![classes],
        };
        let class = match exception {
            Val::Object(instance) => instance.class(),
            Val::Class(class) => Some(class),
            _ => None,
        };
        let foreign = if let Val::Unknown(unknown) = exception {
            Some(unknown)
        } else {
            class.and_then(|class| class.foreign)
        };
        classes.into_iter().any(|candidate| match candidate {
            Val::Class(candidate) => class.is_some_and(|class| class.derives_from(candidate)),
            Val::Builtin(Builtin::Exception) => true,
            Val::Unknown(candidate) => {
                foreign.is_some_and(|foreign| foreign.name == candidate.name)
            }
            _ => false,
        })
    }

    /// Raises one of Python's own errors if a handler expects it, and says whether one does.
    /// Otherwise the run goes on: what looks like a slip of the module is more often one of ours.
    pub fn raise_if_expected(&mut self, error: &'a str) -> bool {
        let is_expected = self.attempts.iter().any(|attempt| {
            attempt.handlers.iter().any(|handler| {
                let names = handler
                    .catches
                    .map(|clause| names(attempt.frame.program(), clause));
                match names {
                    Some(names) if names.contains(&error) => true,
                    Some(names) => attempt.survives && names.contains(&"Exception"),
                    None => attempt.survives,
                }
            })
        });
        if is_expected {
            let exception = Unknown {
                sort: Sort::Foreign,
                name: error,
                ..Unknown::data(Identity::of(error), Taint::default())
            };
            self.raise(self.unknown(exception));
        }
        is_expected
    }

    /// Whether a handler that lets the run go on is waiting for whatever happens.
    pub fn is_being_caught(&self) -> bool {
        self.attempts.iter().any(|attempt| {
            let catches_slips = |handler: &Handler| {
                handler.catches.is_none_or(|clause| {
                    let slips = [
                        "Exception",
                        "NameError",
                        "UnboundLocalError",
                        "AttributeError",
                        "TypeError",
                        "KeyError",
                    ];
                    names(attempt.frame.program(), clause)
                        .iter()
                        .any(|name| slips.contains(name))
                })
            };
            attempt.survives && attempt.handlers.iter().any(catches_slips)
        })
    }
}
