//! Findings for scripts. Fields may be added, but none changes within a version.

use anyhow::Result;
use serde::Serialize;

use super::{Listing, WriteCounts, pretty};
use crate::behaviour::Step;
use crate::diagnostics::{Finding, Severity};
use crate::workspace::{NotedLine, shown};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    findings: Vec<Entry<'a>>,
    summary: Summary,
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'a str,
    severity: Severity,
    module: Option<&'a str>,
    #[serde(flatten)]
    first: Fault<'a>,
    more_faults: Vec<Fault<'a>>,
}

#[derive(Serialize)]
struct Fault<'a> {
    path: String,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    message: &'a str,
    help: &'a str,
    evidence: Vec<NotedLine<'a>>,
    related: Vec<NotedLine<'a>>,
    task: Option<&'a str>,
}

#[derive(Serialize)]
struct Summary {
    modules: usize,
    errors: usize,
    warnings: usize,
    check_mode_writes: WriteCounts,
}

pub fn render(listing: &Listing) -> Result<String> {
    pretty(&Document {
        version: 1,
        findings: listing.findings.iter().map(entry).collect(),
        summary: Summary {
            modules: listing.modules,
            errors: listing.count(Severity::Error),
            warnings: listing.count(Severity::Warning),
            check_mode_writes: listing.check_mode_writes,
        },
    })
}

fn entry(finding: &Finding) -> Entry<'_> {
    Entry {
        rule: &finding.rule,
        severity: finding.severity,
        module: finding.module.as_deref(),
        first: fault(finding),
        more_faults: finding.more.iter().map(fault).collect(),
    }
}

fn fault(finding: &Finding) -> Fault<'_> {
    let place = &finding.place;
    Fault {
        path: shown(&place.path),
        line: place.start.line,
        column: place.start.column,
        end_line: place.end.line,
        end_column: place.end.column,
        message: &finding.message,
        help: &finding.help,
        evidence: finding.evidence.iter().map(evidence).collect(),
        related: finding.asides().map(evidence).collect(),
        task: finding.task.as_deref(),
    }
}

fn evidence(step: &Step) -> NotedLine<'_> {
    NotedLine::new(&step.place, &step.note)
}
