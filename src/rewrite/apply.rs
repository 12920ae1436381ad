//! A set of changes to files. Nothing touches the disk before `Changes::write`.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use crate::finding::{Edit, Finding};
use crate::source::Source;
use crate::syntax::{jinja, yaml};

#[derive(Default)]
pub struct Changes {
    files: BTreeMap<PathBuf, Change>,
}

/// `None` is a file that does not exist.
struct Change {
    before: Option<Vec<u8>>,
    after: Option<Vec<u8>>,
}

/// The fixes of some findings.
#[derive(Default)]
pub struct Fixes {
    pub changes: Changes,
    /// How many findings they cure.
    pub count: usize,
    /// Why a file is left as it is.
    pub refused: Vec<anyhow::Error>,
}

impl Fixes {
    /// A fix that overlaps an earlier one is left for another pass.
    pub fn of(findings: &[Finding]) -> Self {
        let mut by_file: BTreeMap<&Path, Vec<&[Edit]>> = BTreeMap::new();
        for finding in findings.iter().filter(|finding| !finding.fix.is_empty()) {
            by_file
                .entry(&finding.place.path)
                .or_default()
                .push(&finding.fix);
        }
        let mut fixes = Self::default();
        for (path, offered) in by_file {
            let mut taken: BTreeMap<u32, Edit> = BTreeMap::new();
            let mut count = 0;
            for fix in offered {
                let collides = |edit: &Edit| {
                    let before = taken
                        .range(..edit.span.end.max(edit.span.start + 1))
                        .next_back();
                    before.is_some_and(|(&start, other)| {
                        other != edit
                            && (other.span.end > edit.span.start || start == edit.span.start)
                    })
                };
                if !fix.iter().any(collides) {
                    taken.extend(fix.iter().map(|edit| (edit.span.start, edit.clone())));
                    count += 1;
                }
            }
            match fixes.changes.edit(path, taken.into_values().collect()) {
                Ok(()) => fixes.count += count,
                Err(error) => fixes.refused.push(error),
            }
        }
        fixes
    }
}

impl Changes {
    /// Applies edits to the decoded text, as earlier changes left it, and keeps every other byte.
    /// Fails, and changes nothing, if edits overlap or the result would no longer parse.
    pub fn edit(&mut self, path: &Path, mut edits: Vec<Edit>) -> Result<()> {
        edits.sort_by_key(|edit| edit.span);
        let edited = self.current(path).and_then(|bytes| {
            let bytes = bytes.context("it does not exist")?;
            let edited = splice(&bytes, &edits)?;
            if let Some(cause) = syntax_error(path, &edited) {
                ensure!(
                    syntax_error(path, &bytes).is_some(),
                    "the result would not parse: {cause}"
                );
            }
            Ok(edited)
        });
        let edited = edited.with_context(|| format!("cannot change {}", path.display()))?;
        self.set(path, Some(edited))
    }

    /// Adds a file, and the folders above it. Fails if it exists or would not parse.
    pub fn create(&mut self, path: &Path, text: String) -> Result<()> {
        ensure!(
            self.current(path)?.is_none(),
            "{} already exists",
            path.display()
        );
        if let Some(cause) = syntax_error(path, text.as_bytes()) {
            bail!("{} would not parse: {cause}", path.display());
        }
        self.set(path, Some(text.into_bytes()))
    }

    pub fn remove(&mut self, path: &Path) -> Result<()> {
        self.set(path, None)
    }

    /// The files that would differ.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.differing().map(|(path, _)| path)
    }

    /// A unified diff, with paths relative to `base`.
    pub fn diff(&self, base: &Path) -> String {
        let file_diff = |(path, change): (&Path, &Change)| {
            let name = path.strip_prefix(base).unwrap_or(path).display();
            let side = |prefix, bytes: &Option<Vec<u8>>| match bytes {
                Some(bytes) => (format!("{prefix}/{name}"), Source::decode(path, bytes).text),
                None => ("/dev/null".to_owned(), String::new()),
            };
            let (old, new) = (side("a", &change.before), side("b", &change.after));
            let lines = similar::TextDiff::from_lines(&old.1, &new.1);
            lines.unified_diff().header(&old.0, &new.0).to_string()
        };
        self.differing().map(file_diff).collect()
    }

    /// Replaces each file atomically. After a failure, those already replaced are put back.
    pub fn write(&self) -> Result<()> {
        let changes: Vec<_> = self.differing().collect();
        for (path, change) in &changes {
            ensure!(
                read(path)? == change.before,
                "{} changed in the meantime",
                path.display()
            );
        }
        for (done, (path, change)) in changes.iter().enumerate() {
            let Err(error) = store(path, change.after.as_deref()) else {
                continue;
            };
            let mut outcome = format!("cannot write {}", path.display());
            for (path, change) in &changes[..done] {
                if store(path, change.before.as_deref()).is_err() {
                    outcome += &format!(", nor restore {}", path.display());
                }
            }
            return Err(error.context(outcome));
        }
        Ok(())
    }

    fn differing(&self) -> impl Iterator<Item = (&Path, &Change)> {
        let files = self
            .files
            .iter()
            .map(|(path, change)| (path.as_path(), change));
        files.filter(|(_, change)| change.before != change.after)
    }

    fn current(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        match self.files.get(path) {
            Some(change) => Ok(change.after.clone()),
            None => read(path),
        }
    }

    fn set(&mut self, path: &Path, after: Option<Vec<u8>>) -> Result<()> {
        let before = match self.files.remove(path) {
            Some(change) => change.before,
            None => read(path)?,
        };
        self.files.insert(path.to_owned(), Change { before, after });
        Ok(())
    }
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    let bytes = path.exists().then(|| fs::read(path)).transpose();
    bytes.with_context(|| format!("cannot read {}", path.display()))
}

