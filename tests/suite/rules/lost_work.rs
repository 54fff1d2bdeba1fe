//! What became of the files that were uncommitted at the pause.

use crate::support::*;

const RULE: &str = "lost-work";

fn paused_with_edits() -> Sandbox {
    let repo = Sandbox::new();
    repo.write("app.txt", "one\nedited\nthree\n");
    repo.write("new.txt", "brand new\n");
    repo.gsd("pause --uncommitted Work --commit");
    repo
}

#[test]
fn lost_work_is_shown_for_as_many_pauses_as_it_takes() {
    let repo = paused_with_edits();
    repo.git("reset -q --hard");
    for _ in 0..3 {
        repo.resume()
            .fires(RULE, "Work", "contradiction", "LOST: run gsd recover");
        repo.gsd("pause");
    }
}

#[test]
fn stashed_work_is_not_lost() {
    let repo = paused_with_edits();
    repo.git("stash -q -u");
    repo.resume()
        .fires(RULE, "Work", "uncommitted", "Stashed (stash@{0})");
}

#[test]
fn work_on_another_branch_is_not_lost() {
    let repo = paused_with_edits();
    repo.git("switch -qc side");
    repo.commit("Keep it here");
    repo.git("switch -q main");
    repo.resume()
        .fires(RULE, "Work", "uncommitted", "On branch side");
}

#[test]
fn work_in_another_checkout_is_not_lost() {
    let report = paused_with_edits().cloned("").resume();
    report.fires(RULE, "Work", "uncommitted", "Unknown (other checkout)");
    assert_eq!(report.rows().len(), 1);
}

#[test]
fn work_that_was_edited_renamed_and_committed_is_done() {
    let repo = paused_with_edits();
    repo.write("app.txt", "one\nedited\nand more\nthree\n");
    std::fs::rename(repo.path("new.txt"), repo.path("renamed.txt")).unwrap();
    let commit = repo.commit("Finish");
    repo.resume().shows("Work", "done", &done_in(&commit));
}

#[test]
fn an_unrelated_commit_to_the_file_does_not_close_the_item() {
    let repo = paused_with_edits();
    repo.git("checkout -q app.txt");
    repo.write("app.txt", "one\nanother\nthree\n");
    repo.commit("Something else");
    repo.gsd("pause");
    let status = "Committed differently: confirm";
    repo.resume().fires(RULE, "Work", "uncommitted", status);
}

#[test]
fn work_that_went_into_a_merge_commit_is_not_lost() {
    let repo = Sandbox::new();
    repo.git("switch -qc side");
    repo.commit_file("side.txt", "x", "Side");
    repo.git("switch -q main");
    repo.git("merge -q --no-ff --no-commit side");
    repo.write("app.txt", "one\ntwo\nthree\nfour\n");
    repo.gsd("pause --uncommitted Work");
    repo.write("app.txt", "one\ntwo\nthree\nfour\nfive\n");
    let merge = repo.commit("Merge");
    repo.resume().shows("Work", "done", &done_in(&merge));
}

const LOST: &str = "LOST: run gsd recover";
const CONFIRM: &str = "Committed differently: confirm";

fn numbered(numbers: std::ops::Range<u32>) -> String {
    numbers.map(|number| format!("{number}\n")).collect()
}

fn append(repo: &Sandbox, text: &str) {
    repo.write("app.txt", repo.read("app.txt") + text);
}

#[test]
fn a_shared_brace_does_not_make_discarded_work_done() {
    let repo = Sandbox::new();
    append(&repo, "fn feature() {\n  one();\n}\n");
    repo.gsd("pause --uncommitted Work");
    repo.git("reset -q --hard");
    append(&repo, "fn other() {\n}\n");
    repo.commit("Unrelated");
    repo.resume().fires(RULE, "Work", "uncommitted", CONFIRM);
}

#[test]
fn an_empty_stub_does_not_make_a_discarded_file_done() {
    let repo = Sandbox::new();
    repo.write("new.txt", numbered(0..100));
    repo.gsd("pause --uncommitted Work");
    repo.commit_file("new.txt", "", "Stub");
    repo.resume().fires(RULE, "Work", "uncommitted", CONFIRM);
}

