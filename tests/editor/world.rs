//! The map's tools, and the panels around it.

use bevy_egui::egui::{Key, Modifiers, PointerButton};
use gloaming_engine::{Place, World};

use super::{Builder, scenario};
use crate::support::lua;

/// The cells of the surface whose `part` has `text` in it.
fn cells(world: &World, part: &str, text: &str) -> Vec<[i32; 2]> {
    let all = (0..64).flat_map(|y| (0..64).map(move |x| [x, y]));
    all.filter(|&[x, y]| {
        world.map().cell(Place::surface(x, y)).is_some_and(|cell| world.text_of(cell.entry(part)).contains(text))
    })
    .collect()
}

#[test]
fn each_tool_paints_each_part_of_a_cell_and_the_game_reads_it_back() {
    let desk = scenario();
    let mut builder = Builder::open(&desk, "m");
    builder.key(Key::B).click("Brush mountains").drag(&[[0, 2], [15, 2]]);
    assert_eq!(cells(builder.editor().world(), "terrain", "mountains").len(), 16, "a quick drag leaves no gaps");
    builder.click("Fill tool").click("Brush forest").drag(&[[3, 0]]);
    builder.click("Pick tool").drag(&[[1, 2]]).key(Key::R).drag(&[[14, 14], [20, 13]]);
    builder.click("Paint area").click("New area").enter("name", "Fen").drag(&[[1, 8], [2, 9]]);
    builder.click("Paint climate").enter("New brush", "<wet & \"cold\">").key(Key::F).drag(&[[8, 8]]);
    builder.click("Paint flags").click("Brush impassable").key(Key::B).enter("Brush size", "3").drag(&[[7, 7]]);
    builder.enter("New brush", "holy").enter("Brush size", "1").drag(&[[7, 7], [8, 7]]);
    builder.drag_with(PointerButton::Secondary, Modifiers::NONE, &[[8, 7]]).ctrl(Key::S);

    let game = builder.saved_game("m");
    let count = |part, text| cells(&game, part, text).len();
    assert_eq!([count("terrain", "forest"), count("terrain", "mountains"), count("area", "area_1")], [32, 20, 4]);
    assert_eq!([count("climate", "<wet & \"cold\">"), count("flags", "impassable")], [256, 9]);
    assert_eq!(cells(&game, "flags", r#"["impassable","holy"]"#), [[7, 7]]);
    assert!(desk.path("m/maps/swatches.png").exists());
    assert_eq!(cells(builder.ctrl(Key::Z).ctrl(Key::Z).editor().world(), "flags", "holy").len(), 0);
    assert_eq!(cells(builder.editor().world(), "flags", "impassable").len(), 9);
}

#[test]
fn layers_are_added_resized_and_switched() {
    let desk = scenario();
    let mut builder = Builder::open(&desk, "m");
    builder.click("Layer").click("New layer…").write("../caves").key(Key::Enter);
    assert!(builder.says("A name needs letters"));
    builder.ctrl(Key::A).write("caves").key(Key::Enter).key(Key::P).click("Brush waypoint").drag(&[[2, 3]]);
    builder.click("Layer").click("surface").click("Layer").click("Resize…").click("rows").ctrl(Key::A).write("8");
    assert!(builder.says("These would be off the map") && builder.says("    bo"));
    builder.ctrl(Key::A).write("20").key(Key::Enter).ctrl(Key::S);
    lua(
        &mut builder.saved_game("m"),
        r#"
        local below = world.get("waypoint_1").location
        assert(below == world.cell { 2, 3, "caves" } and below:towards "up" == world.cell { 2, 3 })
        assert(world.cell({ 15, 19 }).terrain.id == "plains" and not below:towards("down"))
    "#,
    );
}

#[test]
fn objects_are_placed_moved_copied_and_deleted_and_what_points_at_them_is_mended() {
    let desk = scenario();
    desk.logic("friend", r#"on = { dawn = function() world.get "door_1" end }"#);
    let mut builder = Builder::open(&desk, "m");
    builder.key(Key::P).click("Brush door").drag(&[[1, 1]]).click("Brush switch").drag(&[[2, 1]]);
    builder.click("Pick Add to targets on the map").drag(&[[1, 1]]).key(Key::V);
    // The copied lever works the copied door.
    builder
        .drag(&[[0, 0], [3, 2]])
        .drag_with(PointerButton::Primary, Modifiers::COMMAND, &[[1, 1], [1, 3]])
        .drag(&[[2, 3], [3, 4]]);
    assert_eq!(builder.ask("location FROM door"), r#"[1,1,"surface"] [2,4,"surface"]"#);
    assert_eq!(builder.ask("targets FROM switch"), r#"["door_1"] ["door_2"]"#);
    builder.drag(&[[2, 4], [15, 4]]);
    assert!(builder.says("off the map"));
    builder.key(Key::Escape).drag(&[[9, 9]]).ctrl(Key::C).drag(&[[12, 12]]).ctrl(Key::V);
    assert_eq!(builder.ask("name || liege || location.x FROM lord WHERE id = 'bo_1'"), "Boada12");

    builder.drag(&[[1, 1]]).enter("id", "bo");
    assert!(builder.says("the id `bo` is taken") && builder.says("a lever: switch.targets"));
    builder.enter("id", "postern");
    assert!(builder.says("`door_1` is still named in logics/friend.lua"));
    assert_eq!(builder.ask("targets FROM switch"), r#"["postern"] ["door_2"]"#);
    builder.key(Key::Delete);
    assert!(builder.says("switch_1: switch.targets"));
    builder.click("Delete and mend").select("ada").enter("id", "queen").ctrl(Key::S);
    assert_eq!(builder.ask("targets FROM switch"), r#"[] ["door_2"]"#);
    let text = desk.read("m/objects/all.ron");
    assert!(
        text.contains(r#""queen": (template: "lord", name: "Ada""#)
            && text.contains("// She is played.")
            && !text.contains("\"ada\"")
    );
    assert!(builder.saved_game("m").find("postern").is_none());
}

#[test]
fn a_query_is_edited_in_place_through_its_paths() {
    let desk = scenario();
    let mut builder = Builder::open(&desk, "m");
    builder.click("Table tab").enter("Query", "SELECT nmae FROM lord");
    assert!(builder.says("did you mean `name`"));
    builder.enter("Query", "SELECT id, strength, liege.name AS queen, riders.total, can, strength * 2 AS twice FROM lord ORDER BY strength");
    builder
        .enter("bo strength", "123")
        .enter("bo queen", "Adela")
        .enter("ada riders.total", "8")
        .click("bo can")
        .click("bo can ride");
    assert_eq!(builder.ask("name || strength || riders.total || can.ride FROM lord"), "Adela128true Bo1230false");
    assert!(builder.says("246") && !builder.has("bo twice"));
    builder
        .key(Key::Escape)
        .enter("Query", "SELECT liege FROM lord")
        .click("Pick ada liege on the map")
        .drag(&[[9, 9]]);
    assert_eq!(builder.ask("liege FROM lord"), "bo ada");
    builder.click("Select them all");
    assert_eq!(builder.editor().selection(), ["ada", "bo"]);
}

#[test]
fn the_previews_follow_the_map_and_a_patchs_variables() {
    let desk = scenario();
    let mut builder = Builder::open(&desk, "m");
    // Each change of picture is a new texture.
    let pictures = |builder: &Builder| {
        let textures = builder.harness.ctx.tex_manager();
        let large = textures
            .read()
            .allocated()
            .filter(|(_, meta)| meta.name == "picture" && meta.size[0] > 200)
            .map(|(id, _)| *id)
            .max();
        large.unwrap()
    };
    let mut changes_picture = |step: &dyn Fn(&mut Builder)| {
        let before = pictures(&builder);
        step(&mut builder);
        pictures(&builder) != before
    };
    assert!(changes_picture(&|it| _ = it.drag(&[[8, 12]])) && changes_picture(&|it| _ = it.key(Key::ArrowRight)));
    assert!(changes_picture(&|it| _ = it.key(Key::B).click("Brush citadel").drag(&[[10, 10]])));
    assert!(!changes_picture(&|it| _ = it.drag(&[[0, 15]])), "it is behind the eye");
    changes_picture(&|it| _ = it.click("Patches tab").enter("Search patches", "gate").click("Patch gate"));
    assert!(changes_picture(&|it| _ = it.click("open").click("true")));
}

#[test]
fn a_scenario_with_faults_opens_and_each_problem_leads_to_its_fault() {
    let desk = scenario();
    desk.write("m/logics/broken.lua", "return logic {\n  data = {\n    a = field.innt {},\n  },\n}");
    desk.write(
        "m/objects/bad.ron",
        r#"{ "cy": (template: "lord", at: (1, 1), logics: { "lord": (toughness: 999, strenght: 1) }) }"#,
    );
    desk.write("m/maps/surface.tmx", desk.read("m/maps/surface.tmx").replace("plains", "plain"));
    let mut builder = Builder::open(&desk, "m");
    assert!(builder.says("Problems (4)"));
    builder.click_on_words("did you mean `plains`");
    assert!(builder.says("0, 0 n"));
    builder.key(Key::F).drag(&[[3, 3]]).click_on_words("`cy`: lord.toughness: 999 is above");
    assert_eq!(builder.editor().selection(), ["cy"]);
    builder.click("Take out `strenght`").enter("toughness", "200").click_on_words("broken.lua:3");
    assert!(builder.control("Text of the file").value().unwrap().contains("field.innt"));
    builder.click("Text of the file").ctrl(Key::A).write("return logic { on = { start = function() error 'oh' end } }");
    builder.click("Map tab").select("cy").choose("Add a Logic…", "broken");
    builder.wait("the fault on starting", |builder| builder.says("broken.lua:1: oh") && builder.says("Problems (1)"));
    builder
        .click("Remove broken")
        .wait("no problems", |builder| builder.editor().is_checked() && builder.says("Nothing is wrong"));
}

#[test]
fn templates_are_scattered_with_the_painting_tools() {
    let desk = scenario();
    let mut builder = Builder::open(&desk, "m");
    builder.key(Key::P).click("Brush critter").click("Scatter").key(Key::R).drag(&[[1, 1], [3, 2]]).ctrl(Key::S);
    lua(&mut builder.saved_game("m"), r#"assert(#world.all "critter" == 6 and world.get "critter_3_2")"#);
}

#[test]
fn a_map_in_another_encoding_is_left_alone_until_it_is_painted() {
    let (desk, map) =
        (scenario(), std::fs::read_to_string(crate::support::repository("tests/fixtures/encodings/zstd.tmx")).unwrap());
    let mut builder = Builder::open(desk.write("m/maps/cellar.tmx", &map), "m");
    builder.select("bo").enter("name", "Beau").ctrl(Key::S);
    assert_eq!(desk.read("m/maps/cellar.tmx"), map);
    builder.click("Layer").click("cellar").key(Key::B).click("Brush forest").drag(&[[1, 1]]).ctrl(Key::S);
    let script = r#"assert(world.cell({ 1, 1, "cellar" }).terrain.id == "forest" and world.get "critter_1_0_cellar")"#;
    lua(&mut builder.saved_game("m"), script);
    assert_eq!(desk.read("m/maps/cellar.tmx").matches("<image format").count(), 3);
}
