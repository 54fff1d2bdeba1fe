//! Items and findings become one ranked list of rows. Each output format has its own file.

mod rows;

pub(crate) use rows::Row;

use crate::base::error::Result;
use crate::base::text;
use crate::base::time::Time;
use crate::facts::Facts;
use crate::facts::drift::Drift;
use crate::handoff::body;
use crate::memory::drafts::Draft;
use crate::planning::State;
use crate::project::Project;
use crate::rules::{self, Priority};
use schemars::JsonSchema;
use serde::Serialize;

const SHOWN_DRAFTS: usize = 3;

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Position {
    pub milestone: Option<String>,
    pub phase: Option<String>,
    pub plan: Option<String>,
    pub status: Option<String>,
    pub workstream: Option<String>,
}

/// The result of `gsd resume`.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Report {
    pub version: u32,
    pub paused_at: Option<Time>,
    pub session_note: Option<String>,
    pub branch: Option<String>,
    pub position: Position,
    pub drift: Drift,
    pub rows: Vec<Row>,
    /// The one thing to do next.
    pub next: Option<String>,
    /// The handoff's body, as Markdown.
    pub notes: String,
    /// What hooks saved from sessions that ended with no pause.
    pub drafts: Vec<Draft>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub header: String,
}

impl Report {
    /// `unfold` lists every found row by itself, and the dismissed ones too.
    pub fn build(project: &Project, unfold: bool) -> Result<Self> {
        let facts = Facts::gather(project)?;
        let rows = rows::rank(&facts, rules::judge(&facts), unfold);
        let (handoff, tree) = (facts.handoff(), facts.tree);
        let state = tree.state.as_ref();
        let position = Position {
            milestone: state.and_then(|state| state.milestone.clone()),
            phase: state.map_or_else(
                || tree.current_id().map(|id| id.to_string()),
                |state| state.phase.clone(),
            ),
            plan: state
                .and_then(|state| state.plan)
                .map(|plan| format!("{plan:02}")),
            status: state.and_then(|state| state.status.clone()),
            workstream: tree.workstream.clone(),
        };
        Ok(Self {
            version: 1,
            paused_at: handoff.paused_at,
            session_note: handoff.session_note.clone(),
            branch: facts.branch.map(str::to_owned),
            header: header(&facts, &position),
            position,
            next: next_action(&rows).or_else(|| when_nothing_presses(&facts, &rows)),
            rows,
            notes: handoff.body.trim().to_owned(),
            warnings: [facts.warnings.clone(), rules::remarks(&facts)].concat(),
            drift: facts.drift,
            drafts: facts.drafts,
        })
    }

    pub fn has_contradiction(&self) -> bool {
        self.rows
            .iter()
            .any(|row| row.priority == Priority::Contradiction)
    }

    /// How many rows each rank has, leaving out what is done.
    pub fn open_counts(&self) -> Vec<(Priority, usize)> {
        let ranks = self
            .rows
            .chunk_by(|a, b| a.priority == b.priority)
            .map(|rows| (rows[0].priority, rows.len()));
        ranks
            .filter(|(priority, _)| *priority != Priority::Done)
            .collect()
    }

    /// The drafts and the handoff's prose, for showing below the table.
    pub fn prose(&self) -> String {
        let older = self
            .drafts
            .len()
            .checked_sub(SHOWN_DRAFTS)
            .filter(|older| *older > 0);
        let older =
            older.map(|older| format!("`gsd log` has {}.\n", text::count(older, "older draft")));
        let drafts = self
            .drafts
            .iter()
            .take(SHOWN_DRAFTS)
            .map(crate::render::draft::to_markdown)
            .chain(older);
        let parts = drafts.chain([body::notes(&self.notes).to_owned()]);
        text::printable(parts.collect::<Vec<_>>().join("\n").trim())
    }
}

fn header(facts: &Facts, position: &Position) -> String {
    let handoff = facts.handoff();
    let paused_on = handoff.git.as_ref().and_then(|git| git.branch.as_deref());
    let (opening, branch) = match handoff.paused_at {
        Some(at) if handoff.checkout.is_some() || paused_on.is_some() => {
            (format!("Paused {}", at.ago(facts.now)), paused_on)
        }
        Some(at) => (format!("Handoff written {}", at.ago(facts.now)), None),
        None if facts.loaded.damage.is_some() => ("Damaged handoff".to_owned(), facts.branch),
        None => ("No handoff".to_owned(), facts.branch),
    };
    let place = match (&position.phase, &position.plan) {
        (Some(phase), Some(plan)) => Some(format!("phase {phase}, plan {plan}")),
        (Some(phase), None) => Some(format!("phase {phase}")),
        (None, _) => position
            .status
            .as_deref()
            .map(|status| text::shorten(status, 40)),
    };
    let opening = Some(branch.map_or(opening.clone(), |branch| format!("{opening} on {branch}")));
    let parts = [
        opening,
        position.workstream.clone(),
        position.milestone.clone(),
        place,
        facts.drift.describe(),
    ];
    text::one_line(&parts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
}

fn next_action(rows: &[Row]) -> Option<String> {
    let top = rows.iter().find(|row| {
        row.priority < Priority::Deferred
            || row.rule == Some("moved-on") && row.status != "Stale, not imported"
    })?;
    // A SUMMARY that claims too much is mended by doing the check that it waits for.
    let is_waiting_claim =
        top.priority == Priority::Contradiction && top.rule == Some(rules::unfilled_summary::RULE);
    match rows.iter().find(|row| {
        is_waiting_claim && row.priority == Priority::Blocking && row.status.starts_with("PENDING")
    }) {
        Some(check) if !check.found => Some(format!(
            "{} needs you. Then fill in the SUMMARY and run `gsd done {}`.",
            rows::headline(&check.item),
            check.id
        )),
        Some(check) => check.action.clone(),
        None => top.action.clone(),
    }
}

fn when_nothing_presses(facts: &Facts, rows: &[Row]) -> Option<String> {
    let has = |priority: Priority| rows.iter().any(|row| row.priority == priority);
    let suggestion = match &facts.tree.state {
        Some(state) if state.is_between_milestones() => "Start the next milestone",
        Some(State {
            phase: None,
            calls_complete: None,
            status: Some(status),
            ..
        }) => &format!(
            "STATE.md says: {}",
            text::shorten(status, 80).trim_end_matches('.')
        ),
        _ if has(Priority::Deferred) => "Take up something deferred, or new work",
        _ if has(Priority::Background) => "Wait for the job",
        _ => return None,
    };
    Some(format!("Nothing is blocking or under way. {suggestion}."))
}
