//! Erases an entry's words from everything that `gsd` has stored, for `gsd drop --forget`.
//!
//! The entry itself stays, empty, so that it also erases each copy that it meets later.

use super::entries::Memory;
use super::shelf::{Shelf, names};
use super::{earlier_copies, history};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Durability};
use crate::handoff::{self, Forgotten};
use crate::project::Project;
use std::path::{Path, PathBuf};

pub(super) fn erase(project: &Project, memory: &mut Memory, forgotten: &Forgotten) -> Result<()> {
    let without_it = |text: &str| {
        let mut handoff = handoff::parse(text).ok()?.handoff;
        if !forgotten.erase_from(&mut handoff) {
            return None;
        }
        handoff.to_text().ok()
    };
    for words in memory.all_words() {
        if let Some(erased) = without_it(words) {
            *words = erased;
        }
    }
    for file in handoff_files(project)? {
        if let Some(text) = files::read_text(&file)?
            && let Some(erased) = without_it(&text.content)
        {
            files::write_atomic(&file, erased.as_bytes(), Durability::Synced)?;
        }
    }
    earlier_copies::rewrite(project, without_it)?;
    for shelf in Shelf::of_every_worktree(project) {
        remove_derived_files(&shelf, forgotten)?;
    }
    Ok(())
}

/// Every worktree's history, the other worktrees' handoffs, and the copies of the history.
fn handoff_files(project: &Project) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let mut folders = vec![project.history_dir(), history::copies_dir(project)];
    let roots = project.repo.iter().flat_map(|repo| repo.other_worktrees());
    for other in roots.filter_map(|root| project.in_worktree(&root)) {
        if other.planning != project.planning && other.ensure_inside(&other.handoff_file()).is_ok()
        {
            found.push(other.handoff_file());
            folders.push(other.history_dir());
        }
    }
    for folder in folders.iter().filter(|folder| !folder.is_symlink()) {
        let paths = files::list(folder)?.into_iter().map(|entry| entry.path);
        found.extend(paths.filter(|path| path.is_file() && !path.is_symlink()));
    }
    Ok(found)
}

/// What is made again when it is needed.
fn remove_derived_files(shelf: &Shelf, forgotten: &Forgotten) -> Result<()> {
    files::remove(&shelf.path(names::STATUS_LINE))?;
    files::remove(&shelf.path(names::DAMAGED_MEMORY))?;
    for page in files::list(&shelf.path(names::PAGES))? {
        files::remove(&page.path)?;
    }
    for folder in [names::APPROVALS, names::VERIFY_RUNS] {
        for record in files::list(&shelf.path(folder))? {
            if holds_any(&record.path, &forgotten.texts)? {
                files::remove(&record.path)?;
            }
        }
    }
    Ok(())
}

fn holds_any(file: &Path, texts: &[String]) -> Result<bool> {
    let content = files::read_text(file)?.map(|text| text.content);
    let holds = |text: &String| {
        content
            .iter()
            .any(|content| content.contains(plain_stretch(text)))
    };
    Ok(texts.iter().any(holds))
}

/// The longest stretch of a text that YAML and JSON store as it is.
fn plain_stretch(text: &str) -> &str {
    let stretches = text.split(|c: char| c.is_control() || "\"'\\".contains(c));
    stretches
        .max_by_key(|stretch| stretch.len())
        .unwrap_or(text)
}

/// The commits that brought any of these texts into the handoff or its history.
pub(crate) fn commits_holding(project: &Project, texts: &[String]) -> Result<Vec<String>> {
    let Some(repo) = &project.repo else {
        return Ok(Vec::new());
    };
    let (file, history) = (
        project.handoff_path(),
        project.relative(&project.history_dir()),
    );
    let mut commits = Vec::new();
    for text in texts
        .iter()
        .map(|text| plain_stretch(text))
        .filter(|text| !text.is_empty())
    {
        let found = repo.commits_adding(text, &[&file, &history]);
        let failed = |cause| {
            Error::git(format!(
                "it is erased, but its commits could not be looked for: {cause}"
            ))
        };
        for commit in found.map_err(failed)? {
            if !commits.contains(&commit) {
                commits.push(commit);
            }
        }
    }
    Ok(commits)
}
