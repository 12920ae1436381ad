//! What the name of a method or a subcommand suggests that it does.

use smallvec::SmallVec;

use super::words::{ends_in, has, parts};
use super::{Library, Ruling};

/// What a word suggests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Reads,
    Writes,
    MayWrite,
}

impl From<Verb> for Ruling {
    fn from(verb: Verb) -> Self {
        match verb {
            Verb::Reads => Self::READS_BY_NAME,
            Verb::Writes => Self::WRITES_BY_NAME,
            Verb::MayWrite => Self::MAY_WRITE,
        }
    }
}

/// A shorter rest is likely an ending, as in `installed` or `listing`.
const SHORTEST_GLUED_NOUN: usize = 4;

impl Library {
    pub(super) fn verb(&self, word: &str) -> Option<Verb> {
        let lists = [
            (&self.words.reading_verbs, Verb::Reads),
            (&self.words.writing_verbs, Verb::Writes),
            (&self.words.ambiguous_verbs, Verb::MayWrite),
        ];
        lists
            .into_iter()
            .find(|(list, _)| has(list, word))
            .map(|(_, verb)| verb)
    }

    /// What a method or subcommand of this name does, by its verb.
    pub fn judge_name(&self, name: &str) -> Option<Verb> {
        if has(&self.words.reading_names, name) {
            return Some(Verb::Reads);
        }
        let mut words: SmallVec<[&str; 6]> = parts(name)
            .skip_while(|word| has(&self.words.verb_prefixes, word))
            .collect();
        while words.len() > 1 && has(&self.words.verb_suffixes, words[words.len() - 1]) {
            words.pop();
        }
        let verb = self.deciding_verb(&words)?;
        let builds_a_value =
            name.starts_with(char::is_uppercase) && ends_in(&self.words.model_nouns, name);
        Some(match verb {
            _ if builds_a_value => Verb::Reads,
            _ if !self.may_concern_the_client(name) => verb,
            // `set_timeout` configures a client. `delete_connection` may close the module's own
            // connection, or delete one that the service stores.
            Verb::Reads | Verb::MayWrite => Verb::Reads,
            Verb::Writes => Verb::MayWrite,
        })
    }

    /// Like `judge_name`, for an operation that a service is asked to carry out.
    pub fn judge_operation(&self, name: &str) -> Option<Verb> {
        let verb = self.judge_name(name)?;
        let words: SmallVec<[&str; 6]> = parts(name)
            .filter(|word| !has(&self.words.verb_prefixes, word))
            .collect();
        let is_remote = |word| has(&self.words.remote_verbs, word);
        let is_order = match words[..] {
            [first, .., last] => is_remote(first) || is_remote(last) && self.verb(first).is_none(),
            _ => false,
        };
        // `start_query`, `post_search`
        let asks = words
            .iter()
            .any(|word| has(&self.words.reading_requests, word));
        // Generated clients name a method after its address: `v1_summary_post` is any POST.
        let is_post = |word: &&str| self.http_method(word) == Some(Verb::MayWrite);
        Some(match verb {
            Verb::MayWrite
                if words.len() > 1
                    && words.last().is_some_and(is_post)
                    && self.verb(words[0]).is_none() =>
            {
                match has(&self.words.reading_requests, words[words.len() - 2]) {
                    true => Verb::Reads,
                    false => Verb::MayWrite,
                }
            }
            Verb::MayWrite if is_order && !asks && !self.may_concern_the_client(name) => {
                Verb::Writes
            }
            _ => verb,
        })
    }

    /// `set_timeout` and `delete_connection` may. A name as long as
    /// `post_object_store_credentials` says which of the service's objects it means.
    fn may_concern_the_client(&self, name: &str) -> bool {
        ends_in(&self.words.harmless_nouns, name) && parts(name).count() <= 3
    }

