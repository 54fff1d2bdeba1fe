//! Snapshots of what the commands print: the exit code, stdout and stderr, in `tests/snapshots`.
//!
//! `INSTA_UPDATE=always cargo test outputs::` rewrites them; read the diff before committing it.
//! Each test also asserts its vital fact, so that accepting a snapshot cannot hide its loss.

mod agents;
mod check;
mod errors;
mod pause;
mod resume;
mod work;

use crate::support::*;
use std::path::Path;

const MORNING: &str = "2026-03-04T09:00:00Z";
const AFTERNOON: &str = "2026-03-04T14:00:00Z";
const TWO_DAYS_LATER: &str = "2026-03-06T15:30:00Z";

const PAUSE: &str = "pause -m 'Validation waits for a person' \
    --human 'Approve the staging deploy' --uncommitted 'The retry loop' \
    --next 'Wire the exporter' --deferred 'Rename the cache flag' \
    --goal 'Ship v2.4' --decision 'Keep SQLite' --tried 'Polling the queue'";

/// What differs between runs or versions. A short hash keeps its width, so tables stay aligned.
const FILTERS: [(&str, &str); 7] = [
    (r"\bk[0-9a-f]{12}\b", "[key]"),
    (r"\bp1\.[0-9a-f]{6}\b", "p1.[digest]"),
    (r"\b[0-9a-f]{40}\b", "[hash]"),
    (r"\b[0-9a-f]{8}\b", "[commit]"),
    (r"\bc[0-9a-f]{8}\b", "[checkout]"),
    (r"git version .*", "git version [version]"),
    (r"\x1b", "[esc]"),
];

/// The example in the morning, with one item done and two files changed. Nobody has paused yet.
fn at_work() -> Sandbox {
    let repo = Sandbox::initialised("").when(MORNING);
    repo.commit_app();
    repo.commit_example();
    repo.commit_file("dropdown.txt", "fixed\n", "Fix the dropdown");
    repo.add("done 'Fix the dropdown' --commit HEAD --verify 'test -f dropdown.txt'");
    repo.write("app.txt", "one\ntwo\nthree\nretry\n");
    repo.write("retry.txt", "new\n");
    repo
}

/// Paused in the afternoon, and seen two days later.
fn paused() -> Sandbox {
    let repo = at_work();
    repo.when(AFTERNOON).gsd(PAUSE);
    repo.when(TWO_DAYS_LATER)
}

#[track_caller]
fn assert_snapshot(name: &str, repo: &Sandbox, run: &Run) {
    let scratch = repo.home.parent().unwrap();
    let binaries = Path::new(GSD).parent().unwrap();
    let text = run
        .to_string()
        .replace(scratch.to_str().unwrap(), "[scratch]")
        .replace(binaries.to_str().unwrap(), "[bin]");

    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(source("tests/snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.set_filters(FILTERS.to_vec());
    let version = env!("CARGO_PKG_VERSION").replace('.', r"\.");
    settings.add_filter(&format!(r"\b{version}\b"), "[version]");
    settings.bind(|| insta::assert_snapshot!(name, text));
}
