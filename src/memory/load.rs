//! Loads the handoff as it should be, whatever has happened to its file.

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::time::Time;
use crate::handoff::read::{self, Parsed};
use crate::handoff::{FORMAT_VERSION, Handoff, body};
use crate::memory::history;
use crate::memory::imports::{self as upstream, Stale};
use crate::project::Project;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// The last handoff that `gsd` wrote on a branch, kept in the local state.
#[derive(Serialize, Deserialize)]
pub(crate) struct LastCopy {
    pub branch: Option<String>,
    pub written: Time,
    pub text: String,
}

pub(crate) fn last_copy_name(project: &Project) -> String {
    format!(
        "last/{}.json",
        crate::base::ids::slug(project.branch().unwrap_or("HEAD"))
    )
}

#[derive(Default)]
pub(crate) struct Loaded {
    pub handoff: Handoff,
    /// There is a handoff file, of whatever form.
    pub exists: bool,
    /// Why the file could not be read; `handoff` is then the last good copy.
    pub damage: Option<Error>,
    /// The ids of open items that vanished from the file and were taken from the last copy.
    pub restored: Vec<String>,
    pub stale: Vec<Stale>,
    pub warnings: Vec<String>,
    pub foreign: bool,
}

/// The handoff as it should be: the file, what vanished from it, and live handoffs of other tools.
pub(crate) fn load(project: &Project) -> Result<Loaded> {
    let file = project.handoff_file();
    // Read before the file: a writer replaces the file first, so this copy is never the newer one.
    let last: Option<LastCopy> =
        crate::memory::shelf::Shelf::of(project).load(&last_copy_name(project));
    let text = files::read_text(&file)?;
    let mut loaded = Loaded {
        exists: text.is_some(),
        ..Loaded::default()
    };
    let is_as_written = text
        .as_ref()
        .zip(last.as_ref())
        .is_some_and(|(text, last)| text.content == last.text);
    let last = last
        .filter(|_| !is_as_written)
        .and_then(|last| read::parse(&last.text).ok())
        .map(|parsed| parsed.handoff);
    let newer_version = text
        .as_ref()
        .and_then(|text| {
            crate::formats::markdown::Keys::of(&text.content)
                .value("version")?
                .parse()
                .ok()
        })
        .filter(|version| *version > FORMAT_VERSION);
    let parsed = text
        .map(|text| read::parse(&text.exact()?))
        .transpose()
        .map_err(|error| error.in_file(project.relative(&file)));
    match parsed {
        Err(error) if error.is_over_limit() => return Err(error),
        Err(error) => (loaded.damage, loaded.handoff) = (Some(error), last.unwrap_or_default()),
        Ok(None) => {
            loaded.handoff = Handoff {
                in_flight: Vec::new(),
                ..last.clone().unwrap_or_default()
            };
            restore_vanished(project, &mut loaded, last);
        }
        Ok(Some(Parsed {
            handoff,
            warnings,
            foreign,
        })) => {
            (loaded.handoff, loaded.warnings, loaded.foreign) = (handoff, warnings, foreign);
            loaded.handoff.paused_at = loaded
                .handoff
                .paused_at
                .or_else(|| Time::modified(&file).map(Time::whole_seconds));
            restore_vanished(project, &mut loaded, last);
        }
    }
    loaded.handoff.version = newer_version.unwrap_or(loaded.handoff.version);
    if loaded.handoff.version > FORMAT_VERSION {
        loaded.warnings.push(format!(
            "HANDOFF.md has version {}, which is newer than this gsd; some of it may not be shown",
            loaded.handoff.version
        ));
    }
    upstream::adopt(project, &mut loaded);
    Ok(loaded)
}

fn restore_vanished(project: &Project, loaded: &mut Loaded, last: Option<Handoff>) {
    let Some(last) = last else { return };
    let handoff = &mut loaded.handoff;
    restore_words(handoff, &last);
    let places: HashMap<String, usize> = handoff
        .in_flight
        .iter()
        .enumerate()
        .map(|(at, item)| (item.id.clone(), at))
        .collect();
    let mut vanished = Vec::new();
    for item in last
        .in_flight
        .into_iter()
        .filter(|item| item.status.is_open())
    {
        match places
            .get(&item.id)
            .copied()
            .or_else(|| handoff.position_of_text(&item.item))
            .map(|at| &mut handoff.in_flight[at])
        {
            // A reset brought back a version from before the item was reopened.
            Some(now)
                if now.closed_at.is_some()
                    && !now.status.is_open()
                    && item.changed_at > now.changed_at.or(now.closed_at) =>
            {
                loaded.restored.push(item.id.clone());
                *now = item;
            }
            Some(_) => {}
            None => vanished.push(item),
        }
    }
    history::discard_closed(project, &mut vanished);
    loaded
        .restored
        .extend(vanished.iter().map(|item| item.id.clone()));
    handoff.in_flight.extend(vanished);
}

/// A reset, a stash or an overwrite must not take the last pause's note and prose with it.
fn restore_words(handoff: &mut Handoff, last: &Handoff) {
    let head = |handoff: &Handoff| handoff.git.as_ref().and_then(|git| git.head.clone());
    let is_same_second = last.paused_at == handoff.paused_at && last.checkout == handoff.checkout;
    let is_earlier_pause =
        last.paused_at > handoff.paused_at || (is_same_second && head(last) != head(handoff));
    if handoff.checkout.is_none() && last.checkout.is_some() {
        body::merge(&mut handoff.body, body::notes(&last.body));
        handoff.session_note = handoff.session_note.take().or(last.session_note.clone());
    } else if handoff.checkout.is_some() && is_earlier_pause {
        let earlier = std::mem::replace(&mut handoff.body, last.body.clone());
        body::merge(&mut handoff.body, &earlier);
        (handoff.paused_at, handoff.session_note) = (last.paused_at, last.session_note.clone());
        (handoff.git, handoff.phase, handoff.checkout) =
            (last.git.clone(), last.phase.clone(), last.checkout.clone());
    }
}
