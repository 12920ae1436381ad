//! `check --fix` and `check --diff`.

use anyhow::Result;

use super::{notice, print};
use crate::finding::Finding;
use crate::rewrite::apply::Fixes;
use crate::wording::{counted, one_line};
use crate::workspace::working_folder;

pub fn show(findings: &[Finding]) -> Result<()> {
    let fixes = plan(findings);
    print(&fixes.changes.diff(working_folder()))?;
    let left = match findings.len() - fixes.count {
        0 => String::new(),
        left => format!(", and leave {left}"),
    };
    notice(&format!("Would fix {}{left}.", extent(&fixes)));
    Ok(())
}

/// Gives whether any file was changed.
pub fn apply(findings: &[Finding]) -> Result<bool> {
    let fixes = plan(findings);
    if fixes.count > 0 {
        fixes.changes.write()?;
        notice(&format!("Fixed {}.", extent(&fixes)));
    }
    Ok(fixes.count > 0)
}

fn plan(findings: &[Finding]) -> Fixes {
    let fixes = Fixes::of(findings);
    for refusal in &fixes.refused {
        notice(&one_line(&format!("warning: {refusal:#}")));
    }
    fixes
}

fn extent(fixes: &Fixes) -> String {
    let files = fixes.changes.paths().count();
    format!(
        "{} in {}",
        counted(fixes.count, "finding"),
        counted(files, "file")
    )
}
