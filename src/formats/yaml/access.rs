//! Getting values out of the tree.
//!
//! A [`Node`] is lenient, for other people's files: a wrong shape reads as nothing.
//! A [`Field`] is strict, for our own keys: a wrong shape is an error with its line.

use super::{Field, Node, Value};
use crate::base::error::{Error, Result};
use crate::base::text;
use std::collections::HashSet;
use std::str::FromStr;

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

    /// The value of a key, in any letter case.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.fields()
            .iter()
            .find(|field| field.key.eq_ignore_ascii_case(key))
            .map(|field| &field.node)
    }

    /// The first key that an earlier one spells in another way: `In-Flight` after `in_flight`.
    pub fn respelt_key(&self) -> Option<&Field> {
        let mut seen = HashSet::new();
        self.fields()
            .iter()
            .find(|field| !seen.insert(text::key(&field.key)))
    }

    /// The text of the first of these keys that holds any.
    pub fn text_of(&self, keys: &[&str]) -> Option<&str> {
        keys.iter()
            .filter_map(|key| self.get(key)?.as_str())
            .find(|text| !text.trim().is_empty())
    }

    /// A list's entries; a lone value counts as a list of one.
    pub fn entries(&self) -> &[Node] {
        match &self.value {
            Value::Null => &[],
            Value::List(entries) => entries,
            _ => std::slice::from_ref(self),
        }
    }

    /// Any value as one readable text: `{a: [1, 2], b: 3}` is `a: 1; 2; b: 3`.
    pub fn flattened(&self) -> String {
        let parts: Vec<String> = match &self.value {
            Value::Null => return String::new(),
            Value::Scalar { text, .. } => return text.clone(),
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
    pub fn text(&self) -> Result<Option<String>> {
        match &self.node.value {
            Value::Null => Ok(None),
            Value::Scalar { text, .. } => Ok(Some(text.clone())),
            _ => Err(self.must_be("text").hint("put quotes around it")),
        }
    }

    pub fn texts(&self) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        for entry in self.node.entries() {
            let Some(text) = entry.as_str() else {
                let error = self.must_be("a list of texts");
                return Err(error.hint("put quotes around each entry"));
            };
            texts.push(text.to_owned());
        }
        Ok(texts)
    }

    pub fn flag(&self) -> Result<Option<bool>> {
        let Some(text) = self.text()? else {
            return Ok(None);
        };
        match text.trim().to_lowercase().as_str() {
            "true" | "yes" | "y" | "on" | "1" => Ok(Some(true)),
            "false" | "no" | "n" | "off" | "0" | "" => Ok(Some(false)),
            _ => Err(self
                .must_be("true or false")
                .hint("write `true` or `false`")),
        }
    }

    /// A whole number, which may be written `3.0`.
    pub fn number<T: FromStr>(&self) -> Result<Option<T>> {
        let Some(text) = self.text()? else {
            return Ok(None);
        };
        match text.trim().trim_end_matches(".0").parse() {
            Ok(number) => Ok(Some(number)),
            Err(_) => Err(self.must_be("a whole number").hint("write digits only")),
        }
    }

    fn must_be(&self, what: &str) -> Error {
        Error::invalid(format!("`{}` must be {what}", self.key)).at_line(self.line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::yaml::parse;

    fn field(source: &str) -> Field {
        parse(source, 1).unwrap().root.fields()[0].clone()
    }

    #[test]
    fn the_first_key_with_text_is_taken() {
        let root = parse("a: ' '\nb: [x]\nName: y\n", 1).unwrap().root;
        assert_eq!(root.text_of(&["missing", "a", "b", "name"]), Some("y"));
    }

    #[test]
    fn types_are_read_as_people_write_them() {
        assert_eq!(field("a: Yes").flag(), Ok(Some(true)));
        assert_eq!(field("a: ''").flag(), Ok(Some(false)));
        assert_eq!(field("a:").flag(), Ok(None));
        assert_eq!(field("a: 08").number(), Ok(Some(8)));
        assert_eq!(field("a: 30.0").number(), Ok(Some(30)));
        assert_eq!(field("a: one").texts().unwrap(), ["one"]);
    }

    #[test]
    fn a_wrong_type_names_its_key_and_line() {
        let error = field("\na: 1.5").number::<u32>().unwrap_err();
        assert_eq!(error.to_string(), "line 2: `a` must be a whole number");
        assert!(field("a: maybe").flag().is_err());
        assert!(field("a: [b]").text().is_err());
        assert!(field("a: [b: c]").texts().is_err());
    }
}
