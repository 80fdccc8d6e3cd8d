//! Nights, ticks, and the messages that wait for them.

use crate::{
    Game, Message, ObjectId, Result, SlotRef, Value, Verdict,
    declare::Builtin,
    fail,
    game::fuel,
    world::{Change, Clock, Due, Pending},
};

impl Game {
    /// Ends the day: `dusk`, then on the new day `night`, the messages that are due, and `dawn`.
    /// If `dusk` settles every player's outcome, no night falls.
    pub fn night(&mut self) -> Result<Verdict> {
        if self.is_over() {
            return Ok(Err(super::orders::GAME_OVER.into()));
        }
        self.turn(|game| {
            if let Some(reason) = game.announce(Builtin::Dusk)?.refused() {
                return Ok(Err(reason));
            }
            if !game.is_over() {
                game.counters.day += 1;
                game.counters.night_turn = game.counters.turn;
                game.announce(Builtin::Night)?;
                game.sweep(|game| game.deliver_due(Clock::Day))?;
                game.announce(Builtin::Dawn)?;
            }
            Ok(Ok(()))
        })
    }

    /// `"won"` or `"lost"`, once the player's game has ended.
    pub fn outcome(&self, player: ObjectId) -> Option<&str> {
        self.semantic(player, "outcome").as_str().filter(|outcome| matches!(*outcome, "won" | "lost"))
    }

    pub fn is_over(&self) -> bool {
        let players = self.players();
        !players.is_empty() && players.into_iter().all(|player| self.outcome(player).is_some())
    }

    /// Sends `update` to each active object, then the messages that are due.
    pub fn tick(&mut self) -> Result<()> {
        self.sweep(Self::update_all)
    }

    fn update_all(&mut self) -> Result<()> {
        self.counters.tick += 1;
        let (active, mut update) = (Vec::from_iter(self.active()), Message::builtin(self, Builtin::Update, []));
        fuel::spend(active.len() as i64 + 1);
        let retirements = self.retirements();
        for object in active {
            // Each is checked again only if something has gone still since the tick began.
            if self.retirements() == retirements || self.value(object, SlotRef::ACTIVE) == Some(&Value::Bool(true)) {
                self.deliver(&[object], &update)?;
            }
            if update.is_refused() {
                update = Message::builtin(self, Builtin::Update, []);
            }
        }
        self.deliver_due(Clock::Tick)
    }

    /// Whether a tick would do anything. In play, ticks run only while it would.
    pub fn wants_ticks(&self) -> bool {
        self.active().len() > 0
            || self
                .pending
                .last_key_value()
                .is_some_and(|(due, _)| due.clock == Clock::Tick && due.time > self.counters.tick)
    }

    /// Sends a message after a delay: a record with either `nights` or `ticks`.
    pub fn later(&mut self, object: ObjectId, name: &str, fields: &Value, delay: &Value) -> Result<()> {
        self.identity(object)?;
        delay.allow_only("kind of delay", &["nights", "ticks"])?;
        let (clock, wait) = match (delay.take::<Option<i64>>("nights")?, delay.take("ticks")?) {
            (Some(nights @ 1..), None) => (Clock::Day, nights),
            (None, Some(ticks @ 1..)) => (Clock::Tick, ticks),
            _ => fail!("give a delay of at least 1, as either {{ nights = 2 }} or {{ ticks = 30 }}"),
        };
        let fields = self.plain(&self.message(name, fields)?.fields());
        let due = Due { clock, time: self.now(clock) + wait, serial: self.next_serial() };
        self.change(Change::Pending(Box::new((due, Some(Pending { object, message: name.into(), fields })))));
        Ok(())
    }

    fn now(&self, clock: Clock) -> i64 {
        match clock {
            Clock::Day => self.counters.day,
            Clock::Tick => self.counters.tick,
        }
    }

    fn deliver_due(&mut self, clock: Clock) -> Result<()> {
        let due_by_now =
            Due { clock, time: i64::MIN, serial: 0 }..Due { clock, time: self.now(clock) + 1, serial: i64::MIN };
        // One whose mod is missing waits for its return.
        let is_declared = |game: &Self, pending: &Pending| game.registry().message_named(&pending.message).is_ok();
        while let Some((&due, pending)) =
            self.pending.range(due_by_now.clone()).find(|(_, pending)| is_declared(self, pending))
        {
            let Pending { object, message, fields } = pending.clone();
            self.change(Change::Pending(Box::new((due, None))));
            match self.message(&message, &fields) {
                Ok(message) => self.deliver(&[object], &message)?,
                Err(error) => self.report(error.about(format_args!("a delayed message to `{}`", self.id(object)))),
            }
        }
        Ok(())
    }
}
