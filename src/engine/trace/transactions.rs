//! Where transactions end, which decides whether an SQL statement lasts.

use crate::engine::logic::{Cond, Formula};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Commit,
    Rollback,
}

#[derive(Clone, Copy)]
pub struct End {
    pub ending: Ending,
    pub paths: Cond,
    /// How many effects were on record before it.
    pub effects: usize,
}

pub struct Transactions {
    pub ends: Vec<End>,
    /// The paths of check mode on which each statement commits by itself.
    pub autocommit: Formula,
    /// With several, a setting may be that of another one.
    pub connections: u32,
    pub temporary_tables: Vec<String>,
    /// A client was told the mode, and is taken to undo whatever it is then asked to do.
    pub is_client_told: bool,
}

impl Default for Transactions {
    fn default() -> Self {
        Self {
            ends: Vec::new(),
            autocommit: Formula::FALSE,
            connections: 0,
            temporary_tables: Vec::new(),
            is_client_told: false,
        }
    }
}

impl Transactions {
    /// Whether check mode rolls back, or is kept from every commit.
    pub fn are_guarded(&self) -> bool {
        let all = |ending| self.ends.iter().filter(move |end| end.ending == ending);
        let in_check_mode = |end: &End| end.paths.check != Formula::FALSE;
        all(Ending::Rollback).any(in_check_mode)
            || all(Ending::Commit).next().is_some() && !all(Ending::Commit).any(in_check_mode)
    }
}
