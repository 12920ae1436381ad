//! Goes through plays, roles and includes in the order of a run, and keeps the scope.

mod module;
mod reads;
mod role;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{self, parent};
use super::model::{Kind, Name, Play, RoleUse, Target, Task, Tasks, Vars, snippets_of};
use super::notes::Notes;
use super::outcome::{Harm, Known, Outcome};
use super::preview::Preview;
use super::project::Project;
use super::scope::{Binding, Course, Scope};
use super::search::Whereabouts;
use super::variables::is_list_of_hosts;

/// How often one playbook may enter the same file, and how deep includes may nest.
const MAX_VISITS: usize = 16;
const MAX_NESTING: usize = 100;

/// What a task inherits.
#[derive(Clone)]
pub struct Context {
    pub playbook: Rc<Path>,
    pub role: Option<Rc<Path>>,
    collections: Rc<[Name]>,
    /// `Guarded` or `Bypassed`, if check mode does not get here.
    unreached: Option<Course>,
    /// What the keyword `check_mode` says.
    check_mode: Option<bool>,
    errors: Errors,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Errors {
    Fatal,
    Ignored,
    /// The author expects the task to fail in check mode.
    IgnoredInCheckMode,
}

impl Context {
    pub fn new(playbook: &Path, role: Option<&Path>) -> Self {
        Self {
            playbook: playbook.into(),
            role: role.map(Rc::from),
            collections: Rc::default(),
            unreached: None,
            check_mode: None,
            errors: Errors::Fatal,
        }
    }

    /// For tasks of which nobody knows whether check mode reaches them.
    pub fn bypassed(&self) -> Self {
        Self {
            unreached: self.unreached.or(Some(Course::Bypassed)),
            ..self.clone()
        }
    }

    pub fn at<'a>(&'a self, file: &'a Path) -> Whereabouts<'a> {
        Whereabouts {
            file,
            role: self.role.as_deref(),
            playbook: &self.playbook,
        }
    }
}

/// What lasts until the end of a play.
#[derive(Default)]
struct PlayState {
    has_stopped: bool,
    notified: FxHashSet<Name>,
    handlers: Vec<(Tasks, Context)>,
    /// A role that several others depend on runs once.
    dependencies: FxHashSet<PathBuf>,
}

/// One walk, from one playbook or role.
pub struct Walker<'a, 'p> {
    pub project: &'p Project<'p>,
    pub notes: &'a mut Notes<'p>,
    pub scope: Scope,
    play: PlayState,
    visits: FxHashMap<PathBuf, usize>,
    open: Vec<PathBuf>,
}

impl<'a, 'p> Walker<'a, 'p> {
    pub fn new(project: &'p Project<'p>, notes: &'a mut Notes<'p>, scope: Scope) -> Self {
        Self {
            project,
            notes,
            scope,
            play: PlayState::default(),
            visits: FxHashMap::default(),
            open: Vec::new(),
        }
    }

    /// Works on a file, unless that would repeat without end.
    fn within(&mut self, file: &Path, work: impl FnOnce(&mut Self)) {
        let visits = self.visits.entry(file.to_owned()).or_default();
        if *visits == MAX_VISITS
            || self.open.len() == MAX_NESTING
            || self.open.iter().any(|open| open == file)
        {
            return;
        }
        *visits += 1;
        self.notes.entered(file);
        self.open.push(file.to_owned());
        work(self);
        self.open.pop();
    }

    pub fn tasks_file(&mut self, file: &Path, context: &Context) {
        if let Some(tasks) = self.project.tasks(file) {
            self.within(file, |this| this.tasks(&tasks, context));
        }
    }

    pub fn tasks(&mut self, tasks: &[Rc<Task>], context: &Context) {
        tasks.iter().for_each(|task| self.task(task, context));
    }

