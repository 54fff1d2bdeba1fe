//! Upstream's `config.json`.

use super::reader::Reader;
use crate::base::error::Error;
use serde_json::Value;
use std::path::Path;

/// The folders that are git repositories of their own.
pub(super) fn sub_repos(reader: &Reader, file: &Path) -> Vec<String> {
    let Some(source) = reader.read(file) else {
        return Vec::new();
    };
    match serde_json::from_str(&source.text) {
        Ok(config) => sub_repos_in(&config),
        Err(cause) => {
            reader.warn(file, Error::invalid(cause.to_string()));
            Vec::new()
        }
    }
}

fn sub_repos_in(config: &Value) -> Vec<String> {
    [&config["sub_repos"], &config["planning"]["sub_repos"]]
        .into_iter()
        .filter_map(Value::as_array)
        .flatten()
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn sub_repos_are_listed_in_either_place() {
        let config = json!({"sub_repos": ["api", 7], "planning": {"sub_repos": ["web"]}});
        assert_eq!(sub_repos_in(&config), ["api", "web"]);
        assert!(sub_repos_in(&json!({"planning": true})).is_empty());
    }
}
