//! Handoffs that other tools left: upstream GSD's `HANDOFF.json` and `.continue-here.md`, and a
//! `HANDOFF.md` at the root. Live ones are taken in, stale ones are counted, and none is ever changed.

use crate::base::error::Result;
use crate::base::files;
use crate::base::text;
use crate::base::time::{DAY, Time};
use crate::formats::secrets;
use crate::handoff::foreign::{Foreign, demoted, from_continue_here, from_json};
use crate::handoff::{Item, Status, read};
use crate::memory::history;
use crate::memory::load::Loaded;
use crate::planning::{self, Tree};
use crate::project::Project;
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// A JSON and a Markdown file this close in time are two views of one pause.
const SAME_PAUSE_SECONDS: i64 = 30 * 60;

/// A handoff that the project has moved past.
pub(crate) struct Stale {
    pub path: String,
    pub blockers: Vec<String>,
    pub why: String,
}

fn find(project: &Project, own_exists: bool) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = [project.planning.join("HANDOFF.json")]
        .into_iter()
        .chain((!own_exists).then(|| project.root.join("HANDOFF.md")))
        .collect();
    found.push(project.root.join(".continue-here.md"));
    found.retain(|file| file.is_file());
    // The folders of the tree's own kind are probed by name: listing each would double the cost of a resume.
    let mut folders = vec![(project.planning.clone(), 0)];
    while let Some((folder, depth)) = folders.pop() {
        let holds_phases = folder
            .file_name()
            .is_some_and(|name| name.to_string_lossy().ends_with("phases") || name == "quick");
        for entry in files::list(&folder).unwrap_or_default() {
            if !entry.is_dir {
                found.extend(
                    (entry.name.starts_with(".continue-here") && entry.name.ends_with(".md"))
                        .then_some(entry.path),
                );
            } else if holds_phases {
                found.extend(
                    Some(entry.path.join(".continue-here.md")).filter(|file| file.is_file()),
                );
            } else if depth < 3 && !["handoffs", "todos", "research"].contains(&entry.name.as_str())
            {
                folders.push((entry.path, depth + 1));
            }
        }
    }
    found
}

pub(crate) fn adopt(project: &Project, loaded: &mut Loaded) {
    let mut json_pause = None;
    for file in find(project, loaded.exists) {
        let path = project.relative(&file);
        let (mark, mut foreign) = match read_file(&file, &path) {
            Ok(read) => read,
            Err(error) => {
                loaded
                    .warnings
                    .push(format!("{}; it was not read", error.in_file(&path)));
                continue;
            }
        };
        let is_json = path.ends_with(".json");
        let same_pause = json_pause
            .zip(foreign.at)
            .is_some_and(|(json, at): (Time, Time)| {
                json.seconds_since(at).abs() < SAME_PAUSE_SECONDS
            });
        json_pause = if is_json { foreign.at } else { json_pause };
        if loaded.handoff.imported.contains(&mark) {
            continue;
        }
        if let Some(why) = why_stale(project, &path, &foreign) {
            let blockers = foreign
                .items
                .into_iter()
                .filter(|item| item.status == Status::Blocking)
                .map(|item| item.item)
                .collect();
            loaded.stale.push(Stale {
                path,
                blockers,
                why,
            });
            continue;
        }
        // The JSON's items say the same in other words; this file's own words stay as prose.
        if same_pause && !is_json {
            let has_blockers = loaded
                .handoff
                .open_items()
                .any(|item| item.status == Status::Blocking);
            foreign
                .items
                .retain(|item| item.status == Status::Blocking && !has_blockers);
        }
        for item in &mut foreign.items {
            (item.item, item.context) = (
                secrets::mask(&item.item),
                item.context.as_deref().map(secrets::mask),
            );
            item.id = crate::base::ids::free_id(&item.item, |_| false);
        }
        history::discard_closed(project, &mut foreign.items);
        let handoff = &mut loaded.handoff;
        let since = foreign
            .at
            .or_else(|| Time::modified(&file))
            .map(Time::whole_seconds);
        foreign
            .items
            .into_iter()
            .for_each(|item| handoff.adopt(Item { since, ..item }));
        let _ = write!(
            handoff.body,
            "\n## From {}\n\n{}\n",
            text::one_line(&path),
            text::printable(&secrets::mask(&foreign.prose)).trim()
        );
        handoff.imported.retain(|earlier| {
            earlier
                .split_once(' ')
                .is_none_or(|(_, earlier)| earlier != path)
        });
        handoff.imported.push(mark);
        handoff.paused_at = handoff.paused_at.or(since);
        (loaded.exists, loaded.foreign) = (true, true);
    }
}

