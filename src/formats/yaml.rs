//! YAML and JSON as a tree that keeps line numbers and each scalar's own spelling (`1.10`, `08`, `no`).

use crate::base::error::{Error, Result};
use serde::{Serialize, Serializer};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

const MAX_DEPTH: usize = 32;
const MAX_NODES: usize = 400_000;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Node {
    pub line: usize,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value {
    Null,
    Scalar { text: String, quoted: bool },
    List(Vec<Node>),
    Map(Vec<Field>),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Field {
    pub key: String,
    pub line: usize,
    pub node: Node,
}

pub(crate) struct Document {
    pub root: Node,
    pub comments: Vec<String>,
}

/// `first_line` is the line of the file on which `source` starts.
pub(crate) fn parse(source: &str, first_line: usize) -> Result<Document> {
    let mut open: Vec<(usize, Vec<Node>)> = vec![(first_line, Vec::new())];
    let mut comments = Vec::new();
    let mut after_plain_value_on = None;
    for (seen, step) in Parser::new_from_str(source).enumerate() {
        let (event, span) = step.map_err(|cause| {
            syntax_error(
                source,
                &cause.kind().to_string(),
                cause.marker().line() + first_line - 1,
            )
        })?;
        let line = span.start.line() + first_line - 1;
        if open.len() > MAX_DEPTH || seen > MAX_NODES {
            return Err(too_complex(line));
        }
        let follows_plain_value = after_plain_value_on.take() == Some(line);
        let node = match event {
            Event::Scalar { value, style, .. } => {
                let quoted = !matches!(style, ScalarStyle::Plain { .. });
                let is_null = !quoted && matches!(&*value, "" | "~" | "null" | "Null" | "NULL");
                after_plain_value_on =
                    (!quoted && !is_null).then_some(span.end.line() + first_line - 1);
                Node {
                    line,
                    value: if is_null {
                        Value::Null
                    } else {
                        Value::Scalar {
                            text: value.into_owned(),
                            quoted,
                        }
                    },
                }
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                open.push((line, Vec::new()));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some((line, children)) = open.pop() else {
                    break;
                };
                let is_list = matches!(event, Event::SequenceEnd { .. });
                Node {
                    line,
                    value: if is_list {
                        Value::List(children)
                    } else {
                        Value::Map(pair_up(children)?)
                    },
                }
            }
            Event::Comment { value, .. } => {
                let last = open
                    .last_mut()
                    .and_then(|(_, nodes)| nodes.last_mut())
                    .map(|node| &mut node.value);
                match last {
                    // Whoever types `item: fix #12` means the issue number, not a comment.
                    Some(Value::Scalar { text, .. })
                        if follows_plain_value
                            && value.starts_with(|c: char| c.is_ascii_digit()) =>
                    {
                        *text = format!("{text} #{}", value.trim_end());
                    }
                    _ => comments.push(value.trim().to_owned()),
                }
                continue;
            }
            Event::Alias { .. } => {
                return Err(Error::over_limit(
                    "YAML aliases (`*name`) are past the limit: none are allowed",
                )
                .at_line(line)
                .hint("write the value out"));
            }
            _ => continue,
        };
        if let Some((_, siblings)) = open.last_mut() {
            siblings.push(node);
        }
    }
    let mut roots = open
        .pop()
        .into_iter()
        .flat_map(|(_, roots)| roots)
        .filter(|root| root.value != Value::Null);
    let root = roots.next().unwrap_or(Node {
        line: first_line,
        value: Value::Null,
    });
    match roots.next() {
        Some(second) => Err(Error::invalid("a second YAML document starts here")
            .at_line(second.line)
            .hint("remove the `---` above it")),
        None => Ok(Document { root, comments }),
    }
}

fn too_complex(line: usize) -> Error {
    Error::over_limit(format!(
        "the YAML is past the limit of {MAX_DEPTH} levels or {MAX_NODES} values"
    ))
    .at_line(line)
    .hint("flatten or shorten it")
}

fn syntax_error(source: &str, cause: &str, line: usize) -> Error {
    if cause.contains("limit") {
        return too_complex(line);
    }
    let hint = match source.contains('\u{a0}') {
        true => "replace the no-break spaces, which text copied from a web page has, by plain ones",
        false => "check the indentation, and put quotes around text that holds `: `",
    };
    Error::invalid(format!("not valid YAML: {cause}"))
        .at_line(line)
        .hint(hint)
}

fn pair_up(children: Vec<Node>) -> Result<Vec<Field>> {
    let mut fields = Vec::with_capacity(children.len() / 2);
    let mut children = children.into_iter();
    while let (Some(key), Some(node)) = (children.next(), children.next()) {
        let line = key.line;
        let Value::Scalar { text: key, .. } = key.value else {
            return Err(Error::invalid("this key is not plain text")
                .at_line(line)
                .hint("put quotes around it"));
        };
        fields.push(Field { key, line, node });
    }
    let mut keys: Vec<(&str, usize)> = fields
        .iter()
        .map(|field| (field.key.as_str(), field.line))
        .collect();
    keys.sort_unstable();
    if let Some(pair) = keys.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        let (key, line) = pair[1];
        return Err(Error::invalid(format!("`{key}` is given twice"))
            .at_line(line)
            .hint("remove one, or start a new list entry with `- `"));
    }
    Ok(fields)
}

impl Node {
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn fields(&self) -> &[Field] {
        match &self.value {
            Value::Map(fields) => fields,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.fields()
            .iter()
            .find(|field| field.key.eq_ignore_ascii_case(key))
            .map(|field| &field.node)
    }

    /// The first of these keys that holds text.
    pub fn text_of(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| {
            self.get(key)?
                .as_str()
                .filter(|text| !text.trim().is_empty())
        })
    }

    /// A list's entries; a lone value counts as a list of one.
    pub fn entries(&self) -> &[Node] {
        match &self.value {
            Value::Null => &[],
            Value::List(entries) => entries,
            _ => std::slice::from_ref(self),
        }
    }

    /// Any value as one readable text.
    pub fn flattened(&self) -> String {
        let parts: Vec<String> = match &self.value {
            Value::Null => Vec::new(),
            Value::Scalar { text, .. } => vec![text.clone()],
            Value::List(entries) => entries.iter().map(Node::flattened).collect(),
            Value::Map(fields) => fields
                .iter()
                .map(|field| format!("{}: {}", field.key, field.node.flattened()))
                .collect(),
        };
        parts.join("; ")
    }
}

impl Field {
    fn expected(&self, what: &str, mend: &str) -> Error {
        Error::invalid(format!("`{}` must be {what}", self.key))
            .at_line(self.line)
            .hint(mend)
    }

    pub fn text(&self) -> Result<Option<String>> {
        match &self.node.value {
            Value::Null => Ok(None),
            Value::Scalar { text, .. } => Ok(Some(text.clone())),
            _ => Err(self.expected("text", "put quotes around it")),
        }
    }

    pub fn texts(&self) -> Result<Vec<String>> {
        let text = |entry: &Node| {
            entry
                .as_str()
                .map(str::to_owned)
                .ok_or_else(|| self.expected("a list of texts", "put quotes around each entry"))
        };
        self.node.entries().iter().map(text).collect()
    }

    pub fn flag(&self) -> Result<Option<bool>> {
        let read = |text: String| match text.trim().to_lowercase().as_str() {
            "true" | "yes" | "y" | "on" | "1" => Ok(true),
            "false" | "no" | "n" | "off" | "0" | "" => Ok(false),
            _ => Err(self.expected("true or false", "write `true` or `false`")),
        };
        self.text()?.map(read).transpose()
    }

    pub fn number<T: std::str::FromStr>(&self) -> Result<Option<T>> {
        let read = |text: String| {
            text.trim()
                .trim_end_matches(".0")
                .parse()
                .map_err(|_| self.expected("a whole number", "write digits only"))
        };
        self.text()?.map(read).transpose()
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => out.serialize_none(),
            Value::List(entries) => out.collect_seq(entries),
            Value::Map(fields) => serialize_fields(fields, out),
            Value::Scalar { text, quoted } => {
                // A bare value keeps its type only where that keeps its spelling too.
                let typed = serde_json::from_str::<serde_json::Value>(text)
                    .ok()
                    .filter(|value| {
                        let spelling = value.to_string();
                        !quoted && (value.is_number() || value.is_boolean()) && spelling == *text
                    });
                match typed {
                    Some(value) => value.serialize(out),
                    None => out.serialize_str(text),
                }
            }
        }
    }
}

pub(crate) fn serialize_fields<S: Serializer>(
    fields: &[Field],
    out: S,
) -> std::result::Result<S::Ok, S::Error> {
    out.collect_map(fields.iter().map(|field| (&field.key, &field.node)))
}

/// Block style with one key a line, so that diffs and merges stay clean.
pub(crate) fn to_string(value: &impl Serialize) -> Result<String> {
    let options =
        serde_saphyr::ser_options! { prefer_block_scalars: false, compact_list_indent: false };
    serde_saphyr::to_string_with_options(value, options)
        .map_err(|cause| Error::invalid(format!("cannot write YAML: {cause}")))
}
