//! Walks a project from each of its playbooks, then whatever no playbook reaches.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{self, Place, parent};
use super::model::{Kind, Name, Tasks, snippets_of};
use super::notes::Notes;
use super::project::Project;
use super::scope::Scope;
use super::walk::{Context, Walker};
use super::{Report, inventory, manifest, read};
use crate::syntax::jinja::Delimiters;

/// A project's files, by what they hold.
#[derive(Default)]
struct Contents<'a> {
    playbooks: Vec<&'a Path>,
    tasks: Vec<&'a Path>,
    vars: Vec<&'a Path>,
    templates: Vec<&'a Path>,
    manifests: Vec<&'a Path>,
    /// Inventories, `group_vars` and `host_vars`, each with the names that it sets.
    inventories: Vec<(&'a Path, Vec<Name>)>,
}

struct Survey<'p> {
    project: &'p Project<'p>,
    notes: Notes<'p>,
    /// The names that inventories give to the playbooks below each folder.
    inventories: FxHashMap<&'p Path, Rc<FxHashSet<Name>>>,
}

pub fn survey<'p>(project: &'p Project<'p>, notes: Notes<'p>) -> Report {
    let contents = Contents::of(project);
    let inventories = contents.inventory_names(project);
    let mut survey = Survey {
        project,
        notes,
        inventories,
    };
    survey.find_includes(&contents);
    survey.walk_entries(&contents);
    survey.walk_the_rest(&contents);
    let mut notes = survey.notes;
    let manifests = manifest::check(project, &contents.manifests, &mut notes);
    Report {
        manifests,
        ..notes.finish(project)
    }
}

impl<'a> Contents<'a> {
    fn of(project: &'a Project) -> Self {
        let mut contents = Self::default();
        let mut doubtful = Vec::new();
        for file in &project.layout.files {
            match project.layout.place(file) {
                Place::Foreign => {}
                Place::RoleMeta => _ = project.require(file),
                Place::Template { is_certain: true } => contents.templates.push(file),
                Place::Vars { is_certain: true } => {
                    project.require(file);
                    contents.vars.push(file);
                }
                Place::HostVars => {
                    let root = project
                        .require(file)
                        .map(|(_, root)| root)
                        .unwrap_or_default();
                    contents
                        .inventories
                        .push((file, root.fields().map(|(name, _)| name.into()).collect()));
                    contents.vars.push(file);
                }
                Place::Tasks { is_certain: true } => {
                    if project
                        .require(file)
                        .is_some_and(|(_, root)| read::is_playbook(&root))
                    {
                        contents.playbooks.push(file);
                    } else {
                        contents.tasks.push(file);
                    }
                }
                Place::Inventory if !contents.sniff(project, file) => {
                    contents
                        .inventories
                        .push((file, inventory::names(project, file)));
                }
                Place::Inventory => {}
                Place::Yaml => _ = contents.sniff(project, file),
                place => {
                    if !(layout::is_yaml(file)
                        && !matches!(place, Place::Template { .. })
                        && contents.sniff(project, file))
                    {
                        doubtful.push((file.as_path(), place));
                    }
                }
            }
        }
        // Folders such as `vars` are Ansible's where they lie beside a playbook.
        let homes: FxHashSet<_> = contents
            .playbooks
            .iter()
            .map(|playbook| parent(playbook))
            .collect();
        for (file, place) in doubtful {
            let is_beside = project.layout.above(file).skip(1).any(|folder| {
                let below = file
                    .strip_prefix(folder)
                    .ok()
                    .and_then(|inner| inner.iter().next());
                (homes.contains(folder) || homes.contains(&*folder.join("playbooks")))
                    && below.is_some_and(|name| {
                        ["tasks", "handlers", "vars", "templates"]
                            .iter()
                            .any(|usual| name == *usual)
                    })
            });
            match place {
                Place::Tasks { .. } if is_beside => contents.tasks.push(file),
                Place::Vars { .. } if is_beside => contents.vars.push(file),
                Place::Template { .. }
                    if is_beside || layout::extension(file) == "j2" && !homes.is_empty() =>
                {
                    contents.templates.push(file)
                }
                _ => {}
            }
        }
        contents
    }

