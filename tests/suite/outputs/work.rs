//! The commands that hold the handoff against the work tree: `verify`, `recover` and `drift`.

use super::*;

#[test]
fn verify() {
    let repo = paused();
    repo.add("done 'Speed up the import' --verify 'echo too slow; exit 3'");
    let run = repo
        .run("gsd verify")
        .exits(1)
        .prints("1 of 2 commands passed")
        .complains("too slow");
    assert_snapshot("verify", &repo, &run);
}

#[test]
fn verify_with_a_command_that_is_not_approved() {
    let repo = paused();
    repo.replace(HANDOFF, "test -f dropdown.txt", "touch ran");
    let run = repo.run("gsd verify").exits(1).prints("NOT RUN");
    assert!(!repo.has("ran"));
    assert_snapshot("verify_not_approved", &repo, &run);
}

#[test]
fn recover() {
    let repo = paused();
    repo.git("checkout -q app.txt");
    repo.remove("retry.txt");
    let run = repo.gsd("recover").prints("app.txt").prints("retry.txt");
    assert_eq!(repo.read("retry.txt"), "new\n");
    assert_snapshot("recover", &repo, &run);
}

#[test]
fn recover_with_nothing_lost() {
    let repo = paused();
    let run = repo.gsd("recover").prints("Nothing is lost");
    assert_snapshot("recover_nothing_lost", &repo, &run);
}

#[test]
fn drift() {
    let repo = paused();
    repo.commit_file("other.txt", "x", "Work");
    repo.write("retry.txt", "changed\n");
    let run = repo.gsd("drift").prints("stale 49 1 1 ?");
    assert_snapshot("drift", &repo, &run);
}
