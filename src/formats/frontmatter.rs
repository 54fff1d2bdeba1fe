//! The keys between two `---` lines at the top of a Markdown file.
//!
//! They are read line by line, because strict YAML rejects one real file in thirty.

use super::lines::{lines_at, next_line_start};
use super::markdown::fence_mark;
use std::ops::Range;

/// How far down the opening `---` is looked for, past a title or blank lines.
const SEARCH_LINES: usize = 12;
const QUOTES: [char; 2] = ['"', '\''];

/// Where the frontmatter is. What stands above and below it is body.
pub(crate) struct Frontmatter {
    pub with_fences: Range<usize>,
    pub content: Range<usize>,
    pub closed: bool,
}

pub(crate) fn find(source: &str) -> Option<Frontmatter> {
    let start = opening_fence(source)?;
    let content_start = next_line_start(source, start);
    let below = &source[content_start..];
    if !opens_with_key(below, &source[..start]) {
        return None;
    }
    let Some((length, _)) = lines_at(below).find(|(_, line)| is_fence(line)) else {
        let end = content_start + unclosed_length(below);
        return Some(Frontmatter {
            with_fences: start..end,
            content: content_start..end,
            closed: false,
        });
    };
    let content_end = content_start + length;
    Some(Frontmatter {
        with_fences: start..next_line_start(source, content_end),
        content: content_start..content_end,
        closed: true,
    })
}

fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

fn opening_fence(source: &str) -> Option<usize> {
    for (offset, line) in lines_at(source).take(SEARCH_LINES) {
        if is_fence(line) {
            return Some(offset);
        }
        // Frontmatter in a code block is an example.
        if fence_mark(line).is_some() {
            return None;
        }
    }
    None
}

/// Tells frontmatter from a rule between paragraphs, which prose follows.
fn opens_with_key(below: &str, above: &str) -> bool {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.starts_with('#');
    let Some(first) = below.lines().find(is_content) else {
        return false;
    };
    let Some((name, _)) = split_key(first.trim_start()) else {
        return false;
    };
    // Below other text, `Last updated: today` is more likely prose than a key.
    above.trim().is_empty() || !name.contains(' ')
}

/// Frontmatter that is never closed ends at the first heading after a blank line.
fn unclosed_length(below: &str) -> usize {
    if below.starts_with("\n#") {
        return 1;
    }
    match below.find("\n\n#") {
        Some(gap) => gap + "\n\n".len(),
        None => below.len(),
    }
}

/// `name: value` as its two parts.
fn split_key(line: &str) -> Option<(&str, &str)> {
    let fits_a_name = |byte: &u8| {
        byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b' ' | b'"' | b'\'')
    };
    let (name, rest) = line.split_at(line.bytes().take_while(fits_a_name).count());
    let value = rest.strip_prefix(':')?;
    let name = unquoted(name.trim_ascii_end());
    let is_url = value.starts_with("//");
    if is_url || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    Some((name, value.trim()))
}

fn unquoted(name: &str) -> &str {
    name.strip_prefix(QUOTES)
        .and_then(|rest| rest.strip_suffix(QUOTES))
        .unwrap_or(name)
}

/// A value without its quotes or its comment.
fn scalar(raw: &str) -> &str {
    for quote in QUOTES {
        if let Some(rest) = raw.strip_prefix(quote)
            && let Some((inside, _)) = rest.rsplit_once(quote)
        {
            return inside.trim();
        }
    }
    if raw.starts_with('#') {
        return "";
    }
    raw.split_once(" #").map_or(raw, |(value, _)| value).trim()
}

/// One `key: value` line.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub name: &'a str,
    /// The value as written, with any quotes and comment.
    pub raw: &'a str,
    /// It is indented further than the first key.
    pub nested: bool,
    /// Where its line starts in the file.
    pub offset: usize,
    pub line: &'a str,
}

impl<'a> Key<'a> {
    /// `name` is lower case with `_`; the file may use capitals, hyphens and spaces.
    pub fn is(&self, name: &str) -> bool {
        let fold = |byte: u8| match byte {
            b'-' | b' ' => b'_',
            _ => byte.to_ascii_lowercase(),
        };
        self.name.len() == name.len() && self.name.bytes().map(fold).eq(name.bytes())
    }

    pub fn value(&self) -> &'a str {
        scalar(self.raw)
    }
}

/// Every key of a file's frontmatter.
pub(crate) struct Keys<'a> {
    source: &'a str,
    /// The frontmatter with its fences; `0..0` if there is none.
    pub span: Range<usize>,
    pub all: Vec<Key<'a>>,
}

impl<'a> Keys<'a> {
    pub fn of(source: &'a str) -> Self {
        let (span, all) = match find(source) {
            Some(found) => (found.with_fences, keys_in(source, found.content)),
            None => (0..0, Vec::new()),
        };
        Self { source, span, all }
    }

