//! The files as a commit has them. What the repository does not track is read from the disk.

use std::collections::BTreeMap;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::{Result, bail};

use super::files::Kind;
use super::git::{Objects, Repository};
use super::home::COLLECTIONS;
use super::{Disk, Files, absolute, shown};

/// The longest chain of links that is followed, as on Linux.
const MAX_LINKS: usize = 40;

pub struct Revision {
    root: PathBuf,
    entries: BTreeMap<PathBuf, Entry>,
    objects: Mutex<Objects>,
    /// A file whose content git could not give.
    lost: OnceLock<PathBuf>,
}

enum Entry {
    File(String),
    Link(PathBuf),
    Submodule,
}

/// Where a path leads.
enum Found<'a> {
    File(PathBuf, &'a str),
    Folder(PathBuf),
    OnDisk(PathBuf),
    Nothing,
}

impl Revision {
    /// The merge base of `HEAD` and `revision`.
    pub fn merge_base(repository: Repository, revision: &str) -> Result<Self> {
        let tree = match repository.merge_base(revision)? {
            Some(commit) => repository.tree(&commit)?,
            None => Vec::new(),
        };
        let mut objects = repository.objects()?;
        let mut entries = BTreeMap::new();
        for (mode, object, path) in tree {
            let entry = match mode.as_str() {
                "160000" => Entry::Submodule,
                "120000" => {
                    let target = objects.read(&object).flatten().unwrap_or_default();
                    Entry::Link(String::from_utf8_lossy(&target).into_owned().into())
                }
                _ => Entry::File(object),
            };
            entries.insert(repository.root.join(path), entry);
        }
        Ok(Self {
            root: repository.root,
            entries,
            objects: Mutex::new(objects),
            lost: OnceLock::new(),
        })
    }

    pub fn tracked(&self) -> impl Iterator<Item = PathBuf> {
        self.entries.keys().cloned()
    }

    /// Whether the commit itself has this file or folder.
    pub fn has(&self, path: &Path) -> bool {
        matches!(self.find(path), Found::File(..) | Found::Folder(_))
    }

    /// Fails if a file could not be had, since its findings would then all seem new.
    pub fn confirm_reads(&self) -> Result<()> {
        match self.lost.get() {
            None => Ok(()),
            Some(path) => bail!(
                "git does not hold the earlier content of {}, as in a partial clone. Clone without \
                 `--filter`, or run `git fetch --refetch --no-filter`",
                shown(path)
            ),
        }
    }

    fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let from = (Bound::Excluded(folder), Bound::Unbounded);
        let after = self.entries.range::<Path, _>(from).map(|(path, _)| path);
        after.take_while(move |path| path.starts_with(folder))
    }

    fn find(&self, path: &Path) -> Found<'_> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            if !path.starts_with(&self.root) {
                return Found::OnDisk(path);
            }
            let mut above = path.ancestors();
            match above.find_map(|part| self.entries.get_key_value(part)) {
                Some((own, Entry::File(object))) if *own == path => {
                    return Found::File(path, object);
                }
                Some((link, Entry::Link(target))) => {
                    let rest = path.strip_prefix(link).unwrap_or(&path);
                    path = absolute(link.parent().unwrap_or(link), &target.join(rest));
                }
                Some((_, Entry::Submodule)) => return Found::OnDisk(path),
                Some(_) => break,
                None if self.below(&path).next().is_some() => return Found::Folder(path),
                None if self.is_installed(&path) => return Found::OnDisk(path),
                None => break,
            }
        }
        Found::Nothing
    }

    /// Whether the path lies in a collection that was installed into the work tree, untracked.
    fn is_installed(&self, path: &Path) -> bool {
        let is_collection = |folder: &&Path| {
            let above = folder.parent().and_then(Path::parent);
            above.is_some_and(|above| above.ends_with(COLLECTIONS))
        };
        let collection = path.ancestors().find(is_collection);
        collection.is_some_and(|root| self.below(root).next().is_none())
    }
}

impl Files for Revision {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.find(path) {
            Found::File(_, object) => {
                let mut objects = self.objects.lock().unwrap_or_else(PoisonError::into_inner);
                let lose = |_: &io::Error| _ = self.lost.set(path.to_owned());
                objects.read(object).inspect_err(lose)?
            }
            Found::OnDisk(path) => Disk.read(&path),
            Found::Folder(_) | Found::Nothing => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        match self.find(path) {
            Found::File(..) => Some(Kind::File),
            Found::Folder(_) => Some(Kind::Folder),
            Found::OnDisk(path) => Disk.kind(&path),
            Found::Nothing => None,
        }
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        match (self.entries.get(path), self.find(path)) {
            (Some(Entry::Link(_)), Found::File(real, _) | Found::OnDisk(real)) => Some(real),
            (None, Found::OnDisk(path)) => Disk.link_target(&path),
            _ => None,
        }
    }

    fn walk(&self, folder: &Path) -> Vec<PathBuf> {
        let is_hidden =
            |inner: &&Path| inner.iter().any(|p| p.as_encoded_bytes().starts_with(b"."));
        match self.find(folder) {
            Found::Folder(real) => self
                .below(&real)
                .filter_map(|path| path.strip_prefix(&real).ok())
                .filter(|inner| !is_hidden(inner))
                .map(|inner| folder.join(inner))
                .filter(|path| self.is_file(path))
                .collect(),
            Found::OnDisk(_) => Disk.walk(folder),
            Found::File(..) | Found::Nothing => Vec::new(),
        }
    }
}
