//! A handoff with git's conflict markers: both sides are read, and united by id.

use super::body;
use super::read::Parsed;
use crate::base::error::{Error, Result};

#[derive(PartialEq, Clone, Copy)]
enum Side {
    Both,
    Ours,
    Base,
    Theirs,
}

/// The file as each side has it; `None` when it has no markers.
pub(crate) fn sides(source: &str) -> Result<Option<(String, String)>> {
    let opens = |line: &str| line.starts_with("<<<<<<< ") || line.trim_end() == "<<<<<<<";
    let Some(first) = source.lines().position(opens) else {
        return Ok(None);
    };
    let (mut ours, mut theirs, mut side) = (String::new(), String::new(), Side::Both);
    for line in source.split_inclusive('\n') {
        match side {
            Side::Both if opens(line) => side = Side::Ours,
            Side::Ours if line.starts_with("|||||||") => side = Side::Base,
            Side::Ours | Side::Base if line.trim_end() == "=======" => side = Side::Theirs,
            Side::Theirs if line.starts_with(">>>>>>>") => side = Side::Both,
            Side::Both => [&mut ours, &mut theirs]
                .into_iter()
                .for_each(|text| text.push_str(line)),
            Side::Ours => ours.push_str(line),
            Side::Theirs => theirs.push_str(line),
            Side::Base => {}
        }
    }
    if side != Side::Both {
        return Err(Error::invalid("this conflict marker is never closed")
            .at_line(first + 1)
            .hint("remove the leftover marker lines"));
    }
    Ok(Some((ours, theirs)))
}

pub(crate) fn unite(ours: Parsed, theirs: Parsed) -> Parsed {
    let (mut later, earlier) = if theirs.handoff.paused_at > ours.handoff.paused_at {
        (theirs, ours)
    } else {
        (ours, theirs)
    };
    later
        .warnings
        .push("HANDOFF.md has conflict markers; both sides were read, and the next write leaves a clean file".into());
    let (united, other) = (&mut later.handoff, earlier.handoff);
    for item in other.in_flight {
        let made_its_id = |item: &super::Item| {
            crate::base::ids::free_id(&item.item, |id| id.len() < item.id.len()) == item.id
        };
        // Two branches can give one id to different texts; both items stay, and one id grows.
        let is_same = |known: &&mut super::Item| {
            known.id == item.id
                && (known.item == item.item || !made_its_id(known) || !made_its_id(&item))
        };
        match united.in_flight.iter_mut().find(is_same) {
            Some(known) if item.supersedes(known) => *known = item,
            Some(_) => {}
            None => united.in_flight.push(item),
        }
    }
    united.settle_ids();
    united.version = united.version.max(other.version);
    add_missing(&mut united.dismissed, other.dismissed, |a, b| a == b);
    add_missing(&mut united.imported, other.imported, |a, b| a == b);
    add_missing(&mut united.comments, other.comments, |a, b| a == b);
    add_missing(&mut united.extra.0, other.extra.0, |a, b| a.key == b.key);
    body::merge(&mut united.body, &other.body);
    later
}

fn add_missing<T>(into: &mut Vec<T>, others: Vec<T>, same: impl Fn(&T, &T) -> bool) {
    for other in others {
        if !into.iter().any(|known| same(known, &other)) {
            into.push(other);
        }
    }
}
