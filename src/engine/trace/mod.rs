//! What a run leaves behind, from which the conclusions are drawn.

mod facts;
mod partings;
mod transactions;
mod usage;

use crate::behaviour::GapKind;
use crate::engine::domain::{Here, Link, Object, Roles, Site, Taint, Val};
use crate::engine::logic::{AtomId, Cond, Formula, Mode};

pub use facts::*;
pub use partings::*;
pub use transactions::*;
pub use usage::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    Budget,
    Triage,
}

#[derive(Clone, Copy)]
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

/// A top-level key of a successful result.
#[derive(Clone, Copy)]
pub struct ResultKey<'a> {
    pub key: Val<'a>,
    pub value: Val<'a>,
    pub present: Cond,
    /// The position of its exit.
    pub exit: usize,
    /// Where the key is written.
    pub here: Here<'a>,
}

/// A result's `changed` is a constant that is true.
pub struct Claim<'a> {
    /// The position of that key among the result keys.
    pub key: usize,
    pub paths: Cond,
    /// The constant, if it is a text such as `"False"`.
    pub text: Option<&'a str>,
}

pub struct TracedOption<'a> {
    pub name: &'a str,
    pub site: Site<'a>,
    /// Each constant that it can be, and where it is. Empty unless the run has told them apart.
    pub constants: Vec<(Val<'a>, Cond)>,
    pub default: Option<Val<'a>>,
    /// Where a test has found it to be unset or empty.
    pub unset: Formula,
}

/// A test of the flag of check mode.
pub struct ModeTest<'a> {
    pub here: Here<'a>,
    /// The paths that come to it.
    pub paths: Cond,
    /// How many effects were on record before it.
    pub effects: usize,
}

/// Paths that end without a result. Those that go on do not remember it, which keeps them small.
#[derive(Clone, Copy)]
pub struct Failure {
    pub paths: Cond,
    /// The module did not ask for it: a subscript of `None` may be the analysis's own mistake.
    pub is_guess: bool,
}

/// A write or an unknown call that the real run makes, and check mode does not.
pub struct Skipped {
    pub paths: Formula,
    /// The newest test before it. Later ones may be about its outcome.
    pub last_test: AtomId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// The module has to bear it out.
    Suspected,
    /// A client's method has a verb that writes, though it may only set the client up.
    Named,
    Sure,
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
    /// How many effects were on record before it.
    pub position: usize,
    /// The newest test before it. Later ones may be about its outcome.
    pub last_test: AtomId,
}

impl Effect<'_> {
    /// Its paths in the real run. For an effect of check mode's own, those in check mode.
    pub fn witnessed_in(&self) -> (Formula, Mode) {
        match self.paths.real {
            Formula::FALSE => (self.paths.check, Mode::Check),
            real => (real, Mode::Real),
        }
    }

    pub fn anywhere(&self) -> Formula {
        self.witnessed_in().0
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (self.paths, self.certainty) == (other.paths, other.certainty)
    }
}

/// The way in which a step raises.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slip {
    Unset,
    MissingKey,
    TooShort,
    UsesNone,
    DecodesNothing,
    /// An attribute or item of a constant such as `True`.
    UsesStandIn,
    /// A part of what a lookup gave when it found nothing.
    UsesEmptyLookup,
    OpensMissingFile,
    /// A name or method that nothing defines.
    Undefined,
}

/// A step that raises in check mode and not in the real run.
#[derive(Clone, Copy)]
pub struct Stumble<'a> {
    pub here: Here<'a>,
    pub slip: Slip,
    pub paths: Formula,
    /// Where the real run would raise here too.
    pub in_both_modes: Formula,
    /// How many failures and effects were on record before it.
    pub failures: usize,
    pub effects: usize,
}

