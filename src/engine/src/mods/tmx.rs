//! Reads one layer of the map from a Tiled file. A tile's class is the value that it paints.

use std::{
    cell::Cell,
    collections::hash_map::Entry,
    fmt::Write,
    io::{self, Cursor, Read},
    path::{Component, Path},
};

use rustc_hash::FxHashMap;
use tiled::{PropertyValue, TileLayer};

use super::layer_data::tile_numbers;
use crate::{Error, File, Files, Layer, Name, Result, Role, Sheet, Tiles, fail};

/// The bits of a tile's number that flip and turn it.
const FLIPS: u32 = 0xf000_0000;
/// The most tiles in all the layers of all a game's maps.
pub(super) const MAX_TILES: i64 = 1 << 26;
/// The most tiles in one map's tilesets.
const MAX_PARTS: u64 = 1 << 18;

/// Parses a Tiled map, and checks that every tile layer is whole. `open` finds its external tilesets by
/// their paths relative to the map.
pub fn load_tmx(file: &File, open: impl Fn(&Path) -> Option<File>) -> Result<tiled::Map> {
    load_within(file, open, MAX_TILES)
}

/// A map's text with every layer as CSV, a row to a line.
pub fn csv_text(file: &File) -> Result<String> {
    checked_text(file, MAX_TILES, true, &Cell::new(MAX_PARTS))
}

fn load_within(file: &File, open: impl Fn(&Path) -> Option<File>, max_tiles: i64) -> Result<tiled::Map> {
    const MAP: &str = "map.tmx";
    let parts_left = Cell::new(MAX_PARTS);
    let text = checked_text(file, max_tiles, false, &parts_left)?;
    let reached = Cell::new(0);
    let reader = |path: &Path| -> io::Result<Box<dyn Read>> {
        if path == Path::new(MAP) {
            return Ok(Box::new(Watched { text: text.as_bytes(), reached: &reached }));
        }
        let tileset = open(path).ok_or_else(|| io::Error::other("it is not inside the mod"))?;
        let checked = tileset.xml().and_then(|text| {
            check_parts(&tileset.parse_xml(&text)?, &tileset, &parts_left)?;
            Ok(text)
        });
        Ok(Box::new(Cursor::new(checked.map_err(io::Error::other)?)))
    };
    let loaded = tiled::Loader::with_reader(reader).load_tmx_map(MAP);
    loaded.map_err(|error| Error::new(error).at(file.line_at(&text, reached.get().saturating_sub(1))))
}

/// The `tiled` crate makes as many tiles as a tileset claims, and follows templates in circles.
fn check_parts(xml: &roxmltree::Document, file: &File, left: &Cell<u64>) -> Result<()> {
    for node in xml.descendants() {
        let count = node.attribute("tilecount").and_then(|count| count.parse().ok()).unwrap_or(0);
        let cause = match left.get().checked_sub(count) {
            _ if node.has_attribute("template") => "a map cannot use Tiled's object templates".into(),
            None => format!("a map's tilesets may have {MAX_PARTS} tiles in all"),
            Some(rest) => {
                left.set(rest);
                continue;
            }
        };
        return Err(Error::new(cause).at(file.line_at(xml.input_text(), node.range().start)));
    }
    Ok(())
}

/// Notes how far the parser has read, since the `tiled` crate gives no line for a fault.
struct Watched<'a> {
    text: &'a [u8],
    reached: &'a Cell<usize>,
}

impl Read for Watched<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.text.read(into).inspect(|count| self.reached.update(|reached| reached + count))
    }
}