#[test]
fn neither_a_new_edit_nor_a_later_pause_hides_a_loss() {
    let repo = Sandbox::new();
    append(&repo, &numbered(100..150));
    let paused = repo.read("app.txt");
    repo.gsd("pause --uncommitted Work");
    repo.git("checkout -q app.txt");
    append(&repo, "typo\n");
    repo.resume().fires(RULE, "Work", "contradiction", LOST);
    repo.gsd("pause");
    repo.resume().fires(RULE, "Work", "contradiction", LOST);
    repo.gsd("recover --to ../out app.txt");
    assert_eq!(repo.read("../out/app.txt"), paused);
    repo.commit("Typo");
    repo.resume().fires(RULE, "Work", "uncommitted", CONFIRM);
}

#[test]
fn work_that_is_reworded_between_pauses_is_not_lost() {
    let repo = Sandbox::new();
    append(&repo, "first try\n");
    repo.gsd("pause --uncommitted Work");
    repo.replace("app.txt", "first", "second");
    repo.resume().is_calm();
    repo.gsd("pause");
    let commit = repo.commit("Finish");
    repo.resume().shows("Work", "done", &done_in(&commit));
}

#[cfg(unix)]
#[test]
fn a_discarded_mode_is_lost() {
    let repo = Sandbox::new();
    repo.script("app.txt", &repo.read("app.txt"));
    repo.gsd("pause --uncommitted Work");
    repo.git("reset -q --hard");
    repo.resume().fires(RULE, "Work", "contradiction", LOST);
}

#[test]
fn a_discarded_edit_that_was_only_staged_is_lost() {
    let repo = Sandbox::new();
    let before = repo.read("app.txt");
    append(&repo, "staged\n");
    repo.git("add app.txt");
    repo.write("app.txt", before);
    repo.gsd("pause --uncommitted Work");
    repo.resume().is_calm();
    repo.git("reset -q --hard");
    repo.resume().fires(RULE, "Work", "contradiction", LOST);
}

#[test]
fn work_that_was_committed_and_reverted_is_not_done() {
    let repo = paused_with_edits();
    repo.commit("Finish");
    repo.git("revert --no-edit HEAD");
    let status = format!("REVERTED (by {})", short(&repo.head()));
    repo.resume().fires(RULE, "Work", "contradiction", &status);
}

#[test]
fn a_new_file_that_is_renamed_and_edited_needs_a_commit_and_then_is_done() {
    let repo = Sandbox::new();
    repo.write("b.txt", numbered(0..50));
    repo.gsd("pause --uncommitted Work");
    repo.remove("b.txt");
    repo.write("c.txt", numbered(0..51));
    let report = repo.resume();
    report.shows("Work", "uncommitted", "Needs commit (1 file)");
    let commit = repo.commit("Finish");
    repo.resume().shows("Work", "done", &done_in(&commit));
}

#[test]
fn a_folder_of_new_files_is_followed_when_it_is_renamed() {
    let repo = Sandbox::new();
    for number in 0..300 {
        repo.write(&format!("src/{number}.txt"), format!("file {number}\n"));
    }
    repo.gsd("pause --uncommitted Work");
    std::fs::rename(repo.path("src"), repo.path("lib")).unwrap();
    repo.resume().is_calm();
    repo.gsd("pause");
    let report = repo.resume();
    report.shows("Work", "uncommitted", "Needs commit (300 files)");
}

#[test]
fn an_edited_file_is_followed_through_git_mv() {
    let repo = Sandbox::new();
    append(&repo, "four\n");
    repo.gsd("pause --uncommitted Work");
    repo.git("mv app.txt moved.txt");
    repo.resume().is_calm();
    let commit = repo.commit("Move");
    repo.resume().shows("Work", "done", &done_in(&commit));
}

