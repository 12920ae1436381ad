//! How Ansible runs a module: where it starts, declares check mode and ends.

use crate::engine::domain::{Arguments, Flags, Frame, Identity, Intrinsic, Site, Taint, Val};
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::Machine;
use crate::engine::subject::File;
use crate::engine::trace::{Declaration, Exit, Halt};
use crate::engine::triage::may_return_facts;
use crate::library::OptionRole;
use crate::syntax::ir::Container;

impl<'a> Machine<'a> {
    /// Runs the action plugin, or else the module.
    pub fn run_task(&mut self) {
        if let Some(action) = self.subject.action
            && self.run_action(action)
        {
            return;
        }
        // An action plugin that is named by its path may lie anywhere.
        if let Some(code) = self.subject.code
            && !(code.program.defines("ActionModule") && self.run_action(code))
        {
            self.run_main(Frame::of_file(self.arena, code));
        }
    }

    /// Says whether the plugin could be run.
    fn run_action(&mut self, action: File<'a>) -> bool {
        let frame = self.file_frame(action);
        let plugin = self.global(frame, "ActionModule");
        let missing = match plugin {
            Val::Class(class) => class
                .foreign
                .filter(|base| base.taint.has(Flags::UNRESOLVED)),
            Val::Unknown(unknown) => Some(unknown),
            _ => None,
        };
        if let Some(missing) = missing {
            self.note_unresolved(missing);
            self.trace.is_entry_lost = true;
            return false;
        }
        self.active.frame = frame;
        let plugin = self.call_with(plugin, &[]);
        let run = self.attribute(plugin, "run");
        let variables = self.call_intrinsic(Intrinsic::Variables, &Arguments::default());
        let mut arguments = Arguments::default();
        arguments
            .keyed
            .push(self.entry(Val::Str("task_vars"), variables));
        let result = self.call(run, &arguments);
        if let Val::Bound(&(Val::Function(run), _)) = run {
            self.here.site = Site {
                program: run.outer.program(),
                expr: run.outer.program().last_return(run.scope),
            };
        }
        self.exit(result);
        true
    }

    /// Without support, Ansible skips the task here in check mode.
    pub fn declare(&mut self, supports: Val<'a>, is_action: bool) {
        self.trace.has_started |= !is_action;
        let is_known = self.cases(supports).iter().all(|case| case.1.is_constant());
        let supports = if is_known {
            self.truth(supports)
        } else {
            Cond::NEVER
        };
        let check = self.logic.all(self.path.check, supports.check);
        if self.given.is_none() && self.path.check != Formula::FALSE {
            let supports = is_known.then_some(check != Formula::FALSE);
            self.trace.declarations.push(Declaration {
                here: self.here,
                supports,
                is_action,
            });
        }
        if check == self.path.check || self.subject.promises_to_read && self.given.is_none() {
            return;
        }
        self.departures.exits += 1;
        self.has_check_mode &= (self.path.check, check) != (Formula::TRUE, Formula::FALSE);
        self.path.check = check;
        let is_only_path = self
            .trace
            .declarations
            .iter()
            .all(|declaration| declaration.supports != Some(true) || declaration.is_action);
        if check == Formula::FALSE
            && self.given.is_none()
            && !self.subject.questions.whole_run
            && self.triages
            && is_only_path
            && !self.needs_real_run()
        {
            self.trace.halted = Some((Halt::Triage, self.here));
        }
    }

    fn needs_real_run(&mut self) -> bool {
        let library = self.library;
        let sounds_like_reading = |choice: &Val| {
            choice
                .as_str()
                .is_some_and(|choice| library.is_reading_choice(choice))
        };
        (0..self.options.len()).any(|index| {
            self.declared_choices(index)
                .is_some_and(|choices| choices.iter().any(sounds_like_reading))
        }) || may_return_facts(self.subject, self.programs)
    }

