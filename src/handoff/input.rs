//! What someone says at a pause, and its form as `--from` input.

use super::body::{TOPICS, Topic};
use super::{Patch, Status, check_item_count};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::time::Time;
use crate::formats::yaml::{self, Field, Node, Value};

const ITEM_KEYS: &[&str] = &[
    "id", "status", "item", "context", "human", "files", "verify", "commit", "pid", "log", "why",
    "since",
];
/// `gsd` works these out itself; they are accepted so that a handoff's own items can be fed back.
const DERIVED_KEYS: &[&str] = &[
    "version",
    "paused_at",
    "git",
    "checkout",
    "phase",
    "commit_subject",
    "commit_at",
    "commit_missing",
    "pid_started",
    "base",
    "changed_at",
    "closed_at",
    "was",
    "retiring",
];

#[derive(Default)]
pub(crate) struct PauseInput {
    pub note: Option<String>,
    pub items: Vec<Patch>,
    pub prose: Vec<(Topic, Vec<String>)>,
}

impl PauseInput {
    pub fn parse(source: &str) -> Result<Self> {
        // Models like to wrap their answer in a code fence.
        let fenced = source
            .strip_prefix("```")
            .and_then(|rest| rest.split_once('\n')?.1.trim_end().strip_suffix("```"));
        let root = fenced
            .map_or_else(|| yaml::parse(source, 1), |inside| yaml::parse(inside, 2))?
            .root;
        if !matches!(root.value, Value::Map(_)) {
            let what = if root.value == Value::Null {
                "the input is empty"
            } else {
                "the input is not a set of keys"
            };
            return Err(Error::invalid(what)
                .at_line(root.line)
                .hint("start with `session_note:` or `in_flight:`"));
        }
        let mut input = Self::default();
        for field in root.fields() {
            let key = text::key(&field.key);
            match (key.as_str(), Topic::of_key(&key)) {
                ("session_note", _) => input.note = field.text()?,
                ("in_flight", _) => {
                    check_item_count(field.node.entries().len())?;
                    input.items = field
                        .node
                        .entries()
                        .iter()
                        .map(read_patch)
                        .collect::<Result<_>>()?;
                }
                // `- Use X: it is faster` reads as a key and a value, and is meant as a sentence.
                (_, Some(topic)) => input.prose.push((
                    topic,
                    field.node.entries().iter().map(Node::flattened).collect(),
                )),
                _ if DERIVED_KEYS.contains(&key.as_str()) => {}
                _ => {
                    let known: Vec<&str> = ["session_note", "in_flight"]
                        .into_iter()
                        .chain(TOPICS.map(|(_, key, _)| key))
                        .collect();
                    return Err(unknown_key(field, &known));
                }
            }
        }
        Ok(input)
    }
}

fn unknown_key(field: &Field, known: &[&str]) -> Error {
    Error::invalid(format!("unknown key `{}`", field.key))
        .at_line(field.line)
        .hint(crate::base::suggest::hint(&text::key(&field.key), known))
}

fn read_patch(entry: &Node) -> Result<Patch> {
    if !matches!(entry.value, Value::Map(_)) {
        return Err(Error::invalid("an item needs `status` and `item`")
            .at_line(entry.line)
            .hint("write `- {status: next, item: what it is}`"));
    }
    let mut patch = Patch {
        line: Some(entry.line),
        ..Patch::default()
    };
    for field in entry.fields() {
        match text::key(&field.key).as_str() {
            "id" => patch.id = field.text()?,
            "status" => {
                patch.status = field
                    .text()?
                    .map(|word| {
                        Status::read_strictly(&word).map_err(|error| error.at_line(field.line))
                    })
                    .transpose()?
            }
            "item" => patch.item = field.text()?,
            "context" => patch.context = field.text()?,
            "human" => patch.human = field.flag()?,
            "files" => patch.files = Some(field.texts()?),
            "verify" => patch.verify = field.text()?,
            "commit" => patch.commit = field.text()?,
            "pid" => patch.pid = field.number()?,
            "log" => patch.log = field.text()?,
            "why" => patch.why = field.text()?,
            "since" => {
                let unreadable = || {
                    Error::invalid("`since` is not a time")
                        .at_line(field.line)
                        .hint("write it as 2026-03-04T14:00:00Z")
                };
                patch.since = field
                    .text()?
                    .map(|text| Time::parse(&text).ok_or_else(unreadable))
                    .transpose()?;
            }
            key if DERIVED_KEYS.contains(&key) => {}
            _ => return Err(unknown_key(field, ITEM_KEYS)),
        }
    }
    Ok(patch)
}
