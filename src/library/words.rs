//! Conventions of naming: what the words in a name, an address or a statement suggest.

use rustc_hash::FxHashSet;
use serde::Deserialize;
use smallvec::SmallVec;

use super::Library;

macro_rules! word_lists {
    ($($name:ident),*) => {
        /// `rules/library/words.yml` says what each list is for.
        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Words {
            $(pub(super) $name: FxHashSet<String>,)*
        }

        impl Words {
            pub(super) fn extend(&mut self, more: Self) {
                $(self.$name.extend(more.$name);)*
            }
        }
    };
}

word_lists!(
    reading_verbs,
    writing_verbs,
    ambiguous_verbs,
    verb_prefixes,
    harmless_nouns,
    model_nouns,
    client_names,
    data_methods,
    changing_methods,
    failing_methods,
    failing_words,
    dispatchers,
    answer_keeping_methods,
    plain_bases,
    tuning_arguments,
    tuning_options,
    secret_options,
    address_options,
    protocol_options,
    login_options,
    reading_choices,
    logging,
    scratch_paths,
    volatile_paths,
    volatile_keys,
    local_addresses,
    operation_keys,
    reading_requests,
    reading_statements,
    writing_statements,
    committing_statements,
    autocommit_settings,
    writing_requests,
    passing_resources,
    command_wrappers,
    dry_run_flags
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Reads,
    Writes,
    MayWrite,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OptionRole {
    Plain,
    /// How to connect, retry or time out.
    Tuning,
    Secret,
    /// Where to connect, or as whom. Such a name can just as well be a filter's.
    Address,
    /// Which version of an API to speak, if it is sent to one.
    Protocol,
}

/// The words of `snake_case`, `CamelCase` or a path, as they are written.
pub(super) fn parts(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_ascii_alphanumeric());
        let bytes = rest.as_bytes();
        let starts_word = |at: usize| {
            let is_after_acronym = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            bytes[at].is_ascii_uppercase()
                && (!bytes[at - 1].is_ascii_uppercase() || is_after_acronym)
        };
        let end = (1..bytes.len())
            .find(|&at| !bytes[at].is_ascii_alphanumeric() || starts_word(at))
            .unwrap_or(bytes.len());
        let word;
        (word, rest) = rest.split_at(end);
        (!word.is_empty()).then_some(word)
    })
}

pub(super) fn has(list: &FxHashSet<String>, word: &str) -> bool {
    if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        list.contains(&word.to_ascii_lowercase())
    } else {
        list.contains(word)
    }
}

pub(super) fn any_word(list: &FxHashSet<String>, name: &str) -> bool {
    parts(name).any(|word| has(list, word))
}

/// Whether the name's last word is listed, or its last two joined by `_`.
pub(super) fn ends_in(list: &FxHashSet<String>, name: &str) -> bool {
    let words: SmallVec<[&str; 6]> = parts(name).collect();
    match words[..] {
        [.., last] if has(list, last) => true,
        [.., before, last] if name.ends_with(last) => name
            .get(name.len().saturating_sub(before.len() + last.len() + 1)..)
            .is_some_and(|both| has(list, both)),
        _ => false,
    }
}

