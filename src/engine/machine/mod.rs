//! The interpreter's state.
//!
//! There is one store and no joining of states. Code runs under a path condition, and a write
//! under a narrower condition than the old value's leaves a choice between the two.

mod branches;
mod choices;
mod control;
mod fuel;
mod keys;
mod paths;
mod predicates;
mod recording;
mod sources;
mod unknown_parts;
mod usage;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

pub use self::branches::{Branch, Unentered};
use self::fuel::Fuel;
pub use self::fuel::{Followed, Mark, Progress, Stored};
use self::keys::KeyIndex;
use self::predicates::Known;
use crate::engine::domain::{
    Class, Declared, Flags, Frame, Function, Here, Identity, Object, Roles, Site, Sort, Taint,
    Test, Unknown, Val,
};
use crate::engine::limits;
use crate::engine::logic::{AtomId, Cond, Effort, Formula, Logic};
use crate::engine::subject::{Programs, Subject};
use crate::engine::trace::{Recipient, Trace};
use crate::library::Library;
use crate::syntax::ir::{Block, ExprId, Handler, Program};

/// What a run is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Both modes at once: effects, `changed`, and whether there are facts at all.
    Effects,
    /// The real run alone, with control dependence and the evidence for it. It costs more.
    Facts,
}

/// The state of the function that is running.
#[derive(Clone, Copy)]
pub struct Activation<'a> {
    pub frame: &'a Frame<'a>,
    /// The paths that have not left the function. A write on all of them replaces the old value.
    pub live: Cond,
    pub entered_on: Cond,
    pub returned: Val<'a>,
    pub returned_on: Cond,
    pub broke_on: Cond,
    pub continued_on: Cond,
    pub yielded: Option<&'a Object<'a>>,
}

impl<'a> Activation<'a> {
    pub fn new(frame: &'a Frame<'a>, live: Cond) -> Self {
        Self {
            frame,
            live,
            entered_on: live,
            returned: Val::Unbound,
            returned_on: Cond::NEVER,
            broke_on: Cond::NEVER,
            continued_on: Cond::NEVER,
            yielded: None,
        }
    }
}

/// How often paths have left the normal flow. If a branch adds none, the paths after it are those
/// before it, and no condition has to be computed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Departures {
    pub jumps: u32,
    pub returns: u32,
    pub raises: u32,
    pub exits: u32,
    /// How many failures were on record after the last one that still narrows the paths.
    pub failures: u32,
}

/// A `try` whose body is running.
pub struct Attempt<'a> {
    pub frame: &'a Frame<'a>,
    pub handlers: &'a [Handler],
    pub entered_on: Cond,
    /// Whether some handler lets the run go on.
    pub survives: bool,
    /// Whether a call in the body raises. One atom serves them all, so the first call on a path does.
    pub raises: Option<Formula>,
    pub is_split: bool,
    /// Whether a handler does something else before it fails the run, as one that cleans up does.
    pub cleans_up: bool,
    /// For such a handler: the paths of check mode on which a call in the body may raise.
    pub risked_on: Formula,
    /// Where calls raised.
    pub raised_on: Cond,
    /// For each `raise`: the handler that takes it, its paths and its exception.
    pub caught: Vec<(usize, Cond, Val<'a>)>,
}

/// A `with` whose context is being evaluated.
#[derive(Clone, Copy)]
pub struct WithBody<'a> {
    pub context: Site<'a>,
    /// The state of the function that holds the statement.
    pub activation: Activation<'a>,
    pub target: Option<ExprId>,
    pub body: Block,
    /// The paths that have come to the end of the body, once a generator has run it.
    pub going_on: Option<Cond>,
    /// Others have left it by `return`, `break` or `continue`.
    pub has_left: bool,
}

