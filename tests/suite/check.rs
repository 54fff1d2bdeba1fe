//! `gsd check`: what counts as a claim, which files are read, and how findings are placed.

use crate::support::*;

const FILE: &str = ".planning/phases/01-a/01-01-SUMMARY.md";

const SLOT: &str = "\n## Results\n\n[To be filled in Task 2]\n";

/// A SUMMARY that claims completion on line 2 and has an open slot on line 6.
fn unfilled_summary() -> String {
    format!("---\nstatus: complete\n---{SLOT}")
}

#[test]
fn it_points_at_the_claim_and_the_slot() {
    Sandbox::example()
        .run("gsd check")
        .exits(1)
        .prints("134-01-SUMMARY.md:24:1")
        .prints("134-01-SUMMARY.md:6:1")
        .prints("completion is claimed here")
        .prints("fill it in, or set `status: halted`")
        .prints("1 file checked: 2 errors, 0 warnings");
}

#[test]
fn every_form_of_claim_makes_an_open_slot_an_error() {
    let repo = Sandbox::without_git();
    for top in [
        "---\nrequirements-completed:\n  - A-01\n---",
        "---\ntitle: a: @b\nrequirements_completed: [A-01\n---",
        "# Title\n\n---\nStatus: Complete\n---",
        "---\nmetrics:\n  completed_date: \"2026-03-04\"\n---",
        "---\ncompleted: March 4, 2026\n---",
        "---\ncompleted: 04/03/2026\n---",
        "---\nstatus: complete\n\n# Never closed",
        "# Title\n\n**Completed:** 2026-03-04",
        "## Self-Check: PASSED",
        "---\nstatus: complete, no changes needed\n---",
    ] {
        repo.write(FILE, format!("{top}\n{SLOT}"));
        assert_eq!(repo.run("gsd check").code, 1, "{top}");
        repo.run("gsd check --strict")
            .exits(1)
            .prints("To be filled");
    }
}

#[test]
fn with_no_claim_or_a_withdrawn_one_an_open_slot_only_warns() {
    let repo = Sandbox::without_git();
    for top in [
        "---\nrequirements-completed: []\ncompleted: 3\n---",
        "---\nstatus: halted\nrequirements-completed: [A-01]\n---",
        "---\nstatus: complete-pending-review\ncompleted: 2026-03-04\n---",
    ] {
        repo.write(FILE, format!("{top}\n{SLOT}"));
        repo.gsd("check")
            .prints("0 errors, 1 warning (--all lists them)")
            .omits("To be filled");
        repo.run("gsd check --strict")
            .exits(1)
            .prints("To be filled");
    }
}

#[test]
fn a_bom_and_crlf_change_neither_findings_nor_lines() {
    let repo = Sandbox::without_git();
    let check = |text: &str| {
        repo.write(FILE, text);
        repo.run("gsd check --format json").exits(1).json()
    };
    let code = "`{{APP_ID}}`\n\n```\n{{APP_ID}}\n```\n";
    let plain = format!("---\nstatus: complete\n---\n{code}{SLOT}");
    let result = check(&plain);
    assert_eq!(result["findings"].as_array().unwrap().len(), 1);
    assert_eq!(result["findings"][0]["line"], 12);

    let with_bom = format!("\u{feff}{plain}");
    assert_eq!(check(&with_bom), result);
    assert_eq!(check(&with_bom.replace('\n', "\r\n")), result);
}

fn with_summaries_off_the_usual_path() -> Sandbox {
    let repo = Sandbox::without_git();
    for path in [
        ".planning/milestones/v1-phases/01/01-SUMMARY.md",
        ".planning/research/SUMMARY.md",
        "elsewhere/notes.txt",
    ] {
        repo.write(path, unfilled_summary());
    }
    repo
}

#[test]
fn archives_research_and_other_files_are_left_out() {
    let repo = with_summaries_off_the_usual_path();
    repo.gsd("check").prints("0 files checked");
    repo.gsd("check .").prints("0 files checked");
}

#[test]
fn an_archive_or_any_other_file_is_checked_when_asked_for() {
    let repo = with_summaries_off_the_usual_path();
    for wanted in ["--all", ".planning/milestones", "elsewhere/notes.txt"] {
        repo.run(&format!("gsd check {wanted}"))
            .exits(1)
            .prints("1 file checked");
    }
}

#[test]
fn a_path_that_does_not_exist_is_an_error() {
    with_summaries_off_the_usual_path()
        .run("gsd check nowhere")
        .exits(2)
        .complains("nowhere: there is no such file");
}

#[test]
fn settings_add_and_allow_phrases() {
    let repo = Sandbox::without_git();
    let prose = "Überprüfung ausstehend.\n\n`überprüfung ausstehend`\n";
    repo.write(FILE, format!("---\nstatus: complete\n---\n{prose}{SLOT}"));
    repo.write(
        ".planning/gsd.toml",
        "[check]\nphrases = ['überprüfung ausstehend']\nallow = ['Filled in Task 2']\n",
    );
    repo.run("gsd check")
        .exits(1)
        .prints("01-01-SUMMARY.md:4:1")
        .prints("1 file checked: 1 error, 0 warnings");
}

