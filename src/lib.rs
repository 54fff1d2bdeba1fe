//! The `gsd` program: a handoff for work with coding agents, checked against git and the project.
//!
//! The command line is the interface that stays stable, so the library exports only [`run`].

mod agents;
mod cli;
mod drift;
mod error;
mod facts;
mod files;
mod git;
mod handoff;
mod install;
mod local;
mod markdown;
mod planning;
mod process;
mod project;
mod report;
mod rules;
mod secrets;
mod settings;
mod summary;
mod text;
mod time;
mod verify;
mod viewer;
mod yaml;

pub use cli::run;
