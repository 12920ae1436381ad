//! Files that are not reported on. They still serve imports.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};

#[derive(Default)]
pub struct Excluded(Vec<(PathBuf, GlobMatcher)>);

impl Excluded {
    pub fn add(&mut self, base: &Path, pattern: &str) -> Result<(), String> {
        let plain = pattern.trim_start_matches("./").trim_end_matches('/');
        let glob = Glob::new(plain).map_err(|error| error.to_string())?;
        self.0.push((base.to_owned(), glob.compile_matcher()));
        Ok(())
    }

    /// A pattern is tried on the file and each folder above it: its path from the base, or its name.
    pub fn contains(&self, file: &Path) -> bool {
        self.0.iter().any(|(base, glob)| {
            let inner = file.strip_prefix(base).unwrap_or(file);
            let is_named = |path: &Path| path.file_name().is_some_and(|name| glob.is_match(name));
            let mut above = inner.ancestors();
            above.any(|path| glob.is_match(path) || is_named(path))
                || (Path::new(glob.glob().glob()).is_absolute() && glob.is_match(file))
        })
    }
}
