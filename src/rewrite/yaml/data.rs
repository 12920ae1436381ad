//! What a YAML text means, without its layout: to write new values, and to check an edit.

use crate::syntax::yaml::{self, Node, Style, Value};

#[derive(Clone, Debug)]
pub enum Data {
    Null,
    Text(String),
    List(Vec<Data>),
    Map(Vec<(String, Data)>),
}

impl Data {
    pub fn of(node: &Node) -> Self {
        let text = |node: &Node| node.text().unwrap_or_default().to_owned();
        match &node.value {
            Value::Sequence(items) => Self::List(items.iter().map(Self::of).collect()),
            Value::Mapping(entries) => {
                let entries = entries.iter();
                Self::Map(
                    entries
                        .map(|(key, value)| (text(key), Self::of(value)))
                        .collect(),
                )
            }
            _ if node.is_null() => Self::Null,
            _ => Self::Text(text(node)),
        }
    }

    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn map<const N: usize>(entries: [(&str, Data); N]) -> Self {
        Self::Map(entries.map(|(key, value)| (key.to_owned(), value)).into())
    }

    /// The entries of the mapping at these keys, which is made if need be.
    pub(super) fn entries(&mut self, keys: &[&str]) -> &mut Vec<(String, Data)> {
        match (self, keys.split_first()) {
            (Self::Map(entries), None) => entries,
            (Self::Map(entries), Some((first, rest))) => {
                let known = entries.iter().position(|(key, _)| key == first);
                let index = known.unwrap_or_else(|| {
                    entries.push(((*first).to_owned(), Self::Null));
                    entries.len() - 1
                });
                entries[index].1.entries(rest)
            }
            (other, _) => {
                *other = Self::Map(Vec::new());
                other.entries(keys)
            }
        }
    }

    /// The order of keys does not count, nor how an empty value or the end of a text is written.
    pub(super) fn means(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a.trim_end() == b.trim_end(),
            (Self::List(a), Self::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.means(b))
            }
            (Self::Map(a), Self::Map(b)) => {
                let [a, b] = [a, b].map(|entries| {
                    let mut entries: Vec<_> = entries.iter().collect();
                    entries.sort_by_key(|(key, _)| key);
                    entries
                });
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && a.1.means(&b.1))
            }
            _ => self.is_empty() && other.is_empty(),
        }
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Text(_) => false,
            Self::List(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
        }
    }

    /// The whole lines of `key: value`.
    pub fn block(&self, key: &str, indent: usize, step: usize) -> String {
        let head = format!("{:indent$}{}:", "", scalar(key, false));
        let inner = indent + step;
        let lines: String = match self {
            Self::Text(text) => return format!("{head} {}\n", scalar(text, false)),
            Self::Map(entries) if !entries.is_empty() => entries
                .iter()
                .map(|(key, value)| value.block(key, inner, step))
                .collect(),
            Self::List(items) if !items.is_empty() => items
                .iter()
                .map(|item| format!("{:inner$}- {}\n", "", item.inline(false)))
                .collect(),
            _ => return format!("{head} {}\n", self.inline(false)),
        };
        format!("{head}\n{lines}")
    }

    pub(super) fn inline(&self, in_flow: bool) -> String {
        match self {
            Self::Null => "null".to_owned(),
            Self::Text(text) => scalar(text, in_flow),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(|item| item.inline(true)).collect();
                format!("[{}]", items.join(", "))
            }
            Self::Map(entries) => {
                let entry = |(key, value): &(String, Self)| {
                    format!("{}: {}", scalar(key, true), value.inline(true))
                };
                format!(
                    "{{{}}}",
                    entries.iter().map(entry).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}

/// Without quotes wherever it is read back as the same string.
pub(super) fn scalar(text: &str, in_flow: bool) -> String {
    let list = if in_flow {
        format!("[{text}]")
    } else {
        format!("- {text}")
    };
    let is_plain = yaml::parse(&list).is_ok_and(|list| {
        list.items().first().is_some_and(|node| {
            node.style == Style::Plain
                && node.text() == Some(text)
                && node.as_bool().is_none()
                && node.as_int().is_none()
                && text.parse::<f64>().is_err()
        })
    });
    match is_plain {
        true => text.to_owned(),
        false => serde_json::Value::from(text).to_string(),
    }
}
