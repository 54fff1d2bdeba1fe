//! Makes one handoff of the two sides of a git merge, with nothing but those sides and their base.

use super::revision::Facet;
use super::{Handoff, Item, merge, notes, words};
use std::collections::HashMap;

/// `base` is empty where it is not known.
pub(crate) fn unite(base: &Handoff, ours: Handoff, theirs: Handoff) -> Handoff {
    let (mut later, earlier) = if theirs.paused_at > ours.paused_at {
        (theirs, ours)
    } else {
        (ours, theirs)
    };
    words::add_rival(&mut later, &earlier, base);
    later.in_flight = unite_entries(&base.in_flight, later.in_flight, earlier.in_flight);
    later.other_entries = unite_entries(
        &base.other_entries,
        later.other_entries,
        earlier.other_entries,
    );
    let is_retracted = |note: &Item| {
        let mut changed = later.other_entries.iter();
        changed.any(|other| other.key == note.key && !other.is_open())
    };
    notes::remove(&mut later.body, is_retracted);
    super::lengthen_shared_ids(&mut later.in_flight);
    later
}

/// Absence closes nothing: an entry that only one side has stays.
fn unite_entries(base: &[Item], ours: Vec<Item>, theirs: Vec<Item>) -> Vec<Item> {
    let mut united: Vec<Item> = Vec::new();
    let mut index_of_key: HashMap<String, usize> = HashMap::new();
    for mut entry in ours.into_iter().chain(theirs) {
        give_revision(&mut entry, base);
        match index_of_key.get(&entry.key) {
            Some(index) => united[*index] = merge(&united[*index], &entry),
            None => {
                index_of_key.insert(entry.key.clone(), united.len());
                united.push(entry);
            }
        }
    }
    united
}

/// An entry that an older `gsd` wrote has no revision. It counts as an edit of the base's entry.
fn give_revision(entry: &mut Item, base: &[Item]) {
    if entry.revision.is_empty()
        && let Some(original) = base.iter().find(|original| entry.shares_id_with(original))
    {
        let mut original = original.clone();
        original.stamp();
        if entry.key.is_empty() {
            entry.key = original.key_or_default();
        }
        entry.revision = original.revision.clone();
        // Someone who types an entry anew leaves out what they do not mean to change.
        if entry.since.is_none() && entry.status == original.status {
            entry.copy_content(Facet::State, &original);
        }
    }
    entry.key = entry.key_or_default();
    entry.stamp();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::handoff::{Status, parse};

    fn handoff(day: u8, item: &str, body: &str) -> Handoff {
        let source = format!(
            "---\npaused_at: 2026-01-0{day}\nin_flight:\n- {{id: abcd, since: 2026-01-01, {item}}}\n---\n{body}"
        );
        parse(&source).unwrap().handoff
    }

    #[test]
    fn edits_by_an_older_gsd_are_merged_field_by_field() {
        let base = handoff(1, "status: next, item: A", "");
        let ours = handoff(2, "status: blocking, item: A", "");
        let theirs = handoff(3, "status: next, item: B", "");
        let items = unite(&base, ours, theirs).in_flight;
        assert_eq!(items.len(), 1);
        assert_eq!(
            (&items[0].status, &*items[0].text),
            (&Status::Blocking, "B")
        );
        assert!(items[0].item_also.is_empty());
    }

    #[test]
    fn the_goal_is_that_of_the_side_which_changed_it_or_else_of_the_later_pause() {
        let with_goal = |day, goal| {
            handoff(
                day,
                "status: next, item: A",
                &format!("## Goal\n\n{goal}\n"),
            )
        };
        let goal = |ours, theirs| {
            unite(
                &with_goal(1, "old"),
                with_goal(2, ours),
                with_goal(3, theirs),
            )
            .body
        };
        assert_eq!(goal("ours", "old").trim(), "## Goal\n\nours");
        assert_eq!(goal("ours", "theirs").trim(), "## Goal\n\ntheirs");
    }
}
