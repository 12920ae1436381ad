//! Changes users' files: edits by span, checked and then written all together or not at all.

pub mod apply;
