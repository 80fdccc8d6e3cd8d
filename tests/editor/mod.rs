//! The editor, worked as a person would: by the labels of its controls, and by clicks on the map.

mod files;
mod inspector;
mod live;
mod properties;
mod world;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bevy_egui::egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use gloaming::{Launch, Reply, Simulation};
use gloaming_editor::{Editor, Home, Host, Whose};
use gloaming_engine::{Catalog, Game, Setup, Value};

use crate::support::{Desk, repository};

/// Only a hung editor takes this long; nothing is timed.
const PATIENCE: Duration = Duration::from_secs(120);

/// A desk whose `m` is a scenario of its own: a plain with two lords and a gate.
pub fn scenario() -> Desk {
    let desk = Desk::new();
    desk.write("m/maps/surface.tmx", std::fs::read(repository("mods/blank/maps/surface.tmx")).unwrap());
    desk.write(
        "m/objects/all.ron",
        r#"// The whole cast.
{
    "ada": (template: "lord", name: "Ada", at: (5, 6), logics: {
        "lord": (
            controller: "player", // She is played.
            strength: 12,
        ),
    }),
    "bo": (template: "lord", name: "Bo", at: (9, 9), logics: { "lord": (liege: "ada") }),

    // North of Ada.
    "gate": (name: "Gate", at: (5, 5)),
}
"#,
    );
    desk
}

pub struct Builder<'a> {
    harness: Harness<'static, Editor>,
    desk: &'a Desk,
    catalog: Catalog,
    simulation: Option<Simulation>,
    /// The game's latest, and how many commands it has yet to answer.
    reply: Reply,
    unanswered: usize,
}

impl<'a> Builder<'a> {
    pub fn open(desk: &'a Desk, scenario: &str) -> Self {
        Self::with_catalog(desk, scenario, gloaming::catalog().unwrap())
    }

    pub fn with_catalog(desk: &'a Desk, scenario: &str, catalog: Catalog) -> Self {
        static ART: std::sync::OnceLock<Arc<gloaming_scene::Art>> = std::sync::OnceLock::new();
        let art = ART.get_or_init(|| gloaming_scene::Art::load(&catalog.base_only()).unwrap().into());
        let (home, folder) = (Home(desk.path("data/gloaming")), desk.path(scenario));
        let (scenario, whose) =
            if folder.is_dir() { (folder.to_str().unwrap(), Whose::Mine) } else { (scenario, Whose::Unsaid) };
        let host = Host { catalog: catalog.clone(), home, wake: Arc::new(|| {}), art: Some(art.clone()) };
        let editor = Editor::open(host, catalog.resolve(scenario, &[""; 0]).unwrap(), whose).unwrap();
        // Tall, so that the inspector needs no scrolling.
        let harness = Harness::builder().with_size([1500.0, 2400.0]).with_step_dt(0.4);
        let harness = harness.build_ui_state(|ui, editor: &mut Editor| editor.show(ui), editor);
        let mut builder = Self { harness, desk, catalog, simulation: None, reply: Reply::default(), unanswered: 0 };
        builder.settle();
        builder
    }

    /// Joins a simulation to the editor, as the window does.
    pub fn with_game(mut self, launch: Option<Launch>) -> Self {
        self.simulation = Some(Simulation::spawn(self.catalog.clone(), launch, || {}).unwrap());
        self
    }

    pub fn editor(&mut self) -> &mut Editor {
        self.harness.state_mut()
    }

    fn settle(&mut self) -> &mut Self {
        for _ in 0..3 {
            self.harness.step();
            let (Some(simulation), editor) = (&self.simulation, self.harness.state_mut()) else { continue };
            self.unanswered += editor.take_commands().into_iter().map(|command| simulation.command(command)).count();
            for _ in 0..std::mem::take(&mut self.unanswered) {
                editor.receive(simulation.reports.recv().unwrap());
            }
            simulation.replies.try_iter().for_each(|(reply, _)| self.reply = reply);
        }
        self
    }

    #[track_caller]
    pub fn wait(&mut self, what: &str, holds: impl Fn(&mut Self) -> bool) -> &mut Self {
        let start = Instant::now();
        while !holds(self.settle()) {
            assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
            std::thread::sleep(Duration::from_millis(20));
        }
        self
    }

