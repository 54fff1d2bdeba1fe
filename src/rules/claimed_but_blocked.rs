//! `claimed-but-blocked`: a file calls a requirement or the phase complete while an item still blocks it.

use super::{Finding, Priority, short_name};
use crate::base::evidence::Evidence;
use crate::facts::Facts;

const RULE: &str = "claimed-but-blocked";

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (at, (item, checked)) in facts
        .items()
        .enumerate()
        .filter(|(_, (_, checked))| !checked.claims.is_empty())
    {
        // One sound, later claim means the work was done since, whatever older files said too early.
        let is_answered = |subject: &str| {
            checked
                .claims
                .iter()
                .any(|claim| claim.subject == subject && claim.is_convincing)
        };
        if checked
            .claims
            .iter()
            .all(|claim| is_answered(&claim.subject))
        {
            let finding = Finding::about(at)
                .status("Looks done: confirm")
                .rule(RULE)
                .evidence(checked.claims.iter().map(|claim| claim.at.clone()));
            findings.push(finding.action(format!(
                "{} has since been marked complete. If it is, run `gsd done {}`.",
                checked.claims[0].subject, item.id
            )));
            continue;
        }
        for claim in checked
            .claims
            .iter()
            .filter(|claim| !is_answered(&claim.subject))
        {
            let path = claim.at.path.as_deref().unwrap_or_default();
            let text = format!(
                "{} calls {} complete, but {} still blocks it",
                short_name(path),
                claim.subject,
                item.id
            );
            let finding = Finding::found(format!("claim {path}"), text)
                .rank(Priority::Contradiction, "CONTRADICTION")
                .rule(RULE)
                .evidence([
                    claim.at.clone(),
                    Evidence::file(&facts.handoff_path)
                        .saying(&format!("{}: {}", item.id, item.item)),
                ])
                .action(format!(
                    "Withdraw the claim at {}, or run `gsd done {}` if it holds.",
                    claim.at.place(),
                    item.id
                ));
            findings.push(finding);
        }
    }
    findings
}
