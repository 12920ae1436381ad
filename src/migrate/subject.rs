//! What is known of the module before anything is changed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::fragments::Fragments;
use super::redirects;
use crate::analysis::{Analyser, Unit};
use crate::behaviour::Behaviour;
use crate::checks::Suffix;
use crate::engine::Questions;
use crate::metadata::Version;
use crate::rewrite::text::{is_word, replace_words};
use crate::workspace::{Layout, Module, shown};

pub const FACTS: &str = "ansible_facts";

/// A file of the old module, and its counterpart for the new one.
pub struct Moved {
    pub from: PathBuf,
    pub to: PathBuf,
}

pub struct Subject {
    pub module: Module,
    /// The last part of its name, and that of the new module's.
    pub old: String,
    pub new: String,
    /// The other names of its collection that `meta/runtime.yml` redirects to it.
    pub aliases: Vec<String>,
    pub behaviour: Behaviour,
    /// The file that holds its `DOCUMENTATION`.
    pub docs: Option<PathBuf>,
    pub version_added: Option<Version>,
    pub is_deprecated: bool,
    pub removed_in: Option<Version>,
    /// The authors' GitHub handles.
    pub handles: Vec<String>,
    pub fragments: Fragments,
    /// The facts that its `RETURN` lists.
    documented: Vec<String>,
    /// Whether its name is also a plain word, or that of a fact or result, which the new module keeps.
    is_ambiguous: bool,
}

impl Subject {
    pub fn read(analyser: Analyser, path: &Path) -> Result<Self> {
        ensure!(
            !path.is_dir(),
            "{} is a folder; name the module's file",
            shown(path)
        );
        ensure!(
            !path.is_symlink(),
            "{} is a link; name the module's own file",
            shown(path)
        );
        let (module, mut subject) = Self::analyse(analyser, path, Self::of)?;
        let name = &module.name;
        ensure!(
            Suffix::of(&module) == Suffix::Facts,
            "cannot migrate `{name}`: its name does not end in `_facts`"
        );
        // The name is written into Python, YAML and Jinja.
        ensure!(
            name.split('.').all(is_word),
            "cannot migrate `{name}`: its name is no Python name"
        );
        subject.aliases = redirects::aliases(&module)?;
        Ok(subject)
    }

    /// Visits the module that a file belongs to.
    pub fn analyse<T>(
        analyser: Analyser,
        path: &Path,
        visit: impl FnOnce(&Unit) -> T,
    ) -> Result<(Module, T)> {
        let groups = analyser.workspace.select(&[path.to_owned()])?.groups;
        let module = groups.into_iter().flat_map(|group| group.modules).next();
        let module = module
            .with_context(|| format!("{} is no module that Ansible would load", shown(path)))?;
        let answer = analyser.with_module(&module, |unit| {
            unit.docs.unreadable().map_or_else(|| Ok(visit(unit)), Err)
        });
        let answer = answer.flatten().map_err(|fault| {
            let (path, line) = (shown(&fault.place.path), fault.place.start.line);
            anyhow!("cannot read {path}:{line}: {}", fault.cause)
        })?;
        Ok((module, answer))
    }

    fn of(unit: &Unit) -> Self {
        let (docs, old) = (&unit.docs, unit.module.short_name());
        let authors = docs
            .field(&["author"])
            .map(|field| field.node)
            .unwrap_or_default();
        let handles = authors.one_or_many().iter().filter_map(|author| {
            let (handle, _) = author.text()?.split_once("(@")?.1.split_once(')')?;
            is_word(&format!("_{handle}").replace('-', "_")).then(|| handle.to_owned())
        });
        let listed = docs.returned(FACTS).and_then(|facts| facts.get("contains"));
        let listed = listed.map(|field| field.node).unwrap_or_default();
        let behaviour = unit.analyse(Questions::WHOLE_RUN);
        let facts = behaviour.facts.iter().flat_map(|facts| &facts.keys);
        let is_ambiguous =
            old == "facts" || facts.chain(&behaviour.results).any(|key| key.name == old);
        Self {
            is_ambiguous,
            fragments: Fragments::of(docs, unit.module.home.name.as_deref(), &behaviour),
            module: unit.module.clone(),
            old: old.to_owned(),
            new: format!("{}info", old.strip_suffix("facts").unwrap_or(old)),
            aliases: Vec::new(),
            behaviour,
            docs: docs
                .documentation()
                .map(|own| own.source().path.to_path_buf()),
            version_added: docs.version_added(),
            is_deprecated: docs.is_deprecated(),
            removed_in: docs
                .field(&["deprecated", "removed_in"])
                .and_then(|field| field.node.text()?.parse().ok()),
            handles: handles.collect(),
            documented: listed.fields().map(|(name, _)| name.to_owned()).collect(),
        }
    }

