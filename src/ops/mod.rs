//! The operations.

pub(crate) mod log;
mod pause;
mod record;
mod uncommitted;
