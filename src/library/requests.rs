//! What an HTTP request does, by its method and the words of its address.

use smallvec::SmallVec;

use super::words::{any_word, ends_in, has, parts};
use super::{HOLE, Library, Ruling, Verb};

/// The parts of an address's path, last first.
fn segments(address: &str) -> impl Iterator<Item = &str> + Clone {
    let path = address.split('?').next().unwrap_or_default();
    path.rsplit('/').filter(|segment| !segment.is_empty())
}

fn last_segments(told: &str) -> impl Iterator<Item = &str> + Clone {
    told.split_whitespace()
        .filter_map(|text| segments(text).find(|segment| *segment != HOLE))
}

/// The name of a server, such as `search.example.com`, says nothing of what one request does.
fn without_hosts(told: &str) -> impl Iterator<Item = &str> {
    told.split_whitespace()
        .map(|text| match text.split_once("://") {
            Some((_, address)) => address.split_once(['/', '?']).map_or("", |parts| parts.1),
            None => text,
        })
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

    /// A GET only reads, unless its address says otherwise: `?action=stop`, `/users/7/delete`.
    pub fn judge_fetch(&self, address: &str) -> Ruling {
        let last = segments(address).next().filter(|_| address.contains('/'));
        if self.gives_an_order(address) {
            Ruling::MAY_WRITE
        } else if last.is_some_and(|last| {
            self.verb(last) == Some(Verb::Writes) && !has(&self.words.noun_verbs, last)
        }) {
            Ruling::UNKNOWN
        } else {
            Ruling::READS
        }
    }

    /// A POST may be a login or a search, and a DELETE a logout. `told` holds the constant words
    /// of the request, `operation` is what its body names, and `callers` are the functions that
    /// send it, innermost first.
    pub fn judge_request<'a>(
        &self,
        method: &str,
        told: &str,
        operation: Option<Verb>,
        callers: impl Iterator<Item = &'a str>,
    ) -> Ruling {
        let callers: SmallVec<[&str; 8]> = callers.collect();
        let is_post = self.http_method(method) == Some(Verb::MayWrite);
        if callers
            .iter()
            .any(|name| self.opens_or_closes_a_session(name))
            || method == "DELETE" && self.addresses_its_own(told)
        {
            return Ruling::READS_BY_NAME;
        }
        if self.is_mutation(told) {
            return Ruling::WRITES;
        }
        let sender = self.judge_senders(&callers);
        let last = last_segments(told).filter(|segment| !segment.eq_ignore_ascii_case(method));
        let names_a_write = last
            .clone()
            .flat_map(parts)
            .any(|word| self.is_writing_word(word));
        let asks = |segment: &str| self.asks(segment) && (is_post || self.is_login(segment));
        if last.clone().any(asks) {
            return if names_a_write || operation.is_some() {
                Ruling::MAY_WRITE
            } else if sender.is_some_and(|sender| !sender.reads()) || !is_post && method != "DELETE"
            {
                // `create_token` posts to `/tokens`, and so does a login.
                Ruling::UNKNOWN
            } else {
                Ruling::READS_BY_NAME
            };
        }
        // `delete_session` may end the module's own session, whose address is not known.
        if callers
            .iter()
            .any(|name| ends_in(&self.words.session_words, name))
        {
            return Ruling::UNKNOWN;
        }
        // `get()` may trade a long address for a short one before it sends its GET.
        if is_post
            && callers
                .iter()
                .any(|name| self.http_method(name) == Some(Verb::Reads))
        {
            return Ruling::UNKNOWN;
        }
        if !is_post || names_a_write || self.gives_an_order(told) {
            return Ruling::WRITES;
        }
        // `/servers/7/start`
        let mut actions =
            last.filter(|segment| !told.split_whitespace().any(|word| word == *segment));
        if actions.any(|segment| has(&self.words.remote_verbs, segment)) {
            return Ruling::WRITES_BY_NAME;
        }
        match operation.map(Ruling::from).or(sender) {
            Some(ruling) => ruling,
            None if without_hosts(told).any(|text| self.asks(text)) => Ruling::READS_BY_NAME,
            None => Ruling::MAY_WRITE,
        }
    }

    fn asks(&self, text: &str) -> bool {
        any_word(&self.words.reading_requests, text)
    }

    fn is_login(&self, text: &str) -> bool {
        any_word(&self.words.login_options, text)
    }

    /// `api_login`, `get_token` and `close_session` do. `delete_provider` and `update_login` do not.
    fn opens_or_closes_a_session(&self, function: &str) -> bool {
        matches!(function, "__exit__" | "__aexit__") || self.logs_in_or_out(function)
    }

    pub fn logs_in_or_out(&self, function: &str) -> bool {
        ends_in(&self.words.session_words, function)
            && !parts(function).any(|word| self.is_writing_word(word))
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

    /// Whether a function's name says that it writes, as `update_user` and `change_owner` do.
    /// `post_json` only passes requests on.
    pub fn names_what_it_sends(&self, function: &str) -> bool {
        let is_wrapper = parts(function).any(|word| self.http_method(word) == Some(Verb::MayWrite));
        self.starts_with_writing_verb(function)
            || !is_wrapper && self.judge_operation(function) == Some(Verb::Writes)
    }

    /// By the nearest function whose name says anything: `get_user` inside `create_user`.
    fn judge_senders(&self, callers: &[&str]) -> Option<Ruling> {
        callers.iter().find_map(|&name| {
            if parts(name).any(|word| self.is_writing_word(word)) {
                let may_be_its_own = self.is_login(name)
                    || ends_in(&self.words.harmless_nouns, name)
                    || ends_in(&self.words.passing_resources, name);
                return Some(
                    match self.starts_with_writing_verb(name) && !may_be_its_own {
                        true => Ruling::WRITES_BY_NAME,
                        false => Ruling::MAY_WRITE,
                    },
                );
            }
            // A function named `post_json` only passes requests on.
            let is_wrapper = parts(name).any(|word| self.http_method(word) == Some(Verb::MayWrite));
            if !is_wrapper && self.judge_operation(name) == Some(Verb::Writes) {
                return Some(Ruling::WRITES_BY_NAME);
            }
            // A login in the middle, as in `with_token_retry`, is not what a function is for.
            let starts_with_login = parts(name).take(1).any(|word| self.is_login(word));
            let asks = parts(name).any(|word| self.asks(word) && !self.is_login(word));
            // `set_status` does not ask.
            (starts_with_login || asks).then(|| match self.judge_name(name) {
                Some(Verb::MayWrite) if !is_wrapper => Ruling::MAY_WRITE,
                _ => Ruling::READS_BY_NAME,
            })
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
