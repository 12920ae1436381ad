//! Values that differ from path to path: making them, and taking them apart.

use smallvec::{SmallVec, smallvec};

use super::Machine;
use crate::behaviour::GapKind;
use crate::engine::domain::{Cases, Choice, Flags, Identity, Sort, Taint, Unknown, Val};
use crate::engine::limits;
use crate::engine::logic::{Cond, Formula};

impl<'a> Machine<'a> {
    pub fn choice(&mut self, cond: Cond, then: Val<'a>, mut otherwise: Val<'a>) -> Val<'a> {
        if let Val::Choice(older) = otherwise
            && older.cond == cond
        {
            otherwise = older.otherwise;
        }
        if cond == Cond::ALWAYS || then.is(otherwise) {
            return then;
        }
        if cond.is_never() {
            return otherwise;
        }
        // A flag that many branches set stays one choice between true and false.
        if let (Some(then_holds), Some(otherwise_holds)) = (then.as_flag(), otherwise.as_flag())
            && (then.has_cases() || otherwise.has_cases())
        {
            let holds = match then_holds {
                Cond::ALWAYS => self.logic.or(otherwise_holds, cond),
                _ => {
                    let (here, elsewhere) = (
                        self.logic.and(cond, then_holds),
                        self.logic.and(!cond, otherwise_holds),
                    );
                    self.logic.or(elsewhere, here)
                }
            };
            return self.boolean(holds);
        }
        // `command += " --flag"` leaves one text with an optional part, not twice as many texts.
        if let Val::Text(&(start, added)) = then
            && start.is(otherwise)
        {
            let optional = self.choice(cond, added, Val::Str(""));
            return Val::Text(self.arena.alloc((start, optional)));
        }
        let modal = self.has_check_mode
            && (cond.depends_on_mode() || then.is_modal() || otherwise.is_modal());
        Val::Choice(self.arena.alloc(Choice {
            cond,
            then,
            otherwise,
            modal,
            is_passive: then.is_passive() && otherwise.is_passive(),
            is_plain_data: then.is_plain_data() && otherwise.is_plain_data(),
        }))
    }

    pub fn boolean(&mut self, cond: Cond) -> Val<'a> {
        self.choice(cond, Val::Bool(true), Val::Bool(false))
    }

    /// The alternatives of a value on the current paths, with options spelt out as their choices.
    pub fn cases(&mut self, value: Val<'a>) -> Cases<'a> {
        self.cases_on(self.path, value, true)
    }

    pub fn cases_on(&mut self, paths: Cond, value: Val<'a>, spell_options: bool) -> Cases<'a> {
        let mut cases = Cases::new();
        let mut pending: Cases<'a> = smallvec![(paths, value)];
        let mut links = 0;
        while let Some((mut paths, mut value)) = pending.pop() {
            loop {
                match value {
                    Val::Choice(choice)
                        if links > limits::CASE_LINKS
                            || cases.len() > limits::CASES
                            || cases.len() > 1 && self.is_overdrawn()
                            || links > limits::OBJECT_LINKS
                                && cases.len() > 1
                                && self.summarises
                                && self.is_mergeable(choice, paths) =>
                    {
                        let before = std::mem::replace(&mut self.path, paths);
                        let kind = if self.is_mergeable(choice, paths) {
                            GapKind::Summarised
                        } else {
                            GapKind::LostValue
                        };
                        self.note_gap_of(kind, "a value with too many alternatives", "");
                        self.path = before;
                        let flags = if value.is_modal() {
                            self.note_parting(value, paths);
                            Flags::MODE
                        } else {
                            Flags::NONE
                        };
                        let identity = Identity::of("cases").instance(self.next_serial());
                        let taint = self.skim(value, paths);
                        let taint = self.join(taint, Taint::of(flags | Flags::LOST));
                        value = self.data(identity, taint);
                    }
                    Val::Choice(choice)
                        if links >= limits::DATA_LINKS
                            && choice.is_plain_data
                            && !value.is_modal_on(paths) =>
                    {
                        value = self.merged_data(value, paths);
                    }
                    Val::Choice(choice) => {
                        links += 1;
                        self.trace.consulted += u32::from(choice.cond == Cond::CHECK_MODE);
                        let (yes, no) = self.split_of(paths, choice.cond);
                        if yes.is_never() {
                            value = choice.otherwise;
                            continue;
                        }
                        if !no.is_never() {
                            pending.push((no, choice.otherwise));
                        }
                        (paths, value) = (yes, choice.then);
                    }
                    Val::Unknown(unknown) if spell_options => match unknown.sort {
                        Sort::Option(index) if let Some(choices) = self.option_choices(index) => {
                            value = choices
                        }
                        _ => break,
                    },
                    _ => break,
                }
            }
            match cases.iter_mut().find(|case| case.1.is(value)) {
                Some(case) => case.0 = self.logic.or(case.0, paths),
                None => cases.push((paths, value)),
            }
        }
        self.steps += links;
        if let [only] = &mut cases[..] {
            only.0 = paths;
        }
        cases
    }

    /// Whether the rest of a long chain is data. A call or a command that is made of what stands
    /// for it is then unknown, and leaves a gap of its own.
    fn is_mergeable(&self, choice: &'a Choice<'a>, paths: Cond) -> bool {
        !Val::Choice(choice).is_modal_on(paths) && choice.then.is_passive()
    }

    /// The value itself if it is the same on all current paths, else a choice.
    pub fn settled(&mut self, value: Val<'a>) -> Val<'a> {
        if !matches!(value, Val::Choice(_)) {
            return value;
        }
        match self.cases_on(self.path, value, false)[..] {
            [(_, only)] => only,
            _ => value,
        }
    }

    /// Makes one unknown value of a helper's several ways to unwrap a reply. Kept apart, they would
    /// multiply all that is done with it, and no verdict turns on which one it was.
    pub fn merge_unknown_cases(&mut self, value: Val<'a>) -> Val<'a> {
        let is_data = |value| matches!(value, Val::Unknown(unknown) if matches!(unknown.sort, Sort::Data | Sort::Reply | Sort::Foreign) && !unknown.truthy && unknown.taint.has(Flags::ORIGINS));
        let Val::Choice(choice) = value else {
            return value;
        };
        if matches!(
            (choice.then, choice.otherwise),
            (Val::Bool(_), _) | (_, Val::Bool(_))
        ) {
            return value;
        }
        let cases = self.cases_on(self.path, value, false);
        let has_empty = cases.iter().any(|case| case.1.is_empty_container());
        let (merged, kept): (Cases, Cases) = cases.into_iter().partition(|case| {
            is_data(case.1) || has_empty && (case.1.is_empty_container() || case.1.is(Val::None))
        });
        let Some(&(_, Val::Unknown(model))) = merged
            .iter()
            .find(|case| is_data(case.1))
            .filter(|_| merged.len() > 1)
        else {
            return value;
        };
        if merged
            .iter()
            .any(|case| self.differs_by_mode(case.0, self.path))
        {
            return value;
        }
        let (identity, taint) = self.sources(
            Identity::of("either"),
            merged
                .iter()
                .map(|case| case.1)
                .filter(|&case| is_data(case)),
        );
        let one = self.unknown(Unknown {
            identity,
            taint,
            ..*model
        });
        kept.into_iter()
            .fold(one, |rest, (paths, case)| self.choice(paths, case, rest))
    }

    /// Applies `operation` to each alternative, under the paths that have it.
    #[inline]
    pub fn map(
        &mut self,
        value: Val<'a>,
        mut operation: impl FnMut(&mut Self, Val<'a>) -> Val<'a>,
    ) -> Val<'a> {
        if !value.has_cases() {
            return operation(self, value);
        }
        let cases = self.cases(value);
        self.map_cases(&cases, &mut operation)
    }

    pub fn map_cases(
        &mut self,
        cases: &[(Cond, Val<'a>)],
        operation: &mut dyn FnMut(&mut Self, Val<'a>) -> Val<'a>,
    ) -> Val<'a> {
        if let [(_, only)] = cases {
            return operation(self, *only);
        }
        let (before, since) = (self.path, self.departures);
        let (mut merged, mut ends) = (None, SmallVec::<[Cond; 4]>::new());
        for &(paths, value) in cases {
            let paths = self.logic.lightened(paths, before);
            self.path = paths;
            let result = operation(self, value);
            if !self.path.is_never() {
                ends.push(self.path);
                // An alternative that the operation makes no sense for has no say in the result.
                if !matches!(result, Val::Unbound) {
                    merged = Some(merged.map_or(result, |rest| self.choice(paths, result, rest)));
                }
            }
        }
        self.rejoin(before, since, &ends);
        merged.unwrap_or(Val::Unbound)
    }

    /// Runs `action` for each alternative, under the paths that have it.
    pub fn each(&mut self, value: Val<'a>, mut action: impl FnMut(&mut Self, Val<'a>)) {
        self.map(value, |machine, case| {
            action(machine, case);
            Val::None
        });
    }

    /// Where `question` holds of the value. The answer speaks of the current paths only.
    pub fn ask(
        &mut self,
        value: Val<'a>,
        mut question: impl FnMut(&mut Self, Val<'a>) -> Cond,
    ) -> Cond {
        if !value.has_cases() {
            return question(self, value);
        }
        let cases = self.cases(value);
        if let [(_, only)] = cases[..] {
            return question(self, only);
        }
        let before = self.path;
        let mut answers = SmallVec::<[(Cond, Cond); 4]>::new();
        for (paths, case) in cases {
            self.path = paths;
            answers.push((paths, question(self, case)));
        }
        self.path = before;
        if answers.iter().all(|answer| answer.1 == answers[0].1) {
            return answers[0].1;
        }
        answers
            .into_iter()
            .fold(Cond::NEVER, |any, (paths, answer)| {
                let holds = self.logic.and(paths, answer);
                self.logic.or(any, holds)
            })
    }

    /// Like `map`, but an unknown value that tests have narrowed to a few constants is spelt out.
    pub fn map_narrowed(
        &mut self,
        value: Val<'a>,
        mut operation: impl FnMut(&mut Self, Val<'a>) -> Val<'a>,
    ) -> Val<'a> {
        self.map(value, |machine, case| match machine.narrowed(case) {
            Some(constants) => machine.map_cases(&constants, &mut operation),
            None => operation(machine, case),
        })
    }
}

impl Val<'_> {
    /// Where a value that can only be true or false is true.
    #[inline]
    pub fn as_flag(self) -> Option<Cond> {
        match self {
            Val::Bool(holds) => Some(Cond::of(holds)),
            Val::Choice(&Choice {
                cond,
                then: Val::Bool(then),
                otherwise: Val::Bool(_),
                ..
            }) => Some(if then { cond } else { !cond }),
            _ => None,
        }
    }

    /// Whether the mode has a say in it, and check mode is among these paths to feel that.
    pub fn is_modal_on(self, paths: Cond) -> bool {
        self.is_modal() && paths.check != Formula::FALSE
    }

    /// How many alternatives it has, counted no further than `most`.
    pub fn alternatives(self, most: usize) -> usize {
        match self {
            Val::Choice(choice) if most > 1 => {
                let first = choice.then.alternatives(most - 1);
                first + choice.otherwise.alternatives(most - first)
            }
            _ => 1,
        }
    }

    /// Whether one of its latest alternatives is of some kind.
    pub fn may_be(self, is_kind: impl Fn(Self) -> bool) -> bool {
        let mut pending: SmallVec<[Self; 8]> = smallvec![self];
        for _ in 0..limits::SEARCHED_LINKS {
            match pending.pop() {
                Some(Val::Choice(choice)) => pending.extend([choice.otherwise, choice.then]),
                Some(case) if is_kind(case) => return true,
                Some(_) => {}
                None => break,
            }
        }
        false
    }

    /// Whether no alternative is a word or code, either of which may pick what the module does.
    pub fn is_passive(self) -> bool {
        match self {
            Val::Choice(choice) => choice.is_passive,
            Val::Str(text) => text.is_empty(),
            _ => !matches!(self, Val::Function(_) | Val::Bound(_) | Val::Class(_)),
        }
    }

    /// Whether an unknown value can stand for it without hiding a command, a client or a store.
    pub fn is_plain_data(self) -> bool {
        match self {
            Val::Choice(choice) => choice.is_plain_data,
            Val::Unknown(unknown) => {
                matches!(unknown.sort, Sort::Data | Sort::Reply | Sort::Option(_))
            }
            Val::None | Val::Unbound | Val::Int(_) | Val::Bool(_) | Val::Str("") => true,
            _ => false,
        }
    }

    pub fn has_cases(self) -> bool {
        match self {
            Val::Choice(_) => true,
            Val::Unknown(unknown) => matches!(unknown.sort, Sort::Option(_)),
            _ => false,
        }
    }
}
