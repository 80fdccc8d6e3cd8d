use std::{
    io::Write,
    process::{Command, Stdio},
};

#[test]
fn a_game_is_played_by_typing_and_a_mods_order_is_on_offer() {
    let home = tempfile::tempdir().unwrap();
    let mut game = Command::new(env!("CARGO_BIN_EXE_gloaming-text"));
    game.args(["first-light", "riddle-door"]).env("HOME", home.path()).env("XDG_DATA_HOME", home.path());
    let mut game = game.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let typed = "fly\nturn up\nturn east\nundo\nturn e\nmove\nanswer tracks\nend_day\nquit\n";
    game.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let output = game.wait_with_output().unwrap();
    let told = String::from_utf8(output.stdout).unwrap();
    let mut rest = told.as_str();
    for words in
        ["faces north", "no order `fly`", "Give to: north,", "faces east", "Undone.", "answer", "Ysolt", "Day 2."]
    {
        rest = rest.split_once(words).unwrap_or_else(|| panic!("no {words:?} in its turn in:\n{told}")).1;
    }
    assert!(output.status.success());
}
