//! Saving changes no more than it must, and no work is lost.

use std::{collections::BTreeMap, path::Path};

use bevy_egui::egui::Key;
use gloaming_editor::{Edit, Project, SourceEdit, Stroke, Wish};
use gloaming_engine::{Files, Name, Role, Value, spec};

use super::{Builder, scenario};
use crate::support::{Desk, lua, repository};

pub fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    Files::folder(folder).unwrap().iter().map(|(path, file)| (path.into(), file.bytes().unwrap().into())).collect()
}

/// A desk with a copy of a folder as `copy`.
pub fn copy_of(folder: &Path) -> Desk {
    let desk = Desk::new();
    contents(folder).iter().for_each(|(path, bytes)| _ = desk.write(&format!("copy/{path}"), bytes));
    desk
}

pub fn project(folder: &Path) -> Project {
    Project::in_place(gloaming::catalog().unwrap().resolve(folder.to_str().unwrap(), &[""; 0]).unwrap()).unwrap()
}

fn set(id: &str, field: &str, inner: &[&str], value: impl Into<Value>) -> Edit {
    Edit::Set {
        objects: vec![id.into()],
        field: field.into(),
        inner: inner.iter().copied().map(Name::from).collect(),
        value: value.into(),
    }
}

fn paint(role: Role, class: &str, cells: &[[i32; 2]]) -> Edit {
    Edit::Paint(Stroke { layer: "surface".into(), cells: cells.into(), role, class: class.into(), erase: false })
}

/// How many lines differ, between files that must have as many.
fn changed_lines(before: &BTreeMap<String, Vec<u8>>, after: &BTreeMap<String, Vec<u8>>) -> usize {
    assert!(before.keys().eq(after.keys()));
    let in_file = |(a, b): (&Vec<u8>, &Vec<u8>)| {
        let [a, b] = [a, b].map(|bytes| Vec::from_iter(bytes.split(|&byte| byte == b'\n')));
        assert_eq!(a.len(), b.len());
        a.iter().zip(&b).filter(|(a, b)| a != b).count()
    };
    before.values().zip(after.values()).map(in_file).sum()
}

/// Opens and saves a scenario, then changes every `stride`th value that its files give, saving and undoing each.
fn check_round_trips(folder: &Path, stride: usize) -> usize {
    let (before, mut project) = (contents(folder), project(folder));
    assert_eq!(project.draft().problems().len() + project.errors().count(), 0);
    project.save().unwrap();
    assert!(contents(folder) == before);
    let (draft, mut edits) = (project.draft(), Vec::new());
    for object in draft.templates().chain(draft.objects()) {
        let own = draft
            .entries(object)
            .filter(|(giver, _)| !giver.is_tile && giver.mod_name == project.edited().manifest.name);
        for (_, slot) in own.flat_map(|(_, entry)| spec::fields(draft.registry(), entry)) {
            let field = draft.registry().field(slot);
            let other = match (draft.value(object, slot).unwrap(), &field.kind) {
                (Value::Bool(on), _) => Value::Bool(!on),
                (&Value::Int(int), _) => Value::Int(if int > 0 { int - 1 } else { int + 1 }),
                (Value::Text(text), gloaming_engine::Kind::Text) => format!("{text}\n\"changed\"").into(),
                (&Value::Place(place), _) => draft.plain(&place.offset(1 - 2 * (place.x % 2), 0).into()),
                (Value::Object(_), _) => Value::Nil,
                _ => continue,
            };
            edits.push(set(draft.id(object), &draft.registry().slot_name(slot), &[], other));
        }
    }
    for edit in edits.iter().step_by(stride) {
        project.apply(edit.clone()).unwrap();
        project.save().unwrap();
        assert_eq!(changed_lines(&before, &contents(folder)), 1, "{edit:?}");
        assert!(project.undo());
        project.save().unwrap();
        assert!(contents(folder) == before, "{edit:?}");
    }
    edits.len()
}

#[test]
fn saving_a_shipped_scenario_changes_no_byte_and_changing_a_value_changes_one_line() {
    let catalog = gloaming::catalog().unwrap();
    let shipped = catalog.named().filter(|each| each.has_world()).map(|each| format!("mods/{}", each.manifest.name));
    let folders = shipped.chain(["logics/tests".into()]);
    let values: usize = folders.map(|folder| check_round_trips(&copy_of(&repository(&folder)).path("copy"), 3)).sum();
    assert!(values > 200);
}

