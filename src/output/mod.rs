//! One file a format. Each is a function of the same findings, and never knows how they were reached.

mod concise;
pub mod facts;
mod json;
mod table;

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::finding::{Finding, Severity};
use crate::policy::Rulebook;
use crate::wording::counted;
use crate::workspace::Files;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The source, the evidence and what to do
    #[default]
    Full,
    /// path:line:column: rule: message
    Concise,
    Json,
}

pub struct Listing<'a> {
    pub findings: &'a [Finding],
    /// How many were checked.
    pub modules: usize,
    /// How many findings a baseline or `--since` hides.
    pub known: usize,
    /// Whether the exit status will be 1.
    pub fails: bool,
    pub rulebook: &'a Rulebook,
    pub files: &'a dyn Files,
    /// Where the paths of code hosts count from.
    pub repository: &'a Path,
}

impl Format {
    pub fn render(self, listing: &Listing, _colour: bool) -> Result<String> {
        Ok(match self {
            Self::Full | Self::Concise => concise::render(listing),
            Self::Json => json::render(listing)?,
        })
    }
}

impl Listing<'_> {
    fn count(&self, severity: Severity) -> usize {
        let findings = self.findings.iter();
        findings.filter(|found| found.severity == severity).count()
    }

    pub fn summary(&self) -> String {
        let found = match (self.count(Severity::Error), self.count(Severity::Warning)) {
            (0, 0) if self.known > 0 => "nothing new".to_owned(),
            (0, 0) => "no findings".to_owned(),
            (errors, warnings) => {
                format!(
                    "{}, {}",
                    counted(errors, "error"),
                    counted(warnings, "warning")
                )
            }
        };
        let known = match self.known {
            0 => String::new(),
            known => format!(" ({} not shown)", counted(known, "earlier finding")),
        };
        format!(
            "Checked {}: {found}{known}.",
            counted(self.modules, "module")
        )
    }
}

fn pretty(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}
