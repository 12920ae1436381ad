//! Notices the steps that raise in check mode and not in the real run.

use crate::engine::domain::{Unknown, Val};
use crate::engine::limits;
use crate::engine::logic::{Cond, Formula};
use crate::engine::machine::{Machine, Purpose};
use crate::engine::trace::{Failure, Slip, Stumble};

impl<'a> Machine<'a> {
    /// Notes that the current step raises where `goes_wrong` holds.
    pub fn note_slip(&mut self, slip: Slip, goes_wrong: Cond) {
        if self.path.check == Formula::FALSE || goes_wrong.is_never() {
            return;
        }
        // A parser that would raise on an empty reply in either mode never gets one. So it does not
        // get one either when the module asks again, and only the real run has written in between.
        let site = self.here.site;
        if !goes_wrong.depends_on_mode() {
            if self.path.real != Formula::FALSE {
                self.trace.raising_in_both_modes.insert(site);
            }
            return;
        }
        if self.trace.raising_in_both_modes.contains(&site) {
            return;
        }
        let in_check = self.logic.all(self.path.check, goes_wrong.check);
        let mut paths = self.logic.all(in_check, !goes_wrong.real);
        let needs_real_run = match slip {
            Slip::Unset | Slip::Undefined => false,
            Slip::MissingKey => self.path.real != Formula::FALSE,
            _ => true,
        };
        if needs_real_run {
            paths = self.logic.all(paths, self.path.real);
        }
        if paths == Formula::FALSE || self.is_being_caught() {
            return;
        }
        let in_both_modes = match slip {
            Slip::Unset => Formula::FALSE,
            _ => self
                .logic
                .all_of([in_check, self.path.real, goes_wrong.real]),
        };
        self.trace.stumbles.push(Stumble {
            here: self.here,
            slip,
            paths,
            in_both_modes,
            failures: self.trace.failures.len(),
            effects: self.trace.effects.len(),
        });
    }

    /// Notes a name or a method that does not exist, in code that only check mode runs. In code
    /// that both run, it is more likely that the analysis has missed the definition.
    pub fn note_undefined(&mut self) {
        if self.path.real == Formula::FALSE {
            self.note_slip(Slip::Undefined, Cond::CHECK_MODE);
        }
    }

    /// Notes the reading of an attribute, or with `None` of an item, from a value for which check
    /// mode has a stand-in such as `True`.
    pub fn note_part_taken(&mut self, whole: Val<'a>, attribute: Option<&str>) {
        if !whole.is_modal()
            || !self.path.has_both_modes()
            || self.program().none != "None"
            || !is_set_in_one_mode(whole, &mut 64)
        {
            return;
        }
        // `{}.get("id")` and `"".strip()` are fine.
        let is_method = attribute.is_some_and(|name| self.library.is_data_method(name));
        let is_field = attribute.is_some() && !is_method;
        for (paths, case) in self.cases_on(Cond::both(self.path.check), whole, false) {
            match case {
                Val::Bool(_) | Val::Int(_) => self.note_slip(Slip::UsesStandIn, paths),
                Val::Str(_) | Val::Object(_) if is_field && case.class().is_none() => {
                    self.note_slip(Slip::UsesStandIn, paths);
                }
                _ => {}
            }
        }
    }

    /// Notes a method of PowerShell's that is called on a lookup's result, or on a property of one.
    /// Each property of what is false is `$null`, and so has no methods.
    pub fn note_owner(&mut self, owner: Val<'a>) {
        self.note_use(owner);
        if !owner.is_modal() || !self.path.has_both_modes() || !is_set_in_one_mode(owner, &mut 64) {
            return;
        }
        for (paths, case) in self.cases_on(Cond::both(self.path.check), owner, false) {
            if let Val::Unknown(part) = case {
                self.note_empty_lookup(part.parent.unwrap_or(part), paths);
            }
        }
    }

    /// `if not share: share = create()` behind a guard leaves check mode with the empty `share`,
    /// on `kept`. It counts only if the real run replaces the value because it is empty: a test of
    /// it elsewhere may be a helper's caution about a value that is never empty.
    fn note_empty_lookup(&mut self, found: &'a Unknown<'a>, kept: Cond) {
        let is_empty = self.found_empty(found, false);
        let replaced = self.logic.all(kept.check, !kept.real);
        if !found.taint.is_input()
            && is_empty != Formula::FALSE
            && self.logic.all(replaced, !is_empty) == Formula::FALSE
        {
            let paths = self.logic.and(kept, Cond::both(is_empty));
            self.note_slip(Slip::UsesEmptyLookup, paths);
        }
    }

