//! "Stopped at Task 3", `## Checkpoint Reached`.

use super::{Hit, Kind, Strength, Trigger, UnderStrict, wait};
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Shape, Statement, Tokens};

pub(super) const KIND: Kind = Kind {
    id: "stopped-at-checkpoint",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[Stopped, Reached]),
    vetoes: wait::VETOES,
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let object = statement.after(index).skipping(&[Article, Filler, Colon]);
    let is_at_a_persons_step = object.first_clause().has_any(wait::STEPS)
        && statement.sentence(index).has_any(wait::PERSONS_STEPS);
    let strength = if statement.tokens[index].is(Reached) {
        // In prose, this mostly opens the story of how the check went.
        match statement.shape {
            Shape::Heading => Strength::Likely,
            _ => Strength::Faint,
        }
    } else if is_at_a_persons_step && !statement.tokens[index].is(Open) {
        wait::strength(statement, index)
    } else {
        return None;
    };
    Some(Hit::wait(statement, index, strength).may_be_over())
}
