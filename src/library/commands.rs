//! What a command line does.

use std::borrow::Cow;

use serde::Deserialize;

use super::{HOLE, Judgement, Library, Origin, TEMPORARY_HOLE, Verb};

/// Which operands of a program are the files that it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Files {
    Any,
    Last,
}

/// A pattern is one or more words that follow each other, flags aside. `*` at an end of a word
/// stands for any text, and `?` for a word that is only known at run time.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Command {
    pub(super) names: Vec<String>,
    reads: Vec<String>,
    writes: Vec<String>,
    may_write: Vec<String>,
    unknown: Vec<String>,
    /// Patterns that make it change nothing, wherever they stand.
    dry_run: Vec<String>,
    /// What it does where no pattern fits. By default, the verb among its first operands decides.
    otherwise: Option<Judgement>,
    /// `-Syu` means `-S -y -u`.
    clusters: bool,
    /// Flags that are passed over, with the word after them.
    valued: Vec<String>,
    files: Option<Files>,
    origin: Option<Origin>,
    /// Patterns whose output moves, or `*`.
    volatile: Vec<String>,
}

pub struct Ran {
    pub judgement: Judgement,
    /// The program and what decided, such as `systemctl restart`. Empty if the program is unknown.
    pub name: String,
    pub origin: Option<Origin>,
    pub is_volatile: bool,
}

impl Ran {
    fn nothing() -> Self {
        Self {
            judgement: Judgement::Reads,
            name: String::new(),
            origin: None,
            is_volatile: false,
        }
    }

    /// Of two commands in one line, the one that does more decides.
    fn and(self, other: Self) -> Self {
        let order = [
            Judgement::Reads,
            Judgement::Unknown,
            Judgement::MayWrite,
            Judgement::Writes,
        ];
        let weight = |ran: &Self| {
            order
                .iter()
                .position(|&judgement| judgement == ran.judgement)
        };
        let (origin, is_volatile) = (
            self.origin.or(other.origin),
            self.is_volatile || other.is_volatile,
        );
        let deciding = if weight(&other) > weight(&self) {
            other
        } else {
            self
        };
        Self {
            origin,
            is_volatile,
            ..deciding
        }
    }
}

fn is_flag(word: &str) -> bool {
    word.starts_with('-')
}

fn is_unknown(word: &str) -> bool {
    word.contains(HOLE) || word.contains(TEMPORARY_HOLE)
}

fn fits(pattern: &str, word: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        _ if is_flag(pattern) != is_flag(word) => false,
        _ if pattern == "?" => word.starts_with(HOLE),
        (Some(rest), _) => rest
            .strip_suffix('*')
            .map_or(word.ends_with(rest), |middle| word.contains(middle)),
        (_, Some(start)) => word.starts_with(start),
        _ => {
            word == pattern
                || pattern.starts_with("--")
                    && word
                        .strip_prefix(pattern)
                        .is_some_and(|rest| rest.starts_with('='))
        }
    }
}

/// How many of the pattern's words there are, if it fits at the start of `words`.
fn fit(pattern: &str, words: &[&str]) -> Option<usize> {
    let (first, mut later) = (words.first()?, words[1..].iter());
    // Most patterns are ruled out by their first letter.
    if !pattern.starts_with(['*', '?']) && pattern.as_bytes().first() != first.as_bytes().first() {
        return None;
    }
    let mut parts = pattern.split(' ');
    if !fits(parts.next()?, first) {
        return None;
    }
    parts.try_fold(1, |count, part| {
        let next = later.find(|word| fits(part, word) || !is_flag(word) && !is_flag(part))?;
        fits(part, next).then_some(count + 1)
    })
}

fn fits_anywhere(pattern: &str, words: &[&str]) -> bool {
    (0..words.len()).any(|at| fit(pattern, &words[at..]).is_some())
}

fn program_name(word: &str) -> &str {
    word.rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .trim_end_matches(".exe")
}

/// The words that a program is given, and the files that the shell sends its output to.
fn split_redirections<'a>(line: &[&'a str]) -> (Vec<&'a str>, Vec<&'a str>) {
    let (mut words, mut outputs) = (Vec::new(), Vec::new());
    let mut rest = line.iter().copied();
    while let Some(word) = rest.next() {
        let operator = word.trim_start_matches(['1', '2', '&']);
        match operator.trim_start_matches(['>', '<']) {
            file if file == operator => words.push(word),
            "" if operator.starts_with('>') => outputs.extend(rest.next()),
            "" => drop(rest.next()),
            file if operator.starts_with('>') => outputs.push(file),
            _ => {}
        }
    }
    (words, outputs)
}

