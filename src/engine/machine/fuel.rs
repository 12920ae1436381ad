//! Keeps each call within its own number of steps, so that one costly helper spoils nothing else.

use super::{Machine, Purpose};
use crate::behaviour::GapKind;
use crate::engine::domain::{Call, Unknown, Val};
use crate::engine::limits;
use crate::engine::logic::{Cond, Formula};
use crate::engine::trace::{Failure, Halt};

/// The attributes and keys that a function which only computes may store into. `None` stands for a
/// change to a container that it was given.
pub type Stored<'a> = &'a [Option<&'a str>];

/// How far the run has got.
#[derive(Clone, Copy)]
pub struct Mark {
    pub forks: u32,
    pub effects: usize,
    pub judged_texts: u32,
    /// Counts the exits, declarations, ends of transactions and looks at the mode.
    pub turning_points: usize,
}

/// A costly call that had no bearing on check mode, and what it gave.
#[derive(Clone, Copy)]
pub struct Followed<'a> {
    /// A hash of the constants among its arguments, which may decide what it does.
    pub outline: u64,
    /// Those include its texts, without which a command or a statement would be another one.
    pub texts_matter: bool,
    pub paths: Cond,
    pub disturbances: usize,
    pub result: Val<'a>,
    /// For a result that is data: what it is like, with the identity of the arguments.
    pub reply: Option<Unknown<'a>>,
    pub may_be_none: bool,
    /// Its share of the effects on record.
    pub effects: (usize, usize),
}

/// How far a call has got.
#[derive(Clone, Copy)]
pub enum Progress<'a> {
    /// It is running, or has come to its end.
    Followed,
    /// It is costly and only computes, so the rest of it is left out.
    Summarised(Stored<'a>),
    OutOfFuel,
}

#[derive(Clone, Copy)]
pub struct Fuel<'a> {
    /// The count of steps at which the running call is given up.
    deadline: u32,
    /// The count of forks at which it is asked whether it only computes.
    review_at: u32,
    call: Option<&'a Call<'a>>,
    progress: Progress<'a>,
}

impl Fuel<'_> {
    pub const ENDLESS: Self = Self {
        deadline: u32::MAX,
        review_at: u32::MAX,
        call: None,
        progress: Progress::Followed,
    };
}

impl<'a> Machine<'a> {
    pub fn spent(&self) -> u32 {
        self.steps
            .saturating_add(self.logic.work / limits::LOGIC_PER_STEP)
    }

    /// Whether no path is left to run, as is so once the running call is being left.
    #[inline]
    pub fn is_dead(&mut self) -> bool {
        if self.spent() > self.fuel.deadline.min(limits::MODULE_STEPS)
            || self.forks > self.fuel.review_at
            || self.trace.halted.is_some()
        {
            self.review();
        }
        self.path.is_never()
    }

    /// Whether the running call has used up its fuel in the middle of an expression.
    pub fn is_overdrawn(&self) -> bool {
        self.spent() > self.fuel.deadline
    }

    #[cold]
    fn review(&mut self) {
        // Without summaries, one call that is past its limit is enough to start again with them.
        let is_too_large = !self.summarises
            && (self.forks > limits::MODULE_FORKS || self.spent() > self.fuel.deadline);
        if self.spent() > limits::MODULE_STEPS || is_too_large {
            self.trace.halted.get_or_insert((Halt::Budget, self.here));
        }
        if self.spent() > self.fuel.deadline || self.trace.halted.is_some() {
            self.fuel.progress = Progress::OutOfFuel;
        } else if !self.is_leaving() {
            match self.fuel.call.and_then(|call| self.summary_of(call)) {
                Some(stored) => self.fuel.progress = Progress::Summarised(stored),
                None => return self.fuel.review_at = u32::MAX,
            }
        }
        self.path = Cond::NEVER;
    }

    pub fn mark(&self) -> Mark {
        let trace = &self.trace;
        Mark {
            forks: self.forks,
            effects: trace.effects.len(),
            judged_texts: trace.judged_texts,
            turning_points: (self.departures.exits + trace.consulted) as usize
                + trace.declarations.len()
                + trace.transactions.ends.len(),
        }
    }

    pub fn is_leaving(&self) -> bool {
        !matches!(self.fuel.progress, Progress::Followed)
    }

    /// Runs a call, or other code, on a full tank. Its caller pays at most `charged` steps.
    #[inline]
    pub fn fuelled<T>(
        &mut self,
        call: Option<&'a Call<'a>>,
        charged: u32,
        code: impl FnOnce(&mut Self) -> T,
    ) -> (T, Progress<'a>) {
        let (outer, start) = (self.fuel, self.spent());
        self.fuel = Fuel {
            deadline: start.saturating_add(match self.purpose {
                Purpose::Effects => limits::CALL_STEPS,
                Purpose::Facts => limits::CALL_STEPS_OF_FACTS,
            }),
            review_at: match self.summarises {
                true => self.forks + limits::HELPER_FORKS,
                false => limits::MODULE_FORKS,
            },
            call,
            progress: Progress::Followed,
        };
        let result = code(self);
        let charged = match self.fuel.progress {
            Progress::OutOfFuel => charged.min(limits::CHARGED_STEPS),
            _ => charged,
        };
        let free = (self.spent() - start).saturating_sub(charged);
        let deadline = outer.deadline.saturating_add(free);
        let inner = std::mem::replace(&mut self.fuel, Fuel { deadline, ..outer });
        (result, inner.progress)
    }

    /// Notes that code on the current paths was not run to its end. It may have ended check mode,
    /// so no example may lead through it there.
    pub fn note_unfinished(&mut self, phrase: &'a str, name: &'a str) {
        self.note_gap_of(GapKind::Limit, phrase, name);
        self.trace.unfinished.push(self.path);
        self.trace.failures.push(Failure {
            paths: Cond {
                real: Formula::FALSE,
                ..self.path
            },
            is_guess: true,
        });
    }

    /// Starts the count afresh, for reading the results once the run has ended.
    pub fn refuel(&mut self) {
        (self.steps, self.logic.work, self.fuel) = (0, 0, Fuel::ENDLESS);
    }
}
