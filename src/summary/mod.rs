//! Reads one SUMMARY: what it claims, and which of its slots are still open.
//!
//! 1. `text` cuts the file into statements, and tags their words from the `lexicon`.
//! 2. Each of the `kinds` of finding looks for its pattern of tags.
//! 3. A `veto` holds back a look-alike, and an `approval` settles a wait that has ended.
//! 4. The `plan` decides how much a wait that is left counts.
//!
//! `scan` runs the first three steps. `claim` and `citation` read what the file says was done.
//! A `checker` spares a file that has not changed a second scan.

mod approval;
mod checker;
mod citation;
mod claim;
mod kinds;
mod lexicon;
mod own_ids;
mod plan;
mod prefilter;
mod scan;
mod slot;
#[cfg(test)]
mod tests;
mod text;
mod veto;

pub(crate) use approval::records_approval;
pub(crate) use checker::{Checker, Scans};
pub(crate) use citation::{Citation, Cited, citations};
pub(crate) use claim::Claims;
pub(crate) use kinds::UnderStrict;
pub(crate) use plan::PlanOutline;
pub(crate) use slot::{HeldBack, Mark, Slot, SlotKind, evidence};

use prefilter::Prefilter;
use scan::Document;
use serde::{Deserialize, Serialize};
use slot::Candidate;

/// What a user's settings add to the check.
#[derive(Debug, Default)]
pub(crate) struct CheckSettings {
    /// Lower-case phrases that also mark an open slot.
    pub phrases: Vec<String>,
    /// Lower-case phrases that make a line harmless.
    pub allow: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub path: String,
    pub claims: Claims,
    /// Certain and doubtful ones, in the file's order, and at most one for each line.
    pub slots: Vec<Slot>,
    candidates: Vec<Candidate>,
    vetoed: Vec<HeldBack>,
}

impl Summary {
    /// The slots are those of a SUMMARY with no PLAN, until [`Self::weigh_against`] is called.
    pub fn read(path: String, source: &str, settings: &CheckSettings) -> Self {
        Self::read_with(path, source, settings, Prefilter::On)
    }

    fn read_with(path: String, source: &str, settings: &CheckSettings, filter: Prefilter) -> Self {
        let document = Document::of(&path, source, settings);
        let claims = Claims::read(&document);
        let found = scan::scan(&document, &claims, filter);
        let mut summary = Self {
            path,
            claims,
            slots: Vec::new(),
            candidates: found.candidates,
            vetoed: found.vetoed,
        };
        summary.weigh_against(None);
        summary
    }

    /// Whether [`Self::weigh_against`] could change anything. If not, the PLAN need not be read.
    pub fn depends_on_plan(&self) -> bool {
        self.candidates.iter().any(plan::can_change)
    }

    /// Decides again which slots are certain, now that the PLAN is known.
    pub fn weigh_against(&mut self, plan: Option<&PlanOutline>) {
        self.slots = plan::weigh(&self.candidates, plan);
    }

    /// Adds a doubtful slot if the PLAN has a human checkpoint that the SUMMARY is silent about.
    /// `source` is the SUMMARY's text. Call it after [`Self::weigh_against`].
    pub fn look_for_outcome(&mut self, source: &str, plan: &PlanOutline, settings: &CheckSettings) {
        let slot = kinds::unrecorded_checkpoint::find(self, source, plan, settings);
        self.slots.extend(slot);
        self.slots.sort_by_key(|slot| slot.mark.line);
    }

    /// The slots that are certainly open, and about the work or its verification.
    pub fn open_slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.is_open_work())
    }

    /// Nothing in it admits or betrays unfinished work.
    pub fn is_sound(&self) -> bool {
        self.claims.unfinished.is_none() && self.open_slots().next().is_none()
    }

    /// The lines on which a kind fired but that have no slot, each with the first reason.
    pub fn held_back(&self) -> Vec<HeldBack> {
        let mut held: Vec<HeldBack> = self.candidates.iter().map(plan::held_back).collect();
        held.extend_from_slice(&self.vetoed);
        held.retain(|held| {
            self.slots
                .iter()
                .all(|slot| slot.mark.line != held.mark.line)
        });
        held.sort_by_key(|held| held.mark.line);
        held.dedup_by_key(|held| held.mark.line);
        held
    }
}

/// `03-01-SUMMARY.md`, `SUMMARY.md`, `SUMMARY-2.md` and `03-SUMMARY-2.md`, in any letter case.
pub(crate) fn is_summary_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let Some((before, after)) = name
        .strip_suffix(".md")
        .and_then(|stem| stem.rsplit_once("summary"))
    else {
        return false;
    };
    let numbered = after
        .strip_prefix('-')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    (before.is_empty() || before.ends_with('-')) && (after.is_empty() || numbered)
}