    fn controls<'h>(&'h self, label: &'h str) -> impl Iterator<Item = Node<'h>> {
        self.harness.query_all_by_label(label).filter(|node| node.accesskit_node().role() != Role::Label)
    }

    #[track_caller]
    pub fn control<'h>(&'h self, label: &'h str) -> Node<'h> {
        self.controls(label).last().unwrap_or_else(|| panic!("there is no control `{label}`"))
    }

    pub fn has(&self, label: &str) -> bool {
        self.controls(label).next().is_some()
    }

    pub fn says(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    /// What a field's label says when it is pointed at.
    #[track_caller]
    pub fn tip(&self, label: &str) -> String {
        self.harness.query_all_by_label(label).find_map(|node| node.accesskit_node().description()).unwrap()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        self.control(label).click();
        self.settle()
    }

    #[track_caller]
    pub fn click_on_words(&mut self, words: &str) -> &mut Self {
        self.harness
            .query_all_by_label_contains(words)
            .next()
            .unwrap_or_else(|| panic!("nothing says {words}"))
            .click();
        self.settle()
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle()
    }

    pub fn key(&mut self, key: Key) -> &mut Self {
        self.press(Modifiers::NONE, key)
    }

    pub fn ctrl(&mut self, key: Key) -> &mut Self {
        self.press(Modifiers::COMMAND, key)
    }

    /// A letter at a time, to whatever has the keyboard.
    pub fn write(&mut self, text: &str) -> &mut Self {
        text.chars().for_each(|letter| self.harness.event(Event::Text(letter.into())));
        self.settle()
    }

    /// Replaces what a box holds, and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) -> &mut Self {
        self.click(label).ctrl(Key::A).write(text).key(Key::Enter)
    }

    /// Opens a menu, and takes the best match for `wanted`.
    #[track_caller]
    pub fn choose(&mut self, label: &str, wanted: &str) -> &mut Self {
        self.click(label).write(wanted).key(Key::Enter)
    }

    pub fn select(&mut self, id: &str) -> &mut Self {
        self.click("Objects tab").enter("Search objects", id);
        assert_eq!(self.editor().selection(), [id]);
        self
    }

    pub fn stroke(&mut self, button: PointerButton, modifiers: Modifiers, points: &[Pos2]) -> &mut Self {
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.harness.event(Event::ModifiersChanged(modifiers));
        self.harness.event(Event::PointerMoved(points[0]));
        self.harness.event(press(points[0], true));
        points.iter().for_each(|&point| self.harness.event(Event::PointerMoved(point)));
        self.harness.event(press(points[points.len() - 1], false));
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        self.settle()
    }

    pub fn drag_with(&mut self, button: PointerButton, modifiers: Modifiers, cells: &[[i32; 2]]) -> &mut Self {
        let points = Vec::from_iter(cells.iter().map(|&cell| self.editor().rect_of(cell).unwrap().center()));
        self.stroke(button, modifiers, &points)
    }

    /// Through these cells of the map. One is a click.
    pub fn drag(&mut self, cells: &[[i32; 2]]) -> &mut Self {
        self.drag_with(PointerButton::Primary, Modifiers::NONE, cells)
    }

    /// The first column of a query on the world on show, with spaces between.
    #[track_caller]
    pub fn ask(&mut self, sql: &str) -> String {
        let world = self.editor().world();
        let rows = world.table(&format!("SELECT {sql}")).unwrap().rows;
        Vec::from_iter(rows.iter().map(|(_, row)| world.text_of(&row.as_entries().unwrap()[0].1))).join(" ")
    }

    /// A new game from the files on disk.
    pub fn saved_game(&self, folder: &str) -> Game {
        Game::new(self.catalog.resolve(self.desk.path(folder).to_str().unwrap(), &[""; 0]).unwrap(), &Setup::default())
            .unwrap()
    }
}

/// Why Ada cannot move, if she cannot.
pub fn refusal(game: &mut Game) -> Option<String> {
    game.order(game.named("ada").unwrap(), "move", &Value::Nil).unwrap().err().map(Into::into)
}
