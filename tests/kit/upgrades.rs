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
