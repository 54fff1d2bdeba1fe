//! The first release, which had no memory: what it left in a clone, and working beside it.

#[cfg(unix)]
mod released_binary;
mod stored;
