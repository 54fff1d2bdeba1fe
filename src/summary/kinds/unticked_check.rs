//! A person's task with an empty checkbox: `- [ ] Task 3: manual test`.

use super::{Hit, Kind, Strength, Trigger, UnderStrict, wait};
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Statement, Tokens};
use crate::summary::veto::Veto;

pub(super) const KIND: Kind = Kind {
    id: "unticked-check",
    under_strict: UnderStrict::Passes,
    trigger: Trigger::Word(&[Unticked]),
    vetoes: &[Veto::Quoted, Veto::OtherWork],
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let entry = statement.after(index);
    let is_own_step =
        entry.has_any(wait::PERSONS_STEPS) && entry.has_any(&[NumberedTask, Checkpoint]);
    if index != 0 || !is_own_step || entry.has_any(&[PutOff, Excused]) {
        return None;
    }
    Some(Hit::wait(statement, index, Strength::Faint))
}
