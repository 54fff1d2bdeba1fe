//! The words by which planning files are taken to call something complete, open or current.
//!
//! They are guesses at free prose. Unless a list says otherwise, it is written as `Phrases` are:
//! lower case, with a space for any punctuation.

// STATE.md

/// Titles of the section that gives the position.
pub(super) const POSITION_TITLES: &[&str] = &["position", "current status", "current state"];
/// Titles of a list that is over, such as "Resolved blockers".
pub(super) const PAST_TITLES: &[&str] = &["resolved", "closed", "cleared", "past"];
pub(super) const PHASE_COMPLETE: &[&str] = &["complete", "completed", "done"];
/// Skipped on the way to one of those, as in "Phase 4 is complete".
pub(super) const STATUS_FILLER: &[&str] = &["phase", "milestone", "is"];
/// With one of these, a status calls less than the whole phase complete.
pub(super) const LESS_THAN_THE_PHASE: &[&str] = &["plan", "wave", "task", "pending", "awaiting"];
pub(super) const STOPPED_FOR_A_PERSON: &[&str] = &["checkpoint", "human"];
pub(super) const BETWEEN_MILESTONES: &[&str] = &[
    "shipped",
    "archived",
    "next milestone",
    "milestone complete",
    "all phases",
];

// ROADMAP.md and REQUIREMENTS.md

/// How a status cell opens.
pub(super) const CELL_COMPLETE: &[&str] = &["complete", "completed", "done", "shipped", "verified"];
/// What takes that back, anywhere in the cell.
pub(super) const CELL_NOT_YET: &[&str] = &["pending", "awaiting", "partial"];
pub(super) const PHASE_PUT_OFF: &[&str] =
    &["deferred", "skipped", "cancelled", "dropped", "superseded"];
/// In the `<summary>` of a folded milestone that has not shipped.
pub(super) const MILESTONE_CURRENT: &[&str] = &["in progress", "current", "active"];
pub(super) const MILESTONE_CURRENT_MARK: char = '🚧';

// Lists and debug notes

/// How a closed note's status, or a closed row's cell, opens.
pub(super) const CLOSED: &[&str] = &[
    "resolved",
    "complete",
    "completed",
    "done",
    "fixed",
    "closed",
    "pass",
    "acknowledged",
];
/// Anywhere in a closed entry's text.
pub(super) const CLOSED_FIELD: &[&str] = &[
    "status resolved",
    "status acknowledged",
    "status done",
    "status fixed",
];
/// Anywhere in a closed entry's heading.
pub(super) const CLOSED_HEADING: &[&str] = &["resolved"];
/// How a closed entry opens.
pub(super) const CLOSED_MARKS: [char; 3] = ['~', '✅', '✓'];

// VERIFICATION and UAT files: whole statuses, with `_` between words

pub(super) const REVIEW_OPEN: &[&str] = &[
    "gaps_found",
    "human_needed",
    "failed",
    "testing",
    "partial",
    "diagnosed",
    "pending",
    "in_progress",
    "blocked",
];
pub(super) const UAT_ACCEPTED: &[&str] = &["complete", "completed", "resolved", "passed"];
pub(super) const VERIFICATION_PASSED: &[&str] = &["passed"];

// Folders: whole names

pub(super) const ARCHIVE_FOLDERS: &[&str] =
    &["milestones", "archive", "archives", "archived", "_archive"];
