//! The map: a stack of layers of cells.

use rustc_hash::FxHashMap;

use super::Change;
use crate::{Direction, Error, Field, LayerId, Name, ObjectId, Place, Result, Value, World, declare::cell_field, fail};

pub struct Layer {
    pub name: Name,
    pub columns: i32,
    pub rows: i32,
    /// Up and down lead to the layers one higher and one lower.
    pub height: i32,
    /// Row by row, each an index into `Map::kinds`.
    pub(crate) cells: Vec<u32>,
}

impl Layer {
    /// The longest side a layer may have.
    pub const MAX_SIDE: i32 = 4096;

    pub fn check_size(columns: i64, rows: i64) -> Result<()> {
        if [columns, rows].iter().any(|side| !(1..=Self::MAX_SIDE.into()).contains(side)) {
            fail!("a map of {columns} × {rows} is outside the limit of 1 to {} a side", Self::MAX_SIDE);
        }
        Ok(())
    }

    /// Each cell of a row, as an index into [`Map::kinds`].
    pub fn row(&self, y: i32) -> &[u32] {
        &self.cells[(y * self.columns) as usize..][..self.columns as usize]
    }

    pub(crate) fn index(&self, place: Place) -> Option<usize> {
        let inside = (0..self.columns).contains(&place.x) && (0..self.rows).contains(&place.y);
        inside.then(|| (place.y * self.columns + place.x) as usize)
    }
}

/// Cells that are alike share one record, so a cell costs four bytes and no field of it has a cap.
pub struct Map {
    /// The surface is first.
    layers: Vec<Layer>,
    kinds: Vec<Value>,
    /// Of `kinds`, which are never forgotten.
    weight: usize,
    kind_numbers: FxHashMap<Value, u32>,
    pub(crate) field: std::rc::Rc<Field>,
}

impl Map {
    pub(super) fn new() -> Self {
        let surface = Layer { name: "surface".into(), columns: 0, rows: 0, height: 0, cells: Vec::new() };
        Self {
            layers: vec![surface],
            kinds: Vec::new(),
            weight: 0,
            kind_numbers: FxHashMap::default(),
            field: cell_field().into(),
        }
    }

    /// Adds a layer, or replaces the one of that name.
    pub(crate) fn put_layer(&mut self, layer: Layer) -> LayerId {
        let index = self.layers.iter().position(|other| other.name == layer.name).unwrap_or(self.layers.len());
        self.layers.splice(index..self.layers.len().min(index + 1), [layer]);
        LayerId(index as u16)
    }

    /// A layer's cells, for the caller to put back. There are none if there is no such layer.
    pub(crate) fn take_cells(&mut self, name: &str) -> Vec<u32> {
        let layer = self.layers.iter_mut().find(|layer| layer.name == name);
        layer.map(|layer| std::mem::take(&mut layer.cells)).unwrap_or_default()
    }

    pub fn layer(&self, id: LayerId) -> &Layer {
        &self.layers[id.0 as usize]
    }

    pub fn layers(&self) -> impl Iterator<Item = (LayerId, &Layer)> {
        self.layers.iter().enumerate().map(|(id, layer)| (LayerId(id as u16), layer))
    }

    pub fn layer_named(&self, name: &str) -> Result<LayerId> {
        let found = self.layers().find(|(_, layer)| layer.name == name).map(|(id, _)| id);
        found.ok_or_else(|| Error::unknown("layer", name, self.layers.iter().map(|layer| &layer.name)))
    }

    pub fn contains(&self, place: Place) -> bool {
        self.layer(place.layer).index(place).is_some()
    }

    pub(crate) fn check(&self, place: Place) -> Result<()> {
        let Layer { name, columns, rows, .. } = self.layer(place.layer);
        if !self.contains(place) {
            fail!("{},{} is off the map: `{name}` is {columns} × {rows}, counted from 0,0", place.x, place.y);
        }
        Ok(())
    }

    /// The next cell in a direction, if there is one.
    pub fn neighbour(&self, place: Place, direction: Direction) -> Option<Place> {
        let at_height = |rise: i32| {
            let height = self.layer(place.layer).height.checked_add(rise)?;
            self.layers()
                .filter(|(_, layer)| layer.height == height)
                .map(|(layer, _)| Place { layer, ..place })
                .find(|&there| self.contains(there))
        };
        match direction {
            Direction::Up => at_height(1),
            Direction::Down => at_height(-1),
            _ => Some(place.offset(direction.offset().0, direction.offset().1)).filter(|&next| self.contains(next)),
        }
    }

    /// The cell's record: terrain, area, variant, climate, flags and faces.
    pub fn cell(&self, place: Place) -> Option<&Value> {
        let layer = self.layer(place.layer);
        Some(self.kind(layer.cells[layer.index(place)?]))
    }

    pub fn terrain(&self, place: Place) -> Option<ObjectId> {
        self.cell(place)?.entry("terrain").as_object()
    }

    /// Every record that a cell has had, by its number.
    pub fn kinds(&self) -> &[Value] {
        &self.kinds
    }

    pub(crate) fn kind(&self, number: u32) -> &Value {
        &self.kinds[number as usize]
    }

    /// The number of a checked cell record.
    pub(crate) fn number_kind(&mut self, cell: Value) -> u32 {
        *self.kind_numbers.entry(cell).or_insert_with_key(|cell| {
            self.weight += cell.weight();
            self.kinds.push(cell.clone());
            self.kinds.len() as u32 - 1
        })
    }

    pub(super) fn kind_mut(&mut self, place: Place) -> &mut u32 {
        let layer = &mut self.layers[place.layer.0 as usize];
        let index = layer.index(place).expect("a write is checked before it is made");
        &mut layer.cells[index]
    }
}

impl World {
    /// Replaces a cell's record with one that has been checked.
    pub(crate) fn put_cell(&mut self, place: Place, cell: Value) -> Result<()> {
        const MAX_WEIGHT: usize = 64 << 20;
        self.map.check(place)?;
        if self.map.weight > MAX_WEIGHT && !self.map.kind_numbers.contains_key(&cell) {
            crate::fail!("the map's different cells come to over {} MB", MAX_WEIGHT >> 20);
        }
        let kind = self.map.number_kind(cell);
        self.change(Change::Cell(place, kind));
        Ok(())
    }
}
