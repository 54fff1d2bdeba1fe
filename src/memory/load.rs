//! Loads the handoff as it should be, whatever has happened to its file: with what has vanished
//! from it put back, and with other tools' live handoffs taken in.

use super::imports::{self, StaleImport};
use super::{last_copies, restore};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Decoded};
use crate::base::time::Time;
use crate::base::warning::Warning;
use crate::formats::frontmatter::Keys;

use crate::handoff::{self, FORMAT_VERSION, Handoff, Parsed};
use crate::project::Project;
use std::path::Path;

#[derive(Default)]
pub(crate) struct Loaded {
    pub handoff: Handoff,
    /// There is a handoff file, of whatever form.
    pub exists: bool,
    /// Why the file could not be read; `handoff` is then the last good copy.
    pub damage: Option<Error>,
    /// The ids of open items that vanished from the file and were taken from the last copy.
    pub restored: Vec<String>,
    pub stale_imports: Vec<StaleImport>,
    pub warnings: Vec<Warning>,
    /// It holds prose that someone else wrote and no pause has put in the history yet.
    pub is_foreign: bool,
}

pub(crate) fn load(project: &Project) -> Result<Loaded> {
    // Read before the file: a writer replaces the file first, so this copy is never the newer one.
    let copy = last_copies::of_this_branch(project);
    let text = files::read_text(&project.handoff_file())?;
    let last_written = match (&copy, &text) {
        (Some(copy), Some(text)) if copy.text == text.content => None,
        (Some(copy), _) => copy.handoff(),
        (None, _) => None,
    };

    let mut loaded = match text {
        Some(text) => read_file(project, text)?,
        None => Loaded::default(),
    };
    if let Some(last) = last_written {
        restore::from_last_copy(project, &mut loaded, last);
    }
    if loaded.handoff.version > FORMAT_VERSION {
        loaded
            .warnings
            .push(Warning::NewerFormat(loaded.handoff.version));
    }
    imports::take_in(project, &mut loaded);
    Ok(loaded)
}

/// Only input past a limit is an error. Any other fault is damage, which the report shows.
fn read_file(project: &Project, text: Decoded) -> Result<Loaded> {
    // A newer format must be known as one even if this version cannot parse it.
    let stated_version = Keys::of(&text.content)
        .value("version")
        .and_then(|text| text.parse().ok());
    let mut loaded = Loaded {
        exists: true,
        ..Loaded::default()
    };
    match text.exact().and_then(|source| handoff::parse(&source)) {
        Ok(Parsed {
            handoff,
            warnings,
            is_foreign,
        }) => {
            loaded.handoff = handoff;
            loaded.warnings = warnings;
            loaded.is_foreign = is_foreign;
            if loaded.handoff.paused_at.is_none() {
                let modified = Time::modified(&project.handoff_file());
                loaded.handoff.paused_at = modified.map(Time::whole_seconds);
            }
        }
        Err(error) if error.is_over_limit() => return Err(error.in_file(project.handoff_path())),
        Err(error) => loaded.damage = Some(error.in_file(project.handoff_path())),
    }
    if let Some(version) = stated_version
        && version > FORMAT_VERSION
    {
        loaded.handoff.version = version;
    }
    Ok(loaded)
}

/// The handoff file of this project in another worktree, and when it was last changed.
/// Whatever is wrong with that file is for its own worktree to report.
pub(crate) fn load_other_worktree(
    project: &Project,
    root: &Path,
) -> Option<(Handoff, Option<Time>)> {
    let file = root.join(project.handoff_path());
    let text = files::read_text(&file).ok()??;
    let handoff = handoff::parse(&text.content).ok()?.handoff;
    Some((handoff, Time::modified(&file)))
}
