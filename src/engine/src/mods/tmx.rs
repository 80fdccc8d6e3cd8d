//! Reads one layer of the map from a Tiled file. A tile's class is the value that it paints.

use std::{
    cell::Cell,
    collections::hash_map::Entry,
    io::{self, Cursor, Read},
    path::{Component, Path},
};

use rustc_hash::FxHashMap;
use tiled::{PropertyValue, TileLayer};

use crate::{Error, File, Files, Layer, Name, Origin, Result, Value, World, declare::Unchecked, fail, record};

/// What a tile layer can paint. Its name is one of these, perhaps with more words after a space.
const ROLES: [&str; 6] = ["terrain", "area", "climate", "variant", "flags", "objects"];

/// Parses a Tiled map, and checks that every tile layer is whole. `open` finds its external tilesets by
/// their paths relative to the map.
pub fn load_tmx(file: &File, open: impl Fn(&Path) -> Option<File>) -> Result<tiled::Map> {
    const MAP: &str = "map.tmx";
    let text = file.text()?;
    check_sizes(file, &text)?;
    let reached = Cell::new(0);
    let reader = |path: &Path| -> io::Result<Box<dyn Read>> {
        if path == Path::new(MAP) {
            return Ok(Box::new(Watched { text: text.as_bytes(), reached: &reached }));
        }
        Ok(Box::new(Cursor::new(open(path).ok_or(io::ErrorKind::NotFound)?.text().map_err(io::Error::other)?)))
    };
    let loaded = tiled::Loader::with_reader(reader).load_tmx_map(MAP);
    loaded.map_err(|error| Error::new(error).at(file.line_at(&text, reached.get().saturating_sub(1))))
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

/// The `tiled` crate panics on a layer with too few tiles, and sets no limit on a map's size.
fn check_sizes(file: &File, text: &str) -> Result<()> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml = roxmltree::Document::parse_with_options(text, options).map_err(|error| {
        let unfinished = matches!(error, roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream);
        let origin = if unfinished {
            file.line_at(text, text.trim_end().len())
        } else {
            Origin::new(&file.shown, error.pos().row as usize)
        };
        Error::new(error).at(origin)
    })?;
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
    for layer in map.descendants().filter(|node| node.has_tag_name("layer")) {
        let (name, start) = (layer.attribute("name").unwrap_or_default(), layer.range().start);
        let about = |offset, cause: String| fault(offset, Error::new(format!("the layer `{name}` {cause}")));
        if (number(layer, "width")?, number(layer, "height")?) != (columns, rows) {
            return Err(about(start, format!("must be {columns} × {rows}, like the map")));
        }
        let data = layer.children().find(|node| node.has_tag_name("data"));
        let Some(csv) =
            data.filter(|data| data.attribute("encoding") == Some("csv")).and_then(|data| data.first_child())
        else {
            return Err(about(
                start,
                "must hold tiles as CSV; choose that Tile Layer Format in the map's properties".into(),
            ));
        };
        let (mut offset, mut count) = (csv.range().start, 0);
        for tile in text[csv.range()].split(',') {
            if !tile.trim().parse::<u32>().is_ok_and(|gid| gid == 0 || i64::from(gid) >= first_tile) {
                let start = offset + tile.len() - tile.trim_start().len();
                return Err(about(start, format!("has {:?} where a tile's number belongs", tile.trim())));
            }
            (offset, count) = (offset + tile.len() + 1, count + 1);
        }
        if count != columns * rows {
            return Err(about(start, format!("has {count} tiles, but {columns} × {rows} needs {}", columns * rows)));
        }
    }
    Ok(())
}

/// One tile layer: for each cell, 0 or 1 + an index into `MapFile::classes`.
struct Painted {
    role: &'static str,
    tiles: Vec<u32>,
}

pub(super) struct MapFile<'a> {
    file: &'a File,
    layer: Layer,
    classes: Vec<Name>,
    painted: Vec<Painted>,
}

