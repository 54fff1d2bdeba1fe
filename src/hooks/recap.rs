//! What a session did, boiled down from its transcript to a bounded size, with secrets masked.

use super::command_line::only_runs_gsd;
use crate::agents::Payload;
use crate::agents::transcript::{self, Happening, ToolEnding, ToolRun, ToolSubject};
use crate::base::error::Result;
use crate::base::text;
use crate::base::time::Time;
use crate::formats::secrets;
use std::collections::VecDeque;

// Together about 50,000 tokens, which any small model can take.
const MAX_STORY_BYTES: usize = 150_000;
const MAX_REQUESTS_BYTES: usize = 40_000;
const MAX_LISTED: usize = 100;

// How many characters are kept of each kind of text.
const SUMMARY_CHARS: usize = 6_000;
const REQUEST_CHARS: usize = 2_000;
const REPLY_CHARS: usize = 1_500;
const OUTPUT_CHARS: usize = 300;
pub(super) const SUBJECT_CHARS: usize = 200;
pub(super) const COMMIT_CHARS: usize = 100;

/// Masking comes before cutting, on this much more, so that a cut cannot hide a secret's shape.
const MASK_MARGIN_BYTES: usize = 400;
const MAX_CHAR_BYTES: usize = 4;

/// What stands before the number of an issue or a pull request.
const ISSUE_MARKS: [&str; 4] = ["#", "/issues/", "/pull/", "/merge_requests/"];
const MAX_ISSUE_DIGITS: usize = 5;

#[derive(Default)]
pub(super) struct Recap {
    pub requests: VecDeque<String>,
    /// The latest of what was said and done, one entry each.
    pub story: VecDeque<String>,
    story_bytes: usize,
    /// Earlier entries of the story were left out.
    pub is_cut: bool,
    pub edited: Vec<String>,
    /// Commands that failed and did not succeed later.
    pub failed: Vec<FailedCommand>,
    pub commits: Vec<String>,
    pub issues: Vec<String>,
    pub jobs: Vec<OpenTask>,
    pub todos: Vec<OpenTask>,
    /// When the user last asked for something or a tool last ran.
    /// `None` if nothing has happened since the session paused.
    pub last_activity: Option<Time>,
}

pub(super) struct FailedCommand {
    /// Whole and unmasked, so only for telling when it runs again.
    command: String,
    exit_code: u32,
}

impl FailedCommand {
    pub fn describe(&self) -> String {
        let command = excerpt(&self.command, SUBJECT_CHARS);
        format!("{command} (exit {})", self.exit_code)
    }
}

/// A job or a todo.
pub(super) struct OpenTask {
    /// The agent's id for it, by which it is closed.
    id: Option<String>,
    pub text: String,
}

impl OpenTask {
    fn new(id: Option<String>, text: &str) -> Self {
        let text = excerpt(text, SUBJECT_CHARS);
        Self { id, text }
    }
}

/// The start of a text as one line, with secrets masked.
pub(super) fn excerpt(text: &str, max_chars: usize) -> String {
    let end = text.floor_char_boundary(max_chars * MAX_CHAR_BYTES + MASK_MARGIN_BYTES);
    text::shorten(&secrets::mask_transcript(&text[..end]), max_chars)
}

impl Recap {
    /// Empty when the agent has written no transcript yet.
    pub fn of(payload: &Payload, now: Time) -> Result<Self> {
        let mut recap = Self::default();
        if let Some(path) = payload.transcript() {
            transcript::read(path, |happening, time| {
                recap.take(happening, time.unwrap_or(now));
            })?;
        }
        Ok(recap)
    }

    fn take(&mut self, happening: Happening, time: Time) {
        match happening {
            Happening::Request(text) => self.take_request(&text, time),
            Happening::Said(text) if text.trim().is_empty() => {}
            Happening::Said(text) => self.tell(format!("AGENT: {}", excerpt(&text, REPLY_CHARS))),
            Happening::Summarised(text) => {
                self.tell(format!("EARLIER: {}", excerpt(&text, SUMMARY_CHARS)));
            }
            Happening::ToolRan(run) => self.take_run(run, time),
            Happening::FileEdited(path) => {
                move_to_end(&mut self.edited, excerpt(&path, SUBJECT_CHARS));
            }
            Happening::Committed { id, subject } => {
                let commit = excerpt(&format!("{id} {subject}"), COMMIT_CHARS);
                move_to_end(&mut self.commits, commit);
            }
            Happening::JobStarted { id, command } => {
                self.jobs.push(OpenTask::new(Some(id), &command));
            }
            Happening::JobEnded { id } => close(&mut self.jobs, &id),
            Happening::TodosListed(texts) => {
                self.todos = texts.iter().map(|text| OpenTask::new(None, text)).collect();
            }
            Happening::TodoAdded { id, text } => self.todos.push(OpenTask::new(Some(id), &text)),
            Happening::TodoClosed { id } => close(&mut self.todos, &id),
        }
    }

    /// Adds an entry to the story, and drops the oldest ones that no longer fit.
    fn tell(&mut self, entry: String) {
        self.story_bytes += entry.len();
        self.story.push_back(entry);
        while self.story_bytes > MAX_STORY_BYTES
            && let Some(oldest) = self.story.pop_front()
        {
            self.story_bytes -= oldest.len();
            self.is_cut = true;
        }
    }

