//! Each cross-reference: where it fires, and a near miss where it stays quiet.

use crate::support::*;

const SUMMARY: &str = ".planning/phases/134-validation/134-01-SUMMARY.md";
const LONG_AGO: &str = "GSD_NOW=2020-01-01T00:00:00Z";

fn paused_with_edits() -> Sandbox {
    let repo = Sandbox::new();
    repo.write("app.txt", "one\nedited\nthree\n");
    repo.write("new.txt", "brand new\n");
    repo.gsd("pause --uncommitted Work --commit");
    repo
}

#[test]
fn unfilled_summary_is_one_row_with_the_checkpoints_named_from_the_plan() {
    let repo = Sandbox::example();
    let report = repo.resume();
    report.fires(
        "unfilled-summary",
        "claims VALID-01..03 complete, but lines 24 and 28",
        "contradiction",
        "CONTRADICTION",
    );
    report.shows(
        "Phase 134 Task 2 — MCP Inspector",
        "blocking",
        "PENDING (human)",
    );
    assert_eq!(report.ranks(), ["contradiction", "blocking", "blocking"]);
    repo.run("gsd resume --strict").exits(1);
    repo.replace(
        SUMMARY,
        "[To be filled in Task 2 — human checkpoint]",
        "All 118 were listed.",
    );
    assert!(!repo.resume().has("Task 2"));
    repo.replace(SUMMARY, "duration:", "status: halted\nduration:");
    repo.resume()
        .is_calm()
        .shows("Task 3", "blocking", "134-01 halted");
}

#[test]
fn a_dropped_found_row_comes_back_when_its_evidence_changes() {
    let repo = Sandbox::example();
    let id = repo.resume().id("claims VALID");
    repo.run(&format!("gsd done {id}"))
        .exits(2)
        .says(&format!("gsd drop {id}"));
    repo.gsd(&format!("drop {id} --why known"));
    repo.replace(SUMMARY, "## Results", "More words.\n\n## Results");
    repo.resume().is_calm();
    repo.gsd("resume --all").says("Dismissed (known)");
    repo.replace(SUMMARY, "All tests pass", "[pending]\n\nAll tests pass");
    assert_eq!(repo.resume().id("claims VALID"), id);
}

#[test]
fn claimed_but_blocked() {
    let repo = Sandbox::new();
    repo.state("2", "");
    repo.write(
        ".planning/REQUIREMENTS.md",
        "- [x] **AUTH-01**: Log in\n- [ ] **AUTH-02**: Log out\n",
    );
    repo.commit("Claim");
    repo.gsd("pause --blocking 'AUTH-02 and AUTH-011 wait for review' --next 'Polish AUTH-01'");
    repo.resume().is_calm();
    let id = repo.add("blocking 'Login fails on Safari' --context 'breaks AUTH-01'");
    repo.resume().fires(
        "claimed-but-blocked",
        "REQUIREMENTS.md calls AUTH-01 complete",
        "contradiction",
        "",
    );
    repo.resume().shows("Safari", "blocking", "BLOCKED");
    repo.gsd(&format!("done {id}"));
    repo.run(&format!("{LONG_AGO} gsd add blocking 'Finish AUTH-01'"))
        .exits(0);
    repo.resume().is_calm().fires(
        "claimed-but-blocked",
        "Finish AUTH-01",
        "blocking",
        "Looks done: confirm",
    );
    repo.state("2", "Status: Phase 2 complete");
    repo.add("blocking 'Phase 2 needs a key'");
    repo.resume().fires(
        "claimed-but-blocked",
        "STATE.md calls Phase 2 complete",
        "contradiction",
        "",
    );
}

#[test]
fn state_mismatch() {
    let repo = Sandbox::without_git();
    repo.phase("03-feed", &["complete", ""]);
    for quiet in [
        "Status: Plan 1 complete",
        "Status: Phase 2 complete",
        "Status: Planning complete",
    ] {
        repo.state("3 of 4 (Complete rewrite)", quiet);
        repo.resume().is_calm();
    }
    repo.state("3 of 4 (Feed) — COMPLETE", "");
    repo.write(
        ".planning/phases/03-feed/03-07-SUMMARY.md",
        "# Another plan's\n",
    );
    repo.resume().fires(
        "state-mismatch",
        "STATE.md calls Phase 3 complete, but 03-02 has no SUMMARY",
        "contradiction",
        "",
    );
    repo.write(
        ".planning/phases/03-feed/03-02-the-cache-SUMMARY.md",
        "# Oddly named\n",
    );
    repo.resume().is_calm();
    repo.write(
        ".planning/phases/03-feed/03-02-the-cache-SUMMARY.md",
        "---\nstatus: Halted # no key\n---\n",
    );
    repo.state("3", "");
    repo.write(".planning/ROADMAP.md", "- [x] **Phase 3: Feed**\n");
    repo.resume().fires(
        "state-mismatch",
        "ROADMAP.md calls Phase 3 complete, but 03-02 is halted",
        "contradiction",
        "",
    );
}

