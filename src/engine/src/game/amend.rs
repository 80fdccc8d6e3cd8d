//! Changes made to a running game from outside its rules, as by the editor.

use crate::{Game, Name, Place, Result, Role, Value};

/// Plain data, so that it can be made to a copy of the game too.
#[derive(Clone, Debug, PartialEq)]
pub enum Amendment {
    /// `field` is a semantic, or `logic.field`. A record keeps the entries that `value` leaves out.
    Set {
        object: Name,
        field: Name,
        value: Value,
    },
    AddLogic {
        object: Name,
        logic: Name,
    },
    RemoveLogic {
        object: Name,
        logic: Name,
    },
    /// As [`Game::spawn`] takes it.
    Spawn(Value),
    Despawn(Name),
    Paint {
        layer: Name,
        cells: Vec<[i32; 2]>,
        role: Role,
        class: Name,
        erase: bool,
    },
}

impl Game {
    /// Makes all of them or none, as one step of undo, like an order.
    pub fn amend(&mut self, amendments: &[Amendment]) -> Result<()> {
        self.turn(|game| amendments.iter().try_for_each(|each| game.make(each)).map(Ok)).map(drop)
    }

    fn make(&mut self, amendment: &Amendment) -> Result<()> {
        match amendment {
            Amendment::Set { object, field, value } => {
                let (object, slot) = (self.named(object)?, self.registry().slot_named(field)?);
                self.merge(object, slot, value.clone())
            }
            Amendment::AddLogic { object, logic } => self.add_logic(self.named(object)?, logic, &Value::Nil),
            Amendment::RemoveLogic { object, logic } => self.remove_logic(self.named(object)?, logic),
            Amendment::Spawn(spec) => self.spawn(spec).map(drop),
            Amendment::Despawn(object) => self.despawn(self.named(object)?),
            Amendment::Paint { layer, cells, role, class, erase } => {
                let layer = self.map().layer_named(layer)?;
                for place in cells.iter().map(|&[x, y]| Place { layer, x, y }) {
                    let Some(cell) = self.map().cell(place) else { continue };
                    let cell = if *erase { self.erased(cell, *role, class) } else { self.painted(cell, *role, class)? };
                    self.put_cell(place, cell)?;
                }
                Ok(())
            }
        }
    }
}
