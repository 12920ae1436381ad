//! What an HTTP request does, by its method and the words of its address.

use smallvec::SmallVec;

use super::words::{any_word, ends_in, has, parts};
use super::{HOLE, Library, Verb};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Reads,
    MayWrite,
    /// A POST whose operation, or the function that sends it, has a verb that writes.
    NamesAWrite,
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
        method: &str,
        told: &str,
        operation: Option<Verb>,
        callers: impl Iterator<Item = &'a str>,
    ) -> Request {
        let callers: SmallVec<[&str; 8]> = callers.collect();
        let is_post = self.http_method(method) == Some(Verb::MayWrite);
        let last_segments = told
            .split_whitespace()
            .filter_map(|text| segments(text).find(|segment| *segment != HOLE));
        let is_asking = |segment| self.asks(segment) && (is_post || self.is_login(segment));
        let is_logging_in_or_out = |name: &&str| {
            ends_in(&self.words.login_options, name) || matches!(*name, "__exit__" | "__aexit__")
        };
        if callers.iter().any(is_logging_in_or_out)
            || method == "DELETE" && self.addresses_its_own(told)
        {
            return Request::Reads;
        }
        if self.is_mutation(told) {
            return Request::Writes;
        }
        if last_segments.clone().any(is_asking) {
            return Request::Reads;
        }
        if !is_post
            || last_segments
                .flat_map(parts)
                .any(|word| self.is_writing_word(word))
            || self.gives_an_order(told)
        {
            return Request::Writes;
        }
        match operation {
            Some(Verb::Writes) => Request::NamesAWrite,
            Some(Verb::MayWrite) => Request::MayWrite,
            _ if let Some(request) = self.judge_senders(&callers) => request,
            _ if self.asks(told) => Request::Reads,
            _ => Request::MayWrite,
        }
    }

    fn asks(&self, text: &str) -> bool {
        any_word(&self.words.reading_requests, text)
    }

    fn is_login(&self, text: &str) -> bool {
        any_word(&self.words.login_options, text)
    }

    pub fn starts_with_writing_verb(&self, name: &str) -> bool {
        parts(name)
            .next()
            .is_some_and(|word| self.is_writing_word(word))
    }

    fn is_writing_word(&self, word: &str) -> bool {
        self.http_method(word).is_none() && self.verb(word) == Some(Verb::Writes)
    }

    /// Whether it is about something that the module opened for itself, such as a session.
    fn addresses_its_own(&self, told: &str) -> bool {
        let mut ends = told
            .split_whitespace()
            .flat_map(|address| segments(address).take(2));
        ends.any(|segment| {
            has(
                &self.words.passing_resources,
                segment.trim_start_matches('_'),
            )
        })
    }

    /// Whether the body is a GraphQL document that writes.
    fn is_mutation(&self, told: &str) -> bool {
        let is_body = |word: &&str| {
            !word.contains('/') && !word.contains(HOLE) && self.http_method(word).is_none()
        };
        let first = told
            .split_whitespace()
            .find(is_body)
            .and_then(|word| parts(word).next());
        first.is_some_and(|word| self.words.writing_requests.contains(word))
    }

    /// `?action=stop` names the operation outright.
    fn gives_an_order(&self, told: &str) -> bool {
        let mut fields = told
            .split(['?', '&', ' '])
            .filter_map(|field| field.split_once('='));
        fields.any(|(key, word)| {
            self.names_operation(key)
                && self
                    .judge_name(word)
                    .is_some_and(|verb| verb != Verb::Reads)
        })
    }

    /// By the nearest function whose name says anything: `get_user` inside `create_user`.
    fn judge_senders(&self, callers: &[&str]) -> Option<Request> {
        callers.iter().find_map(|&name| {
            if parts(name).any(|word| self.is_writing_word(word)) {
                return Some(
                    if self.is_login(name) || ends_in(&self.words.harmless_nouns, name) {
                        Request::Reads
                    } else if self.starts_with_writing_verb(name) {
                        Request::NamesAWrite
                    } else {
                        Request::MayWrite
                    },
                );
            }
            // A login in the middle, as in `with_token_retry`, is not what a function is for.
            let starts_with_login = parts(name).take(1).any(|word| self.is_login(word));
            (starts_with_login || parts(name).any(|word| self.asks(word) && !self.is_login(word)))
                .then_some(Request::Reads)
        })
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
