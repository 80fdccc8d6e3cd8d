//! Every change that the editor can make, and the part of making one that a mod's source and a running game share.

use gloaming_engine::{Kind, Name, Names, ObjectId, Place, Result, Role, SlotRef, Value, World, fail, record};

/// Objects are named by id and values are plain, so an edit outlives the world that it was made for.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// `field` is a semantic or `logic.field`, and `inner` leads on through records.
    Set {
        objects: Vec<Name>,
        field: Name,
        inner: Vec<Name>,
        value: Value,
    },
    AddLogic {
        objects: Vec<Name>,
        logic: Name,
    },
    RemoveLogic {
        objects: Vec<Name>,
        logic: Name,
    },
    /// From a template, or with a Logic, or bare. Its id is `stem` and a number.
    Create {
        stem: Name,
        template: Option<Name>,
        logic: Option<Name>,
        at: Value,
    },
    Move {
        objects: Vec<Name>,
        by: [i32; 2],
    },
    /// References among the originals become references among the copies.
    Copy {
        objects: Vec<Name>,
        by: [i32; 2],
        layer: Option<Name>,
    },
    Delete(Vec<Name>),
    Paint(Stroke),
    Source(SourceEdit),
}

/// A change that has no meaning for a running game.
#[derive(Clone, Debug, PartialEq)]
pub enum SourceEdit {
    /// Goes back to what is inherited.
    Revert {
        objects: Vec<Name>,
        field: Name,
        inner: Vec<Name>,
    },
    /// Sets what `path` leads to in each object's entry, or takes it out.
    Key {
        objects: Vec<Name>,
        path: Vec<Name>,
        value: Option<Value>,
    },
    /// Swaps a Logic with the one before it.
    RaiseLogic {
        objects: Vec<Name>,
        logic: Name,
    },
    Rename {
        from: Name,
        to: Name,
    },
    /// Adds the layer if there is none of that name. New cells get `terrain`.
    Layer {
        name: Name,
        columns: i32,
        rows: i32,
        height: i32,
        terrain: Option<Name>,
    },
    /// Replaces a file's text, or makes the file.
    Write {
        path: String,
        text: String,
    },
    Manifest {
        key: Name,
        value: Value,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub layer: Name,
    pub cells: Vec<[i32; 2]>,
    pub role: Role,
    pub class: Name,
    /// Takes away the flag `class`, or whatever the cells have in another role.
    pub erase: bool,
}

impl Edit {
    /// For "Undo …".
    pub fn label(&self) -> String {
        use SourceEdit::*;
        match self {
            Self::Set { field, .. } => format!("change to {field}"),
            Self::AddLogic { logic, .. } => format!("adding {logic}"),
            Self::RemoveLogic { logic, .. } => format!("removing {logic}"),
            Self::Create { stem, .. } => format!("new {stem}"),
            Self::Move { .. } => "move".into(),
            Self::Copy { .. } => "copy".into(),
            Self::Delete(_) => "deletion".into(),
            Self::Paint(stroke) => format!("painting {}", stroke.role.name()),
            Self::Source(Revert { field, .. }) => format!("reverting {field}"),
            Self::Source(Key { path, .. }) => format!("change to {}", path.join(".")),
            Self::Source(RaiseLogic { .. }) => "reordering".into(),
            Self::Source(Rename { .. }) => "renaming".into(),
            Self::Source(Layer { name, .. }) => format!("change to layer {name}"),
            Self::Source(Write { path, .. }) => format!("typing in {path}"),
            Self::Source(Manifest { key, .. }) => format!("change to the {key}"),
        }
    }
}

impl From<SourceEdit> for Edit {
    fn from(edit: SourceEdit) -> Self {
        Self::Source(edit)
    }
}

/// An object's id, one of its fields, and that field's whole new value.
pub(crate) type Assignment = (Name, SlotRef, Value);

/// What edits are made to. After each call, `world` shows its effect.
pub(crate) trait Subject {
    fn world(&self) -> &World;
    fn assign(&mut self, assignments: Vec<Assignment>) -> Result<()>;
    /// Makes objects from their entries.
    fn create(&mut self, entries: Names<Value>) -> Result<()>;
    fn delete(&mut self, objects: &[Name]) -> Result<()>;
    fn add_logic(&mut self, objects: &[Name], logic: &Name) -> Result<()>;
    fn remove_logic(&mut self, objects: &[Name], logic: &Name) -> Result<()>;
    fn paint(&mut self, stroke: Stroke) -> Result<()>;
    fn change_source(&mut self, edit: SourceEdit) -> Result<()>;

