//! The semantics, messages and cell fields that the engine itself declares.

use super::registry::{MessageId, SlotRef, StoreId};
use crate::{Field, Names, Value, record};

/// The engine's messages, in the order of [`messages`].
#[derive(Clone, Copy)]
pub(crate) enum Builtin {
    Added,
    Removed,
    Migrate,
    Start,
    Update,
    TryLeave,
    TryEnter,
    Left,
    Entered,
    StepCost,
    Dusk,
    Night,
    Dawn,
    Input,
    TryOrder,
    Look,
}

impl From<Builtin> for MessageId {
    fn from(message: Builtin) -> Self {
        Self(message as u16)
    }
}

/// The engine's semantics, in the order of [`semantics`]. Every object has all four.
impl SlotRef {
    pub const NAME: Self = Self::whole(StoreId(0));
    pub const LOCATION: Self = Self::whole(StoreId(1));
    pub const FACING: Self = Self::whole(StoreId(2));
    pub const ACTIVE: Self = Self::whole(StoreId(3));
    pub const UNIVERSAL: [Self; 4] = [Self::NAME, Self::LOCATION, Self::FACING, Self::ACTIVE];
}

fn kind(name: &str) -> Value {
    record! { "kind" => name }
}

fn parse(fields: &Value) -> Names<Field> {
    Field::parse_all(fields).expect("the engine's own declarations are valid")
}

pub(super) fn semantics() -> Names<Field> {
    let seen = |name| kind(name).with("known", "seen");
    parse(
        &record! { "name" => seen("text"), "location" => seen("cell"), "facing" => seen("direction"), "active" => kind("bool") },
    )
}

pub(super) fn messages() -> impl Iterator<Item = (&'static str, Names<Field>)> {
    let step = record! {
        "who" => kind("object"),
        "from" => kind("cell"),
        "to" => kind("cell"),
        "direction" => kind("direction"),
        "why" => kind("text"),
    };
    let sprite =
        record! { "look" => kind("text"), "place" => kind("cell"), "object" => kind("object"), "near" => kind("bool") };
    let mark = record! { "place" => kind("cell"), "text" => kind("text"), "kind" => kind("text") };
    let look = record! {
        "eye" => kind("object"),
        "hour" => kind("number").with("min", 0).with("max", 1),
        "depth" => kind("int").with("min", 0).with("max", 32),
        "sighted" => kind("list").with("of", kind("object")),
        "sprites" => kind("list").with("of", kind("record").with("of", sprite)),
        "marks" => kind("list").with("of", kind("record").with("of", mark)),
        "ui" => kind("any"),
        "news" => kind("list").with("of", kind("text")),
        "facts" => kind("any").with("default", record! {}),
    };
    [
        ("added", record! {}),
        ("removed", record! {}),
        ("migrate", record! { "from" => kind("text"), "old" => kind("any") }),
        ("start", record! {}),
        ("update", record! {}),
        ("try_leave", step.clone()),
        ("try_enter", step.clone()),
        ("left", step.clone()),
        ("entered", step.clone()),
        ("step_cost", step.with("cost", kind("int").with("min", 1))),
        ("dusk", record! {}),
        ("night", record! {}),
        ("dawn", record! {}),
        ("input", record! { "key" => kind("text"), "ask" => kind("text") }),
        ("try_order", record! { "verb" => kind("text") }),
        ("look", look),
    ]
    .into_iter()
    .map(|(name, fields)| (name, parse(&fields)))
}

/// A map cell is a record like any other, so the same checks and write-through serve it.
pub(crate) fn cell_field() -> Field {
    let faces = Value::record(["n", "e", "s", "w", "up", "down"].map(|face| (face, kind("text"))));
    let cell = record! {
        "terrain" => kind("object"),
        "area" => kind("object"),
        "variant" => kind("int").with("min", 0),
        "climate" => kind("text"),
        "flags" => kind("list").with("of", kind("text")),
        "faces" => kind("record").with("of", faces),
    };
    parse(&record! { "cell" => kind("record").with("of", cell) }).swap_remove("cell").expect("just declared")
}
