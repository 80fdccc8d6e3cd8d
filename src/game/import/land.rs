//! Terrain, areas and the map.

use std::{fmt::Write, io::Cursor};

use gloaming_engine::{Error, Result, record};
use image::{Rgb, RgbImage};
use indexmap::IndexSet;

use super::{Output, Source, table::Row, things};

/// By terrain Id: the patch that draws it, and its colour in Tiled.
const LOOKS: [(&str, [u8; 3]); 15] = [
    ("plains", [236, 238, 244]),
    ("citadel", [170, 40, 40]),
    ("forest", [46, 94, 70]),
    ("henge", [150, 110, 190]),
    ("tower", [240, 170, 40]),
    ("village", [200, 150, 100]),
    ("downs", [190, 204, 170]),
    ("keep", [220, 100, 80]),
    ("snowhall", [170, 220, 220]),
    ("lake", [70, 120, 210]),
    ("waste", [150, 190, 230]),
    ("ruin", [130, 110, 90]),
    ("lith", [110, 90, 140]),
    ("cavern", [40, 36, 44]),
    ("mountains", [112, 116, 132]),
];
const TILE: u32 = 16;
const TILESET_COLUMNS: u32 = 8;

/// One tile layer, each cell with the class that it is painted.
struct Painted {
    name: &'static str,
    cells: Vec<Option<String>>,
}

