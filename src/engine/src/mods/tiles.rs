//! A map file's contents: sheets of tiles, where a tile's class is the value that it paints.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Error, Layer, Name, Result, Value, World, declare::Unchecked, record};

/// What a sheet paints. The first word of its name says which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Terrain,
    Area,
    Climate,
    Variant,
    Flags,
    Objects,
}

impl Role {
    pub const ALL: [Self; 6] = [Self::Terrain, Self::Area, Self::Climate, Self::Variant, Self::Flags, Self::Objects];

    pub fn name(self) -> &'static str {
        ["terrain", "area", "climate", "variant", "flags", "objects"][self as usize]
    }

    pub fn named(word: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|role| role.name() == word);
        found.ok_or_else(|| Error::unknown("kind of layer", word, Self::ALL.map(Self::name)))
    }

    /// Whether its classes are the ids of objects.
    pub fn names_objects(self) -> bool {
        matches!(self, Self::Terrain | Self::Area | Self::Objects)
    }
}

/// What Tiled calls a tile layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    /// No two of a map's have the same.
    pub name: Name,
    pub role: Role,
    /// Each tile is 0, or 1 + an index into `Tiles::classes`. Copies share the rows that they leave alone.
    pub rows: Vec<Arc<Vec<u32>>>,
}

impl Sheet {
    pub fn put(&mut self, x: i32, y: i32, tile: u32) {
        let row = &mut self.rows[y as usize];
        if row[x as usize] != tile {
            Arc::make_mut(row)[x as usize] = tile;
        }
    }

    /// 0 off the map.
    pub fn tile(&self, x: i32, y: i32) -> u32 {
        self.rows.get(y as usize).and_then(|row| row.get(x as usize)).copied().unwrap_or(0)
    }

