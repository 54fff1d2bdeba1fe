//! The table of an item's fields, apart from `id`, `status` and `item`, which every item has.
//!
//! HANDOFF.md, `--from` input and the hints for a mistyped key all go by this one table.

use super::{Item, Status};
use crate::base::error::{Error, Result};
use crate::base::text::unless_blank;
use crate::base::time::Time;
use crate::formats::yaml;

// These have a name because a flag sets them too.
pub(crate) const CONTEXT: ItemField = given("context", |item| Place::Prose(&mut item.context));
pub(crate) const HUMAN: ItemField = given("human", |item| Place::Flag(&mut item.human));
pub(crate) const LOG: ItemField = given("log", |item| Place::Text(&mut item.log));
pub(crate) const WHY: ItemField = given("why", |item| Place::Text(&mut item.why));

const TABLE: &[ItemField] = &[
    CONTEXT,
    HUMAN,
    given("files", |item| Place::List(&mut item.files)),
    given("verify", |item| Place::Text(&mut item.verify)),
    given("commit", |item| Place::Text(&mut item.commit)),
    given("pid", |item| Place::Pid(&mut item.pid)),
    LOG,
    WHY,
    given("since", |item| Place::Time(&mut item.since)),
    recorded("commit_subject", |item| {
        Place::Text(&mut item.commit_subject)
    }),
    recorded("commit_at", |item| Place::Time(&mut item.commit_at)),
    recorded("commit_missing", |item| {
        Place::Flag(&mut item.commit_missing)
    }),
    recorded("pid_started", |item| Place::Seconds(&mut item.pid_started)),
    recorded("checkout", |item| Place::Text(&mut item.checkout)),
    recorded("base", |item| Place::Text(&mut item.base)),
    recorded("changed_at", |item| Place::Time(&mut item.changed_at)),
    recorded("closed_at", |item| Place::Time(&mut item.closed_at)),
    recorded("was", |item| Place::Status(&mut item.was)),
    recorded("retiring", |item| Place::Flag(&mut item.retiring)),
];

#[derive(Debug, Clone, Copy)]
pub(crate) struct ItemField {
    pub(super) key: &'static str,
    pub(super) author: Author,
    place: fn(&mut Item) -> Place<'_>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Author {
    /// Whoever pauses may give it.
    User,
    /// `gsd` works it out, and ignores it in input.
    Program,
}

/// Where in an item a value goes, and so how it is read.
enum Place<'i> {
    Text(&'i mut Option<String>),
    /// A text that may also be typed as a list, or with a `: ` in it.
    Prose(&'i mut Option<String>),
    Flag(&'i mut bool),
    List(&'i mut Vec<String>),
    Time(&'i mut Option<Time>),
    Pid(&'i mut Option<u32>),
    Seconds(&'i mut Option<u64>),
    Status(&'i mut Option<Status>),
}

const fn given(key: &'static str, place: fn(&mut Item) -> Place<'_>) -> ItemField {
    ItemField {
        key,
        author: Author::User,
        place,
    }
}

const fn recorded(key: &'static str, place: fn(&mut Item) -> Place<'_>) -> ItemField {
    ItemField {
        key,
        author: Author::Program,
        place,
    }
}

impl ItemField {
    pub(super) fn named(key: &str) -> Option<Self> {
        TABLE.iter().copied().find(|field| field.key == key)
    }

    /// Sets this field of the item. An empty value clears it.
    pub(super) fn fill(&self, item: &mut Item, value: &yaml::Field) -> Result<()> {
        match (self.place)(item) {
            Place::Text(text) => *text = value.text()?.and_then(unless_blank),
            Place::Prose(text) => *text = unless_blank(value.node.flattened()),
            Place::Flag(flag) => *flag = value.flag()? == Some(true),
            Place::List(list) => *list = value.texts()?,
            Place::Time(time) => *time = read_time(value)?,
            Place::Pid(pid) => *pid = value.number()?,
            Place::Seconds(seconds) => *seconds = value.number()?,
            Place::Status(status) => *status = value.text()?.as_deref().map(Status::read),
        }
        Ok(())
    }
}

/// Every key that a user may give for an item.
pub(super) fn user_keys() -> Vec<&'static str> {
    let mut keys = vec!["id", "status", "item"];
    keys.extend(
        TABLE
            .iter()
            .filter(|field| field.author == Author::User)
            .map(|field| field.key),
    );
    keys
}

pub(super) fn read_time(value: &yaml::Field) -> Result<Option<Time>> {
    let Some(text) = value.text()?.and_then(unless_blank) else {
        return Ok(None);
    };
    match Time::parse(&text) {
        Some(time) => Ok(Some(time)),
        None => Err(
            Error::invalid(format!("`{text}` is not a time that reads one way only"))
                .at_line(value.line)
                .hint("write it as 2026-03-04T14:00:00Z"),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_every_field_that_is_written() {
        let schema = schemars::schema_for!(Item);
        let written = schema.get("properties").unwrap().as_object().unwrap();
        for key in written.keys() {
            let is_read = user_keys().contains(&key.as_str()) || ItemField::named(key).is_some();
            assert!(is_read, "add `{key}` to the table in fields.rs");
        }
        assert_eq!(written.len(), TABLE.len() + 3);
    }
}
