//! Packs, and files as people save them.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    mods::CELLAR,
    support::{Desk, repository},
};

pub fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn hash(desk: &Desk, game: &[&str]) -> String {
    desk.script_with("for _ = 1, 3 do game.night() end print(world.hash())", game).ok()
}

#[test]
fn a_pack_loads_wherever_its_folder_does() {
    let desk = Desk::new();
    for name in ["first-light", "stalker"] {
        desk.gloaming(&["pack", name, "--out", &format!("a é/{name} 1.zip")]).ok();
    }
    let (folders, packs) =
        (["first-light", "--mod", "stalker"], ["a é/first-light 1.zip", "--mod", "a é/stalker 1.zip"]);
    assert_eq!(hash(&desk, &packs), hash(&desk, &folders));
    for command in ["check", "test"] {
        desk.gloaming(&[command, packs[2]]).ok();
    }
    desk.write("s.lua", "world.get('maren').location = world.all('stalker')[1].location:towards 's'");
    let picture = |game: &[&str]| {
        desk.gloaming(&[&["shot", "--out", "a.png", "--size", "160x90", "--script", "s.lua"], game].concat()).ok();
        std::fs::read(desk.path("a.png")).unwrap()
    };
    assert!(picture(&packs) == picture(&folders));

    // As a dependency beside the mod that needs it, and installed, where the later of two versions counts.
    desk.write("base/mod.ron", r#"(name: "base", version: "1.9.0")"#).write("base/lib/word.lua", "return 'old'");
    desk.write("m/mod.ron", r#"(name: "m", version: "1.0.0", depends: ["base"])"#);
    desk.gloaming(&["pack", "base"]).ok();
    desk.gloaming(&["pack", "base", "--out", "data/gloaming/mods/z.zip"]).ok();
    desk.write("base/mod.ron", r#"(name: "base", version: "1.10.0")"#).write("base/lib/word.lua", "return 'new'");
    desk.gloaming(&["pack", "base", "--out", "data/gloaming/mods/a.zip"]).ok();
    std::fs::remove_dir_all(desk.path("base")).unwrap();
    assert_eq!(desk.script("print(require 'word')").ok(), "new\n");
    std::fs::remove_dir_all(desk.path("data")).unwrap();
    assert_eq!(desk.script("print(require 'word')").ok(), "old\n");
}

#[test]
fn the_same_files_give_the_same_pack() {
    let files = [
        ("m/logics/a.lua", "return logic {}\n".to_owned() + &"-- Much the same.\n".repeat(1000)),
        ("m/notes/é b.txt", "B".into()),
    ];
    let (first, second) = (Desk::new(), Desk::new());
    files.iter().for_each(|(path, text)| _ = first.write(path, text));
    files.iter().rev().for_each(|(path, text)| _ = second.write(path, text));
    let touched = std::fs::File::options().write(true).open(second.path("m/mod.ron")).unwrap();
    touched.set_modified(std::time::UNIX_EPOCH).unwrap();
    second.write("m/.git/config", "hidden").gloaming(&["pack", "m", "--out", "m/m.zip"]).ok();
    let pack = |desk: &Desk| {
        desk.gloaming(&["pack", "m", "--out", "m/m.zip"]).ok();
        std::fs::read(desk.path("m/m.zip")).unwrap()
    };
    assert!(pack(&first) == pack(&second) && pack(&first).len() < 1000);
    first.gloaming(&["pack", "m", "--out", "m/mod.ron"]).fails_with(&["is there already, and is not a pack"]);
}

#[test]
fn a_folder_that_a_file_manager_zipped_loads_and_its_errors_name_the_pack() {
    let desk = Desk::new();
    let manifest = ("My Mod/mod.ron", "\u{feff}(name: \"m\",\r\nversion: \"1.0.0\")".as_bytes());
    let junk = ("__MACOSX/My Mod/objects/._a.ron", &b"\0\x05"[..]);
    desk.write("a.ZIP", zip_of(&[manifest, junk, ("My Mod\\objects\\à b.ron", br#"{ "a": () }"#)]));
    desk.script_with("assert(world.get 'a')", &["blank", "--mod", "a.ZIP"]).ok();
    desk.write("b.zip", zip_of(&[manifest, ("My Mod/logics/a.lua", b"\nreturn = 1")]));
    desk.gloaming(&["check", "b.zip"]).fails_with(&["b.zip/My Mod/logics/a.lua:2", "return = 1"]);
    desk.write("c.zip", &zip_of(&[manifest])[..60])
        .gloaming(&["run", "c.zip"])
        .fails_with(&["c.zip: this is not a mod's pack, or it is damaged"]);
    desk.write("d.zip", zip_of(&[junk])).gloaming(&["run", "d.zip"]).fails_with(&["d.zip: there is no mod.ron"]);
}

#[test]
fn each_of_tileds_layer_encodings_loads_the_same() {
    let desk = Desk::new();
    let clean = hash(desk.write("m/maps/cellar.tmx", CELLAR), &["blank", "--mod", "m"]);
    // Tiled itself wrote these from that map.
    for encoding in ["xml", "base64", "gzip", "zlib", "zstd"] {
        let map = std::fs::read_to_string(repository(&format!("tests/fixtures/encodings/{encoding}.tmx"))).unwrap();
        assert!(!map.contains("csv"));
        assert_eq!(hash(desk.write("m/maps/cellar.tmx", &map), &["blank", "--mod", "m"]), clean, "{encoding}");
        let wider = map.replace(r#"width="2""#, r#"width="3""#);
        desk.write("m/maps/cellar.tmx", wider)
            .script("")
            .fails_with(&["m/maps/cellar.tmx:", "has 4 tiles, but 3 × 2 needs 6"]);
    }
}
