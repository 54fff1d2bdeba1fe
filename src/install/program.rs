//! Where this program is, and how a hook can run it.

use super::MARKER;
use crate::base::paths;
use std::path::Path;
use std::{env, fs};

pub(super) const BARE_NAME: &str = "gsd";

/// A bare `gsd` suits settings that get committed, but only if it finds this program.
pub(super) fn for_hooks() -> String {
    match which::which(BARE_NAME) {
        Ok(found) if is_ours(&found) => BARE_NAME.into(),
        _ => own_path(),
    }
}

pub(super) fn own_path() -> String {
    match env::current_exe() {
        Ok(path) => paths::with_slashes(&path),
        Err(_) => BARE_NAME.into(),
    }
}

/// Whether a program is some build of this one, told without running it.
pub(super) fn is_ours(path: &Path) -> bool {
    fs::read(path).is_ok_and(|bytes| memchr::memmem::find(&bytes, MARKER.as_bytes()).is_some())
}
