//! The commands, their output and their exit codes.

use crate::support::Desk;

#[test]
fn run_loads_then_scripts_then_plays_nights_then_queries_then_saves() {
    let desk = Desk::new();
    desk.gloaming(&["run", "first-light", "--nights", "2", "--save", "a.save"]).ok();
    let script = "print('day', game.day) world.get('maren').time = 3";
    let arguments = [
        "first-light",
        "--save",
        "b.save",
        "--query",
        "SELECT name, time FROM lord LIMIT 2",
        "--nights",
        "1",
        "--load",
        "a.save",
    ];
    assert_eq!(desk.script_with(script, &arguments).ok(), "day\t3\nname   time\nMaren  16\nTobin  16\n");
    assert_eq!(desk.script_with("print(game.day)", &["first-light", "--load", "b.save"]).ok(), "4\n");
}

#[test]
fn nights_stop_at_the_end_of_the_game_unless_endings_are_off() {
    let desk = Desk::new();
    let outcome = |more: &[&str]| {
        desk.gloaming(
            &[&["run", "first-light", "--nights", "60", "--json", "--query", "SELECT outcome FROM player"], more]
                .concat(),
        )
        .ok()
    };
    assert_eq!(outcome(&[]), "[{\"outcome\":\"lost\"}]\n");
    assert_eq!(outcome(&["--set", "endings=false"]), "[{\"outcome\":\"playing\"}]\n");
}

#[test]
fn bad_usage_exits_with_2() {
    let usages: [&[&str]; 5] = [
        &["run"],
        &["fly"],
        &["run", "blank", "--nights", "many"],
        &["run", "blank", "--set", "endings"],
        &["shot", "blank", "--out", "a.png", "--size", "9"],
    ];
    for arguments in usages {
        let ran = Desk::new().gloaming(arguments);
        assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{arguments:?}");
    }
}

#[test]
fn a_run_that_went_on_after_an_error_still_answers_and_exits_with_1() {
    let desk = Desk::new();
    desk.logic("a", "on = { dawn = function() error 'boom' end }")
        .write("m/objects/a.ron", r#"{ "a": (logics: { "a": () }) }"#);
    let ran = desk.gloaming(&["run", "blank", "--mod", "m", "--nights", "3", "--json", "--query", "SELECT id FROM a"]);
    assert_eq!(ran.fails_with(&["boom", "(and 2 more like it)"]).out, "[{\"id\":\"a\"}]\n");
}

#[cfg(target_os = "linux")]
#[test]
fn installed_mods_are_listed_and_can_be_named() {
    let desk = Desk::new();
    desk.write("data/gloaming/mods/x/mod.ron", r#"(name: "extra", version: "0.3.0", title: "Extra")"#);
    let listed = desk.gloaming(&["list"]).ok();
    let rows = Vec::from_iter(listed.lines().map(|line| Vec::from_iter(line.split_whitespace().take(2)).join(" ")));
    assert!(
        ["blank scenario", "first-light scenario", "extra mod"].iter().all(|row| rows.iter().any(|other| other == row)),
        "{listed}"
    );
    desk.gloaming(&["run", "blank", "--mod", "extra"]).ok();
}

#[cfg(target_os = "linux")]
#[test]
fn play_without_a_display_says_so() {
    let output = Desk::new().command().args(["play", "first-light"]).env_remove("DISPLAY").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no X11 display"));
}