    pub fn exit(&mut self, result: Val<'a>) {
        if self.path.is_never() {
            return;
        }
        let Val::Object(result) = self.copy_as(Container::Dict, result) else {
            return;
        };
        let field = |machine: &mut Self, name| {
            let entry = machine
                .entries(result)
                .into_iter()
                .find(|entry| entry.key.as_str() == Some(name));
            entry.map_or(Cond::NEVER, |entry| {
                let mut is_true = Cond::NEVER;
                machine.when(entry.present, |machine| {
                    is_true = machine.truth(entry.value)
                });
                machine.logic.and(entry.present, is_true)
            })
        };
        let endings = ["failed", "skipped", "unreachable"].map(|name| field(self, name));
        let unsuccessful =
            (endings.into_iter()).fold(Cond::NEVER, |any, one| self.logic.or(any, one));
        if !unsuccessful.is_never() {
            self.trace.usage.failed_results.push(Val::Object(result));
        }
        self.when(unsuccessful, Self::fail);
        if self.path.is_never() {
            return;
        }
        if let Some((earlier, earlier_on)) = self.relayed {
            let merged = if earlier_on.is_never() {
                Val::Object(result)
            } else {
                self.choice(self.path, Val::Object(result), earlier)
            };
            self.relayed = Some((merged, self.logic.or(earlier_on, self.path)));
            if self.given.is_none() {
                self.trace.relayed_exits.push((self.here, self.path));
            }
        } else {
            let changed = field(self, "changed");
            self.trace.exits.push(Exit {
                here: self.here,
                paths: self.path,
                result,
                changed,
            });
        }
        self.departures.exits += 1;
        self.path = Cond::NEVER;
    }

    pub fn run_module(&mut self, name: Val<'a>, arguments: Val<'a>) -> Val<'a> {
        let own = self.subject.short_name();
        let is_own = |name: Val| {
            name.as_str().map_or(matches!(name, Val::None), |name| {
                name.rsplit('.').next() == Some(own)
            })
        };
        let cases = self.narrowed(name).unwrap_or_else(|| self.cases(name));
        let (ours, others): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| is_own(case.1));
        self.trace.addresses_inventory_host |=
            !ours.is_empty() && self.names_inventory_host(arguments);
        let on_own = ours
            .iter()
            .fold(Cond::NEVER, |any, case| self.logic.or(any, case.0));
        self.either(
            if others.is_empty() {
                Cond::ALWAYS
            } else {
                on_own
            },
            |machine| machine.run_remote(machine.subject.code, None),
            |machine| {
                let only = if let [(_, Val::Str(name))] = others[..] {
                    machine.programs.module(name)
                } else {
                    None
                };
                machine.run_remote(only, Some(arguments))
            },
        )
    }

    /// Whether an address among the arguments is `task_vars["ansible_host"]`, or the like.
    fn names_inventory_host(&mut self, arguments: Val<'a>) -> bool {
        let Val::Object(arguments) = self.settled(arguments) else {
            return false;
        };
        let is_host = |value: Val| {
            matches!(value, Val::Unknown(variable) if variable.taint.has(Flags::CONTROLLER)
                && matches!(variable.name, "ansible_host" | "inventory_hostname"))
        };
        self.entries(arguments).into_iter().any(|entry| {
            let role = entry
                .key
                .as_str()
                .map(|name| self.library.option_role(name));
            matches!(role, Some(OptionRole::Address))
                && self
                    .cases_on(self.path, entry.value, false)
                    .iter()
                    .any(|case| is_host(case.1))
        })
    }

    fn run_remote(&mut self, code: Option<File<'a>>, given: Option<Val<'a>>) -> Val<'a> {
        let is_running = self.relayed.is_some();
        let Some(code) = code.filter(|code| !is_running && code.program.has_code()) else {
            self.note_gap("another module that the action plugin runs", "");
            let identity = Identity::of("module").instance(self.next_serial());
            return self.data(
                identity,
                Taint::of(Flags::RELAYED | Flags::HOST | Flags::MODE),
            );
        };
        // The module is another process, with its own files and handlers.
        let around = (
            std::mem::take(&mut self.files),
            std::mem::take(&mut self.packages),
            std::mem::take(&mut self.attempts),
        );
        let (here, before, since) = (self.here, self.path, self.departures);
        (self.relayed, self.given) = (Some((Val::None, Cond::NEVER)), given);
        self.run_main(Frame::of_file(self.arena, code));
        let (result, returned_on) = self.relayed.take().unwrap_or((Val::None, Cond::NEVER));
        (self.files, self.packages, self.attempts) = around;
        (self.here, self.given) = (here, None);
        self.departures.exits += 1;
        self.rejoin(before, since, &[returned_on]);
        result
    }
}
