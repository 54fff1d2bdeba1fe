//! Races, kills, full disks, links and oversized input.

#[cfg(unix)]
mod disk;
mod limits;
#[cfg(unix)]
mod links;
mod lost_memory;
mod races;
mod worktree_races;
