//! Recognises shell command lines that run `gsd`.

use crate::base::process;

/// Whether a command does nothing but run `gsd`, perhaps after a `cd`.
/// Only the first line is looked at, since the rest may be a here-document.
pub(super) fn only_runs_gsd(command: &str) -> bool {
    let mut line = command.trim_start().lines().next().unwrap_or_default();
    if line.starts_with("cd ")
        && let Some((_, after_cd)) = line.split_once("&&")
    {
        line = after_cd;
    }
    let words = match shlex::split(line) {
        Some(words) => words,
        // A quote that closes on a later line.
        None => line.split_whitespace().map(str::to_owned).collect(),
    };
    let Some(program) = words.first() else {
        return false;
    };
    process::is_gsd(program) && !words.iter().any(|word| joins_commands(word))
}

fn joins_commands(word: &str) -> bool {
    let was_quoted = word.contains(' ');
    !was_quoted && (word.contains([';', '|']) || word.contains("&&"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_command_is_told_from_a_quoted_semicolon() {
        assert!(only_runs_gsd("cd app && /bin/gsd pause -m 'a; b'"));
        assert!(only_runs_gsd("gsd pause --from - <<'E'\nx; y\nE"));
        assert!(!only_runs_gsd("gsd drift; cat big"));
        assert!(!only_runs_gsd("echo gsd"));
    }
}
