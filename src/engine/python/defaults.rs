//! Defaults that a copied mapping may have replaced. After `settings = {"purge": False}` and
//! `settings.update(module.params["settings"])`, `settings["purge"]` can be true.

use super::containers::Entries;
use crate::engine::domain::{Entry, Object, Val};
use crate::engine::limits;
use crate::engine::machine::Machine;

impl<'a> Machine<'a> {
    /// The entries after `position` that stand for the keys of an unknown mapping.
    pub(super) fn copied_after(&mut self, object: &'a Object<'a>, position: usize) -> Entries<'a> {
        if !object.open.get() || !object.is_keyed() {
            return Entries::new();
        }
        let later = &object.entries.borrow()[position + 1..];
        self.steps += later.len() as u32 / 32;
        copied_among(later)
    }

    /// The entry at `position`, with what later copies have made of its value.
    #[inline]
    pub fn current_entry(&mut self, object: &'a Object<'a>, position: usize) -> Entry<'a> {
        let mut entry = object.entries.borrow()[position];
        if object.open.get() && is_default(&entry) {
            let later = self.copied_after(object, position);
            entry.value = self.value_after(entry, &later);
        }
        entry
    }

    /// What the `later` entries of its mapping, or the later keyword arguments, make of an entry.
    pub fn value_after(&mut self, mut entry: Entry<'a>, later: &[Entry<'a>]) -> Val<'a> {
        if is_default(&entry) {
            for copied in copied_among(later) {
                entry.value = self.replaced_by(copied, entry);
            }
        }
        entry.value
    }

    fn replaced_by(&mut self, copied: Entry<'a>, default: Entry<'a>) -> Val<'a> {
        // The loop that copies may leave the key out, as with `if key not in settings:`.
        let is_equal = self.equal(copied.key, default.key);
        let (has_key, value) = match copied.spread() {
            _ if self.logic.and(copied.present, is_equal).is_never() => return default.value,
            Some(mapping) => match self.find_in_spread(mapping, default.key) {
                Some(found) => found,
                None => return default.value,
            },
            None => (is_equal, copied.value),
        };
        let is_replaced = self.logic.and(copied.present, has_key);
        self.choice(is_replaced, value, default.value)
    }
}

/// Only a constant or an empty container counts. A table or a function is seldom meant to be replaced.
fn is_default(entry: &Entry) -> bool {
    entry.key.is_constant() && (entry.value.is_constant() || entry.value.is_empty_container())
}

/// The latest of the entries that stand for the keys of an unknown mapping, in their order.
fn copied_among<'a>(entries: &[Entry<'a>]) -> Entries<'a> {
    let is_copied = |entry: &&Entry| {
        entry.many && !entry.key.is_constant() && !matches!(entry.key, Val::Unbound)
    };
    let latest = entries.iter().rev().filter(is_copied);
    let mut latest: Entries = latest.take(limits::OPEN_ENTRIES).copied().collect();
    latest.reverse();
    latest
}
