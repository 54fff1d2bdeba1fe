//! The user's stashes.

use super::{Repo, run};
use crate::base::error::Result;

pub(crate) struct Stash {
    /// As git names it: `stash@{0}`.
    pub name: String,
    pub id: String,
}

impl Stash {
    /// The revision that holds what was staged.
    pub fn index(&self) -> String {
        format!("{}^2", self.id)
    }

    /// The revision that holds its untracked files, which git keeps in a third parent.
    pub fn untracked(&self) -> String {
        format!("{}^3", self.id)
    }
}

impl Repo {
    /// Newest first.
    pub fn stashes(&self) -> Result<Vec<Stash>> {
        let listing = run::text(self.git(&["stash", "list", "--format=%gd %H"]))?;
        Ok(listing.lines().filter_map(parse_line).collect())
    }
}

fn parse_line(line: &str) -> Option<Stash> {
    let (name, id) = line.split_once(' ')?;
    Some(Stash {
        name: name.to_owned(),
        id: id.to_owned(),
    })
}
