//! `tests/sanity/ignore-*.txt`: what a collection has already accepted from validate-modules.

use std::path::{Path, PathBuf};

use crate::workspace::Files;

const TEST: &str = "validate-modules";

pub struct SanityIgnores(Vec<Line>);

struct Line {
    path: PathBuf,
    /// `None` skips the whole test.
    code: Option<String>,
    reason: String,
}

impl SanityIgnores {
    pub fn read(files: &dyn Files, collection: &Path) -> Self {
        let folder = collection.join("tests/sanity");
        let is_list = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            path.parent() == Some(&folder) && name.starts_with("ignore") && name.ends_with(".txt")
        };
        let mut lines = Vec::new();
        if files.is_folder(&folder) {
            let lists = files.walk(&folder).into_iter().filter(is_list);
            for list in lists.filter_map(|path| files.source(&path).ok()) {
                lines.extend(list.text.lines().filter_map(|line| parse(collection, line)));
            }
        }
        Self(lines)
    }

    /// Why that code is accepted for the module's file, or for its documentation beside it.
    pub fn reason(&self, module: &Path, code: &str) -> Option<&str> {
        let stem = module.with_extension("");
        let accepts = |line: &&Line| {
            line.code.as_ref().is_none_or(|own| own == code) && line.path.with_extension("") == stem
        };
        self.0.iter().find(accepts).map(|line| &*line.reason)
    }
}

/// `path test:code  # reason`, or `path test!skip`.
fn parse(collection: &Path, line: &str) -> Option<Line> {
    let (entry, reason) = line.split_once('#').unwrap_or((line, ""));
    let mut words = entry.split_whitespace();
    let path = collection.join(words.next()?);
    let code = match words.next()?.strip_prefix(TEST)? {
        "!skip" => None,
        code => Some(code.strip_prefix(':')?.to_owned()),
    };
    let reason = reason.trim().to_owned();
    Some(Line { path, code, reason })
}
