//! The arguments of one call.

use smallvec::SmallVec;

use super::value::{Entry, Val};

#[derive(Clone, Default)]
pub struct Arguments<'a> {
    pub positional: SmallVec<[Val<'a>; 4]>,
    pub keyed: SmallVec<[Entry<'a>; 2]>,
    /// Where the entries of `**mapping` start among the keyed ones.
    pub first_spread: Option<usize>,
    /// Members that follow the positional ones, and whose number is not known.
    pub rest: Vec<Entry<'a>>,
}

impl<'a> Arguments<'a> {
    pub fn of(positional: &[Val<'a>]) -> Self {
        Self {
            positional: positional.into(),
            ..Self::default()
        }
    }

    pub fn at(&self, position: usize) -> Option<Val<'a>> {
        self.positional
            .get(position)
            .copied()
            .or_else(|| Some(self.rest.first()?.value))
    }

    pub fn named(&self, name: &str) -> Option<Val<'a>> {
        self.keyed
            .iter()
            .rev()
            .find(|entry| entry.key.as_str() == Some(name))
            .map(|entry| entry.value)
    }

    pub fn get(&self, position: usize, name: &str) -> Option<Val<'a>> {
        self.named(name).or_else(|| self.at(position))
    }

    pub fn values(&self) -> impl Iterator<Item = Val<'a>> {
        self.positional
            .iter()
            .copied()
            .chain(self.rest.iter().chain(&self.keyed).map(|entry| entry.value))
    }
}
