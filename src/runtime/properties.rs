//! What must hold of every record, however it was cut, wrapped or damaged.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::read;
use super::run::Mode;
use super::show::Style;
use super::verdict::{Judged, Reading, Verdict, overall};

/// Each recorded file's name and text.
static RECORDS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let testdata = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata");
    let files = ["runs/records", "terraform"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(testdata.join(folder)).unwrap());
    let mut records: Vec<_> = files
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file() && !path.ends_with("README.md"))
        .map(|path| {
            (
                path.file_name().unwrap().to_string_lossy().into_owned(),
                fs::read_to_string(path).unwrap(),
            )
        })
        .collect();
    records.sort();
    assert!(records.len() > 100);
    records
});

fn judge(bytes: &[u8]) -> Option<Vec<Judged>> {
    let runs = read::input(bytes, "record").ok()?;
    Some(
        runs.into_iter()
            .map(|run| Judged::new(run, &Reading::default()))
            .collect(),
    )
}

/// Everything that a verdict rests on.
fn meaning(bytes: &[u8]) -> Vec<(Verdict, Mode, Vec<String>)> {
    let runs = judge(bytes).unwrap_or_default().into_iter();
    let tasks = |judged: &Judged| {
        let tasks = judged.run.tasks.iter();
        tasks
            .map(|task| {
                format!(
                    "{} {} {:?} {}",
                    task.host, task.name, task.status, task.changed
                )
            })
            .collect()
    };
    runs.map(|judged| (judged.verdict, judged.run.mode, tasks(&judged)))
        .collect()
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines()
        .enumerate()
        .map(|(number, line)| change(number, line) + "\n")
        .collect()
}

/// Where the last thing that a run needs ends: its recap, its closing brace or Terraform's word.
fn end_of_substance(name: &str, text: &str) -> usize {
    let closings: &[&str] = if name.contains(".apply.") {
        &["Apply complete!", "\"operation\":\"apply\""]
    } else if name.contains(".json.")
        || name.contains(".json-")
        || name.starts_with("state")
        || name.starts_with("plan")
    {
        &["}"]
    } else {
        &["ignored=", "playbook_on_stats", "\"stats\""]
    };
    closings
        .iter()
        .filter_map(|closing| Some(text.rfind(closing)? + closing.len()))
        .max()
        .unwrap_or(0)
}

#[test]
fn a_record_cut_at_any_line_is_incomplete() {
    let mut cuts = 0;
    // Two runs cut between them are one whole run, and a forged recap can only be told by what follows.
    for (name, text) in RECORDS
        .iter()
        .filter(|(name, _)| !name.starts_with("two_runs") && !name.starts_with("forged"))
    {
        let end = end_of_substance(name, text);
        for (cut, _) in text[..end].match_indices('\n') {
            let head = &text[..=cut];
            let Some(runs) = judge(head.as_bytes()) else {
                continue;
            };
            // Until its result follows, a task's error cannot be told from one of Ansible's own.
            let may_be_error = head.contains("ERROR") || head.contains("no hosts matched");
            let verdict = overall(&runs);
            assert!(
                verdict == Verdict::Incomplete || (verdict == Verdict::Error && may_be_error),
                "{name} cut after {} lines is {verdict:?}",
                head.lines().count()
            );
            cuts += 1;
        }
    }
    assert!(cuts > 3000, "only {cuts} cuts were read");
}

#[test]
fn a_record_means_the_same_however_it_was_kept() {
    let prefixes: [fn(usize) -> String; 7] = [
        |line| format!("2026-03-04T05:06:{:02}.1234567Z ", line % 60),
        |line| format!("2026-03-04T05:06:07.{line}+01:00 "),
        |line| format!("[2026-03-04T05:06:{:02}.123Z] ", line % 60),
        |line| format!("05:06:{:02}  ", line % 60),
        |line| format!("2026-03-04T05:06:07.{line:06}Z 01O "),
        |line| format!("2026-03-04T05:06:07.{line:09}Z stdout F "),
        |line| format!("[pod/deploy-7f9/main] 2026-03-04T05:06:07.{line:09}Z "),
    ];
    for (name, text) in RECORDS.iter() {
        let utf16: Vec<u8> = format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let mut forms = vec![
            utf16,
            format!("\u{feff}{text}").into_bytes(),
            text.trim_end().into(),
        ];
        forms.extend(
            prefixes
                .map(|prefix| each_line(text, |number, line| prefix(number) + line).into_bytes()),
        );
        let expected = meaning(text.as_bytes());
        assert!(!expected.is_empty(), "{name} is not read");
        for (number, form) in forms.iter().enumerate() {
            assert_eq!(meaning(form), expected, "{name} in form {number}");
        }
    }
}

