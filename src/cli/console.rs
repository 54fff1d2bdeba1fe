//! The terminal. Results go to stdout and all else to stderr; colour is decided once, here.

use super::Answer;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text;
use crate::render::table::Layout;
use clap::ColorChoice;
use serde::Serialize;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

pub(super) struct Console {
    choice: ColorChoice,
}

pub(super) fn colour_is_unwanted() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}

impl Console {
    pub fn new(choice: ColorChoice) -> Self {
        Self { choice }
    }

    pub fn layout(&self) -> Layout {
        let is_screen = io::stdout().is_terminal();
        let of_screen =
            || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
        let color = self.choice == ColorChoice::Always
            || (self.choice == ColorChoice::Auto && is_screen && !colour_is_unwanted());
        let width = of_screen()
            .or_else(|| std::env::var("COLUMNS").ok()?.parse().ok())
            .filter(|width| *width > 0);
        Layout {
            width,
            color,
            details: false,
            brief: is_screen,
        }
    }

    /// Both streams must be a terminal: with only stdin redirected, a prompt would block.
    pub fn can_prompt(&self) -> bool {
        io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    /// For text that a renderer has already made safe.
    pub fn print(&self, text: &str) -> Result<Answer> {
        let mut stdout = io::stdout().lock();
        match stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
        {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::io("write", Path::new("standard output"), &cause))
            }
            _ => Ok(Answer::Yes),
        }
    }

    pub fn line(&self, text: &str) -> Result<Answer> {
        self.print(&format!("{}\n", text::printable(text)))
    }

    pub fn json(&self, value: &impl Serialize) -> Result<Answer> {
        let json = serde_json::to_string_pretty(value)
            .map_err(|cause| Error::invalid(format!("cannot write JSON: {cause}")))?;
        // JSON escapes only the controls below the space; the others could steer a terminal too.
        let escape = |c: char| {
            if c >= '\u{7f}' && c.is_control() {
                format!("\\u{:04x}", c as u32)
            } else {
                c.to_string()
            }
        };
        let is_plain = !json.contains(|c: char| c >= '\u{7f}' && c.is_control());
        self.print(
            &(if is_plain {
                json
            } else {
                json.chars().map(escape).collect()
            } + "\n"),
        )
    }

    pub fn say(&self, text: &str) {
        // With stderr gone, there is nobody left to tell.
        let _ = writeln!(io::stderr(), "{}", text::printable(text));
    }

    pub fn warn(&self, warnings: &[impl std::fmt::Display]) {
        warnings
            .iter()
            .for_each(|warning| self.say(&format!("warning: {warning}")));
    }

    pub fn error(&self, error: &Error) {
        self.say(&format!("error: {error}"));
        error
            .hint
            .iter()
            .for_each(|hint| self.say(&format!("  help: {hint}")));
    }
}

pub(super) fn read_stdin() -> Result<Vec<u8>> {
    files::read_limited(io::stdin(), Path::new("standard input"), 4096)
}

pub(super) fn prompt_error(cause: dialoguer::Error) -> Error {
    let _ = dialoguer::console::Term::stderr().show_cursor();
    Error::invalid(format!(
        "the question went unanswered, so nothing was changed: {cause}"
    ))
}

pub(super) fn confirm(question: &str) -> Result<bool> {
    restore_cursor_on_interrupt();
    dialoguer::Confirm::new()
        .with_prompt(text::printable(question))
        .default(false)
        .interact()
        .map_err(prompt_error)
}

/// A prompt hides the cursor, and Ctrl-C would leave it so.
pub(super) fn restore_cursor_on_interrupt() {
    // Fails only if the handler is there already.
    let _ = ctrlc::set_handler(|| {
        let _ = dialoguer::console::Term::stderr().show_cursor();
        std::process::exit(130);
    });
}
