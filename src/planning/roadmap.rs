//! ROADMAP.md: which phases there are, and which of them it calls complete.
//!
//! A phase may be mentioned three times: in the checklist, in a heading, and in the progress
//! table. The first mention gives its name and place, and any of them may call it complete.

use super::source::Source;
use super::words;
use crate::base::evidence::Evidence;
use crate::base::phrases::Phrases;
use crate::base::text;
use crate::formats::markdown::{Checkbox, Line, Outline};
use crate::formats::phase_id::PhaseId;
use std::collections::BTreeMap;

pub(crate) struct ListedPhase {
    pub id: PhaseId,
    pub name: String,
    pub at: Evidence,
    /// The line that calls it complete.
    pub complete: Option<Evidence>,
    pub deferred: bool,
    /// It is folded into `<details>` with a closed milestone.
    pub shipped: bool,
}

#[derive(Default)]
pub(crate) struct Roadmap {
    /// In the order of their ids, without the backlog's.
    pub phases: Vec<ListedPhase>,
    pub has_shipped_milestones: bool,
}

impl Roadmap {
    pub(super) fn parse(source: &Source) -> Self {
        let mut scan = Scan::default();
        for line in Outline::of(&source.text, 0).lines() {
            scan.follow_folds(line.text);
            if let Some(mention) = scan.mention_on(&line) {
                scan.record(mention, source.cite(&line));
            }
        }
        Self {
            phases: scan.phases.into_values().collect(),
            has_shipped_milestones: scan.has_shipped_milestones,
        }
    }

    pub fn phase(&self, id: &PhaseId) -> Option<&ListedPhase> {
        self.phases.iter().find(|listed| listed.id == *id)
    }
}

/// What one line says about a phase.
struct Mention {
    id: PhaseId,
    name: String,
    is_complete: bool,
    is_deferred: bool,
}

impl Mention {
    /// Reads `Phase 3: Name - text`.
    fn in_title(title: &str) -> Option<Self> {
        let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
        let (word, rest) = title.split_once(' ')?;
        if !word.eq_ignore_ascii_case("phase") {
            return None;
        }
        Self::numbered(rest)
    }

    /// Reads `3. Name`.
    fn numbered(text: &str) -> Option<Self> {
        Some(Self {
            id: PhaseId::parse(text)?,
            name: name_after_id(text),
            is_complete: false,
            is_deferred: false,
        })
    }

    fn in_checklist(checkbox: &Checkbox) -> Option<Self> {
        Some(Self {
            is_complete: checkbox.is_ticked,
            is_deferred: checkbox.text.starts_with("~~"),
            ..Self::in_title(checkbox.text)?
        })
    }

    fn in_row(title: &str, status: &str) -> Option<Self> {
        let named = Self::in_title(title).or_else(|| Self::numbered(title.trim_matches('*')))?;
        Some(Self {
            is_complete: is_complete(status),
            is_deferred: Phrases::of(status).has(words::PHASE_PUT_OFF),
            ..named
        })
    }
}

/// The `Name` of `3: Name** - text`.
fn name_after_id(text: &str) -> String {
    let Some((_, rest)) = text.split_once([':', ' ']) else {
        return String::new();
    };
    let mut name = rest.trim_start_matches(['*', ' ', '—', '-']);
    for ending in ["**", " - "] {
        name = name.split_once(ending).map_or(name, |(before, _)| before);
    }
    text::unmarked(name)
}

/// Whether a table's status cell says so.
pub(super) fn is_complete(cell: &str) -> bool {
    let status = Phrases::of(cell);
    status.starts_with(words::CELL_COMPLETE) && !status.has(words::CELL_NOT_YET)
}

/// What is known part of the way down the file.
#[derive(Default)]
struct Scan {
    phases: BTreeMap<PhaseId, ListedPhase>,
    has_shipped_milestones: bool,
    in_shipped_milestone: bool,
    /// Set from the head of a progress table until the next heading.
    status_column: Option<usize>,
}

