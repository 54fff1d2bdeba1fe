//! File names as text. One that is not UTF-8 is written in quotes with `\xNN` escapes, so it can be read back.

use std::path::PathBuf;

pub(crate) fn encode(bytes: &[u8]) -> String {
    match std::str::from_utf8(bytes) {
        Ok(name) if !name.starts_with('"') => name.to_owned(),
        _ => {
            let escape = |byte: &u8| match byte {
                b' '..=b'~' if !b"\"\\".contains(byte) => char::from(*byte).to_string(),
                _ => format!("\\x{byte:02x}"),
            };
            format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
        }
    }
}

pub(crate) fn decode(name: &str) -> Vec<u8> {
    let Some(escaped) = name
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
    else {
        return name.into();
    };
    let mut pieces = escaped.split("\\x");
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for (hex, rest) in pieces.filter_map(|piece| piece.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(hex, 16));
        bytes.extend(rest.as_bytes());
    }
    bytes
}

#[cfg(unix)]
pub(crate) fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

#[cfg(not(unix))]
pub(crate) fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

pub(crate) fn on_disk(name: &str) -> PathBuf {
    from_bytes(decode(name))
}
