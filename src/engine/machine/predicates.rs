//! Tests of values, as conditions. The same test of the same unknown value is the same atom.

use std::iter::once;

use bumpalo::collections::Vec as ArenaVec;

use super::{Machine, Purpose};
use crate::behaviour::GapKind;
use crate::engine::domain::{
    Builtin, COUNT, Cases, Flags, Identity, Sort, Taint, Test, Unknown, Val,
};
use crate::engine::limits;
use crate::engine::logic::{Cond, Formula};

/// The tests made of one unknown value.
#[derive(Clone)]
pub struct Known<'a> {
    truthy: Formula,
    /// The constants that it was compared with. It equals at most one of them.
    equals: ArenaVec<'a, (Val<'a>, Formula)>,
    /// Where it equals none of them, and is `FALSE`, `NEGATIVE` or otherwise `TRUE`.
    other: [Formula; 3],
    /// Where it is below zero. Until a test asks that, all true values count as `TRUE`.
    negative: Option<Formula>,
}

const FALSE: usize = 0;
const TRUE: usize = 1;
const NEGATIVE: usize = 2;

fn constant_truth(value: Val) -> bool {
    !matches!(
        value,
        Val::None | Val::Bool(false) | Val::Int(0) | Val::Str("")
    )
}

impl<'a> Machine<'a> {
    pub fn new_test(&mut self, taint: Taint<'a>) -> Formula {
        self.test_like(None, taint)
    }

    fn test_like(&mut self, likeness: Option<u64>, taint: Taint<'a>) -> Formula {
        self.trace.usage.consumed |= taint.options;
        self.logic.test(Test {
            taint,
            here: self.here,
            is_exception: false,
            is_common: self.path.has_both_modes(),
            likeness,
        })
    }

    /// The atom for a question that has this identity.
    pub fn question(&mut self, identity: Identity, taint: Taint<'a>) -> Cond {
        if let Some(known) = self.known.get(&identity.exact) {
            return Cond::both(known.truthy);
        }
        let truthy = self.test_like(Some(identity.likeness), taint);
        let known = Known {
            truthy,
            equals: ArenaVec::new_in(self.arena),
            other: [!truthy, truthy, Formula::FALSE],
            negative: None,
        };
        self.known.insert(identity.exact, known);
        Cond::both(truthy)
    }

    /// Where a test that has been made found an unknown value to be false, or to be `None`.
    pub fn found_empty(&self, unknown: &Unknown<'a>, only_none: bool) -> Formula {
        let Some(known) = self.known.get(&unknown.identity.exact) else {
            return Formula::FALSE;
        };
        let none = known.equals.iter().find(|earlier| earlier.0.is(Val::None));
        match only_none {
            true => none.map_or(Formula::FALSE, |none| none.1),
            false => !known.truthy,
        }
    }

