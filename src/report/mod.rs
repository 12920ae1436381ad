//! The maintainers' report: everything that one analysis found, as a page or a tracking issue.
//!
//! `gather` turns findings into the plain data of `model`. Both formats are functions of that data,
//! and the page's script only filters, counts and draws it.

mod advice;
mod entries;
mod gather;
pub mod html;
mod maintainers;
pub mod markdown;
mod model;
mod modules;
mod plan;
mod sources;

pub use gather::{Request, gather};
