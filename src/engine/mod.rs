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
mod runs;
mod subject;
mod trace;
mod triage;

use self::conclude::TooHard;
use self::machine::Purpose;
use self::runs::Runs;
pub use self::subject::{
    Argument, Expected, File, Import, Programs, Questions, Subject, TaskArguments, any_import,
};
use crate::behaviour::{Behaviour, CheckModeWrites, Facts, ReturnsFacts};
use crate::library::Library;

/// What the run for effects gives.
struct FirstAnswers {
    behaviour: Behaviour,
    /// Why it is unknown whether the module returns facts.
    reason: Option<String>,
    too_hard: Option<TooHard>,
    may_have_facts: bool,
    /// With their notes. They serve only if the run for facts finds none.
    facts: Option<(Facts, Vec<String>)>,
}

pub fn analyse(subject: &Subject, programs: &dyn Programs, library: &Library) -> Behaviour {
    let Some(entry) = subject.action.or(subject.code) else {
        return Behaviour {
            check_mode_writes: Some(CheckModeWrites::Unknown),
            notes: vec!["its code is not at hand".to_owned()],
            ..Behaviour::default()
        };
    };
    let mut runs = Runs {
        subject,
        programs,
        library,
        entry,
        is_too_large: false,
    };
    let mut first = runs.conclude(Purpose::Effects, |inquiry| {
        let (behaviour, reason) = inquiry.behaviour();
        let has_facts = behaviour.returns_facts == ReturnsFacts::Yes;
        FirstAnswers {
            too_hard: inquiry.too_hard(&behaviour),
            // A run for facts keeps more values apart, and so may find a key that this one lost.
            may_have_facts: has_facts
                || inquiry.has_lost_results() && triage::spells_the_key_itself(subject),
            facts: has_facts.then(|| inquiry.facts()).flatten(),
            behaviour,
            reason,
        }
    });
    let mut behaviour = first.behaviour;
    if let Some(open) = first.too_hard
        && let Some(faults) = runs.retry(|inquiry| inquiry.faults(open))
    {
        faults.add_to(&mut behaviour);
    }
    let facts =
        (first.may_have_facts).then(|| runs.conclude(Purpose::Facts, |inquiry| inquiry.facts()));
    if let Some((facts, notes)) = facts.flatten().or(first.facts) {
        behaviour.notes.extend(notes);
        (behaviour.returns_facts, behaviour.facts) = (ReturnsFacts::Yes, Some(facts));
        first.reason = None;
    }
    let reason = first
        .reason
        .map(|reason| format!("returns_facts: {reason}"));
    behaviour.notes.splice(..0, reason);
    behaviour
}
