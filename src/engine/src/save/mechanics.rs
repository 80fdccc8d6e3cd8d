//! Keeps a game playable while the mod that replaced one of its mechanics is away.

use crate::{Draft, Game, Name, Names, Result, Sources, mods::RULES};

impl Game {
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
