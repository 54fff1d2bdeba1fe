//! Puts the values of a JSON handoff into sentences, so that no reader meets its keys.
//!
//! `{"name": "Parser", "note": "Half done", "wave": 2}` reads "Parser (wave 2). Half done."

use crate::base::text;
use crate::formats::yaml::{Field, Node, Value};

/// The keys that may hold the thing itself, the best first.
const TITLE_KEYS: &[&str] = &[
    "description",
    "action",
    "name",
    "item",
    "title",
    "summary",
    "decision",
    "what",
    "task",
    "blocker",
    "issue",
    "text",
    "message",
    "job_id",
    "command",
    "branch",
    "path",
    "file",
];
/// The values of these read well with nothing before them.
const PROSE_KEYS: &[&str] = &[
    "context",
    "context_notes",
    "detail",
    "details",
    "note",
    "notes",
    "reason",
    "rationale",
    "why",
    "progress",
    "summary",
    "description",
    "impact",
];
/// What these say is in an item's status, or is of use to no reader.
const BOOKKEEPING_KEYS: &[&str] = &["id", "status", "type", "blocking"];

/// An entry of a list: what it is, and the rest.
pub(super) struct Described {
    pub title: String,
    /// Values of one word, as in "wave 2".
    tags: Vec<String>,
    sentences: Vec<String>,
}

impl Described {
    pub fn of(entry: &Node) -> Self {
        let mut fields: Vec<&Field> = entry.fields().iter().collect();
        fields.retain(|field| !BOOKKEEPING_KEYS.contains(&text::key(&field.key).as_str()));
        let title = match &entry.value {
            Value::Map(_) => take_title(&mut fields),
            _ => value_in_words(entry),
        };
        let mut described = Self {
            title,
            tags: Vec::new(),
            sentences: Vec::new(),
        };
        for field in fields {
            described.add(field);
        }
        if described.title.is_empty() {
            described.title = described.context();
            described.tags.clear();
            described.sentences.clear();
        }
        described
    }

    fn add(&mut self, field: &Field) {
        let value = value_in_words(&field.node);
        if value.is_empty() {
            return;
        }
        let is_prose = value.contains(' ') || field.key == "workaround" || is_prose_key(&field.key);
        if is_prose && !is_flag(&value) {
            self.sentences.extend(sentence_for(field));
        } else {
            self.tags.push(tag(&field.key, &value));
        }
    }

    /// All but the title. Empty if there is no more.
    pub fn context(&self) -> String {
        let mut sentences = self.sentences.clone();
        if !self.tags.is_empty() {
            sentences.push(ended(&capitalised(&self.tags.join(", "))));
        }
        sentences.join(" ")
    }

    pub fn whole(&self) -> String {
        let mut opening = self.title.clone();
        if !self.tags.is_empty() {
            opening += &format!(" ({})", self.tags.join(", "));
        }
        if self.sentences.is_empty() {
            return opening;
        }
        format!("{} {}", ended(&opening), self.sentences.join(" "))
    }
}

/// The value of the best title key, or else the first that is a phrase.
fn take_title(fields: &mut Vec<&Field>) -> String {
    let has = |field: &Field, wanted: fn(&str) -> bool| field.node.as_str().is_some_and(wanted);
    let titled = TITLE_KEYS.iter().find_map(|key| {
        let is_it = |field: &&Field| {
            field.key.eq_ignore_ascii_case(key)
                && has(field, |value| value.contains(char::is_alphabetic))
        };
        fields.iter().position(is_it)
    });
    let first_phrase = || {
        fields
            .iter()
            .position(|field| has(field, |value| value.contains(' ')))
    };
    match titled.or_else(first_phrase) {
        Some(index) => value_in_words(&fields.remove(index).node),
        None => String::new(),
    }
}

fn value_in_words(node: &Node) -> String {
    match &node.value {
        Value::Null => String::new(),
        Value::Scalar { text, .. } => text::squeeze(text),
        Value::Map(_) => Described::of(node).whole(),
        Value::List(entries) => {
            let mut parts: Vec<String> = entries.iter().map(value_in_words).collect();
            parts.retain(|part| !part.is_empty());
            text::some_of(&parts, parts.len())
        }
    }
}

/// `None` for a field with no value.
pub(super) fn sentence_for(field: &Field) -> Option<String> {
    let value = text::unless_blank(value_in_words(&field.node))?;
    let sentence = if is_flag(&value) {
        capitalised(&tag(&field.key, &value))
    } else if is_prose_key(&field.key) {
        value
    } else if field.key == "workaround" {
        format!("Way around it: {value}")
    } else if field.key == "stopped_at" {
        format!("Work stopped at {value}")
    } else {
        let name = key_in_words(&field.key);
        let is_plural = name.ends_with('s') && !name.ends_with("us") && !name.ends_with("ss");
        let verb = if is_plural { "are" } else { "is" };
        format!("The {name} {verb} {value}")
    };
    Some(ended(&sentence))
}

fn tag(key: &str, value: &str) -> String {
    let name = key_in_words(key);
    match value {
        "true" => name,
        "false" => format!("not {name}"),
        _ => format!("{name} {value}"),
    }
}

fn is_flag(value: &str) -> bool {
    matches!(value, "true" | "false")
}

pub(super) fn is_prose_key(key: &str) -> bool {
    PROSE_KEYS.contains(&text::key(key).as_str())
}

pub(super) fn key_in_words(key: &str) -> String {
    text::key(key).replace('_', " ")
}

pub(super) fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    let first = chars.next().into_iter().flat_map(char::to_uppercase);
    first.chain(chars).collect()
}

fn ended(sentence: &str) -> String {
    if sentence.ends_with(['.', '!', '?', '。']) {
        return sentence.to_owned();
    }
    format!("{sentence}.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::yaml;

    fn described(json: &str) -> Described {
        Described::of(&yaml::parse(json, 1).unwrap().root)
    }

    #[test]
    fn an_entry_reads_as_sentences() {
        let entry = described(
            r#"{"id": 1, "name": "Parser", "wave": 2, "tested": false, "note": "Half done",
                "resume_command": "make all", "depends_on": [], "commit": null}"#,
        );
        let rest = "Half done. The resume command is make all.";
        assert_eq!(
            entry.whole(),
            format!("Parser (wave 2, not tested). {rest}")
        );
        assert_eq!(entry.context(), format!("{rest} Wave 2, not tested."));
    }

    #[test]
    fn an_entry_with_unknown_keys_still_has_a_title() {
        assert_eq!(
            described(r#"{"level": "low", "trouble": "Disk is full"}"#).title,
            "Disk is full"
        );
        assert_eq!(described(r#"{"port": 80}"#).title, "Port 80.");
    }
}
