//! The standard streams. Results go to stdout and all else to stderr; colour is decided once, here.

use crate::base::environment::Environment;
use crate::base::error::{Error, Result};
use crate::base::warning::Warning;
use crate::base::{files, text};
use crate::render::Layout;
use crate::render::json::Failure;
use clap::ColorChoice;
use serde::Serialize;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

pub(super) struct Console {
    color: ColorChoice,
    environment: Arc<Environment>,
    /// Held back until the command ends, so that a late failure goes into the same document.
    json: RefCell<Option<Value>>,
}

impl Console {
    pub fn new(color: ColorChoice, environment: Arc<Environment>) -> Self {
        Self {
            color,
            environment,
            json: RefCell::default(),
        }
    }

    pub fn layout(&self) -> Layout {
        let is_screen = io::stdout().is_terminal();
        let color = match self.color {
            ColorChoice::Always => true,
            ColorChoice::Auto => {
                anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
            }
            ColorChoice::Never => false,
        };
        Layout {
            width: self.width(),
            color,
            is_screen,
        }
    }

    /// For a reader that shows colours although it is no terminal.
    pub fn is_color_unwanted(&self) -> bool {
        self.environment.text("NO_COLOR").is_some() || self.environment.text("TERM") == Some("dumb")
    }

    fn width(&self) -> Option<usize> {
        let width = match terminal_size::terminal_size_of(io::stdout()) {
            Some((width, _)) => usize::from(width.0),
            None => self.environment.text("COLUMNS")?.parse().ok()?,
        };
        if width == 0 { None } else { Some(width) }
    }

    /// For text that a renderer has already made safe. A reader that has gone away is no error.
    pub fn print(&self, text: &str) -> Result<()> {
        let mut stdout = io::stdout().lock();
        match stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
        {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::io("write", Path::new("standard output"), &cause))
            }
            _ => Ok(()),
        }
    }

    pub fn line(&self, text: &str) -> Result<()> {
        self.print(&format!("{}\n", text::printable(text)))
    }

    /// Sets the command's result, which [`Self::flush_json`] prints.
    pub fn json(&self, result: &impl Serialize) -> Result<()> {
        let value = serde_json::to_value(result)
            .map_err(|cause| Error::internal(format!("cannot write JSON: {cause}")))?;
        self.json.replace(Some(value));
        Ok(())
    }

    /// Adds `error` to the result, or makes it the result if there is none.
    pub fn add_json_failure(&self, error: &Error) {
        match &mut *self.json.borrow_mut() {
            Some(result) => result["error"] = json!(error),
            none => *none = Some(json!(Failure { version: 1, error })),
        }
    }

    pub fn flush_json(&self) -> Result<()> {
        match self.json.take() {
            Some(value) => self.print(&escape_high_controls(&format!("{value:#}\n"))),
            None => Ok(()),
        }
    }

    /// A line on stderr.
    pub fn say(&self, text: &str) {
        // With stderr gone, there is nobody left to tell.
        let _ = writeln!(io::stderr(), "{}", text::printable(text));
    }

    pub fn warn<'w>(&self, warnings: impl IntoIterator<Item = &'w Warning>) {
        for warning in warnings {
            self.say(&format!("warning: {warning}"));
        }
    }

    pub fn error(&self, error: &Error) {
        self.say(&format!("error: {error}"));
        if let Some(hint) = &error.hint {
            self.say(&format!("  help: {hint}"));
        }
    }
}

/// JSON escapes only the controls below the space. The others could steer a terminal too.
fn escape_high_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if c > ' ' && c.is_control() {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

pub(super) fn read_stdin() -> Result<Vec<u8>> {
    files::read_limited(io::stdin(), Path::new("standard input"), 4096)
}
