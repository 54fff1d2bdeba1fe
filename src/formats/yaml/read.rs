//! Builds the tree from the parser's events, within limits that keep a hostile file cheap.

use super::typed::{self, Keys, Origin};
use super::{Document, Field, Node, Value};
use crate::base::error::{Error, Result};
use serde_saphyr::granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError};
use std::ops::{Range, RangeInclusive};

const MAX_DEPTH: usize = 32;
const MAX_EVENTS: usize = 400_000;
const BACKSLASH_HINT: &str = "use single quotes, or write each backslash twice";
pub(crate) const NO_BREAK_HINT: &str =
    "replace the no-break spaces, which text copied from a web page has, by plain ones";
const NULLS: &[&str] = &["", "~", "null", "Null", "NULL"];

/// `first_line` is the line of the file on which `source` starts.
pub(crate) fn parse(source: &str, first_line: usize) -> Result<Document> {
    build(source, first_line, Builder::default())
}

/// As [`parse`], for our own keys, whose text is taken as it was typed or refused.
pub(crate) fn parse_typed(
    source: &str,
    first_line: usize,
    keys: &Keys,
    origin: Origin,
) -> Result<Document> {
    let is_json = || serde_json::from_str::<serde::de::IgnoredAny>(source).is_ok();
    // A program wrote JSON, and meant each escape.
    let builder = Builder {
        is_typed: true,
        doubts_escapes: origin == Origin::Input && !is_json(),
        ..Builder::default()
    };
    build(
        &typed::quote_texts(source, keys, origin),
        first_line,
        builder,
    )
}

fn build(source: &str, first_line: usize, mut builder: Builder) -> Result<Document> {
    let in_file = |line: usize| line + first_line - 1;
    for (count, step) in Parser::new_from_str(source).enumerate() {
        let (event, span) = step.map_err(|cause| {
            parser_error(&cause, source).at_line(in_file(cause.marker().line()))
        })?;
        let line = in_file(span.start.line());
        if builder.open.len() > MAX_DEPTH || count > MAX_EVENTS {
            return Err(too_complex().at_line(line));
        }
        if builder.is_typed {
            builder
                .refuse_misreading(&event)
                .map_err(|error| error.at_line(line))?;
            if builder.rejoin_thousands(&event, span.start.index()..span.end.index()) {
                continue;
            }
        }
        builder.take(event, line..=in_file(span.end.line()))?;
    }
    builder.finish(first_line)
}

/// A list or map whose end has not come yet. A map's keys and values alternate.
struct Collection {
    line: usize,
    children: Vec<Node>,
}

#[derive(Default)]
struct Builder {
    /// One for each document.
    roots: Vec<Node>,
    /// The innermost is last.
    open: Vec<Collection>,
    comments: Vec<String>,
    /// Where the last event ended, if it was unquoted text.
    plain_text_line: Option<usize>,
    is_typed: bool,
    doubts_escapes: bool,
    /// Where the last event ended, if it was unquoted text that ends in a digit.
    digits_end: Option<usize>,
}

impl Builder {
    /// Between brackets, text cannot be told from YAML's marks, so what would change it is refused.
    fn refuse_misreading(&self, event: &Event) -> Result<()> {
        let Event::Scalar {
            value,
            style,
            anchor_id,
            tag,
            ..
        } = event
        else {
            return Ok(());
        };
        let has_tag = tag.as_ref().is_some_and(|tag| !tag.is_yaml_core_schema());
        let is_plain = matches!(style, ScalarStyle::Plain { .. });
        if is_plain && self.open.len() > 1 && (has_tag || *anchor_id != 0) {
            return Err(Error::invalid(
                "YAML would drop the `!` or `&` with which this text starts",
            )
            .hint("put single quotes around it"));
        }
        let has_escapes = matches!(style, ScalarStyle::DoubleQuoted { .. });
        if self.doubts_escapes && has_escapes && typed::has_misread_backslash(value) {
            return Err(
                Error::invalid("YAML would read a backslash in this text as an escape")
                    .hint(BACKSLASH_HINT),
            );
        }
        Ok(())
    }

