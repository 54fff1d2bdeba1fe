//! Which project a command is about, from wherever it is run.

#[cfg(unix)]
mod linked_planning;
mod removed_worktrees;
mod sub_repos;
mod subfolder;
mod worktrees;
