//! Everything that `gsd` stores. No other module names or touches a stored file.
//!
//! The handoff and its history are in the project, where they can be committed. [`load`] reads the
//! handoff and [`update`] is the one way to change it. All else belongs to one checkout, and is on
//! its `shelf` or, for snapshots, in git.

pub(crate) mod announced_commits;
pub(crate) mod approvals;
pub(crate) mod auto_handoff;
pub(crate) mod baselines;
pub(crate) mod checkout;
mod dirty_items;
pub(crate) mod drafts;
mod edit;
pub(crate) mod history;
pub(crate) mod hook_failures;
mod imports;
mod in_place;
pub(crate) mod last_copies;
mod load;
mod lock;
pub(crate) mod notices;
pub(crate) mod originals;
pub(crate) mod pages;
pub(crate) mod planning_link;
pub(crate) mod privacy;
mod record;
mod restore;
pub(crate) mod sessions;
mod shelf;
pub(crate) mod snapshots;
pub(crate) mod status_cache;
pub(crate) mod timeline;
pub(crate) mod verify_runs;
mod writer;

pub(crate) use edit::Edit;
pub(crate) use load::{Loaded, load, load_other_worktree};
pub(crate) use writer::{WriteMode, update};
