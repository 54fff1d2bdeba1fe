//! What someone says at a pause, and how it is read from `--from` input.
//!
//! Input is read strictly, unlike HANDOFF.md: its author is there to fix a mistake.

use super::body::Topic;
use super::fields::{self, Author, ItemField};
use super::{Item, Patch, Status, check_item_count};
use crate::base::error::{Error, Result};
use crate::base::{suggest, text};
use crate::formats::yaml::{self, Field, Node, Value};

/// Keys of the handoff that `gsd` works out itself.
const RECORDED_KEYS: &[&str] = &["version", "pause", "paused_at", "git", "checkout", "phase"];

#[derive(Debug, Default)]
pub(crate) struct PauseInput {
    pub note: Option<String>,
    pub items: Vec<Patch>,
    pub prose: Vec<(Topic, Vec<String>)>,
}

impl PauseInput {
    /// Reads YAML or JSON.
    pub fn parse(source: &str) -> Result<Self> {
        let root = match inside_code_fence(source) {
            Some(inside) => yaml::parse(inside, 2)?.root,
            None => yaml::parse(source, 1)?.root,
        };
        let fault = match root.value {
            Value::Map(_) => return Self::read(&root),
            Value::Null => "the input is empty",
            _ => "the input is not a set of keys",
        };
        Err(Error::invalid(fault)
            .at_line(root.line)
            .hint("start with `session_note:` or `in_flight:`"))
    }

    pub fn is_empty(&self) -> bool {
        self.note.is_none() && self.items.is_empty() && self.prose.is_empty()
    }

    fn read(root: &Node) -> Result<Self> {
        let mut input = Self::default();
        for field in root.fields() {
            let key = text::key(&field.key);
            let entries = field.node.entries();
            if key == "session_note" {
                input.note = field.text()?;
            } else if key == "in_flight" {
                check_item_count(entries.len())?;
                input.items = entries.iter().map(read_patch).collect::<Result<_>>()?;
            } else if let Some(topic) = Topic::of_key(&key) {
                // `- Use X: it is faster` reads as a key and a value, and is meant as a sentence.
                input
                    .prose
                    .push((topic, entries.iter().map(Node::flattened).collect()));
            } else if !is_recorded_key(&key) {
                let mut known = vec!["session_note", "in_flight"];
                known.extend(Topic::ALL.map(Topic::key));
                return Err(unknown_key(field, &known));
            }
        }
        Ok(input)
    }
}

/// Models like to wrap their answer in a code fence.
fn inside_code_fence(source: &str) -> Option<&str> {
    let (_, below_opening) = source.strip_prefix("```")?.split_once('\n')?;
    below_opening.trim_end().strip_suffix("```")
}

/// Such keys are passed over, so that a handoff's own frontmatter can be fed back as input.
fn is_recorded_key(key: &str) -> bool {
    RECORDED_KEYS.contains(&key)
        || ItemField::named(key).is_some_and(|field| field.author == Author::Program)
}

fn unknown_key(field: &Field, known: &[&str]) -> Error {
    Error::invalid(format!("unknown key `{}`", field.key))
        .at_line(field.line)
        .hint(suggest::hint(&text::key(&field.key), known))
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
            "status" => patch.status = read_status(field)?,
            "item" => patch.text = field.text()?,
            "files" => patch.files = Some(field.texts()?),
            "verify" => patch.verify = field.text()?,
            "commit" => patch.commit = field.text()?,
            "pid" => patch.pid = field.number()?,
            key if is_recorded_key(key) => {}
            key => {
                let detail = ItemField::named(key)
                    .ok_or_else(|| unknown_key(field, &fields::user_keys()))?;
                // Tried now, so that a bad value is refused before anything is locked or written.
                detail.fill(&mut Item::default(), field)?;
                if field.node.value != Value::Null {
                    patch.details.push((detail, field.clone()));
                }
            }
        }
    }
    Ok(patch)
}

fn read_status(field: &Field) -> Result<Option<Status>> {
    let Some(word) = field.text()? else {
        return Ok(None);
    };
    match Status::read_strictly(&word) {
        Ok(status) => Ok(Some(status)),
        Err(error) => Err(error.at_line(field.line)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn details_reach_the_item_and_recorded_keys_do_not() {
        let source = "in_flight:\n- {status: wip, item: A, Context: why, human: yes, base: abc}\n";
        let input = PauseInput::parse(source).unwrap();
        let mut item = Item::default();
        input.items[0].copy_details(&mut item).unwrap();
        assert_eq!(input.items[0].status, Some(Status::Next));
        assert_eq!(item.context.as_deref(), Some("why"));
        assert!(item.human);
        assert_eq!(item.base, None);
    }

    #[test]
    fn a_line_number_counts_the_code_fence() {
        let error = PauseInput::parse("```yaml\ngoal: a\ndecisons: [b]\n```\n").unwrap_err();
        assert_eq!(error.line, Some(3));
        assert_eq!(error.hint.as_deref(), Some("did you mean `decisions`?"));
    }
}
