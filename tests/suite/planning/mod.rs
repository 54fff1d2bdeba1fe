//! Rows found in the planning tree, with no pause.

mod backlog;
mod next;
mod order;
mod plans;
mod position;
mod readers;
mod rescans;