    /// In `[enough for 10,000 rows]` the comma is part of a number. Returns whether it was.
    fn rejoin_thousands(&mut self, event: &Event, place: Range<usize>) -> bool {
        let follows_digits = self
            .digits_end
            .take()
            .is_some_and(|end| end + 1 == place.start);
        let Event::Scalar {
            value,
            style: ScalarStyle::Plain { .. },
            ..
        } = event
        else {
            return false;
        };
        if value.ends_with(|c: char| c.is_ascii_digit()) {
            self.digits_end = Some(place.end);
        }
        if follows_digits
            && value.bytes().take_while(u8::is_ascii_digit).count() == 3
            && let Some(last) = self.siblings().last_mut()
            && let Value::Scalar { text, .. } = &mut last.value
        {
            text.push(',');
            text.push_str(value);
            return true;
        }
        false
    }

    fn take(&mut self, event: Event, lines: RangeInclusive<usize>) -> Result<()> {
        let line = *lines.start();
        let follows_plain_text = self.plain_text_line.take() == Some(line);
        match event {
            Event::Scalar { value, style, .. } => {
                let value = scalar(value.into_owned(), style);
                if matches!(value, Value::Scalar { quoted: false, .. }) {
                    self.plain_text_line = Some(*lines.end());
                }
                self.siblings().push(Node { line, value });
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                let children = Vec::new();
                self.open.push(Collection { line, children });
            }
            Event::SequenceEnd { .. } => self.close(|children| Ok(Value::List(children)))?,
            Event::MappingEnd { .. } => self.close(into_map)?,
            // Whoever types `item: fix #12` means the issue number, not a comment.
            Event::Comment { value, .. } if follows_plain_text && starts_with_digit(&value) => {
                self.rejoin_issue_number(&value);
            }
            Event::Comment { value, .. } => self.comments.push(value.trim().to_owned()),
            Event::Alias { .. } => return Err(alias_refused().at_line(line)),
            _ => {}
        }
        Ok(())
    }

    /// The nodes beside which the next one goes.
    fn siblings(&mut self) -> &mut Vec<Node> {
        match self.open.last_mut() {
            Some(collection) => &mut collection.children,
            None => &mut self.roots,
        }
    }

    fn close(&mut self, into_value: impl FnOnce(Vec<Node>) -> Result<Value>) -> Result<()> {
        if let Some(Collection { line, children }) = self.open.pop() {
            let value = into_value(children)?;
            self.siblings().push(Node { line, value });
        }
        Ok(())
    }

    fn rejoin_issue_number(&mut self, comment: &str) {
        if let Some(last) = self.siblings().last_mut()
            && let Value::Scalar { text, .. } = &mut last.value
        {
            text.push_str(" #");
            text.push_str(comment.trim_end());
        }
    }

