//! What a modder does to a running game: the console, and files that change under it.

use gloaming_engine::{Completion, Cost, ModSet, Reloaded, Result};
use gloaming_scene::Art;

use super::{
    Delivery, Reply,
    table::{Table, notice},
};

/// The most deliveries that the console is sent.
const LOG_SHOWN: usize = 300;

/// What the console asks. These are not requests: no other player's front end may ever send one.
#[derive(Clone, Debug)]
pub enum Inquiry {
    Run(String),
    Complete(String),
    /// Asks for the costs, and the deliveries whose lines have each of these words.
    Watch(String),
    /// Empties the log, and starts the timing afresh.
    Clear,
}

#[derive(Clone, Debug)]
pub enum Answer {
    /// What Lua has printed. It comes before any answer that there is something for.
    Printed(Vec<String>),
    Ran(Result<String>),
    /// With the line that it is for.
    Completed(String, Completion),
    Watched(Vec<String>, Vec<Cost>),
}

impl Table {
    pub fn inquire(&mut self, inquiry: Inquiry) -> (Option<Delivery>, Vec<Answer>) {
        let (day, game) = (self.seat.game.day(), &mut self.seat.game);
        let answer = match inquiry {
            Inquiry::Run(line) => Answer::Ran(game.evaluate(&line)),
            Inquiry::Complete(line) => Answer::Completed(line.clone(), game.complete(&line)),
            Inquiry::Clear => {
                game.clear_watch();
                Answer::Watched(Vec::new(), Vec::new())
            }
            Inquiry::Watch(words) => {
                let lines = game.message_log().rev().map(ToString::to_string);
                let mut lines = Vec::from_iter(
                    lines.filter(|line| words.split_whitespace().all(|word| line.contains(word))).take(LOG_SHOWN),
                );
                lines.reverse();
                Answer::Watched(lines, game.costs())
            }
        };
        let printed = Some(game.take_printed()).filter(|lines| !lines.is_empty());
        let reply = matches!(answer, Answer::Ran(_)).then(|| self.keep_dawn(day, Reply::default()));
        (reply.map(|reply| self.finish(Ok(reply))), printed.map(Answer::Printed).into_iter().chain([answer]).collect())
    }

    /// The game keeps its state. If any file is broken, it keeps all the old ones too.
    pub fn reload(&mut self, mods: &ModSet) -> Result<Reply> {
        let seat = &mut self.seat;
        let (was_broken, player) = (std::mem::replace(&mut seat.is_broken, true), seat.game.id(seat.player).clone());
        let Reloaded { mut kinds, kept } = seat.game.reload(mods)?;
        (seat.is_broken, seat.player) = (false, seat.game.named(&player)?);
        if kinds.contains(&"Logics") {
            seat.faults.clear();
        }
        if std::mem::replace(&mut seat.art_stamps, Art::stamps(mods)) != seat.art_stamps {
            self.new_mods = true;
            kinds.push("pictures");
        }
        let kept = match &kept[..] {
            [] => String::new(),
            [only] => format!(" Play had changed {only}, so that is kept."),
            [first, rest @ ..] => format!(" Play had changed {first} and {} more, so those are kept.", rest.len()),
        };
        let stamps = super::table::fixed_stamps(mods);
        let needs_restart = std::mem::replace(&mut seat.fixed_stamps, stamps) != seat.fixed_stamps && !seat.is_trial();
        Ok(match &kinds[..] {
            _ if needs_restart => notice("A map or a mod.ron has changed. Start the game again to take that up."),
            [] if was_broken => notice("The files are as they were."),
            [] => Reply::default(),
            [only] => notice(&format!("The {only} are reloaded.{kept}")),
            [rest @ .., last] => notice(&format!("The {} and {last} are reloaded.{kept}", rest.join(", "))),
        })
    }
}
