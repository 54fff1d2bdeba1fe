//! Keeps credentials out of files that get committed or stored.

use regex::bytes::{Regex, RegexBuilder};
use std::sync::LazyLock;

/// In each pattern, group 1 is the label that stays and the rest is masked.
const KNOWN_SHAPES: &str = r"(?x)
    -----BEGIN[A-Z\ ]*PRIVATE\ KEY-----(?s:.*?)(?:-----END[A-Z\ ]*PRIVATE\ KEY-----|\z)
  | \b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|whsec_|AIza)[\w-]{20,}
  | \bsk-(?:ant-|proj-)[\w-]{16,} | \bsk-[A-Za-z0-9]{20,} | \b[sr]k_(?:live|test)_\w{16,}
  | \bxox[abeprs]-[\w-]{10,}
  | \b(?:AKIA|ASIA)[A-Z0-9]{16}\b
  | \beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}
  | ((?i:\bbearer)\ )[\w.~+/=-]{20,}";
const URL_PASSWORD: &str = r"(://[^/\s:@]+:)[^/\s@$]+(@)";
const LABELLED_VALUE: &str = r#"(?xi)
    ( (?:password|passwd|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key)(?:_\w+)?["']?\ *[=:]\ *
    | \b(?:password|passphrase)\ is\ | --(?:password|token|secret|api-key)\ +
    | authorization:\ *\w+\ + | \ (?-i:-u|--user)\ +[\w.@-]+: | \bmysql\b[^|;&\n]*\ (?-i:-p) )
    (?:"[^"\n]+"|'[^'\n]+'|[^\s"',;]{4,})"#;

fn compile(pattern: &str) -> Regex {
    // ASCII classes compile ten times faster.
    RegexBuilder::new(pattern)
        .unicode(false)
        .build()
        .expect("the pattern is a constant")
}

fn replace(pattern: &Regex, text: &str) -> String {
    String::from_utf8_lossy(&pattern.replace_all(text.as_bytes(), &b"${1}[masked]${2}"[..]))
        .into_owned()
}

/// Masks well-known shapes of token and key.
pub(crate) fn mask(text: &str) -> String {
    static SHAPES: LazyLock<Regex> = LazyLock::new(|| compile(KNOWN_SHAPES));
    static URL: LazyLock<Regex> = LazyLock::new(|| compile(URL_PASSWORD));
    let masked = replace(&SHAPES, text);
    if masked.contains("://") {
        replace(&URL, &masked)
    } else {
        masked
    }
}

/// Also masks any value labelled as a secret. Nobody reviews a transcript's text before it is stored.
pub(crate) fn mask_transcript(text: &str) -> String {
    static LABELLED: LazyLock<Regex> = LazyLock::new(|| compile(LABELLED_VALUE));
    replace(&LABELLED, &mask(text))
}

pub(crate) fn is_secret_file(path: &str) -> bool {
    let name = crate::base::paths::file_name(path).to_lowercase();
    let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    let is_env = name.starts_with(".env.") && !ends(&[".example", ".sample", ".template", ".dist"]);
    is_env
        || ends(&[
            ".env",
            ".pem",
            ".key",
            ".p12",
            ".pfx",
            ".jks",
            ".keystore",
            ".ppk",
            ".netrc",
            ".pgpass",
            ".pypirc",
            ".npmrc",
        ])
        || matches!(
            name.as_str(),
            "id_rsa"
                | "id_dsa"
                | "id_ecdsa"
                | "id_ed25519"
                | "credentials"
                | "credentials.json"
                | "secrets.json"
                | "secrets.yml"
                | "secrets.yaml"
        )
}
