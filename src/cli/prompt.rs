//! Questions to the person at the terminal.

use crate::base::error::{Error, Result};
use crate::base::text;
use dialoguer::console::Term;
use dialoguer::{Confirm, Input, MultiSelect};
use std::io::{self, IsTerminal};

/// What shells report after Ctrl-C: 128 plus the number of SIGINT.
const EXIT_INTERRUPTED: i32 = 130;

/// Whether a person can answer: questions go to stderr, and answers come from stdin.
pub(super) fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub(super) fn confirm(question: &str) -> Result<bool> {
    ask(|| {
        Confirm::new()
            .with_prompt(text::printable(question))
            .default(false)
            .interact()
    })
}

/// `None` for an empty line.
pub(super) fn line(question: &str) -> Result<Option<String>> {
    let typed = ask(|| {
        Input::new()
            .with_prompt(question)
            .allow_empty(true)
            .interact_text()
    })?;
    Ok(text::unless_blank(typed))
}

/// Asks again and again, until an empty line.
pub(super) fn lines(question: &str) -> Result<Vec<String>> {
    let mut answers = Vec::new();
    while let Some(answer) = line(question)? {
        answers.push(answer);
    }
    Ok(answers)
}

/// `None` for an empty line.
pub(super) fn number(question: &str) -> Result<Option<u32>> {
    let check = |typed: &String| {
        if typed.trim().is_empty() || typed.trim().parse::<u32>().is_ok() {
            Ok(())
        } else {
            Err("digits only, or leave it empty")
        }
    };
    let input = Input::new()
        .with_prompt(question)
        .allow_empty(true)
        .validate_with(check);
    let typed: String = ask(|| input.interact_text())?;
    Ok(typed.trim().parse().ok())
}

/// The indexes of the choices that were marked.
pub(super) fn pick(question: &str, choices: Vec<String>) -> Result<Vec<usize>> {
    let marked = ask(|| {
        MultiSelect::new()
            .with_prompt(question)
            .items(choices)
            .interact_opt()
    })?;
    Ok(marked.unwrap_or_default())
}

/// A prompt hides the cursor, which must come back however the prompt ends.
fn ask<T>(prompt: impl FnOnce() -> dialoguer::Result<T>) -> Result<T> {
    // This fails from the second question on, when the handler is already set.
    let _ = ctrlc::set_handler(|| {
        let _ = Term::stderr().show_cursor();
        std::process::exit(EXIT_INTERRUPTED);
    });
    prompt().map_err(|cause| {
        let _ = Term::stderr().show_cursor();
        let dialoguer::Error::IO(cause) = cause;
        if cause.kind() == io::ErrorKind::Interrupted {
            std::process::exit(EXIT_INTERRUPTED);
        }
        Error::refused(format!(
            "the question went unanswered, so nothing was changed: {cause}"
        ))
    })
}
