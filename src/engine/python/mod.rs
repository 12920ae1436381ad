//! What Python's own types and builtins do.

mod builtins;
mod containers;
mod defaults;
mod items;
mod methods;
mod strings;
