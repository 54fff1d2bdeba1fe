//! The same story in each kind of repository, so that git2 and the `git` program must agree.

use crate::support::*;

fn whole_story(repo: &Sandbox) {
    let fix = repo.commit_file("src/fix.txt", "fixed\n", "Fix the dropdown");
    repo.add("done Fix --commit HEAD");
    repo.write("src/fix.txt", "fixed\nand more\n");
    repo.gsd("pause --uncommitted Work --commit")
        .omits("warning");
    assert_eq!(repo.resume().ranks(), ["uncommitted", "done"]);
    repo.resume().shows("Work", "uncommitted", "(1 file)");
    repo.git("reset -q --hard");
    repo.resume().shows("Work", "contradiction", "LOST");
    repo.gsd("recover");
    assert_eq!(repo.read("src/fix.txt"), "fixed\nand more\n");
    let work = repo.commit("Finish");
    repo.resume().shows("Work", "done", &work[..8]);
    repo.resume().shows("Fix", "done", &fix[..8]);
    repo.gsd("pause");
    repo.git(&format!("revert --no-edit {work}"));
    repo.resume().shows("Work", "contradiction", "REVERTED");
    repo.gsd("drift").says("stale 0 0 1 ?");
}

#[test]
fn reftable_and_sha256() {
    for options in ["", "--ref-format=reftable", "--object-format=sha256"] {
        let repo = Sandbox::without_git();
        match repo.run(&format!("git init -q {options}")).code {
            0 => whole_story(&repo),
            _ => eprintln!("skipped: this git has no {options}"),
        }
    }
}

#[test]
fn sparse_and_shallow_clones() {
    let origin = Sandbox::new();
    origin.commit_file("outside/the/cone.txt", "x", "Add more");
    let clone = origin.cloned("--depth 1 --sparse");
    clone.git("sparse-checkout set --sparse-index src .planning");
    whole_story(&clone);
    clone.add(&format!(
        "done Old --commit {}",
        origin.git("rev-parse HEAD~")
    ));
    clone.resume().shows("Old", "done", "Unverified");
}

#[test]
fn a_linked_worktree_a_detached_head_and_a_project_in_a_subfolder() {
    let repo = Sandbox::new();
    repo.git("worktree add -q --detach ../linked");
    whole_story(&repo.at("../linked"));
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

#[test]
fn a_dirty_submodule_is_named_and_not_copied() {
    let repo = Sandbox::new();
    repo.cloned("");
    repo.git("-c protocol.file.allow=always submodule -q add ../clone vendor");
    repo.commit("Vendor");
    whole_story(&repo.at("vendor"));
    repo.gsd("pause").says("no copy of vendor");
    repo.at("vendor").commit("Finish inside");
    repo.commit("Bump");
    repo.resume().shows("vendor", "done", "Done");
}

#[test]
fn with_no_git_on_path_the_handoff_works_and_says_what_is_unchecked() {
    let repo = Sandbox::new();
    repo.write("app.txt", "edited");
    repo.gsd("pause --uncommitted Work");
    repo.run("PATH=/nowhere gsd pause --blocking Wait")
        .exits(0)
        .says("unchecked");
    repo.run("PATH=/nowhere gsd resume --strict")
        .exits(0)
        .says("Wait")
        .says("Unverified (no git)");
    repo.run("PATH=/nowhere gsd drift").says("? ? ?");
}

#[cfg(target_os = "linux")]
#[test]
fn file_names_that_are_not_utf8_or_look_like_options() {
    use std::os::unix::ffi::OsStrExt;
    let repo = Sandbox::new();
    let names: [&[u8]; 5] = [
        b"caf\xe9.txt",
        b"\"quoted\\x41\"",
        b"line\nbreak",
        b"--force",
        b":(glob)*",
    ];
    let path = |name: &[u8]| repo.root.join(std::ffi::OsStr::from_bytes(name));
    names
        .iter()
        .for_each(|name| std::fs::write(path(name), name).unwrap());
    repo.gsd("pause --uncommitted Work --commit");
    repo.resume().shows("Work", "uncommitted", "5 files");
    repo.git("clean -qf");
    repo.gsd("recover");
    names
        .iter()
        .for_each(|name| assert_eq!(std::fs::read(path(name)).unwrap(), *name));
    repo.commit("Keep");
    repo.resume().shows("Work", "done", "commit");
}
