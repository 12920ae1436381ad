//! Goes through plays, roles and includes in the order of a run, and keeps the scope.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{self, parent};
use super::model::{Effect, Kind, Name, Play, RoleUse, Target, Task, Tasks, Vars, snippets_of};
use super::notes::Notes;
use super::preview::{Harm, Known, Outcome, Preview};
use super::project::Project;
use super::scope::{Binding, Course, Run, Scope};
use super::search::Whereabouts;
use super::snippet::Snippet;
use super::variables::{Use, visit_uses};
use crate::syntax::jinja::Delimiters;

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
        for name in keywords
            .repeat
            .iter()
            .flat_map(|repeat| repeat.index.iter().chain([&repeat.item]))
        {
            self.scope.declare(name, Binding::Opaque);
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
        let is_guard = is_false && preview.depends_on_mode && condition.misreads.is_empty();
        let has_no_items = items.value.is_empty() || matches!(items.value, Known::Undefined);
        context.unreached = match () {
            _ if is_guard => Some(Course::Guarded),
            _ if is_false || has_no_items => Some(Course::Bypassed),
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

    /// Puts a role's variables in scope. `used` is `None` for a role that is walked by itself.
    pub fn enter_role(
        &mut self,
        role: &Path,
        used: Option<&RoleUse>,
        outer: &Context,
    ) -> (Context, Vec<Vars>) {
        let meta = self.project.role_meta(role);
        let vars = self.role_vars(role, used);
        self.scope.declare_all(&meta.options);
        vars.iter().for_each(|vars| self.scope.declare_all(vars));
        (
            Context {
                role: Some(role.into()),
                collections: meta.collections.clone(),
                ..outer.clone()
            },
            vars,
        )
    }

    pub fn role(&mut self, role: &Path, used: Option<&RoleUse>, outer: &Context) {
        let depth = self.scope.depth();
        let (context, vars) = self.enter_role(role, used, outer);
        let meta = self.project.role_meta(role);
        if self.play.dependencies.insert(role.to_owned()) {
            if let Some(file) = self.project.role_file(role, "meta", "main") {
                self.within(&file, |this| this.tasks(&meta.dependencies, &context));
            }
            if let Some(file) = self.project.role_file(role, "handlers", "main")
                && let Some(handlers) = self.project.tasks(&file)
            {
                self.notes.entered(&file);
                self.play.handlers.push((
                    handlers,
                    Context {
                        unreached: None,
                        ..context.clone()
                    },
                ));
            }
        }
        let name = used.and_then(|used| used.tasks_from.as_ref());
        if let Some(file) =
            self.project
                .role_file(role, "tasks", name.map_or("main", |name| &name.pattern))
        {
            self.project.require(&file);
            self.tasks_file(&file, &context);
        }
        self.note_all(vars.iter().flat_map(snippets_of), &context);

        self.scope.leave(depth);
        // The role's handlers see its variables even where the play does not.
        if used.is_none_or(|used| used.is_public)
            || self.project.role_file(role, "handlers", "main").is_some()
        {
            self.export(&vars);
        }
    }

    fn role_vars(&mut self, role: &Path, used: Option<&RoleUse>) -> Vec<Vars> {
        let chosen = [
            (
                "defaults",
                used.and_then(|used| used.defaults_from.as_ref()),
            ),
            ("vars", used.and_then(|used| used.vars_from.as_ref())),
        ];
        let files = chosen.iter().flat_map(|(folder, name)| {
            self.project
                .role_vars(role, folder, name.map_or("main", |name| &name.pattern))
        });
        self.vars_files(&files.collect::<Vec<_>>())
    }

    fn export(&mut self, vars: &[Vars]) {
        let all = vars.iter().flat_map(|vars| vars.iter());
        self.scope
            .exported
            .extend(all.map(|(name, value)| (name.clone(), Binding::Lazy(value.clone()))));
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

    fn module(&mut self, task: &Rc<Task>, effect: &Effect, context: &Context, item: Known) {
        let keywords = &task.keywords;
        let is_previewed = context
            .check_mode
            .unwrap_or_else(|| !self.notes.is_in_test());
        let run = Rc::new(Run {
            task: task.clone(),
            role: context.role.clone(),
            playbook: context.playbook.clone(),
            collections: context.collections.clone(),
            course: match context.unreached {
                Some(Course::Guarded) if self.notes.is_in_test() => Course::Real,
                Some(course) => course,
                None if is_previewed => Course::Previewed,
                None => Course::Real,
            },
            may_fail: context.errors == Errors::Ignored,
            module: OnceCell::new(),
        });
        let is_reached = context.unreached.is_none();
        if is_reached {
            let mut arguments = self.preview(task, &item).value(&keywords.arguments);
            // A task that is itself skipped does nothing with a stand-in.
            if !arguments.misreads.is_empty() && run.skip(self.project).is_some() {
                arguments = arguments.at_least(Harm::Undefined);
            }
            self.misread(arguments, context);
        }
        self.effect(task, effect, context, &item);
        self.scope.host.facts.add(run.clone());
        if let Some(legacy) = self.notes.legacy(&context.role) {
            legacy.facts.add(run.clone());
        }
        if let Some(name) = &keywords.register {
            self.set(name, Binding::Result(run.clone()), context);
        }
        self.note_all(task.snippets_after(), context);
        if is_reached {
            self.judge_result(&run, context, &item);
        }
    }

    fn set(&mut self, name: &Name, binding: Binding, context: &Context) {
        self.scope.host.variables.insert(name.clone(), binding);
        if let Some(legacy) = self.notes.legacy(&context.role) {
            Rc::make_mut(&mut legacy.names).insert(name.clone());
        }
    }

    /// Ansible passes over `changed_when` and `failed_when` for a skipped task, but not `until`.
    fn judge_result(&mut self, run: &Run, context: &Context, item: &Known) {
        let (task, keywords) = (&*run.task, &run.task.keywords);
        let until = self.preview(task, item).all(&keywords.until);
        let harm = if until.value.truth() == Some(false) {
            Harm::StandIn
        } else {
            Harm::Undefined
        };
        self.misread(until.at_least(harm), context);

        let has_more = !(keywords.notify.is_empty()
            && keywords.changed_when.is_empty()
            && keywords.failed_when.is_empty());
        if !has_more || run.skip(self.project).is_some_and(|skip| !skip.predicts) {
            return;
        }
        let failed = self.preview(task, item).all(&keywords.failed_when);
        let harm = if failed.value.truth() == Some(false) {
            Harm::Undefined
        } else {
            Harm::StandIn
        };
        self.misread(failed.at_least(harm), context);
        let changed = self.preview(task, item).all(&keywords.changed_when);
        if changed.value.truth() != Some(false) {
            let topics = keywords
                .notify
                .iter()
                .map(|topic| topic.split_once(" : ").map_or(&**topic, |(_, name)| name));
            self.play.notified.extend(topics.map(Name::from));
        }
        self.misread(changed, context);
    }

    fn effect(&mut self, task: &Task, effect: &Effect, context: &Context, item: &Known) {
        let is_reached = context.unreached.is_none();
        let file = task.text.path();
        match effect {
            Effect::None | Effect::State(_) => {}
            Effect::SetFacts(facts) => {
                self.note_all(snippets_of(facts), context);
                let mut set = Vec::new();
                for (name, value) in facts.iter() {
                    let mut preview = self.preview(task, item);
                    let outcome = if is_reached {
                        preview.value(value)
                    } else {
                        Outcome::default()
                    };
                    let binding = match &outcome.value {
                        Known::Bool(truth) if preview.depends_on_mode => Binding::Flag(*truth),
                        Known::Result {
                            read,
                            is_item: false,
                        } => Binding::Result(read.run.clone()),
                        _ => Binding::Opaque,
                    };
                    set.push((name, binding));
                    self.misread(outcome, context);
                }
                set.into_iter()
                    .for_each(|(name, binding)| self.set(name, binding, context));
            }
            Effect::SetNames(names) => names
                .iter()
                .for_each(|name| self.set(name, Binding::Opaque, context)),
            Effect::IncludeVars(targets) => {
                let files = self.find_all(targets, "vars", file, context);
                let vars = self.vars_files(&files);
                let all = vars.iter().flat_map(|vars| vars.iter());
                all.for_each(|(name, value)| self.set(name, Binding::Lazy(value.clone()), context));
                self.note_all(vars.iter().flat_map(snippets_of), context);
            }
            Effect::Render(targets, delimiters) => {
                for target in targets {
                    for template in self.templates(target, delimiters, file, context) {
                        if is_reached && target.is_exact() {
                            let rendered = self.preview(task, item).snippet(&template);
                            self.misread(rendered, context);
                        }
                    }
                }
            }
            Effect::Copy(targets) => {
                for target in targets.iter().filter(|target| target.is_exact()) {
                    self.project
                        .find_files(target, "files", context.at(file))
                        .iter()
                        .for_each(|file| self.notes.entered(file));
                }
            }
            Effect::Assert(conditions) if is_reached => {
                let mut preview = self.preview(task, item);
                let outcome = preview.all(conditions);
                self.play.has_stopped |= preview.depends_on_mode
                    && outcome.misreads.is_empty()
                    && outcome.value.truth() == Some(false);
                self.misread(outcome, context);
            }
            Effect::Stop if is_reached => {
                let mut preview = self.preview(task, item);
                let outcome = preview.all(&task.keywords.when);
                self.play.has_stopped |= preview.depends_on_mode
                    && outcome.misreads.is_empty()
                    && outcome.value.truth() == Some(true);
            }
            Effect::Assert(_) | Effect::Stop => {}
        }
    }

    /// Notes the reads in each template of that name.
    fn templates(
        &mut self,
        target: &Target,
        delimiters: &Delimiters,
        from: &Path,
        context: &Context,
    ) -> Vec<Rc<Snippet>> {
        let mut files = self
            .project
            .find_files(target, "templates", context.at(from));
        files.retain(|file| {
            target.is_exact() || !target.is_blank() && !self.visits.contains_key(file)
        });
        files
            .iter()
            .filter_map(|file| self.template_file(file, delimiters, context))
            .collect()
    }

    pub fn template_file(
        &mut self,
        file: &Path,
        delimiters: &Delimiters,
        context: &Context,
    ) -> Option<Rc<Snippet>> {
        let template = self.project.template(file, delimiters)?;
        self.within(file, |this| {
            this.note_all([&*template].into_iter(), context)
        });
        Some(template)
    }

    pub fn note_all<'s>(&mut self, snippets: impl Iterator<Item = &'s Snippet>, context: &Context) {
        for snippet in snippets {
            let mut templates = Vec::new();
            let is_noted = self.notes.takes(snippet.text.path());
            visit_uses(snippet, &mut |found| match found {
                Use::Variable(read) if is_noted => {
                    self.notes.read(&read, &mut self.scope, self.project)
                }
                Use::Variable(_) => {}
                Use::Template(target) => templates.push(target),
            });
            for target in templates {
                self.templates(
                    &target,
                    &Delimiters::default(),
                    snippet.text.path(),
                    context,
                );
            }
        }
    }

    fn note_environment(&mut self, snippets: &[Snippet], seen: &mut FxHashSet<Name>) {
        let mut values = Vec::new();
        for snippet in snippets {
            visit_uses(snippet, &mut |found| {
                let Use::Variable(read) = found else { return };
                self.notes.facts.note_in_environment(&read);
                if let Some(Binding::Lazy(value)) = self.scope.get(read.name, false)
                    && seen.insert(read.name.into())
                {
                    values.push(value.clone());
                }
            });
        }
        values
            .iter()
            .for_each(|value| self.note_environment(&value.snippets, seen));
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
