//! `shot`, and the patches behind it.

use std::collections::HashSet;

use gloaming_engine::{CellView, Sprite, View, record};
use gloaming_scene::{Art, Blend, Camera, Palette};

use crate::support::{Desk, Ran, start};

fn shot(desk: &Desk, script: &str) -> Ran {
    desk.write("s.lua", script).gloaming(&[
        "shot",
        "first-light",
        "--mod",
        "m",
        "--script",
        "s.lua",
        "--size",
        "320x180",
        "--out",
        "a.png",
    ])
}

fn picture(desk: &Desk, script: &str) -> image::RgbaImage {
    shot(desk, script).ok();
    image::open(desk.path("a.png")).unwrap().to_rgba8()
}

fn brightness(picture: &image::RgbaImage) -> usize {
    picture.pixels().map(|pixel| usize::from(pixel[1])).sum::<usize>() / picture.pixels().len()
}

#[test]
fn a_place_always_looks_the_same_and_darkens_with_the_hour() {
    let desk = Desk::new();
    let dawn = picture(&desk, "");
    assert_eq!(dawn.dimensions(), (320, 180));
    assert!(dawn.pixels().all(|pixel| pixel[3] == 255));
    assert!(dawn == picture(&desk, "world.random(1, 6)"));
    assert!(dawn != picture(&desk, "world.get('maren').facing = 's'"));
    assert!(brightness(&picture(&desk, "world.get('maren').time = 0")) * 2 < brightness(&dawn));
}

