//! Runs an example as a child process of its tests, by executing the test binary again.

use std::io::{self, Write};
use std::process::{self, Command, ExitCode, Output, Stdio};

const ARGUMENTS_VARIABLE: &str = "EXAMPLE_ARGUMENTS";

/// Returns a command that runs the ignored test `entry_point`, which must call [`enter`].
pub(crate) fn build_command(entry_point: &str, arguments: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", entry_point, "--ignored", "--no-capture"]);
    command.env(ARGUMENTS_VARIABLE, arguments);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// In a child, calls `main` with the command line and exits. Elsewhere it does nothing.
pub(crate) fn enter(main: impl FnOnce(Vec<&str>) -> ExitCode) {
    let Ok(arguments) = std::env::var(ARGUMENTS_VARIABLE) else { return };
    // A zero byte separates the test harness's output from the example's.
    io::stdout().write_all(&[0]).unwrap();
    let status = main(["example"].into_iter().chain(arguments.split(' ')).collect());
    io::stdout().flush().unwrap();
    process::exit((status != ExitCode::SUCCESS).into());
}

/// Runs `command` to its end, and returns only what the example wrote.
pub(crate) fn collect_output(command: &mut Command) -> Output {
    let mut output = command.output().unwrap();
    let separator = output.stdout.iter().position(|&byte| byte == 0).expect("no call of `enter`");
    output.stdout.drain(..=separator);
    output
}

/// Returns a pipe that has no reader, so that every write fails.
pub(crate) fn open_unwritable_pipe() -> Stdio {
    io::pipe().unwrap().1.into()
}