#[test]
fn a_state_that_lags_is_only_a_note() {
    let repo = Sandbox::without_git();
    repo.phase("01-a", &["complete"]);
    repo.phase("02-b", &["complete"]);
    repo.state("1", "");
    repo.gsd("resume --strict").says("STATE.md may be behind");
}

#[test]
fn lost_work_is_gone_for_as_many_pauses_as_it_takes() {
    let repo = paused_with_edits();
    repo.git("reset -q --hard");
    for _ in 0..3 {
        repo.resume().fires(
            "lost-work",
            "Work",
            "contradiction",
            "LOST: run gsd recover",
        );
        repo.gsd("pause");
    }
}

#[test]
fn work_that_went_somewhere_is_not_lost() {
    let stashed = paused_with_edits();
    stashed.git("stash -q -u");
    stashed
        .resume()
        .fires("lost-work", "Work", "uncommitted", "Stashed (stash@{0})");

    let branched = paused_with_edits();
    branched.git("switch -qc side");
    branched.commit("Keep it here");
    branched.git("switch -q main");
    branched
        .resume()
        .fires("lost-work", "Work", "uncommitted", "On branch side");

    let cloned = paused_with_edits().cloned("");
    cloned
        .resume()
        .fires("lost-work", "Work", "uncommitted", "other checkout");
    assert_eq!(cloned.resume().rows().len(), 1);

    let reworked = paused_with_edits();
    reworked.write("app.txt", "one\nedited again\nthree\n");
    std::fs::rename(reworked.path("new.txt"), reworked.path("renamed.txt")).unwrap();
    let commit = reworked.commit("Finish");
    reworked.resume().shows("Work", "done", &commit[..8]);
}

#[test]
fn an_unrelated_commit_to_the_file_does_not_close_the_item() {
    let repo = paused_with_edits();
    repo.git("checkout -q app.txt");
    repo.write("app.txt", "one\ntwo\nthree\nfour\n");
    repo.commit("Something else");
    repo.gsd("pause");
    repo.resume()
        .fires("lost-work", "Work", "uncommitted", "Committed differently");
}

#[test]
fn missing_commit() {
    let repo = Sandbox::new();
    repo.commit_file(".gitignore", ".planning/\n", "Ignore");
    repo.git("switch -qc side");
    let commit = repo.commit_file("fix.txt", "fixed\n", "Fix the dropdown");
    repo.add("done Fix --commit HEAD");
    repo.resume()
        .shows("Fix", "done", &format!("Done (commit {})", &commit[..8]));
    repo.git("switch -q main");
    repo.resume()
        .fires("missing-commit", "Fix", "done", "Unverified (only on side)");
    repo.gsd("resume").omits("✅");
    repo.commit_file("other.txt", "x", "Move on");
    repo.git("cherry-pick side");
    repo.resume().shows("Fix", "done", "Done (now commit");
    repo.git("revert --no-edit HEAD");
    (0..2).for_each(|_| drop(repo.gsd("pause")));
    repo.resume()
        .fires("missing-commit", "Fix", "contradiction", "REVERTED");
    repo.git("revert --no-edit HEAD");
    repo.resume().is_calm();
    repo.add("done Invented --commit 1234abcd");
    repo.resume().fires(
        "missing-commit",
        "Invented",
        "contradiction",
        "NO SUCH COMMIT",
    );
}

#[test]
fn a_squash_merge_is_no_alarm_here_or_in_a_clone() {
    for (message, in_clone) in [
        ("--no-edit", "Done (now commit"),
        ("-m Everything", "Unverified (commit not found)"),
    ] {
        let repo = Sandbox::new();
        repo.git("switch -qc side");
        repo.commit_file("fix.txt", "fixed\n", "Fix the dropdown");
        repo.add("done Fix --commit HEAD");
        repo.gsd("pause --commit --next Step");
        repo.git("switch -q main");
        repo.git("merge -q --squash side");
        repo.git(&format!("commit -q {message}"));
        repo.git("branch -D side");
        repo.resume().is_calm().shows("Fix", "done", "Done (");
        repo.cloned("")
            .resume()
            .is_calm()
            .shows("Fix", "done", in_clone);
    }
}

