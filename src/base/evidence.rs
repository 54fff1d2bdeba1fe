//! Where a claim or a fact can be seen, so that a reader can check it.

use super::ids::short_commit;
use schemars::JsonSchema;
use serde::Serialize;

/// Where a claim or a fact can be seen: a line of a file, or a commit.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Evidence {
    pub path: Option<String>,
    pub line: Option<usize>,
    pub text: Option<String>,
    pub commit: Option<String>,
}

impl Evidence {
    pub fn file(path: &str) -> Self {
        Self {
            path: Some(path.to_owned()),
            ..Self::default()
        }
    }

    pub fn line(path: &str, line: usize) -> Self {
        Self {
            line: Some(line),
            ..Self::file(path)
        }
    }

    pub fn commit(id: &str) -> Self {
        Self::default().in_commit(id)
    }

    pub fn in_commit(mut self, id: &str) -> Self {
        self.commit = Some(id.to_owned());
        self
    }

    pub fn saying(mut self, text: &str) -> Self {
        self.text = Some(text.trim().to_owned());
        self
    }

    /// `path:line`, or a short commit id.
    pub fn place(&self) -> String {
        match (&self.path, self.line, &self.commit) {
            (Some(path), Some(line), _) => format!("{path}:{line}"),
            (Some(path), None, _) => path.clone(),
            (None, _, Some(commit)) => short_commit(commit).to_owned(),
            (None, _, None) => String::new(),
        }
    }
}
