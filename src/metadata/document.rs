//! One YAML document of documentation, of which only the keys that are asked for are parsed.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::source::{Place, Source, Span};
use crate::syntax::ir::Program;
use crate::syntax::yaml::{self, Node};
use crate::workspace::Memo;

pub struct Document {
    origin: Origin,
    /// Each top-level key with its value, and the offset from which their spans count.
    entries: Memo<String, Option<(Node, Node, u32)>>,
    whole: OnceLock<Option<Node>>,
}

enum Origin {
    Python {
        program: Arc<Program>,
        class: Option<&'static str>,
        name: String,
    },
    Sidecar(Arc<Source>),
}

/// A value in the documentation.
#[derive(Clone)]
pub struct Field {
    pub node: Node,
    key: Span,
    offset: u32,
    document: Arc<Document>,
}

impl Document {
    /// The string that a file, or a class in it, assigns to `name`.
    pub fn in_python(
        program: Arc<Program>,
        class: Option<&'static str>,
        name: &str,
    ) -> Option<Self> {
        program.string_constant(class, name)?;
        let name = name.to_owned();
        let origin = Origin::Python {
            program,
            class,
            name,
        };
        Some(Self::new(origin, OnceLock::new()))
    }

    pub(super) fn in_sidecar(source: Arc<Source>, root: Node) -> Self {
        Self::new(Origin::Sidecar(source), Some(root).into())
    }

    fn new(origin: Origin, whole: OnceLock<Option<Node>>) -> Self {
        Self {
            origin,
            entries: Memo::default(),
            whole,
        }
    }

    pub fn source(&self) -> &Source {
        match &self.origin {
            Origin::Python { program, .. } => &program.source,
            Origin::Sidecar(source) => source,
        }
    }

    /// The whole tree, at the cost of parsing it. `None` if it is not valid YAML.
    pub fn whole(&self) -> Option<&Node> {
        let parse = || yaml::parse(self.unparsed_text()?).ok();
        self.whole.get_or_init(parse).as_ref()
    }

    /// The file, and in Python the inside of another string in it, escapes and all.
    pub(super) fn beside(&self, name: &str) -> Option<(&Source, Option<Span>)> {
        let Origin::Python { program, .. } = &self.origin else {
            return Some((self.source(), None));
        };
        let literal = program.string_constant(None, name)?.span;
        let written = program.source.text.get(literal.range())?;
        let inside = written.trim_start_matches(['r', 'R', 'u', 'U']);
        let quotes = inside
            .get(..3)
            .filter(|start| ["'''", "\"\"\""].contains(start))?;
        let inside = inside.strip_suffix(quotes)?.get(3..)?;
        let end = literal.end as usize - 3;
        let start = end - inside.strip_prefix('\\').unwrap_or(inside).len();
        Some((self.source(), Some((start..end).into())))
    }

    /// Follows keys from the top.
    pub fn field(self: &Arc<Self>, keys: &[&str]) -> Option<Field> {
        let (first, rest) = keys.split_first()?;
        let (key, node, offset) = self
            .entries
            .get((*first).to_owned(), || self.entry(first))?;
        let top = Field {
            node,
            key: key.span,
            offset,
            document: self.clone(),
        };
        rest.iter().try_fold(top, |field, key| field.get(key))
    }

    fn entry(&self, key: &str) -> Option<(Node, Node, u32)> {
        if let Some(text) = self.unparsed_text() {
            match section(text, key) {
                Section::Absent => return None,
                Section::Lines(lines) => {
                    // Alone it may not parse, as when it refers to an anchor elsewhere.
                    if let Ok(part) = yaml::parse(&text[lines.clone()]) {
                        let (key, value) = part.entry(key)?.clone();
                        return Some((key, value, Span::from(lines).start));
                    }
                }
                Section::Unclear => {}
            }
        }
        let (key, value) = self.whole()?.entry(key)?.clone();
        Some((key, value, 0))
    }