/// A pattern is a start such as `/tmp/`, a part after `*`, a drive such as `Env:`, or an ending.
fn is_among_paths(patterns: &FxHashSet<String>, path: &str) -> bool {
    patterns.iter().any(|pattern| {
        if pattern.starts_with('/') {
            path.starts_with(pattern)
        } else if let Some(part) = pattern.strip_prefix('*') {
            path.contains(part)
        } else if pattern.ends_with(':') {
            let drive = path.get(..pattern.len());
            drive.is_some_and(|drive| drive.eq_ignore_ascii_case(pattern))
        } else {
            path.ends_with(pattern)
        }
    })
}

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
        let words: SmallVec<[&str; 6]> = parts(name)
            .skip_while(|word| has(&self.words.verb_prefixes, word))
            .collect();
        let (first, last) = (self.verb(words.first()?), self.verb(words.last()?));
        let verb = match (first, last) {
            (Some(Verb::Writes), Some(Verb::Reads))
                if words.len() > 2 && words[words.len() - 1] != "list" =>
            {
                Verb::MayWrite
            }
            (Some(verb @ (Verb::Reads | Verb::Writes)), _)
            | (_, Some(verb @ Verb::Reads))
            | (Some(verb), _)
            | (_, Some(verb)) => verb,
            (None, None) => match words
                .iter()
                .filter_map(|word| self.verb(word))
                .min_by_key(|verb| *verb != Verb::Reads)?
            {
                Verb::Reads => Verb::Reads,
                _ => Verb::MayWrite,
            },
        };
        let builds_a_value =
            name.starts_with(char::is_uppercase) && ends_in(&self.words.model_nouns, name);
        Some(
            if builds_a_value
                || any_word(&self.words.harmless_nouns, name)
                || ends_in(&self.words.harmless_nouns, name)
            {
                Verb::Reads
            } else {
                verb
            },
        )
    }

    pub fn option_role(&self, name: &str) -> OptionRole {
        let words = &self.words;
        if ends_in(&words.secret_options, name) {
            OptionRole::Secret
        } else if any_word(&words.tuning_options, name) || words.tuning_options.contains(name) {
            OptionRole::Tuning
        } else if ends_in(&words.address_options, name) || any_word(&words.login_options, name) {
            OptionRole::Address
        } else if words.protocol_options.contains(name) {
            OptionRole::Protocol
        } else {
            OptionRole::Plain
        }
    }

    /// Whether a call makes a handle that ends with the session, so that its methods change nothing.
    pub fn makes_a_handle(&self, name: &str) -> bool {
        parts(name)
            .next()
            .is_some_and(|word| self.verb(word) == Some(Verb::Writes))
            && ends_in(&self.words.harmless_nouns, name)
            && !self.is_client_name(name)
    }

    pub fn is_client_name(&self, name: &str) -> bool {
        ends_in(&self.words.client_names, name)
            && !self.is_dispatcher(name)
            && (name.starts_with(char::is_uppercase)
                || self.judge_name(name) != Some(Verb::Writes) && !name.starts_with("delete"))
    }

    pub fn is_data_method(&self, name: &str) -> bool {
        self.words.data_methods.contains(name)
    }

    pub fn is_changing_method(&self, name: &str) -> bool {
        self.words.changing_methods.contains(name)
    }

    pub fn is_failing_method(&self, name: &str) -> bool {
        self.words.failing_methods.contains(name)
    }

    pub fn is_about_failing(&self, name: &str) -> bool {
        any_word(&self.words.failing_words, name)
    }

    /// Whether a client's method carries any operation, which its first argument names.
    pub fn is_dispatcher(&self, name: &str) -> bool {
        self.words.dispatchers.contains(name)
    }

    pub fn leaves_its_answer(&self, method: &str) -> bool {
        self.words.answer_keeping_methods.contains(method)
    }

    pub fn is_plain_base(&self, name: &str) -> bool {
        self.words.plain_bases.contains(name)
    }

    pub fn is_tuning_argument(&self, name: &str) -> bool {
        self.words.tuning_arguments.contains(name)
    }

    pub fn is_reading_choice(&self, choice: &str) -> bool {
        self.words.reading_choices.contains(choice)
    }

    pub fn is_about_logging(&self, name: &str) -> bool {
        any_word(&self.words.logging, name) || self.words.logging.contains(name)
    }

    /// Only the last word of a class counts: a `LogRotation` manages the target's logs.
    pub fn is_about_own_log(&self, class: &str) -> bool {
        ends_in(&self.words.logging, class)
    }

    pub fn is_scratch_path(&self, path: &str) -> bool {
        is_among_paths(&self.words.scratch_paths, path)
    }

    pub fn is_volatile_path(&self, path: &str) -> bool {
        is_among_paths(&self.words.volatile_paths, path)
    }

    pub fn is_volatile_key(&self, key: &str) -> bool {
        ends_in(&self.words.volatile_keys, key)
    }

    pub fn is_local_address(&self, text: &str) -> bool {
        self.words
            .local_addresses
            .iter()
            .any(|address| text.contains(address))
    }

    /// Whether this key of a request's body says which operation is meant.
    pub fn names_operation(&self, key: &str) -> bool {
        has(&self.words.operation_keys, key)
    }
}