fn with_an_awkward_file_name() -> Sandbox {
    let repo = Sandbox::without_git();
    repo.write(".planning/a, b%/01-SUMMARY.md", unfilled_summary());
    repo
}

#[test]
fn a_github_annotation_escapes_the_files_name() {
    let place = "file=.planning/a%2C b%25/01-SUMMARY.md,line=6";
    let start =
        format!("::error {place},title=unfilled-summary::.planning/a, b%25/01-SUMMARY.md:6:");
    with_an_awkward_file_name()
        .run("gsd check --format github")
        .exits(1)
        .prints(&start);
}

#[test]
fn sarif_escapes_the_files_name() {
    let repo = with_an_awkward_file_name();
    let sarif = repo.run("gsd check --format sarif").exits(1).json();
    assert_eq!(sarif["version"], "2.1.0");
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(result["level"], "error");
    let place = &result["locations"][0]["physicalLocation"];
    let uri = &place["artifactLocation"]["uri"];
    assert_eq!(uri, ".planning/a%2C%20b%25/01-SUMMARY.md");
    assert_eq!(place["region"]["startLine"], 6);
}

const PLAN: &str = ".planning/phases/01-a/01-01-PLAN.md";
const AUTO_TASK: &str = "<task type=\"auto\">\n</task>\n";
const CHECKPOINT_TASK: &str = "<task type=\"checkpoint:human-verify\">\n</task>\n";

fn complete_summary(body: &str) -> String {
    format!("---\nstatus: complete\n---\n## Notes\n\n{body}\n")
}

/// Each finding as its kind and severity.
fn kinds(repo: &Sandbox, options: &str) -> Vec<String> {
    let result = repo
        .run(&format!("gsd check --format json {options}"))
        .json();
    let findings = result["findings"].as_array().unwrap().iter();
    findings
        .map(|one| format!("{} {}", one["kind"], one["severity"]).replace('"', ""))
        .collect()
}

#[test]
fn explain_names_the_kind_that_fired_and_the_veto_that_held() {
    let repo = Sandbox::without_git();
    let body = "Task 3 is pending.\n\nNo checkpoint is pending.";
    repo.write(FILE, complete_summary(body));
    repo.run("gsd check --explain")
        .exits(1)
        .prints("01-01-SUMMARY.md:6: open-check fired")
        .prints("01-01-SUMMARY.md:8: open-check held back by denied");
    let plain = repo.run("gsd check --format json").json();
    assert!(plain.get("held_back").is_none());
}

#[test]
fn a_finding_that_the_plan_makes_doubtful_still_fails_strict() {
    let repo = Sandbox::without_git();
    repo.write(FILE, complete_summary("Human verification is pending."));
    repo.write(PLAN, AUTO_TASK);
    repo.gsd("check").prints("0 errors, 1 warning");
    repo.run("gsd check --strict")
        .exits(1)
        .prints("the PLAN has no human checkpoint");
}

#[test]
fn resume_weighs_a_summary_against_its_plan_as_check_does() {
    let vague = "## Next Phase Readiness\n\nPhase complete pending verification.";
    for (task, line, is_error) in [
        (AUTO_TASK, "Human verification is pending.", false),
        (CHECKPOINT_TASK, "Human verification is pending.", true),
        (AUTO_TASK, vague, false),
        (CHECKPOINT_TASK, vague, true),
    ] {
        let repo = Sandbox::without_git();
        repo.write(PLAN, task);
        repo.write(FILE, complete_summary(line));
        repo.run("gsd check").exits(is_error.into());
        let resume = repo.gsd("resume --all");
        if is_error {
            resume.prints("claims completion");
        } else {
            resume.omits("claims completion");
        }
    }
}

#[test]
fn the_open_milestones_own_folder_is_no_archive() {
    let repo = Sandbox::new();
    repo.state("1", "Milestone: v2.0");
    for milestone in ["v1.0", "v2.0"] {
        let file = format!(".planning/milestones/{milestone}-phases/01-a/01-01-SUMMARY.md");
        repo.write(&file, unfilled_summary());
    }
    repo.git("add -A");
    for command in ["gsd check", "gsd check --staged"] {
        repo.run(command).exits(1).prints("v2.0").omits("v1.0");
    }
    repo.write(".planning/milestones/v2.0-ROADMAP.md", "Archived.\n");
    for command in ["gsd check", "gsd check --staged"] {
        repo.run(command).exits(0);
    }
}

#[test]
fn a_plan_with_a_slug_in_its_name_is_found() {
    let repo = Sandbox::without_git();
    repo.write(FILE, complete_summary("Human verification is pending."));
    repo.write(".planning/phases/01-a/01-01-cart-PLAN.md", AUTO_TASK);
    assert_eq!(kinds(&repo, ""), ["open-check warning"]);
}

