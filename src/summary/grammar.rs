//! The parts of a statement, and the look-alikes that every kind of sentence must pass over.

use super::statement::{Shape, Statement, Word, Words};
use super::vocabulary::*;
use std::ops::Range;

pub(super) fn sentence_around(words: &[Word], at: usize) -> Range<usize> {
    let ends = |word: &Word| matches!(word.text, "." | ";" | "!") && !word.quoted;
    words[..at].iter().rposition(ends).map_or(0, |end| end + 1)
        ..words[at..]
            .iter()
            .position(ends)
            .map_or(words.len(), |end| at + end)
}

/// The words since the last punctuation mark.
pub(super) fn last_clause<'s, 'a>(words: &'s [Word<'a>]) -> &'s [Word<'a>] {
    &words[words
        .iter()
        .rposition(|word| word.is_mark() && !word.quoted && word.text != "→")
        .map_or(0, |mark| mark + 1)..]
}

/// The `Name` of `Name: value`.
pub(super) fn label<'s, 'a>(statement: &'s Statement<'a>) -> &'s [Word<'a>] {
    let colon = statement
        .words
        .iter()
        .take(7)
        .position(|word| matches!(word.text, ":" | "|"));
    &statement.words[..colon.unwrap_or(0)]
}

pub(super) fn row_task(statement: &Statement) -> Option<u32> {
    let lists_tasks = statement
        .columns
        .iter()
        .take(2)
        .any(|title| title.starts_with("task"))
        || (statement.shape == Shape::Row && statement.under.has(&["tasks"]));
    statement.words.first()?.number().filter(|_| lists_tasks)
}

/// `Task 2: …` or a row of a table of tasks.
pub(super) fn is_task_line(statement: &Statement) -> bool {
    statement
        .words
        .task()
        .is_some_and(|(_, place)| place.start <= 1)
        || row_task(statement).is_some()
}

pub(super) fn is_bookkeeping(statement: &Statement) -> bool {
    !is_task_line(statement) && label(statement).has(BOOKKEEPING_LABEL)
}

/// Nothing but punctuation stands on either side, so these words are a value and not part of a sentence.
pub(super) fn is_whole_value(words: &[Word], place: &Range<usize>) -> bool {
    let opens = place.start == 0 || matches!(words[place.start - 1].text, ":" | "-" | "|" | "=");
    opens
        && words
            .get(place.end)
            .is_none_or(|next| matches!(next.text, "." | "-" | "|" | "(" | ":" | ";"))
}

/// The length of "checkpoint", "human verification", "manual smoke test" or the like at the start of `words`.
pub(super) fn persons_check(words: &[Word]) -> Option<usize> {
    let qualified = || {
        let person = words.opening(PERSON)?;
        let mut gaps =
            (person..words.len().min(person + 4)).take_while(|at| !words[at - 1].is_mark());
        gaps.find_map(|at| {
            Some(
                at + words[at..]
                    .opening(THEIR_CHECK)
                    .or_else(|| words[at..].opening(CHECKPOINT))?,
            )
        })
    };
    qualified()
        .or_else(|| words.opening(CHECKPOINT))
        .or_else(|| words.opening(CHECK_BY_ITSELF))
}

pub(super) fn persons_checks<'s>(
    words: &'s [Word],
) -> impl DoubleEndedIterator<Item = Range<usize>> + 's {
    (0..words.len()).filter_map(|at| Some(at..at + persons_check(&words[at..])?))
}

pub(super) fn has_hash(words: &[Word]) -> bool {
    words
        .iter()
        .any(|word| word.text.len() >= 7 && word.text.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

pub(super) fn names_a_person(words: &[Word]) -> bool {
    persons_checks(words).next().is_some()
}

/// "No checkpoint is pending", "if a review is pending", "Task 3 was pending", "shows tasks awaiting review".
pub(super) fn is_denied_or_described(before: &[Word]) -> bool {
    let clause = last_clause(before);
    [NEGATION, CONDITION, PAST, PRODUCT_VERB]
        .iter()
        .any(|list| clause.has(list))
        || before.opens_with(&["found during", "issue", "fix", "if", "when", "no"])
}

/// "pending, approved on Monday" and "pending → complete", but not "pending until approved".
pub(super) fn is_since_settled(after: &[Word]) -> bool {
    let near = &after[..after.len().min(12)];
    let settled = near.find(SETTLED).filter(|place| {
        !near[place.start].quoted
            && !near[..place.start].has(CONDITION)
            && !near[..place.start].has(&["not", "be", "automated"])
    });
    settled.is_some() || after.opens_with(&["→", "- →"])
}

/// "deferred", "in Phase 5", or a sentence about another plan.
pub(super) fn is_other_work(sentence: &[Word], own_plan: Option<u32>) -> bool {
    let names_other = |at: usize| {
        let numbers: Vec<u32> = sentence[at + 1..]
            .iter()
            .map_while(|word| word.text.split('.').next()?.parse().ok())
            .collect();
        let is_place = at > 0
            && matches!(
                sentence[at - 1].text,
                "in" | "for" | "until" | "during" | "to" | "from"
            );
        match sentence[at].text {
            "plan" => numbers
                .last()
                .is_some_and(|plan| own_plan.map_or(is_place, |own| own != *plan)),
            "phase" => is_place && !numbers.is_empty(),
            _ => false,
        }
    };
    sentence.has(PUT_OFF) || (0..sentence.len()).any(names_other)
}
