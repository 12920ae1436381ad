//! Finds collections, modules, routing and imports. Nothing here knows a rule.

mod ansible_core;
mod files;
mod git;
mod home;
mod imports;
mod module;
mod overlay;
mod paths;
mod revision;
mod role;
mod routing;
mod select;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

pub use ansible_core::Routed;
pub use files::{Disk, Files, Kind};
pub use git::{Repository, repository_root};
pub use home::{Home, Layout};
pub use imports::{Import, is_projects_helper};
pub use module::{Action, Module, Suffix};
pub use overlay::Overlay;
pub use paths::{NotedLine, absolute, relative, shown, working_folder};
pub use revision::Revision;
pub use select::{Group, Selection};

use home::{COLLECTIONS, undotted};
use routing::Routing;

/// The folders that Ansible looks for beside a playbook, and in a role.
const LOOSE_FOLDERS: [&str; 4] = ["library", "action_plugins", "module_utils", "doc_fragments"];

pub struct Workspace {
    pub files: Arc<dyn Files>,
    /// The `ansible_collections` folders of `--collections-path`.
    search: Vec<PathBuf>,
    /// For each folder seen, the collection or ansible-core package that it lies in.
    enclosing: Memo<PathBuf, Option<Arc<Home>>>,
    loose: Memo<PathBuf, Arc<Home>>,
    /// For the root of a home and a collection's name, where that collection is.
    neighbours: Memo<(PathBuf, String), Option<Arc<Home>>>,
    /// The installed ansible-core, which only `audit` asks for.
    core: Option<ansible_core::Core>,
    /// The `action_groups` of each collection, by its root.
    action_groups: Memo<PathBuf, Option<crate::syntax::yaml::Node>>,
}

impl Workspace {
    /// Each of `collections_paths` is an `ansible_collections` folder, or the folder above one.
    pub fn new(files: Arc<dyn Files>, collections_paths: &[PathBuf]) -> Self {
        let search = collections_paths
            .iter()
            .map(|path| match path.join(COLLECTIONS) {
                inner if files.is_folder(&inner) => inner,
                _ => path.clone(),
            })
            .collect();
        Self {
            files,
            search,
            enclosing: Memo::default(),
            loose: Memo::default(),
            neighbours: Memo::default(),
            core: None,
            action_groups: Memo::default(),
        }
    }

    pub fn search_folders(&self) -> &[PathBuf] {
        &self.search
    }

    /// The same places to search, among other files.
    pub fn with_files(&self, files: Arc<dyn Files>) -> Self {
        Self::new(files, &self.search)
    }

    /// The home of any file. A role's `library/` is one of its own, also inside a collection.
    pub fn home_of(&self, file: &Path) -> Arc<Home> {
        let folder = file.parent().unwrap_or(file);
        let enclosing = self.enclosing(folder);
        let plugins = enclosing.as_ref().map(|home| match home.layout {
            Layout::Collection => home.root.join("plugins"),
            _ => home.root.clone(),
        });
        let is_plugin = plugins.is_some_and(|plugins| folder.starts_with(plugins));
        let loose_root = folder
            .ancestors()
            .take_while(|above| !is_plugin && enclosing.as_ref().is_none_or(|h| h.root != *above))
            .find(|above| LOOSE_FOLDERS.iter().any(|name| above.ends_with(name)))
            .and_then(Path::parent);
        match (loose_root, enclosing) {
            (None, Some(home)) => home,
            (root, _) => {
                let root = root.unwrap_or(folder);
                self.loose
                    .get(root.to_owned(), || Arc::new(Home::loose(root)))
            }
        }
    }

    /// A collection as `from` sees it: itself, then its siblings, then `--collections-path`.
    pub fn collection(&self, from: &Arc<Home>, name: &str) -> Option<Arc<Home>> {
        if from.key() == name {
            return Some(from.clone());
        }
        self.neighbours
            .get((from.root.clone(), name.to_owned()), || {
                let own = self.enclosing(&from.root).filter(|home| home.key() == name);
                own.or_else(|| self.installed(from, name))
            })
    }

    fn installed(&self, from: &Home, name: &str) -> Option<Arc<Home>> {
        if let (home::BUILTIN, Some(core)) = (name, &self.core) {
            return Some(core.home.clone());
        }
        let above = from.root.ancestors();
        let siblings = above.filter(|folder| folder.ends_with(COLLECTIONS));
        let beside_playbook = above
            .filter(|_| from.layout == Layout::Loose)
            .map(|folder| folder.join("collections").join(COLLECTIONS));
        siblings
            .map(Path::to_owned)
            .chain(beside_playbook)
            .chain(self.search.iter().cloned())
            .filter_map(|folder| undotted(&folder, name))
            .find(|root| self.files.is_folder(root))
            .and_then(|root| self.enclosing(&root).filter(|home| home.root == root))
    }

    /// The collection or ansible-core package that a folder is, or lies in.
    pub fn enclosing(&self, folder: &Path) -> Option<Arc<Home>> {
        self.enclosing.get(folder.to_owned(), || {
            match Home::at(self.files.as_ref(), folder) {
                Some(home) => Some(Arc::new(home)),
                None => self.enclosing(folder.parent()?),
            }
        })
    }

    /// A table that cannot be read routes nothing. It is reported once, with its collection.
    pub fn routing<'a>(&self, home: &'a Home) -> &'a Routing {
        static NONE: LazyLock<Routing> = LazyLock::new(Routing::default);
        home.routing(self.files.as_ref()).as_ref().unwrap_or(&NONE)
    }
}

/// Remembers answers. No lock is held while one is worked out, so the work may ask for another.
pub struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + std::hash::Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        let table = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = table().get(&key) {
            return known.clone();
        }
        let answer = work();
        table().entry(key).or_insert(answer).clone()
    }
}
