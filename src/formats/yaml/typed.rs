//! YAML as people and models type it: text runs to the end of its line, whatever it holds.
//!
//! Strict YAML refuses `item: fix(auth): x`, and silently cuts `verify: ! grep x` and
//! `item: ask #ops`. So such values are put in quotes before parsing. Every line keeps its number.

use super::{Node, Value, parse};

/// Characters with which a value that has no quotes cannot safely start.
const INDICATORS: &str = "-?:,[]{}#&*!|>'\"%@`";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// Typed just now. Its comments are kept nowhere.
    Input,
    /// A file that `gsd` writes too, so an escape means what YAML says. Its comments are kept.
    File,
}

/// What a key holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    Text,
    /// One text, or a list of them.
    Texts,
    /// A path or a commit, which a comment may follow.
    Name,
    Names,
    /// A list of maps.
    Items,
    /// Left to YAML.
    Other,
}

/// Says what a key holds, at the top level and in an item.
pub(crate) struct Keys {
    pub top: fn(&str) -> Option<Holds>,
    pub item: fn(&str) -> Option<Holds>,
}

pub(super) fn quote_texts(source: &str, keys: &Keys, origin: Origin) -> String {
    let mut quoter = Quoter {
        lines: source.lines().collect(),
        keys,
        origin,
        parents: Vec::new(),
        is_flow: false,
        output: String::with_capacity(source.len()),
    };
    let mut next = 0;
    while next < quoter.lines.len() {
        next = quoter.take_line(next);
    }
    if !source.ends_with('\n') {
        quoter.output.pop();
    }
    quoter.output
}

/// A key or a list entry whose value is on the lines below it.
struct Parent {
    column: usize,
    holds: Holds,
}

/// Where a value starts, and what it belongs to.
struct Slot<'s> {
    /// The rest of the line.
    value: &'s str,
    /// The column of its key or its dash. Lines that go on with the value are further right.
    column: usize,
    holds: Holds,
    is_entry: bool,
}

struct Quoter<'s> {
    lines: Vec<&'s str>,
    keys: &'s Keys,
    origin: Origin,
    parents: Vec<Parent>,
    is_flow: bool,
    output: String,
}

impl<'s> Quoter<'s> {
    /// Writes out a line and those that go on with its text. Returns the index of the next.
    fn take_line(&mut self, index: usize) -> usize {
        let Some(slot) = self.slot_on(index) else {
            return self.copy(index, index + 1);
        };
        let end = self.end_of_value(index, slot.column);
        let below = &self.lines[index + 1..end];
        let Some(text) = self.text_as_typed(&slot, below) else {
            return self.copy(index, end);
        };
        let line = self.lines[index];
        self.output += line[..line.len() - slot.value.len()].trim_end();
        self.output += &format!(" {}{}", serde_json::Value::from(text.words), text.comment);
        self.output += &"\n".repeat(end - index);
        end
    }

    fn copy(&mut self, start: usize, end: usize) -> usize {
        for line in &self.lines[start..end] {
            self.output += line;
            self.output.push('\n');
        }
        end
    }