    /// The entry of an object with the same template and Logics.
    fn outline_of(&self, object: ObjectId) -> Value;

    /// Whether a new object may not have this id.
    fn is_taken(&self, id: &str) -> bool {
        self.world().find(id).is_some()
    }

    fn free_id(&self, stem: &str, also_taken: &Names<Value>) -> Name {
        let mut ids = (1..).map(|number| Name::from(format!("{stem}_{number}")));
        ids.find(|id| !also_taken.contains_key(id) && !self.is_taken(id)).expect("the numbers do not run out")
    }

    /// Returns the ids of the objects that it made or renamed.
    fn make(&mut self, edit: Edit) -> Result<Vec<Name>> {
        let (world, mut made) = (self.world(), Vec::new());
        match edit {
            Edit::Set { objects, field, inner, value } => {
                let slot = world.registry().slot_named(&field)?;
                let assignment = |id: Name| {
                    let whole = world.plain(world.read(world.named(&id)?, slot)?);
                    Ok((id, slot, with_in(whole, &inner, Some(value.clone()))))
                };
                self.assign(objects.into_iter().map(assignment).collect::<Result<_>>()?)?
            }
            Edit::Move { objects, by } => {
                let moved =
                    |id: Name| Ok((id.clone(), SlotRef::LOCATION, shifted(world, world.named(&id)?, by, None)?));
                self.assign(objects.into_iter().map(moved).collect::<Result<_>>()?)?
            }
            Edit::Create { stem, template, logic, at } => {
                template.as_ref().map(|template| world.named(template)).transpose()?;
                let logics = logic.map(|logic| record! { logic.as_str() => record! {} });
                let keys = [("template", template.into()), ("at", as_written(at)), ("logics", logics.into())];
                made.push(self.free_id(&stem, &Names::default()));
                let entry = Value::record(keys.into_iter().filter(|(_, value)| !value.is_nil()));
                self.create(Names::from_iter([(made[0].clone(), entry)]))?
            }
            Edit::Copy { objects, by, layer } => made = self.copy(&objects, by, layer.as_deref())?,
            Edit::AddLogic { objects, logic } => self.add_logic(&holding(world, objects, &logic, false)?, &logic)?,
            Edit::RemoveLogic { objects, logic } => {
                self.remove_logic(&holding(world, objects, &logic, true)?, &logic)?
            }
            Edit::Delete(objects) => self.delete(&objects)?,
            Edit::Paint(stroke) => self.paint(stroke)?,
            Edit::Source(edit) => {
                if let SourceEdit::Rename { to, .. } = &edit {
                    made.push(to.clone());
                }
                self.change_source(edit)?
            }
        }
        Ok(made)
    }

