//! `new`, `test`, `types` and `report`, and the example mods.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Desk, assert_no_faults, start};

const EXAMPLES: [&str; 5] = ["duels", "riddle-door", "seasons", "signal-fires", "stalker"];

#[test]
fn a_new_mod_passes_its_check_and_its_test_and_overwrites_nothing() {
    let desk = Desk::new();
    assert!(desk.gloaming(&["new", "my mods/Péage \"Road\""]).ok().contains("\"péage-road\""));
    for command in ["check", "test", "pack", "types"] {
        desk.gloaming(&[command, "my mods/Péage \"Road\""]).ok();
    }
    let taken = "SELECT count(*) AS n FROM tollgate WHERE toll = 5";
    assert_eq!(
        desk.gloaming(&["run", "first-light", "--mod", "péage-road-0.1.0.zip", "--query", taken]).ok(),
        "n\n7\n"
    );
    desk.gloaming(&["new", "m"]).fails_with(&["m: there is something there already"]);
    desk.gloaming(&["new", "core"]).fails_with(&["cannot be named"]);
}

#[test]
#[ignore = "needs lua-language-server; `.ci/run` runs it"]
fn the_language_server_knows_a_new_mods_fields_and_messages() {
    let desk = Desk::new();
    desk.gloaming(&["new", "tolls"]).ok();
    let complaints = || {
        let mut server = Command::new(std::env::var_os("LUA_LANGUAGE_SERVER").unwrap());
        server
            .arg("--check")
            .arg(desk.path("tolls"))
            .arg("--logpath")
            .arg(desk.path("log"))
            .arg("--checklevel=Warning");
        String::from_utf8(server.output().unwrap().stdout).unwrap()
    };
    assert!(complaints().contains("no problems found"), "{}", complaints());
    let logic = desk.read("tolls/logics/tollgate.lua").replace("self.toll,", "self.fee,").replace("msg.who", "msg.woh");
    desk.write("tolls/logics/tollgate.lua", format!("local _ = require('lords').kil\n{logic}"));
    let told = complaints();
    assert!(["`fee`", "`woh`", "`kil`"].iter().all(|name| told.contains(&format!("Undefined field {name}"))), "{told}");
    desk.write(
        "tolls/logics/more.lua",
        "return logic { on = { dawn = function() print(require('lords').stamina().dawn) end } }",
    );
    // The definitions follow the declarations.
    desk.write("tolls/logics/tollgate.lua", logic.replace("toll = field", "fee = field").replace("msg.woh", "msg.who"));
    desk.gloaming(&["check", "tolls"]);
    assert!(complaints().contains("no problems found"), "{}", complaints());
}

#[test]
fn each_test_has_a_fresh_seeded_world_and_any_error_fails_it() {
    let desk = Desk::new();
    desk.logic("bell", "on = { dawn = function() error 'cracked' end }");
    let fresh = "assert(not world.get 'mark') world.spawn { id = 'mark' } print(world.random(1, 1000000))";
    desk.write("m/tests/a.lua", fresh).write("m/tests/b.lua", fresh);
    desk.write(
        "m/tests/dice.lua",
        "world.force_dice { 6, 1 } assert(require('dice').pair() == 7 and world.get 'prop')",
    );
    desk.write("m/tests/lib/dice.lua", "return { pair = function() return world.random(1, 6) + math.random(6) end }");
    desk.write("m/tests/objects/props.ron", r#"{ "prop": () }"#);
    let printed = |seed| Vec::from_iter(desk.gloaming(&["test", "m", "--seed", seed]).ok().lines().map(String::from));
    let (first, second) = (printed("1"), printed("2"));
    assert_eq!([&first[0], &first[4], &first[5]], ["ok   a", "ok   dice", "3 passed, 0 failed, with seed 1."]);
    assert!(first[1] == first[3] && first[1] != second[1] && first == printed("1"));

    desk.write("m/tests/wrong.lua", "local n = 2\nassert(n == 3, 'n is ' .. n)");
    desk.write("m/tests/faulty.lua", "world.spawn { logics = { 'bell' } } game.night()");
    let ran = desk.gloaming(&["test", "m"]).fails_with(&[
        "error: n is 2",
        "m/tests/wrong.lua:2:1",
        "cracked",
        "m/logics/bell.lua:1",
    ]);
    assert!(ran.out.contains("FAIL faulty\nFAIL wrong\n3 passed, 2 failed"), "{}", ran.out);
    assert!(desk.gloaming(&["test", "m", "dice"]).ok().contains("1 passed, 0 failed"));
    desk.gloaming(&["test", "m", "nothing"]).fails_with(&["no test has"]);
    desk.gloaming(&["test", "almanac"]).fails_with(&["has no tests"]);
    desk.script("assert(not world.get 'prop')").ok();
}

#[test]
fn the_report_says_which_mod_set_each_field() {
    let desk = Desk::new();
    desk.write(
        "m/objects/a.ron",
        r#"{ "maren": (riders: (total: 900)), "lord": (logics: { "lord": (cowardly: true) }) }"#,
    );
    desk.logic("switch", "extend = true").write("m/screens/quit.ron", "()");
    let report = |more: &[&str]| desk.gloaming(&[&["report", "first-light", "--mod", "m"], more].concat()).ok();
    let all: Value = serde_json::from_str(&report(&["--object", "maren", "--json"])).unwrap();
    let credit = |field: &str| {
        let row = all["fields"].as_array().unwrap().iter().find(|row| row["field"] == field).unwrap();
        json!([row["mod"], row["template"], row["overrules"]])
    };
    assert_eq!(credit("riders.total"), json!(["m", null, ["first-light"]]));
    assert_eq!(credit("name"), json!(["first-light", null, []]));
    assert_eq!(credit("lord.cowardly"), json!(["m", "lord", []]));
    assert_eq!(credit("lord.hidden"), json!([null, null, []]));
    assert_eq!(
        Vec::from_iter(all["order"].as_array().unwrap().iter().map(|row| &row["mod"])),
        ["core", "first-light", "m"]
    );
    let lines = Vec::from_iter(report(&[]).lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")));
    for line in ["Logic switch m core", "screens/quit.ron m core", "maren riders.total 900 m first-light"] {
        assert!(lines.iter().any(|other| other == line), "no {line:?} in {lines:#?}");
    }
}

#[test]
fn the_examples_pass_their_tests() {
    for name in EXAMPLES {
        assert!(Desk::new().gloaming(&["test", name]).ok().contains(" passed, 0 failed"));
    }
}

#[test]
fn the_examples_play_together() {
    for seed in 0..3 {
        let mut game = start("first-light", &EXAMPLES, seed);
        while game.day() < 30 && game.night().unwrap().is_ok() {
            game.view(game.players()[0], &gloaming_engine::Value::Nil).unwrap();
        }
        assert!(game.day() > 5);
        assert_no_faults(&mut game);
    }
}

#[test]
fn a_logic_chooses_the_lands_colours() {
    let desk = Desk::new();
    let ground = |mods: &[&str]| {
        desk.gloaming(
            &[&["shot", "first-light", "--out", "a.png", "--size", "160x90", "--script", "s.lua"], mods].concat(),
        )
        .ok();
        image::open(desk.path("a.png")).unwrap().to_rgb8()[(80, 70)].0
    };
    desk.write("s.lua", "while game.day < 10 do game.night() end world.get('maren').time = 10");
    let ([_, snow_green, snow_blue], [red, green, blue]) = (ground(&[]), ground(&["--mod", "seasons"]));
    assert!(snow_blue >= snow_green && green > red.max(blue), "summer is {red}, {green}, {blue}");
}
