//! The words that the sentence rules are made of. Most misses and false alarms are mended here.
//!
//! A phrase added to a list that `cues.rs` names is found at once.
//! Phrases are lower case, with a space for a hyphen: `human verify` also matches `human-verify`.

type List = &'static [&'static str];

// What a status says.

pub(super) const COMPLETE_STATUS: List = &[
    "complete", "completed", "done", "passed", "verified", "shipped", "success", "finished",
];
pub(super) const UNFINISHED_STATUS: List = &[
    "halted", "blocked", "partial", "partially", "pending", "awaiting", "waiting", "incomplete", "in progress",
    "paused", "draft", "failed", "superseded", "abandoned", "unfinished", "wip", "needs", "needed", "not complete",
    "not done", "not started", "stopped",
];

// Something is awaited: an open word, said of a task or of a person's check.

pub(super) const OPEN: List = &[
    "pending", "awaiting", "awaits", "awaited", "outstanding", "waiting for", "waiting on", "blocked on", "blocked",
    "⏳", "⏸", "not yet run", "not yet done", "not yet performed", "not yet executed", "not yet verified",
    "not yet approved", "not yet completed", "not yet complete", "not yet started", "not yet been", "not yet",
    "not run", "not started", "not executed", "not performed", "still open", "unanswered", "in progress", "still to be",
    "still to do", "yet to be", "still needs", "still needed",
    "still required", "still requires", "remains to be",
];
/// These also narrate a stop that has since ended, so any approval in the file outweighs them.
pub(super) const STOPPED: List = &[
    "paused at", "stopped at", "halted at", "paused for", "stopped here", "stopped before",
];
pub(super) const DEMANDS: List = &["required", "requires", "needed", "needs", "reached"];
pub(super) const CHECKPOINT: List = &["checkpoint", "checkpoints", "human verify", "human action", "human gate"];
pub(super) const PERSON: List = &[
    "human", "user", "manual", "visual", "operator", "owner", "maintainer", "developer", "live", "device", "browser",
    "runtime",
];
pub(super) const THEIR_CHECK: List = &[
    "verification", "verify", "review", "approval", "sign off", "signoff", "confirmation", "check", "checks", "test",
    "tests", "testing", "validation", "action", "decision", "acceptance", "inspection", "qa", "smoke", "walkthrough",
    "gate", "uat",
];
/// Checks that are a person's with no word to say so.
pub(super) const CHECK_BY_ITSELF: List = &["uat", "sign off", "signoff"];
/// May stand between an open word and what is awaited: "awaiting the final on-device check".
pub(super) const FILLER: List = &[
    "the", "a", "an", "final", "blocking", "on", "end", "to", "e2e", "full", "real", "your", "s", "at", "for", ":", "(",
    "-",
];
/// May stand right before an open word that is a statement, not an adjective ("the pending queue").
pub(super) const LINK: List = &[
    "is", "are", "remains", "remain", "still", "currently", "now", "has", "have", "but", "and", "execution", "plan",
    "phase", "complete", "completed", "done", "ready", "implemented", "status", "left", "paused", "stopped", "reached",
    "gate", "blocking", "here",
];
/// May follow an open word that is a statement.
pub(super) const SEQUEL: List = &[
    "at", "until", "for", "on", "from", "by", "after", "as", "and", "before", "because", "since", "see", "per", "so",
    "the", "a", "in", "with",
];
pub(super) const ABOUT_THE_PLAN: List = &[
    "plan", "phase", "complete", "completed", "done", "implemented", "status", "tasks", "result", "next", "ready",
];

/// Sections that say where the plan stands.
pub(super) const STATUS_SECTION: List = &[
    "status", "next", "readiness", "remaining", "pending", "awaiting", "outstanding",
];
/// How the title of a list of open work starts.
pub(super) const OPEN_SECTION: List = &["pending", "awaiting", "outstanding", "remaining"];

// Why a sentence is not about something open.