    /// The x, y and tile of each cell that has one.
    pub fn tiles(&self) -> impl Iterator<Item = (i32, i32, u32)> {
        self.rows.iter().zip(0..).flat_map(|(row, y)| {
            row.iter().zip(0..).filter(|(tile, _)| **tile != 0).map(move |(&tile, x)| (x, y, tile))
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tiles {
    pub columns: i32,
    pub rows: i32,
    pub height: i32,
    /// It holds only changes to an earlier mod's map of the same name.
    pub is_overlay: bool,
    pub classes: Vec<Name>,
    pub sheets: Vec<Sheet>,
}

impl Tiles {
    /// In an overlay, the class that takes away the earlier map's tile.
    pub const ERASED: &str = "-";

    pub fn class(&self, tile: u32) -> Option<&Name> {
        self.classes.get((tile as usize).checked_sub(1)?)
    }

    /// The tile of this class, which is added if need be.
    pub fn tile_of(&mut self, class: &str) -> u32 {
        let index = self.classes.iter().position(|other| other == class).unwrap_or_else(|| {
            self.classes.push(class.into());
            self.classes.len() - 1
        });
        index as u32 + 1
    }

    /// The sheet of this name, which is added if need be.
    pub fn sheet(&mut self, name: &str, role: Role) -> &mut Sheet {
        let index = self.sheets.iter().position(|sheet| sheet.name == name).unwrap_or_else(|| {
            let blank = Arc::new(vec![0; self.columns as usize]);
            self.sheets.push(Sheet { name: name.into(), role, rows: vec![blank; self.rows as usize] });
            self.sheets.len() - 1
        });
        &mut self.sheets[index]
    }

    /// Keeps the north-west corner where it is. New cells have no tiles.
    pub fn resize(&mut self, columns: i32, rows: i32) {
        (self.columns, self.rows) = (columns, rows);
        for sheet in &mut self.sheets {
            sheet.rows.resize(rows as usize, Arc::new(vec![0; columns as usize]));
            for row in sheet.rows.iter_mut().filter(|row| row.len() != columns as usize) {
                Arc::make_mut(row).resize(columns as usize, 0);
            }
        }
    }

    /// This map as a later mod's file leaves it.
    pub(super) fn under(mut self, later: &Self) -> Self {
        if !later.is_overlay {
            return later.clone();
        }
        self.resize(later.columns, later.rows);
        self.height = later.height;
        let ours = |class: &Name| if class == Self::ERASED { 0 } else { self.tile_of(class) };
        let renumbered = Vec::from_iter(later.classes.iter().map(ours));
        for changes in &later.sheets {
            let sheet = self.sheet(&changes.name, changes.role);
            changes.tiles().for_each(|(x, y, tile)| sheet.put(x, y, renumbered[tile as usize - 1]));
        }
        self
    }

    /// The templates that it places, and where.
    pub fn objects(&self) -> impl Iterator<Item = (&Name, i32, i32)> {
        let sheets = self.sheets.iter().filter(|sheet| sheet.role == Role::Objects);
        sheets.flat_map(Sheet::tiles).filter_map(|(x, y, tile)| Some((self.class(tile)?, x, y)))
    }

    /// The id of the object that a tile places.
    pub fn object_id(template: &str, x: i32, y: i32, layer: &str) -> Name {
        let off_surface = if layer == "surface" { String::new() } else { format!("_{layer}") };
        format!("{template}_{x}_{y}{off_surface}").into()
    }

    /// Writes these rows into the world's layer, which is made if it is not of this size. The objects that
    /// cells name must have their ids already. Returns the classes that could not be painted.
    pub(super) fn install(
        &self,
        world: &mut World,
        name: &Name,
        rows: impl Iterator<Item = usize>,
    ) -> FxHashMap<Name, Error> {
        let (columns, height) = (self.columns, self.height);
        let mut cells = world.map_mut().take_cells(name);
        cells.resize((columns * self.rows) as usize, 0);
        let sheets = Vec::from_iter(self.sheets.iter().filter(|sheet| sheet.role != Role::Objects));
        let (mut kinds, mut faults) = (FxHashMap::<Vec<u32>, u32>::default(), FxHashMap::default());
        let mut kind_of = |tiles: Vec<u32>| {
            *kinds.entry(tiles).or_insert_with_key(|tiles| {
                let mut cell = world.blank_cell();
                for (sheet, class) in sheets.iter().zip(tiles).filter_map(|(sheet, &n)| Some((sheet, self.class(n)?))) {
                    match world.painted(&cell, sheet.role, class) {
                        Ok(painted) => cell = painted,
                        Err(error) => drop(faults.insert(class.clone(), error)),
                    }
                }
                world.map_mut().number_kind(cell)
            })
        };
        for y in rows {
            let lines = Vec::from_iter(sheets.iter().map(|sheet| &sheet.rows[y][..]));
            let row = &mut cells[y * columns as usize..][..columns as usize];
            for x in 0..row.len() {
                let is_like_last = x > 0 && lines.iter().all(|line| line[x] == line[x - 1]);
                row[x] = if is_like_last { row[x - 1] } else { kind_of(lines.iter().map(|line| line[x]).collect()) };
            }
        }
        world.map_mut().put_layer(Layer { name: name.clone(), columns, rows: self.rows, height, cells });
        faults
    }
}

impl World {
    fn blank_cell(&self) -> Value {
        self.map().field.initial(&Unchecked(self)).expect("a cell's defaults name nothing")
    }

    /// A cell's record with a tile of this class on it.
    pub(crate) fn painted(&self, cell: &Value, role: Role, class: &Name) -> Result<Value> {
        let value = match role {
            Role::Flags => Value::list(other_flags(cell, class).chain([class.clone().into()])),
            Role::Variant => class.parse().map_or_else(|_| class.clone().into(), Value::Int),
            _ => class.clone().into(),
        };
        self.map().field.coerce_over(record! { role.name() => value }, cell, &Unchecked(self))
    }

    /// A cell's record without the flag `class`, or with nothing in another role.
    pub(crate) fn erased(&self, cell: &Value, role: Role, class: &Name) -> Value {
        let value = match role {
            Role::Flags => Value::list(other_flags(cell, class)),
            _ => self.blank_cell().entry(role.name()).clone(),
        };
        cell.clone().with(role.name(), value)
    }
}

fn other_flags(cell: &Value, flag: &str) -> impl Iterator<Item = Value> {
    cell.entry("flags").as_items().unwrap_or_default().iter().filter(move |other| other.as_str() != Some(flag)).cloned()
}
