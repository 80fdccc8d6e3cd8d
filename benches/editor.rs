//! Times the editor on worlds of two sizes: its frames, and the edits that a builder waits for.

use std::{fmt::Write, path::Path, sync::Arc};

use bevy_egui::egui::{self, Event, Key, Modifiers, PointerButton};
use gloaming_editor::{Edit, Editor, Home, Host, Project, SourceEdit, Stroke, Whose};
use gloaming_engine::{Role, Value};

use crate::{median, secs, typical};

fn paint(class: &str, cells: Vec<[i32; 2]>) -> Edit {
    Edit::Paint(Stroke { layer: "surface".into(), cells, role: Role::Terrain, class: class.into(), erase: false })
}

/// A square of mixed terrain, with a lord to each hundred cells, who each serve the one before.
pub fn make_world(folder: &Path, side: i32) {
    let mut project = Project::from_scratch(gloaming::catalog().unwrap().base_only(), "large", "Large").unwrap();
    let terrain = Some("plains".into());
    project
        .apply(SourceEdit::Layer { name: "surface".into(), columns: side, rows: side, height: 0, terrain }.into())
        .unwrap();
    let cells = || (0..side * side).map(|index| [index % side, index / side]);
    for (class, share) in [("forest", 3), ("mountains", 7), ("downs", 11)] {
        project
            .apply(paint(class, cells().filter(|[x, y]| (x / 3 * 31 + y / 2 * 17 + x * y / 97) % share == 0).collect()))
            .unwrap();
    }
    let mut text = String::from("{\n");
    for (number, [x, y]) in cells().filter(|[x, y]| x % 10 == 5 && y % 10 == 5).enumerate() {
        let tie = if number == 0 { r#"controller: "player""#.into() } else { format!(r#"liege: "l{}""#, number - 1) };
        writeln!(text, r#"    "l{number}": (template: "lord", name: "Lord {number}", at: ({x}, {y}), logics: {{ "lord": ({tie}) }}),"#).unwrap();
    }
    project.apply(SourceEdit::Write { path: "objects/lords.ron".into(), text: text + "}\n" }.into()).unwrap();
    project.save_as("large", folder).unwrap();
}

fn edits(mut project: Project, side: i32) -> Vec<(&'static str, f64)> {
    let mut count = 0;
    let mut time = |edit: &dyn Fn(i32) -> Edit, then: fn(&mut Project)| {
        typical(|| {
            count += 1;
            project.apply(edit(count)).unwrap();
            project.end_gesture();
            then(&mut project);
        })
    };
    let set = |count: i32| Edit::Set {
        objects: vec!["l7".into()],
        field: "lord.strength".into(),
        inner: Vec::new(),
        value: count.into(),
    };
    let place = |count| Edit::Create {
        stem: "lord".into(),
        template: Some("lord".into()),
        logic: None,
        at: Value::list([count % side, 0]),
    };
    let fill = |count| {
        paint(
            ["lake", "waste"][count as usize % 2],
            (0..side * side).map(|index| [index % side, index / side]).collect(),
        )
    };
    vec![
        ("a change to a field", time(&set, |_| {})),
        ("the same and its undo", time(&set, |project| assert!(project.undo()))),
        ("the same and a save", time(&set, |project| project.save().unwrap())),
        (
            "a dab of the brush and a save",
            time(&|count| paint("lake", vec![[count, 3]]), |project| project.save().unwrap()),
        ),
        ("placing an object", time(&place, |_| {})),
        ("filling the whole map", time(&fill, |_| {})),
    ]
}

/// Each frame is laid out and made into triangles, at 1920 × 1080. What a GPU would then do is left out.
fn frames(mut editor: Editor, side: i32) -> Vec<(&'static str, f64)> {
    let context = egui::Context::default();
    let frame = |editor: &mut Editor, events: Vec<Event>| {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0)));
        secs(|| {
            let mut output =
                context.run_ui(egui::RawInput { screen_rect, events, ..Default::default() }, |ui| editor.show(ui));
            output.textures_delta.clear();
            context.tessellate(output.shapes, output.pixels_per_point)
        })
    };
    while !editor.is_checked() {
        frame(&mut editor, Vec::new());
    }
    let (middle, modifiers) = (editor.rect_of([side / 2; 2]).unwrap().center(), Modifiers::NONE);
    let drag = |editor: &mut Editor, button| {
        let press = |pressed| Event::PointerButton { pos: middle, button, pressed, modifiers };
        frame(editor, vec![Event::PointerMoved(middle), press(true)]);
        let moves =
            (1..60).map(|step| frame(editor, vec![Event::PointerMoved(middle + egui::vec2(4.0, 1.0) * step as f32)]));
        let typical = median(moves.collect());
        frame(editor, vec![Event::PointerMoved(middle), press(false)]);
        typical
    };
    frame(&mut editor, vec![Event::Key { key: Key::B, physical_key: None, pressed: true, repeat: false, modifiers }]);
    let mut times = vec![
        ("a frame of panning the whole map", drag(&mut editor, PointerButton::Middle)),
        ("a frame of painting on it", drag(&mut editor, PointerButton::Primary)),
    ];
    // The smallest cells that have pictures, so the most pictures.
    let zoom = Event::Zoom(13.5 / editor.rect_of([0, 0]).unwrap().width());
    frame(&mut editor, vec![zoom]);
    times.push(("a frame of panning close up", drag(&mut editor, PointerButton::Middle)));
    times.push(("a frame of painting close up", drag(&mut editor, PointerButton::Primary)));
    times
}

pub fn at_size(side: i32) {
    let (scratch, catalog) = (tempfile::tempdir().unwrap(), gloaming::catalog().unwrap());
    let folder = scratch.path().join("large");
    make_world(&folder, side);
    let mods = catalog.resolve(folder.to_str().unwrap(), &[""; 0]).unwrap();
    let host = Host { catalog, home: Home(scratch.path().join("home")), wake: Arc::new(|| {}), art: None };
    let mut times = vec![("opening", typical(|| Project::in_place(mods.clone()).unwrap()))];
    times.extend(frames(Editor::open(host, mods.clone(), Whose::Mine).unwrap(), side));
    times.extend(edits(Project::in_place(mods).unwrap(), side));
    times.iter().for_each(|(name, secs)| println!("editor at {side} × {side}: {name}: {:.2} ms", secs * 1e3));
}
