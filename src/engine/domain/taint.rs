//! What a value depends on: which options, which origins, and by what way.

use std::ops::BitOr;

use super::option_set::OptionSet;
use super::value::Here;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Flags(u16);

impl Flags {
    pub const NONE: Self = Self(0);
    /// Read from the inventory host.
    pub const HOST: Self = Self(1);
    /// Read from a service that the module picks and contacts itself.
    pub const EXTERNAL: Self = Self(1 << 1);
    /// Read from a web service that was told nothing of who or what is meant.
    pub const ANONYMOUS: Self = Self(1 << 2);
    /// From a library that the data does not know.
    pub const FOREIGN: Self = Self(1 << 3);
    pub const VOLATILE: Self = Self(1 << 4);
    /// It may differ between check mode and the real run, in a way that was not followed.
    pub const MODE: Self = Self(1 << 5);
    /// A path inside a temporary folder.
    pub const TEMPORARY: Self = Self(1 << 6);
    /// From an import that cannot be resolved.
    pub const UNRESOLVED: Self = Self(1 << 7);
    /// From the result of another module.
    pub const RELAYED: Self = Self(1 << 8);
    /// From a credential or an address among the options.
    pub const CONNECTION: Self = Self(1 << 9);
    /// From code or values that were past a limit.
    pub const LOST: Self = Self(1 << 10);
    /// From the task's variables, or a file on the controller.
    pub const CONTROLLER: Self = Self(1 << 11);
    /// Made from a flag of `os.open` that asks to write, or from a file that is open for update.
    pub const WRITING: Self = Self(1 << 12);
    /// An environment variable itself, not what a call made of one.
    pub const ENVIRONMENT: Self = Self(1 << 13);
    /// What a helper gives that was not run to its end.
    pub const SUMMARISED: Self = Self(1 << 14);
    /// From a part of an option. A suboption's declaration is not read, and one member or key
    /// stands for all the others.
    pub const NESTED: Self = Self(1 << 15);

    /// Whether this is what a bare import carries, as opposed to something that it has made.
    pub fn is_import(self) -> bool {
        self == Self::NONE || self == Self::UNRESOLVED
    }

    pub const ORIGINS: Self = Self(
        Self::HOST.0 | Self::EXTERNAL.0 | Self::ANONYMOUS.0 | Self::FOREIGN.0 | Self::CONTROLLER.0,
    );
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Taint<'a> {
    pub options: OptionSet<'a>,
    pub flags: Flags,
    /// The last link of its way here, counted from 1. Only a run for facts keeps links.
    pub link: u32,
}

impl<'a> Taint<'a> {
    pub fn of(flags: Flags) -> Self {
        Self {
            flags,
            ..Self::default()
        }
    }

    /// Whether it has any of these.
    pub fn has(self, flags: Flags) -> bool {
        self.flags.0 & flags.0 != 0
    }

    pub fn with(self, flags: Flags) -> Self {
        Self {
            flags: self.flags | flags,
            ..self
        }
    }

    pub fn without(self, flags: Flags) -> Self {
        Self {
            flags: Flags(self.flags.0 & !flags.0),
            ..self
        }
    }

    pub fn only(self, flags: Flags) -> Self {
        Self {
            flags: Flags(self.flags.0 & flags.0),
            ..self
        }
    }

    pub fn without_options(self, options: OptionSet<'a>) -> Self {
        Self {
            options: self.options - options,
            ..self
        }
    }

    pub fn covers(self, other: Self) -> bool {
        self.options.covers(other.options) && other.flags.0 & !self.flags.0 == 0
    }

    /// Whether the user alone decides it.
    pub fn is_input(self) -> bool {
        !self.options.is_empty()
            && self.without(Flags::CONNECTION | Flags::NESTED).flags == Flags::NONE
    }
}

#[derive(Clone, Copy)]
pub enum Passage<'a> {
    Declared,
    Tested,
    /// Into or out of the call with this name.
    Call(&'a str),
}

/// One step of the way of a taint.
pub enum Link<'a> {
    Both(Taint<'a>, Taint<'a>),
    Through {
        from: Taint<'a>,
        passage: Passage<'a>,
        here: Here<'a>,
    },
}
