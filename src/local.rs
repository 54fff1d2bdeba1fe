//! State that belongs to one checkout. It lives in the git directory, where `git clean` cannot
//! reach it and a clone cannot supply it; with no git, in the user's state folder.

use crate::error::{Error, Result};
use crate::files::{self, Durability};
use crate::text;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::PathBuf;

pub(crate) struct Local {
    pub dir: PathBuf,
}

pub(crate) fn user_state_dir() -> PathBuf {
    let platform = || {
        dirs::state_dir()
            .or_else(dirs::data_local_dir)
            .unwrap_or_else(std::env::temp_dir)
            .join("gsd")
    };
    std::env::var_os("GSD_STATE_DIR").map_or_else(platform, PathBuf::from)
}

pub(crate) fn random_token(bytes: usize) -> Result<String> {
    let mut buffer = vec![0; bytes];
    getrandom::fill(&mut buffer)
        .map_err(|cause| Error::new(format!("no source of randomness: {cause}")))?;
    Ok(buffer.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// A file name for outside text such as a branch or a session id.
pub(crate) fn slug(name: &str) -> String {
    let readable: String = name
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || *c == '-')
        .take(40)
        .collect();
    format!("{readable}-{}", &text::digest(name)[..8])
}

impl Local {
    /// `None` when absent or unreadable. Every caller then reports "unknown" or starts afresh.
    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.dir.join(name)).ok()?).ok()
    }

    pub fn load_all<T: DeserializeOwned>(&self, folder: &str) -> Vec<T> {
        let entries = files::list(&self.dir.join(folder)).unwrap_or_default();
        entries
            .iter()
            .filter(|entry| entry.name.ends_with(".json"))
            .filter_map(|entry| self.load(&format!("{folder}/{}", entry.name)))
            .collect()
    }

    pub fn save(&self, name: &str, value: &impl Serialize, durability: Durability) -> Result<()> {
        let json = serde_json::to_vec(value)
            .map_err(|cause| Error::new(format!("cannot store {name}: {cause}")))?;
        files::write_atomic(&self.dir.join(name), &json, durability)
    }

    /// Adds a line to a log in one write, which parallel hooks cannot tear.
    pub fn append(&self, name: &str, line: &str) -> Result<()> {
        files::create_dir(&self.dir)?;
        let path = self.dir.join(name);
        let file = std::fs::File::options()
            .create(true)
            .append(true)
            .open(&path);
        file.and_then(|mut file| {
            std::io::Write::write_all(&mut file, format!("{line}\n").as_bytes())
        })
        .map_err(|cause| Error::io("write", &path, &cause))
    }

    /// This checkout's identity, if it has ever written a handoff.
    pub fn checkout(&self) -> Option<String> {
        self.load("checkout.json")
    }

    /// Call with the handoff's lock held.
    pub fn claim_checkout(&self) -> Result<String> {
        if let Some(id) = self.checkout() {
            return Ok(id);
        }
        let id = format!("c{}", random_token(4)?);
        self.save("checkout.json", &id, Durability::Synced)?;
        Ok(id)
    }
}
