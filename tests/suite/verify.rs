use crate::support::*;

#[test]
fn results_show_in_resume_until_the_tree_changes() {
    let repo = Sandbox::new();
    let good = repo.add("done Good --verify 'git --version'");
    repo.add("next Later --verify 'git nonsense'");
    repo.resume().shows("Good", "done", "verify not run");
    repo.gsd("verify").says("1 of 1 command passed");
    repo.resume().shows("Good", "done", "verify passed");
    repo.add("done Later");
    repo.run("gsd verify")
        .exits(1)
        .says("FAILED")
        .says("not a git command");
    repo.resume()
        .fires("failed-verify", "Later", "contradiction", "VERIFY FAILED");
    repo.run(&format!("gsd verify {good}"))
        .exits(1)
        .says("1 contradiction");
    repo.write("app.txt", "edited");
    repo.resume()
        .is_calm()
        .shows("Good", "done", "tree changed since");
}

#[test]
fn a_command_that_came_with_a_clone_runs_only_once_approved() {
    let repo = Sandbox::new();
    repo.add("done Theirs --verify 'git tag ran'");
    repo.gsd("pause --commit");
    let clone = repo.cloned("");
    clone
        .run_with(
            "gsd pause --from -",
            "in_flight: [{item: Theirs, verify: git tag ran}, {status: done, item: Copy, verify: git tag ran}]",
        )
        .exits(0);
    clone.resume();
    clone.hook("session-start", "a", serde_json::json!({}));
    clone
        .run("gsd verify")
        .exits(1)
        .says("NOT RUN")
        .says("git tag ran")
        .says("--yes");
    assert_eq!(clone.git("tag"), "");
    clone.gsd("verify --yes");
    assert_eq!(clone.git("tag -d ran").lines().count(), 1);
    clone.gsd("verify");
    clone.replace(HANDOFF, "git tag ran", "git tag changed");
    clone.run("gsd verify").exits(1).says("NOT RUN");
}

#[cfg(unix)]
#[test]
fn a_command_is_ended_at_its_time_limit() {
    let repo = Sandbox::new();
    repo.write(".planning/gsd.toml", "[verify]\ntimeout_seconds = 0\n");
    repo.add("done Slow --verify 'sleep 600'");
    assert_eq!(
        repo.run("gsd verify --format json").exits(1).json()["results"][0]["outcome"],
        "timed_out"
    );
}
