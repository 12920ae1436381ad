//! The new module's `RETURN`.

use anyhow::Result;

use super::FACTS;
use super::documentation::forget_history;
use super::results::Shape;
use super::subject::Subject;
use crate::fact_names::namespaced;
use crate::rewrite::yaml::{Data, Position, Yaml};
use crate::wording::listed;

const CONTAINS: &str = "contains";
const LAST: Position = Position::After(&[]);

pub fn rewrite(
    subject: &Subject,
    shape: &Shape,
    old: &str,
    is_new: bool,
    to_do: &mut Vec<String>,
) -> Result<String> {
    Yaml::edit(old, |yaml| {
        if is_new {
            forget_history(yaml, &[])?;
        }
        let keys: Vec<_> = match shape {
            Shape::Nested(key) if yaml.get(&[FACTS]).is_some() => {
                return yaml.rename(&[FACTS], key);
            }
            Shape::Nested(key) => vec![key.as_str()],
            Shape::Spread => subject.fact_keys().collect(),
            Shape::Same => Vec::new(),
        };
        spread(yaml, &keys)?;
        let missing: Vec<_> = keys
            .into_iter()
            .filter(|key| yaml.get(&[key]).is_none())
            .collect();
        let kind = if matches!(shape, Shape::Nested(_)) {
            "dict"
        } else {
            "raw"
        };
        for key in &missing {
            let entry = [
                ("description", "The information that was gathered."),
                ("returned", "success"),
                ("type", kind),
            ];
            yaml.set(
                &[key],
                Data::map(entry.map(|(name, text)| (name, Data::text(text)))),
                LAST,
            )?;
        }
        if !missing.is_empty() {
            to_do.push(format!(
                "Describe {} in `RETURN`, where the old module did not.",
                listed(&missing)
            ));
        }
        Ok(())
    })
}

/// Moves the entries of the facts to the top level, under the names that the code gives them.
fn spread(yaml: &mut Yaml, keys: &[&str]) -> Result<()> {
    let is_documented = |yaml: &Yaml, key: &str| yaml.get(&[key]).is_some();
    let key_of = |name: &str| {
        let mut alike = keys
            .iter()
            .filter(|key| namespaced(key) == namespaced(name));
        keys.iter().find(|key| **key == name).or(alike.next())
    };
    let facts = yaml.keys(&[FACTS, CONTAINS]);
    // Some modules list the fields of their only fact in place of the fact.
    if let [only] = keys
        && !facts.is_empty()
        && !is_documented(yaml, only)
        && facts.iter().all(|name| key_of(name).is_none())
    {
        return yaml.rename(&[FACTS], only);
    }
    let returned = yaml
        .items(&[FACTS, "returned"])
        .pop()
        .unwrap_or_else(|| "success".to_owned());
    for name in &facts {
        let (entry, key) = (
            [FACTS, CONTAINS, name],
            key_of(name).copied().unwrap_or(name),
        );
        if is_documented(yaml, key) {
            yaml.remove(&entry)?;
            continue;
        }
        if yaml
            .get(&entry)
            .is_some_and(|entry| entry.is_mapping() && entry.get("returned").is_none())
        {
            yaml.set(
                &[FACTS, CONTAINS, name, "returned"],
                Data::text(&returned),
                Position::After(&["description"]),
            )?;
        }
        if key != name && !facts.iter().any(|other| other == key) {
            yaml.rename(&entry, key)?;
        }
    }
    match yaml.keys(&[FACTS, CONTAINS]).is_empty() {
        true => yaml.remove(&[FACTS])?,
        false => yaml.hoist(FACTS, CONTAINS)?,
    }
    for name in yaml.keys(&[]) {
        if let Some(key) = key_of(&name).filter(|key| !is_documented(yaml, key)) {
            yaml.rename(&[&name], key)?;
        }
    }
    Ok(())
}