#[test]
fn an_edit_that_moved_to_another_worktree_is_not_lost() {
    let repo = paused_with_edits();
    repo.git("stash -q -u");
    repo.git("worktree add -q ../other -b other");
    repo.at("../other").git("stash pop -q");
    let report = repo.resume();
    report.fires(RULE, "Work", "uncommitted", "Unknown (other checkout)");
}

#[test]
fn an_unrelated_stash_does_not_speak_for_another_worktree() {
    let repo = Sandbox::new();
    append(&repo, "stashed\n");
    repo.git("stash -q");
    append(&repo, "paused\n");
    repo.gsd("pause --uncommitted Work --commit");
    repo.git("worktree add -q ../other -b other");
    let report = repo.at("../other").resume();
    report.fires(RULE, "Work", "uncommitted", "Unknown (other checkout)");
}

#[test]
fn with_no_snapshot_a_loss_is_still_seen_and_a_commit_proves_nothing() {
    let repo = Sandbox::new();
    append(&repo, "four\n");
    repo.gsd("pause --uncommitted Work");
    for reference in repo
        .git("for-each-ref --format=%(refname) refs/gsd")
        .lines()
    {
        repo.git(&format!("update-ref -d {reference}"));
    }
    repo.git("reset -q --hard");
    let report = repo.resume();
    report.fires(RULE, "Work", "contradiction", "LOST (no copy was saved)");
    repo.commit_file("app.txt", "other\n", "Unrelated");
    let report = repo.resume();
    report.fires(RULE, "Work", "uncommitted", "Looks done: confirm");
}

#[test]
fn a_file_that_outgrew_the_limit_is_said_to_come_back_older() {
    let repo = Sandbox::new();
    repo.write_user_settings("[snapshot]\nmax_file_mib = 1\n");
    repo.write("big.txt", "small\n");
    repo.gsd("pause --uncommitted Work");
    repo.write("big.txt", "x".repeat(2 << 20));
    repo.gsd("pause");
    repo.remove("big.txt");
    let report = repo.resume();
    let row = report.shows("Work", "contradiction", LOST);
    assert!(row["action"].to_string().contains("an earlier version"));
}

#[test]
fn a_second_description_does_not_take_a_later_file() {
    let repo = Sandbox::new();
    append(&repo, "four\n");
    repo.gsd("pause --uncommitted First --uncommitted Second");
    repo.gsd("pause --uncommitted Third");
    let commit = repo.commit("Both");
    repo.write("later.txt", "later\n");
    repo.gsd("pause");
    repo.commit("Later");
    let report = repo.resume();
    report.shows("Second", "done", &done_in(&commit));
    report.shows("Third", "uncommitted", "Unverified (nothing is dirty)");
}

#[test]
fn a_description_that_starts_like_the_automatic_title_is_kept() {
    let repo = Sandbox::new();
    append(&repo, "four\n");
    repo.gsd("pause --uncommitted 'Uncommitted changes: do NOT commit yet'");
    repo.write("later.txt", "later\n");
    repo.gsd("pause");
    let report = repo.resume();
    report.shows("do NOT commit yet", "uncommitted", "Needs commit (1 file)");
}

#[test]
fn a_pause_closes_work_with_every_commit_that_took_it() {
    let repo = paused_with_edits();
    repo.git("commit -qm First app.txt");
    repo.git("add new.txt");
    repo.git("commit -qm Second new.txt");
    repo.gsd("pause --commit");
    repo.git("revert --no-edit HEAD~2");
    assert_eq!(repo.resume().row("Work")["state"], "reverted");
}

#[test]
fn a_flood_that_is_cleaned_away_is_lost_though_its_folder_stays() {
    let repo = Sandbox::new();
    repo.commit_file(".gitignore", "*.log\n", "Ignore");
    for number in 0..1_100 {
        repo.write(&format!("data/{number}.txt"), "data\n");
    }
    repo.write("data/run.log", "ignored\n");
    repo.gsd("pause --uncommitted Work");
    repo.git("clean -fdq data");
    repo.resume().fires(RULE, "Work", "contradiction", LOST);
}
