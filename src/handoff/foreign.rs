//! Reads upstream GSD's `HANDOFF.json` and `.continue-here.md` into items and prose.

use super::{Item, Status};
use crate::base::error::{Error, Result};
use crate::base::phrases::Phrases;
use crate::base::text::{self};
use crate::base::time::Time;
use crate::formats::markdown::{self, Keys};
use crate::formats::phase_id::{PhaseId, plan_number};
use crate::formats::yaml::{self, Node, Value};

#[derive(Default)]
pub(crate) struct Foreign {
    pub at: Option<Time>,
    pub phase: Option<PhaseId>,
    pub plan: Option<u32>,
    pub items: Vec<Item>,
    pub prose: String,
}

/// Whether an entry of a blocker list really is one.
fn is_blocker(entry: &str) -> bool {
    !crate::formats::wording::says_none(entry)
        && !entry.starts_with("~~")
        && !Phrases::of(entry).starts_with(&["resolved"])
}

pub(crate) fn from_json(source: &str) -> Result<Foreign> {
    // Read as YAML, which takes the `#` comment that upstream's own template leaves in the file.
    let root = yaml::parse(source, 1)?.root;
    if !matches!(root.value, Value::Map(_)) {
        return Err(Error::invalid("not a JSON object"));
    }
    let mut foreign = Foreign {
        at: root.text_of(&["timestamp"]).and_then(Time::parse),
        phase: root.text_of(&["phase"]).and_then(PhaseId::parse),
        plan: root.text_of(&["plan"]).and_then(plan_number),
        ..Foreign::default()
    };
    for field in root
        .fields()
        .iter()
        .filter(|field| !matches!(field.key.as_str(), "version" | "timestamp"))
    {
        let mut left_over = Vec::new();
        for entry in field
            .node
            .entries()
            .iter()
            .filter(|entry| !entry.flattened().is_empty())
        {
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
        foreign.items.push(Item {
            files,
            ..Item::new(
                Status::Uncommitted,
                "Files that were uncommitted at upstream's pause",
            )
        });
    }
    Ok(foreign)
}

/// The path in a porcelain line, or a bare path with perhaps a remark after it.
fn listed_path(line: &str) -> Option<String> {
    let is_code = |code: &str| code.len() <= 2 && code.chars().all(|c| "MADRCU?!".contains(c));
    let path = line
        .trim()
        .split_once(' ')
        .filter(|(code, _)| is_code(code))
        .map_or(line.trim(), |(_, path)| path.trim());
    let path = path
        .rsplit(" -> ")
        .next()?
        .split(" (")
        .next()?
        .trim_matches('"');
    // Upstream cuts a long list with a line such as "... and 12 more".
    (!path.is_empty()
        && !path.starts_with(['…', '('])
        && !path.starts_with("...")
        && !path.contains(" more"))
    .then(|| path.to_owned())
}

fn item_from(list: &str, entry: &Node) -> Option<Item> {
    let state = text::key(entry.text_of(&["status", "type"]).unwrap_or_default());
    let is_blocking = entry
        .text_of(&["blocking"])
        .is_none_or(|flag| flag != "false");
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
    let title = entry
        .as_str()
        .or_else(|| entry.text_of(&["description", "action", "name", "item", "job_id"]));
    let rest = entry.fields().iter().filter(|field| {
        field.node.as_str() != title
            && !matches!(field.key.as_str(), "id" | "status" | "type" | "blocking")
    });
    let context = rest
        .map(|field| format!("{}: {}", field.key, field.node.flattened()))
        .collect::<Vec<_>>()
        .join("; ");
    let text = title.map_or_else(|| entry.flattened(), str::to_owned);
    let human = list == "human_actions_pending" || state.contains("human");
    is_blocker(&text).then(|| Item {
        human,
        context: Some(context).filter(|context| !context.is_empty()),
        ..Item::new(status, text)
    })
}

pub(crate) fn from_continue_here(source: &str, path: &str) -> Foreign {
    let keys = Keys::of(source);
    // Upstream's tags become headings, so one reader serves files that use either.
    let as_heading = |line: &str| match line
        .trim()
        .strip_prefix('<')
        .and_then(|tag| tag.strip_suffix('>'))
        .filter(|tag| {
            tag.chars()
                .all(|c| c.is_ascii_lowercase() || "_/".contains(c))
        }) {
        Some(tag) if tag.starts_with('/') => String::new(),
        Some(tag) => format!("# {}\n", tag.replace('_', " ")),
        None => format!("{line}\n"),
    };
    let body: String = source[..keys.span.start]
        .lines()
        .chain(source[keys.span.end..].lines())
        .map(as_heading)
        .collect();
    let mut items = Vec::new();
    for section in markdown::sections(&body, 0) {
        let title = Phrases::of(section.title);
        let status = if title.starts_with(&["blockers"]) {
            Status::Blocking
        } else {
            Status::Next
        };
        let content = body[section.body.clone()].trim();
        let mut entries: Vec<String> = markdown::entries(&body, section.body)
            .into_iter()
            .map(|(_, entry)| entry)
            .collect();
        if title.starts_with(&["next action"]) || (status == Status::Blocking && entries.is_empty())
        {
            entries = vec![content.split("\n\n").next().unwrap_or_default().to_owned()];
        } else if status != Status::Blocking {
            continue;
        }
        let is_persons = |entry: &str| Phrases::of(entry).has(&["human", "user"]);
        items.extend(
            entries
                .iter()
                .filter(|entry| is_blocker(entry))
                .map(|entry| Item {
                    human: status == Status::Blocking && is_persons(entry),
                    ..Item::new(status.clone(), text::unmarked(entry))
                }),
        );
    }
    let in_phase_folder =
        || PhaseId::parse(path.rsplit('/').nth(1)?).filter(|_| path.contains("phases/"));
    let is_about_a_phase = keys
        .value("context")
        .is_none_or(|context| matches!(context, "phase" | "default"));
    Foreign {
        at: keys.value("last_updated").and_then(Time::leading),
        phase: in_phase_folder()
            .or_else(|| PhaseId::parse(keys.value("phase").filter(|_| is_about_a_phase)?)),
        plan: keys.value("plan").and_then(plan_number),
        items,
        prose: demoted(&body),
    }
}

/// Headings pushed down, to sit under the one that names the file.
pub(crate) fn demoted(prose: &str) -> String {
    let mut out = prose.to_owned();
    for section in markdown::sections(prose, 0)
        .iter()
        .rev()
        .filter(|section| (1..=4).contains(&section.level))
    {
        out.insert_str(section.start, "##");
    }
    out.replace("\n\n\n", "\n\n")
}
