//! Interprets a module abstractly, and describes what it does.

mod ansible;
mod builtins;
mod calls;
mod choices;
mod classes;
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
mod record;
mod scopes;
mod spelling;
mod statements;
mod strings;
mod summaries;
mod taint;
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
        let (running, judging) = match purpose {
            Purpose::Effects => (limits::THRIFTY_FROM, limits::VERDICT_THRIFTY_FROM),
            Purpose::Facts => (limits::FACTS_THRIFTY_FROM, limits::FACTS_THRIFTY_FROM),
        };
        machine.logic.thrifty_from = running;
        machine.run_task();
        machine.logic.thrifty_from = judging;
        machine.logic.fuel_per_operation = limits::VERDICT_FUEL;
        machine.logic.thrifty_fuel = limits::VERDICT_FUEL / 5;
        machine
    };
    let t0 = std::time::Instant::now(); // TEMP
    let mut effects = run(Purpose::Effects);
    let (t1, s1, w1, n1) = (
        t0.elapsed(),
        effects.steps,
        effects.logic.work,
        effects.logic.newest_atom(),
    ); // TEMP
    let mut behaviour = effects.describe();
    let (t2, w2) = (t0.elapsed(), effects.logic.work); // TEMP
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
    if std::env::var_os("FL_STATS").is_some() {
        eprintln!(
            "STAT {} {} {} {} {} {} {} {} {}",
            subject.name,
            s1,
            w1,
            n1,
            effects.logic.blurred,
            w2,
            t1.as_micros(),
            (t2 - t1).as_micros(),
            (t0.elapsed() - t2).as_micros()
        );
    } // TEMP
    drop(effects);
    arena.reset();
    ARENA.set(arena);
    behaviour
}

// TEMP BEGIN
fn profiling() -> bool {
    static ON: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    *ON.get_or_init(|| std::env::var_os("FL_CALLS").is_some())
}
fn tracing() -> bool {
    static ON: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    *ON.get_or_init(|| std::env::var_os("FL_TRACE").is_some())
}
impl Machine<'_> {
    fn trace(&mut self) {
        let site = self.here.site;
        let span = site.expr.map(|e| site.program.span(e)).unwrap_or_default();
        let line = site.program.source.text[..span.start as usize]
            .matches('\n')
            .count()
            + 1;
        let code: String = site.program.source.text[span.range()]
            .chars()
            .take(60)
            .filter(|c| *c != '\n')
            .collect();
        let (c, r) = (
            self.logic.size(self.path.check),
            self.logic.size(self.path.real),
        );
        eprintln!(
            "{} d{} s{} w{} b{} p{c}/{r} {}:{line} {code}",
            if self.purpose == Purpose::Facts {
                "F"
            } else {
                "E"
            },
            self.here.call.map_or(0, |c| c.depth),
            self.steps,
            self.logic.work,
            self.logic.blurred,
            site.program.source.path.file_name().unwrap().display()
        );
    }
}
// TEMP END
// TEMP BEGIN
impl Machine<'_> {
    fn lost(&self, what: &str) {
        if tracing() && self.purpose == Purpose::Facts {
            eprintln!(
                "LOST {what} w{} {}",
                self.logic.work,
                self.quote(self.here.site)
            );
        }
    }
    fn why(&mut self, what: &str, formula: logic::Formula) {
        if std::env::var_os("FL_WHY").is_none() {
            return;
        }
        eprintln!(
            "WHY {what} size {} blurred {}",
            self.logic.size(formula),
            self.logic.blurred
        );
        if formula == logic::Formula::FALSE {
            return;
        }
        let path = self.logic.witness(formula, &|_| false).unwrap_or(formula);
        for (atom, holds) in self.logic.some_path(path, false).into_iter().rev() {
            match self.logic.atom(atom) {
                logic::Atom::Blur(_) => eprintln!("   {holds} #{atom} blur"),
                logic::Atom::Test(test) => {
                    let site = self.outside_models(test.here).site;
                    let span = site.expr.map(|e| site.program.span(e)).unwrap_or_default();
                    let line = site.program.source.text[..span.start as usize]
                        .matches('\n')
                        .count()
                        + 1;
                    eprintln!(
                        "   {holds} #{atom} {}{}{} {}:{line} {}",
                        if test.is_exception { "EXC" } else { "" },
                        if test.taint.has(taint::Flags::MODE) {
                            "MODE"
                        } else {
                            ""
                        },
                        if test.taint.has(taint::Flags::LOST) {
                            "LOST"
                        } else {
                            ""
                        },
                        site.program.source.path.file_name().unwrap().display(),
                        self.quote(site)
                    );
                }
            }
        }
    }
}
// TEMP END
