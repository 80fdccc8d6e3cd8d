//! Screens as data: `screens/*.ron`. The same types carry a screen to the front end, with its bindings
//! filled in and its `If`s and `Each`es spelled out. See `docs/screens.md`.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::{File, ModSet, Name, Names, Result, Sprite, Value};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Screen {
    /// A binding: the screen opens by itself when an order changes it to something true.
    pub opens_on: Option<Name>,
    /// How much the landscape behind it is darkened, from 0 to 1.
    pub veil: f32,
    /// Shortcuts that have no button.
    pub keys: Names<Action>,
    pub areas: Vec<Area>,
}

/// A column of gadgets, pinned to a part of the window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Area {
    pub anchor: Anchor,
    /// In points, of which a window is at least 1000 wide and 720 high. With none, the window's width.
    pub width: Option<f32>,
    /// From the anchor, towards the middle of the window.
    pub inset: (f32, f32),
    pub frame: Frame,
    pub align: Align,
    pub gadgets: Vec<Gadget>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    #[default]
    Centre,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Frame {
    /// Pale text straight on the landscape.
    #[default]
    Clear,
    /// Pale text on a dark band.
    Ink,
    /// Dark text on a ruled page.
    Vellum,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Align {
    #[default]
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Style {
    Banner,
    Title,
    Heading,
    #[default]
    Body,
    Aside,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Gadget {
    Text {
        text: Name,
        #[serde(default)]
        style: Style,
    },
    Button {
        text: Name,
        #[serde(default)]
        key: Name,
        does: Action,
    },
    Gauge {
        text: Name,
        value: Name,
        max: Name,
    },
    /// The patch of the object that `of` binds to.
    Picture {
        of: Name,
        height: f32,
        #[serde(default)]
        sprite: Sprite,
    },
    /// Side by side, each gadget in a column of the matching share of the width.
    Row {
        shares: Vec<f32>,
        gadgets: Vec<Gadget>,
    },
    Column(Vec<Gadget>),
    /// Buttons side by side, wrapping as text does.
    Flow(Vec<Gadget>),
    /// A column that scrolls when it is taller than `height`.
    Scroll {
        height: f32,
        gadgets: Vec<Gadget>,
    },
    Rule,
    Space(f32),
    /// A button for each order that can be given.
    Orders,
    /// The player's map.
    Chart,
    If {
        test: Name,
        #[serde(default)]
        then: Vec<Gadget>,
        #[serde(default)]
        otherwise: Vec<Gadget>,
    },
    /// The gadgets once for each item of a list or row of a query, bound to `row`, to `number`, and to
    /// `digit`, which is the number while it can be a key.
    Each {
        of: Name,
        gadgets: Vec<Gadget>,
    },
}

/// All that a screen can do is send orders and change the interface.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Action {
    Open(Name),
    Back,
    /// As if the key had been pressed on the landscape.
    Press(Name),
    Order {
        to: Name,
        verb: Name,
        #[serde(default)]
        with: Value,
    },
    Undo,
    Save,
    /// One of `shell.saves`, by its `id`.
    Load(Name),
    /// One of `shell.scenarios`, by its `id`.
    Start(Name),
    Quit,
}

/// Each screen with its file. A later mod's replaces an earlier one of the same name.
#[derive(Clone)]
pub(crate) struct Screens(pub Rc<Names<(Screen, File)>>);

impl Screens {
    pub fn load(mods: &ModSet) -> Result<Self> {
        let screens = mods.of_kind("screens", "ron").map(|(name, file)| Ok((name.into(), (file.ron()?, file.clone()))));
        Ok(Self(screens.collect::<Result<Names<_>>>()?.into()))
    }
}
