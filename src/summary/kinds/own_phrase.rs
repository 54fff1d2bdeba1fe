//! A phrase from the setting `check.phrases`.

use super::{Hit, Kind, Trigger, UnderStrict};
use crate::summary::SlotKind;
use crate::summary::lexicon::Tag::OwnPhrase;
use crate::summary::text::Statement;
use crate::summary::veto::Veto;

pub(super) const KIND: Kind = Kind {
    id: "own-phrase",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[OwnPhrase]),
    vetoes: &[Veto::Quoted],
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    Some(Hit::plain(statement, SlotKind::Unfilled, index..index + 1))
}
