//! Paths are absolute inside the program, and as short as can be when shown.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use serde::Serialize;

use crate::source::Place;

static WORKING_FOLDER: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::current_dir().unwrap_or_default());

/// One step of evidence, as every JSON format shows it.
#[derive(Serialize)]
pub struct NotedLine<'a> {
    path: String,
    line: u32,
    note: &'a str,
}

impl<'a> NotedLine<'a> {
    pub fn new(place: &Place, note: &'a str) -> Self {
        Self {
            path: shown(&place.path),
            line: place.start.line,
            note,
        }
    }
}

pub fn working_folder() -> &'static Path {
    &WORKING_FOLDER
}

/// Resolves `.` and `..` but no link, so that a linked collection keeps its place.
pub fn absolute(base: &Path, path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in base.join(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(part),
        }
    }
    resolved
}

/// Relative to the working folder where it lies under it.
pub fn shown(path: &Path) -> String {
    match path.strip_prefix(working_folder()) {
        Ok(inner) if inner.as_os_str().is_empty() => ".".to_owned(),
        inner => with_slashes(inner.unwrap_or(path)),
    }
}

/// The way from `base` to `path`, the same on every system.
pub fn relative(base: &Path, path: &Path) -> String {
    with_slashes(pathdiff::diff_paths(path, base).as_deref().unwrap_or(path))
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