    /// The text that starts on this line, if one does.
    fn slot_on(&mut self, index: usize) -> Option<Slot<'s>> {
        let line = self.lines[index];
        let content = trim_start(line);
        if self.is_flow || content.is_empty() || content.starts_with('#') {
            return None;
        }
        let column = line.len() - content.len();
        let entry = after_dash(content);
        // A list may stand in the column of its key.
        let is_over = |parent: &mut Parent| {
            parent.column > column || (parent.column == column && entry.is_none())
        };
        while self.parents.pop_if(is_over).is_some() {}
        let parent = self.parents.last().map(|parent| parent.holds);
        if parent == Some(Holds::Other) {
            return None;
        }
        let content = entry.unwrap_or(content);
        if parent.is_none() && content.starts_with(['{', '[']) {
            // JSON, or YAML in its style, of which no line can be read by itself.
            self.is_flow = true;
            return None;
        }
        if let Some(parent) = parent
            && entry.is_some()
            && let Some(holds) = self.entry_holds(parent, content, index, column)
        {
            return Some(Slot {
                value: content,
                column,
                holds,
                is_entry: true,
            });
        }
        let column = line.len() - content.len();
        let (key, value) = split_key(content)?;
        let holds = match parent {
            None => (self.keys.top)(key).unwrap_or(Holds::Other),
            Some(Holds::Items) => (self.keys.item)(key).unwrap_or(Holds::Other),
            Some(_) => Holds::Text,
        };
        let opens_block =
            (value.is_empty() || value.starts_with('#')) && self.has_block(index, column);
        if opens_block {
            self.parents.push(Parent { column, holds });
            return None;
        }
        Some(Slot {
            value,
            column,
            holds,
            is_entry: false,
        })
    }

    /// Whether a list or a map stands below the key on this line.
    fn has_block(&self, index: usize, column: usize) -> bool {
        let is_filled = |line: &&&str| !trim(line).is_empty() && !trim(line).starts_with('#');
        let Some(next) = self.lines[index + 1..].iter().find(is_filled) else {
            return false;
        };
        match after_dash(trim(next)) {
            Some(_) => indent_of(next) >= column,
            None => indent_of(next) > column && split_key(trim(next)).is_some(),
        }
    }

    /// `None` for an entry that is a map.
    fn entry_holds(&self, list: Holds, entry: &str, index: usize, column: usize) -> Option<Holds> {
        let below = &self.lines[index + 1..self.end_of_value(index, column)];
        let starts_block = |line: &&str| split_key(trim_start(line)).is_some();
        match (list, split_key(entry)) {
            (Holds::Items, Some(_)) => None,
            (Holds::Items, None) if entry.is_empty() || entry.starts_with('#') => None,
            (Holds::Items, None) if entry.contains(':') || !below.is_empty() => Some(Holds::Other),
            (_, Some((_, ""))) if !below.is_empty() => None,
            (_, Some(_)) if below.iter().any(starts_block) => None,
            (_, None) if entry.is_empty() && below.iter().any(starts_block) => None,
            (Holds::Name | Holds::Names, _) => Some(Holds::Name),
            _ => Some(Holds::Text),
        }
    }

    /// The index after the last line that is further right than `column`.
    fn end_of_value(&self, index: usize, column: usize) -> usize {
        let below = self.lines.iter().enumerate().skip(index + 1);
        let filled = below.filter(|(_, line)| !trim_start(line).is_empty());
        let deeper = filled.take_while(|(_, line)| indent_of(line) > column);
        deeper.last().map_or(index, |(last, _)| last) + 1
    }

    /// `None` where YAML reads the value as it was meant, or has to refuse it.
    fn text_as_typed(&self, slot: &Slot, below: &[&str]) -> Option<Text> {
        if matches!(slot.holds, Holds::Items | Holds::Other) || is_block_header(slot.value) {
            return None;
        }
        let (words, comment) = self.split_comment(slot, below);
        let mut lines = vec![words];
        lines.extend(below.iter().map(|line| trim(line)));
        let is_stray_key = |line: &&str| {
            split_key(after_dash(line).unwrap_or(line)).is_some_and(|(key, _)| {
                (self.keys.top)(key).is_some() || (self.keys.item)(key).is_some()
            })
        };
        if lines[1..].iter().any(is_stray_key) {
            return None;
        }
        let comments = lines.extract_if(1.., |line| is_comment(line));
        let comment = comments.fold(comment.to_owned(), |all, line| format!("{all} {line}"));
        let words = fold(&lines);
        let words = match words.chars().next()? {
            '"' | '\'' => self.quoted_as_typed(&words, slot.value)?,
            '[' | '{' if is_collection(&words, slot) => return None,
            _ if words.starts_with("!!str ") || is_safe_without_quotes(&words) => return None,
            _ => words,
        };
        Some(Text { words, comment })
    }

    fn split_comment<'v>(&self, slot: &Slot<'v>, below: &[&str]) -> (&'v str, String) {
        let value = trim(slot.value);
        let is_free_text =
            self.origin == Origin::Input && matches!(slot.holds, Holds::Text | Holds::Texts);
        let stands_alone = slot.holds == Holds::Text && below.is_empty();
        let starts_comment = |at: &usize| {
            let before = &value[..*at];
            is_comment(&value[*at..])
                && match before {
                    "" => !(is_free_text && stands_alone),
                    _ if is_free_text => before.ends_with("  "),
                    _ => before.ends_with([' ', '\t']),
                }
        };
        let mut marks = value.match_indices('#').map(|(at, _)| at);
        match marks.find(starts_comment) {
            Some(at) => (trim(&value[..at]), format!(" {}", &value[at..])),
            None => (value, String::new()),
        }
    }

    /// `words` starts with a quote, which may be YAML's or part of the text.
    fn quoted_as_typed(&self, words: &str, first_line: &str) -> Option<String> {
        let (quote, rest) = words.split_at(1);
        let inside = rest
            .strip_suffix(quote)
            .filter(|inside| !inside.contains(quote));
        // A lone `'` is an apostrophe, and a lone `"` a text that was cut short.
        let is_unclosed = quote == "\"" && !rest.contains(quote);
        if is_unclosed || inside.is_some_and(|inside| !inside.contains('\\')) {
            return None;
        }
        let read = [words, first_line].map(|text| parse(text, 1).ok());
        // In `"Fix login" #12`, what YAML calls a comment would be kept nowhere.
        let has_comment = read[0]
            .as_ref()
            .is_some_and(|read| !read.comments.is_empty());
        if self.origin == Origin::Input && has_comment && !words.contains(" # ") {
            return Some(words.to_owned());
        }
        let read = read.iter().flatten().find_map(|read| read.root.as_str());
        let is_misread = |text| self.origin == Origin::Input && has_misread_backslash(text);
        match (read, inside) {
            (Some(text), _) if !is_misread(text) => None,
            // Some backslashes are escapes and some are not, and only the author knows which.
            _ if words.contains("\\\\") || words.contains("\\\"") => None,
            (_, Some(inside)) => Some(inside.to_owned()),
            (Some(_), None) => None,
            (None, None) => Some(words.to_owned()),
        }
    }
}

