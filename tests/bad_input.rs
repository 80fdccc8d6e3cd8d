//! A broken file gets an error with file, line and cause, and never a panic.

use gloaming_engine::{File, Files, Game, Mod, Setup};
use proptest::prelude::*;

use crate::{
    mods::CELLAR,
    properties::seeded,
    support::{Desk, repository},
};

#[track_caller]
fn broken(path: &str, contents: impl AsRef<[u8]>, line: usize, cause: &str) {
    Desk::new().write(path, contents).script("").fails_with(&[&format!("error: {path}:{line}: "), cause]);
}

#[test]
fn a_broken_manifest() {
    broken("m/mod.ron", "(name: \"m\",\nversion: \"one\")", 2, "unexpected character");
    broken("m/mod.ron", "(name: \"m\", version: \"1.0.0\",\n\ntitel: \"M\")", 3, "titel");
    broken("m/mod.ron", "(name: \"m\")", 1, "version");
    broken("m/mod.ron", b"(name: \"m\", version: \"1.0.0\",\ntitle: \"caf\xe9\")", 2, "not UTF-8");
    Desk::new().gloaming(&["run", "frist-light"]).fails_with(&["did you mean `first-light`?"]);
    Desk::new().gloaming(&["run", "no/such"]).fails_with(&["no/such/mod.ron"]);
}

#[test]
fn a_broken_object_file() {
    let object =
        |body: &str, line, cause| broken("m/objects/a.ron", format!("{{\n\"a\": (\n{body}\n),\n}}"), line, cause);
    object("name: \"A\"\nat: (1, 1)", 4, "comma");
    object("name: \"A\",\nat: (99, 1)", 4, "object `a`: location: 99,1 is off the map");
    object("nmae: \"A\"", 3, "did you mean `name`?");
    object("energy: 5", 3, "none of its Logics has the semantic `energy`");
    object("template: \"lrod\"", 3, "did you mean `lord`?");
    object("template: \"a\"", 3, "templates go in a circle: a → a");
    object("logics: {\n\"dor\": () }", 4, "did you mean `door`?");
    object("logics: { \"door\": (\nopen: true,\nopne: true) }", 5, "did you mean `open`?");
    object("logics: { \"door\": (\nopen: 1) }", 4, "door.open: expected true or false, found 1");
    object("logics: { \"lord\": (\nliege: \"nobody\") }", 4, "unknown object `nobody`");
    object("logics: { \"lord\": (\nliege: \"rules\") }", 4, "expected an object with `lord`");
    object("logics: { \"regiment\": (\nkind: Riders) }", 4, "a word without quotes");
    object("name: \"A\",\nname: \"B\"", 4, "`name` is given twice");
    broken("m/objects/a.ron", "\n[1, 2]", 2, "expected objects by id");
    broken("m/objects/a.ron", "[".repeat(100_000), 1, "recursion limit");
}

#[test]
fn a_broken_logic() {
    let logic = |body: &str, line, cause| broken("m/logics/a.lua", format!("return logic {{\n{body}\n}}"), line, cause);
    logic("on = {\ndawn = function( end }", 3, "Expected");
    logic("data = {\nx = field.itn {} }", 3, "did you mean `int`?");
    logic("data = {\nx = field.int { defualt = 1 } }", 3, "did you mean `default`?");
    logic("data = {\nx = field.int { default = 9, max = 5 } }", 3, "default: 9 is above the maximum");
    logic("data = {\nx = field.semantic \"enrgy\" }", 3, "did you mean `energy`?");
    logic("data = {\nx = field.object { with = \"lrd\" } }", 3, "did you mean `lord`?");
    logic("data = {\nx = field.int { show_if = \"y\" } }", 3, "show_if: unknown field `y`");
    logic("data = { x = 5 }", 1, "field `x`: expected a field");
    logic("on = {\ndwan = function() end }", 3, "did you mean `dawn`?");
    logic("on = { dawn = 5 }", 1, "on.dawn: expected a function");
    logic("dtaa = {}", 1, "did you mean `data`?");
    logic("doc = world.get(\"rules\")", 2, "there is no world yet");
    broken("m/logics/a.lua", "\nwhile true do end", 2, "endless loop");
    Desk::new()
        .write("m/logics/a.lua", "return {}")
        .script("")
        .fails_with(&["m/logics/a.lua: ", "must end with `return logic"]);
}

