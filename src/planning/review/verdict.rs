//! What a status, a test's result or a gap's status says.

use crate::base::phrases::Phrases;
use crate::planning::words;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Passed,
    /// It failed, and that has been dealt with.
    Settled,
    Failed,
    NeedsPerson,
    Unfinished,
    /// Skipped or deferred.
    PutAside,
    Unreadable,
}

impl Verdict {
    pub fn of(text: &str) -> Self {
        // In `issue → resolved`, the last word stands.
        if let Some((_, latest)) = text.rsplit_once('→').or_else(|| text.rsplit_once("->"))
            && let verdict @ (Self::Passed | Self::Settled) = Self::of_opening(latest)
        {
            return verdict;
        }
        Self::of_opening(text)
    }

    fn of_opening(text: &str) -> Self {
        let phrases = Phrases::of(text);
        let openings = [
            (words::PASSED, Self::Passed),
            (words::SETTLED, Self::Settled),
            (words::FAILED, Self::Failed),
            (words::NEEDS_PERSON, Self::NeedsPerson),
            (words::UNFINISHED, Self::Unfinished),
            (words::PUT_ASIDE, Self::PutAside),
        ];
        if let Some((_, verdict)) = openings
            .iter()
            .find(|(words, _)| phrases.starts_with(words))
        {
            return *verdict;
        }
        match text.trim_start_matches(['*', ' ']).chars().next() {
            Some(mark) if words::TICKS.contains(&mark) => Self::Passed,
            Some('❌' | '✗' | '✘') => Self::Failed,
            _ => Self::Unreadable,
        }
    }

    /// Whether a gap or a check with this status needs nothing more.
    pub fn is_closed(self) -> bool {
        matches!(self, Self::Passed | Self::Settled | Self::PutAside)
    }
}
