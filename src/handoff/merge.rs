//! The one merge. Two copies of an entry go in, and out comes a copy that has seen both.
//!
//! It is commutative, associative and idempotent, so copies may meet in any order and any number
//! of times. It reads no clock. Both copies must have been stamped.

use super::Item;
use super::revision::{self, Facet, Stamp};

pub(crate) fn merge(a: &Item, b: &Item) -> Item {
    let mut merged = a.clone();
    // An id only grows, when it turns out to be another entry's too.
    if (b.id.len(), &b.id) > (a.id.len(), &a.id) {
        merged.id = b.id.clone();
    }
    merged.recorded_on = a.recorded_on.clone().max(b.recorded_on.clone());
    if a.forgotten || b.forgotten {
        return merged.erased();
    }
    merged.changed_at = a.changed_at.max(b.changed_at);
    merged.retiring = a.retiring || b.retiring;
    for facet in Facet::ALL {
        if facet.is_prose() {
            merge_prose(facet, &mut merged, b);
        } else if rank(facet, b) > rank(facet, a) {
            merged.copy_version(facet, b);
        }
    }
    merged
}

/// A close beats any edit that had not seen it, and only a reopening beats a close.
fn rank(facet: Facet, item: &Item) -> (u32, bool, Option<&Stamp>) {
    let revision = &item.revision;
    match facet {
        Facet::State => (
            revision.reopenings,
            revision.is_closed,
            revision.newest(facet),
        ),
        _ => (0, false, revision.newest(facet)),
    }
}

/// Keeps every text that neither copy has replaced, the most edited one first.
fn merge_prose(facet: Facet, merged: &mut Item, other: &Item) {
    let known: Vec<(String, String)> = merged
        .prose(facet)
        .chain(other.prose(facet))
        .map(|text| (revision::digest(text), text.to_owned()))
        .collect();

    let revision = &mut merged.revision;
    let replaced = other.revision.replaced.iter();
    revision
        .replaced
        .extend(replaced.filter(|stamp| stamp.facet == facet).cloned());
    revision.current.extend(other.revision.of(facet).cloned());
    revision
        .current
        .retain(|stamp| stamp.facet != facet || !revision.replaced.contains(stamp));

    let mut texts = Vec::new();
    for stamp in revision.of(facet).rev() {
        if let Some((_, text)) = known.iter().find(|(digest, _)| *digest == stamp.digest)
            && !texts.contains(text)
        {
            texts.push(text.clone());
        }
    }
    merged.set_prose(facet, texts);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::time::Time;
    use crate::handoff::Status;
    use fastrand::Rng;

    fn first() -> Item {
        edited(&Item::new(Status::Next, "first"), |_| {})
    }

    fn edited(item: &Item, edit: impl FnOnce(&mut Item)) -> Item {
        let mut item = item.clone();
        edit(&mut item);
        item.stamp();
        item
    }

    fn with_status(item: &Item, status: Status) -> Item {
        edited(item, |item| item.set_status(status, Time::from_seconds(1)))
    }

    fn with_text(item: &Item, text: &str) -> Item {
        edited(item, |item| item.set_prose(Facet::Text, vec![text.into()]))
    }

    #[test]
    fn edits_of_different_fields_both_stand() {
        let human = edited(&first(), |item| item.human = true);
        let merged = merge(&human, &with_text(&first(), "second"));
        assert!(merged.human && merged.item_also.is_empty());
        assert_eq!(merged.text, "second");
    }

    #[test]
    fn rival_texts_both_show_until_an_edit_has_seen_both() {
        let ours = with_text(&with_text(&first(), "draft"), "ours");
        let theirs = with_text(&first(), "theirs");
        let merged = merge(&theirs, &ours);
        assert_eq!(
            merged.prose(Facet::Text).collect::<Vec<_>>(),
            ["ours", "theirs"]
        );

        let settled = with_text(&merged, "theirs");
        assert_eq!(merge(&merge(&settled, &ours), &theirs), settled);
    }

    #[test]
    fn a_close_beats_edits_that_had_not_seen_it_and_a_reopening_beats_the_close() {
        let done = with_status(&first(), Status::Done);
        let busy = with_status(&with_status(&first(), Status::Blocking), Status::Deferred);
        assert_eq!(merge(&busy, &done).status, Status::Done);

        let reopened = with_status(&done, Status::Next);
        let dropped = with_status(&with_status(&busy, Status::Done), Status::Dropped);
        assert_eq!(merge(&dropped, &reopened).status, Status::Next);
    }

    #[test]
    fn a_forgotten_entry_takes_no_text_back() {
        let merged = merge(&with_text(&first(), "hunter2"), &first().erased());
        assert_eq!(merged, first().erased());
    }

    /// Few values, so that copies often make the same edit or go back to an earlier one.
    fn random_edit(rng: &mut Rng, item: &mut Item) {
        let word = ["a", "b", "c"][rng.usize(..3)].to_owned();
        let maybe = Some(word.clone()).filter(|_| rng.bool());
        let time = Time::from_seconds(rng.i64(..).rem_euclid(4));
        let statuses = [
            Status::Next,
            Status::Blocking,
            Status::Done,
            Status::Dropped,
        ];
        match rng.u8(..41) {
            0..10 => item.set_status(statuses[rng.usize(..4)].clone(), time),
            10..13 => item.status = statuses[rng.usize(..4)].clone(),
            13..18 => item.set_prose(Facet::Text, vec![word]),
            18..21 => item.text = word,
            21..23 => item.item_also.clear(),
            23..29 => item.set_prose(Facet::Context, maybe.into_iter().collect()),
            29..31 => item.context = maybe,
            31..33 => item.human = rng.bool(),
            33..35 => item.files = maybe.into_iter().collect(),
            35..37 => item.verify = maybe,
            37..39 => item.id += &word,
            39 => item.revision.current.retain(|_| rng.bool()),
            _ => item.forgotten = rng.u8(..4) == 0,
        }
    }

    /// Every version that four copies went through, editing and merging at random.
    fn random_copies(rng: &mut Rng) -> Vec<Item> {
        let mut places = vec![first(); 4];
        let mut versions = places.clone();
        for _ in 0..rng.usize(1..25) {
            let (here, there) = (rng.usize(..4), rng.usize(..4));
            places[here] = if rng.u8(..4) == 0 {
                merge(&places[here], &places[there])
            } else {
                edited(&places[here], |item| random_edit(rng, item))
            };
            versions.push(places[here].clone());
        }
        versions
    }

    #[test]
    fn the_merge_is_commutative_associative_and_idempotent() {
        for seed in 0..500 {
            let mut rng = Rng::with_seed(seed);
            let copies = random_copies(&mut rng);
            for _ in 0..8 {
                let [a, b, c] = [(); 3].map(|()| &copies[rng.usize(..copies.len())]);
                let ab = merge(a, b);
                assert_eq!(ab, merge(b, a), "seed {seed}");
                assert_eq!(merge(&ab, c), merge(a, &merge(b, c)), "seed {seed}");
                assert_eq!(merge(a, a), *a, "seed {seed}");
                assert_eq!(edited(&ab, |_| {}), ab, "seed {seed}: a merge is no edit");
                assert!(!ab.text.is_empty(), "seed {seed}");
            }
        }
    }
}
