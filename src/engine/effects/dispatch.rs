//! Calls of code that is not at hand: what they give, by the library data.

use super::files::{listing_key, subjects};
use super::ruling::Deed;
use crate::engine::domain::{
    Arguments, Entry, Flags, Identity, Passage, Sort, Taint, Unknown, Val,
};
use crate::engine::limits;
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::{Machine, Purpose};
use crate::engine::trace::Ending;
use crate::library::{Call, Does, Library, Node, Origin, Ruling, Verb};
use crate::syntax::ir::Container;

/// A call of something unknown, with what its inputs come to.
#[derive(Clone, Copy)]
pub struct Invocation<'a, 'b> {
    pub callee: &'a Unknown<'a>,
    pub arguments: &'b Arguments<'a>,
    /// What the library says of it.
    pub described: Option<&'a Call>,
    pub identity: Identity,
    pub taint: Taint<'a>,
    /// Whether an argument depends on the mode.
    pub is_told: bool,
}

pub fn origin_flags(origin: Option<Origin>, volatile: bool) -> Flags {
    let flags = match origin {
        Some(Origin::Host) => Flags::HOST,
        Some(Origin::External) => Flags::EXTERNAL,
        Some(Origin::Controller) => Flags::CONTROLLER,
        Some(Origin::Environment) => Flags::HOST | Flags::ENVIRONMENT,
        None => Flags::NONE,
    };
    if volatile {
        flags | Flags::VOLATILE
    } else {
        flags
    }
}

impl Entry<'_> {
    /// Whether this keyword argument says only how to make the call, as a timeout does.
    pub fn is_tuning(&self, library: &Library) -> bool {
        self.key
            .as_str()
            .is_some_and(|name| library.is_tuning_argument(name))
    }
}

impl<'a> Machine<'a> {
    /// What a value that the library names carries without being called.
    pub fn flags_of_value(&self, node: &Node) -> Flags {
        match node.call() {
            Some(Call {
                does: Does::Temporary,
                ..
            }) => Flags::TEMPORARY,
            Some(
                call @ Call {
                    does: Does::Read, ..
                },
            ) => origin_flags(call.origin.or(Some(Origin::Host)), call.volatile),
            Some(Call {
                does: Does::WritingFlag,
                ..
            }) => Flags::WRITING,
            _ => Flags::NONE,
        }
    }

