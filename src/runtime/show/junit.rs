//! For a CI system's test report: a suite for each run, and a case for each task on each host.

use std::io::{Result, Write};

use super::{Verification, digest};
use crate::runtime::run::{Status, Task};
use crate::runtime::verdict::{Judged, Verdict};
use crate::runtime::words::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Passed,
    Skipped,
    Failure,
    Error,
}

struct Case<'a> {
    class: &'a str,
    name: &'a str,
    mark: Mark,
    message: &'a str,
    body: &'a str,
}

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}

fn suite<'a>(
    name: &str,
    cases: impl Iterator<Item = Case<'a>> + Clone,
    out: &mut impl Write,
) -> Result<()> {
    let marked = |mark| cases.clone().filter(|case| case.mark == mark).count();
    let (failures, errors, skipped) = (
        marked(Mark::Failure),
        marked(Mark::Error),
        marked(Mark::Skipped),
    );
    let (name, tests) = (escaped(name), cases.clone().count());
    writeln!(
        out,
        r#"  <testsuite name="{name}" tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}">"#
    )?;
    for case in cases {
        write!(
            out,
            r#"    <testcase classname="{}" name="{}""#,
            escaped(case.class),
            escaped(case.name)
        )?;
        let element = match case.mark {
            Mark::Passed => {
                writeln!(out, "/>")?;
                continue;
            }
            Mark::Skipped => "skipped",
            Mark::Failure => "failure",
            Mark::Error => "error",
        };
        writeln!(
            out,
            r#"><{element} message="{}">{}</{element}></testcase>"#,
            escaped(case.message),
            escaped(case.body)
        )?;
    }
    writeln!(out, "  </testsuite>")
}

fn document<W: Write>(out: &mut W, suites: impl FnOnce(&mut W) -> Result<()>) -> Result<()> {
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"factlint\">"
    )?;
    suites(out)?;
    writeln!(out, "</testsuites>")
}

fn task_case(task: &Task) -> Case<'_> {
    let (mark, message) = match task.status {
        Status::Failed => (Mark::Error, "failed"),
        Status::Unreachable => (Mark::Error, "unreachable"),
        _ if task.changed && task.counts => (Mark::Failure, "changed"),
        Status::Unpreviewed => (Mark::Skipped, "unpreviewed"),
        Status::Skipped => (Mark::Skipped, "skipped"),
        _ => (Mark::Passed, ""),
    };
    let body = digest::explanation(task)
        .or(task.diff())
        .unwrap_or_default();
    Case {
        class: &task.host,
        name: &task.name,
        mark,
        message,
        body,
    }
}

pub fn verdict(runs: &[Judged], out: &mut impl Write) -> Result<()> {
    document(out, |out| {
        runs.iter().try_for_each(|judged| {
            // The run is a case too, or one that was cut off would be all green.
            let mark = match judged.verdict {
                Verdict::Clean => Mark::Passed,
                verdict if verdict.is_bad() => Mark::Error,
                _ => Mark::Failure,
            };
            let message = format!("{}: {}", judged.verdict.name(), judged.message());
            let caveats = judged.run.caveats.join("\n");
            let whole = std::iter::once(()).map(|()| Case {
                class: "factlint",
                name: "verdict",
                mark,
                message: &message,
                body: &caveats,
            });
            suite(
                &judged.run.source,
                whole.chain(judged.run.tasks.iter().map(task_case)),
                out,
            )
        })
    })
}

pub fn verification(verification: &Verification, out: &mut impl Write) -> Result<()> {
    let names: Vec<_> = verification
        .problems
        .iter()
        .map(|problem| format!("{}: {}", <&str>::from(problem.problem), problem.task))
        .collect();
    let problems = verification
        .problems
        .iter()
        .zip(&names)
        .map(|(problem, name)| Case {
            class: problem.host,
            name,
            mark: Mark::Failure,
            message: &problem.message,
            body: problem.task_path.unwrap_or_default(),
        });
    let failure = verification.failure.as_deref();
    let mark = failure.map_or(Mark::Passed, |_| Mark::Error);
    let whole = std::iter::once(()).map(|()| Case {
        class: "factlint",
        name: "apply",
        mark,
        message: failure.unwrap_or_default(),
        body: "",
    });
    document(out, |out| {
        suite(verification.playbook, whole.chain(problems), out)
    })
}
