use crate::support::*;
use serde_json::json;

const FILE: &str = ".planning/phases/01-a/01-01-SUMMARY.md";
const SLOT: &str = "\n## Results\n\n[To be filled in Task 2]\n";

#[test]
fn it_points_at_the_claim_and_the_slot() {
    Sandbox::example()
        .run("gsd check")
        .exits(1)
        .says("134-01-SUMMARY.md:24:1")
        .says("134-01-SUMMARY.md:6:1")
        .says("completion is claimed here")
        .says("fill it in, or set `status: halted`")
        .says("1 file checked: 2 errors");
}

#[test]
fn every_form_of_claim_counts_unless_the_status_withdraws_it() {
    let repo = Sandbox::without_git();
    for (top, code) in [
        ("---\nrequirements-completed:\n  - A-01\n---", 1),
        ("---\ntitle: a: @b\nrequirements_completed: [A-01\n---", 1),
        ("# Title\n\n---\nStatus: Complete\n---", 1),
        ("---\nmetrics:\n  completed_date: \"2026-03-04\"\n---", 1),
        ("---\ncompleted: March 4, 2026\n---", 1),
        ("---\ncompleted: 04/03/2026\n---", 1),
        ("---\nstatus: complete\n\n# Never closed", 1),
        ("# Title\n\n**Completed:** 2026-03-04", 1),
        ("## Self-Check: PASSED", 1),
        ("---\nstatus: complete, no changes needed\n---", 1),
        ("---\nrequirements-completed: []\ncompleted: 3\n---", 0),
        (
            "---\nstatus: halted\nrequirements-completed: [A-01]\n---",
            0,
        ),
        (
            "---\nstatus: complete-pending-review\ncompleted: 2026-03-04\n---",
            0,
        ),
    ] {
        repo.write(FILE, format!("{top}\n{SLOT}"));
        assert_eq!(repo.run("gsd check").code, code, "{top}");
        repo.run("gsd check --strict").exits(1).says("To be filled");
    }
    repo.gsd("check")
        .says("1 warning (--all lists them)")
        .omits("To be filled");
}

#[test]
fn a_bom_and_crlf_change_neither_findings_nor_lines() {
    let repo = Sandbox::without_git();
    let plain =
        format!("---\nstatus: complete\n---\n`{{{{APP_ID}}}}`\n\n```\n{{{{APP_ID}}}}\n```\n{SLOT}");
    let results = [
        plain.clone(),
        format!("\u{feff}{plain}"),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
    ]
    .map(|text| {
        repo.write(FILE, text);
        repo.run("gsd check --format json").exits(1).json()
    });
    assert!(results.iter().all(|result| *result == results[0]));
    assert_eq!(
        (
            &results[0]["findings"][0]["line"],
            &results[0]["findings"][1]
        ),
        (&json!(12), &json!(null))
    );
}

#[test]
fn which_files_are_checked() {
    let repo = Sandbox::without_git();
    for path in [
        ".planning/milestones/v1-phases/01/01-SUMMARY.md",
        ".planning/research/SUMMARY.md",
        "elsewhere/notes.txt",
    ] {
        repo.write(path, format!("---\nstatus: complete\n---{SLOT}"));
    }
    repo.gsd("check").says("0 files");
    repo.gsd("check .").says("0 files");
    for line in ["--all", ".planning/milestones", "elsewhere/notes.txt"] {
        repo.run(&format!("gsd check {line}"))
            .exits(1)
            .says("1 file checked");
    }
    repo.run("gsd check nowhere")
        .exits(2)
        .says("nowhere: there is no such file");
}

#[test]
fn settings_add_and_allow_phrases() {
    let repo = Sandbox::without_git();
    repo.write(
        FILE,
        format!("---\nstatus: complete\n---\nÜberprüfung ausstehend.\n\n`überprüfung ausstehend`\n{SLOT}"),
    );
    repo.write(
        ".planning/gsd.toml",
        "[check]\nphrases = ['überprüfung ausstehend']\nallow = ['Filled in Task 2']\n",
    );
    repo.run("gsd check").exits(1).says(":4:1").says("1 error");
}

#[test]
fn github_and_sarif_keep_a_files_name_as_text() {
    let repo = Sandbox::without_git();
    repo.write(
        ".planning/a, b%/01-SUMMARY.md",
        format!("---\nstatus: complete\n---{SLOT}"),
    );
    repo.run("gsd check --format github")
        .exits(1)
        .says("::error file=.planning/a%2C b%25/01-SUMMARY.md,line=6,title=unfilled-summary::line 2 claims");
    let sarif = repo.run("gsd check --format sarif").json();
    let result = &sarif["runs"][0]["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        json!([
            sarif["version"],
            result["level"],
            place["artifactLocation"]["uri"],
            place["region"]["startLine"]
        ]),
        json!(["2.1.0", "error", ".planning/a%2C%20b%25/01-SUMMARY.md", 6])
    );
}
