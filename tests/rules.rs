//! The Solstice rules: each worked example of the reference, and each rule that has none.

use crate::support::{Desk, assert_no_faults, start, winning_keys};

#[test]
fn the_cores_own_tests_pass() {
    let report = Desk::new().gloaming(&["test", "core"]).ok();
    let (rules, examples): (Vec<_>, Vec<_>) =
        report.lines().filter_map(|line| line.strip_prefix("ok   ")).partition(|name| name.starts_with("rule_"));
    // Of the 40 worked examples, numbers 21 and 26 are about difficulty levels.
    assert_eq!(examples.len(), 38);
    assert!(rules.len() > 50);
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