fn store(path: &Path, bytes: Option<&[u8]>) -> Result<()> {
    let Some(bytes) = bytes else {
        return Ok(fs::remove_file(path)?);
    };
    let Ok(metadata) = fs::metadata(path) else {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        return Ok(fs::write(path, bytes)?);
    };
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    // Renaming over a link would replace the link, and leave its target as it was.
    let target = path.canonicalize()?;
    let mut staged = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    staged.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only root would otherwise take it over.
        let _ = fchown(staged.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    staged.as_file().set_permissions(metadata.permissions())?;
    staged.persist(target)?;
    Ok(())
}

/// Applies sorted edits, in the file's own encoding and line ends.
fn splice(bytes: &[u8], edits: &[Edit]) -> Result<Vec<u8>> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (mark, body) = bytes.split_at(mark_length);
    let (text, lossy) = encoding.decode_without_bom_handling(body);
    ensure!(encoding == UTF_8 || !lossy, "it is not valid UTF-16");
    let is_crlf = text
        .split_once('\n')
        .is_some_and(|(line, _)| line.ends_with('\r'));
    // A stray byte is decoded as U+FFFD, so decoded offsets run ahead of those in the file.
    let mut strays = Vec::new();
    let (mut decoded, mut raw) = (0, 0);
    for chunk in body
        .utf8_chunks()
        .filter(|chunk| lossy && !chunk.invalid().is_empty())
    {
        decoded += chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
        raw += chunk.valid().len() + chunk.invalid().len();
        strays.push((decoded, raw));
    }
    let in_file = |offset: usize| {
        let passed = &strays[..strays.partition_point(|&(decoded, _)| decoded <= offset)];
        passed
            .last()
            .map_or(offset, |(decoded, raw)| raw + offset - decoded)
    };
    let old = if lossy { body } else { text.as_bytes() };
    let mut new = Vec::with_capacity(old.len());
    let mut copied = 0;
    for edit in edits {
        let range = edit.span.range();
        ensure!(copied <= range.start, "two edits overlap");
        ensure!(
            text.get(range.clone()).is_some(),
            "it changed in the meantime"
        );
        new.extend(&old[in_file(copied)..in_file(range.start)]);
        match is_crlf {
            true => new.extend(
                edit.text
                    .replace("\r\n", "\n")
                    .replace('\n', "\r\n")
                    .bytes(),
            ),
            false => new.extend(edit.text.bytes()),
        }
        copied = range.end;
    }
    new.extend(&old[in_file(copied)..]);
    if encoding != UTF_8 {
        let unit = if encoding == UTF_16LE {
            u16::to_le_bytes
        } else {
            u16::to_be_bytes
        };
        new = String::from_utf8(new)?
            .encode_utf16()
            .flat_map(unit)
            .collect();
    }
    Ok([mark, &new].concat())
}

/// Why the file does not parse in the language that its name says, if it says one.
fn syntax_error(path: &Path, bytes: &[u8]) -> Option<String> {
    let text = Source::decode(path, bytes).text;
    let extension = path.extension().unwrap_or_default().to_str()?;
    if extension == "j2" || path.parent()?.iter().any(|folder| folder == "templates") {
        return jinja::template(&text, &jinja::Delimiters::default()).err();
    }
    match extension {
        "py" => ruff_python_parser::parse_module(&text)
            .err()
            .map(|error| error.error.to_string()),
        "yml" | "yaml" | "json" | "" => yaml::parse_all(&text).err().map(|error| error.cause),
        _ => None,
    }
}
