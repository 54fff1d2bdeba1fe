//! Builds the tree from the parser's events, within limits that keep a hostile file cheap.

use super::{Document, Field, Node, Value};
use crate::base::error::{Error, Result};
use serde_saphyr::granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError};
use std::ops::RangeInclusive;

const MAX_DEPTH: usize = 32;
const MAX_EVENTS: usize = 400_000;
const NULLS: &[&str] = &["", "~", "null", "Null", "NULL"];

/// `first_line` is the line of the file on which `source` starts.
pub(crate) fn parse(source: &str, first_line: usize) -> Result<Document> {
    let in_file = |line: usize| line + first_line - 1;
    let mut builder = Builder::default();
    for (count, step) in Parser::new_from_str(source).enumerate() {
        let (event, span) = step.map_err(|cause| {
            parser_error(&cause, source).at_line(in_file(cause.marker().line()))
        })?;
        let line = in_file(span.start.line());
        if builder.open.len() >= MAX_DEPTH || count > MAX_EVENTS {
            return Err(too_complex().at_line(line));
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
}

impl Builder {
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
    let hint = if source.contains('\u{a0}') {
        "replace the no-break spaces, which text copied from a web page has, by plain ones"
    } else {
        "check the indentation, and put quotes around text that holds `: `"
    };
    Error::invalid(format!("not valid YAML: {}", cause.kind())).hint(hint)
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
        assert!(parse(&nested(MAX_DEPTH - 1), 1).is_ok());
        assert!(error(&nested(MAX_DEPTH)).is_over_limit());
        // The parser looks ahead, and so meets its own limit first.
        assert!(error(&"[".repeat(100_000)).is_over_limit());
        assert!(error("a: &x 1\nb: *x\n").is_over_limit());
    }
}
