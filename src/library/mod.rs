//! What calls and commands do: the `library` section of rule files.

use serde::Deserialize;

/// The `library` section of one rule file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Knowledge {}

pub struct Library {}

impl Library {
    /// The built-in knowledge under `rules/library`, then the user's, which wins.
    pub fn new(_extra: Vec<Knowledge>) -> anyhow::Result<Self> {
        Ok(Self {})
    }
}
