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
    let start = format!("::error {place},title=unfilled-summary::line 2 claims");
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
