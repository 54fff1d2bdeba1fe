//! The slash commands of `commands/`, in each agent's own form.

use super::MARKER;
use crate::agents::hosts::CommandStyle;
use crate::formats::markdown::Keys;

pub(super) const COMMANDS: [(&str, &str); 4] = [
    ("pause-work", include_str!("../../commands/pause-work.md")),
    ("resume-work", include_str!("../../commands/resume-work.md")),
    ("check", include_str!("../../commands/check.md")),
    ("add", include_str!("../../commands/add.md")),
];

pub(super) fn render(name: &str, source: &str, style: CommandStyle) -> String {
    let keys = Keys::of(source);
    let description = serde_json::Value::from(keys.value("description").unwrap_or_default());
    let notice = format!("Installed by {MARKER}; the next install overwrites edits.");
    // Only Claude Code runs a command inside a prompt without asking; elsewhere the model runs it.
    let instruct = |line: &str| match line
        .strip_prefix("!`")
        .and_then(|rest| rest.strip_suffix(" || true`"))
    {
        Some(command) => format!("Run `{command}` and read its output.\n"),
        None => format!("{line}\n"),
    };
    let body = |arguments: &str| {
        source[keys.span.end..]
            .lines()
            .map(instruct)
            .collect::<String>()
            .replace("$ARGUMENTS", arguments)
    };
    let in_message = "see the user's message.";
    match style {
        CommandStyle::ClaudeSkill => {
            source.replacen("---\n", &format!("---\n# {notice}\nname: gsd:{name}\n"), 1)
        }
        CommandStyle::Skill => {
            format!(
                "---\n# {notice}\nname: handoff-{name}\ndescription: {description}\n---\n{}",
                body(in_message)
            )
        }
        CommandStyle::Toml => {
            format!(
                "# {notice}\ndescription = {description}\nprompt = {}\n",
                toml::Value::from(body("{{args}}"))
            )
        }
        CommandStyle::Frontmatter => {
            format!(
                "---\n# {notice}\ndescription: {description}\n---\n{}",
                body("$ARGUMENTS")
            )
        }
        CommandStyle::Plain => format!("{}\n<!-- {notice} -->\n", body(in_message)),
    }
}
