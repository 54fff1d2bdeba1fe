use std::process::ExitCode;

fn main() -> ExitCode {
    gsd::run(std::env::args_os())
}