    fn deciding_verb(&self, words: &[&str]) -> Option<Verb> {
        // `get_or_create`, `check_and_update`
        let joined = words.windows(2).filter(|pair| {
            ["or", "and"]
                .iter()
                .any(|word| pair[0].eq_ignore_ascii_case(word))
        });
        let (first, last) = (*words.first()?, *words.last()?);
        if self.verb(first) != Some(Verb::Writes)
            && joined
                .filter_map(|pair| self.verb(pair[1]))
                .any(|verb| verb != Verb::Reads)
        {
            return Some(Verb::MayWrite);
        }
        let is_noun = |word| words.len() > 1 && has(&self.words.noun_verbs, word);
        match (self.verb(first), self.verb(last)) {
            // `tag_list`, `power_status`
            (Some(Verb::MayWrite), Some(Verb::Reads)) if is_noun(first) => Some(Verb::Reads),
            // `update_policy_info` may just as well describe a policy for updates.
            (Some(Verb::Writes), Some(Verb::Reads)) if is_noun(first) && words.len() > 2 => {
                Some(Verb::MayWrite)
            }
            // `view_delete`, `filter_add`
            (Some(Verb::Reads), Some(Verb::Writes | Verb::MayWrite))
                if is_noun(first) && !is_noun(last) =>
            {
                Some(Verb::MayWrite)
            }
            // `snapshot_delete`
            (Some(Verb::MayWrite), Some(Verb::Writes)) if is_noun(first) && !is_noun(last) => {
                Some(Verb::Writes)
            }
            (Some(verb), _) => Some(verb),
            // `volume_set_status`, `vm_list_snapshots`, `replSetGetStatus`
            (None, last @ (None | Some(Verb::Reads | Verb::MayWrite))) => {
                let verbs = words
                    .iter()
                    .filter_map(|word| Some((*word, self.verb(word)?)));
                let plain = verbs.clone().rfind(|(word, _)| !is_noun(word));
                let reading = verbs.clone().find(|(_, verb)| *verb == Verb::Reads);
                match plain.or(reading).map(|(_, verb)| verb).or(last) {
                    Some(Verb::Reads) => Some(Verb::Reads),
                    _ => verbs.map(|_| Verb::MayWrite).next(),
                }
            }
            (None, last) => last,
        }
    }

    /// Like `judge_name`, but a subcommand may also run its words together: `disableaudittrail`.
    pub(super) fn judge_subcommand(&self, word: &str) -> Option<Verb> {
        self.judge_name(word).or_else(|| {
            if !word.bytes().all(|byte| byte.is_ascii_lowercase())
                || self.words.not_verbs.contains(word)
            {
                return None;
            }
            let mut starts = (3..=word.len().checked_sub(SHORTEST_GLUED_NOUN)?).rev();
            let start = starts.find(|&end| self.words.glued_verbs.contains(&word[..end]))?;
            Some(match self.verb(&word[..start])? {
                Verb::Reads => Verb::Reads,
                Verb::Writes | Verb::MayWrite => Verb::MayWrite,
            })
        })
    }

    pub fn starts_with_writing_verb(&self, name: &str) -> bool {
        parts(name)
            .next()
            .is_some_and(|word| self.is_writing_word(word))
    }

    pub fn is_named_commit(&self, name: &str) -> bool {
        let first = parts(name).next();
        first.is_some_and(|verb| verb.eq_ignore_ascii_case("commit"))
    }

    /// Whether the verb of a method is one that hands something over, as `add` does.
    pub fn needs_an_argument(&self, name: &str) -> bool {
        let first = parts(name).next();
        first.is_some_and(|verb| has(&self.words.handing_verbs, verb))
    }

    /// Whether its only verb is a last word that may be a noun, as in `request_update`.
    pub fn ends_in_doubtful_verb(&self, name: &str) -> bool {
        ends_in(&self.words.noun_verbs, name) && !self.starts_with_writing_verb(name)
    }

    pub(super) fn is_writing_word(&self, word: &str) -> bool {
        self.verb(word) == Some(Verb::Writes)
    }

    /// Whether a call makes a handle that ends with the session, as `CreateContainerView` does.
    pub fn makes_a_handle(&self, name: &str) -> bool {
        starts_with_create(name)
            && ends_in(&self.words.harmless_nouns, name)
            && !self.is_client_name(name)
    }

    /// `VolumeClient`, `get_session` and `create_connection` give a client. `delete_session` does not.
    pub fn is_client_name(&self, name: &str) -> bool {
        ends_in(&self.words.client_names, name)
            && !self.is_dispatcher(name)
            && (name.starts_with(char::is_uppercase)
                || !self.starts_with_writing_verb(name)
                || starts_with_create(name) && ends_in(&self.words.harmless_nouns, name))
    }
}

fn starts_with_create(name: &str) -> bool {
    parts(name)
        .next()
        .is_some_and(|word| word.eq_ignore_ascii_case("create"))
}
