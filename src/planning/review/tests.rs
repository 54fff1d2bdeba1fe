use super::ReviewOutcome::{Gaps, NeedsPerson, Passed, Unfinished};
use super::*;

fn file(path: &str, text: &str) -> Source {
    Source {
        path: path.to_owned(),
        text: text.to_owned(),
    }
}

fn verification(text: &str) -> Review {
    Review::parse(&file("03-VERIFICATION.md", text)).unwrap()
}

/// A UAT whose first test has passed.
fn uat(status: &str, second_result: &str, gaps: &str) -> Review {
    let text = format!(
        "---\nstatus: {status}\n---\n## Tests\n### 1. Opens\nresult: pass\n\
         ### 2. Saves\nresult: {second_result}\n## Gaps\n{gaps}"
    );
    Review::parse(&file("03-UAT.md", &text)).unwrap()
}

#[test]
fn a_review_is_cited_by_its_status_line() {
    let open = verification("---\nstatus: Human needed # 2 left\n---\n");
    assert_eq!(open.outcome, NeedsPerson);
    assert_eq!(open.at.place(), "03-VERIFICATION.md:2");
    assert_eq!(open.at.text.unwrap(), "status: Human needed # 2 left");
}

#[test]
fn an_empty_or_acknowledged_file_is_no_review() {
    for text in ["\n", "---\nstatus: failed\naudit_acknowledged: yes\n---\n"] {
        assert!(Review::parse(&file("UAT.md", text)).is_none());
    }
}

#[test]
fn a_uat_comes_out_as_its_tests_do() {
    let gap = |status| format!("- truth: \"It saves\"\n  status: {status}\n  test: 2\n");
    for (status, result, gaps, outcome) in [
        ("complete", "issue", String::new(), Gaps),
        ("complete", "issue", gap("failed"), Gaps),
        ("complete", "[pending]", String::new(), Unfinished),
        ("partial", "skipped", String::new(), Unfinished),
        ("complete", "skipped", String::new(), Passed),
        ("diagnosed", "issue", gap("resolved"), Passed),
        ("complete\nresult: passed", "issue", String::new(), Passed),
        ("resolved", "issue", gap("failed"), Passed),
        ("complete", "issue → fixed", String::new(), Passed),
        ("testing", "pass", gap("failed"), Passed),
    ] {
        let review = uat(status, result, &gaps);
        assert_eq!(review.outcome, outcome, "{status} {result} {gaps}");
        let open: &[&str] = if outcome == Passed { &[] } else { &["Saves"] };
        assert_eq!(review.to_check, open);
    }
}

#[test]
fn a_gap_of_no_test_is_open_too() {
    let review = uat(
        "complete",
        "pass",
        "- truth: >\n    It is\n    fast\n  status: failed\n",
    );
    assert_eq!(review.to_check, ["It is fast"]);
}

#[test]
fn a_verification_names_its_open_gaps_and_checks() {
    let review = verification(
        "---\nstatus: gaps_found\ngaps:\n  - truth: \"It saves\"\n    missing:\n      - A button\n\
         \x20 - truth: It loads\n    status: resolved\nhuman_verification:\n\
         - test: Open the page on a small phone. Then turn it.\n- \"Listen, then rate\"\n---\n",
    );
    assert_eq!(
        review.to_check,
        [
            "It saves",
            "Open the page on a small phone",
            "Listen, then rate"
        ]
    );
}

#[test]
fn a_status_may_be_in_the_body() {
    let review = verification(
        "# Report\n**Status:** human_needed\n### Human Verification Required\n### 1. Colours\n### Gaps",
    );
    assert_eq!((review.outcome, review.at.line), (NeedsPerson, Some(2)));
    assert_eq!(review.to_check, ["Colours"]);
    assert_eq!(
        verification("Status: ✓ VERIFIED\n**Overall Verdict:** ❌ **FAIL**").outcome,
        Gaps
    );
}

#[test]
fn with_no_status_only_what_is_open_counts() {
    for (text, outcome) in [
        (
            "# Report\nAll is well.\n## Human verification\nNone.\n- Tests cover it",
            Passed,
        ),
        ("| Truth | Status |\n|-|-|\n| It saves | ✗ FAILED |", Gaps),
        ("## Human verification\n- Look at it", NeedsPerson),
        ("- [x] Opens\n- [ ] Saves", Unfinished),
    ] {
        assert_eq!(verification(text).outcome, outcome, "{text}");
    }
}

#[test]
fn the_phases_own_report_outranks_all_but_a_later_finding() {
    let report = |name, status, day| {
        file(
            name,
            &format!("---\nstatus: {status}\nverified: 2026-01-0{day}\n---\n"),
        )
    };
    let counted = |side, day| -> Vec<ReviewOutcome> {
        let files = [
            report(side, "gaps_found", day),
            report("03-VERIFICATION.md", "passed", 5),
        ];
        that_count(&files, "03-feed")
            .iter()
            .map(|review| review.outcome)
            .collect()
    };
    assert_eq!(counted("03-CORRECTION-VERIFICATION.md", 1), [Passed]);
    assert_eq!(counted("03-01-VERIFICATION.md", 5), [Passed]);
    assert_eq!(counted("04-VERIFICATION.md", 9), [Passed]);
    assert_eq!(counted("03-CORRECTION-VERIFICATION.md", 9), [Passed, Gaps]);
    assert_eq!(counted("03-UAT.md", 1), [Gaps, Passed]);
}
