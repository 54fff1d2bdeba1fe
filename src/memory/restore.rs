//! Puts back what a reset, a stash or an overwrite took from the handoff, out of its last copy.

use super::{Loaded, history};
use crate::handoff::{FORMAT_VERSION, Handoff, Item, body};
use crate::project::Project;
use std::collections::HashMap;

pub(super) fn from_last_copy(project: &Project, loaded: &mut Loaded, last: Handoff) {
    if loaded.damage.is_some() {
        let stated_version = loaded.handoff.version;
        loaded.handoff = last;
        if stated_version > FORMAT_VERSION {
            loaded.handoff.version = stated_version;
        }
        return;
    }
    if !loaded.exists {
        loaded.handoff = Handoff {
            in_flight: Vec::new(),
            ..last.clone()
        };
    }
    restore_words(&mut loaded.handoff, &last);
    restore_items(project, loaded, last.in_flight);
}

fn restore_items(project: &Project, loaded: &mut Loaded, last_items: Vec<Item>) {
    let handoff = &mut loaded.handoff;
    let index_of_id: HashMap<String, usize> = handoff
        .in_flight
        .iter()
        .enumerate()
        .map(|(index, item)| (item.id.clone(), index))
        .collect();
    let mut vanished = Vec::new();
    for item in last_items.into_iter().filter(Item::is_open) {
        let index = index_of_id.get(&item.id).copied();
        match index.or_else(|| handoff.index_of_text(&item.text)) {
            Some(index) if was_reopened_after(&item, &handoff.in_flight[index]) => {
                loaded.restored.push(item.id.clone());
                handoff.in_flight[index] = item;
            }
            Some(_) => {}
            None => vanished.push(item),
        }
    }
    history::discard_closed(project, &mut vanished);
    loaded
        .restored
        .extend(vanished.iter().map(|item| item.id.clone()));
    handoff.in_flight.extend(vanished);
}

/// Whether the file shows the item closed only because a reset undid its reopening.
fn was_reopened_after(last: &Item, in_file: &Item) -> bool {
    let is_closed_by_gsd = !in_file.is_open() && in_file.closed_at.is_some();
    is_closed_by_gsd && last.changed_at > in_file.changed_at.or(in_file.closed_at)
}

/// The last pause's note and prose.
fn restore_words(handoff: &mut Handoff, last: &Handoff) {
    // Only a pause writes `checkout`, so a file without it was written by someone else.
    if handoff.checkout.is_none() {
        if last.checkout.is_some() {
            body::merge(&mut handoff.body, body::notes(&last.body));
            handoff.session_note = handoff.session_note.take().or(last.session_note.clone());
        }
        return;
    }
    let is_same_second = last.paused_at == handoff.paused_at && last.checkout == handoff.checkout;
    let is_from_earlier_pause = last.paused_at > handoff.paused_at
        || (is_same_second && last.paused_head() != handoff.paused_head());
    if is_from_earlier_pause {
        let earlier_body = std::mem::replace(&mut handoff.body, last.body.clone());
        body::merge(&mut handoff.body, &earlier_body);
        handoff.paused_at = last.paused_at;
        handoff.session_note = last.session_note.clone();
        handoff.git = last.git.clone();
        handoff.phase = last.phase.clone();
        handoff.checkout = last.checkout.clone();
    }
}
