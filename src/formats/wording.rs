//! Two guesses about what a sentence means, which several readers share.

use crate::base::phrases::Phrases;
use std::collections::HashSet;

const FILLER: &[&str] = &[
    "task", "phase", "plan", "with", "the", "and", "for", "has", "are",
];

/// Whether two texts name the same thing: most of the shorter one's telling words are in the other.
pub(crate) fn say_the_same(a: &str, b: &str) -> bool {
    let (a, b) = (Phrases::of(a), Phrases::of(b));
    if a == b {
        return true;
    }
    let (a, b) = (telling_words(&a), telling_words(&b));
    let shared = a.intersection(&b).count();
    let shorter = a.len().min(b.len());
    shared >= 3 && shared * 5 >= shorter * 4
}

fn telling_words(text: &Phrases) -> HashSet<&str> {
    text.words()
        .filter(|word| word.len() > 2 || word.bytes().any(|byte| byte.is_ascii_digit()))
        .filter(|word| !FILLER.contains(word))
        .collect()
}

/// Whether a bullet only says that its list is empty: "None yet", "No open blockers".
pub(crate) fn says_none(text: &str) -> bool {
    let words = Phrases::of(text);
    if words.words().next().is_none() {
        return true;
    }
    if words.starts_with(&["no"]) {
        let names_the_list = |word: &str| {
            word.starts_with("blocker") || matches!(word, "concerns" | "todos" | "items")
        };
        return words.words().take(4).any(names_the_list);
    }
    words.starts_with(&["none", "nothing", "n a", "无", "暂无"]) && !words.starts_with(&["none of"])
}
