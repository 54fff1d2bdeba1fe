use super::*;

fn parse(text: &str) -> Roadmap {
    Roadmap::parse(&Source::of(text), &Present::default())
}

/// Each phase as `id name: standing`.
fn described(roadmap: &Roadmap) -> Vec<String> {
    let describe = |phase: &ListedPhase| {
        let standing = match phase {
            ListedPhase { shipped: true, .. } => "shipped",
            ListedPhase {
                complete: Some(_), ..
            } => "complete",
            ListedPhase { deferred: true, .. } => "deferred",
            _ => "open",
        };
        format!("{} {}: {standing}", phase.id, phase.name)
    };
    roadmap.phases.iter().map(describe).collect()
}

fn read(text: &str) -> Vec<String> {
    described(&parse(text))
}

fn folded(opening: &str, summary: &str, content: &str) -> String {
    format!("{opening}\n<summary>{summary}</summary>\n\n{content}\n</details>\n")
}

#[test]
fn the_mentions_of_a_phase_are_joined() {
    let roadmap = parse(
        "- [ ] **Phase 10: Feed** - text\n- [x] Phase 02: `Auth` - text\n\
         - [ ] ~~Phase 3: Chat~~\n### Phase 10: Other name\n### Phase 999.1: Idea\n\
         | Phase | Status |\n|---|---|\n| 10. Feed | Complete |\n| **4. Maps** | Skipped |\n",
    );
    assert_eq!(
        described(&roadmap),
        [
            "2 Auth: complete",
            "3 Chat: deferred",
            "4 Maps: deferred",
            "10 Feed: complete"
        ]
    );
    let feed = &roadmap.phases[3];
    assert_eq!(feed.at.line, Some(1));
    assert_eq!(feed.complete.as_ref().unwrap().line, Some(8));
}

#[test]
fn a_fold_has_shipped_unless_something_shows_otherwise() {
    for (opening, summary, mark, expected) in [
        ("<details>", "v1", 'x', "2 A: shipped"),
        ("<details>", "v1", ' ', "2 A: open"),
        ("<details>", "v1 - SHIPPED", ' ', "2 A: shipped"),
        ("<details open>", "✅ v1", 'x', "2 A: shipped"),
        ("<details open>", "v1", 'x', "2 A: complete"),
        ("<details>", "🚧 v1", 'x', "2 A: complete"),
        ("<details>", "v1 (in progress)", 'x', "2 A: complete"),
    ] {
        let text = folded(opening, summary, &format!("- [{mark}] Phase 2: A"));
        assert_eq!(read(&text), [expected], "{text}");
    }
}

#[test]
fn the_fold_of_the_milestone_in_progress_has_not_shipped() {
    let source = Source::of(&folded("<details>", "v1.1", "### Phase 2: A"));
    let during = |milestone| {
        let present = Present {
            milestone: Some(milestone),
            started: Vec::new(),
        };
        described(&Roadmap::parse(&source, &present))
    };
    assert_eq!(during("v1.1"), ["2 A: open"]);
    assert_eq!(during("v1"), ["2 A: shipped"]);
}

#[test]
fn the_live_phase_holds_a_number_that_repeats() {
    let shipped = folded("<details>", "v1 SHIPPED", "- [x] Phase 1: Login");
    let table = "| Phase | Status |\n| 1. Login | Complete |\n| 1. Cart | Not started |\n";
    for text in [
        format!("{shipped}- [ ] Phase 1: Cart\n{table}"),
        format!("{shipped}### Phase 1: Cart\n"),
        format!("- [ ] Phase 1: Cart\n{shipped}"),
        format!("{shipped}{table}"),
        format!("### Phase 1: Cart\n{table}"),
        "## Earlier\n- [x] Phase 1: Login\n## Now\n- [ ] Phase 1: Cart\n".to_owned(),
        "## v1\n- [x] Phase 1: Cart\n## v2\n- [ ] Phase 1: Cart\n".to_owned(),
    ] {
        assert_eq!(read(&text), ["1 Cart: open"], "{text}");
    }
}

