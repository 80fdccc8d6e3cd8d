//! `shot`, and the patches behind it.

use crate::support::{Desk, Ran};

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
    broken("m/art/things/army.svg", "<svg", &["m/art/things/army.svg: "]);
    broken("m/colours.ron", "(haze: [0.0],\nhours: [])", &["m/colours.ron:2: give at least one hour"]);
    broken("m/objects/a.ron", r#"{ "plains": (look: "prairie") }"#, &["no mod has the patch `prairie`"]);
}
