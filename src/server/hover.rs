//! What the pointer shows over `AnsibleModule(...)`, and over a task.
//!
//! It is plain text. It quotes commands from the user's files, which as Markdown could load images.

use std::path::Path;

use serde_json::{Value, json};

use super::checker::Checker;
use super::language::Language;
use super::protocol::{Position, Range};
use crate::analysis::Analyser;
use crate::audit::{self, Auditor};
use crate::behaviour::{Behaviour, CheckModeWrites, Named, ReturnsFacts, Support};
use crate::engine::Questions;
use crate::output::facts::word;
use crate::source::{Place, Source};
use crate::text::{listed, one_line};
use crate::workspace::working_folder;

/// The most items of a list that are spelt out.
const MAX_ITEMS: usize = 8;

pub fn at(checker: &Checker, source: &Source, position: Position) -> Option<Value> {
    let (range, lines) = match Language::of(&source.path) {
        Language::Python | Language::PowerShell => module(checker, source, position)?,
        Language::Yaml => task(checker, source, position)?,
        Language::Jinja => return None,
    };
    let lines: Vec<_> = lines.iter().map(|line| one_line(line)).collect();
    Some(json!({"range": range, "contents": {"kind": "plaintext", "value": lines.join("\n")}}))
}

/// The task's rows in `audit`, which has one for each outcome among the plays that reach it.
fn task(checker: &Checker, source: &Source, position: Position) -> Option<(Range, Vec<String>)> {
    // Ansible reads `ansible.cfg` from the folder in which it is started.
    let mut above = source.path.ancestors();
    let folder = above.find(|folder| folder.join("ansible.cfg").is_file());
    let mut setup = audit::Setup::discover(folder.unwrap_or(working_folder())).ok()?;
    let analyser = checker.analyser();
    let named = analyser.workspace.search_folders().iter().cloned();
    setup.search_first(named.chain([source.path.with_file_name("collections")]));
    let analyser = Analyser {
        workspace: &setup.workspace(analyser.workspace.files.clone()),
        ..analyser
    };
    let auditor = Auditor::new(analyser, &setup.inputs);
    let rows = auditor.rows_at(&source.path, position.line.saturating_add(1));
    let mut lines = Vec::new();
    for row in &rows {
        lines.push(format!("Under --check: {}", word(&row.effect)));
        lines.push(row.message.clone());
        lines.extend((row.evidence.last()).map(|step| item(&step.note, Some(&step.place))));
    }
    Some((Range::of(source, rows.first()?.place.span), lines))
}

fn module(checker: &Checker, source: &Source, position: Position) -> Option<(Range, Vec<String>)> {
    let analyser = checker.analyser();
    let selection = analyser
        .workspace
        .select(&[source.path.to_path_buf()])
        .ok()?;
    let module = selection.groups.first()?.modules.first()?;
    let behaviour = analyser.with_module(module, |unit| unit.analyse(Questions::WHOLE_RUN));
    let behaviour = behaviour.ok()?;
    // Where a helper constructs the module, this is the call of that helper.
    let steps = &behaviour.check_mode.declared;
    let construction = steps.iter().rfind(|step| step.place.path == source.path)?;
    let range = Range::of(source, construction.place.span);
    let mut lines = vec![module.name.clone(), String::new()];
    lines.extend(returns(&behaviour));
    lines.extend(in_check_mode(&behaviour));
    range.contains(position).then_some((range, lines))
}

fn returns(behaviour: &Behaviour) -> Vec<String> {
    let names = |keys: &[Named]| match keys {
        [] => "nothing".to_owned(),
        keys => listed(&keys.iter().map(|key| &key.name).collect::<Vec<_>>()),
    };
    let facts = match (&behaviour.facts, behaviour.returns_facts) {
        (Some(facts), _) => {
            let options: Vec<_> = facts.shaping.iter().map(|by| &by.option).collect();
            match options[..] {
                [] => names(&facts.keys),
                _ => format!("{}, shaped by {}", names(&facts.keys), listed(&options)),
            }
        }
        (None, ReturnsFacts::No) => "none".to_owned(),
        (None, _) => "unknown".to_owned(),
    };
    let results = match (&behaviour.results[..], behaviour.returns_facts) {
        ([], ReturnsFacts::Unknown) => "unknown".to_owned(),
        ([], ReturnsFacts::Yes) => "only facts".to_owned(),
        (results, _) => names(results),
    };
    vec![format!("Returns: {results}"), format!("Facts: {facts}")]
}

fn in_check_mode(behaviour: &Behaviour) -> Vec<String> {
    let gaps = behaviour.gaps.iter().filter(|gap| gap.in_check_mode);
    let gaps = gaps.map(|gap| item(&gap.what, Some(&gap.place))).collect();
    let (answer, mut items): (_, Vec<_>) = match behaviour.check_mode_writes {
        _ if behaviour.check_mode.support == Support::Unsupported => {
            let answer = "Ansible skips it, as it lacks `supports_check_mode=True`";
            return vec![format!("In check mode: {answer}")];
        }
        Some(CheckModeWrites::Yes) => {
            let writes = behaviour.writes.iter().filter(|write| write.in_check_mode);
            let writes = writes.map(|w| item(&w.action, w.trail.last().map(|step| &step.place)));
            ("it changes its target", writes.collect())
        }
        Some(CheckModeWrites::No) => ("it changes nothing", Vec::new()),
        Some(CheckModeWrites::Unlikely) => ("it changes nothing, if these names are true", gaps),
        Some(CheckModeWrites::Unknown) | None => ("unknown; factlint could not follow", gaps),
    };
    if items.len() > MAX_ITEMS {
        let more = items.drain(MAX_ITEMS..).count();
        items.push(format!("- and {more} more"));
    }
    let mut lines = vec![format!("In check mode: {answer}")];
    lines.append(&mut items);
    let crashes = behaviour.crashes.iter();
    lines.extend(crashes.map(|crash| format!("It crashes there: it {}", crash.fault)));
    if !behaviour.wrong_changed.is_empty() {
        lines.push("It reports another `changed` there than a real run would".to_owned());
    }
    lines
}

fn item(what: &str, place: Option<&Place>) -> String {
    match place {
        Some(place) => format!("- {what} ({}:{})", name(&place.path), place.start.line),
        None => format!("- {what}"),
    }
}

fn name(path: &Path) -> impl std::fmt::Display {
    path.file_name().unwrap_or_default().display()
}
