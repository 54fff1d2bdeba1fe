//! The file is the user's to edit.

use super::*;

const QUOTED: &str = "```\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\n```\n";

#[test]
fn a_typed_item_is_kept_once_resume_has_seen_it() {
    let repo = paused();
    let typed = "in_flight:\n  - {status: next, item: Typed}\n";
    repo.replace(HANDOFF, "in_flight:\n", typed);
    let before = repo.read(HANDOFF);
    let id = repo.resume().id("Typed");
    assert_eq!(repo.read(HANDOFF), before);
    repo.git("restore .");
    assert_eq!(repo.resume().id("Typed"), id);
}

#[test]
fn a_corrected_text_is_an_edit_and_the_history_keeps_the_old_one() {
    let repo = paused();
    repo.add("next Tpyo");
    repo.replace(HANDOFF, "Tpyo", "Typo");
    repo.gsd("resume").prints("Typo").omits("Tpyo");
    repo.gsd("pause");
    assert_lacks(&repo.read(HANDOFF), "Tpyo");
    assert_holds(&written(&repo), "Tpyo");
}

#[test]
fn two_corrections_in_a_row_leave_the_last() {
    let repo = paused();
    repo.replace(HANDOFF, "Base", "Second");
    repo.resume();
    repo.replace(HANDOFF, "Second", "Third");
    assert_eq!(repo.resume().row("Third")["item"], "Third");
}

#[test]
fn a_copied_block_is_a_new_item() {
    let repo = paused();
    let text = repo.read(HANDOFF);
    let block = &text[text.find("  - id:").unwrap()..text.rfind("---\n").unwrap()];
    let both = format!("{block}{}", block.replace("Base", "Copy"));
    repo.replace(HANDOFF, block, &both);
    for _ in 0..2 {
        let report = repo.resume();
        assert_ne!(report.id("Base"), report.id("Copy"));
        assert_eq!(report.ranks(), ["next", "next"]);
        repo.gsd("pause");
    }
}

#[test]
fn other_line_ends_are_no_edit() {
    let repo = paused();
    repo.add("next More --context 'one\ntwo'");
    repo.gsd("pause --decision Sqlite --goal Ship");
    let before = repo.gsd("resume --all").to_string();
    repo.replace(HANDOFF, "\n", "\r\n");
    assert_eq!(repo.gsd("resume --all").to_string(), before);
}

#[test]
fn a_typed_status_closes_and_reopens() {
    let repo = paused();
    repo.replace(HANDOFF, "status: next", "status: done");
    is_not_open(&repo, "Base");
    repo.add("deferred More");
    repo.replace(HANDOFF, "status: done", "status: blocking");
    assert_eq!(repo.resume().row("Base")["priority"], "blocking");
}

#[test]
fn a_corrected_note_replaces_the_old_one() {
    let repo = paused();
    repo.gsd("pause --decision 'Use Sqlight'");
    repo.replace(HANDOFF, "Sqlight", "Sqlite");
    repo.gsd("pause");
    repo.gsd("resume").prints("Sqlite").omits("Sqlight");
}

#[test]
fn a_hand_written_goal_stays_in_the_history() {
    let repo = paused();
    repo.gsd("pause --goal First");
    repo.replace(HANDOFF, "First", "First and my own paragraph");
    repo.gsd("pause --goal Second");
    assert_holds(&written(&repo), "my own paragraph");
}

#[test]
fn a_quoted_conflict_stays_as_it_is() {
    let repo = paused();
    repo.write(
        HANDOFF,
        format!("{}\n## Mine\n\n{QUOTED}", repo.read(HANDOFF)),
    );
    repo.gsd("add next More").omits("conflict");
    repo.gsd("pause --decision Sqlite");
    assert_holds(&repo.read(HANDOFF), QUOTED);
}

#[test]
fn a_second_rewording_on_a_new_branch_replaces_the_first() {
    let repo = paused();
    repo.replace(HANDOFF, "item: Base", "item: First try");
    is_open(&repo, "First try");
    repo.git("switch -qc feat");
    repo.replace(HANDOFF, "item: First try", "item: Second try");
    assert_eq!(repo.resume().row("Second try")["item"], "Second try");
}

#[test]
fn a_branch_whose_file_is_free_prose_takes_its_parents_items_only_once() {
    let repo = paused();
    repo.write(HANDOFF, "# Rewritten by hand\n");
    repo.git("switch -qc feat");
    repo.resume();
    repo.git("worktree add -q ../main main");
    repo.at("../main").add("next Later");
    repo.gsd("pause");
    assert_holds(&written(&repo), "Base");
    assert_lacks(&written(&repo), "Later");
}

#[test]
fn a_committed_rewording_can_be_typed_over_in_another_worktree() {
    let repo = paused();
    repo.replace(HANDOFF, "item: Base", "item: First try");
    repo.commit("Reword");
    repo.add("deferred Other");
    let other = worktree(&repo, "feat");
    is_open(&other, "First try");
    other.replace(HANDOFF, "item: First try", "item: Second try");
    assert_eq!(other.resume().row("Second try")["item"], "Second try");
}
