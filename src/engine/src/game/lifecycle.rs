//! Spawns and despawns objects, and adds and removes their Logics, in play.

use crate::{Game, LogicId, Message, Name, ObjectId, Result, Value, declare::Builtin, fail, spec, world::Identity};

impl Game {
    /// Makes an object from a record of `id`, `template`, `at`, `logics` and any semantics, all optional.
    /// `logics` is a list of names, or of records with the name as entry `1`, or a record by name.
    pub fn spawn(&mut self, spec: &Value) -> Result<ObjectId> {
        self.atomically(|game| {
            let template = Some(spec.entry("template")).filter(|value| !value.is_nil());
            let template =
                template.map(|value| game.object(value)).transpose().map_err(|error| error.about("template"))?;
            let mut identity = Identity { template, ..Identity::default() };
            if let Some(template) = template {
                identity.logics = game.identity(template)?.logics.clone();
            }
            let logics = game.logic_list(spec.entry("logics"))?;
            for (logic, _) in &logics {
                game.include_logic(&mut identity.logics, *logic);
            }
            let object = game.claim(spec.take::<Option<Name>>("id")?.as_deref())?;
            game.reshape(object, Some(identity), template)?;
            for (logic, values) in &logics {
                game.set_fields(object, *logic, values)?;
            }
            for (name, value) in
                spec.entries()?.iter().filter(|(name, _)| !matches!(name.as_str(), "id" | "template" | "logics"))
            {
                let slot = spec::slot_of_key(game.registry(), name)?;
                game.merge(object, slot, value.clone())?;
            }
            game.greet(object, 0)?;
            Ok(object)
        })
    }

    fn logic_list(&self, logics: &Value) -> Result<Vec<(LogicId, Value)>> {
        let named = |name: &str, values: Value| Ok((self.registry().logic_named(name)?, values));
        let Value::List(items) = logics else {
            return logics.entries()?.iter().map(|(name, values)| named(name, values.clone())).collect();
        };
        let item = |item: &Value| match (item, item.as_items(), item.entry("1")) {
            (Value::Text(name), ..) | (_, Some([Value::Text(name)]), _) => named(name, Value::Nil),
            (Value::Record(entries), _, Value::Text(name)) => {
                named(name, Value::record(entries.iter().filter(|(key, _)| key != "1").cloned()))
            }
            _ => Err(item.is_not(r#"a Logic, as "forge" or { "tollgate", toll = 5 }"#)),
        };
        items.iter().map(item).collect()
    }

    fn set_fields(&mut self, object: ObjectId, logic: LogicId, values: &Value) -> Result<()> {
        for (name, value) in values.entries()? {
            let slot = self.registry().logic(logic).slot(name)?;
            self.merge(object, slot, value.clone())?;
        }
        Ok(())
    }

    /// Sends `added` to the object's Logics, skipping the first `known`.
    pub(crate) fn greet(&mut self, object: ObjectId, known: usize) -> Result<()> {
        let new_logics = self.logics_of(object).get(known..).unwrap_or_default().to_vec();
        new_logics.into_iter().try_for_each(|logic| self.notify(object, logic, Builtin::Added))
    }

    /// Tells one Logic something that cannot be called off: a refusal undoes only its own handler.
    fn notify(&mut self, object: ObjectId, logic: LogicId, message: Builtin) -> Result<()> {
        if self.registry().logic(logic).handler(message.into()).is_none() {
            return Ok(());
        }
        let message = Message::builtin(self, message, []);
        self.keep_if(|game| game.deliver_to_logic(object, logic, &message), |()| !message.is_refused())
    }

    /// Adds a Logic, with a record of values for its fields, or nil.
    pub fn add_logic(&mut self, object: ObjectId, name: &str, values: &Value) -> Result<()> {
        let (logic, mut identity) = (self.registry().logic_named(name)?, self.identity(object)?.clone());
        if identity.logics.contains(&logic) {
            fail!("the object {} has the Logic `{name}` already", self.describe(object));
        }
        let known = identity.logics.len();
        self.include_logic(&mut identity.logics, logic);
        self.atomically(|game| {
            game.reshape(object, Some(identity), None)?;
            game.set_fields(object, logic, values)?;
            game.greet(object, known)
        })
    }

    /// Removes a Logic, and the semantics that no other binds. It hears `removed` while it still has them.
    pub fn remove_logic(&mut self, object: ObjectId, name: &str) -> Result<()> {
        let logic = self.registry().logic_named(name)?;
        if !self.identity(object)?.logics.contains(&logic) {
            fail!("the object {} has no Logic `{name}` to remove", self.describe(object));
        }
        self.atomically(|game| {
            game.dismiss(object, logic)?;
            let Some(mut identity) = game.find_identity(object).cloned() else { return Ok(()) };
            identity.logics.retain(|other| *other != logic);
            identity.ignoring.retain(|(other, _)| *other != logic);
            identity.dormant.retain(|dormant| dormant.logic != name);
            game.reshape(object, Some(identity), None)
        })
    }

    /// Sends `removed`, once only even if the handler goes on to despawn its own object.
    fn dismiss(&mut self, object: ObjectId, logic: LogicId) -> Result<()> {
        if self.guard.is_handling(object, logic, Builtin::Removed.into()) {
            return Ok(());
        }
        self.notify(object, logic, Builtin::Removed)
    }

    pub fn despawn(&mut self, object: ObjectId) -> Result<()> {
        let logics = self.identity(object)?.logics.clone();
        self.atomically(|game| {
            logics.into_iter().try_for_each(|logic| game.dismiss(object, logic))?;
            if game.exists(object) { game.reshape(object, None, None) } else { Ok(()) }
        })
    }
}