    pub fn call_unknown(&mut self, callee: &'a Unknown<'a>, arguments: &Arguments<'a>) -> Val<'a> {
        let library = self.library;
        let is_remote = matches!(callee.sort, Sort::Client) && callee.name != "format";
        if let Some(receiver) = callee.parent
            && !is_remote
            && !matches!(callee.sort, Sort::Library(_))
            && library.is_data_method(callee.name)
            && !(matches!(callee.sort, Sort::Foreign) && receiver.is_import())
            && self.passes_for_data_method(callee, arguments)
        {
            return self.data_method(receiver, callee.name, arguments);
        }
        let described = match callee.sort {
            Sort::Library(node) => node.call(),
            _ => callee.parent.and_then(|_| library.method(callee.name)),
        };
        if let Some(result) = described.and_then(|call| self.call_transparent(call, arguments)) {
            return result;
        }
        if let ([function @ (Val::Function(_) | Val::Class(_) | Val::Descriptor(_))], true) =
            (&arguments.positional[..], arguments.keyed.is_empty())
            && !callee.taint.has(Flags::UNRESOLVED)
        {
            // A library's decorator retries, caches or logs, and leaves the function what it is.
            if described.is_none() {
                self.note_ruling(self.path, Ruling::READS_BY_NAME, Deed::Call(callee.name));
            }
            return *function;
        }
        // Each of two alternative paths exists or not by itself.
        if let [path @ Val::Choice(_)] = arguments.positional[..]
            && described.is_some_and(|call| call.does == Does::Exists)
            && self.purpose == Purpose::Effects
        {
            return self.map(path, |machine, path| {
                machine.call_unknown(callee, &Arguments::of(&[path]))
            });
        }
        self.note_arguments(described, arguments);
        self.note_callbacks(arguments);
        self.note_settings_among(arguments);
        // A cursor holds only the answer to its latest query.
        let is_query = described.is_some_and(|call| call.does == Does::Query);
        if is_query && let Some(cursor) = callee.parent.and_then(|cursor| self.overlay(cursor)) {
            self.remove_where(cursor, |_, entry| {
                Cond::of(matches!(entry.key, Val::Unbound))
            });
        }
        let (invocation, effects) = (
            self.invocation(callee, described, arguments),
            self.trace.effects.len(),
        );
        if described.is_some_and(|call| call.by_name) {
            self.note_ruling(self.path, Ruling::READS_BY_NAME, Deed::Call(callee.name));
        }
        let result = match described {
            Some(call) => self.call_described(call, &invocation),
            None => self.call_by_convention(&invocation),
        };
        if self.trace.effects.len() > effects {
            self.roles.written |= invocation.taint.options;
        } else if let Some(receiver) = callee.parent {
            self.note_told(receiver, callee.name, result);
        }
        self.may_raise(invocation.taint);
        result
    }

    /// The calls whose result is their argument, in some form.
    fn call_transparent(&mut self, call: &Call, arguments: &Arguments<'a>) -> Option<Val<'a>> {
        let first = || arguments.values().next().unwrap_or(Val::None);
        Some(match call.does {
            Does::Pass => first(),
            Does::Copy => self.copy(first(), limits::VALUE_DEPTH / 2),
            Does::ShallowCopy => self.copy(first(), 0),
            Does::Split => self.words(first()),
            Does::Join => {
                let parts: Vec<_> = arguments
                    .values()
                    .map(|part| self.entry(Val::Unbound, part))
                    .collect();
                self.join_text(Val::Str("/"), &parts)
            }
            Does::Nothing => Val::None,
            Does::Stop => {
                self.fail();
                Val::None
            }
            _ => return None,
        })
    }

    fn invocation<'b>(
        &mut self,
        callee: &'a Unknown<'a>,
        described: Option<&'a Call>,
        arguments: &'b Arguments<'a>,
    ) -> Invocation<'a, 'b> {
        let (identity, taint) = self.inputs(callee, arguments);
        let is_told = taint.has(Flags::MODE) && self.is_told(callee, arguments);
        Invocation {
            callee,
            arguments,
            described,
            identity,
            taint,
            is_told,
        }
    }

    fn inputs(
        &mut self,
        callee: &'a Unknown<'a>,
        arguments: &Arguments<'a>,
    ) -> (Identity, Taint<'a>) {
        let library = self.library;
        let is_input = |entry: &&Entry| !entry.is_tuning(library);
        let keyed = arguments
            .rest
            .iter()
            .chain(arguments.keyed.iter().filter(is_input));
        let (mut identity, mut taint) = if keyed.clone().all(|entry| entry.present == Cond::ALWAYS)
        {
            self.sources(
                callee.identity,
                arguments
                    .positional
                    .iter()
                    .copied()
                    .chain(keyed.map(|entry| entry.value)),
            )
        } else {
            let keyed = self.container_of(Container::Dict, keyed.copied());
            self.sources(
                callee.identity,
                arguments.positional.iter().copied().chain([keyed]),
            )
        };
        // Tuning does not shape the answer, but it shows who is asked, and whether for real.
        for entry in arguments.keyed.iter().filter(|entry| !is_input(entry)) {
            let tuning = self.taint(entry.value);
            self.roles.used_to_connect |= tuning.options & self.roles.address;
            taint = taint.with(tuning.only(Flags::CONNECTION | Flags::MODE).flags);
        }
        let own = match callee.parent {
            Some(receiver) if self.overlay(receiver).is_some() => {
                let (state, own) = self.sources(Identity::of(0), [Val::Unknown(receiver)]);
                if self.purpose == Purpose::Facts {
                    identity.exact ^= state.exact;
                }
                own
            }
            _ => callee.taint,
        };
        let mut taint = self.join(taint.without(Flags::ENVIRONMENT | Flags::SUMMARISED), own);
        if !matches!(callee.sort, Sort::Library(_)) {
            taint = taint.without(Flags::ENVIRONMENT);
        }
        (
            identity,
            self.join(taint, callee.taint.without(Flags::ENVIRONMENT)),
        )
    }

    fn call_described(&mut self, call: &'a Call, invocation: &Invocation<'a, '_>) -> Val<'a> {
        let Invocation {
            callee,
            identity,
            taint,
            ..
        } = *invocation;
        let sort = self
            .library
            .returned(call)
            .map_or(Sort::Data, Sort::Library);
        let gained = origin_flags(call.origin, call.volatile);
        let plain = Unknown {
            sort,
            name: callee.name,
            truthy: !matches!(sort, Sort::Data),
            ..Unknown::data(identity, taint)
        };
        match call.does {
            Does::Read | Does::Open => {
                let mut gained = origin_flags(call.origin.or(Some(Origin::Host)), call.volatile);
                if call.does == Does::Open {
                    let effects = self.trace.effects.len();
                    gained = gained | self.judge_open(call, invocation);
                    if let Some(path) = invocation.arguments.at(0)
                        && self.trace.effects.len() == effects
                    {
                        self.note_opened(path);
                    }
                }
                // What a file holds does not move because its name does.
                let dropped = match call.does {
                    Does::Open => Flags::VOLATILE | Flags::WRITING,
                    _ if call.files => Flags::NONE,
                    _ => Flags::TEMPORARY,
                };
                let mut taint = taint.without(dropped);
                if call.files || call.does == Does::Open {
                    let folder = self.taint_of_working_folder(invocation.arguments.at(0));
                    taint = self.join(taint, folder);
                }
                let taint = self.through(taint, Passage::Call(callee.name), gained);
                if call.files
                    && let Some(path) = invocation.arguments.at(0)
                {
                    self.path_texts.insert(listing_key(identity), path);
                }
                let identity = if call.volatile {
                    identity.instance(self.next_serial())
                } else {
                    identity
                };
                self.observed(Unknown {
                    identity,
                    taint,
                    ..plain
                })
            }
            Does::Rewrite => {
                if callee.taint.has(Flags::WRITING) {
                    self.note_ruling(self.path, Ruling::WRITES, Deed::Rewrite);
                }
                self.unknown(plain)
            }
            Does::Decode => {
                if let Some(text) = invocation.arguments.at(0) {
                    self.note_decoded(text);
                }
                let identity = self.identity_of_made(plain);
                self.unknown(Unknown { identity, ..plain })
            }
            Does::Exists => self.test_existence(invocation, plain),
            Does::Unfollowed => {
                let taint = self.through(taint, Passage::Call(callee.name), gained);
                let result = self.observed(Unknown { taint, ..plain });
                let ruling = match self.library.judge_name(callee.name) {
                    Some(Verb::Reads) => Ruling::READS_BY_NAME,
                    _ => Ruling::UNKNOWN,
                };
                self.note_ruling(self.path, ruling, Deed::Call(callee.name));
                result
            }
            Does::Write | Does::MayWrite => {
                self.judge_write(call, invocation);
                // What `set_mode_if_different` gives is no matter of the options alone.
                let origin = origin_flags(call.origin.or(Some(Origin::Host)), call.volatile);
                self.outcome(plain, origin)
            }
            Does::Run => self.run_command(call, invocation, plain),
            Does::Request => self.request(call.method.as_deref(), invocation, sort),
            Does::Query => {
                self.judge_query(invocation);
                self.reply(invocation, Sort::Reply)
            }
            Does::Connect => self.connect(invocation, call.origin, sort),
            Does::Begin => {
                self.begin_transaction(self.path);
                self.unknown(plain)
            }
            Does::Commit | Does::Rollback => {
                let ending = match call.does {
                    Does::Commit => Ending::Commit,
                    _ => Ending::Rollback,
                };
                self.end_transaction(ending, self.path);
                self.unknown(plain)
            }
            Does::Temporary => {
                let identity = identity.instance(self.next_serial());
                let taint = self.through(
                    Taint::of(Flags::TEMPORARY),
                    Passage::Call(callee.name),
                    gained,
                );
                self.unknown(Unknown {
                    identity,
                    taint,
                    truthy: true,
                    ..plain
                })
            }
            Does::Clock if subjects(call, invocation).is_empty() => {
                self.outcome(plain, Flags::VOLATILE)
            }
            Does::Encode => {
                if let Some(Val::Object(body)) =
                    invocation.arguments.at(0).map(|body| self.settled(body))
                {
                    self.encoded.insert(identity.exact, body);
                }
                self.unknown(Unknown {
                    truthy: true,
                    ..plain
                })
            }
            Does::Message => {
                let operation = invocation.arguments.at(0).unwrap_or(Val::None);
                self.path_texts.insert(identity.exact, operation);
                self.unknown(plain)
            }
            Does::Folder => {
                let path = invocation.arguments.at(0).unwrap_or(Val::None);
                self.path_texts.insert(listing_key(identity), path);
                self.unknown(plain)
            }
            Does::Missing => {
                self.note_undefined();
                self.note_crash();
                self.unknown(plain)
            }
            Does::Buffer => {
                let taint = taint.with(Flags::TEMPORARY);
                self.outcome(Unknown { taint, ..plain }, gained)
            }
            Does::Compute
                if call.files
                    && callee.parent.is_none_or(|class| {
                        !self.path_texts.contains_key(&class.identity.exact)
                    }) =>
            {
                let parts: Vec<_> = invocation
                    .arguments
                    .values()
                    .map(|part| self.entry(Val::Unbound, part))
                    .collect();
                let text = self.join_text(Val::Str("/"), &parts);
                self.path_texts.insert(identity.exact, text);
                self.unknown(plain)
            }
            Does::Unknown => self.call_by_convention(invocation),
            _ if call.volatile => self.outcome(plain, gained),
            _ => {
                let is_new = invocation.arguments.positional.is_empty()
                    || callee.name.starts_with(char::is_uppercase);
                let identity = if is_new && call.origin.is_none() {
                    self.identity_of_made(plain)
                } else {
                    identity
                };
                self.unknown(Unknown {
                    identity,
                    taint: taint.with(gained),
                    ..plain
                })
            }
        }
    }

    /// Two like calls make two objects, and what is stored in one is not in the other. Only facts
    /// need that. What follows from an option stays one value, so that tests of it agree.
    fn identity_of_made(&mut self, made: Unknown<'a>) -> Identity {
        match self.purpose {
            Purpose::Facts if made.taint.options.is_empty() => {
                made.identity.instance(self.next_serial())
            }
            _ => made.identity,
        }
    }

    /// What decides where a relative path leads.
    fn taint_of_working_folder(&mut self, path: Option<Val<'a>>) -> Taint<'a> {
        let start = path.map_or(".", Val::prefix);
        let is_relative = !start.is_empty() && !start.starts_with(['/', '~']);
        match self
            .environment
            .filter(|_| is_relative && self.purpose == Purpose::Facts)
        {
            Some(environment) => {
                let folder = self.find(environment, Val::Str("PWD")).1;
                self.taint(folder).only(Flags::NONE)
            }
            None => Taint::default(),
        }
    }

    /// What a call gives that may give something else each time.
    pub fn outcome(&mut self, plain: Unknown<'a>, gained: Flags) -> Val<'a> {
        let (identity, taint) = (
            plain.identity.instance(self.next_serial()),
            self.through(plain.taint, Passage::Call(plain.name), gained),
        );
        self.unknown(Unknown {
            identity,
            taint,
            ..plain
        })
    }

    /// What a read of the target gives: the same as last time, on the paths where nothing was
    /// written since. Nothing shows that a first read differs between the modes.
    pub fn observed(&mut self, read: Unknown<'a>) -> Val<'a> {
        if self.purpose != Purpose::Effects {
            return self.unknown(read);
        }
        let now = self.trace.disturbances.len();
        let first = *self.trace.reads.entry(read.identity.exact).or_insert(now);
        let (mut disturbed, mut last) = (Cond::NEVER, 0);
        for index in first.max(now.saturating_sub(limits::DISTURBANCES))..now {
            let here = self.logic.and(self.path, self.trace.disturbances[index]);
            if !here.is_never() {
                (disturbed, last) = (self.logic.or(disturbed, here), index as u32 + 1);
            }
        }
        let (before, after) = (
            self.unknown(read),
            self.unknown(Unknown {
                identity: read.identity.instance(last),
                ..read
            }),
        );
        if disturbed.is_never() {
            before
        } else if self.path.check == Formula::FALSE || !disturbed.depends_on_mode() {
            after
        } else {
            self.choice(disturbed, after, before)
        }
    }
}
