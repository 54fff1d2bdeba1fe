//! No reader panics, whatever is cut out of its file or put into it.

use super::{any_text, seeds};
use crate::support::*;
use fastrand::Rng;
use serde_json::json;
use std::fs;

const PHASE: &str = "phases/134-validation";
const SECTIONS: &str = "
## Task Commits

1. **Task 1: A** - `abc123f`
- **Tasks:** 1 of 2

| Task | Result |
|---|---|
| 2 | TBD |

## Self-Check: PENDING
Task 2 (checkpoint) is pending, not approved.
";
const CONTINUE_HERE: &str = "\
---
phase: 134
---
<blockers>
- One
</blockers>
- DONE: x → verify: `y`
";
const UPSTREAM_JSON: &str =
    r#"{"phase": "134", "blockers": [{"description": "Two"}], "uncommitted_files": [" M a"]}"#;
const JOB: &str = r#"{"job_id": "1", "status": "running"}"#;
const SETTINGS: &str = "[check]\nphrases = [\"é\"]\n[auto]\nthreshold = \"75%\"\n";
const READERS: [&str; 6] = [
    "resume --all",
    "check --all",
    "pause --dry-run --from .planning/HANDOFF.md",
    "pause --dry-run --decision x",
    "hook session-end",
    "hook pre-tool-use",
];

fn with_a_file_of_every_kind() -> Sandbox {
    let repo = Sandbox::without_git();
    repo.copy_in(&source(".planning-example"), ".planning");
    let write = |path: &str, text: &str| repo.write(&format!(".planning/{path}"), text);
    let summary = repo.read(&format!(".planning/{PHASE}/134-01-SUMMARY.md")) + SECTIONS;
    write(&format!("{PHASE}/134-02-SUMMARY.md"), &summary);
    write(&format!("{PHASE}/deferred-items.md"), SECTIONS);
    write(&format!("{PHASE}/.continue-here.md"), CONTINUE_HERE);
    write("HANDOFF.json", UPSTREAM_JSON);
    write("async-jobs/a.json", JOB);
    write("gsd.toml", SETTINGS);
    let [call, result] = tool_call("1", "Bash", json!({"command": "x #1"}), "Exit code 1");
    write("session.jsonl", &format!("{call}\n{result}\n"));
    repo
}

/// Replaces a few stretches with random text, and one time in five cuts the end off.
fn damaged(original: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..random.usize(..12) {
        let start = random.usize(..=bytes.len());
        let length = random.choice([0, 0, 1, 5, 60]).unwrap();
        let end = bytes.len().min(start + length);
        bytes.splice(start..end, any_text(random).bytes());
    }
    if random.u8(..5) == 0 {
        bytes.truncate(random.usize(..=bytes.len()));
    }
    bytes
}

#[test]
fn no_reader_panics_on_damaged_text() {
    let repo = with_a_file_of_every_kind();
    let mut originals = Vec::new();
    for file in repo.files_in(".planning") {
        let content = fs::read(&file).unwrap();
        originals.push((file, content));
    }
    let transcript = repo.path(".planning/session.jsonl");
    let payload = json!({"session_id": "a", "transcript_path": transcript}).to_string();

    for seed in seeds(80) {
        let mut random = Rng::with_seed(seed);
        for (file, content) in &originals {
            fs::write(file, damaged(content, &mut random)).unwrap();
        }
        for line in READERS {
            let run = repo.run_with(&format!("COLUMNS=50 gsd {line}"), &payload);
            assert!((0..=2).contains(&run.code), "seed {seed}, {line}\n{run}");
        }
    }
    // A hook hides its panic from the agent, and logs it for the doctor.
    repo.run("gsd doctor").omits("a bug in gsd");
}