    fn finish(mut self, first_line: usize) -> Result<Document> {
        self.roots.retain(|root| root.value != Value::Null);
        if let Some(second) = self.roots.get(1) {
            return Err(Error::invalid("a second YAML document starts here")
                .at_line(second.line)
                .hint("remove the `---` above it"));
        }
        let root = self.roots.pop().unwrap_or(Node {
            line: first_line,
            value: Value::Null,
        });
        let comments = self.comments;
        Ok(Document { root, comments })
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn scalar(text: String, style: ScalarStyle) -> Value {
    let quoted = !matches!(style, ScalarStyle::Plain { .. });
    if !quoted && NULLS.contains(&text.as_str()) {
        return Value::Null;
    }
    Value::Scalar { text, quoted }
}

fn into_map(keys_and_values: Vec<Node>) -> Result<Value> {
    let mut fields = Vec::with_capacity(keys_and_values.len() / 2);
    let mut nodes = keys_and_values.into_iter();
    while let (Some(key), Some(node)) = (nodes.next(), nodes.next()) {
        let line = key.line;
        let Value::Scalar { text: key, .. } = key.value else {
            return Err(Error::invalid("this key is not plain text")
                .at_line(line)
                .hint("put quotes around it"));
        };
        fields.push(Field { key, line, node });
    }
    refuse_repeated_keys(&fields)?;
    Ok(Value::Map(fields))
}

fn refuse_repeated_keys(fields: &[Field]) -> Result<()> {
    let mut sorted: Vec<&Field> = fields.iter().collect();
    sorted.sort_by_key(|field| &field.key);
    let Some([_, second]) = sorted.array_windows().find(|[a, b]| a.key == b.key) else {
        return Ok(());
    };
    Err(Error::invalid(format!("`{}` is given twice", second.key))
        .at_line(second.line)
        .hint("remove one, or start a new list entry with `- `"))
}

fn parser_error(cause: &ScanError, source: &str) -> Error {
    if is_limit(cause.kind()) {
        return too_complex();
    }
    let hint = likely_fix(source, cause.marker().line());
    Error::invalid(format!("not valid YAML: {}", cause.kind())).hint(hint)
}

/// The parser may stop a line after the mistake, so the line above is looked at too.
fn likely_fix(source: &str, line: usize) -> &'static str {
    let near: Vec<&str> = source
        .lines()
        .take(line)
        .skip(line.saturating_sub(2))
        .collect();
    let any = |test: fn(&str) -> bool| near.iter().any(|line| test(line));
    if any(|line| line.trim_start_matches(' ').starts_with('\t')) {
        "indent with spaces, not tabs"
    } else if any(|line| line.contains('\u{a0}')) {
        NO_BREAK_HINT
    } else if any(|line| line.trim_start().starts_with("//")) {
        "start a comment with `#`, not `//`"
    } else if any(|line| line.chars().any(|c| c.is_control() && c != '\t')) {
        "remove the control character"
    } else if any(|line| line.contains('"') && line.contains('\\')) {
        BACKSLASH_HINT
    } else if any(|line| line.contains(['[', '{'])) {
        "close each bracket and put quotes around the texts in it, or give each its own line"
    } else if any(|line| {
        line.matches('"').count() % 2 == 1
            || (line.contains(" '") && line.matches('\'').count() == 1)
    }) {
        "close the quotes, or put the text on a line of its own below `|-`"
    } else {
        "check the indentation, and put quotes around text that holds `: `"
    }
}

fn is_limit(kind: &ErrorKind) -> bool {
    matches!(
        kind,
        ErrorKind::RecursionLimitExceeded
            | ErrorKind::InputByteLimitExceeded { .. }
            | ErrorKind::DirectiveByteLimitExceeded { .. }
            | ErrorKind::TooManyReservedDirectiveParams { .. }
            | ErrorKind::AnchorCountOverflow
    )
}

fn too_complex() -> Error {
    let limit = format!("{MAX_DEPTH} levels or {MAX_EVENTS} values");
    Error::over_limit(format!("the YAML is past the limit of {limit}"))
        .hint("flatten or shorten it")
}

/// A few nested aliases can expand to gigabytes.
fn alias_refused() -> Error {
    Error::over_limit("YAML aliases (`*name`) are past the limit: none are allowed")
        .hint("write the value out")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(source: &str) -> Error {
        parse(source, 1).err().expect("an error")
    }

    #[test]
    fn scalars_keep_their_spelling_and_their_line() {
        let root = parse("a: 1.10\nb: [08, no, 'null', ~]\n", 5).unwrap().root;
        assert_eq!(root.flattened(), "a: 1.10; b: 08; no; null; ");
        assert_eq!(root.fields()[1].line, 6);
    }

    #[test]
    fn an_issue_number_is_text_and_any_other_comment_is_kept_apart() {
        let document = parse("a: fix #12 now\nb: c # why\nd: 'e' #3\n#4\n", 1).unwrap();
        assert_eq!(document.root.flattened(), "a: fix #12 now; b: c; d: e");
        assert_eq!(document.comments, ["why", "3", "4"]);
    }

    #[test]
    fn only_one_document_may_hold_anything() {
        assert_eq!(parse("", 3).unwrap().root.value, Value::Null);
        assert_eq!(parse("a: 1\n---\n", 1).unwrap().root.flattened(), "a: 1");
        assert_eq!(error("a: 1\n---\nb: 2\n").line, Some(3));
    }

    #[test]
    fn mistakes_name_their_line() {
        let repeated = error("a: 1\nb: 2\na: 3\n").to_string();
        assert_eq!(repeated, "line 3: `a` is given twice");
        let listed = error("a: 1\n[b]: 2\n").to_string();
        assert_eq!(listed, "line 2: this key is not plain text");
        let syntax = error("a: 1\nb: c: d\u{a0}\n");
        assert_eq!((syntax.line, syntax.is_over_limit()), (Some(2), false));
        assert!(syntax.hint.unwrap().contains("no-break"));
    }

    #[test]
    fn depth_and_aliases_are_limits() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(parse(&nested(MAX_DEPTH), 1).is_ok());
        assert!(error(&nested(MAX_DEPTH + 1)).is_over_limit());
        // The parser looks ahead, and so meets its own limit first.
        assert!(error(&"[".repeat(100_000)).is_over_limit());
        assert!(error("a: &x 1\nb: *x\n").is_over_limit());
    }
}
