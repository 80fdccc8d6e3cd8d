//! Prints the figures in `docs/performance.md`. Run it with `scripts/bench`.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use gloaming::Launch;
use gloaming_engine::{File, Game, Setup, Value, record};
use gloaming_scene::{Art, Camera};

const RUNS: usize = 7;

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
    lua(&mut game, &format!("{} assert(game.undo()) {}", all_at(1 + RUNS as u32 * ticks), all_at(0)));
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

fn scenario(label: &str, scenario: &str) {
    let nights = |seed| {
        let mut game = start(scenario, &[], seed);
        secs(|| (0..20).for_each(|_| game.night().unwrap().unwrap())) / 20.0
    };
    let command = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gloaming"));
        command.args(arguments).stdout(Stdio::null());
        typical(|| assert!(command.status().unwrap().success()))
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

fn main() {
    let path = |variable| std::env::var_os(variable).map(PathBuf::from);
    match path("FORGE_MOD").zip(path("FORGE_PEER")) {
        Some((workload, peer)) => forge(&workload, &peer),
        None => println!("forge: skipped, as the workload and its peer are not here"),
    }
    bystanders();
    scenario("first-light", "first-light");
    let (source, scratch) = (Path::new(env!("GLOAMING_TME")).join("lom"), tempfile::tempdir().unwrap());
    if source.is_dir() {
        gloaming::import_tme(&source, &scratch.path().join("lom")).unwrap();
        scenario("classic", scratch.path().join("lom").to_str().unwrap());
    }
}
