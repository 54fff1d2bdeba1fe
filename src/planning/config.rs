//! Upstream's `config.json`.

use super::reader::Reader;
use crate::base::error::Error;
use serde_json::Value;
use std::path::Path;

#[derive(Debug, PartialEq)]
pub(crate) struct Config {
    /// Whether planning files are meant to be committed.
    pub commit_docs: bool,
    /// Whether a phase is verified once its plans have run.
    pub verifier: bool,
    /// The folders that are git repositories of their own.
    pub sub_repos: Vec<String>,
}

impl Config {
    /// A workstream's own file overrides the project's, key by key.
    pub(super) fn read(reader: &Reader, planning: &Path, base: &Path) -> Self {
        let mut files = vec![read_json(reader, base)];
        if base != planning {
            files.push(read_json(reader, planning));
        }
        Self::of(&files)
    }

    /// Of the files that set a key, the first counts.
    fn of(files: &[Value]) -> Self {
        // Upstream takes each key at the top of the file or within its section.
        let setting = |section: &str, key: &str| {
            let mut places = files
                .iter()
                .flat_map(|file| [&file[key], &file[section][key]]);
            places.find(|value| !value.is_null())
        };
        let is_on = |section, key| setting(section, key) != Some(&Value::Bool(false));
        let folders = setting("planning", "sub_repos").and_then(Value::as_array);
        let folders = folders.into_iter().flatten().filter_map(Value::as_str);
        Self {
            commit_docs: is_on("planning", "commit_docs"),
            verifier: is_on("workflow", "verifier"),
            sub_repos: folders.filter_map(folder_name).collect(),
        }
    }
}

/// The project's `sub_repos`, without reading the tree, which is what warns of a bad file.
/// Upstream's older `multiRepo: true` stands for every repository directly in `root`.
pub(crate) fn declared_sub_repos(root: &Path, planning: &Path) -> Vec<String> {
    let reader = Reader::new(root);
    let file = read_json(&reader, planning);
    let is_multi_repo = file["multiRepo"] == true;
    let declared = Config::of(&[file]).sub_repos;
    if !declared.is_empty() || !is_multi_repo {
        return declared;
    }
    let mut folders = reader.subfolders(root);
    folders.retain(|folder| !folder.name.starts_with('.') && folder.path.join(".git").exists());
    folders.into_iter().map(|folder| folder.name).collect()
}

/// `./api/` as `api`. `None` for the project's own folder.
fn folder_name(written: &str) -> Option<String> {
    let written = written.trim().replace('\\', "/");
    match written.trim_start_matches("./").trim_end_matches('/') {
        "" | "." => None,
        name => Some(name.to_owned()),
    }
}

/// Null when there is no such file, or after a warning.
fn read_json(reader: &Reader, folder: &Path) -> Value {
    let file = folder.join("config.json");
    let Some(source) = reader.read(&file) else {
        return Value::Null;
    };
    serde_json::from_str(&source.text).unwrap_or_else(|cause| {
        reader.warn(&file, Error::invalid(cause.to_string()));
        Value::Null
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_key_is_read_at_the_top_or_in_its_section() {
        let nested = json!({
            "planning": {"sub_repos": ["web", 7], "commit_docs": false},
            "workflow": {"verifier": false},
        });
        let flat = json!({"sub_repos": ["web"], "commit_docs": false, "verifier": false});
        let config = Config::of(&[nested]);
        assert!(!config.commit_docs && !config.verifier);
        assert_eq!(config.sub_repos, ["web"]);
        assert_eq!(Config::of(&[flat]), config);
    }

    #[test]
    fn what_a_workstream_leaves_out_comes_from_the_project_or_is_on() {
        let own = json!({"verifier": true, "planning": true});
        let config = Config::of(&[own, json!({"verifier": false, "sub_repos": ["api"]})]);
        assert!(config.commit_docs && config.verifier);
        assert_eq!(config.sub_repos, ["api"]);
    }
}
