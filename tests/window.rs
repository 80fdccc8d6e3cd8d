//! The real window, on a private X server, played with real key presses and clicks.
#![cfg(target_os = "linux")]

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use gloaming_engine::{File, Game};

use crate::{
    pictures::difference,
    support::{Desk, lua, start, winning_keys},
};

/// Only a hung game takes this long; nothing is timed.
const PATIENCE: Duration = Duration::from_secs(120);

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Window<'a> {
    game: Killed,
    _server: Killed,
    display: String,
    id: String,
    desk: &'a Desk,
}

impl<'a> Window<'a> {
    fn open(desk: &'a Desk, arguments: &[&str]) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Killed(server.spawn().expect("Xvfb is installed; `scripts/test` does that"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (display, errors) = (format!(":{number}"), std::fs::File::create(desk.path("errors")).unwrap());
        let game = desk
            .command()
            .args(arguments)
            .env("DISPLAY", &display)
            .env("XDG_RUNTIME_DIR", desk.path(""))
            .stderr(errors)
            .spawn();
        let mut window = Self { game: Killed(game.unwrap()), _server: server, display, id: String::new(), desk };
        window.id = window.wait("a window", |window| {
            Some(window.xdotool(&["search", "--onlyvisible", "--name", "^Gloaming"])).filter(|id| !id.is_empty())
        });
        // With no window manager, nothing else would place it or give it the keyboard.
        window.xdotool(&["windowmove", &window.id, "0", "0", "windowfocus", "--sync", &window.id]);
        window.wait("the landscape", |window| (window.colours() > 2000).then_some(()));
        window
    }

