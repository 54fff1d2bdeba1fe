//! Which folder holds the state, roadmap and phases: the planning folder, one project in it, or
//! one workstream of either.

use super::reader::Reader;
use crate::base::environment::Environment;
use crate::base::error::Error;
use std::path::{Path, PathBuf};

/// Which part of a planning folder the user asked for.
#[derive(Clone, Copy)]
pub(crate) struct Selection<'a> {
    pub project: Option<&'a str>,
    pub workstream: Option<&'a str>,
    /// The workstream that was followed at the last pause.
    pub paused: Option<&'a str>,
    /// Tells which session is asking, since upstream keeps a choice for each.
    pub environment: &'a Environment,
}

/// The part that is followed.
pub(super) struct Active {
    pub folder: PathBuf,
    pub workstream: Option<String>,
}

pub(super) fn find_active(reader: &Reader, planning: &Path, selection: Selection) -> Active {
    let base = match selection.project {
        Some(project) if is_plain_name(project) => planning.join(project),
        _ => planning.to_path_buf(),
    };
    let workstream = choose(reader, &base, selection.workstream);
    let folder = match &workstream {
        Some(name) => base.join("workstreams").join(name),
        None => base,
    };
    Active { folder, workstream }
}

fn choose(reader: &Reader, base: &Path, asked_for: Option<&str>) -> Option<String> {
    let workstreams = base.join("workstreams");
    let name = match asked_for {
        Some(name) => name.to_owned(),
        None => stored_name(reader, base).unwrap_or_default(),
    };
    if name.is_empty() {
        return choose_unaided(reader, base, &workstreams);
    }
    if is_plain_name(&name) && workstreams.join(&name).is_dir() {
        return Some(name);
    }
    let error = Error::not_found(format!("there is no workstream `{name}`"));
    reader.warn(&workstreams, error);
    None
}

fn stored_name(reader: &Reader, base: &Path) -> Option<String> {
    let pointer = reader.read(&base.join("active-workstream"))?;
    Some(pointer.text.trim().to_owned())
}

/// With none named, a lone workstream is followed, unless the base has a state of its own.
fn choose_unaided(reader: &Reader, base: &Path, workstreams: &Path) -> Option<String> {
    match reader.subfolders(workstreams).as_slice() {
        [] => None,
        [only] if !base.join("STATE.md").exists() => Some(only.name.clone()),
        all => {
            let advice = format!("choose among {} with --workstream", all.len());
            let error = Error::not_found(format!("no workstream is active ({advice})"));
            reader.warn(workstreams, error);
            None
        }
    }
}

/// Whether a name stays inside the folder that it is joined to.
fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(['/', '\\']) && !name.contains("..")
}
