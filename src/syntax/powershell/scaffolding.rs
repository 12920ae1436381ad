//! What a function puts up and takes down in a `finally` does not outlive the run.

use std::collections::BTreeSet;

use super::survey::Survey;
use super::tree::Node;
use crate::source::Span;

const PUTS_UP: [&str; 4] = ["new", "create", "register", "mount"];
const TAKES_DOWN: [&str; 4] = ["remove", "delete", "unregister", "dismount"];

struct Call<'a> {
    verb: &'static str,
    noun: &'a str,
    is_final: bool,
    span: Span,
}

/// The commands and method calls of a function or script that deal with such a thing.
pub fn of<'a>(owner: &Node<'a>, survey: &Survey<'a>) -> Vec<Span> {
    let calls = calls(owner, survey);
    let is_undoing = |call: &&Call| call.is_final && TAKES_DOWN.contains(&call.verb);
    let undone: BTreeSet<_> = calls
        .iter()
        .filter(is_undoing)
        .map(|call| call.noun)
        .collect();
    // A method's name may say more, as `RegisterTaskDefinition` beside `DeleteTask` does.
    let thing = |call: &Call| undone.iter().rfind(|&&noun| call.noun.starts_with(noun));
    let made = calls.iter().filter(|call| PUTS_UP.contains(&call.verb));
    let passing: BTreeSet<_> = made.filter_map(thing).collect();
    let is_passing = |call: &&Call| thing(call).is_some_and(|thing| passing.contains(thing));
    calls
        .iter()
        .filter(is_passing)
        .map(|call| call.span)
        .collect()
}

fn calls<'a>(owner: &Node<'a>, survey: &Survey<'a>) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    let mut pending: Vec<_> = owner.children.iter().map(|child| (child, false)).collect();
    while let Some((node, is_final)) = pending.pop() {
        if let ("command", [name, ..]) | ("invokation_expression", [_, name, ..]) =
            (node.kind, node.children)
        {
            let (name, span) = (survey.word(name), node.span);
            let verbs = PUTS_UP.into_iter().chain(TAKES_DOWN).chain(["start"]);
            calls.extend(verbs.filter_map(|verb| {
                let noun = name.strip_prefix(verb)?;
                // A file says by its path whether it is temporary.
                let is_telling = !noun.is_empty() && noun != "-item";
                is_telling.then_some(Call {
                    verb,
                    noun,
                    is_final,
                    span,
                })
            }));
        }
        let is_final = is_final || node.kind == "finally_clause";
        if node.kind != "function_statement" {
            pending.extend(node.children.iter().map(|child| (child, is_final)));
        }
    }
    calls
}
