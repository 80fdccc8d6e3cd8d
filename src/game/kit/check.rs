//! `gloaming check`.

use gloaming_engine::{Catalog, Error, Findings, Game, ModSet, Result, Setup, Survey, Value};
use gloaming_scene::Art;

use super::{Bench, Subject, count, definitions, diagnostic::Diagnostic};
use crate::headless::say;

pub(super) fn problems(catalog: &Catalog, subject: &Subject) -> Result<(Bench, Vec<Error>)> {
    let mut findings = Findings::default();
    let bench = subject.bench(catalog, &mut findings)?;
    let survey = Survey::of(&bench.mods, &mut findings)?;
    let can_start = findings.is_empty();
    let patches = Art::check(&bench.mods, &bench.subject, &mut findings);
    survey.examine(&bench.subject, &patches, &mut findings);
    if can_start {
        play_a_day(&bench.mods)
            .unwrap_or_else(|error| vec![error])
            .into_iter()
            .for_each(|error| findings.add_if_elsewhere(error));
    }
    Ok((bench, findings.into_sorted()))
}

/// For the faults that no reading shows.
fn play_a_day(mods: &ModSet) -> Result<Vec<Error>> {
    let mut game = Game::new(mods.clone(), &Setup::default())?;
    game.mute();
    game.view(game.first_player()?, &Value::Nil)?;
    game.tick()?;
    game.night().map(drop)?;
    Ok(game.take_faults().into_iter().map(|fault| fault.error).collect())
}

/// Returns whether there was nothing wrong.
pub(super) fn run(catalog: &Catalog, subject: &Subject, as_json: bool) -> Result<bool> {
    let (name, mods, errors) = match problems(catalog, subject) {
        Ok((bench, errors)) => {
            definitions::refresh(&bench)?;
            (bench.subject.manifest.name.to_string(), bench.mods, errors)
        }
        Err(error) => (subject.name.clone(), catalog.base_only(), vec![error]),
    };
    let diagnostics = Vec::from_iter(errors.iter().map(|error| Diagnostic::of(error, &mods)));
    if as_json {
        say(serde_json::to_string(&diagnostics).map_err(Error::new)?)?;
    } else if errors.is_empty() {
        say(format_args!("No problems in {name}."))?;
    } else {
        diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}\n"));
        eprintln!("{} in {name}.", count(errors.len(), "problem"));
        if mods.scenario().manifest.name == super::BLANK
            && errors.iter().any(|error| error.cause().starts_with("object `"))
        {
            eprintln!(
                "It was loaded on the blank map. If it is for a scenario, add that to `depends`, or give `--scenario`."
            );
        }
    }
    Ok(errors.is_empty())
}
