//! The commands that need no window: `run`, `shot` and `list`.

use std::{
    fmt::Display,
    io::{ErrorKind, Write},
    path::Path,
    process::ExitCode,
};

use gloaming_engine::{Catalog, Error, File, Game, Origin, Result, Value, World, record};
use gloaming_scene::{Art, Camera, Palette};

use crate::cli::{GameArgs, Renderer, RunArgs, ShotArgs};

/// Prints a line. A reader that has gone, as in `gloaming run … | head`, is no error.
pub fn say(line: impl Display) -> Result<()> {
    writeln!(std::io::stdout(), "{line}")
        .or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(Error::new(error)) })
}

/// Starts a game, runs the script and `work`, and reports the handlers that failed on the way.
fn with_game(
    catalog: &Catalog,
    args: &GameArgs,
    (script, is_traced): (Option<&Path>, bool),
    work: impl FnOnce(&mut Game) -> Result<()>,
) -> Result<ExitCode> {
    let mut game = args.launch(0).start(catalog)?;
    if is_traced {
        game.start_tracing();
    }
    let result = script.map_or(Ok(()), |script| game.run_script(&File::on_disk(script))).and_then(|()| work(&mut game));
    let faults = game.take_faults();
    faults.iter().for_each(|fault| eprintln!("error: {fault}"));
    result.map(|()| if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn run(catalog: &Catalog, args: &RunArgs) -> Result<ExitCode> {
    with_game(catalog, &args.game, (args.script.as_deref(), args.trace || args.profile), |game| {
        for _ in 0..args.nights {
            if game.is_over() {
                break;
            }
            game.night()?
                .map_err(|reason| Error::new(format_args!("night was refused on day {}: {reason}", game.day())))?;
        }
        for sql in &args.queries {
            let rows = game.query(sql, &Value::Nil)?;
            say(if args.json { game.text_of(&rows.into()) } else { table(game, &rows) })?;
        }
        if args.trace {
            game.message_log().try_for_each(say)?;
        }
        if args.profile {
            let milliseconds = |time: std::time::Duration| (time.as_secs_f64() * 1e6).round() / 1e3;
            let rows = Vec::from_iter(game.costs().into_iter().map(|cost| {
                record! { "logic" => cost.logic, "calls" => cost.calls as i64, "total_ms" => milliseconds(cost.total), "longest_ms" => milliseconds(cost.longest) }
            }));
            say(if args.json { game.text_of(&rows.into()) } else { table(game, &rows) })?;
        }
        args.save.as_ref().map_or(Ok(()), |path| game.save(path))
    })
}

/// Rows in aligned columns, under their names.
pub fn table(world: &World, rows: &[Value]) -> String {
    let Some(first) = rows.first().and_then(Value::as_entries) else { return "(no rows)".into() };
    let mut lines = vec![Vec::from_iter(first.iter().map(|(name, _)| name.to_string()))];
    lines.extend(rows.iter().map(|row| first.iter().map(|(name, _)| world.text_of(row.entry(name))).collect()));
    let width = |column: usize| lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..first.len()).map(width));
    let line = |cells: &Vec<String>| {
        let padded = cells
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.chars().count())));
        padded.collect::<String>().trim_end().to_owned()
    };
    lines.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn shot(catalog: &Catalog, args: &ShotArgs) -> Result<ExitCode> {
    with_game(catalog, &args.game, (args.script.as_deref(), false), |game| {
        let player = game.first_player()?;
        let view = game.view(player, &Value::Nil)?;
        let eye = view.eye.as_ref().ok_or_else(|| Error::new("the player has no lord to look through"))?;
        let art = Art::load(game.mods())?;
        let scene = art.landscape(&view, Camera::of(eye), args.size);
        let picture = match args.renderer {
            Renderer::Software => gloaming_scene::render(&scene, &art.atlas),
            Renderer::Palette => gloaming_scene::render_in_palette(&scene, &art.atlas, &Palette::new(&scene.colours)),
        };
        picture
            .save_with_format(&args.out, image::ImageFormat::Png)
            .map_err(|error| Error::new(error).at(Origin::file(args.out.display())))?;
        scene
            .missing
            .first()
            .map_or(Ok(()), |lacked| Err(Error::new(format_args!("no mod has {lacked}, so it was left out"))))
    })
}

pub fn list(catalog: &Catalog) -> Result<ExitCode> {
    for each in catalog.named() {
        let manifest = &each.manifest;
        let kind = if each.has_world() { "scenario" } else { "mod" };
        say(format_args!("{:<16} {kind:<9} {:<8} {}", manifest.name, manifest.version.to_string(), manifest.title()))?;
    }
    Ok(ExitCode::SUCCESS)
}