pub struct Machine<'a> {
    pub arena: &'a Bump,
    pub library: &'a Library,
    pub programs: &'a dyn Programs,
    pub subject: &'a Subject<'a>,
    pub purpose: Purpose,
    /// Whether costly code that only computes may be left, and its result taken as unknown.
    pub summarises: bool,
    /// Whether the run may end at the declaration, where no question needs the rest.
    pub triages: bool,

    pub logic: Logic<Test<'a>>,
    /// The paths on which the current code runs.
    pub path: Cond,
    /// False in a run for facts, and once the module has declared that it lacks check mode. No value
    /// can then differ by mode.
    pub has_check_mode: bool,
    pub here: Here<'a>,
    pub active: Activation<'a>,
    pub departures: Departures,
    pub attempts: Vec<Attempt<'a>>,
    pub with_bodies: Vec<WithBody<'a>>,
    /// The exception that a handler is dealing with.
    pub handling: Val<'a>,
    /// The latest call that is a statement by itself, so that nothing reads what it gives.
    pub discarded: Option<Site<'a>>,
    /// How many loops around the current code run one pass in the place of many.
    pub loop_depth: u32,
    /// What the module gives back to the action plugin that runs it, and on which paths.
    pub relayed: Option<(Val<'a>, Cond)>,
    /// The arguments that an action plugin gave to another module than its own.
    pub given: Option<Val<'a>>,

    /// What stands in the place of the task's arguments while a module validates other data.
    pub substitute: Option<Val<'a>>,
    pub packages: FxHashMap<&'a str, Val<'a>>,
    pub files: Vec<&'a Frame<'a>>,
    pub classes: Vec<&'a Class<'a>>,
    pub options: Vec<Declared<'a>>,
    /// The position of each among them.
    pub option_positions: FxHashMap<&'a str, usize>,
    pub roles: Roles<'a>,
    pub known: FxHashMap<u64, Known<'a>>,
    /// What has been stored into unknown values.
    pub overlays: FxHashMap<u64, &'a Object<'a>>,
    /// The variables that the module has set for the commands that it runs.
    pub environment: Option<&'a Object<'a>>,
    /// The texts that objects for paths were made from.
    pub path_texts: FxHashMap<u64, Val<'a>>,
    /// The latest copy of an instance's `__dict__`, and the instance that changes with it.
    pub view: Option<(&'a Object<'a>, &'a Object<'a>)>,
    /// The dictionaries that unknown values were encoded from, as by `json.dumps`.
    pub encoded: FxHashMap<u64, &'a Object<'a>>,
    /// Objects of unknown libraries that have logged in somewhere, and the origin of their replies.
    pub clients: FxHashMap<u64, Flags>,
    /// The library's entries for the clients that the module has made.
    pub sdks: Vec<&'a crate::library::Call>,
    pub deciding_atoms: FxHashMap<(Formula, Formula), Option<&'a [AtomId]>>,
    pub test_taints: FxHashMap<Formula, Taint<'a>>,
    pub trace: Trace<'a>,

    pub steps: u32,
    /// Counts the tests that may split the paths, the calls of functions and the passes of loops.
    /// Logging and other straight code add none, so they cannot make a call count as costly.
    pub forks: u32,
    /// By the address of their function.
    pub followed: FxHashMap<usize, Vec<Followed<'a>>>,
    pub serial: u32,
    /// The number of the latest walk through values, and how many are under way.
    pub walk: u32,
    pub walks: u32,
    /// Calls under way of what is no function, which can call each other without end.
    pub indirections: u32,
    /// Above zero while code of the time of import runs.
    pub defining: u32,
    pub fuel: Fuel<'a>,
    /// What is known of whether a function only computes, by its scope and its receiver's class.
    pub inertness: FxHashMap<(usize, usize), Option<Stored<'a>>>,
    /// The functions that have run out of fuel. They are not entered again.
    pub too_costly: Vec<&'a Function<'a>>,
    /// By the serial of a large object.
    pub key_indexes: FxHashMap<u32, KeyIndex<'a>>,
    /// The branches of the module's own files, by the address of their file. `None` once it is taken.
    pub branches: FxHashMap<(usize, Branch), Option<Unentered<'a>>>,
    /// Searches of spread mappings that are under way.
    pub searches: u32,
}

