//! What a saved game makes of a mod that joins it, has a new version, or is away.

use std::rc::Rc;

use crate::{
    Draft, Error, Game, LogicId, Message, Mod, Name, Names, ObjectId, Result, SavedMod, Sources, Value,
    declare::{Builtin, Handler},
    fail,
    mods::RULES,
};

/// A `migrate` that is owed, with the version and the fields that were saved.
pub(super) struct Migration(Rc<Handler>, ObjectId, LogicId, [Value; 2]);

impl Game {
    /// Notes which mods are away. An older version is refused, since nothing migrates backwards.
    pub(super) fn compare_mods(&mut self, saved: &[SavedMod]) -> Result<()> {
        for then in saved {
            match self.mods.named(&then.name).map(|now| &now.manifest.version) {
                None => self.absent_mods.push(then.clone()),
                Some(now) if *now < then.version => {
                    fail!("the save needs `{}` {} or later, but found {now}", then.name, then.version)
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    pub(super) fn migrations(
        &self,
        object: ObjectId,
        logic: LogicId,
        old: &Value,
        saved: &[SavedMod],
    ) -> Vec<Migration> {
        let owed = |handler: &Rc<Handler>| {
            let now = &self.mods.named(&handler.mod_name)?.manifest.version;
            let then = saved.iter().find(|then| then.name == handler.mod_name && then.version != *now)?;
            Some(Migration(handler.clone(), object, logic, [then.version.to_string().into(), old.clone()]))
        };
        self.registry().logic(logic).migrators.iter().filter_map(owed).collect()
    }

    /// Its failure fails the load: the next save would have neither the old data nor the new.
    pub(super) fn migrate(&mut self, Migration(handler, object, logic, values): Migration) -> Result<()> {
        let message = Message::builtin(self, Builtin::Migrate, values);
        if !self.logics_of(object).contains(&logic) || self.run_handler(&handler, object, logic, &message)? {
            return Ok(());
        }
        let error = self.take_faults().pop().map_or_else(|| Error::new("`migrate` failed"), |fault| fault.error);
        Err(error.about("the save cannot be migrated"))
    }

    /// Makes the changes that the mods which are not among `saved` make to the others' objects and options.
    pub(super) fn welcome(&mut self, saved: &[SavedMod]) -> Result<()> {
        let (mods, is_new) = (self.mods.clone(), |name: &Name| saved.iter().all(|each| each.name != *name));
        let newcomers = Vec::from_iter(mods.iter().filter(|each| is_new(&each.manifest.name)));
        if newcomers.iter().any(|each| each.files.of_kind("objects", "ron").next().is_some()) {
            let with = Sources::of(&mods).0;
            let mut without = with.clone();
            without.objects.retain(|source| !is_new(&source.mod_name));
            let [without, with] = [without, with].map(|sources| Draft::new(self.registry().clone(), sources));
            with.refuse_problems()?;
            // Loading has made the newcomers' own objects, unless play had ended them.
            self.adopt(&without, &with, |object| without.find(with.id(object)).is_some(), &mut Vec::new())?;
        }
        for (option, choice, of) in newcomers.into_iter().flat_map(Mod::choices) {
            self.set_option(option, &choice).map_err(|error| error.at(of.origin(&["options", option])))?;
        }
        Ok(())
    }

    /// The Logic on the rules object for each option.
    pub(super) fn mechanics(&self) -> Names<Name> {
        let logics = self.find(RULES).into_iter().flat_map(|rules| self.logics_of(rules));
        let logics = logics.map(|&logic| self.registry().logic(logic));
        logics.filter_map(|logic| Some((logic.mechanic.clone()?, logic.name.clone()))).collect()
    }

    /// Puts what the files give in place of each of `chosen` that no mod has, and takes it away again once one has.
    pub(super) fn restore_mechanics(&mut self, chosen: &Names<Name>) -> Result<()> {
        let registry = self.registry().clone();
        let Some(rules) = self.find(RULES).filter(|&rules| self.exists(rules)) else { return Ok(()) };
        for (option, name) in chosen {
            let serves = |logic: &&crate::LogicId| registry.logic(**logic).mechanic.as_ref() == Some(option);
            let held = Vec::from_iter(self.logics_of(rules).iter().filter(serves).copied());
            if let Some(own) = registry.saved_logic(name) {
                let stand_ins = held.iter().filter(|&&logic| logic != own && held.contains(&own));
                stand_ins.into_iter().try_for_each(|&logic| self.remove_logic(rules, &registry.logic(logic).name))?;
                continue;
            }
            self.absent_mechanics.insert(option.clone(), name.clone());
            if held.is_empty() {
                let files = Draft::new(registry.clone(), Sources::of(&self.mods).0);
                let Some(given) = files.find(RULES) else { continue };
                if let Some(&logic) = files.logics_of(given).iter().find(serves) {
                    self.add_logic(rules, &registry.logic(logic).name, &files.plain(&files.fields(given, logic)))?;
                }
            }
        }
        Ok(())
    }
}