#[test]
fn a_mods_patch_is_drawn_by_its_objects_fields() {
    let desk = Desk::new();
    desk.write(
        "m/art/block.svg",
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0H1V1H0z" fill="#f00"/></svg>"##,
    );
    desk.write("m/patches/a.ron", r#"{ "gate": (parts: [(image: "block", width: 0.5, when: { "open": true })]) }"#);
    let gate = |open| {
        format!(
            r#"world.spawn {{ template = "door", at = world.get("maren").location:towards "n", logics = {{ {{ "door", open = {open} }} }} }}"#
        )
    };
    let warm_accent = [0xff, 0x9a, 0x3c, 255];
    assert_eq!(picture(&desk, &gate(true))[(160, 100)].0, warm_accent);
    assert_ne!(picture(&desk, &gate(false))[(160, 100)].0, warm_accent);
}

#[test]
fn broken_art_is_named() {
    let broken = |path, contents, error: &[&str]| shot(Desk::new().write(path, contents), "").fails_with(error);
    broken(
        "m/patches/a.ron",
        "{\n\"a\": (parts: [(patch: \"b\")]),\n\"b\": (parts: [(patch: \"a\")]) }",
        &["m/patches/a.ron:2: patch a → b → a: it contains itself"],
    );
    broken(
        "m/patches/a.ron",
        "{\n\"a\": (parts: [(image: \"things/armi\")]) }",
        &["m/patches/a.ron:2: ", "did you mean `things/army`?"],
    );
    broken("m/art/things/army.svg", "<svg", &["m/art/things/army.svg:1: "]);
    broken("m/colours.ron", "(haze: [0.0],\nhours: [])", &["m/colours.ron:2: give at least one hour"]);
    broken("m/objects/a.ron", r#"{ "plains": (look: "prairie") }"#, &["no mod has the patch `prairie`"]);
}

fn art() -> Art {
    Art::load(start("blank", &[], 0).mods()).unwrap()
}

/// One cell, alone, two ahead of the eye.
fn alone(art: &Art, cell: CellView) -> image::RgbaImage {
    let camera = Camera { x: cell.x as f32, y: cell.y as f32 + 2.0, hour: 0.5, ..Camera::default() };
    let mut scene = art.landscape(&View { cells: vec![cell], ..View::default() }, camera, [240, 135]);
    // The ground's texture and the clouds differ from place to place too, and must not count.
    scene.quads.retain(|quad| quad.depth < 100.0);
    gloaming_scene::render(&scene, &art.atlas)
}

fn cell(x: i32, y: i32, look: &str) -> CellView {
    CellView { x, y, look: look.into(), variant: 0, area: "".into(), climate: "".into() }
}

#[test]
fn a_hundred_mountains_give_at_least_ninety_pictures_and_each_always_the_same() {
    let (art, again) = (art(), art());
    let draw = |art: &Art| {
        Vec::from_iter((0..100).map(|index| alone(art, cell(index % 10, index / 10, "mountains")).into_raw()))
    };
    let pictures = draw(&art);
    assert!(HashSet::<_>::from_iter(&pictures).len() >= 90);
    assert!(pictures == draw(&again));
}

#[test]
fn forests_change_kind_by_climate_and_area() {
    let (art, forest) = (art(), cell(3, 3, "forest"));
    let climates = ["", "temperate", "haunted", "tundra"]
        .map(|climate| alone(&art, CellView { climate: climate.into(), area: "a".into(), ..forest.clone() }));
    assert!(HashSet::<_>::from_iter(climates[1..].iter().map(|picture| picture.as_raw())).len() == 3);
    let areas =
        (0..30).map(|area| alone(&art, CellView { area: format!("area_{area}").into(), ..forest.clone() }).into_raw());
    assert_eq!(HashSet::<_>::from_iter(areas).len(), 3);
}

#[test]
fn figures_and_shields_go_by_race_gender_mount_and_name() {
    let art = art();
    let draw = |look: &str, name: &str, race: &str, gender: &str, riding: bool| {
        let fields = record! { "race" => race, "gender" => gender, "riding" => riding };
        let scene =
            art.portrait(&Sprite { look: look.into(), name: name.into(), fields, ..Sprite::default() }, [48, 48]);
        assert!(scene.missing.is_empty() && !scene.quads.is_empty());
        gloaming_scene::render(&scene, &art.atlas).into_raw()
    };
    let mut figures = HashSet::new();
    for race in ["knight", "fey", "sage", "nomad", "barbarian", "icelord", "giant", "dwarf"] {
        for (gender, riding) in [("male", true), ("male", false), ("female", true), ("female", false)] {
            assert!(figures.insert(draw("lord", "Bram", race, gender, riding)), "{race} {gender} {riding}");
        }
    }
    for look in ["lord", "shield"] {
        let by_name =
            HashSet::<_>::from_iter((0..20).map(|name| draw(look, &name.to_string(), "knight", "male", true)));
        assert!(by_name.len() >= 15, "{look}: {}", by_name.len());
    }
}

#[test]
fn frames_and_weather_move_with_time_and_a_glow_only_adds_light() {
    let art = art();
    let gate = Sprite { look: "torch".into(), y: -1, ..Sprite::default() };
    let view = View { sprites: vec![gate], ..View::default() };
    let at = |time| art.landscape(&view, Camera { hour: 1.0, time, ..Camera::default() }, [320, 180]);
    assert!(at(0.0).moves && at(0.0) == at(0.0) && at(0.0).quads != at(0.2).quads);
    let (lit, mut unlit) = (at(0.0), at(0.0));
    unlit.quads.retain(|quad| quad.blend != Blend::Add);
    let palette = Palette::new(&lit.colours);
    let [with, without] = [&lit, &unlit].map(|scene| gloaming_scene::render(scene, &art.atlas));
    assert!(with != without && with.iter().zip(without.iter()).all(|(with, without)| with >= without));
    let [with, without] = [&lit, &unlit].map(|scene| gloaming_scene::render_in_palette(scene, &art.atlas, &palette));
    assert!(
        with.iter().map(|&level| u64::from(level)).sum::<u64>() > without.iter().map(|&level| u64::from(level)).sum()
    );
}

/// The mean difference of a channel, of 255, and the share of channels that differ by more than 8.
pub fn difference(a: &image::RgbaImage, b: &image::RgbaImage) -> (f64, f64) {
    assert_eq!(a.dimensions(), b.dimensions());
    let gaps = a.pixels().zip(b.pixels()).flat_map(|(a, b)| [0, 1, 2].map(|channel| a[channel].abs_diff(b[channel])));
    let count = a.pixels().len() as f64 * 3.0;
    (gaps.clone().map(f64::from).sum::<f64>() / count, gaps.filter(|&gap| gap > 8).count() as f64 / count)
}

#[test]
fn the_palette_renderer_uses_256_colours_and_stays_near_the_full_one() {
    let desk = Desk::new();
    let [full, palette] = ["software", "palette"].map(|renderer| {
        desk.gloaming(&["shot", "first-light", "--size", "640x360", "--renderer", renderer, "--out", "a.png"]).ok();
        image::open(desk.path("a.png")).unwrap().to_rgba8()
    });
    assert!((100..=256).contains(&HashSet::<_>::from_iter(palette.pixels()).len()));
    assert!(difference(&full, &palette).0 < 4.0, "{:?}", difference(&full, &palette));
}
