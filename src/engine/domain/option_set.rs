//! A set of a module's options, by their positions.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use bumpalo::Bump;

const WORD: usize = u64::BITS as usize;

/// Nearly every module has at most 64 options, so their sets need no memory of their own.
#[derive(Clone, Copy, Default)]
pub struct OptionSet<'a> {
    first: u64,
    later: Option<&'a Later<'a>>,
}

/// The options from the 65th on. Its last word is never zero.
struct Later<'a> {
    /// Where the sets go that are made from this one.
    arena: &'a Bump,
    words: &'a [u64],
}

impl<'a> OptionSet<'a> {
    pub fn of(arena: &'a Bump, position: usize) -> Self {
        let word = |index| u64::from(index == position / WORD) << (position % WORD);
        let later = (position >= WORD).then(|| {
            let words = arena.alloc_slice_fill_with(position / WORD, |index| word(index + 1));
            &*arena.alloc(Later { arena, words })
        });
        Self {
            first: word(0),
            later,
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.first == 0 && self.later.is_none()
    }

    pub fn contains(self, position: usize) -> bool {
        self.word(position / WORD) >> (position % WORD) & 1 == 1
    }

    pub fn positions(self) -> impl Iterator<Item = usize> {
        let words = (0..self.length()).filter(move |&index| self.word(index) != 0);
        words
            .flat_map(|index| index * WORD..(index + 1) * WORD)
            .filter(move |&position| self.contains(position))
    }

    /// Whether the two have an option in common.
    pub fn meets(self, other: Self) -> bool {
        (0..self.length()).any(|index| self.word(index) & other.word(index) != 0)
    }

    /// Whether it has every option of the other.
    #[inline]
    pub fn covers(self, other: Self) -> bool {
        other.first & !self.first == 0
            && (1..other.length()).all(|index| other.word(index) & !self.word(index) == 0)
    }

    #[inline]
    fn length(self) -> usize {
        self.later.map_or(1, |later| later.words.len() + 1)
    }

    fn word(self, index: usize) -> u64 {
        match (index, self.later) {
            (0, _) => self.first,
            (_, Some(later)) => later.words.get(index - 1).copied().unwrap_or(0),
            (_, None) => 0,
        }
    }

    #[inline]
    fn combined(self, other: Self, operation: fn(u64, u64) -> u64) -> Self {
        let later = self.later.or(other.later);
        Self {
            first: operation(self.first, other.first),
            later: later.and_then(|later| self.later_combined(other, operation, later.arena)),
        }
    }

    /// Most results are one of the operands, whose words then serve again.
    #[cold]
    fn later_combined(
        self,
        other: Self,
        operation: fn(u64, u64) -> u64,
        arena: &'a Bump,
    ) -> Option<&'a Later<'a>> {
        let word = |index| operation(self.word(index), other.word(index));
        let last = (1..self.length().max(other.length())).rfind(|&index| word(index) != 0)?;
        let is_result = |later: &&Later| later.words.iter().copied().eq((1..=last).map(word));
        let known = self.later.into_iter().chain(other.later).find(is_result);
        known.or_else(|| {
            let words = arena.alloc_slice_fill_with(last, |index| word(index + 1));
            Some(arena.alloc(Later { arena, words }))
        })
    }
}

impl BitOr for OptionSet<'_> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.combined(other, |a, b| a | b)
    }
}

impl BitOrAssign for OptionSet<'_> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for OptionSet<'_> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.combined(other, |a, b| a & b)
    }
}

impl Sub for OptionSet<'_> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combined(other, |a, b| a & !b)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::btree_set;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Positions at the edges of words, so few that two sets often share one.
    const POSITIONS: [usize; 8] = [0, 62, 63, 64, 65, 127, 128, 300];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_agrees_with_a_plain_set(a in btree_set(0..8usize, 0..5), b in btree_set(0..8usize, 0..5)) {
            let arena = Bump::new();
            let [first, second] = [&a, &b].map(|picks| {
                let members = picks.iter().map(|&pick| OptionSet::of(&arena, POSITIONS[pick]));
                members.fold(OptionSet::default(), BitOr::bitor)
            });
            for (set, expected) in [(first | second, &a | &b), (first & second, &a & &b), (first - second, &a - &b)] {
                let members: BTreeSet<_> = (0..8).filter(|&pick| set.contains(POSITIONS[pick])).collect();
                prop_assert_eq!(set.is_empty(), expected.is_empty());
                prop_assert!(set.positions().eq(expected.iter().map(|&pick| POSITIONS[pick])));
                prop_assert_eq!(members, expected);
            }
            prop_assert_eq!(first.covers(second), a.is_superset(&b));
            prop_assert_eq!(first.meets(second), !a.is_disjoint(&b));
        }
    }
}
