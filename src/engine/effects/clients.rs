//! Clients of services, and what a call gives that the library does not describe.

use super::dispatch::{Invocation, origin_flags};
use super::ruling::Deed;
use crate::engine::domain::{Flags, Identity, Passage, Sort, Taint, Unknown, Val};
use crate::engine::machine::Machine;
use crate::library::{HOLE, Origin, Ruling};
use crate::syntax::ir::Container;

impl<'a> Machine<'a> {
    /// A client. Whatever it is told says where and how to connect, and so shapes nothing.
    pub fn connect(
        &mut self,
        invocation: &Invocation<'a, '_>,
        origin: Option<Origin>,
        sort: Sort<'a>,
    ) -> Val<'a> {
        let Invocation { callee, taint, .. } = *invocation;
        if let Some(sdk) = invocation.described
            && !self.sdks.iter().any(|known| std::ptr::eq(*known, sdk))
        {
            self.sdks.push(sdk);
        }
        self.roles.used_to_connect |= taint.options & self.roles.address;
        let is_inherited = callee.taint.has(Flags::HOST | Flags::EXTERNAL);
        self.trace.transactions.connections += u32::from(!is_inherited);
        let address = invocation
            .arguments
            .positional
            .first()
            .map(|&address| self.known_text(address))
            .unwrap_or_default();
        let gained = if is_inherited {
            Flags::NONE
        } else if address == ":memory:" {
            Flags::HOST | Flags::TEMPORARY
        } else if !address.contains(HOLE) && self.library.is_local_address(&address) {
            Flags::HOST
        } else {
            origin_flags(origin.or(Some(Origin::External)), false)
        };
        let told = if invocation.is_told {
            Flags::MODE
        } else {
            Flags::NONE
        };
        let kept = callee.taint.only(Flags::HOST | Flags::EXTERNAL).flags
            | taint.only(Flags::CONNECTION).flags
            | told;
        let taint = self.through(
            Taint {
                flags: kept,
                options: Default::default(),
                link: callee.taint.link,
            },
            Passage::Call(callee.name),
            gained,
        );
        let identity = Identity {
            likeness: 0,
            ..invocation.identity
        };
        let sort = if matches!(sort, Sort::Data) {
            Sort::Client
        } else {
            sort
        };
        self.unknown(Unknown {
            sort,
            name: callee.name,
            truthy: true,
            ..Unknown::data(identity, taint)
        })
    }

    /// What a call was told, less how to reach the service.
    pub fn question_asked(&mut self, taint: Taint<'a>) -> Taint<'a> {
        self.roles.used_to_connect |= taint.options & self.roles.address;
        taint
            .without_options(self.roles.address | self.roles.secret | self.roles.tuning)
            .without(Flags::TEMPORARY)
    }

    pub fn reply(&mut self, invocation: &Invocation<'a, '_>, sort: Sort<'a>) -> Val<'a> {
        let asked = self.question_asked(invocation.taint);
        let taint = self.through(
            asked,
            Passage::Call(invocation.callee.name),
            invocation.callee.taint.only(Flags::TEMPORARY).flags,
        );
        self.observed(Unknown {
            sort,
            name: invocation.callee.name,
            ..Unknown::data(invocation.identity, taint)
        })
    }

    pub fn call_by_convention(&mut self, invocation: &Invocation<'a, '_>) -> Val<'a> {
        let Invocation {
            callee,
            arguments,
            identity,
            taint,
            ..
        } = *invocation;
        let plain = Unknown {
            sort: Sort::Foreign,
            name: callee.name,
            ..Unknown::data(identity, taint)
        };
        if callee.taint.has(Flags::UNRESOLVED) {
            self.note_unresolved(callee);
            let result = self.outcome(plain, Flags::MODE);
            // It may add anything to a dictionary that it is given.
            for argument in arguments.values() {
                if let Val::Object(dict) = argument
                    && dict.is(Container::Dict)
                    && !dict.is_params.get()
                {
                    self.add_all(dict, result);
                }
            }
            return result;
        }
        // What a service gave has methods, however they are spelt.
        let is_class = callee
            .name
            .starts_with(|initial: char| initial.is_ascii_uppercase())
            && !callee.taint.has(Flags::EXTERNAL);
        let is_library = matches!(callee.sort, Sort::Foreign | Sort::Library(_));
        let is_told_login = taint.has(Flags::CONNECTION) && taint.options.meets(self.roles.secret);
        let is_factory = is_library
            && callee.name.starts_with("from_")
            && callee
                .parent
                .is_some_and(|class| self.library.is_client_name(class.name));
        if self.library.is_client_name(callee.name) && !matches!(callee.sort, Sort::Data)
            || is_factory
            || is_library && is_told_login && is_class
        {
            // `create_connection` may just as well make one that the service stores.
            let is_method = matches!(callee.sort, Sort::Client | Sort::Reply);
            let ruling = match is_method && self.library.starts_with_writing_verb(callee.name) {
                true => Ruling::MAY_WRITE,
                false => Ruling::READS_BY_NAME,
            };
            if !is_method || !self.is_listed_read(callee.name) {
                self.note_invoked(invocation, self.path, ruling, Deed::Call(callee.name));
            }
            let client = self.connect(invocation, None, Sort::Client);
            if let Some(receiver) = callee.parent.filter(|receiver| {
                !is_class
                    && matches!(receiver.sort, Sort::Foreign)
                    && !receiver.taint.flags.is_import()
            }) {
                // `connection.login(...)` makes a client of what it is called on.
                let origin = self.taint(client).only(Flags::HOST | Flags::EXTERNAL);
                self.clients.insert(receiver.identity.exact, origin.flags);
            }
            return client;
        }
        let logged_in = std::iter::successors(callee.parent, |part| part.parent)
            .find_map(|part| self.clients.get(&part.identity.exact).copied());
        match callee.sort {
            Sort::Client | Sort::Reply => {
                self.judge_remote_call(invocation);
                self.reply(invocation, Sort::Reply)
            }
            _ if let Some(origin) = logged_in => {
                self.judge_remote_call(invocation);
                let taint = self.through(taint, Passage::Call(callee.name), origin);
                self.reply(
                    &Invocation {
                        taint,
                        ..*invocation
                    },
                    Sort::Reply,
                )
            }
            // What is built around a client, as `VolumesApi(client)` is, is a client too.
            _ if is_library
                && is_class
                && arguments.values().any(|value| self.is_client(value)) =>
            {
                self.judge_constructor(callee.name);
                let asked = self.question_asked(taint);
                self.unknown(Unknown {
                    sort: Sort::Client,
                    truthy: true,
                    taint: asked,
                    ..plain
                })
            }
            _ if is_library && is_class => {
                self.judge_constructor(callee.name);
                let (identity, taint) = (
                    identity.instance(self.next_serial()),
                    taint.with(Flags::FOREIGN),
                );
                self.unknown(Unknown {
                    identity,
                    taint,
                    truthy: true,
                    ..plain
                })
            }
            _ => {
                self.judge_foreign_call(invocation);
                let asked = if taint.has(Flags::CONNECTION) {
                    self.question_asked(taint)
                } else {
                    taint
                };
                let gained = if !is_library || taint.has(Flags::ORIGINS) {
                    Flags::NONE
                } else if is_told_login {
                    Flags::EXTERNAL
                } else {
                    Flags::FOREIGN
                };
                let taint = self.through(asked, Passage::Call(callee.name), gained);
                self.observed(Unknown {
                    taint,
                    sort: if is_library {
                        Sort::Foreign
                    } else {
                        Sort::Data
                    },
                    ..plain
                })
            }
        }
    }

    fn is_client(&mut self, value: Val<'a>) -> bool {
        self.cases_on(self.path, value, false).iter().any(|case| {
            matches!(
                case.1,
                Val::Unknown(Unknown {
                    sort: Sort::Client,
                    ..
                })
            )
        })
    }
}
