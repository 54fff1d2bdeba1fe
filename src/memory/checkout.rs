//! This checkout's identity. It tells what was seen here from what another clone or worktree saw.

use super::shelf::{Shelf, names};
use crate::base::error::Result;
use crate::base::files::Durability;
use crate::base::ids;
use crate::project::Project;

/// `None` until this checkout has written a handoff.
pub(crate) fn id(project: &Project) -> Option<String> {
    Shelf::of(project).load(names::CHECKOUT)
}

/// The id, made now if there is none. Call with the handoff's lock held.
pub(super) fn claim(project: &Project) -> Result<String> {
    if let Some(id) = id(project) {
        return Ok(id);
    }
    let id = format!("c{}", ids::random_token(4)?);
    Shelf::of(project).save(names::CHECKOUT, &id, Durability::Synced)?;
    Ok(id)
}
