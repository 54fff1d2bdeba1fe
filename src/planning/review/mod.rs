//! A phase's VERIFICATION and UAT files: how each came out, and what it leaves open.
//!
//! - `verdict` reads a status or a result.
//! - `records` reads the YAML-like lists of gaps and human checks.
//! - `uat` and `verification` judge one file each.

mod records;
mod uat;
mod verdict;
mod verification;

use super::pairing::FileName;
use super::source::{self, Source};
use crate::base::evidence::Evidence;
use crate::base::time::Time;
use crate::base::{paths, text};
use crate::formats::frontmatter::Keys;
use crate::formats::markdown::{self, Outline};
use crate::formats::phase_id::PhaseId;
use verdict::Verdict;

/// A longer phrase is ended at its first pause, if it has one.
const SHORT_PHRASE_BYTES: usize = 100;
/// What stands before an earlier pause is a label, and says too little.
const MIN_PHRASE_BYTES: usize = 25;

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
    /// How many of its tests have passed, where it lists them.
    pub passed: usize,
    /// Its status line; the whole file, if it has none.
    pub at: Evidence,
}

/// What `uat` and `verification` make of a file.
struct Judgment {
    outcome: ReviewOutcome,
    open: Vec<String>,
    passed: usize,
}

/// `name` is lower case.
pub(super) fn is_review_name(name: &str) -> bool {
    name.ends_with("verification.md") || name == "uat.md" || name.ends_with("-uat.md")
}

impl Review {
    /// `None` for a file that is empty, or has been acknowledged.
    fn parse(source: &Source) -> Option<Self> {
        let own_keys = Keys::of(&source.text);
        if source::is_acknowledged(&own_keys) || source.text.trim().is_empty() {
            return None;
        }
        let is_uat = source.path.to_ascii_lowercase().ends_with("uat.md");
        let stated = own_keys.top("status").map(|key| Status {
            verdict: Verdict::of(key.value()),
            line: source.cite_key(key),
        });
        // Most reviews are passed verifications, whose long bodies add nothing.
        if let Some(status) = &stated
            && !is_uat
            && status.verdict == Verdict::Passed
        {
            let (outcome, at) = (ReviewOutcome::Passed, status.line.clone());
            return Some(Self {
                is_uat,
                outcome,
                to_check: Vec::new(),
                passed: 0,
                at,
            });
        }

        let source = source.without_comments();
        let keys = Keys::of(&source.text);
        let outline = Outline::of(&source.text, keys.span.end);
        let status = stated.or_else(|| status_in_body(&source, &outline));
        let verdict = status
            .as_ref()
            .map_or(Verdict::Unreadable, |status| status.verdict);
        let judgment = if is_uat {
            uat::judge(verdict, &source.text, &keys, &outline)
        } else {
            verification::judge(verdict, &source.text, &keys, &outline)
        };
        Some(Self {
            is_uat,
            outcome: judgment.outcome,
            to_check: judgment
                .open
                .iter()
                .map(|text| short_phrase(text))
                .collect(),
            passed: judgment.passed,
            at: status.map_or_else(|| Evidence::file(&source.path), |status| status.line),
        })
    }

