fn main() -> std::process::ExitCode {
    axiom::run()
}
