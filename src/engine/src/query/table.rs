//! A query's rows for a tool, which can tell the field that each value was read from.

use super::{Expr, eval, parse::parse};
use crate::{LogicId, Name, ObjectId, Result, SlotRef, Value, World, declare::Member};

/// A field of one object, or the part of it that `inner` leads to through records.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldAt {
    pub object: ObjectId,
    pub slot: SlotRef,
    pub inner: Vec<Name>,
}

pub struct Table {
    columns: Vec<(Name, Expr)>,
    /// Each a record by column, with its object unless it stands for several.
    pub rows: Vec<(Option<ObjectId>, Value)>,
}

impl Table {
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.columns.iter().map(|(name, _)| name)
    }

    /// `None` for a value that is worked out, rather than read.
    pub fn field_at(&self, world: &World, row: usize, column: usize) -> Option<FieldAt> {
        let Expr::Path(logic, path) = &self.columns[column].1 else { return None };
        world.field_at(self.rows[row].0?, *logic, path)
    }
}

impl World {
    pub fn table(&self, sql: &str) -> Result<Table> {
        let query = parse(self, sql)?;
        let is_by_object = query.group_by.is_none() && !query.distinct;
        let finish = |row, objects: &[ObjectId]| (objects.first().copied().filter(|_| is_by_object), row);
        Ok(Table { rows: eval::run(&query, self, &Value::Nil, None, finish)?, columns: query.columns })
    }

    fn field_at(&self, object: ObjectId, logic: Option<LogicId>, path: &[Name]) -> Option<FieldAt> {
        let (name, inner) = path.split_first()?;
        let slot = match logic {
            Some(_) if name == "object" => return self.field_at(object, None, inner),
            Some(logic) => *self.registry().logic(logic).fields.get(name)?,
            None => match *self.registry().members.get(name)? {
                Member::Field(slot) => slot,
                Member::Logic(logic) => return self.field_at(object, Some(logic), inner),
            },
        };
        let mut value = self.value(object, slot)?;
        for (depth, name) in inner.iter().enumerate() {
            if let Value::Object(next) = value {
                return self.field_at(*next, None, &inner[depth..]);
            }
            value = value.get(name)?;
        }
        Some(FieldAt { object, slot, inner: inner.into() })
    }
}
