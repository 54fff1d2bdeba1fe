//! `claimed-but-blocked`: a file calls a requirement or the phase complete while an item still blocks it.

use super::finding::file_label;
use super::{Finding, Priority, RowState, RuleId, Turn};
use crate::facts::Facts;
use crate::facts::claims::Claim;
use crate::handoff::Item;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, item, item_facts) in facts.items() {
        let claims = &item_facts.claims;
        // One convincing claim means that the work was done since, whatever older files said too early.
        let is_answered = |subject: &str| {
            claims
                .iter()
                .any(|claim| claim.subject == subject && claim.is_convincing)
        };
        let unanswered: Vec<&Claim> = claims
            .iter()
            .filter(|claim| !is_answered(&claim.subject))
            .collect();
        if !claims.is_empty() && unanswered.is_empty() {
            findings.push(looks_done(index, item, claims));
        }
        findings.extend(
            unanswered
                .into_iter()
                .map(|claim| contradiction(facts, item, claim)),
        );
    }
    findings
}

fn looks_done(index: usize, item: &Item, claims: &[Claim]) -> Finding {
    let action = format!(
        "{} has since been marked complete. If it is, run `gsd done {}`.",
        claims[0].subject, item.id
    );
    Finding::about_item(index)
        .state(RowState::LooksDone)
        .rule(RuleId::ClaimedButBlocked)
        .evidence(claims.iter().map(|claim| claim.evidence.clone()))
        .action(action)
}

fn contradiction(facts: &Facts, item: &Item, claim: &Claim) -> Finding {
    let id = &item.id;
    let path = claim.evidence.path.as_deref().unwrap_or_default();
    let text = format!(
        "{} calls {} complete, but {id} still blocks it",
        file_label(path),
        claim.subject
    );
    let place = claim.evidence.place();
    Finding::found(format!("claim {path}"), text)
        .rank(Priority::Contradiction, RowState::Contradiction)
        .turn(if item.human {
            Turn::Leftover
        } else {
            Turn::Contradiction
        })
        .rule(RuleId::ClaimedButBlocked)
        .evidence([
            claim.evidence.clone(),
            facts.handoff_says(&format!("{id}: {}", item.text)),
        ])
        .action(format!(
            "Withdraw the claim at {place}, or run `gsd done {id}` if it holds."
        ))
}