impl<'a> MapFile<'a> {
    pub fn read(files: &Files, name: &Name, file: &'a File) -> Result<Self> {
        let map = load_tmx(file, |path| {
            files.get(&within_mod(&Path::new("maps").join(name.as_str()).with_file_name("").join(path))?).cloned()
        })?;
        let height = match map.properties.get("height") {
            None => 0,
            Some(PropertyValue::IntValue(height)) => *height,
            Some(_) => {
                return Err(
                    Error::new("the map's `height` property must be an int").at(file.locate_text(r#"name="height""#))
                );
            }
        };
        let layer =
            Layer { name: name.clone(), columns: map.width as i32, rows: map.height as i32, height, cells: Vec::new() };
        let mut read = Self { file, layer, classes: Vec::new(), painted: Vec::new() };
        for layer in map.layers().filter(|layer| !matches!(layer.layer_type(), tiled::LayerType::Image(_))) {
            let painted = read
                .paint(&layer)
                .map_err(|error| error.at(file.locate_text(&format!(r#"name="{}" width"#, layer.name))))?;
            read.painted.push(painted);
        }
        Ok(read)
    }

    fn paint(&mut self, layer: &tiled::Layer) -> Result<Painted> {
        let Some(TileLayer::Finite(tiles)) = layer.as_tile_layer() else {
            fail!("the layer `{}` must be a tile layer", layer.name)
        };
        let word = layer.name.split(' ').next().unwrap_or_default().to_lowercase();
        let role = ROLES
            .into_iter()
            .find(|role| *role == word)
            .ok_or_else(|| Error::unknown("kind of layer", &word, ROLES))?;
        let (mut numbers, mut painted) = (FxHashMap::default(), Painted { role, tiles: Vec::new() });
        for (x, y) in cells(&self.layer) {
            let Some(tile) = tiles.get_tile(x, y) else {
                painted.tiles.push(0);
                continue;
            };
            let key = (tile.tileset_index(), tile.id());
            if let Entry::Vacant(number) = numbers.entry(key) {
                let Some(class) =
                    tile.get_tile().and_then(|tile| tile.user_type.clone()).filter(|class| !class.is_empty())
                else {
                    fail!(
                        "the layer `{}` has at {x},{y} tile {} of `{}`, which has no class",
                        layer.name,
                        tile.id(),
                        tile.get_tileset().name
                    )
                };
                self.classes.push(class.into());
                number.insert(self.classes.len() as u32);
            }
            painted.tiles.push(numbers[&key]);
        }
        Ok(painted)
    }

    fn class(&self, tile: u32) -> Option<&Name> {
        self.classes.get((tile as usize).checked_sub(1)?)
    }

    pub fn locate_class(&self, class: &str) -> Origin {
        self.file.locate_text(&format!(r#"="{class}""#))
    }

    /// The templates that the `objects` layers place, and where.
    pub fn objects(&self) -> impl Iterator<Item = (&str, i32, i32)> {
        let layers = self.painted.iter().filter(|painted| painted.role == "objects");
        layers
            .flat_map(|painted| painted.tiles.iter().zip(cells(&self.layer)))
            .filter_map(|(&tile, (x, y))| Some((self.class(tile)?.as_str(), x, y)))
    }

    /// Adds the layer to the map. The objects that its cells name must have their ids already.
    pub fn install(&self, world: &mut World) -> Result<()> {
        let layers: Vec<_> = self.painted.iter().filter(|painted| painted.role != "objects").collect();
        let (mut kinds, mut numbers, mut tiles) = (FxHashMap::<Vec<u32>, u32>::default(), Vec::new(), Vec::new());
        for index in 0..(self.layer.columns * self.layer.rows) as usize {
            tiles.clear();
            tiles.extend(layers.iter().map(|painted| painted.tiles[index]));
            if !kinds.contains_key(&tiles) {
                let cell = self.cell(world, layers.iter().map(|painted| painted.role).zip(tiles.iter().copied()))?;
                kinds.insert(tiles.clone(), world.map_mut().number_kind(cell));
            }
            numbers.push(kinds[&tiles]);
        }
        world.map_mut().put_layer(Layer { name: self.layer.name.clone(), cells: numbers, ..self.layer });
        Ok(())
    }

    fn cell(&self, world: &World, tiles: impl Iterator<Item = (&'static str, u32)>) -> Result<Value> {
        let (field, names) = (&world.map().field, Unchecked(world));
        let mut cell = field.initial(&names)?;
        for (role, class) in tiles.filter_map(|(role, tile)| Some((role, self.class(tile)?))) {
            let value = match role {
                "flags" => Value::list(
                    cell.entry("flags").as_items().unwrap_or_default().iter().cloned().chain([class.clone().into()]),
                ),
                "variant" => class.parse().map_or_else(|_| class.clone().into(), Value::Int),
                _ => class.clone().into(),
            };
            cell = field
                .coerce_over(record! { role => value }, &cell, &names)
                .map_err(|error| error.at(self.locate_class(class)))?;
        }
        Ok(cell)
    }
}

fn cells(layer: &Layer) -> impl Iterator<Item = (i32, i32)> + use<> {
    let columns = layer.columns;
    (0..layer.rows).flat_map(move |y| (0..columns).map(move |x| (x, y)))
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
