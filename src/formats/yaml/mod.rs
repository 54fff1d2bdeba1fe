//! YAML and JSON as a tree that keeps line numbers and each scalar's own spelling.
//!
//! A reader that guesses types would turn `1.10` into 1.1, `08` into 8 and `no` into false.
//! Here every scalar is text until someone asks for a type.

mod access;
mod read;
mod typed;
mod write;

pub(crate) use read::{NO_BREAK_HINT, parse, parse_typed};
pub(crate) use typed::{Holds, Keys, Origin, split_key};
pub(crate) use write::{fields_from_json, serialize_fields, to_string};

pub(crate) struct Document {
    pub root: Node,
    /// Each comment's text, without its `#`.
    pub comments: Vec<String>,
}

/// A value, and the line on which it starts.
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

/// One key of a map, with the line of the key.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Field {
    pub key: String,
    pub line: usize,
    pub node: Node,
}
