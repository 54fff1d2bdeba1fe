//! The questions of `gsd pause` in a terminal. Nothing is written or locked until all are answered.

use super::console::{self, Console, prompt_error};
use crate::base::error::Result;
use crate::base::text;
use crate::handoff::body::Topic;
use crate::handoff::input::PauseInput;
use crate::handoff::{Item, Patch, Status};
use crate::project::Project;
use dialoguer::{Input, MultiSelect};

fn answer(question: &str) -> Result<Option<String>> {
    let typed: String = Input::new()
        .with_prompt(question)
        .allow_empty(true)
        .interact_text()
        .map_err(prompt_error)?;
    Ok(Some(typed).filter(|text| !text.trim().is_empty()))
}

fn answers(question: &str) -> Result<Vec<String>> {
    std::iter::from_fn(|| answer(question).transpose()).collect()
}

pub(super) fn ask(project: &Project, console: &Console) -> Result<PauseInput> {
    console::restore_cursor_on_interrupt();
    let handoff = crate::memory::load::load(project)?.handoff;
    let mut input = PauseInput::default();
    let open: Vec<&Item> = handoff.open_items().collect();
    if !open.is_empty() {
        let labels = open
            .iter()
            .map(|item| text::shorten(&super::items::describe(item), 70));
        let picker = MultiSelect::new()
            .with_prompt("Which open items are done? (space marks, enter goes on)")
            .items(labels);
        let done = picker
            .interact_opt()
            .map_err(prompt_error)?
            .unwrap_or_default();
        input.items.extend(done.into_iter().map(|at| Patch {
            id: Some(open[at].id.clone()),
            status: Some(Status::Done),
            ..Patch::default()
        }));
    }
    console.say("One entry a line; an empty line goes on to the next question.");
    input.note = answer("Where do things stand")?;
    while let Some(text) = answer("Blocking")? {
        input.items.push(Patch {
            human: Some(console::confirm("Does it need a person?")?),
            ..Patch::new(Status::Blocking, text)
        });
    }
    let loose = crate::facts::work::uncovered(&handoff, &project.dirty().unwrap_or_default());
    if !loose.is_empty() {
        console.say(&format!("Uncommitted: {}", text::some_of(&loose, 8)));
        input.items.extend(
            answer("What are these changes")?.map(|text| Patch::new(Status::Uncommitted, text)),
        );
    }
    for (status, question) in [(Status::Next, "Next"), (Status::Deferred, "Deferred")] {
        input.items.extend(
            answers(question)?
                .into_iter()
                .map(|text| Patch::new(status.clone(), text)),
        );
    }
    while let Some(text) = answer("Still running")? {
        let is_pid = |typed: &String| {
            if typed.trim().is_empty() || typed.trim().parse::<u32>().is_ok() {
                Ok(())
            } else {
                Err("digits only, or leave it empty")
            }
        };
        let pid: String = Input::new()
            .with_prompt("Its pid")
            .allow_empty(true)
            .validate_with(is_pid)
            .interact_text()
            .map_err(prompt_error)?;
        input.items.push(Patch {
            pid: pid.trim().parse().ok(),
            ..Patch::new(Status::Background, text)
        });
    }
    input.prose = vec![
        (Topic::Decisions, answers("Decided")?),
        (Topic::Tried, answers("Tried and failed")?),
    ];
    Ok(input)
}
