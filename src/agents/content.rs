//! Parts that the rows of every agent's transcript are read with.

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::fmt;
use std::marker::PhantomData;

/// Low, because code and logs pack fewer characters into a token than prose does.
pub(super) const BYTES_PER_TOKEN: u64 = 3;

/// A field whose type varies, as a tool's arguments do. A value of another type is `None`,
/// and does not spoil the rest of the row.
pub(super) struct Lenient<T>(pub Option<T>);

impl<T> Default for Lenient<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(input)?;
        Ok(Self(T::deserialize(value).ok()))
    }
}

impl Lenient<String> {
    pub fn text(&self) -> Option<&str> {
        self.0.as_deref()
    }
}

/// The content of a message: `"Hello"`, or blocks as in `[{"text": "Hello"}]`.
pub(super) enum Content<B = TextBlock> {
    Text(String),
    Blocks(Vec<B>),
}

pub(super) trait ContentBlock {
    fn text(&self) -> Option<&str>;

    /// An estimate of what it adds to the context.
    fn tokens(&self) -> u64 {
        self.text().map_or(0, tokens_in)
    }
}

#[derive(Deserialize)]
pub(super) struct TextBlock {
    text: Option<String>,
}

impl ContentBlock for TextBlock {
    fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }
}

pub(super) fn tokens_in(text: &str) -> u64 {
    text.len() as u64 / BYTES_PER_TOKEN
}

impl<B: ContentBlock> Content<B> {
    pub fn blocks(&self) -> &[B] {
        match self {
            Self::Text(_) => &[],
            Self::Blocks(blocks) => blocks,
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Blocks(blocks) => {
                let texts: Vec<&str> = blocks.iter().filter_map(B::text).collect();
                texts.join("\n")
            }
        }
    }

    pub fn tokens(&self) -> u64 {
        match self {
            Self::Text(text) => tokens_in(text),
            Self::Blocks(blocks) => blocks.iter().map(B::tokens).sum(),
        }
    }
}

impl<B> Default for Content<B> {
    fn default() -> Self {
        Self::Blocks(Vec::new())
    }
}

// Not `#[serde(untagged)]`, which would copy a long output once for each level of nesting.
impl<'de, B: Deserialize<'de>> Deserialize<'de> for Content<B> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(ContentVisitor(PhantomData))
    }
}

struct ContentVisitor<B>(PhantomData<B>);

impl<'de, B: Deserialize<'de>> Visitor<'de> for ContentVisitor<B> {
    type Value = Content<B>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a text or blocks")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Content<B>, E> {
        Ok(Content::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, blocks: A) -> Result<Content<B>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(blocks)).map(Content::Blocks)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Content<B>, A::Error> {
        let block = B::deserialize(MapAccessDeserializer::new(fields))?;
        Ok(Content::Blocks(vec![block]))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Content<B>, E> {
        Ok(Content::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_is_read_in_each_of_its_shapes() {
        let text = |json| serde_json::from_str::<Content>(json).unwrap().text();
        assert_eq!(text(r#""a""#), "a");
        assert_eq!(text(r#"[{"text": "a"}, {}, {"text": "b"}]"#), "a\nb");
        assert_eq!(text(r#"{"text": "a"}"#), "a");
        assert_eq!(text("null"), "");
    }
}
