//! Delivers messages at once, with a savepoint for the message and one for each handler.

use std::{fmt, rc::Rc};

use super::guard::Exit;
use crate::{
    Author, Error, Game, LogicId, Message, Name, ObjectId, Result, Value,
    declare::{Body, Builtin, Handler, MessageId},
    fail,
    game::fuel,
    lua,
};

/// The most that a handler may make the world's data come to, in bytes. A save of much more could not be loaded.
const MAX_WEIGHT: usize = 128 << 20;

#[cold]
fn too_heavy() -> Result<()> {
    fail!("stopped for filling the world with over {} MB of data; do objects or messages multiply?", MAX_WEIGHT >> 20)
}

/// A handler that failed, and so counted as not having run.
#[derive(Clone, Debug)]
pub struct Fault {
    /// Names the file, line, mod, Logic and object.
    pub error: Error,
    /// The id of the object whose handler it was.
    pub object: Option<Name>,
    pub times: usize,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)?;
        if self.times > 1 { write!(f, " (and {} more like it)", self.times - 1) } else { Ok(()) }
    }
}

impl Game {
    /// Makes a declared message from a record of its fields, or nil.
    pub fn message(&self, name: &str, fields: &Value) -> Result<Message> {
        Message::new(self, self.registry().message_named(name)?, fields)
    }

    /// Sends a message to one object, and returns it as its handlers left it.
    pub fn send(&mut self, object: ObjectId, name: &str, fields: &Value) -> Result<Message> {
        self.identity(object)?;
        let message = self.message(name, fields)?;
        self.deliver(&[object], &message)?;
        Ok(message)
    }

    /// Sends a message to every object that opted in, oldest first.
    pub fn broadcast(&mut self, name: &str, fields: &Value) -> Result<Message> {
        let message = self.message(name, fields)?;
        self.deliver_to_all(&message)?;
        Ok(message)
    }

    pub(crate) fn announce(&mut self, message: Builtin) -> Result<Message> {
        let message = Message::builtin(self, message, []);
        self.deliver_to_all(&message)?;
        Ok(message)
    }

    pub(super) fn deliver_to_all(&mut self, message: &Message) -> Result<()> {
        let audience = self.holders_of_any(message.spec().listeners.iter().copied());
        fuel::spend(audience.len() as i64);
        self.sweep(|game| game.deliver(&audience, message))
    }

    /// Fails only to unwind a runaway: a handler's own error is reported, and delivery goes on.
    #[inline]
    pub(crate) fn deliver(&mut self, audience: &[ObjectId], message: &Message) -> Result<()> {
        let deliver = |game: &mut Self| {
            for &object in audience {
                game.deliver_to(object, message)?;
            }
            Ok(())
        };
        self.keep_if(deliver, |()| !message.is_refused())
    }

    #[inline]
    fn deliver_to(&mut self, object: ObjectId, message: &Message) -> Result<()> {
        let id = message.spec().id.expect("an order is not delivered as a message");
        let Some(identity) = self.find_identity(object).filter(|identity| !identity.is_template) else { return Ok(()) };
        let listens = |logic: &LogicId| self.registry().logic(*logic).handler(id).is_some();
        let Some(position) = identity.logics.iter().position(listens) else { return Ok(()) };
        let (first, rest) = (identity.logics[position], &identity.logics[position + 1..]);
        if identity.ignoring.is_empty() && !rest.iter().any(listens) {
            return self.hear(object, first, id, message);
        }
        // Listed beforehand, so that a Logic added on the way does not hear this message.
        let listening = Vec::from_iter(identity.logics.iter().copied().filter(listens));
        listening.into_iter().try_for_each(|logic| self.deliver_to_logic(object, logic, message))
    }

    /// Delivers to one Logic, if the object still holds it and it is listening.
    pub(crate) fn deliver_to_logic(&mut self, object: ObjectId, logic: LogicId, message: &Message) -> Result<()> {
        let id = message.spec().id.expect("an order is not delivered as a message");
        let listens = self.find_identity(object).is_some_and(|identity| {
            !identity.is_template && identity.logics.contains(&logic) && !identity.ignoring.contains(&(logic, id))
        });
        if listens { self.hear(object, logic, id, message) } else { Ok(()) }
    }

    #[inline]
    fn hear(&mut self, object: ObjectId, logic: LogicId, id: MessageId, message: &Message) -> Result<()> {
        match self.registry().logic(logic).handler(id).cloned() {
            Some(handler) if !message.is_refused() => self.run_handler(&handler, object, logic, message).map(drop),
            _ => Ok(()),
        }
    }

    /// Returns whether the handler ran to its end. If not, nothing that it did remains.
    #[inline]
    pub(crate) fn run_handler(
        &mut self,
        handler: &Rc<Handler>,
        object: ObjectId,
        logic: LogicId,
        message: &Message,
    ) -> Result<bool> {
        if let Some(error) = self.guard.ban(handler) {
            self.report_failure(error.clone(), handler, object, logic, message);
            return Ok(false);
        }
        self.guard.enter(handler, object, logic, message)?;
        let (savepoint, fields, weight) = (self.savepoint(), message.snapshot(), self.weight);
        if self.trace.is_on {
            self.trace.watch.begin();
        }
        let outer_author = self.author.replace(Author { object, logic });
        let result = self.run_body(handler.body, object, logic, message);
        self.author = outer_author;
        let result = if self.weight > MAX_WEIGHT.max(weight) { result.and_then(|()| too_heavy()) } else { result };
        let exit = self.guard.exit(result);
        if self.trace.is_on {
            self.note_heard(object, logic, message, !matches!(exit, Exit::Done));
        }
        if let Exit::Done = exit {
            self.commit(savepoint);
            return Ok(true);
        }
        self.roll_back(savepoint);
        message.restore(fields);
        match exit {
            Exit::Failed(error) => self.report_failure(error, handler, object, logic, message),
            Exit::Unwinding(error) => return Err(error),
            Exit::Done => {}
        }
        Ok(false)
    }

    #[inline]
    fn run_body(&mut self, body: Body, object: ObjectId, logic: LogicId, message: &Message) -> Result<()> {
        match body {
            Body::Rust(handler) => handler(self, object, message),
            Body::Lua(handler) => lua::run_handler(self, handler, object, logic),
        }
    }

    #[cold]
    fn report_failure(&mut self, error: Error, handler: &Handler, object: ObjectId, logic: LogicId, message: &Message) {
        let cause = format!(
            "{} [mod `{}`, Logic `{}`, object {}, on `{}`]",
            error.cause(),
            handler.mod_name,
            self.registry().logic(logic).name,
            self.describe(object),
            message.spec().name,
        );
        let placed = Error::new(cause).at(error.origin().unwrap_or(&handler.origin).clone());
        self.report_on(Some(self.id(object).clone()), placed);
    }

    /// From a handler: runs the one that the replaced Logic had for the same message, if it had one.
    pub fn run_previous(&mut self) -> Result<()> {
        let Some(frame) = self.guard.running() else { fail!("`previous` can be called only from a handler") };
        let (object, logic, message) = (frame.object, frame.logic, frame.message.clone());
        match frame.handler.previous.clone() {
            Some(previous) => self.run_handler(&previous, object, logic, &message).map(drop),
            None => Ok(()),
        }
    }
}
