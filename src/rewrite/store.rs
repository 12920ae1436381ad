//! One file on the disk: read as it is, and put back exactly so.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::workspace::{Disk, Files, shown};

#[derive(Clone, PartialEq, Eq)]
pub enum Stored {
    Absent,
    /// A new file without permissions gets the usual ones.
    File(Vec<u8>, Option<Permissions>),
    Link(PathBuf),
}

impl Stored {
    /// What is at the path itself.
    pub fn at(path: &Path) -> Result<Self> {
        match fs::read_link(path) {
            Ok(target) => Ok(Self::Link(target)),
            Err(_) => Self::behind(path),
        }
    }

    /// What the path leads to.
    pub fn behind(path: &Path) -> Result<Self> {
        let Ok(metadata) = fs::metadata(path) else {
            return Ok(fs::read_link(path).map_or(Self::Absent, Self::Link));
        };
        let bytes = Disk.read(path);
        let bytes = bytes.with_context(|| format!("cannot read {}", shown(path)))?;
        Ok(Self::File(bytes, Some(metadata.permissions())))
    }

    pub fn is_still_at(&self, path: &Path) -> Result<bool> {
        Ok(*self == Self::at(path)? || *self == Self::behind(path)?)
    }

    /// Leaves no part of a file behind if it fails, though it may leave new folders.
    pub fn store(&self, path: &Path) -> Result<()> {
        match self {
            Self::Absent => Ok(fs::remove_file(path)?),
            Self::File(bytes, _) if path.exists() => replace(path, bytes),
            Self::File(bytes, permissions) => {
                fs::create_dir_all(folder_of(path))?;
                let mut file = fs::File::create_new(path)?;
                let written = file.write_all(bytes).and_then(|()| {
                    (permissions.clone()).map_or(Ok(()), |own| file.set_permissions(own))
                });
                Ok(written.inspect_err(|_| drop(fs::remove_file(path)))?)
            }
            Self::Link(target) => {
                fs::create_dir_all(folder_of(path))?;
                Ok(link(target, path)?)
            }
        }
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let metadata = fs::metadata(path)?;
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    // Renaming over a link would replace the link, and leave its target as it was.
    let target = path.canonicalize()?;
    let mut staged = tempfile::NamedTempFile::new_in(folder_of(&target))?;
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

fn link(target: &Path, path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, path);
    #[cfg(windows)]
    return std::os::windows::fs::symlink_file(target, path);
}
