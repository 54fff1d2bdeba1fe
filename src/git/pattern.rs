//! Paths as patterns, for git's lists of excluded files and of attributes.

use super::Repo;

impl Repo {
    /// The pattern that matches this path of the project, and no other.
    pub fn pattern_for(&self, path: &str) -> String {
        format!("/{}", literal(&format!("{}{path}", self.prefix)))
    }
}

fn literal(path: &str) -> String {
    let mut pattern = String::new();
    for character in path.chars() {
        match character {
            '*' | '?' | '[' | '\\' => pattern.extend(['\\', character]),
            // A pattern is one line.
            '\n' | '\r' => pattern.push('?'),
            _ => pattern.push(character),
        }
    }
    pattern
}

/// A pattern as a line of attributes starts with it. There a space would end it.
pub(crate) fn quoted(pattern: &str) -> String {
    if !pattern.contains(char::is_whitespace) {
        return pattern.to_owned();
    }
    let escaped = pattern.replace('\\', r"\\").replace('"', "\\\"");
    format!("\"{escaped}\"")
}
