//! Cursor. No hooks are installed for it, but it runs those in Claude Code's settings.

use super::agent::{Agent, CommandBase, CommandSupport};
use super::payload::PayloadExtras;
use super::slash_command::{ARGUMENTS_IN_MESSAGE, SlashCommand};
use super::{Event, Reply};
use serde_json::{Value, json};

pub(super) static AGENT: Agent = Agent {
    name: "cursor",
    title: "Cursor",
    project_dir: ".cursor",
    user_dir: ".cursor",
    commands: CommandSupport {
        base: CommandBase::AgentFolder,
        path: "commands/handoff-{}.md",
        prefix: "/handoff-",
        render: render_command,
    },
    payload: PayloadExtras {
        signature: Some("/cursor_version"),
        session: Some("/conversation_id"),
        folder: Some("/workspace_roots/0"),
        ..PayloadExtras::NONE
    },
    shape_reply,
    ..Agent::BASIC
};

/// Plain Markdown, with no frontmatter.
fn render_command(command: &SlashCommand) -> String {
    let body = command.body(ARGUMENTS_IN_MESSAGE);
    format!("{body}\n<!-- {} -->\n", command.notice)
}

/// Only the text for the model gets through.
fn shape_reply(reply: Reply, _: Event) -> Option<Value> {
    Some(json!({"additional_context": reply.for_model?}))
}

#[cfg(test)]
mod tests {
    use crate::agents::Payload;

    #[test]
    fn its_payload_is_recognised() {
        let json = br#"{"cursor_version": "2", "conversation_id": "c"}"#;
        let payload = Payload::parse(json).unwrap();
        assert_eq!(payload.sender().unwrap().name, "cursor");
        assert_eq!(payload.session(), Some("c"));
    }
}
