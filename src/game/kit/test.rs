//! `gloaming test`.

use gloaming_engine::{Error, File, Game, ModSet, Result, Setup, fail};
use rayon::prelude::*;

use super::{Bench, definitions, diagnostic::Diagnostic};
use crate::headless::say;

/// What a test printed, and all that went wrong in it: a handler's error fails it too.
fn run_one(mods: &ModSet, file: &File, seed: u64) -> Result<(Vec<String>, Vec<Error>)> {
    let mut game = Game::new(mods.clone(), &Setup { seed, ..Setup::default() })?;
    game.mute();
    let failure = game.run_script(file).err();
    let faults = game.take_faults().into_iter().map(|fault| fault.error);
    Ok((game.take_printed(), faults.chain(failure).collect()))
}

/// Returns whether all passed.
pub(super) fn run(bench: &Bench, filter: &str, seed: u64) -> Result<bool> {
    definitions::refresh(bench)?;
    let all = Vec::from_iter(bench.subject.files.of_kind("tests", "lua").filter(|(name, _)| !name.contains('/')));
    let tests = Vec::from_iter(all.iter().filter(|(name, _)| name.contains(filter)));
    match (all.len(), tests.len()) {
        (0, _) => fail!("`{}` has no tests/*.lua", bench.subject.manifest.name),
        (_, 0) => fail!("no test has {filter:?} in its name"),
        _ => {}
    }
    let mods = bench.mods.with_tests_of(&bench.subject);
    let results: Vec<_> = tests.par_iter().map(|(_, file)| run_one(&mods, file, seed)).collect();
    let mut failed = 0;
    for ((name, _), result) in tests.iter().zip(results) {
        let (printed, errors) = match result {
            Ok(ran) => ran,
            Err(error) => {
                eprintln!("{}\n\nThe game cannot start, so no test was run.", Diagnostic::of(&error, &mods));
                return Ok(false);
            }
        };
        say(format_args!("{} {name}", if errors.is_empty() { "ok  " } else { "FAIL" }))?;
        printed.iter().try_for_each(|line| say(format_args!("     {line}")))?;
        errors.iter().for_each(|error| eprintln!("{}\n", Diagnostic::of(error, &mods)));
        failed += usize::from(!errors.is_empty());
    }
    say(format_args!("{} passed, {failed} failed, with seed {seed}.", tests.len() - failed))?;
    Ok(failed == 0)
}
