//! The engine's limits. They count steps and forks (see `Machine::forks`), never time, so that
//! results repeat. Apart from the two for a whole module, each belongs to one call, loop, value or
//! question.

/// A run that follows everything is given up after this many forks, and made again with summaries.
pub const MODULE_FORKS: u32 = 100_000;

// Summaries, in such a second run. They count forks, and each leaves a gap at its place.

/// A call that only computes is left after this many, and its result taken as unknown.
pub const HELPER_FORKS: u32 = 200;
/// A call with more is not run again for like arguments, if it has no more than these effects.
pub const REPEATED_FORKS: u32 = 100;
pub const REPEATED_EFFECTS: usize = 4;
/// How often a read is run again all the same, for the very same arguments.
pub const REREADS: usize = 2;
/// How often a call is run that does nothing but store what it reads.
pub const RESTORES: usize = 6;
/// One pass stands for the rest of a loop that has only computed after this many, and some for
/// each pass.
pub const LOOP_FORKS: u32 = 200;
pub const CHEAP_PASS: u32 = 6;
pub const LOOP_FORKS_OF_FACTS: u32 = 10_000;
/// What is left of a deep copy after this many is unknown.
pub const COPY_FORKS: u32 = 2_000;
/// So few constants are likely the words of a command, each of which counts.
pub const FEW_NAMES: usize = 8;

// Calls and values. Reaching one of these leaves a gap at its place.

/// Expressions that one call may evaluate. The run goes on after a call that needs more.
pub const CALL_STEPS: u32 = 2_000_000;
/// The same in a run for facts, whose steps cost more and whose calls are never summarised.
pub const CALL_STEPS_OF_FACTS: u32 = 200_000;
/// The most that a finished call counts towards its caller's limit, so that `main` outlasts a few
/// costly helpers.
pub const CHARGED_STEPS: u32 = 25_000;
/// Further down a call counts in full, so that helpers which each call the next twice soon run dry.
pub const CHARGED_IN_FULL_FROM: u32 = 12;
/// The last resort, for a module that has many such calls. The run stops here.
pub const MODULE_STEPS: u32 = 5_000_000;
/// Nodes of conditions that cost as much as one step.
pub const LOGIC_PER_STEP: u32 = 4;
/// Calls inside one another.
pub const CALL_DEPTH: u32 = 48;
/// Calls of one function inside one another, each with other constants among its arguments.
pub const RECURSIONS: usize = 3;
/// Steps for one table at the top of a file or class. The rest of it is unknown.
pub const TABLE_STEPS: u32 = 100_000;
/// Members that one list or dictionary is extended by.
pub const MEMBERS: usize = 5_000;
/// Alternatives of one value that are told apart, and how long a chain of them is followed.
pub const CASES: usize = 256;
pub const CASE_LINKS: u32 = 600;

// Conditions. These decide only how fast a run is, since a blur keeps its exact meaning.

/// Nodes that one operation may visit, and that one test may add to the current paths.
pub const FUEL: u32 = 120;
/// The same where both operands are large, so that little is to be gained.
pub const FUEL_FOR_LARGE: u32 = 24;
pub const GROWTH: u16 = 16;
/// Which option decides a fact is read off the diagram, so a run for facts keeps more of it.
pub const FACTS_FUEL: u32 = 1_920;
pub const FACTS_GROWTH: u16 = 256;

// Values. Past one of these a value is unknown, and so stands for all that it could have been.

/// Passes of a loop over unknown members, and of one inside such a loop. Any deeper one gets one.
pub const PASSES: [usize; 2] = [4, 2];
/// Variables of a function that are kept for a branch that no path enters.
pub const KEPT_VARIABLES: usize = 256;
/// Choices of an option that are spelt out.
pub const SPELT_CHOICES: usize = 128;
/// Links of a chain of plain data that are followed. The older ones are merged into one value.
pub const DATA_LINKS: u32 = 12;
/// The same for a chain of texts and containers.
pub const OBJECT_LINKS: u32 = 24;
/// Links of a chain that are searched for one kind of alternative.
pub const SEARCHED_LINKS: usize = 128;
/// Pairs of alternatives up to which two values are compared pair by pair.
pub const COMPARED_PAIRS: usize = 8;
/// Entries of plain data that an unknown key is compared with: in a run for effects, and for facts.
pub const COMPARED_KEYS: usize = 8;
pub const COMPARED_KEYS_OF_FACTS: usize = 64;
/// Members of a list that an unknown value is compared with.
pub const COMPARED_MEMBERS: usize = 32;
/// Entries with unknown keys that a search tells apart, newest first.
pub const OPEN_ENTRIES: usize = 6;
/// Members that a value picked from a list is told apart among.
pub const PICKED_MEMBERS: usize = 8;
/// Levels of containers that are searched for what a value depends on.
pub const VALUE_DEPTH: u32 = 8;
/// Values that one such search visits in a run for effects.
pub const WALKED: u32 = 40;
/// The same in a run for facts, and how many of them it visits with their exact paths.
pub const WALKED_FOR_FACTS: u32 = 20_000;
pub const WALKED_EXACTLY: u32 = 500;
/// Such searches inside one another.
pub const NESTED_WALKS: u32 = 4;
/// The length of a string that is still built from constants.
pub const TEXT_BYTES: usize = 2_000;
/// Pieces of one command or address, and the ways in which it can be spelt.
pub const PIECES: usize = 400;
pub const SPELLINGS: usize = 32;
/// Past this many optional pieces, a command is spelt without the flags that cannot decide anything.
pub const OPTIONAL_PIECES: usize = 6;
/// The latest addresses that were read, which a POST is compared with.
pub const FETCHES: usize = 6;
/// The latest writes that may have changed what a repeated read gives.
pub const DISTURBANCES: usize = 8;

// Conclusions. A question that is left open at one of these leaves a gap, or no claim.

/// Gates that the solver may visit to show that a path does not exist. Otherwise it may exist.
pub const SMALL_PROOF: u32 = 3_000;
/// The same for whether a fault needs one value of an option.
pub const OPTION_PROOF: u32 = 10_000;
/// The same where a finding rests on the answer.
pub const LARGE_PROOF: u32 = 50_000;
/// Gates and nodes that the search for one example may visit, over all its tries.
pub const SHOWING: u32 = 400_000;
/// Gates that one comparison of the two modes may visit in all.
pub const COMPARISON: u32 = 300_000;
/// The same for whether a wrong report needs one value of an option.
pub const COMPARISON_FOR_OPTION: u32 = 15_000;
/// Disagreements of the two modes that are tried, and turn out to have an excuse.
pub const EXCUSES: usize = 100;
/// Ways to one write, and choices of options for each, that are tried for a missing report.
pub const UNREPORTED_TRIES: usize = 4;
/// Ways to one write that are each a fault of their own.
pub const WAYS: usize = 100;
/// Examples of one finding that are tried and found wanting.
pub const EXAMPLES: usize = 32;
