//! What a session did, boiled down from its transcript to a bounded size, with secrets masked.

use crate::agents::Payload;
use crate::agents::transcript::{self, Happening, ToolRun};
use crate::base::error::Result;
use crate::base::process;
use crate::base::text::shorten;
use crate::base::time::Time;
use crate::formats::secrets;
use std::collections::VecDeque;

/// Together about 50,000 tokens, which any small model can take.
const STORY_BYTES: usize = 150_000;
const REQUESTS_BYTES: usize = 40_000;
const MAX_LISTED: usize = 100;
/// Masking comes before cutting, on this much more, so that a cut cannot hide a secret's shape.
const MASK_MARGIN: usize = 400;

#[derive(Default)]
pub(crate) struct Digest {
    pub requests: VecDeque<String>,
    /// The latest of what was said and done, one entry each.
    pub story: VecDeque<String>,
    /// Earlier entries were left out.
    pub is_cut: bool,
    pub edited: Vec<String>,
    /// Commands that failed and did not succeed later.
    pub failed: Vec<String>,
    pub commits: Vec<String>,
    pub issues: Vec<String>,
    /// Each as its id and text.
    pub jobs: Vec<(String, String)>,
    pub todos: Vec<(String, String)>,
    /// When the user last asked for something or a tool last ran, since the session's own last pause.
    pub last_activity: Option<Time>,
    story_bytes: usize,
}

fn safe(text: &str, limit: usize) -> String {
    shorten(
        &secrets::mask_transcript(&text[..text.floor_char_boundary(limit * 4 + MASK_MARGIN)]),
        limit,
    )
}

fn remember(list: &mut Vec<String>, entry: String) {
    list.retain(|known| *known != entry);
    list.push(entry);
    list.drain(..list.len().saturating_sub(MAX_LISTED));
}

/// Whether a shell command does nothing but run `gsd`.
pub(crate) fn is_gsd_command(command: &str) -> bool {
    let line = command.trim_start().lines().next().unwrap_or_default();
    let line = line
        .strip_prefix("cd ")
        .and_then(|rest| rest.split_once("&&"))
        .map_or(line, |(_, rest)| rest);
    let words =
        shlex::split(line).unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect());
    let is_joint =
        |word: &String| !word.contains(' ') && (word.contains([';', '|']) || word.contains("&&"));
    let runs_gsd = words
        .first()
        .is_some_and(|program| process::is_gsd(program));
    runs_gsd && !words.iter().any(is_joint)
}

impl Digest {
    /// Empty when the agent has written no transcript yet.
    pub fn of(payload: &Payload, now: Time) -> Result<Self> {
        let mut digest = Self::default();
        payload.transcript().map_or(Ok(()), |path| {
            transcript::read(path, now, |happening, at| digest.take(happening, at))
        })?;
        Ok(digest)
    }

    fn take(&mut self, happening: Happening, at: Time) {
        match happening {
            Happening::Request(text) => self.take_request(safe(&text, 2_000), at),
            Happening::Reply(text) if text.trim().is_empty() => {}
            Happening::Reply(text) => self.tell(format!("AGENT: {}", safe(&text, 1_500))),
            Happening::Summary(text) => self.tell(format!("EARLIER: {}", safe(&text, 6_000))),
            Happening::Tool(run) => self.take_run(&run, at),
            Happening::JobEnded(ended) => self.jobs.retain(|(id, _)| *id != ended),
        }
    }

    fn tell(&mut self, entry: String) {
        self.story_bytes += entry.len();
        self.story.push_back(entry);
        while self.story_bytes > STORY_BYTES
            && let Some(oldest) = self.story.pop_front()
        {
            (self.story_bytes, self.is_cut) = (self.story_bytes - oldest.len(), true);
        }
    }

