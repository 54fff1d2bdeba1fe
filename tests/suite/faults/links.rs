//! Symbolic links are not followed out of the project.

use crate::support::*;

const OUTSIDE: &str = "../outside";
const THEIR_FILE: &str = "../outside/HANDOFF.md";

#[track_caller]
fn assert_is_not_followed(link: &str, target: &str, line: &str) {
    let repo = Sandbox::new();
    repo.write(THEIR_FILE, "theirs");
    std::fs::create_dir_all(repo.path(link).parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(repo.path(target), repo.path(link)).unwrap();
    repo.run(line).exits(2).complains("symbolic link");
    assert_eq!(repo.files_in(OUTSIDE).len(), 1);
    assert_eq!(repo.read(THEIR_FILE), "theirs");
}

#[test]
fn a_linked_planning_folder_is_refused() {
    assert_is_not_followed(".planning", OUTSIDE, "gsd pause");
}

#[test]
fn a_linked_handoff_is_refused() {
    assert_is_not_followed(HANDOFF, THEIR_FILE, "gsd pause");
}

#[test]
fn a_linked_history_is_refused() {
    assert_is_not_followed(".planning/handoffs", OUTSIDE, "gsd pause");
}

#[test]
fn a_linked_agent_folder_is_refused() {
    assert_is_not_followed(".claude", OUTSIDE, "gsd install claude");
}