    pub fn path(&self) -> &str {
        self.at.path.as_deref().unwrap_or_default()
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

struct Status {
    verdict: Verdict,
    line: Evidence,
}

/// An overall verdict, or else the first status that is not one numbered test's own.
fn status_in_body(source: &Source, outline: &Outline) -> Option<Status> {
    let mut first = None;
    let mut is_in_a_test = false;
    for line in outline.lines() {
        if let Some(title) = line.heading() {
            is_in_a_test = uat::is_test_title(title);
        }
        let Some((label, value)) = markdown::labelled(line.heading().unwrap_or(line.text)) else {
            continue;
        };
        let is_overall = label.starts_with("overall") || label.starts_with("final_");
        let is_status = matches!(label.as_str(), "status" | "verdict" | "result") && !is_in_a_test;
        let verdict = Verdict::of(&value);
        if verdict == Verdict::Unreadable || !(is_overall || is_status) {
            continue;
        }
        let status = Status {
            verdict,
            line: source.cite(&line),
        };
        if is_overall {
            return Some(status);
        }
        first.get_or_insert(status);
    }
    first
}

/// The first sentence; of a long one, the part up to a pause. It never ends in mid-phrase.
fn short_phrase(text: &str) -> String {
    let text = text::unmarked(text);
    let mut phrase = up_to(&text, &[". "]);
    if phrase.len() > SHORT_PHRASE_BYTES {
        phrase = up_to(phrase, &[" — ", " -- ", "; ", ": ", " (", ", "]);
    }
    phrase.trim_end_matches(['.', ':']).to_owned()
}

fn up_to<'t>(text: &'t str, pauses: &[&str]) -> &'t str {
    let is_whole = |before: &str| {
        before.len() >= MIN_PHRASE_BYTES
            && before.matches('(').count() == before.matches(')').count()
            && !before.ends_with("e.g")
            && !before.ends_with("i.e")
    };
    let ends = pauses
        .iter()
        .flat_map(|pause| text.match_indices(pause))
        .map(|(offset, _)| offset);
    let end = ends.filter(|end| is_whole(&text[..*end])).min();
    &text[..end.unwrap_or(text.len())]
}

/// Whose report a file is, the most trusted first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    /// `03-VERIFICATION.md` or `03-UAT.md`.
    Own,
    /// `03-HUMAN-UAT.md`, in which upstream lists a verification's human checks.
    HumanChecks,
    /// `03-CORRECTION-VERIFICATION.md`, or one plan's.
    Side,
    /// `04-VERIFICATION.md`, in the folder of phase 3.
    OtherPhase,
}

struct Candidate {
    review: Review,
    origin: Origin,
    date: Option<Time>,
}

/// The reviews of one folder that still count, the most trusted first.
pub(super) fn that_count(files: &[Source], folder: &str) -> Vec<Review> {
    let mut candidates = Vec::new();
    for source in files {
        if let Some(review) = Review::parse(source) {
            candidates.push(Candidate {
                review,
                origin: origin_of(&source.path, folder),
                date: date_of(source),
            });
        }
    }
    candidates.sort_by_key(|candidate| (candidate.origin, !candidate.review.is_open()));
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        if !kept.iter().any(|better| outranks(better, &candidate)) {
            kept.push(candidate);
        }
    }
    kept.into_iter().map(|candidate| candidate.review).collect()
}

/// A report cannot answer what another found after it was written.
fn outranks(better: &Candidate, other: &Candidate) -> bool {
    let is_newer = better.date.is_some() && other.date > better.date;
    let is_news = is_newer && other.review.is_open() && other.origin != Origin::OtherPhase;
    better.review.is_uat == other.review.is_uat && better.origin < other.origin && !is_news
}

fn origin_of(path: &str, folder: &str) -> Origin {
    let name = FileName::of(path, folder);
    let parts: Vec<&str> = name.own_parts.iter().map(String::as_str).collect();
    match parts.as_slice() {
        [] | ["verification" | "uat"] => Origin::Own,
        ["human", "uat"] => Origin::HumanChecks,
        [_, "verification" | "uat"] if names_another_phase(path, folder) => Origin::OtherPhase,
        _ => Origin::Side,
    }
}

fn names_another_phase(path: &str, folder: &str) -> bool {
    let Some((id, spelling)) = PhaseId::leading(paths::file_name(path)) else {
        return false;
    };
    // `03-02` is a plan of this phase.
    !spelling.contains('-') && Some(id) != PhaseId::of_folder(folder)
}

fn date_of(source: &Source) -> Option<Time> {
    let keys = Keys::of(&source.text);
    ["updated", "verified"]
        .iter()
        .find_map(|key| Time::leading(keys.value(key)?))
}

#[cfg(test)]
mod tests;
