//! Two guesses about what a sentence means, which several readers share.

use crate::base::phrases::Phrases;
use std::collections::HashSet;

/// Words that any two items may have in common.
const FILLER: &[&str] = &[
    "task", "phase", "plan", "with", "the", "and", "for", "has", "are",
];
/// A shorter word tells nothing, unless it holds a digit.
const MIN_WORD_BYTES: usize = 3;
const MIN_SHARED_WORDS: usize = 3;
const MIN_SHARED_PERCENT: usize = 80;

const NONE_OPENINGS: &[&str] = &["none", "nothing", "n a", "无", "暂无"];
/// In "No known open blockers", the list is named within this many words.
const WORDS_TO_NAME_THE_LIST: usize = 4;

/// Whether two texts name the same thing: most of the shorter one's telling words are in the other.
pub(crate) fn say_the_same(a: &str, b: &str) -> bool {
    let (a, b) = (Phrases::of(a), Phrases::of(b));
    if a == b {
        return true;
    }
    let (a, b) = (telling_words(&a), telling_words(&b));
    let shared = a.intersection(&b).count();
    let shorter = a.len().min(b.len());
    shared >= MIN_SHARED_WORDS && shared * 100 >= shorter * MIN_SHARED_PERCENT
}

fn telling_words(text: &Phrases) -> HashSet<&str> {
    text.words().filter(|word| is_telling(word)).collect()
}

fn is_telling(word: &str) -> bool {
    let has_digit = word.bytes().any(|byte| byte.is_ascii_digit());
    has_digit || (word.len() >= MIN_WORD_BYTES && !FILLER.contains(&word))
}

/// Whether a bullet only says that its list is empty: "None yet", "No open blockers", or a dash.
pub(crate) fn says_none(text: &str) -> bool {
    let phrases = Phrases::of(text);
    match phrases.words().next() {
        None => true,
        Some("no") => phrases
            .words()
            .take(WORDS_TO_NAME_THE_LIST)
            .any(names_a_list),
        Some(_) => phrases.starts_with(NONE_OPENINGS) && !phrases.starts_with(&["none of"]),
    }
}

fn names_a_list(word: &str) -> bool {
    word.starts_with("blocker") || matches!(word, "concerns" | "todos" | "items")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewording_says_the_same() {
        assert!(say_the_same("Fix CI!", "fix ci"));
        assert!(say_the_same(
            "The vendor key has not arrived",
            "Vendor's key: not arrived yet"
        ));
    }

    #[test]
    fn a_few_shared_words_are_not_enough() {
        assert!(!say_the_same("Fix login", "Fix login page layout"));
        assert!(!say_the_same(
            "Review API task 1 now",
            "Review API task 2 now"
        ));
        assert!(!say_the_same(
            "The plan for the task",
            "Task and plan, for the"
        ));
    }

    #[test]
    fn an_empty_list_is_told_from_a_complaint() {
        for text in ["", "—", "*None yet.*", "N/A", "No open blockers", "暂无"] {
            assert!(says_none(text), "{text}");
        }
        for text in ["No access to staging", "None of it builds", "Nonesuch"] {
            assert!(!says_none(text), "{text}");
        }
    }
}
