//! The facts that a run returns, each with what it depends on.

use crate::engine::domain::{Here, OptionSet, Taint};

/// One top-level fact, over all the exits that return it.
#[derive(Clone, Copy)]
pub struct Fact<'a> {
    /// `None` if it is made from options or data.
    pub name: Option<&'a str>,
    pub here: Here<'a>,
    /// What its value, or its name, depends on.
    pub taint: Taint<'a>,
    /// What decides whether it is there.
    pub presence: Taint<'a>,
    /// Its value is one of several constant texts, such as a word for what was done.
    pub is_a_word: bool,
}

pub struct Facts<'a> {
    /// The first exit that has them.
    pub returned: Here<'a>,
    pub all: Vec<Fact<'a>>,
    /// Those of a run that leaves each switch and choice at its default, if that gives any.
    pub by_default: Vec<Fact<'a>>,
    /// What decides whether there are facts at all.
    pub presence: Taint<'a>,
    /// A key such as `uptime` or `pid`, at any depth, whose value is read from somewhere.
    pub moving_key: Option<(&'a str, Here<'a>)>,
    /// The options that decide whether the module writes.
    pub acting_options: OptionSet<'a>,
    /// The run was one for facts, and came to its end.
    pub is_complete: bool,
}