    pub fn is_in_collection(&self) -> bool {
        self.module.home.layout == Layout::Collection
    }

    /// The new module's fully qualified name.
    pub fn new_name(&self) -> String {
        self.renamed(&self.module.name)
    }

    /// A dotted name of the old module, as that of the new one.
    pub fn renamed(&self, name: &str) -> String {
        match name.rsplit_once('.') {
            Some((prefix, _)) => format!("{prefix}.{}", self.new),
            None => self.new.clone(),
        }
    }

    /// Its name within its collection.
    pub fn local_name(&self) -> &str {
        self.within(&self.module.name)
    }

    /// Whether a task or an action group means this module by that name.
    pub fn is_named(&self, name: &str) -> bool {
        let name = self.within(name.strip_prefix("ansible.legacy.").unwrap_or(name));
        name == self.local_name()
            || name == self.old
            || self.aliases.iter().any(|alias| alias == name)
    }

    fn within<'n>(&self, name: &'n str) -> &'n str {
        let collection = self.module.home.name.as_deref();
        let local =
            collection.and_then(|collection| name.strip_prefix(collection)?.strip_prefix('.'));
        local.unwrap_or(name)
    }

    /// `*` stands for names made from data.
    pub fn fact_keys(&self) -> impl Iterator<Item = &str> {
        let keys = self.behaviour.facts.iter().flat_map(|facts| &facts.keys);
        keys.map(|key| key.name.as_str())
    }

    /// The keys, and where the code makes them from data, those that the documentation promises.
    pub fn fact_names(&self) -> impl Iterator<Item = &str> {
        let is_open = self.fact_keys().any(|key| key.contains('*'));
        self.fact_keys().chain(
            self.documented
                .iter()
                .map(String::as_str)
                .filter(move |_| is_open),
        )
    }

    /// Whether the old name, after this text, is sure to mean the module.
    pub fn is_meant_after(&self, before: &str) -> bool {
        let collection = self.module.home.name.as_deref().unwrap_or("modules");
        !self.is_ambiguous
            || [collection, "modules"]
                .iter()
                .any(|end| before.ends_with(&format!("{end}.")))
    }

    pub fn with_new_name(&self, text: &str) -> String {
        replace_words(text, &self.old, &self.new, |before, _| {
            self.is_meant_after(before)
        })
    }

    /// The counterpart of one of its own files.
    pub fn new_path(&self, path: &Path) -> PathBuf {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path.with_file_name(name.replacen(&self.old, &self.new, 1))
    }

    /// Its code, and the documentation and licence files beside it.
    pub fn own_files(&self) -> Vec<Moved> {
        let endings = ["py", "ps1", "yml", "yaml"].into_iter();
        let endings = endings.flat_map(|ending| [ending.to_owned(), format!("{ending}.license")]);
        let mut stems = vec![self.module.path.to_path_buf()];
        stems.extend(self.docs.clone());
        stems.extend(self.module.own_action().map(Path::to_owned));
        let mut files: Vec<_> = endings
            .flat_map(|ending| stems.iter().map(move |stem| stem.with_extension(&ending)))
            .collect();
        files.sort();
        files.dedup();
        let files = files.into_iter().filter(|path| path.is_file());
        files
            .map(|from| Moved {
                to: self.new_path(&from),
                from,
            })
            .collect()
    }

    /// Fails if a link among the modules would be left dangling without it.
    pub fn ensure_unlinked(&self) -> Result<()> {
        let own = fs::canonicalize(&self.module.path)?;
        let entries = walkdir::WalkDir::new(self.module.home.modules())
            .min_depth(1)
            .sort_by_file_name();
        for link in entries
            .into_iter()
            .flatten()
            .filter(|entry| entry.path_is_symlink())
        {
            ensure!(
                fs::canonicalize(link.path()).ok().as_ref() != Some(&own),
                "{} is a link to it; replace that by a redirect first",
                shown(link.path())
            );
        }
        Ok(())
    }
}