    /// Files the YAML by its content. Gives whether it is a playbook, tasks or a manifest.
    fn sniff(&mut self, project: &Project, file: &'a Path) -> bool {
        let text = match project.text(file) {
            Ok(text) if layout::is_yaml(file) => text,
            _ => return false,
        };
        let text = text.as_str();
        let mut lines = text.lines().filter(|line| {
            !line.trim().is_empty()
                && !line.trim_start().starts_with(['#', '%'])
                && !line.starts_with("---")
        });
        let first = lines.next().unwrap_or_default();
        if !first.trim_start().starts_with(['-', '[']) {
            let is_manifest = text.contains("ansible.crossplane.io/");
            self.manifests.extend(is_manifest.then_some(file));
            return is_manifest;
        }
        match project.document(file) {
            Ok((_, root)) if read::is_playbook(&root) => self.playbooks.push(file),
            Ok((_, root)) if read::is_surely_tasks(&root) => self.tasks.push(file),
            Ok(_) => return false,
            Err(fault) => {
                // The keys of a play stand in the column after the list's dash, or by mistake near it.
                let column = first.len() - first.trim_start_matches([' ', '-']).len();
                let is_marked = |line: &str| {
                    let key = line.trim_start_matches([' ', '\t', '-']);
                    line.len() - key.len() <= column + 1
                        && ["hosts:", "import_playbook:", "ansible.builtin."]
                            .iter()
                            .any(|mark| key.starts_with(mark))
                };
                if !(is_marked(first) || lines.any(is_marked)) {
                    return false;
                }
                project.refuse(fault);
            }
        }
        true
    }

    /// An inventory serves the playbooks below the nearest folder above it that has any.
    fn inventory_names(&self, project: &'a Project) -> FxHashMap<&'a Path, Rc<FxHashSet<Name>>> {
        let layout = &project.layout;
        let with_playbooks: FxHashSet<_> = self
            .playbooks
            .iter()
            .flat_map(|playbook| layout.above(playbook))
            .collect();
        let mut names: BTreeMap<&Path, FxHashSet<Name>> = BTreeMap::new();
        for (file, set) in &self.inventories {
            let folder = layout
                .above(file)
                .find(|folder| with_playbooks.contains(folder) || folder.ends_with("molecule"));
            names
                .entry(folder.unwrap_or(&layout.root))
                .or_default()
                .extend(set.iter().cloned());
        }
        names
            .into_iter()
            .map(|(folder, names)| (folder, Rc::new(names)))
            .collect()
    }
}

impl<'p> Survey<'p> {
    /// Notes the files that a task names, which are walked from there and not by themselves.
    fn find_includes(&mut self, contents: &Contents) {
        let project = self.project;
        for file in contents.playbooks.iter().chain(&contents.tasks) {
            let context = self.context(file);
            let is_test = project.layout.is_test(file);
            let mut named: Vec<PathBuf> = Vec::new();
            for task in &*project.tasks(file).unwrap_or_default() {
                task.walk(&mut |task| match &task.kind {
                    Kind::Include { file: targets, .. } => {
                        let exact = targets.iter().filter(|target| target.is_exact());
                        named.extend(exact.flat_map(|target| {
                            project.find_files(target, "tasks", context.at(file))
                        }));
                    }
                    Kind::Role(used) => {
                        let role = project.find_role(&used.name, &[], context.at(file));
                        let entry = used
                            .tasks_from
                            .as_ref()
                            .map_or("main", |name| &name.pattern);
                        named
                            .extend(role.and_then(|role| project.role_file(&role, "tasks", entry)));
                    }
                    _ => {}
                });
            }
            named.retain(|named| !is_test || project.layout.is_test(named));
            self.notes.included.extend(named);
        }
    }