pub fn convert(source: &Source, output: &mut Output) -> Result<()> {
    let mut colours = Vec::new();
    for row in source.table("terraininfo") {
        if let Some((look, colour)) = usize::try_from(row.int("Id")?).ok().and_then(|id| LOOKS.get(id)) {
            output.object("terrain", row.id()?, terrain(source, row, look)?);
            colours.push((row.id()?, *colour));
        }
    }
    for row in source.table("areainfo") {
        let article = Some(row.text("Prefix")?).filter(|prefix| !prefix.is_empty());
        let logics = record! { "area_info" => record! { "article" => article } };
        // Area 0 is the waste, whose row is named "none".
        let name = if row.int("Id")? == 0 { "the Wastes" } else { row.text("Name")? };
        output.object("areas", row.id()?, record! { "name" => name, "logics" => logics });
    }
    // A tile counts from 0 and an Id from 1; with no tile, terrain and area have Id 0.
    let rows = |layer: &str, table: &str, blank: Option<i64>| {
        let row = |(tile, index): (Option<u32>, u32)| {
            let Some(id) = tile.map(|tile| i64::from(tile) + 1).or(blank) else { return Ok(None) };
            let unknown = || {
                let (x, y) = (index % source.map.width, index / source.map.width);
                let cause =
                    format!("the layer `{layer}` has Id {id} at {x},{y}, which is not one that {table}.tsv can give");
                Error::new(cause).at(source.map_file.locate_text(&format!(r#"name="{layer}""#)))
            };
            source
                .numbered(table, id)
                .filter(|_| table != "terraininfo" || id < LOOKS.len() as i64)
                .map(Some)
                .ok_or_else(unknown)
        };
        source.tiles(layer)?.into_iter().zip(0..).map(row).collect::<Result<Vec<_>>>()
    };
    let ids = |rows: Vec<Option<&Row>>| rows.into_iter().map(|row| row.map(Row::id).transpose()).collect::<Result<_>>();
    let mut found = rows("Things", "objects", None)?;
    things::place_unique(source, &mut found, output)?;
    let layers = [
        Painted { name: "terrain", cells: ids(rows("Terrain", "terraininfo", Some(0))?)? },
        Painted { name: "area", cells: ids(rows("Area", "areainfo", Some(0))?)? },
        Painted {
            name: "flags",
            cells: source.tiles("Domain")?.iter().map(|tile| tile.map(|_| "domain".into())).collect(),
        },
        Painted { name: "objects", cells: ids(found)? },
    ];
    write_map(source.map.width, source.map.height, &layers, &colours, output);
    Ok(())
}

fn terrain(source: &Source, row: &Row, look: &str) -> Result<gloaming_engine::Value> {
    let plural = row.flag("PLURAL")?;
    let tokens = [
        ("str:5", "the {terrain} of {area}"),
        ("area:name", "{bare}"),
        ("area:text", "{area}"),
        ("terrain:plural", "{terrain}"),
    ];
    let info = record! {
        "preposition" => row.text("Preposition")?,
        "plural" => plural,
        "pattern" => source.prose(row, "Description", &tokens)?,
        "blocked" => row.flag("BLOCK")?,
        "cost" => row.int("MovementCost")?,
        "rough" => matches!(look, "forest" | "mountains"),
        "steep" => look == "mountains",
        "defence" => row.int("Success")?,
        "visibility" => row.int("Visibility")?,
        "obstruction" => row.int("Obstruction")?,
        "open" => row.flag("ARMY")?,
        "landmark" => row.flag("INTERESTING")?,
        "charted" => matches!(look, "citadel" | "keep" | "tower"),
    };
    let name = format!("{}{}", row.text("Name")?, if plural { "s" } else { "" });
    Ok(record! { "name" => name, "look" => look, "logics" => record! { "terrain_info" => info } })
}

/// Writes a map that opens in Tiled, with a tileset of plain swatches for each layer.
fn write_map(columns: u32, rows: u32, layers: &[Painted], colours: &[(String, [u8; 3])], output: &mut Output) {
    let (mut tilesets, mut tiles, mut first) = (String::new(), String::new(), 1);
    for (Painted { name, cells }, id) in layers.iter().zip(1..) {
        let classes: IndexSet<&String> = cells.iter().flatten().collect();
        let swatches = swatches(&classes, colours);
        let (width, height, count) = (swatches.width(), swatches.height(), swatches.len() as u32 / 3 / TILE / TILE);
        let mut png = Cursor::new(Vec::new());
        swatches.write_to(&mut png, image::ImageFormat::Png).expect("memory takes any write");
        output.file(&format!("maps/{name}.png"), png.into_inner());

        let sizes =
            format!(r#"tilewidth="{TILE}" tileheight="{TILE}" tilecount="{count}" columns="{TILESET_COLUMNS}""#);
        let _ = writeln!(tilesets, r#" <tileset firstgid="{first}" name="{name}" {sizes}>"#);
        let _ = writeln!(tilesets, r#"  <image source="{name}.png" width="{width}" height="{height}"/>"#);
        for (index, class) in classes.iter().enumerate() {
            let _ = writeln!(tilesets, r#"  <tile id="{index}" type="{class}"/>"#);
        }
        tilesets.push_str(" </tileset>\n");

        let number = |cell: &Option<String>| {
            cell.as_ref().and_then(|class| classes.get_index_of(class)).map_or(0, |index| first + index as u32)
        };
        let lines = cells
            .chunks(columns as usize)
            .map(|row| Vec::from_iter(row.iter().map(|cell| number(cell).to_string())).join(","));
        let hidden = if id > 1 { r#" visible="0""# } else { "" };
        let _ = writeln!(tiles, r#" <layer id="{id}" name="{name}" width="{columns}" height="{rows}"{hidden}>"#);
        let _ = writeln!(tiles, "  <data encoding=\"csv\">\n{}\n</data>\n </layer>", Vec::from_iter(lines).join(",\n"));
        first += count;
    }
    let sizes = format!(r#"width="{columns}" height="{rows}" tilewidth="{TILE}" tileheight="{TILE}""#);
    let head =
        format!(r#"<map version="1.10" orientation="orthogonal" renderorder="right-down" {sizes} infinite="0">"#);
    output.file(
        "maps/surface.tmx",
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{head}\n{tilesets}{tiles}</map>\n"),
    );
}

fn swatches(classes: &IndexSet<&String>, colours: &[(String, [u8; 3])]) -> RgbImage {
    let rows = (classes.len() as u32).div_ceil(TILESET_COLUMNS).max(1);
    RgbImage::from_fn(TILESET_COLUMNS * TILE, rows * TILE, |x, y| {
        let index = y / TILE * TILESET_COLUMNS + x / TILE;
        let given = classes.get_index(index as usize).and_then(|class| colours.iter().find(|(id, _)| id == *class));
        // Strides with no common factor keep neighbouring tiles apart in colour.
        Rgb(given.map_or([67, 139, 191].map(|stride| (60 + (index + 1) * stride % 180) as u8), |(_, colour)| *colour))
    })
}