impl<'a> Machine<'a> {
    pub fn new(
        arena: &'a Bump,
        subject: &'a Subject<'a>,
        programs: &'a dyn Programs,
        library: &'a Library,
        purpose: Purpose,
        entry: &'a Frame<'a>,
    ) -> Self {
        let path = if purpose == Purpose::Facts {
            Cond::REAL_RUN
        } else {
            Cond::ALWAYS
        };
        Self {
            arena,
            library,
            programs,
            subject,
            purpose,
            summarises: false,
            triages: true,
            logic: Logic::new(match purpose {
                Purpose::Effects => Effort {
                    fuel: limits::FUEL,
                    fuel_for_large: limits::FUEL_FOR_LARGE,
                    growth: limits::GROWTH,
                },
                Purpose::Facts => Effort {
                    fuel: limits::FACTS_FUEL,
                    fuel_for_large: limits::FACTS_FUEL,
                    growth: limits::FACTS_GROWTH,
                },
            }),
            path,
            has_check_mode: purpose == Purpose::Effects,
            here: Here {
                site: Site {
                    program: entry.program(),
                    expr: None,
                },
                call: None,
            },
            active: Activation::new(entry, path),
            departures: Departures::default(),
            attempts: Vec::new(),
            with_bodies: Vec::new(),
            handling: Val::None,
            discarded: None,
            loop_depth: 0,
            relayed: None,
            given: None,
            substitute: None,
            packages: FxHashMap::default(),
            files: Vec::new(),
            classes: Vec::new(),
            options: Vec::new(),
            option_positions: FxHashMap::default(),
            roles: Roles::default(),
            known: FxHashMap::with_capacity_and_hasher(128, rustc_hash::FxBuildHasher),
            overlays: FxHashMap::default(),
            environment: None,
            path_texts: FxHashMap::default(),
            view: None,
            encoded: FxHashMap::default(),
            clients: FxHashMap::default(),
            sdks: Vec::new(),
            deciding_atoms: FxHashMap::default(),
            test_taints: FxHashMap::default(),
            trace: Trace::default(),
            steps: 0,
            forks: 0,
            followed: FxHashMap::default(),
            serial: 0,
            walk: 0,
            walks: 0,
            indirections: 0,
            defining: 0,
            fuel: Fuel::ENDLESS,
            inertness: FxHashMap::default(),
            too_costly: Vec::new(),
            key_indexes: FxHashMap::default(),
            branches: FxHashMap::default(),
            searches: 0,
        }
    }

    pub fn program(&self) -> &'a Program {
        self.active.frame.program()
    }

    pub fn site(&self, expr: ExprId) -> Site<'a> {
        Site {
            program: self.program(),
            expr: Some(expr),
        }
    }

    /// Notes the expression that is being evaluated, for evidence.
    pub fn at(&mut self, expr: ExprId) {
        self.here.site = self.site(expr);
    }

    pub fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    pub fn unknown(&self, unknown: Unknown<'a>) -> Val<'a> {
        Val::Unknown(self.arena.alloc(unknown))
    }

    pub fn data(&self, identity: Identity, taint: Taint<'a>) -> Val<'a> {
        self.unknown(Unknown::data(identity, taint))
    }

    /// A value of which nothing is known, not even that it equals another.
    pub fn anything(&mut self) -> Val<'a> {
        let identity = Identity::of(self.here.site.expr).instance(self.next_serial());
        self.data(identity, Taint::default())
    }

    /// An unknown value that `operation` computes from `inputs`.
    pub fn computed(&mut self, operation: &str, inputs: &[Val<'a>]) -> Val<'a> {
        self.note_handed(inputs.iter().copied(), Recipient::Described);
        let (identity, taint) = self.sources(Identity::of(operation), inputs.iter().copied());
        self.data(identity, taint)
    }

    pub fn string(&self, text: &str) -> Val<'a> {
        Val::Str(self.arena.alloc_str(text))
    }
}

impl<'a> Unknown<'a> {
    pub fn data(identity: Identity, taint: Taint<'a>) -> Self {
        Self {
            identity,
            taint,
            sort: Sort::Data,
            name: "",
            parent: None,
            truthy: false,
        }
    }
}
