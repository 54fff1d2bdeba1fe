//! Writing YAML, and writing back a tree that was read with no value respelt.

use super::{Field, Node, Value};
use crate::base::error::{self, Error};
use serde::{Serialize, Serializer};

/// Block style with one key a line, so that diffs and merges stay clean.
pub(crate) fn to_string(value: &impl Serialize) -> error::Result<String> {
    let options =
        serde_saphyr::ser_options! { prefer_block_scalars: false, compact_list_indent: false };
    serde_saphyr::to_string_with_options(value, options)
        .map_err(|cause| Error::internal(format!("cannot write YAML: {cause}")))
}

pub(crate) fn serialize_fields<S: Serializer>(fields: &[Field], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(fields.iter().map(|field| (&field.key, &field.node)))
}

/// The reverse of [`serialize_fields`], for fields that were stored as JSON.
pub(crate) fn fields_from_json(json: serde_json::Map<String, serde_json::Value>) -> Vec<Field> {
    let field = |(key, value)| Field {
        key,
        line: 0,
        node: node_from_json(value),
    };
    json.into_iter().map(field).collect()
}

fn node_from_json(json: serde_json::Value) -> Node {
    use serde_json::Value as Json;
    let value = match json {
        Json::Null => Value::Null,
        Json::Array(entries) => Value::List(entries.into_iter().map(node_from_json).collect()),
        Json::Object(fields) => Value::Map(fields_from_json(fields)),
        Json::String(text) => Value::Scalar { text, quoted: true },
        bare => Value::Scalar {
            text: bare.to_string(),
            quoted: false,
        },
    };
    Node { line: 0, value }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => out.serialize_none(),
            Value::List(entries) => out.collect_seq(entries),
            Value::Map(fields) => serialize_fields(fields, out),
            Value::Scalar { text, quoted: true } => out.serialize_str(text),
            Value::Scalar { text, .. } => match number_or_boolean(text) {
                Some(typed) => typed.serialize(out),
                None => out.serialize_str(text),
            },
        }
    }
}

/// A bare value keeps its type only where that keeps its spelling too: `1.5`, but not `1.10`.
fn number_or_boolean(text: &str) -> Option<serde_json::Value> {
    let value: serde_json::Value = serde_json::from_str(text).ok()?;
    let spelling = value.to_string();
    if (value.is_number() || value.is_boolean()) && spelling == text {
        return Some(value);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::yaml::parse;

    #[test]
    fn a_value_keeps_its_type_only_with_its_spelling() {
        let root = parse("[1.5, 1.10, 08, true, no, '7', ~]", 1).unwrap().root;
        let json = serde_json::to_string(&root).unwrap();
        assert_eq!(json, r#"[1.5,"1.10","08",true,"no","7",null]"#);
    }

    #[test]
    fn lists_are_indented_with_one_entry_a_line() {
        let root = parse("{a: [b, c]}", 1).unwrap().root;
        assert_eq!(to_string(&root).unwrap(), "a:\n  - b\n  - c\n");
    }

    #[test]
    fn awkward_text_reads_back_the_same() {
        for text in ["fix #12", "a: b", "null", "a\n---\nb", " padded ", "*a"] {
            let written = to_string(&[text]).unwrap();
            let root = parse(&written, 1).unwrap().root;
            assert_eq!(root.entries()[0].as_str(), Some(text));
        }
    }
}
