//! What a saved game makes of a mod that joins it, and of one that is away with a mechanic.

use crate::{Draft, Game, Mod, Name, Names, Result, SavedMod, Sources, mods::RULES};

impl Game {
    /// Makes the changes that the mods which are not among `saved` make to the others' objects and options.
    pub(super) fn welcome(&mut self, saved: &[SavedMod]) -> Result<()> {
        let (mods, is_new) = (self.mods.clone(), |name: &Name| saved.iter().all(|each| each.name != *name));
        let newcomers = Vec::from_iter(mods.iter().filter(|each| is_new(&each.manifest.name)));
        if newcomers.iter().any(|each| each.files.of_kind("objects", "ron").next().is_some()) {
            let with = Sources::read(&Vec::from_iter(mods.iter()), |_| true).0;
            let mut without = with.clone();
            without.objects.retain(|source| !is_new(&source.mod_name));
            let [without, with] = [without, with].map(|sources| Draft::new(self.registry().clone(), sources));
            with.problems().first().map_or(Ok(()), |problem| Err(problem.clone().located()))?;
            self.adopt(&without, &with, &mut Vec::new())?;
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
                let files = Draft::new(registry.clone(), Sources::read(&Vec::from_iter(self.mods.iter()), |_| true).0);
                let Some(given) = files.find(RULES) else { continue };
                if let Some(&logic) = files.logics_of(given).iter().find(serves) {
                    self.add_logic(rules, &registry.logic(logic).name, &files.plain(&files.fields(given, logic)))?;
                }
            }
        }
        Ok(())
    }
}
