//! Two paused branches meet, with the merge driver and without it.

use super::*;

/// On `main`, which has moved on since `feat` left it.
fn diverged() -> Sandbox {
    let repo = paused();
    Kept::Tracked.pause_on(&repo, "feat", "--next Theirs --decision Postgres");
    repo.gsd("pause --commit --next Ours --decision Rust");
    repo
}

/// Here, and for someone who has only the commits.
#[track_caller]
fn has_both_sides(repo: &Sandbox) {
    for place in [repo, &repo.cloned("")] {
        let report = place.resume();
        for item in ["Base", "Ours", "Theirs"] {
            assert_eq!(report.row(item)["priority"], "next");
        }
        for note in ["Postgres", "Rust"] {
            assert_eq!(report.notes().matches(note).count(), 1, "{note}");
        }
    }
}

fn driver_joins(command: &str) {
    let repo = diverged();
    repo.gsd("install git");
    repo.git(command);
    for text in ["Ours", "Theirs", "Postgres", "Rust"] {
        assert_holds(&repo.read(HANDOFF), text);
    }
    assert_eq!(repo.gsd("resume").stderr, "");
    has_both_sides(&repo);
}

#[test]
fn the_driver_joins_a_merge() {
    driver_joins("merge feat -m Merge");
}

#[test]
fn the_driver_joins_a_rebase() {
    driver_joins("rebase feat");
}

#[test]
fn the_driver_joins_a_cherry_pick() {
    driver_joins("cherry-pick feat");
}

#[test]
fn keeping_our_side_loses_nothing() {
    let repo = diverged();
    repo.git("merge -X ours feat -m Merge");
    has_both_sides(&repo);
}

#[test]
fn keeping_their_side_loses_nothing() {
    let repo = diverged();
    repo.git("merge -X theirs feat -m Merge");
    has_both_sides(&repo);
}

#[test]
fn a_write_resolves_the_markers() {
    let repo = diverged();
    repo.run("git merge feat").exits(1);
    repo.gsd("pause");
    assert_lacks(&repo.read(HANDOFF), "<<<<<<<");
    repo.commit("Merge");
    has_both_sides(&repo);
}

#[test]
fn a_squashed_and_deleted_branch_leaves_no_row_of_its_own() {
    let repo = diverged();
    repo.gsd("install git");
    repo.git("merge --squash feat");
    repo.commit("Squash");
    repo.git("branch -D feat");
    assert_eq!(repo.resume().ranks(), ["next"; 3]);
}

#[test]
fn an_aborted_merge_leaves_the_items_on_their_branch() {
    let repo = diverged();
    repo.run("git merge feat").exits(1);
    repo.resume();
    repo.git("merge --abort");
    is_folded(&repo, "feat", "Theirs");
}

fn stays_closed(closing_branch: &str, other_branch: &str) {
    let repo = paused();
    let id = repo.resume().id("Base");
    repo.git("branch feat");
    repo.git(&format!("switch -q {closing_branch}"));
    repo.gsd(&format!("done {id}"));
    repo.gsd("pause --goal First");
    repo.gsd("pause --commit");
    repo.git(&format!("switch -q {other_branch}"));
    repo.when("2099-01-01T00:00:00Z")
        .gsd("pause --commit --next More --goal Second");
    repo.git("switch -q main");
    repo.run("git merge feat").exits(1);
    repo.gsd("resume")
        .prints("Second")
        .omits("First")
        .omits("Next: Base");
    repo.add("next Last");
    repo.commit("Merge");
    is_not_open(&repo, "Base");
    is_not_open(&repo.cloned(""), "Base");
}

#[test]
fn what_the_other_side_closed_long_ago_stays_closed() {
    stays_closed("feat", "main");
}

#[test]
fn what_our_side_closed_long_ago_stays_closed() {
    stays_closed("main", "feat");
}

/// Runs a command on "Base" in each of two clones, and returns the one that pulls.
fn after_concurrent(ours: &str, theirs: &str) -> Sandbox {
    let repo = paused();
    let id = repo.resume().id("Base");
    let clone = repo.cloned("");
    clone.gsd("install git");
    for (side, command) in [(&clone, ours), (&repo, theirs)] {
        side.gsd(&format!("{command} {id}"));
        side.gsd("pause --commit");
    }
    clone.git("pull -q --no-rebase --no-edit");
    clone
}

#[test]
fn rival_texts_both_show_until_the_next_edit() {
    let repo = after_concurrent("edit --item Left", "edit --item Right");
    let id = repo.resume().id("Left");
    assert_eq!(repo.resume().id("Right"), id);
    repo.gsd(&format!("edit {id} --item Left"));
    repo.gsd("resume").prints("Left").omits("Right");
}

#[test]
fn choosing_either_rival_text_settles_it() {
    let repo = after_concurrent("edit --item Left", "edit --item Right");
    repo.gsd(&format!("edit {} --item Right", repo.resume().id("Left")));
    repo.gsd("resume").prints("Right").omits("Left");
}

#[test]
fn rival_contexts_both_show() {
    let repo = after_concurrent("edit --context Left", "edit --context Right");
    repo.gsd("resume --all").prints("Left").prints("Right");
}

#[test]
fn edits_of_different_fields_both_stand() {
    let repo = after_concurrent("edit --item Reworded", "edit --status blocking");
    assert_eq!(repo.resume().row("Reworded")["priority"], "blocking");
}

#[test]
fn a_close_beats_an_edit_that_had_not_seen_it() {
    is_not_open(&after_concurrent("edit --status blocking", "done"), "Base");
}
