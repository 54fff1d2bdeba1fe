//! The outline of tidy, sloppy and huge texts.

use super::parser::BATCH_LINES;
use super::*;
use crate::formats::frontmatter::Keys;

fn titles(source: &str) -> Vec<&str> {
    let found = sections(source, 0);
    found[1..].iter().map(|section| section.title).collect()
}

fn entry_texts(source: &str) -> Vec<String> {
    let found = entries(source, 0..source.len());
    found.into_iter().map(|(_, text)| text).collect()
}

fn prose(source: &str) -> Vec<&str> {
    prose_lines(source, 0).map(|(_, line)| line).collect()
}

/// Lines that fill a batch: every other one is blank, since a run of equal lines counts as one.
fn unequal_lines(line: &str, count: usize) -> String {
    let lines = [line, ""].into_iter().cycle().take(count);
    lines.flat_map(|line| [line, "\n"]).collect()
}

#[test]
fn places_count_from_the_top_of_the_file() {
    let source = "---\na: 1\n---\nintro\n## Été\n\n- one\n### Last";
    let outline = Outline::of(source, Keys::of(source).span.end);
    let [above, summer, last] = outline.sections() else {
        panic!("three sections are expected");
    };
    assert_eq!((above.level, &source[above.body.clone()]), (0, "intro\n"));
    assert_eq!((summer.level, summer.line, summer.title), (2, 5, "Été"));
    assert_eq!(&source[summer.body.clone()], "\n- one\n");
    let line = outline.entries_in(summer)[0].line;
    assert_eq!((line.number, &source[line.offset..][..5]), (7, "- one"));
    assert_eq!(outline.heading_of(last).text, "### Last");
    assert_eq!(outline.lines_in(last).count(), 0);
    assert_eq!(entries(source, summer.body.clone())[0].0, line.offset);
}

#[test]
fn an_empty_text_has_one_empty_section() {
    let outline = Outline::of("", 0);
    assert_eq!(outline.sections().len(), 1);
    assert_eq!(outline.lines().count(), 0);
}

#[test]
fn a_tag_hides_nothing() {
    for tag in ["<state>", "<details>", "<!-- note", "<script>", "> quote"] {
        let source = format!("{tag}\n## Blockers\n- one\n");
        assert_eq!(titles(&source), ["Blockers"], "{tag}");
        assert_eq!(entry_texts(&source), ["one"], "{tag}");
    }
}

#[test]
fn only_unindented_hashes_and_a_space_make_a_heading() {
    assert_eq!(titles("#\u{a0}One\n######\tTwo #\n"), ["One", "Two #"]);
    let none = "text\n---\ntext\n===\n#1\n#\n####### a\n  # b\n- # c\n  # d\n";
    assert_eq!(titles(none), [""; 0]);
}

#[test]
fn a_fence_is_closed_by_a_bare_one_at_least_as_long() {
    let source = "a\n````md\n```\n~~~~\n```` x\n# code\n`````\nb";
    assert_eq!(prose(source), ["a", "b"]);
    assert_eq!(prose("```\ncode\n     ```\nb"), ["b"]);
    assert_eq!(prose("```\n```\nb"), ["b"]);
    assert_eq!(prose("```a``` b\nc"), ["```a``` b", "c"]);
}

#[test]
fn an_unclosed_fence_runs_to_the_end() {
    assert_eq!(prose("a\n```\n# code\n- code"), ["a"]);
}

#[test]
fn an_indented_fence_cannot_swallow_the_file() {
    let source = "1. Run:\n   ```\nmake\n   ```\n## Next\n ```\n## Last\n";
    assert_eq!(titles(source), ["Next", "Last"]);
    let nested = "- Run:\n  ```\n  make\n  ```\n- two";
    assert_eq!(entry_texts(nested), ["Run: ``` make ```", "two"]);
}

#[test]
fn an_entry_takes_its_indented_lines_only() {
    let source = "- one\n  wraps\n\n - nested\n\t- deep\nStatus: x\n  stray\n* two\n";
    assert_eq!(entry_texts(source), ["one wraps - nested - deep", "two"]);
}

#[test]
fn an_indented_list_under_new_text_is_a_list_of_its_own() {
    assert_eq!(
        entry_texts("- a\n**Later:**\n  - b\n  - c"),
        ["a", "b", "c"]
    );
}

#[test]
fn a_list_may_start_at_any_number_or_indent() {
    assert_eq!(entry_texts("Left:\n2. a\n  - b\n3) c"), ["a - b", "c"]);
    let indented = "Left:\n\n    - a\n      - b\n    - c";
    assert_eq!(entry_texts(indented), ["a - b", "c"]);
}

#[test]
fn a_table_needs_no_delimiter_and_keeps_each_rows_width() {
    let source = "| a | b |\n\n| c |\n| d | e | f\ntext\n|g|\n```\n| code |\n```\n";
    let outline = Outline::of(source, 0);
    let tables: Vec<Vec<String>> = outline
        .tables_in(&outline.sections()[0])
        .iter()
        .map(|rows| rows.iter().map(|row| row.cells.concat()).collect())
        .collect();
    assert_eq!(tables, [vec!["ab", "c", "def"], vec!["g"]]);
}

#[test]
fn a_block_reads_the_same_wherever_a_batch_ends() {
    let blocks = "- a\n\n  - b\n  c\n````\n```\n# code\n````\n  stray\n# End\n";
    for padding in BATCH_LINES - blocks.lines().count()..=BATCH_LINES {
        let source = unequal_lines("text", padding) + blocks;
        assert_eq!(entry_texts(&source), ["a - b c"], "{padding}");
        assert_eq!(titles(&source), ["End"], "{padding}");
    }
}

#[test]
fn a_block_may_span_many_batches() {
    let lines = 3 * BATCH_LINES;
    let code = format!("~~~\n{}~~~\n# End", unequal_lines("# code", lines));
    assert_eq!(titles(&code), ["End"]);
    let entry = format!("- a\n{}", unequal_lines("  b", 2 * lines));
    assert_eq!(entry_texts(&entry), [format!("a{}", " b".repeat(lines))]);
}

#[test]
fn events_have_their_places_in_the_whole_text() {
    let source = "skipped\na `b`";
    let code = events(source, 8..source.len())
        .find(|(event, _)| matches!(event, pulldown_cmark::Event::Code(_)));
    assert_eq!(&source[code.unwrap().1], "`b`");
}
