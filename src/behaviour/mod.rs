//! What a module does, as plain data with evidence. The engine produces it and rules judge it.

mod promises;

use serde::{Deserialize, Serialize};

pub use self::promises::*;
use crate::source::Place;

/// One labelled place in a chain of evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub place: Place,
    pub note: String,
}

/// Evidence in reading order. It ends at the statement in question, which may lie in a helper.
pub type Trail = Vec<Step>;

#[derive(Clone, Debug, Default)]
pub struct Behaviour {
    pub returns_facts: ReturnsFacts,
    /// Present exactly when `returns_facts` is `Yes`.
    pub facts: Option<Facts>,
    pub check_mode: CheckMode,
    /// Whether it changes its target under `--check`. `None` where Ansible would skip it instead,
    /// unless its name promises that it only reads.
    pub check_mode_writes: Option<CheckModeWrites>,
    /// The argument spec's top-level options, sorted.
    pub options: Vec<Named>,
    /// The top-level keys of successful results other than `ansible_facts`, sorted. `*` stands for
    /// names made from data.
    pub results: Vec<Named>,
    /// The successful exits, each at the outermost call that lies in the module's own code.
    pub exits: Vec<Place>,
    /// The changes to the target that the analysis is sure of. Those in check mode come first, one
    /// for each way that leads to them.
    pub writes: Vec<Write>,
    /// Evidence that some successful run reports a truthy `changed`.
    pub reports_changed: Option<Trail>,
    pub wrong_changed: Vec<WrongChanged>,
    pub crashes: Vec<Crash>,
    /// Choices of an option under which a module that otherwise changes things only reads.
    pub reading_choices: Vec<ReadingChoice>,
    /// Empty where the analysis was only asked for triage.
    pub promises: Promises,
    /// What could not be followed, the likeliest write first.
    pub gaps: Vec<Gap>,
    /// The reason for each `unknown`.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReturnsFacts {
    Yes,
    No,
    #[default]
    Unknown,
}

/// A name, and where the code spells it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    pub name: String,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct Facts {
    /// The calls that lead to the exit which returns them.
    pub returned: Trail,
    /// Sorted. `*` stands for names made from options or data.
    pub keys: Vec<Named>,
    pub options: OptionUse,
    /// Sorted by option; empty unless `options` is `Shapes`.
    pub shaping: Vec<Shaping>,
    pub scope: Scope,
    /// Where the external data comes from; empty unless `scope` is `External`.
    pub external: Trail,
    pub stability: Stability,
    /// Where the moving value comes from; empty unless `stability` is `Volatile`.
    pub volatile: Trail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OptionUse {
    None,
    Selects,
    Shapes,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Shaping {
    pub option: String,
    /// From the option's declaration, through each helper, to the fact.
    pub trail: Trail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Host,
    External,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stability {
    Stable,
    Volatile,
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct CheckMode {
    pub support: Support,
    /// The calls that lead to the declaration, or to the constructor call that lacks one.
    pub declared: Trail,
    /// Whether any code that runs looks at the flag.
    pub consulted: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Support {
    Supported,
    Unsupported,
    #[default]
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Write {
    /// Completes "the module ...", free of line numbers: "runs `systemctl restart`".
    pub action: String,
    /// The calls from the entry point to the write.
    pub trail: Trail,
    /// Whether check mode reaches it, and it really writes there.
    pub in_check_mode: bool,
    /// Option values under which it is reached, such as `state=absent`.
    pub when: Vec<String>,
    /// The options that a task must also give, with any value.
    pub given: Vec<String>,
    /// A like write of the same module that check mode does skip.
    pub guarded_sibling: Option<Place>,
    pub switch: Option<Switch>,
}

/// An argument with which a helper on the way to a write would skip it in check mode.
#[derive(Clone, Debug)]
pub struct Switch {
    /// As a call would give it: `check_mode_skip=True`.
    pub argument: String,
    /// The helper's test of it.
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct WrongChanged {
    /// What check mode reports where the real run reports the opposite.
    pub check_mode_reports: bool,
    pub when: Vec<String>,
    pub given: Vec<String>,
    /// It ends at the line to change: check mode's own exit, or the test at which the modes part.
    pub trail: Trail,
    /// The write that check mode skips, and the exits that the trail does not end at.
    pub related: Vec<Step>,
    /// A key of check mode's result that seems meant for `changed`.
    pub misspelt: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Crash {
    /// Completes "in check mode the module ...": "reads `size`, which only the real run sets".
    pub fault: String,
    pub when: Vec<String>,
    pub given: Vec<String>,
    pub trail: Trail,
}

#[derive(Clone, Debug)]
pub struct ReadingChoice {
    pub option: String,
    pub choice: String,
    /// The option's declaration.
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckModeWrites {
    Yes,
    /// Something that check mode reaches may write.
    Unknown,
    /// As `No`, but some call was judged by its name, such as `client.describe_volumes`.
    Unlikely,
    /// Every call that check mode reaches was followed, or is in the library as harmless.
    No,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub kind: GapKind,
    /// A noun phrase: "the command `frobnicate`, whose effect is not known".
    pub what: String,
    pub place: Place,
    /// Whether check mode comes by here.
    pub in_check_mode: bool,
}

/// Why something was not followed. The earlier kinds are the likelier to hide a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GapKind {
    /// It looks like a write, but nothing confirms that it is one or that it lasts.
    SuspectedWrite,
    /// A call or a command of which nothing is known.
    UndecidedCall,
    /// Code of another collection, which is not installed.
    MissingCollection,
    /// An import that cannot be found, or whose file cannot be parsed.
    MissingCode,
    /// Source that the parser could not read.
    Unparsed,
    /// The analysis stopped here, at one of its limits.
    Limit,
    /// Alternatives or members that were too many to tell apart.
    LostValue,
    /// All the code was followed, but a question about its paths was too hard, such as whether the
    /// two modes report the same `changed`. Or only a service knows the answer.
    OpenQuestion,
    /// No successful result was reached.
    NoResult,
    /// The real run of a module that no rule asks about.
    NotAsked,
    /// The rest of a costly call whose text shows that it only computes.
    Summarised,
    /// A call that is taken to be harmless only because of its name.
    JudgedByName,
}

impl Behaviour {
    /// Whether everything that either mode reaches was followed, or has a name that only reads.
    pub fn is_followed(&self) -> bool {
        let mut gaps = self.gaps.iter();
        gaps.all(|gap| gap.kind == GapKind::JudgedByName)
    }
}
