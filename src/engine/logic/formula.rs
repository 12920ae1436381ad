//! Handles on diagrams, alone and as a pair for the two modes.

use std::ops::Not;

/// A node's index, shifted left; the lowest bit negates it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula(pub(super) u32);

impl Formula {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    #[inline]
    pub fn of(holds: bool) -> Self {
        Self(u32::from(!holds))
    }

    #[inline]
    pub(super) fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize >> 1
    }

    #[inline]
    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// Tells it from every other formula of its run.
    pub fn number(self) -> u32 {
        self.0
    }

    #[inline]
    pub fn plain(self) -> Self {
        Self(self.0 & !1)
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        self.0 < 2
    }
}

impl Not for Formula {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.negated_if(true)
    }
}

/// When something holds in check mode, and when in the real run. Both speak of the same atoms,
/// which is what lets the two modes be compared on the same path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cond {
    pub check: Formula,
    pub real: Formula,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Check,
    Real,
}

impl Cond {
    pub const ALWAYS: Self = Self::both(Formula::TRUE);
    pub const NEVER: Self = Self::both(Formula::FALSE);
    pub const CHECK_MODE: Self = Self {
        check: Formula::TRUE,
        real: Formula::FALSE,
    };
    pub const REAL_RUN: Self = Self {
        check: Formula::FALSE,
        real: Formula::TRUE,
    };

    pub const fn both(formula: Formula) -> Self {
        Self {
            check: formula,
            real: formula,
        }
    }

    pub fn of(holds: bool) -> Self {
        if holds { Self::ALWAYS } else { Self::NEVER }
    }

    pub fn half(self, mode: Mode) -> Formula {
        match mode {
            Mode::Check => self.check,
            Mode::Real => self.real,
        }
    }

    #[inline]
    pub fn is_never(self) -> bool {
        self == Self::NEVER
    }

    #[inline]
    pub fn depends_on_mode(self) -> bool {
        self.check != self.real
    }

    #[inline]
    pub fn has_both_modes(self) -> bool {
        self.check != Formula::FALSE && self.real != Formula::FALSE
    }
}

impl Not for Cond {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self {
            check: !self.check,
            real: !self.real,
        }
    }
}
