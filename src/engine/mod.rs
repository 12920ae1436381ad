//! Interprets a module abstractly, and describes what it does.

mod ansible;
mod conclude;
mod domain;
mod effects;
mod interpret;
mod limits;
mod logic;
mod machine;
mod python;
mod subject;
mod trace;
mod triage;

use std::cell::RefCell;
use std::sync::LazyLock;

use bumpalo::Bump;

use self::conclude::Inquiry;
use self::domain::Frame;
use self::machine::{Machine, Purpose};
pub use self::subject::{
    Argument, Expected, File, Import, Programs, Questions, Subject, TaskArguments, any_import,
};
use crate::behaviour::{Behaviour, CheckModeWrites, ReturnsFacts};
use crate::library::Library;

thread_local! {
    /// Reused from module to module, so that its pages stay warm.
    static ARENA: RefCell<Bump> = RefCell::new(Bump::new());
}

/// An arena that one huge module has grown past this is given back.
const KEPT_BYTES: usize = 16 << 20;

/// Turns triage and summaries off, so that a test can show that they change no finding.
static FOLLOWS_EVERYTHING: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("FACTLINT_FOLLOW_EVERYTHING").is_some());

pub fn analyse(subject: &Subject, programs: &dyn Programs, library: &Library) -> Behaviour {
    let Some(entry) = subject.action.or(subject.code) else {
        return Behaviour {
            check_mode_writes: Some(CheckModeWrites::Unknown),
            notes: vec!["its code is not at hand".to_owned()],
            ..Behaviour::default()
        };
    };
    let mut arena = ARENA.take();
    let run = |purpose, summarises: bool| {
        let mut machine = Machine::new(
            &arena,
            subject,
            programs,
            library,
            purpose,
            Frame::of_file(&arena, entry),
        );
        machine.summarises = summarises && !*FOLLOWS_EVERYTHING;
        if !summarises {
            machine.most_forks = limits::RERUN_FORKS;
        }
        machine.run_task();
        machine.finish()
    };
    let (trace, logic) = run(Purpose::Effects, true);
    let mut effects = Inquiry::new(&trace, logic, subject, programs, library);
    let (mut behaviour, mut reason) = effects.behaviour();
    if let Some(doubts) = effects.doubts_from_summaries(&mut behaviour)
        && trace.forks <= limits::RERUN_FORKS
        && let (trace, logic) = run(Purpose::Effects, false)
        && !trace.is_past_a_limit()
    {
        Inquiry::new(&trace, logic, subject, programs, library).settle(doubts, &mut behaviour);
    }
    let has_facts = behaviour.returns_facts == ReturnsFacts::Yes;
    // A run for facts keeps more values apart, and so may find the key that the first one lost.
    if has_facts || trace.has_lost_results() && triage::spells_the_key_itself(subject) {
        let (trace, logic) = run(Purpose::Facts, true);
        let inquiry = Inquiry::new(&trace, logic, subject, programs, library);
        behaviour.facts = inquiry.facts(&mut behaviour.notes);
    }
    if has_facts && behaviour.facts.is_none() {
        behaviour.facts = effects.facts(&mut behaviour.notes);
    }
    if behaviour.facts.is_some() {
        (behaviour.returns_facts, reason) = (ReturnsFacts::Yes, None);
    }
    let reason = reason.map(|reason| format!("returns_facts: {reason}"));
    behaviour.notes.splice(..0, reason);
    drop(effects);
    drop(trace);
    if arena.allocated_bytes() <= KEPT_BYTES {
        arena.reset();
        ARENA.set(arena);
    }
    behaviour
}
