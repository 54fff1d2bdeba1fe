//! STATE.md's Blockers/Concerns. Most of its entries are notes for later, so only live ones block.

use crate::base::phrases::Phrases;
use crate::base::text::shorten;
use crate::facts::Facts;
use crate::formats::phase_id::PhaseId;
use crate::planning::Entry;
use crate::rules::{Finding, Fold, Priority, RowState};

/// Past this many, even live blockers are counted instead of listed.
const MAX_LISTED: usize = 4;
/// A longer list, or a longer entry, is a notebook's: it blocks only if it says so.
const NOTEBOOK_ENTRIES: usize = 5;
const NOTEBOOK_CHARS: usize = 200;
const BLOCKS: &[&str] = &[
    "blocked", "blocks", "blocker", "blocking", "waiting", "awaiting", "cannot", "can t", "stuck",
    "broken", "failing", "down",
];
const HEDGES: &[&str] = &[
    "may",
    "might",
    "could",
    "risk",
    "consider",
    "monitor",
    "watch",
    "confidence",
    "note",
    "potential",
    "possible",
    "minor",
    "eventually",
    "future",
    "later",
    "deferred",
    "debt",
    "pre existing",
    "known",
    "should",
    "research",
    "workaround",
    "mitigated",
    "carried",
    "completed",
];
const HARMLESS: &[&str] = &[
    "non blocking",
    "not blocking",
    "not a blocker",
    "does not block",
    "no longer",
];

pub(in crate::rules) fn find(facts: &Facts) -> Vec<Finding> {
    let Some(state) = &facts.tree.state else {
        return Vec::new();
    };
    let mut listed = 0;
    let open: Vec<&Entry> = state
        .blockers
        .iter()
        .filter(|entry| !is_resolved(&entry.text) && !facts.is_an_item(&entry.text))
        .collect();
    // Whatever a finished phase was finished in spite of did not block it.
    let is_notebook = open.len() > NOTEBOOK_ENTRIES
        || (state.calls_complete.is_some()
            && facts
                .tree
                .current()
                .is_some_and(|phase| phase.is_finished()));
    let judge = |entry: &Entry| {
        let is_live = !state.is_between_milestones()
            && is_live(facts, entry, is_notebook)
            && listed < MAX_LISTED;
        listed += usize::from(is_live);
        let finding = Finding::found(format!("blocker {}", entry.text), shorten(&entry.text, 120))
            .evidence([entry.at.clone()]);
        let finding = if is_live {
            finding.rank(Priority::Blocking, RowState::BlockedInState)
        } else {
            finding
                .rank(Priority::Deferred, RowState::Noted)
                .folded(Fold::Concerns, &entry.text)
        };
        finding.action(format!(
            "Deal with “{}”, or strike it out at {}.",
            shorten(&entry.text, 50),
            entry.at.place()
        ))
    };
    open.into_iter().map(judge).collect()
}

/// `RESOLVED: …` and `… (fixed)`, but not "must be resolved".
fn is_resolved(text: &str) -> bool {
    let lower = text.to_lowercase();
    let is_marked = |word: &&str| {
        text.contains(&format!(" {}", word.to_uppercase()))
            || ["(", "[", "— ", "- ", ": "]
                .iter()
                .any(|mark| lower.contains(&format!("{mark}{word}")))
    };
    let words = ["resolved", "fixed", "closed", "cleared"];
    (Phrases::of(text).starts_with(&words) || words.iter().any(is_marked))
        && !Phrases::of(text).has(&["not resolved", "not fixed", "not yet"])
}

fn is_live(facts: &Facts, entry: &Entry, is_notebook: bool) -> bool {
    let (tree, words) = (facts.tree, Phrases::of(&entry.text));
    let opening: String = entry.text.chars().take(24).collect();
    let tag = PhaseId::named_in(&opening).into_iter().next();
    let is_current = |id: &PhaseId| Some(id) == tree.current_id().as_ref() && !tree.is_finished(id);
    match tag {
        _ if words.has(HARMLESS) => false,
        Some(id) if !is_current(&id) => false,
        _ if Phrases::of(&shorten(&entry.text, 100)).has(BLOCKS) => true,
        _ => !is_notebook && entry.text.chars().count() <= NOTEBOOK_CHARS && !words.has(HEDGES),
    }
}
