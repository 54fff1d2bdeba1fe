//! Reads HANDOFF.md in any of its forms: ours, bare YAML, sectioned Markdown or free prose.

use super::body::{self, Topic};
use super::{
    Dismissal, Extra, FORMAT_VERSION, GitMark, Handoff, Item, Status, check_item_count, conflict,
    sectioned,
};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::time::Time;
use crate::formats::markdown;
use crate::formats::yaml::{self, Field, Node, Value};

const OWN_KEYS: &[&str] = &["in_flight", "paused_at", "session_note"];

#[derive(Default)]
pub(crate) struct Parsed {
    pub handoff: Handoff,
    pub warnings: Vec<String>,
    /// It has no frontmatter of ours: a person or another tool wrote it.
    pub foreign: bool,
}

pub(crate) fn parse(source: &str) -> Result<Parsed> {
    match conflict::sides(source)? {
        Some((ours, theirs)) => Ok(conflict::unite(parse_one(&ours)?, parse_one(&theirs)?)),
        None => parse_one(source),
    }
}

fn starts_with_key(line: &str, keys: &[&str]) -> bool {
    line.split_once(':').is_some_and(|(key, _)| {
        !key.starts_with([' ', '-'])
            && keys.contains(&text::key(key.trim_matches(['"', '{'])).as_str())
    })
}

fn parse_one(source: &str) -> Result<Parsed> {
    let is_ours = |yaml: &str| yaml.lines().any(|line| starts_with_key(line, OWN_KEYS));
    let (content, prose) = match markdown::frontmatter(source) {
        Some(found) if !found.closed && source[found.content.clone()].contains("\ncheckout:") => {
            let error =
                Error::invalid("the frontmatter never ends, so the file may have been cut short");
            return Err(error
                .at_line(markdown::line_of(source, found.content.end))
                .hint("end the frontmatter with a `---` line"));
        }
        Some(found) if found.with_fences.start == 0 || is_ours(&source[found.content.clone()]) => (
            found.content,
            [
                &source[..found.with_fences.start],
                &source[found.with_fences.end..],
            ]
            .concat(),
        ),
        _ if markdown::prose_lines(source, 0).any(|(_, line)| starts_with_key(line, OWN_KEYS))
            || source.trim_start().starts_with("{\n") =>
        {
            // A title or a sentence above the keys is prose.
            let is_yaml = |line: &str| {
                line.starts_with('{')
                    || starts_with_key(line, OWN_KEYS)
                    || line
                        .split_once(':')
                        .is_some_and(|(key, _)| !key.contains([' ', '#']))
            };
            let start = markdown::prose_lines(source, 0)
                .find(|(_, line)| is_yaml(line))
                .map_or(0, |(at, _)| at);
            let above_is_comments = source[..start]
                .lines()
                .all(|line| line.trim().is_empty() || line.starts_with('#'));
            let start = if above_is_comments { 0 } else { start };
            (start..source.len(), source[..start].to_owned())
        }
        _ => (0..0, source.to_owned()),
    };
    let yaml = &source[content.clone()];
    let mut parsed = Parsed {
        foreign: !is_ours(yaml),
        ..Parsed::default()
    };
    parsed.handoff.body = prose;
    match yaml::parse(yaml, markdown::line_of(source, content.start)) {
        Ok(document) => {
            parsed.handoff.comments = document.comments;
            if !matches!(document.root.value, Value::Map(_) | Value::Null) {
                return Err(Error::invalid("the frontmatter is not a set of keys")
                    .at_line(document.root.line)
                    .hint("write `key: value` lines"));
            }
            document
                .root
                .fields()
                .iter()
                .try_for_each(|field| parsed.read_key(field))?;
        }
        Err(error)
            if !parsed.foreign
                || error.is_over_limit()
                || yaml.contains("status:") && yaml.contains("item:") =>
        {
            return Err(error);
        }
        Err(_) => parsed.handoff.body = source.to_owned(),
    }
    if parsed.foreign {
        sectioned::lift_items(&mut parsed.handoff)?;
    }
    parsed.handoff.settle_ids();
    Ok(parsed)
}

fn time(field: &Field) -> Result<Option<Time>> {
    let read = |text: String| {
        Time::parse(&text).ok_or_else(|| {
            Error::invalid(format!("`{text}` is not a time that reads one way only"))
                .hint("write it as 2026-03-04T14:00:00Z")
        })
    };
    field
        .text()?
        .filter(|text| !text.trim().is_empty())
        .map(read)
        .transpose()
}

fn prose(field: &Field) -> Option<String> {
    Some(field.node.flattened()).filter(|text| !text.is_empty())
}

impl Parsed {
    /// A value that cannot be understood is kept beside the known keys, so that a rewrite loses nothing.
    fn set_aside(&mut self, field: &Field, error: Error, extra: &mut Extra) {
        let mend = error.hint.clone().unwrap_or_default();
        self.warnings.push(format!(
            "HANDOFF.md:{}: {}; {mend}",
            field.line, error.message
        ));
        let key = format!("{}_as_typed", field.key);
        extra.0.retain(|kept| kept.key != key);
        extra.0.push(Field {
            key,
            ..field.clone()
        });
    }

    fn keep_unknown(&mut self, field: &Field, known: &[&str], extra: &mut Extra) {
        let key = text::key(&field.key);
        if let Some(meant) = known.iter().find(|known| {
            known.len() > 4 && strsim::damerau_levenshtein(known, &key) <= 1 + known.len() / 8
        }) {
            self.warnings.push(format!(
                "HANDOFF.md:{}: unknown key `{}`; did you mean `{meant}`?",
                field.line, field.key
            ));
        }
        extra.0.retain(|kept| kept.key != field.key);
        extra.0.push(field.clone());
    }

