//! What a run did with its options, and which statements and programs it ran.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::behaviour::Stray;
use crate::engine::domain::{Here, Object, OptionSet, Val};
use crate::engine::logic::Cond;
use crate::syntax::ir::{ExprId, Program};

pub const DIFF_KEY: &str = "diff";

/// What is noted while the run goes on.
#[derive(Default)]
pub struct Usage<'a> {
    /// Each statement that ran, by its first expression, as often as it ran.
    pub statements: Vec<(&'a Program, ExprId)>,
    /// The names that were looked up in `params` or in a task's arguments.
    pub looked_up: FxHashSet<&'a str>,
    /// Something went through all of `params`, as `params.items()` does.
    pub has_walked_options: bool,
    /// An option was looked up by an unknown name, or something went through a task's arguments.
    pub may_read_any_option: bool,
    /// The options whose values were tested or computed with.
    pub consumed: OptionSet<'a>,
    pub undeclared: Vec<Undeclared<'a>>,
    pub comparisons: Vec<Compared<'a>>,
    /// `required_if` and the like.
    pub constraints: Vec<Val<'a>>,
    pub handed: Vec<Handed<'a>>,
    /// What the failures that were run return.
    pub failed_results: Vec<Val<'a>>,
    pub commands: Vec<Command<'a>>,
    /// For the output of each command, by its likeness: whether anything was computed from it.
    pub outputs: FxHashMap<u64, bool>,
}

/// A lookup in `params` of a name that it did not have at that time.
#[derive(Clone, Copy)]
pub struct Undeclared<'a> {
    pub name: &'a str,
    pub params: &'a Object<'a>,
    pub here: Here<'a>,
    pub paths: Cond,
}

/// A test with `==` or `in`, in the module's own file.
#[derive(Clone, Copy)]
pub struct Compared<'a> {
    pub here: Here<'a>,
    pub paths: Cond,
    /// If one side is an option: its position, and the constant or constants on the other.
    pub option: Option<(usize, Val<'a>)>,
    pub ignores_case: bool,
}

/// A value that went to code which is not interpreted.
#[derive(Clone, Copy)]
pub struct Handed<'a> {
    pub value: Val<'a>,
    pub to: Recipient<'a>,
}

#[derive(Clone, Copy)]
pub enum Recipient<'a> {
    /// An operation of Python, or a call that the library describes.
    Described,
    /// A call that takes the module and reads just these options, as `fetch_url` does.
    Reading(&'a [String]),
    /// Code of which nothing is known. Given the module, it may even end the run.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Command<'a> {
    pub program: &'a str,
    pub here: Here<'a>,
    /// The identity of what the call gives. One call may have many spellings.
    pub result: u64,
    /// Its key in `outputs`.
    pub output: u64,
    /// A locale is set for it, or may be.
    pub has_locale: bool,
}

/// What the notes come to, once the run has ended.
#[derive(Default)]
pub struct Used<'a> {
    /// A run for triage or for facts takes no notes.
    pub is_recorded: bool,
    /// The options that no code which ran can have read. `None` if the spec is not known in full.
    pub unread: Option<Vec<Unread<'a>>>,
    pub strays: Vec<StrayUse<'a>>,
    /// Unknown code has the `AnsibleModule`, and so may end the run with a result of its own.
    pub may_end_elsewhere: bool,
    /// Those of successes and of failures.
    pub keys_of_any_result: FxHashSet<&'a str>,
    /// Any such object may be the module's result, under a name that the run lost track of.
    pub keys_in_unknown_objects: FxHashSet<&'a str>,
    /// For each result key, its type as `RETURN` spells it.
    pub kinds: Vec<Option<&'static str>>,
    /// The position of each result key that is a diff and may have content, and where it is not empty.
    pub diffs: Vec<(usize, Cond)>,
}

pub struct Unread<'a> {
    pub index: usize,
    /// Its name and its aliases.
    pub names: Vec<&'a str>,
    pub is_spelt_there: bool,
    pub serves_the_spec: bool,
}

pub struct StrayUse<'a> {
    pub option: &'a str,
    pub fault: Stray,
    pub here: Here<'a>,
    pub paths: Cond,
}
