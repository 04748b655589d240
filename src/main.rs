//! The `ludc` command.

fn main() -> std::process::ExitCode {
    ludc::cli::main()
}
