//! Prints the figures in `docs/performance.md`. Run it with `scripts/bench`.

mod editor;
mod kit;

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use gloaming::Launch;
use gloaming_engine::{File, Game, Setup, Value, record};
use gloaming_scene::{Art, Blend, Camera, Palette, Scene};
use resvg::tiny_skia::{
    BlendMode, FillRule, FilterQuality, IntSize, Paint, PathBuilder, Pattern, Pixmap, SpreadMode, Transform,
};

const RUNS: usize = 11;

fn start(scenario: &str, mods: &[&Path], seed: u64) -> Game {
    let setup = Setup { seed, options: vec![("endings".into(), "false".into())] };
    let mods = mods.iter().map(|path| path.display().to_string()).collect();
    Launch { scenario: scenario.into(), mods, setup, save: None }.start(&gloaming::catalog().unwrap()).unwrap()
}

fn lua(game: &mut Game, script: &str) {
    game.run_script(&File::in_memory("bench.lua", script)).unwrap();
    assert!(game.take_faults().is_empty());
}

fn secs<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The median time of `work`, in seconds.
fn typical<T>(mut work: impl FnMut() -> T) -> f64 {
    median((0..RUNS).map(|_| secs(&mut work)).collect())
}

/// The median time of the program, from start to exit.
fn command(arguments: &[&str]) -> f64 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gloaming"));
    command.args(arguments).stdout(Stdio::null());
    typical(|| assert!(command.status().unwrap().success()))
}

/// The two take turns, so that whatever else the machine does falls on both.
fn forge(workload: &Path, peer: &Path) {
    let (objects, ticks) = (10_000, 20);
    let mut game = start("blank", &[workload], 0);
    // The night opens a step, so that the journal has to keep what it needs to undo the ticks.
    lua(
        &mut game,
        &format!(
            "for _ = 1, {objects} do world.spawn {{ logics = {{ 'forge' }}, active = true }} end game.night() world.tick()"
        ),
    );
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        // The peer warms up before it starts its clock, too.
        lua(&mut game, "world.tick(5)");
        ours.push(secs(|| lua(&mut game, &format!("world.tick({ticks})"))) * 1e9 / f64::from(objects * ticks));
        let output = Command::new(peer).args(["loop", &objects.to_string(), &ticks.to_string()]).output().unwrap();
        theirs.push(String::from_utf8_lossy(&output.stdout).trim().parse().unwrap());
    }
    let all_at = |ticks: u32| {
        format!(
            "assert(#world.query 'SELECT id FROM forge WHERE heat = {}' == {objects})",
            f64::from(ticks) * 1.5 % 100.0
        )
    };
    lua(&mut game, &format!("{} assert(game.undo()) {}", all_at(1 + RUNS as u32 * (ticks + 5)), all_at(0)));
    let (ours, theirs) = (median(ours), median(theirs));
    println!("forge: {ours:.0} ns an update; bevy_mod_scripting {theirs:.0} ns; {:.1} times as fast", theirs / ours);
}

fn bystanders() {
    let broadcasts =
        |game: &mut Game| typical(|| lua(game, "for _ = 1, 20000 do world.broadcast 'nightfall' end")) / 20_000.0;
    let mut game = start("blank", &[], 0);
    let alone = broadcasts(&mut game);
    lua(&mut game, "for _ = 1, 100000 do world.spawn { logics = { 'scenery' } } end");
    println!(
        "a broadcast with 100,000 objects that did not opt in: {:.2} times as long as with none",
        broadcasts(&mut game) / alone
    );
}

/// The same quads through tiny-skia, which has no colour map to apply and so does a little less.
fn with_tiny_skia(scene: &Scene, atlas: &Pixmap) -> Pixmap {
    let mut picture = Pixmap::new(scene.size[0], scene.size[1]).unwrap();
    for quad in &scene.quads {
        let (corners, [left, top, right, bottom]) = (quad.corners, quad.source);
        let mut path = PathBuilder::new();
        path.move_to(corners[0][0], corners[0][1]);
        corners[1..].iter().for_each(|[x, y]| path.line_to(*x, *y));
        let slope =
            |corner: usize, axis: usize, texels: f32| (corners[corner][axis] - corners[0][axis]) / texels.max(1.0);
        let (width, height) = (right - left, bottom - top);
        let placed = Transform::from_row(
            slope(3, 0, width),
            slope(3, 1, width),
            slope(1, 0, height),
            slope(1, 1, height),
            corners[0][0],
            corners[0][1],
        );
        let shader = Pattern::new(
            atlas.as_ref(),
            SpreadMode::Pad,
            FilterQuality::Bilinear,
            1.0,
            placed.pre_translate(-left, -top),
        );
        let blend_mode = if quad.blend == Blend::Add { BlendMode::Plus } else { BlendMode::SourceOver };
        let paint = Paint { shader, blend_mode, anti_alias: false, ..Paint::default() };
        path.finish().inspect(|path| picture.fill_path(path, &paint, FillRule::Winding, Transform::identity(), None));
    }
    picture
}

