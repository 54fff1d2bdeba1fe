//! Each agent's transcript gives a draft and a context size.
//!
//! The samples in `tests/fixtures/transcripts` tell one story in three formats. The user asks for
//! a rounding fix; `make lint` fails and later passes; `make test` fails with code 2.

use super::*;
use serde_json::Value;

const SESSION: &str = "sample";
const REQUEST: &str = "Round the invoice totals to whole cents, see #41";

struct Sample {
    agent: &'static str,
    file: &'static str,
}

const CLAUDE_CODE: Sample = Sample {
    agent: "claude",
    file: "claude-code.jsonl",
};
const CODEX: Sample = Sample {
    agent: "codex",
    file: "codex.jsonl",
};
const GEMINI_CLI: Sample = Sample {
    agent: "gemini",
    file: "gemini-cli.jsonl",
};

impl Sample {
    /// A project with these settings, in which the sample is the session's transcript.
    fn project(&self, settings: &str) -> Sandbox {
        let repo = Sandbox::new();
        repo.commit_file(".planning/gsd.toml", settings, "Settings");
        let path = source("tests/fixtures/transcripts").join(self.file);
        let root = repo.root.to_str().unwrap().replace('\\', "/");
        let sample = std::fs::read_to_string(path).unwrap();
        std::fs::write(repo.transcript(SESSION), sample.replace("/project", &root)).unwrap();
        repo
    }

    fn hook(&self, repo: &Sandbox, event: &str) -> Run {
        let line = format!("{event} --agent {}", self.agent);
        repo.hook(&line, SESSION, json!({}))
    }

    fn draft(&self) -> Value {
        let repo = self.project("");
        self.hook(&repo, "session-end").printed_nothing();
        repo.resume()["drafts"][0].clone()
    }

    /// The answer to the next tool call, under this threshold.
    fn next_call(&self, threshold: &str) -> Run {
        let repo = self.project(&format!("auto.threshold = {threshold}\n"));
        self.hook(&repo, "pre-tool-use")
    }
}

#[track_caller]
fn assert_tells_the_story(draft: &Value) {
    assert_eq!(draft["last_request"], REQUEST);
    assert_eq!(draft["issues"], json!(["#41"]));
    assert_eq!(draft["failed_commands"], json!(["make test (exit 2)"]));
}

#[test]
fn claude_code_gives_a_draft() {
    let draft = CLAUDE_CODE.draft();
    assert_tells_the_story(&draft);
    assert_eq!(draft["edited"], json!(["src/invoice.py"]));
    assert_eq!(draft["open_todos"], json!(["Cover negative totals"]));
    assert_eq!(draft["running_jobs"], json!(["make serve"]));
    assert_eq!(draft["commits"], json!(["5e1f0c2 Round the totals"]));
}

#[test]
fn codex_gives_a_draft() {
    assert_tells_the_story(&CODEX.draft());
}

#[test]
fn gemini_cli_gives_a_draft() {
    let draft = GEMINI_CLI.draft();
    assert_tells_the_story(&draft);
    assert_eq!(draft["edited"], json!(["src/invoice.py"]));
}

/// The last real reply has 1,000 fresh, 4,000 written, 116,000 cached and 2,000 output tokens.
#[test]
fn claude_code_gives_the_context_size() {
    CLAUDE_CODE.next_call("124000").printed_nothing();
    let output = &CLAUDE_CODE.next_call("122000").json()["hookSpecificOutput"];
    assert_eq!(output["permissionDecision"], "deny");
    let reason = output["permissionDecisionReason"].as_str().unwrap();
    assert_holds(reason, "about 123k tokens, past the threshold of 122k");
}

/// The last request has 132,000 input tokens, cached ones included, and 2,000 output tokens.
#[test]
fn codex_gives_the_context_size() {
    CODEX.next_call("135000").printed_nothing();
    let output = &CODEX.next_call("133000").json()["hookSpecificOutput"];
    assert_eq!(output["permissionDecision"], "deny");
    let reason = output["permissionDecisionReason"].as_str().unwrap();
    assert_holds(reason, "about 134k tokens, past the threshold of 133k");
}

#[test]
fn codex_gives_the_size_of_its_window() {
    CODEX
        .next_call("'50%'")
        .prints("past the threshold of 130k");
}

/// The last reply has 143,000 input tokens, cached ones included, and 2,000 output tokens.
#[test]
fn gemini_cli_gives_the_context_size() {
    GEMINI_CLI.next_call("146000").printed_nothing();
    let reply = GEMINI_CLI.next_call("144000").json();
    assert_eq!(reply["decision"], "deny");
    let reason = reply["reason"].as_str().unwrap();
    assert_holds(reason, "about 145k tokens, past the threshold of 144k");
}
