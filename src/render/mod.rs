//! Output formats.

pub(crate) mod draft;
pub(crate) mod findings;
pub(crate) mod log;
pub(crate) mod markdown;
pub(crate) mod table;

/// A path as part of a URL.
pub(crate) fn percent_encoded(path: &str) -> String {
    let escape = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    path.bytes().map(escape).collect()
}
