//! Renaming a variable, or moving code, never changes an answer.

use std::sync::LazyLock;

use serde_json::Value;

use super::generated::{self, Module};
use super::layout::Layout;
use super::{Answer, RULES, USUAL_SEED, answers_after, draw, draw_from};
use crate::project::Project;

const SAMPLES: usize = 200;

static MODULES: LazyLock<Vec<Module>> = LazyLock::new(|| draw(generated::module(), SAMPLES));
static FLAT: LazyLock<Vec<Answer>> = LazyLock::new(|| answers_as(Layout::Flat, &MODULES));

/// The generated modules have writes that no run reaches. Only in a module's own file is such a
/// write a gap, since a helper's may be there for other modules.
fn without_unentered_writes(row: &mut Value) {
    let gaps = row["not_followed"].as_array().unwrap();
    let is_unentered = |gap: &Value| gap.to_string().contains("found no path into");
    if row["check_mode_writes"] == "unknown" && gaps.iter().all(is_unentered) {
        row["check_mode_writes"] = "no".into();
    }
}

fn answers_as(layout: Layout, modules: &[Module]) -> Vec<Answer> {
    let project = Project::collection();
    for (index, module) in modules.iter().enumerate() {
        layout.write(&project, index, module);
    }
    let answers: Vec<_> = answers_after(&project, without_unentered_writes)
        .into_values()
        .collect();
    assert_eq!(answers.len(), modules.len());
    answers
}

/// Drops steps for as long as the layout still changes the answer.
fn smallest(layout: Layout, mut module: Module) -> Module {
    loop {
        let mut simpler: Vec<_> = module.simpler().collect();
        let [flat, laid_out] = [Layout::Flat, layout].map(|layout| answers_as(layout, &simpler));
        match flat.iter().zip(&laid_out).position(|(a, b)| a != b) {
            Some(index) => module = simpler.swap_remove(index),
            None => return module,
        }
    }
}

fn assert_changes_no_answer(layout: Layout) {
    let laid_out = answers_as(layout, &MODULES);
    let differing: Vec<_> = (0..MODULES.len())
        .filter(|&index| FLAT[index] != laid_out[index])
        .collect();
    let Some(&first) = differing.first() else {
        return;
    };
    let module = [smallest(layout, MODULES[first].clone())];
    let shown = [Layout::Flat, layout].map(|layout| {
        let files = layout.files(0, &module[0]).into_iter();
        let files: String = files
            .map(|(path, code)| format!("# {path}\n{code}"))
            .collect();
        let Answer { facts, rules } = &answers_as(layout, &module)[0];
        format!("{files}# {layout:?}: {rules:?} {facts}\n")
    });
    panic!("samples {differing:?} differ:\n{}", shown.join("\n"));
}

/// Under another seed, a rare answer such as a crash may be missing by chance.
#[test]
fn the_usual_samples_get_every_kind_of_answer() {
    let modules = draw_from(USUAL_SEED, generated::module(), SAMPLES);
    let flat = answers_as(Layout::Flat, &modules);
    for rule in RULES.split(',') {
        let is_found = |answer: &&Answer| answer.rules.iter().any(|found| found == rule);
        let count = flat.iter().filter(is_found).count();
        assert_eq!(count == 0, rule == "unreadable-file", "{rule}: {count}");
    }
    assert!(flat.iter().any(|answer| answer.rules.is_empty()));
    for (field, values) in [
        ("returns_facts", &["yes", "no"][..]),
        ("options", &["none", "selects", "shapes"]),
        ("stability", &["stable", "volatile"]),
    ] {
        for value in values {
            let is_given = flat.iter().any(|answer| answer.facts[field] == *value);
            assert!(is_given, "no sample has {field}: {value}");
        }
    }
}

#[test]
fn renaming_variables_changes_no_answer() {
    assert_changes_no_answer(Layout::Renamed);
}

#[test]
fn moving_code_into_functions_changes_no_answer() {
    assert_changes_no_answer(Layout::Functions);
}

#[test]
fn moving_code_into_closures_changes_no_answer() {
    assert_changes_no_answer(Layout::Closures);
}

#[test]
fn moving_code_into_methods_changes_no_answer() {
    assert_changes_no_answer(Layout::Methods);
}

#[test]
fn moving_code_into_a_helper_file_changes_no_answer() {
    assert_changes_no_answer(Layout::HelperFile);
}
