//! `# factlint: ignore[rule-name] the reason`, in any file whose comments begin with `#`.

use std::ops::{Range, RangeInclusive};

use crate::source::{Place, Source, Span};

const MARKER: &str = "factlint:";

#[derive(Clone, Debug)]
pub struct Comment {
    /// From its `#` to the end of the line.
    pub place: Place,
    pub rules: Vec<String>,
    pub reason: String,
    /// The statement that it follows or stands above, with what is indented under that.
    lines: RangeInclusive<u32>,
    /// The last line that it or an earlier comment covers.
    reach: u32,
    /// Whether it comes before any code.
    pub is_in_header: bool,
    pub is_jinja: bool,
    /// What to delete to be rid of it.
    pub extent: Span,
}

impl Comment {
    pub fn covers(&self, place: &Place) -> bool {
        self.lines.contains(&place.start.line)
            || (place.start.line..=place.end.line).contains(&self.place.start.line)
    }
}

/// The positions of those among a file's comments that may cover a place.
pub fn near<T>(comments: &[(Comment, T)], place: &Place) -> Range<usize> {
    let end = comments.partition_point(|(own, _)| own.place.start.line <= place.end.line);
    comments[..end].partition_point(|(own, _)| own.reach < place.start.line)..end
}

pub fn may_have_any(text: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), MARKER.as_bytes()).is_some()
}

pub fn find(source: &Source) -> Vec<Comment> {
    if !may_have_any(&source.text) {
        return Vec::new();
    }
    let lines: Vec<&str> = source.text.split_inclusive('\n').collect();
    let statements = statements(&lines);
    let mut comments = Vec::new();
    let (mut start, mut reach) = (0, 0);
    for (index, line) in lines.iter().enumerate() {
        if let Some((hash, rules, reason)) = parse(line) {
            let end = start + line.trim_end().len();
            let before = line[..hash].trim_end();
            let first = statements.partition_point(|statement| *statement.start() <= index as u32);
            let own_line = index as u32 + 1;
            let covered = statements.get(first).cloned();
            let covered = covered.unwrap_or(own_line..=own_line);
            reach = reach.max(*covered.end());
            comments.push(Comment {
                place: source.place((start + hash..end).into()),
                rules,
                reason,
                lines: covered,
                reach,
                is_in_header: first == 0 && !is_code(line),
                is_jinja: line[hash..].starts_with('{'),
                extent: match before {
                    "" => (start..start + line.len()).into(),
                    _ => (start + before.len()..end).into(),
                },
            });
        }
        start += line.len();
    }
    comments
}

/// The offset of the `#`, or of Jinja's `{#`, then the rules and the reason.
fn parse(line: &str) -> Option<(usize, Vec<String>, String)> {
    let (start, is_jinja, listed) = line.match_indices(MARKER).find_map(|(at, _)| {
        let before = line[..at].trim_end().strip_suffix('#')?;
        let (before, is_jinja) = before
            .strip_suffix('{')
            .map_or((before, false), |b| (b, true));
        let listed = line[at + MARKER.len()..]
            .trim_start()
            .strip_prefix("ignore[")?;
        // A quoted one is an example of a comment.
        (!before.ends_with(['"', '\'', '`'])).then_some((before.len(), is_jinja, listed))
    })?;
    let (rules, reason) = listed.split_once(']')?;
    let reason = if is_jinja {
        reason.split("#}").next()?
    } else {
        reason
    };
    let rules = rules.split(',').map(|rule| rule.trim().to_owned());
    Some((start, rules.collect(), reason.trim().to_owned()))
}

fn is_code(line: &str) -> bool {
    let line = line.trim();
    let is_jinja_comment = line.starts_with("{#") && line.ends_with("#}");
    !line.is_empty() && !line.starts_with('#') && line != "---" && !is_jinja_comment
}

/// For each line of code, the lines from it to the last that is indented under it.
fn statements(lines: &[&str]) -> Vec<RangeInclusive<u32>> {
    let mut all: Vec<RangeInclusive<u32>> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut last = 0;
    let code = (1..).zip(lines).filter(|(_, line)| is_code(line));
    let indents = code.map(|(number, line)| (number, line.len() - line.trim_start().len()));
    for (number, indent) in indents.chain([(0, 0)]) {
        while let Some((index, _)) = open.pop_if(|(_, outer)| *outer >= indent) {
            all[index] = *all[index].start()..=last;
        }
        open.push((all.len(), indent));
        all.push(number..=number);
        last = number;
    }
    all.pop();
    all
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn comments(text: &str) -> Vec<Comment> {
        find(&Source::new(Path::new("/m.py"), text.to_owned()))
    }

    #[test]
    fn a_comment_covers_its_statement_and_what_is_indented_under_it() {
        let found = comments(
            "# factlint: ignore[a] top\nimport os\nif x:  # factlint: ignore[b, c] why\r\n    y()\n\n    \
             # factlint:ignore[d]\n    # more\n    z(\n        1)\nend\n",
        );
        let seen: Vec<_> = found
            .iter()
            .map(|c| {
                (
                    c.rules.join("+"),
                    &*c.reason,
                    c.lines.clone(),
                    c.is_in_header,
                )
            })
            .collect();
        assert_eq!(
            seen,
            [
                ("a".to_owned(), "top", 2..=2, true),
                ("b+c".to_owned(), "why", 3..=9, false),
                ("d".to_owned(), "", 8..=9, false),
            ]
        );
    }

    #[test]
    fn a_quoted_or_unfinished_one_is_no_comment() {
        assert!(
            comments("x = '# factlint: ignore[a]'\n# factlint: ignore[a\nfactlint: ignore[a]")
                .is_empty()
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_read_and_each_comment_can_be_cut_out(
            text in "(# factlint: ignore\\[|factlint:|\\{#|#\\}|[ \t\n\r\u{a0}é,x#\\]]){0,40}"
        ) {
            for comment in comments(&text) {
                prop_assert!(text[comment.extent.range()].contains(MARKER));
                prop_assert!(text[comment.place.span.range()].starts_with(['#', '{']), "no comment");
            }
        }

        #[test]
        fn each_comment_that_covers_a_place_is_near_it(
            text in "( {0,3}x?(# factlint: ignore\\[a\\])?\n){1,20}",
            ends in any::<[prop::sample::Index; 2]>(),
        ) {
            let source = Source::new(Path::new("/m.py"), text.clone());
            let [a, b] = ends.map(|end| end.index(text.len()));
            let place = source.place((a.min(b)..a.max(b)).into());
            let found: Vec<_> = find(&source).into_iter().zip(0..).collect();
            let near = near(&found, &place);
            for (comment, position) in &found {
                prop_assert!(!comment.covers(&place) || near.contains(position));
            }
        }
    }
}
