//! A project with a long life behind it, all of whose pauses are made by the real binary.

use crate::support::Sandbox;
use std::fmt::Write;

const COMMITS: usize = 4_000;
const BRANCHES: usize = 100;
const PAUSES: usize = 1_000;
const PAUSES_ON_A_BRANCH: usize = 2;
/// On the main branch each pause opens an item, and closes the oldest beyond so many.
const OPEN_ON_MAIN: usize = 8;
const PAUSES_FOR_A_NOTE: usize = 5;

/// Adds the commits, branches and pauses. No branch is merged, and each has open items of its own.
pub fn live_through(repo: &Sandbox) {
    let pauses_on_main = PAUSES / BRANCHES - PAUSES_ON_A_BRANCH;
    let other_commits = (COMMITS - PAUSES) / BRANCHES;
    for branch in 0..BRANCHES {
        commit_work(repo, other_commits);
        for step in 0..pauses_on_main {
            pause_on_main(repo, branch * pauses_on_main + step);
        }
        repo.git(&format!("switch -qc feature-{branch}"));
        for step in 0..PAUSES_ON_A_BRANCH {
            let item = format!("Finish part {step} of feature {branch}");
            let note = format!("Feature {branch} keeps part {step} behind a flag");
            repo.gsd(&format!(
                "pause --commit -m 'Halfway' --next '{item}' --decision '{note}'"
            ));
        }
        repo.git("switch -q main");
    }
}

fn pause_on_main(repo: &Sandbox, number: usize) {
    let item = |number| format!("Handle case {number} in the importer, and test it");
    let mut line = format!("pause --commit -m 'Day {number}' --next '{}'", item(number));
    if let Some(oldest) = number.checked_sub(OPEN_ON_MAIN) {
        line += &format!(" --done '{}'", item(oldest));
    }
    if number.is_multiple_of(PAUSES_FOR_A_NOTE) {
        line += &format!(" --decision 'Case {number} is read in one pass, to save memory'");
    }
    repo.gsd(&line);
}

/// Commits that each change one file, made by one process.
pub fn commit_work(repo: &Sandbox, count: usize) {
    let head = repo.head();
    let mut stream = format!("reset refs/heads/main\nfrom {head}\n");
    for number in 0..count {
        let _ = write!(
            stream,
            "commit refs/heads/main\ncommitter Test <test@example.com> now\n\
             data <<END\nWork\nEND\n\
             M 644 inline src/0/{number}.txt\ndata <<END\nafter {head}\nEND\n"
        );
    }
    let import = "git fast-import --quiet --date-format=now";
    repo.run_with(import, stream).exits(0);
    repo.git("reset -q --hard");
}

pub fn forget_everything(repo: &Sandbox) {
    if repo.has(".git/gsd") {
        std::fs::remove_dir_all(repo.path(".git/gsd")).expect("the memory's folder");
        repo.remove(".git/info/gsd-has-memory");
    }
}

pub fn commit(repo: &Sandbox) {
    repo.git("commit -q --allow-empty -m More");
}

/// Takes away the last round's branch, so that their number stays the same.
pub fn switch_to_a_new_branch(repo: &Sandbox) {
    let last = repo.git("branch --show-current");
    repo.git("switch -q main");
    if last != "main" {
        repo.git(&format!("branch -qD {last}"));
    }
    repo.gsd("resume");
    repo.git(&format!("switch -qc new-{}", fastrand::u32(..)));
}