    fn unparsed_text(&self) -> Option<&str> {
        match &self.origin {
            Origin::Python {
                program,
                class,
                name,
            } => Some(program.string_constant(*class, name)?.text),
            Origin::Sidecar(_) => None,
        }
    }

    fn locate(&self, span: Span) -> Place {
        let Origin::Python {
            program,
            class,
            name,
        } = &self.origin
        else {
            return self.source().place(span);
        };
        let constant = program.string_constant(*class, name);
        let span = constant.map_or(Span::default(), |constant| match constant.verbatim_at {
            Some(at) => shifted(span, at),
            // Escapes have moved the text, so only the literal's start is certain.
            None => Span {
                start: constant.span.start,
                end: constant.span.start,
            },
        });
        program.source.place(span)
    }
}

impl Field {
    pub fn get(&self, key: &str) -> Option<Self> {
        let (key, node) = self.node.entry(key)?;
        Some(Self {
            node: node.clone(),
            key: key.span,
            ..self.clone()
        })
    }

    /// Where its value is written. In a Python string with escapes, an empty place at its start.
    pub fn place(&self) -> Place {
        self.document.locate(shifted(self.node.span, self.offset))
    }

    pub fn key_place(&self) -> Place {
        self.document.locate(shifted(self.key, self.offset))
    }
}

fn shifted(span: Span, by: u32) -> Span {
    Span {
        start: span.start + by,
        end: span.end + by,
    }
}

#[derive(Debug, PartialEq, Eq)]
enum Section {
    Absent,
    Lines(Range<usize>),
    /// The text is no plain block mapping, so only a parser can tell.
    Unclear,
}

/// Finds a top-level key by its indentation. Of two equal keys the last counts.
fn section(text: &str, key: &str) -> Section {
    let is_content = |line: &&str| {
        let line = line.trim();
        !line.is_empty() && !line.starts_with('#') && line != "---"
    };
    let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let Some(first) = text.lines().find(is_content) else {
        return Section::Absent;
    };
    let indent = indent_of(first);
    if !first[indent..].starts_with(|c: char| c.is_alphanumeric() || c == '_') {
        return Section::Unclear;
    }

    let mut start = None;
    for at in memchr::memmem::find_iter(text.as_bytes(), key) {
        let before = text[..at].strip_suffix(['"', '\'']).unwrap_or(&text[..at]);
        let line_start = before.trim_end_matches(' ');
        let after = text[at + key.len()..].trim_start_matches(['"', '\'', ' ']);
        if before.len() - line_start.len() == indent
            && (line_start.is_empty() || line_start.ends_with('\n'))
            && after.starts_with(':')
        {
            start = Some(line_start.len());
        }
    }
    let Some(start) = start else {
        return Section::Absent;
    };
    let belongs = |line: &&str| {
        !is_content(line) || indent_of(line) > indent || line.trim_start().starts_with('-')
    };
    let mut lines = text[start..].split_inclusive('\n');
    let head = lines.next().map_or(0, str::len);
    let body: usize = lines.take_while(belongs).map(str::len).sum();
    Section::Lines(start..start + head + body)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines<'a>(text: &'a str, key: &str) -> Option<&'a str> {
        match section(text, key) {
            Section::Lines(lines) => Some(&text[lines]),
            _ => None,
        }
    }

    #[test]
    fn a_section_is_a_top_level_key_with_all_that_belongs_to_it() {
        let text = "\n---\noptions:\n  notes: a\nnotes:\n- b\n# why\n\n- c\n'author' : d\r\n";
        assert_eq!(lines(text, "notes"), Some("notes:\n- b\n# why\n\n- c\n"));
        assert_eq!(lines(text, "author"), Some("'author' : d\r\n"));
        assert_eq!(section(text, "option"), Section::Absent);
        assert_eq!(lines("  a: 1\n  b:\n    a: 2\n", "a"), Some("  a: 1\n"));
        assert_eq!(lines("a: 1\na: 2\n", "a"), Some("a: 2\n"));
        assert_eq!(section("{a: 1}", "a"), Section::Unclear);
    }
}