    fn task(&mut self, task: &Rc<Task>, outer: &Context) {
        let keywords = &task.keywords;
        let depth = self.scope.depth();
        self.scope.declare_all(&keywords.vars);
        if let Some(repeat) = &keywords.repeat {
            let is_over_hosts = repeat.is_plain && repeat.over.expr().is_some_and(is_list_of_hosts);
            self.scope.declare(
                &repeat.item,
                if is_over_hosts {
                    Binding::HostVars
                } else {
                    Binding::Opaque
                },
            );
            repeat
                .index
                .iter()
                .for_each(|index| self.scope.declare(index, Binding::Opaque));
        }
        let (context, item) = self.enter(task, outer);
        if !matches!(task.kind, Kind::Play(_)) {
            self.note_all(
                task.snippets_before().chain(&keywords.environment.snippets),
                &context,
            );
        }
        match &task.kind {
            Kind::Play(play) => self.play(task, play, context.clone()),
            Kind::Block {
                block,
                rescue,
                always,
            } => {
                self.tasks(block, &context);
                // What the rescue would register must not replace what the block did.
                let registered = self.results_in(rescue);
                self.tasks(rescue, &context.bypassed());
                self.scope.host.variables.extend(registered);
                self.tasks(always, &context);
            }
            Kind::Include { file, is_dynamic } => {
                self.include(task, file, &included(&context, *is_dynamic))
            }
            Kind::Role(used) => {
                if let Some(role) = self.project.find_role(
                    &used.name,
                    &context.collections,
                    context.at(task.text.path()),
                ) {
                    self.role(&role, Some(used), &included(&context, used.is_dynamic));
                }
            }
            Kind::Module(call) => self.module(task, &call.effect, &context, item),
        }
        // Variables are rendered when they are used, which may be as late as this.
        self.note_all(snippets_of(&keywords.vars), &context);
        self.scope.leave(depth);
    }

    /// The present values of the names that these tasks register.
    fn results_in(&self, tasks: &Tasks) -> Vec<(Name, Binding)> {
        let names = tasks
            .iter()
            .filter_map(|task| task.keywords.register.as_ref());
        names
            .map(|name| {
                (
                    name.clone(),
                    self.scope
                        .host
                        .variables
                        .get(name)
                        .cloned()
                        .unwrap_or(Binding::Opaque),
                )
            })
            .collect()
    }

    /// Applies the keywords, the loop and the conditions. Also gives the loop's item.
    fn enter(&mut self, task: &Task, outer: &Context) -> (Context, Known) {
        let keywords = &task.keywords;
        let mut context = outer.clone();
        if let Some(own) = &keywords.collections {
            context.collections = own.iter().chain(&*outer.collections).cloned().collect();
        }
        if let Some(flag) = &keywords.check_mode {
            let truth = self
                .preview(task, &Known::Unknown)
                .snippet(flag)
                .value
                .truth();
            context.check_mode = Some(truth.unwrap_or(false));
        }
        if let Some(flag) = &keywords.ignore_errors {
            let mut preview = self.preview(task, &Known::Unknown);
            context.errors = match preview.snippet(flag).value.truth() {
                Some(false) => Errors::Fatal,
                _ if preview.depends_on_mode => Errors::IgnoredInCheckMode,
                _ => Errors::Ignored,
            };
        }
        if self.play.has_stopped {
            context = context.bypassed();
        }
        if context.unreached.is_some() {
            return (context, Known::Unknown);
        }

        let repeat = keywords.repeat.as_ref();
        let items = repeat.map_or_else(Outcome::default, |repeat| {
            self.preview(task, &Known::Unknown).value(&repeat.over)
        });
        let item = repeat
            .filter(|repeat| repeat.is_plain)
            .map_or(Known::Unknown, |_| items.value.element());
        let mut preview = self.preview(task, &item);
        let condition = preview.all(&keywords.when);
        let is_false = condition.value.truth() == Some(false);
        let is_astray = condition.fails() || preview.is_suspect;
        let is_guard = is_false && preview.depends_on_mode && condition.misreads.is_empty();
        let has_no_items = items.value.is_empty() || matches!(items.value, Known::Undefined);
        context.unreached = match () {
            _ if is_guard => Some(Course::Guarded),
            _ if is_false || is_astray || has_no_items => Some(Course::Bypassed),
            _ => None,
        };
        // A loop is rendered first, and a false condition forgives it only an undefined value.
        self.misread(
            items.at_least(if is_guard {
                Harm::Raises
            } else {
                Harm::StandIn
            }),
            &context,
        );
        if !has_no_items {
            self.misread(condition, &context);
        }
        (context, item)
    }

