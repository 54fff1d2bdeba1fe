//! The handoff: items in the frontmatter, prose in the body.

pub(crate) mod body;
mod conflict;
pub(crate) mod foreign;
pub(crate) mod input;
mod item;
pub(crate) mod read;
mod sectioned;

pub(crate) use item::{Item, Patch, Status};

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::time::Time;
use crate::formats::yaml;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use std::collections::HashSet;

pub(crate) const FORMAT_VERSION: u32 = 1;
const MAX_ITEMS: usize = 10_000;

/// Keys that `gsd` does not know. They survive a rewrite.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Extra(pub Vec<yaml::Field>);

impl Serialize for Extra {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        yaml::serialize_fields(&self.0, out)
    }
}

/// Where git stood at the pause.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub(crate) struct GitMark {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub extra: Extra,
}

/// A row that `gsd` found and someone dropped. It comes back when its evidence changes.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Dismissal {
    pub id: String,
    pub evidence: String,
    pub why: String,
}

/// The frontmatter of HANDOFF.md.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub(crate) struct Handoff {
    #[serde(default)]
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paused_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<GitMark>,
    /// The checkout that paused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkout: Option<String>,
    /// The phase that was under way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
    #[serde(default)]
    pub in_flight: Vec<Item>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dismissed: Vec<Dismissal>,
    /// Other handoff files that were taken in, each as its digest and path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imported: Vec<String>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub extra: Extra,
    #[serde(skip)]
    pub comments: Vec<String>,
    #[serde(skip)]
    pub body: String,
}

impl Handoff {
    pub fn open_items(&self) -> impl Iterator<Item = &Item> {
        self.in_flight.iter().filter(|item| item.status.is_open())
    }

    pub fn item(&self, id: &str) -> Option<&Item> {
        self.in_flight.iter().find(|item| item.id == id)
    }

    pub fn position_of_text(&self, wanted: &str) -> Option<usize> {
        self.in_flight
            .iter()
            .position(|item| text::has_same_words(&item.item, wanted))
    }

    /// The item whose id this is, or starts.
    pub fn find(&self, typed: &str) -> Result<usize> {
        let ids: Vec<&str> = self.in_flight.iter().map(|item| item.id.as_str()).collect();
        crate::base::ids::find_id(&ids, typed)
    }

    /// Adds an item unless one with its text is there already.
    pub fn adopt(&mut self, mut item: Item) {
        if self.position_of_text(&item.item).is_none() {
            item.id = crate::base::ids::free_id(&item.item, |id| self.item(id).is_some());
            self.in_flight.push(item);
        }
    }

    /// Gives an id to each item that has none, or that shares one with an earlier item.
    fn settle_ids(&mut self) {
        let mut taken = HashSet::new();
        let needy: Vec<usize> = (0..self.in_flight.len())
            .filter(|at| {
                self.in_flight[*at].id.is_empty() || !taken.insert(self.in_flight[*at].id.clone())
            })
            .collect();
        for at in needy {
            let item = &mut self.in_flight[at];
            // Numbered, so that the ids of many copies of one text do not each grow longer than the last.
            let is_copy = taken.contains(&crate::base::ids::free_id(&item.item, |id| id.len() < 6));
            item.id = crate::base::ids::free_id(
                &if is_copy {
                    format!("{} {at}", item.item)
                } else {
                    item.item.clone()
                },
                |id| taken.contains(id),
            );
            taken.insert(item.id.clone());
        }
    }

    pub fn render(&self) -> Result<String> {
        check_item_count(self.in_flight.len())?;
        let comments: String = self
            .comments
            .iter()
            .map(|comment| format!("# {comment}\n"))
            .collect();
        let rendered = format!(
            "---\n{comments}{}---\n{}",
            yaml::to_string(self)?,
            self.body
        );
        crate::base::files::check_size(rendered.len() as u64, "HANDOFF.md".as_ref())?;
        Ok(rendered)
    }
}

pub(crate) fn check_item_count(count: usize) -> Result<()> {
    if count <= MAX_ITEMS {
        return Ok(());
    }
    Err(Error::over_limit("more items than the limit of 10,000")
        .hint("keep a backlog of this size in an issue tracker"))
}
