//! `moved-on`: the handoff is not about where the project is now.

use super::{Finding, Priority};
use crate::base::evidence::Evidence;
use crate::base::text::count;
use crate::facts::Facts;
use crate::formats::phase_id::PhaseId;

const RULE: &str = "moved-on";

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    [own_handoff(facts), upstream_handoffs(facts)]
        .into_iter()
        .flatten()
        .map(|finding| finding.rule(RULE))
        .collect()
}

fn own_handoff(facts: &Facts) -> Option<Finding> {
    let handoff = facts.handoff();
    let git = handoff.git.as_ref().filter(|_| facts.dirty.is_some());
    let mut reasons = Vec::new();
    let mut evidence = Vec::new();
    match git
        .and_then(|git| git.branch.as_deref())
        .filter(|branch| Some(*branch) != facts.branch)
    {
        Some(branch) => reasons.push(format!(
            "it was paused on {branch}, and this is {}",
            facts.branch.unwrap_or("a detached HEAD")
        )),
        None if facts.history_rewritten && facts.unfinished_operation.is_none() => {
            reasons.push("history was rewritten since the pause".into())
        }
        None => {}
    }
    evidence.extend(
        git.and_then(|git| git.head.as_deref())
            .filter(|_| !reasons.is_empty())
            .map(Evidence::commit),
    );
    if let Some(phase) = paused_phase(facts).filter(|id| is_behind(facts, id)) {
        reasons.push(format!(
            "it was paused in phase {phase}, which is complete by now"
        ));
    }
    let mut sentences = Vec::new();
    if !reasons.is_empty() {
        sentences.push(format!("The handoff may be stale: {}", reasons.join("; ")));
        evidence.push(Evidence::file(&facts.handoff_path).saying(&sentences[0]));
    }
    for other in &facts.other_handoffs {
        sentences.push(format!(
            "There is a newer handoff on {} ({} not shown here)",
            other.place,
            count(other.unseen.len(), "open item")
        ));
        evidence.extend(other.unseen.iter().map(|item| {
            Evidence::file(&facts.handoff_path).saying(&format!("{}: {}", other.place, item.item))
        }));
    }
    let action = facts.other_handoffs.first().map_or(
        "Close the items that no longer apply, then run `gsd pause`.",
        |other| &other.action,
    );
    let status = if reasons.is_empty() {
        "Handoff elsewhere"
    } else {
        "Moved on"
    };
    (!sentences.is_empty()).then(|| {
        Finding::found("moved on", sentences.join(". "))
            .rank(Priority::Deferred, status)
            .evidence(evidence)
            .action(action)
    })
}

/// `gsd` records it; in a handoff written by hand it is the latest one that is named.
fn paused_phase(facts: &Facts) -> Option<PhaseId> {
    let handoff = facts.handoff();
    let words = handoff
        .open_items()
        .map(|item| item.item.as_str())
        .chain(handoff.session_note.as_deref());
    let named = || {
        words
            .flat_map(PhaseId::named_in)
            .max()
            .filter(|_| handoff.checkout.is_none())
    };
    handoff
        .phase
        .as_deref()
        .and_then(PhaseId::parse)
        .or_else(named)
}

fn is_behind(facts: &Facts, id: &PhaseId) -> bool {
    let tree = facts.tree;
    let is_called_complete = tree
        .roadmap
        .phase(id)
        .is_some_and(|listed| listed.complete.is_some())
        || tree
            .state
            .as_ref()
            .is_some_and(|state| state.calls_complete.is_some());
    let is_passed = tree.current_id().is_some_and(|current| current > *id);
    (tree.is_finished(id) && (is_passed || is_called_complete))
        || (is_passed && tree.phase(id).is_none())
}

fn upstream_handoffs(facts: &Facts) -> Option<Finding> {
    let stale = &facts.loaded.stale;
    let blockers = count(
        stale.iter().map(|file| file.blockers.len()).sum(),
        "blocker",
    );
    let text = match stale.as_slice() {
        [] => return None,
        [only] => format!(
            "{} is stale: {} ({blockers})",
            super::short_name(&only.path),
            only.why
        ),
        _ => format!(
            "{} of upstream's handoff files are stale ({blockers})",
            stale.len()
        ),
    };
    let lines = stale.iter().flat_map(|file| {
        [&file.why]
            .into_iter()
            .chain(&file.blockers)
            .map(|text| Evidence::file(&file.path).saying(text))
    });
    let action = "Nothing was imported from there. `gsd resume --all` lists the blockers; `gsd add` any that still holds.";
    Some(
        Finding::found("stale upstream handoffs", text)
            .rank(Priority::Deferred, "Stale, not imported")
            .evidence(lines)
            .action(action),
    )
}
