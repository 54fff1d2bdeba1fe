//! HANDOFF.md as people and merges leave it.

use crate::support::*;

const BARE: &str = "# where I stopped\npaused_at: 2026-03-04 14:00\nin_flight:\n  - status: BLOCKED # by legal\n    item: Sign the contract\n    ticket: 1.10\n  - status: someday\n    item: Learn Zig\nteam: {lead: no}\n";

fn utf16(text: &str) -> Vec<u8> {
    [0xfeff]
        .into_iter()
        .chain(text.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn bare_yaml_reads_the_same_however_it_is_saved() {
    let fenced = format!("---\n{BARE}---\n");
    let saved = [
        BARE.into(),
        fenced.clone().into_bytes(),
        format!("\u{feff}{}", fenced.replace('\n', "\r\n")).into_bytes(),
        format!("# My handoff\n\n{fenced}").into_bytes(),
        format!("My notes for Monday\n\n{BARE}").into_bytes(),
        format!("\n\n---\n{BARE}").into_bytes(),
        BARE.replace("in_flight", "In-Flight").into_bytes(),
        utf16(&fenced),
    ];
    for content in saved {
        let repo = Sandbox::without_git();
        repo.write(HANDOFF, &content);
        let report = repo.resume();
        report.shows("Sign the contract", "blocking", "BLOCKED");
        report.shows("Learn Zig", "next", "Unknown status: someday");
        assert_eq!(report.0["paused_at"], "2026-03-04T14:00:00Z");
        assert!(
            report.0["warnings"][0]
                .as_str()
                .unwrap()
                .contains("unknown status `someday`")
        );
    }
}

#[test]
fn unknown_keys_sections_and_comments_survive_a_rewrite() {
    let repo = Sandbox::new();
    repo.write(
        HANDOFF,
        format!("---\n{BARE}---\n## Contacts\n\nAsk in the channel.\n")
            .replace("ticket:", "since: 01/02/2026\n    ticket:"),
    );
    repo.gsd("pause --decision Go")
        .says("HANDOFF.md:7: `01/02/2026` is not a time");
    repo.gsd("pause");
    for kept in [
        "# where I stopped",
        "# by legal",
        "ticket: \"1.10\"",
        "lead: \"no\"",
        "status: someday",
        "01/02/2026",
        "## Contacts\n\nAsk in the channel.",
    ] {
        assert!(
            repo.read(HANDOFF).contains(kept),
            "{kept} in {}",
            repo.read(HANDOFF)
        );
    }
}

#[test]
fn free_prose_is_kept_whole() {
    let repo = Sandbox::new();
    let lines: String = (0..200)
        .map(|n| format!("Line {n}: still true.\n"))
        .collect();
    let prose = format!(
        "# Notes\n\n---\n\n## Goal\n\nThe old goal.\n\n## Details\n\n```yaml\nin_flight: [x]\n```\n{lines}"
    );
    repo.write(HANDOFF, &prose);
    repo.gsd("pause --blocking Wait --goal 'The new goal'");
    let shown = repo.gsd("resume").says("The new goal").stdout;
    assert!(prose.lines().all(|line| shown.contains(line)), "{shown}");
}

#[test]
fn sectioned_markdown_becomes_items_also_from_the_root() {
    let text = "# Handoff\n\nSome context.\n\n- DONE: The parser\n- **IN PROGRESS:** The writer,\n  half of it\n- Blocked: Waiting for keys\n\n1. Wire it up → verify: `cargo test`\n2. Just a thought\n";
    for place in [HANDOFF, "HANDOFF.md"] {
        let repo = Sandbox::new();
        repo.commit_file(place, text, "Note");
        assert_eq!(repo.resume().ranks(), ["blocking", "next", "next", "done"]);
        repo.gsd(&format!("done {}", repo.resume().id("Waiting for keys")));
        (0..2).for_each(|_| drop(repo.gsd("pause")));
        repo.gsd("resume")
            .says("The writer, half of it")
            .says("Some context.")
            .says("2. Just a thought")
            .omits("Waiting for keys");
        assert!(repo.read(HANDOFF).contains("verify: cargo test"));
        assert!(place == HANDOFF || repo.read(place) == text);
    }
}

#[test]
fn a_newer_version_is_shown_and_never_rewritten() {
    let repo = Sandbox::new();
    for text in [
        "---\nversion: 2\nin_flight:\n  - {status: blocking, item: Future}\n---\n",
        "---\nversion: 2\nin_flight: [{kind: other}]\n---\n",
    ] {
        repo.write(HANDOFF, text);
        repo.gsd("resume").says("newer than this gsd");
        repo.run("gsd pause").exits(2).says("upgrade gsd");
        assert_eq!(repo.read(HANDOFF), text);
    }
}

#[test]
fn a_damaged_file_is_named_and_kept_and_the_last_good_copy_shown() {
    let repo = Sandbox::new();
    repo.gsd("pause --blocking 'Keep me'");
    let good = repo.read(HANDOFF);
    let cut_short = good[..good.find("Keep me").unwrap() + 4].to_owned();
    let not_text = [good.as_bytes(), b"caf\xe9\n"].concat();
    for damaged in [
        good.replace("item: Keep me", "item: [Keep me").into_bytes(),
        cut_short.into_bytes(),
        not_text,
    ] {
        repo.write(HANDOFF, &damaged);
        let report = repo.resume();
        assert!(
            report.rows()[0]["status"] == "DAMAGED"
                && report.rows()[0]["evidence"][0]["line"].is_u64()
        );
        report.shows("Keep me", "blocking", "BLOCKED");
        repo.gsd("pause");
        let kept = files_under(&repo.path(".planning/handoffs"))
            .into_iter()
            .find(|file| std::fs::read(file).unwrap() == damaged)
            .unwrap();
        repo.resume()
            .is_calm()
            .shows(kept.file_name().unwrap().to_str().unwrap(), "blocking", "");
    }
}

#[test]
fn both_sides_of_a_merge_conflict_are_united() {
    for style in ["merge", "diff3"] {
        let repo = Sandbox::new();
        let shared = repo.add("blocking Shared");
        repo.gsd("pause --commit");
        repo.git("switch -qc side");
        repo.gsd(&format!(
            "pause --commit --next Theirs --decision 'Their choice' --done {shared}"
        ));
        repo.git("switch -q main");
        repo.gsd("pause --commit --deferred Ours --decision 'Our choice'");
        repo.run(&format!("git -c merge.conflictStyle={style} merge side"))
            .exits(1);
        let report = repo.resume();
        report.shows("merge is unfinished", "blocking", "");
        report.shows("Shared", "done", "");
        assert!(report.is_calm().has("Ours") && report.has("Theirs"));
        repo.add("next Another");
        let text = repo.read(HANDOFF);
        assert!(
            !text.contains("<<<<") && text.contains("Their choice") && text.contains("Our choice"),
            "{text}"
        );
    }
}

/// Every later version must open this. Never edit the fixture: add one beside it for a new format.
#[test]
fn what_version_1_wrote_opens_whole() {
    let repo = Sandbox::new();
    repo.copy_in(&source("tests/fixtures/version-1"), ".planning");
    repo.commit("Arrive");
    for _ in 0..2 {
        let report = repo.resume();
        report.shows("Approve the deploy", "blocking", "PENDING (human)");
        report.shows("The retry loop", "uncommitted", "other checkout");
        report.shows("Wire the exporter", "next", "In progress");
        report.shows("Rename the flag", "deferred", "Deferred");
        report.shows("Backfill", "background", "other checkout");
        report.shows("Fix the parser", "done", "Unverified");
        report.shows("Try gRPC", "done", "Dropped (too heavy)");
        assert_eq!(report.0["warnings"], serde_json::json!([]));
        assert!(
            report.0["notes"]
                .as_str()
                .unwrap()
                .contains("- Keep SQLite")
        );
        repo.add("next Another");
    }
    assert_eq!(
        repo.gsd("log --format json").json()["pauses"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}
