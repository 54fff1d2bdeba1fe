//! Kinds of sentence, each under a heading, in a SUMMARY that claims completion.

use crate::support::*;
use serde_json::{Value, json};

const TOP: &str = "---\nplan: 01\nstatus: complete\n---\n# Summary\n";

const ERRORS: &[(&str, &str)] = &[
    ("Results", "[To be filled in Task 2 — human checkpoint]"),
    ("Results", "Latency was [To be filled] ms."),
    ("Results", "**Outcome:** [pending]"),
    ("Results", "_To be filled after the benchmark._"),
    ("Results", "TBD"),
    ("Notes", "**Result:** TBD"),
    ("Accomplishments", "- [Most important outcome]"),
    (
        "Task Commits",
        "1. **Task 1: [task name]** - `9f8e7d6` (feat)",
    ),
    (
        "Files Created/Modified",
        "- `path/to/file.ts` - What it does",
    ),
    (
        "Task Commits",
        "1. **Task 1: Add the cache** - `abc123f` (feat)",
    ),
    (
        "Tasks",
        "| Task | Name | Commit |\n|---|---|---|\n| 1 | Cache | a1b2c3d |",
    ),
    ("Checks", "| Check | Result |\n|---|---|\n| Login | TBD |"),
    (
        "Checks",
        "| Check | Expected | Actual |\n|---|---|---|\n| Login | 200 | |",
    ),
    (
        "Verification",
        "| Check | Status |\n|---|---|\n| On the phone | ⏳ Pending |",
    ),
    ("Notes", "## Self-Check: FAILED"),
    ("Self-Check", "**PENDING**"),
    ("Performance", "- **Tasks:** 2 of 3"),
    (
        "Performance",
        "- **Tasks:** 3 (2 done, 1 human checkpoint pending)",
    ),
    (
        "Task Commits",
        "3. **Task 3: Human verification** - pending",
    ),
    (
        "Task Commits",
        "3. **Task 3: Check that the panel shows errors** — awaiting user",
    ),
    (
        "Task Commits",
        "3. **Task 3: Look at it** - CHECKPOINT (not yet run)",
    ),
    ("Tasks", "- Task 4: Deploy to staging — not started"),
    (
        "Tasks",
        "| # | Task | Status |\n|---|---|---|\n| 2 | Try it on a device | Awaiting user verification |",
    ),
    (
        "Notes",
        "Task 2 is a `checkpoint:human-verify` gate and is still\npending.",
    ),
    (
        "Notes",
        "Execution is paused awaiting browser verification at the checkpoint.",
    ),
    ("Notes", "Stopped at Task 3 (checkpoint:decision)."),
    (
        "Notes",
        "The work is merged pending the human checkpoint below.",
    ),
    ("Notes", "- Manual smoke test: pending a real device"),
    ("Notes", "- Visual verification: Pending user feedback"),
    ("Notes", "Human verification is outstanding."),
    (
        "Notes",
        "> **Note:** UAT has not been run, and sign-off is pending.",
    ),
    ("Notes", "### Awaiting Human Verification"),
    ("Notes", "### Checkpoint: human approval required"),
    ("Next Phase Readiness", "- Pending user approval"),
    (
        "Next Phase Readiness",
        "- Code complete, awaiting on-device confirmation",
    ),
    ("Human Verification", "**Status:** Pending"),
    (
        "Next Phase Readiness",
        "- The phase is done once the Task 3 checkpoint is approved",
    ),
    (
        "Next Phase Readiness",
        "- The human check (Task 3) still needs to be made",
    ),
    (
        "Tasks Completed",
        "| # | Name | Status |\n|---|---|---|\n| 3 | Try it in a browser | Pending |",
    ),
    (
        "Task Commits",
        "3. **Task 3: Verify the whole flow** - PENDING",
    ),
    (
        "Verification",
        "| Criterion | Status |\n|---|---|\n| Looks right | Pending human verification |",
    ),
    (
        "Results",
        "| Metric | Before | After |\n|---|---|---|\n| p95 | 20 | TBD |",
    ),
    ("Results", "- p95 latency: TBD"),
    (
        "Remaining Tasks",
        "- Task 3 (checkpoint:human-verify): try the installer",
    ),
];

const WARNINGS: &[(&str, &str)] = &[
    (
        "Task Commits",
        "**Plan metadata:** pending (after the checkpoint)",
    ),
    (
        "Task Commits",
        "**Plan metadata:** `lmn012o` (docs: complete plan)",
    ),
    (
        "Task Commits",
        "2. **Task 2: Write a human-readable report** - pending (this file)",
    ),
    ("Task Commits", "2. **Task 2: Add the cache** - [pending]"),
    ("Tasks", "| Task | Commit |\n|---|---|\n| 1 | TBD |"),
    ("Performance", "- **Duration:** [time]"),
    ("Performance", "- **Started:** 2026-03-04T10:xx:00Z"),
];

