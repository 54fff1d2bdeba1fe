use crate::support::*;
use serde_json::json;

fn drift(repo: &Sandbox) -> String {
    repo.gsd("drift").stdout.trim().to_owned()
}

#[test]
fn counts_are_exact_within_the_second_of_the_pause() {
    let repo = Sandbox::new();
    assert_eq!(drift(&repo), "none ? ? ? ?");
    repo.write("app.txt", "aaa");
    repo.gsd("pause --commit");
    repo.write("app.txt", "aaa");
    assert_eq!(drift(&repo), "ok 0 0 0 ?");
    repo.write("app.txt", "bbb");
    repo.commit_file("other.txt", "x", "Work");
    repo.add("next 'Adding is no pause'");
    assert_eq!(drift(&repo), "stale 0 1 1 ?");
}

#[test]
fn hours_come_from_the_file_and_unknown_is_not_zero() {
    let repo = Sandbox::without_git();
    repo.run("GSD_NOW=2026-03-04T14:00:00Z gsd pause").exits(0);
    assert_eq!(
        repo.run("GSD_NOW=2026-03-04T17:30:00Z gsd drift").stdout,
        "ok 3 ? ? ?\n"
    );
    assert!(repo.gsd("drift --format json").json()["files"].is_null());
}

#[test]
fn two_sessions_or_many_files_are_red_and_the_status_line_agrees() {
    let repo = Sandbox::new();
    repo.gsd("pause --blocking Wait");
    for (session, source) in [
        ("a", "clear"),
        ("a", "clear"),
        ("a", "compact"),
        ("z", "resume"),
    ] {
        repo.hook("session-start", session, json!({"source": source}))
            .omits("high drift");
    }
    assert_eq!(drift(&repo), "ok 0 0 0 1");
    repo.hook("session-start", "b", json!({"source": "startup"}))
        .says("high drift: 2 sessions");
    repo.gsd("pause");
    repo.run_with("gsd statusline", "{}")
        .says("gsd 🔴1 · \x1b[32mno drift");
    (0..21).for_each(|n| repo.write(&format!("{n}.txt"), "x"));
    assert_eq!(drift(&repo), "stale 0 21 0 0");
    repo.run_with("GSD_NOW=2099-01-01 gsd statusline", "{}")
        .says("\x1b[31mhigh drift: 21 files");
    repo.run_with("NO_COLOR=1 gsd statusline --with 'echo mine'", "{}")
        .says("mine │ gsd")
        .omits("\x1b");
}