#[test]
#[cfg_attr(not(has_tme), ignore = "needs The Midnight Engine's data")]
fn the_same_holds_for_the_imported_classic() {
    let (_desk, folder) = crate::classic::imported();
    assert!(check_round_trips(Path::new(&folder), 101) > 1000);
}

#[test]
fn comments_layout_and_line_ends_survive_additions_and_removals() {
    let before = r#"#![enable(implicit_some)]
/* Head. */
{ // Cast.
	'\x61': (),
}"#
    .replace("\t'\\x61': (),", "\t// Ada leads.\n\t\"ada\" : ( template: \"lord\", at: [5,6] /* here */, logics: { \"lord\": (\n\t\tstrength: 0x10, // hex\n\t\tcalls: [\n\t\t\t\"a\", // first\n\t\t\t\"b\"\n\t\t],\n\t\tbravery: 1 // last\n\t) } ),\n\n\t// Bo goes.\n\t\"bo\": (name: r#\"B\"o\"#), // Farewell.\n\t\"cy\": (logics: [\"waypoint\"])");
    let after = before
        .replace("\t\tstrength: 0x10, // hex\n", "\t\t// hex\n")
        .replace("\"b\"\n", "\"b\",\n\t\t\t\"c\"\n")
        .replace("bravery: 1 // last\n", "bravery: 1, // last\n\t\their: true\n")
        .replace("\"bo\": (name: r#\"B\"o\"#), ", "")
        .replace("(logics: [\"waypoint\"])", "(name: \"Cy\", logics: [\"waypoint\"])");
    let mixed = |text: &str| text.replace("Head. */\n", "Head. */\r\n").replace("goes.\n", "goes.\r\n");
    for encode in [|text: &str| text.to_owned(), mixed, |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"))]
    {
        let desk = scenario();
        desk.write("m/objects/all.ron", encode(&before));
        let mut project = project(&desk.path("m"));
        let revert =
            SourceEdit::Revert { objects: vec!["ada".into()], field: "lord.strength".into(), inner: Vec::new() };
        let edits = [
            set("ada", "lord.calls", &[], vec!["a", "b", "c"]),
            set("ada", "lord.heir", &[], true),
            set("cy", "name", &[], "Cy"),
        ];
        edits
            .into_iter()
            .chain([revert.into(), Edit::Delete(vec!["bo".into()])])
            .for_each(|edit| _ = project.apply(edit).unwrap());
        project.save().unwrap();
        assert_eq!(desk.read("m/objects/all.ron"), encode(&after));
    }
}

#[test]
fn painting_changes_only_its_rows_and_keeps_what_tiled_put_in_the_map() {
    let desk = copy_of(&repository("mods/first-light"));
    let path = "copy/maps/surface.tmx";
    // A comment, and a tile that is flipped.
    desk.write(
        path,
        desk.read(path).replacen(" <layer", " <!-- Mine. -->\n <layer", 1).replacen("\n5,5,", "\n2147483653,5,", 1),
    );
    let (before, mut project) = (contents(&desk.path("copy")), project(&desk.path("copy")));
    project.apply(paint(Role::Terrain, "lake", &[[1, 0], [2, 0], [4, 7]])).unwrap();
    project.save().unwrap();
    assert_eq!(changed_lines(&before, &contents(&desk.path("copy"))), 2);
    for (class, tilesets) in [("wet", 5), ("dry", 5)] {
        project = self::project(&desk.path("copy"));
        project.apply(paint(Role::Climate, class, &[[class.len() as i32, class.as_bytes()[0] as i32 % 24]])).unwrap();
        project.save().unwrap();
        assert_eq!(desk.read(path).matches("<tileset").count(), tilesets);
    }
    let text = desk.read(path);
    assert!(
        text.contains("<!-- Mine. -->") && text.contains("\n2147483653,6,6,") && text.contains(r#"nextlayerid="6""#)
    );
    // Read by the `tiled` crate alone, with each tileset's image where the map says that it is.
    let map = tiled::Loader::new().load_tmx_map(desk.path(path)).unwrap();
    for image in map.tilesets().iter().map(|set| set.image.as_ref().unwrap()) {
        assert_eq!(image::image_dimensions(&image.source).unwrap(), (image.width as u32, image.height as u32));
    }
}

#[test]
fn changes_to_a_built_in_scenario_are_saved_as_a_mod_of_the_differences() {
    let (desk, original) = (Desk::new(), contents(&repository("mods/first-light")));
    let mut builder = Builder::open(&desk, "first-light");
    builder
        .select("maren")
        .enter("strength", "21")
        .select("flint_patrol")
        .key(Key::Delete)
        .select("wolves_6_4")
        .key(Key::Delete);
    builder.key(Key::B).click("Brush lake").drag(&[[13, 20]]).ctrl(Key::S).ctrl(Key::A).write("blank").key(Key::Enter);
    assert!(builder.says("There is a mod named `blank` already"));
    builder.ctrl(Key::A).write("thaw").key(Key::Enter);

    assert!(contents(&repository("mods/first-light")) == original);
    assert_eq!(
        Vec::from_iter(contents(&desk.path("data/gloaming/mods/thaw")).keys()),
        ["maps/surface.tmx", "maps/swatches.png", "mod.ron", "objects/changes.ron"]
    );
    let changes = "{\n    \"maren\": (logics: { \"lord\": (strength: 21) }),\n    \"flint_patrol\": None,\n}\n";
    assert_eq!(desk.read("data/gloaming/mods/thaw/objects/changes.ron"), changes);
    assert_eq!(desk.read("data/gloaming/mods/thaw/maps/surface.tmx").matches("<tile ").count(), 2);
    let script = r#"
        assert(world.get("maren").lord.strength == 21 and world.get("maren").riders.total == 300)
        assert(world.cell({ 13, 20 }).terrain.id == "lake" and world.cell({ 12, 18 }).terrain.id == "citadel")
        print(#world.query "SELECT id FROM regiment", #world.at({ 6, 4 }), #world.query "SELECT id FROM critter")
    "#;
    assert_eq!(desk.script_with(script, &["thaw"]).ok(), "4\t0\t15\n");
    // It is the user's own now, so it is opened by name and changed in place.
    builder.ctrl(Key::O).click("First Light, changed");
    assert!(builder.editor().project().folder().is_some());
}

#[test]
fn a_new_scenario_is_made_from_nothing() {
    let desk = Desk::new();
    let mut builder = Builder::open(&desk, "blank");
    builder.ctrl(Key::N).write("The Long Pass").enter("columns", "9");
    builder.wait("the hint", |builder| builder.says("Nobody can be played yet"));
    builder.key(Key::P).click("Brush lord").drag(&[[8, 23]]).choose("controller", "player").ctrl(Key::S);
    builder.wait("no problems", |builder| builder.editor().is_checked() && builder.says("Nothing is wrong"));
    assert!(desk.gloaming(&["list"]).ok().contains("the-long-pass"));
    lua(&mut builder.saved_game("data/gloaming/mods/the-long-pass"), r#"assert(game.order("lord_1", "move"))"#);
}

#[test]
fn unsaved_work_is_asked_about_on_leaving_and_recovered_after_a_crash() {
    let desk = scenario();
    let mut builder = Builder::open(&desk, "m");
    builder
        .select("ada")
        .enter("name", "Adela")
        .key(Key::B)
        .click("Brush lake")
        .drag(&[[1, 1]])
        .ctrl(Key::Q)
        .click("Cancel");
    assert_eq!(builder.editor().take_wish(), None);
    let hash = builder.editor().world().hash();
    // Dropped with no question answered, as by a crash; and again with the offer unanswered.
    drop(builder);
    Builder::open(&desk, "m").key(Key::Escape);
    let mut builder = Builder::open(&desk, "m");
    assert_eq!(builder.click("Recover").editor().world().hash(), hash);
    builder.ctrl(Key::Q).click("Save");
    assert_eq!(builder.editor().take_wish(), Some(Wish::Quit));
    drop(builder);

    let mut builder = Builder::open(&desk, "m");
    assert!(!builder.has("Recover") && builder.editor().world().hash() == hash);
    builder.select("ada").enter("name", "Gone").ctrl(Key::Q).click("Discard");
    assert_eq!(builder.editor().take_wish(), Some(Wish::Quit));
    drop(builder);
    assert!(!Builder::open(&desk, "m").has("Recover") && !desk.read("m/objects/all.ron").contains("Gone"));
}

#[test]
fn a_file_changed_outside_is_reloaded_or_asked_about() {
    let (desk, path) = (scenario(), "m/objects/all.ron");
    let outside = |from: &str, to: &str| _ = desk.write(path, desk.read(path).replace(from, to));
    let mut builder = Builder::open(&desk, "m");
    builder.key(Key::B).click("Brush lake").drag(&[[1, 1]]).key(Key::V);
    outside("Ada", "Ann");
    builder.wait("the reload", |builder| builder.ask("name FROM lord") == "Ann Bo");
    // Undo takes back the painting, and not what was done outside.
    assert!(!builder.ctrl(Key::Z).ctrl(Key::Z).editor().project().is_dirty());

    builder.select("bo").enter("name", "Bob");
    outside("Ann", "Amy");
    builder.wait("the question", |builder| builder.has("Keep mine")).click("Take the one on disk");
    assert_eq!(builder.ask("name FROM lord") + &builder.ctrl(Key::Z).ask("name FROM lord"), "Amy BoAnn Bob");
    outside("Amy", "Ava");
    builder.wait("the question", |builder| builder.has("Keep mine")).click("Keep mine").ctrl(Key::S);
    assert!(desk.read(path).contains("Bob") && !desk.read(path).contains("Ava"));

    outside("Ann\"", "Ann");
    builder.wait("the error", |builder| builder.says("⚠ all.ron:")).enter("name", "Rob");
    assert!(builder.says("cannot be read; mend it first") && builder.ask("name FROM lord") == "Ann Bob");
}

#[test]
fn a_save_that_would_overwrite_or_cannot_finish_replaces_nothing() {
    let desk = scenario();
    let mut project = project(&desk.path("m"));
    project.apply(set("ada", "name", &[], "Adela")).unwrap();
    project.apply(paint(Role::Terrain, "lake", &[[0, 0]])).unwrap();
    desk.write("m/objects/all.ron", desk.read("m/objects/all.ron") + "// Theirs.\n");
    let before = contents(&desk.path("m"));
    assert!(project.save().unwrap_err().to_string().contains("objects/all.ron was changed outside"));
    project.keep_ours("objects/all.ron");
    // The last file to be written has a file where its folder belongs.
    project.apply(SourceEdit::Write { path: "screens/x.ron".into(), text: "()".into() }.into()).unwrap();
    desk.write("m/screens", "");
    assert!(project.save().unwrap_err().to_string().contains("screens/x.ron: cannot save"));
    std::fs::remove_file(desk.path("m/screens")).unwrap();
    assert!(contents(&desk.path("m")) == before && project.is_dirty());
    assert!(project.apply(SourceEdit::Write { path: "../x.lua".into(), text: String::new() }.into()).is_err());

    // Should the whole folder go, what the editor holds is saved whole.
    let hash = project.draft().hash();
    std::fs::remove_dir_all(desk.path("m")).unwrap();
    project.save().unwrap();
    assert_eq!(self::project(&desk.path("m")).draft().hash(), hash);
}

#[test]
fn a_lists_comments_move_with_their_items() {
    let desk = scenario();
    let file = |items: &str| {
        format!(r#"{{ "a": (template: "lord", logics: {{ "lord": (calls: {items}) }}) }}"#).replace('\'', "\"")
    };
    for (before, now, after) in [
        (
            "[\n  'a', // 1\n  'b', // 2\n  'c', // 3\n]",
            vec!["b", "a", "c"],
            "[\n  'b', // 2\n  'a', // 1\n  'c', // 3\n]",
        ),
        ("['a', 'b', 'c']", vec!["c", "b", "a", "d"], "['c', 'b', 'a', 'd']"),
        ("['a', // 1\n  'b']", vec!["b", "a"], "[\n  'b', 'a' // 1\n]"),
    ] {
        desk.write("m/objects/all.ron", file(before));
        let mut project = project(&desk.path("m"));
        project.apply(set("a", "lord.calls", &[], now)).unwrap();
        assert_eq!(project.text("objects/all.ron").unwrap(), file(after));
    }
}

#[test]
fn what_is_deleted_stays_so_and_leaves_nothing_dangling() {
    let desk = scenario();
    desk.write(
        "m/objects/more.ron",
        r#"{ "lord_1": (template: "lord", name: "Old", at: (1, 1)), "kind": (), "one": (template: "kind") }"#,
    );
    let mut over = Project::over(project(&desk.path("m")).saved_mods().clone()).unwrap();
    let place = |template: &str| Edit::Create {
        stem: "lord".into(),
        template: Some(template.into()),
        logic: None,
        at: vec![2, 2].into(),
    };
    over.apply(Edit::Delete(vec!["lord_1".into(), "one".into()])).unwrap();
    assert_eq!(over.apply(place("lord")).unwrap(), ["lord_2"]);
    assert!(over.draft().is_template(over.draft().named("kind").unwrap()) && over.apply(place("one")).is_err());

    // Painting over a tile deletes its object, entry and all.
    let edits = [
        paint(Role::Objects, "lord", &[[3, 3]]),
        set("lord_3_3", "name", &[], "Tile"),
        set("bo", "liege", &[], "lord_3_3"),
    ];
    edits.into_iter().for_each(|edit| _ = over.apply(edit).unwrap());
    over.end_gesture();
    over.apply(paint(Role::Objects, "door", &[[3, 3]])).unwrap();
    assert!(over.draft().find("lord_3_3").is_none() && over.draft().problems().is_empty());

    // With the mod beneath broken or gone, nothing is edited blind, and the work can still be saved.
    desk.write("m/objects/more.ron", "{");
    over.check_disk().unwrap();
    assert!(over.apply(place("lord")).unwrap_err().to_string().contains("more.ron cannot be read"));
    over.save_as("over", &desk.path("over")).unwrap();
    std::fs::remove_dir_all(desk.path("m")).unwrap();
    over.undo();
    over.save().unwrap();
    assert!(desk.read("over/objects/changes.ron").contains("Tile"));
}

#[test]
fn renaming_keeps_a_tile_and_a_changed_tileset_is_read_again() {
    let desk = copy_of(&repository("mods/first-light"));
    let (map, mut edited) = (desk.read("copy/maps/surface.tmx"), project(&desk.path("copy")));
    edited.apply(SourceEdit::Rename { from: "alder".into(), to: "ash".into() }.into()).unwrap();
    assert_eq!(edited.text("maps/surface.tmx").unwrap(), map.replace(r#"type="alder""#, r#"type="ash""#));

    let (desk, map) = (scenario(), scenario().read("m/maps/surface.tmx"));
    let tileset = &map[map.find("<tileset").unwrap()..map.find("</tileset>").unwrap() + "</tileset>".len()];
    desk.write("m/maps/surface.tmx", map.replace(tileset, r#"<tileset firstgid="1" source="t.tsx"/>"#))
        .write("m/maps/t.tsx", tileset);
    let mut edited = project(&desk.path("m"));
    desk.write("m/maps/t.tsx", tileset.replace("plains", "lake"));
    edited.check_disk().unwrap();
    assert_eq!(edited.draft().layers()["surface"].classes, ["lake"]);
}

#[test]
fn undoing_past_an_outside_change_asks_first() {
    let desk = scenario();
    let mut edited = project(&desk.path("m"));
    edited.apply(set("ada", "name", &[], "Adela")).unwrap();
    edited.save().unwrap();
    desk.write("m/objects/all.ron", desk.read("m/objects/all.ron") + "// Theirs.\n");
    edited.check_disk().unwrap();
    assert!(edited.undo() && edited.save().is_err() && desk.read("m/objects/all.ron").contains("Theirs"));
    edited.keep_ours("objects/all.ron");
    assert!(edited.undo() && edited.save().is_ok());
    assert_eq!(desk.read("m/objects/all.ron"), scenario().read("m/objects/all.ron"));
}

#[test]
fn each_file_has_its_own_undo_of_typing() {
    let desk = scenario();
    desk.logic("a", "doc = 'a'").logic("b", "doc = 'b'");
    let mut builder = Builder::open(&desk, "m");
    builder.click("Files tab").choose("Choose a file", "a.lua").click("Text of the file").write(" -- typed");
    builder.choose("Choose a file", "b.lua").click("Text of the file").ctrl(Key::Z).ctrl(Key::S);
    assert_eq!(
        [desk.read("m/logics/a.lua"), desk.read("m/logics/b.lua")],
        ["return logic { doc = 'a' } -- typed", "return logic { doc = 'b' }"]
    );
}
