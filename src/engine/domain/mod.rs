//! The data that the engine computes with. Nothing here runs code.

mod arguments;
mod builtin;
mod frame;
mod option;
mod option_set;
mod taint;
mod value;

pub use arguments::*;
pub use builtin::*;
pub use frame::*;
pub use option::*;
pub use option_set::*;
pub use taint::*;
pub use value::*;
