//! Judges the calls that the library does not describe, by the conventions of naming.

use super::dispatch::Invocation;
use super::ruling::Deed;
use crate::behaviour::GapKind;
use crate::engine::domain::{Arguments, Flags, Sort, Unknown, Val};
use crate::engine::logic::Formula;
use crate::engine::machine::Machine;
use crate::engine::trace::{Ending, Means};
use crate::library::{HOLE, Ruling, Verb};
use crate::syntax::ir::Container;

impl<'a> Machine<'a> {
    /// A capital letter is taken to mean a class, unless the name is an order such as `DeleteDisk`.
    pub fn judge_constructor(&mut self, name: &str) {
        let ruling = match self.library.judge_name(name) {
            Some(Verb::Writes) if self.library.starts_with_writing_verb(name) => Ruling::UNKNOWN,
            _ => Ruling::READS_BY_NAME,
        };
        self.note_ruling(self.path, ruling, Deed::Call(name));
    }

    /// Whether a call such as `x.update(...)` is taken for the method of a dictionary, list or file.
    /// What an SDK gave may be one, or a remote object with a method of the same name.
    pub fn passes_for_data_method(
        &mut self,
        callee: &'a Unknown<'a>,
        arguments: &Arguments<'a>,
    ) -> bool {
        let is_from_an_sdk = |value: &Unknown| matches!(value.sort, Sort::Reply | Sort::Foreign);
        let is_from_an_sdk = callee.parent.is_some_and(is_from_an_sdk);
        // `sorted(replies)[0]` is no longer known to be a reply.
        let may_be = is_from_an_sdk
            || callee
                .taint
                .has(Flags::FOREIGN | Flags::EXTERNAL | Flags::LOST | Flags::SUMMARISED);
        if !may_be || callee.taint.has(Flags::UNRESOLVED) {
            return true;
        }
        let deed = Deed::Call(callee.name);
        if !self.library.is_two_faced_method(callee.name) {
            if matches!(callee.sort, Sort::Foreign) {
                self.note_ruling(self.path, Ruling::READS_BY_NAME, deed);
            }
            return true;
        }
        let (count, has_keywords) = (arguments.positional.len(), !arguments.keyed.is_empty());
        let fits = !arguments.rest.is_empty()
            || match callee.name {
                "update" => count == 1 || count == 0 && has_keywords,
                "insert" => count == 2 && !has_keywords,
                "clear" | "copy" => count == 0 && !has_keywords,
                _ => count == 1 && !has_keywords,
            };
        let is_lost = callee.taint.has(Flags::LOST | Flags::SUMMARISED);
        if fits && (is_from_an_sdk || is_lost && has_keywords) && callee.name != "copy" {
            let why = "which may change a value or the target";
            self.note_doubt(GapKind::UndecidedCall, self.path, deed, why);
        }
        fits
    }

    /// Whether an SDK that the module has connected with lists this method as one that reads. A
    /// client that the library does not list has left its own mark.
    pub fn is_listed_read(&self, name: &str) -> bool {
        self.sdks.iter().any(|sdk| sdk.reads.matches(name))
    }

    fn is_about_a_handle(&self, invocation: &Invocation) -> bool {
        invocation.callee.parent.is_some_and(|receiver| {
            self.library.makes_a_handle(receiver.name)
                || self.library.is_builder(receiver.name)
                    && invocation.callee.name.starts_with("create")
        })
    }

    /// A method of a client, or of what one returned, goes by the conventions of its name.
    pub fn judge_remote_call(&mut self, invocation: &Invocation<'a, '_>) {
        let (library, name) = (self.library, invocation.callee.name);
        if self.is_listed_read(name) {
            return;
        }
        if self.is_about_a_handle(invocation) {
            return self.note_ruling(self.path, Ruling::READS_BY_NAME, Deed::Call(name));
        }
        let arguments = invocation.arguments;
        // In `monitors(http_method="PUT")` the method is a filter: a request says where it goes.
        let may_be_a_request = library.is_dispatcher(name)
            || !arguments.positional.is_empty()
            || ["method", "url", "uri", "path"]
                .iter()
                .any(|key| arguments.named(key).is_some());
        let mut methods = match may_be_a_request {
            true => self.http_methods(arguments),
            false => Vec::new(),
        };
        let has_address = || {
            let mut values = invocation.arguments.values();
            values.any(|value| matches!(value, Val::Text(_)))
        };
        if library.http_method(name).is_some()
            && !matches!(invocation.callee.sort, Sort::Reply)
            && (name != "delete" || has_address())
        {
            methods.push((self.path, name.to_uppercase()));
        }
        if !methods.is_empty() {
            return self.judge_http(invocation, methods, false);
        }
        // Behind a guard, `commit_configuration()` shows that what came before it is only staged.
        if self.path.check == Formula::FALSE && library.is_named_commit(name) {
            self.end_transaction(Ending::Commit, self.path);
        }
        match library.judge_operation(name) {
            // With nothing to send, `request_update()` likelier refreshes what the client knows.
            Some(Verb::Writes)
                if invocation.arguments.values().next().is_none()
                    && library.ends_in_doubtful_verb(name) =>
            {
                self.note_invoked(invocation, self.path, Ruling::MAY_WRITE, Deed::Call(name));
            }
            // Nor has `client.add_models()` anything to add to the service.
            Some(Verb::Writes)
                if invocation.arguments.values().next().is_none()
                    && matches!(invocation.callee.sort, Sort::Client)
                    && library.needs_an_argument(name) =>
            {
                self.note_invoked(invocation, self.path, Ruling::MAY_WRITE, Deed::Call(name));
            }
            // A client's own setting takes one value. `SetField(entity, key, value)` names an object.
            Some(Verb::MayWrite)
                if name.to_ascii_lowercase().starts_with("set")
                    && invocation.arguments.values().count() > 2 =>
            {
                self.note_invoked(
                    invocation,
                    self.path,
                    Ruling::WRITES_BY_NAME,
                    Deed::Call(name),
                );
            }
            Some(verb) if !library.is_dispatcher(name) => {
                self.note_invoked(invocation, self.path, verb.into(), Deed::Call(name));
            }
            _ => self.judge_dispatch(invocation),
        }
    }

