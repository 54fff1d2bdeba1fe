//! git's built-in text merge, in memory. It needs no repository, so no driver or attribute applies.

use git2::{FileFavor, MergeFileInput, MergeFileOptions, merge_file};

/// `ours` with the change from `base` to `theirs`. `None` for a conflict.
pub(crate) fn merge_text(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    if base == ours {
        return Some(theirs.to_vec());
    }
    if base == theirs || ours == theirs {
        return Some(ours.to_vec());
    }
    // It fails only for what is too large to merge, and that proves as little as a conflict.
    let merged = merge_file(&input(base), &input(ours), &input(theirs), None).ok()?;
    if !merged.is_automergeable() {
        return None;
    }
    Some(merged.content().to_vec())
}

/// As [`merge_text`], but where the two conflict, `ours` stays as it is.
pub(crate) fn merge_around_conflicts(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let mut options = MergeFileOptions::new();
    options.favor(FileFavor::Ours);
    let merged = merge_file(
        &input(base),
        &input(ours),
        &input(theirs),
        Some(&mut options),
    )
    .ok()?;
    Some(merged.content().to_vec())
}

fn input(content: &[u8]) -> MergeFileInput<'_> {
    let mut input = MergeFileInput::new();
    input.content(content);
    input
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_merge_unless_they_meet() {
        let merged = merge_text(b"a\nb\nc\n", b"A\nb\nc\n", b"a\nb\nC\n");
        assert_eq!(merged.unwrap(), b"A\nb\nC\n");
        assert_eq!(merge_text(b"a\n", b"b\n", b"c\n"), None);
        assert_eq!(merge_text(b"a\n", b"", b"c\n"), None);
        assert_eq!(merge_around_conflicts(b"a\n", b"", b"c\n").unwrap(), b"");
    }
}
