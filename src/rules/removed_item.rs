//! `removed-item`: an open item vanished from the file, and nobody has closed it.

use super::{Aside, Finding, RuleId};
use crate::facts::Facts;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, item, _) in facts.items() {
        if !facts.loaded.vanished.contains(&item.key) {
            continue;
        }
        let note = format!(
            "The project's memory has this item open. The next write puts it back; \
             `gsd drop {} --why TEXT` lets it go",
            item.id
        );
        let finding = Finding::about_item(index)
            .aside(Aside::RemovedFromFile)
            .rule(RuleId::RemovedItem)
            .evidence([facts.handoff_says(&note)]);
        findings.push(finding);
    }
    findings
}