#[test]
fn a_milestone_whose_numbers_are_used_again_is_over() {
    let text = "## M1\n- [x] Phase 1: A\n- [x] Phase 2: B\n## M2\n- [ ] Phase 1: C\n";
    assert_eq!(read(text), ["1 C: open", "2 B: shipped"]);
}

#[test]
fn a_later_mention_does_not_reopen_a_phase() {
    let shipped = folded("<details>", "v1 SHIPPED", "- [x] Phase 1: Login");
    let text = format!("{shipped}### Phase 1: Login page\n## Goals\n- [ ] Phase 1 is fast\n");
    assert_eq!(read(&text), ["1 Login: shipped"]);
}

#[test]
fn comments_and_code_hide_a_phase() {
    let text = "<!--\n- [ ] Phase 1: A\n-->\n```\n### Phase 2: B\n```\n- [ ] Phase 3: C\n";
    assert_eq!(read(text), ["3 C: open"]);
    assert_eq!(parse(text).phases[0].at.line, Some(7));
}

#[test]
fn a_heading_may_say_how_its_phase_stands() {
    for (heading, standing) in [
        ("✅ Phase 1: A", "complete"),
        ("Phase 1: A ✓", "complete"),
        ("[x] Phase 1: A", "complete"),
        ("Phase 1: A (Complete: 2026-05-31)", "complete"),
        ("Phase 1: A - Complete the form", "open"),
        ("Phase 1: Deferred loading", "open"),
        ("~~Phase 1: A~~", "deferred"),
        ("Phase 1: A — ABANDONED", "deferred"),
        ("[CK.02] 01: A", "open"),
    ] {
        let phases = read(&format!("### {heading}\n"));
        assert!(phases[0].ends_with(standing), "{heading}: {phases:?}");
    }
}

#[test]
fn a_backlog_section_puts_off_the_phases_that_have_not_been_started() {
    let source =
        Source::of("## Future work\n### Phase 7: A\n### Phase 8: B\n## Next\n### Phase 9: C");
    let started = PhaseId::parse("8").unwrap();
    let present = Present {
        milestone: None,
        started: vec![&started],
    };
    assert_eq!(
        described(&Roadmap::parse(&source, &present)),
        ["7 A: deferred", "8 B: open", "9 C: open"]
    );
}

#[test]
fn a_table_or_plain_bullets_may_be_the_only_listing() {
    for text in [
        "| # | Phase | Status |\n|-|-|-|\n| 1 | A | ✅ |\n| 2 | B | |\n",
        "| Phase | Name | Status |\n| 1 | A | Done |\n| Phase 2 | B | Planned |\n",
        "- Phase 1: A ✅\n- Phase 2: B\n",
    ] {
        assert_eq!(read(text), ["1 A: complete", "2 B: open"], "{text}");
    }
    assert_eq!(
        read("### Phase 1: A\n- Phase 7: needs this\n"),
        ["1 A: open"]
    );
}

#[test]
fn what_cannot_be_read_is_named() {
    let odd = parse("- [ ] **Phase IV: A**\n### Phase IV: A\n## Phase Details: all\n");
    assert_eq!(odd.unread, Unread::Ids(vec!["Phase IV".to_owned()]));
    assert_eq!(
        parse("## Vaihe 1: A\n## Vaihe 2: B\n").unread,
        Unread::Everything
    );
    assert_eq!(
        parse("# Roadmap: Shop\n## v1: MVP\n## v2: More\n").unread,
        Unread::Nothing
    );
}

#[test]
fn a_ticked_chore_does_not_complete_its_phase() {
    assert_eq!(
        read("### Phase 3: A\n- [x] Phase 3 research\n"),
        ["3 A: open"]
    );
    assert_eq!(read("- [x] Phase 3 A\n"), ["3 A: complete"]);
}