    /// The atom for whether `relation` holds among the values.
    pub fn relation(&mut self, relation: &str, values: &[Val<'a>]) -> Cond {
        let (identity, taint) = self.sources(Identity::of(relation), values.iter().copied());
        self.question(identity, taint)
    }

    pub fn truth(&mut self, value: Val<'a>) -> Cond {
        if let Val::Choice(choice) = value
            && let (Val::Bool(then), Val::Bool(_)) = (choice.then, choice.otherwise)
        {
            self.trace.consulted +=
                u32::from(choice.cond == Cond::CHECK_MODE || choice.cond == Cond::REAL_RUN);
            return if then { choice.cond } else { !choice.cond };
        }
        self.ask(value, Self::truth_of_case)
    }

    /// Like `truth`, for a test that the module itself makes. An instance then answers for itself.
    pub fn truth_in_test(&mut self, value: Val<'a>) -> Cond {
        if value.as_flag().is_some() {
            return self.truth(value);
        }
        self.ask(value, |machine, case| {
            let answer = (machine.call_special(case, "__bool__", &[]))
                .or_else(|| machine.call_special(case, "__len__", &[]));
            match answer {
                Some(answer) => machine.truth(answer),
                None => machine.truth_of_case(case),
            }
        })
    }

    fn truth_of_case(&mut self, value: Val<'a>) -> Cond {
        match value {
            Val::Unknown(unknown) if unknown.truthy => Cond::ALWAYS,
            Val::Unknown(unknown) => {
                let own = self.question(unknown.identity, unknown.taint);
                let stored = self
                    .overlay(unknown)
                    .map_or(Cond::NEVER, |overlay| self.has_entries(overlay));
                self.logic.or(own, stored)
            }
            Val::Text(&(start, end)) => match (start, end) {
                (Val::Str(text), _) | (_, Val::Str(text)) if !text.is_empty() => Cond::ALWAYS,
                _ => {
                    self.steps += 1;
                    let start = if self.is_dead() {
                        Cond::ALWAYS
                    } else {
                        self.truth(start)
                    };
                    if start == Cond::ALWAYS {
                        return start;
                    }
                    let end = self.truth(end);
                    self.logic.or(start, end)
                }
            },
            Val::Object(object) if object.class().is_none() => self.has_entries(object),
            Val::Unbound => Cond::NEVER,
            _ => Cond::of(constant_truth(value)),
        }
    }

    pub fn equal(&mut self, left: Val<'a>, right: Val<'a>) -> Cond {
        // Comparing what is wanted with what is there is one test, however many forms each side has.
        let is_data = |value| {
            matches!(value, Val::Unknown(unknown) if !unknown.taint.is_input())
                || matches!(value, Val::Choice(choice) if !choice.modal && matches!(choice.then, Val::Unknown(_)))
        };
        let many = limits::COMPARED_PAIRS + 1;
        let is_varied = |value: Val| value.has_cases() && !value.is_modal();
        if self.purpose == Purpose::Effects
            && !left.is(right)
            && (is_data(left) && is_varied(right) || is_varied(left) && is_data(right))
            && left.alternatives(many) * right.alternatives(many) >= many
        {
            return self.equal_data(left, right);
        }
        self.ask(left, |machine, left| {
            machine.ask(right, |machine, right| machine.equal_cases(left, right))
        })
    }

    fn equal_cases(&mut self, left: Val<'a>, right: Val<'a>) -> Cond {
        match (left, right) {
            (Val::Unknown(unknown), _) if left.is(right) && unknown.taint.has(Flags::VOLATILE) => {
                Cond::both(self.new_test(unknown.taint))
            }
            _ if left.is(right) => Cond::ALWAYS,
            (Val::Unknown(unknown), constant) | (constant, Val::Unknown(unknown))
                if constant.is_constant() =>
            {
                self.equals_constant(unknown, constant)
            }
            (Val::Bool(boolean), Val::Int(number)) | (Val::Int(number), Val::Bool(boolean)) => {
                Cond::of(i32::from(boolean) == number)
            }
            (Val::Text(_), Val::Str("")) => !self.truth(left),
            (text @ Val::Text(_), Val::Str(constant))
            | (Val::Str(constant), text @ Val::Text(_)) => {
                if let Some(spellings) = self.narrowed(text) {
                    spellings
                        .iter()
                        .find(|case| case.1.is(Val::Str(constant)))
                        .map_or(Cond::NEVER, |case| case.0)
                } else if constant.starts_with(text.prefix()) {
                    self.relation("equal", &[text, Val::Str(constant)])
                } else {
                    Cond::NEVER
                }
            }
            (other, empty) | (empty, other)
                if empty.is_empty_container() && !other.is_constant() =>
            {
                !self.truth(other)
            }
            (
                Val::Unknown(_) | Val::Text(_) | Val::Object(_),
                Val::Unknown(_) | Val::Text(_) | Val::Object(_),
            )
            | (Val::Unknown(_), _)
            | (_, Val::Unknown(_)) => self.equal_data(left, right),
            _ => Cond::NEVER,
        }
    }

    fn equal_data(&mut self, left: Val<'a>, right: Val<'a>) -> Cond {
        let (first, first_taint) = self.sources(Identity::of("equal"), [left]);
        let (second, second_taint) = self.sources(Identity::of("equal"), [right]);
        if first.exact == second.exact {
            return Cond::ALWAYS;
        }
        let identity = if first.exact < second.exact {
            first.with(second)
        } else {
            second.with(first)
        };
        let taint = self.join(first_taint, second_taint);
        let are_equal = self.question(identity, taint);
        if first.likeness == second.likeness && self.path.check == Formula::FALSE {
            let as_before = self.logic.all(self.path.real, are_equal.real);
            self.trace.found_as_before.push(as_before);
        }
        are_equal
    }

    fn equals_constant(&mut self, unknown: &'a Unknown<'a>, constant: Val<'a>) -> Cond {
        let truthy = constant_truth(constant);
        let never_none =
            matches!(unknown.sort, Sort::Option(index) if self.option_always_has_value(index));
        let is_container = matches!(unknown.sort, Sort::Option(index) if matches!(self.option_type(index), Some(Builtin::List | Builtin::Dict)));
        // In `if name == -1`, a helper serves another caller. PowerShell's `-eq` converts.
        let is_number_for_text = matches!((constant, unknown.sort), (Val::Int(_), Sort::Option(index)) if self.is_text_option(index))
            && self.program().none == "None"
            && !self.library.is_model(self.program());
        if is_container && matches!(constant, Val::Str(_))
            || is_number_for_text
            || unknown.truthy && !truthy
            || never_none && matches!(constant, Val::None)
        {
            return Cond::NEVER;
        }
        let key = unknown.identity.exact;
        self.question(unknown.identity, unknown.taint);
        let known = &self.known[&key];
        if let Some(earlier) = known.equals.iter().find(|earlier| earlier.0.is(constant)) {
            return Cond::both(earlier.1);
        }
        let side = match constant {
            Val::Int(..0) if known.negative.is_some() => NEGATIVE,
            _ if truthy => TRUE,
            _ => FALSE,
        };
        let other = known.other[side];
        // A number that is false is zero, and an answer that is true is `True`.
        // What a library gives is, as a rule, an object or `None`.
        let is_absence = matches!(
            (constant, unknown.sort),
            (Val::None, Sort::Reply | Sort::Foreign)
        );
        let is_only = (is_absence || matches!(constant, Val::Int(0) | Val::Bool(true)))
            && known.equals.is_empty();
        let atom = if is_only {
            Formula::TRUE
        } else {
            self.new_test(unknown.taint)
        };
        let (equals, rest) = (self.logic.all(other, atom), self.logic.all(other, !atom));
        if let Some(known) = self.known.get_mut(&key) {
            known.equals.push((constant, equals));
            known.other[side] = if is_only { other } else { rest };
        }
        Cond::both(equals)
    }

    /// The constants that an unknown value can be on the current paths, if it must be one of them.
    pub fn narrowed(&mut self, value: Val<'a>) -> Option<Cases<'a>> {
        let unknown = match value {
            Val::Unknown(unknown) => unknown,
            Val::Text(_) => return self.constant_spellings(value),
            _ => return None,
        };
        let known = self
            .known
            .get(&unknown.identity.exact)
            .filter(|known| !known.equals.is_empty())?;
        let (other, equals) = (known.other, known.equals.clone());
        if other
            .iter()
            .any(|&other| !self.logic.and(self.path, Cond::both(other)).is_never())
        {
            return None;
        }
        let cases = equals
            .iter()
            .map(|&(constant, equals)| (self.logic.and(self.path, Cond::both(equals)), constant));
        Some(cases.filter(|case| !case.0.is_never()).collect::<Cases>())
            .filter(|cases| !cases.is_empty())
    }

    pub fn less(&mut self, left: Val<'a>, right: Val<'a>) -> Cond {
        self.ask(left, |machine, left| {
            machine.ask(right, |machine, right| match (left, right) {
                (Val::Int(left), Val::Int(right)) => Cond::of(left < right),
                (Val::Int(0), number) => machine.is_positive(number),
                (number, Val::Int(1)) => !machine.is_positive(number),
                (Val::Unknown(number), Val::Int(0)) if number.name != COUNT => {
                    machine.is_negative(number)
                }
                (Val::Int(-1), Val::Unknown(number)) if number.name != COUNT => {
                    !machine.is_negative(number)
                }
                _ => machine.relation("less", &[left, right]),
            })
        })
    }

    fn is_positive(&mut self, value: Val<'a>) -> Cond {
        let is_true = self.truth(value);
        match value {
            Val::Unknown(number) if number.name != COUNT => {
                let is_negative = self.is_negative(number);
                self.logic.and(is_true, !is_negative)
            }
            _ => is_true,
        }
    }

    /// Agrees with the other tests of the number: `gap != 0` leaves `gap < 0` or `gap > 0`, and
    /// `rc == -9` settles `rc < 0`.
    fn is_negative(&mut self, number: &'a Unknown<'a>) -> Cond {
        let key = number.identity.exact;
        self.question(number.identity, number.taint);
        if let Some(negative) = self.known[&key].negative {
            return Cond::both(negative);
        }
        let sign = self.test_like(
            Some(number.identity.with(Identity::of("sign")).likeness),
            number.taint,
        );
        let Some(known) = self.known.get_mut(&key) else {
            return Cond::both(sign);
        };
        known.other[NEGATIVE] = self.logic.all(known.other[TRUE], sign);
        known.other[TRUE] = self.logic.all(known.other[TRUE], !sign);
        let constants = known.equals.iter();
        let negative_constants = constants.filter(|earlier| matches!(earlier.0, Val::Int(..0)));
        let ways = once(known.other[NEGATIVE]).chain(negative_constants.map(|earlier| earlier.1));
        let negative = self.logic.any_of(ways);
        known.negative = Some(negative);
        Cond::both(negative)
    }

    /// Whether unknown data is looked for among other data, in so many forms that one test has to
    /// stand for all. An instance has its own `__contains__`, and a constant can be decided.
    fn is_among_many(&self, container: Val<'a>, member: Val<'a>) -> bool {
        let many = limits::COMPARED_PAIRS * 2;
        let is_decidable =
            |case: Val| case.has_cases() || case.is_constant() && !case.is(Val::None);
        self.purpose == Purpose::Effects
            && self.summarises
            && container.alternatives(many) * member.alternatives(many) >= many
            && !container.is_modal_on(self.path)
            && !member.is_modal_on(self.path)
            && member.may_be(|case| !case.is_constant())
            && !member.may_be(is_decidable)
            && !container.may_be(|case| case.class().is_some())
    }

    pub fn contains(&mut self, container: Val<'a>, member: Val<'a>) -> Cond {
        self.note_use(container);
        if self.is_among_many(container, member) {
            self.note_gap_of(
                GapKind::Summarised,
                "a value with too many alternatives",
                "",
            );
            return self.relation("in", &[container, member]);
        }
        self.ask(container, |machine, container| match container {
            Val::Object(object) => match object.class() {
                None => machine.has_member(object, member),
                Some(_) => match machine.call_special(container, "__contains__", &[member]) {
                    Some(answer) => machine.truth(answer),
                    None => machine.has_member(object, member),
                },
            },
            Val::Str(text) => machine.ask(member, |machine, member| match member {
                Val::Str(part) => Cond::of(text.contains(part)),
                _ if text.is_empty() => Cond::NEVER,
                _ => machine.relation("in", &[container, member]),
            }),
            Val::Unknown(unknown) => machine.ask(member, |machine, member| {
                let own = match (unknown.sort, member) {
                    (Sort::Arguments, Val::Str(name)) => {
                        let option = machine.option_named(name);
                        !machine.equal(option, Val::None)
                    }
                    // The helper may never give such a key.
                    (_, Val::Str(name)) if unknown.taint.has(Flags::SUMMARISED) => {
                        let taint = unknown.taint.with(Flags::LOST);
                        machine.question(unknown.identity.with(Identity::of(("in", name))), taint)
                    }
                    _ => machine.relation("in", &[container, member]),
                };
                let stored = machine
                    .overlay(unknown)
                    .map_or(Cond::NEVER, |overlay| machine.find(overlay, member).0);
                machine.logic.or(own, stored)
            }),
            Val::None | Val::Unbound => Cond::NEVER,
            _ => machine.relation("in", &[container, member]),
        })
    }
}

impl<'a> Val<'a> {
    /// The constant that a text starts with.
    pub fn prefix(mut self) -> &'a str {
        while let Val::Text(&(start, _)) = self {
            self = start;
        }
        self.as_str().unwrap_or_default()
    }

    pub fn is_empty_container(self) -> bool {
        matches!(self, Val::Object(object) if object.class().is_none() && object.deferred.get().is_none() && object.entries.borrow().is_empty())
    }
}
