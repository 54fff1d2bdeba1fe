//! Reads one SUMMARY beside its PLAN.

use crate::base::error::Result;
use crate::base::files;
use crate::report::check::SlotFinding;
use crate::summary::{CheckSettings, PlanOutline, Summary};

pub(super) struct Judged {
    pub summary: Summary,
    pub findings: Vec<SlotFinding>,
}

pub(super) fn judge(
    path: String,
    bytes: &[u8],
    plan: Option<PlanOutline>,
    settings: &CheckSettings,
) -> Result<Judged> {
    let source = files::decode(bytes)
        .readable()
        .map_err(|error| error.in_file(&path))?;
    let mut summary = Summary::read(path, &source, settings);
    if let Some(plan) = &plan {
        summary.weigh_against(Some(plan));
        summary.look_for_outcome(&source, plan, settings);
    }
    Ok(Judged {
        findings: SlotFinding::all_in(&summary),
        summary,
    })
}