    fn take_request(&mut self, text: &str, time: Time) {
        let request = excerpt(text, REQUEST_CHARS);
        self.note_issues(&request);
        self.tell(format!("USER: {request}"));
        self.requests.push_back(request);
        // The first request usually says what the session is for, so it outlives the middle ones.
        while self.requests.iter().map(String::len).sum::<usize>() > MAX_REQUESTS_BYTES {
            self.requests.remove(1);
        }
        self.last_activity = Some(time);
    }

    fn take_run(&mut self, run: ToolRun, time: Time) {
        let subject = excerpt(run.subject.text(), SUBJECT_CHARS);
        let output = excerpt(&run.output, OUTPUT_CHARS);
        let mark = match run.ending {
            ToolEnding::Succeeded => "",
            ToolEnding::Exited(_) | ToolEnding::Errored => "FAILED: ",
        };
        self.tell(format!("TOOL {}: {subject} → {mark}{output}", run.tool));
        if run.ending == ToolEnding::Errored {
            return;
        }
        let ToolSubject::ShellCommand(command) = run.subject else {
            self.last_activity = Some(time);
            return;
        };
        if !only_runs_gsd(&command) {
            self.last_activity = Some(time);
        } else if run.ending == ToolEnding::Succeeded && is_pause(&command) {
            self.last_activity = None;
        }
        self.note_issues(&subject);
        self.note_ending(command, run.ending);
    }

    /// Only a command's last run counts.
    fn note_ending(&mut self, command: String, ending: ToolEnding) {
        self.failed
            .retain(|failed| !text::has_same_words(&failed.command, &command));
        if let ToolEnding::Exited(exit_code) = ending {
            push_bounded(&mut self.failed, FailedCommand { command, exit_code });
        }
    }

    fn note_issues(&mut self, text: &str) {
        for word in text.split_whitespace() {
            let word = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '#');
            if names_an_issue(word) {
                move_to_end(&mut self.issues, word.to_owned());
            }
        }
    }
}

fn is_pause(gsd_command: &str) -> bool {
    gsd_command.contains(" pause") && !gsd_command.contains("--dry-run")
}

/// `#12`, `owner/repo#12`, and links to issues and pull requests.
fn names_an_issue(word: &str) -> bool {
    let before_number = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = word.len() - before_number.len();
    (1..=MAX_ISSUE_DIGITS).contains(&digits)
        && ISSUE_MARKS.iter().any(|mark| before_number.ends_with(mark))
}

fn close(tasks: &mut Vec<OpenTask>, id: &str) {
    tasks.retain(|task| task.id.as_deref() != Some(id));
}

fn move_to_end(list: &mut Vec<String>, entry: String) {
    list.retain(|known| *known != entry);
    push_bounded(list, entry);
}

fn push_bounded<T>(list: &mut Vec<T>, entry: T) {
    list.push(entry);
    list.drain(..list.len().saturating_sub(MAX_LISTED));
}

#[cfg(test)]
mod tests {
    use super::*;
    use ToolEnding::{Errored, Exited, Succeeded};

    /// One command runs each second, from 0.
    fn after(commands: &[(&str, ToolEnding)]) -> Recap {
        let mut recap = Recap::default();
        for (second, (command, ending)) in (0..).zip(commands) {
            let run = ToolRun {
                tool: "shell".into(),
                subject: ToolSubject::ShellCommand(command.to_string()),
                output: String::new(),
                ending: *ending,
            };
            recap.take(Happening::ToolRan(run), Time::from_seconds(second));
        }
        recap
    }

    #[test]
    fn a_failure_stands_until_the_same_command_runs_again() {
        let recap = after(&[
            ("make lint", Exited(1)),
            ("make test", Exited(1)),
            ("make test", Exited(2)),
            ("make test", Errored),
            ("make  lint", Succeeded),
        ]);
        let failed: Vec<String> = recap.failed.iter().map(FailedCommand::describe).collect();
        assert_eq!(failed, ["make test (exit 2)"]);
    }

    #[test]
    fn commands_that_differ_only_past_the_shown_part_are_not_the_same() {
        let start = "word ".repeat(SUBJECT_CHARS);
        let recap = after(&[
            (&format!("{start} a"), Exited(1)),
            (&format!("{start} b"), Succeeded),
        ]);
        assert_eq!(recap.failed.len(), 1);
    }

    #[test]
    fn only_a_real_pause_ends_the_activity() {
        let last_activity = |pause| after(&[("make", Succeeded), pause]).last_activity;
        let at_make = Some(Time::from_seconds(0));
        assert_eq!(last_activity(("gsd pause", Succeeded)), None);
        assert_eq!(last_activity(("gsd pause", Exited(2))), at_make);
        assert_eq!(last_activity(("gsd pause --dry-run", Succeeded)), at_make);
    }

    #[test]
    fn an_issue_is_a_short_number_after_a_mark() {
        let mut recap = Recap::default();
        recap.note_issues("See (#12), a/b/pull/3 and #12. Not #123456, # or 7");
        assert_eq!(recap.issues, ["a/b/pull/3", "#12"]);
    }
}
