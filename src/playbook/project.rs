//! A project's files, each read and parsed once, when it is first asked for.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::layout::{self, Layout};
use super::model::{Name, Tasks, Vars};
use super::snippet::Snippet;
use super::text::Text;
use super::{Setting, read};
use crate::source::Unreadable;
use crate::syntax::jinja::Delimiters;
use crate::syntax::yaml::Node;

pub struct Project<'a> {
    pub setting: &'a Setting<'a>,
    pub layout: Layout,
    texts: Cache<PathBuf, Result<Rc<Text>, Unreadable>>,
    documents: Cache<PathBuf, Result<Document, Unreadable>>,
    tasks: Cache<PathBuf, Option<Tasks>>,
    vars: Cache<PathBuf, Option<Vars>>,
    templates: Cache<(PathBuf, Delimiters), Option<Rc<Snippet>>>,
    roles: Cache<PathBuf, Rc<RoleMeta>>,
    /// Files of Ansible's that cannot be read.
    pub unreadable: RefCell<BTreeMap<PathBuf, Unreadable>>,
}

type Document = (Rc<Text>, Node);

#[derive(Default)]
pub struct RoleMeta {
    pub dependencies: Tasks,
    pub collections: Rc<[Name]>,
    /// The options of its argument specs.
    pub options: Vars,
}

impl<'a> Project<'a> {
    pub fn new(setting: &'a Setting<'a>, layout: Layout) -> Self {
        Self {
            setting,
            layout,
            texts: Cache::default(),
            documents: Cache::default(),
            tasks: Cache::default(),
            vars: Cache::default(),
            templates: Cache::default(),
            roles: Cache::default(),
            unreadable: RefCell::default(),
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.layout.files.contains(path) || self.setting.workspace.files.is_file(path)
    }

    pub fn text(&self, path: &Path) -> Result<Rc<Text>, Unreadable> {
        self.texts.get(path.to_owned(), || {
            let source = self.setting.workspace.files.source(path)?;
            Ok(Text::of(Arc::new(source)))
        })
    }

    /// An encrypted file reads as an empty one.
    pub fn document(&self, path: &Path) -> Result<Document, Unreadable> {
        self.documents.get(path.to_owned(), || {
            let text = self.text(path)?;
            if text.as_str().starts_with("$ANSIBLE_VAULT;") {
                return Ok((text, Node::default()));
            }
            let root = read::load(text.as_str()).map_err(|error| error.unreadable(&text.file))?;
            Ok((text, root))
        })
    }

    /// For a file that Ansible is sure to read.
    pub fn require(&self, path: &Path) -> Option<Document> {
        self.document(path).map_err(|fault| self.refuse(fault)).ok()
    }

    pub fn refuse(&self, fault: Unreadable) {
        self.unreadable
            .borrow_mut()
            .insert(fault.place.path.to_path_buf(), fault);
    }

    /// Plays or tasks. `None` unless the file holds a list.
    pub fn tasks(&self, path: &Path) -> Option<Tasks> {
        self.tasks.get(path.to_owned(), || {
            let (text, root) = self.document(path).ok()?;
            root.is_sequence().then(|| read::tasks(&text, &root))
        })
    }

    /// `None` unless the file holds a mapping.
    pub fn vars(&self, path: &Path) -> Option<Vars> {
        self.vars.get(path.to_owned(), || {
            let (text, root) = self.document(path).ok()?;
            root.is_mapping().then(|| read::vars(&text, &root))
        })
    }

    pub fn template(&self, path: &Path, delimiters: &Delimiters) -> Option<Rc<Snippet>> {
        self.templates
            .get((path.to_owned(), delimiters.clone()), || {
                let text = self.text(path);
                // A folder of templates may also hold large files that are only copied.
                if let (Err(fault), "j2") = (&text, layout::extension(path)) {
                    self.refuse(fault.clone());
                }
                let text = text.ok()?;
                Some(Rc::new(Snippet::template_file(text, delimiters.clone())))
            })
    }

    pub fn role_meta(&self, role: &Path) -> Rc<RoleMeta> {
        self.roles.get(role.to_owned(), || {
            let mut meta = RoleMeta::default();
            let files = ["main", "argument_specs"].map(|name| self.role_file(role, "meta", name));
            for (text, root) in files.iter().flatten().filter_map(|file| self.require(file)) {
                if let Some(list) = root.get("dependencies") {
                    meta.dependencies = read::roles(&text, Some(list)).collect();
                }
                if let Some(list) = root.get("collections") {
                    meta.collections = read::names(list).collect();
                }
                if let Some(specs) = root.get("argument_specs") {
                    let options = specs.fields().filter_map(|(_, spec)| spec.get("options"));
                    meta.options = options
                        .flat_map(Node::fields)
                        .map(|(name, _)| (name.into(), Rc::default()))
                        .collect();
                }
            }
            Rc::new(meta)
        })
    }

    /// A role's file, whose name may be given without its ending.
    pub fn role_file(&self, role: &Path, folder: &str, name: &str) -> Option<PathBuf> {
        let files = [".yml", ".yaml", ".json", ""]
            .map(|ending| role.join(folder).join(format!("{name}{ending}")));
        let is_listed = self.layout.roles.contains(role) && !name.contains("..");
        files.into_iter().find(|file| {
            if is_listed {
                self.layout.files.contains(file)
            } else {
                self.is_file(file)
            }
        })
    }

    /// A role's `defaults` or `vars`: one file, or a folder of them.
    pub fn role_vars(&self, role: &Path, folder: &str, name: &str) -> Vec<PathBuf> {
        if let Some(file) = self.role_file(role, folder, name) {
            return vec![file];
        }
        let folder = role.join(folder).join(name);
        self.layout
            .below(&folder)
            .filter(|file| layout::is_yaml(file))
            .cloned()
            .collect()
    }
}

pub struct Cache<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    pub fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        let answer = work();
        self.0.borrow_mut().insert(key, answer.clone());
        answer
    }
}
