//! factlint: facts and check mode in Ansible collections. `docs/architecture.md` maps the code.

mod behaviour;
mod cli;
mod engine;
mod fact_names;
mod finding;
mod rewrite;
mod library;
mod source;
mod syntax;

fn main() -> std::process::ExitCode {
    cli::main()
}
