//! Judges each call with its own arguments: does it change the target?

use super::calls::Arguments;
use super::foreign::{Invocation, origin_flags};
use super::logic::{Cond, Formula};
use super::machine::{Machine, Purpose};
use super::options::bit;
use super::record::{Certainty, Means};
use super::taint::{Flags, Passage, Taint};
use super::value::{Identity, Sort, Unknown, Val};
use crate::library::{Call, Does, HOLE, Judgement, Origin, Verb};
use crate::syntax::ir::Container;

/// The argument for a parameter of a described call.
fn argument<'a>(call: &Call, arguments: &Arguments<'a>, name: &str) -> Option<Val<'a>> {
    let position = call
        .parameters
        .iter()
        .position(|parameter| parameter == name);
    arguments.named(name).or_else(|| arguments.at(position?))
}

/// What a described call acts on: the parameters that the data names, or else its first argument.
pub fn subjects<'a>(call: &Call, invocation: &Invocation<'a, '_>) -> Vec<Val<'a>> {
    let Invocation {
        callee, arguments, ..
    } = *invocation;
    let named = |name: &String| match name.as_str() {
        "self" => callee.parent.map(Val::Unknown),
        name => argument(call, arguments, name),
    };
    match (&call.on[..], call.parameters.first()) {
        ([], Some(first)) => named(first).into_iter().collect(),
        ([], None) => arguments.values().take(1).collect(),
        (names, _) => names.iter().filter_map(named).collect(),
    }
}

impl<'a> Machine<'a> {
    /// The current paths, less check mode where the call is told of it.
    pub fn unless_told(&self, invocation: &Invocation) -> Cond {
        let check = if invocation.is_told {
            Formula::FALSE
        } else {
            self.path.check
        };
        Cond { check, ..self.path }
    }

    /// The current paths on which a file outlives the run and is no log.
    fn where_lasting(&mut self, file: Val<'a>) -> Cond {
        if self
            .here
            .calls()
            .filter(|call| !self.library.is_model(call.function.outer.program()))
            .take(2)
            .any(|call| {
                let class = call.receiver.class();
                self.library.is_about_logging(call.function.name())
                    || class.is_some_and(|class| self.library.is_about_own_log(class.name))
            })
        {
            return Cond::NEVER;
        }
        let lasting = self.ask(file, |machine, file| {
            let (taint, text) = (machine.taint(file), machine.known_text(file));
            let mut options = machine
                .options
                .iter()
                .enumerate()
                .filter(|(index, _)| taint.options & bit(*index) != 0);
            let is_log = options.any(|(_, option)| machine.library.is_about_logging(option.name));
            let is_file = !matches!(file, Val::None | Val::Unbound | Val::Int(_));
            Cond::of(
                is_file
                    && !is_log
                    && !taint.has(Flags::TEMPORARY | Flags::LOST)
                    && !machine.library.is_scratch_path(&text),
            )
        });
        let lasting = self.logic.and(self.path, lasting);
        // Check mode may have a copy of its own to work on.
        let is_another =
            file.is_modal() && self.path.has_both_modes() && self.taint(file).has(Flags::MODE);
        if is_another {
            Cond {
                check: Formula::FALSE,
                ..lasting
            }
        } else {
            lasting
        }
    }

    /// Gives the flags that the open file gains.
    pub fn judge_open(&mut self, call: &Call, invocation: &Invocation<'a, '_>) -> Flags {
        let Some(&file) = subjects(call, invocation).first() else {
            return Flags::NONE;
        };
        let mut gained = Flags::NONE;
        if let Some(mode) = argument(call, invocation.arguments, "mode") {
            if mode
                .as_str()
                .is_some_and(|mode| mode.starts_with('r') && mode.contains('+'))
                && !self.where_lasting(file).is_never()
            {
                gained = Flags::WRITING;
            }
            let writes = self.ask(mode, |machine, mode| match mode {
                Val::Str(_) | Val::Text(_) => Cond::of(mode.prefix().contains(['w', 'a', 'x'])),
                _ => machine.mentions_flag(mode),
            });
            self.when(writes, |machine| {
                let lasting = machine.where_lasting(file);
                machine.note_effect(
                    lasting,
                    Certainty::Sure,
                    Means::Open,
                    "opens a file for writing",
                );
            });
        }
        let is_volatile =
            self.purpose == Purpose::Facts && self.library.is_volatile_path(&self.known_text(file));
        gained | origin_flags(None, is_volatile)
    }

