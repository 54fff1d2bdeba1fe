//! Reads SUMMARY files, and scans only those whose text it has not met before.

use super::{CheckSettings, Summary};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use xxhash_rust::xxh3::xxh3_128;

/// What each file's text gave, by the file's path. It holds for one program and one set of settings.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Scans(HashMap<String, Scan>);

#[derive(Clone, Serialize, Deserialize)]
struct Scan {
    text_digest: u128,
    summary: Summary,
}

pub(crate) struct Checker<'a> {
    settings: &'a CheckSettings,
    earlier: Scans,
    /// Files are read on several threads.
    met: Mutex<Scans>,
}

impl<'a> Checker<'a> {
    pub fn new(settings: &'a CheckSettings, earlier: Scans) -> Self {
        Self {
            settings,
            earlier,
            met: Mutex::default(),
        }
    }

    /// The same as [`Summary::read`].
    pub fn read(&self, path: String, source: &str) -> Summary {
        let text_digest = xxh3_128(source.as_bytes());
        let scan = match self.earlier.0.get(&path) {
            Some(scan) if scan.text_digest == text_digest => scan.clone(),
            _ => Scan {
                text_digest,
                summary: Summary::read(path.clone(), source, self.settings),
            },
        };
        let summary = scan.summary.clone();
        let mut met = self.met.lock().unwrap_or_else(PoisonError::into_inner);
        met.0.insert(path, scan);
        summary
    }

    /// The scans of the files that were read, unless they are just the earlier ones.
    pub fn into_new_scans(self) -> Option<Scans> {
        let met = self.met.into_inner();
        let met = met.unwrap_or_else(PoisonError::into_inner);
        let is_known = |(path, scan): (&String, &Scan)| {
            let earlier = self.earlier.0.get(path);
            earlier.is_some_and(|earlier| earlier.text_digest == scan.text_digest)
        };
        if met.0.len() == self.earlier.0.len() && met.0.iter().all(is_known) {
            return None;
        }
        Some(met)
    }
}
