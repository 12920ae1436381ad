//! The audit for scripts. Fields may be added, but none changes within a version.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::audit::{Audit, Effect, Row, Setup};
use crate::workspace::{NotedLine, shown};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    tasks: Vec<Task<'a>>,
    summary: BTreeMap<Effect, usize>,
    sources: Sources<'a>,
}

#[derive(Serialize)]
struct Task<'a> {
    task: &'a str,
    path: String,
    line: u32,
    module: Option<&'a str>,
    effect: Effect,
    certain: bool,
    message: &'a str,
    evidence: Vec<NotedLine<'a>>,
}

#[derive(Serialize)]
struct Sources<'a> {
    config: Option<String>,
    ansible_core: Option<String>,
    collections: Vec<String>,
    inventories: Vec<String>,
    not_seen: Vec<NotSeen<'a>>,
}

#[derive(Serialize)]
struct NotSeen<'a> {
    path: String,
    why: &'a str,
}

pub fn render(audit: &Audit, setup: &Setup) -> Result<String> {
    let all = |paths: &[PathBuf]| paths.iter().map(|path| shown(path)).collect();
    let not_seen = audit.unseen.iter().map(|unseen| NotSeen {
        path: shown(&unseen.path),
        why: &unseen.why,
    });
    let document = Document {
        version: 1,
        tasks: audit.rows.iter().map(task).collect(),
        summary: Effect::ALL
            .map(|effect| (effect, audit.with_effect(effect).count()))
            .into(),
        sources: Sources {
            config: setup.config.as_deref().map(shown),
            ansible_core: setup.core.as_deref().map(shown),
            collections: all(&setup.collection_folders),
            inventories: all(&setup.inputs.inventories),
            not_seen: not_seen.collect(),
        },
    };
    Ok(serde_json::to_string_pretty(&document)? + "\n")
}

fn task(row: &Row) -> Task<'_> {
    let evidence = row
        .evidence
        .iter()
        .map(|step| NotedLine::new(&step.place, &step.note));
    Task {
        task: &row.task,
        path: shown(&row.place.path),
        line: row.place.start.line,
        module: row.module.as_deref(),
        effect: row.effect,
        certain: !row.is_uncertain && row.effect != Effect::Unknown,
        message: &row.message,
        evidence: evidence.collect(),
    }
}
