//! Lines of ours between two marks, in a file of the user's where `#` starts a comment.
//!
//! ```text
//! # >>> gsd-handoff: `gsd uninstall git` removes this block
//! our lines
//! # <<< gsd-handoff
//! ```

use super::MARKER;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Tells a block from the others in its file.
pub(super) struct BlockName(String);

/// A text, cut at a block's marks.
struct Parts<'a> {
    above: &'a str,
    inside: &'a str,
    below: &'a str,
}

impl BlockName {
    /// For a file that has one block at most.
    pub fn only() -> Self {
        Self(MARKER.into())
    }

    pub fn about(subject: &str) -> Self {
        Self(format!("{MARKER} ({subject})"))
    }

    /// The lines between the marks.
    pub fn lines_in<'a>(&self, text: &'a str) -> Vec<&'a str> {
        match self.cut(text) {
            Some(parts) => parts.inside.lines().collect(),
            None => Vec::new(),
        }
    }

    /// `None` if the text has no such block.
    pub fn remove_from(&self, text: &str) -> Option<String> {
        let Parts { above, below, .. } = self.cut(text)?;
        Some(format!("{above}{below}"))
    }

    /// A new block goes to the top, since in git's files the user's later lines then overrule it.
    pub fn put_into(&self, text: &str, remark: &str, lines: &[String]) -> String {
        let (above, below) = match self.cut(text) {
            Some(parts) => (parts.above, parts.below),
            None => match text.strip_prefix(BYTE_ORDER_MARK) {
                Some(rest) => (BYTE_ORDER_MARK, rest),
                None => ("", text),
            },
        };
        let name = &self.0;
        let inside = lines.join("\n");
        format!("{above}# >>> {name}: {remark}\n{inside}\n# <<< {name}\n{below}")
    }

    fn cut<'a>(&self, text: &'a str) -> Option<Parts<'a>> {
        let (above, rest) = text.split_once(&format!("# >>> {}:", self.0))?;
        let (_remark, rest) = rest.split_once('\n')?;
        let (inside, rest) = rest.split_once(&format!("# <<< {}", self.0))?;
        let below = rest.split_once('\n').map_or("", |(_, below)| below);
        Some(Parts {
            above,
            inside,
            below,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_goes_in_once_and_leaves_every_byte_when_it_goes() {
        let name = BlockName::only();
        for text in ["", "no line end", "\u{feff}a\r\nb\r\n"] {
            let first = name.put_into(text, "why", &["old".into()]);
            let second = name.put_into(&first, "why", &["new".into()]);
            assert_eq!(name.lines_in(&second), ["new"]);
            assert_eq!(name.remove_from(&second).unwrap(), text);
        }
    }

    #[test]
    fn a_block_is_found_after_an_editor_changed_the_line_ends() {
        let name = BlockName::only();
        let text = name.put_into("a\n", "why", &["ours".into()]);
        let saved = text.replace('\n', "\r\n");
        assert_eq!(name.lines_in(&saved), ["ours"]);
        assert_eq!(name.remove_from(&saved).unwrap(), "a\r\n");
    }
}
