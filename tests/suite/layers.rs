//! The source keeps to the layers of ARCHITECTURE.md.

use crate::support::*;
use std::fs;

/// From the bottom up. A module may import only from those before it.
const LAYERS: [&str; 18] = [
    "base", "formats", "git", "handoff", "summary", "planning", "agents", "project", "memory",
    "facts", "rules", "report", "render", "ops", "viewer", "hooks", "install", "cli",
];

struct SourceFile {
    path: String,
    module: String,
    /// Without its comment lines and its unit tests.
    code: String,
}

fn source_files() -> Vec<SourceFile> {
    let root = source("src");
    let mut files = Vec::new();
    for file in files_under(&root) {
        let path = file
            .strip_prefix(&root)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/");
        let Some((module, _)) = path.split_once('/') else {
            assert!(
                path == "lib.rs" || path == "main.rs",
                "{path} is in no layer"
            );
            continue;
        };
        if !path.ends_with(".rs") || path.ends_with("/tests.rs") {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let code: Vec<&str> = text
            .lines()
            .take_while(|line| *line != "mod tests {")
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        files.push(SourceFile {
            module: module.to_owned(),
            code: code.join("\n"),
            path,
        });
    }
    files
}

#[track_caller]
fn height(module: &str) -> usize {
    let height = LAYERS.iter().position(|layer| *layer == module);
    height.unwrap_or_else(|| panic!("`{module}` is not one of the layers"))
}

/// The top-level modules that the code names. `crate::{…}` gives an empty name, which is no layer.
fn imports(code: &str) -> Vec<&str> {
    let mut modules = Vec::new();
    for rest in code.split("crate::").skip(1) {
        modules.extend(
            rest.split(|c: char| !c.is_alphanumeric() && c != '_')
                .next(),
        );
    }
    modules
}

#[track_caller]
fn only_in(places: &[&str], patterns: &[&str]) {
    let mut is_used = false;
    for file in source_files() {
        for pattern in patterns
            .iter()
            .filter(|pattern| file.code.contains(**pattern))
        {
            let is_allowed = places.iter().any(|place| file.path.starts_with(place));
            assert!(
                is_allowed,
                "src/{} has `{pattern}`, which is for {places:?} only",
                file.path
            );
            is_used = true;
        }
    }
    assert!(
        is_used,
        "nothing has {patterns:?}, so this test looks for the wrong thing"
    );
}

#[test]
fn no_module_imports_from_above() {
    let mut checked = 0;
    for file in source_files() {
        for imported in imports(&file.code) {
            assert!(
                height(imported) <= height(&file.module),
                "src/{} imports `{imported}`",
                file.path
            );
            checked += 1;
        }
    }
    assert!(checked > 100);
}

#[test]
fn no_path_leaves_its_layer_through_super() {
    for file in source_files() {
        let depth = file.path.matches('/').count() - usize::from(file.path.ends_with("/mod.rs"));
        let to_the_crate = "super::".repeat(depth + 1);
        assert!(
            !file.code.contains(&to_the_crate),
            "src/{} has `{to_the_crate}`",
            file.path
        );
    }
}

#[test]
fn only_git_runs_git() {
    only_in(&["git/"], &["Command::new(\"git\")", "git2::"]);
}

#[test]
fn only_the_command_line_prints_prompts_or_parses_arguments() {
    only_in(
        &["cli/"],
        &[
            "println!",
            "io::stdout",
            "io::stderr",
            "io::stdin",
            "dialoguer",
            "clap",
        ],
    );
}

#[test]
fn only_the_environment_reads_variables_and_the_clock() {
    only_in(
        &["base/environment.rs"],
        &[
            "env::var",
            "Timestamp::now",
            "SystemTime::now",
            "env::home_dir",
        ],
    );
}

#[test]
fn only_memory_looks_into_the_local_state() {
    only_in(
        &["memory/", "project/mod.rs"],
        &["project.state_dir", "Shelf"],
    );
}

#[test]
fn only_its_own_file_knows_an_agent() {
    only_in(
        &["agents/"],
        &[
            "\"claude\"",
            "\"codex\"",
            "\"gemini\"",
            "\"opencode\"",
            "\"cursor\"",
        ],
    );
}

#[test]
fn the_architecture_page_lists_the_layers_from_the_top() {
    let page = fs::read_to_string(source("ARCHITECTURE.md")).unwrap();
    let mut listed: Vec<&str> = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split_once("/` |"))
        .map(|(module, _)| module)
        .collect();
    listed.reverse();
    assert_eq!(listed, LAYERS);
}
