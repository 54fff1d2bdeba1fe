//! Work that is open, as the planning tree, git and the drafts show it. No claim is checked here.

pub(super) mod backlog;
pub(super) mod human_checks;
pub(super) mod interrupted;
pub(super) mod next_plan;
pub(super) mod state_blockers;
