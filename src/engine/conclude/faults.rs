//! The three faults of check mode, and whether the search for each was too hard.
//!
//! The conditions of a run that follows everything can be too tangled to search, as where each of
//! fifty requests may be sent again after a login. Those of a run with summaries are smaller.

use super::Inquiry;
use crate::behaviour::{Behaviour, CheckModeWrites, Crash, Write, WrongChanged};

/// The searches that were given up without a finding.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct TooHard {
    pub writes: bool,
    pub crashes: bool,
    pub changed: bool,
}

#[derive(Default)]
pub struct Faults {
    writes: Vec<Write>,
    crashes: Vec<Crash>,
    wrong_changed: Vec<WrongChanged>,
}

impl Inquiry<'_, '_> {
    /// Call it after `behaviour`, with what that gave.
    pub fn too_hard(&self, behaviour: &Behaviour) -> Option<TooHard> {
        let open = TooHard {
            writes: self.too_hard.writes
                && !behaviour.writes.iter().any(|write| write.in_check_mode),
            crashes: self.too_hard.crashes && behaviour.crashes.is_empty(),
            changed: self.too_hard.changed && behaviour.wrong_changed.is_empty(),
        };
        (open != TooHard::default()).then_some(open)
    }

    pub fn faults(&mut self, wanted: TooHard) -> Faults {
        let (mut faults, mut gaps) = (Faults::default(), Vec::new());
        let (crashes, crashed) = self.crashes(&mut gaps);
        if wanted.crashes {
            faults.crashes = crashes;
        }
        if wanted.changed && self.trace.halted.is_none() {
            faults.wrong_changed = self.wrong_changed(&crashed, &mut gaps);
        }
        if wanted.writes {
            faults.writes = self.writes(&crashed, &mut gaps);
            faults.writes.retain(|write| write.in_check_mode);
        }
        faults
    }
}

impl Faults {
    pub fn add_to(self, behaviour: &mut Behaviour) {
        if !self.writes.is_empty() {
            behaviour.check_mode_writes = Some(CheckModeWrites::Yes);
        }
        behaviour.writes.splice(..0, self.writes);
        behaviour.crashes.extend(self.crashes);
        behaviour.wrong_changed.extend(self.wrong_changed);
    }
}
