//! Finds the line of a fault in a file. It is run only after an error, so loading keeps no positions.

use std::fmt;

use ron::value::RawValue;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::files::ron_options;
use crate::{Error, File, Origin, value::ValueVisitor};

impl File {
    /// The line of the value that `path` leads to through maps and structs, or as near as it gets.
    pub fn locate(&self, path: &[&str]) -> Origin {
        self.locate_word(path, "")
    }

    /// The line inside that value on which `word` first stands in quotes, or else the value's own.
    pub fn locate_word(&self, path: &[&str], word: &str) -> Origin {
        let Ok(text) = self.text() else { return self.origin() };
        let mut found = text.trim_start();
        for key in path {
            // Parsing a huge file again for each of its faults would take minutes.
            if text.len() > 4 << 20 {
                let entry = found.find(&format!("\"{key}\":")).or_else(|| found.find(&format!("{key}:")));
                found = &found[entry.unwrap_or(0)..];
                continue;
            }
            match ron_options().from_str_seed(found, Entry(key)) {
                Ok(Some(value)) => found = value.trim().get_ron(),
                _ => break,
            }
        }
        let within = found.find(&format!("\"{word}")).filter(|_| !word.is_empty()).unwrap_or(0);
        self.line_at(&text, found.as_ptr().addr() - text.as_ptr().addr() + within)
    }

    /// `text` is what `xml` gave.
    pub fn parse_xml<'a>(&self, text: &'a str) -> crate::Result<roxmltree::Document<'a>> {
        use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        roxmltree::Document::parse_with_options(text, options).map_err(|error| {
            let origin = match error {
                UnclosedRootNode | UnexpectedEndOfStream => self.line_at(text, text.trim_end().len()),
                _ => Origin::new(&self.shown, error.pos().row as usize),
            };
            Error::new(error).at(origin)
        })
    }

    /// The same words may be sound in a text, so a binding that is just these comes first.
    pub(crate) fn locate_in_screen(&self, words: &str) -> Origin {
        let mut wholes = ["to", "of", "test"].iter().map(|key| self.locate_text(&format!("{key}: \"{words}\"")));
        let whole = wholes.find(|origin| origin.line.is_some());
        whole.unwrap_or_else(|| self.locate_text(words.lines().next().unwrap_or(words)))
    }

    /// The first line that holds `words`, for a fault in a value whose path is not known.
    pub fn locate_text(&self, words: &str) -> Origin {
        let line = |text: String| Some(self.line_at(&text, text.find(words)?));
        self.text().ok().and_then(line).unwrap_or_else(|| self.origin())
    }
}

/// Picks out the source text of the entry with this name.
struct Entry<'a>(&'a str);

impl<'de> DeserializeSeed<'de> for Entry<'_> {
    type Value = Option<&'de RawValue>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Entry<'_> {
    type Value = Option<&'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("named values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Self::Value, A::Error> {
        let mut found = None;
        while let Some(name) = from.next_key_seed(ValueVisitor)? {
            let value = from.next_value()?;
            found = found.or((name.as_str() == Some(self.0)).then_some(value));
        }
        Ok(found)
    }
}
