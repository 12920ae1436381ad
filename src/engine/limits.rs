//! The engine's budgets. They count steps, never time, so that results repeat.

/// Expressions evaluated for one module. Past it, what is still open is `unknown`.
pub const STEPS: u32 = 200_000;

/// Nodes of conditions that cost as much as one step.
pub const LOGIC_PER_STEP: u32 = 4;

/// Nodes that one operation on conditions may visit while the module runs, and when it is judged.
pub const LOGIC_FUEL: u32 = 120;
pub const VERDICT_FUEL: u32 = 2_000;

/// Calls inside one another.
pub const CALL_DEPTH: u32 = 48;

/// Alternatives of one value that are told apart, and how deep a chain of them is followed.
pub const CASES: usize = 48;
pub const CASE_LINKS: u32 = 200;

/// Steps that a loop over known members may take before one pass stands for all the rest.
pub const UNROLLED_STEPS: u32 = 4_000;

/// Levels of containers that are searched for what a value depends on.
pub const VALUE_DEPTH: u32 = 8;

/// The length of a string that is still built from constants.
pub const TEXT_BYTES: usize = 2_000;

/// Pieces of one command or address, and the ways in which it can be spelt.
pub const PIECES: usize = 400;
pub const SPELLINGS: usize = 32;

/// Calls that could not be followed and are listed for one module.
pub const GAPS: usize = 20;

/// Nodes that one test may add to the current paths, before an atom stands for it.
pub const PATH_GROWTH: u16 = 16;

/// The latest writes that may have changed what a repeated read gives.
pub const DISTURBANCES: usize = 8;

/// Up to this many steps every call is run. Past them, a call or a loop that only computes gets
/// `HELPER_STEPS`, and a read that costs more is followed once for each kind of question.
pub const SMALL_MODULE: u32 = 2_000;
pub const HELPER_STEPS: u32 = 120;

/// How often a costly read is run again for the very same arguments.
pub const REPEATS: u32 = 2;

/// Nodes visited, after which operations on conditions get a fifth of their fuel.
pub const THRIFTY_FROM: u32 = 4_000;
pub const VERDICT_THRIFTY_FROM: u32 = 10_000;
/// Steps for one table at the top of a file or class. The rest of it is unknown.
pub const TABLE_STEPS: u32 = 3_000;
/// The same for a run for facts, and for its verdict.
pub const FACTS_THRIFTY_FROM: u32 = 30_000;
/// Values that are searched for what one value depends on, in a run for effects.
pub const WALKED: u32 = 40;
/// Paths on which the two modes' reports are compared, where they cannot be compared on all at once.
pub const COMPARED_PATHS: usize = 3;
/// Effects of a costly call that are recorded again when it is not run again.
pub const REPLAYED_EFFECTS: usize = 4;
/// Past this many optional pieces, a command is spelt without the flags that cannot decide anything.
pub const OPTIONAL_PIECES: usize = 6;
/// Nodes visited after that, from which only the latest few alternatives of data are told apart.
pub const FRUGAL_AFTER: u32 = 25_000;
/// Steps for each pass, below which a loop is not cut short.
pub const CHEAP_PASS: u32 = 30;
/// That holds only this many calls down, since results are put together near the top.
pub const FRUGAL_DEPTH: u32 = 4;
/// Paths that are tried as an example of a finding, before it is dropped.
pub const WITNESSES: usize = 4;
/// So few constants are likely the words of a command, each of which counts.
pub const FEW_NAMES: usize = 8;
/// Steps after which a run for facts, too, follows a costly read once for each kind of question.
pub const LARGE_FACTS_MODULE: u32 = 12_000;
/// Nodes visited, after which no more paths are compared.
pub const COMPARISON_WORK: u32 = 12_000;
