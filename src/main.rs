//! The `ludc` command.

fn main() -> std::process::ExitCode {
    ludc::cli::run(std::env::args_os()).into()
}
