//! What a modder waits for: the tools, and each kind of reload from the save to the new view.

use std::{path::Path, time::Duration};

use gloaming::{Launch, Simulation};
use gloaming_scene::Art;

use crate::{RUNS, command, median, secs};

/// Each with a `#` where one save differs from the last.
const FILES: [(&str, &str, &str); 7] = [
    ("a handler", "logics/mat.lua", "return logic { on = { dawn = function() return # end } }"),
    ("a Logic's fields", "logics/rug.lua", "return logic { data = { field_# = field.int {} } }"),
    ("an object", "objects/mat.ron", r#"{ "mat": (name: "Mat #", logics: ["mat", "rug"]) }"#),
    ("a new object", "objects/rug.ron", r#"{ "rug_#": (logics: ["rug"]) }"#),
    ("a screen", "screens/mat.ron", r#"(areas: [(gadgets: [Text(text: "Mat #")])])"#),
    ("a patch", "patches/mat.ron", r#"{ "mat": (parts: [(image: "mat", jitter: 0.#)]) }"#),
    (
        "an image",
        "art/mat.svg",
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><circle r="9#"/></svg>"#,
    ),
];

pub fn on(label: &str, scenario: &str) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("m").display().to_string();
    let write = |path: &str, text: String| {
        let path = Path::new(&folder).join(path);
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, text)).unwrap();
    };
    write("mod.ron", r#"(name: "m", version: "1.0.0")"#.into());
    FILES.iter().for_each(|(_, path, text)| write(path, text.replace('#', "0")));
    let launch = Launch { scenario: scenario.into(), mods: vec![folder.clone()], ..Launch::default() };
    let simulation = Simulation::spawn(gloaming::catalog().unwrap(), Some(launch), || {}).unwrap();
    let mut art = Art::load(&simulation.replies.recv().unwrap().1.unwrap()).unwrap();
    for (what, path, text) in FILES {
        let reload = |number: usize| {
            std::thread::sleep(Duration::from_millis(100));
            secs(|| {
                write(path, text.replace('#', &number.to_string()));
                let (reply, mods) = simulation.replies.recv().unwrap();
                assert!(reply.notice.is_some() && reply.errors.is_empty(), "{:?}", reply.errors);
                mods.iter().for_each(|mods| art.reload(mods).unwrap());
            })
        };
        println!("{label}: reloading {what}: {:.1} ms", median((1..=RUNS).map(reload).collect()) * 1e3);
    }
    let pack = scratch.path().join("a.zip").display().to_string();
    for arguments in
        [&["check", scenario][..], &["pack", scenario, "--out", &pack], &["run", &pack], &["report", scenario]]
    {
        println!(
            "{label}: `{}`{}: {:.1} ms",
            arguments[0],
            if arguments[1] == pack { " of a pack" } else { "" },
            command(arguments) * 1e3
        );
    }
}
