//! An open word, then what is awaited: "Awaiting human verification", "Done, pending Task 3".

use super::{Hit, Kind, Strength, Trigger, UnderStrict, wait};
use crate::summary::lexicon::Tag::{self, *};
use crate::summary::text::{Statement, Token, Tokens};

pub(super) const KIND: Kind = Kind {
    id: "awaiting-check",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[Awaiting, Adjective]),
    vetoes: wait::VETOES,
    find,
};

/// What may come before the open word when the plan itself is what waits.
const ABOUT_THE_PLAN: &[Tag] = &[
    Link,
    Article,
    Done,
    Worked,
    Plan,
    Phase,
    Tasks,
    Status,
    Number,
    Id,
    Stopped,
    Unfinished,
    Open,
    NumberedTask,
    Checkpoint,
    PersonsCheck,
];
/// How far the check may be from the open word: "awaiting the developer's *login* walkthrough".
const MAX_OBJECT_TOKENS: usize = 4;

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let lead = statement.before(index).last_clause();
    let after = statement.after(index);
    // "The pending checkpoint" and "jobs awaiting review" only name a thing.
    let is_asserted = lead.is_empty()
        || (lead.closes_with(ABOUT_THE_PLAN) && !lead.closes_with(&[Article]))
        || after.opens_with(&[Article]);
    let object = after.skipping(&[Article, Filler, Colon, OpeningParen, Number]);
    if !is_asserted || !is_awaitable(&statement.tokens[index], object.first_clause()) {
        return None;
    }

    let sentence = statement.sentence(index);
    // One task may wait for another, with no person involved.
    let is_only_for_a_task = object.opens_with(&[NumberedTask])
        && !sentence.has_any(&[Person, Checkpoint])
        && !statement.reports_status();
    let is_about_plan = lead.are_all(ABOUT_THE_PLAN)
        || lead.closes_with(&[Done, Worked])
        || sentence.has_any(&[NumberedTask, Checkpoint])
        || (sentence.has(Human) && statement.reports_status());
    let strength = if is_about_plan && !is_only_for_a_task {
        wait::strength(statement, index)
    } else {
        Strength::Guess
    };
    Some(Hit::wait(statement, index, strength))
}

fn is_awaitable(open_word: &Token, object: &[Token]) -> bool {
    let [head, rest @ ..] = object else {
        return false;
    };
    if head.is(NumberedTask) || (head.is(Human) && head.is_any(&[Check, Checkpoint, Actor])) {
        return true;
    }
    // In "pending user approval list", the check only describes another noun.
    let ends_at = |rest: &[Token]| rest.first().is_none_or(Token::is_glue);
    if head.is_any(&[Check, Checkpoint, Actor])
        && ends_at(rest.skipping(&[Check, Errand, NumberedTask]))
    {
        return true;
    }
    let takes_any_check = open_word.is(Awaiting) || head.is(Person);
    let mut near = object.iter().take(MAX_OBJECT_TOKENS);
    let check = near.position(|token| token.is_any(&[Check, Checkpoint]));
    takes_any_check && check.is_some_and(|check| ends_at(&object[check + 1..]))
}