struct Text {
    words: String,
    /// With its `#`, or empty.
    comment: String,
}

/// Whether text that was in double quotes shows that a path or a pattern was read as escapes:
/// `C:\temp` then holds a tab, and `\bword` a backspace.
pub(super) fn has_misread_backslash(text: &str) -> bool {
    text.char_indices().any(|(at, c)| {
        let starts_name = || text[at + 1..].starts_with(|c: char| c.is_ascii_lowercase());
        let follows_drive = || {
            let before = ["C:", "D:", "E:"]
                .iter()
                .find_map(|drive| text[..at].strip_suffix(drive));
            before.is_some_and(|before| !before.ends_with(char::is_alphanumeric))
        };
        match c {
            '\x07' | '\x08' | '\x0b' | '\x0c' => true,
            '\x1b' => starts_name(),
            '\t' | '\n' | '\r' => starts_name() && follows_drive(),
            _ => false,
        }
    })
}

/// Whether what starts with a bracket is meant as a list or a map, unlike `[WIP] x` or `[ -f x ]`.
fn is_collection(words: &str, slot: &Slot) -> bool {
    let takes_list = matches!(slot.holds, Holds::Texts | Holds::Names);
    let is_quoted = |node: &Node| matches!(node.value, Value::Scalar { quoted: true, .. });
    match parse(words, 1).map(|read| read.root.value) {
        Ok(Value::List(entries)) => {
            takes_list || (entries.iter().all(is_quoted) && slot.holds == Holds::Text)
        }
        Ok(Value::Map(fields)) => {
            let is_filled = fields.iter().all(|field| field.node.value != Value::Null);
            (takes_list || slot.is_entry) && is_filled && words.ends_with('}')
        }
        // A list with a mistake in it is refused, not stored as one text.
        _ => takes_list && (words.ends_with(']') || !words.contains([']', '}'])),
    }
}

fn is_safe_without_quotes(words: &str) -> bool {
    !words.starts_with(|c| INDICATORS.contains(c))
        && !words.ends_with(':')
        && [": ", ":\t", ":\n", " #", "\t#", "\n#"]
            .iter()
            .all(|mark| !words.contains(mark))
}

/// As YAML joins lines: a line break is a space, and an empty line is a line break.
fn fold(lines: &[&str]) -> String {
    let mut text = String::new();
    for line in lines.iter().skip_while(|line| line.is_empty()) {
        if line.is_empty() {
            text.push('\n');
        } else if !text.is_empty() && !text.ends_with('\n') {
            text.push(' ');
        }
        text += line;
    }
    text.trim_end_matches('\n').to_owned()
}

/// `|` or `>`, with their options.
fn is_block_header(value: &str) -> bool {
    value.strip_prefix(['|', '>']).is_some_and(|options| {
        let rest = options.trim_start_matches(|c: char| c.is_ascii_digit() || "+-".contains(c));
        trim(rest).is_empty() || is_comment(trim(rest))
    })
}

/// `# why` is a comment, and `#ops` or `#12` is not.
fn is_comment(text: &str) -> bool {
    let after = text.strip_prefix('#');
    after.is_some_and(|after| after.is_empty() || after.starts_with([' ', '\t']))
}

pub(crate) fn split_key(content: &str) -> Option<(&str, &str)> {
    let (key, value) = content.split_once(':')?;
    let is_word = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_- ".contains(c));
    let is_apart = value.is_empty() || value.starts_with([' ', '\t']);
    (is_word && is_apart).then(|| (key, trim_start(value)))
}

fn after_dash(content: &str) -> Option<&str> {
    let rest = content.strip_prefix('-')?;
    (rest.is_empty() || rest.starts_with(' ')).then(|| trim_start(rest))
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn trim_start(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

fn trim(text: &str) -> &str {
    text.trim_matches([' ', '\t'])
}
