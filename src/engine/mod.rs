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

use self::machine::Purpose;
use self::runs::Runs;
pub use self::subject::{
    Argument, Expected, File, Import, Programs, Questions, Subject, TaskArguments, any_import,
};
use crate::behaviour::{Behaviour, CheckModeWrites, ReturnsFacts};
use crate::library::Library;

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
    let (mut behaviour, mut reason, may_have_facts, rough_facts) =
        runs.conclude(Purpose::Effects, |inquiry| {
            let (behaviour, reason) = inquiry.behaviour();
            let has_facts = behaviour.returns_facts == ReturnsFacts::Yes;
            // A run for facts keeps more values apart, and so may find a key that this one lost.
            let may_have_facts =
                has_facts || inquiry.has_lost_results() && triage::spells_the_key_itself(subject);
            let rough_facts = has_facts.then(|| inquiry.facts()).flatten();
            (behaviour, reason, may_have_facts, rough_facts)
        });
    let facts = may_have_facts.then(|| runs.conclude(Purpose::Facts, |inquiry| inquiry.facts()));
    if let Some((facts, notes)) = facts.flatten().or(rough_facts) {
        behaviour.notes.extend(notes);
        (behaviour.returns_facts, behaviour.facts, reason) = (ReturnsFacts::Yes, Some(facts), None);
    }
    let reason = reason.map(|reason| format!("returns_facts: {reason}"));
    behaviour.notes.splice(..0, reason);
    behaviour
}
