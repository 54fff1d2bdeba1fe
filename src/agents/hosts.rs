//! The agents, as a table. They differ in paths and names, not in logic.

use clap::ValueEnum;

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Agent {
    Claude,
    Codex,
    Gemini,
    Opencode,
    Cursor,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Event {
    /// Give the agent the resume report
    SessionStart,
    /// Save a draft
    SessionEnd,
    /// Save a draft
    PreCompact,
    /// Refuse tool calls past the threshold
    PreToolUse,
    /// Remind of a pause after a commit
    PostToolUse,
    /// Note running jobs, and write the automatic handoff
    Stop,
    /// Tell the Claude Code mod what to show and do
    Mod,
}

impl Event {
    pub fn name(self) -> String {
        self.to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CommandStyle {
    /// A skill that names itself `gsd:…`. Unlike a plugin's command, it loads before the workspace is trusted.
    ClaudeSkill,
    Skill,
    Toml,
    Frontmatter,
    Plain,
}

pub(crate) struct Hooks {
    pub file: &'static str,
    /// The agent's name for each event.
    pub events: &'static [(Event, &'static str)],
    pub shell_tool: &'static str,
    pub timeout_units_per_second: u64,
}

pub(crate) struct Host {
    pub agent: Agent,
    pub title: &'static str,
    pub project_dir: &'static str,
    /// Under the home folder, unless this variable names another place.
    pub user_dir: (&'static str, &'static str),
    /// Where a command goes, within the agent's folder or, after a `/`, beside it.
    /// Upstream GSD's installer deletes `gsd-*` and `commands/gsd/`, so those names are avoided where it installs.
    pub command_path: &'static str,
    pub style: CommandStyle,
    /// How the user calls `pause-work`.
    pub invocation: &'static str,
    pub hooks: Option<Hooks>,
}

const CLAUDE_EVENTS: &[(Event, &str)] = &[
    (Event::SessionStart, "SessionStart"),
    (Event::SessionEnd, "SessionEnd"),
    (Event::PreCompact, "PreCompact"),
    (Event::PreToolUse, "PreToolUse"),
    (Event::PostToolUse, "PostToolUse"),
    (Event::Stop, "Stop"),
];
const GEMINI_EVENTS: &[(Event, &str)] = &[
    (Event::SessionStart, "SessionStart"),
    (Event::SessionEnd, "SessionEnd"),
    (Event::PreCompact, "PreCompress"),
    (Event::PreToolUse, "BeforeTool"),
    (Event::PostToolUse, "AfterTool"),
    (Event::Stop, "AfterAgent"),
];

pub(crate) const HOSTS: [Host; 5] = [
    Host {
        agent: Agent::Claude,
        title: "Claude Code",
        project_dir: ".claude",
        user_dir: (".claude", "CLAUDE_CONFIG_DIR"),
        command_path: "skills/handoff-{}/SKILL.md",
        style: CommandStyle::ClaudeSkill,
        invocation: "/gsd:pause-work",
        hooks: Some(Hooks {
            file: "settings.json",
            events: CLAUDE_EVENTS,
            shell_tool: "Bash|PowerShell",
            timeout_units_per_second: 1,
        }),
    },
    Host {
        agent: Agent::Codex,
        title: "Codex",
        project_dir: ".codex",
        user_dir: (".codex", "CODEX_HOME"),
        command_path: "/.agents/skills/handoff-{}/SKILL.md",
        style: CommandStyle::Skill,
        invocation: "$handoff-pause-work",
        hooks: Some(Hooks {
            file: "hooks.json",
            events: CLAUDE_EVENTS,
            shell_tool: "Bash",
            timeout_units_per_second: 1,
        }),
    },
    Host {
        agent: Agent::Gemini,
        title: "Gemini CLI",
        project_dir: ".gemini",
        user_dir: (".gemini", ""),
        command_path: "commands/gsd/{}.toml",
        style: CommandStyle::Toml,
        invocation: "/gsd:pause-work",
        hooks: Some(Hooks {
            file: "settings.json",
            events: GEMINI_EVENTS,
            shell_tool: "run_shell_command",
            timeout_units_per_second: 1000,
        }),
    },
    Host {
        agent: Agent::Opencode,
        title: "OpenCode",
        project_dir: ".opencode",
        user_dir: (".config/opencode", "OPENCODE_CONFIG_DIR"),
        command_path: "commands/handoff-{}.md",
        style: CommandStyle::Frontmatter,
        invocation: "/handoff-pause-work",
        hooks: None,
    },
    Host {
        agent: Agent::Cursor,
        title: "Cursor",
        project_dir: ".cursor",
        user_dir: (".cursor", ""),
        command_path: "commands/handoff-{}.md",
        style: CommandStyle::Plain,
        invocation: "/handoff-pause-work",
        hooks: None,
    },
];

impl Agent {
    pub fn host(self) -> &'static Host {
        &HOSTS[self as usize]
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn event_name(self, event: Event) -> &'static str {
        let events = self
            .host()
            .hooks
            .as_ref()
            .map_or(CLAUDE_EVENTS, |hooks| hooks.events);
        events
            .iter()
            .find(|(known, _)| *known == event)
            .map_or("", |(_, name)| name)
    }
}
