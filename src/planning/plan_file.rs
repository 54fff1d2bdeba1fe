//! Finds the PLAN that a SUMMARY belongs to, by its name.
//!
//! `check` and `resume` both ask here, so that they judge a SUMMARY alike.

use crate::base::error::Result;
use crate::base::files;
use crate::summary::PlanOutline;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

const SUMMARY: &str = "summary";
const PLAN: &str = "PLAN";
const PLAN_ENDING: &str = "-plan.md";

#[derive(Default)]
pub(crate) struct PlanFiles {
    /// The names of the plans in each folder that had to be listed.
    listings: Mutex<HashMap<PathBuf, Vec<String>>>,
}

impl PlanFiles {
    /// `read` gives a file's content, from the disk or from git.
    ///
    /// `None` if there is no PLAN that can be read. The SUMMARY is then judged by its words alone.
    pub fn read_beside(
        &self,
        summary: &Path,
        read: impl Fn(&Path) -> Result<Option<Vec<u8>>>,
    ) -> Option<PlanOutline> {
        let name = summary.file_name()?.to_str()?;
        let start = name.to_ascii_lowercase().rfind(SUMMARY)?;
        let (stem, ending) = (&name[..start], &name[start + SUMMARY.len()..]);
        let same_name = summary.with_file_name(format!("{stem}{PLAN}{ending}"));
        let bytes = match read(&same_name).ok()? {
            Some(bytes) => bytes,
            None => read(&self.with_longer_name(summary.parent()?, stem)?).ok()??,
        };
        PlanOutline::parse(&files::decode(&bytes).content)
    }

    /// The folder's only plan that starts with `stem`: `03-01-login-PLAN.md` for `03-01-`.
    fn with_longer_name(&self, folder: &Path, stem: &str) -> Option<PathBuf> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let names = listings
            .entry(folder.to_owned())
            .or_insert_with(|| plan_names(folder));
        let mut matching = names.iter().filter(|name| name.starts_with(stem));
        match (matching.next(), matching.next()) {
            (Some(only), None) => Some(folder.join(only)),
            _ => None,
        }
    }
}

fn plan_names(folder: &Path) -> Vec<String> {
    let entries = files::list(folder).unwrap_or_default().into_iter();
    entries
        .map(|entry| entry.name)
        .filter(|name| name.to_ascii_lowercase().ends_with(PLAN_ENDING))
        .collect()
}
