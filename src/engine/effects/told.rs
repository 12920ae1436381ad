//! Whether a call is told that it runs in check mode, and so may honour it.

use crate::engine::domain::{Arguments, Flags, Sort, Taint, Unknown, Val};
use crate::engine::limits;
use crate::engine::logic::Formula;
use crate::engine::machine::Machine;
use crate::engine::trace::hides_its_parting;

/// Whether an unknown value may have been computed from the flag, as `Options(dry_run=flag)` is.
/// A reply differs between the modes only because the real run has changed the target.
pub fn may_hold_the_flag(value: &Unknown) -> bool {
    let fetched = Flags::HOST | Flags::EXTERNAL | Flags::ANONYMOUS | Flags::LOST;
    value.taint.has(Flags::MODE) && !value.taint.has(fetched)
}

impl<'a> Machine<'a> {
    /// The paths of check mode on which a value with this taint may be another than the real run's.
    pub fn where_modes_part(&mut self, taint: Taint<'a>) -> Formula {
        if hides_its_parting(taint) {
            return Formula::TRUE;
        }
        let trace = &mut self.trace;
        trace.parted.paths(&mut self.logic, &trace.partings)
    }

    pub fn is_told(&mut self, callee: &'a Unknown<'a>, arguments: &Arguments<'a>) -> bool {
        // `Client(check_mode=...)` tells each of its methods.
        let receiver = std::iter::successors(Some(callee), |part| part.parent).last();
        let is_client_told = receiver.is_some_and(|root| {
            matches!(root.sort, Sort::Client | Sort::Library(_)) && root.taint.has(Flags::MODE)
                || may_hold_the_flag(root)
        });
        let mut keyed = arguments.keyed.iter();
        is_client_told
            || keyed.any(|entry| {
                self.differs_by_mode(entry.present, self.path) && entry.value.is_constant()
            })
            || self.tells_the_mode(arguments.values().collect())
    }

    /// Whether one of these values holds a setting that differs between the modes: the flag, a word
    /// such as `"preview"`, or a key that only one mode sets. An id that only the real run has
    /// fetched anew is no setting.
    pub fn tells_the_mode(&mut self, mut pending: Vec<Val<'a>>) -> bool {
        let is_setting = |value: Val| match value {
            Val::Bool(_) | Val::Int(_) => true,
            Val::Str(text) => !text.is_empty(),
            _ => false,
        };
        let mut seen = Vec::new();
        for _ in 0..limits::WALKED_EXACTLY {
            match pending.pop() {
                None => return false,
                Some(Val::Text(&(start, end))) => pending.extend([start, end]),
                Some(Val::Unknown(value)) => match self.encoded.get(&value.identity.exact) {
                    Some(&body) => pending.push(Val::Object(body)),
                    None if may_hold_the_flag(value) => return true,
                    None => {}
                },
                Some(Val::Choice(choice)) if !choice.modal => {
                    pending.extend([choice.then, choice.otherwise]);
                }
                Some(value @ Val::Choice(_)) => {
                    let mut cases = self.cases_on(self.path, value, false);
                    pending.extend(cases.iter().map(|case| case.1));
                    cases.retain(|case| self.differs_by_mode(case.0, self.path));
                    // Each mode may have an object of settings, or a body, of its own.
                    let is_made = |value: Val| match value {
                        Val::Unknown(made) => matches!(made.sort, Sort::Foreign),
                        Val::Object(_) => !value.is_empty_container(),
                        value => matches!(value, Val::Text(_)),
                    };
                    if cases.iter().any(|case| is_setting(case.1))
                        || cases.len() > 1 && cases.iter().all(|case| is_made(case.1))
                    {
                        return true;
                    }
                }
                Some(Val::Object(object))
                    if object.class().is_none() && !seen.contains(&object.serial) =>
                {
                    seen.push(object.serial);
                    let made_on = self.logic.and(self.path, object.born);
                    for entry in self.entries(object) {
                        if is_setting(entry.value) && self.differs_by_mode(entry.present, made_on) {
                            return true;
                        }
                        pending.push(entry.value);
                    }
                }
                Some(_) => {}
            }
        }
        true
    }
}
