//! factlint: facts and check mode in Ansible collections. `docs/architecture.md` maps the code.

mod behaviour;
mod cli;
mod fact_names;
mod finding;
mod rewrite;
mod source;
mod syntax;

fn main() -> std::process::ExitCode {
    cli::main()
}
