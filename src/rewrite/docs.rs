//! `DOCUMENTATION`, `EXAMPLES` and `RETURN`, as texts within a Python file or a YAML file.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail};
use ruff_python_ast::{Expr, Stmt, StringFlags};

use super::python::{Python, range};
use super::text::{edit, edited, line_end, line_start};
use super::yaml::{Data, Position, Yaml, entry_lines};
use crate::syntax::yaml::{self, Style};

pub const DOCUMENTATION: &str = "DOCUMENTATION";
pub const EXAMPLES: &str = "EXAMPLES";
pub const RETURN: &str = "RETURN";

/// The top-level keys of `DOCUMENTATION` that usually come before `attributes`.
const BEFORE_ATTRIBUTES: [&str; 3] = ["description", "author", "extends_documentation_fragment"];

/// The file's text after `change` of one part. It is given `None` for a part that is not there.
pub fn rewrite(
    path: &Path,
    text: &str,
    name: &str,
    change: impl FnOnce(Option<&str>) -> Result<Option<String>>,
) -> Result<String> {
    let part = Part::find(path, text, name)?;
    let old = part.inside.clone().map(|inside| &text[inside]);
    let Some(new) = change(old).with_context(|| format!("in `{name}`"))? else {
        return Ok(text.to_owned());
    };
    let change = match part.inside {
        Some(inside) => edit(inside, new),
        None if is_python(path) => {
            let lead = if part.whole.is_empty() { "\n" } else { "" };
            edit(part.whole, format!("{lead}{name} = r\"\"\"\n{new}\"\"\"\n"))
        }
        None => {
            let lines: String = new.lines().map(|line| format!("  {line}\n")).collect();
            edit(part.whole, format!("{name}:\n{lines}"))
        }
    };
    edited(text, vec![change])
}

/// Where a part's YAML is written.
pub fn find(path: &Path, text: &str, name: &str) -> Result<Option<Range<usize>>> {
    Ok(Part::find(path, text, name)?.inside)
}

/// Edits `DOCUMENTATION`, which has to be there.
pub fn edit_documentation(
    path: &Path,
    text: &str,
    change: impl FnOnce(&mut Yaml) -> Result<()>,
) -> Result<String> {
    rewrite(path, text, DOCUMENTATION, |old| {
        Yaml::edit(
            old.context("it is not written as one block of YAML")?,
            change,
        )
        .map(Some)
    })
}

/// The module's own entry overrides that of a fragment.
pub fn set_support(yaml: &mut Yaml, attribute: &str, support: &str) -> Result<()> {
    let keys = ["attributes", attribute, "support"];
    yaml.set(
        &keys,
        Data::text(support),
        Position::After(&BEFORE_ATTRIBUTES),
    )
}

struct Part {
    /// Its YAML as written, escapes and all.
    inside: Option<Range<usize>>,
    /// Without any: the lines that a new part takes the place of.
    whole: Range<usize>,
}

impl Part {
    fn find(path: &Path, text: &str, name: &str) -> Result<Self> {
        let find = if is_python(path) { in_python } else { in_yaml };
        find(text, name).with_context(|| format!("in `{name}`"))
    }

    fn missing(whole: Range<usize>) -> Self {
        Self {
            inside: None,
            whole,
        }
    }

    fn at(inside: Range<usize>) -> Self {
        Self {
            whole: inside.clone(),
            inside: Some(inside),
        }
    }
}

fn is_python(path: &Path) -> bool {
    path.extension()
        .is_none_or(|extension| extension != "yml" && extension != "yaml")
}

fn in_python(text: &str, name: &str) -> Result<Part> {
    let python = Python::parse(text)?;
    let assigned = |name: &str| {
        let mut assignments = python.body().iter().rev().filter_map(Stmt::as_assign_stmt);
        assignments
            .find(|assign| matches!(&assign.targets[..], [Expr::Name(target)] if target.id == name))
    };
    let Some(assign) = assigned(name) else {
        let before = [DOCUMENTATION, EXAMPLES].into_iter().filter_map(assigned);
        let end = before
            .map(|assign| line_end(text, range(assign).end))
            .max()
            .unwrap_or(text.len());
        return Ok(Part::missing(end..end));
    };
    let literal = assign
        .value
        .as_string_literal_expr()
        .and_then(|string| string.as_single_part_string());
    match literal {
        Some(literal)
            if yaml::parse(&literal.value).is_ok_and(|root| root.is_null())
                && !literal.value.contains('\n') =>
        {
            let whole = range(assign);
            Ok(Part::missing(
                line_start(text, whole.start)..line_end(text, whole.end),
            ))
        }
        Some(literal) if literal.flags.is_triple_quoted() => {
            let inside = range(literal.content_range());
            let is_continued =
                text[inside.clone()].starts_with("\\\n") && !literal.flags.prefix().is_raw();
            Ok(Part::at(
                inside.start + if is_continued { 2 } else { 0 }..inside.end,
            ))
        }
        _ => bail!("it is not one string in triple quotes"),
    }
}

fn in_yaml(text: &str, name: &str) -> Result<Part> {
    let file = Yaml::parse(text)?;
    let Some(entry) = file.get(&[]).and_then(|root| root.entry(name)) else {
        return Ok(Part::missing(text.len()..text.len()));
    };
    let lines = entry_lines(text, entry);
    match &entry.1 {
        value if matches!(value.style, Style::Block | Style::Literal) => {
            Ok(Part::at(line_end(text, lines.start)..lines.end))
        }
        value if value.is_null() || value.is_mapping() && value.entries().is_empty() => {
            Ok(Part::missing(lines))
        }
        _ => bail!("it is not written as one block of YAML"),
    }
}
