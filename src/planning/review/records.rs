//! The lists in which reviews name their gaps and human checks. They look like YAML, and often
//! are not valid as that, so they are read line by line:
//!
//! ```text
//! - truth: "The form saves"
//!   status: failed
//!   test: 2
//! - A check with no fields
//! ```

use super::verdict::Verdict;
use crate::formats::markdown;
use crate::formats::wording::says_none;

/// The fields that may say what a record is about, the best first.
const TITLE_FIELDS: &[&str] = &[
    "truth",
    "gap",
    "title",
    "name",
    "description",
    "check",
    "item",
    "test",
];

pub(super) struct Record<'a> {
    /// Without its bullet.
    first_line: &'a str,
    /// The lines below it, trimmed.
    more_lines: Vec<&'a str>,
}

pub(super) fn read(text: &str) -> Vec<Record<'_>> {
    let mut records: Vec<Record> = Vec::new();
    let mut margin = None;
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start().len();
        if let Some(first_line) = markdown::bullet(line)
            && indent <= *margin.get_or_insert(indent)
        {
            records.push(Record {
                first_line,
                more_lines: Vec::new(),
            });
        } else if indent > 0
            && let Some(record) = records.last_mut()
        {
            record.more_lines.push(line.trim());
        }
    }
    records.retain(|record| !says_none(record.first_line));
    records
}

impl Record<'_> {
    /// A field's value, with the lines that it runs on to.
    pub fn field(&self, name: &str) -> Option<String> {
        let mut lines = std::iter::once(self.first_line).chain(self.more_lines.iter().copied());
        let value = lines.find_map(|line| value_of(line, name))?;
        let mut parts = vec![value.trim_start_matches(['>', '|', '-']).to_owned()];
        parts.extend(
            lines
                .take_while(|line| !opens_a_field(line))
                .map(str::to_owned),
        );
        Some(unquoted(&parts.join(" ")))
    }

    pub fn title(&self) -> String {
        let is_words = |value: &String| value.contains(char::is_alphabetic);
        let mut values = TITLE_FIELDS.iter().filter_map(|name| self.field(name));
        values
            .find(is_words)
            .unwrap_or_else(|| unquoted(self.first_line))
    }

    pub fn verdict(&self) -> Verdict {
        match self.field("status").or_else(|| self.field("result")) {
            Some(status) => Verdict::of(&status),
            None => Verdict::Unreadable,
        }
    }
}

fn value_of(line: &str, name: &str) -> Option<String> {
    let (label, value) = markdown::labelled(line)?;
    if label == name { Some(value) } else { None }
}

fn opens_a_field(line: &str) -> bool {
    let is_key = |(name, _): (&str, &str)| !name.contains(' ');
    markdown::bullet(line).is_some() || line.split_once(':').is_some_and(is_key)
}

fn unquoted(value: &str) -> String {
    let value = value.trim();
    for quote in ['"', '\''] {
        if let Some(inside) = value
            .strip_prefix(quote)
            .and_then(|rest| rest.strip_suffix(quote))
        {
            return inside.replace("\\\"", "\"");
        }
    }
    value.to_owned()
}
