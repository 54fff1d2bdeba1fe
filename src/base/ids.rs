//! Names made by the program: digests, the short ids that people type, and random tokens.
//!
//! Ids and digests end up in users' files, so the same input must give the same name for ever.

use super::error::{Error, Result};
use super::suggest;
use super::text::{some_of, squeeze};
use sha1_smol::Sha1;

pub(crate) const SHORTEST_ID: usize = 4;

/// Sixteen hex digits that stand for these bytes.
pub(crate) fn digest(bytes: impl AsRef<[u8]>) -> String {
    Sha1::from(bytes).digest().to_string()[..16].to_owned()
}

/// The id of a text, at a given length. A longer id starts with the shorter one.
pub(crate) fn id_of_length(text: &str, length: usize) -> String {
    id_characters(text).take(length.max(SHORTEST_ID)).collect()
}

/// The shortest id for a text that is not taken.
pub(crate) fn free_id(text: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut id = String::new();
    for character in id_characters(text) {
        id.push(character);
        if id.len() >= SHORTEST_ID && !is_taken(&id) {
            break;
        }
    }
    id
}

/// Endless. The first is a letter, so that YAML never reads an id as a number.
fn id_characters(text: &str) -> impl Iterator<Item = char> {
    // Without i, l, o, 0 and 1, which are easily confused.
    const ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";
    const LETTERS: usize = 23;
    let hash = Sha1::from(squeeze(text)).digest().bytes();
    hash.into_iter().cycle().enumerate().map(|(index, byte)| {
        let choices = if index == 0 { LETTERS } else { ALPHABET.len() };
        char::from(ALPHABET[usize::from(byte) % choices])
    })
}

/// The index of the id that was typed, whole or as a unique start.
pub(crate) fn find_id(ids: &[&str], typed: &str) -> Result<usize> {
    let typed = typed.trim().to_lowercase();
    let matches: Vec<usize> = (0..ids.len())
        .filter(|index| !typed.is_empty() && ids[*index].to_lowercase().starts_with(&typed))
        .collect();
    if let Some(exact) = matches
        .iter()
        .find(|index| ids[**index].len() == typed.len())
    {
        return Ok(*exact);
    }
    match matches.as_slice() {
        [only] => Ok(*only),
        [] => {
            let guess = match suggest::closest(&typed, ids) {
                Some(id) => format!("did you mean `{id}`? "),
                None => String::new(),
            };
            Err(Error::not_found(format!("no item has the id `{typed}`"))
                .hint(format!("{guess}`gsd resume` lists the ids")))
        }
        several => {
            let names: Vec<&str> = several.iter().map(|index| ids[*index]).collect();
            Err(
                Error::invalid(format!("`{typed}` could be {}", some_of(&names, 5)))
                    .hint("type more of the id"),
            )
        }
    }
}

/// The first eight digits of a commit's hash. Anything that is not a hash stays whole.
pub(crate) fn short_commit(id: &str) -> &str {
    let is_hash = id.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_hash && id.len() > 8 {
        &id[..8]
    } else {
        id
    }
}

/// A safe file name for outside text, such as a branch or a session id.
pub(crate) fn slug(name: &str) -> String {
    let readable: String = name
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || *c == '-')
        .take(40)
        .collect();
    format!("{readable}-{}", &digest(name)[..8])
}

/// This many random bytes, in hex.
pub(crate) fn random_token(bytes: usize) -> Result<String> {
    let mut buffer = vec![0; bytes];
    getrandom::fill(&mut buffer)
        .map_err(|cause| Error::internal(format!("no source of randomness: {cause}")))?;
    Ok(buffer.iter().map(|byte| format!("{byte:02x}")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::error::ErrorKind;

    #[test]
    fn a_text_keeps_the_id_that_released_versions_gave_it() {
        assert_eq!(free_id("one", |_| false), "bfcd");
        assert_eq!(free_id("  one\n", |_| false), "bfcd");
    }

    #[test]
    fn a_taken_id_grows() {
        assert_eq!(free_id("one", |id| id == "bfcd"), id_of_length("one", 5));
    }

    #[test]
    fn an_exact_id_beats_a_longer_one_that_starts_with_it() {
        assert_eq!(find_id(&["abcde", "abcd"], "ABCD"), Ok(1));
    }

    #[test]
    fn an_ambiguous_or_unknown_start_is_refused() {
        let kind = |typed| find_id(&["abcd", "abzz"], typed).unwrap_err().kind;
        assert_eq!(kind("ab"), ErrorKind::Invalid);
        assert_eq!(kind("x"), ErrorKind::NotFound);
        assert_eq!(kind(""), ErrorKind::NotFound);
    }

    #[test]
    fn only_a_hash_is_shortened() {
        assert_eq!(short_commit("0123456789abcdef"), "01234567");
        assert_eq!(short_commit("origin/main~2"), "origin/main~2");
    }
}
