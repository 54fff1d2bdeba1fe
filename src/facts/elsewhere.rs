//! Handoffs that are newer than this one and out of sight: in another worktree, or on another branch.

use crate::base::files;
use crate::base::time::Time;
use crate::handoff::{Handoff, Item, read};
use crate::memory::history;
use crate::memory::load::{LastCopy, Loaded};
use crate::project::Project;

pub(crate) struct Other {
    /// "worktree /path" or "branch name".
    pub place: String,
    pub action: String,
    /// Its open items that this handoff does not have.
    pub unseen: Vec<Item>,
}

pub(super) fn find(project: &Project, loaded: &Loaded) -> Vec<Other> {
    let Some(repo) = &project.repo else {
        return Vec::new();
    };
    let here = &loaded.handoff;
    let unseen_in = |other: &Handoff| {
        let mut items: Vec<Item> = other
            .open_items()
            .filter(|item| here.item(&item.id).is_none())
            .cloned()
            .collect();
        history::discard_closed(project, &mut items);
        items
    };
    let mut found = Vec::new();
    for root in repo.other_worktrees() {
        let file = root.join(project.relative(&project.handoff_file()));
        // Whatever is wrong with that file is for its own worktree to report.
        let Some(other) = files::read_text(&file)
            .ok()
            .flatten()
            .and_then(|text| read::parse(&text.content).ok())
        else {
            continue;
        };
        let paused = other.handoff.paused_at.or_else(|| Time::modified(&file));
        let unseen = unseen_in(&other.handoff);
        if (other.handoff.paused_at > here.paused_at)
            || (paused >= here.paused_at && !unseen.is_empty())
        {
            let action = format!(
                "Run `gsd -C {} resume` to see it.",
                crate::base::text::shell_word(&root.to_string_lossy())
            );
            found.push(Other {
                place: format!("worktree {}", root.display()),
                action,
                unseen,
            });
        }
    }
    let copies = crate::memory::shelf::Shelf::of(project)
        .load_all::<LastCopy>("last")
        .into_iter()
        .filter(|copy| {
            copy.branch.as_deref() != project.branch() && Some(copy.written) >= here.paused_at
        });
    for copy in copies {
        let unseen = read::parse(&copy.text)
            .map(|parsed| unseen_in(&parsed.handoff))
            .unwrap_or_default();
        if !unseen.is_empty() {
            let place = copy.branch.map_or("a detached HEAD".into(), |branch| {
                format!("branch {branch}")
            });
            found.push(Other {
                action: format!(
                    "Switch to {place} to go on with it; `gsd resume --all` lists its items."
                ),
                place,
                unseen,
            });
        }
    }
    found
}
