//! Handoffs that other tools left: upstream GSD's `HANDOFF.json` and `.continue-here.md`, and a
//! `HANDOFF.md` at the root. Live ones are taken in, stale ones are counted, and none is ever changed.

use super::store::Loaded;
use super::{Item, Status, history, read};
use crate::error::{Error, Result};
use crate::markdown::{self, Keys};
use crate::planning::{self, PhaseId, Tree};
use crate::project::Project;
use crate::text::{self, Phrases};
use crate::time::{DAY, Time};
use crate::yaml::{self, Node, Value};
use crate::{files, secrets};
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

#[derive(Default)]
struct Foreign {
    at: Option<Time>,
    phase: Option<PhaseId>,
    plan: Option<u32>,
    items: Vec<Item>,
    prose: String,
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
        let holds_phases =
            folder.file_name().is_some_and(|name| name.to_string_lossy().ends_with("phases") || name == "quick");
        for entry in files::list(&folder).unwrap_or_default() {
            if !entry.is_dir {
                found.extend(
                    (entry.name.starts_with(".continue-here") && entry.name.ends_with(".md")).then_some(entry.path),
                );
            } else if holds_phases {
                found.extend(Some(entry.path.join(".continue-here.md")).filter(|file| file.is_file()));
            } else if depth < 3 && !["handoffs", "todos", "research"].contains(&entry.name.as_str()) {
                folders.push((entry.path, depth + 1));
            }
        }
    }
    found
}

pub(super) fn adopt(project: &Project, loaded: &mut Loaded) {
    let mut json_pause = None;
    for file in find(project, loaded.exists) {
        let path = project.relative(&file);
        let (mark, mut foreign) = match read_file(&file, &path) {
            Ok(read) => read,
            Err(error) => {
                loaded.warnings.push(format!("{}; it was not read", error.in_file(&path)));
                continue;
            }
        };
        let is_json = path.ends_with(".json");
        let same_pause = json_pause
            .zip(foreign.at)
            .is_some_and(|(json, at): (Time, Time)| json.seconds_since(at).abs() < SAME_PAUSE_SECONDS);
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
            loaded.stale.push(Stale { path, blockers, why });
            continue;
        }
        // The JSON's items say the same in other words; this file's own words stay as prose.
        if same_pause && !is_json {
            let has_blockers = loaded.handoff.open_items().any(|item| item.status == Status::Blocking);
            foreign.items.retain(|item| item.status == Status::Blocking && !has_blockers);
        }
        for item in &mut foreign.items {
            (item.item, item.context) = (secrets::mask(&item.item), item.context.as_deref().map(secrets::mask));
            item.id = text::short_id(&item.item, |_| false);
        }
        history::discard_closed(project, &mut foreign.items);
        let handoff = &mut loaded.handoff;
        let since = foreign.at.or_else(|| Time::modified(&file)).map(Time::whole_seconds);
        foreign.items.into_iter().for_each(|item| handoff.adopt(Item { since, ..item }));
        let _ = write!(
            handoff.body,
            "\n## From {}\n\n{}\n",
            text::one_line(&path),
            text::printable(&secrets::mask(&foreign.prose)).trim()
        );
        handoff.imported.retain(|earlier| earlier.split_once(' ').is_none_or(|(_, earlier)| earlier != path));
        handoff.imported.push(mark);
        handoff.paused_at = handoff.paused_at.or(since);
        (loaded.exists, loaded.foreign) = (true, true);
    }
}

