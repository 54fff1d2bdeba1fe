//! The `gsd` program: a handoff for work with coding agents, checked against git and the project.
//!
//! The command line is the interface that stays stable, so the library exports only [`run`].
//! ARCHITECTURE.md says what each module is for, and which may import which.

mod agents;
mod base;
mod cli;
mod facts;
mod formats;
mod git;
mod handoff;
mod hooks;
mod install;
mod memory;
mod ops;
mod planning;
mod project;
mod render;
mod report;
mod rules;
mod summary;
mod viewer;

pub use cli::run;