    fn copy(&mut self, originals: &[Name], by: [i32; 2], layer: Option<&str>) -> Result<Vec<Name>> {
        let (world, mut outlines, mut copies) = (self.world(), Names::default(), Names::default());
        for id in originals {
            let (object, stem) = (world.named(id)?, id.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_'));
            let copy = self.free_id(stem, &outlines);
            outlines.insert(copy.clone(), self.outline_of(object));
            copies.insert(id.clone(), copy);
        }
        let mut assignments = Vec::new();
        for (id, copy) in &copies {
            let object = world.named(id)?;
            for slot in slots_of(world, object) {
                let value = match slot {
                    SlotRef::LOCATION => shifted(world, object, by, layer)?,
                    _ => redirected(world, world.read(object, slot)?, &|id| Some(copies.get(id).unwrap_or(id).clone())),
                };
                assignments.push((copy.clone(), slot, value));
            }
        }
        self.create(outlines)?;
        self.assign(assignments).map(|()| copies.into_values().collect())
    }
}

fn holding(world: &World, mut objects: Vec<Name>, logic: &str, holds: bool) -> Result<Vec<Name>> {
    let logic = world.registry().logic_named(logic)?;
    objects.retain(|id| world.find(id).is_some_and(|object| world.logics_of(object).contains(&logic) == holds));
    Ok(objects)
}

/// The object's plain place after a move; nil if it has none.
fn shifted(world: &World, object: ObjectId, [dx, dy]: [i32; 2], layer: Option<&str>) -> Result<Value> {
    let Some(from) = world.location(object) else { return Ok(Value::Nil) };
    let layer = layer.map_or(Ok(from.layer), |layer| world.map().layer_named(layer))?;
    let to = Place { layer, ..from.offset(dx, dy) };
    if !world.map().contains(to) {
        fail!("that would put {} off the map", world.describe(object));
    }
    Ok(world.plain(&to.into()))
}

/// A plain place as files give it, where the surface goes without saying.
pub(crate) fn as_written(place: Value) -> Value {
    match place.as_items() {
        Some([x, y, layer]) if layer.as_str() == Some("surface") => Value::list([x.clone(), y.clone()]),
        _ => place,
    }
}

/// Each of the object's fields, once.
pub(crate) fn slots_of(world: &World, object: ObjectId) -> Vec<SlotRef> {
    let mut slots = SlotRef::UNIVERSAL.to_vec();
    for slot in world.logics_of(object).iter().flat_map(|&logic| world.registry().logic(logic).fields.values()) {
        if !slots.contains(slot) {
            slots.push(*slot);
        }
    }
    slots
}

/// Calls `found` with each object and place that the object's fields name, and the field that does.
pub(crate) fn references(world: &World, object: ObjectId, found: &mut dyn FnMut(SlotRef, &Value)) {
    fn walk(value: &Value, found: &mut dyn FnMut(&Value)) {
        match value {
            Value::Object(_) | Value::Place(_) => found(value),
            Value::List(items) => items.iter().for_each(|item| walk(item, found)),
            Value::Record(entries) => entries.iter().for_each(|(_, entry)| walk(entry, found)),
            _ => {}
        }
    }
    let registry = world.registry();
    for &slot in world.logics_of(object).iter().flat_map(|&logic| registry.logic(logic).fields.values()) {
        let may_refer =
            matches!(registry.field(slot).kind, Kind::Object | Kind::Cell | Kind::List(_) | Kind::Record(_));
        if let Some(value) = (may_refer && slot != SlotRef::LOCATION).then(|| world.value(object, slot)).flatten() {
            walk(value, &mut |target| found(slot, target));
        }
    }
}

/// The plain value, with each object's id changed. One that has none is dropped from a list, and nil elsewhere.
pub(crate) fn redirected(world: &World, value: &Value, new_id: &dyn Fn(&Name) -> Option<Name>) -> Value {
    match value {
        Value::Object(object) => new_id(world.id(*object)).into(),
        Value::List(items) => {
            Value::list(items.iter().map(|item| redirected(world, item, new_id)).filter(|item| !item.is_nil()))
        }
        Value::Record(entries) => {
            Value::record(entries.iter().map(|(name, entry)| (name.clone(), redirected(world, entry, new_id))))
        }
        other => world.plain(other),
    }
}

/// `whole`, with what `path` leads to through records set, or taken out.
pub(crate) fn with_in(whole: Value, path: &[Name], value: Option<Value>) -> Value {
    match (path, value) {
        ([], value) => value.unwrap_or_default(),
        ([name, ..], None) if whole.get(name).is_none() => whole,
        ([name], None) => {
            Value::record(whole.as_entries().unwrap_or_default().iter().filter(|(other, _)| other != name).cloned())
        }
        ([name, rest @ ..], value) => {
            let inner = with_in(whole.entry(name).clone(), rest, value);
            whole.with(name, inner)
        }
    }
}
