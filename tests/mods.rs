//! Loading mods: templates, overriding, order, options and layers.

use crate::support::Desk;

#[test]
fn a_mod_changes_the_controls_by_replacing_player() {
    let desk = Desk::new();
    desk.logic(
        "player",
        r#"on = { input = function(self, msg)
        local way = ({ W = "n", A = "w", S = "s", D = "e" })[msg.key]
        if way then
          game.order(self.selected, "turn", { to = way })
          game.order(self.selected, "move")
        elseif msg.key ~= "Up" then
          self:previous(msg)
        end
    end }"#,
    );
    let script = r#"
        local player, maren = game.players[1], world.get "maren"
        local start = maren.location
        game.input(player, "Up")
        assert(maren.location == start, "the old key does nothing")
        game.input(player, "D")
        assert(maren.location == start:towards "e" and maren.facing == "e")
        game.input(player, "Right")
        assert(maren.facing == "se", "the Rust Logic that it replaced can still be called")
        assert(game.undo() and game.undo() and maren.location == start and maren.facing == "n", "a press is one step")
    "#;
    desk.script_with(script, &["first-light", "--mod", "m"]).ok();
}

#[test]
fn a_logic_may_extend_the_one_it_replaces() {
    let desk = Desk::new();
    desk.logic(
        "lord",
        r#"extend = true, data = { nights = field.int {} },
        on = { nightfall = function(self, msg) self:previous(msg) self.nights = self.nights + 1 end }"#,
    );
    let script = r#"
        local maren = world.get "maren"
        assert(game.order(maren, "turn", { to = "e" }) and game.order(maren, "move") and game.night())
        assert(maren.time == 16 and maren.lord.nights == 1)
    "#;
    desk.script_with(script, &["first-light", "--mod", "m"]).ok();
}

