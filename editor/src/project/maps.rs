//! Changes the edited mod's maps. Over an earlier mod's layer, it writes an overlay of the changes alone.

use std::sync::Arc;

use gloaming_engine::{Error, Layer, Name, Names, Result, Role, Sheet, Tiles, fail};

use super::{Body, Document, Project, check_file_name, stem};
use crate::{Stroke, colours::class_colour};

/// One layer's file, open for changes.
struct Canvas<'a> {
    tiles: &'a mut Tiles,
    colours: &'a mut Names<[u8; 3]>,
    /// The earlier mods' map, if `tiles` is an overlay on it.
    under: Option<Tiles>,
}

impl Canvas<'_> {
    fn put(&mut self, sheet: &str, role: Role, cells: &[[i32; 2]], class: Option<&str>) {
        let under =
            self.under.as_ref().and_then(|map| Some((map, map.sheets.iter().find(|other| other.name == sheet)?)));
        let is_inherited =
            |[x, y]: [i32; 2]| under.and_then(|(map, sheet)| map.class(sheet.tile(x, y))).map(Name::as_str) == class;
        let is_needed = !cells.iter().all(|&cell| is_inherited(cell));
        if is_needed || self.tiles.sheets.iter().any(|other| other.name == sheet) {
            let tile = if is_needed { self.tiles.tile_of(class.unwrap_or(Tiles::ERASED)) } else { 0 };
            let sheet = self.tiles.sheet(sheet, role);
            cells.iter().for_each(|&[x, y]| sheet.put(x, y, if is_inherited([x, y]) { 0 } else { tile }));
        }
    }
}

