//! Upstream's manifests of jobs that run elsewhere, in `async-jobs/`.

use super::reader::Reader;
use super::source::Source;
use crate::base::evidence::Evidence;
use crate::formats::yaml;
use std::path::Path;

#[derive(Debug, PartialEq)]
pub(crate) enum JobState {
    Waiting,
    CompletedUnverified,
    /// Failed, cancelled or timed out, in the manifest's own word.
    Ended(String),
    Unreadable,
}

pub(crate) struct Job {
    pub name: String,
    pub plan: Option<String>,
    pub state: JobState,
    /// A stranger's command: shown, never run.
    pub check_command: Option<String>,
    pub at: Evidence,
}

/// The jobs that still need attention.
pub(super) fn read_all(reader: &Reader, folder: &Path) -> Vec<Job> {
    let mut jobs = Vec::new();
    for file in reader.list(folder) {
        if file.name.ends_with(".json")
            && let Some(source) = reader.read(&file.path)
        {
            jobs.extend(parse(&source, file.name));
        }
    }
    jobs
}

/// `None` for a job that is over and checked.
fn parse(source: &Source, file_name: String) -> Option<Job> {
    // Read as YAML, which also takes the comments that models put into JSON.
    let manifest = yaml::parse(&source.text, 1);
    let field = |key: &str| match &manifest {
        Ok(document) => document.root.text_of(&[key]).map(str::to_owned),
        // With no status, the job shows as unreadable.
        Err(_) => None,
    };
    let status = field("status").unwrap_or_default().to_lowercase();
    let state = match status.as_str() {
        "submitted" | "running" => JobState::Waiting,
        "completed-unverified" => JobState::CompletedUnverified,
        "failed" | "cancelled" | "timeout" => JobState::Ended(status.clone()),
        "completed" | "verified" | "done" => return None,
        _ => JobState::Unreadable,
    };
    Some(Job {
        name: field("job_id").unwrap_or(file_name),
        plan: field("plan_id"),
        state,
        check_command: field("verification_command"),
        at: Evidence::file(&source.path).saying(&status),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job(manifest: &str) -> Option<Job> {
        parse(&Source::of(manifest), "a.json".to_owned())
    }

    #[test]
    fn only_a_checked_job_is_left_out() {
        let failed = job(r#"{"job_id": 77, "status": "FAILED"}"#).unwrap();
        assert_eq!(failed.name, "77");
        assert_eq!(failed.state, JobState::Ended("failed".to_owned()));
        assert!(job(r#"{"status": "verified"}"#).is_none());
    }

    #[test]
    fn a_broken_manifest_is_still_a_job() {
        let broken = job(r#"{"status": "done""#).unwrap();
        assert_eq!(broken.name, "a.json");
        assert_eq!(broken.state, JobState::Unreadable);
    }
}
