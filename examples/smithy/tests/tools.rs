use std::process::Command;

#[test]
fn the_modders_tools_know_the_rust_logic() {
    for (command, expected) in [("check", "No problems"), ("test", "1 passed, 0 failed")] {
        let output = Command::new(env!("CARGO_BIN_EXE_gloaming-smithy")).args([command, "mod"]).output().unwrap();
        assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains(expected), "{output:?}");
    }
}
