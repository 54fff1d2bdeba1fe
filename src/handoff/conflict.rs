//! Splits a handoff that has git's conflict markers into the file that each side had.

use crate::base::error::{Error, Result};
use crate::formats::{frontmatter, lines, markdown};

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

/// Whether a line that follows this text is in a code fence, and so only quotes a conflict.
fn is_quoted_after(text: &str) -> bool {
    let body_start = match frontmatter::find(text) {
        Some(found) if !found.closed => return false,
        Some(found) => found.with_fences.end,
        None => 0,
    };
    let with_line = format!("{text}line\n");
    let last_prose = markdown::prose_lines(&with_line, body_start).last();
    last_prose.is_none_or(|(offset, _)| offset < text.len())
}

/// `None` when the file has no markers.
pub(super) fn sides(source: &str) -> Result<Option<Sides>> {
    let mut sides = Sides::default();
    let mut region = Region::Common;
    let mut last_opening = None;
    for (offset, line) in lines::lines_at(source) {
        let keep = |side: &mut String| *side += &format!("{line}\n");
        match region {
            Region::Common if opens_conflict(line) && !is_quoted_after(&sides.ours) => {
                last_opening = Some(offset);
                region = Region::Ours;
            }
            Region::Ours if line.starts_with("|||||||") => region = Region::Base,
            Region::Ours | Region::Base if line.trim_end() == "=======" => region = Region::Theirs,
            Region::Theirs if line.starts_with(">>>>>>>") => region = Region::Common,
            Region::Common => {
                keep(&mut sides.ours);
                keep(&mut sides.theirs);
            }
            Region::Ours => keep(&mut sides.ours),
            Region::Theirs => keep(&mut sides.theirs),
            Region::Base => {}
        }
    }
    match last_opening {
        None => Ok(None),
        Some(_) if region == Region::Common => Ok(Some(sides)),
        Some(offset) => Err(Error::invalid("this conflict marker is never closed")
            .at_line(lines::line_of(source, offset))
            .hint("remove the leftover marker lines")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONFLICT: &str = "<<<<<<< HEAD\nb\n||||||| base\nc\n=======\nd\n>>>>>>> other\n";

    #[test]
    fn each_side_gets_the_common_lines_and_neither_the_base() {
        let sides = sides(&format!("a\n{CONFLICT}e\n")).unwrap().unwrap();
        assert_eq!(sides.ours, "a\nb\ne\n");
        assert_eq!(sides.theirs, "a\nd\ne\n");
    }

    #[test]
    fn a_marker_that_is_never_closed_is_named_by_its_line() {
        assert_eq!(sides("a\n<<<<<<< HEAD\nb\n").unwrap_err().line, Some(2));
    }

    #[test]
    fn a_conflict_in_a_code_fence_is_only_quoted() {
        let quoted = format!("---\nversion: 1\n---\n```\n{CONFLICT}```\n");
        assert!(sides(&quoted).unwrap().is_none());
        let sides = sides(&format!("{quoted}{CONFLICT}")).unwrap().unwrap();
        assert_eq!(sides.theirs, format!("{quoted}d\n"));
    }
}
