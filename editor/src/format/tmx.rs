//! Writes tiles into a Tiled map's text, leaving alone all that the game does not read or the edit did not touch.

use std::{collections::HashMap, fmt::Write, io::Cursor, ops::Range};

use gloaming_engine::{Error, File, Files, Name, Result, Sheet, Tiles, csv_text};
use image::{Rgb, RgbImage};
use roxmltree::Node;
use xxhash_rust::xxh3::xxh3_64;

/// The image of the tilesets that hold new classes, beside the map. It has every colour that they may need.
pub const SWATCHES: &str = "swatches.png";
const SWATCH_SIDE: u32 = 16;
const SWATCH_COLUMNS: u32 = 32;
/// Eight levels each of red, green and blue.
const SWATCH_COUNT: u32 = 512;

/// The bits of a tile's number that flip and turn it.
const FLIPS: u32 = 0xf000_0000;

fn swatch(id: u32) -> [u8; 3] {
    [id >> 6, id >> 3, id].map(|level| (level % 8 * 255 / 7) as u8)
}

/// The PNG file of [`SWATCHES`].
pub fn swatches() -> Vec<u8> {
    let [width, height] = [SWATCH_COLUMNS, SWATCH_COUNT / SWATCH_COLUMNS].map(|count| count * SWATCH_SIDE);
    let image =
        RgbImage::from_fn(width, height, |x, y| Rgb(swatch(y / SWATCH_SIDE * SWATCH_COLUMNS + x / SWATCH_SIDE)));
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png).expect("memory takes any write");
    png.into_inner()
}

/// A colour for what has none of its own.
pub fn colour_by_name(name: &str) -> [u8; 3] {
    let [hue, depth, ..] = xxh3_64(name.as_bytes()).to_le_bytes().map(|byte| f32::from(byte) / 255.0);
    egui::ecolor::Hsva::new(hue, 0.55 + 0.35 * depth, 0.8 - 0.35 * depth, 1.0).to_srgb()
}

/// A map as it was read, but with every layer as CSV.
#[derive(PartialEq, Eq)]
pub struct MapText {
    text: String,
    pub tiles: Tiles,
    /// For each tileset, the number of its tiles, and the class of each that has one.
    tilesets: Vec<(u32, Vec<(u32, Name)>)>,
}

type Splices = Vec<(Range<usize>, String)>;