    fn take_request(&mut self, request: String, at: Time) {
        self.note_issues(&request);
        self.tell(format!("USER: {request}"));
        self.requests.push_back(request);
        // The first request usually says what the session is for, so it outlives the middle ones.
        while self.requests.iter().map(String::len).sum::<usize>() > REQUESTS_BYTES {
            self.requests.remove(1);
        }
        self.last_activity = Some(at);
    }

    fn take_run(&mut self, run: &ToolRun, at: Time) {
        let ToolRun {
            tool,
            input,
            output,
            exit_code,
            failed,
            ..
        } = run;
        let keys = [
            "command",
            "file_path",
            "notebook_path",
            "pattern",
            "subject",
            "description",
        ];
        let subject = safe(
            keys.into_iter()
                .find_map(|key| input[key].as_str())
                .unwrap_or_default(),
            200,
        );
        self.tell(format!(
            "TOOL {tool}: {subject} → {}{}",
            if *failed { "FAILED: " } else { "" },
            safe(output, 300)
        ));
        match input["command"]
            .as_str()
            .filter(|command| is_gsd_command(command))
        {
            Some(command)
                if !failed && command.contains(" pause") && !command.contains("--dry-run") =>
            {
                self.last_activity = None
            }
            None if !failed || exit_code.is_some() => self.last_activity = Some(at),
            _ => {}
        }
        if input["command"].is_string() && (!failed || exit_code.is_some()) {
            self.failed.retain(|known| {
                known
                    .rsplit_once(" (exit")
                    .is_none_or(|(command, _)| command != subject)
            });
            exit_code
                .iter()
                .for_each(|code| remember(&mut self.failed, format!("{subject} (exit {code})")));
            self.note_issues(&subject);
        }
        if !failed {
            self.take_effects(run, subject);
        }
    }

    fn take_effects(
        &mut self,
        ToolRun {
            tool,
            input,
            output,
            detail,
            ..
        }: &ToolRun,
        subject: String,
    ) {
        let field = |key: &str| input[key].as_str();
        self.jobs.extend(
            detail["backgroundTaskId"]
                .as_str()
                .map(|id| (id.to_owned(), subject.clone())),
        );
        if let Some(sha) = detail["gitOperation"]["commit"]["sha"].as_str() {
            let title = output
                .lines()
                .find_map(|line| line.split_once(&format!("{sha}] ")))
                .map_or("", |(_, title)| title);
            remember(&mut self.commits, safe(&format!("{sha} {title}"), 100));
        }
        match tool.as_str() {
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" | "write_file" | "replace" => {
                remember(&mut self.edited, subject)
            }
            "TodoWrite" => {
                let open = input["todos"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter(|todo| todo["status"] != "completed");
                self.todos = open
                    .map(|todo| {
                        (
                            String::new(),
                            safe(todo["content"].as_str().unwrap_or_default(), 200),
                        )
                    })
                    .collect();
            }
            "TaskCreate" => self.todos.push((
                detail["task"]["id"].as_str().unwrap_or_default().to_owned(),
                subject,
            )),
            "TaskUpdate" if matches!(field("status"), Some("completed" | "deleted")) => self
                .todos
                .retain(|(id, _)| Some(id.as_str()) != field("taskId")),
            "TaskStop" | "KillShell" => self
                .jobs
                .retain(|(id, _)| Some(id.as_str()) != field("task_id").or(field("shell_id"))),
            _ => {}
        }
    }

    /// `#12`, `owner/repo#12`, and links to issues and pull requests.
    fn note_issues(&mut self, text: &str) {
        for word in text
            .split_whitespace()
            .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '#'))
        {
            let before = word.trim_end_matches(|c: char| c.is_ascii_digit());
            let is_numbered = (1..6).contains(&(word.len() - before.len()));
            if is_numbered
                && ["#", "/issues/", "/pull/", "/merge_requests/"]
                    .iter()
                    .any(|joint| before.ends_with(joint))
            {
                remember(&mut self.issues, word.to_owned());
            }
        }
    }
}
