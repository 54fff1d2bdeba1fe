//! The outline of a Markdown file: frontmatter, sections, list entries and labelled lines, with line numbers.

use crate::base::text;
use std::ops::Range;

/// How far down a frontmatter block is looked for, past a title or blank lines.
const FRONTMATTER_SEARCH_LINES: usize = 12;

/// Each line with its byte offset, without its line end.
pub(crate) fn lines_at(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', source.as_bytes())
        .chain([source.len()])
        .filter_map(move |end| {
            let line = (start < source.len()).then(|| (start, &source[start..end]));
            start = end + 1;
            line
        })
}

pub(crate) fn line_of(source: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &source.as_bytes()[..offset]).count() + 1
}

/// Where the frontmatter is. What stands above and below it is body.
pub(crate) struct Frontmatter {
    pub with_fences: Range<usize>,
    pub content: Range<usize>,
    pub closed: bool,
}

pub(crate) fn frontmatter(source: &str) -> Option<Frontmatter> {
    let is_fence = |line: &str| {
        line.strip_prefix("---")
            .is_some_and(|rest| rest.trim().is_empty())
    };
    let above = lines_at(source)
        .take(FRONTMATTER_SEARCH_LINES)
        .take_while(|(_, line)| fence_mark(line).is_none());
    let (start, opening) = above.into_iter().find(|(_, line)| is_fence(line))?;
    let from = (start + opening.len() + 1).min(source.len());
    let inside = || lines_at(&source[from..]);
    let (_, first) =
        inside().find(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'))?;
    // A rule between paragraphs is followed by prose, not by a key.
    let at_top = source[..start].trim().is_empty();
    if !split_key(first.trim_start()).is_some_and(|(key, _)| at_top || !key.contains(' ')) {
        return None;
    }
    let (content_end, end, closed) = match inside().find(|(_, line)| is_fence(line)) {
        Some((at, line)) => (
            from + at,
            (from + at + line.len() + 1).min(source.len()),
            true,
        ),
        None => {
            let heading = inside()
                .find(|(at, line)| line.starts_with('#') && source[..from + at].ends_with("\n\n"));
            let end = heading.map_or(source.len(), |(at, _)| from + at);
            (end, end, false)
        }
    };
    Some(Frontmatter {
        with_fences: start..end,
        content: from..content_end,
        closed,
    })
}

fn split_key(line: &str) -> Option<(&str, &str)> {
    let end = line.bytes().position(|byte| {
        !byte.is_ascii_alphanumeric() && !matches!(byte, b'_' | b'-' | b' ' | b'"' | b'\'')
    })?;
    let value = line[end..]
        .strip_prefix(':')
        .filter(|value| !value.starts_with("//"))?;
    let key = line[..end].trim_ascii_end();
    let key = key
        .strip_prefix(['"', '\''])
        .and_then(|quoted| quoted.strip_suffix(['"', '\'']))
        .unwrap_or(key);
    key.starts_with(|c: char| c.is_ascii_alphabetic())
        .then(|| (key, value.trim()))
}

/// One `key: value` line of frontmatter.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub name: &'a str,
    pub raw: &'a str,
    pub nested: bool,
    pub offset: usize,
    pub line: &'a str,
}

impl<'a> Key<'a> {
    /// `name` is lower case with `_`; the file may use capitals and hyphens.
    pub fn is(&self, name: &str) -> bool {
        let fold = |byte: u8| {
            if matches!(byte, b'-' | b' ') {
                b'_'
            } else {
                byte.to_ascii_lowercase()
            }
        };
        self.name.len() == name.len() && self.name.bytes().map(fold).eq(name.bytes())
    }

    pub fn value(&self) -> &'a str {
        scalar(self.raw)
    }
}

fn scalar(raw: &str) -> &str {
    let quoted = raw
        .chars()
        .next()
        .filter(|c| matches!(c, '"' | '\''))
        .and_then(|quote| raw[1..].rsplit_once(quote));
    match quoted {
        Some((inside, _)) => inside.trim(),
        None if raw.starts_with('#') => "",
        None => raw.split(" #").next().unwrap_or(raw).trim(),
    }
}

/// Frontmatter read line by line, because strict YAML rejects one real file in thirty.
pub(crate) struct Keys<'a> {
    source: &'a str,
    pub span: Range<usize>,
    pub all: Vec<Key<'a>>,
}

impl<'a> Keys<'a> {
    pub fn of(source: &'a str) -> Self {
        let Some(found) = frontmatter(source) else {
            return Self {
                source,
                span: 0..0,
                all: Vec::new(),
            };
        };
        let mut top_indent = None;
        let read = |(at, line): (usize, &'a str)| {
            let entry = line.trim_ascii_start();
            let entry = entry.strip_prefix("- ").unwrap_or(entry);
            let (name, raw) = split_key(entry)?;
            let indent = line.len() - entry.len();
            Some(Key {
                name,
                raw,
                nested: indent > *top_indent.get_or_insert(indent),
                offset: found.content.start + at,
                line,
            })
        };
        let all = lines_at(&source[found.content.clone()])
            .filter_map(read)
            .collect();
        Self {
            source,
            span: found.with_fences,
            all,
        }
    }

