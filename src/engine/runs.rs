//! Runs a module, and hands the trace to the conclusions. The run follows every call. It is made
//! again with summaries only past a limit, so they never replace an answer that was had in full.

use std::cell::RefCell;
use std::sync::LazyLock;

use bumpalo::Bump;

use super::conclude::Inquiry;
use super::domain::Frame;
use super::machine::{Machine, Purpose};
use super::subject::{File, Programs, Subject};
use crate::library::Library;

thread_local! {
    /// Reused from run to run, so that its pages stay warm.
    static ARENA: RefCell<Bump> = RefCell::new(Bump::new());
}

/// An arena that one huge module has grown past this is given back.
const KEPT_BYTES: usize = 16 << 20;

/// Turns triage and summaries off, so that a test can show that they change no finding.
static FOLLOWS_EVERYTHING: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("FACTLINT_FOLLOW_EVERYTHING").is_some());

pub struct Runs<'a> {
    pub subject: &'a Subject<'a>,
    pub programs: &'a dyn Programs,
    pub library: &'a Library,
    pub entry: File<'a>,
    /// A run without summaries has been given up, so the next one would be too.
    pub is_too_large: bool,
}

impl Runs<'_> {
    pub fn conclude<T>(&mut self, purpose: Purpose, conclude: impl Fn(&mut Inquiry) -> T) -> T {
        if !self.is_too_large {
            let in_full = self.run(purpose, false, |machine| {
                let is_given_up = machine.trace.is_past_a_limit() && !*FOLLOWS_EVERYTHING;
                (!is_given_up).then(|| inquire(machine, &conclude))
            });
            match in_full {
                Some(conclusions) => return conclusions,
                None => self.is_too_large = true,
            }
        }
        self.run(purpose, true, |machine| inquire(machine, &conclude))
    }

    /// Runs the module with summaries, if it has been run only without them so far.
    pub fn retry<T>(&self, conclude: impl Fn(&mut Inquiry) -> T) -> Option<T> {
        let run = || self.run(Purpose::Effects, true, |machine| inquire(machine, conclude));
        (!self.is_too_large && !*FOLLOWS_EVERYTHING).then(run)
    }

    fn run<T>(&self, purpose: Purpose, summarises: bool, then: impl FnOnce(Machine) -> T) -> T {
        let mut arena = ARENA.take();
        let entry = Frame::of_file(&arena, self.entry);
        let (subject, programs, library) = (self.subject, self.programs, self.library);
        let mut machine = Machine::new(&arena, subject, programs, library, purpose, entry);
        (machine.summarises, machine.triages) = (summarises, !*FOLLOWS_EVERYTHING);
        machine.run_task();
        let result = then(machine);
        if arena.allocated_bytes() <= KEPT_BYTES {
            arena.reset();
            ARENA.set(arena);
        }
        result
    }
}

fn inquire<T>(machine: Machine, conclude: impl Fn(&mut Inquiry) -> T) -> T {
    let (subject, programs, library) = (machine.subject, machine.programs, machine.library);
    let (trace, logic) = machine.finish();
    conclude(&mut Inquiry::new(&trace, logic, subject, programs, library))
}