impl Scan {
    /// Shipped milestones are folded into `<details>`.
    fn follow_folds(&mut self, line: &str) {
        if line.contains("</details>") || titles_current_milestone(line) {
            self.in_shipped_milestone = false;
        } else if line.starts_with("<details") {
            // Its `<summary>` is yet to say whether this one has shipped.
            self.in_shipped_milestone = true;
        } else if self.in_shipped_milestone {
            self.has_shipped_milestones = true;
        }
    }

    fn mention_on(&mut self, line: &Line) -> Option<Mention> {
        if let Some(checkbox) = line.checkbox() {
            return Mention::in_checklist(&checkbox);
        }
        if let Some(title) = line.heading() {
            self.status_column = None;
            return Mention::in_title(title);
        }
        self.mention_in_row(&line.table_row()?.cells)
    }

    fn mention_in_row(&mut self, cells: &[&str]) -> Option<Mention> {
        if cells[0].eq_ignore_ascii_case("phase") {
            let is_status = |title: &&str| title.eq_ignore_ascii_case("status");
            self.status_column = cells.iter().position(is_status);
            return None;
        }
        let status = cells.get(self.status_column?)?;
        let mention = Mention::in_row(cells[0], status)?;
        // The table keeps the rows of shipped phases that the rest of the file has let go.
        let is_known = self.phases.contains_key(&mention.id);
        if mention.is_complete && self.has_shipped_milestones && !is_known {
            return None;
        }
        Some(mention)
    }

    fn record(&mut self, mention: Mention, line: Evidence) {
        if mention.id.is_backlog() {
            return;
        }
        let first_mention = ListedPhase {
            id: mention.id.clone(),
            name: mention.name,
            at: line.clone(),
            complete: None,
            deferred: false,
            shipped: self.in_shipped_milestone,
        };
        let listed = self.phases.entry(mention.id).or_insert(first_mention);
        listed.deferred |= mention.is_deferred;
        if mention.is_complete && listed.complete.is_none() {
            listed.complete = Some(line);
        }
    }
}

/// Some roadmaps fold the milestone in progress too.
fn titles_current_milestone(line: &str) -> bool {
    if !line.contains("<summary") {
        return false;
    }
    line.contains(words::MILESTONE_CURRENT_MARK) || Phrases::of(line).has(words::MILESTONE_CURRENT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mentions_of_a_phase_are_joined() {
        let roadmap = Roadmap::parse(&Source::of(
            "- [ ] **Phase 10: Feed** - text\n- [x] Phase 02: `Auth` - text\n\
             - [ ] ~~Phase 3: Chat~~\n### Phase 10: Other name\n### Phase 999.1: Idea\n\
             | Phase | Status |\n|---|---|\n| 10. Feed | Complete |\n| **4. Maps** | Skipped |\n",
        ));
        let [auth, chat, maps, feed] = &roadmap.phases[..] else {
            panic!("four phases are expected");
        };
        assert_eq!(
            [&auth.name, &maps.name, &feed.name],
            ["Auth", "Maps", "Feed"]
        );
        assert_eq!(auth.complete.as_ref().unwrap().line, Some(2));
        assert_eq!(feed.at.line, Some(1));
        assert_eq!(feed.complete.as_ref().unwrap().line, Some(8));
        assert!(chat.deferred && maps.deferred && !feed.deferred);
    }

    #[test]
    fn a_folded_milestone_has_shipped_unless_it_says_otherwise() {
        let folded = |summary: &str| {
            Roadmap::parse(&Source::of(&format!(
                "<details>\n<summary>{summary}</summary>\n- [x] Phase 2: A\n</details>\n\
                 ## Phase 3: B\n| Phase | Status |\n| 1. Old | Done |\n"
            )))
        };
        let shipped = |roadmap: &Roadmap| -> Vec<bool> {
            roadmap.phases.iter().map(|phase| phase.shipped).collect()
        };
        assert!(folded("v1").has_shipped_milestones);
        assert_eq!(shipped(&folded("v1")), [true, false]);
        assert!(!folded("🚧 v1").has_shipped_milestones);
        assert_eq!(shipped(&folded("v1 (in progress)")), [false; 3]);
    }
}
