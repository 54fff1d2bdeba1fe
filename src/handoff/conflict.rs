//! A handoff with git's conflict markers: both sides are read, and united by id.

use super::{Handoff, Item, Parsed, body};
use crate::base::error::{Error, Result};
use crate::base::ids;
use crate::base::warning::Warning;

/// The whole file as each side of the merge has it.
#[derive(Debug, Default)]
pub(super) struct Sides {
    pub ours: String,
    pub theirs: String,
}

/// Where a line stands. `Base` is the common ancestor, which git shows after `|||||||`.
#[derive(PartialEq, Clone, Copy)]
enum Region {
    Common,
    Ours,
    Base,
    Theirs,
}

fn opens_conflict(line: &str) -> bool {
    line.starts_with("<<<<<<< ") || line.trim_end() == "<<<<<<<"
}

/// `None` when the file has no markers.
pub(super) fn sides(source: &str) -> Result<Option<Sides>> {
    let Some(first_marker) = source.lines().position(opens_conflict) else {
        return Ok(None);
    };
    let mut sides = Sides::default();
    let mut region = Region::Common;
    for line in source.split_inclusive('\n') {
        match region {
            Region::Common if opens_conflict(line) => region = Region::Ours,
            Region::Ours if line.starts_with("|||||||") => region = Region::Base,
            Region::Ours | Region::Base if line.trim_end() == "=======" => region = Region::Theirs,
            Region::Theirs if line.starts_with(">>>>>>>") => region = Region::Common,
            Region::Common => {
                sides.ours.push_str(line);
                sides.theirs.push_str(line);
            }
            Region::Ours => sides.ours.push_str(line),
            Region::Theirs => sides.theirs.push_str(line),
            Region::Base => {}
        }
    }
    if region != Region::Common {
        return Err(Error::invalid("this conflict marker is never closed")
            .at_line(first_marker + 1)
            .hint("remove the leftover marker lines"));
    }
    Ok(Some(sides))
}

/// Starts from the side that paused later, and adds what only the other side has.
pub(super) fn unite(ours: Parsed, theirs: Parsed) -> Parsed {
    let (mut later, earlier) = if theirs.handoff.paused_at > ours.handoff.paused_at {
        (theirs, ours)
    } else {
        (ours, theirs)
    };
    later.warnings.push(Warning::ConflictMarkers);
    merge_into(&mut later.handoff, earlier.handoff);
    later
}

fn merge_into(united: &mut Handoff, other: Handoff) {
    for item in other.in_flight {
        match united
            .in_flight
            .iter_mut()
            .find(|known| is_same_item(known, &item))
        {
            Some(known) if item.supersedes(known) => *known = item,
            Some(_) => {}
            None => united.in_flight.push(item),
        }
    }
    united.settle_ids();
    united.version = united.version.max(other.version);
    add_missing(&mut united.dismissed, other.dismissed);
    add_missing(&mut united.imported, other.imported);
    add_missing(&mut united.comments, other.comments);
    for field in other.extra.0 {
        if !united.extra.has(&field.key) {
            united.extra.keep(field);
        }
    }
    body::merge(&mut united.body, &other.body);
}

/// An id is a short hash of an item's first text, so two branches can give one id to two different
/// items. Then both texts hash to the id, whereas the text of an edited item does not.
fn is_same_item(a: &Item, b: &Item) -> bool {
    let hashes_to_its_id = |item: &Item| ids::id_of_length(&item.text, item.id.len()) == item.id;
    let is_collision = || a.text != b.text && hashes_to_its_id(a) && hashes_to_its_id(b);
    a.id == b.id && !is_collision()
}

fn add_missing<T: PartialEq>(list: &mut Vec<T>, others: Vec<T>) {
    for other in others {
        if !list.contains(&other) {
            list.push(other);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_gets_the_common_lines_and_neither_the_base() {
        let source = "a\n<<<<<<< HEAD\nb\n||||||| base\nc\n=======\nd\n>>>>>>> other\ne\n";
        let sides = sides(source).unwrap().unwrap();
        assert_eq!(sides.ours, "a\nb\ne\n");
        assert_eq!(sides.theirs, "a\nd\ne\n");
    }

    #[test]
    fn a_marker_that_is_never_closed_is_named_by_its_line() {
        assert_eq!(sides("a\n<<<<<<< HEAD\nb\n").unwrap_err().line, Some(2));
    }
}
