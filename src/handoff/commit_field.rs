//! An item's `commit`, as people type it: a list, a range, a hash with its subject, or "none".

use crate::base::text;

const SHORTEST_HASH: usize = 7;
const NO_COMMIT: &[&str] = &[
    "",
    "n/a",
    "na",
    "no",
    "no_commit",
    "none",
    "none_yet",
    "not_committed",
    "not_committed_yet",
    "not_yet",
    "null",
    "pending",
    "tbd",
    "uncommitted",
    "unknown",
];
const JOINING_WORDS: &[&str] = &["and", "&", "+"];

/// The revisions and ranges that `typed` names, in order. Words that name none are one revision,
/// so that a claim which cannot be read is never taken for no claim.
pub(crate) fn revisions(typed: &str) -> Vec<&str> {
    let typed = typed.trim();
    if says_none(typed) {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut has_met_prose = false;
    for part in typed.split([',', ';', '\n']) {
        let words = part.split_whitespace().map(bare);
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        if words.len() == 1 && !has_met_prose {
            found.push(words[0]);
            continue;
        }
        let count_before = found.len();
        for word in words {
            if names_commit(word) {
                found.push(word);
            } else if !JOINING_WORDS.contains(&word) {
                has_met_prose = true;
                // What follows a hash is its subject, which may mention other commits.
                if found.len() > count_before {
                    break;
                }
            }
        }
    }
    if found.is_empty() {
        found.push(typed);
    }
    found
}

/// The two ends of `A..B`.
pub(crate) fn range(revision: &str) -> Option<(&str, &str)> {
    let (start, end) = revision.split_once("..")?;
    let end = end.strip_prefix('.').unwrap_or(end);
    let is_range = !start.is_empty() && !end.is_empty() && !end.starts_with('/');
    is_range.then_some((start, end))
}

/// Also with a reason in brackets: `none (docs only)`.
fn says_none(typed: &str) -> bool {
    let claim = typed.trim_start_matches('(').split('(').next();
    let claim = claim.unwrap_or_default();
    let claim = claim.trim_matches(|c: char| c.is_whitespace() || "-—.)".contains(c));
    NO_COMMIT.contains(&text::key(claim).as_str())
}

fn bare(word: &str) -> &str {
    word.trim_start_matches(['`', '\'', '"', '(', '['])
        .trim_end_matches(['`', '\'', '"', ')', ']', ':', '.'])
}

/// Whether a word among others is a commit: `HEAD~1`, or anything that ends in a hash.
fn names_commit(word: &str) -> bool {
    let end = word.rsplit(['@', '/', ':', '.']).next().unwrap_or(word);
    is_hash(end) || end == "HEAD" || end.starts_with("HEAD~") || end.starts_with("HEAD^")
}

pub(crate) fn is_hash(word: &str) -> bool {
    word.len() >= SHORTEST_HASH && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_its_revisions() {
        for (typed, expected) in [
            ("v1.2", "v1.2"),
            ("abc1234, def5678", "abc1234|def5678"),
            ("`abc1234` and `def5678`", "abc1234|def5678"),
            ("abc1234 fix a, b and c", "abc1234"),
            ("abc1234 (undo 1234567); def5678: b", "abc1234|def5678"),
            ("commit abc1234", "abc1234"),
            ("abc1234..def5678", "abc1234..def5678"),
            ("org/api@abc1234", "org/api@abc1234"),
            ("see the log", "see the log"),
            ("None (docs only)", ""),
            ("N/A", ""),
            ("-", ""),
        ] {
            assert_eq!(revisions(typed).join("|"), expected, "{typed}");
        }
    }

    #[test]
    fn a_path_is_no_range() {
        assert_eq!(range("a...b"), Some(("a", "b")));
        assert_eq!(range("../api@abc1234"), None);
    }
}
