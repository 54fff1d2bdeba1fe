//! A memory that is damaged or deleted is rebuilt from the files and branches, with a warning.

use crate::support::*;
use serde_json::json;

const MEMORY: &str = ".git/gsd/memory.jsonl";
const WARNING: &str = "has been rebuilt";
const OPEN: [&str; 5] = [
    "Paused on main",
    "Added on main",
    "Committed on feature",
    "Paused in the worktree",
    "Added in the worktree",
];

/// Open items in a file, in a branch's commits and in a linked worktree, and one closed long ago.
fn with_items_everywhere() -> Sandbox {
    let repo = Sandbox::new();
    let closed = repo.add("next 'Closed long ago'");
    repo.gsd("pause --commit --next 'Paused on main' --decision 'Keep SQLite'");
    repo.git("switch -qc feature");
    repo.gsd("pause --commit --next 'Committed on feature'");
    repo.git("switch -q main");
    repo.gsd(&format!("drop {closed} --why no"));
    repo.gsd("pause");
    repo.gsd("pause --commit");
    repo.git("worktree add -q ../linked -b side");
    let linked = repo.at("../linked");
    linked.gsd("pause --next 'Paused in the worktree'");
    linked.add("next 'Added in the worktree'");
    repo.add("next 'Added on main'");
    repo.gsd("resume").omits(WARNING);
    repo
}

#[track_caller]
fn assert_is_whole(repo: &Sandbox) -> Report {
    let report = repo.resume_all();
    for item in OPEN {
        assert_ne!(report.row(item)["priority"], "done", "{item}");
    }
    report.is_calm().lacks("Closed long ago");
    assert_holds(report.notes(), "Keep SQLite");
    report
}

/// The warning outlasts other writes, and ends with the next pause.
#[track_caller]
fn assert_is_rebuilt_after(harm: impl Fn(&Sandbox)) {
    let repo = with_items_everywhere();
    harm(&repo);
    assert_holds(&assert_is_whole(&repo)["warnings"].to_string(), WARNING);
    repo.add("next Another");
    for worktree in [&repo, &repo.at("../linked")] {
        assert_holds(&assert_is_whole(worktree)["warnings"].to_string(), WARNING);
    }

    repo.gsd("pause");
    assert_eq!(assert_is_whole(&repo)["warnings"], json!([]));
    assert_lacks(&repo.read(HANDOFF), "Committed on feature");
    assert_lacks(&repo.read(HANDOFF), "in the worktree");
}

fn change_line(repo: &Sandbox, index: usize, change: impl Fn(&str) -> String) {
    let mut lines: Vec<String> = repo.read(MEMORY).lines().map(str::to_owned).collect();
    let changed = change(&lines[index]);
    assert_ne!(changed, lines[index]);
    lines[index] = changed;
    repo.write(MEMORY, lines.join("\n") + "\n");
}

fn first_half(text: &str) -> String {
    text.chars().take(text.len() / 2).collect()
}

#[test]
fn a_deleted_memory() {
    assert_is_rebuilt_after(|repo| repo.remove(MEMORY));
}

#[test]
fn a_deleted_folder() {
    assert_is_rebuilt_after(|repo| std::fs::remove_dir_all(repo.path(".git/gsd")).unwrap());
}

#[test]
fn an_empty_file() {
    assert_is_rebuilt_after(|repo| repo.write(MEMORY, ""));
}

#[test]
fn garbage() {
    assert_is_rebuilt_after(|repo| repo.write(MEMORY, b"\0\xff\xfe\n{]\n\0"));
}

#[test]
fn a_file_that_is_cut_short() {
    assert_is_rebuilt_after(|repo| repo.write(MEMORY, first_half(&repo.read(MEMORY))));
}

#[test]
fn damage_to_any_one_line() {
    for index in 0..3 {
        assert_is_rebuilt_after(|repo| change_line(repo, index, first_half));
    }
}

#[test]
fn damage_that_is_still_json() {
    assert_is_rebuilt_after(|repo| change_line(repo, 1, |line| line.replace("Added", "Adqed")));
    assert_is_rebuilt_after(|repo| change_line(repo, 2, |line| line.replace("Keep", "Kelp")));
}

#[test]
fn a_write_can_be_the_first_to_meet_the_damage_and_keeps_the_damaged_file() {
    let repo = with_items_everywhere();
    repo.write(MEMORY, "garbage");
    repo.gsd("pause").complains(WARNING);
    assert_eq!(assert_is_whole(&repo)["warnings"], json!([]));
    assert_eq!(repo.read(".git/gsd/memory.damaged"), "garbage");
}

#[test]
fn a_pause_outlives_both_its_worktree_and_the_memory() {
    let repo = with_items_everywhere();
    repo.git("worktree remove --force ../linked");
    repo.remove(MEMORY);
    repo.resume_all().row("Paused in the worktree");
}

#[test]
fn a_fresh_clone_has_lost_nothing() {
    let clone = with_items_everywhere().cloned("");
    assert_eq!(clone.resume()["warnings"], json!([]));
}

#[test]
fn a_branch_that_was_left_long_ago_still_shows_its_closed_items() {
    let repo = Sandbox::new();
    repo.git("worktree add -q ../linked -b side");
    let linked = repo.at("../linked");
    linked.gsd("pause --done Parser");
    linked.resume().row("Parser");
    for number in 0..10 {
        repo.git(&format!("switch -qc branch-{number}"));
        repo.gsd("resume");
    }
    linked.gsd("resume").omits(WARNING).prints("Parser");
}