    pub fn top(&self, name: &str) -> Option<&Key<'a>> {
        self.all.iter().find(|key| !key.nested && key.is(name))
    }

    pub fn value(&self, name: &str) -> Option<&'a str> {
        self.top(name)
            .map(Key::value)
            .filter(|value| !matches!(*value, "" | "null" | "~"))
    }

    /// A key's entries, whether written `[a, b]`, `a, b` or as `- a` lines.
    pub fn list(&self, key: &Key<'a>) -> Vec<&'a str> {
        let below = self.source[key.offset..self.span.end]
            .lines()
            .skip(1)
            .filter(|line| !line.trim().is_empty());
        let below = below.take_while(|line| {
            line.trim_start().starts_with("- ")
                || (line.starts_with([' ', '\t']) && split_key(line.trim_start()).is_none())
        });
        let entries = [key.raw]
            .into_iter()
            .chain(below)
            .map(|line| scalar(line.trim().trim_start_matches("- ")));
        entries
            .flat_map(|line| line.split(','))
            .map(|entry| entry.trim_matches(['[', ']', '"', '\'', ' ']))
            .filter(|entry| !entry.is_empty())
            .collect()
    }
}

/// A heading and what follows it up to the next heading of any level. Level 0 is the text above the first.
pub(crate) struct Section<'a> {
    pub level: usize,
    pub title: &'a str,
    pub start: usize,
    pub body: Range<usize>,
}

fn fence_mark(line: &str) -> Option<&str> {
    let mark = *line
        .as_bytes()
        .first()
        .filter(|byte| matches!(byte, b'`' | b'~'))?;
    let length = line.bytes().take_while(|byte| *byte == mark).count();
    (length >= 3 && !line[length..].contains('`')).then(|| &line[..length])
}

/// The lines from `from` on that are outside fenced code.
pub(crate) fn prose_lines(source: &str, from: usize) -> impl Iterator<Item = (usize, &str)> {
    let mut fence: Option<&str> = None;
    lines_at(&source[from..])
        .map(move |(at, line)| (from + at, line))
        .filter(move |(_, line)| match fence {
            Some(open) => {
                let mark = line.trim();
                if mark.starts_with(open) && fence_mark(mark) == Some(mark) {
                    fence = None;
                }
                false
            }
            None => {
                fence = fence_mark(line);
                fence.is_none()
            }
        })
}

pub(crate) fn heading(line: &str) -> Option<(usize, &str)> {
    let level = line.bytes().take_while(|byte| *byte == b'#').count();
    ((1..=6).contains(&level) && line[level..].starts_with([' ', '\t', '\u{a0}']))
        .then(|| (level, line[level..].trim()))
}

pub(crate) fn sections(source: &str, from: usize) -> Vec<Section<'_>> {
    let mut found = vec![Section {
        level: 0,
        title: "",
        start: from,
        body: from..source.len(),
    }];
    for (at, line) in prose_lines(source, from) {
        let Some((level, title)) = heading(line) else {
            continue;
        };
        if let Some(previous) = found.last_mut() {
            previous.body.end = at;
        }
        found.push(Section {
            level,
            title,
            start: at,
            body: (at + line.len() + 1).min(source.len())..source.len(),
        });
    }
    found
}

/// The text of a bullet or numbered line.
pub(crate) fn bullet(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if after_number.len() < line.len() {
        after_number.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+'])
    }?;
    rest.starts_with(char::is_whitespace).then(|| rest.trim())
}

/// `[x] text` as (ticked, text).
pub(crate) fn checkbox(entry: &str) -> Option<(bool, &str)> {
    let ticked = entry
        .strip_prefix("[x]")
        .or_else(|| entry.strip_prefix("[X]"));
    ticked
        .map(|rest| (true, rest.trim()))
        .or_else(|| Some((false, entry.strip_prefix("[ ]")?.trim())))
}

pub(crate) fn cells(line: &str) -> Option<Vec<&str>> {
    let row = line.trim().strip_prefix('|')?;
    Some(
        row.trim_end_matches('|')
            .split('|')
            .map(str::trim)
            .collect(),
    )
}

/// The top-level bullets of a stretch of text, each with its wrapped and nested lines, and its offset.
pub(crate) fn entries(source: &str, range: Range<usize>) -> Vec<(usize, String)> {
    let mut found: Vec<(usize, String)> = Vec::new();
    let mut top_indent = None;
    let mut continues = false;
    for (at, line) in prose_lines(&source[..range.end], range.start) {
        let indent = line.len() - line.trim_start().len();
        match (bullet(line), found.last_mut()) {
            (Some(entry), _) if indent <= *top_indent.get_or_insert(indent) => {
                found.push((at, entry.to_owned()));
                continues = true;
            }
            (_, Some((_, entry))) if continues && indent > 0 => {
                entry.push(' ');
                entry.push_str(line.trim());
            }
            _ => continues &= line.trim().is_empty(),
        }
    }
    found
}

/// `Name: value`, `**Name:** value` or a two-cell table row, as (key, value).
pub(crate) fn labelled(line: &str) -> Option<(String, String)> {
    let (name, value) = match cells(line).as_deref() {
        Some([name, value]) => (*name, *value),
        Some(_) => return None,
        None => bullet(line).unwrap_or(line).split_once([':', '：'])?,
    };
    (name.len() < 40).then(|| {
        (
            text::key(name.trim_matches(['*', '_', ':', ' '])),
            text::unmarked(value.trim_matches(['*', ' '])),
        )
    })
}
