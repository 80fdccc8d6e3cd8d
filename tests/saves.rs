//! Saving and loading, across changes to the mods and damage to the file.

use gloaming_engine::{File, Game};
use proptest::prelude::*;

use crate::{
    bad_input::{PATCHES, damaged},
    mods::CELLAR,
    properties::seeded,
    support::{Desk, lua, repository, start},
};

const WITH_M: [&str; 3] = ["blank", "--mod", "m"];

fn save(desk: &Desk, script: &str) {
    desk.script_with(script, &[&WITH_M[..], &["--save", "a.save"]].concat()).ok();
}

fn load(desk: &Desk, script: &str) -> crate::support::Ran {
    desk.script_with(script, &[&WITH_M[..], &["--load", "a.save"]].concat())
}

#[test]
fn a_save_holds_everything() {
    let desk = Desk::new();
    desk.write("m/maps/cellar.tmx", CELLAR).logic("a", r#"
        data = { x = field.number {}, other = field.object { default = "rules" }, spot = field.cell {}, words = field.text {} },
        messages = { chime = { from = field.object {} } },
        on = { chime = function(_, msg) print(msg.from.id) end, dawn = function() print "dawn" end, added = function() print "added" end },
    "#);
    let rest = "print(world.hash(), world.random(1, 1e9), world.spawn({}).id) game.night() print(world.hash())";
    let first = r#"
        local a, gone = world.spawn { id = "a", logics = { { "a", x = 0.1 + 0.2, words = "\"\n\0é" } } }, world.spawn {}
        local b = world.spawn { logics = { { "a", other = gone, spot = { 1, 1, "cellar" } } } }
        a.a.other = nil
        b:later("chime", { from = gone }, { nights = 1 })
        b.a:ignore "dawn"
        gone:despawn()
        world.cell({ 3, 3 }).terrain = "lake"
        game.players[1]:reveal(world.get "critter_1_0_cellar")
        game.players[1]:tell "Hail."
        world.random(1, 6)
    "#;
    save(&desk, first);
    let straight = desk.script(&format!("{first} {rest}")).ok();
    assert_eq!(format!("added\nadded\n{}", load(&desk, rest).ok()), straight);
    assert!(straight.contains("#1\ndawn\n"), "{straight}");
}

#[test]
fn fields_are_matched_by_name_and_migrated() {
    let desk = Desk::new();
    desk.logic("toll", "data = { fee = field.int {}, pence = field.text {} }");
    desk.write("m/objects/a.ron", r#"{ "a": (template: "t"), "t": (logics: { "toll": (fee: 7, pence: "12") }) }"#);
    save(&desk, "");
    desk.write("m/mod.ron", r#"(name: "m", version: "2.0.0")"#).write("m/objects/a.ron", r#"{ "new": (name: "New") }"#);
    desk.logic(
        "toll",
        r#"data = { fresh = field.int { default = 3 }, toll = field.int { was = "fee" }, pence = field.int {} }"#,
    );
    load(&desk, "").fails_with(&["a.save:", "object `a`: toll.pence: expected a whole number"]);
    desk.logic(
        "toll",
        r#"data = { fresh = field.int { default = 3 }, toll = field.int { was = "fee" }, pence = field.int {} },
        on = { migrate = function(self, msg) assert(msg.from == "1.0.0") self.pence = tonumber(msg.old.pence) end }"#,
    );
    load(
        &desk,
        r#"local t = world.get("a").toll assert(t.toll == 7 and t.fresh == 3 and t.pence == 12 and world.get "new" and world.get("t").toll.pence == 12)"#,
    )
    .ok();
}

#[test]
fn all_of_a_missing_logic_is_kept_for_when_it_returns() {
    let desk = Desk::new();
    desk.logic(
        "purse",
        r#"data = { coins = field.int {}, luck = field.int { semantic = "luck" } }, messages = { due = {} },
        on = { dawn = function() error "ignored" end, due = function(self) self.coins = self.coins + 1 end }"#,
    );
    save(
        &desk,
        r#"
        local a = world.spawn { id = "a", logics = { { "purse", coins = 9, luck = 4 }, "scenery" } }
        a.purse:ignore "dawn"
        a:later("due", {}, { nights = 1 })
    "#,
    );
    let line = || {
        desk.read("a.save")
            .lines()
            .find(|line| line.contains(r#""id":"a""#))
            .map(|line| line[line.find("\"logics").unwrap()..].to_owned())
    };
    let before = line();
    let without = desk.gloaming(&["run", "blank", "--load", "a.save", "--nights", "2", "--save", "a.save"]);
    assert!(without.status == 0 && without.err.contains("the mod `m`, which is not loaded"), "{}", without.err);
    assert_eq!(line(), before);
    load(&desk, r#"local a = world.get "a" assert(a.purse.coins == 9 and a.luck == 4 and game.night() and a.purse.coins == 10)"#).ok();
}

#[test]
fn a_damaged_save_is_named_with_its_line() {
    let desk = Desk::new();
    save(&desk, "");
    let whole = desk.read("a.save");
    let lines: Vec<_> = whole.lines().collect();
    let with = |text: String| load(desk.write("a.save", text), "");
    with(lines[..9].join("\n")).fails_with(&["a.save:9: the save is damaged: lines are missing"]);
    with([&lines[..5], &lines[6..]].concat().join("\n")).fails_with(&["lines are missing"]);
    with(whole.replacen("\"object\"", "\"objet\"", 1)).fails_with(&["a.save:4: the save is damaged"]);
    with(whole.replacen("\"active\":false", "\"active\":7", 1))
        .fails_with(&["a.save:4: ", "active: expected true or false"]);
    with(whole.replacen("\"gloaming_save\":1", "\"gloaming_save\":99", 1))
        .fails_with(&["a.save:1: the save has format 99"]);
    with("Dear diary".into()).fails_with(&["a.save:1: this is not a Gloaming save"]);
    with(format!("\u{feff}{}\r\n", whole.replace('\n', "\r\n"))).ok();
    desk.gloaming(&["run", "first-light", "--load", "a.save"]).fails_with(&["this is a save of `blank`"]);
}

#[cfg(unix)]
#[test]
fn a_failed_save_leaves_the_previous_one_whole() {
    let desk = Desk::new();
    save(&desk, "");
    let before = desk.read("a.save");
    // The limit on a file's size makes the write fail part of the way through, as a full disk would.
    let limited = format!(
        "trap '' XFSZ; ulimit -f 1; exec {} run blank --nights 1 --save a.save",
        env!("CARGO_BIN_EXE_gloaming")
    );
    let output = std::process::Command::new("sh").args(["-c", &limited]).current_dir(desk.path("")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("a.save: cannot save"), "{output:?}");
    assert_eq!((output.status.code(), desk.read("a.save")), (Some(1), before));
    assert_eq!(desk.path("").read_dir().unwrap().count(), 3, "only `m`, the script and the save are there");
}

/// Released formats must open for ever: add a file here for each, and never change one.
#[test]
fn a_save_of_format_1_opens_and_plays_on() {
    let save = repository("tests/fixtures/format-1.save");
    let script = r#"
        assert(game.day == 2 and world.get("bram").lord.leader == world.get "maren" and world.get("maren").riders.total == 800)
        assert(game.view(game.players[1]).eye.id == "maren" and game.input(game.players[1], "Up") and game.night())
    "#;
    Desk::new().script_with(script, &["first-light", "--load", save.to_str().unwrap()]).ok();
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_damage_to_a_save_causes_a_panic(at: prop::sample::Index, length in 0..6usize, patch in PATCHES) {
        let mut game = start("blank", &[], 0);
        lua(&mut game, r#"
            local lord = world.spawn { template = "lord", at = { 1, 1 }, controller = "player" }
            game.players[1].selected = lord
            lord:later("dawn", {}, { nights = 1 })
            game.order(lord, "move")
        "#);
        let file = File::in_memory("a.save", damaged(&game.save_to_bytes(), at, length, &patch));
        match Game::load(game.mods().clone(), &file) {
            Ok(mut game) => drop(game.night().unwrap()),
            Err(error) => prop_assert!(error.origin().is_some_and(|origin| origin.line.is_some()), "{error}"),
        }
    }
}
