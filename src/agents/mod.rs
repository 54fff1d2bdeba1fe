//! What differs between coding agents.

pub(crate) mod context_size;
pub(crate) mod hosts;
mod payload;
pub(crate) mod transcript;

pub(crate) use payload::Payload;

/// The session whose shell is running this `gsd`.
pub(crate) fn calling_session(environment: &crate::base::environment::Environment) -> Option<&str> {
    environment.text("CLAUDE_CODE_SESSION_ID")
}
