//! What REQUIREMENTS.md calls complete.

use super::roadmap;
use super::source::Source;
use crate::base::evidence::Evidence;
use crate::formats::markdown::{Line, Outline};
use std::collections::HashSet;

/// A cell with this many bytes is a description, even if it opens with "Complete".
const STATUS_CELL_LIMIT: usize = 30;

pub(crate) struct Requirement {
    pub id: String,
    pub at: Evidence,
}

/// Each requirement once, with the first line that calls it complete.
pub(super) fn completed(source: &Source) -> Vec<Requirement> {
    let mut seen = HashSet::new();
    let mut requirements = Vec::new();
    for line in Outline::of(&source.text, 0).lines() {
        if let Some(id) = completed_text(&line).and_then(leading_id)
            && seen.insert(id)
        {
            requirements.push(Requirement {
                id: id.to_owned(),
                at: source.cite(&line),
            });
        }
    }
    requirements
}

/// The text of a ticked box, or the first cell of a row such as `| AUTH-01 | Phase 1 | Done |`.
fn completed_text<'a>(line: &Line<'a>) -> Option<&'a str> {
    if let Some(checkbox) = line.checkbox()
        && checkbox.is_ticked
    {
        return Some(checkbox.text);
    }
    let row = line.table_row()?;
    let (first, others) = row.cells.split_first()?;
    let says_complete = |cell: &&str| cell.len() < STATUS_CELL_LIMIT && roadmap::is_complete(cell);
    if others.iter().any(says_complete) {
        return Some(first);
    }
    None
}

/// The `AUTH-01` of `**AUTH-01**: text`.
fn leading_id(text: &str) -> Option<&str> {
    let first_word = text.trim_start_matches('*').split(['*', ':', ' ']).next();
    first_word.filter(|word| word.contains('-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_or_a_status_cell_completes_a_requirement() {
        let source = Source::of(
            "- [x] **A-1**: a\n- [ ] **A-2**: b\n- [x] No id\n| A-1 | Phase 1 | Complete |\n\
             | A-3 | Done |\n| A-4 | Complete, UAT pending |\n\
             | A-5 | Complete the checkout in one click |\n",
        );
        let found = completed(&source);
        let places: Vec<_> = found.iter().map(|one| (&*one.id, one.at.line)).collect();
        assert_eq!(places, [("A-1", Some(1)), ("A-3", Some(5))]);
    }
}