    fn context(&self, file: &Path) -> Context {
        let layout = &self.project.layout;
        let is_part = |folder: &&Path| {
            ["tasks", "handlers", "templates", "vars"]
                .iter()
                .any(|name| folder.ends_with(name))
        };
        let playbooks = layout
            .above(file)
            .find(is_part)
            .map_or(parent(file), parent);
        Context::new(playbooks, layout.role_of(file))
    }

    fn walker(&mut self, file: &Path) -> Walker<'_, 'p> {
        let mut scope = Scope::default();
        let inventories = self
            .project
            .layout
            .above(file)
            .filter_map(|folder| self.inventories.get(folder));
        scope.inventory = inventories.cloned().collect();
        self.notes.start(file, self.project);
        Walker::new(self.project, &mut self.notes, scope)
    }

    fn walk_entries(&mut self, contents: &Contents) {
        let project = self.project;
        for also_included in [false, true] {
            for file in &contents.playbooks {
                if self.notes.is_waiting(file, also_included) {
                    self.walker(file)
                        .tasks_file(file, &Context::new(parent(file), None));
                }
            }
            for role in &project.layout.roles {
                let main = project.role_file(role, "tasks", "main");
                let file = main.unwrap_or_else(|| role.join("tasks"));
                if self.notes.is_waiting(&file, also_included)
                    && !contents.playbooks.contains(&&*file)
                {
                    let mut walker = self.walker(&file);
                    walker.role(role, None, &Context::new(role, None));
                    walker.finish_play();
                }
            }
        }
    }

    fn walk_the_rest(&mut self, contents: &Contents) {
        for also_included in [false, true] {
            for file in &contents.tasks {
                if self.notes.is_waiting(file, also_included) {
                    self.alone(file, |walker, context| {
                        match parent(file).ends_with("handlers") {
                            true => walker.tasks_file(file, &context.bypassed()),
                            false => walker.tasks_file(file, context),
                        }
                    });
                }
            }
        }
        for file in &contents.vars {
            if self.notes.is_waiting(file, true) {
                self.alone(file, |walker, context| {
                    for vars in walker.vars_files(&[file.to_path_buf()]) {
                        walker.scope.declare_all(&vars);
                        walker.note_all(snippets_of(&vars), context);
                    }
                });
            }
        }
        for file in &contents.templates {
            if self.notes.is_waiting(file, true) {
                self.alone(file, |walker, context| {
                    _ = walker.template_file(file, &Delimiters::default(), context)
                });
            }
        }
    }

    /// For a file that nothing is seen to use: as if it came after its role, or after the playbooks.
    fn alone(&mut self, file: &Path, work: impl FnOnce(&mut Walker, &Context)) {
        let context = self.context(file);
        let mut walker = self.walker(file);
        if let Some(legacy) = walker.notes.legacy(&context.role) {
            walker.scope.inventory.push(legacy.names.clone());
            walker.scope.host.facts = std::mem::take(&mut legacy.facts);
        }
        let context = match context.role.clone() {
            Some(role) => walker.enter_role(&role, None, &context).0,
            None => context,
        };
        work(&mut walker, &context);
        let facts = walker.scope.host.facts;
        if let Some(legacy) = self.notes.legacy(&context.role) {
            legacy.facts = facts;
        }
    }
}

/// Walks plays or tasks that stand within another file.
pub fn walk_inline<'p>(
    project: &'p Project<'p>,
    notes: &mut Notes<'p>,
    file: &Path,
    tasks: &Tasks,
    given: FxHashSet<Name>,
) {
    let mut scope = Scope::default();
    scope.inventory.push(Rc::new(given));
    notes.start(file, project);
    Walker::new(project, notes, scope).tasks(tasks, &Context::new(parent(file), None));
}
