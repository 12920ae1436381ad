//! Judges an HTTP request by its method, its address and what was asked before.

use super::dispatch::Invocation;
use super::files::argument;
use super::ruling::Deed;
use crate::behaviour::GapKind;
use crate::engine::domain::{
    Arguments, Call, Flags, Identity, Object, Passage, Sort, Unknown, Val,
};
use crate::engine::limits;
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::{Machine, Purpose};
use crate::engine::trace::Unfollowed;
use crate::library::{HOLE, Ruling, Verb};

/// The names under which functions take an HTTP method.
const METHOD: [&str; 3] = ["method", "http_method", "verb"];

fn takes_a_method(call: &Call) -> bool {
    let (scope, program) = (call.function.scope, call.function.outer.program());
    let mut parameters = scope.slots.iter().take(scope.parameters.len());
    parameters.any(|&name| METHOD.contains(&program.text(name)))
}

impl<'a> Machine<'a> {
    /// The constant words among a call's arguments, and those of its body's `method` or `action`.
    fn told_words(&mut self, arguments: &Arguments<'a>) -> String {
        let mut words = String::new();
        for value in arguments.values() {
            for (_, case) in self.cases_on(self.path, value, false) {
                let text = match case {
                    Val::Str(text) => text.to_owned(),
                    Val::Text(_) => {
                        let ways = self.spellings(case).ways.into_iter();
                        ways.map(|way| way.1).collect::<Vec<_>>().join(" ")
                    }
                    _ => self.operation_named_in(case),
                };
                words.extend([" ", &text]);
            }
        }
        words
    }

    /// The operation that a call's body names, as JSON-RPC's `method` does, unless it reads.
    pub fn writing_operation(&mut self, arguments: &Arguments<'a>) -> Option<(Verb, String)> {
        arguments.values().find_map(|body| {
            let body = self.settled(body);
            let named = self.operation_named_in(body);
            let operation = named.trim();
            let verb = self
                .library
                .judge_operation(operation)
                .filter(|_| !operation.contains(' '))?;
            (verb != Verb::Reads).then(|| (verb, operation.replace(HOLE, "…")))
        })
    }

    /// The dictionary that a body is, or was encoded from.
    fn fields_of(&self, body: Val<'a>) -> Option<&'a Object<'a>> {
        match body {
            Val::Object(body) if body.is_keyed() => Some(body),
            Val::Unknown(text) => self.encoded.get(&text.identity.exact).copied(),
            _ => None,
        }
    }

    /// OAuth 2 (RFC 6749) asks for an access token with a body that has a `grant_type`.
    fn asks_for_a_token(&mut self, arguments: &Arguments<'a>) -> bool {
        arguments.values().any(|body| {
            let body = self.settled(body);
            let entries = self.fields_of(body).map(|fields| self.entries(fields));
            let mut keys = entries.iter().flatten().map(|entry| entry.key.as_str());
            body.prefix().starts_with("grant_type=") || keys.any(|key| key == Some("grant_type"))
        })
    }

