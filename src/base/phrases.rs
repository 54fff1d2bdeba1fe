//! Whole-word searches in a text, whatever its letter case and punctuation.

/// A text as lower-case words with a space on each side: `Not fixed!` is ` not fixed `.
/// The phrases that are looked for are written the same way, so `can't` is `can t`.
#[derive(PartialEq)]
pub(crate) struct Phrases(String);

impl Phrases {
    pub fn of(text: &str) -> Self {
        let mut words = String::with_capacity(text.len() + 2);
        words.push(' ');
        for word in text.split(|c: char| !c.is_alphanumeric()) {
            if !word.is_empty() {
                words.push_str(&word.to_lowercase());
                words.push(' ');
            }
        }
        Self(words)
    }

    /// Whether any of the phrases is in it.
    pub fn has(&self, phrases: &[&str]) -> bool {
        memchr::memchr_iter(b' ', self.0.as_bytes()).any(|space| self.has_at(space + 1, phrases))
    }

    pub fn starts_with(&self, phrases: &[&str]) -> bool {
        self.has_at(1, phrases)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    fn has_at(&self, offset: usize, phrases: &[&str]) -> bool {
        let rest = &self.0.as_bytes()[offset..];
        phrases.iter().any(|phrase| {
            rest.get(phrase.len()) == Some(&b' ') && rest.starts_with(phrase.as_bytes())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_match() {
        let text = Phrases::of("**Non-blocking**: see Task 21");
        assert!(text.starts_with(&["non blocking"]));
        assert!(text.has(&["task 21"]));
        assert!(!text.has(&["task 2", "block"]));
    }
}
