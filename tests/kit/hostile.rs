//! A stranger's mod is stopped by name, and the game goes on. `runaways.rs` has loops, recursion and storms.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::packs::zip_of;
use crate::{mods::CELLAR, support::Desk};

const MANIFEST: (&str, &[u8]) = ("mod.ron", br#"(name: "m", version: "1.0.0")"#);

/// Runs `lua` in a handler on each of three dawns of First Light, which must go on to its fourth day.
#[track_caller]
fn is_stopped(lua: &str, words: &str) {
    let desk = Desk::new();
    let logic = format!(
        "local kept = {{}} return logic {{ data = {{ text = field.text {{}} }}, on = {{ dawn = function(self) {lua} end }} }}"
    );
    desk.write("m/logics/imp.lua", logic).write("m/objects/a.ron", r#"{ "imp": (logics: ["imp"]) }"#);
    let script = "for _ = 1, 3 do game.night() end assert(game.view().eye) print(game.day)";
    let ran = desk.script_with(script, &["first-light", "--mod", "m"]).fails_with(&["m/logics/imp.lua:1: ", words]);
    assert!(ran.err.lines().all(|line| line.contains("[mod `m`, Logic `imp`, object `imp`")), "{}", ran.err);
    assert!(ran.out.ends_with("4\n") && ran.out.len() < 20 << 20);
}

#[test]
fn a_memory_hog_starves_only_itself() {
    is_stopped("while true do kept[#kept + 1] = ('x'):rep(2 ^ 20) .. #kept end", "over 256 MB of memory");
    is_stopped("local s = 'x' while true do s = s .. s kept[1] = s end", "over 256 MB of memory");
    is_stopped(
        "while true do pcall(function() kept[#kept + 1] = table.create(2 ^ 20, 0) end) end",
        "over 256 MB of memory",
    );
    is_stopped("return ('x'):rep(2 ^ 30)", "not enough memory");
}

#[test]
fn the_world_cannot_be_filled_up() {
    is_stopped(
        "self.text = ('x'):rep(2 ^ 20) for _ = 1, 200 do world.spawn { template = self.object } end",
        "over 128 MB of data",
    );
    is_stopped("for n = 1, 200 do game.players[1]:tell(('x'):rep(2 ^ 20)) end", "over 128 MB of data");
    is_stopped(
        "self.text = ('x'):rep(2 ^ 20) for _ = 1, 1000 do world.spawn({ template = self.object }):despawn() end",
        "over 512 MB of data",
    );
    is_stopped("world.spawn { id = ('x'):rep(201) }", "200 bytes at most");
    is_stopped(
        "for n = 1, 100 do world.cell({ 0, 0 }).climate = ('x'):rep(2 ^ 20 - 9) .. n end",
        "cells come to over 64 MB",
    );
}

#[test]
fn a_single_step_cannot_go_on_for_ever() {
    is_stopped("return ('a'):rep(2 ^ 24):find(('a'):rep(2 ^ 23) .. 'b', 1, true)", "too long to search");
    is_stopped("return ('a'):rep(2 ^ 24):split(('a'):rep(2 ^ 23) .. 'b')", "too long to search");
    is_stopped("return ('a'):rep(5000):match '.-.-.-.-.-b'", "endless loop");
    is_stopped("table.move({}, 1, 2 ^ 31 - 2, 2)", "values at most");
    is_stopped("table.sort(table.create(2 ^ 22, 1))", "endless loop");
    is_stopped("error(('x'):rep(2 ^ 24))", "xxx [mod");
    is_stopped("while true do print 'spam' end", "endless loop");
}

#[test]
fn a_loop_of_slow_steps_is_stopped_by_the_clock() {
    is_stopped(
        "if game.day > 2 then return end local list = table.create(2 ^ 22, 0) while true do table.find(list, 1) end",
        "over 10 seconds",
    );
}

#[test]
fn an_endless_loop_on_thousands_of_objects_is_not_waited_for_thousands_of_times() {
    let desk = Desk::new();
    desk.logic("imp", "on = { dawn = function(self) print 'began' while true do end end }");
    let ran = desk.script("for _ = 1, 5000 do world.spawn { logics = { 'imp' } } end game.night() game.night()");
    assert_eq!(ran.fails_with(&["endless loop", "more like it"]).out, "began\n".repeat(6));
}

#[test]
fn no_mod_can_alter_anothers_environment_or_load_the_dice() {
    let desk = Desk::new();
    desk.write("base/mod.ron", r#"(name: "base", version: "1.0.0")"#);
    desk.write(
        "base/lib/class.lua",
        "local parent = { size = 1 } return setmetatable({ inner = table.freeze { {} } }, { __index = parent })",
    );
    desk.write("base/logics/victim.lua", "secret = 1 return logic { on = { dawn = function() print(secret, planted, math.max(1, 2), ('a'):upper(), require('class').size) end } }");
    desk.write("m/mod.ron", r#"(name: "m", version: "1.0.0", depends: ["base"])"#)
        .write("m/lib/class.lua", "return { size = 9 }");
    let attempts = r#"
        local class = require "base:class"
        for _, attempt in ipairs {
          function() _G.planted = 1 end, function() rawset(_G, "planted", 1) end, function() math.max = math.min end,
          function() getmetatable("").__index = {} end, function() string.upper = string.lower end,
          function() setmetatable(world, nil) end, function() getmetatable(game).__index = nil end,
          function() getmetatable(field).__index = nil end, function() class.size = 2 end,
          function() getmetatable(class).__index.size = 2 end, function() class.inner[1].planted = 1 end,
          function() table.clear(require "lords") end,
        } do assert(not pcall(attempt)) end
        assert(secret == nil)
        secret, planted, math, print = 2, 2, nil, nil
        return logic { on = { dawn = function() world.force_dice { 1 } end } }"#;
    desk.write("m/logics/imp.lua", attempts);
    let ran = desk.script("world.spawn { logics = { 'imp', 'victim' } } game.night()");
    assert_eq!(
        ran.fails_with(&["imp.lua:13: only a test, a script or the console may force the dice"]).out,
        "1\tnil\t2\tA\t1\n"
    );
}

fn with_image(svg: &str) -> Desk {
    let desk = Desk::new();
    let head = r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="1000000" height="1000000">"#;
    desk.write("m/art/a.svg", format!("{head}\n{svg}</svg>"))
        .write("m/patches/a.ron", r#"{ "plains": (parts: [(image: "a", width: 1000)]) }"#);
    desk
}

#[track_caller]
fn cannot_be_drawn(desk: &Desk, words: &[&str]) {
    desk.gloaming(&["shot", "first-light", "--mod", "m", "--out", "a.png", "--size", "16x16"]).fails_with(words);
}

#[test]
fn no_path_leads_out_of_a_mod() {
    let outside = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9"/></svg>"#;
    for href in ["../../secret.svg", "secret.svg", "data:image/svg+xml,%3Csvg/%3E"] {
        let desk = with_image(&format!(r#"<image width="9" height="9" xlink:href="{href}"/>"#));
        cannot_be_drawn(
            desk.write("secret.svg", outside),
            &["m/art/a.svg:2: an SVG cannot take in another image or file"],
        );
    }
    let desk = Desk::new();
    desk.write("secret.lua", "return 'secret'").write("m/lib/a.lua", "return 1");
    for name in ["../../secret", "..secret", "m:../secret"] {
        desk.script(&format!("require '{name}'")).fails_with(&["unknown library"]);
    }
    let (start, end) = (CELLAR.find("<tileset").unwrap(), CELLAR.find("</tileset>").unwrap() + "</tileset>".len());
    desk.write("secret.tsx", &CELLAR[start..end]).write("m/sets/own.tsx", &CELLAR[start..end]);
    let map_with = |source: &str| {
        desk.write(
            "m/maps/cellar.tmx",
            format!(r#"{}<tileset firstgid="1" source="{source}"/>{}"#, &CELLAR[..start], &CELLAR[end..]),
        )
    };
    map_with("../sets/own.tsx").script("").ok();
    for source in ["../../secret.tsx", desk.path("secret.tsx").to_str().unwrap()] {
        map_with(source).script("").fails_with(&["m/maps/cellar.tmx:", "it is not inside the mod"]);
    }
    for name in ["../lib/a.lua", "lib/../../a.lua", "/lib/a.lua", "..\\a.lua"] {
        desk.write("a.zip", zip_of(&[MANIFEST, (name, b"")]))
            .gloaming(&["check", "a.zip"])
            .fails_with(&["leads out of the pack", "a.zip"]);
    }
    let mut linked = zip::ZipWriter::new_append(std::io::Cursor::new(zip_of(&[MANIFEST]))).unwrap();
    linked.add_symlink("lib/a.lua", "../../secret.lua", zip::write::SimpleFileOptions::default()).unwrap();
    desk.write("a.zip", linked.finish().unwrap().into_inner())
        .gloaming(&["run", "a.zip"])
        .fails_with(&["a.zip: `lib/a.lua` is a link"]);
}

#[test]
#[cfg(unix)]
fn the_tools_follow_no_link_out_of_a_mod() {
    let desk = Desk::new();
    desk.write("outside/world.lua", "mine");
    std::os::unix::fs::symlink(desk.path("outside"), desk.path("m/.types")).unwrap();
    desk.gloaming(&["check", "m"]).fails_with(&["not a link"]);
    std::fs::remove_file(desk.path("m/.types")).unwrap();
    desk.write("m/.types/keep", "");
    std::os::unix::fs::symlink(desk.path("outside/world.lua"), desk.path("m/.types/world.lua")).unwrap();
    desk.gloaming(&["check", "m"]).ok();
    assert_eq!(desk.read("outside/world.lua"), "mine");
    std::os::unix::fs::symlink(desk.path("outside/world.lua"), desk.path("m/notes.txt")).unwrap();
    desk.gloaming(&["pack", "m"]).fails_with(&["m/notes.txt: a link may lead only to a file in the same mod"]);
}

#[test]
fn an_oversized_pack_is_refused() {
    let desk = Desk::new();
    let load = |pack: Vec<u8>| desk.write("a.zip", pack).gloaming(&["run", "blank", "--mod", "a.zip"]);
    let swollen = zip_of(&[MANIFEST, ("lib/a.lua", &vec![b' '; 5 << 20])]);
    load(swollen.clone()).fails_with(&["a.zip/lib/a.lua: the file is over the limit of 4 MB"]);
    let claiming = |size: u32| {
        let (mut pack, entry) =
            (swollen.clone(), swollen.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap());
        pack[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        pack
    };
    load(claiming(2 << 30)).fails_with(&["a.zip: a pack may hold 20000 files, of 1024 MB in all"]);
    load(claiming(10)).fails_with(&["a.zip/lib/a.lua: "]);
    let names = Vec::from_iter((0..20_001).map(|number| format!("{number}")));
    load(zip_of(&Vec::from_iter(names.iter().map(|name| (name.as_str(), &b""[..])).chain([MANIFEST]))))
        .fails_with(&["a pack may hold 20000 files"]);
}

#[test]
fn an_oversized_map_is_refused() {
    let load = |map: String| Desk::new().write("m/maps/cellar.tmx", map).script("");
    load(CELLAR.replace(r#"width="2""#, r#"width="5000""#)).fails_with(&["m/maps/cellar.tmx:2:", "outside the limit"]);
    let vast = CELLAR.replace("</map>", "<layer/><layer/></map>").replace(r#""2""#, r#""4096""#);
    load(vast).fails_with(&["m/maps/cellar.tmx:2:", "67108864 tiles in all"]);
    load(CELLAR.replacen("<tileset ", r#"<tileset firstgid="9" tilecount="4000000000"/><tileset "#, 1))
        .fails_with(&["m/maps/cellar.tmx:", "262144 tiles in all"]);
    load(CELLAR.replace("</map>", r#"<objectgroup><object template="cellar.tmx"/></objectgroup></map>"#))
        .fails_with(&["m/maps/cellar.tmx:15:", "object templates"]);
    load(CELLAR.replace("</data>", r#"</data><data encoding="csv">1</data>"#)).fails_with(&["<data> twice"]);
    let mut bomb = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    bomb.write_all(&vec![0; 64 << 20]).unwrap();
    let data = format!(r#"encoding="base64" compression="zlib">{}"#, BASE64_STANDARD.encode(bomb.finish().unwrap()));
    load(CELLAR.replace(r#"encoding="csv">0,2,0,0"#, &data))
        .fails_with(&["m/maps/cellar.tmx:13:", "more tiles than cells"]);
    load(CELLAR.replace("</map>", &"<group>".repeat(1 << 20)))
        .fails_with(&["m/maps/cellar.tmx:15: elements may nest 200 deep"]);
}

#[test]
fn an_oversized_image_is_refused_or_drawn_small() {
    let shape = r#"<rect id="g0" width="1000000" height="1000000"/>"#;
    with_image(shape).gloaming(&["shot", "first-light", "--mod", "m", "--out", "a.png", "--size", "16x16"]).ok();
    let doubling = (1..15).map(|n| format!(r##"<g id="g{n}"><use href="#g{0}"/><use href="#g{0}"/></g>"##, n - 1));
    cannot_be_drawn(
        &with_image(&(shape.to_owned() + &String::from_iter(doubling))),
        &["m/art/a.svg: the image is too intricate"],
    );
    let noise = r##"<filter id="f"><feTurbulence numOctaves="99999999"/></filter><rect width="1000000" height="1000000" filter="url(#f)"/>"##;
    cannot_be_drawn(&with_image(noise), &["m/art/a.svg:2: an SVG's <filter> cannot be drawn"]);
    for tag in ["pattern", "marker"] {
        let defined = format!(r#"<{tag} id="p" width="1" height="1">{shape}</{tag}>"#);
        with_image(&format!("{defined}{shape}")).gloaming(&["check", "m"]).ok();
        let used = format!(r#"{defined}<path d="M0 0 9 9" style="fill:url('#p');marker:url(#p)"/>"#);
        cannot_be_drawn(&with_image(&used), &["m/art/a.svg:2: ", &format!("<{tag}> cannot be drawn")]);
    }
    cannot_be_drawn(&with_image("<text>Inn</text>"), &["m/art/a.svg:2: an SVG's <text> cannot be drawn"]);
    let clips = (1..40).map(|n| {
        let clipped = format!(r#"<rect width="1" height="1" clip-path="url(#c{})"/>"#, n - 1);
        format!(r#"<clipPath id="c{n}" clipPathUnits="objectBoundingBox">{clipped}{clipped}</clipPath>"#)
    });
    cannot_be_drawn(&with_image(&String::from_iter(clips)), &["too intricate"]);
    cannot_be_drawn(&with_image(r#"<path d="M0 0H900000" stroke="red" stroke-dasharray="1"/>"#), &["too intricate"]);
    cannot_be_drawn(&with_image(&"<g>".repeat(1 << 20)), &["m/art/a.svg:2: elements may nest 200 deep"]);
    cannot_be_drawn(&with_image(&" ".repeat(5 << 20)), &["m/art/a.svg: the file is over the limit of 4 MB"]);
    let desk = with_image(shape);
    (0..500).for_each(|number| _ = desk.write(&format!("m/art/{number}.svg"), desk.read("m/art/a.svg")));
    let frames = Vec::from_iter((0..500).map(|number| number.to_string()));
    desk.write("m/patches/a.ron", format!(r#"{{ "many": (parts: [(frames: {frames:?}, width: 9)]) }}"#));
    cannot_be_drawn(&desk, &["m/art/", "the limit is 4096 × 16384"]);
    desk.gloaming(&["check", "m"]).fails_with(&["m/art/", "the limit is 4096 × 16384"]);
}

#[test]
fn checking_a_strangers_lua_is_safe_too() {
    let desk = Desk::new();
    for source in [
        format!("return {}1", "1 + ".repeat(500_000)),
        format!("return {}", "(".repeat(500_000)),
        format!("return a{}", ".b".repeat(500_000)),
    ] {
        desk.write("m/logics/a.lua", source).gloaming(&["check", "m"]).fails_with(&["m/logics/a.lua"]);
    }
}

#[test]
fn a_library_is_the_same_whenever_it_is_first_required() {
    let desk = Desk::new();
    desk.write("m/lib/today.lua", "return { day = game.day }");
    desk.script("require 'today'").fails_with(&["m/lib/today.lua:1: there is no world yet"]);
}

#[test]
fn a_loop_is_in_order_after_and_inside_a_string_in_backticks() {
    let joined = "local s = '' for k in { c = 1, a = 1, d = 1, b = 1, e = 1 } do s ..= k end";
    let script =
        format!("print(`{{'`'}} in {{`\\{{ {{1}}`}} {{(function() {joined} return s end)()}}`) {joined} print(s)");
    assert_eq!(Desk::new().script(&script).ok(), "` in { 1 abcde\nabcde\n");
}

#[test]
fn patches_cannot_multiply_through_empty_ones_or_nest_from_the_inside_out() {
    let desk = Desk::new();
    for (uses, words) in [(2, "more than 4096"), (1, "32 deep")] {
        let each = |n| format!(r#""p{n}": (parts: [{}]),"#, format!(r#"(patch: "p{}"),"#, n - 1).repeat(uses));
        desk.write("m/patches/a.ron", format!(r#"{{ "p0": (parts: []), {} }}"#, String::from_iter((1..40).map(each))));
        desk.gloaming(&["check", "m"]).fails_with(&["m/patches/a.ron:1", words]);
    }
    let many = String::from_iter((0..10_000).map(|n| format!(r#""p{n}": (parts: []),"#)));
    desk.write("m/patches/a.ron", format!("{{ {many} }}"))
        .gloaming(&["check", "m"])
        .fails_with(&["10000 patches at most"]);
}

#[test]
fn a_few_bytes_cannot_ask_for_thousands_of_mods_or_millions_of_objects() {
    let desk = Desk::new();
    let mut tiles = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    tiles.write_all(&[1, 0, 0, 0].repeat(1 << 20)).unwrap();
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" width="1024" height="1024" tilewidth="1" tileheight="1">
        <tileset firstgid="1" name="a" tilewidth="1" tileheight="1" tilecount="1" columns="0"><tile id="0" type="lord"/></tileset>
        <layer id="1" name="objects" width="1024" height="1024"><data encoding="base64" compression="zlib">{}</data></layer></map>"#,
        BASE64_STANDARD.encode(tiles.finish().unwrap())
    );
    desk.write("m/maps/crowd.tmx", map).script("").fails_with(&["m/maps/crowd.tmx:2: ", "262144 at most"]);
    let names = Vec::from_iter((0..201).map(|number| format!("n{number}")));
    desk.write("m/mod.ron", format!(r#"(name: "m", version: "1.0.0", depends: {names:?})"#));
    desk.script("").fails_with(&["m/mod.ron: a mod may name 200 others at most"]);
}

#[test]
fn a_handler_just_under_its_limit_is_not_run_on_thousands_of_objects() {
    let desk = Desk::new();
    desk.logic("imp", "on = { dawn = function() for _ = 1, 4900000 do end end }");
    desk.script("for _ = 1, 5000 do world.spawn { logics = { 'imp' } } end game.night()")
        .fails_with(&["over all its objects together [mod `m`"]);
}
