//! Private entries, and worktrees that have no planning folder of their own.

use super::*;

#[test]
fn private_entries_stay_out_of_a_handoff_that_becomes_tracked() {
    let team = Sandbox::new();
    let mine = team.cloned("");
    mine.gsd("install git --private");
    mine.gsd("pause --next Mine --decision Hunch --goal Ambition -m Diary");
    team.gsd("pause --commit --next Shared");
    mine.git("pull -q");
    is_open(&mine, "Shared");
    mine.gsd("resume").prints("Mine");
    mine.run("gsd pause --next Later");
    mine.git("add -A");
    let staged = mine.git("diff --cached");
    for text in ["Mine", "Hunch", "Ambition", "Diary", "Later"] {
        assert_lacks(&staged, text);
    }
}

#[test]
fn a_private_pause_shows_in_no_worktrees_status() {
    let repo = Sandbox::new();
    repo.gsd("install git --private");
    repo.gsd("pause --next Base");
    let other = worktree(&repo, "feat");
    other.gsd("pause --next Polish");
    assert_eq!(
        repo.git("status --short") + &other.git("status --short"),
        ""
    );
    is_folded(&repo, "feat", "Polish");
}

#[test]
fn worktrees_that_share_a_planning_folder_keep_their_own_pauses() {
    let repo = Kept::Ignored.paused();
    let other = worktree(&repo, "feat");
    for _ in 0..2 {
        repo.gsd("pause -m Here --next Ours --goal Near");
        other.gsd("pause -m There --next Theirs --goal Far");
    }
    assert!(!other.has(".planning"));
    repo.gsd("resume")
        .prints("Here")
        .prints("Near")
        .omits("Far");
    other
        .gsd("resume")
        .prints("There")
        .prints("Far")
        .omits("Near");
    is_folded(&repo, "feat", "Theirs");
    is_open(&other, "Theirs");
    assert_eq!(repo.gsd("resume").stderr, "");
}
