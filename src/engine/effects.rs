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
    fn unless_told(&self, invocation: &Invocation) -> Cond {
        let check = if invocation.taint.has(Flags::MODE) {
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

    /// Says whether what is read from the file is volatile.
    pub fn judge_open(&mut self, call: &Call, invocation: &Invocation<'a, '_>) -> bool {
        let Some(&file) = subjects(call, invocation).first() else {
            return false;
        };
        if let Some(mode) = argument(call, invocation.arguments, "mode") {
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
        self.purpose == Purpose::Facts && self.library.is_volatile_path(&self.known_text(file))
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

    /// The constant words among a call's arguments, and those of its body's `method` or `action`.
    fn told_words(&mut self, arguments: &Arguments<'a>) -> String {
        let mut words = String::new();
        for value in arguments.values() {
            for (_, case) in self.cases_on(self.path, value, false) {
                let text = match case {
                    Val::Str(_) | Val::Text(_) => self.known_text(case),
                    Val::Object(body) if body.is_keyed() => self.operation_named_in(body),
                    Val::Unknown(unknown) => self
                        .encoded
                        .get(&unknown.identity.exact)
                        .copied()
                        .map(|body| self.operation_named_in(body))
                        .unwrap_or_default(),
                    _ => continue,
                };
                words.extend([" ", &text]);
            }
        }
        words
    }

    fn operation_named_in(&mut self, body: &'a super::value::Object<'a>) -> String {
        let mut words = String::new();
        for entry in self.entries(body) {
            if entry
                .key
                .as_str()
                .is_some_and(|key| self.library.names_operation(key))
            {
                words.extend([" ", &self.known_text(entry.value)]);
            }
        }
        words
    }

    /// Where a call is given an HTTP method that writes, by method.
    fn http_methods(&mut self, arguments: &Arguments<'a>) -> Vec<(Cond, String)> {
        let mut methods = Vec::new();
        let named = arguments
            .keyed
            .iter()
            .filter(|entry| matches!(entry.key, Val::Str("method" | "http_method" | "verb")));
        let positional = arguments
            .positional
            .iter()
            .map(|&value| (Cond::ALWAYS, value));
        for (present, value) in named
            .map(|entry| (entry.present, entry.value))
            .chain(positional)
        {
            let paths = self.logic.and(self.path, present);
            for (paths, case) in self.cases_on(paths, value, true) {
                if let Some(method) = case
                    .as_str()
                    .filter(|text| self.library.http_method(text).is_some())
                {
                    methods.push((paths, method.to_uppercase()));
                }
            }
        }
        methods
    }

    fn judge_http(&mut self, invocation: &Invocation<'a, '_>, methods: Vec<(Cond, String)>) {
        let before = self.path;
        for (paths, method) in methods {
            let Some(verb) = self
                .library
                .http_method(&method)
                .filter(|verb| *verb != Verb::Reads && !paths.is_never())
            else {
                continue;
            };
            self.path = paths;
            self.record.judged_texts += 1;
            let words = self.told_words(invocation.arguments);
            let callers = self.here.calls().map(|call| call.function.name());
            match self.library.judge_request(verb, &words, callers) {
                Judgement::Reads => {}
                judgement => self.note_effect(
                    self.unless_told(invocation),
                    Certainty::of(judgement == Judgement::Writes),
                    Means::Request,
                    &format!("sends an HTTP {method} request"),
                ),
            }
        }
        self.path = before;
    }

    pub fn request(
        &mut self,
        method: Option<&str>,
        invocation: &Invocation<'a, '_>,
        sort: Sort<'a>,
    ) -> Val<'a> {
        let Invocation {
            callee,
            arguments,
            identity,
            taint,
        } = *invocation;
        let mut methods = match method {
            Some(method) => vec![(self.path, method.to_owned())],
            None => self.http_methods(arguments),
        };
        if methods.is_empty() {
            match (arguments.named("method"), arguments.named("data")) {
                (None | Some(Val::None), Some(body)) => {
                    let has_body = self.truth(body);
                    methods.push((self.logic.and(self.path, has_body), "POST".to_owned()));
                }
                (None | Some(Val::None), None) => {}
                _ => self.note_gap("an HTTP request whose method is not known", ""),
            }
        }
        self.judge_http(invocation, methods);

        let asked = self.question_asked(taint);
        let mut gained = Flags::NONE;
        if self.purpose == Purpose::Effects {
            gained = Flags::ANONYMOUS;
        } else if !callee.taint.has(Flags::HOST | Flags::EXTERNAL) {
            let words = self.told_words(arguments);
            let names_subject = taint.has(Flags::CONNECTION) || asked.options != 0;
            gained = match self.library.is_local_address(&words) {
                true => Flags::HOST,
                false if names_subject => Flags::EXTERNAL,
                false => Flags::ANONYMOUS,
            };
        }
        let asked = if gained == Flags::NONE || self.purpose == Purpose::Effects {
            asked
        } else {
            asked.without(Flags::ORIGINS)
        };
        let taint = self.through(asked, Passage::Call(callee.name), gained);
        self.observed(Unknown {
            sort,
            name: callee.name,
            ..Unknown::data(identity, taint)
        })
    }

    pub fn judge_query(&mut self, invocation: &Invocation<'a, '_>) {
        let Some(query) = invocation.arguments.values().next() else {
            return;
        };
        let query = self.map(query, |machine, query| match query {
            Val::Object(list) if !list.is_keyed() => machine.item(query, Val::Int(0)),
            _ => query,
        });
        self.record.judged_texts += 1;
        let spellings = self.spellings(query);
        let mut is_known = false;
        for (paths, text) in &spellings.ways {
            let Some((verb, statement)) = self.library.judge_sql(text) else {
                continue;
            };
            is_known = true;
            let is_control = matches!(&*statement, "ROLLBACK" | "COMMIT");
            let check = if is_control {
                self.path.check
            } else {
                self.unless_told(invocation).check
            };
            let paths = Cond {
                check: self.logic.all(paths.check, check),
                ..*paths
            };
            match &*statement {
                "ROLLBACK" => self.record.rollbacks.push(paths),
                "COMMIT" => self.record.commits.push(paths),
                _ => {}
            }
            if verb != Verb::Reads && !invocation.callee.taint.has(Flags::TEMPORARY) {
                self.note_effect(
                    paths,
                    Certainty::of(verb == Verb::Writes),
                    Means::Statement,
                    &format!("runs the SQL statement `{statement}`"),
                );
            }
        }
        if !is_known && spellings.ways.iter().any(|way| way.1.starts_with(HOLE)) {
            self.note_gap(
                "a statement that is put together at run time, given to",
                invocation.callee.name,
            );
        } else if !is_known {
            self.judge_remote_call(invocation, true);
        }
    }

    /// A method of a client, or of what one returned, goes by the conventions of its name.
    pub fn judge_remote_call(&mut self, invocation: &Invocation<'a, '_>, is_client: bool) {
        let (library, name) = (self.library, invocation.callee.name);
        if invocation
            .callee
            .parent
            .is_some_and(|receiver| library.makes_a_handle(receiver.name))
        {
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
        let Some(operation @ (Val::Str(_) | Val::Text(_) | Val::Choice(_))) =
            invocation.arguments.values().next()
        else {
            return self.note_gap("the call", name);
        };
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