#[cfg(unix)]
#[test]
fn ended_job() {
    let repo = Sandbox::new();
    let mut job = repo.command("sleep").arg("600").spawn().unwrap();
    repo.add(&format!("background Ingest --pid {}", job.id()));
    repo.gsd("pause --commit");
    let (running, elsewhere) = (repo.resume(), repo.cloned("").resume());
    repo.replace(HANDOFF, "pid_started: 1", "pid_started: 2");
    let reused = repo.resume();
    repo.git("checkout -q .");
    job.kill().unwrap();
    job.wait().unwrap();
    running.shows("Ingest", "background", "Running");
    elsewhere.shows("Ingest", "background", "Unknown (other checkout)");
    reused.shows("Ingest", "blocking", "ENDED");
    (0..2).for_each(|_| drop(repo.gsd("pause")));
    repo.resume()
        .fires("ended-job", "Ingest", "blocking", "ENDED: outcome unknown");
}

#[test]
fn removed_item() {
    let ways: [fn(&Sandbox); 4] = [
        |repo| repo.write(HANDOFF, "# Overwritten\n"),
        |repo| repo.write(HANDOFF, ""),
        |repo| drop(repo.git("reset -q --hard")),
        |repo| std::fs::remove_dir_all(repo.path(".planning")).unwrap(),
    ];
    for lose in ways {
        let repo = Sandbox::new();
        repo.gsd("pause --commit");
        repo.add("blocking Precious");
        lose(&repo);
        repo.resume().fires(
            "removed-item",
            "Precious",
            "blocking",
            "removed from the file",
        );
        repo.gsd("add next Another").says("put back");
        assert!(repo.resume().row("Precious")["rule"].is_null());
    }
}

#[test]
fn an_item_closed_by_hand_or_on_another_branch_is_not_brought_back() {
    let repo = Sandbox::new();
    let id = repo.add("blocking Elsewhere");
    repo.gsd("pause --commit --deferred 'By hand'");
    repo.git("switch -qc side");
    repo.gsd(&format!("pause --commit --done {id}"));
    repo.gsd("pause --commit");
    repo.git("switch -q main");
    repo.git("merge -q side");
    repo.replace(HANDOFF, "status: deferred", "status: Done");
    assert!(!repo.resume().has("Elsewhere"));
    repo.resume().shows("By hand", "done", "Done");
}

#[test]
fn moved_on() {
    let repo = Sandbox::new();
    repo.git("branch early");
    repo.gsd("pause --commit --blocking Wait");
    repo.commit("Ordinary progress");
    assert_eq!(repo.resume().rows().len(), 1);
    repo.git("switch -qc side");
    repo.resume().fires(
        "moved-on",
        "paused on main, and this is side",
        "deferred",
        "Moved on",
    );
    repo.git("switch -q early");
    repo.resume().is_calm().fires(
        "moved-on",
        "newer handoff on branch main (1 open item",
        "deferred",
        "",
    );
    repo.git("switch -q main");
    repo.gsd("pause");
    repo.git("commit -q --amend --allow-empty -m Reworded");
    repo.resume()
        .fires("moved-on", "history was rewritten", "deferred", "");
}

#[test]
fn an_old_pause_does_not_outrank_the_disk() {
    let repo = Sandbox::without_git();
    repo.phase("03-a", &[""]);
    repo.state("3", "");
    repo.gsd("pause --deferred Leftover");
    repo.phase("03-a", &["complete"]);
    repo.phase("04-b", &["complete"]);
    repo.state("5", "");
    let report = repo.resume();
    assert_eq!(report.0["position"]["phase"], "5");
    report.fires("moved-on", "paused in phase 3", "deferred", "");
    assert!(report.has("Leftover"));
}

#[test]
fn a_newer_handoff_in_another_worktree_is_named() {
    let repo = Sandbox::new();
    repo.git("worktree add -q ../linked");
    repo.at("../linked").gsd("pause --blocking There");
    repo.resume()
        .fires("moved-on", "linked (1 open item", "deferred", "");
    assert_eq!(repo.resume().rows().len(), 1);
    assert_eq!(repo.at("../linked").resume().ranks(), ["blocking"]);
}

#[test]
fn a_reset_does_not_take_the_last_pauses_words() {
    let repo = Sandbox::new();
    repo.gsd("pause --commit -m Earlier --decision One");
    repo.gsd("pause -m Later --decision Two");
    repo.git("reset -q --hard");
    repo.gsd("resume")
        .says("Later")
        .says("- One\n- Two")
        .omits("Earlier");
    repo.write(HANDOFF, "# Overwritten\n\nNew words.\n");
    repo.gsd("resume")
        .says("Later")
        .says("- Two")
        .says("New words.");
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
    repo.commit("Merge");
    repo.resume().shows("Work", "done", "Done (commit");
}
