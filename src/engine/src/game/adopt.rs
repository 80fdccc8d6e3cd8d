//! Carries a change in the objects' files over to a game under way.

use crate::{Draft, Game, Name, ObjectId, Result, SlotRef, Value, declare::Unchecked, world::Identity};

impl Game {
    /// Makes the changes that lead from `old` to those objects of `new` that it `concerns`.
    /// A field that play has changed too is left, and named in `kept`.
    pub(crate) fn adopt(
        &mut self,
        old: &Draft,
        new: &Draft,
        concerns: impl Fn(ObjectId) -> bool,
        kept: &mut Vec<String>,
    ) -> Result<()> {
        let described = |draft: &Draft| Vec::from_iter(draft.templates().chain(draft.objects()));
        for id in described(old).into_iter().map(|object| old.id(object)).filter(|id| new.find(id).is_none()) {
            self.find(id).filter(|&object| self.exists(object)).map(|object| self.despawn(object)).transpose()?;
        }
        let mut pairs = Vec::new();
        for now in described(new).into_iter().filter(|&now| concerns(now)) {
            let (was, held) = (old.find(new.id(now)), self.find(new.id(now)));
            match held {
                // What play has despawned stays gone, but what a file dropped and has again comes back.
                Some(object) if self.exists(object) == was.is_some() => pairs.push((was, now, object)),
                None => pairs.push((None, now, self.claim(Some(new.id(now)))?)),
                Some(_) => {}
            }
        }
        let mut known = Vec::new();
        for &(was, now, object) in &pairs {
            known.push(self.adopt_logics(object, was.map(|was| (old, was)), (new, now))?);
        }
        for (&(was, now, object), &known) in pairs.iter().zip(&known) {
            let registry = self.registry().clone();
            let had = self.logics_of(object).iter().take(known);
            let had_slots = Vec::from_iter(had.flat_map(|&logic| registry.logic(logic).fields.values().copied()));
            let own = new.logics_of(now).iter().flat_map(|&logic| registry.logic(logic).fields.values());
            for &slot in SlotRef::UNIVERSAL.iter().chain(own) {
                let plain = |world: &crate::World, object| world.value(object, slot).map(|value| world.plain(value));
                let (before, after) = (was.and_then(|was| plain(old, was)), plain(new, now).unwrap_or_default());
                let Some(held) = (before.as_ref() != Some(&after)).then(|| plain(self, object)).flatten() else {
                    continue;
                };
                let mut is_whole = true;
                // Play may have given it this Logic before the file did.
                let default = || registry.field(slot).initial(&Unchecked(self)).ok().map(|value| self.plain(&value));
                let before = before.or_else(|| had_slots.contains(&slot).then(default).flatten());
                let merged = before.map_or(after.clone(), |before| merged(&before, &after, &held, &mut is_whole));
                self.write(object, slot, merged)
                    .map_err(|error| error.about(format_args!("object `{}`", new.id(now))))?;
                let name = format!("{}.{}", new.id(now), registry.slot_name(slot));
                kept.extend((!is_whole && !kept.contains(&name)).then_some(name));
            }
        }
        self.sweep(|game| pairs.into_iter().zip(known).try_for_each(|((.., object), known)| game.greet(object, known)))
    }

    /// Returns how many of the object's Logics it had before.
    fn adopt_logics(
        &mut self,
        object: ObjectId,
        old: Option<(&Draft, ObjectId)>,
        (new, now): (&Draft, ObjectId),
    ) -> Result<usize> {
        let (had, has) = (old.map_or(&[][..], |(old, was)| old.logics_of(was)), new.logics_of(now));
        for logic in had.iter().filter(|logic| !has.contains(logic)) {
            if self.logics_of(object).contains(logic) {
                self.remove_logic(object, &new.registry().logic(*logic).name)?;
            }
        }
        let template = new.template(now).and_then(|template| self.find(new.id(template)));
        let (is_template, known) = (new.is_template(now), self.logics_of(object).len());
        let is_as_it_was =
            self.exists(object) && (self.template(object), self.is_template(object)) == (template, is_template);
        if !is_as_it_was || had != has {
            let mut identity =
                Identity { template, is_template, ..self.find_identity(object).cloned().unwrap_or_default() };
            has.iter()
                .filter(|logic| !had.contains(logic))
                .for_each(|&logic| self.include_logic(&mut identity.logics, logic));
            self.reshape(object, Some(identity), None)?;
        }
        Ok(known)
    }
}

/// `held`, with each part that went from `before` to `after` in a file, unless play has changed that part too.
fn merged(before: &Value, after: &Value, held: &Value, is_whole: &mut bool) -> Value {
    match held {
        _ if held == before || held == after => after.clone(),
        Value::Record(entries) => {
            let entry = |(name, item): &(Name, Value)| {
                (name.clone(), merged(before.entry(name), after.entry(name), item, is_whole))
            };
            Value::record(entries.iter().map(entry))
        }
        _ => {
            *is_whole &= before == after;
            held.clone()
        }
    }
}
