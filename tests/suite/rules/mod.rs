//! One file for each rule: where it fires, and near misses where it stays quiet.

mod claimed_but_blocked;
#[cfg(unix)]
mod ended_job;
mod lost_work;
mod missing_commit;
mod moved_on;
mod removed_item;
mod state_mismatch;
mod unfilled_summary;
