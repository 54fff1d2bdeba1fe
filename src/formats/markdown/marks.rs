//! The marks on a single line: a bullet, a checkbox, a fence, a row's bars, a label.
//! Whether the line is prose or code is for the parser to say.

use crate::base::text;

const MIN_FENCE_LENGTH: usize = 3;
/// What stands before a colon is a sentence, not a label, if it has this many bytes.
const LABEL_LIMIT: usize = 40;

/// The text of a bullet or numbered line.
pub(crate) fn bullet(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let rest = match digits {
        0 => line.strip_prefix(['-', '*', '+'])?,
        _ => line[digits..].strip_prefix(['.', ')'])?,
    };
    if !rest.starts_with(char::is_whitespace) {
        return None;
    }
    Some(rest.trim())
}

#[derive(Debug, PartialEq)]
pub(crate) struct Checkbox<'a> {
    pub is_ticked: bool,
    pub text: &'a str,
}

/// An entry that opens with `[x]` or `[ ]`.
pub(crate) fn checkbox(entry: &str) -> Option<Checkbox<'_>> {
    let (mark, rest) = entry.split_at_checked("[ ]".len())?;
    let is_ticked = match mark {
        "[x]" | "[X]" => true,
        "[ ]" => false,
        _ => return None,
    };
    let text = rest.trim();
    Some(Checkbox { is_ticked, text })
}

/// The backticks or tildes that open a line, if they could be a code fence.
pub(crate) fn fence_mark(line: &str) -> Option<&str> {
    let rest = match line.as_bytes().first()? {
        b'`' => line.trim_start_matches('`'),
        b'~' => line.trim_start_matches('~'),
        _ => return None,
    };
    let mark = &line[..line.len() - rest.len()];
    let is_inline_code = rest.contains('`');
    if mark.len() < MIN_FENCE_LENGTH || is_inline_code {
        return None;
    }
    Some(mark)
}

/// The cells of a line that opens with `|`. There is always at least one.
pub(super) fn cells(line: &str) -> Option<Vec<&str>> {
    let inside = line.trim().strip_prefix('|')?.trim_end_matches('|');
    Some(inside.split('|').map(str::trim).collect())
}

/// `Name: value`, `**Name:** value` or a two-cell table row, as a [`text::key`] and its value.
pub(crate) fn labelled(line: &str) -> Option<(String, String)> {
    let (name, value) = match cells(line).as_deref() {
        Some([name, value]) => (*name, *value),
        Some(_) => return None,
        None => bullet(line).unwrap_or(line).split_once([':', '：'])?,
    };
    if name.len() >= LABEL_LIMIT {
        return None;
    }
    let name = text::key(name.trim_matches(['*', '_', ':', ' ']));
    let value = text::unmarked(value.trim_matches(['*', ' ']));
    Some((name, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bullet_needs_white_space_after_its_mark() {
        for line in ["- a", "  * a ", "+\ta", "12. a", "3)\u{a0}a"] {
            assert_eq!(bullet(line), Some("a"), "{line}");
        }
        for line in ["**a**", "---", "1.5 s", "-"] {
            assert_eq!(bullet(line), None, "{line}");
        }
    }

    #[test]
    fn only_an_x_ticks_a_box() {
        let read = |entry| checkbox(entry).map(|found| (found.is_ticked, found.text));
        assert_eq!(read("[X] a"), Some((true, "a")));
        assert_eq!(read("[ ]a"), Some((false, "a")));
        assert_eq!(read("[-] a"), None);
        assert_eq!(read("[✓] a"), None);
    }

    #[test]
    fn a_label_is_read_in_any_dress() {
        for line in [
            "Current Plan: 2",
            "- **Current Plan:** `2`",
            "**current-plan**：2",
            "| Current plan | **2** |",
        ] {
            let expected = ("current_plan".to_owned(), "2".to_owned());
            assert_eq!(labelled(line), Some(expected), "{line}");
        }
        assert_eq!(labelled("| a: b | c | d |"), None);
        assert_eq!(labelled(&format!("{}: x", "word ".repeat(8))), None);
    }
}
