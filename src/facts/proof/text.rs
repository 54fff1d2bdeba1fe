//! Whether a text holds an edit. It does if merging the edit into it adds nothing, and it lacks
//! the edit if merging the reverse adds nothing.

use crate::git::{merge_around_conflicts, merge_text};
use std::collections::HashSet;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::facts) enum Presence {
    Whole,
    /// A part of it is missing, and would merge cleanly.
    Partly,
    /// The same lines were changed in another way, which proves nothing.
    Changed,
    /// Other lines stand where its own would. It may have been reworded, or thrown away.
    Displaced,
    Absent,
}

pub(super) struct TextEdit<'t> {
    pub before: &'t [u8],
    pub after: &'t [u8],
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

fn line_set(text: &[u8]) -> HashSet<&[u8]> {
    lines(text).collect()
}

/// A blank line or a `}` turns up in any change.
fn says_something(line: &[u8]) -> bool {
    line.iter()
        .any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
}

impl TextEdit<'_> {
    pub fn presence_in(&self, text: &[u8]) -> Presence {
        let applied = merge_text(self.before, text, self.after);
        match (applied.as_deref() == Some(text), self.is_absent_from(text)) {
            (true, false) => return Presence::Whole,
            (false, true) => return Presence::Absent,
            // Repeated lines can be matched up in two ways.
            (true, true) => return Presence::Changed,
            (false, false) => {}
        }
        // A line added right beside the edit is a conflict to git, though it changes none of it.
        let known = self.without_other_lines(text);
        let applied_to_known = merge_text(self.before, &known, self.after);
        if applied_to_known.as_ref() == Some(&known) && !self.own_lines().is_empty() {
            Presence::Whole
        } else if self.is_absent_from(&known) {
            Presence::Displaced
        } else if self.lacks_a_part(text) || self.lacks_a_part(&known) {
            Presence::Partly
        } else {
            Presence::Changed
        }
    }

    fn lacks_a_part(&self, text: &[u8]) -> bool {
        merge_around_conflicts(self.before, text, self.after).is_some_and(|merged| merged != text)
    }

    fn is_absent_from(&self, text: &[u8]) -> bool {
        merge_text(self.after, text, self.before).as_deref() == Some(text)
    }

    /// The text without the lines that neither side of the edit has.
    fn without_other_lines(&self, text: &[u8]) -> Vec<u8> {
        let known: HashSet<&[u8]> = lines(self.before).chain(lines(self.after)).collect();
        let kept = lines(text).filter(|line| known.contains(line));
        kept.flatten().copied().collect()
    }

    /// The lines that the edit brought, and that it can be known by.
    fn own_lines(&self) -> HashSet<&[u8]> {
        let before = line_set(self.before);
        lines(self.after)
            .filter(|line| says_something(line) && !before.contains(line))
            .collect()
    }

    pub fn has_trace_in(&self, text: &[u8]) -> bool {
        let own = self.own_lines();
        lines(text).any(|line| own.contains(line))
    }

    /// None of its lines is left, and far too few came in their place to be a rewording of them.
    pub fn is_wiped_from(&self, text: &[u8]) -> bool {
        let before = line_set(self.before);
        let is_new = |line: &&[u8]| says_something(line) && !before.contains(line);
        let in_their_place = lines(text).filter(is_new).count();
        !self.has_trace_in(text) && in_their_place * 2 < self.own_lines().len()
    }

    /// Whether going from `old` to `new` wrote no line of its own, as a revert does not.
    pub fn only_restores(&self, old: &[u8], new: &[u8]) -> bool {
        let known: HashSet<&[u8]> = lines(self.before).chain(lines(old)).collect();
        lines(new).all(|line| known.contains(line))
    }

    /// Whether a text could be the edited file under another name: it has most of its lines.
    pub fn resembles(&self, text: &[u8]) -> bool {
        let mut ours = line_set(self.after);
        ours.retain(|line| says_something(line));
        ours.intersection(&line_set(text)).count() * 2 > ours.len()
    }
}

#[cfg(test)]
mod tests {
    use super::Presence::*;
    use super::*;

    /// Each character is a line.
    fn presence(before: &str, after: &str, text: &str) -> Presence {
        let spread = |text: &str| text.chars().map(|c| format!("{c}\n")).collect::<String>();
        let (before, after) = (spread(before), spread(after));
        let edit = TextEdit {
            before: before.as_bytes(),
            after: after.as_bytes(),
        };
        edit.presence_in(spread(text).as_bytes())
    }

    #[test]
    fn a_change_elsewhere_in_the_file_does_not_matter() {
        assert_eq!(presence("abcde", "aXcde", "aXcdY"), Whole);
        assert_eq!(presence("abcde", "aXcde", "abcdY"), Absent);
        assert_eq!(presence("abcde", "acde", "acdY"), Whole);
    }

    #[test]
    fn lines_added_beside_an_edit_leave_it_whole() {
        assert_eq!(presence("ab", "abXY", "abXYZ"), Whole);
        assert_eq!(presence("", "XY", "WXZY"), Whole);
    }

    #[test]
    fn a_shared_brace_or_a_replaced_line_proves_nothing() {
        assert_ne!(presence("ab", "abXY}", "abZ}"), Whole);
        assert_ne!(presence("ab", "ab}", "abZ}"), Whole);
        assert_eq!(presence("abc", "ac", "aZc"), Changed);
        assert_eq!(presence("abc", "aXc", "aZc"), Changed);
        assert_eq!(presence("ab", "abX", "abZ"), Displaced);
    }

    #[test]
    fn one_hunk_of_two_is_a_part() {
        assert_eq!(presence("abcde", "XbcdY", "Xbcde"), Partly);
        assert_eq!(presence("abcde", "XbcdY", "Zbcde"), Partly);
    }
}
