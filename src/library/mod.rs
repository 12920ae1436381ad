//! What calls and commands do: the `library` section of rule files. `docs/library.md` has the format.

mod calls;
mod commands;
mod programs;
mod requests;
mod sql;
mod words;

use std::sync::OnceLock;

use anyhow::Context;
use serde::Deserialize;

pub use self::calls::{Call, Does, Node, Origin};
use self::commands::Command;
use self::programs::Programs;
pub use self::requests::Request;
pub use self::sql::Statement;
use self::words::Words;
pub use self::words::{OptionRole, Verb};
use crate::source::Source;
use crate::syntax::ir::Program;

/// Stands for an unknown part of a text.
pub const HOLE: &str = "\u{1}";
/// Stands for a path inside a temporary folder.
pub const TEMPORARY_HOLE: &str = "\u{2}";

macro_rules! rule_files {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../rules/", $folder, "/", $name)))),*]
    };
}

const KNOWLEDGE: &[(&str, &str)] =
    rule_files!("library": "python.yml", "ansible.yml", "clients.yml", "words.yml");

/// Only PowerShell modules need this one. All its names start with `powershell`.
const POWERSHELL: &str = include_str!("../../rules/library/powershell.yml");

/// Python that stands in for code which need not be installed.
const MODELS: &[(&str, &str)] = rule_files!("models": "ansible.py", "python.py", "powershell.py", "powershell_commands.py", "powershell_objects.py");

/// The `library` section of one rule file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Knowledge {
    /// By dotted name.
    calls: Vec<Call>,
    /// By bare name, on an object of unknown type.
    methods: Vec<Call>,
    commands: Vec<Command>,
    words: Words,
}

#[derive(Deserialize)]
struct RuleFile {
    library: Knowledge,
}

/// Whether something changes the target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Judgement {
    Reads,
    Writes,
    /// It counts as a write only where the module bears that out.
    MayWrite,
    #[default]
    Unknown,
}

pub struct Library {
    root: Node,
    methods: Node,
    programs: Programs,
    powershell: OnceLock<Node>,
    words: Words,
    models: Vec<OnceLock<Option<Program>>>,
}

impl Library {
    /// The built-in knowledge under `rules/library`, then the user's, which wins.
    pub fn new(extra: Vec<Knowledge>) -> anyhow::Result<Self> {
        let mut library = Self {
            root: Node::default(),
            methods: Node::default(),
            programs: Programs::built_in(),
            powershell: OnceLock::new(),
            words: Words::default(),
            models: MODELS.iter().map(|_| OnceLock::new()).collect(),
        };
        for (name, text) in KNOWLEDGE {
            let file: RuleFile =
                serde_saphyr::from_str(text).with_context(|| format!("rules/library/{name}"))?;
            library.learn(file.library);
        }
        extra
            .into_iter()
            .for_each(|knowledge| library.learn(knowledge));
        Ok(library)
    }

    fn learn(&mut self, knowledge: Knowledge) {
        knowledge
            .calls
            .into_iter()
            .for_each(|call| self.root.insert(call));
        knowledge
            .methods
            .into_iter()
            .for_each(|call| self.methods.insert(call));
        for command in knowledge.commands {
            self.programs.learn(command);
        }
        self.words.extend(knowledge.words);
    }

    pub fn find(&self, dotted: &str) -> Option<&Node> {
        let found = dotted.split('.').try_fold(&self.root, Node::child);
        if !dotted.starts_with("powershell") || found.is_some_and(|node| node.call().is_some()) {
            return found;
        }
        let parse = || {
            let mut root = Node::default();
            if let Ok(RuleFile { library }) = serde_saphyr::from_str(POWERSHELL) {
                library.calls.into_iter().for_each(|call| root.insert(call));
            }
            root
        };
        let root = self.powershell.get_or_init(parse);
        dotted.split('.').try_fold(root, Node::child)
    }

    /// Whether an attribute of a package is where `AnsibleModule` finds the task's arguments.
    pub fn holds_arguments(&self, package: &str, name: &str) -> bool {
        let call = self
            .find(package)
            .and_then(|package| package.exact_child(name)?.call());
        call.is_some_and(|call| call.does == Does::Arguments)
    }

    pub fn method(&self, name: &str) -> Option<&Call> {
        self.methods.exact_child(name)?.call()
    }

    /// What describes the object that a call gives.
    pub fn returned(&self, call: &Call) -> Option<&Node> {
        self.find(call.returns.as_deref()?)
    }

    /// The file and the name in it that stand in for a call.
    pub fn model<'a>(&'a self, node: &'a Node) -> Option<(&'a Program, &'a str)> {
        let model = node.call()?.model.as_deref()?;
        let (file, name) = model.split_once('.').unwrap_or((model, ""));
        let index = MODELS
            .iter()
            .position(|model| model.0.strip_suffix(".py") == Some(file))?;
        let (path, text) = MODELS[index];
        let parse = || {
            crate::syntax::python::parse(Source::new(std::path::Path::new(path), text.to_owned()))
                .ok()
        };
        Some((self.models[index].get_or_init(parse).as_ref()?, name))
    }

    pub fn is_model(&self, program: &Program) -> bool {
        self.models
            .iter()
            .filter_map(OnceLock::get)
            .flatten()
            .any(|model| std::ptr::eq(model, program))
    }
}