    fn operation_named_in(&mut self, body: Val<'a>) -> String {
        let mut words = String::new();
        let Some(body) = self.fields_of(body) else {
            return words;
        };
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

    /// Where a call's first argument describes requests that all read, as in
    /// `edit_config([{"method": "get", "path": "data/vlans"}])`.
    pub fn where_it_only_fetches(&mut self, arguments: &Arguments<'a>) -> Cond {
        let requests = arguments.values().next().unwrap_or(Val::None);
        self.ask(requests, |machine, requests| match requests {
            Val::Object(list) if !list.is_keyed() && !requests.is_empty_container() => machine
                .entries(list)
                .iter()
                .fold(Cond::ALWAYS, |all, member| {
                    let fetches = machine.ask(member.value, Self::where_it_fetches);
                    let is_harmless = machine.logic.or(fetches, !member.present);
                    machine.logic.and(all, is_harmless)
                }),
            request => machine.where_it_fetches(request),
        })
    }

    fn where_it_fetches(&mut self, request: Val<'a>) -> Cond {
        let Some(fields) = self.fields_of(request) else {
            return Cond::NEVER;
        };
        let (present, method) = self.find(fields, Val::Str("method"));
        let reads = self.ask(method, |machine, method| {
            let verb = method
                .as_str()
                .and_then(|text| machine.library.http_method(text));
            Cond::of(verb == Some(Verb::Reads))
        });
        self.logic.and(present, reads)
    }

    /// Where a call is given an HTTP method that writes, by method.
    pub fn http_methods(&mut self, arguments: &Arguments<'a>) -> Vec<(Cond, String)> {
        let mut methods = Vec::new();
        let named = arguments.keyed.iter().filter(|entry| {
            entry
                .key
                .as_str()
                .is_some_and(|name| METHOD.contains(&name))
        });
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

    /// `is_http` says that the library vouches for the protocol. A client's `put` may be SFTP's.
    pub fn judge_http(
        &mut self,
        invocation: &Invocation<'a, '_>,
        methods: Vec<(Cond, String)>,
        is_http: bool,
    ) {
        let (before, name) = (self.path, invocation.callee.name);
        for (paths, method) in methods.iter().filter(|method| !method.0.is_never()) {
            self.path = *paths;
            let mut ruling = match self.library.http_method(method) {
                Some(Verb::Reads) => self.judge_fetch(invocation.arguments),
                verb => self.judge_sending(invocation.arguments, method, verb),
            };
            if !is_http {
                ruling = ruling.and(Ruling::READS_BY_NAME);
            }
            let deed = match !is_http && name.eq_ignore_ascii_case(method) {
                true => Deed::NamedRequest(name),
                false => Deed::Request(method),
            };
            self.note_invoked(invocation, *paths, ruling, deed);
        }
        self.path = before;
    }

    fn address_among(&self, arguments: &Arguments<'a>) -> Option<Val<'a>> {
        arguments.values().find(|value| {
            matches!(value, Val::Text(_) | Val::Choice(_))
                || value
                    .as_str()
                    .is_some_and(|text| self.library.http_method(text).is_none())
        })
    }

    /// Check mode fetches the address of a PUT that it has skipped. If that PUT creates, the
    /// service answers 404, but nothing in the module says whether it creates or replaces.
    fn note_read_back(&mut self, address: Val<'a>) {
        if self.trace.skipped_puts.is_empty() || !self.attempts.is_empty() {
            return;
        }
        let identity = self.sources(Identity::of(0), [address]).0;
        let puts = self
            .trace
            .skipped_puts
            .iter()
            .filter(|put| put.0 == identity.exact);
        let skipped = self.logic.any_of(puts.map(|put| put.1));
        let real = self.logic.all(self.path.check, skipped);
        if real != Formula::FALSE {
            // The gap is about a crash, so it must not count as a possible write of check mode.
            self.trace.gaps.push(Unfollowed {
                kind: GapKind::OpenQuestion,
                paths: Cond {
                    check: Formula::FALSE,
                    real,
                },
                here: self.here,
                phrase: "whether the service has what check mode reads back after a skipped PUT",
                name: "",
            });
        }
    }

    fn judge_fetch(&mut self, arguments: &Arguments<'a>) -> Ruling {
        let Some(address) = self.address_among(arguments) else {
            return Ruling::READS;
        };
        self.note_read_back(address);
        self.trace.fetched.push(address);
        let text = self.known_text(address);
        self.library.judge_fetch(&text)
    }

    fn judge_sending(
        &mut self,
        arguments: &Arguments<'a>,
        method: &str,
        verb: Option<Verb>,
    ) -> Ruling {
        self.trace.judged_texts += 1;
        if method == "PUT"
            && self.path.check == Formula::FALSE
            && let Some(address) = self.address_among(arguments)
        {
            let identity = self.sources(Identity::of(0), [address]).0;
            self.trace
                .skipped_puts
                .push((identity.exact, self.path.real));
        }
        if method == "POST" && self.asks_for_a_token(arguments) {
            return Ruling::READS;
        }
        let words = self.told_words(arguments);
        let operation = match verb {
            Some(Verb::MayWrite) => self.writing_operation(arguments).map(|named| named.0),
            _ => None,
        };
        // A function that is given the method sends any request, even if it is called `fetch`.
        let callers = self.here.calls().filter(|call| !takes_a_method(call));
        let callers = callers.map(|call| call.function.name());
        match self
            .library
            .judge_request(method, &words, operation, callers)
        {
            Ruling::MAY_WRITE if self.adds_to_what_was_fetched(&words) => Ruling::WRITES_BY_NAME,
            ruling => ruling,
        }
    }

    /// A POST to a list that the module has looked into adds to that list.
    fn adds_to_what_was_fetched(&mut self, told: &str) -> bool {
        let Some(list) = self.library.list_addressed(told) else {
            return false;
        };
        (0..self.trace.fetched.len())
            .rev()
            .take(limits::FETCHES)
            .any(|index| {
                let address = self.known_text(self.trace.fetched[index]);
                self.library.looks_into(&address, list)
            })
    }

    /// The method on each current path. Without one, a request is a POST if it has a body.
    fn methods_of_request(&mut self, invocation: &Invocation<'a, '_>) -> Vec<(Cond, String)> {
        let (call, arguments) = (invocation.described, invocation.arguments);
        let given = |name| call.and_then(|call| argument(call, arguments, name));
        let mut methods = Vec::new();
        let method = given("method").unwrap_or(Val::None);
        for (paths, case) in self.cases_on(self.path, method, true) {
            match case {
                Val::Str(text) if self.library.http_method(text).is_some() => {
                    methods.push((paths, text.to_uppercase()));
                }
                Val::None | Val::Unbound => {
                    let has_body = given("data").map_or(Cond::NEVER, |body| self.truth(body));
                    let (posts, gets) = self.split_of(paths, has_body);
                    methods.extend([(posts, "POST".to_owned()), (gets, "GET".to_owned())]);
                }
                _ => {
                    let before = std::mem::replace(&mut self.path, paths);
                    self.note_gap("an HTTP request whose method is not known", "");
                    self.path = before;
                }
            }
        }
        methods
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
            ..
        } = *invocation;
        let methods = match method {
            Some(method) => vec![(self.path, method.to_owned())],
            None => self.methods_of_request(invocation),
        };
        self.judge_http(invocation, methods, true);

        let asked = self.question_asked(taint);
        let mut gained = Flags::NONE;
        if self.purpose == Purpose::Effects {
            gained = Flags::ANONYMOUS;
        } else if !callee.taint.has(Flags::HOST | Flags::EXTERNAL) {
            let words = self.told_words(arguments);
            let names_subject = taint.has(Flags::CONNECTION) || !asked.options.is_empty();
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
}