    pub fn test_existence(
        &mut self,
        invocation: &Invocation<'a, '_>,
        plain: Unknown<'a>,
    ) -> Val<'a> {
        let taint = self.through(
            plain.taint.without(Flags::TEMPORARY),
            Passage::Call(plain.name),
            Flags::HOST,
        );
        let mut answer = self.observed(Unknown { taint, ..plain });
        let Some(path) = invocation
            .arguments
            .at(0)
            .filter(|_| self.purpose == Purpose::Effects)
        else {
            return answer;
        };
        let lies_inside = |mut inner: Val<'a>| {
            while let Val::Text(&(start, end)) = inner {
                if start.is(path) {
                    return end.prefix().starts_with('/');
                }
                inner = start;
            }
            false
        };
        if let Some(&(_, found)) = self
            .record
            .looked_for
            .iter()
            .rev()
            .find(|earlier| lies_inside(earlier.0))
        {
            let is_found = self.truth(found);
            answer = self.choice(is_found, Val::Bool(true), answer);
        }
        self.record.looked_for.push((path, answer));
        answer
    }

    /// The flags of `os.open` write if they are made from one that the library marks.
    fn mentions_flag(&mut self, flags: Val<'a>) -> Cond {
        Cond::of(self.taint(flags).has(Flags::WRITING))
    }

    pub fn judge_write(&mut self, call: &'a Call, invocation: &Invocation<'a, '_>) {
        let mut paths = if call.files {
            Cond::NEVER
        } else {
            self.unless_told(invocation)
        };
        for file in subjects(call, invocation)
            .into_iter()
            .filter(|_| call.files)
        {
            let lasting = self.where_lasting(file);
            paths = self.logic.or(paths, lasting);
        }
        if call.honours_check_mode {
            paths.check = Formula::FALSE;
        }
        let callee = invocation.callee;
        let name = match (callee.sort, callee.parent) {
            (Sort::Library(node), _) if node.path().split('.').count() <= 2 => {
                node.path().trim_start_matches("builtins.")
            }
            _ => callee.name,
        };
        let certainty = match callee.sort {
            Sort::Client | Sort::Reply if call.does == Does::Write && !call.files => {
                Certainty::Named
            }
            _ => Certainty::of(call.does == Does::Write),
        };
        self.note_call(paths, certainty, name);
    }

    pub fn run_command(
        &mut self,
        call: &'a Call,
        invocation: &Invocation<'a, '_>,
        plain: Unknown<'a>,
    ) -> Val<'a> {
        let (mut gained, mut writes) = (
            origin_flags(call.origin.or(Some(Origin::Host)), call.volatile),
            false,
        );
        let command = subjects(call, invocation)
            .first()
            .copied()
            .unwrap_or(Val::Unbound);
        let in_scratch = invocation
            .arguments
            .named("cwd")
            .is_some_and(|folder| self.taint(folder).has(Flags::TEMPORARY));
        self.record.judged_texts += 1;
        let spellings = self.command_spellings(command);
        let others = invocation
            .arguments
            .keyed
            .iter()
            .map(|entry| entry.value)
            .filter(|value| !value.is(command));
        let is_told = self.sources(Identity::of(0), others).1.has(Flags::MODE);
        let mut found: Vec<(Cond, bool, String)> = Vec::new();
        for (paths, line) in &spellings.ways {
            let ran = self.library.judge_command(line, in_scratch);
            gained = gained | origin_flags(ran.origin, ran.is_volatile);
            match ran.judgement {
                Judgement::Reads => {}
                Judgement::Unknown => {
                    let before = std::mem::replace(&mut self.path, *paths);
                    match ran.name.as_str() {
                        "" => self.note_gap("a command that is put together at run time", ""),
                        name => self.note_gap("the command", self.arena.alloc_str(name)),
                    }
                    self.path = before;
                }
                Judgement::Writes | Judgement::MayWrite => {
                    let is_sure = ran.judgement == Judgement::Writes && !spellings.is_cut;
                    match found
                        .iter_mut()
                        .find(|earlier| (earlier.1, &earlier.2) == (is_sure, &ran.name))
                    {
                        Some(earlier) => earlier.0 = self.logic.or(earlier.0, *paths),
                        None => found.push((*paths, is_sure, ran.name)),
                    }
                }
            }
        }
        // Where the program may also be one that is not known, the known one speaks for both.
        let names: Vec<_> = found.iter().map(|found| found.2.clone()).collect();
        found.retain(|found| {
            !names.iter().any(|name| {
                name.strip_suffix(&found.2)
                    .is_some_and(|program| program.ends_with(' '))
            })
        });
        for (mut paths, is_sure, name) in found {
            writes = true;
            paths.check = if is_told {
                Formula::FALSE
            } else {
                self.logic.all(paths.check, !spellings.differs_by_mode)
            };
            self.note_effect(
                paths,
                Certainty::of(is_sure),
                Means::Command,
                &format!("runs `{name}`"),
            );
        }
        let mut taint = plain.taint.without(Flags::TEMPORARY);
        if let Some(environment) = self.environment.filter(|_| self.purpose == Purpose::Facts) {
            let set = self.taint(Val::Object(environment));
            let set = self.question_asked(set.only(Flags::NONE));
            taint = self.join(taint, set);
        }
        let connects =
            taint.options & self.roles.secret != 0 || Taint::of(gained).has(Flags::EXTERNAL);
        taint = if connects {
            self.question_asked(taint)
        } else {
            taint.without_options(self.roles.tuning)
        };
        if writes {
            return self.outcome(Unknown { taint, ..plain }, gained);
        }
        let taint = self.through(taint, Passage::Call(plain.name), gained);
        self.observed(Unknown { taint, ..plain })
    }

    fn is_about_a_handle(&self, invocation: &Invocation) -> bool {
        invocation
            .callee
            .parent
            .is_some_and(|receiver| self.library.makes_a_handle(receiver.name))
    }

    /// A method of a client, or of what one returned, goes by the conventions of its name.
    pub fn judge_remote_call(&mut self, invocation: &Invocation<'a, '_>, is_client: bool) {
        let (library, name) = (self.library, invocation.callee.name);
        if self.is_about_a_handle(invocation) {
            return;
        }
        let mut methods = self.http_methods(invocation.arguments);
        if library.http_method(name).is_some()
            && is_client
            && (name != "delete"
                || invocation
                    .arguments
                    .values()
                    .any(|value| matches!(value, Val::Text(_))))
        {
            methods.push((self.path, name.to_uppercase()));
        }
        if !methods.is_empty() {
            return self.judge_http(invocation, methods);
        }
        match library
            .judge_name(name)
            .filter(|_| !library.is_dispatcher(name))
        {
            Some(Verb::Reads) => {}
            Some(verb) => self.note_call(
                self.unless_told(invocation),
                if verb == Verb::Writes && is_client {
                    Certainty::Named
                } else {
                    Certainty::Suspected
                },
                name,
            ),
            None => self.judge_dispatch(invocation),
        }
    }

    /// `client.call("create_volume", ...)` and `connection.send("no shutdown")` name what they do.
    fn judge_dispatch(&mut self, invocation: &Invocation<'a, '_>) {
        let name = invocation.callee.name;
        if self.library.is_dispatcher(name)
            && let Some((verb, operation)) = self.writing_operation(invocation.arguments)
        {
            self.record.judged_texts += 1;
            let action = format!("calls `{name}` with `{operation}`");
            return self.note_effect(
                self.unless_told(invocation),
                if verb == Verb::Writes {
                    Certainty::Named
                } else {
                    Certainty::Suspected
                },
                Means::Request,
                &action,
            );
        }
        let operation = match invocation.arguments.values().next() {
            // Of several commands, the first may open a session that holds back the rest.
            Some(Val::Object(list))
                if list.is(Container::List)
                    && self.library.is_dispatcher(name)
                    && self.length(list) == 1 =>
            {
                self.any_member(list)
            }
            operation => operation.unwrap_or(Val::None),
        };
        if !matches!(operation, Val::Str(_) | Val::Text(_) | Val::Choice(_)) {
            return self.note_gap("the call", name);
        }
        self.record.judged_texts += 1;
        for (paths, text) in self.spellings(operation).ways {
            let before = std::mem::replace(&mut self.path, paths);
            let operation = text.split_whitespace().next().unwrap_or_default();
            match self.library.judge_name(operation) {
                Some(Verb::Reads) => {}
                Some(_) => self.note_effect(
                    self.unless_told(invocation),
                    Certainty::Suspected,
                    Means::Call,
                    &format!("calls `{name}` with `{}`", operation.replace(HOLE, "…")),
                ),
                None => self.note_gap("the call", name),
            }
            self.path = before;
        }
    }

    /// An unknown call is never by itself a write.
    pub fn judge_foreign_call(&mut self, invocation: &Invocation<'a, '_>) {
        let name = invocation.callee.name;
        match self.library.judge_name(name) {
            Some(Verb::Reads) => {}
            _ if self.is_about_a_handle(invocation) => {}
            Some(Verb::Writes) if invocation.taint.has(Flags::CONNECTION | Flags::EXTERNAL) => {
                self.note_call(self.unless_told(invocation), Certainty::Suspected, name);
            }
            _ if name.is_empty() => {
                self.note_gap("a call of something that is picked at run time", "")
            }
            _ => self.note_gap("the call", name),
        }
    }
}
