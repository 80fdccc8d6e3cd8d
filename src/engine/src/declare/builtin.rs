//! The semantics, messages and cell fields that the engine itself declares.

use super::{
    MessageDeclaration,
    registry::{MessageId, SlotRef, StoreId},
};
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

fn told(name: &str, doc: &str) -> Value {
    kind(name).with("doc", doc)
}

pub(super) fn semantics() -> Names<Field> {
    let seen = |name, doc| told(name, doc).with("known", "seen");
    parse(&record! {
        "name" => seen("text", "What it is called."),
        "location" => seen("cell", "Where it stands. Writing it sends no message."),
        "facing" => seen("direction", "Which way it looks."),
        "active" => told("bool", "Whether it hears `update` on each tick."),
    })
}

pub(super) fn messages() -> impl Iterator<Item = (&'static str, MessageDeclaration)> {
    let step = |doc: &str| {
        record! {
            "doc" => doc,
            "who" => told("object", "The mover."),
            "from" => kind("cell"),
            "to" => kind("cell"),
            "direction" => kind("direction"),
            "why" => told("text", "The reason that the mover gave, such as \"move\" or \"march\"."),
        }
    };
    let sprite =
        record! { "look" => kind("text"), "place" => kind("cell"), "object" => kind("object"), "near" => kind("bool") };
    let mark = record! { "place" => kind("cell"), "text" => kind("text"), "kind" => kind("text") };
    let look = record! {
        "doc" => "To a player, when his view is made. His Logics fill it in; any other change is rolled back.",
        "eye" => told("object", "Whose eyes he uses."),
        "hour" => told("number", "From 0 at dawn to 1 at night.").with("min", 0).with("max", 1),
        "depth" => told("int", "How many cells he sees.").with("min", 0).with("max", 32),
        "colours" => told("text", "NAME draws the land by `colours/NAME.ron`, and not by `colours.ron`."),
        "sighted" => told("list", "The objects that he can make out.").with("of", kind("object")),
        "sprites" => told("list", "What is drawn on the land.").with("of", kind("record").with("of", sprite)),
        "marks" => told("list", "What is drawn on his map.").with("of", kind("record").with("of", mark)),
        "ui" => told("any", "What his screens have set."),
        "news" => told("list", "What the latest order told him.").with("of", kind("text")),
        "facts" => told("any", "Anything for his screens to bind to.").with("default", record! {}),
    };
    let plain = |doc: &str| record! { "doc" => doc };
    let migrate = plain("To one Logic, when a save is loaded that has another version of its mod.")
        .with("from", told("text", "The saved version."))
        .with("old", told("any", "The saved fields."));
    let input = plain("To a player: a key that no screen took.")
        .with("key", kind("text"))
        .with("ask", told("text", "Set it to a verb, and the window asks for that order's arguments."));
    let try_order = plain("To the object ordered, before any order's `check`. A refusal refuses the order.");
    let step_cost = step("To all, when a route or the rules price a step. A refusal bars it.");
    [
        ("added", plain("To one Logic, when it joins an object, by spawning too.")),
        ("removed", plain("To one Logic, when it leaves an object, by despawning too.")),
        ("migrate", migrate),
        ("start", plain("To all, when a new game has all its objects.")),
        ("update", plain("To each `active` object, on each tick.")),
        (
            "try_leave",
            step("Before a step: to the mover, then the terrain and objects of the cell left. A refusal stops it."),
        ),
        ("try_enter", step("The same, for the cell entered.")),
        ("left", step("After a step: to the mover, then the terrain and objects of the cell left.")),
        ("entered", step("The same, for the cell entered.")),
        ("step_cost", step_cost.with("cost", told("int", "In the rules' units of time.").with("min", 1))),
        (
            "dusk",
            plain("To all, first of a night's three. A refusal keeps the day. If it ends the game, no night falls."),
        ),
        ("night", plain("To all, once the day has advanced.")),
        ("dawn", plain("To all, after the night's delayed messages.")),
        ("input", input),
        ("try_order", try_order.with("verb", kind("text"))),
        ("look", look),
    ]
    .into_iter()
    .map(|(name, record)| {
        (name, MessageDeclaration::read(&record, |fields| Ok(parse(fields))).expect("it is a record"))
    })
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
