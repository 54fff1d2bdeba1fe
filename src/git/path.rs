//! File names as text.
//!
//! To git a name is any bytes, and a handoff holds only text. So a name that is not UTF-8 is
//! written in quotes with `\xNN` escapes, as in `"caf\xe9.txt"`, and can be read back exactly.

use std::path::PathBuf;

const QUOTE: char = '"';
const ESCAPE: &str = "\\x";

pub(super) fn encode(bytes: &[u8]) -> String {
    // A name that starts with a quote would be taken for an escaped one, so it is escaped too.
    if let Ok(name) = str::from_utf8(bytes)
        && !name.starts_with(QUOTE)
    {
        return name.to_owned();
    }
    let mut escaped = String::new();
    for &byte in bytes {
        let is_plain = matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
        if is_plain {
            escaped.push(char::from(byte));
        } else {
            escaped.push_str(&format!("{ESCAPE}{byte:02x}"));
        }
    }
    format!("{QUOTE}{escaped}{QUOTE}")
}

pub(super) fn decode(name: &str) -> Vec<u8> {
    let Some(escaped) = between_quotes(name) else {
        return name.into();
    };
    let mut pieces = escaped.split(ESCAPE);
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    // Each further piece is two hex digits, and the plain text up to the next escape.
    for piece in pieces {
        let Some((digits, plain)) = piece.split_at_checked(2) else {
            continue;
        };
        if let Ok(byte) = u8::from_str_radix(digits, 16) {
            bytes.push(byte);
        }
        bytes.extend(plain.as_bytes());
    }
    bytes
}

fn between_quotes(name: &str) -> Option<&str> {
    name.strip_prefix(QUOTE)?.strip_suffix(QUOTE)
}

/// The name of a file in `folder`, as seen from above it. An empty folder changes nothing.
pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        return name.to_owned();
    }
    encode(&[folder.as_bytes(), b"/", &decode(name)].concat())
}

/// The reverse of [`join`]. `None` for a name that is not inside the folder.
pub(crate) fn within(folder: &str, name: &str) -> Option<String> {
    if folder.is_empty() {
        return Some(name.to_owned());
    }
    match decode(name).strip_prefix(folder.as_bytes())? {
        [b'/', rest @ ..] if !rest.is_empty() => Some(encode(rest)),
        _ => None,
    }
}

/// The path that a name stands for.
pub(crate) fn on_disk(name: &str) -> PathBuf {
    from_bytes(decode(name))
}

#[cfg(unix)]
pub(super) fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    use std::ffi::OsString;
    use std::os::unix::ffi::OsStringExt;
    OsString::from_vec(bytes).into()
}

#[cfg(not(unix))]
pub(super) fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_text_stays_as_it_is() {
        assert_eq!(
            encode("src/café \\x41.txt".as_bytes()),
            "src/café \\x41.txt"
        );
    }

    #[test]
    fn other_bytes_and_a_leading_quote_are_escaped() {
        assert_eq!(encode(b"caf\xe9.txt"), r#""caf\xe9.txt""#);
        assert_eq!(encode(br#""a\x41""#), r#""\x22a\x5cx41\x22""#);
    }

    #[test]
    fn a_folder_goes_inside_the_quotes_and_comes_off_again() {
        let (inner, outer) = (r#""caf\xe9""#, r#""api/caf\xe9""#);
        assert_eq!(join("api", inner), outer);
        assert_eq!(within("api", outer).as_deref(), Some(inner));
        assert_eq!(within("api", "api-old/a"), None);
        assert_eq!(within("api", "api"), None);
    }

    #[test]
    fn every_byte_comes_back() {
        for byte in 0..=u8::MAX {
            for name in [vec![byte], vec![b'"', byte, b'x', b'4', b'1', b'"']] {
                assert_eq!(decode(&encode(&name)), name);
            }
        }
    }
}
