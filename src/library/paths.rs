//! Whether a change to a file matters, by its path.

use serde::{Deserialize, Deserializer};

use super::{Ground, Judgement, Library, Ruling, TEMPORARY_HOLE};
use crate::text::Patterns;

/// What kind of file a path names. A later one matters more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    /// It ends with the run, as what `tempfile` makes does, or holds nothing, as `/dev/null`.
    Temporary,
    /// It lies under `/tmp` or the like.
    Scratch,
    Log,
    /// A lock, a cache or a draft with a random name. It may be the module's own, or the target's.
    Housekeeping,
    Lasting,
}

impl FileKind {
    /// What writing to such a file does.
    pub fn written(self, appends: bool) -> Ruling {
        match self {
            Self::Temporary => Judgement::Reads.by(Ground::Code),
            Self::Scratch => Ruling::READS_BY_NAME,
            Self::Log if appends => Ruling::READS_BY_NAME,
            Self::Log | Self::Housekeeping => Ruling::UNKNOWN,
            Self::Lasting => Ruling::WRITES,
        }
    }
}

/// Each is a start such as `/tmp/` or `Env:`, a part after `*`, or else an ending such as `.log`.
#[derive(Clone, Debug, Default)]
pub struct Paths(Vec<Patterns>);

impl<'de> Deserialize<'de> for Paths {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let as_wildcard = |text: String| {
            let text = text.to_ascii_lowercase();
            if text.starts_with(['/', '*']) || text.ends_with(':') {
                text + "*"
            } else {
                format!("*{text}")
            }
        };
        let texts = Vec::<String>::deserialize(from)?;
        Ok(Self(vec![Patterns::new(
            texts.into_iter().map(as_wildcard),
        )]))
    }
}

impl Paths {
    pub(super) fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    fn hold(&self, lowercase_path: &str) -> bool {
        self.0.iter().any(|list| list.matches(lowercase_path))
    }
}

impl Library {
    pub fn file_kind(&self, path: &str) -> FileKind {
        let (words, path) = (&self.words, &path.to_ascii_lowercase());
        if path.starts_with(TEMPORARY_HOLE) || words.void_paths.hold(path) {
            FileKind::Temporary
        } else if words.scratch_paths.hold(path) {
            FileKind::Scratch
        } else if words.log_paths.hold(path) || words.log_paths.hold(&format!("{path}/")) {
            FileKind::Log
        } else if words.housekeeping_paths.hold(path) || path.contains(TEMPORARY_HOLE) {
            FileKind::Housekeeping
        } else {
            FileKind::Lasting
        }
    }

    pub fn is_volatile_path(&self, path: &str) -> bool {
        self.words.volatile_paths.hold(&path.to_ascii_lowercase())
    }
}
