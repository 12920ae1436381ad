//! The Markdown for a tracking issue.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{full_of_markup, maintained, written};
use crate::project::Project;

#[test]
fn the_whole_issue() {
    insta::assert_snapshot!(written(&maintained(), "report.md", ""));
}

#[test]
fn with_a_baseline_what_is_new_is_marked_and_what_is_fixed_is_ticked() {
    let project = Project::collection();
    let task = "- ansible.builtin.debug:\n    var: ansible_os_family\n";
    project.write("roles/old/tasks/main.yml", task);
    project.write("roles/mended/tasks/main.yml", task);
    project.run("check --write-baseline base.json");
    project.edit("roles/mended/tasks/main.yml", "ansible_", "ansible_facts.");
    project.write("roles/young/tasks/main.yml", task);

    let issue = written(&project, "report.md", "--baseline base.json");
    let lines = issue.lines();
    let lines = lines.filter(|line| line.starts_with("- [") || line.contains("checked"));
    insta::assert_snapshot!(lines.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_modules_text_stays_text() {
    let issue = written(&full_of_markup(), "report.md", "--profile strict");
    let mut as_code = String::new();
    for event in Parser::new_ext(&issue, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
        match event {
            Event::Html(html) => assert!(
                html.starts_with("<details><summary>1 ")
                    || html.starts_with("<details><summary>2 ")
                    || html.trim() == "</details>",
                "{html}"
            ),
            Event::Text(text) => assert!(!text.contains(['@', '#', '<']), "{text}"),
            Event::Code(code) => as_code += &code,
            Event::InlineHtml(_)
            | Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis) => {
                panic!("{event:?} in {issue}")
            }
            _ => {}
        }
    }
    for text in [super::MARKUP, "A & B *x* [a]", "<b>`x`|_facts"] {
        assert!(as_code.contains(text), "no {text} in {issue}");
    }
}

#[test]
fn a_long_issue_is_shortened_to_fit_and_says_so() {
    let project = Project::collection();
    let task = "- ansible.builtin.debug:\n    var: ansible_os_family\n";
    let add = |files: std::ops::Range<usize>| {
        for number in files {
            let path = format!("roles/web/tasks/{}{number}.yml", "long_".repeat(30));
            project.write(path, task);
        }
        let notice = project.run("report --output report.md").stderr;
        assert!(notice.contains("shortened to fit"), "{notice}");
        let issue = project.read("report.md");
        assert!(issue.chars().count() <= 65_536 && issue.contains("Shortened to fit"));
        (issue.matches("- [ ]").count(), issue)
    };
    // The messages go before any box does.
    assert_eq!(add(0..300).0, 300);
    let (boxes, issue) = add(300..500);
    assert!(boxes > 200 && issue.contains(&format!("And {} more.", 500 - boxes)));
}
