//! A phase's VERIFICATION and UAT files, of which only the status is read.

use super::source::{self, Source};
use super::words;
use crate::base::evidence::Evidence;
use crate::base::text;
use crate::formats::frontmatter::Keys;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ReviewOutcome {
    Passed,
    Gaps,
    NeedsPerson,
    Unfinished,
}

/// A VERIFICATION or UAT file.
pub(crate) struct Review {
    pub is_uat: bool,
    pub outcome: ReviewOutcome,
    /// What is open: human checks, gaps, and tests that are pending or have failed.
    pub to_check: Vec<String>,
    pub at: Evidence,
}

/// `name` is lower case.
pub(super) fn is_review_name(name: &str) -> bool {
    name.ends_with("verification.md") || name == "uat.md" || name.ends_with("-uat.md")
}

impl Review {
    /// `None` for a file that has no status, or has been acknowledged.
    pub(super) fn parse(source: &Source) -> Option<Self> {
        let keys = Keys::of(&source.text);
        if source::is_acknowledged(&keys) {
            return None;
        }
        let status = keys.top("status")?;
        Some(Self {
            is_uat: source.path.to_ascii_lowercase().ends_with("uat.md"),
            outcome: match text::key(status.value()).as_str() {
                "human_needed" => ReviewOutcome::NeedsPerson,
                "gaps_found" | "diagnosed" | "failed" | "blocked" => ReviewOutcome::Gaps,
                other if words::REVIEW_OPEN.contains(&other) => ReviewOutcome::Unfinished,
                _ => ReviewOutcome::Passed,
            },
            to_check: Vec::new(),
            at: source.cite_key(status),
        })
    }

    pub fn is_open(&self) -> bool {
        self.outcome != ReviewOutcome::Passed
    }

    pub(super) fn is_accepted_uat(&self) -> bool {
        self.is_uat && !self.is_open()
    }

    pub(super) fn is_passed_verification(&self) -> bool {
        !self.is_uat && !self.is_open()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn review(path: &str, keys: &str) -> Option<Review> {
        Review::parse(&Source {
            path: path.to_owned(),
            text: format!("---\n{keys}\n---\n"),
        })
    }

    #[test]
    fn a_status_means_what_its_kind_of_file_makes_it() {
        let uat = review("03-UAT.md", "status: passed").unwrap();
        assert!(uat.is_accepted_uat() && !uat.is_passed_verification());
        let open = review("03-VERIFICATION.md", "status: Human needed # 2 left").unwrap();
        assert!(open.is_open());
        assert_eq!(open.at.place(), "03-VERIFICATION.md:2");
        assert!(review("UAT.md", "status: failed\naudit_acknowledged: yes").is_none());
    }
}
