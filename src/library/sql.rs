//! What an SQL statement does, by its first words.

use rustc_hash::FxHashSet;

use super::Library;

pub enum Statement {
    Read,
    Begin,
    Commit,
    Rollback,
    /// Makes a table of this name that ends with the connection.
    TemporaryTable(String),
    Write {
        verb: String,
        /// No transaction can hold it back.
        commits: bool,
    },
}

/// A statement names its table this early, as in `DROP TABLE IF EXISTS name`.
const LEADING_WORDS: usize = 7;

impl Library {
    /// `None` if it is no SQL.
    pub fn judge_sql(&self, text: &str, temporary_tables: &[String]) -> Option<Statement> {
        let words: Vec<_> = text
            .split(|letter: char| letter.is_whitespace() || matches!(letter, '(' | ';'))
            .filter(|word| !word.is_empty())
            .take(LEADING_WORDS)
            .map(str::to_ascii_lowercase)
            .collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let is_keyword =
            |word: &&&str| matches!(**word, "table" | "into" | "from" | "if" | "not" | "exists");
        let name_among = |words: &[&str]| {
            words
                .iter()
                .find(|word| !is_keyword(word))
                .map(|&name| name.to_owned())
        };
        match words[..] {
            [] => return None,
            ["begin", ..] | ["start", "transaction", ..] => return Some(Statement::Begin),
            ["set", setting, ..] if self.turns_on_autocommit(setting.split('=').next()?) => {
                return Some(Statement::Begin);
            }
            ["commit", ..] => return Some(Statement::Commit),
            ["rollback", ..] => return Some(Statement::Rollback),
            ["create", "temp" | "temporary", ref rest @ ..] => {
                return name_among(rest).map(Statement::TemporaryTable);
            }
            [_, ref rest @ ..]
                if name_among(rest).is_some_and(|name| temporary_tables.contains(&name)) =>
            {
                return Some(Statement::Read);
            }
            _ => {}
        }
        let starts = [&*words[..words.len().min(2)].join(" "), words[0]].map(str::to_owned);
        let has_start = |list: &FxHashSet<String>| starts.iter().any(|start| list.contains(start));
        starts.iter().find_map(|start| {
            if self.words.reading_statements.contains(start) {
                return Some(Statement::Read);
            }
            self.words
                .writing_statements
                .contains(start)
                .then(|| Statement::Write {
                    verb: words[0].to_ascii_uppercase(),
                    commits: has_start(&self.words.committing_statements),
                })
        })
    }

    pub fn turns_on_autocommit(&self, setting: &str) -> bool {
        self.words.autocommit_settings.contains(setting)
    }
}
