//! Keeps credentials out of files that get committed or stored.
//!
//! Whatever a pattern matches is masked, except its groups: group 1 stays before the mask, and
//! group 2 after it.

use regex::bytes::{Regex, RegexBuilder};
use std::sync::LazyLock;

const REPLACEMENT: &[u8] = b"${1}[masked]${2}";

const KNOWN_SHAPES: &str = r"(?x)
    # A private key, to the end of the text if it is cut short
    -----BEGIN[A-Z\ ]*PRIVATE\ KEY-----(?s:.*?)(?:-----END[A-Z\ ]*PRIVATE\ KEY-----|\z)
    # GitHub, GitLab, npm, Hugging Face, PyPI, webhooks, Google
  | \b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|whsec_|AIza)[\w-]{20,}
    # Anthropic, OpenAI
  | \bsk-(?:ant-|proj-)[\w-]{16,}
  | \bsk-[A-Za-z0-9]{20,}
    # Stripe
  | \b[sr]k_(?:live|test)_\w{16,}
    # Slack
  | \bxox[abeprs]-[\w-]{10,}
    # AWS
  | \b(?:AKIA|ASIA)[A-Z0-9]{16}\b
    # A JSON web token
  | \beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}
    # Any bearer token
  | ((?i:\bbearer)\ )[\w.~+/=-]{20,}";

/// `scheme://user:password@host`, unless the password is a `$VARIABLE`.
const URL_PASSWORD: &str = r"(://[^/\s:@]+:)[^/\s@$]+(@)";

const LABELLED_VALUE: &str = r#"(?xi)
    (   # The label
        (?:password|passwd|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key)
        (?:_\w+)?["']?\ *[=:]\ *
      | \b(?:password|passphrase)\ is\x20
      | --(?:password|token|secret|api-key)\ +
      | authorization:\ *\w+\ +
      | \ (?-i:-u|--user)\ +[\w.@-]+:
      | \bmysql\b[^|;&\n]*\ (?-i:-p)
    )
    # The value, quoted or bare
    (?:"[^"\n]+"|'[^'\n]+'|[^\s"',;]{4,})"#;

/// Masks well-known shapes of token and key, and passwords in URLs.
pub(crate) fn mask(text: &str) -> String {
    static SHAPES: LazyLock<Regex> = LazyLock::new(|| compile(KNOWN_SHAPES));
    static URL: LazyLock<Regex> = LazyLock::new(|| compile(URL_PASSWORD));
    let masked = mask_matches(&SHAPES, text);
    // Most texts hold no URL, and are spared compiling its pattern.
    if !masked.contains("://") {
        return masked;
    }
    mask_matches(&URL, &masked)
}

/// Also masks any value labelled as a secret, since nobody reviews a transcript's text before it
/// is stored.
pub(crate) fn mask_transcript(text: &str) -> String {
    static LABELLED: LazyLock<Regex> = LazyLock::new(|| compile(LABELLED_VALUE));
    mask_matches(&LABELLED, &mask(text))
}

fn compile(pattern: &str) -> Regex {
    // ASCII classes compile ten times faster.
    RegexBuilder::new(pattern)
        .unicode(false)
        .build()
        .expect("the pattern is a constant")
}

fn mask_matches(pattern: &Regex, text: &str) -> String {
    let masked = pattern.replace_all(text.as_bytes(), REPLACEMENT);
    String::from_utf8_lossy(&masked).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_tokens_are_masked() {
        for prefix in ["ghp_", "glpat-", "sk-", "sk-ant-", "rk_live_", "xoxb-"] {
            let text = format!("use {prefix}{}, café", "a1B2".repeat(6));
            assert_eq!(mask(&text), "use [masked], café", "{prefix}");
        }
        assert_eq!(mask(&format!("AKIA{}", "A1".repeat(8))), "[masked]");
        assert_eq!(mask(&format!("eyJ{0}.{0}.{0}", "a".repeat(8))), "[masked]");
    }

    #[test]
    fn what_surrounds_a_secret_stays() {
        let header = format!("Bearer {}", "a".repeat(20));
        assert_eq!(mask(&header), "Bearer [masked]");
        assert_eq!(mask("db://app:hunter2@db/x"), "db://app:[masked]@db/x");
    }

    #[test]
    fn a_private_key_is_masked_even_if_cut_short() {
        let edge = |word| format!("-----{word} RSA PRIVATE KEY-----");
        let cut = format!("a {}\nxyz\n", edge("BEGIN"));
        assert_eq!(mask(&cut), "a [masked]");
        assert_eq!(mask(&format!("{cut}{} b", edge("END"))), "a [masked] b");
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        for text in [
            "task-runner-for-the-risk-assessment-pipeline",
            "ghp_short",
            "db://app:$PASSWORD@db/x",
            "http://localhost:8080/a@b",
            "password: hunter2",
        ] {
            assert_eq!(mask(text), text);
        }
    }

    #[test]
    fn a_transcript_loses_labelled_values_too() {
        for (text, masked) in [
            ("DB_PASSWORD=hunter2 make", "DB_PASSWORD=[masked] make"),
            (r#"{"api_key": "a b"}"#, r#"{"api_key": [masked]}"#),
            ("the password is hunter2", "the password is [masked]"),
            ("run --token abcd", "run --token [masked]"),
            ("Authorization: Basic abcd", "Authorization: Basic [masked]"),
            ("curl -u me:hunter2 x", "curl -u me:[masked] x"),
            ("mysql -P3306 -phunter2", "mysql -P3306 -p[masked]"),
            ("token: abc", "token: abc"),
        ] {
            assert_eq!(mask_transcript(text), masked);
        }
    }
}
