//! What a module does, as plain data with evidence. The engine produces it and rules judge it.

use serde::{Deserialize, Serialize};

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
    /// The argument spec's top-level options, sorted.
    pub options: Vec<Named>,
    /// The top-level keys of successful results other than `ansible_facts`, sorted. `*` stands for
    /// names made from data.
    pub results: Vec<Named>,
    /// The successful exits, each at the outermost call that lies in the module's own code.
    pub exits: Vec<Place>,
    /// The changes to the target that the analysis is sure of. Those in check mode come first.
    pub writes: Vec<Write>,
    /// Evidence that some successful run reports a truthy `changed`.
    pub reports_changed: Option<Trail>,
    pub wrong_changed: Vec<WrongChanged>,
    pub crashes: Vec<Crash>,
    /// Choices of an option under which a module that otherwise changes things only reads.
    pub reading_choices: Vec<ReadingChoice>,
    /// What could not be followed. Without gaps and writes, the module provably only reads.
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
    /// A like write of the same module that check mode does skip.
    pub guarded_sibling: Option<Place>,
}

#[derive(Clone, Debug)]
pub struct WrongChanged {
    /// What check mode reports where the real run reports the opposite.
    pub check_mode_reports: bool,
    pub when: Vec<String>,
    pub trail: Trail,
}

#[derive(Clone, Debug)]
pub struct Crash {
    /// Completes "in check mode the module ...": "reads `size`, which only the real run sets".
    pub fault: String,
    pub when: Vec<String>,
    pub trail: Trail,
}

#[derive(Clone, Debug)]
pub struct ReadingChoice {
    pub option: String,
    pub choice: String,
    /// The option's declaration.
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// A noun phrase: "the command `frobnicate`, whose effect is not known".
    pub what: String,
    pub place: Place,
}
