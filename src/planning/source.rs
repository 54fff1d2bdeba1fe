//! One planning file's text, and pointing at a place in it.

use crate::base::evidence::Evidence;
use crate::formats::frontmatter::{Key, Keys};
use crate::formats::lines::line_of;
use crate::formats::markdown::Line;

pub(super) struct Source {
    /// From the project's root.
    pub path: String,
    pub text: String,
}

impl Source {
    pub fn cite(&self, line: &Line) -> Evidence {
        Evidence::line(&self.path, line.number).saying(line.text)
    }

    pub fn cite_key(&self, key: &Key) -> Evidence {
        Evidence::line(&self.path, line_of(&self.text, key.offset)).saying(key.line)
    }

    #[cfg(test)]
    pub fn of(text: &str) -> Self {
        Self {
            path: "FILE.md".to_owned(),
            text: text.to_owned(),
        }
    }
}

/// Whether someone has told upstream's audit to stop listing the file with this frontmatter.
pub(super) fn is_acknowledged(keys: &Keys) -> bool {
    keys.top("audit_acknowledged").is_some()
}