/// Something that was not followed: a phrase, and the name that completes it.
#[derive(Clone, Copy)]
pub struct Unfollowed<'a> {
    pub kind: GapKind,
    pub paths: Cond,
    pub here: Here<'a>,
    pub phrase: &'a str,
    pub name: &'a str,
}

#[derive(Default)]
pub struct Trace<'a> {
    pub declarations: Vec<Declaration<'a>>,
    pub exits: Vec<Exit<'a>>,
    /// Where the module ends, when an action plugin receives its result.
    pub relayed_exits: Vec<(Here<'a>, Cond)>,
    pub failures: Vec<Failure>,
    pub mode_tests: Vec<ModeTest<'a>>,
    pub partings: Vec<Parting<'a>>,
    pub parted: Parted,
    pub effects: Vec<Effect<'a>>,
    /// The calls and commands of which nothing is known. Each is a gap too.
    pub undecided: Vec<Effect<'a>>,
    pub skipped: Vec<Skipped>,
    /// The paths of the calls that ran out of fuel.
    pub unfinished: Vec<Cond>,
    /// Where a read after a write gave the same as that read before it.
    pub found_as_before: Vec<Formula>,
    pub stumbles: Vec<Stumble<'a>>,
    /// The steps that may raise alike in both modes.
    pub raising_in_both_modes: rustc_hash::FxHashSet<Site<'a>>,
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
    /// Something whose code is not at hand was given a value that depends on the mode.
    pub has_told_mode: bool,
    /// An action plugin has run its module, whose argument spec is known in full.
    pub knows_all_options: bool,
    /// The module has read its own arguments.
    pub has_started: bool,
    /// An action plugin points its module at the inventory host.
    pub addresses_inventory_host: bool,
    /// The run came by source that the parser could not read.
    pub met_unparsed: bool,
    /// The atoms for exceptions of calls that only one mode makes.
    pub raised_in_one_mode: Vec<AtomId>,
    /// How often something has looked at the flag of check mode, or at what follows from it.
    pub consulted: u32,
    /// How many commands, statements and requests were judged by their text.
    pub judged_texts: u32,
    pub transactions: Transactions,
    /// The addresses of the requests that only read, oldest first.
    pub fetched: Vec<Val<'a>>,
    /// The PUTs of the real run alone: the identity of the address, and the paths.
    pub skipped_puts: Vec<(u64, Formula)>,
    pub usage: Usage<'a>,
    pub halted: Option<(Halt, Here<'a>)>,
    /// The ways of the taints, in a run for facts.
    pub links: Vec<Link<'a>>,

    // These are filled in when the run has ended.
    /// Where the run ended, and whether some path was still going on.
    pub end: Option<(Here<'a>, bool)>,
    pub options: Vec<TracedOption<'a>>,
    pub roles: Roles<'a>,
    /// The combinations of options that Ansible refuses.
    pub refused: Vec<Formula>,
    pub result_keys: Vec<ResultKey<'a>>,
    pub used: Used<'a>,
    pub claims: Vec<Claim<'a>>,
    pub facts: Option<Facts<'a>>,
}

impl<'a> Trace<'a> {
    pub fn last_link(&self, taint: Taint<'a>) -> Option<&Link<'a>> {
        self.links.get((taint.link as usize).checked_sub(1)?)
    }

    pub fn is_past_a_limit(&self) -> bool {
        matches!(self.halted, Some((Halt::Budget, _))) || !self.unfinished.is_empty()
    }

    /// Whether check mode is spared nothing, so that the module reads the flag at most to warn, or
    /// the wrong way round.
    pub fn is_heedless(&self) -> bool {
        let is_spared = |paths: Cond| paths.depends_on_mode() && paths.real != Formula::FALSE;
        let effects = self.effects.iter().map(|effect| effect.paths);
        let mut steps = effects.chain(self.undecided.iter().map(|call| call.paths));
        self.consulted == 0
            || !self.has_told_mode && !self.transactions.are_guarded() && !steps.any(is_spared)
    }
}
