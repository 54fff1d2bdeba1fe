//! The merge driver for HANDOFF.md. It is registered in the clone's own config and attributes, so
//! nothing is committed and a teammate's git is not affected.

use super::changes::{ChangeSet, DriverChange, read_exact};
use super::marked_block::BlockName;
use super::{MARKER, program};
use crate::base::error::{Error, Result};
use crate::base::text::shell_word;
use crate::git::{self, Repo};
use crate::project::Project;

pub(super) const NAME: &str = MARKER;

/// Git takes exit 0 for a finished merge, so the command makes sure that the `gsd` it runs is ours.
/// After a failure git would leave our side with no markers, so it falls back on a text merge.
const COMMAND: &str = include_str!("../../templates/merge-driver.sh");

/// The handoff of any project and any workstream in the repository.
const USUAL_PATTERN: &str = "**/.planning/**/HANDOFF.md";
const REMARK: &str = "`gsd uninstall git` removes this block";

pub(super) fn install(project: &Project, repo: &Repo, changes: &mut ChangeSet) -> Result<()> {
    let path = repo.attributes_file();
    let before = read_exact(&path)?;
    let text = before.as_deref().unwrap_or_default();
    let block = BlockName::only();

    // Another project of this repository may have added a line.
    let mut lines: Vec<String> = block.lines_in(text).into_iter().map(Into::into).collect();
    for pattern in patterns(project, repo) {
        let line = format!("{} merge={NAME}", git::pattern::quoted(&pattern));
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    let after = block.put_into(text, REMARK, &lines);
    changes.edit_git_list(path, before, after);
    set_command(repo, Some(command()), changes)
}

pub(super) fn uninstall(repo: &Repo, changes: &mut ChangeSet) -> Result<()> {
    changes.remove_from_git_list(repo.attributes_file(), &BlockName::only())?;
    set_command(repo, None, changes)
}

/// What `gsd doctor` says about it.
pub(super) fn check(project: &Project, repo: &Repo) -> Result<String> {
    let attributes = read_exact(&repo.attributes_file())?.unwrap_or_default();
    let has_attributes = !BlockName::only().lines_in(&attributes).is_empty();
    let has_command = repo.merge_driver(NAME)?.is_some();
    if !has_attributes && !has_command {
        return Ok("not installed; `gsd install git` adds it".into());
    }
    let handoff = project.handoff_path();
    match repo.merge_attribute(&handoff)? {
        Some(name) if name == NAME && has_command => Ok(format!("merges {handoff}")),
        Some(name) if name != NAME && has_attributes => Ok(format!(
            "not used, since your own attributes say merge={name} for {handoff}"
        )),
        _ => {
            let fault = format!("only partly registered, so git merges {handoff} as text");
            Err(Error::invalid(fault).hint("run `gsd install git`"))
        }
    }
}

fn patterns(project: &Project, repo: &Repo) -> Vec<String> {
    let mut patterns = vec![USUAL_PATTERN.to_owned()];
    if !project.planning.ends_with(".planning") {
        let folder = repo.pattern_for(&project.relative(&project.planning));
        patterns.push(format!("{folder}/**/HANDOFF.md"));
    }
    patterns
}

fn command() -> String {
    let lines: Vec<&str> = COMMAND.lines().map(str::trim).collect();
    // In a driver's command, `%` starts one of git's placeholders.
    let program = shell_word(&program::own_path()).replace('%', "%%");
    lines.join(" ").replace("{{ program }}", &program)
}

fn set_command(repo: &Repo, command: Option<String>, changes: &mut ChangeSet) -> Result<()> {
    if repo.merge_driver(NAME)? != command {
        changes.merge_driver = Some(DriverChange {
            config_file: repo.config_file(),
            command,
        });
    }
    Ok(())
}