    /// Notes the reading of a file that the module has found missing. Any write that check mode
    /// skips may be the one that makes it.
    pub fn note_opened(&mut self, path: Val<'a>) {
        let mut looked_for = self.trace.looked_for.iter().rev();
        let Some(&(_, answer)) = looked_for.find(|earlier| earlier.0.is(path)) else {
            return;
        };
        if self.path.has_both_modes() && self.attempts.is_empty() {
            let missing = !self.truth(answer);
            let written = self
                .logic
                .any_of(self.trace.skipped.iter().map(|step| step.paths));
            let made = self
                .logic
                .any_of(self.trace.effects.iter().map(|effect| effect.paths.check));
            let check = self.logic.all(missing.check, !made);
            let real = self.logic.all(missing.real, !written);
            self.note_slip(Slip::OpensMissingFile, Cond { check, real });
        }
    }

    /// Notes a read of a variable that some paths may not have set.
    pub fn note_unset(&mut self, value: Val<'a>) {
        self.note_where(value, Val::Unbound, Slip::Unset);
    }

    /// Notes a use of a value that `None` would not survive.
    #[inline]
    pub fn note_use(&mut self, value: Val<'a>) {
        if value.is_modal() {
            self.note_where(value, Val::None, Slip::UsesNone);
        }
    }

    /// Notes the parsing of a text, which an empty one would not survive.
    pub fn note_decoded(&mut self, text: Val<'a>) {
        if text.is_modal() && self.attempts.is_empty() {
            self.note_use(text);
            self.note_where(text, Val::Str(""), Slip::DecodesNothing);
        }
    }

    /// The current step raises, as a subscript of `None` does. The run goes on in case the slip is
    /// ours, but no finding may rest on these paths.
    pub fn note_crash(&mut self) {
        if self.purpose == Purpose::Effects && !self.is_being_caught() {
            let paths = self.path;
            if !paths.depends_on_mode() {
                self.trace.raising_in_both_modes.insert(self.here.site);
            }
            self.trace.failures.push(Failure {
                paths,
                is_guess: true,
            });
        }
    }

    fn note_where(&mut self, value: Val<'a>, fatal: Val<'a>, slip: Slip) {
        if self.purpose != Purpose::Effects
            || self.path.check == Formula::FALSE
            || !value.may_be(|case| case.is(fatal))
            || may_be_merged(value, fatal)
            || !is_set_in_one_mode(value, &mut 64)
        {
            return;
        }
        let paths = Cond::both(self.path.check);
        if let Some(case) = self
            .cases_on(paths, value, false)
            .iter()
            .find(|case| case.1.is(fatal))
        {
            // A helper that only check mode calls may leave a variable unset for its own reasons.
            let elsewhere = if slip == Slip::Unset {
                !self.active.entered_on.real
            } else {
                Formula::FALSE
            };
            let real = self.logic.any(case.0.real, elsewhere);
            self.note_slip(slip, Cond { real, ..case.0 });
        }
    }
}

/// Tests of a long chain see the part that both modes share as one unknown value. So `if found:`
/// would not rule out a `None` in there.
fn may_be_merged<'a>(value: Val<'a>, fatal: Val<'a>) -> bool {
    fn shares<'a>(value: Val<'a>, fatal: Val<'a>, budget: &mut u32) -> bool {
        match value {
            Val::Choice(choice) if choice.modal && *budget > 0 => {
                *budget -= 1;
                shares(choice.otherwise, fatal, budget) || shares(choice.then, fatal, budget)
            }
            Val::Choice(choice) => choice.is_plain_data && value.may_be(|case| case.is(fatal)),
            _ => false,
        }
    }
    let links = limits::DATA_LINKS as usize;
    value.alternatives(links + 1) > links && shares(value, fatal, &mut 64)
}

/// Whether an alternative was assigned behind a guard. Otherwise the modes differ only in what
/// the same read gives before and after a write, which they may well agree on.
pub fn is_set_in_one_mode(value: Val, budget: &mut u32) -> bool {
    let Val::Choice(choice) = value else {
        return false;
    };
    *budget = budget.saturating_sub(1);
    let is_reread = matches!(
        (choice.then, choice.otherwise),
        (Val::Unknown(after), Val::Unknown(before)) if after.identity.likeness == before.identity.likeness
    );
    let is_guard = !choice.cond.has_both_modes() || !(!choice.cond).has_both_modes();
    is_guard && !is_reread
        || *budget > 0
            && (is_set_in_one_mode(choice.otherwise, budget)
                || is_set_in_one_mode(choice.then, budget))
}