#[test]
fn objects_inherit_from_templates_and_a_later_mod_changes_only_what_it_gives() {
    let desk = Desk::new();
    desk.write(
        "m/objects/a.ron",
        r#"{
        "north_gate": (template: "big_gate", name: "The North Gate", at: (12, 7), logics: { "door": (open: true) }),
        "big_gate": (template: "door", logics: { "door": (refusal: "Too big.") }),
        "lord": (logics: { "lord": (cowardly: true) }),
        "maren": (name: "Mara", riders: (energy: 5)),
        "rules": (logics: { "solstice_groups": None }),
    }"#,
    );
    let script = r#"
        local gate, maren = world.get "north_gate", world.get "maren"
        assert(gate.door.open and gate.door.refusal == "Too big." and gate.look == "gate" and gate.location.x == 12)
        assert(#world.query "SELECT id FROM door WHERE id = 'big_gate'" == 0, "a template is not in play")
        assert(#world.query "SELECT id FROM lord WHERE cowardly" == 6)
        assert(maren.name == "Mara" and maren.riders.energy == 5 and maren.riders.total == 300)
        assert(world.spawn({ template = "big_gate" }).door.refusal == "Too big.")
        assert(not world.get("rules"):has "solstice_groups")
    "#;
    desk.script_with(script, &["first-light", "--mod", "m"]).ok();
}

#[test]
fn dependencies_load_first_and_are_checked() {
    let desk = Desk::new();
    desk.write("base/mod.ron", r#"(name: "base", version: "1.2.0")"#)
        .write("base/lib/greeting.lua", "return { word = 'hail' }");
    desk.write("base/objects/a.ron", r#"{ "a": (name: "base") }"#).write("m/objects/a.ron", r#"{ "a": (name: "m") }"#);
    let manifest = |rest: &str| desk.write("m/mod.ron", format!("(name: \"m\", version: \"1.0.0\",\n{rest})"));
    manifest(r#"depends: ["base ^1.1"]"#)
        .script(r#"assert(world.get("a").name == "m" and require("greeting").word == "hail")"#)
        .ok();
    manifest(r#"depends: ["base >=2"]"#).script("").fails_with(&["m/mod.ron:2:", "needs `base` >=2, but found 1.2.0"]);
    manifest(r#"depends: ["absent"]"#).script("").fails_with(&["m/mod.ron:2:", "needs the mod `absent`"]);
    manifest(r#"conflicts: ["blank"]"#).script("").fails_with(&["m/mod.ron:2:", "cannot be loaded with `blank`"]);
    desk.write("base/mod.ron", r#"(name: "base", version: "1.2.0", depends: ["m"])"#);
    manifest(r#"depends: ["base"]"#).script("").fails_with(&["in a circle: m → base → m"]);
}

#[test]
fn one_option_picks_each_mechanic() {
    let desk = Desk::new();
    desk.logic("bloodless_battle", r#"mechanic = "battle""#);
    let held = "local r = world.get 'rules' print(r:has 'solstice_battle', r:has 'bloodless_battle', r:has 'solstice_endings')";
    let with = |options: &[&str]| desk.script_with(held, &[&["first-light", "--mod", "m"], options].concat());
    assert_eq!(with(&[]).ok(), "true\tfalse\ttrue\n");
    assert_eq!(with(&["--set", "battle=bloodless", "--set", "endings=false"]).ok(), "false\ttrue\tfalse\n");
    with(&["--set", "batle=false"]).fails_with(&["did you mean `battle`?"]);
    with(&["--set", "battle=grim"]).fails_with(&["choose solstice, bloodless, true or false"]);
    desk.write("m/mod.ron", r#"(name: "m", version: "1.0.0", options: { "battle": "bloodless", "endings": false })"#);
    assert_eq!(with(&["--set", "endings=true"]).ok(), "false\ttrue\ttrue\n");
}

#[test]
fn the_rules_play_on_with_any_one_mechanic_switched_off() {
    for option in ["movement", "battle", "finds", "recruitment", "groups", "fear", "night", "endings"] {
        let script = r#"
            for _, key in ipairs { "Up", "2", "Up", "E", "S", "N", "Tab", "N" } do game.input(game.players[1], key) end
            assert(game.day == 3 and game.view(game.players[1]).eye)
        "#;
        Desk::new().script_with(script, &["first-light", "--set", &format!("{option}=false"), "--nights", "20"]).ok();
    }
}

pub const CELLAR: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16" infinite="0">
 <properties><property name="height" type="int" value="-1"/></properties>
 <tileset firstgid="1" name="all" tilewidth="16" tileheight="16" tilecount="3" columns="3">
  <tile id="0" type="cavern"/>
  <tile id="1" type="critter"/>
  <tile id="2" type="damp"/>
 </tileset>
 <layer id="1" name="terrain" width="2" height="2"><data encoding="csv">
1,1,
1,1
</data></layer>
 <layer id="2" name="objects" width="2" height="2"><data encoding="csv">0,2,0,0</data></layer>
 <layer id="3" name="flags" width="2" height="2"><data encoding="csv">3,0,0,0</data></layer>
</map>"#;

#[test]
fn a_map_is_a_stack_of_layers_and_each_player_knows_each_cell_of_each() {
    Desk::new().write("m/maps/cellar.tmx", CELLAR).script(r#"
        local first, second = game.players[1], world.spawn { logics = { "player" } }
        local lord = world.spawn { template = "lord", at = { 0, 0 }, controller = first }
        assert(not lord:step "up" and lord:step "down")
        assert(lord.location.layer == "cellar" and lord.location.terrain.id == "cavern" and lord.location.flags[1] == "damp")
        assert(#world.at { 1, 0 } == 0 and world.at({ 1, 0, "cellar" })[1].id == "critter_1_0_cellar")
        assert(first:knows { 0, 0, "cellar" } == "visited" and first:knows { 1, 1, "cellar" } == "seen")
        assert(first:knows { 1, 1 } == "unseen" and second:knows { 0, 0, "cellar" } == "unseen")
        second:reveal({ 1, 1 }, "looked_at")
        second:reveal { 1, 1 }
        assert(second:knows { 1, 1 } == "looked_at" and first:knows { 1, 1 } == "unseen")
    "#).ok();
}

#[test]
fn files_as_editors_save_them_read_like_clean_ones() {
    let files = [
        ("m/mod.ron", "(\n  name: \"m\",\n  version: \"1.0.0\",\n)\n"),
        ("m/logics/a.lua", "-- Æ\nreturn logic { data = { word = field.text { default = [[é\nè]] } } }\n"),
        ("m/objects/a.ron", "// Æ\n{ \"a\": (name: \"Ærin\nthe Bold\", logics: { \"a\": () }) }\n"),
        ("m/maps/cellar.tmx", CELLAR),
    ];
    let hash = |encode: fn(&str) -> Vec<u8>| {
        let desk = Desk::new();
        desk.write("m/logics/.#a.lua", "junk").write("m/objects/a.ron~", "junk").write("m/objects/._a.ron", "junk");
        for (path, text) in files.into_iter().chain([("s.lua", "print(world.hash())\n")]) {
            desk.write(path, encode(text));
        }
        desk.gloaming(&["run", "blank", "--mod", "m/", "--script", "s.lua"]).ok()
    };
    let clean = hash(|text| text.into());
    assert_eq!(hash(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into()), clean);
    assert_eq!(
        hash(|text| [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()),
        clean
    );
}
