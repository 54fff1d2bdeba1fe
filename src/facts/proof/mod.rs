//! Proves where a change to one file is, from content alone: no time and no message counts.
//!
//! `text.rs` looks for a change in one text, `change.rs` adds modes, binary files and deletions,
//! and `history.rs` follows it through the commits up to HEAD.

mod change;
mod history;
mod text;

pub(super) use change::{Change, Version};
pub(super) use history::{History, Standing};
pub(super) use text::Presence;
