//! One step from a cell to the next, which whatever is on either cell may refuse.

use smallvec::SmallVec;

use crate::{Direction, Game, Message, ObjectId, Place, Result, SlotRef, Value, Verdict, declare::Builtin, fail};

/// A step that is being taken, or only thought about.
pub(super) struct Step {
    pub who: ObjectId,
    pub from: Place,
    pub to: Place,
    pub direction: Direction,
    pub why: Value,
}

impl Step {
    pub fn values(&self) -> [Value; 5] {
        [self.who.into(), self.from.into(), self.to.into(), self.direction.into(), self.why.clone()]
    }
}

impl Game {
    /// Moves `who` one cell, and turns nobody. `why` lets handlers tell a march from a flight.
    pub fn step(&mut self, who: ObjectId, direction: Direction, why: &str) -> Result<Verdict> {
        self.keep_if(
            |game| {
                let step = match game.try_step(who, direction, why)? {
                    Ok(step) => step,
                    Err(reason) => return Ok(Err(reason)),
                };
                game.put(who, SlotRef::LOCATION, step.to.into())?;
                game.tell_of(&step, Builtin::Left, step.from)?;
                game.tell_of(&step, Builtin::Entered, step.to)?;
                Ok(Ok(()))
            },
            Verdict::is_ok,
        )
    }

    /// Whether `step` would be allowed. Nothing changes.
    pub fn can_step(&mut self, who: ObjectId, direction: Direction, why: &str) -> Result<Verdict> {
        self.preview(|game| Ok(game.try_step(who, direction, why)?.map(drop)))
    }

    fn try_step(&mut self, who: ObjectId, direction: Direction, why: &str) -> Result<Result<Step, crate::Name>> {
        let from = self.place_of(who)?;
        let Some(to) = self.map().neighbour(from, direction) else { return Ok(Err("There is no way on.".into())) };
        let step = Step { who, from, to, direction, why: why.into() };
        for (message, place) in [(Builtin::TryLeave, from), (Builtin::TryEnter, to)] {
            if let Some(reason) = self.tell_of(&step, message, place)?.refused() {
                return Ok(Err(reason));
            }
        }
        Ok(if self.exists(who) { Ok(step) } else { Err("It is gone.".into()) })
    }

    /// Where the object stands; an error if it stands nowhere.
    pub fn place_of(&self, object: ObjectId) -> Result<Place> {
        match self.read(object, SlotRef::LOCATION)? {
            Value::Place(place) => Ok(*place),
            _ => fail!("the object {} is not on the map", self.describe(object)),
        }
    }

    /// Sends a message about a step to the mover, the terrain of `place`, and the objects on it.
    pub(super) fn tell_of(&mut self, step: &Step, message: Builtin, place: Place) -> Result<Message> {
        let message = Message::builtin(self, message, step.values());
        if !message.spec().listeners.is_empty() {
            let others = self.map().terrain(place).into_iter().chain(self.at(place).iter().copied());
            let audience: SmallVec<[_; 16]> =
                [step.who].into_iter().chain(others.filter(|&other| other != step.who)).collect();
            self.deliver(&audience, &message)?;
        }
        Ok(message)
    }
}
