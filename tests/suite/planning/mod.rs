//! Rows found in the planning tree, with no pause.

mod backlog;
mod plans;
mod position;
mod readers;
