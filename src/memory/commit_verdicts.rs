//! What was proved about each done item's commit. It holds for as long as HEAD stays where it is.

use super::shelf::{Shelf, names};
use crate::base::files::Durability;
use crate::project::Project;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
struct Cached<T> {
    stamp: String,
    verdicts: T,
}

/// By the commit's full id.
pub(crate) fn load<T: DeserializeOwned>(project: &Project) -> BTreeMap<String, T> {
    match Shelf::of(project).load::<Cached<_>>(names::COMMIT_VERDICTS) {
        Some(cached) if cached.stamp == stamp(project) => cached.verdicts,
        _ => BTreeMap::new(),
    }
}

pub(crate) fn save<T: Serialize>(project: &Project, verdicts: &BTreeMap<String, T>) {
    let cached = Cached {
        stamp: stamp(project),
        verdicts,
    };
    // Without the cache, the next run is only slower.
    let _ = Shelf::of(project).save(names::COMMIT_VERDICTS, &cached, Durability::Fast);
}

/// Another version of `gsd` may judge differently.
fn stamp(project: &Project) -> String {
    let heads: Vec<_> = project.parts().map(|part| part.project.head()).collect();
    format!("{} {heads:?}", env!("CARGO_PKG_VERSION"))
}
