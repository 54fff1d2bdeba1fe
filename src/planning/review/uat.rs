//! Judges a UAT by the results of its tests.
//!
//! Upstream writes `status: complete` once every test has a result, even a failure. And when a
//! failure is fixed, it marks the gap as resolved and leaves the test at `result: issue`.

use super::records::{self, Record};
use super::verdict::Verdict;
use super::{Judgment, ReviewOutcome};
use crate::base::phrases::Phrases;
use crate::formats::frontmatter::Keys;
use crate::formats::markdown::{self, Outline, Section, TableRow};

const NAME_TITLES: &[&str] = &["test", "name", "check", "scenario", "truth", "description"];

pub(super) struct Test {
    number: Option<u32>,
    pub name: String,
    pub result: Verdict,
}

pub(super) fn judge(status: Verdict, text: &str, keys: &Keys, outline: &Outline) -> Judgment {
    let tests = tests_in(outline);
    let is_gap_list = |section: &&Section| Phrases::of(section.title).starts_with(&["gaps"]);
    let gap_lists = outline.sections().iter().filter(is_gap_list);
    let gaps: Vec<Record> = gap_lists
        .flat_map(|section| records::read(&text[section.body.clone()]))
        .collect();

    let mut open = Vec::new();
    // Unlike a status, an overall `result: passed` is someone's word that the failures are over.
    let is_signed_off = keys.value("result").map(Verdict::of) == Some(Verdict::Passed);
    if status != Verdict::Settled && !is_signed_off {
        open = failures(&tests, &gaps);
    }
    let has_failures = !open.is_empty();
    open.extend(names_of(
        &tests,
        &[Verdict::Unfinished, Verdict::NeedsPerson],
    ));
    if status == Verdict::Unfinished && open.is_empty() {
        // A test that was skipped for no reason is why upstream calls a UAT partial.
        open = names_of(&tests, &[Verdict::PutAside]);
    }

    let has_all_results =
        !tests.is_empty() && tests.iter().all(|test| test.result != Verdict::Unreadable);
    let is_shown_to_pass = has_all_results && open.is_empty();
    let outcome = match status {
        _ if has_failures => ReviewOutcome::Gaps,
        _ if is_shown_to_pass => ReviewOutcome::Passed,
        Verdict::NeedsPerson => ReviewOutcome::NeedsPerson,
        _ if !open.is_empty() => ReviewOutcome::Unfinished,
        Verdict::Failed => ReviewOutcome::Gaps,
        Verdict::Unfinished => ReviewOutcome::Unfinished,
        _ => ReviewOutcome::Passed,
    };
    Judgment {
        outcome,
        open,
        passed: passed_count(&tests),
    }
}

pub(super) fn passed_count(tests: &[Test]) -> usize {
    names_of(tests, &[Verdict::Passed]).len()
}

pub(super) fn names_of(tests: &[Test], results: &[Verdict]) -> Vec<String> {
    let matching = tests.iter().filter(|test| results.contains(&test.result));
    matching.map(|test| test.name.clone()).collect()
}

/// The failed tests whose gaps are not all closed, then the failed gaps that are of no test.
fn failures(tests: &[Test], gaps: &[Record]) -> Vec<String> {
    let mut open = Vec::new();
    for test in tests.iter().filter(|test| test.result == Verdict::Failed) {
        let mut own: Vec<&Record> = gaps.iter().filter(|gap| is_gap_of(gap, test)).collect();
        if own.is_empty() {
            own = gaps
                .iter()
                .filter(|gap| gap.field("test").is_none())
                .collect();
            own.retain(|gap| gap.field("status").is_some());
        }
        if own.is_empty() || !own.iter().all(|gap| gap.verdict().is_closed()) {
            open.push(test.name.clone());
        }
    }
    for gap in gaps {
        let is_of_a_test = tests.iter().any(|test| is_gap_of(gap, test));
        if !is_of_a_test && gap.verdict() == Verdict::Failed {
            open.push(gap.title());
        }
    }
    open
}

/// A gap gives its tests as `test: 2` or `test: [2, 5]`.
fn is_gap_of(gap: &Record, test: &Test) -> bool {
    let (Some(listed), Some(number)) = (gap.field("test"), test.number) else {
        return false;
    };
    listed
        .split(|c: char| !c.is_ascii_digit())
        .any(|digits| digits.parse() == Ok(number))
}

/// Tests are headings with a `result:` line, rows with a result, or checkboxes.
pub(super) fn tests_in(outline: &Outline) -> Vec<Test> {
    let sections = outline.sections().iter();
    let mut tests: Vec<Test> = sections
        .filter_map(|section| test_under(outline, section))
        .collect();
    if !tests.is_empty() {
        return tests;
    }
    for section in outline.sections() {
        for table in outline.tables_in(section) {
            tests.extend(tests_in_table(&table));
        }
    }
    for checkbox in outline.lines().filter_map(|line| line.checkbox()) {
        let result = if checkbox.is_ticked {
            Verdict::Passed
        } else {
            Verdict::Unfinished
        };
        tests.push(Test {
            number: None,
            name: checkbox.text.to_owned(),
            result,
        });
    }
    tests
}

/// A test that was run again has a second result, and the last one stands.
fn test_under(outline: &Outline, section: &Section) -> Option<Test> {
    let is_numbered = is_test_title(section.title);
    if section.level <= 2 && !is_numbered {
        return None;
    }
    let fields = outline
        .lines_in(section)
        .filter_map(|line| markdown::labelled(line.text));
    let (_, result) = fields.filter(|(label, _)| label == "result").last()?;
    let (number, name) = split_number(section.title);
    let result = if result.is_empty() {
        Verdict::Unfinished
    } else {
        Verdict::of(&result)
    };
    Some(Test {
        number,
        name: name.to_owned(),
        result,
    })
}

pub(super) fn is_test_title(title: &str) -> bool {
    split_number(title).0.is_some()
}

/// `3. Name` and `Test 3: Name` as the number and the name.
pub(super) fn split_number(title: &str) -> (Option<u32>, &str) {
    let numbered = title.strip_prefix("Test ").unwrap_or(title);
    if let Some((number, name)) = numbered.split_once(['.', ':', ')'])
        && let Ok(number) = number.parse()
    {
        return (Some(number), name.trim());
    }
    (None, title)
}

fn tests_in_table(table: &[TableRow]) -> Vec<Test> {
    let column = |names: &[&str]| {
        table[0]
            .cells
            .iter()
            .position(|title| Phrases::of(title).has(names))
    };
    let (Some(name), Some(result)) = (column(NAME_TITLES), column(&["result", "status"])) else {
        return Vec::new();
    };
    let mut tests = Vec::new();
    for row in &table[1..] {
        if let (Some(name), Some(result)) = (row.cells.get(name), row.cells.get(result))
            && name.contains(char::is_alphanumeric)
        {
            tests.push(Test {
                number: row.cells[0].parse().ok(),
                name: (*name).to_owned(),
                result: Verdict::of(result),
            });
        }
    }
    tests
}
