//! Other processes: whether one still runs, and running one under a time limit.

use crate::error::{Error, Result};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};
use wait_timeout::ChildExt;

const KEPT_OUTPUT_BYTES: u64 = 256 << 10;

/// Whether the first word of a command line names `gsd`, by any path.
pub(crate) fn is_gsd(program: &str) -> bool {
    Path::new(program)
        .file_stem()
        .is_some_and(|name| name == "gsd")
}

/// When a live process started, in seconds since the epoch. With its pid, that tells it from a later one.
pub(crate) fn start_time(pid: u32) -> Option<u64> {
    let pid = Pid::from_u32(pid);
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let process = system.process(pid)?;
    (!matches!(
        process.status(),
        ProcessStatus::Zombie | ProcessStatus::Dead
    ))
    .then(|| process.start_time())
}

pub(crate) fn shell(line: &str) -> Command {
    #[cfg(windows)]
    {
        let mut command = Command::new("cmd");
        std::os::windows::process::CommandExt::raw_arg(
            command.args(["/S", "/C"]),
            format!("\"{line}\""),
        );
        command
    }
    #[cfg(not(windows))]
    {
        let mut command = Command::new("sh");
        command.args(["-c", line]);
        command
    }
}

pub(crate) struct Finished {
    /// `None` when the time limit ended it.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

/// The streams are files, not pipes, so that a child left behind cannot hold the caller up.
pub(crate) fn run(mut command: Command, input: &[u8], limit: Duration) -> Result<Finished> {
    let name = command.get_program().to_string_lossy().into_owned();
    let mut attempt = || -> io::Result<Finished> {
        let (mut stdin, mut stdout, mut stderr) = (
            tempfile::tempfile()?,
            tempfile::tempfile()?,
            tempfile::tempfile()?,
        );
        stdin.write_all(input)?;
        stdin.rewind()?;
        crate::git::forget_repository(&mut command);
        let mut child = command
            .stdin(Stdio::from(stdin))
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()?;
        let status = child.wait_timeout(limit)?;
        if status.is_none() {
            kill_tree(&mut child)?;
        }
        Ok(Finished {
            status,
            stdout: tail(&mut stdout)?,
            stderr: tail(&mut stderr)?,
        })
    };
    attempt().map_err(|cause| {
        Error::new(format!("cannot run `{name}`: {cause}"))
            .hint("check that it is installed and on PATH")
    })
}

fn tail(file: &mut std::fs::File) -> io::Result<String> {
    file.seek(SeekFrom::Start(
        file.metadata()?.len().saturating_sub(KEPT_OUTPUT_BYTES),
    ))?;
    let mut bytes = Vec::new();
    file.take(KEPT_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Walks parent links instead of using a process group, so that Ctrl-C still reaches the command.
fn kill_tree(child: &mut Child) -> io::Result<()> {
    let Ok(mut system) = System::new() else {
        return child.kill();
    };
    system.refresh_processes_specifics(
        ProcessesToUpdate::All,
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    child.kill()?;
    let mut parents = vec![Pid::from_u32(child.id())];
    while let Some(parent) = parents.pop() {
        for (pid, process) in system
            .processes()
            .iter()
            .filter(|(_, process)| process.parent() == Some(parent))
        {
            process.kill();
            parents.push(*pid);
        }
    }
    child.wait().map(drop)
}
