//! The lists of `rules/library/words.yml`, and the words of a name.

use rustc_hash::FxHashSet;
use serde::Deserialize;
use smallvec::SmallVec;

use super::Library;
use super::paths::Paths;

macro_rules! word_lists {
    ($($name:ident),*; $($paths:ident),*) => {
        /// `rules/library/words.yml` says what each list is for.
        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Words {
            $(pub(super) $name: FxHashSet<String>,)*
            $(pub(super) $paths: Paths,)*
        }

        impl Words {
            pub(super) fn extend(&mut self, more: Self) {
                $(self.$name.extend(more.$name);)*
                $(self.$paths.extend(more.$paths);)*
            }
        }
    };
}

word_lists!(
    reading_verbs,
    writing_verbs,
    ambiguous_verbs,
    remote_verbs,
    handing_verbs,
    noun_verbs,
    glued_verbs,
    not_verbs,
    reading_names,
    verb_prefixes,
    verb_suffixes,
    harmless_nouns,
    model_nouns,
    builders,
    client_names,
    data_methods,
    changing_methods,
    two_faced_methods,
    plain_methods,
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
    refreshing_words,
    logging,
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
    session_words,
    command_wrappers,
    dry_run_flags,
    dry_run_arguments;
    void_paths,
    scratch_paths,
    log_paths,
    housekeeping_paths,
    volatile_paths
);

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

impl Library {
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

    pub fn is_data_method(&self, name: &str) -> bool {
        self.words.data_methods.contains(name)
    }

    pub fn is_changing_method(&self, name: &str) -> bool {
        self.words.changing_methods.contains(name)
    }

    /// Whether a method of containers or files is also one with which SDKs write, as `update` is.
    pub fn is_two_faced_method(&self, name: &str) -> bool {
        self.words.two_faced_methods.contains(name)
    }

    /// Whether a method only computes, on a value that no client had a part in.
    pub fn is_plain_method(&self, name: &str) -> bool {
        self.words.plain_methods.contains(name)
    }

    pub fn is_builder(&self, name: &str) -> bool {
        has(&self.words.builders, name)
    }

    pub fn is_remote_verb(&self, word: &str) -> bool {
        has(&self.words.remote_verbs, word)
    }

    /// Whether a keyword argument asks a call to change nothing, as `DryRun` does.
    pub fn is_dry_run_argument(&self, name: &str) -> bool {
        has(&self.words.dry_run_arguments, name)
    }

    pub fn is_about_failing(&self, name: &str) -> bool {
        any_word(&self.words.failing_words, name)
    }

    pub fn is_failing_method(&self, name: &str) -> bool {
        self.words.failing_methods.contains(name)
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

    pub fn only_refreshes(&self, action: &str) -> bool {
        any_word(&self.words.refreshing_words, action)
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
