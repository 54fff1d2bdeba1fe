//! `removed-item`: an open item vanished from the file, and the history does not show it closed.

use super::{Aside, Finding, RuleId};
use crate::facts::Facts;
use std::collections::HashSet;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let restored: HashSet<&String> = facts.loaded.restored.iter().collect();
    let mut findings = Vec::new();
    for (index, item, _) in facts.items() {
        if !restored.contains(&item.id) {
            continue;
        }
        let note = format!(
            "gsd's last copy has this item open. The next write puts it back; \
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
