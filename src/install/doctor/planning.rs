//! Where the planning folder is, when that is not plain.

use crate::base::error::{Error, Result};
use crate::memory::planning_link;
use crate::project::Project;

/// Empty for an ordinary project.
pub(super) fn check(project: &Project) -> Vec<Result<String>> {
    let mut checks = Vec::new();
    if let Err(error) = planning_link::ensure_followed(project) {
        checks.push(Err(error));
    } else if let Some(target) = project.planning_link_target() {
        checks.push(Ok(format!("a recorded link to {}", target.display())));
    }
    if project.borrows_planning() {
        let folder = project.planning.display();
        checks.push(Ok(format!("this worktree has none, and uses {folder}")));
    }
    for part in project.parts().filter(|part| part.is_sub_repo()) {
        let stray = part.outer_name(".planning");
        if holds_only_a_handoff(project, &stray) {
            let fix = "add its open items here with `gsd add`, then remove that folder";
            let error = Error::invalid("a second handoff, which hides this project from there");
            checks.push(Err(error.in_file(stray).hint(fix)));
        }
    }
    checks
}

/// A sub-repository may well be a GSD project of its own.
fn holds_only_a_handoff(project: &Project, planning: &str) -> bool {
    let has = |name: &str| project.root.join(planning).join(name).exists();
    has("HANDOFF.md")
        && !["STATE.md", "ROADMAP.md", "config.json"]
            .into_iter()
            .any(has)
}
