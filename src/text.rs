//! Small operations on users' text.

use std::collections::HashSet;

/// Drops whatever could steer a terminal or reorder what it shows. Line breaks stay.
pub(crate) fn printable(text: &str) -> String {
    text.chars()
        .filter_map(|c| match c {
            '\n' => Some(c),
            '\t' => Some(' '),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
            _ => (!c.is_control()).then_some(c),
        })
        .collect()
}

pub(crate) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Equal but for white space. Most pairs are told apart at their first differing byte.
pub(crate) fn has_same_words(a: &str, b: &str) -> bool {
    let first_difference = a.bytes().zip(b.bytes()).find(|(a, b)| a != b);
    !first_difference.is_some_and(|(a, b)| a.is_ascii_graphic() && b.is_ascii_graphic())
        && a.split_whitespace().eq(b.split_whitespace())
}

pub(crate) fn one_line(text: &str) -> String {
    printable(&squeeze(text))
}

/// One line of at most `limit` characters, cut at a word where there is one.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    let line = one_line(text);
    if line.chars().count() <= limit {
        return line;
    }
    let cut: String = line.chars().take(limit.saturating_sub(1)).collect();
    let end = cut
        .rfind(' ')
        .filter(|space| *space > cut.len() * 2 / 3)
        .unwrap_or(cut.len());
    format!(
        "{}…",
        cut[..end].trim_end_matches([',', ';', ':', ' ', '—', '-'])
    )
}

/// Markdown emphasis and code marks removed.
pub(crate) fn unmarked(text: &str) -> String {
    squeeze(&text.replace("**", "").replace('`', ""))
}

/// "1 file", "2 files".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and 3 more".
pub(crate) fn some_of<T: AsRef<str>>(names: &[T], shown: usize) -> String {
    let head: Vec<&str> = names.iter().take(shown).map(AsRef::as_ref).collect();
    match head.split_last() {
        _ if names.len() > shown => format!("{} and {} more", head.join(", "), names.len() - shown),
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => head.concat(),
    }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn digest(bytes: impl AsRef<[u8]>) -> String {
    sha1_smol::Sha1::from(bytes).digest().to_string()[..16].to_owned()
}

/// The shortest free id for a text: a letter, so that YAML never reads a number, then three or more characters.
pub(crate) fn short_id(text: &str, taken: impl Fn(&str) -> bool) -> String {
    const ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";
    const LETTERS: usize = 23;
    let hash = sha1_smol::Sha1::from(squeeze(text)).digest().bytes();
    let mut id = String::from(ALPHABET[usize::from(hash[0]) % LETTERS] as char);
    for byte in hash.iter().cycle().skip(1) {
        id.push(ALPHABET[usize::from(*byte) % ALPHABET.len()] as char);
        if id.len() >= 4 && !taken(&id) {
            break;
        }
    }
    id
}

/// The known word that `typed` was probably meant to be.
pub(crate) fn closest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let scored = known
        .iter()
        .map(|word| (strsim::jaro_winkler(typed, word), *word));
    scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}

pub(crate) fn suggest(typed: &str, known: &[&str]) -> String {
    match closest(typed, known) {
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("use one of: {}", known.join(", ")),
    }
}

/// Lower case with `_` between words, so that `Session Note` and `session-note` are one key.
pub(crate) fn key(text: &str) -> String {
    text.trim().to_lowercase().replace([' ', '-'], "_")
}

/// Lower-case words with a space on each side, for whole-word searches.
pub(crate) struct Phrases(String);

impl Phrases {
    pub fn of(text: &str) -> Self {
        let mut words = String::with_capacity(text.len() + 2) + " ";
        for word in text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
        {
            words.push_str(&word.to_lowercase());
            words.push(' ');
        }
        Self(words)
    }

    pub fn has(&self, phrases: &[&str]) -> bool {
        let mut starts = self
            .0
            .bytes()
            .enumerate()
            .filter(|(_, byte)| *byte == b' ')
            .map(|(at, _)| at + 1);
        starts.any(|at| self.has_at(at, phrases))
    }

    pub fn starts_with(&self, phrases: &[&str]) -> bool {
        self.has_at(1, phrases)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    fn has_at(&self, at: usize, phrases: &[&str]) -> bool {
        let rest = &self.0.as_bytes()[at..];
        phrases.iter().any(|phrase| {
            rest.get(phrase.len()) == Some(&b' ') && rest.starts_with(phrase.as_bytes())
        })
    }
}

/// Whether two texts name the same thing: most of the shorter one's telling words are in the other.
pub(crate) fn say_the_same(a: &str, b: &str) -> bool {
    let (a, b) = (Phrases::of(a), Phrases::of(b));
    if a.0 == b.0 {
        return true;
    }
    fn telling(text: &Phrases) -> HashSet<&str> {
        let is_telling =
            |word: &&str| word.len() > 2 || word.bytes().any(|byte| byte.is_ascii_digit());
        text.words()
            .filter(is_telling)
            .filter(|word| {
                !matches!(
                    *word,
                    "task" | "phase" | "plan" | "with" | "the" | "and" | "for" | "has" | "are"
                )
            })
            .collect()
    }
    let (a, b) = (telling(&a), telling(&b));
    let shared = a.intersection(&b).count();
    shared >= 3 && shared * 5 >= a.len().min(b.len()) * 4
}

/// A bullet that only says the list is empty.
pub(crate) fn says_none(text: &str) -> bool {
    let words = Phrases::of(text);
    let denies = words.starts_with(&["no"])
        && words.words().take(4).any(|word| {
            word.starts_with("blocker") || matches!(word, "concerns" | "todos" | "items")
        });
    words.words().next().is_none()
        || denies
        || (words.starts_with(&["none", "nothing", "n a", "无", "暂无"])
            && !words.starts_with(&["none of"]))
}

/// A word as a POSIX shell reads it back.
pub(crate) fn shell_word(text: &str) -> String {
    shlex::try_quote(&text.replace('\0', ""))
        .map(|quoted| quoted.into_owned())
        .unwrap_or_default()
}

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