fn read_file(file: &Path, path: &str) -> Result<(String, Foreign)> {
    let source = files::read_text(file)?.map(|text| text.content.replace('\0', "")).unwrap_or_default();
    let foreign = match text::file_name(path) {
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
    super::check_item_count(foreign.items.len())?;
    Ok((format!("{} {path}", text::digest(&source)), foreign))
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
        || tree.workstream.as_ref().is_some_and(|name| path.contains(&format!("/workstreams/{name}/")));
    if !in_this_tree {
        return Some("it belongs to another workstream".into());
    }
    let since_pause = |finished: Option<Time>| {
        finished.zip(foreign.at).is_none_or(|(finished, paused)| finished.day() >= paused.day())
    };
    let state_moved_on = |margin: i64| {
        tree.state
            .as_ref()
            .and_then(|state| state.updated)
            .zip(foreign.at)
            .is_some_and(|(updated, paused)| updated.seconds_since(paused) > margin)
    };
    let Some(id) = &foreign.phase else {
        let finished_later = tree.phases.iter().flat_map(|phase| &phase.summaries).any(|summary| {
            summary.claims.finished_on.zip(foreign.at).is_some_and(|(finished, paused)| finished.day() > paused.day())
        });
        let is_side_work = ["/spikes/", "/sketches/", "/deliberations/"].iter().any(|folder| path.contains(folder));
        return (!is_side_work && (finished_later || state_moved_on(2 * DAY)))
            .then(|| "the project has moved on since".into());
    };
    for phase in tree.phases.iter().filter(|phase| phase.id.as_ref() >= Some(id)) {
        let is_paused_phase = phase.id.as_ref() == Some(id);
        let is_beyond = |plan: &&planning::Plan| {
            !is_paused_phase
                || foreign.plan.map_or(phase.is_finished(), |paused| plan.number.is_none_or(|number| number >= paused))
        };
        let is_finished = |plan: &&planning::Plan| {
            phase.summary_of(plan).is_some_and(|summary| summary.is_sound() && since_pause(summary.claims.finished_on))
        };
        if let Some(plan) = phase.plans.iter().filter(is_beyond).find(is_finished) {
            return Some(format!("plan {} has been finished since", plan.id));
        }
    }
    let state = tree.state.as_ref();
    let is_passed = state.is_some_and(|state| {
        state.phase_id.as_ref() > Some(id) || state.is_between_milestones() || state.calls_complete.is_some()
    });
    let is_gone = tree.phase(id).is_none() && tree.is_finished(id);
    (is_gone || (is_passed && state_moved_on(SAME_PAUSE_SECONDS))).then(|| format!("phase {id} is behind"))
}

/// Whether an entry of a blocker list really is one.
fn is_blocker(entry: &str) -> bool {
    !text::says_none(entry) && !entry.starts_with("~~") && !Phrases::of(entry).starts_with(&["resolved"])
}

fn from_json(source: &str) -> Result<Foreign> {
    // Read as YAML, which takes the `#` comment that upstream's own template leaves in the file.
    let root = yaml::parse(source, 1)?.root;
    if !matches!(root.value, Value::Map(_)) {
        return Err(Error::new("not a JSON object"));
    }
    let mut foreign = Foreign {
        at: root.text_of(&["timestamp"]).and_then(Time::parse),
        phase: root.text_of(&["phase"]).and_then(PhaseId::parse),
        plan: root.text_of(&["plan"]).and_then(|plan| plan.rsplit('-').next()?.parse().ok()),
        ..Foreign::default()
    };
    for field in root.fields().iter().filter(|field| !matches!(field.key.as_str(), "version" | "timestamp")) {
        let mut left_over = Vec::new();
        for entry in field.node.entries().iter().filter(|entry| !entry.flattened().is_empty()) {
            match item_from(&field.key, entry) {
                Some(item) => foreign.items.push(item),
                None => left_over.push(text::squeeze(&entry.flattened())),
            }
        }
        let name = field.key.replace('_', " ");
        match left_over.as_slice() {
            [] => {}
            [only] => foreign.prose += &format!("- {name}: {only}\n"),
            several => foreign.prose += &format!("- {name}:\n  - {}\n", several.join("\n  - ")),
        }
    }
    let listed = root
        .get("uncommitted_files")
        .map(Node::entries)
        .unwrap_or_default()
        .iter()
        .filter_map(|entry| entry.as_str().or_else(|| entry.text_of(&["path", "file"])));
    let files: Vec<String> = listed.filter_map(listed_path).collect();
    if !files.is_empty() {
        foreign
            .items
            .push(Item { files, ..Item::new(Status::Uncommitted, "Files that were uncommitted at upstream's pause") });
    }
    Ok(foreign)
}

/// The path in a porcelain line, or a bare path with perhaps a remark after it.
fn listed_path(line: &str) -> Option<String> {
    let is_code = |code: &str| code.len() <= 2 && code.chars().all(|c| "MADRCU?!".contains(c));
    let path =
        line.trim().split_once(' ').filter(|(code, _)| is_code(code)).map_or(line.trim(), |(_, path)| path.trim());
    let path = path.rsplit(" -> ").next()?.split(" (").next()?.trim_matches('"');
    (!path.is_empty() && !path.starts_with(['.', '…', '(']) || path.len() > 3 && !path.starts_with("..."))
        .then(|| path.to_owned())
        .filter(|path| !path.contains(" more"))
}

fn item_from(list: &str, entry: &Node) -> Option<Item> {
    let state = text::key(entry.text_of(&["status", "type"]).unwrap_or_default());
    let is_blocking = entry.text_of(&["blocking"]).is_none_or(|flag| flag != "false");
    let status = match list {
        "blockers" if state != "resolved" => Status::Blocking,
        "human_actions_pending" if is_blocking => Status::Blocking,
        "human_actions_pending" => Status::Next,
        "remaining_tasks" if Status::read(&state).is_open() => Status::Next,
        "completed_tasks" if state == "in_progress" => Status::Next,
        "deferred" => Status::Deferred,
        "async_jobs" | "background_processes" => Status::Background,
        _ => return None,
    };
    let title = entry.as_str().or_else(|| entry.text_of(&["description", "action", "name", "item", "job_id"]));
    let rest = entry.fields().iter().filter(|field| {
        field.node.as_str() != title && !matches!(field.key.as_str(), "id" | "status" | "type" | "blocking")
    });
    let context = rest.map(|field| format!("{}: {}", field.key, field.node.flattened())).collect::<Vec<_>>().join("; ");
    let text = title.map_or_else(|| entry.flattened(), str::to_owned);
    let human = list == "human_actions_pending" || state.contains("human");
    is_blocker(&text).then(|| Item {
        human,
        context: Some(context).filter(|context| !context.is_empty()),
        ..Item::new(status, text)
    })
}

fn from_continue_here(source: &str, path: &str) -> Foreign {
    let keys = Keys::of(source);
    // Upstream's tags become headings, so one reader serves files that use either.
    let as_heading = |line: &str| match line
        .trim()
        .strip_prefix('<')
        .and_then(|tag| tag.strip_suffix('>'))
        .filter(|tag| tag.chars().all(|c| c.is_ascii_lowercase() || "_/".contains(c)))
    {
        Some(tag) if tag.starts_with('/') => String::new(),
        Some(tag) => format!("# {}\n", tag.replace('_', " ")),
        None => format!("{line}\n"),
    };
    let body: String =
        source[..keys.span.start].lines().chain(source[keys.span.end..].lines()).map(as_heading).collect();
    let mut items = Vec::new();
    for section in markdown::sections(&body, 0) {
        let title = Phrases::of(section.title);
        let status = if title.starts_with(&["blockers"]) { Status::Blocking } else { Status::Next };
        let content = body[section.body.clone()].trim();
        let mut entries: Vec<String> =
            markdown::entries(&body, section.body).into_iter().map(|(_, entry)| entry).collect();
        if title.starts_with(&["next action"]) || (status == Status::Blocking && entries.is_empty()) {
            entries = vec![content.split("\n\n").next().unwrap_or_default().to_owned()];
        } else if status != Status::Blocking {
            continue;
        }
        let is_persons = |entry: &str| Phrases::of(entry).has(&["human", "user"]);
        items.extend(entries.iter().filter(|entry| is_blocker(entry)).map(|entry| Item {
            human: status == Status::Blocking && is_persons(entry),
            ..Item::new(status.clone(), text::unmarked(entry))
        }));
    }
    let in_phase_folder = || PhaseId::parse(path.rsplit('/').nth(1)?).filter(|_| path.contains("phases/"));
    let is_about_a_phase = keys.value("context").is_none_or(|context| matches!(context, "phase" | "default"));
    Foreign {
        at: keys.value("last_updated").and_then(Time::leading),
        phase: in_phase_folder().or_else(|| PhaseId::parse(keys.value("phase").filter(|_| is_about_a_phase)?)),
        plan: keys.value("plan").and_then(|plan| plan.rsplit('-').next()?.parse().ok()),
        items,
        prose: demoted(&body),
    }
}

/// Headings pushed down, to sit under the one that names the file.
fn demoted(prose: &str) -> String {
    let mut out = prose.to_owned();
    for section in markdown::sections(prose, 0).iter().rev().filter(|section| (1..=4).contains(&section.level)) {
        out.insert_str(section.start, "##");
    }
    out.replace("\n\n\n", "\n\n")
}
