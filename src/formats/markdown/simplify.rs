//! The copy of a text that the parser is given: the same lines, each cut down to how it opens.
//!
//! Models do not write by the standard, and read by it their files would lose headings and
//! entries. So each line is spelt as its writer meant it:
//!
//! | Written | The standard reads | The copy has |
//! |---|---|---|
//! | `<state>` or `<details>` | raw HTML, up to a blank line | a break |
//! | `---` under a paragraph | a heading | a break |
//! | unindented text under an entry | more of the entry | a break |
//! | `#` and a no-break space | text | a heading |
//! | `2.` under a paragraph | text | a bullet |
//! | a list indented by four spaces | code | a list at the margin |
//! | a bullet indented by one space | a new entry | a nested bullet |
//! | an indented `#` or fence | a heading, or code | text |
//!
//! The words are left out too, so the parser's work on a line is small however long the line is.

use super::marks::{bullet, fence_mark};
use std::borrow::Cow;

pub(super) const BLANK: &str = "";
pub(super) const BULLET: &str = "- x";
pub(super) const INDENTED_TEXT: &str = "  x";
const NESTED_BULLET: &str = "  - x";
/// A rule ends the block above it, and has no hold on the line below.
const BREAK: &str = "___";
/// Longer runs of a mark are cut, since a fence's line may be parsed many times.
const MAX_MARKS: usize = 64;

#[derive(Default)]
pub(super) struct Simplifier {
    /// How far the top-level bullets of the current list are indented.
    margin: Option<usize>,
}

impl Simplifier {
    /// The simple form of the text's next line.
    pub fn simplify(&mut self, line: &str) -> Cow<'static, str> {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        if content.is_empty() {
            return BLANK.into();
        }
        if bullet(content).is_some() {
            return self.bullet_for(indent).into();
        }
        if indent > 0 {
            return INDENTED_TEXT.into();
        }
        self.margin = None;
        simplify_unindented(line)
    }

    fn bullet_for(&mut self, indent: usize) -> &'static str {
        if self.margin.is_some_and(|margin| indent > margin) {
            return NESTED_BULLET;
        }
        self.margin = Some(indent);
        BULLET
    }
}

fn simplify_unindented(line: &str) -> Cow<'static, str> {
    let Some(marks) = fence_mark(line).or_else(|| heading_mark(line)) else {
        return BREAK.into();
    };
    let mut simple = marks[..marks.len().min(MAX_MARKS)].to_owned();
    // A fence with words after it can open a block, but not close one.
    if fence_mark(line).is_some() && line.trim_end() != marks {
        simple.push_str(" x");
    }
    simple.into()
}

fn heading_mark(line: &str) -> Option<&str> {
    let rest = line.strip_prefix('#')?.trim_start_matches('#');
    if !rest.starts_with([' ', '\t', '\u{a0}']) {
        return None;
    }
    Some(&line[..line.len() - rest.len()])
}
