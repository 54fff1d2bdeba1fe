//! `gsd log` as text.

use super::draft;
use crate::base::text::{count, one_line};
use crate::base::time::Time;
use crate::memory::drafts::Draft;
use crate::report::story::{ItemVersion, LoggedPause, Story};

/// Fits `uncommitted`, the longest status.
const STATUS_WIDTH: usize = 11;

/// The newest pauses and drafts, at most `limit` in all, newest first.
pub(crate) fn history(story: &Story, limit: usize) -> String {
    let mut entries: Vec<LogEntry> = story.drafts.iter().map(draft_entry).collect();
    entries.extend(story.pauses.iter().map(pause_entry));
    // The sort is stable, so a pause counts as later than a draft of the same second.
    entries.sort_by_key(|entry| entry.time);
    let newest = entries.into_iter().rev().take(limit);
    let texts: Vec<String> = newest.map(|entry| entry.text).collect();
    if texts.is_empty() {
        return "No pause has been made yet.".into();
    }
    texts.join("\n\n").trim_end().to_owned()
}

/// The life of each item, for a story that holds only the pauses which have that item.
pub(crate) fn lives(story: &Story) -> String {
    let pauses = count(story.pauses.len(), "pause");
    let mut lines = Vec::new();
    for life in &story.items {
        lines.push(format!("{}, in {pauses}", life.id));
        for version in &life.steps {
            lines.push(format!("{}  {}", when(version.at), describe(version)));
            let others = version.other_texts.iter();
            lines.extend(others.map(|text| format!("    {}", one_line(text))));
        }
    }
    lines.join("\n")
}

struct LogEntry {
    time: Option<Time>,
    /// A title, and indented lines below it.
    text: String,
}

fn pause_entry(pause: &LoggedPause) -> LogEntry {
    let mut title = vec![when(pause.paused_at)];
    if let Some(branch) = &pause.branch {
        title.push(branch.clone());
    }
    if let Some(note) = &pause.session_note {
        title.push(one_line(note));
    }
    let mut lines = vec![title.join(" · "), pause.file.clone()];
    for version in &pause.opened {
        lines.push(format!("+ {}  {}", version.id, describe(version)));
    }
    for version in &pause.closed {
        lines.push(format!("- {}  {}", version.id, describe(version)));
    }
    LogEntry {
        time: pause.paused_at,
        text: lines.join("\n  "),
    }
}

/// The draft's Markdown, with its heading as the title.
fn draft_entry(draft: &Draft) -> LogEntry {
    let markdown = draft::to_markdown(draft);
    let compact = markdown.trim_start_matches("## ").replace("\n\n", "\n");
    LogEntry {
        time: Some(draft.at.whole_seconds()),
        text: compact.trim_end().replace('\n', "\n  "),
    }
}

fn describe(version: &ItemVersion) -> String {
    let status = one_line(version.status.name());
    let text = match &version.detail {
        Some(detail) => one_line(&format!("{} ({detail})", version.item)),
        None => one_line(&version.item),
    };
    format!("{status:<STATUS_WIDTH$}  {text}")
}

fn when(time: Option<Time>) -> String {
    match time {
        Some(time) => time.format("%Y-%m-%d %H:%M UTC"),
        None => "(time unknown)".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::handoff::{Handoff, Status};
    use crate::report::story::Life;

    fn story() -> Story {
        let opened = ItemVersion {
            other_texts: Vec::new(),
            id: "abcd".into(),
            at: None,
            status: Status::Next,
            item: "Fix\nit".into(),
            detail: None,
        };
        let dropped = ItemVersion {
            at: Time::parse("2026-03-05"),
            status: Status::Dropped,
            detail: Some("not needed".into()),
            ..opened.clone()
        };
        let pause = |day, opened, closed| LoggedPause {
            file: format!("{day}.md"),
            paused_at: Time::parse(&format!("2026-03-{day}")),
            session_note: None,
            branch: Some("main".into()),
            opened,
            closed,
            page: String::new(),
            handoff: Handoff::default(),
        };
        Story {
            version: 1,
            pauses: vec![
                pause("04", vec![opened.clone()], Vec::new()),
                pause("05", Vec::new(), vec![dropped.clone()]),
            ],
            items: vec![Life {
                key: "k1".into(),
                id: "abcd".into(),
                steps: vec![opened, dropped],
            }],
            drafts: Vec::new(),
            warnings: Vec::new(),
        }
    }

    #[test]
    fn the_history_starts_with_the_newest_pause() {
        let expected = [
            "2026-03-05 00:00 UTC · main",
            "  05.md",
            "  - abcd  dropped      Fix it (not needed)",
            "",
            "2026-03-04 00:00 UTC · main",
            "  04.md",
            "  + abcd  next         Fix it",
        ];
        assert_eq!(history(&story(), 9), expected.join("\n"));
        assert_eq!(history(&story(), 1), expected[..3].join("\n"));
    }

    #[test]
    fn a_life_starts_with_its_oldest_version() {
        let expected = [
            "abcd, in 2 pauses",
            "(time unknown)  next         Fix it",
            "2026-03-05 00:00 UTC  dropped      Fix it (not needed)",
        ];
        assert_eq!(lives(&story()), expected.join("\n"));
    }
}
