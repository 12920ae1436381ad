//! `factlint facts`: list the modules that return facts, and of what kind.

use std::process::ExitCode;

use anyhow::Result;

use super::progress::Progress;
use super::project::ProjectArgs;
use super::{notice, print};
use crate::behaviour::ReturnsFacts;
use crate::engine::Questions;
use crate::output::facts::{self, Row};
use crate::text::{counted, one_line};
use crate::workspace::shown;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,

    /// List every module, with what the analysis could not follow
    #[arg(long)]
    all: bool,

    /// How the list is written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "full")]
    Table,
    Json,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let project = args.project.open()?;
    let mut selection = project.workspace.select(&project.paths)?;
    selection.retain(|path| !project.policy.excluded.contains(path));
    let questions = if args.all {
        Questions::UNREAD_OPTIONS
    } else {
        Questions::default()
    };
    let survey = project
        .analyser()
        .survey(&selection.groups, &Progress::start(), |unit| {
            let row = if args.all { Row::in_full } else { Row::of };
            row(unit.module, &unit.analyse(questions))
        });

    let mut unreadable = selection.unreadable;
    unreadable.extend(survey.unreadable);
    let mut rows = Vec::new();
    for (module, row) in survey.modules {
        rows.push(row.unwrap_or_else(|fault| {
            let row = Row::unreadable(&module, &fault);
            unreadable.push(fault);
            row
        }));
    }
    for fault in unreadable {
        let (path, line) = (shown(&fault.place.path), fault.place.start.line);
        notice(&one_line(&format!(
            "warning: cannot read {path}:{line}: {}",
            fault.cause
        )));
    }
    rows.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));

    let count = |answer| {
        rows.iter()
            .filter(|row| row.returns_facts == answer)
            .count()
    };
    let summary = match (
        rows.len(),
        count(ReturnsFacts::Yes),
        count(ReturnsFacts::Unknown),
    ) {
        (0, ..) => format!("Found no modules in {}.", project.shown_paths()),
        (all, yes, 0) => format!("Facts come from {yes} of {}.", counted(all, "module")),
        (all, yes, unknown) => format!(
            "Facts come from {yes} of {}. For {unknown} the analysis cannot tell{}.",
            counted(all, "module"),
            if args.all { "" } else { "; `--all` says why" }
        ),
    };
    rows.retain(|row| args.all || row.returns_facts == ReturnsFacts::Yes);
    print(&match args.format {
        Format::Table => facts::table(&rows, args.all),
        Format::Json => facts::json(&rows)?,
    })?;
    notice(&summary);
    Ok(ExitCode::SUCCESS)
}