/// The text with every layer as CSV, which takes up the lines that it did unless it is put `in_rows`. It is checked
/// because the `tiled` crate panics on a layer with too few tiles, and sets no limit on a map's size.
fn checked_text(file: &File, max_tiles: i64, in_rows: bool, parts_left: &Cell<u64>) -> Result<String> {
    let text = &file.xml()?;
    let xml = file.parse_xml(text)?;
    check_parts(&xml, file, parts_left)?;
    let map = xml.root_element();
    let fault = |offset: usize, error: Error| error.at(file.line_at(text, offset));
    let number = |node: roxmltree::Node, name: &str| {
        let found = node.attribute(name).and_then(|value| value.parse::<i64>().ok());
        found.ok_or_else(|| {
            fault(node.range().start, Error::new(format!("<{}> needs a whole `{name}`", node.tag_name().name())))
        })
    };
    let (columns, rows) = (number(map, "width")?, number(map, "height")?);
    Layer::check_size(columns, rows).map_err(|error| fault(map.range().start, error))?;
    if map.attribute("infinite") == Some("1") {
        return Err(fault(
            map.range().start,
            Error::new("the map must have a fixed size; clear Infinite in its properties"),
        ));
    }
    let tilesets = map.children().filter(|node| node.has_tag_name("tileset"));
    let first_tile = tilesets.filter_map(|set| number(set, "firstgid").ok()).min().unwrap_or(i64::MAX);
    let layers = Vec::from_iter(map.descendants().filter(|node| node.has_tag_name("layer")));
    if columns * rows * layers.len().max(1) as i64 > max_tiles {
        let cause = format!("a game's maps may have {MAX_TILES} tiles in all their layers together");
        return Err(fault(map.range().start, Error::new(cause)));
    }
    let is_tile = |gid: u32| gid & !FLIPS == 0 || i64::from(gid & !FLIPS) >= first_tile;
    let blank_lines = |node: roxmltree::Node| "\n".repeat(text[node.range()].matches('\n').count());
    // The game reads no image, and the `tiled` crate refuses one that is embedded.
    let embedded =
        map.descendants().filter(|node| !in_rows && node.has_tag_name("image") && !node.has_attribute("source"));
    let mut splices = Vec::from_iter(embedded.map(|image| (image.range(), blank_lines(image))));
    for layer in layers {
        let (name, start) = (layer.attribute("name").unwrap_or_default(), layer.range().start);
        let about = |offset, cause: String| fault(offset, Error::new(format!("the layer `{name}` {cause}")));
        if (number(layer, "width")?, number(layer, "height")?) != (columns, rows) {
            return Err(about(start, format!("must be {columns} × {rows}, like the map")));
        }
        let mut all_data = layer.descendants().filter(|node| node.has_tag_name("data"));
        let data = all_data.next().ok_or_else(|| about(start, "has no <data>".into()))?;
        all_data.next().map_or(Ok(()), |more| Err(about(more.range().start, "has <data> twice".into())))?;
        let mut count = 0;
        if data.attribute("encoding") == Some("csv") {
            let csv = data.first_child().map_or(start..start, |csv| csv.range());
            let mut offset = csv.start;
            for tile in text[csv].split(',') {
                if !tile.trim().parse().is_ok_and(is_tile) {
                    let start = offset + tile.len() - tile.trim_start().len();
                    return Err(about(start, format!("has {:?} where a tile's number belongs", tile.trim())));
                }
                (offset, count) = (offset + tile.len() + 1, count + 1);
            }
        } else {
            let numbers = tile_numbers(data, (columns * rows) as usize);
            let numbers = numbers.map_err(|error| about(data.range().start, format!("cannot be read: {error}")))?;
            if let Some(gid) = numbers.iter().find(|&&gid| !is_tile(gid)) {
                return Err(about(start, format!("has the tile {gid}, which is in no tileset")));
            }
            let mut converted = String::from(r#"<data encoding="csv">"#);
            for gid in numbers {
                _ = write!(converted, "{}{gid},", if in_rows && count % columns == 0 { "\n" } else { "" });
                count += 1;
            }
            converted.pop();
            splices
                .push((data.range(), converted + &if in_rows { "\n".into() } else { blank_lines(data) } + "</data>"));
        }
        if count != columns * rows {
            return Err(about(start, format!("has {count} tiles, but {columns} × {rows} needs {}", columns * rows)));
        }
    }
    splices.sort_by_key(|(range, _)| range.start);
    let (mut spliced, mut copied) = (String::new(), 0);
    for (range, with) in splices {
        if let Some(before) = text.get(copied..range.start) {
            spliced.extend([before, &with]);
            copied = range.end;
        }
    }
    Ok(spliced + &text[copied..])
}

impl Tiles {
    /// Reads `file` as the map of `layer`. Its external tilesets are among `files`.
    pub(super) fn read(files: &Files, layer: &str, file: &File, max_tiles: i64) -> Result<Self> {
        Self::of(&load_within(file, tilesets_among(files, layer), max_tiles)?, file)
    }

    /// The file as the `tiled` crate has it.
    pub fn load_tmx(files: &Files, layer: &str, file: &File) -> Result<tiled::Map> {
        load_tmx(file, tilesets_among(files, layer))
    }

    pub fn of(map: &tiled::Map, file: &File) -> Result<Self> {
        let wrong = |name: &str, kind: &str| {
            let cause = format!("the map's `{name}` property must be {kind}");
            Err(Error::new(cause).at(file.locate_text(&format!(r#"name="{name}""#))))
        };
        let mut read = Self { columns: map.width as i32, rows: map.height as i32, ..Self::default() };
        match map.properties.get("height") {
            None => {}
            Some(PropertyValue::IntValue(height)) => read.height = *height,
            Some(_) => return wrong("height", "an int"),
        }
        match map.properties.get("overlay") {
            None => {}
            Some(PropertyValue::BoolValue(is_overlay)) => read.is_overlay = *is_overlay,
            Some(_) => return wrong("overlay", "a bool"),
        }
        for layer in map.layers().filter(|layer| !matches!(layer.layer_type(), tiled::LayerType::Image(_))) {
            read.add_sheet(&layer)
                .map_err(|error| error.at(file.locate_text(&format!(r#"name="{}" width"#, layer.name))))?;
        }
        Ok(read)
    }

    fn add_sheet(&mut self, layer: &tiled::Layer) -> Result<()> {
        let Some(TileLayer::Finite(tiles)) = layer.as_tile_layer() else {
            fail!("the layer `{}` must be a tile layer", layer.name)
        };
        let role = Role::named(&layer.name.split(' ').next().unwrap_or_default().to_lowercase())?;
        let (mut numbers, mut rows) = (FxHashMap::default(), Vec::new());
        for y in 0..self.rows {
            let mut row = vec![0; self.columns as usize];
            for (x, tile) in (0..self.columns).filter_map(|x| Some((x, tiles.get_tile(x, y)?))) {
                row[x as usize] = match numbers.entry((tile.tileset_index(), tile.id())) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(number) => {
                        let class = tile.get_tile().and_then(|tile| tile.user_type.clone());
                        let Some(class) = class.filter(|class| !class.is_empty()) else {
                            let (name, id, set) = (&layer.name, tile.id(), &tile.get_tileset().name);
                            fail!("the layer `{name}` has at {x},{y} tile {id} of `{set}`, which has no class")
                        };
                        *number.insert(self.tile_of(&class))
                    }
                };
            }
            rows.push(row.into());
        }
        self.sheets.push(Sheet { name: self.free_sheet_name(&layer.name), role, rows });
        Ok(())
    }

    /// `wanted`, with a number after it if a sheet has that name.
    pub fn free_sheet_name(&self, wanted: &str) -> Name {
        let mut names = [wanted.into()].into_iter().chain((2..).map(|number| format!("{wanted} {number}").into()));
        names.find(|name| self.sheets.iter().all(|sheet| sheet.name != *name)).expect("the numbers do not run out")
    }
}

fn tilesets_among(files: &Files, layer: &str) -> impl Fn(&Path) -> Option<File> {
    let folder = Path::new("maps").join(layer).with_file_name("");
    move |path| files.get(&within_mod(&folder.join(path))?).cloned()
}

/// The path with `..` taken out, unless it leaves the mod.
fn within_mod(path: &Path) -> Option<String> {
    let mut parts = Vec::new();
    for component in path.components() {
        match component {
            Component::Normal(part) => parts.push(part.to_str()?),
            Component::ParentDir => drop(parts.pop()?),
            Component::CurDir => {}
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(parts.join("/"))
}
