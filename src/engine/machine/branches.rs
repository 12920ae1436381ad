//! The branches of the module's own code, and those among them that no path has entered.

use super::Activation;
use crate::engine::domain::{Here, Val};
use crate::engine::logic::Cond;
use crate::syntax::ir::{Block, ExprId, Handler, Stmt};

/// One of the ways in which code can go on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Branch {
    /// Where the test of an `if` holds, or where it does not.
    Test(ExprId, bool),
    /// Into the handler at this address.
    Handler(usize),
    /// Into the function at this address, which was handed to code that is not at hand.
    Callback(usize),
}

impl Branch {
    pub fn to_handler(handler: &Handler) -> Self {
        Self::Handler(std::ptr::from_ref(handler).addr())
    }
}

/// A branch that the run has left out, as it was the first time.
#[derive(Clone, Copy)]
pub struct Unentered<'a> {
    pub branch: Branch,
    pub block: Block,
    /// What follows the `if`, where no other way leads there.
    pub rest: &'a [Stmt],
    pub callback: Option<Val<'a>>,
    pub activation: Activation<'a>,
    /// The function's variables. Objects are seen as they are at the end of the run.
    pub variables: &'a [Val<'a>],
    pub here: Here<'a>,
    pub paths: Cond,
    /// How many branches had been met before it.
    pub order: usize,
}