fn read_file(file: &Path, path: &str) -> Result<(String, Foreign)> {
    let source = files::read_text(file)?
        .map(|text| text.content.replace('\0', ""))
        .unwrap_or_default();
    let foreign = match crate::base::paths::file_name(path) {
        "HANDOFF.json" => from_json(&source)?,
        "HANDOFF.md" => {
            let handoff = read::parse(&source)?.handoff;
            Foreign {
                at: handoff.paused_at,
                items: handoff.in_flight,
                prose: demoted(&handoff.body),
                ..Foreign::default()
            }
        }
        _ => from_continue_here(&source, path),
    };
    crate::handoff::check_item_count(foreign.items.len())?;
    Ok((
        format!("{} {path}", crate::base::ids::digest(&source)),
        foreign,
    ))
}

fn why_stale(project: &Project, path: &str, foreign: &Foreign) -> Option<String> {
    if planning::is_archived(path) {
        return Some("its milestone is archived".into());
    }
    if path == "HANDOFF.md" {
        return None;
    }
    let tree: &Tree = project.tree();
    let in_this_tree = !path.contains("/workstreams/")
        || tree
            .workstream
            .as_ref()
            .is_some_and(|name| path.contains(&format!("/workstreams/{name}/")));
    if !in_this_tree {
        return Some("it belongs to another workstream".into());
    }
    let since_pause = |finished: Option<Time>| {
        finished
            .zip(foreign.at)
            .is_none_or(|(finished, paused)| finished.day() >= paused.day())
    };
    let state_moved_on = |margin: i64| {
        tree.state
            .as_ref()
            .and_then(|state| state.updated)
            .zip(foreign.at)
            .is_some_and(|(updated, paused)| updated.seconds_since(paused) > margin)
    };
    let Some(id) = &foreign.phase else {
        let finished_later = tree
            .phases
            .iter()
            .flat_map(|phase| &phase.summaries)
            .any(|summary| {
                summary
                    .claims
                    .finished_on
                    .zip(foreign.at)
                    .is_some_and(|(finished, paused)| finished.day() > paused.day())
            });
        let is_side_work = ["/spikes/", "/sketches/", "/deliberations/"]
            .iter()
            .any(|folder| path.contains(folder));
        return (!is_side_work && (finished_later || state_moved_on(2 * DAY)))
            .then(|| "the project has moved on since".into());
    };
    for phase in tree
        .phases
        .iter()
        .filter(|phase| phase.id.as_ref() >= Some(id))
    {
        let is_paused_phase = phase.id.as_ref() == Some(id);
        let is_beyond = |plan: &&planning::Plan| {
            !is_paused_phase
                || foreign.plan.map_or(phase.is_finished(), |paused| {
                    plan.number.is_none_or(|number| number >= paused)
                })
        };
        let is_finished = |plan: &&planning::Plan| {
            phase.summary_of(plan).is_some_and(|summary| {
                summary.is_sound() && since_pause(summary.claims.finished_on)
            })
        };
        if let Some(plan) = phase.plans.iter().filter(is_beyond).find(is_finished) {
            return Some(format!("plan {} has been finished since", plan.id));
        }
    }
    let state = tree.state.as_ref();
    let is_passed = state.is_some_and(|state| {
        state.phase_id.as_ref() > Some(id)
            || state.is_between_milestones()
            || state.calls_complete.is_some()
    });
    let is_gone = tree.phase(id).is_none() && tree.is_finished(id);
    (is_gone || (is_passed && state_moved_on(SAME_PAUSE_SECONDS)))
        .then(|| format!("phase {id} is behind"))
}
