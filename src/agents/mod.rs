//! `gsd` inside coding agents: what their hooks send, and what `gsd` answers.

pub(crate) mod auto;
mod brief;
mod context_size;
mod digest;
pub(crate) mod draft;
mod hooks;
pub(crate) mod hosts;
pub(crate) mod notices;
mod payload;
mod reminder;
pub(crate) mod session;
mod transcript;
mod watch;

pub(crate) use hooks::{FAILURE_LOG, respond};
pub(crate) use payload::Payload;
