//! What a run leaves behind, from which the verdicts are drawn.

use super::limits;
use super::logic::{AtomId, Cond, Formula};
use super::machine::{Machine, Purpose};
use super::taint::Flags;
use super::value::{Here, Object, Unknown, Val};
use crate::syntax::ir::Expr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    Budget,
    Triage,
}

pub struct Declaration<'a> {
    pub here: Here<'a>,
    /// `None` if the value could not be worked out.
    pub supports: Option<bool>,
    pub is_action: bool,
}

/// A successful end.
#[derive(Clone, Copy)]
pub struct Exit<'a> {
    pub here: Here<'a>,
    pub paths: Cond,
    pub result: &'a Object<'a>,
    pub changed: Cond,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// The module has to bear it out.
    Suspected,
    /// A client's method has a verb that writes, though it may only set the client up.
    Named,
    Sure,
}

impl Certainty {
    pub fn of(is_sure: bool) -> Self {
        if is_sure { Self::Sure } else { Self::Suspected }
    }
}

/// How a write is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Means {
    Call,
    /// A call such as `set_port`, which may well configure only the client.
    Setter,
    Open,
    Command,
    Request,
    Statement,
}

impl Means {
    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Setter)
    }

    /// Whether it carries a text, which may ask for a dry run in words that are not known.
    pub fn carries_text(self) -> bool {
        matches!(self, Self::Command | Self::Request | Self::Statement)
    }
}

/// A change to the target, or a call that may be one.
#[derive(Clone, Copy)]
pub struct Effect<'a> {
    pub here: Here<'a>,
    /// Where it writes. A call that is told of check mode writes in the real run only.
    pub paths: Cond,
    pub certainty: Certainty,
    pub means: Means,
    /// Completes "the module ...".
    pub action: &'a str,
    /// How many failures were on record before it.
    pub failures: usize,
    /// And how many effects.
    pub position: usize,
    /// The newest test before it. Later ones may be about its outcome.
    pub last_test: AtomId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slip {
    Unset,
    MissingKey,
    TooShort,
    UsesNone,
    DecodesNothing,
}

/// A step that raises in check mode and not in the real run.
#[derive(Clone, Copy)]
pub struct Stumble<'a> {
    pub here: Here<'a>,
    pub slip: Slip,
    pub paths: Formula,
    pub failures: usize,
}

/// Something that was not followed: a phrase, and the name that completes it.
pub struct Unfollowed<'a> {
    pub here: Here<'a>,
    pub phrase: &'a str,
    pub name: &'a str,
}

