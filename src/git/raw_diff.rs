//! Reads the output of `git diff --raw -z --no-abbrev`.
//!
//! Each change is a header, `:OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS`, and then its path.
//! A rename or a copy has two paths, the old one first.

use super::run::{is_null_id, nul_fields};

/// The modes of regular files are 100644 and 100755. Links and submodules have others.
const REGULAR_FILE_MODE: &str = "100";

#[derive(Debug, PartialEq)]
pub(crate) struct Difference {
    /// After the change.
    pub path: String,
    /// `None` for a new file.
    pub old_blob: Option<String>,
    /// `None` when no regular file is there any more.
    pub new_blob: Option<String>,
}

pub(super) fn parse(output: &[u8]) -> Vec<Difference> {
    let mut fields = nul_fields(output).map(String::from_utf8_lossy);
    let mut differences = Vec::new();
    while let Some(header) = fields.next() {
        let words: Vec<&str> = header.split(' ').collect();
        let [_, new_mode, old_id, new_id, status] = words[..] else {
            continue;
        };
        let has_old_path = status.starts_with(['R', 'C']);
        if has_old_path {
            fields.next();
        }
        let Some(path) = fields.next() else {
            break;
        };
        let is_file = new_mode.starts_with(REGULAR_FILE_MODE);
        differences.push(Difference {
            path: path.into_owned(),
            old_blob: blob(old_id),
            new_blob: if is_file { blob(new_id) } else { None },
        });
    }
    differences
}

fn blob(id: &str) -> Option<String> {
    if is_null_id(id) {
        None
    } else {
        Some(id.to_owned())
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn difference(path: &str, old_blob: Option<&str>, new_blob: Option<&str>) -> Difference {
        Difference {
            path: path.to_owned(),
            old_blob: old_blob.map(str::to_owned),
            new_blob: new_blob.map(str::to_owned),
        }
    }

    #[test]
    fn a_side_with_no_regular_file_has_no_blob() {
        let output = b":000000 100644 000 aaa A\0new.md\0\
                       :100644 000000 bbb 000 D\0gone.md\0\
                       :100644 120000 ccc ddd T\0link.md\0";
        let expected = [
            difference("new.md", None, Some("aaa")),
            difference("gone.md", Some("bbb"), None),
            difference("link.md", Some("ccc"), None),
        ];
        assert_eq!(parse(output), expected);
    }

    #[test]
    fn a_rename_is_listed_under_its_new_path() {
        let output = b":100644 100755 aaa bbb R086\0old name.md\0new name.md\0\
                       :100644 100644 ccc ddd M\0next.md\0";
        let expected = [
            difference("new name.md", Some("aaa"), Some("bbb")),
            difference("next.md", Some("ccc"), Some("ddd")),
        ];
        assert_eq!(parse(output), expected);
    }
}
