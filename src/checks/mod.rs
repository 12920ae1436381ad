//! Rules about one module. Each judges its behaviour and documentation, and words a finding.
//!
//! A rule that is only a condition needs no file here: it is data under `rules/guidelines`.

pub mod ansiblerun;
mod case;
mod changed_not_reported;
pub mod check_mode_changed;
mod check_mode_crash;
mod check_mode_docs;
mod check_mode_mutation;
mod condition;
mod diff_mode_docs;
mod facts_extra_results;
mod facts_generic_key;
mod facts_key_clash;
mod facts_undocumented;
pub mod fresh_host_check;
mod guideline;
mod info_as_state;
mod info_without_suffix;
pub mod injected_fact;
mod kinds;
pub mod not_a_fact;
pub mod not_analysed;
mod option_unknown;
mod option_unused;
mod read_only_changes;
mod result_never_returned;
mod result_undocumented;
mod shaping;
pub mod skipped_register;
mod task;
pub mod task_writes_in_check;
pub mod unread_content;

pub use case::{Case, Suffix, is_common_result};
pub use condition::Condition;
pub use guideline::Guideline;
pub use kinds::{family_of, kind_of, name_in};

use crate::diagnostics::Finding;
use crate::engine::Questions;

/// Gives a finding for each fault that could be accepted or fixed by itself. Those that are left
/// in the end are merged into one for the module.
pub type Check = fn(&Case) -> Vec<Finding>;

pub const NOT_ANALYSED: &str = "not-analysed";
pub const UNREADABLE_FILE: &str = "unreadable-file";
pub const UNUSED_IGNORE: &str = "unused-ignore";

/// The module rule of that name, if it is written in Rust.
pub fn coded(rule: &str) -> Option<Check> {
    Some(match rule {
        check_mode_changed::RULE => check_mode_changed::check,
        check_mode_crash::RULE => check_mode_crash::check,
        check_mode_docs::RULE => check_mode_docs::check,
        check_mode_mutation::RULE => check_mode_mutation::check,
        facts_extra_results::RULE => facts_extra_results::check,
        facts_generic_key::RULE => facts_generic_key::check,
        facts_key_clash::RULE => facts_key_clash::check,
        facts_undocumented::RULE => facts_undocumented::check,
        info_as_state::RULE => info_as_state::check,
        info_without_suffix::RULE => info_without_suffix::check,
        NOT_ANALYSED => not_analysed::check,
        read_only_changes::RULE => read_only_changes::check,
        changed_not_reported::RULE => changed_not_reported::check,
        diff_mode_docs::RULE => diff_mode_docs::check,
        option_unknown::RULE => option_unknown::check,
        option_unused::RULE => option_unused::check,
        result_never_returned::RULE => result_never_returned::check,
        result_undocumented::RULE => result_undocumented::check,
        _ => return None,
    })
}

/// What a coded rule asks that the engine would otherwise leave out.
pub fn questions(rule: &str) -> Questions {
    match rule {
        changed_not_reported::RULE => Questions::UNREPORTED_WRITES,
        option_unused::RULE => Questions::UNREAD_OPTIONS,
        result_never_returned::RULE => Questions::LACKING_RESULTS,
        info_without_suffix::RULE => Questions::CLAIMS,
        diff_mode_docs::RULE | option_unknown::RULE | result_undocumented::RULE => {
            Questions::WHOLE_RUN
        }
        _ => Questions::default(),
    }
}