    fn preview<'s>(&'s self, task: &'s Task, item: &Known) -> Preview<'s>
    where
        'p: 's,
    {
        let item = task
            .keywords
            .repeat
            .as_ref()
            .map(|repeat| (&*repeat.item, item.clone()));
        Preview::new(self.project, &self.scope, item)
    }

    fn misread(&mut self, outcome: Outcome, context: &Context) {
        if context.errors != Errors::IgnoredInCheckMode {
            outcome
                .misreads
                .into_iter()
                .for_each(|misread| self.notes.misread(misread, self.project));
        }
    }

    fn play(&mut self, task: &Task, play: &Play, mut context: Context) {
        let file = task.text.path();
        context.playbook = parent(file).into();
        self.scope.exported.clear();
        let files = self.find_all(&play.vars_files, "vars", file, &context);
        let vars = self.vars_files(&files);
        vars.iter().for_each(|vars| self.scope.declare_all(vars));
        // The variables of a play's roles are there from its start.
        for entry in &*play.tasks {
            if let Kind::Role(
                used @ RoleUse {
                    is_dynamic: false, ..
                },
            ) = &entry.kind
                && let Some(role) =
                    self.project
                        .find_role(&used.name, &context.collections, context.at(file))
            {
                let vars = self.role_vars(&role, Some(used));
                self.export(&vars);
            }
        }
        self.note_all(
            task.snippets_before()
                .chain(&task.keywords.environment.snippets),
            &context,
        );
        self.note_environment(
            &task.keywords.environment.snippets,
            &mut FxHashSet::default(),
        );
        self.tasks(&play.tasks, &context);
        self.play
            .handlers
            .push((play.handlers.clone(), context.clone()));
        self.finish_play();
        self.note_all(vars.iter().flat_map(snippets_of), &context);
    }

    /// Runs the handlers. Check mode reaches only those that a task which it runs may notify.
    pub fn finish_play(&mut self) {
        for (handlers, context) in std::mem::take(&mut self.play.handlers) {
            for handler in &*handlers {
                let is_notified = handler
                    .keywords
                    .topics
                    .iter()
                    .any(|topic| self.play.notified.contains(topic));
                self.task(
                    handler,
                    &if is_notified {
                        context.clone()
                    } else {
                        context.bypassed()
                    },
                );
            }
        }
        self.play = PlayState::default();
    }

    fn include(&mut self, task: &Task, targets: &[Target], context: &Context) {
        for target in targets {
            for file in self
                .project
                .find_files(target, "tasks", context.at(task.text.path()))
            {
                if target.is_exact() {
                    self.project.require(&file);
                } else if !layout::is_yaml(&file)
                    || self.visits.contains_key(&file)
                    || self.notes.included.contains(&file)
                {
                    continue;
                }
                self.tasks_file(&file, context);
            }
        }
    }

    pub fn vars_files(&mut self, files: &[PathBuf]) -> Vec<Vars> {
        files.iter().for_each(|file| self.notes.entered(file));
        files
            .iter()
            .filter_map(|file| self.project.vars(file))
            .collect()
    }

    fn find_all(
        &self,
        targets: &[Target],
        usual: &str,
        from: &Path,
        context: &Context,
    ) -> Vec<PathBuf> {
        let find = |target: &Target| {
            let mut files = self.project.find_files(target, usual, context.at(from));
            match usual {
                "vars" if target.is_exact() => {
                    files.iter().for_each(|file| _ = self.project.require(file))
                }
                "vars" => files.retain(|file| layout::is_yaml(file)),
                _ => {}
            }
            files
        };
        targets.iter().flat_map(find).collect()
    }
}

/// A dynamic include that does not run leaves no results at all, so none is taken as skipped.
fn included(context: &Context, is_dynamic: bool) -> Context {
    let unreached = context
        .unreached
        .map(|course| if is_dynamic { Course::Bypassed } else { course });
    Context {
        unreached,
        ..context.clone()
    }
}