#[derive(Default)]
pub struct Record<'a> {
    pub declarations: Vec<Declaration<'a>>,
    pub exits: Vec<Exit<'a>>,
    /// What the exits come to, once a verdict has asked.
    pub outcomes: Option<(Cond, Cond)>,
    /// Where the module ends, when an action plugin receives its result.
    pub relayed_exits: Vec<(Here<'a>, Cond)>,
    pub failures: Vec<Cond>,
    pub effects: Vec<Effect<'a>>,
    pub stumbles: Vec<Stumble<'a>>,
    pub gaps: Vec<Unfollowed<'a>>,
    /// Why code that was called is not at hand.
    pub unresolved: Vec<&'a str>,
    /// The code that Ansible starts is among that.
    pub is_entry_lost: bool,
    /// Where the target may have changed.
    pub disturbances: Vec<Cond>,
    /// For each read of the target, how many of those came before it was first made.
    pub reads: rustc_hash::FxHashMap<u64, usize>,
    /// The paths whose existence was tested, each with the answer.
    pub looked_for: Vec<(Val<'a>, Val<'a>)>,
    /// The newest test before the first call that only the real run makes and that was not followed.
    pub first_real_gap: Option<AtomId>,
    /// Check mode looks at the target with code of its own.
    pub predicts: bool,
    /// Some conditions of the run were too large to keep exact.
    pub is_blurred: bool,
    /// An action plugin has run its module, whose argument spec is known in full.
    pub knows_all_options: bool,
    /// The module has read its own arguments.
    pub has_started: bool,
    /// Some of what the module returns was not followed.
    pub lost_results: bool,
    /// The run came by source that the parser could not read.
    pub met_unparsed: bool,
    /// The atoms for exceptions of calls that only one mode makes.
    pub raised_in_one_mode: Vec<AtomId>,
    /// How often something has looked at the flag of check mode, or at what follows from it.
    pub consulted: u32,
    /// How many commands, statements and requests were judged by their text.
    pub judged_texts: u32,
    pub transactions: super::transactions::Transactions,
    /// The addresses of the requests that only read, oldest first.
    pub fetched: Vec<Val<'a>>,
    pub halted: Option<(Halt, Here<'a>)>,
}

impl<'a> Machine<'a> {
    pub fn note_gap(&mut self, phrase: &'a str, name: &'a str) {
        let gaps = &mut self.record.gaps;
        if gaps.len() < limits::GAPS
            && !gaps
                .iter()
                .any(|gap| gap.name == name && gap.phrase == phrase)
        {
            gaps.push(Unfollowed {
                here: self.here,
                phrase,
                name,
            });
        }
        // What check mode does is meant to change nothing.
        if self.path.depends_on_mode() {
            self.record
                .first_real_gap
                .get_or_insert(self.logic.newest_atom());
            self.disturb(Cond {
                check: Formula::FALSE,
                ..self.path
            });
        }
    }

    pub fn note_unresolved(&mut self, mut missing: &'a Unknown<'a>) {
        let name = missing.name;
        while let Some(parent) = missing.parent {
            missing = parent;
        }
        if missing.truthy && missing.taint.has(Flags::UNRESOLVED) && missing.name.contains('`') {
            if !self.record.unresolved.contains(&missing.name) {
                self.record.unresolved.push(missing.name);
            }
            let phrase = bumpalo::format!(in self.arena, "imported code, as {}", missing.name);
            self.note_gap(phrase.into_bump_str(), "");
        } else {
            self.note_gap("what imported code gives, at", name);
        }
    }

    fn disturb(&mut self, paths: Cond) {
        self.record.disturbances.push(paths);
    }

    pub fn note_effect(&mut self, paths: Cond, certainty: Certainty, means: Means, action: &str) {
        if paths.is_never() {
            return;
        }
        let (action, failures) = (&*self.arena.alloc_str(action), self.record.failures.len());
        self.record.effects.push(Effect {
            here: self.here,
            paths,
            certainty,
            means,
            action,
            failures,
            position: self.record.effects.len(),
            last_test: self.logic.newest_atom(),
        });
        self.disturb(paths);
    }

    /// Notes a call of a client, at the place that names it: a wrapper that retries serves them all.
    pub fn note_call(&mut self, paths: Cond, certainty: Certainty, name: &str) {
        let names_it = |here: &Here| {
            let (program, site) = (here.site.program, here.site.expr);
            matches!(site.map(|call| program.expr(call)), Some(Expr::Call(callee, _))
                if matches!(program.expr(callee), Expr::Attr(_, method) if program.text(method) == name))
        };
        let inner = self.here;
        self.here = inner.outwards().find(names_it).unwrap_or(inner);
        let means = if name.starts_with("set") {
            Means::Setter
        } else {
            Means::Call
        };
        self.note_effect(paths, certainty, means, &format!("calls `{name}`"));
        self.here = inner;
    }

    /// Notes that the current step raises where `goes_wrong` holds.
    pub fn note_slip(&mut self, slip: Slip, goes_wrong: Cond) {
        if !goes_wrong.depends_on_mode() || self.path.check == Formula::FALSE {
            return;
        }
        let in_check = self.logic.all(self.path.check, goes_wrong.check);
        let mut paths = self.logic.all(in_check, !goes_wrong.real);
        if matches!(slip, Slip::UsesNone | Slip::TooShort | Slip::DecodesNothing)
            || slip == Slip::MissingKey && self.path.real != Formula::FALSE
        {
            paths = self.logic.all(paths, self.path.real);
        }
        if paths != Formula::FALSE
            && !self.is_being_caught()
            && !(slip != Slip::Unset && self.is_common_slip(in_check, goes_wrong.real))
        {
            self.record.stumbles.push(Stumble {
                here: self.here,
                slip,
                paths,
                failures: self.record.failures.len(),
            });
        }
    }

    /// Whether both modes would slip here even where nothing is written. Working modules do not, so
    /// the value is one that the analysis allows and the module never has.
    fn is_common_slip(&mut self, in_check: Formula, in_real: Formula) -> bool {
        let here = self.logic.all(in_check, self.path.real);
        let mut both = self.logic.all(here, in_real);
        for index in 0..self.record.effects.len() {
            let written = self.record.effects[index].paths;
            if written.depends_on_mode() {
                both = self.logic.all(both, !written.real);
            }
        }
        both != Formula::FALSE && self.logic.witness(both, &|_| false).is_some()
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
            self.record.failures.push(self.path);
        }
    }

    fn note_where(&mut self, value: Val<'a>, fatal: Val<'a>, slip: Slip) {
        if self.purpose != Purpose::Effects
            || self.path.check == Formula::FALSE
            || !mentions(value, fatal, &mut 64)
            || slip != Slip::Unset && !is_set_in_one_mode(value, &mut 64)
        {
            return;
        }
        let paths = Cond::both(self.path.check);
        if let Some(case) = self
            .cases_on(paths, value, false)
            .iter()
            .find(|case| case.1.is(fatal))
        {
            self.note_slip(slip, case.0);
        }
    }
}

fn mentions<'a>(value: Val<'a>, wanted: Val<'a>, budget: &mut u32) -> bool {
    match value {
        Val::Choice(choice) if *budget > 0 => {
            *budget -= 1;
            mentions(choice.otherwise, wanted, budget) || mentions(choice.then, wanted, budget)
        }
        _ => value.is(wanted),
    }
}

/// Whether an alternative was assigned behind a guard. Otherwise the modes differ only in what
/// their reads give, which they may well agree on.
pub fn is_set_in_one_mode(value: Val, budget: &mut u32) -> bool {
    let Val::Choice(choice) = value else {
        return false;
    };
    *budget = budget.saturating_sub(1);
    let is_reread = matches!(
        (choice.then, choice.otherwise),
        (Val::Unknown(_), Val::Unknown(_))
    );
    let is_guard = !choice.cond.has_both_modes() || !(!choice.cond).has_both_modes();
    is_guard && !is_reread
        || *budget > 0
            && (is_set_in_one_mode(choice.otherwise, budget)
                || is_set_in_one_mode(choice.then, budget))
}
