//! JUnit XML, which Azure Pipelines and most other CI systems show as tests.

use quick_xml::escape::escape;

use super::{Listing, concise, location};
use crate::finding::Finding;
use crate::wording::one_line;
use crate::workspace::shown;

/// A finding below `--fail-on` is a skipped test, so that it shows without failing the build.
pub fn render(listing: &Listing) -> String {
    let findings = listing.findings.iter();
    let failures = findings
        .clone()
        .filter(|found| listing.fails_on(found))
        .count();
    let mut cases: Vec<_> = findings.map(|found| case(listing, found)).collect();
    let skipped = cases.len() - failures;
    // A report without any test is taken for a broken one.
    if cases.is_empty() {
        cases.push("    <testcase classname=\"factlint\" name=\"check\"/>\n".to_owned());
    }
    let counts = format!(
        r#"name="factlint" tests="{}" failures="{failures}" errors="0""#,
        cases.len()
    );
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
         <testsuite {counts} skipped=\"{skipped}\">\n{}  </testsuite>\n</testsuites>\n",
        cases.concat()
    )
}

fn case(listing: &Listing, finding: &Finding) -> String {
    let owner = finding.module.clone();
    let owner = text(&owner.unwrap_or_else(|| shown(&finding.place.path)));
    let name = text(&format!("{} at {}", finding.rule, location(&finding.place)));
    let outcome = if listing.fails_on(finding) {
        "failure"
    } else {
        "skipped"
    };
    let steps = finding.evidence.iter();
    let steps = steps.map(|step| format!("  {}: {}", location(&step.place), step.note));
    let lines = [concise::line(finding)].into_iter().chain(steps);
    let lines: Vec<_> = lines
        .chain([finding.help.clone()])
        .map(|line| text(&line))
        .collect();
    format!(
        "    <testcase classname=\"{owner}\" name=\"{name}\">\n      \
         <{outcome} message=\"{}\">{}</{outcome}>\n    </testcase>\n",
        text(&finding.message),
        lines.join("\n")
    )
}

/// XML has no way to write most control characters.
fn text(raw: &str) -> String {
    escape(one_line(raw)).into_owned()
}
