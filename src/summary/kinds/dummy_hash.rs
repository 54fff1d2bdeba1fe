//! `abc123f` or `a1b2c3d`, given as a commit.

use super::{Hit, Kind, Trigger, UnderStrict};
use crate::summary::SlotKind;
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Statement, Tokens};

pub(super) const KIND: Kind = Kind {
    id: "dummy-hash",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[DummyHash]),
    vetoes: &[],
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let (before, label) = (&statement.tokens[..index], statement.label());
    let stands_apart = before.is_empty() || before.closes_with(&[Mark]);
    if !stands_apart || !(label.has(Commit) || statement.lists_commits()) {
        return None;
    }
    // A file cannot hold the hash of the commit that adds it.
    let slot = if label.has(Plan) && label.has(Commit) {
        SlotKind::Bookkeeping
    } else {
        SlotKind::DummyHash
    };
    Some(Hit::plain(statement, slot, index..index + 1))
}
