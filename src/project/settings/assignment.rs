//! Reads a settings file into its `key = value` lines, and each value as the type that it must be.

use super::Threshold;
use crate::base::error::{Error, Result};
use crate::base::{files, paths, text};
use crate::formats::lines::line_of;
use std::ops::Range;
use std::path::{Path, PathBuf};
use toml_edit::{Document, Key, TableLike};

/// Whose file it is. A relative path in it starts from the folder given here.
#[derive(Clone, Copy)]
pub(super) enum Layer<'a> {
    User {
        folder: &'a Path,
    },
    /// It comes with a clone, so it is trusted less.
    Project {
        root: &'a Path,
    },
}

pub(super) struct Assignment<'a> {
    /// With its section, in one spelling: `Red-Files` under `[drift]` is `drift.red_files`.
    pub key: String,
    pub line: usize,
    pub layer: Layer<'a>,
    value: toml_edit::Item,
}

/// Sorted by section and key. A file that is not there has none.
pub(super) fn read_all<'a>(file: &Path, layer: Layer<'a>) -> Result<Vec<Assignment<'a>>> {
    let Some(decoded) = files::read_text(file)? else {
        return Ok(Vec::new());
    };
    let source = decoded.exact()?;
    let document = Document::parse(source.as_str()).map_err(|cause| {
        Error::invalid(format!("not valid TOML: {}", cause.message()))
            .at_line(first_line(&source, cause.span()))
            .hint("write `key = value` lines under `[section]` headings")
    })?;
    let assign = |full_key: &str, key: &Key, value: &toml_edit::Item| Assignment {
        key: text::key(full_key),
        line: first_line(&source, key.span()),
        layer,
        value: value.clone(),
    };
    let mut assignments = Vec::new();
    for (section, content) in sorted_entries(document.as_table()) {
        let Some(table) = content.as_table_like() else {
            assignments.push(assign(section.get(), section, content));
            continue;
        };
        for (key, value) in sorted_entries(table) {
            let full_key = format!("{}.{}", section.get(), key.get());
            assignments.push(assign(&full_key, key, value));
        }
    }
    Ok(assignments)
}

fn sorted_entries(table: &dyn TableLike) -> Vec<(&Key, &toml_edit::Item)> {
    let mut entries: Vec<_> = table
        .iter()
        .filter_map(|(name, _)| table.get_key_value(name))
        .collect();
    entries.sort_by_key(|(key, _)| key.get());
    entries
}

fn first_line(source: &str, span: Option<Range<usize>>) -> usize {
    match span {
        Some(span) => line_of(source, span.start.min(source.len())),
        None => 1,
    }
}

impl Assignment<'_> {
    pub fn text(&self) -> Result<String> {
        match self.value.as_str() {
            Some(text) => Ok(text.to_owned()),
            None => Err(self.must_be("text", "\"text in quotes\"")),
        }
    }

    pub fn switch(&self) -> Result<bool> {
        let switch = self.value.as_bool();
        switch.ok_or_else(|| self.must_be("true or false", "true"))
    }

    pub fn number(&self) -> Result<u64> {
        self.as_number()
            .ok_or_else(|| self.must_be("a whole number", "20"))
    }

    /// In lower case, without the blank ones.
    pub fn phrases(&self) -> Result<Vec<String>> {
        let not_a_list = || self.must_be("a list of texts", "[\"needs sign-off\"]");
        let mut phrases = Vec::new();
        for entry in self.value.as_array().ok_or_else(not_a_list)? {
            let phrase = entry.as_str().ok_or_else(not_a_list)?.trim();
            if !phrase.is_empty() {
                phrases.push(phrase.to_lowercase());
            }
        }
        Ok(phrases)
    }

    pub fn path(&self) -> Result<PathBuf> {
        let written = self.text()?;
        match self.layer {
            Layer::User { folder } => Ok(folder.join(written)),
            Layer::Project { root } => {
                let path = root.join(written);
                paths::ensure_inside(root, &path)?;
                Ok(path)
            }
        }
    }

    /// `None` for 0, which switches it off.
    pub fn threshold(&self) -> Result<Option<Threshold>> {
        if let Some(percent @ 1..=100) = self.as_percent() {
            return Ok(Some(Threshold::Percent(percent)));
        }
        match self.as_number() {
            Some(0) => Ok(None),
            Some(tokens) => Ok(Some(Threshold::Tokens(tokens))),
            None => Err(self.must_be("tokens or a share of the window", "160000 or \"75%\"")),
        }
    }

    /// `20`, or `"20"`.
    fn as_number(&self) -> Option<u64> {
        match self.value.as_integer() {
            Some(integer) => u64::try_from(integer).ok(),
            None => self.value.as_str()?.trim().parse().ok(),
        }
    }

    /// `"75%"`.
    fn as_percent(&self) -> Option<u64> {
        let digits = self.value.as_str()?.trim().strip_suffix('%')?;
        digits.trim().parse().ok()
    }

    fn must_be(&self, what: &str, example: &str) -> Error {
        let message = format!("`{}` must be {what}", self.key);
        Error::invalid(message).hint(format!("for example {example}"))
    }
}
