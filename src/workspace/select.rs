//! From the paths on the command line to the modules and files that they mean.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::bail;

use super::files::Kind;
use super::{Home, Layout, Module, Workspace};

#[derive(Default)]
pub struct Selection {
    /// Sorted by root.
    pub groups: Vec<Group>,
    /// Every other file, sorted. Playbooks, roles and manifests are among them.
    pub others: Vec<PathBuf>,
}

/// What was selected in one home.
pub struct Group {
    pub home: Arc<Home>,
    /// Whether all of it was.
    pub is_whole: bool,
    /// Sorted by path.
    pub modules: Vec<Module>,
    /// Helpers, action plugins and doc fragments, sorted.
    pub shared: Vec<PathBuf>,
    /// The home's other modules, each of which counts if it uses one of `shared`.
    pub candidates: Vec<Module>,
}

impl Selection {
    /// Shared files stay, since they say which of the candidates count.
    pub fn retain(&mut self, is_wanted: impl Fn(&Path) -> bool) {
        self.others.retain(|path| is_wanted(path));
        for group in &mut self.groups {
            group.modules.retain(|module| is_wanted(&module.path));
            group.candidates.retain(|module| is_wanted(&module.path));
        }
    }
}

/// What a file is to Ansible.
enum Role {
    Module(Module),
    Shared(Arc<Home>),
    /// A name that routing turns away, or the like.
    Unused,
    Other,
}

impl Workspace {
    /// `paths` are absolute.
    pub fn select(&self, paths: &[PathBuf]) -> anyhow::Result<Selection> {
        let mut found = Vec::new();
        let mut folders = Vec::new();
        for path in paths {
            match self.files.kind(path) {
                None => bail!("{} does not exist", super::shown(path)),
                Some(Kind::File) => found.push((path.clone(), true)),
                Some(Kind::Folder) => {
                    found.extend(self.files.walk(path).into_iter().map(|file| (file, false)));
                    folders.push(path);
                }
            }
        }

        let mut groups = BTreeMap::new();
        let mut others = Vec::new();
        for (file, named) in found {
            match self.role(&file, named) {
                Role::Module(module) => group(&mut groups, &module.home).modules.push(module),
                Role::Shared(home) => group(&mut groups, &home).shared.push(file),
                Role::Unused => {}
                Role::Other => others.push(file),
            }
        }
        others.sort_unstable();
        others.dedup();

        let mut groups: Vec<Group> = groups.into_values().collect();
        for group in &mut groups {
            sort_modules(&mut group.modules);
            group.shared.sort_unstable();
            group.shared.dedup();
            let root = &group.home.root;
            group.is_whole = folders.iter().any(|folder| root.starts_with(folder));
            if !group.shared.is_empty() && !group.is_whole {
                group.candidates = self.all_modules(&group.home);
                group.candidates.retain(|candidate| {
                    let place = |module: &Module| module.path.cmp(&candidate.path);
                    group.modules.binary_search_by(place).is_err()
                });
            }
        }
        Ok(Selection { groups, others })
    }

    fn all_modules(&self, home: &Arc<Home>) -> Vec<Module> {
        let folders = [home.modules(), home.actions()];
        let mut modules: Vec<Module> = folders
            .iter()
            .filter(|folder| self.files.is_folder(folder))
            .flat_map(|folder| self.files.walk(folder))
            .filter_map(|file| match self.role(&file, false) {
                Role::Module(module) => Some(module),
                _ => None,
            })
            .collect();
        sort_modules(&mut modules);
        modules
    }

    fn role(&self, file: &Path, named: bool) -> Role {
        let extension = file.extension().and_then(OsStr::to_str);
        let is_code = matches!(extension, Some("py" | "ps1"));
        let is_sidecar = matches!(extension, Some("yml" | "yaml"));
        let is_script = extension.is_none() && has_part(file, "library");
        let may_be_module = is_code || is_script || (is_sidecar && named);
        if !may_be_module && extension != Some("psm1") {
            return Role::Other;
        }
        let home = self.home_of(file);
        let as_role = |module: Option<Module>| module.map_or(Role::Unused, Role::Module);

        if may_be_module && file.starts_with(home.modules()) {
            return if is_sidecar {
                let code = ["ps1", "py"].map(|extension| file.with_extension(extension));
                let code = code.iter().find(|path| self.files.is_file(path));
                as_role(code.and_then(|code| self.module_of_code(&home, code)))
            } else if is_code && (named || home.layout != Layout::Loose) {
                as_role(self.module_of_code(&home, file))
            } else if self.mentions(file, &["nsible"]) && (is_code || self.is_python(file)) {
                // Other projects have a folder named `library` too.
                as_role(self.module_of_code(&home, file))
            } else {
                Role::Other
            };
        }
        if is_sidecar || is_script {
            return Role::Other;
        }
        let shared = home.shared_folders();
        if shared.iter().any(|folder| file.starts_with(folder)) {
            return match self.module_of_action(&home, file) {
                Some(module) => Role::Module(module),
                None => Role::Shared(home),
            };
        }
        if is_code && home.layout == Layout::Loose && self.is_stray_module(file, named) {
            return as_role(self.module_of_code(&home, file));
        }
        Role::Other
    }

    /// Outside any known layout, a file is a module if it is named or looks like one.
    fn is_stray_module(&self, file: &Path, named: bool) -> bool {
        let is_test = file
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with("test_"));
        named || (!is_test && self.mentions(file, &["AnsibleModule", "DOCUMENTATION"]))
    }

    fn mentions(&self, file: &Path, words: &[&str]) -> bool {
        match self.files.source(file) {
            Ok(source) => words.iter().all(|word| source.text.contains(word)),
            // It is reported as unreadable only where a module would be.
            Err(_) => has_part(file, "library"),
        }
    }

    fn is_python(&self, script: &Path) -> bool {
        self.files.source(script).is_ok_and(|source| {
            let first = source.text.lines().next().unwrap_or_default();
            first.starts_with("#!") && first.contains("python")
        })
    }
}

fn has_part(path: &Path, part: &str) -> bool {
    path.iter().any(|own| own == part)
}

fn group<'a>(groups: &'a mut BTreeMap<PathBuf, Group>, home: &Arc<Home>) -> &'a mut Group {
    groups.entry(home.root.clone()).or_insert_with(|| Group {
        home: home.clone(),
        is_whole: false,
        modules: Vec::new(),
        shared: Vec::new(),
        candidates: Vec::new(),
    })
}

fn sort_modules(modules: &mut Vec<Module>) {
    modules.sort_by(|a, b| a.path.cmp(&b.path));
    modules.dedup_by(|a, b| a.path == b.path);
}
