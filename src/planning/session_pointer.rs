//! Where upstream notes the workstream that one agent session or terminal has chosen:
//! `<temp>/gsd-workstream-sessions/<digest of the planning folder>/<session>`.

use crate::base::environment::Environment;
use sha1_smol::Sha1;
use std::path::{Path, PathBuf};

/// Upstream names a session after the first of these that is set.
const SESSION_VARIABLES: &[&str] = &[
    "GSD_SESSION_KEY",
    "CODEX_THREAD_ID",
    "CLAUDE_SESSION_ID",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "OPENCODE_SESSION_ID",
    "GEMINI_SESSION_ID",
    "CURSOR_SESSION_ID",
    "WINDSURF_SESSION_ID",
    "TERM_SESSION_ID",
    "WT_SESSION",
    "TMUX_PANE",
    "ZELLIJ_SESSION_NAME",
];
const TERMINAL_VARIABLES: &[&str] = &["TTY", "SSH_TTY"];
/// In the order in which Node looks at them.
const TEMP_VARIABLES: &[&str] = if cfg!(windows) {
    &["TEMP", "TMP"]
} else {
    &["TMPDIR", "TMP", "TEMP"]
};
const DIGEST_LENGTH: usize = 16;
const MAX_TOKEN_LENGTH: usize = 160;

/// `None` when nothing tells this session from others.
pub(super) fn file(planning: &Path, environment: &Environment) -> Option<PathBuf> {
    let session = session_name(environment)?;
    let real_path = dunce::canonicalize(planning).unwrap_or_else(|_| planning.to_path_buf());
    let digest = Sha1::from(real_path.to_string_lossy().as_bytes())
        .digest()
        .to_string();
    let temp = TEMP_VARIABLES
        .iter()
        .find_map(|name| environment.path(name));
    let sessions = temp
        .unwrap_or_else(|| "/tmp".into())
        .join("gsd-workstream-sessions");
    Some(sessions.join(&digest[..DIGEST_LENGTH]).join(session))
}

fn session_name(environment: &Environment) -> Option<String> {
    for variable in SESSION_VARIABLES {
        if let Some(token) = environment.text(variable).and_then(token) {
            return Some(format!(
                "{}-{token}",
                variable.to_lowercase().replace('_', "-")
            ));
        }
    }
    let terminal = TERMINAL_VARIABLES
        .iter()
        .find_map(|name| token(environment.text(name)?))?;
    Some(format!("tty-{}", terminal.trim_start_matches("dev_")))
}

/// A value as part of a file's name, with one `_` for each run of other characters.
fn token(value: &str) -> Option<String> {
    let fits = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let pieces: Vec<&str> = value
        .split(|c| !fits(c))
        .filter(|piece| !piece.is_empty())
        .collect();
    let mut token = pieces.join("_").trim_matches('_').to_owned();
    token.truncate(MAX_TOKEN_LENGTH);
    if token.is_empty() { None } else { Some(token) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_a_plain_file_name() {
        assert_eq!(token("%12").as_deref(), Some("12"));
        assert_eq!(token("w0t1: a/b").as_deref(), Some("w0t1_a_b"));
        assert_eq!(token("//"), None);
    }
}