    /// `client.call("create_volume", ...)` and `connection.send("no shutdown")` name what they do.
    fn judge_dispatch(&mut self, invocation: &Invocation<'a, '_>) {
        let name = invocation.callee.name;
        let is_dispatcher = self.library.is_dispatcher(name);
        if is_dispatcher
            && let Some((verb, operation)) = self.writing_operation(invocation.arguments)
        {
            self.trace.judged_texts += 1;
            let deed = Deed::Dispatch(name, &operation, Means::Request);
            self.note_invoked(invocation, self.path, verb.into(), deed);
            return;
        }
        let first = invocation.arguments.values().next().unwrap_or(Val::None);
        let (operations, is_alone) = match self.settled(first) {
            // MongoDB's commands are named by their first key.
            Val::Object(body) if is_dispatcher && body.is(Container::Dict) => {
                let first = self.entries(body).first().map(|entry| entry.key);
                (Vec::from_iter(first), true)
            }
            // Of several commands, the first may open a session that holds back the rest.
            Val::Object(list) if is_dispatcher && !list.is_keyed() => {
                let members = self.entries(list);
                let commands = members.iter().map(|member| member.value);
                (commands.collect(), members.len() == 1)
            }
            operation => (vec![operation], true),
        };
        if operations.is_empty() {
            self.note_ruling(self.path, Ruling::UNKNOWN, Deed::Call(name));
        }
        let most = match (is_alone, is_dispatcher) {
            (true, true) => Ruling::WRITES_BY_NAME,
            (true, false) => Ruling::MAY_WRITE,
            (false, _) => Ruling::UNKNOWN,
        };
        for operation in operations {
            self.judge_dispatched(invocation, operation, most);
        }
    }

    fn judge_dispatched(
        &mut self,
        invocation: &Invocation<'a, '_>,
        operation: Val<'a>,
        most: Ruling,
    ) {
        let name = invocation.callee.name;
        self.trace.judged_texts += 1;
        for (paths, text) in self.spellings(operation).ways {
            let operation = text.split_whitespace().next().unwrap_or_default();
            let shown = operation.replace(HOLE, "…");
            // In `copy running-config`, the second word is the verb's noun.
            let has_noun = text.split_whitespace().nth(1).is_some();
            let verb = match self.library.judge_operation(operation) {
                Some(Verb::MayWrite) if has_noun && self.library.is_remote_verb(operation) => {
                    Some(Verb::Writes)
                }
                verb => verb,
            };
            let (ruling, deed) = match verb {
                Some(verb) => (
                    Ruling::from(verb).at_most(most),
                    Deed::Dispatch(name, &shown, Means::Call),
                ),
                None => (Ruling::UNKNOWN, Deed::Call(name)),
            };
            self.note_invoked(invocation, paths, ruling, deed);
        }
    }

    /// A function of a library that is not listed, or a method of a value that is no client.
    pub fn judge_foreign_call(&mut self, invocation: &Invocation<'a, '_>) {
        let callee = invocation.callee;
        // What options and listed libraries computed, such as a date or a parsed document.
        let unfollowed = Flags::LOST | Flags::SUMMARISED | Flags::MODE | Flags::RELAYED;
        let is_plain = matches!(callee.sort, Sort::Data)
            && !callee.name.is_empty()
            && !callee
                .taint
                .has(unfollowed | Flags::FOREIGN | Flags::EXTERNAL)
            && (self.trace.transactions.connections == 0 || !callee.taint.has(Flags::HOST));
        let ruling = match self.library.judge_operation(callee.name) {
            _ if is_plain && self.library.is_plain_method(callee.name) => Ruling::READS,
            Some(Verb::Reads) if is_plain => Ruling::READS,
            Some(Verb::Reads) => Ruling::READS_BY_NAME,
            _ if self.is_about_a_handle(invocation) => Ruling::READS_BY_NAME,
            Some(Verb::Writes) if !is_plain => Ruling::MAY_WRITE,
            _ => Ruling::UNKNOWN,
        };
        self.note_invoked(invocation, self.path, ruling, Deed::Call(callee.name));
    }
}
