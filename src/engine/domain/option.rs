//! A module's options, as the run has come to know them.

use super::option_set::OptionSet;
use super::value::{Site, Unknown, Val};
use crate::engine::logic::Cond;

/// The name of the option that stands for all those of a free-form task.
pub const ANY_OPTION: &str = "*";

pub struct Declared<'a> {
    pub name: &'a str,
    pub site: Site<'a>,
    pub spec: Val<'a>,
    pub value: &'a Unknown<'a>,
    /// What the task that is being asked about makes of it, where that is known.
    pub from_task: Option<Val<'a>>,
    /// Its choices as a value, once something has asked.
    pub spelt: Option<Option<Val<'a>>>,
    /// Each constant that it can be, and where it is.
    pub constants: Vec<(Val<'a>, Cond)>,
}

/// Options that say where and how to connect.
#[derive(Clone, Copy, Default)]
pub struct Roles<'a> {
    pub tuning: OptionSet<'a>,
    pub secret: OptionSet<'a>,
    pub address: OptionSet<'a>,
    /// The addresses and logins that have been given to a client or a request.
    pub used_to_connect: OptionSet<'a>,
    /// The options that have gone into a write, and so are only read back afterwards.
    pub written: OptionSet<'a>,
}
