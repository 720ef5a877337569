// A double-click opens no console window. `run` attaches to a terminal if there is one.
#![cfg_attr(windows, windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    axiom::run()
}
