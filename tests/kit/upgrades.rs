//! Saves, as mods join, change, leave and return. `saves.rs` has fields and `migrate`.

use crate::support::Desk;

/// Loads `a.save` with these mods, runs the script, and saves over it.
#[track_caller]
fn go_on(desk: &Desk, mods: &[&str], lua: &str) -> String {
    let arguments = ["first-light", "--load", "a.save", "--save", "a.save"]
        .into_iter()
        .chain(mods.iter().flat_map(|name| ["--mod", name]));
    let ran = desk.script_with(lua, &Vec::from_iter(arguments));
    assert!(
        ran.status == 0 && ran.err.lines().all(|line| line.starts_with("warning: the save was made with")),
        "{}",
        ran.err
    );
    ran.out
}

#[test]
fn a_renamed_logic_keeps_its_data() {
    let desk = Desk::new();
    desk.logic("toll", "data = { taken = field.int {} }");
    desk.script_with(
        "world.get('maren'):add('toll', { taken = 9 })",
        &["first-light", "--mod", "m", "--save", "a.save"],
    )
    .ok();
    std::fs::remove_file(desk.path("m/logics/toll.lua")).unwrap();
    desk.logic("tollgate", "was = 'toll', data = { takings = field.int { was = 'taken' } }");
    for _ in 0..2 {
        assert_eq!(go_on(&desk, &["m"], "print(world.get('maren').tollgate.takings)"), "9\n");
    }
    assert!(!desk.read("a.save").contains(r#""toll""#));
}

#[test]
fn a_mod_joins_a_saved_game_and_its_mechanic_has_a_stand_in_while_it_is_away() {
    let desk = Desk::new();
    desk.write("m/objects/a.ron", r#"{ "maren": (name: "Mara", at: (3, 3), logics: ["scenery"]) }"#);
    let tuned = "print(world.get('rules').solstice_battle.liberators, world.get('rules').solstice_battle.tyrant)";
    let usual =
        desk.script_with(&format!("game.order('maren', 'move') {tuned}"), &["first-light", "--save", "a.save"]).ok();
    let battle = "local rules = world.get 'rules' print(pcall(rules.has, rules, 'duel_battle') and rules:has 'duel_battle', rules:has 'solstice_battle') game.night()";
    let joined = go_on(
        &desk,
        &["m", "duels"],
        &format!("local m = world.get 'maren' print(m.name, m.location.y, m:has 'scenery') {battle}"),
    );
    assert_eq!(joined, "Mara\t19\ttrue\ntrue\tfalse\n");
    for _ in 0..2 {
        assert_eq!(go_on(&desk, &[], &format!("{tuned} {battle}")), usual.clone() + "false\ttrue\n");
    }
    assert_eq!(go_on(&desk, &["duels"], battle), "true\tfalse\n");
}

#[test]
fn each_example_leaves_a_save_and_returns_to_it() {
    for name in ["riddle-door", "seasons", "signal-fires", "stalker"] {
        let desk = Desk::new();
        let whole = desk
            .script_with("game.night() print(world.hash())", &["first-light", "--mod", name, "--save", "a.save"])
            .ok();
        assert_eq!(go_on(&desk, &[], "assert(game.night() and game.view().eye and game.undo())"), "");
        assert_eq!(go_on(&desk, &[name], "print(world.hash())"), whole, "{name}");
    }
    let desk = Desk::new();
    desk.script_with("world.get('maren').facing = 'e'", &["first-light", "--mod", "riddle-door", "--save", "a.save"])
        .ok();
    assert_eq!(
        desk.gloaming(&["shot", "first-light", "--load", "a.save", "--out", "a.png", "--size", "16x16"]).status,
        0
    );
}

fn version(desk: &Desk, version: &str) {
    desk.write("m/mod.ron", format!(r#"(name: "m", version: "{version}")"#));
}

/// Saves a game in which Maren has taken 9 in tolls. The mod `more` extends that Logic.
fn with_tolls(extension: &str, lua: &str) -> Desk {
    let desk = Desk::new();
    desk.logic("toll", "data = { taken = field.int { max = 10 } }");
    desk.write("more/mod.ron", r#"(name: "more", version: "1.0.0", depends: ["m"])"#)
        .write("more/logics/toll.lua", format!("return logic {{ extend = true, {extension} }}"));
    let script = format!("local m = world.get 'maren' m:add('toll', {{ taken = 9 }}) {lua}");
    desk.script_with(&script, &["first-light", "--mod", "more", "--save", "a.save"]).ok();
    desk
}

#[test]
fn a_logic_migrates_though_another_mod_extends_it() {
    let desk = with_tolls("on = { migrate = function() error 'this mod has not changed' end }", "");
    version(&desk, "2.0.0");
    desk.logic(
        "toll",
        "data = { pence = field.int {} }, on = { migrate = function(self, msg) self.pence = msg.old.taken * 12 end }",
    );
    for _ in 0..2 {
        assert_eq!(go_on(&desk, &["more"], "print(world.get('maren').toll.pence)"), "108\n");
    }
}

#[test]
fn a_failed_migration_or_an_older_mod_refuses_the_save_and_writes_none() {
    let desk = with_tolls("", "");
    let load = || desk.gloaming(&["run", "first-light", "--mod", "m", "--load", "a.save", "--save", "b.save"]);
    version(&desk, "2.0.0");
    desk.logic(
        "toll",
        "data = { pence = field.int {} }, on = { migrate = function(self, msg) self.pence = msg.old.tkaen * 12 end }",
    );
    load().fails_with(&["m/logics/toll.lua:1: the save cannot be migrated", "object `maren`"]);
    version(&desk, "0.9.0");
    load().fails_with(&["a.save:1: the save needs `m` 1.0.0 or later, but found 0.9.0"]);
    assert!(!desk.path("b.save").exists());
}

#[test]
fn a_value_that_only_an_absent_mod_allows_waits_for_it() {
    let desk = with_tolls("data = { taken = field.int { max = 99 } }", "m.toll.taken = 50");
    for (mods, expected) in [("m", "0\n"), ("m", "0\n"), ("more", "50\n")] {
        assert_eq!(go_on(&desk, &[mods], "print(world.get('maren').toll.taken)"), expected);
    }
    assert!(!desk.read("a.save").contains("(kept)"));
}

#[test]
fn a_mod_that_joins_leaves_what_play_wrote_and_revives_nothing() {
    let desk = with_tolls("", "world.spawn({ id = 'cart' }):despawn()");
    desk.write("late/mod.ron", r#"(name: "late", version: "1.0.0", depends: ["m"])"#)
        .write("late/objects/a.ron", r#"{ "maren": (logics: ["toll"]), "cart": (name: "Cart") }"#);
    let script = "print(world.get('maren').toll.taken, world.get 'cart')";
    assert_eq!(go_on(&desk, &["more", "late"], script), "9\tnil\n");
}
