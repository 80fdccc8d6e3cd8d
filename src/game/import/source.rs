//! All of a scenario's tables and its map, and the look-ups between them.

use std::{collections::HashMap, path::Path};

use gloaming_engine::{Error, File, Origin, Result, Value, load_tmx};

use super::table::{self, Row};

const TABLES: [&str; 14] = [
    "areainfo",
    "characters",
    "genderinfo",
    "missions",
    "objects",
    "raceinfo",
    "regiments",
    "routenodes",
    "strings",
    "strongholds",
    "terraininfo",
    "unitinfo",
    "victories",
    "waypoints",
];

/// A spreadsheet with a decimal comma saves `40,10` as `40,1`. Of this many real places, some end in 0 or hold a space.
fn refuse_rounded_places(rows: &[Row]) -> Result<()> {
    let places =
        Vec::from_iter(rows.iter().filter_map(|row| row.text("Location").ok().filter(|text| text.contains(','))));
    if places.len() < 80 || places.iter().any(|text| text.ends_with('0') || text.contains(", ")) {
        return Ok(());
    }
    let cause = "no place ends in 0, so a spreadsheet seems to have saved 40,10 as 40,1; open this column as text, \
                 or if the places are right, write one with a space, as in 40, 1";
    Err(rows[0].fault("Location", Error::new(cause)))
}

