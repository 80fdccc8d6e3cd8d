//! Terrain, areas and the map.

use gloaming_editor::format::{MapText, SWATCHES, colour_by_name, swatches};
use gloaming_engine::{Error, Result, Role, Tiles, record};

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

/// One tile layer, each cell with the class that it is painted.
type Painted = (Role, Vec<Option<String>>);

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
        (Role::Terrain, ids(rows("Terrain", "terraininfo", Some(0))?)?),
        (Role::Area, ids(rows("Area", "areainfo", Some(0))?)?),
        (Role::Flags, source.tiles("Domain")?.iter().map(|tile| tile.map(|_| "domain".into())).collect()),
        (Role::Objects, ids(found)?),
    ];
    write_map(&source.map, &layers, &colours, output)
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

/// Writes a map that opens in Tiled.
fn write_map(map: &tiled::Map, layers: &[Painted], colours: &[(String, [u8; 3])], output: &mut Output) -> Result<()> {
    let mut tiles = Tiles { columns: map.width as i32, rows: map.height as i32, ..Tiles::default() };
    for (role, cells) in layers {
        for (class, index) in cells.iter().zip(0..) {
            let tile = class.as_ref().map_or(0, |class| tiles.tile_of(class));
            tiles.sheet(role.name(), *role).put(index % map.width as i32, index / map.width as i32, tile);
        }
    }
    let colour =
        |class: &str| colours.iter().find(|(id, _)| id == class).map_or_else(|| colour_by_name(class), |given| given.1);
    output.file("maps/surface.tmx", MapText::empty().rewrite(&tiles, &colour)?);
    output.file(&format!("maps/{SWATCHES}"), swatches());
    Ok(())
}
