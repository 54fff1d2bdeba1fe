//! `TBD` or `Pending` as a table's result, or as the status of a check.

use super::{Hit, Kind, Strength, Trigger, UnderStrict};
use crate::summary::SlotKind;
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Shape, Statement, Tokens};
use crate::summary::veto::Veto;

pub(super) const KIND: Kind = Kind {
    id: "stand-in-cell",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[StandIn]),
    vetoes: &[Veto::Quoted, Veto::Deferred, Veto::SinceSettled],
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let (row, token) = (&statement.tokens, &statement.tokens[index]);
    let in_cell = row[..index].rsplit(|token| token.is(CellEnd)).next()?;
    let rest = statement.after(index).first_clause();
    let is_whole_cell = in_cell.are_all(&[Mark, Open]) && rest.are_all(&[PersonsCheck]);
    if statement.shape != Shape::Row || !is_whole_cell || row.has_any(&[Phase, PutOff]) {
        return None;
    }

    let column = statement.column_of(index);
    let is_figure = token.is(Undecided) && statement.title.all.has(Measurements);
    let is_own_status = column.has(Status) && statement.is_under_checks();
    if column.has(Commit) || !(column.has(Result) || is_own_status || is_figure) {
        return None;
    }
    // A product's own state is written as its code spells it: `| Unpaid order | pending |`.
    let may_be_a_state = token.is(Open) && !token.has_capital && !row.has(PersonsCheck);
    let is_expected = row.iter().filter(|other| other.is(Adjective)).count() > 1;
    let strength = if (may_be_a_state && in_cell.is_empty()) || is_expected {
        Strength::Guess
    } else {
        Strength::Plain
    };
    let hit = Hit::plain(statement, SlotKind::EmptyResult, index..index + 1);
    Some(Hit { strength, ..hit })
}