fn dense_forest() {
    let mut game = start("first-light", &[], 0);
    let plant = "for y = 0, 23 do for x = 0, 23 do world.cell({ x, y }).terrain = 'forest' end end";
    lua(&mut game, &format!("{plant} world.get('maren').location = {{ 12, 14 }} game.players[1].outlook.depth = 12"));
    let (art, view) = (Art::load(game.mods()).unwrap(), game.view(game.players()[0], &Value::Nil).unwrap());
    let scene = art.landscape(&view, Camera::of(view.eye.as_ref().unwrap()), [1920, 1080]);
    let (pixels, palette) = (&art.atlas.pixels, Palette::new(&scene.colours));
    let atlas = Pixmap::from_vec(pixels.to_vec(), IntSize::from_wh(pixels.width(), pixels.height()).unwrap()).unwrap();
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let ours = typical(|| gloaming_scene::render(&scene, &art.atlas)) * 1e3;
        let eight_bit = typical(|| gloaming_scene::render_in_palette(&scene, &art.atlas, &palette)) * 1e3;
        let (theirs, quads) = (typical(|| with_tiny_skia(&scene, &atlas)) * 1e3, scene.quads.len());
        println!("forest of {quads} quads: {ours:.1} ms; in 256 colours {eight_bit:.1} ms; tiny-skia {theirs:.1} ms; {:.1} times as fast", theirs / ours);
    });
}

fn scenario(label: &str, scenario: &str) {
    let nights = |seed| {
        let mut game = start(scenario, &[], seed);
        secs(|| (0..20).for_each(|_| game.night().unwrap().unwrap())) / 20.0
    };
    let (mut game, scratch) = (start(scenario, &[], 0), tempfile::tempdir().unwrap());
    let (player, save, picture) = (game.players()[0], scratch.path().join("a.save"), scratch.path().join("a.png"));
    let lord = game.semantic(player, "selected").as_object().unwrap();
    let mut times = vec![
        ("`run`, start to exit", command(&["run", scenario])),
        ("`shot`, start to exit", command(&["shot", scenario, "--out", picture.to_str().unwrap()])),
        ("a night", median((0..RUNS as u64).map(nights).collect())),
        (
            "a move and its undo",
            typical(|| assert!(game.order(lord, "move", &record! {}).unwrap().is_ok() && game.undo())),
        ),
        (
            "a key press and its undo",
            typical(|| assert!(!game.input(player, "Up").unwrap().is_refused() && game.undo())),
        ),
        ("a view", typical(|| game.view(player, &Value::Nil).unwrap())),
        (
            "a query",
            typical(|| {
                game.query("SELECT holder, sum(soldiers) FROM stronghold GROUP BY holder", &Value::Nil).unwrap()
            }),
        ),
        ("a save", typical(|| game.save(&save).unwrap())),
        ("a load", typical(|| Game::load(game.mods().clone(), &File::on_disk(&save)).unwrap())),
    ];
    let (art, view) = (Art::load(game.mods()).unwrap(), game.view(player, &Value::Nil).unwrap());
    let scene = || art.landscape(&view, Camera::of(view.eye.as_ref().unwrap()), [1280, 720]);
    times.extend([
        ("a scene", typical(scene)),
        ("a software frame", typical(|| gloaming_scene::render(&scene(), &art.atlas))),
    ]);
    times.iter().for_each(|(name, secs)| println!("{label}: {name}: {:.3} ms", secs * 1e3));
}

/// Arguments name the parts to run: `editor`, `peers`, `play` or `kit`. With none, it runs them all.
fn main() {
    let parts = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|other| other == part);
    if wants("editor") {
        // The larger has ten times the cells and the lords.
        [324, 1024].into_iter().for_each(editor::at_size);
    }
    if wants("peers") {
        let path = |variable| std::env::var_os(variable).map(PathBuf::from);
        match path("FORGE_MOD").zip(path("FORGE_PEER")) {
            Some((workload, peer)) => forge(&workload, &peer),
            None => println!("forge: skipped, as the workload and its peer are not here"),
        }
        dense_forest();
        bystanders();
    }
    let (source, scratch) = (Path::new(env!("GLOAMING_TME")).join("lom"), tempfile::tempdir().unwrap());
    let mut scenarios = vec![("first-light", "first-light".to_owned())];
    if source.is_dir() {
        gloaming::import_tme(&source, &scratch.path().join("lom")).unwrap();
        scenarios.push(("classic", scratch.path().join("lom").display().to_string()));
    }
    scenarios.iter().filter(|_| wants("play")).for_each(|(label, name)| scenario(label, name));
    if wants("kit") {
        editor::make_world(&scratch.path().join("large"), 1024);
        scenarios.push(("large", scratch.path().join("large").display().to_string()));
        scenarios.iter().for_each(|(label, name)| kit::on(label, name));
    }
}
