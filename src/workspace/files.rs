//! The one way in which files are read, so that a git revision can stand in for the disk.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::walk::files_below;
use crate::source::{Place, Source, Unreadable};

/// The largest file that is read. The largest in a release of the `ansible` package has 29 MB.
pub const MAX_FILE_BYTES: u64 = 32 << 20;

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
                place: Place::start_of(path),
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
        // The kernel's own files pass for empty ones, and some of them never end.
        match metadata.len() {
            0 => Ok(Vec::new()),
            _ => fs::read(path),
        }
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        let is_folder = fs::metadata(path).ok()?.is_dir();
        Some(if is_folder { Kind::Folder } else { Kind::File })
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        path.is_symlink().then(|| path.canonicalize().ok())?
    }

    fn walk(&self, folder: &Path) -> Vec<PathBuf> {
        let mut files = files_below(folder, true);
        // Whoever names a folder inside an ignored one, such as a virtual environment, wants it read.
        if files.is_empty() {
            files = files_below(folder, false);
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
