//! A finished process, and assertions on its exit code and on each of its streams.

use serde_json::Value;
use std::io::Write;
use std::process::{Command, Stdio};

const KILLED_BY_A_SIGNAL: i32 = -1;

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = match command.spawn() {
            Ok(child) => child,
            Err(cause) => panic!("cannot run {:?}: {cause}", command.get_program()),
        };
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // From a thread, so that a child which prints before it reads cannot block us.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        Self {
            code: output.status.code().unwrap_or(KILLED_BY_A_SIGNAL),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self}");
        self
    }

    /// Stdout holds this text as whole words.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(holds(&self.stdout, text), "no `{text}` on stdout\n{self}");
        self
    }

    /// Stderr holds this text as whole words.
    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(holds(&self.stderr, text), "no `{text}` on stderr\n{self}");
        self
    }

    /// Neither stream holds this text, not even inside a word.
    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert_lacks(&self.stdout, text);
        assert_lacks(&self.stderr, text);
        self
    }

    /// It succeeded, and both streams are empty.
    #[track_caller]
    pub fn printed_nothing(self) {
        let is_silent = self.stdout.is_empty() && self.stderr.is_empty();
        assert!(self.code == 0 && is_silent, "{self}");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(cause) => panic!("stdout is not JSON: {cause}\n{self}"),
        }
    }
}

/// The form in which failures and snapshots show a run.
impl std::fmt::Display for Run {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(out, "exit code: {}", self.code)?;
        write!(out, "----- stdout -----\n{}", self.stdout)?;
        write!(out, "----- stderr -----\n{}", self.stderr)?;
        writeln!(out, "----- end -----")
    }
}

/// `whole` holds `text` as whole words.
#[track_caller]
pub fn assert_holds(whole: &str, text: &str) {
    assert!(holds(whole, text), "no `{text}` in\n{whole}");
}

/// `whole` does not hold `text`, not even inside a word.
#[track_caller]
pub fn assert_lacks(whole: &str, text: &str) {
    assert!(!whole.contains(text), "`{text}` in\n{whole}");
}

/// A match may not begin or end inside a word or a number: "10 files" does not hold "0 files".
#[track_caller]
fn holds(whole: &str, text: &str) -> bool {
    assert!(!text.is_empty(), "an empty text would match anything");
    whole.match_indices(text).any(|(start, _)| {
        let before = &whole[..start];
        let after = &whole[start + text.len()..];
        !join_into_a_word(before, text) && !join_into_a_word(text, after)
    })
}

fn join_into_a_word(left: &str, right: &str) -> bool {
    left.ends_with(char::is_alphanumeric) && right.starts_with(char::is_alphanumeric)
}