impl Command {
    /// The words as patterns see them.
    fn significant<'a>(&self, words: &[&'a str]) -> Vec<Cow<'a, str>> {
        let mut kept: Vec<Cow<str>> = Vec::new();
        let is_valued = |word: &str| self.valued.iter().any(|flag| flag == word);
        for &word in words {
            match word.strip_prefix('-') {
                Some(letters)
                    if self.clusters
                        && letters.len() > 1
                        && letters.bytes().all(|byte| byte.is_ascii_alphabetic()) =>
                {
                    kept.extend(letters.chars().map(|letter| format!("-{letter}").into()));
                }
                None if kept.last().is_some_and(|flag| is_valued(flag)) => drop(kept.pop()),
                _ => kept.push(word.into()),
            }
        }
        kept
    }

    /// The first pattern in the line decides, and of those at one place the longest.
    fn listed(&self, words: &[&str]) -> Option<(Judgement, String)> {
        let lists = [
            (Judgement::Writes, &self.writes),
            (Judgement::MayWrite, &self.may_write),
            (Judgement::Unknown, &self.unknown),
            (Judgement::Reads, &self.reads),
        ];
        (0..words.len()).find_map(|at| {
            let patterns = lists.iter().flat_map(|&(judgement, patterns)| {
                patterns.iter().map(move |pattern| (judgement, pattern))
            });
            let fitting = patterns.filter_map(|(judgement, pattern)| {
                Some((fit(pattern, &words[at..])?, judgement, pattern))
            });
            let (count, judgement, pattern) = fitting.max_by_key(|fit| (fit.0, fit.2.len()))?;
            // A subcommand is named as the module spells it, but an operand may be a secret.
            let is_subcommand = count == 1
                && pattern.contains(char::is_alphabetic)
                && !is_unknown(words[at])
                && !words[at].contains('=');
            Some((
                judgement,
                if is_subcommand {
                    words[at].to_owned()
                } else {
                    pattern.replace(['*', '?'], "…")
                },
            ))
        })
    }
}

