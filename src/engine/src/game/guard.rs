//! Stops handlers that would never end. It counts steps, so every machine stops at the same one.

use std::rc::Rc;

use super::fuel;
use crate::{
    Error, LogicId, Message, ObjectId, Result,
    declare::{Handler, MessageId},
};

/// The steps that one handler may take itself. A step is a turn of a loop or a call.
const HANDLER_STEPS: i64 = 5_000_000;
/// The steps that it may take together with all the handlers that it sets off.
const CHAIN_STEPS: i64 = 100_000_000;
/// What running a handler costs whoever caused it, so that a storm of empty handlers ends too.
const DELIVERY_STEPS: i64 = 50;
/// Luau allows 200 nested C calls, and a send from Lua takes up to three.
const MAX_DEPTH: usize = 48;
/// How often one handler may run away in one broadcast or tick, before its other objects are spared the wait.
const STRIKES: usize = 3;
/// The steps that one handler may take over all its objects there. Only runs of `HEAVY_STEPS` are counted.
const SWEEP_STEPS: i64 = 1_000_000_000;
const HEAVY_STEPS: i64 = 10_000;

pub(crate) struct Frame {
    pub handler: Rc<Handler>,
    pub object: ObjectId,
    pub logic: LogicId,
    pub message: Message,
    callers_fuel: i64,
}

/// The handlers that are running, outermost first.
#[derive(Default)]
pub(crate) struct Guard {
    frames: Vec<Frame>,
    chain_fuel: i64,
    /// The depth from which every handler must fail, and why.
    runaway: Option<(usize, Error)>,
    /// During a broadcast or a tick, each time that a handler has run away, and how.
    pub(super) strikes: Option<Vec<(Rc<Handler>, Error)>>,
    /// Likewise, the steps that each heavy handler has taken.
    pub(super) heavy: Vec<(Rc<Handler>, i64)>,
}

/// How a handler ended.
pub(super) enum Exit {
    Done,
    Failed(Error),
    /// Failed as part of a runaway, which goes on to fail its caller.
    Unwinding(Error),
}

impl Guard {
    pub fn running(&self) -> Option<&Frame> {
        self.frames.last()
    }

    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    /// Why the handler is not to be run again just now, if it is not.
    #[inline]
    pub fn ban(&self, handler: &Rc<Handler>) -> Option<&Error> {
        let strikes = self.strikes.as_ref()?.iter().filter(|(other, _)| Rc::ptr_eq(other, handler));
        strikes.map(|(_, error)| error).nth(STRIKES - 1)
    }

    pub fn is_handling(&self, object: ObjectId, logic: LogicId, message: MessageId) -> bool {
        self.frames
            .iter()
            .any(|frame| (frame.object, frame.logic, frame.message.spec().id) == (object, logic, Some(message)))
    }

    #[inline]
    pub fn enter(&mut self, handler: &Rc<Handler>, object: ObjectId, logic: LogicId, message: &Message) -> Result<()> {
        if self.frames.is_empty() {
            self.chain_fuel = CHAIN_STEPS;
            fuel::set_timed(true);
        } else if let Some(error) = self.check_nested() {
            fuel::replace(-1);
            return Err(error);
        }
        let callers_fuel = fuel::replace(HANDLER_STEPS);
        self.frames.push(Frame { handler: handler.clone(), object, logic, message: message.clone(), callers_fuel });
        Ok(())
    }

    fn check_nested(&mut self) -> Option<Error> {
        self.chain_fuel -= DELIVERY_STEPS;
        if self.runaway.is_none() && self.chain_fuel < 0 {
            self.runaway = Some((0, Error::new("stopped for setting off too much; is there a storm of messages?")));
        } else if self.runaway.is_none() && self.frames.len() >= MAX_DEPTH {
            // The whole recursion must count as not having run, so it is undone from where it began.
            let recurs = |&depth: &usize| {
                self.frames[depth + 1..].iter().any(|later| Rc::ptr_eq(&later.handler, &self.frames[depth].handler))
            };
            let start = (0..MAX_DEPTH).find(recurs).unwrap_or(MAX_DEPTH - 1);
            let cause = format!("stopped {MAX_DEPTH} messages deep; is there an endless recursion?");
            self.runaway = Some((start, Error::new(cause)));
        }
        self.runaway.as_ref().map(|(_, error)| error.clone())
    }

    #[cold]
    fn charge(&mut self, handler: &Rc<Handler>, steps: i64) {
        let Some((_, total)) = self.heavy.iter_mut().find(|(other, _)| Rc::ptr_eq(other, handler)) else {
            return self.heavy.push((handler.clone(), steps));
        };
        *total += steps;
        if let Some(strikes) = self.strikes.as_mut().filter(|_| *total > SWEEP_STEPS) {
            let error = Error::new("stopped for running too long over all its objects together");
            strikes.extend(std::iter::repeat_n((handler.clone(), error), STRIKES));
        }
    }

    #[inline]
    pub(super) fn exit(&mut self, result: Result<()>) -> Exit {
        let Frame { callers_fuel, handler, .. } = self.frames.pop().expect("each exit follows an entry");
        let left = fuel::replace(callers_fuel);
        self.chain_fuel -= HANDLER_STEPS - left.max(0);
        if self.frames.is_empty() {
            fuel::set_timed(false);
        }
        if left < HANDLER_STEPS - HEAVY_STEPS && self.strikes.is_some() {
            self.charge(&handler, HANDLER_STEPS - left.max(0));
        }
        let error = match (result, &self.runaway) {
            (Ok(()), None) if left >= 0 => return Exit::Done,
            (Err(error), None) if left >= 0 => return Exit::Failed(error),
            // With no error, it caught the guard's with `pcall`, and returned before its next step.
            (result, None) => result.err().unwrap_or_else(|| Error::new(fuel::reason())),
            (result, Some((start, error))) => {
                let error = match result.err().and_then(|own| own.origin().cloned()) {
                    Some(origin) => error.clone().at(origin),
                    None => error.clone(),
                };
                if self.frames.len() > *start {
                    fuel::replace(-1);
                    return Exit::Unwinding(error);
                }
                self.runaway = None;
                error
            }
        };
        fuel::take_reason();
        self.strikes.iter_mut().for_each(|strikes| strikes.push((handler.clone(), error.clone())));
        Exit::Failed(error)
    }
}
