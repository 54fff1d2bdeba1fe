//! Real projects and recorded sessions. They are other people's data and not in the repository,
//! so every test here is ignored unless asked for, and fails if the data is absent.

mod accuracy;
mod handoffs;
mod recordings;
mod trees;