    fn xdotool(&self, arguments: &[&str]) -> String {
        let output = Command::new("xdotool")
            .args(arguments)
            .env("DISPLAY", &self.display)
            .output()
            .expect("xdotool is installed");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    fn press(&self, keys: &str) {
        let names = keys.split_whitespace().map(|key| if key.len() == 1 { key.to_lowercase() } else { key.into() });
        let names = Vec::from_iter(names);
        self.xdotool(&[&["key", "--delay", "20"], &Vec::from_iter(names.iter().map(String::as_str))[..]].concat());
    }

    fn click(&self, x: u32, y: u32) {
        self.xdotool(&["mousemove", &x.to_string(), &y.to_string(), "click", "1"]);
    }

    fn screenshot(&self) -> image::RgbaImage {
        let output = Command::new("import")
            .args(["-window", "root", "png:-"])
            .env("DISPLAY", &self.display)
            .output()
            .expect("ImageMagick is installed");
        image::load_from_memory(&output.stdout).unwrap().to_rgba8()
    }

    fn colours(&self) -> usize {
        std::collections::HashSet::<_>::from_iter(self.screenshot().pixels().map(|pixel| pixel.0)).len()
    }

    #[track_caller]
    fn wait<T>(&mut self, what: &str, check: impl Fn(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = check(self) {
                return found;
            }
            let running = self.game.0.try_wait().unwrap().is_none();
            assert!(running && start.elapsed() < PATIENCE, "waited in vain for {what}: {}", self.desk.read("errors"));
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    #[track_caller]
    fn wait_for_title(&mut self, title: &str) {
        self.wait(title, |window| (window.xdotool(&["getwindowname", &window.id]) == title).then_some(()));
    }

    /// Presses F5, and opens the save that it makes.
    fn saved(&mut self, name: &str, like: &Game) -> Game {
        let path = self.desk.path(&format!("data/gloaming/saves/{name}.save"));
        self.press("F5");
        self.wait(name, |_| path.exists().then_some(()));
        Game::load(like.mods().clone(), &File::on_disk(&path)).unwrap()
    }

    /// Presses the keys that quit, and checks that the game ended well and logged nothing.
    fn quit(mut self, keys: &str) {
        self.press(keys);
        let start = Instant::now();
        while self.game.0.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(100));
        }
        assert_eq!(
            (self.game.0.try_wait().unwrap().and_then(|status| status.code()), self.desk.read("errors").as_str()),
            (Some(0), "")
        );
    }
}

/// With reduced motion, which spares the software GPU from drawing the weather all the while.
fn still_desk() -> Desk {
    let desk = Desk::new();
    desk.write("data/gloaming/options.ron", "(reduced_motion: true)");
    desk
}

#[test]
fn the_gpu_and_the_software_renderer_agree() {
    let desk = still_desk();
    desk.write("m/screens/look.ron", r#"(keys: { "S": Set("options.renderer", "Software"), "Q": Quit })"#)
        .write("m/screens/prologue.ron", "()");
    desk.write("m/objects/a.ron", r#"{ "lit_gate": (template: "door", at: (11, 19)) }"#);
    desk.gloaming(&["shot", "first-light", "--mod", "m", "--out", "a.png"]).ok();
    let expected = image::open(desk.path("a.png")).unwrap().to_rgba8();
    let mut window = Window::open(&desk, &["play", "first-light", "--mod", "m"]);
    window.wait("a picture", |window| (difference(&window.screenshot(), &expected).0 < 10.0).then_some(()));
    let (mean, outliers) = difference(&window.screenshot(), &expected);
    println!(
        "GPU against software: a mean difference of {mean:.3} of 255, and {:.4}% of channels over 8",
        outliers * 100.0
    );
    assert!(mean > 0.0 && mean < 1.0 && outliers < 0.001);
    window.press("S");
    window.wait("the software renderer", |window| (difference(&window.screenshot(), &expected).0 < 0.01).then_some(()));
    window.quit("Q");
    assert!(desk.read("data/gloaming/options.ron").contains("renderer: Software"));
}

#[test]
fn with_reduced_motion_a_window_left_alone_goes_to_sleep() {
    let desk = still_desk();
    let mut window = Window::open(&desk, &["play", "first-light"]);
    window.press("Return Right");
    // The main thread's time on the processor, its time waiting for it, and its number of turns there.
    let work = |window: &Window| std::fs::read_to_string(format!("/proc/{}/schedstat", window.game.0.id())).unwrap();
    window.wait("the window to stop drawing", |window| {
        let before = work(window);
        std::thread::sleep(Duration::from_secs(2));
        (work(window) == before).then_some(())
    });
}

#[test]
fn keys_are_rebound_for_good_and_the_map_marches_and_takes_notes() {
    let (desk, like) = (still_desk(), start("first-light", &[], 0));
    let mut window = Window::open(&desk, &["play", "first-light"]);
    // Past the eleven choices of the other options, to the first two keys: Left, and Move.
    window.press(&format!("Return Escape O {} Return W", "Down ".repeat(12)));
    window.wait("the options", |_| desk.read("data/gloaming/options.ron").contains(r#""Up": "W""#).then_some(()));
    // Back round the list, past its two closing buttons, to the last key: Face northwest.
    window.press(&format!("{} Return Z", "Up ".repeat(12 + 3)));
    window.wait("the options", |_| desk.read("data/gloaming/options.ron").contains(r#""8": "Z""#).then_some(()));
    window.quit("Escape Q Y");
    let mut window = Window::open(&desk, &["play", "first-light"]);
    window.press("Return W M Up Right N H I Return Return Escape S A B Return Escape");
    let mut game = window.saved("first-light-day-1-1", &like);
    lua(
        &mut game,
        r#"
        local maren, note = world.get "maren", game.players[1].memory.notes[1]
        assert(maren.location == world.cell { 12, 18 } and note.place == maren.location and note.text == "hi", tostring(maren.location))
    "#,
    );
    assert!(desk.path("data/gloaming/saves/named-ab-1.save").exists());
    window.quit("Escape Q Y");
}

#[test]
fn the_editor_takes_real_keys_and_changes_places_with_the_game() {
    let desk = crate::editor::scenario();
    desk.write("data/gloaming/options.ron", "(reduced_motion: true)");
    let (before, mut window) = (desk.read("m/maps/surface.tmx"), Window::open(&desk, &["play", "m"]));
    window.press("F2");
    window.wait_for_title("Gloaming editor: m, changed");
    window.press("F2");
    window.wait_for_title("Gloaming: m, day 1");
    window.quit("Escape Q Y");

    let mut window = Window::open(&desk, &["edit", "m"]);
    window.wait_for_title("Gloaming editor: m");
    for keys in ["ctrl+z", "ctrl+s"] {
        window.press("P");
        window.click(400, 150);
        window.wait_for_title("Gloaming editor: m *");
        window.press(keys);
        window.wait_for_title("Gloaming editor: m");
    }
    let objects = desk.gloaming(&["run", "m", "--query", "SELECT count(*) AS n FROM lord"]).ok();
    assert_eq!((objects.as_str(), desk.read("m/maps/surface.tmx")), ("n\n3\n", before));
    window.quit("ctrl+q");
}

#[test]
fn a_mod_is_switched_on_then_the_console_changes_the_game_and_remembers_its_lines() {
    let (desk, like) = (still_desk(), start("first-light", &["almanac"], 0));
    let mut window = Window::open(&desk, &[]);
    window.press("M 1 Escape N 1");
    window.wait_for_title("Gloaming: First Light, day 1");
    window.press("Return F12");
    for line in ["maren.energy = maren.energy - 7", "game.night()"] {
        window.xdotool(&["type", "--delay", "20", line]);
        window.press("Return");
    }
    window.wait_for_title("Gloaming: First Light, day 2");
    window.press("Up Up Return Escape Return");
    lua(&mut window.saved("first-light-day-2-1", &like), "assert(world.get('maren').energy == 120)");
    assert!(desk.read("data/gloaming/saves/first-light-day-2-1.save").contains("almanac"));
    assert_eq!(desk.read("data/gloaming/console-history.txt"), "game.night()\nmaren.energy = maren.energy - 7\n");
    window.quit("Escape Q Y");
}

#[test]
fn the_manager_orders_mods_refuses_a_conflict_and_leaves_out_one_that_breaks() {
    let desk = still_desk();
    for (name, rest) in
        [("aa", ""), ("ab", ""), ("ac", r#"conflicts: ["aa"]"#), ("ad", r#"depends: ["blank"]"#), ("ae", "")]
    {
        desk.write(
            &format!("data/gloaming/mods/{name}/mod.ron"),
            format!(r#"(name: "{name}", version: "1.0.0", {rest})"#),
        );
    }
    // A folder where the game is started is not the mod of that name that is switched on.
    desk.write("aa/mod.ron", r#"(name: "stranger", version: "1.0.0")"#);
    let mut window = Window::open(&desk, &[]);
    // The second is moved earlier. The third conflicts; each after it rises a row as it is switched on.
    window.press("M 1 2 Down Down Down Return 3 4 5");
    let enabled = || std::fs::read_to_string(desk.path("data/gloaming/enabled-mods.ron")).unwrap_or_default();
    window.wait("the list", |_| (enabled().trim() == r#"["ab","aa","ad","ae"]"#).then_some(()));
    desk.write("data/gloaming/mods/ae/logics/a.lua", "return = 1");
    window.press("Escape N 1");
    window.wait_for_title("Gloaming: First Light, day 1");
    window.press("Return");
    let saved = window.saved("first-light-day-1-1", &start("first-light", &[], 0));
    assert_eq!(Vec::from_iter(saved.absent_mods.iter().map(|each| each.name.as_str())), ["ab", "aa"]);
    assert!(desk.read("errors").contains("the mod `ae` is left out: ") && desk.read("errors").contains("a.lua:1"));
}

#[test]
fn an_image_that_is_saved_reaches_the_gpu() {
    let desk = still_desk();
    let image = |shape: &str| {
        desk.write(
            "m/art/a.svg",
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{shape}</svg>"#),
        )
    };
    image("").write("m/patches/a.ron", r#"{ "plains": (parts: [(image: "a", width: 0.2)]) }"#);
    desk.write("m/screens/look.ron", r#"(keys: { "Q": Quit })"#).write("m/screens/prologue.ron", "()");
    let mut window = Window::open(&desk, &["play", "first-light", "--mod", "m"]);
    image(r#"<circle cx="4" cy="4" r="4"/>"#).gloaming(&["shot", "first-light", "--mod", "m", "--out", "a.png"]).ok();
    let expected = image::open(desk.path("a.png")).unwrap().to_rgba8();
    // Above the notice that it is reloaded.
    let top = |picture: &image::RgbaImage| image::imageops::crop_imm(picture, 0, 0, 1280, 520).to_image();
    window.wait("the new image", |window| {
        (difference(&top(&window.screenshot()), &top(&expected)).1 < 0.001).then_some(())
    });
    window.quit("Q");
}

#[test]
fn first_light_is_played_to_a_win_with_real_key_presses() {
    let desk = still_desk();
    let mut window = Window::open(&desk, &["play", "first-light", "--seed", "1"]);
    let mut replay = start("first-light", &[], 1);
    let player = replay.players()[0];
    window.press("Return");
    for key in winning_keys() {
        let day = replay.day();
        replay.input(player, &key).unwrap();
        window.press(&key);
        if replay.day() > day {
            window.wait_for_title(&format!("Gloaming: First Light, day {}", replay.day()));
            window.press("Return");
        }
    }
    window.wait_for_title(&format!("Gloaming: First Light, won on day {}", replay.day()));
    window.press("Escape");
    assert_eq!(window.saved(&format!("first-light-day-{}-1", replay.day()), &replay).hash(), replay.hash());
    window.quit("Return Q");
}

#[test]
fn the_title_screen_the_mouse_a_choice_of_lord_and_loading_all_work() {
    let desk = Desk::new();
    let mut window = Window::open(&desk, &[]);
    let like = start("first-light", &[], 0);
    let (maren, player) = (like.named("maren").unwrap(), like.players()[0]);
    window.click(200, 226);
    window
        .wait("the list of games", |window| (window.screenshot()[(640, 250)].0 == [240, 229, 204, 255]).then_some(()));
    window.press("1");
    window.wait_for_title("Gloaming: First Light, day 1");
    window.press("Return");
    window.saved("first-light-day-1-1", &like);
    window.wait("the bar of orders", |window| (window.screenshot()[(5, 715)].0 == [14, 17, 36, 255]).then_some(()));
    let before = window.screenshot();
    window.click(1100, 400);
    window.wait("the turn", |window| (difference(&window.screenshot(), &before).0 > 5.0).then_some(()));
    window.press("C Down Return");
    let turned = window.saved("first-light-day-1-2", &like);
    assert_eq!(
        (turned.facing(maren).name(), turned.text_of(turned.semantic(player, "selected")).as_str()),
        ("ne", "tobin")
    );
    window.press("N Return");
    window.wait_for_title("Gloaming: First Light, day 2");
    assert!(desk.path("data/gloaming/saves/dawn-first-light-1.save").exists());
    window.press("Up Escape D Y");
    let returned = window.saved("first-light-day-2-1", &like);
    let dawn =
        Game::load(like.mods().clone(), &File::on_disk(&desk.path("data/gloaming/saves/dawn-first-light-1.save")));
    assert_eq!(returned.hash(), dawn.unwrap().hash());
    window.press("Escape L 3");
    window.wait_for_title("Gloaming: First Light, day 1");
    assert_eq!(window.saved("first-light-day-1-3", &like).hash(), turned.hash());
    window.quit("Escape Q Y");
}

#[test]
fn a_save_takes_the_later_version_that_is_installed_beside_its_own() {
    let desk = still_desk();
    let install = |version: &str| {
        desk.write(&format!("data/gloaming/mods/m-{version}/mod.ron"), format!(r#"(name: "m", version: "{version}")"#))
    };
    install("1.0.0").write("data/gloaming/saves/keep", "");
    let [folder, save] = ["mods/m-1.0.0", "saves/old.save"].map(|path| desk.path("data/gloaming").join(path));
    desk.gloaming(&["run", "first-light", "--mod", folder.to_str().unwrap(), "--save", save.to_str().unwrap()]).ok();
    install("2.0.0");
    let mut window = Window::open(&desk, &[]);
    window.press("C");
    window.wait_for_title("Gloaming: First Light, day 1");
    let saved = window.saved("first-light-day-1-1", &start("first-light", &[], 0));
    assert_eq!(saved.absent_mods[0].version.to_string(), "2.0.0");
}
