//! A failure, with its place and its mend kept apart so that every output format can use them.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone)]
pub(crate) struct Error {
    pub message: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub hint: Option<String>,
    /// The input is past a stated limit, so it is refused instead of being treated as damaged.
    pub over_limit: bool,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            file: None,
            line: None,
            hint: None,
            over_limit: false,
        }
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self {
            over_limit: true,
            ..Self::new(message)
        }
    }

    pub fn io(verb: &str, path: &Path, cause: &io::Error) -> Self {
        let hint = match cause.kind() {
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                "check the permissions of the file and its folder, then try again"
            }
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => "free some disk space, then try again",
            _ => "check the path, then try again",
        };
        Self::new(format!("cannot {verb}: {cause}"))
            .in_file(path.display())
            .hint(hint)
    }

    pub fn in_file(mut self, file: impl Display) -> Self {
        self.file = Some(file.to_string());
        self
    }

    pub fn at_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{file}:{line}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        out.write_str(&self.message)
    }
}
