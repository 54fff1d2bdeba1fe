//! Judges a VERIFICATION by its status, and finds its gaps and human checks.

use super::records;
use super::uat;
use super::verdict::Verdict;
use super::{Judgment, ReviewOutcome};
use crate::base::phrases::Phrases;
use crate::formats::frontmatter::Keys;
use crate::formats::lines::next_line_start;
use crate::formats::markdown::{Line, Outline, Section};
use crate::formats::wording::{looks_closed, says_none};

const HUMAN_TITLES: &[&str] = &["human verification", "manual verification", "human checks"];

pub(super) fn judge(status: Verdict, text: &str, keys: &Keys, outline: &Outline) -> Judgment {
    let tests = uat::tests_in(outline);
    let mut gaps = open_under_key("gaps", text, keys);
    if gaps.is_empty() {
        gaps = uat::names_of(&tests, &[Verdict::Failed]);
    }
    let mut checks = open_under_key("human_verification", text, keys);
    if checks.is_empty() {
        checks = human_checks_in_body(outline);
    }
    if checks.is_empty() {
        checks = uat::names_of(&tests, &[Verdict::NeedsPerson]);
    }
    let unfinished = uat::names_of(&tests, &[Verdict::Unfinished]);

    let outcome = match status {
        Verdict::Passed | Verdict::Settled | Verdict::PutAside => ReviewOutcome::Passed,
        Verdict::Failed => ReviewOutcome::Gaps,
        Verdict::NeedsPerson => ReviewOutcome::NeedsPerson,
        Verdict::Unfinished => ReviewOutcome::Unfinished,
        Verdict::Unreadable if !gaps.is_empty() => ReviewOutcome::Gaps,
        Verdict::Unreadable if !checks.is_empty() => ReviewOutcome::NeedsPerson,
        Verdict::Unreadable if !unfinished.is_empty() => ReviewOutcome::Unfinished,
        Verdict::Unreadable => ReviewOutcome::Passed,
    };
    let open = match outcome {
        ReviewOutcome::Passed => Vec::new(),
        ReviewOutcome::NeedsPerson => checks,
        ReviewOutcome::Gaps => [gaps, checks].concat(),
        ReviewOutcome::Unfinished => [gaps, checks, unfinished].concat(),
    };
    Judgment {
        outcome,
        open,
        passed: uat::passed_count(&tests),
    }
}

/// The titles of the open records in one of the frontmatter's lists.
fn open_under_key(name: &str, text: &str, keys: &Keys) -> Vec<String> {
    let Some(key) = keys.top(name) else {
        return Vec::new();
    };
    let next_key = keys
        .all
        .iter()
        .find(|other| !other.nested && other.offset > key.offset);
    let end = next_key.map_or(keys.span.end, |next| next.offset);
    let listed = records::read(&text[next_line_start(text, key.offset)..end]);
    let open = listed.iter().filter(|record| !record.verdict().is_closed());
    open.map(records::Record::title).collect()
}

/// The headings or list entries under "Human Verification Required".
fn human_checks_in_body(outline: &Outline) -> Vec<String> {
    let sections = outline.sections();
    let is_the_list = |section: &Section| {
        let title = Phrases::of(section.title);
        title.starts_with(HUMAN_TITLES) && !title.has(&["completed", "done", "passed", "approved"])
    };
    let Some(index) = sections.iter().position(is_the_list) else {
        return Vec::new();
    };
    let list = &sections[index];
    let opening = outline.lines_in(list).find(|line| !Line::is_blank(line));
    if opening.is_some_and(|line| says_none(line.text) || line.text.starts_with("No ")) {
        return Vec::new();
    }
    // Upstream's template gives the checks the same level as the heading above them.
    let is_a_check =
        |section: &&Section| section.level > list.level || uat::is_test_title(section.title);
    let headings = sections[index + 1..].iter().take_while(is_a_check);
    let mut checks: Vec<String> = headings
        .map(|section| uat::split_number(section.title).1.to_owned())
        .collect();
    if checks.is_empty() {
        let entries = outline.entries_in(list).into_iter();
        let open =
            entries.filter(|entry| !entry.line.checkbox().is_some_and(|found| found.is_ticked));
        checks = open
            .map(|entry| entry.text.trim_start_matches("[ ] ").to_owned())
            .collect();
    }
    checks.retain(|check| !looks_closed(check));
    checks
}
