//! One module with its files parsed, for as long as someone has questions about it.

use std::path::Path;
use std::sync::Arc;

use super::code::{SharedCode, parse};
use crate::behaviour::Behaviour;
use crate::engine::{self, Expected, File, Import, Programs, Questions, Subject, TaskArguments};
use crate::library::Library;
use crate::metadata::Docs;
use crate::source::Unreadable;
use crate::syntax::ir::Program;
use crate::workspace::{Action, Module, Suffix};

pub struct Unit<'a> {
    pub module: &'a Module,
    /// The module's own file.
    pub program: Arc<Program>,
    pub docs: Docs<'a>,
    import_name: String,
    action: Option<Arc<Program>>,
    shared: &'a SharedCode<'a>,
    library: &'a Library,
}

impl<'a> Unit<'a> {
    pub(super) fn open(
        module: &'a Module,
        shared: &'a SharedCode<'a>,
        library: &'a Library,
    ) -> Result<Self, Unreadable> {
        let files = shared.workspace.files.as_ref();
        let program = parse(files, &module.path)?;
        let action = match &module.action {
            _ if !module.has_code => Some(program.clone()),
            Action::Plugin { path, .. } => Some(match module.own_action() {
                Some(_) => parse(files, path)?,
                None => shared.program(path)?,
            }),
            Action::Normal | Action::Missing(_) => None,
        };
        Ok(Self {
            module,
            docs: Docs::of(module, program.clone(), files, shared),
            program,
            import_name: module.home.import_name(&module.path),
            action,
            shared,
            library,
        })
    }

    pub fn analyse(&self, questions: Questions) -> Behaviour {
        self.analyse_for(None, questions)
    }

    /// With `arguments`, the answers hold for one task alone.
    pub fn analyse_for(
        &self,
        arguments: Option<&TaskArguments>,
        questions: Questions,
    ) -> Behaviour {
        let subject = Subject {
            name: &self.module.name,
            code: self.code(),
            action: self.action(),
            arguments,
            promises_to_read: Suffix::of(self.module) != Suffix::None,
            oldest_ansible: self
                .shared
                .workspace
                .routing(&self.module.home)
                .oldest_ansible,
            expected: &self.docs,
            questions,
        };
        let mut behaviour = engine::analyse(&subject, self, self.library);
        if let Action::Missing(plugin) = &self.module.action {
            behaviour.notes.push(format!(
                "its action plugin `{plugin}` is not at hand, so only the module's own code was read"
            ));
        }
        behaviour
    }

    /// Whether it imports, extends or is run by one of some files.
    pub(super) fn uses(&self, is_named: impl Fn(&Path) -> bool) -> bool {
        let start = self.code().into_iter().chain(self.action());
        let imported = self.shared.imported_by(start);
        let action = self.action.as_ref();
        action.is_some_and(|action| is_named(&action.source.path))
            || imported.iter().any(|(path, _)| is_named(path))
            || self.docs.fragment_files().any(is_named)
    }

    /// The files that it imports and that cannot be parsed.
    pub(super) fn unreadable_imports(&self) -> Vec<Unreadable> {
        let start = self.code().into_iter().chain(self.action());
        let imported = self.shared.imported_by(start).into_iter();
        imported
            .filter_map(|(_, parsed)| parsed.as_ref().err().cloned())
            .collect()
    }

    pub(super) fn action_program(&self) -> Option<&Program> {
        self.action.as_deref()
    }

    fn code(&self) -> Option<File<'_>> {
        self.module.has_code.then_some(File {
            name: &self.import_name,
            program: &self.program,
        })
    }

    fn action(&self) -> Option<File<'_>> {
        let Action::Plugin { import_name, .. } = &self.module.action else {
            return None;
        };
        Some(File {
            name: import_name,
            program: self.action.as_ref()?,
        })
    }
}

impl Programs for Unit<'_> {
    fn import(&self, name: &str) -> Import<'_> {
        self.shared.import(name)
    }

    fn module(&self, name: &str) -> Option<File<'_>> {
        if name == self.module.name {
            return self.code();
        }
        self.shared.module(name)
    }
}

impl Expected for Docs<'_> {
    fn results(&self) -> Vec<(String, bool)> {
        self.promised_results()
    }

    fn diff(&self) -> Option<bool> {
        let support = self.field(&["attributes", "diff_mode", "support"])?;
        match support.node.text()? {
            "full" | "partial" => Some(true),
            "none" => Some(false),
            _ => None,
        }
    }
}