#[test]
fn a_broken_map() {
    let map = |from, to, line, cause| broken("m/maps/cellar.tmx", CELLAR.replace(from, to), line, cause);
    map("1,1\n<", "1\n<", 9, "has 3 tiles, but 2 × 2 needs 4");
    map("1,1\n<", "1,x\n<", 11, "has \"x\" where a tile's number belongs");
    map("1,1\n<", "1,7\n<", 9, "has at 1,1 tile 6 of `all`, which has no class");
    map("\"cavern\"", "\"cavren\"", 5, "did you mean `cavern`?");
    map("\"critter\"", "\"criter\"", 6, "did you mean `critter`?");
    map("name=\"flags\"", "name=\"flgas\"", 14, "did you mean `flags`?");
    map("</tileset>", "</tilest>", 8, "expected 'tileset' tag");
    map("orthogonal\" width=\"2\"", "orthogonal\" width=\"900000\"", 2, "outside the limit");
    map("\n</map>", "", 14, "never closed");
}

#[test]
fn a_broken_script() {
    Desk::new().script("\n\nlocal x = = 1").fails_with(&["script.lua:3: Expected"]);
    assert_eq!(
        Desk::new().script("print 'so far'\nlocal x = nil + 1").fails_with(&["script.lua:2: attempt"]).out,
        "so far\n"
    );
    Desk::new().gloaming(&["run", "blank", "--script", "absent.lua"]).fails_with(&["absent.lua: No such file"]);
}

#[test]
fn a_broken_screen() {
    broken("m/screens/a.ron", "(areas: [(gadgets: [\nTxet(text: \"a\")])])", 2, "Txet");
    let desk = Desk::new();
    desk.write("m/screens/a.ron", "(areas: [(gadgets: [\nText(text: \"{player.nmae}\")])])");
    desk.script("game.view(game.players[1])").fails_with(&["m/screens/a.ron:2: ", "did you mean `name`?"]);
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_out_of_a_mod() {
    let desk = Desk::new();
    desk.write("secret.ron", "{}").write("m/objects/a.ron", "{}");
    std::os::unix::fs::symlink(desk.path("secret.ron"), desk.path("m/objects/b.ron")).unwrap();
    desk.script("").fails_with(&["m/objects/b.ron: a link may lead only to a file in the same mod"]);
}

/// The text with a stretch cut out, and `patch` in its place.
pub fn damaged(text: &[u8], at: prop::sample::Index, length: usize, patch: &str) -> Vec<u8> {
    let start = at.index(text.len());
    [&text[..start], patch.as_bytes(), &text[(start + length).min(text.len())..]].concat()
}

pub const PATCHES: &str = r#"(|0|-1|99999999999999999999|[0-9]{1,5}|[a-z]{1,3}|[\[\]{}()<>",:\n]|é)"#;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_damage_to_a_scenario_causes_a_panic(which: prop::sample::Index, at: prop::sample::Index, length in 0..6usize, patch in PATCHES) {
        let mut files = Files::folder(&repository("mods/first-light")).unwrap();
        let ending = |folder, extension| files.of_kind(folder, extension).map(move |(name, _)| format!("{folder}/{name}.{extension}"));
        let paths: Vec<_> = ending("objects", "ron").chain(ending("maps", "tmx").flat_map(|path| vec![path; 6])).collect();
        let path = which.get(&paths);
        let contents = damaged(&files.get(path).unwrap().bytes().unwrap(), at, length, &patch);
        files.insert(path, File::in_memory(path, contents));
        let mut catalog = gloaming::catalog().unwrap();
        catalog.add(Mod::from_files(files).unwrap());
        match Game::new(catalog.resolve("first-light", &[] as &[&str]).unwrap(), &Setup::default()) {
            Ok(mut game) => drop(game.night().unwrap()),
            Err(error) => prop_assert!(error.origin().is_some_and(|origin| origin.line.is_some()), "{error}"),
        }
    }
}
