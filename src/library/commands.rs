//! What a command line does.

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
/// stands for any text.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Command {
    pub(super) names: Vec<String>,
    reads: Vec<String>,
    writes: Vec<String>,
    /// Words that make it change nothing, wherever they stand.
    dry_run: Vec<String>,
    /// What it does where no pattern fits. By default, the verb among its first operands decides.
    otherwise: Option<Judgement>,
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

fn fits(pattern: &str, word: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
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
    let mut parts = pattern.split(' ');
    let (first, mut later) = (words.first()?, words[1..].iter());
    if !fits(parts.next()?, first) {
        return None;
    }
    parts.try_fold(1, |count, part| {
        let next = later
            .find(|word| fits(part, word) || !word.starts_with('-') && !part.starts_with('-'))?;
        fits(part, next).then_some(count + 1)
    })
}

fn is_unknown(word: &str) -> bool {
    word.contains(HOLE) || word.contains(TEMPORARY_HOLE)
}

impl Command {
    /// The first pattern in the line decides, and of those at one place the longest.
    fn listed(&self, words: &[&str]) -> Option<(Judgement, String)> {
        (0..words.len()).find_map(|at| {
            let judged = |judgement| move |pattern| (judgement, pattern);
            let patterns = self
                .writes
                .iter()
                .map(judged(Judgement::Writes))
                .chain(self.reads.iter().map(judged(Judgement::Reads)));
            let fitting = patterns.filter_map(|(judgement, pattern): (_, &String)| {
                Some((fit(pattern, &words[at..])?, judgement, pattern))
            });
            let (_, judgement, pattern) = fitting.max_by_key(|fit| (fit.0, fit.2.len()))?;
            Some((judgement, pattern.replace('*', "…")))
        })
    }
}

impl Library {
    /// Judges a line that may join several commands. The one that does most decides.
    pub fn judge_command(&self, line: &str, in_scratch: bool) -> Ran {
        let words: Vec<_> = line
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '\'']))
            .collect();
        let mut all = Ran {
            judgement: Judgement::Reads,
            name: String::new(),
            origin: None,
            is_volatile: false,
        };
        let weight = |judgement| {
            [
                Judgement::Reads,
                Judgement::Unknown,
                Judgement::MayWrite,
                Judgement::Writes,
            ]
            .iter()
            .position(|&other| other == judgement)
        };
        for simple in words.split(|word| matches!(*word, "&&" | "||" | "|" | ";")) {
            let ran = self.judge_simple(simple, in_scratch);
            let (origin, is_volatile) = (
                all.origin.or(ran.origin),
                all.is_volatile || ran.is_volatile,
            );
            if weight(ran.judgement) > weight(all.judgement) {
                all = ran;
            }
            (all.origin, all.is_volatile) = (origin, is_volatile);
        }
        all
    }

    fn judge_simple(&self, words: &[&str], in_scratch: bool) -> Ran {
        let base = |word: &'_ str| {
            word.rsplit(['/', '\\'])
                .next()
                .unwrap_or_default()
                .trim_end_matches(".exe")
                .to_owned()
        };
        let is_prelude = |word: &&str| {
            word.contains('=')
                || word.starts_with('-')
                || word.parse::<u32>().is_ok()
                || self.words.command_wrappers.contains(&base(word))
        };
        let words = &words[words.iter().take_while(|word| is_prelude(word)).count()..];
        let mut ran = Ran {
            judgement: Judgement::Reads,
            name: String::new(),
            origin: None,
            is_volatile: false,
        };
        // An absent program is a path that the module does not take.
        let Some((program, words)) = words
            .split_first()
            .filter(|(program, _)| **program != "None")
        else {
            return ran;
        };
        let program = base(program);
        let command = self.programs.get(&program).or_else(|| {
            self.programs.get(
                program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.'),
            )
        });
        let command = command.map(|&index| &self.commands[index]);
        let program = if is_unknown(&program) {
            String::new()
        } else {
            program
        };

        let (judgement, deciding) = match command.and_then(|command| command.listed(words)) {
            Some(listed) => listed,
            None => match command.and_then(|command| command.otherwise) {
                Some(otherwise) => (otherwise, String::new()),
                None => self.judge_operands(words, command.is_some()),
            },
        };
        let mut dry_run = command
            .iter()
            .flat_map(|command| &command.dry_run)
            .chain(&self.words.dry_run_flags);
        let is_dry = dry_run.any(|flag| words.iter().any(|word| fits(flag, word)));
        let is_scratch = |word: &&str| word.contains(TEMPORARY_HOLE) || self.is_scratch_path(word);
        let stays_in_scratch = match command.map_or(Some(Files::Any), |command| command.files) {
            Some(Files::Any) => in_scratch || words.iter().any(is_scratch),
            Some(Files::Last) => words.last().is_some_and(is_scratch),
            None => false,
        };
        ran.judgement = if is_dry || stays_in_scratch && command.is_some() {
            Judgement::Reads
        } else if stays_in_scratch {
            Judgement::Unknown
        } else {
            judgement
        };
        ran.name = format!("{program} {deciding}").trim().to_owned();
        if let Some(command) = command {
            ran.origin = command.origin;
            ran.is_volatile = command.volatile.iter().any(|pattern| {
                pattern == "*" || (0..words.len()).any(|at| fit(pattern, &words[at..]).is_some())
            });
        }
        ran.is_volatile |= words.iter().any(|word| self.is_volatile_path(word));
        ran
    }

    /// Most programs name what they do among their first operands.
    fn judge_operands(&self, words: &[&str], is_listed: bool) -> (Judgement, String) {
        let operands = words
            .iter()
            .filter(|word| !is_unknown(word) && !word.contains(['/', '=', '.']));
        let candidates = operands
            .filter(|word| !word.starts_with('-') || word.starts_with("--"))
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
            Some((Verb::Writes, word)) if is_listed && !word.starts_with('-') => {
                (Judgement::Writes, (*word).to_owned())
            }
            Some((_, word)) => (Judgement::MayWrite, (*word).to_owned()),
            None => (Judgement::Unknown, String::new()),
        }
    }
}
