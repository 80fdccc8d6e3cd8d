//! Files that are saved while the game runs.

use gloaming::Request;
use gloaming_scene::{Art, Camera};

use super::Running;
use crate::support::{Desk, start};

const MAT: &str = "data = { count = field.int {}, by = field.int { default = 1 } },
    on = { entered = function(self) self.count = self.count + require('sums').twice(self.by) end }";

fn with_mat() -> (Desk, Running) {
    let desk = Desk::new();
    desk.logic("mat", MAT).write("m/lib/sums.lua", "return { twice = function(n) return 2 * n end }");
    desk.write("m/objects/a.ron", r#"{ "mat": (at: (11, 19), logics: ["mat"]), "doomed": () }"#);
    let game = Running::with(&desk);
    game.request(Request::Key("Up".into()));
    (desk, game)
}

impl Running {
    fn notice(&self) -> String {
        self.until(|reply| reply.notice.is_some()).notice.unwrap().to_string()
    }

    fn error(&self) -> String {
        self.until(|reply| !reply.errors.is_empty()).errors.join("\n")
    }
}

#[test]
fn a_script_is_reloaded_with_the_state_and_even_undo_kept() {
    let (desk, game) = with_mat();
    let before = game.lua("world.hash()");
    desk.write("m/lib/sums.lua", "return { twice = function(n) return 20 * n end }");
    assert_eq!((game.notice().as_str(), game.lua("world.hash()")), ("The Logics are reloaded.", before));
    assert_eq!(game.request(Request::Undo).notice.unwrap(), "Undone.");
    game.request(Request::Key("Up".into()));
    assert_eq!(game.lua("mat.mat.count"), "20");
    desk.logic(
        "mat",
        &MAT.replace("count = field.int {}", "total = field.int { was = 'count' }, fresh = field.bool {}"),
    );
    assert_eq!(
        (game.notice().as_str(), game.lua("mat.mat").as_str()),
        ("The Logics are reloaded.", "{ total = 20, fresh = false, by = 1 }")
    );
}

#[test]
fn objects_are_reloaded_and_what_play_has_changed_is_kept() {
    let (desk, game) = with_mat();
    let objects = r#"{
        "mat": (at: (11, 19), name: "A mat", logics: { "mat": (count: 100, by: 5), "scenery": () }),
        "maren": (riders: (total: 900, energy: 1)),
        "lord": (logics: { "lord": (cowardly: true) }),
        "lever": (template: "switch", at: (3, 3), logics: { "switch": (targets: ["gate"]) }),
        "gate": (template: "door", at: (4, 4)),
    }"#;
    let energy = game.lua("maren.riders.energy");
    desk.write("m/objects/a.ron", objects);
    assert_eq!(game.notice(), "The objects are reloaded. Play had changed maren.riders and 1 more, so those are kept.");
    assert_eq!(game.lua("mat.name, mat.mat, mat.look"), "\"A mat\"\t{ count = 2, by = 5 }\t\"\"");
    assert_eq!(game.lua("maren.riders.total, maren.riders.energy, maren.location.y"), format!("900\t{energy}\t19"));
    assert_eq!(game.lua("tobin.lord.cowardly, lever.switch.targets[1].location.x, world.get 'doomed'"), "true\t4\tnil");

    // A broken save changes nothing, and the next is compared with the last good one.
    desk.write("m/objects/a.ron", objects.replace("by: 5", "by: \"six\""));
    assert!(game.error().contains("a.ron:2: object `mat`: mat.by: expected a whole number"));
    desk.write(
        "m/objects/a.ron",
        objects.replace("by: 5), \"scenery\": ()", "by: 6)").replace("\"gate\": (", "\"doomed\": (), \"gate\": ("),
    );
    assert_eq!(game.notice(), "The objects are reloaded.");
    assert_eq!(game.lua("mat.mat.by, mat.scenery, doomed:exists()"), "6\tnil\ttrue");

    for (by, name) in [(7, "A"), (8, "B"), (7, "B")] {
        desk.write(
            "m/objects/a.ron",
            objects
                .replace("by: 5", &format!("by: {by}"))
                .replace("cowardly: true) }", &format!("cowardly: true) }}, name: \"{name}\"")),
        );
        assert_eq!(game.notice(), "The objects are reloaded.");
        assert_eq!(game.lua("mat.mat.by, mat.mat.count, lord.name"), format!("{by}\t2\t\"{name}\""));
    }
    desk.write("m/mod.ron", r#"(name: "m", version: "1.0.1")"#);
    assert!(game.notice().contains("Start the game again"));
}

#[test]
fn a_new_screen_and_new_art_are_noticed() {
    let (desk, game) = with_mat();
    desk.write("m/screens/mine.ron", r#"(areas: [(gadgets: [Text(text: "Day {game.day}")])])"#);
    assert!(game.until(|reply| reply.notice.is_some()).view.screens.contains_key("mine"));
    desk.write("m/patches/a.ron", r#"{ "mat": (parts: []) }"#);
    let (reply, mods) = game.0.replies.recv_timeout(super::PATIENCE).unwrap();
    assert!(reply.notice.unwrap() == "The pictures are reloaded." && mods.unwrap().file("patches/a.ron").is_some());
}

#[test]
fn art_that_is_reloaded_draws_as_it_would_from_the_start() {
    let desk = Desk::new();
    let mut game = start("first-light", &[desk.path("m").to_str().unwrap()], 0);
    let view = game.view(game.players()[0], &gloaming_engine::Value::Nil).unwrap();
    let picture = |art: &Art| {
        gloaming_scene::render(&art.landscape(&view, Camera::of(view.eye.as_ref().unwrap()), [320, 180]), &art.atlas)
    };
    let svg = |height: u32, shape: &str| {
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="100" height="{height}">{shape}</svg>"#)
    };
    let mut art = Art::load(game.mods()).unwrap();
    desk.write("m/patches/a.ron", r#"{ "plains": (parts: [(image: "a", width: 0.3)]) }"#);
    for (height, shape, keeps_its_place) in [
        (50, "<rect width='90' height='50'/>", false),
        (50, "<circle cx='50' cy='25' r='20'/>", true),
        (90, "<circle cx='50' cy='50' r='40'/>", false),
    ] {
        let (before, mods) =
            (picture(&art), (desk.write("m/art/a.svg", svg(height, shape)), game.mods().listed_again()).1);
        art.reload(&mods).unwrap();
        assert!(!keeps_its_place || art.atlas.changed.as_ref().is_some_and(|parts| (1..9).contains(&parts.len())));
        let (now, (mean, _)) =
            (picture(&art), crate::pictures::difference(&picture(&art), &picture(&Art::load(&mods).unwrap())));
        assert!(now != before && mean < 0.01, "{mean}");
    }
    let before = picture(&art);
    desk.write("m/art/a.svg", "<svg");
    assert!(art.reload(&game.mods().listed_again()).is_err() && picture(&art) == before);
}
