//! Upstream GSD's `HANDOFF.json`. Its lists of open work become items, and the rest prose.

use super::{Import, is_open_entry};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::time::Time;
use crate::formats::phase_id::{PhaseId, plan_number};
use crate::formats::yaml::{self, Node, Value};
use crate::handoff::{Item, Status};

const TEXT_KEYS: &[&str] = &["description", "action", "name", "item", "job_id"];
const BOOKKEEPING_KEYS: &[&str] = &["id", "status", "type", "blocking"];

pub(super) fn read(source: &str) -> Result<Import> {
    // Read as YAML, which takes the `#` comment that upstream's own template leaves in the file.
    let root = yaml::parse(source, 1)?.root;
    if !matches!(root.value, Value::Map(_)) {
        return Err(Error::invalid("not a JSON object"));
    }
    let mut import = Import {
        paused_at: root.text_of(&["timestamp"]).and_then(Time::parse),
        phase: root.text_of(&["phase"]).and_then(PhaseId::parse),
        plan: root.text_of(&["plan"]).and_then(plan_number),
        ..Import::default()
    };
    for field in root.fields() {
        if matches!(field.key.as_str(), "version" | "timestamp") {
            continue;
        }
        let mut left_over = Vec::new();
        for entry in field.node.entries() {
            let flat = entry.flattened();
            match read_item(&field.key, entry) {
                _ if flat.is_empty() => {}
                Some(item) => import.items.push(item),
                None => left_over.push(text::squeeze(&flat)),
            }
        }
        import.prose += &as_bullet(&field.key, &left_over);
    }
    import.items.extend(uncommitted_item(&root));
    Ok(import)
}

fn as_bullet(key: &str, values: &[String]) -> String {
    let name = key.replace('_', " ");
    match values {
        [] => String::new(),
        [only] => format!("- {name}: {only}\n"),
        several => format!("- {name}:\n  - {}\n", several.join("\n  - ")),
    }
}

/// `None` when an entry of this list is no open work.
fn read_item(list: &str, entry: &Node) -> Option<Item> {
    let state = text::key(entry.text_of(&["status", "type"]).unwrap_or_default());
    let is_blocking = entry.text_of(&["blocking"]) != Some("false");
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
    let title = entry.as_str().or_else(|| entry.text_of(TEXT_KEYS));
    let text = title.map_or_else(|| entry.flattened(), str::to_owned);
    if !is_open_entry(&text) {
        return None;
    }
    let context: Vec<String> = entry
        .fields()
        .iter()
        .filter(|field| field.node.as_str() != title)
        .filter(|field| !BOOKKEEPING_KEYS.contains(&field.key.as_str()))
        .map(|field| format!("{}: {}", field.key, field.node.flattened()))
        .collect();
    Some(Item {
        human: list == "human_actions_pending" || state.contains("human"),
        context: text::unless_blank(context.join("; ")),
        ..Item::new(status, text)
    })
}

fn uncommitted_item(root: &Node) -> Option<Item> {
    let files: Vec<String> = root
        .get("uncommitted_files")?
        .entries()
        .iter()
        .filter_map(|entry| entry.as_str().or_else(|| entry.text_of(&["path", "file"])))
        .filter_map(listed_path)
        .collect();
    if files.is_empty() {
        return None;
    }
    let text = "Files that were uncommitted at upstream's pause";
    Some(Item {
        files,
        ..Item::new(Status::Uncommitted, text)
    })
}

/// The path in a line of `git status --porcelain`, or a bare path with perhaps a remark after it.
fn listed_path(line: &str) -> Option<String> {
    let is_status_code =
        |word: &str| word.len() <= 2 && word.chars().all(|c| "MADRCU?!".contains(c));
    let path = match line.trim().split_once(' ') {
        Some((code, path)) if is_status_code(code) => path.trim(),
        _ => line.trim(),
    };
    let new_name = path.rsplit(" -> ").next()?;
    let path = new_name.split(" (").next()?.trim_matches('"');
    // Upstream cuts a long list with a line such as "... and 12 more".
    let is_remark =
        path.starts_with(['…', '(']) || path.starts_with("...") || path.contains(" more");
    if path.is_empty() || is_remark {
        return None;
    }
    Some(path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listed_file_is_read_without_its_code_or_remark() {
        assert_eq!(listed_path(" M src/a.rs").unwrap(), "src/a.rs");
        assert_eq!(listed_path("R  a -> \"b c\"").unwrap(), "b c");
        assert_eq!(listed_path("notes.md (draft)").unwrap(), "notes.md");
        assert_eq!(listed_path("... and 12 more"), None);
    }
}
