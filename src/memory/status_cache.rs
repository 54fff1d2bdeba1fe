//! Keeps what the status line shows for a few seconds, since agents ask for it very often.

use super::shelf::{Shelf, names};
use crate::base::error::Result;
use crate::base::files::{self, Durability};
use crate::base::time::Time;
use crate::project::Project;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const FRESH_MILLIS: i64 = 3_000;

#[derive(Serialize, Deserialize)]
struct Cached<T> {
    at: Time,
    stamp: String,
    #[serde(flatten)]
    content: T,
}

/// The cached content if it is fresh, or else what `compute` gives, which is then cached.
pub(crate) fn get_or_compute<T: Serialize + DeserializeOwned>(
    project: &Project,
    compute: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let shelf = Shelf::of(project);
    let stamp = stamp(project);
    if let Some(cached) = shelf.load::<Cached<T>>(names::STATUS_LINE) {
        let age = project.now.millis() - cached.at.millis();
        if cached.stamp == stamp && (0..FRESH_MILLIS).contains(&age) {
            return Ok(cached.content);
        }
    }
    let fresh = Cached {
        at: project.now,
        stamp,
        content: compute()?,
    };
    // Without the cache the line is only slower.
    let _ = shelf.save(names::STATUS_LINE, &fresh, Durability::Fast);
    Ok(fresh.content)
}

/// Changes when the handoff is written, or another workstream is followed.
fn stamp(project: &Project) -> String {
    let version = files::size_and_time(&project.handoff_file());
    format!("{version:?} {:?}", project.location.workstream)
}