pub(super) const NEGATION: List = &["no", "none", "nothing", "zero", "0", "without", "never", "neither", "nor"];
pub(super) const CONDITION: List = &[
    "if", "when", "whenever", "while", "unless", "once", "until", "after", "type", "types", "reply", "must", "will",
    "should", "whether",
];
pub(super) const PAST: List = &[
    "was", "were", "had", "previously", "originally", "initially", "formerly", "earlier", "→",
];
pub(super) const SETTLED: List = &[
    "approved", "resolved", "confirmed", "passed", "signed off", "waived", "cleared", "accepted",
];
pub(super) const PUT_OFF: List = &[
    "deferred", "optional", "non blocking", "future", "later", "next phase", "next plan", "next milestone",
    "out of scope", "pre existing",
];
pub(super) const TASKS_EXCUSED: List = &[
    "skipped", "dropped", "removed", "merged", "superseded", "unnecessary", "not needed", "not applicable", "n / a",
    "no op", "descoped", "moved", "already", "folded", "cancelled", "combined", "obsolete", "conditional",
];
/// Verbs that describe what the product does with such words.
pub(super) const PRODUCT_VERB: List = &[
    "add", "adds", "added", "show", "shows", "display", "displays", "render", "renders", "return", "returns", "sets",
    "marks", "handle", "handles", "detect", "detects", "support", "supports", "lists", "emits", "tracks", "create",
    "creates", "implement", "implements", "replace", "replaced", "replaces", "removed", "states", "statuses", "enum",
    "badge", "label", "labels", "e.g", "example",
];
/// Sections that describe the product or the past.
pub(super) const PRODUCT_SECTION: List = &[
    "deviations", "decisions", "files", "patterns", "threat", "issues encountered", "auto fixed", "what was built",
    "example", "examples", "usage",
];

// Slots.

/// A whole value that stands in for one to come.
pub(super) const STAND_IN: List = &[
    "tbd", "tba", "tbc", "todo", "pending", "to be filled", "to be added", "to be completed", "to be determined",
    "to be recorded", "to be updated", "to be verified", "to be confirmed", "to be written", "to be created",
    "will be filled", "will be recorded", "will be added", "fill in", "fill me", "? ? ?",
];
/// Opens a slot only inside brackets.
pub(super) const IN_BRACKETS: List = &[
    "awaiting", "placeholder", "insert", "fill", "paste", "describe", "to be", "will be", "not yet", "results here",
];
/// The summary template's bracketed prompts, whole.
pub(super) const TEMPLATE_NAMES: List = &[
    "n", "name", "task name", "time", "date", "count", "hash", "iso timestamp", "file paths", "duration", "timestamp",
];
/// The summary template's bracketed prompts, by their opening words.
pub(super) const TEMPLATE_PROMPTS: List = &[
    "substantive one liner", "most important", "second key", "third if", "key decisions", "problems and", "what",
    "how it", "any blockers", "ready for", "if", "count", "brief assessment", "rule x", "primary category",
    "searchable tech", "bullet list", "important files",
];
/// The summary template's bare stand-ins, as a whole value.
pub(super) const TEMPLATE_VALUES: List = &[
    "xx name", "yy", "path / to / file.ts", "path / to / another.ts", "pattern 1 : description",
];
pub(super) const BLANK_TIMES: List = &["xmin", "x min", "yyyy mm dd", ": xx", ": xxz"];
pub(super) const DUMMY_HASH_STARTS: List = &[
    "abc123", "def456", "hij789", "lmn012", "a1b2c3", "b2c3d4", "c3d4e5", "d4e5f6", "e4f5g6", "123456", "abcdef",
    "xxxxxx",
];
pub(super) const BOOKKEEPING_LABEL: List = &[
    "metadata", "commit", "commits", "committed", "hash", "sha", "duration", "started", "completed", "time", "date",
    "timestamp", "files modified", "completed_date", "commit_hash", "tokens",
];
pub(super) const RESULT_LABEL: List = &[
    "result", "results", "outcome", "actual", "verdict", "pass fail", "observed", "measured", "evidence",
];
/// Labels and sections under which a status is about this plan's own work.
pub(super) const VERIFICATION: List = &[
    "verification", "verified", "checkpoint", "uat", "self check", "self_check", "human_verification", "acceptance",
    "success criteria", "validation", "results", "result", "sign off", "approval", "smoke",
];
