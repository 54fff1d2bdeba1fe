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

    /// The same file with its HTML comments blanked out. Every line keeps its number.
    pub fn without_comments(&self) -> Self {
        let mut text = String::with_capacity(self.text.len());
        let mut rest = self.text.as_str();
        while let Some((before, opened)) = rest.split_once("<!--") {
            let Some((comment, after)) = opened.split_once("-->") else {
                break;
            };
            text.push_str(before);
            if before.ends_with('`') {
                // It is quoted as code, and opens nothing.
                text.push_str("<!--");
                rest = opened;
            } else {
                text.extend(comment.matches('\n'));
                rest = after;
            }
        }
        text.push_str(rest);
        let path = self.path.clone();
        Self { path, text }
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
