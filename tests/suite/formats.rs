//! HANDOFF.md as people write it by hand.

use crate::support::*;

const BARE: &str = "\
# where I stopped
paused_at: 2026-03-04 14:00
in_flight:
  - status: BLOCKED # by legal
    item: Sign the contract
    ticket: 1.10
  - status: someday
    item: Learn Zig
team: {lead: no}
";
const SECTIONED: &str = "\
# Handoff

Some context.

- DONE: The parser
- **IN PROGRESS:** The writer,
  half of it
- Blocked: Waiting for keys

1. Wire it up → verify: `cargo test`
2. Just a thought
";

fn utf16(text: &str) -> Vec<u8> {
    let with_bom = format!("\u{feff}{text}");
    with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect()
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
        assert_eq!(report["paused_at"], "2026-03-04T14:00:00Z");
        let warning = report["warnings"][0].as_str().unwrap();
        assert_holds(warning, "unknown status `someday`");
    }
}

#[test]
fn unknown_keys_sections_and_comments_survive_a_rewrite() {
    let repo = Sandbox::new();
    let yaml = BARE.replace("ticket:", "since: 01/02/2026\n    ticket:");
    let section = "## Contacts\n\nAsk in the channel.";
    repo.write(HANDOFF, format!("---\n{yaml}---\n{section}\n"));
    repo.gsd("pause --decision Go")
        .complains("HANDOFF.md:7: `01/02/2026` is not a time");
    repo.gsd("pause");
    let rewritten = repo.read(HANDOFF);
    for kept in [
        "# where I stopped",
        "# by legal",
        r#"ticket: "1.10""#,
        r#"lead: "no""#,
        "status: someday",
        "01/02/2026",
        section,
    ] {
        assert_holds(&rewritten, kept);
    }
}

#[test]
fn free_prose_is_kept_whole() {
    let repo = Sandbox::new();
    let mut prose = String::from("# Notes\n\n---\n\n## Goal\n\nThe old goal.\n\n");
    prose += "## Details\n\n```yaml\nin_flight: [x]\n```\n";
    for number in 0..200 {
        prose += &format!("Line {number}: still true.\n");
    }
    repo.write(HANDOFF, &prose);
    repo.gsd("pause --blocking Wait --goal 'The new goal'");
    let shown = repo.gsd("resume").prints("The new goal").stdout;
    for line in prose.lines().filter(|line| !line.is_empty()) {
        assert_holds(&shown, line);
    }
}

#[track_caller]
fn assert_sections_become_items(repo: &Sandbox) {
    let report = repo.resume();
    assert_eq!(report.ranks(), ["blocking", "next", "next", "done"]);
    repo.gsd(&format!("done {}", report.id("Waiting for keys")));
    repo.gsd("pause");
    repo.gsd("pause");
    repo.gsd("resume")
        .prints("The writer, half of it")
        .prints("Some context.")
        .prints("2. Just a thought")
        .omits("Waiting for keys");
    assert_holds(&repo.read(HANDOFF), "verify: cargo test");
}

#[test]
fn sectioned_markdown_becomes_items() {
    let repo = Sandbox::new();
    repo.commit_file(HANDOFF, SECTIONED, "Note");
    assert_sections_become_items(&repo);
}

#[test]
fn a_handoff_in_the_root_is_taken_in_and_left_as_it_is() {
    let repo = Sandbox::new();
    repo.commit_file("HANDOFF.md", SECTIONED, "Note");
    assert_sections_become_items(&repo);
    assert_eq!(repo.read("HANDOFF.md"), SECTIONED);
}
