//! `ended-job`: a job that was running no longer is.

use super::{Finding, Priority};
use crate::base::evidence::Evidence;
use crate::facts::{Facts, Liveness};
use crate::planning::{Job, JobState};

const RULE: &str = "ended-job";

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let own = facts.items().enumerate().filter_map(|(at, (item, checked))| {
        let pid = item.pid.map(|pid| Evidence::file(&facts.handoff_path).saying(&format!("pid {pid}")));
        let finding = Finding::about(at).evidence(pid.into_iter().chain(item.log.as_deref().map(Evidence::file)));
        Some(match checked.job.as_ref()? {
            Liveness::Running => finding.status("Running"),
            Liveness::Unknown(why) => finding.status(format!("Unknown ({why})")),
            Liveness::Ended => finding
                .rank(
                    Priority::Blocking,
                    if item.log.is_some() { "ENDED: check the log" } else { "ENDED: outcome unknown" },
                )
                .rule(RULE)
                .action(format!(
                    "The job has ended and its outcome is unknown. Check {}, then run `gsd done {}`.",
                    item.log.as_deref().unwrap_or("its result"),
                    item.id
                )),
        })
    });
    let is_twice = |job: &Job| {
        job.plan.is_some()
            && facts
                .tree
                .jobs
                .iter()
                .filter(|other| other.plan == job.plan)
                .count()
                > 1
    };
    own.chain(
        facts
            .tree
            .jobs
            .iter()
            .map(|job| upstream_job(job, is_twice(job))),
    )
    .collect()
}

fn upstream_job(job: &Job, is_twice: bool) -> Finding {
    let text = format!(
        "Job {}{}",
        job.name,
        job.plan
            .as_ref()
            .map(|plan| format!(" for plan {plan}"))
            .unwrap_or_default()
    );
    let manifest = job.at.place();
    let finding = Finding::found(format!("job {manifest}"), text)
        .evidence([job.at.clone()])
        .context(
            job.check_command
                .as_ref()
                .map(|command| format!("Its own check, not run: {command}")),
        );
    match &job.state {
        _ if is_twice => finding
            .rank(Priority::Blocking, "TWO JOBS for one plan")
            .action(format!("Remove {manifest} or the other manifest.")),
        JobState::Waiting => finding
            .rank(Priority::Background, "Unknown (submitted elsewhere)")
            .action(format!("Ask its backend how it stands; see {manifest}.")),
        JobState::CompletedUnverified => finding
            .rank(Priority::Blocking, "ENDED: check the result")
            .rule(RULE)
            .action(format!("Check the artifacts that {manifest} lists.")),
        JobState::Ended(how) => finding
            .rank(Priority::Blocking, format!("ENDED: {how}"))
            .rule(RULE)
            .action(format!(
                "Read {manifest}, then submit it again or give it up."
            )),
        JobState::Unreadable => finding
            .rank(Priority::Blocking, "UNREADABLE")
            .action(format!("Mend {manifest}: it needs a known `status`.")),
    }
}
