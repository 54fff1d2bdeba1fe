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
pub(super) const A_PERSONS_CHECK: &[&str] = &[
    "checkpoint",
    "human verify",
    "human verification",
    "human action",
    "human check",
    "human review",
    "human uat",
    "human needed",
    "human approval",
    "human decision",
    "human input",
    "human test",
    "human testing",
    "human sign off",
];
/// Beside one of those, it has not been answered.
pub(super) const CHECK_AWAITED: &[&str] = &[
    "awaiting",
    "awaits",
    "waiting",
    "pending",
    "blocked",
    "halted",
    "needs",
    "needed",
    "required",
    "not approved",
    "not yet",
];
/// Beside one of those, it has been answered, or is not yet reached.
pub(super) const CHECK_NOT_NOW: &[&str] = &[
    "approved",
    "passed",
    "confirmed",
    "cleared",
    "resolved",
    "accepted",
    "signed off",
    "skipped",
    "deferred",
    "waived",
    "checkpoint complete",
    "checkpoint completed",
    "checkpoint done",
    "no checkpoint",
    "after",
    "past",
    "upcoming",
    "will",
    "has a",
];
/// Beside one of those, work has come up to it.
pub(super) const CHECK_REACHED: &[&str] = &[
    "at",
    "paused",
    "stopped",
    "reached",
    "task",
    "checkpoint human",
    "checkpoint decision",
];
pub(super) const BETWEEN_MILESTONES: &[&str] = &[
    "next milestone",
    "between milestones",
    "new milestone planning",
    "gsd new milestone",
];
pub(super) const DEFINING_A_MILESTONE: &[&str] = &["defining"];
pub(super) const MILESTONE_CLOSED: &[&str] = &["shipped", "archived"];
/// Beside one of those, the closing is yet to come, or other work goes on.
pub(super) const NOT_CLOSED_YET: &[&str] =
    &["not", "to be", "ready to", "in progress", "executing"];

// ROADMAP.md and REQUIREMENTS.md

/// How a status cell opens.
pub(super) const CELL_COMPLETE: &[&str] = &["complete", "completed", "done", "shipped", "verified"];
/// What takes that back, anywhere in the cell.
pub(super) const CELL_NOT_YET: &[&str] = &["pending", "awaiting", "partial"];
pub(super) const PHASE_PUT_OFF: &[&str] = &[
    "deferred",
    "skipped",
    "cancelled",
    "canceled",
    "dropped",
    "superseded",
    "abandoned",
    "postponed",
    "descoped",
    "backlog",
];
/// In the title of a milestone that has not shipped.
pub(super) const MILESTONE_CURRENT: &[&str] = &[
    "in progress",
    "current",
    "active",
    "planning",
    "not shipped",
];
pub(super) const MILESTONE_CURRENT_MARKS: [char; 2] = ['🚧', '🔄'];
/// How the title of a section opens, or a remark in it, when its phases are for some other time.
pub(super) const SECTION_PUT_OFF: &[&str] = &[
    "backlog",
    "future",
    "deferred",
    "parking lot",
    "icebox",
    "out of scope",
    "someday",
    "later",
    "ideas",
];

// PLAN files

pub(super) const PLAN_RETIRED: &[&str] = &[
    "superseded",
    "retired",
    "obsolete",
    "cancelled",
    "canceled",
    "abandoned",
    "withdrawn",
];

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
pub(super) const TICKS: [char; 4] = ['✅', '✓', '✔', '☑'];

// VERIFICATION and UAT files: how a status or a result opens

pub(super) const PASSED: &[&str] = &[
    "pass",
    "passed",
    "complete",
    "completed",
    "verified",
    "approved",
    "accepted",
    "ok",
    "done",
];
/// It failed once, and that has been dealt with.
pub(super) const SETTLED: &[&str] = &["resolved", "fixed", "closed", "waived", "acknowledged"];
pub(super) const FAILED: &[&str] = &[
    "gaps",
    "gap",
    "issue",
    "issues",
    "fail",
    "failed",
    "diagnosed",
    "reopened",
    "rejected",
    "not passed",
];
pub(super) const NEEDS_PERSON: &[&str] =
    &["human", "needs human", "awaiting human", "pending human"];
pub(super) const UNFINISHED: &[&str] = &[
    "testing",
    "partial",
    "pending",
    "in progress",
    "blocked",
    "awaiting",
    "draft",
    "open",
    "incomplete",
    "untested",
    "not tested",
    "not run",
    "not started",
    "todo",
];
pub(super) const PUT_ASIDE: &[&str] = &["skipped", "skip", "deferred", "defer", "n a"];

// Folders: whole names

pub(super) const ARCHIVE_FOLDERS: &[&str] =
    &["milestones", "archive", "archives", "archived", "_archive"];
