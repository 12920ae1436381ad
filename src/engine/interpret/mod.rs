//! Runs statements, expressions and calls.

mod calls;
mod carried;
mod classes;
mod contexts;
pub mod crashes;
mod exceptions;
mod expressions;
mod failing;
mod imports;
mod inert;
mod loops;
mod repeats;
mod scopes;
mod statements;
mod summaries;
mod unentered;
