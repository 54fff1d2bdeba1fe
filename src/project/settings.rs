//! The user's `gsd/config.toml`, overlaid by the project's `gsd.toml`.

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::text;
use crate::formats::markdown;
use std::path::{Path, PathBuf};
use toml::de::{DeTable, DeValue};

const KEYS: &[&str] = &[
    "auto.command",
    "auto.model",
    "auto.prompt",
    "auto.threshold",
    "auto.timeout_seconds",
    "auto.window",
    "check.allow",
    "check.phrases",
    "drift.red_files",
    "drift.red_sessions",
    "hooks.commit_reminder",
    "snapshot.max_file_mib",
    "verify.timeout_seconds",
];

#[derive(Debug, Clone, Copy)]
pub(crate) enum Threshold {
    Tokens(u64),
    Percent(u64),
}

use crate::base::environment::Environment;
use crate::base::warning::Warning;
use crate::summary::CheckSettings;

pub(crate) struct Settings {
    pub check: CheckSettings,
    pub red_files: u64,
    pub red_sessions: u64,
    pub commit_reminder: bool,
    pub snapshot_max_mib: u64,
    pub verify_timeout: u64,
    pub threshold: Option<Threshold>,
    pub window: u64,
    pub brief_model: String,
    pub brief_timeout: u64,
    pub brief_prompt: Option<PathBuf>,
    pub brief_command: Option<String>,
    /// `auto.command` from the project's file, which arrives with a clone and runs only once approved.
    pub project_brief_command: Option<String>,
    pub warnings: Vec<Warning>,
}

pub(crate) fn user_file(environment: &Environment) -> Option<PathBuf> {
    Some(environment.config_dir()?.join("config.toml"))
}

impl Settings {
    /// A bad file or value gets a warning and its default: settings never stand between a user and a pause.
    pub fn load(environment: &Environment, project_root: &Path, project_file: &Path) -> Self {
        let mut settings = Self {
            check: CheckSettings::default(),
            red_files: 20,
            red_sessions: 2,
            commit_reminder: false,
            snapshot_max_mib: 16,
            verify_timeout: 600,
            threshold: None,
            window: 200_000,
            brief_model: "haiku".into(),
            brief_timeout: 60,
            brief_prompt: None,
            brief_command: None,
            project_brief_command: None,
            warnings: Vec::new(),
        };
        let layers = user_file(environment)
            .map(|file| (file, None))
            .into_iter()
            .chain([(project_file.to_path_buf(), Some(project_root))]);
        for (file, root) in layers {
            if let Err(error) = settings.overlay(&file, root) {
                settings.warn(error.in_file(file.display()));
            }
        }
        settings
    }

    fn warn(&mut self, error: Error) {
        self.warnings.push(Warning::SettingIgnored(error));
    }

    fn overlay(&mut self, file: &Path, project_root: Option<&Path>) -> Result<()> {
        let Some(source) = files::read_text(file)? else {
            return Ok(());
        };
        let source = source.exact()?;
        let line = |offset: usize| markdown::line_of(&source, offset.min(source.len()));
        let table = DeTable::parse(&source).map_err(|cause| {
            let error = Error::invalid(format!("not valid TOML: {}", cause.message()))
                .hint("write `key = value` lines under `[section]` headings");
            error.at_line(cause.span().map_or(1, |span| line(span.start)))
        })?;
        for (section, content) in table.get_ref() {
            let entries: Vec<_> = match content.get_ref() {
                DeValue::Table(table) => table
                    .iter()
                    .map(|(key, value)| (format!("{}.{}", section.get_ref(), key.get_ref()), value))
                    .collect(),
                _ => vec![(section.get_ref().to_string(), content)],
            };
            for (key, value) in entries {
                if let Err(error) = self.set(&text::key(&key), value.get_ref(), file, project_root)
                {
                    self.warn(
                        error
                            .in_file(file.display())
                            .at_line(line(value.span().start)),
                    );
                }
            }
        }
        Ok(())
    }

    fn set(
        &mut self,
        key: &str,
        value: &DeValue,
        file: &Path,
        project_root: Option<&Path>,
    ) -> Result<()> {
        let wrong = |what: &str, example: &str| {
            Error::invalid(format!("`{key}` must be {what}")).hint(format!("for example {example}"))
        };
        let number = || {
            value
                .as_integer()
                .map_or_else(
                    || value.as_str()?.trim().parse().ok(),
                    |n| u64::from_str_radix(n.as_str(), n.radix()).ok(),
                )
                .ok_or_else(|| wrong("a whole number", "20"))
        };
        let string = || {
            value
                .as_str()
                .map(str::to_owned)
                .ok_or_else(|| wrong("text", "\"text in quotes\""))
        };
        let phrases = || {
            let list = value.as_array().and_then(|list| {
                list.iter()
                    .map(|entry| entry.get_ref().as_str())
                    .collect::<Option<Vec<_>>>()
            });
            let list = list.ok_or_else(|| wrong("a list of texts", "[\"needs sign-off\"]"))?;
            Ok(list
                .iter()
                .map(|phrase| phrase.trim().to_lowercase())
                .filter(|phrase| !phrase.is_empty())
                .collect::<Vec<_>>())
        };
        match key {
            "auto.command" if project_root.is_some() => {
                self.project_brief_command = Some(string()?)
            }
            "auto.command" => self.brief_command = Some(string()?),
            "auto.model" => self.brief_model = string()?,
            "auto.prompt" => {
                let path = project_root
                    .or(file.parent())
                    .unwrap_or(file)
                    .join(string()?);
                project_root.map_or(Ok(()), |root| {
                    crate::base::paths::ensure_inside(root, &path)
                })?;
                self.brief_prompt = Some(path);
            }
            "auto.threshold" => {
                let percent = value
                    .as_str()
                    .and_then(|share| share.trim().strip_suffix('%')?.trim().parse().ok());
                self.threshold = match (percent, number()) {
                    (Some(share @ 1..=100), _) => Some(Threshold::Percent(share)),
                    (None, Ok(tokens)) => (tokens > 0).then_some(Threshold::Tokens(tokens)),
                    _ => {
                        return Err(wrong(
                            "tokens or a share of the window",
                            "160000 or \"75%\"",
                        ));
                    }
                };
            }
            "auto.timeout_seconds" => self.brief_timeout = number()?,
            "auto.window" => self.window = number()?,
            "check.allow" => self.check.allow.extend(phrases()?),
            "check.phrases" => self.check.phrases.extend(phrases()?),
            "drift.red_files" => self.red_files = number()?,
            "drift.red_sessions" => self.red_sessions = number()?,
            "hooks.commit_reminder" => {
                self.commit_reminder = value
                    .as_bool()
                    .ok_or_else(|| wrong("true or false", "true"))?
            }
            "snapshot.max_file_mib" => self.snapshot_max_mib = number()?,
            "verify.timeout_seconds" => self.verify_timeout = number()?,
            _ => {
                return Err(Error::invalid(format!("unknown setting `{key}`"))
                    .hint(crate::base::suggest::hint(key, KEYS)));
            }
        }
        Ok(())
    }
}
