//! The editor on a running game.

use bevy_egui::egui::Key;
use gloaming::{Launch, Request};
use gloaming_editor::Wish;

use super::{Builder, scenario};
use crate::support::Desk;

const COUNTER: &str = "return logic { data = { count = field.int {} }, on = { entered = function(self) self.count = self.count + 1 end } }";

impl Builder<'_> {
    /// Presses keys in the game.
    fn play(&mut self, keys: &str) -> &mut Self {
        let simulation = self.simulation.as_ref().unwrap();
        for key in keys.split_whitespace() {
            simulation.send(Request::Key(key.into()));
            self.reply = simulation.replies.iter().map(|(reply, _)| reply).find(|reply| reply.answers).unwrap();
        }
        self
    }

    /// As F2 does.
    fn call_up(&mut self) -> &mut Self {
        let mods = self.editor().project().saved_mods().clone();
        self.editor().enter_from_game(&mods);
        self.settle()
    }

    fn eye(&self) -> (i32, i32, &str) {
        self.reply.view.eye.as_ref().map(|eye| (eye.x, eye.y, eye.facing.name())).unwrap()
    }
}

fn with_counter() -> Desk {
    let desk = scenario();
    desk.write("m/logics/counter.lua", COUNTER)
        .write("m/objects/counter.ron", r#"{ "mat": (at: (5, 5), logics: ["counter"]) }"#);
    desk
}

fn launch(desk: &Desk) -> Option<Launch> {
    Some(Launch { scenario: desk.path("m").display().to_string(), ..Launch::default() })
}

#[test]
fn a_trial_starts_from_the_cursor_and_leaves_the_source_and_the_campaign_untouched() {
    let desk = with_counter();
    let mut builder = Builder::open(&desk, "m").with_game(launch(&desk));
    builder.play("Right Right").select("ada").enter("name", "Unsaved").drag(&[[12, 12]]).key(Key::ArrowLeft);
    let hash = builder.editor().world().hash();
    builder.key(Key::F6);
    assert_eq!((builder.editor().take_wish(), builder.eye()), (Some(Wish::ShowGame), (12, 12, "nw")));
    builder.play("Up").call_up();
    assert_eq!(builder.ask("name || location.x FROM lord LIMIT 1"), "Unsaved11");
    builder.enter("strength", "77").click("End the day").key(Key::F8);

    assert_eq!((builder.editor().world().hash(), builder.eye()), (hash, (5, 6, "e")));
    assert_eq!(builder.editor().project().undo_label(), Some("change to name"));
    assert_eq!(desk.read("m/objects/all.ron"), scenario().read("m/objects/all.ron"));
}

#[test]
fn the_inspector_shows_live_values_what_was_heard_and_who_changed_what() {
    let desk = with_counter();
    let mut builder = Builder::open(&desk, "m").with_game(launch(&desk));
    builder.play("Up Down Up Down Up").call_up();
    assert_eq!(builder.editor().selection(), ["ada"]);
    assert!(builder.tip("time").ends_with("Last changed by solstice_movement of rules."), "{}", builder.tip("time"));
    assert!(builder.tip("strength").ends_with("As the game began."));
    builder.select("mat");
    assert!(builder.says("Day 1: entered × 2 → counter") && builder.says("changed by its own counter"));
    assert_eq!(builder.control("count").value().as_deref(), Some("2"));

    // Each gesture is a step of the game's own undo.
    builder.enter("count", "100");
    assert!(builder.says("changed by the editor"));
    builder.key(Key::P).click("Brush door").drag(&[[5, 4]]).play("Up");
    assert_eq!(builder.reply.notice.as_deref(), Some("The gate is shut."));
    builder.call_up();
    assert!(builder.says("try_enter → door, refused: The gate is shut."));
    assert_eq!(builder.ctrl(Key::Z).ask("count(*) FROM door") + &builder.ask("count FROM counter"), "0100");
    assert_eq!(builder.ctrl(Key::Z).ask("count FROM counter"), "2");
    // Coming back from the game forgets what could be redone, so this takes a new gesture.
    builder.select("mat").enter("count", "7");
    assert_eq!(builder.ctrl(Key::Z).ask("count FROM counter"), "2");
    assert_eq!(builder.ctrl(Key::Y).ask("count FROM counter"), "7");
    assert!(!builder.editor().project().is_dirty());
}

#[test]
fn saving_lua_changes_behaviour_and_controls_and_a_broken_save_keeps_the_last_good_one() {
    let desk = with_counter();
    let mut builder = Builder::open(&desk, "m").with_game(None);
    builder.key(Key::F5).play("Up").call_up().select("mat");
    desk.write(
        "m/logics/counter.lua",
        COUNTER.replace("{} }", "{}, by = field.int { default = 10 } }").replace("+ 1", "+ self.by"),
    );
    builder.wait("the new control", |builder| builder.has("by"));
    assert_eq!(builder.play("Down Up Down Up").call_up().ask("count FROM counter"), "11");

    desk.write("m/logics/counter.lua", "return logic {\n  data = = \n}");
    builder.wait("the error", |builder| builder.says("⚠ counter.lua:2"));
    assert_eq!(builder.play("Down Up Down Up").call_up().ask("count FROM counter"), "21");
    assert!(builder.has("by") && builder.click("Source").has("by"));
    desk.write("m/logics/counter.lua", COUNTER);
    builder.click("Running game").wait("the old controls", |builder| !builder.has("by") && !builder.says("⚠"));
    assert_eq!(builder.ask("count FROM counter"), "21");
}

#[test]
fn a_game_with_no_editor_reloads_its_lua_too() {
    let desk = with_counter();
    let simulation = gloaming::Simulation::spawn(gloaming::catalog().unwrap(), launch(&desk), || {}).unwrap();
    let mut replies = simulation.replies.iter().map(|(reply, _)| reply);
    desk.write("m/logics/counter.lua", "return logic {\n  on = 5 }");
    assert!(replies.any(|reply| reply.errors.iter().any(|error| error.contains("counter.lua:1"))));
    desk.write(
        "m/logics/counter.lua",
        "return logic { on = { try_enter = function(_, msg) msg:refuse 'Not now.' end } }",
    );
    assert!(replies.any(|reply| reply.notice.as_deref() == Some("The Logics are reloaded.")));
    simulation.send(Request::Key("Up".into()));
    assert_eq!(replies.find(|reply| reply.answers).unwrap().notice.as_deref(), Some("Not now."));
}
