//! What a hook has to say, and the JSON in which most agents take it.

use super::event::Event;
use crate::base::text;
use serde_json::{Value, json};

/// The same for every agent. The default says nothing.
#[derive(Default)]
pub(crate) struct Reply {
    pub for_model: Option<String>,
    pub for_user: Option<String>,
    /// Why the tool call may not run.
    pub refusal: Option<String>,
}

impl Reply {
    pub fn to_user(text: String) -> Self {
        Self {
            for_user: Some(text),
            ..Self::default()
        }
    }

    pub fn to_model(text: String) -> Self {
        Self {
            for_model: Some(text),
            ..Self::default()
        }
    }

    /// `refuse` gives the agent's JSON for a refusal with this reason.
    pub(super) fn into_json(
        self,
        event_name: Option<&str>,
        refuse: impl FnOnce(String) -> Value,
    ) -> Option<Value> {
        let mut json = if let Some(reason) = self.refusal {
            refuse(reason)
        } else if let Some(context) = self.for_model {
            json!({"hookSpecificOutput": {
                "hookEventName": event_name,
                "additionalContext": context,
            }})
        } else if self.for_user.is_some() {
            json!({})
        } else {
            return None;
        };
        if let Some(message) = self.for_user {
            json["systemMessage"] = text::printable(&message).into();
        }
        Some(json)
    }
}

pub(super) fn in_common_shape(reply: Reply, event: Event) -> Option<Value> {
    let event_name = event.common_name();
    reply.into_json(event_name, |reason| {
        json!({"hookSpecificOutput": {
            "hookEventName": event_name,
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }})
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_reply_prints_nothing() {
        assert_eq!(in_common_shape(Reply::default(), Event::Stop), None);
    }

    #[test]
    fn a_message_for_the_user_cannot_steer_the_terminal() {
        let json = in_common_shape(Reply::to_user("a\x1b[2J".into()), Event::Stop);
        assert_eq!(json, Some(json!({"systemMessage": "a[2J"})));
    }
}
