//! Runs the `git` program, and turns its failures into errors.

use crate::base::error::{Error, Result};
use crate::base::process::forget_repository;
use crate::base::text::shorten;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

const MAX_MESSAGE_CHARS: usize = 400;

/// git in `folder`, set up so that a question changes nothing and fetches nothing.
pub(super) fn command(folder: &Path, args: &[&str]) -> Command {
    let mut git = Command::new("git");
    forget_repository(&mut git);
    git.arg("-C").arg(folder);
    // Otherwise `status` rewrites the index, and can collide with the user's own git.
    git.arg("--no-optional-locks");
    git.args(args);
    // Otherwise reading an old file in a partial clone downloads it.
    git.env("GIT_NO_LAZY_FETCH", "1");
    git.stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    git
}

/// Runs git, and returns what it prints.
pub(super) fn bytes(git: Command) -> Result<Vec<u8>> {
    finish(start(git)?)
}

/// Runs git, and returns what it prints without the last line end.
pub(super) fn text(git: Command) -> Result<String> {
    let output = bytes(git)?;
    Ok(String::from_utf8_lossy(&output).trim_end().to_owned())
}

/// Runs git for its effect.
pub(super) fn silently(git: Command) -> Result<()> {
    bytes(git)?;
    Ok(())
}

/// Runs a git that answers by its exit code.
pub(super) fn yes_or_no(mut git: Command) -> Result<bool> {
    let output = git.output().map_err(cannot_run)?;
    match output.status.code() {
        Some(0) => Ok(true),
        Some(1) => Ok(false),
        _ => Err(complaint(&output)),
    }
}

/// Runs a git that exits with 1 when it has no answer.
pub(super) fn text_if_any(mut git: Command) -> Result<Option<String>> {
    let output = git.output().map_err(cannot_run)?;
    let text = String::from_utf8_lossy(&output.stdout);
    match output.status.code() {
        Some(0) => Ok(Some(text.trim_end().to_owned())),
        Some(1) => Ok(None),
        _ => Err(complaint(&output)),
    }
}

/// Runs git with the input that `write` gives it.
/// Its output is not read meanwhile, so this is for commands that print next to nothing.
pub(super) fn with_input(
    git: Command,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    answer_to(git, write).map(|_| ())
}

/// As [`with_input`], and returns the line that git prints.
pub(super) fn answer_to(
    mut git: Command,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<String> {
    git.stdin(Stdio::piped());
    let mut child = start(git)?;
    let written = match child.stdin.take() {
        Some(stdin) => {
            let mut input = BufWriter::new(stdin);
            write(&mut input).and_then(|()| input.flush())
        }
        None => Ok(()),
    };
    // If git stopped reading, its own message says more than "broken pipe".
    let output = finish(child)?;
    written.map_err(cannot_run)?;
    Ok(String::from_utf8_lossy(&output).trim_end().to_owned())
}

pub(super) fn start(mut git: Command) -> Result<Child> {
    git.spawn().map_err(cannot_run)
}

/// Waits for a git that was started, and returns what it printed.
pub(super) fn finish(child: Child) -> Result<Vec<u8>> {
    let output = child.wait_with_output().map_err(cannot_run)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(complaint(&output))
}

fn complaint(output: &Output) -> Error {
    let message = if output.stderr.is_empty() {
        String::from_utf8_lossy(&output.stdout)
    } else {
        String::from_utf8_lossy(&output.stderr)
    };
    Error::git(shorten(&message, MAX_MESSAGE_CHARS))
}

fn cannot_run(cause: io::Error) -> Error {
    Error::git(format!("cannot run git: {cause}")).hint("install git, or put it on PATH")
}

/// The fields of an output that was asked for with `-z`.
pub(super) fn nul_fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output
        .split(|byte| *byte == 0)
        .filter(|field| !field.is_empty())
}

/// git writes an id of all zeros where there is no object.
pub(super) fn is_null_id(id: &str) -> bool {
    id.bytes().all(|digit| digit == b'0')
}
