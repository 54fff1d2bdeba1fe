//! OpenCode. It gets the commands, and no hooks.

use super::agent::{Agent, CommandBase, CommandSupport};
use super::slash_command::SlashCommand;
use super::upstream::{CommandSpelling, UpstreamFile};

pub(super) static AGENT: Agent = Agent {
    name: "opencode",
    title: "OpenCode",
    project_dir: ".opencode",
    user_dir: ".config/opencode",
    user_dir_variable: Some("OPENCODE_CONFIG_DIR"),
    upstream_files: &[
        UpstreamFile::in_agent_folder("commands/gsd-plan-phase.md", CommandSpelling::Hyphen),
        UpstreamFile::in_agent_folder("command/gsd-plan-phase.md", CommandSpelling::Hyphen),
    ],
    commands: CommandSupport {
        base: CommandBase::AgentFolder,
        path: "commands/handoff-{}.md",
        prefix: "/handoff-",
        render: render_command,
    },
    ..Agent::BASIC
};

fn render_command(command: &SlashCommand) -> String {
    let notice = &command.notice;
    let description = command.quoted_description();
    let body = command.body("$ARGUMENTS");
    format!("---\n# {notice}\ndescription: {description}\n---\n{body}")
}
