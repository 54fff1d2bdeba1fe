//! "Did you mean …?" for a mistyped word.

const SIMILAR_ENOUGH: f64 = 0.8;

/// The known word that `typed` was probably meant to be.
pub(crate) fn closest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    known
        .iter()
        .map(|word| (strsim::jaro_winkler(typed, word), *word))
        .filter(|(similarity, _)| *similarity > SIMILAR_ENOUGH)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}

/// A hint that names the closest word, or else all of them.
pub(crate) fn hint(typed: &str, known: &[&str]) -> String {
    match closest(typed, known) {
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("use one of: {}", known.join(", ")),
    }
}

/// Stricter than [`closest`], for places where an unknown word is allowed and only a slip is
/// worth a mention. Short words are too easily near each other.
pub(crate) fn slip_of<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    known.iter().copied().find(|word| {
        word.len() > 4 && strsim::damerau_levenshtein(word, typed) <= 1 + word.len() / 8
    })
}
