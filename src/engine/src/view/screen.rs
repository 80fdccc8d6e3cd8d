//! Screens as data: `screens/*.ron`. The same types carry a screen to the front end, with its bindings
//! filled in and its conditions, lists and fragments spelled out. See `docs/screens.md`.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::{File, Findings, ModSet, Name, Names, Sprite, Value};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Screen {
    /// A binding: the screen opens by itself when an order changes it to something true.
    pub opens_on: Option<Name>,
    /// How much all that is behind it is darkened, from 0 to 1.
    pub veil: f32,
    /// Whether the top of the sky is darkened, so that pale text reads at any hour.
    pub shade: bool,
    /// Whether the screen below stays on show.
    pub popup: bool,
    /// Shortcuts that have no button.
    pub keys: Names<Action>,
    pub areas: Vec<Area>,
    /// Attaches it to the objects with this Logic or semantic: it shows only when `it` is one.
    pub with: Option<Name>,
    /// Makes it a fragment: its `gadgets` go wherever a screen has `Fragments` of this slot.
    pub slot: Option<Name>,
    pub gadgets: Vec<Gadget>,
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
        /// Smaller words after the text, such as a cost.
        #[serde(default)]
        note: Name,
        #[serde(default)]
        key: Name,
        does: Action,
        /// A binding to the object that dragging this button carries.
        #[serde(default)]
        drags: Name,
        /// What dropping another button on this one does. An `Order` goes to the object that it carries.
        #[serde(default)]
        on_drop: Option<Action>,
    },
    /// A bar; or with `points`, each from 0,0 to 1,1 in a space of `height`, a sun that travels along them.
    Gauge {
        text: Name,
        value: Name,
        max: Name,
        #[serde(default)]
        points: Vec<(f32, f32)>,
        #[serde(default)]
        height: f32,
    },
    /// The look of the object that `of` binds to, or else `patch`, which may read that object's fields.
    Picture {
        #[serde(default)]
        of: Name,
        #[serde(default)]
        patch: Name,
        height: f32,
        #[serde(default)]
        sprite: Sprite,
    },
    /// A button for each of `options`, as its label and value. It sets `ui.name`, and is at first the first.
    Selector {
        name: Name,
        options: Vec<(Name, Value)>,
        #[serde(default)]
        key: Name,
        #[serde(default)]
        chosen: usize,
    },
    /// Side by side, each gadget in a column of the matching share of the width.
    Row {
        shares: Vec<f32>,
        gadgets: Vec<Gadget>,
    },
    Column(Vec<Gadget>),
    Aligned(Align, Vec<Gadget>),
    /// Buttons side by side, wrapping as text does.
    Flow(Vec<Gadget>),
    /// A column in a frame of its own.
    Box(Frame, Vec<Gadget>),
    /// A column that scrolls when it is taller than `height`.
    Scroll {
        height: f32,
        gadgets: Vec<Gadget>,
    },
    Rule,
    Space(f32),
    /// A button for each order that can be given.
    Orders,
    /// A line for every order, with its cost or why it is refused.
    AllOrders,
    /// A line for each key of the landscape, by which to change it.
    Keys,
    /// The player's map. With `steer` it pans and zooms, and sets `ui.cursor`.
    Chart {
        height: f32,
        #[serde(default)]
        steer: bool,
    },
    If {
        test: Name,
        #[serde(default)]
        then: Vec<Gadget>,
        #[serde(default)]
        otherwise: Vec<Gadget>,
    },
    /// The gadgets, dimmed and deaf unless the binding is true.
    Enabled(Name, Vec<Gadget>),
    /// What `Enabled` comes to when its binding is false.
    Disabled(Vec<Gadget>),
    /// The gadgets once for each item of a list or row of a query, bound to `row`, to `number`, and to
    /// `digit`, which is the number while it can be a key. With `across`, they make a grid that wide.
    Each {
        of: Name,
        #[serde(default)]
        across: usize,
        gadgets: Vec<Gadget>,
    },
    /// A heading for each column, then a line for each item of a list or row of a query.
    Table {
        of: Name,
        columns: Vec<TableColumn>,
    },
    /// The fragments of a slot: once for each object that `of` binds to, as `it`, or else just once.
    Fragments {
        slot: Name,
        #[serde(default)]
        of: Name,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TableColumn {
    pub title: Name,
    pub text: Name,
    pub share: f32,
    pub align: Align,
}

impl Gadget {
    pub fn text(text: impl Into<Name>, style: Style) -> Self {
        Self::Text { text: text.into(), style }
    }

    pub fn button(text: &str, key: &str, does: Action) -> Self {
        Self::Button {
            text: text.into(),
            note: Name::default(),
            key: key.into(),
            does,
            drags: Name::default(),
            on_drop: None,
        }
    }

    /// The gadgets inside one that has been bound.
    pub fn children(&self) -> &[Self] {
        match self {
            Self::Row { gadgets, .. } | Self::Scroll { gadgets, .. } => gadgets,
            Self::Column(gadgets)
            | Self::Aligned(_, gadgets)
            | Self::Flow(gadgets)
            | Self::Box(_, gadgets)
            | Self::Disabled(gadgets) => gadgets,
            _ => &[],
        }
    }
}

/// All that a screen can do is send orders and change the interface.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Action {
    Open(Name),
    /// Opens a screen with `it` bound to the object that the second binds to.
    About(Name, Name),
    Back,
    /// Sets `ui.name`, which screens may bind to and the game never sees.
    Set(Name, Value),
    /// As if the key had been pressed on the landscape.
    Press(Name),
    /// The player is asked for any argument that `with` leaves out.
    Order {
        to: Name,
        verb: Name,
        #[serde(default)]
        with: Value,
    },
    /// Calls a function of the screen's `.lua` file, and does what that returns.
    Lua {
        call: Name,
        #[serde(default)]
        with: Value,
        #[serde(default)]
        screen: Name,
    },
    /// Each in turn.
    All(Vec<Action>),
    /// Multiplies the chart's scale.
    Zoom(f32),
    Undo,
    /// Back to this day's dawn.
    Dawn,
    Save,
    /// Asks for a name first.
    SaveAs,
    /// One of `shell.saves`, by its `id`.
    Load(Name),
    /// One of `shell.scenarios`, by its `id`.
    Start(Name),
    /// Waits for the key that is to do what this one does.
    Rebind(Name),
    ResetKeys,
    /// Changes which of `shell.mods`, by its `id`, new games have.
    Mod(Name, ModChange),
    /// Opens the editor.
    Edit,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ModChange {
    Toggle,
    Earlier,
    Later,
    /// Looks through the player's folder of mods again.
    Rescan,
}

/// Each screen with its file. A later mod's replaces an earlier one of the same name.
#[derive(Clone)]
pub(crate) struct Screens(pub Rc<Names<(Screen, File)>>);

impl Screens {
    pub fn load(mods: &ModSet, findings: &mut Findings) -> Self {
        let read =
            |(name, file): (&str, &File)| Some((name.into(), (findings.check_file(file, file.ron())?, file.clone())));
        Self(Rc::new(mods.of_kind("screens", "ron").filter_map(read).collect()))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|all| all.0.iter().map(|(name, (screen, _))| (name, screen)));
        ours.eq(theirs)
    }
}
