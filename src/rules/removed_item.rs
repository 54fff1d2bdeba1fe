//! `removed-item`: an open item vanished from the file, and the history does not show it closed.

use super::Finding;
use crate::base::evidence::Evidence;
use crate::facts::Facts;
use std::collections::HashSet;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let restored: HashSet<&String> = facts.loaded.restored.iter().collect();
    let vanished = facts
        .handoff()
        .in_flight
        .iter()
        .enumerate()
        .filter(|(_, item)| restored.contains(&item.id));
    let judge = |(at, item): (usize, &crate::handoff::Item)| {
        Finding::about(at)
            .aside("removed from the file")
            .rule("removed-item")
            .evidence([Evidence::file(&facts.handoff_path).saying("gsd's last copy has this item open")])
            .action(format!("It vanished from the handoff without being closed. The next write puts it back; `gsd drop {} --why TEXT` lets it go.", item.id))
    };
    vanished.map(judge).collect()
}
