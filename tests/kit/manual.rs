//! The tutorial does what it says, and the reference is not stale.

use crate::support::{Desk, repository};

fn page(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("docs/{name}.md"))).unwrap().replace("\r\n", "\n")
}

/// A block whose first line names a file is written to it. In a `console` block each `$` line is run, and must
/// print what follows it; `play` is run with no window.
#[test]
fn the_tutorial_does_what_it_says() {
    let (desk, text, mut commands) = (Desk::new(), page("tutorial"), 0);
    for (language, block) in text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        if let Some((path, contents)) = block.split_once('\n').filter(|_| matches!(language, "lua" | "ron")) {
            desk.write(path.trim_start_matches(['-', '/', ' ']), contents);
        }
        for (command, expected) in block.split("$ gloaming ").skip(1).map(|step| step.split_once('\n').unwrap()) {
            let ran = desk
                .gloaming(&Vec::from_iter(command.split(' ').map(|word| if word == "play" { "run" } else { word })));
            assert_eq!((ran.out + &ran.err).trim(), expected.trim(), "gloaming {command}");
            assert_eq!(ran.status, i32::from(expected.starts_with("error")));
            commands += 1;
        }
    }
    assert_eq!((commands, text.lines().filter(|line| line.starts_with("$ ")).count()), (7, 7));
}

#[test]
fn the_reference_is_what_the_declarations_give() {
    let made = Desk::new().gloaming(&["reference"]).ok();
    assert!(made == page("reference"), "it is stale: run `scripts/play reference > docs/reference.md`");
}

#[test]
fn the_reference_has_all_of_the_api_and_nothing_else() {
    let reference = page("reference");
    let full = |(owner, name): (&str, &str)| {
        format!("{owner}{}{name}", if owner.starts_with(char::is_uppercase) { ":" } else { "." })
    };
    let real = Vec::from_iter(gloaming_engine::api_names().map(full));
    for name in &real {
        let as_property = format!("| `{}", name.trim_start_matches("game."));
        assert!(
            reference.contains(&format!("| `{name}(")) || reference.contains(&as_property),
            "{name} is missing from types/"
        );
    }
    let listed = reference.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('(')?.0));
    let of_api = |name: &&str| {
        ["world.", "game.", "Object:", "Logic:", "Place:", "Message:"].iter().any(|owner| name.starts_with(owner))
    };
    listed.filter(of_api).for_each(|name| assert!(real.iter().any(|other| other == name), "{name} is only in types/"));
}

#[test]
fn a_mods_own_reference_has_only_what_it_declares() {
    let made = Desk::new().gloaming(&["reference", "riddle-door"]).ok();
    assert!(
        made.contains("| `forfeit` | int, from 1 | `4` |")
            && made.contains("| `answer` |")
            && !made.contains("### lord"),
        "{made}"
    );
}
