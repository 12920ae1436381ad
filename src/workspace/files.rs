//! The one way in which files are read, so that a git revision can stand in for the disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use crate::source::{Source, Span, Unreadable};

/// The largest file that is read. The largest in the `ansible` package has 3.2 MB.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Folder,
    /// Anything else, a named pipe too: reading it says what is wrong.
    File,
}

/// A tree of files. Every path is absolute, and links are followed.
pub trait Files: Send + Sync {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    fn kind(&self, path: &Path) -> Option<Kind>;

    /// Where `path` really lies, if it is itself a symbolic link that leads somewhere.
    fn link_target(&self, path: &Path) -> Option<PathBuf>;

    /// The files below a folder, sorted, but for what git ignores, hidden folders and virtual
    /// environments. A folder that cannot be listed is among them, and reading it says why.
    fn walk(&self, folder: &Path) -> Vec<PathBuf>;

    fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(Kind::File)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(Kind::Folder)
    }

    fn source(&self, path: &Path) -> Result<Source, Unreadable> {
        match self.read(path) {
            Ok(bytes) => Ok(Source::decode(path, &bytes)),
            Err(error) => Err(Unreadable {
                place: Source::new(path, String::new()).place(Span::default()),
                cause: error.to_string(),
            }),
        }
    }
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            fs::read_dir(path)?;
        }
        // Opening a named pipe would wait for a writer.
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        within_limit(metadata.len())?;
        fs::read(path)
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        let is_folder = fs::metadata(path).ok()?.is_dir();
        Some(if is_folder { Kind::Folder } else { Kind::File })
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        path.is_symlink().then(|| path.canonicalize().ok())?
    }

    fn walk(&self, folder: &Path) -> Vec<PathBuf> {
        let mut files = walk_disk(folder, true);
        // Whoever names a folder inside an ignored one, such as a virtual environment, wants it read.
        if files.is_empty() {
            files = walk_disk(folder, false);
        }
        files.sort_unstable();
        files
    }
}

pub fn within_limit(bytes: u64) -> io::Result<()> {
    if bytes > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(io::Error::other(format!(
            "larger than the limit of {limit} MiB"
        )));
    }
    Ok(())
}

fn walk_disk(folder: &Path, outer_ignores: bool) -> Vec<PathBuf> {
    let real_root = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let entered = Mutex::new(HashSet::new());
    let is_wanted = move |entry: &ignore::DirEntry| {
        if !entry.file_type().is_some_and(|kind| kind.is_dir()) {
            return true;
        }
        let path = entry.path();
        if path.join("pyvenv.cfg").exists() || path.join("conda-meta").exists() {
            return false;
        }
        // A link is followed only to a folder that the walk would not otherwise reach.
        !entry.path_is_symlink()
            || path.canonicalize().is_ok_and(|target| {
                !target.starts_with(&real_root)
                    && !real_root.starts_with(&target)
                    && entered.lock().is_ok_and(|mut seen| seen.insert(target))
            })
    };
    ignore::WalkBuilder::new(folder)
        .ignore(false)
        .parents(outer_ignores)
        .follow_links(true)
        .filter_entry(is_wanted)
        .build()
        .filter_map(|entry| match entry {
            Ok(entry) => (!entry.file_type()?.is_dir()).then(|| entry.into_path()),
            Err(error) => failed_path(error),
        })
        .collect()
}

fn failed_path(error: ignore::Error) -> Option<PathBuf> {
    match error {
        ignore::Error::WithDepth { err, .. } => failed_path(*err),
        ignore::Error::WithPath { path, err } => err.is_io().then_some(path),
        _ => None,
    }
}