#[test]
fn text_with_any_fixed_label_means_the_same() {
    let labels: [fn(usize) -> String; 3] = [
        |_| "deploy-1  | ".to_owned(),
        |_| "    amazon-ebs.base: ".to_owned(),
        |line| {
            format!(
                "Mar 04 05:06:{:02} build ansible-playbook[812]: ",
                line % 60
            )
        },
    ];
    let whole = RECORDS
        .iter()
        .filter(|(name, text)| name.contains(".text") && text.contains("PLAY RECAP"));
    for (name, text) in whole {
        for label in labels {
            let labelled = each_line(text, |number, line| label(number) + line);
            assert_eq!(
                meaning(labelled.as_bytes()),
                meaning(text.as_bytes()),
                "{name} after {:?}",
                label(0)
            );
        }
    }
}

const NOISE: [&str; 8] = [
    "##[group]Run the playbook",
    "Warning: Permanently added 'web1' (ED25519) to the list of known hosts.",
    "[WARNING]: Platform linux on host web1 is using the discovered Python interpreter",
    "{\"level\":\"info\",\"msg\":\"reconciling\"}",
    "I0304 05:06:07.123456       1 controller.go:42] still waiting",
    "+ echo done",
    "ok",
    "",
];

const FRAGMENTS: [&str; 24] = [
    "\n",
    "\r",
    " ",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    "\"",
    "\\",
    "é",
    "\u{1b}[",
    "\u{1b}]0;",
    "\u{9b}",
    "***",
    " => ",
    " (item=",
    "\nPLAY RECAP ***\n",
    "\nTASK [",
    "\n[ERROR]: ",
    "\n...ignoring\n",
    "99999999999",
    "\\u001b[2J\\ud800",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn other_programs_lines_change_nothing(record: Index, noise: Vec<(Index, Index)>) {
        // A line inside a task's name would become part of it.
        let records: Vec<_> = RECORDS.iter().filter(|(name, _)| !name.starts_with("forged") && !name.contains("no-color")).collect();
        let (name, text) = record.get(&records);
        let mut lines: Vec<_> = text.lines().collect();
        for (place, line) in noise.iter().take(12) {
            lines.insert(place.index(lines.len() + 1), *line.get(&NOISE));
        }
        prop_assert_eq!(meaning((lines.join("\n") + "\n").as_bytes()), meaning(text.as_bytes()), "{}", name);
    }

    #[test]
    fn a_record_cut_at_any_byte_is_not_clean(record: Index, cut: Index) {
        let (name, text) = record.get(&RECORDS);
        prop_assume!(!name.starts_with("two_runs"));
        let head = &text.as_bytes()[..cut.index(end_of_substance(name, text).max(1))];
        prop_assert_ne!(judge(head).map(|runs| overall(&runs)), Some(Verdict::Clean), "{}", name);
    }

    #[test]
    fn damage_never_panics_or_lets_an_escape_through(first: Index, second: Index, edits: Vec<(Index, Index, u8)>) {
        let mut bytes = [first, second].map(|record| record.get(&RECORDS).1.as_bytes()).concat();
        for (place, fragment, removed) in edits.iter().take(20) {
            let start = place.index(bytes.len());
            let end = bytes.len().min(start + usize::from(removed % 40));
            bytes.splice(start..end, fragment.get(&FRAGMENTS).bytes());
        }
        let runs = judge(&bytes).unwrap_or_default();
        for style in [Style::Full, Style::Json, Style::Markdown, Style::Junit] {
            let mut out = Vec::new();
            style.verdict(&runs, &mut out).unwrap();
            let out = String::from_utf8(out).unwrap();
            if !matches!(style, Style::Full) {
                let has_escape = out.contains(['\u{1b}', '\u{9b}', '\r']);
                prop_assert!(!has_escape);
            }
        }
    }
}
