//! What the editor asks of a running game.

use gloaming_editor::{Command, Report};
use gloaming_engine::{Error, Game, ModSet, Result, Setup, fail};

use super::{
    Delivery, Reply,
    table::{Seat, Table},
};
use crate::cli::fresh_seed;

impl Table {
    pub fn obey(&mut self, command: Command) -> (Delivery, Report) {
        // Only broken Lua is worth showing over the game too, as it may have been saved while playing.
        let is_reload = matches!(command, Command::Reload(_));
        let reply = self.carry_out_command(command);
        let refusal = reply.as_ref().err().map(ToString::to_string);
        let delivery = self.finish(if is_reload { reply } else { Ok(reply.unwrap_or_default()) });
        let Seat { game, playing, faults, .. } = &self.seat;
        let game = playing.then(|| (game.mods().clone(), game.snapshot()));
        (delivery, Report { game, is_trial: self.seat.is_trial(), faults: faults.clone(), refusal })
    }

    fn carry_out_command(&mut self, command: Command) -> Result<Reply> {
        let (day, game) = (self.seat.game.day(), &mut self.seat.game);
        match command {
            Command::Play(mods) => return self.start_trial(mods),
            Command::Reload(mods) => return self.reload(&mods),
            Command::Stop if let Some(shelved) = self.shelved.take() => {
                (self.seat, self.new_mods) = (shelved, true);
                return Ok(Reply { jumped: true, ..Reply::default() });
            }
            Command::Amend(amendments) => game.amend(&amendments)?,
            Command::Undo if game.undo() => return Ok(Reply { jumped: true, ..Reply::default() }),
            Command::Undo => fail!("There is nothing to undo."),
            Command::Night => game.night()?.map_err(Error::new)?,
            Command::Install(saved) => self.catalog.add(*saved),
            Command::Stop | Command::Inspect => {}
        }
        Ok(self.keep_dawn(day, Reply::default()))
    }

    pub fn start_trial(&mut self, mods: ModSet) -> Result<Reply> {
        let trial = Seat::new(Game::new(mods, &Setup { seed: fresh_seed(), ..Setup::default() })?, None)?;
        let earlier = std::mem::replace(&mut self.seat, trial);
        self.shelved.get_or_insert(earlier);
        self.new_mods = true;
        Ok(Reply { notice: Some("This is a trial. F2 goes back to the editor.".into()), ..self.opening() })
    }
}