pub struct Source {
    tables: HashMap<&'static str, Vec<Row>>,
    /// Each row by its id.
    rows: HashMap<String, (&'static str, usize)>,
    variables: Vec<Row>,
    pub map: tiled::Map,
    pub map_file: File,
}

impl Source {
    pub fn read(dir: &Path) -> Result<Self> {
        let failed = |cause: &dyn std::fmt::Display| Error::new(cause).at(Origin::file(dir.display()));
        let paths = dir
            .read_dir()
            .map_err(|error| failed(&error))?
            .flatten()
            .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        let maps: Vec<_> = paths
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("tmx")))
            .collect();
        let [map_path] = &maps[..] else {
            return Err(failed(&format!("expected one .tmx map beside the tables, found {}", maps.len())));
        };
        let map_file = File::on_disk(map_path);
        let map = load_tmx(&map_file, |_| None)?;
        let mut source = Self {
            tables: HashMap::new(),
            rows: HashMap::new(),
            variables: table::read(dir, "variables")?,
            map,
            map_file,
        };
        for name in TABLES {
            let rows = table::read(dir, name)?;
            for (index, row) in rows.iter().enumerate() {
                if source.rows.insert(row.id()?, (name, index)).is_some() {
                    return Err(
                        row.fault("Symbol", Error::new(format_args!("`{}` is used twice", row.text("Symbol")?)))
                    );
                }
            }
            refuse_rounded_places(&rows)?;
            source.tables.insert(name, rows);
        }
        source.refuse_other_rules()?;
        Ok(source)
    }

    /// Importing these without their rules would make a game that looks right and plays wrong.
    fn refuse_other_rules(&self) -> Result<()> {
        for row in self.table("characters") {
            if row.flag("AI")? {
                return Err(row.fault(
                    "Flags",
                    Error::new("computer-led lords, as in Doomdark's Revenge, cannot be imported yet"),
                ));
            }
        }
        if self.tiles("Tunnels").is_ok_and(|tiles| tiles.iter().any(Option::is_some)) {
            return Err(Error::new("a map with tunnels cannot be imported yet")
                .at(self.map_file.locate_text(r#"name="Tunnels""#)));
        }
        Ok(())
    }

    pub fn table(&self, name: &str) -> &[Row] {
        &self.tables[name]
    }

    pub fn row(&self, symbol: &str) -> Option<&Row> {
        self.rows.get(&symbol.to_lowercase()).map(|(table, index)| &self.tables[table][*index])
    }

    pub fn numbered(&self, table: &str, id: i64) -> Option<&Row> {
        self.table(table).iter().find(|row| row.int("Id").is_ok_and(|other| other == id))
    }

    /// The rows that a cell names, joined by `|` or `,`.
    pub fn referred(&self, row: &Row, column: &str) -> Result<Vec<&Row>> {
        let symbols = row.text(column)?.split(['|', ',']).map(str::trim).filter(|symbol| !symbol.is_empty());
        let unknown =
            |symbol| row.fault(column, Error::unknown("symbol", symbol, self.rows.keys().map(|id| id.to_uppercase())));
        symbols.map(|symbol| self.row(symbol).ok_or_else(|| unknown(symbol))).collect()
    }

    pub fn references(&self, row: &Row, column: &str) -> Result<Vec<String>> {
        self.referred(row, column)?.into_iter().map(Row::id).collect()
    }

    pub fn reference(&self, row: &Row, column: &str) -> Result<Option<String>> {
        Ok(self.references(row, column)?.into_iter().next())
    }

    /// The id of a row that the rules know by its symbol, if the scenario has it.
    pub fn known(&self, symbol: &str) -> Option<String> {
        self.row(symbol).map(|_| symbol.to_lowercase())
    }

    /// `0,0` is off the map.
    pub fn place(&self, row: &Row) -> Result<Value> {
        let text = row.text("Location")?;
        let coordinate = |text: &str, side: u32| text.trim().parse::<u32>().ok().filter(|&number| number < side);
        match text.split_once(',').and_then(|(x, y)| coordinate(x, self.map.width).zip(coordinate(y, self.map.height)))
        {
            Some((0, 0)) => Ok(Value::Nil),
            Some((x, y)) => Ok(vec![x, y].into()),
            None if text.trim().parse::<u32>().is_ok() => Err(row.fault(
                "Location",
                Error::new(format!(
                    "expected x,y, found {text:?}; if a spreadsheet took these for decimals, it has spoilt others too"
                )),
            )),
            None => Err(row.fault(
                "Location",
                Value::from(text).is_not(format_args!("x,y on the {} × {} map", self.map.width, self.map.height)),
            )),
        }
    }

    fn variable(&self, name: &str) -> Option<&Row> {
        self.variables.iter().find(|row| row.text("Symbol").is_ok_and(|symbol| symbol.eq_ignore_ascii_case(name)))
    }

    /// Nil if the variable is absent, which leaves the rule's standard value.
    pub fn number(&self, name: &str) -> Result<Value> {
        Ok(self.variable(name).map(|row| row.int("Value")).transpose()?.into())
    }

    pub fn listed(&self, name: &str) -> Result<Vec<&Row>> {
        self.variable(name).map_or(Ok(Vec::new()), |row| self.referred(row, "Value"))
    }

    /// A map layer's tiles, row by row, each counted from 0 within its tileset.
    pub fn tiles(&self, name: &str) -> Result<Vec<Option<u32>>> {
        let layer = self.map.layers().find(|layer| layer.name == name).and_then(|layer| layer.as_tile_layer());
        let layer = layer
            .ok_or_else(|| Error::new(format_args!("the map has no tile layer `{name}`")).at(self.map_file.origin()))?;
        let cells = (0..self.map.height as i32).flat_map(|y| (0..self.map.width as i32).map(move |x| (x, y)));
        Ok(cells.map(|(x, y)| layer.get_tile(x, y).map(|tile| tile.id())).collect())
    }

    /// Turns TME's template into Gloaming's: line breaks go, and each token that has an equal becomes it.
    pub fn prose(&self, row: &Row, column: &str, tokens: &[(&str, &str)]) -> Result<String> {
        let (mut prose, mut rest, mut capital) = (String::new(), row.raw(column)?, false);
        while let Some((before, (token, after))) =
            rest.split_once('{').and_then(|(before, after)| Some((before, after.split_once('}')?)))
        {
            let token = token.to_lowercase();
            let word = match token.as_str() {
                "lf" | "crlf" | "cr" => " ",
                "case:first" | "case:lower" => "",
                "char:name" | "char:longname" => "{name}",
                "char:gender:heshe" if capital => "{He}",
                "char:gender:heshe" => "{he}",
                "char:gender:hisher" if capital => "{His}",
                "char:gender:hisher" => "{his}",
                "char:gender:himher" => "{him}",
                _ => match tokens.iter().find(|(other, _)| *other == token) {
                    Some((_, word)) => word,
                    None => {
                        return Err(row
                            .fault(column, Error::new(format_args!("the token {{{token}}} cannot be imported here"))));
                    }
                },
            };
            prose.extend([before, word]);
            (rest, capital) = (after, token == "case:first");
        }
        Ok((prose + rest).split_whitespace().collect::<Vec<_>>().join(" "))
    }
}