    fn read_key(&mut self, field: &Field) -> Result<()> {
        let key = text::key(&field.key);
        let mut extra = std::mem::take(&mut self.handoff.extra);
        let handoff = &mut self.handoff;
        let outcome = match key.as_str() {
            "version" => field
                .number()
                .map(|version| handoff.version = version.unwrap_or(FORMAT_VERSION)),
            "paused_at" => time(field).map(|time| handoff.paused_at = time),
            "session_note" => field.text().map(|note| handoff.session_note = note),
            "checkout" => field.text().map(|checkout| handoff.checkout = checkout),
            "phase" => field.text().map(|phase| handoff.phase = phase),
            "imported" => field.texts().map(|imported| handoff.imported = imported),
            "git" if matches!(field.node.value, Value::Map(_)) => {
                let text = |key: &str| field.node.text_of(&[key]).map(str::to_owned);
                let others =
                    field.node.fields().iter().filter(|other| {
                        !["branch", "head"].contains(&text::key(&other.key).as_str())
                    });
                handoff.git = Some(GitMark {
                    branch: text("branch"),
                    head: text("head"),
                    extra: Extra(others.cloned().collect()),
                });
                Ok(())
            }
            "git" => Err(Error::invalid("`git` must hold `branch` and `head`")
                .hint("the next pause writes it anew")),
            "dismissed" => {
                let text =
                    |entry: &Node, key: &str| entry.text_of(&[key]).unwrap_or_default().to_owned();
                let read = |entry| Dismissal {
                    id: text(entry, "id"),
                    evidence: text(entry, "evidence"),
                    why: text(entry, "why"),
                };
                handoff.dismissed = field.node.entries().iter().map(read).collect();
                Ok(())
            }
            "in_flight" => {
                check_item_count(field.node.entries().len())?;
                for entry in field
                    .node
                    .entries()
                    .iter()
                    .filter(|entry| entry.value != Value::Null)
                {
                    let item = self.read_item(entry)?;
                    self.handoff.in_flight.push(item);
                }
                Ok(())
            }
            _ => {
                match Topic::of_key(&key) {
                    Some(topic) => body::add(
                        &mut handoff.body,
                        topic,
                        &field
                            .node
                            .entries()
                            .iter()
                            .map(Node::flattened)
                            .collect::<Vec<_>>(),
                    ),
                    None => self.keep_unknown(field, OWN_KEYS, &mut extra),
                }
                Ok(())
            }
        };
        if let Err(error) = outcome {
            self.set_aside(field, error, &mut extra);
        }
        self.handoff.extra = extra;
        Ok(())
    }

    fn read_item(&mut self, entry: &Node) -> Result<Item> {
        let mut item = Item::new(
            Status::Unknown("none".into()),
            entry.as_str().unwrap_or_default(),
        );
        for field in entry.fields() {
            let status = || Ok(field.text()?.as_deref().map(Status::read));
            let outcome = match text::key(&field.key).as_str() {
                "id" => field
                    .text()
                    .map(|id| item.id = text::one_line(&id.unwrap_or_default())),
                "status" => {
                    status().map(|status| item.status = status.unwrap_or(item.status.clone()))
                }
                "item" => {
                    item.item = field.node.flattened();
                    Ok(())
                }
                "context" => {
                    item.context = prose(field);
                    Ok(())
                }
                "human" => field.flag().map(|human| item.human = human == Some(true)),
                "files" => field.texts().map(|files| item.files = files),
                "verify" => field.text().map(|verify| item.verify = verify),
                "commit" => field.text().map(|commit| item.commit = commit),
                "commit_subject" => field.text().map(|subject| item.commit_subject = subject),
                "commit_at" => time(field).map(|time| item.commit_at = time),
                "commit_missing" => field
                    .flag()
                    .map(|missing| item.commit_missing = missing == Some(true)),
                "pid" => field.number().map(|pid| item.pid = pid),
                "pid_started" => field.number().map(|started| item.pid_started = started),
                "log" => field.text().map(|log| item.log = log),
                "checkout" => field.text().map(|checkout| item.checkout = checkout),
                "base" => field.text().map(|base| item.base = base),
                "since" => time(field).map(|time| item.since = time),
                "changed_at" => time(field).map(|time| item.changed_at = time),
                "closed_at" => time(field).map(|time| item.closed_at = time),
                "why" => field.text().map(|why| item.why = why),
                "was" => status().map(|was| item.was = was),
                "retiring" => field
                    .flag()
                    .map(|retiring| item.retiring = retiring == Some(true)),
                _ => {
                    self.keep_unknown(
                        field,
                        &["status", "context", "human", "files", "verify", "commit"],
                        &mut item.extra,
                    );
                    Ok(())
                }
            };
            if let Err(error) = outcome {
                self.set_aside(field, error, &mut item.extra);
            }
        }
        if item.item.trim().is_empty() {
            let named = entry
                .text_of(&["text", "title", "description", "task", "name"])
                .map(str::to_owned);
            item.item = named.ok_or_else(|| {
                Error::invalid("this item has no text")
                    .at_line(entry.line)
                    .hint("add a line `item: what it is`")
            })?;
        }
        if let Status::Unknown(word) = &item.status
            && let Err(error) = Status::read_strictly(word)
        {
            self.warnings.push(format!(
                "HANDOFF.md:{}: {}; {}",
                entry.line,
                error.message,
                error.hint.unwrap_or_default()
            ));
        }
        Ok(item)
    }
}
