//! `Tasks: 2 of 3` and `2/3 tasks complete`, unless it says why the rest was not needed.

use super::{Hit, Kind, Strength, Tense, Trigger, UnderStrict, wait};
use crate::formats::frontmatter::Keys;
use crate::summary::SlotKind;
use crate::summary::lexicon::Tag::*;
use crate::summary::scan::Found;
use crate::summary::text::{Statement, Token, Tokens, reader};
use crate::summary::veto::Veto;

pub(super) const KIND: Kind = Kind {
    id: "task-count",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[Tasks]),
    vetoes: &[Veto::Quoted],
    find,
};

const DONE_KEYS: &[&str] = &["tasks_completed", "completed_tasks"];
const TOTAL_KEYS: &[&str] = &["tasks_total", "total_tasks"];
/// The tokens of "2 of 3".
const COUNT_LENGTH: usize = 3;

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let start = start_of_count(statement, index)?;
    let [done, of, total, rest @ ..] = statement.tokens.get(start..)? else {
        return None;
    };
    if !(done.is(Number) && of.is(Of) && total.is(Number)) {
        return None;
    }
    let (done, total) = (done.number?, total.number?);
    if done >= total || !counts_work(rest) || is_excused(rest) {
        return None;
    }
    let named = rest.iter().filter(|token| token.is(NumberedTask));
    let open_task = named
        .filter_map(|task| task.number)
        .find(|task| *task > done);
    Some(Hit {
        task: open_task.or(only_task_left(done, total)),
        tense: if rest.has(Open) {
            Tense::Now
        } else {
            Tense::MayBeOver
        },
        ..Hit::plain(statement, SlotKind::Awaited, start..start + COUNT_LENGTH)
    })
}

/// After the label `Tasks completed:`, or before the words `tasks complete`.
fn start_of_count(statement: &Statement, tasks: usize) -> Option<usize> {
    let label = statement.label();
    if tasks < label.len() && label.are_all(&[Tasks, Done, Worked]) {
        return Some(label.len() + 1);
    }
    let start = tasks.checked_sub(COUNT_LENGTH)?;
    let is_about_the_plan = start == 0 || (statement.opens_value(start) && label.has(Status));
    if is_about_the_plan && statement.after(tasks).opens_with(&[Done]) {
        return Some(start);
    }
    None
}

/// Not "2 of 3 shown per page".
fn counts_work(rest: &[Token]) -> bool {
    rest.is_empty() || rest.opens_with(&[Mark, Done, Worked, Tasks]) || rest.has_any(wait::STEPS)
}

fn is_excused(rest: &[Token]) -> bool {
    !rest.has_any(&[Open, HandedOver]) && rest.has_any(&[Excused, PutOff, Approved])
}

fn only_task_left(done: u32, total: u32) -> Option<u32> {
    if done + 1 == total { Some(total) } else { None }
}

/// The same count as two keys: `tasks_completed: 2` and `tasks_total: 3`.
pub(in crate::summary) fn in_two_keys(keys: &Keys) -> Option<Found> {
    let named = |names: &[&str]| {
        let mut all = keys.all.iter();
        all.find(|key| names.iter().any(|name| key.is(name)))
    };
    let done_key = named(DONE_KEYS)?;
    let done: u32 = done_key.value().parse().ok()?;
    let total: u32 = named(TOTAL_KEYS)?.value().parse().ok()?;
    if done >= total {
        return None;
    }
    let hit = Hit {
        slot: SlotKind::Awaited,
        tokens: 0..0,
        subject: 0,
        task: only_task_left(done, total),
        strength: Strength::Plain,
        tense: Tense::MayBeOver,
    };
    let line = reader::span_of(done_key);
    Some(Found {
        kind: &KIND,
        hit,
        span: line.end - done_key.line.trim_start().len()..line.end,
    })
}
