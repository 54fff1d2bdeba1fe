//! The same story in each kind of repository, so that git2 and the `git` program must agree.

use crate::support::*;

/// Work is paused, lost, recovered, committed and reverted.
fn whole_story(repo: &Sandbox) {
    let fix = repo.commit_file("src/fix.txt", "fixed\n", "Fix the dropdown");
    repo.add("done Fix --commit HEAD");
    repo.write("src/fix.txt", "fixed\nand more\n");
    repo.gsd("pause --uncommitted Work --commit")
        .omits("warning");
    let paused = repo.resume();
    assert_eq!(paused.ranks(), ["uncommitted", "done"]);
    paused.shows("Work", "uncommitted", "Needs commit (1 file)");

    repo.git("reset -q --hard");
    repo.resume()
        .shows("Work", "contradiction", "LOST: run gsd recover");
    repo.gsd("recover");
    assert_eq!(repo.read("src/fix.txt"), "fixed\nand more\n");

    let work = repo.commit("Finish");
    let finished = repo.resume();
    finished.shows("Work", "done", &done_in(&work));
    finished.shows("Fix", "done", &done_in(&fix));

    repo.gsd("pause");
    repo.git(&format!("revert --no-edit {work}"));
    let reverted = format!("REVERTED (by {})", short(&repo.head()));
    repo.resume().shows("Work", "contradiction", &reverted);
    assert_eq!(repo.gsd("drift").stdout, "stale 0 0 1 ?\n");
}

#[test]
fn an_ordinary_repository() {
    whole_story(&Sandbox::initialised(""));
}

#[test]
#[ignore = "needs git 2.45 or later"]
fn a_reftable_repository() {
    whole_story(&Sandbox::initialised("--ref-format=reftable"));
}

#[test]
#[ignore = "needs git 2.45 or later"]
fn an_unfinished_pick_or_revert_in_a_reftable_repository() {
    for operation in ["cherry-pick", "revert"] {
        let repo = Sandbox::initialised("--ref-format=reftable");
        repo.commit_app();
        let second = repo.commit_file("app.txt", "second\n", "Second");
        repo.commit_file("app.txt", "third\n", "Third");
        repo.gsd("resume").omits(operation);
        repo.run(&format!("git {operation} {second}")).exits(1);
        repo.gsd("resume").prints(operation);
    }
}

#[test]
fn a_sha256_repository() {
    whole_story(&Sandbox::initialised("--object-format=sha256"));
}

fn sparse_and_shallow_clone_of(origin: &Sandbox) -> Sandbox {
    origin.commit_file("outside/the/cone.txt", "x", "Add more");
    let clone = origin.cloned("--depth 1 --sparse");
    clone.git("sparse-checkout set --sparse-index src .planning");
    clone
}

#[test]
fn a_sparse_and_shallow_clone() {
    whole_story(&sparse_and_shallow_clone_of(&Sandbox::new()));
}

#[test]
fn a_commit_beyond_a_shallow_clones_history_is_unverified() {
    let origin = Sandbox::new();
    let old = origin.head();
    let clone = sparse_and_shallow_clone_of(&origin);
    clone.add(&format!("done Old --commit {old}"));
    clone
        .resume()
        .shows("Old", "done", "Unverified (commit not found)");
}

#[test]
fn a_linked_worktree_with_a_detached_head() {
    let repo = Sandbox::new();
    repo.git("worktree add -q --detach ../linked");
    whole_story(&repo.at("../linked"));
}

#[test]
fn a_project_in_a_subfolder() {
    let monorepo = Sandbox::new();
    monorepo.commit_file("apps/web/.planning/config.json", "{}", "Plan");
    monorepo.write("unrelated.txt", "x");
    whole_story(&monorepo.at("apps/web"));
}

#[cfg(unix)]
#[test]
fn a_filter_that_stores_something_else_than_the_file() {
    let repo = Sandbox::new();
    repo.git("config filter.store.clean 'tr a-z A-Z'");
    repo.git("config filter.store.smudge 'tr A-Z a-z'");
    repo.commit_file(".gitattributes", "src/* filter=store\n", "Filter");
    repo.commit_file("src/touched.txt", "same\n", "Add");
    repo.write("src/touched.txt", "same\n");
    whole_story(&repo);
}

fn with_a_submodule() -> Sandbox {
    let repo = Sandbox::new();
    repo.cloned("");
    repo.git("-c protocol.file.allow=always submodule -q add ../clone vendor");
    repo.commit("Vendor");
    repo
}

#[test]
fn a_project_that_is_a_submodule() {
    whole_story(&with_a_submodule().at("vendor"));
}

#[test]
fn a_dirty_submodule_is_named_and_not_copied() {
    let repo = with_a_submodule();
    let vendor = repo.at("vendor");
    vendor.commit_file("fix.txt", "fixed\n", "Start inside");
    vendor.write("fix.txt", "fixed\nand more\n");
    repo.gsd("pause").complains("no copy of vendor");
    vendor.commit("Finish inside");
    repo.commit("Bump");
    repo.resume()
        .shows("vendor", "uncommitted", "Looks done: confirm");
}

#[test]
fn with_no_git_on_path_the_handoff_works_and_says_what_is_unchecked() {
    let repo = Sandbox::new();
    repo.write("app.txt", "edited");
    repo.gsd("pause --uncommitted Work");
    repo.run("PATH=/nowhere gsd pause --blocking Wait")
        .exits(0)
        .complains("unchecked");
    repo.run("PATH=/nowhere gsd resume --strict")
        .exits(0)
        .prints("Wait")
        .prints("Unverified (no git)");
    repo.run("PATH=/nowhere gsd drift").prints("? ? ?");
}

#[cfg(target_os = "linux")]
#[test]
fn file_names_that_are_not_utf8_or_look_like_options() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let repo = Sandbox::new();
    let names: [&[u8]; 5] = [
        b"caf\xe9.txt",
        br#""quoted\x41""#,
        b"line\nbreak",
        b"--force",
        b":(glob)*",
    ];
    let path = |name| repo.root.join(OsStr::from_bytes(name));
    for name in names {
        std::fs::write(path(name), name).unwrap();
    }
    repo.gsd("pause --uncommitted Work --commit");
    repo.resume()
        .shows("Work", "uncommitted", "Needs commit (5 files)");
    repo.git("clean -qf");
    repo.gsd("recover");
    for name in names {
        assert_eq!(std::fs::read(path(name)).unwrap(), name);
    }
    let commit = repo.commit("Keep");
    repo.resume().shows("Work", "done", &done_in(&commit));
}
