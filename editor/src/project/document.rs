//! One of the edited mod's files: as it was read, and what has been done to it since.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use gloaming_engine::{Entries, Error, File, Files, Manifest, Name, Names, Result, Tiles, Value, stem};

use crate::format::{Form, MapText, colour_by_name, rewrite};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// By path within the mod. Copies share all that they leave alone, so a step of undo is one of these.
pub(crate) type Documents = BTreeMap<String, Arc<Document>>;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Document {
    original: Arc<[u8]>,
    pub body: Body,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Body {
    /// It is edited only as text.
    Text,
    Unreadable(Error),
    Objects {
        was: Entries,
        now: Entries,
        /// The id that an entry has in the original, where that is another.
        renamed: Names<Name>,
    },
    Map {
        was: Arc<MapText>,
        now: Tiles,
        /// For the classes that the original lacks.
        colours: Names<[u8; 3]>,
    },
}

impl Document {
    /// Whether the editor keeps this file; it never changes art and the like.
    pub fn is_kept(path: &str) -> bool {
        [".lua", ".ron", ".tmx"].iter().any(|extension| path.to_lowercase().ends_with(extension))
    }

    /// `shown` names it in errors, and a map's tilesets are among `files`.
    pub fn read(path: &str, shown: &str, bytes: &[u8], files: &Files) -> Self {
        let file = File::in_memory(shown, bytes);
        let body = if stem(path, "objects", "ron").is_some() {
            file.entries().map(|was| Body::Objects { now: was.clone(), was, renamed: Names::default() })
        } else if let Some(layer) = stem(path, "maps", "tmx") {
            MapText::read(files, layer, &file).map(Body::of_map)
        } else if path == "mod.ron" {
            file.ron::<Manifest>().map(|_| Body::Text)
        } else {
            Ok(Body::Text)
        };
        Self { original: bytes.into(), body: body.unwrap_or_else(Body::Unreadable) }
    }

    pub fn new_map() -> Self {
        Self { original: Arc::default(), body: Body::of_map(MapText::empty()) }
    }

    /// The file as it now stands. If nothing has changed, it is the original to the byte.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        let text = match &self.body {
            Body::Objects { was, now, renamed } if was != now => {
                let by_id = |entries: &Entries| Value::record(entries.iter().map(|entry| (**entry).clone()));
                rewrite(&self.original_text()?, &by_id(was), &by_id(now), renamed, Form::Map)?
            }
            Body::Map { was, now, colours } if was.tiles != *now => {
                was.rewrite(now, &|class| colours.get(class).copied().unwrap_or_else(|| colour_by_name(class)))?
            }
            _ => return Ok(self.original[..].into()),
        };
        Ok(self.encoded(&text).into())
    }

    fn original_text(&self) -> Result<String> {
        File::in_memory("", &self.original).text()
    }

    pub fn text(&self) -> Result<String> {
        File::in_memory("", self.bytes()?).text()
    }

    /// With the original's byte-order mark and line ends.
    pub fn encoded(&self, text: &str) -> Vec<u8> {
        let mark = if self.original.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
        let original = String::from_utf8_lossy(&self.original);
        let was = Vec::from_iter(original.split_inclusive('\n').map(|line| line.ends_with("\r\n")));
        let (now, mut encoded) = (Vec::from_iter(text.split_inclusive('\n')), String::from(mark));
        // Where the ends are mixed, the lines after the change are counted from the foot.
        let same_start =
            original.trim_start_matches(mark).lines().zip(text.lines()).take_while(|(a, b)| a == b).count();
        let last_ended = original.matches('\n').count().saturating_sub(1);
        for (index, line) in now.iter().enumerate() {
            let like = if index < same_start { index } else { (index + was.len()).saturating_sub(now.len()) };
            match line.strip_suffix('\n') {
                Some(line) if was.get(like.min(last_ended)) == Some(&true) => encoded.extend([line, "\r\n"]),
                _ => encoded.push_str(line),
            }
        }
        encoded.into()
    }
}

impl Body {
    fn of_map(was: MapText) -> Self {
        Self::Map { now: was.tiles.clone(), was: was.into(), colours: Names::default() }
    }
}
