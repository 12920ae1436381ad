//! Changes users' files: edits by span, checked and then written all together or not at all.

pub mod apply;
pub mod docs;
pub mod fixes;
mod pending;
pub mod python;
mod splice;
mod store;
pub mod text;
pub mod yaml;
