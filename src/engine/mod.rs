//! Interprets a module abstractly, and describes what it does.

mod ansible;
mod builtins;
mod calls;
mod choices;
mod classes;
mod clients;
mod containers;
mod control;
mod effects;
mod exceptions;
mod expressions;
mod failing;
mod foreign;
mod imports;
mod inert;
mod inspection;
mod items;
mod limits;
mod logic;
mod loops;
mod machine;
mod methods;
mod options;
mod overlays;
mod record;
mod requests;
mod scopes;
mod spelling;
mod statements;
mod strings;
mod summaries;
mod taint;
mod transactions;
mod triage;
mod truth;
mod value;
mod verdict;

use std::cell::RefCell;

use bumpalo::Bump;

use self::machine::{Machine, Purpose};
use self::scopes::Frame;
use crate::behaviour::{Behaviour, ReturnsFacts};
use crate::library::Library;
use crate::syntax::ir::Program;

/// What an absolute dotted name, such as `ansible_collections.ns.coll.plugins.module_utils.x`, is.
#[derive(Clone, Copy)]
pub enum Import<'a> {
    /// A file, or a package's `__init__.py`. `name` is its own dotted name, after any redirect.
    Program(File<'a>),
    /// A folder without `__init__.py`.
    Namespace,
    /// It belongs to a collection that is not at hand.
    MissingCollection,
    /// Its file cannot be read or parsed.
    Unreadable,
    /// Nothing of that name is in the workspace: it is a library, or does not exist.
    NotFound,
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    /// The absolute dotted name, against which its relative imports resolve.
    pub name: &'a str,
    pub program: &'a Program,
}

/// The code that one module can reach.
pub trait Programs {
    /// Asked for every absolute import, many times a module, so it has to be quick.
    fn import(&self, name: &str) -> Import<'_>;

    /// The code of another module that an action plugin runs, by a name as a task would give it.
    fn module(&self, name: &str) -> Option<File<'_>>;
}

pub struct Subject<'a> {
    /// The fully qualified name, such as `ns.coll.systemd_facts`.
    pub name: &'a str,
    /// The module's own Python or PowerShell file.
    pub code: Option<File<'a>>,
    /// The action plugin that runs for it.
    pub action: Option<File<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Every field of the behaviour is filled.
    Full,
    /// Stop at a module that does not support check mode, cannot return facts and offers no choice
    /// that sounds like reading. Its `writes`, `results` and `exits` are then incomplete, and a gap
    /// says so. Only rules about modules that only read need more.
    Triage,
}

impl Subject<'_> {
    fn short_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or(self.name)
    }
}

thread_local! {
    /// Reused from module to module, so that its pages stay warm.
    static ARENA: RefCell<Bump> = RefCell::new(Bump::new());
}

pub fn analyse(
    subject: &Subject,
    programs: &dyn Programs,
    library: &Library,
    depth: Depth,
) -> Behaviour {
    let Some(entry) = subject.action.or(subject.code) else {
        return Behaviour {
            notes: vec!["its code is not at hand".to_owned()],
            ..Behaviour::default()
        };
    };
    let mut arena = ARENA.take();
    let run = |purpose| {
        let mut machine = Machine::new(
            &arena,
            subject,
            programs,
            library,
            purpose,
            Frame::of_file(&arena, entry),
        );
        machine.depth = depth;
        machine.run_task();
        machine
    };
    let mut effects = run(Purpose::Effects);
    let mut behaviour = effects.describe();
    if behaviour.returns_facts == ReturnsFacts::Yes {
        behaviour.facts = run(Purpose::Facts)
            .describe_facts(&mut behaviour.notes)
            .or_else(|| effects.describe_facts(&mut behaviour.notes));
    } else if effects.record.lost_results && triage::spells_the_key_itself(subject) {
        let mut notes = Vec::new();
        behaviour.facts = run(Purpose::Facts).describe_facts(&mut notes);
        if behaviour.facts.is_some() {
            behaviour.returns_facts = ReturnsFacts::Yes;
            behaviour
                .notes
                .retain(|note| !note.starts_with("returns_facts"));
            behaviour.notes.extend(notes);
        }
    }
    drop(effects);
    arena.reset();
    ARENA.set(arena);
    behaviour
}
