//! The Solstice rules: each worked example of the reference, and each rule that has none.

use rayon::prelude::*;

use crate::support::{Desk, assert_no_faults, repository, start, winning_keys};

/// Runs each script whose name passes, and returns how many there were.
fn run_scripts(wanted: fn(&str) -> bool) -> usize {
    let ground = repository("tests/fixtures/proving-ground");
    let scripts = repository("tests/solstice").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = scripts.filter(|path| wanted(path.file_name().unwrap().to_str().unwrap())).collect();
    let run = |script: &std::path::PathBuf| {
        Desk::new().gloaming(&["run", ground.to_str().unwrap(), "--script", script.to_str().unwrap()])
    };
    let failures: Vec<_> = scripts.par_iter().map(run).filter(|ran| ran.status != 0).map(|ran| ran.err).collect();
    assert!(failures.is_empty(), "{}", failures.join(""));
    scripts.len()
}

#[test]
fn the_worked_examples_hold() {
    // Of the 40, numbers 21 and 26 are about difficulty levels.
    assert_eq!(run_scripts(|name| !name.starts_with("rule_")), 38);
}

#[test]
fn the_rules_without_an_example_hold() {
    assert!(run_scripts(|name| name.starts_with("rule_")) > 50);
}

#[test]
fn first_light_is_won_by_the_same_keys_whatever_the_seed() {
    for seed in 0..10 {
        let mut game = start("first-light", &[], seed);
        let player = game.players()[0];
        for key in winning_keys() {
            assert_eq!(game.input(player, &key).unwrap().refused(), None, "seed {seed}, key {key}");
        }
        assert_eq!(game.outcome(player), Some("won"), "seed {seed}");
        assert_no_faults(&mut game);
    }
}

#[test]
fn first_light_is_lost_by_idling_but_not_at_once() {
    for seed in 0..10 {
        let mut game = start("first-light", &[], seed);
        while game.day() < 60 && game.night().unwrap().is_ok() {}
        assert_eq!(game.outcome(game.players()[0]), Some("lost"), "seed {seed}");
        assert!(game.day() > 10, "seed {seed} was lost on day {}", game.day());
        assert_no_faults(&mut game);
    }
}

#[test]
fn a_mission_with_the_wrong_kind_of_subject_says_so() {
    let desk = Desk::new();
    desk.write(
        "m/objects/a.ron",
        r#"{ "aim": (logics: { "mission": (condition: "held", subjects: ["folk", "foe"]) }) }"#,
    );
    desk.script("").fails_with(&["needs a subject with `stronghold`, and `folk` has none", "object `aim`"]);
}