const NOTHING: &[(&str, &str)] = &[
    (
        "Known Stubs",
        "None. No placeholders or TBD markers remain.",
    ),
    ("Notes", "No checkpoints are pending."),
    ("Notes", "Task 3 was pending, and was approved on Monday."),
    ("Notes", "Human verification: pending → approved"),
    (
        "Notes",
        "Paused at the checkpoint after Task 1; the user approved it.",
    ),
    (
        "Task Commits",
        "2. **Task 2: Human-verify checkpoint** - approved by user",
    ),
    (
        "Task Commits",
        "2. **Task 2: Pending orders page** - `9f8e7d6` (feat)",
    ),
    (
        "Task Commits",
        "2. **Task 2: Show jobs awaiting review** - `9f8e7d6` (feat)",
    ),
    (
        "Task Commits",
        "2. **Task 2: Add states: draft, pending, paid** - `9f8e7d6` (feat)",
    ),
    ("Accomplishments", "- Replaced the placeholder image"),
    ("Accomplishments", "- The status goes from pending to paid"),
    (
        "Accomplishments",
        "- Orders stay pending user approval for a day",
    ),
    (
        "Accomplishments",
        "- The inbox lists drafts awaiting human review",
    ),
    (
        "Accomplishments",
        "- Training resumes from the pending checkpoint",
    ),
    (
        "Accomplishments",
        "- If a checkpoint is pending, the runner waits",
    ),
    (
        "Accomplishments",
        "- Unwritten chapters get a [TO BE COMPLETED] marker",
    ),
    (
        "Accomplishments",
        "- The banner reads \"Awaiting human verification\"",
    ),
    (
        "Next Phase Readiness",
        "- Pending invitations work end to end",
    ),
    (
        "Next Phase Readiness",
        "- Visual verification is pending until Phase 5",
    ),
    (
        "Next Phase Readiness",
        "- The checkpoint of plan 03-04 is still pending",
    ),
    (
        "Next Phase Readiness",
        "- Choice of model TBD in the next milestone",
    ),
    (
        "Notes",
        "Use `{{APP_ID}}` and `[To be filled]` in the template.",
    ),
    ("Notes", "```\n## Self-Check: PENDING\n[To be filled]\n```"),
    (
        "Notes",
        "- In a list:\n\n  ```\n  Task 3: checkpoint pending\n  ```",
    ),
    (
        "Notes",
        "[pending](https://example.com) and ~~Task 3 checkpoint pending~~",
    ),
    ("Notes", "- [ ] later\n- [X] done"),
    ("Notes", "<!-- [To be filled] -->"),
    ("Notes", "[To be filled] <!-- gsd: ignore -->"),
    (
        "Notes",
        "<!-- gsd: ignore -->\nTask 3 checkpoint is pending.",
    ),
    ("Performance", "- **Tasks:** 3/3"),
    ("Performance", "- **Tasks:** 2 of 3 (Task 3 was not needed)"),
    ("Self-Check", "Failed: 0"),
    (
        "Verification",
        "- Pending user approval list renders correctly",
    ),
    (
        "Task Commits",
        "1. **Task 1: Awaiting review tab** - `9f8e7d6` (feat)",
    ),
    (
        "Verification",
        "| Case | Expected | Actual |\n|---|---|---|\n| New order | pending | pending |",
    ),
    (
        "Modules",
        "| Module | When | Status |\n|---|---|---|\n| plugin | Phase 19 | Pending |",
    ),
];

#[test]
fn open_work_is_an_error_on_its_own_line() {
    assert_each_gets(ERRORS, Some("error"));
}

#[test]
fn unfilled_bookkeeping_is_a_warning_on_its_own_line() {
    assert_each_gets(WARNINGS, Some("warning"));
}

#[test]
fn harmless_sentences_give_no_finding() {
    assert_each_gets(NOTHING, None);
}

/// Each case is a file of its own, and must get one finding of this severity on its last line.
#[track_caller]
fn assert_each_gets(cases: &[(&str, &str)], severity: Option<&str>) {
    let repo = Sandbox::without_git();
    let path = |number: usize| format!(".planning/{number}-SUMMARY.md");
    for (number, (heading, text)) in cases.iter().enumerate() {
        repo.write(&path(number), format!("{TOP}\n## {heading}\n\n{text}\n"));
    }
    let result = repo.run("gsd check --format json").json();

    let mut wrong = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        let last_line = repo.read(&path(number)).lines().count();
        let wanted = match severity {
            Some(severity) => json!([{"severity": severity, "line": last_line}]),
            None => json!([]),
        };
        let found = findings_in(&result, &path(number));
        if found != wanted {
            wrong.push(format!("{case:?} gave {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn findings_in(result: &Value, path: &str) -> Value {
    let findings = result["findings"].as_array().unwrap();
    findings
        .iter()
        .filter(|finding| finding["path"] == path)
        .map(|finding| json!({"severity": finding["severity"], "line": finding["line"]}))
        .collect()
}
