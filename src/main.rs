use std::process::ExitCode;

fn main() -> ExitCode {
    gradeline::run(std::env::args_os())
}
