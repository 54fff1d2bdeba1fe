//! The questions of `gsd pause` in a terminal. Nothing is written or locked until all are answered.

use super::console::Console;
use super::prompt;
use crate::base::error::Result;
use crate::base::text;
use crate::handoff::body::Topic;
use crate::handoff::{Item, Patch, PauseInput, Status, fields};
use crate::ops::pause::Outstanding;
use crate::render;

pub(super) fn ask(outstanding: &Outstanding, console: &Console) -> Result<PauseInput> {
    let mut items = finished_items(&outstanding.open_items)?;
    console.say("One entry a line; an empty line goes on to the next question.");
    let note = prompt::line("Where do things stand")?;

    while let Some(text) = prompt::line("Blocking")? {
        let needs_person = prompt::confirm("Does it need a person?")?;
        items.push(Patch::new(Status::Blocking, text).with(fields::HUMAN, Some(needs_person)));
    }
    if !outstanding.unclaimed_paths.is_empty() {
        console.say(&format!(
            "Uncommitted: {}",
            text::some_of(&outstanding.unclaimed_paths, 8)
        ));
        if let Some(text) = prompt::line("What are these changes")? {
            items.push(Patch::new(Status::Uncommitted, text));
        }
    }
    for text in prompt::lines("Next")? {
        items.push(Patch::new(Status::Next, text));
    }
    for text in prompt::lines("Deferred")? {
        items.push(Patch::new(Status::Deferred, text));
    }
    while let Some(text) = prompt::line("Still running")? {
        let pid = prompt::number("Its pid")?;
        items.push(Patch {
            pid,
            ..Patch::new(Status::Background, text)
        });
    }
    let prose = vec![
        (Topic::Decisions, prompt::lines("Decided")?),
        (Topic::Tried, prompt::lines("Tried and failed")?),
    ];
    Ok(PauseInput { note, items, prose })
}

fn finished_items(open: &[Item]) -> Result<Vec<Patch>> {
    if open.is_empty() {
        return Ok(Vec::new());
    }
    let choices = open
        .iter()
        .map(|item| text::shorten(&render::items::line(item), 70))
        .collect();
    let done = prompt::pick(
        "Which open items are done? (space marks, enter goes on)",
        choices,
    )?;
    Ok(done
        .into_iter()
        .map(|index| Patch::status_of(&open[index].id, Status::Done))
        .collect())
}
