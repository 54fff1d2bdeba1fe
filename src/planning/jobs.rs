//! Upstream's manifests of jobs that run elsewhere, in `async-jobs/`.

use super::Reader;
use crate::base::evidence::Evidence;
use crate::formats::yaml;
use std::path::Path;

#[derive(PartialEq)]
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

pub(super) fn read_all(reader: &Reader, folder: &Path) -> Vec<Job> {
    let read = |file: crate::base::files::FolderEntry| {
        let source = reader.read(&file.path)?;
        let manifest = yaml::parse(&source.text, 1)
            .map(|document| document.root)
            .ok();
        let field = |key: &str| Some(manifest.as_ref()?.text_of(&[key])?.to_owned());
        let status = field("status").unwrap_or_default().to_lowercase();
        let state = match status.as_str() {
            "submitted" | "running" => JobState::Waiting,
            "completed-unverified" => JobState::CompletedUnverified,
            "failed" | "cancelled" | "timeout" => JobState::Ended(status.clone()),
            "completed" | "verified" | "done" => return None,
            _ => JobState::Unreadable,
        };
        let name = field("job_id").unwrap_or(file.name);
        Some(Job {
            name,
            plan: field("plan_id"),
            state,
            check_command: field("verification_command"),
            at: Evidence::file(&source.path).saying(&status),
        })
    };
    reader
        .list(folder)
        .into_iter()
        .filter(|file| file.name.ends_with(".json"))
        .filter_map(read)
        .collect()
}
