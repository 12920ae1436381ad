//! What an HTTP request does, by its method and the words of its address.

use smallvec::SmallVec;

use super::words::{any_word, ends_in, has, parts};
use super::{HOLE, Library, Verb};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Reads,
    MayWrite,
    /// A POST whose operation, or the function that sends it, has a verb that writes.
    IsNamedAsWrite,
    Writes,
}

/// The parts of an address's path, last first.
fn segments(address: &str) -> impl Iterator<Item = &str> + Clone {
    let path = address.split('?').next().unwrap_or_default();
    path.rsplit('/').filter(|segment| !segment.is_empty())
}

impl Library {
    pub fn http_method(&self, text: &str) -> Option<Verb> {
        let is = |methods: &[&str]| {
            methods
                .iter()
                .any(|method| method.eq_ignore_ascii_case(text))
        };
        if is(&["GET", "HEAD", "OPTIONS"]) {
            Some(Verb::Reads)
        } else if is(&["PUT", "PATCH", "DELETE"]) {
            Some(Verb::Writes)
        } else {
            is(&["POST"]).then_some(Verb::MayWrite)
        }
    }

    /// A POST may be a login or a search, and a DELETE a logout. The address, the operation named in
    /// the body and the functions that send it tell.
    pub fn judge_request<'a>(
        &self,
        name: &str,
        method: Verb,
        told: &str,
        has_order: bool,
        callers: impl Iterator<Item = &'a str>,
    ) -> Request {
        let callers: SmallVec<[&str; 8]> = callers.collect();
        let is_login = |name: &str| any_word(&self.words.login_options, name);
        let last_segment = told
            .split_whitespace()
            .filter_map(|text| segments(text).find(|segment| *segment != HOLE));
        // Only a GraphQL document starts so.
        let is_mutation = |word: &str| {
            self.words
                .writing_requests
                .contains(word.split(['(', '{']).next().unwrap_or_default())
        };
        if told.split_whitespace().any(is_mutation) {
            return Request::Writes;
        }
        let ends_its_own = |address| {
            segments(address).take(2).any(|segment| {
                has(
                    &self.words.passing_resources,
                    segment.trim_start_matches('_'),
                )
            })
        };
        if name == "DELETE" && told.split_whitespace().any(ends_its_own) {
            return Request::Reads;
        }
        let asks = |text: &str| any_word(&self.words.reading_requests, text);
        if last_segment
            .clone()
            .any(|segment| asks(segment) && (method == Verb::MayWrite || is_login(segment)))
            || callers.iter().any(|name| {
                ends_in(&self.words.login_options, name)
                    || matches!(*name, "__exit__" | "__aexit__")
            })
        {
            return Request::Reads;
        }
        if method == Verb::Writes {
            return Request::Writes;
        }
        let is_writing_word =
            |word: &str| self.http_method(word).is_none() && self.verb(word) == Some(Verb::Writes);
        // `?action=stop` names the operation outright.
        let is_order = |field: &str| {
            field.split_once('=').is_some_and(|(key, word)| {
                self.names_operation(key)
                    && self
                        .judge_name(word)
                        .is_some_and(|verb| verb != Verb::Reads)
            })
        };
        if last_segment.flat_map(parts).any(is_writing_word)
            || told.split(['?', '&', ' ']).any(is_order)
        {
            return Request::Writes;
        }
        if has_order {
            return Request::IsNamedAsWrite;
        }
        // The function nearest to the request that says anything: `get_user` inside `create_user`.
        // A word in the middle, as in `with_token_retry`, is not what a function is for.
        let asks_by_name = |name: &str| {
            parts(name)
                .take(1)
                .chain(parts(name).last())
                .any(|word| asks(word) || is_login(word))
        };
        let telling = callers
            .iter()
            .find(|name| asks_by_name(name) || parts(name).any(is_writing_word));
        match telling {
            Some(name) if is_login(name) || !parts(name).any(is_writing_word) => Request::Reads,
            Some(name) if parts(name).take(1).any(is_writing_word) => Request::IsNamedAsWrite,
            None if asks(told) => Request::Reads,
            _ => Request::MayWrite,
        }
    }

    /// The name of the list that an address ends in, such as `zones`.
    pub fn list_addressed<'a>(&self, told: &'a str) -> Option<&'a str> {
        let mut addresses = told.split_whitespace().filter(|text| text.contains('/'));
        segments(addresses.next()?)
            .next()
            .filter(|last| last.ends_with('s') && !last.contains(HOLE))
    }

    /// Whether an address is that of a list, or of one of its members.
    pub fn looks_into(&self, address: &str, list: &str) -> bool {
        segments(address).take(2).any(|segment| segment == list)
    }
}
