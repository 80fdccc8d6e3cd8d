//! What every panel is given: the world on show, what is selected, and a place to leave what the user asks for.

use egui::{Id, Ui};
use gloaming_engine::{Direction, Game, Name, ObjectId, Origin, Place, Role, Value, World};
use gloaming_scene::Art;

use crate::{Edit, Project, editor::Dialog, panels::Tab, pictures::Icons};

/// Carried out once every panel has been drawn.
pub(crate) enum Intent {
    Edit(Edit),
    Select(Vec<Name>),
    /// Selects the object, and brings it into view.
    Reveal(Name),
    /// Scrolls the inspector to the value that these keys lead to.
    Seek(Vec<Name>),
    Take(Tool),
    Show(Tab),
    ShowSource(Origin),
    Ask(Dialog),
    /// Asks first, if anything points at them.
    Delete(Vec<Name>),
    Paste([i32; 2]),
    PlayFromHere,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tool {
    Select,
    Place,
    Brush,
    Rectangle,
    Fill,
    Pick,
}

/// A control that is waiting for a click on the map.
#[derive(Clone)]
pub(crate) struct Picking {
    pub control: Id,
    /// The panel that it is in, which the map may have covered.
    pub tab: Tab,
    pub label: String,
    /// For an object, the Logic or semantic that it must have, if any. `None` asks for a cell.
    pub object_with: Option<Option<Name>>,
    /// Plain.
    pub answer: Option<Value>,
}

/// What the panels share from frame to frame.
pub(crate) struct Focus {
    pub selection: Vec<Name>,
    pub layer: Name,
    /// The cell that the preview looks from.
    pub cursor: [i32; 2],
    pub facing: Direction,
    /// Asks the map to bring the cursor into view.
    pub wants_centring: bool,
    /// The keys that lead to a value that the inspector is to scroll to.
    pub sought: Option<Vec<Name>>,
    pub picking: Option<Picking>,
    /// Whether a menu was open as the frame began. The click that shuts one does nothing else.
    pub had_menu: bool,
    pub tool: Tool,
    pub role: Role,
    /// What each role paints.
    pub classes: [Name; Role::ALL.len()],
}

impl Default for Focus {
    fn default() -> Self {
        Self {
            selection: Vec::new(),
            layer: "surface".into(),
            cursor: [0, 0],
            facing: Direction::N,
            wants_centring: false,
            sought: None,
            picking: None,
            had_menu: false,
            tool: Tool::Select,
            role: Role::Terrain,
            classes: Default::default(),
        }
    }
}

impl Focus {
    /// The selection keeps the ids of deleted objects, which an undo may bring back.
    fn selected(&self, world: &World) -> impl Iterator<Item = ObjectId> {
        self.selection.iter().filter_map(|id| world.find(id)).filter(|&object| world.exists(object))
    }

    pub fn selected_ids(&self, world: &World) -> Vec<Name> {
        self.selected(world).map(|object| world.id(object).clone()).collect()
    }

    pub fn class(&self) -> &Name {
        &self.classes[self.role as usize]
    }

    /// Takes up a brush, and a tool that can use it.
    pub fn choose(&mut self, role: Role, class: Name) {
        self.tool = match self.tool {
            _ if role == Role::Objects && self.role != role => Tool::Place,
            Tool::Select | Tool::Pick | Tool::Place if role == Role::Objects => Tool::Place,
            Tool::Select | Tool::Pick | Tool::Place => Tool::Brush,
            painting => painting,
        };
        (self.role, self.classes[role as usize]) = (role, class);
    }

    pub fn place(&self, world: &World, [x, y]: [i32; 2]) -> Place {
        Place { layer: world.map().layer_named(&self.layer).unwrap_or(gloaming_engine::LayerId::SURFACE), x, y }
    }

    /// Turns the preview by `eighths` of a circle, or steps forward if that is none.
    pub fn turn_or_step(&mut self, world: &World, eighths: i32) {
        self.facing = self.facing.turned(eighths);
        if let Some(ahead) = world.map().neighbour(self.place(world, self.cursor), self.facing).filter(|_| eighths == 0)
        {
            self.go_to(world, ahead);
        }
    }

    pub fn go_to(&mut self, world: &World, place: Place) {
        (self.layer, self.cursor) = (world.map().layer(place.layer).name.clone(), [place.x, place.y]);
        self.wants_centring = true;
    }
}

pub(crate) struct Bench<'a> {
    pub world: &'a World,
    pub project: &'a Project,
    /// The running game, if `world` is that.
    pub game: Option<&'a Game>,
    pub art: Option<&'a Art>,
    /// Changes whenever the world does, and whenever its objects do.
    pub revisions: [u64; 2],
    /// The panel that is being drawn.
    pub tab: Tab,
    pub focus: &'a mut Focus,
    pub icons: &'a mut Icons,
    pub intents: &'a mut Vec<Intent>,
}

impl<'a> Bench<'a> {
    /// The project, if it is what is on show.
    pub fn source(&self) -> Option<&'a Project> {
        self.game.is_none().then_some(self.project)
    }

    pub fn edit(&mut self, edit: impl Into<Edit>) {
        self.intents.push(Intent::Edit(edit.into()));
    }

    pub fn selected(&self) -> Vec<ObjectId> {
        self.focus.selected(self.world).collect()
    }

    /// Selects just this object, or with Ctrl or Shift held, adds it to the selection or takes it out.
    pub fn click_on(&mut self, ui: &Ui, id: &Name, alone: fn(Name) -> Intent) {
        let mut selection = self.focus.selected_ids(self.world);
        self.intents.push(match selection.iter().position(|other| other == id) {
            _ if !ui.input(|input| input.modifiers.command || input.modifiers.shift) => alone(id.clone()),
            Some(index) => Intent::Select((selection.remove(index), selection).1),
            None => Intent::Select([selection, vec![id.clone()]].concat()),
        });
    }

    /// Its name, or else its id.
    pub fn title(&self, object: ObjectId) -> &'a str {
        Some(self.world.name(object)).filter(|name| !name.is_empty()).unwrap_or(self.world.id(object))
    }

    pub fn icon(&mut self, ui: &Ui, object: ObjectId, is_terrain: bool, side: f32) -> Option<egui::TextureId> {
        self.icons.get(ui, self.art?, self.world, object, is_terrain, side)
    }
}

/// The objects that can be painted in a role.
pub(crate) fn brushes(world: &World, role: Role) -> Vec<ObjectId> {
    if role == Role::Objects {
        return world.templates().collect();
    }
    let logics = world.registry().logics().filter(|(_, logic)| logic.brush == Some(role));
    let mut found = Vec::from_iter(logics.flat_map(|(logic, _)| world.holders(logic)));
    found.sort();
    found.dedup();
    found
}
