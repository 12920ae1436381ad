//! The safe fixes of findings about a module: its `attributes`, and `supports_check_mode`.

mod promises;

use ruff_python_ast::{AnyNodeRef, Expr};

use crate::behaviour::{Behaviour, CheckModeWrites, GapKind, ReturnsFacts, Support};
use crate::checks::{Case, Suffix};
use crate::diagnostics::{Edit, Finding};
use crate::rewrite::docs::{edit_documentation, set_support};
use crate::rewrite::python::{Python, range};
use crate::rewrite::text::{differences, edit, edited, with_line_feeds};
use crate::workspace::Action;

const FLAG: &str = "supports_check_mode";

/// `AnsibleModule` takes the flag as its eighth argument.
const ARGUMENTS_BEFORE_FLAG: usize = 7;

/// The edits that cure a finding, or none where no fix is safe.
pub fn of(finding: &Finding, case: &Case) -> Vec<Edit> {
    let fixed = match &*finding.rule {
        "check-mode-required" => declared(case),
        "check-mode-docs" => declared(case).or_else(|| check_mode_documented(case)),
        "facts-undocumented" if finding.subjects == ["attributes.facts"] => facts_documented(case),
        "diff-mode-docs" => promises::diff_mode_documented(case),
        "result-undocumented" => promises::results_documented(finding, case),
        _ => None,
    };
    let fixed = fixed.filter(|_| case.is_own(&finding.place));
    fixed.map_or_else(Vec::new, |text| differences(&case.source.text, &text))
}

/// The text with check mode declared, for a module that provably only reads.
fn declared(case: &Case) -> Option<String> {
    let behaviour = case.behaviour;
    let is_safe = case.suffix() != Suffix::None
        && behaviour.check_mode.support == Support::Unsupported
        && matches!(case.module.action, Action::Normal)
        && behaviour.writes.is_empty()
        && is_sound_in_check_mode(behaviour);
    let construction = &behaviour
        .check_mode
        .declared
        .last()
        .filter(|_| is_safe)?
        .place;
    let python = Python::parse(&case.source.text)
        .ok()
        .filter(|_| case.is_own(construction))?;
    let calls = python.find(|node| node.is_expr_call() && range(node) == construction.span.range());
    let AnyNodeRef::ExprCall(call) = calls.first()?.node else {
        return None;
    };
    let arguments = &call.arguments;
    let may_hide_flag = arguments.args.len() >= ARGUMENTS_BEFORE_FLAG
        || arguments.args.iter().any(Expr::is_starred_expr)
        || arguments
            .keywords
            .iter()
            .any(|keyword| keyword.arg.is_none());
    let edits = match arguments.find_keyword(FLAG) {
        Some(flag) if flag.value.is_boolean_literal_expr() => {
            vec![edit(range(&flag.value), "True")]
        }
        None if !may_hide_flag => python.with_argument(call, &format!("{FLAG}=True")),
        _ => return None,
    };
    let text = with_line_feeds(&edited(python.text, edits).ok()?);
    let support = case.docs.field(&["attributes", "check_mode", "support"]);
    match support.is_some_and(|support| support.node.text() == Some("none")) {
        true => documented(case, &text, "check_mode", "full"),
        false => Some(text),
    }
}

/// `Unlikely` is not enough: it rests on names, and `client.get_token()` may well create one.
fn is_sound_in_check_mode(behaviour: &Behaviour) -> bool {
    behaviour.check_mode_writes == Some(CheckModeWrites::No)
        && behaviour.wrong_changed.is_empty()
        && behaviour.crashes.is_empty()
        && (behaviour.gaps.iter()).all(|gap| gap.kind != GapKind::OpenQuestion)
}

fn check_mode_documented(case: &Case) -> Option<String> {
    let behaviour = case.behaviour;
    let support = match behaviour.check_mode.support {
        Support::Unsupported => "none",
        Support::Supported if is_sound_in_check_mode(behaviour) => "full",
        _ => return None,
    };
    documented(
        case,
        &with_line_feeds(&case.source.text),
        "check_mode",
        support,
    )
}

fn facts_documented(case: &Case) -> Option<String> {
    let support = match case.behaviour.returns_facts {
        ReturnsFacts::Yes => "full",
        ReturnsFacts::No => "none",
        ReturnsFacts::Unknown => return None,
    };
    documented(case, &with_line_feeds(&case.source.text), "facts", support)
}

/// A fix stays within the module's own file, so never changes a fragment that others share.
fn documented(case: &Case, text: &str, attribute: &str, support: &str) -> Option<String> {
    let path = &case.docs.documentation()?.source().path;
    let change = |yaml: &mut _| set_support(yaml, attribute, support);
    (*path == case.source.path).then(|| edit_documentation(path, text, change).ok())?
}
