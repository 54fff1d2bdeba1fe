//! Which files hold credentials, going by their names.

use crate::base::paths;

const NAMES: &[&str] = &[
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "credentials",
    "credentials.json",
    "secrets.json",
    "secrets.yml",
    "secrets.yaml",
    "secrets.toml",
    "kubeconfig",
];
const ENDINGS: &[&str] = &[
    ".env",
    ".envrc",
    ".tfvars",
    ".tfvars.json",
    ".tfstate",
    ".tfstate.backup",
    ".pem",
    ".p12",
    ".pfx",
    ".jks",
    ".keystore",
    ".ppk",
    ".netrc",
    ".pgpass",
    ".pypirc",
    ".npmrc",
];
/// `.env.local` holds secrets, but `.env.example` is meant to be committed.
const EXAMPLE_ENDINGS: &[&str] = &[".example", ".sample", ".template", ".dist"];
/// How the JSON files that cloud consoles hand out are named, with `_` for `-`.
const JSON_KEY_WORDS: &[&str] = &[
    "service_account",
    "serviceaccount",
    "client_secret",
    "firebase_adminsdk",
];
/// A Keynote presentation is named `.key` too, and is a zip archive.
const ZIP_START: &[u8] = b"PK\x03\x04";

/// `start` gives the file's first bytes. It is called only where the name leaves a doubt.
pub(crate) fn is_secret(path: &str, start: impl FnOnce() -> Vec<u8>) -> bool {
    let name = paths::file_name(path).to_lowercase();
    let ends_with_any = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    if NAMES.contains(&name.as_str()) || ends_with_any(ENDINGS) {
        return true;
    }
    if let Some(stem) = name.strip_suffix(".key") {
        return is_key(stem, &start());
    }
    let is_json_key = name.ends_with(".json")
        && JSON_KEY_WORDS
            .iter()
            .any(|word| name.replace('-', "_").contains(word));
    is_json_key || (name.starts_with(".env.") && !ends_with_any(EXAMPLE_ENDINGS))
}

/// A key can be any bytes, so a `.key` file is one unless it shows that it is a presentation.
fn is_key(stem: &str, start: &[u8]) -> bool {
    const TALK_WORDS: &[&str] = &["slides", "deck", "talk", "presentation", "keynote"];

    let mut words = stem.split(|letter: char| !letter.is_alphabetic());
    let is_named_as_talk = words.any(|word| TALK_WORDS.contains(&word));
    start.starts_with(b"-----BEGIN") || !(start.starts_with(ZIP_START) || is_named_as_talk)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secret_files_are_known_by_name() {
        let secret = "a/.env .env.local prod.env TLS.PEM .ssh/id_rsa .envrc prod.tfvars \
                      service-account.json serviceAccountKey.json config/master.key";
        for path in secret.split(' ') {
            assert!(is_secret(path, Vec::new), "{path}");
        }
        let harmless = ".env.example id_rsa.pub credentials/a.rs key.rs slides.key \
                        prod.tfvars.example service_account.rs";
        for path in harmless.split(' ') {
            assert!(!is_secret(path, Vec::new), "{path}");
        }
    }

    #[test]
    fn content_tells_a_key_from_a_presentation() {
        assert!(!is_secret("q3.key", || ZIP_START.to_vec()));
        assert!(is_secret("slides.key", || b"-----BEGIN RSA".to_vec()));
    }
}