impl MapText {
    /// One with nothing in it.
    pub fn empty() -> Self {
        let sizes = format!(r#"width="0" height="0" tilewidth="{SWATCH_SIDE}" tileheight="{SWATCH_SIDE}""#);
        let map =
            format!(r#"<map version="1.10" orientation="orthogonal" renderorder="right-down" {sizes} infinite="0">"#);
        let text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{map}\n</map>\n");
        Self { text, tiles: Tiles::default(), tilesets: Vec::new() }
    }

    pub fn read(files: &Files, layer: &str, file: &File) -> Result<Self> {
        let map = Tiles::load_tmx(files, layer, file)?;
        let tilesets = map.tilesets().iter().map(|set| {
            let mut classes =
                Vec::from_iter(set.tiles().filter_map(|(id, tile)| Some((id, tile.user_type.as_ref()?.into()))));
            classes.sort();
            (set.tiles().map(|(id, _)| id + 1).fold(set.tilecount, u32::max), classes)
        });
        Ok(Self { text: csv_text(file)?, tiles: Tiles::of(&map, file)?, tilesets: tilesets.collect() })
    }

    /// The text with `tiles`, whose first sheets are this map's. A new class gets the swatch nearest its `colour`.
    pub fn rewrite(&self, tiles: &Tiles, colour: &dyn Fn(&str) -> [u8; 3]) -> Result<String> {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let xml = roxmltree::Document::parse_with_options(&self.text, options).map_err(Error::new)?;
        let (map, mut splices) = (xml.root_element(), Splices::new());
        self.set_properties(map, tiles, &mut splices);
        let gids = self.number_classes(map, tiles, colour, &mut splices);
        let layers = Vec::from_iter(children(map, "layer"));
        for node in layers.iter().chain([&map]) {
            set_attribute(*node, "width", tiles.columns, &mut splices);
            set_attribute(*node, "height", tiles.rows, &mut splices);
        }
        for ((layer, was), now) in layers.iter().zip(&self.tiles.sheets).zip(&tiles.sheets) {
            let csv = children(*layer, "data").find_map(|data| data.first_child()).expect("reading checked it").range();
            splices.push((csv.clone(), self.csv(&self.text[csv], was, now, tiles, &gids)));
        }
        let mut id = map
            .descendants()
            .filter(|node| node.tag_name().name().ends_with("layer"))
            .map(|layer| number(layer, "id"))
            .max();
        for sheet in &tiles.sheets[layers.len()..] {
            let (id, name) = (id.insert(id.unwrap_or(0) + 1), escaped(&sheet.name));
            // In Tiled, a later layer would cover the terrain.
            let hidden = if *id > 1 { r#" visible="0""# } else { "" };
            let head =
                format!(r#"<layer id="{id}" name="{name}" width="{}" height="{}"{hidden}>"#, tiles.columns, tiles.rows);
            let csv = csv_lines(sheet, |_, _, tile, text| _ = write!(text, "{}", gids[tile as usize]));
            splices
                .push((self.before_end(map), format!(" {head}\n  <data encoding=\"csv\">{csv}</data>\n </layer>\n")));
        }
        set_attribute(map, "nextlayerid", number(map, "nextlayerid").max(id.unwrap_or(0) + 1), &mut splices);

        splices.sort_by_key(|(range, _)| range.start);
        let (mut text, mut from) = (String::new(), 0);
        for (range, with) in &splices {
            text.extend([&self.text[from..range.start], with]);
            from = range.end;
        }
        Ok(text + &self.text[from..])
    }

    /// The start of the line that `offset` is on, if only spaces come before it there.
    fn line_start(&self, offset: usize) -> Range<usize> {
        let start = self.text[..offset].trim_end_matches([' ', '\t']).len();
        start..start
    }

    fn before_end(&self, node: Node) -> Range<usize> {
        self.line_start(self.text[..node.range().end].rfind('<').expect("an element has a tag"))
    }

    fn set_properties(&self, map: Node, tiles: &Tiles, splices: &mut Splices) {
        let all = children(map, "properties").find(Node::has_children);
        let mut added = String::new();
        for (name, kind, was, now) in [
            ("height", "int", self.tiles.height.to_string(), tiles.height.to_string()),
            ("overlay", "bool", self.tiles.is_overlay.to_string(), tiles.is_overlay.to_string()),
        ] {
            match all.and_then(|all| all.children().find(|each| each.attribute("name") == Some(name))) {
                _ if was == now => {}
                Some(property) => set_attribute(property, "value", now, splices),
                None => _ = writeln!(added, r#"  <property name="{name}" type="{kind}" value="{now}"/>"#),
            }
        }
        let first =
            map.first_element_child().map_or(self.before_end(map), |first| self.line_start(first.range().start));
        splices.extend((!added.is_empty()).then(|| match all {
            Some(all) => (self.before_end(all), added),
            None => (first, format!(" <properties>\n{added} </properties>\n")),
        }));
    }

    /// What a class is called now, if it has been renamed to something that no tileset has.
    fn new_name<'a>(&self, class: &Name, tiles: &'a Tiles) -> Option<&'a Name> {
        let name = tiles.classes.get(self.tiles.classes.iter().position(|other| other == class)?)?;
        self.tilesets.iter().flat_map(|(_, classes)| classes).all(|(_, other)| other != name).then_some(name)
    }

    /// Each tile's number in the file, once every class in use has one.
    fn number_classes(
        &self,
        map: Node,
        tiles: &Tiles,
        colour: &dyn Fn(&str) -> [u8; 3],
        splices: &mut Splices,
    ) -> Vec<u32> {
        /// A tileset of swatches, with the ids that have no class.
        struct Spare<'a>(Option<Node<'a, 'a>>, u32, Vec<u32>, String);
        let (mut known, mut spares, mut next) = (HashMap::new(), Vec::new(), 1);
        for (node, (count, classes)) in children(map, "tileset").zip(&self.tilesets) {
            let first = number(node, "firstgid");
            for (id, class) in classes {
                let tile = children(node, "tile").find(|tile| number(*tile, "id") == *id);
                let renamed = tile.zip(self.new_name(class, tiles)).map(|(tile, name)| {
                    ["type", "class"]
                        .iter()
                        .for_each(|attribute| set_attribute(tile, attribute, escaped(name), splices));
                    name
                });
                known.entry(renamed.unwrap_or(class)).or_insert(first + id);
            }
            next = next.max(first + count);
            if children(node, "image").any(|image| image.attribute("source") == Some(SWATCHES)) {
                let taken = Vec::from_iter(children(node, "tile").map(|tile| number(tile, "id")));
                spares.push(Spare(
                    Some(node),
                    first,
                    (0..*count).filter(|id| !taken.contains(id)).collect(),
                    String::new(),
                ));
            }
        }
        let mut is_used = vec![false; tiles.classes.len() + 1];
        tiles.sheets.iter().flat_map(Sheet::tiles).for_each(|(.., tile)| is_used[tile as usize] = true);
        let mut gid = |(class, is_used): (&Name, &bool)| {
            if let (gid @ Some(_), _) | (gid, false) = (known.get(class), is_used) {
                return gid.copied().unwrap_or(0);
            }
            if spares.iter().all(|spare| spare.2.is_empty()) {
                spares.push(Spare(None, next, (0..SWATCH_COUNT).collect(), String::new()));
                next += SWATCH_COUNT;
            }
            let Spare(_, first, free, lines) = spares.iter_mut().find(|spare| !spare.2.is_empty()).expect("just made");
            let wanted = colour(class);
            let distance =
                |id| swatch(id).iter().zip(wanted).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
            let id = free.remove((0..free.len()).min_by_key(|&index| distance(free[index])).expect("it is not empty"));
            _ = writeln!(lines, r#"  <tile id="{id}" type="{}"/>"#, escaped(class));
            *first + id
        };
        let gids = [0].into_iter().chain(tiles.classes.iter().zip(&is_used[1..]).map(&mut gid)).collect();
        let first_layer = map.children().find(|node| node.tag_name().name().ends_with("layer"));
        let after_tilesets = first_layer.map_or(self.before_end(map), |layer| self.line_start(layer.range().start));
        splices.extend(spares.into_iter().map(|Spare(node, first, _, lines)| match node {
            Some(node) => (self.before_end(node), lines),
            None => (after_tilesets.clone(), swatch_tileset(first, &lines)),
        }));
        gids
    }

    /// A tile that keeps its class keeps its text, flips and all.
    fn csv(&self, text: &str, was: &Sheet, now: &Sheet, tiles: &Tiles, gids: &[u32]) -> String {
        let (old, tokens) = (&self.tiles, Vec::from_iter(text.split(',')));
        let token = |x: i32, y: i32, tile: u32| {
            let token = (x < old.columns && y < old.rows && was.tile(x, y) == tile)
                .then(|| tokens[(y * old.columns + x) as usize]);
            // A class that was renamed keeps its number only if its tileset could be changed.
            let has_its_number =
                |token: &&str| token.trim().parse().is_ok_and(|gid: u32| gid & !FLIPS == gids[tile as usize]);
            token.filter(|token| old.class(tile) == tiles.class(tile) || has_its_number(token))
        };
        if (old.columns, old.rows) != (tiles.columns, tiles.rows) {
            return csv_lines(now, |x, y, tile, text| match token(x, y, tile) {
                Some(token) => text.push_str(token.trim()),
                None => _ = write!(text, "{}", gids[tile as usize]),
            });
        }
        let mut csv = String::with_capacity(text.len());
        for (index, spaced) in (0..).zip(&tokens) {
            let (x, y) = (index % old.columns, index / old.columns);
            match token(x, y, now.tile(x, y)) {
                Some(same) => csv.push_str(same),
                None => csv += &spaced.replacen(spaced.trim(), &gids[now.tile(x, y) as usize].to_string(), 1),
            }
            csv.push(',');
        }
        csv.pop();
        csv
    }
}

fn swatch_tileset(first: u32, tiles: &str) -> String {
    let (side, columns, count) = (SWATCH_SIDE, SWATCH_COLUMNS, SWATCH_COUNT);
    let sizes = format!(r#"tilewidth="{side}" tileheight="{side}" tilecount="{count}" columns="{columns}""#);
    let image =
        format!(r#"<image source="{SWATCHES}" width="{}" height="{}"/>"#, columns * side, count / columns * side);
    format!(
        " <tileset firstgid=\"{first}\" name=\"swatches\" {sizes} tilerendersize=\"grid\">\n  {image}\n{tiles} </tileset>\n"
    )
}

fn csv_lines(sheet: &Sheet, write: impl Fn(i32, i32, u32, &mut String)) -> String {
    let mut text = String::new();
    for (row, y) in sheet.rows.iter().zip(0..) {
        text.push('\n');
        for (&tile, x) in row.iter().zip(0..) {
            write(x, y, tile, &mut text);
            text.push(',');
        }
    }
    text.pop();
    text + "\n"
}

fn children<'a>(node: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn number(node: Node, attribute: &str) -> u32 {
    node.attribute(attribute).and_then(|value| value.parse().ok()).unwrap_or(0)
}

/// Changes an attribute that is there.
fn set_attribute(node: Node, name: &str, value: impl ToString, splices: &mut Splices) {
    splices.extend(node.attribute_node(name).map(|attribute| (attribute.range_value(), value.to_string())));
}

fn escaped(text: &str) -> String {
    let escape = |c: char| if "&<>\"".contains(c) || c.is_control() { format!("&#{};", c as u32) } else { c.into() };
    text.chars().map(escape).collect()
}
