//! The settings of `gsd` itself that an install turns on. A hook does nothing until its one is on.

use super::changes::{ChangeSet, read_exact};
use super::scope::{InstallScope, Reach};
use super::{InstallOptions, private};
use crate::base::error::{Error, Result};
use toml_edit::{DocumentMut, Value};

const DEFAULT_THRESHOLD: &str = "75%";

struct Switch {
    section: &'static str,
    key: &'static str,
    value: Value,
}

pub(super) fn turn_on(
    scope: &InstallScope,
    options: InstallOptions,
    changes: &mut ChangeSet,
) -> Result<()> {
    let switches = wanted(scope, options);
    if switches.is_empty() {
        return Ok(());
    }
    let path = scope.gsd_settings_file()?;
    let before = read_exact(&path)?;
    let after = with_switches(before.as_deref().unwrap_or_default(), switches)
        .map_err(|error| error.in_file(path.display()))?;
    if scope.reach == Reach::Private && before.as_ref() != Some(&after) {
        let fix = "leave out --auto and --commit-reminder, or install those with --global";
        private::refuse_if_tracked(scope, &path, fix)?;
    }
    changes.edit_shared(path, before, Some(after));
    Ok(())
}

fn wanted(scope: &InstallScope, options: InstallOptions) -> Vec<Switch> {
    let mut switches = Vec::new();
    if options.commit_reminder {
        switches.push(Switch {
            section: "hooks",
            key: "commit_reminder",
            value: true.into(),
        });
    }
    // A project's threshold would override the one that the user has chosen for all projects.
    let has_threshold =
        || scope.reach != Reach::User && scope.project.settings().threshold.is_some();
    if options.auto_handoff && !has_threshold() {
        switches.push(Switch {
            section: "auto",
            key: "threshold",
            value: DEFAULT_THRESHOLD.into(),
        });
    }
    switches
}

/// Sets each key that is absent or `false`. Any other value is the user's choice.
fn with_switches(toml: &str, switches: Vec<Switch>) -> Result<String> {
    let refuse = |why: &str| {
        Error::invalid(format!("{why}, so it was left alone")).hint("fix it, then try again")
    };
    let mut document = toml
        .parse::<DocumentMut>()
        .map_err(|cause| refuse(cause.message()))?;
    for switch in switches {
        let section = document.entry(switch.section).or_insert(toml_edit::table());
        let Some(table) = section.as_table_like_mut() else {
            return Err(refuse(&format!("`{}` is not a table", switch.section)));
        };
        let current = table.get(switch.key);
        if current.is_none_or(|current| current.as_bool() == Some(false)) {
            table.insert(switch.key, toml_edit::value(switch.value));
        }
    }
    Ok(document.to_string())
}

/// Gives the file back as it was before the install, unless it has been edited since.
pub(super) fn restore(scope: &InstallScope, changes: &mut ChangeSet) -> Result<()> {
    let path = scope.gsd_settings_file()?;
    let current = read_exact(&path)?;
    if let Some(installed) = scope.originals().load(&path)
        && installed.is_untouched(current.as_deref())
    {
        changes.edit_shared(path, current, installed.before);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_threshold(toml: &str) -> Result<String> {
        let switch = Switch {
            section: "auto",
            key: "threshold",
            value: DEFAULT_THRESHOLD.into(),
        };
        with_switches(toml, vec![switch])
    }

    #[test]
    fn only_a_setting_that_is_absent_or_off_is_changed() {
        let on = "[auto]\nthreshold = \"75%\"\n";
        assert_eq!(with_threshold("").unwrap(), on);
        assert_eq!(with_threshold("[auto]\nthreshold = false\n").unwrap(), on);
        let chosen = "auto.threshold = 9 # mine\n";
        assert_eq!(with_threshold(chosen).unwrap(), chosen);
        assert!(with_threshold("auto = 1").is_err());
    }
}
