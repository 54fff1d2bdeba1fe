//! `gsd log`.

use super::console::Console;
use super::{Answer, Output};
use crate::base::error::Result;
use crate::base::text::one_line;
use crate::base::time::Time;
use crate::ops::log::{Pause, Step, Story};
use crate::project::Project;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Tell this item's story
    id: Option<String>,
    /// Show only the newest N entries
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    output: Output,
}

fn when(time: Option<Time>) -> String {
    time.map_or("(time unknown)".into(), |time| {
        time.format("%Y-%m-%d %H:%M UTC")
    })
}

fn step_line(step: &Step) -> String {
    let detail = step
        .detail
        .as_ref()
        .map(|detail| format!(" ({detail})"))
        .unwrap_or_default();
    format!(
        "{:<11}  {}",
        one_line(step.status.name()),
        one_line(&format!("{}{detail}", step.item))
    )
}

fn pause_entry(pause: &Pause) -> String {
    let title = [
        Some(when(pause.paused_at)),
        pause.branch.clone(),
        pause.session_note.as_deref().map(one_line),
    ];
    let changes = [("+", &pause.opened), ("-", &pause.closed)]
        .into_iter()
        .flat_map(|(sign, steps)| {
            steps
                .iter()
                .map(move |step| format!("  {sign} {}  {}\n", step.id, step_line(step)))
        });
    format!(
        "{}\n  {}\n{}",
        title.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        pause.file,
        changes.collect::<String>()
    )
}

pub(super) fn run(args: &Args, project: &Project, console: &Console) -> Result<Answer> {
    let mut story = Story::read(project)?;
    console.warn(&story.warnings);
    if let Some(typed) = &args.id {
        let ids: Vec<&str> = story.items.iter().map(|life| life.id.as_str()).collect();
        let life = story
            .items
            .swap_remove(crate::base::ids::find_id(&ids, typed)?);
        story
            .pauses
            .retain(|pause| pause.handoff.item(&life.id).is_some());
        let lines: Vec<String> = life
            .steps
            .iter()
            .map(|step| format!("{}  {}", when(step.at), step_line(step)))
            .collect();
        let text = format!(
            "{}, in {}\n{}",
            life.id,
            crate::base::text::count(story.pauses.len(), "pause"),
            lines.join("\n")
        );
        (story.items, story.drafts) = (vec![life], Vec::new());
        return if args.output.is_json() {
            console.json(&story)
        } else {
            console.line(&text)
        };
    }
    let limit = args.limit.unwrap_or(usize::MAX);
    story
        .pauses
        .drain(..story.pauses.len().saturating_sub(limit));
    if args.output.is_json() {
        return console.json(&story);
    }
    let drafts = story.drafts.iter().map(|draft| {
        (
            Some(draft.at.whole_seconds()),
            crate::render::draft::to_markdown(draft)
                .trim_start_matches("## ")
                .replace("\n\n", "\n")
                .replace('\n', "\n  ")
                .trim_end()
                .to_owned()
                + "\n",
        )
    });
    let mut entries: Vec<(Option<Time>, String)> = drafts
        .chain(
            story
                .pauses
                .iter()
                .map(|pause| (pause.paused_at, pause_entry(pause))),
        )
        .collect();
    entries.sort_by_key(|(at, _)| *at);
    let newest_first: Vec<String> = entries
        .into_iter()
        .rev()
        .take(limit)
        .map(|(_, entry)| entry)
        .collect();
    console.line(
        if newest_first.is_empty() {
            "No pause has been made yet.".into()
        } else {
            newest_first.join("\n")
        }
        .trim_end(),
    )
}
