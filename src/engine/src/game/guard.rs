//! Stops handlers that would never end. It counts steps, never time, so every machine stops at the same one.

use std::rc::Rc;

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

/// The steps left to the code that is running. Lua's interrupt spends one at a time, and cannot afford
/// to look further than a thread-local for them.
pub(crate) mod fuel {
    use std::cell::Cell;

    thread_local!(static LEFT: Cell<i64> = const { Cell::new(i64::MAX) });

    #[inline]
    pub fn replace(steps: i64) -> i64 {
        LEFT.replace(steps)
    }

    /// False once it has run out.
    #[inline]
    pub fn spend(steps: i64) -> bool {
        LEFT.set(LEFT.get() - steps);
        LEFT.get() >= 0
    }

    pub const SPENT: &str = "stopped for running too long; is there an endless loop?";
}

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

    pub fn is_handling(&self, object: ObjectId, logic: LogicId, message: MessageId) -> bool {
        self.frames
            .iter()
            .any(|frame| (frame.object, frame.logic, frame.message.spec().id) == (object, logic, Some(message)))
    }

    #[inline]
    pub fn enter(&mut self, handler: &Rc<Handler>, object: ObjectId, logic: LogicId, message: &Message) -> Result<()> {
        if self.frames.is_empty() {
            self.chain_fuel = CHAIN_STEPS;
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

    #[inline]
    pub(super) fn exit(&mut self, result: Result<()>) -> Exit {
        let callers_fuel = self.frames.pop().expect("each exit follows an entry").callers_fuel;
        let left = fuel::replace(callers_fuel);
        self.chain_fuel -= HANDLER_STEPS - left.max(0);
        match (result, &self.runaway) {
            (Ok(()), None) if left >= 0 => Exit::Done,
            // It caught the guard's error with `pcall`, and returned before its next step.
            (Ok(()), None) => Exit::Failed(Error::new(fuel::SPENT)),
            (Err(error), None) => Exit::Failed(error),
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
                Exit::Failed(error)
            }
        }
    }
}
