//! The command line.

mod schemas;
mod verify;

/// Runs the `axiom` program with the process's own arguments.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