#[test]
fn a_checkpoint_with_no_outcome_warns_and_passes_strict() {
    let repo = Sandbox::new();
    repo.write(PLAN, CHECKPOINT_TASK);
    repo.write(FILE, complete_summary("The page is built."));
    repo.git("add -A");
    for options in ["", "--staged"] {
        assert_eq!(kinds(&repo, options), ["unrecorded-checkpoint warning"]);
    }
    repo.gsd("check --strict").prints("no outcome is recorded");

    repo.write(FILE, complete_summary("The user approved the page."));
    assert!(kinds(&repo, "").is_empty());
}

#[test]
fn staged_reads_the_plan_that_is_staged() {
    let repo = Sandbox::new();
    repo.write(PLAN, CHECKPOINT_TASK);
    repo.write(FILE, complete_summary("Human verification is pending."));
    repo.git("add -A");
    repo.write(PLAN, AUTO_TASK);
    assert_eq!(kinds(&repo, "--staged"), ["open-check error"]);
}

fn citing(file: &str, hash: &str) -> String {
    let top = format!("---\nstatus: complete\nkey-files:\n  created: [{file}]\n---\n");
    format!("{top}## Task Commits\n\n1. **Task 1: Cart** - `{hash}` (feat)\n")
}

const BOTH_MISSING: [&str; 2] = ["missing-file warning", "missing-commit warning"];

/// The SUMMARY is not committed yet.
fn with_made_up_work() -> Sandbox {
    let repo = Sandbox::new();
    repo.write(FILE, citing("src/cart.js", "9f31c2e"));
    repo
}

#[test]
fn made_up_work_warns_from_writing_until_the_next_change_of_code() {
    let repo = with_made_up_work();
    assert_eq!(kinds(&repo, ""), BOTH_MISSING);
    repo.git("add -A");
    assert_eq!(kinds(&repo, "--staged"), BOTH_MISSING);
    repo.commit("Summarise");
    repo.commit_file(".planning/STATE.md", "# State\n", "Update the state");
    repo.gsd("check --strict")
        .prints("src/cart.js is neither on disk nor in any commit")
        .prints("this repository has no commit 9f31c2e");
    repo.commit_file("app.txt", "edited", "Go on");
    assert!(kinds(&repo, "").is_empty());
}

#[test]
fn real_work_is_found_wherever_it_went() {
    let repo = Sandbox::new();
    repo.write(".gitignore", "*.env\n");
    repo.write("web/src/[id]/deep.js", "x");
    repo.write("gone.js", "x");
    let hash = repo.commit("Build");
    repo.remove("gone.js");
    repo.commit("Tidy");
    let files = "app.txt, src/[id]/deep.js, gone.js, local.env";
    repo.write(FILE, citing(files, &hash[..7]));
    repo.gsd("check").prints("0 errors, 0 warnings");
}

#[test]
fn editing_or_moving_an_old_summary_cites_nothing_new() {
    let repo = with_made_up_work();
    repo.commit("Summarise");
    repo.commit_file("app.txt", "edited", "Go on");
    repo.replace(FILE, "Cart", "The cart");
    repo.git("mv .planning/phases/01-a .planning/phases/01-b");
    repo.git("add -A");
    for options in ["", "--staged"] {
        assert!(kinds(&repo, options).is_empty(), "{options}");
    }
    repo.commit("Move");
    assert!(kinds(&repo, "").is_empty());
}

#[test]
fn a_squash_or_a_rebase_excuses_a_missing_hash() {
    let squashed = with_made_up_work();
    squashed.write("src/cart.js", "x");
    squashed.commit("Phase 1");
    assert!(kinds(&squashed, "").is_empty());

    let rebased = with_made_up_work();
    rebased.git("add -A");
    rebased.git("commit -q -m Summarise --date=2020-01-01T00:00:00Z");
    assert_eq!(kinds(&rebased, ""), ["missing-file warning"]);
}

#[test]
fn a_clone_excuses_a_missing_hash_if_the_plan_has_other_commits() {
    let origin = Sandbox::new();
    origin.commit_file("src/cart.js", "x", "feat(01-01): cart");
    origin.commit_file(
        FILE,
        &citing("src/cart.js", "9f31c2e"),
        "docs(01-01): summarise",
    );
    assert_eq!(kinds(&origin, ""), ["missing-commit warning"]);
    assert!(kinds(&origin.cloned(""), "").is_empty());
}

#[test]
fn nothing_is_called_missing_where_git_cannot_know() {
    let with_sub_repos = with_made_up_work();
    with_sub_repos.write(".planning/config.json", r#"{"sub_repos": ["api"]}"#);
    assert!(kinds(&with_sub_repos, "").is_empty());

    let origin = with_made_up_work();
    origin.git("commit -q --allow-empty -m Earlier");
    origin.commit("Summarise");
    assert!(kinds(&origin.cloned("--depth 2"), "").is_empty());

    let without_git = Sandbox::without_git();
    without_git.write(FILE, citing("src/cart.js", "9f31c2e"));
    assert!(kinds(&without_git, "").is_empty());
}
