//! One line a finding, as compilers write them.

use super::Listing;
use crate::finding::Finding;
use crate::wording::one_line;
use crate::workspace::shown;

pub fn render(listing: &Listing) -> String {
    let lines = listing.findings.iter().map(|found| line(found) + "\n");
    lines.collect()
}

pub fn line(finding: &Finding) -> String {
    let at = finding.place.start;
    one_line(&format!(
        "{}:{}:{}: {}: {}",
        shown(&finding.place.path),
        at.line,
        at.column,
        finding.rule,
        finding.message
    ))
}
