//! The open items of the branches that are neither this one, the default nor merged.
//! They are always 🟠 and never next: they block their branch, not this one.

use super::{Row, item_rows};
use crate::base::evidence::Evidence;
use crate::base::text::shell_word;
use crate::facts::Facts;
use crate::memory::{Branch, Guest, Reach};
use crate::rules::RowState;
use std::collections::BTreeMap;

/// Each branch's items, the most urgent first. Branches with the most urgent work come first too.
pub(super) fn by_branch<'f>(facts: &'f Facts) -> Vec<(&'f Branch, Vec<&'f Guest>)> {
    let mut branches: BTreeMap<&Branch, Vec<&Guest>> = BTreeMap::new();
    for guest in &facts.loaded.guests {
        if guest.reach == Reach::Folded && !guest.item.is_note() {
            branches.entry(&guest.branch).or_default().push(guest);
        }
    }
    let urgency = |guest: &&Guest| item_rows::priority(&guest.item.status);
    let mut branches: Vec<_> = branches.into_iter().collect();
    for (_, guests) in &mut branches {
        guests.sort_by_key(urgency);
    }
    branches.sort_by_key(|(_, guests)| guests.first().map(urgency));
    branches
}

/// One row for a branch, which names its most urgent item.
pub(super) fn folded(facts: &Facts, id: String, branch: &Branch, guests: &[&Guest]) -> Row {
    let first = guests[0];
    let mut text = format!("On {branch}: {} ({})", first.item.text, first.handle);
    if guests.len() > 1 {
        text += &format!(", and {} more", guests.len() - 1);
    }
    Row {
        state: RowState::OtherBranch { open: guests.len() },
        evidence: guests.iter().map(|guest| evidence(facts, guest)).collect(),
        action: Some(format!(
            "`gsd resume --all` lists its items. {}",
            how_to_go_on(branch)
        )),
        branch: Some(branch.clone()),
        ..Row::found(id, text)
    }
}

pub(super) fn unfolded(facts: &Facts, guest: &Guest) -> Row {
    let item = &guest.item;
    let state = match facts.loaded.done_elsewhere.get(&item.key) {
        Some(branch) => RowState::DoneOn(branch.clone()),
        None => RowState::OpenOn(guest.branch.clone(), item.status.clone()),
    };
    Row {
        state,
        context: item_rows::context(item),
        evidence: vec![evidence(facts, guest)],
        action: Some(how_to_go_on(&guest.branch)),
        since: item.since,
        is_found: false,
        branch: Some(guest.branch.clone()),
        ..Row::found(guest.handle.clone(), item_rows::text(item))
    }
}

fn evidence(facts: &Facts, guest: &Guest) -> Evidence {
    facts.handoff_says(&format!("on {}: {}", guest.branch, guest.item.text))
}

fn how_to_go_on(branch: &Branch) -> String {
    let close = "`gsd done` and `gsd drop` work from here";
    match branch {
        Branch::Live(name) => format!("Go on after `git switch {}`; {close}.", shell_word(name)),
        Branch::Deleted(_) | Branch::DetachedHead => format!("{close}."),
    }
}