impl Library {
    /// Judges a line that may join several commands.
    pub fn judge_command(&self, line: &str, in_scratch: bool) -> Ran {
        let words: Vec<_> = line
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '\'']))
            .collect();
        let before_arrow = line.rsplit_once('>').unwrap_or_default().0;
        let is_script = before_arrow.contains('$')
            || ['"', '\'']
                .iter()
                .any(|&quote| before_arrow.matches(quote).count() % 2 == 1);
        let mut all = Ran::nothing();
        for simple in words.split(|word| matches!(*word, "&&" | "||" | "|" | ";")) {
            let (words, outputs) = split_redirections(simple);
            all = all.and(self.judge_simple(&words, in_scratch));
            // In a script, as for awk, `>` may just as well be a comparison, so there only a path counts.
            if outputs.iter().any(|file| {
                (file.starts_with('/') || file.starts_with(HOLE) && !is_script)
                    && !self.is_scratch_word(file)
            }) {
                let name = format!(
                    "{} >",
                    words
                        .first()
                        .map_or("", |word| program_name(word))
                        .replace(HOLE, "…")
                );
                all = all.and(Ran {
                    judgement: Judgement::MayWrite,
                    name,
                    ..Ran::nothing()
                });
            }
        }
        all
    }

    /// Whether some optional words can change the judgement of a line. `line` holds all its words.
    pub fn may_decide(&self, line: &str, words: &str) -> bool {
        if !is_flag(words.trim_start()) {
            return true;
        }
        let commands: Vec<_> = line
            .split_whitespace()
            .take(4)
            .filter_map(|word| self.programs.find(program_name(word)))
            .collect();
        let lists = commands.iter().flat_map(|command| {
            [
                &command.reads,
                &command.writes,
                &command.may_write,
                &command.unknown,
                &command.dry_run,
                &command.volatile,
            ]
        });
        let patterns = lists
            .flatten()
            .chain(&self.words.dry_run_flags)
            .flat_map(|pattern| pattern.split(' '));
        words.split_whitespace().any(|word| {
            self.is_scratch_word(word)
                || self.judge_name(word).is_some()
                || !word.starts_with("--")
                    && is_flag(word)
                    && commands.iter().any(|command| command.clusters)
                || patterns
                    .clone()
                    .any(|pattern| is_flag(pattern) && fits(pattern, word))
        })
    }

    fn is_scratch_word(&self, word: &str) -> bool {
        word.contains(TEMPORARY_HOLE)
            || self.is_scratch_path(word.rsplit('=').next().unwrap_or(word))
    }

    fn judge_simple(&self, words: &[&str], in_scratch: bool) -> Ran {
        let is_wrapper = |word: &str| self.words.command_wrappers.contains(program_name(word));
        let is_prelude = |word: &&str| {
            word.contains('=') || is_flag(word) || word.parse::<u32>().is_ok() || is_wrapper(word)
        };
        let words = &words[words.iter().take_while(|word| is_prelude(word)).count()..];
        // An absent program is a path that the module does not take.
        let Some((program, given)) = words
            .split_first()
            .filter(|(program, _)| **program != "None")
        else {
            return Ran::nothing();
        };
        let program = program_name(program);
        let (listed, unlisted) = (
            self.programs.find(program),
            Command {
                files: Some(Files::Any),
                ..Command::default()
            },
        );
        let command = listed.unwrap_or(&unlisted);
        let words = command.significant(given);
        let words: &[&str] = &words.iter().map(AsRef::as_ref).collect::<Vec<_>>();

        let (judgement, deciding) = match (command.listed(words), command.otherwise) {
            (Some(listed), _) => listed,
            (None, Some(otherwise)) => (otherwise, String::new()),
            (None, None) => self.judge_operands(words, listed.is_some()),
        };
        let is_dry = command
            .dry_run
            .iter()
            .chain(&self.words.dry_run_flags)
            .any(|pattern| fits_anywhere(pattern, words));
        let stays_in_scratch = match command.files {
            Some(Files::Any) => in_scratch || given.iter().any(|word| self.is_scratch_word(word)),
            Some(Files::Last) => given.last().is_some_and(|word| self.is_scratch_word(word)),
            None => false,
        };
        let judgement = match (is_dry, stays_in_scratch) {
            (false, false) => judgement,
            (false, true) if listed.is_none() => Judgement::Unknown,
            _ => Judgement::Reads,
        };
        let is_volatile = command
            .volatile
            .iter()
            .any(|pattern| pattern == "*" || fits_anywhere(pattern, words));
        Ran {
            judgement,
            name: format!(
                "{} {deciding}",
                if is_unknown(program) { "" } else { program }
            )
            .trim()
            .to_owned(),
            origin: command
                .origin
                .filter(|_| !given.iter().any(|word| self.is_local_address(word))),
            is_volatile: is_volatile || given.iter().any(|word| self.is_volatile_path(word)),
        }
    }

    /// Most programs name what they do among their first operands.
    fn judge_operands(&self, words: &[&str], is_listed: bool) -> (Judgement, String) {
        let operands = words
            .iter()
            .filter(|word| !is_unknown(word) && !word.contains(['/', '=', '.']));
        let candidates = operands
            .filter(|word| !is_flag(word) || word.starts_with("--"))
            .take(4);
        let verbs: Vec<_> = candidates
            .filter_map(|word| Some((self.judge_name(word)?, *word)))
            .collect();
        // In `snapshot list`, the first is a noun.
        match verbs
            .iter()
            .find(|verb| verb.0 != Verb::MayWrite)
            .or(verbs.first())
        {
            Some((Verb::Reads, word)) => (Judgement::Reads, (*word).to_owned()),
            // `install --list`
            Some(_)
                if verbs
                    .iter()
                    .any(|&(verb, word)| verb == Verb::Reads && is_flag(word)) =>
            {
                (Judgement::Unknown, String::new())
            }
            Some((Verb::Writes, word)) if is_listed && !is_flag(word) => {
                (Judgement::Writes, (*word).to_owned())
            }
            Some((_, word)) => (Judgement::MayWrite, (*word).to_owned()),
            None => (Judgement::Unknown, String::new()),
        }
    }
}
