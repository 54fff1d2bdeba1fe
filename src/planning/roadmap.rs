//! What ROADMAP.md and REQUIREMENTS.md call complete.

use super::Source;
use crate::base::evidence::Evidence;
use crate::base::phrases::Phrases;
use crate::base::text::{self};
use crate::formats::markdown;
use crate::formats::phase_id::PhaseId;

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
    pub phases: Vec<ListedPhase>,
    pub has_shipped_milestones: bool,
}

pub(crate) struct Requirement {
    pub id: String,
    pub at: Evidence,
}

/// `Phase 3: Name - text`, as the id and the name.
fn titled_phase(title: &str) -> Option<(PhaseId, String)> {
    let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
    let rest = title
        .get(..6)
        .filter(|word| word.eq_ignore_ascii_case("phase "))
        .map(|_| &title[6..])?;
    let (id, _) = PhaseId::leading(rest)?;
    let name = rest
        .split_once([':', ' '])
        .map_or("", |(_, name)| name)
        .trim_start_matches(['*', ' ', '—', '-']);
    Some((
        id,
        text::unmarked(name.split("**").next()?.split(" - ").next()?),
    ))
}

fn is_complete(cell: &str) -> bool {
    let words = Phrases::of(cell);
    words.starts_with(&["complete", "completed", "done", "shipped", "verified"])
        && !words.has(&["pending", "awaiting", "partial"])
}

impl Roadmap {
    pub(super) fn parse(source: &Source) -> Self {
        let mut roadmap = Self::default();
        let mut folded = false;
        let mut status_column = None;
        for (at, line) in markdown::prose_lines(&source.text, 0) {
            folded = (folded || line.starts_with("<details")) && !line.contains("</details>");
            // Some roadmaps fold the milestone in progress too.
            folded &= !(line.contains("<summary")
                && (line.contains('🚧')
                    || Phrases::of(line).has(&["in progress", "current", "active"])));
            roadmap.has_shipped_milestones |= folded && !line.starts_with("<details");
            let ticked = markdown::bullet(line).and_then(markdown::checkbox);
            let (phase, complete, deferred) =
                match (ticked, markdown::heading(line), markdown::cells(line)) {
                    (Some((ticked, title)), ..) => {
                        (titled_phase(title), ticked, title.starts_with("~~"))
                    }
                    (_, Some((_, title)), _) => {
                        status_column = None;
                        (titled_phase(title), false, false)
                    }
                    (_, _, Some(cells)) if cells[0].eq_ignore_ascii_case("phase") => {
                        status_column = cells
                            .iter()
                            .position(|title| title.eq_ignore_ascii_case("status"));
                        continue;
                    }
                    (_, _, Some(cells)) => {
                        let Some(status) = status_column.and_then(|column| cells.get(column))
                        else {
                            continue;
                        };
                        let phase = titled_phase(cells[0]).or_else(|| {
                            titled_phase(&format!("Phase {}", cells[0].trim_matches('*')))
                        });
                        let is_listed = |(id, _): &(PhaseId, String)| {
                            roadmap.phase(id).is_some()
                                || !is_complete(status)
                                || !roadmap.has_shipped_milestones
                        };
                        (
                            phase.filter(is_listed),
                            is_complete(status),
                            Phrases::of(status).has(&[
                                "deferred",
                                "skipped",
                                "cancelled",
                                "dropped",
                                "superseded",
                            ]),
                        )
                    }
                    _ => continue,
                };
            let Some((id, name)) = phase.filter(|(id, _)| !id.is_backlog()) else {
                continue;
            };
            let index = roadmap
                .phases
                .iter()
                .position(|listed| listed.id == id)
                .unwrap_or_else(|| {
                    roadmap.phases.push(ListedPhase {
                        id,
                        name,
                        at: source.at(at),
                        complete: None,
                        deferred: false,
                        shipped: folded,
                    });
                    roadmap.phases.len() - 1
                });
            let listed = &mut roadmap.phases[index];
            listed.deferred |= deferred;
            if complete && listed.complete.is_none() {
                listed.complete = Some(source.at(at));
            }
        }
        roadmap.phases.sort_by(|a, b| a.id.cmp(&b.id));
        roadmap
    }

    pub fn phase(&self, id: &PhaseId) -> Option<&ListedPhase> {
        self.phases.iter().find(|listed| listed.id == *id)
    }
}

pub(super) fn completed_requirements(source: &Source) -> Vec<Requirement> {
    let mut found: Vec<Requirement> = Vec::new();
    for (at, line) in markdown::prose_lines(&source.text, 0) {
        let ticked = markdown::bullet(line)
            .and_then(markdown::checkbox)
            .filter(|(ticked, _)| *ticked)
            .map(|(_, text)| text);
        let traced = || {
            markdown::cells(line)
                .filter(|cells| {
                    cells
                        .iter()
                        .skip(1)
                        .any(|cell| cell.len() < 30 && is_complete(cell))
                })
                .map(|cells| cells[0])
        };
        let id = ticked
            .or_else(traced)
            .and_then(|text| text.trim_start_matches('*').split(['*', ':', ' ']).next());
        if let Some(id) =
            id.filter(|id| id.contains('-') && !found.iter().any(|known| known.id == *id))
        {
            found.push(Requirement {
                id: id.to_owned(),
                at: source.at(at),
            });
        }
    }
    found
}
