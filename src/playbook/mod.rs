//! Playbooks, roles, templates and manifests: what they read, and in which scope.
//!
//! Files are grouped into projects (`layout`), read into a model (`read`), and walked in the order
//! of a run (`walk`). Of modules, nothing here knows more than their `Traits`.

mod arguments;
mod builtin;
mod by_path;
mod contents;
mod examples;
mod hosts;
mod injected;
mod inventory;
mod layout;
mod manifest;
pub mod mentions;
mod model;
mod notes;
mod outcome;
mod preview;
mod project;
mod provider_meta;
mod read;
mod respell;
mod scope;
mod search;
mod snippet;
mod survey;
mod target;
mod text;
mod variables;
mod walk;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use examples::Examples;
pub use injected::{FactRead, Obstacle};
pub use manifest::AnsibleRun;
pub use notes::{SkipCause, SkippedRead};
pub use outcome::Harm;
pub use provider_meta::MetaUse;
pub use respell::Spelling;

use crate::behaviour::{Behaviour, Support};
use crate::rewrite::docs::{self, EXAMPLES};
use crate::source::{Unreadable, guarded};
use crate::workspace::{Memo, Module, Workspace};
use by_path::PathSet;
use layout::{Layout, Root};
use notes::Notes;
use project::Project;

/// What a task's module means to the tasks after it.
#[derive(Debug, Default)]
pub struct Traits {
    fact_keys: Vec<String>,
    /// Whether check mode is sure to skip it.
    is_skipped: bool,
}

impl From<&Behaviour> for Traits {
    fn from(behaviour: &Behaviour) -> Self {
        let keys = behaviour.facts.iter().flat_map(|facts| &facts.keys);
        Self {
            fact_keys: keys.map(|key| key.name.clone()).collect(),
            is_skipped: behaviour.check_mode.support == Support::Unsupported,
        }
    }
}

pub struct Setting<'a> {
    pub workspace: &'a Workspace,
    pub traits: &'a (dyn Fn(&Module) -> Arc<Traits> + Sync),
    /// `None` follows each project's habit.
    pub spelling: Option<Spelling>,
    /// The paths that were asked for, and the files below them that are no modules, sorted.
    pub paths: &'a [PathBuf],
    pub listed: &'a [PathBuf],
    pub habits: Memo<PathBuf, Spelling>,
}

#[derive(Default)]
pub struct Report {
    /// How many files were Ansible's.
    pub files: usize,
    pub facts: Vec<FactRead>,
    pub skipped: Vec<SkippedRead>,
    pub manifests: Vec<AnsibleRun>,
    pub unreadable: Vec<Unreadable>,
}

impl Setting<'_> {
    /// A report for each project that these files belong to, on these files only.
    pub fn read_files(&self, files: &[PathBuf]) -> Vec<Report> {
        let read = |(root, selected): &(Root, Vec<&Path>)| {
            let report = guarded(&root.folder, || Ok(self.read_project(root, selected)));
            report.unwrap_or_else(|fault| Report {
                unreadable: vec![fault],
                ..Report::default()
            })
        };
        self.projects(files).par_iter().map(read).collect()
    }

    pub fn read_examples(&self, examples: &Examples) -> Vec<FactRead> {
        let spelling = || self.spelling_in(&Root::of(self.workspace, examples.path()).outer);
        examples.fact_reads(self, &spelling).unwrap_or_default()
    }

    fn projects<'f>(&self, files: &'f [PathBuf]) -> Vec<(Root, Vec<&'f Path>)> {
        let mut folders: FxHashMap<&OsStr, Vec<&Path>> = FxHashMap::default();
        for file in files.iter().filter(|file| layout::may_matter(file)) {
            folders
                .entry(layout::parent(file).as_os_str())
                .or_default()
                .push(file);
        }
        let mut projects = BTreeMap::new();
        for files in folders.into_values() {
            let root = Root::of(self.workspace, files[0]);
            if !root.passes_over(layout::parent(files[0])) {
                let project = projects.entry(root.folder.clone());
                project.or_insert((root, Vec::new())).1.extend(files);
            }
        }
        // Where nothing marks a project's folder, one that lies within another is part of it.
        let mut merged: Vec<(Root, Vec<&Path>)> = Vec::new();
        let mut last_guess = None;
        for (root, selected) in projects.into_values() {
            match last_guess.and_then(|index: usize| merged.get_mut(index)) {
                Some((outer, all)) if root.is_guess && root.folder.starts_with(&outer.folder) => {
                    all.extend(selected)
                }
                _ => {
                    last_guess = root.is_guess.then_some(merged.len()).or(last_guess);
                    merged.push((root, selected));
                }
            }
        }
        merged
    }

    fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
        if !self.paths.iter().any(|path| folder.starts_with(path)) {
            return self.workspace.files.walk(folder);
        }
        let after = &self.listed[self.listed.partition_point(|file| **file < *folder)..];
        after[..after.partition_point(|file| file.starts_with(folder))].to_vec()
    }

    fn read_project(&self, root: &Root, selected: &[&Path]) -> Report {
        let is_passed_over = by_path::Cache::default();
        let mut files = self.files_below(&root.folder);
        files.retain(|file| {
            let folder = layout::parent(file);
            layout::may_matter(file) && !is_passed_over.get(folder, || root.passes_over(folder))
        });
        let layout = Layout::new(&root.folder, files, selected);
        let project = Project::new(self, layout);
        let spelling = || self.spelling_in(&root.outer);
        let selected = PathSet::from_iter(selected);
        survey::survey(&project, Notes::new(&project, &selected, &spelling))
    }

    /// The `EXAMPLES` of those modules of a collection that mention `ansible_facts`.
    fn examples_in(&self, root: &Path) -> impl Iterator<Item = String> {
        let (files, folder) = (&self.workspace.files, root.join("plugins/modules"));
        let modules = files.is_folder(&folder).then(|| files.walk(&folder));
        modules.into_iter().flatten().filter_map(|path| {
            let text = files.source(&path).ok()?.text;
            memchr::memmem::find(text.as_bytes(), b"ansible_facts")?;
            let examples = docs::find(&path, &text, EXAMPLES).ok()??;
            Some(text[examples].to_owned())
        })
    }

    fn spelling_in(&self, root: &Path) -> Spelling {
        let habit = || {
            let files = self.files_below(root);
            let changelogs = root.join("changelogs");
            let has_jinja = |file: &&PathBuf| {
                (layout::is_yaml(file) || layout::extension(file) == "j2")
                    && !file.starts_with(&changelogs)
            };
            let sources = files
                .iter()
                .filter(has_jinja)
                .filter_map(|file| self.workspace.files.source(file).ok());
            // Ansible's own warning suggests brackets.
            Spelling::usual(sources.map(|source| source.text))
                .or_else(|| Spelling::usual(self.examples_in(root)))
                .unwrap_or(Spelling::Brackets)
        };
        self.spelling
            .unwrap_or_else(|| self.habits.get(root.to_owned(), habit))
    }
}
