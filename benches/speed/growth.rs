//! Two ways in which a project grows, and `resume` must not grow faster.

use crate::GIT_STATUS;
use crate::long_life::commit_work;
use crate::race::Yardstick;
use crate::support::Sandbox;

const UNTRACKED_FILES: usize = 40_000;
const FILES_IN_A_PACKAGE: usize = 20;
const DONE_ITEMS: usize = 100;
const LATER_COMMITS: usize = 4_000;
/// Each round of commits changes the same files again.
const COMMITS_IN_A_ROUND: usize = 50;

type Grow = fn(&Sandbox);

/// It lists each untracked file, as `resume` must. Plain `git status` names only their folder.
const GIT_STATUS_OF_EACH_FILE: Yardstick = Yardstick {
    name: "git status -uall",
    line: "git status -uall",
};

pub const CASES: [(&str, Grow, Yardstick); 3] = [
    (
        "`resume`, 40000 untracked files paused and then ignored",
        ignored_flood,
        GIT_STATUS,
    ),
    (
        "`resume`, 40000 untracked files paused and not ignored",
        flood,
        GIT_STATUS_OF_EACH_FILE,
    ),
    (
        "`resume`, 100 done items 4000 commits back",
        old_done_items,
        GIT_STATUS,
    ),
];

/// Packages were installed before anyone thought of ignoring them.
fn flood(repo: &Sandbox) {
    for number in 0..UNTRACKED_FILES {
        let package = number / FILES_IN_A_PACKAGE;
        let path = format!("node_modules/pkg{package}/lib/dist/file{number}.js");
        repo.write(&path, format!("export default {number};\n"));
    }
    repo.gsd("pause");
}

fn ignored_flood(repo: &Sandbox) {
    flood(repo);
    repo.write(".gitignore", "node_modules\n");
}

fn old_done_items(repo: &Sandbox) {
    let mut items = String::from("in_flight:\n");
    for number in 0..DONE_ITEMS {
        let commit = repo.commit_file(&format!("done/{number}.txt"), "done\n", "Finish");
        items += &format!("  - {{status: done, item: Task {number}, commit: '{commit}'}}\n");
    }
    for _ in 0..LATER_COMMITS / COMMITS_IN_A_ROUND {
        commit_work(repo, COMMITS_IN_A_ROUND);
    }
    repo.run_with("gsd pause --from -", items).exits(0);
    repo.git("gc -q");
}