impl Project {
    fn canvas(&mut self, layer: &str) -> Canvas<'_> {
        let path = self.paths().find(|path| stem(path, "maps", "tmx") == Some(layer));
        let (path, under) = (path.map_or_else(|| format!("maps/{layer}.tmx"), Into::into), self.beneath.tiles(layer));
        let is_new = !self.documents.contains_key(&path);
        let document = self.documents.entry(path).or_insert_with(|| Document::new_map().into());
        let Body::Map { now: tiles, colours, .. } = &mut Arc::make_mut(document).body else {
            unreachable!("no edit is made while a map is unreadable")
        };
        if let Some(Tiles { columns, rows, height, .. }) = under.as_ref().filter(|_| is_new) {
            *tiles = Tiles { columns: *columns, rows: *rows, height: *height, is_overlay: true, ..Tiles::default() };
        }
        Canvas { under: under.filter(|_| tiles.is_overlay), tiles, colours }
    }

    pub(super) fn paint_tiles(&mut self, Stroke { layer, cells, role, class, erase }: &Stroke) -> Result<()> {
        let shown =
            self.draft.layers().get(layer).ok_or_else(|| Error::unknown("layer", layer, self.draft.layers().keys()))?;
        if !erase {
            self.check_class(*role, class)?;
        }
        let sheets = Vec::from_iter(shown.sheets.iter().filter(|sheet| sheet.role == *role));
        let wanted = shown.classes.iter().position(|other| other == class).map(|index| index as u32 + 1);
        // The cells to change on each sheet, and then on a new one.
        let mut changes = vec![Vec::new(); sheets.len() + 1];
        for &[x, y] in cells.iter().filter(|[x, y]| (0..shown.columns).contains(x) && (0..shown.rows).contains(y)) {
            let tiles = || sheets.iter().map(|sheet| sheet.tile(x, y));
            let target = match role {
                _ if *erase => {
                    let is_erased = |tile| tile != 0 && (*role != Role::Flags || Some(tile) == wanted);
                    tiles()
                        .zip(&mut changes)
                        .filter(|(tile, _)| is_erased(*tile))
                        .for_each(|(_, cells)| cells.push([x, y]));
                    continue;
                }
                Role::Flags if tiles().any(|tile| Some(tile) == wanted) => continue,
                Role::Flags => tiles().position(|tile| tile == 0).unwrap_or(sheets.len()),
                _ if tiles().rfind(|&tile| tile != 0).is_some_and(|top| Some(top) == wanted) => continue,
                _ => tiles().rposition(|tile| tile != 0).unwrap_or(0),
            };
            changes[target].push([x, y]);
        }
        let names = sheets.iter().map(|sheet| sheet.name.clone()).chain([shown.free_sheet_name(role.name())]);
        let changes = Vec::from_iter(names.zip(changes).filter(|(_, cells)| !cells.is_empty()));
        let colour = class_colour(&self.draft, *role, class);
        for (sheet, cells) in changes {
            let mut canvas = self.canvas(layer);
            if !erase && !canvas.tiles.classes.contains(class) {
                canvas.colours.insert(class.clone(), colour);
            }
            canvas.put(&sheet, *role, &cells, (!erase).then_some(class));
        }
        Ok(())
    }

    fn check_class(&self, role: Role, class: &str) -> Result<()> {
        match role {
            _ if class.trim().is_empty() || class == Tiles::ERASED => fail!("choose what to paint first"),
            Role::Variant if class.parse::<u32>().is_err() => fail!("a variant is a whole number"),
            _ if role.names_objects() => self.draft.named(class).map(drop),
            _ => Ok(()),
        }
    }

    /// Where it can, it renames the class itself, so that the file keeps its tile and the art that Tiled shows.
    pub(super) fn rename_class(&mut self, from: &Name, to: &Name) {
        let is_alone = |tiles: &Tiles| {
            let others = tiles.sheets.iter().filter(|sheet| !sheet.role.names_objects());
            !tiles.classes.contains(to)
                && others.flat_map(Sheet::tiles).all(|(.., tile)| tiles.class(tile) != Some(from))
        };
        let layers = Vec::from_iter(self.draft.layers().iter().filter(|(_, tiles)| tiles.classes.contains(from)));
        if !layers.iter().all(|(_, tiles)| is_alone(tiles)) {
            return self.redirect_tiles(|_, class, _, _| Some(if class == from { to } else { class }.clone()));
        }
        for layer in Vec::from_iter(layers.into_iter().map(|(layer, _)| layer.clone())) {
            self.canvas(&layer)
                .tiles
                .classes
                .iter_mut()
                .filter(|class| *class == from)
                .for_each(|class| *class = to.clone());
        }
    }

    /// Changes or erases the tiles that name objects.
    pub(super) fn redirect_tiles(&mut self, new_class: impl Fn(&Name, &Name, Role, [i32; 2]) -> Option<Name>) {
        for (layer, shown) in self.draft.layers().clone() {
            for sheet in shown.sheets.iter().filter(|sheet| sheet.role.names_objects()) {
                let mut changes: Vec<(Option<Name>, Vec<[i32; 2]>)> = Vec::new();
                for (x, y, class) in sheet.tiles().filter_map(|(x, y, tile)| Some((x, y, shown.class(tile)?))) {
                    let new = new_class(&layer, class, sheet.role, [x, y]);
                    match changes.iter_mut().find(|(other, _)| *other == new) {
                        _ if new.as_ref() == Some(class) => {}
                        Some((_, cells)) => cells.push([x, y]),
                        None => changes.push((new, vec![[x, y]])),
                    }
                }
                for (class, cells) in changes {
                    self.canvas(&layer).put(&sheet.name, sheet.role, &cells, class.as_deref());
                }
            }
        }
    }

    pub(super) fn shape_layer(
        &mut self,
        name: &Name,
        [columns, rows]: [i32; 2],
        height: i32,
        terrain: Option<Name>,
    ) -> Result<()> {
        Layer::check_size(columns.into(), rows.into())?;
        let was = match self.draft.layers().get(name) {
            Some(was) if (was.columns, was.rows, was.height) == (columns, rows, height) => return Ok(()),
            Some(was) => [was.columns, was.rows],
            None => check_file_name(name).map(|()| [0, 0])?,
        };
        self.delete_tile_objects(name, &|_, [x, y]| x >= columns || y >= rows)?;
        let tiles = self.canvas(name).tiles;
        tiles.resize(columns, rows);
        tiles.height = height;
        if tiles.sheets.is_empty() {
            tiles.sheet(Role::Terrain.name(), Role::Terrain);
        }
        self.derive();
        let cells =
            (0..rows).flat_map(|y| (if y < was[1] { was[0] } else { 0 }..columns).map(move |x| [x, y])).collect();
        let ground =
            terrain.map(|class| Stroke { layer: name.clone(), cells, role: Role::Terrain, class, erase: false });
        ground.map_or(Ok(()), |ground| self.paint_tiles(&ground))
    }
}
