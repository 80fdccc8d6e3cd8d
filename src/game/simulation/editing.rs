//! What the editor asks of a running game, and files that change under it.

use gloaming_editor::{Command, Report};
use gloaming_engine::{Error, Game, ModSet, Result, Setup, fail};

use super::{
    Delivery, Reply,
    table::{Seat, Table, notice},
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
            Command::Reload(mods) => return self.reload_logics(mods),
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

    /// The game keeps its data. If the Logics cannot be loaded, it keeps the old ones too.
    fn reload_logics(&mut self, mods: ModSet) -> Result<Reply> {
        if std::mem::replace(&mut self.seat.lua_tried, mods.lua_stamps()) == self.seat.lua_tried {
            return Ok(Reply::default());
        }
        let game = Game::restore(mods, &self.seat.game.snapshot())?;
        self.seat.replace_game(game)?;
        (self.seat.stamps[1], self.seat.faults) = (self.seat.lua_tried.clone(), Vec::new());
        Ok(notice("The Logics are reloaded."))
    }

    /// `None` if no file of a screen or a Logic has changed.
    pub fn reload_changes(&mut self) -> Option<Result<Reply>> {
        let mods = self.seat.game.mods().clone();
        let screens = mods.stamps(&[("screens", "ron")]);
        if std::mem::replace(&mut self.seat.stamps[0], screens) != self.seat.stamps[0] {
            return Some(self.seat.game.reload_screens().map(|()| notice("The screens are reloaded.")));
        }
        let has_new_lua = std::mem::replace(&mut self.seat.stamps[1], mods.lua_stamps()) != self.seat.stamps[1];
        has_new_lua.then(|| self.reload_logics(mods.listed_again()))
    }
}