    /// The first key of this name that is not nested.
    pub fn top(&self, name: &str) -> Option<&Key<'a>> {
        self.all.iter().find(|key| !key.nested && key.is(name))
    }

    /// The value of [`Self::top`], unless it is empty or null.
    pub fn value(&self, name: &str) -> Option<&'a str> {
        match self.top(name)?.value() {
            "" | "null" | "~" => None,
            value => Some(value),
        }
    }

    /// A key's entries, whether written `[a, b]`, `a, b` or as `- a` lines.
    pub fn list(&self, key: &Key<'a>) -> Vec<&'a str> {
        let lines_below = self.source[key.offset..self.span.end]
            .lines()
            .skip(1)
            .filter(|line| !line.trim().is_empty())
            .take_while(|line| continues_list(line));
        std::iter::once(key.raw)
            .chain(lines_below)
            .map(|line| scalar(line.trim().trim_start_matches("- ")))
            .flat_map(|line| line.split(','))
            .map(|entry| entry.trim_matches(['[', ']', '"', '\'', ' ']))
            .filter(|entry| !entry.is_empty())
            .collect()
    }
}

fn keys_in(source: &str, content: Range<usize>) -> Vec<Key<'_>> {
    let mut keys = Vec::new();
    let mut first_indent = None;
    for (offset, line) in lines_at(&source[content.clone()]) {
        let unindented = line.trim_ascii_start();
        let pair = unindented.strip_prefix("- ").unwrap_or(unindented);
        let Some((name, raw)) = split_key(pair) else {
            continue;
        };
        let indent = line.len() - pair.len();
        let top_indent = *first_indent.get_or_insert(indent);
        keys.push(Key {
            name,
            raw,
            nested: indent > top_indent,
            offset: content.start + offset,
            line,
        });
    }
    keys
}

fn continues_list(line: &str) -> bool {
    let unindented = line.trim_start();
    if unindented.starts_with("- ") {
        return true;
    }
    line.starts_with([' ', '\t']) && split_key(unindented).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn content(source: &str) -> Option<&str> {
        find(source).map(|found| &source[found.content])
    }

    #[test]
    fn it_may_stand_below_a_title() {
        let source = "# Title\n\n--- \na: 1\n---\nbody";
        let found = find(source).unwrap();
        assert!(found.closed);
        assert_eq!(&source[found.with_fences], "--- \na: 1\n---\n");
        assert_eq!(content("---\n# why\na: 1\n---"), Some("# why\na: 1\n"));
    }

    #[test]
    fn rules_and_examples_are_not_frontmatter() {
        for source in [
            "---",
            "---\nJust prose.\n---\n",
            "---\nhttps://example.com\n---\n",
            "Text\n---\nLast updated: today\n---\n",
            "```\n---\na: 1\n---\n```\n",
            &format!("{}---\na: 1\n---\n", "text\n".repeat(SEARCH_LINES)),
        ] {
            assert_eq!(content(source), None, "{source}");
        }
    }

    #[test]
    fn unclosed_it_ends_at_a_heading_after_a_blank_line() {
        let source = "---\na: 1\n# comment\n\n# Title\nb: 2\n";
        assert!(!find(source).unwrap().closed);
        assert_eq!(content(source), Some("a: 1\n# comment\n\n"));
        assert_eq!(content("---\na: 1"), Some("a: 1"));
    }

    #[test]
    fn values_are_read_where_yaml_would_fail() {
        let keys = Keys::of(
            "---\nStopped-At: a: b # why\n\"plan\": '08' # x\nnote: \"fix #1\"\n\
             none: null\nblank: # later\nopen: \"a\n---\n",
        );
        assert_eq!(keys.value("stopped_at"), Some("a: b"));
        assert_eq!(keys.value("plan"), Some("08"));
        assert_eq!(keys.value("note"), Some("fix #1"));
        assert_eq!(keys.value("open"), Some("\"a"));
        assert_eq!(keys.value("none"), None);
        assert_eq!(keys.value("blank"), None);
    }

    #[test]
    fn a_nested_key_does_not_speak_for_the_file() {
        let keys = Keys::of("---\n  tests:\n  - status: fail\n  status: done\n---\n");
        assert_eq!(keys.value("status"), Some("done"));
        assert_eq!(keys.all.len(), 3);
    }

    #[test]
    fn a_list_may_be_written_in_any_style() {
        for list in [
            "[a, \"b\"]",
            "a, b",
            "\n- a\n\n- 'b' # x",
            "[\n  a,\n  b\n  ]",
        ] {
            let source = format!("---\nids: {list}\nnext: c\n---\n");
            let keys = Keys::of(&source);
            assert_eq!(keys.list(&keys.all[0]), ["a", "b"], "{list}");
        }
    }
}
