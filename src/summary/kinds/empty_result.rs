//! A table row with nothing in its Result column.

use super::{Hit, Kind, Trigger, UnderStrict};
use crate::summary::SlotKind;
use crate::summary::lexicon::Tag::*;
use crate::summary::text::Statement;

pub(super) const KIND: Kind = Kind {
    id: "empty-result",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Column(&[Result]),
    vetoes: &[],
    find,
};

/// In a wider table, a row with a single filled cell is a subheading.
const NARROW_TABLE: usize = 3;

fn find(statement: &Statement, first: usize) -> Option<Hit> {
    let cells = statement.tokens.split(|token| token.is(CellEnd));
    let filled = cells.clone().filter(|cell| !cell.is_empty()).count();
    let is_subheading = filled == 1 && statement.columns.len() > NARROW_TABLE;
    let mut columns = statement.columns.iter().zip(cells);
    let lacks_result = columns.any(|(title, cell)| title.has(Result) && cell.is_empty());
    if !lacks_result || filled == 0 || is_subheading {
        return None;
    }
    let row = first..statement.tokens.len();
    Some(Hit::plain(statement, SlotKind::EmptyResult, row))
}
