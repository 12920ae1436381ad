//! `factlint rules`: list the rules, or explain one.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::print;
use super::project::resolved;
use crate::output::rules;
use crate::policy::{Policy, config};
use crate::workspace::working_folder;

#[derive(clap::Args)]
pub struct Args {
    /// The rule to explain
    name: Option<String>,

    /// How the text is written
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Show the levels of this profile
    #[arg(long)]
    profile: Option<String>,

    /// Use this file in place of the nearest .factlint.yml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Full,
    Json,
    Markdown,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let config = args.config.as_deref().map(resolved);
    let mut policy = Policy::load(
        config
            .or_else(|| config::nearest(working_folder()))
            .as_deref(),
    )?;
    if let Some(profile) = &args.profile {
        policy.choose_profile(profile)?;
    }
    let book = &policy.rulebook;
    let mut chosen: BTreeMap<_, _> = book.rules.iter().collect();
    if let Some(name) = &args.name {
        chosen.retain(|own, _| *own == name);
        ensure!(!chosen.is_empty(), book.unknown_rule(name));
    }
    print(&match (args.format, &args.name) {
        (Format::Full, None) => rules::list(&policy),
        (Format::Full, Some(name)) => rules::explain(book, name, &book.rules[name]),
        (Format::Json, _) => rules::json(&policy, &chosen)?,
        (Format::Markdown, _) => rules::markdown(book, &chosen),
    })?;
    Ok(ExitCode::SUCCESS)
}
