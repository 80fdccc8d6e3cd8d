//! Starts a new game: its objects, its choice of mechanics, and its first messages.

use super::Plan;
use crate::{Error, Game, LogicId, Mod, ModSet, Name, ObjectId, Result, Value, World, declare::Builtin};

/// The id of the object that holds the mechanics.
pub(crate) const RULES: &str = "rules";

#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub seed: u64,
    /// Options and their values, as `--set option=value` gives them.
    pub options: Vec<(Name, Name)>,
}

impl Game {
    pub fn new(mods: ModSet, setup: &Setup) -> Result<Self> {
        let mut game = Self::empty(mods.clone(), setup.seed)?;
        let objects = Plan::read(&mods, &mut game)?.build(&mut game)?;
        for (option, choice, of) in mods.iter().flat_map(Mod::choices) {
            game.choose(option, &choice).map_err(|error| error.at(of.origin(&["options", option])))?;
        }
        for (option, choice) in &setup.options {
            game.choose(option, choice)?;
        }
        game.greet_all(objects)?;
        game.announce(Builtin::Start)?;
        Ok(game)
    }

    /// Changes an option of a game under way.
    pub fn set_option(&mut self, option: &str, choice: &str) -> Result<()> {
        let (rules, dropped, wanted) = self.mechanics_for(option, choice)?;
        let registry = self.registry().clone();
        self.absent_mechanics.shift_remove(option);
        dropped.into_iter().try_for_each(|logic| self.remove_logic(rules, &registry.logic(logic).name))?;
        wanted.into_iter().try_for_each(|logic| self.add_logic(rules, &registry.logic(logic).name, &Value::Nil))
    }

    /// Sets an option before anything has heard `added`.
    fn choose(&mut self, option: &str, choice: &str) -> Result<()> {
        let (rules, dropped, wanted) = self.mechanics_for(option, choice)?;
        let mut identity = self.identity(rules)?.clone();
        identity.logics.retain(|logic| !dropped.contains(logic));
        wanted.into_iter().for_each(|logic| self.include_logic(&mut identity.logics, logic));
        self.reshape(rules, Some(identity), None)
    }
}

impl Mod {
    /// Each of its `options`, as `--set` would give it.
    pub(crate) fn choices(&self) -> impl Iterator<Item = (&Name, Name, &Self)> {
        self.manifest.options.iter().map(move |(option, choice)| match choice {
            Value::Bool(on) => (option, on.to_string().into(), self),
            _ => (option, choice.as_str().unwrap_or_default().into(), self),
        })
    }
}

impl World {
    /// The rules object, the Logics it must lose, and the one it must gain. `battle=solstice` means the
    /// Logic `solstice_battle`, `false` means none, and `true` the one it has or else the first.
    pub(crate) fn mechanics_for(
        &self,
        option: &str,
        choice: &str,
    ) -> Result<(ObjectId, Vec<LogicId>, Option<LogicId>)> {
        let logics = || self.registry().logics();
        let all: Vec<_> = logics().filter(|(_, logic)| logic.mechanic.as_deref() == Some(option)).collect();
        if all.is_empty() {
            return Err(Error::unknown("option", option, logics().filter_map(|(_, logic)| logic.mechanic.as_ref())));
        }
        let rules = self.named(RULES)?;
        let mut held: Vec<_> = all.iter().map(|(id, _)| *id).filter(|id| self.logics_of(rules).contains(id)).collect();
        let suffix = format!("_{option}");
        let choices: Vec<_> =
            all.iter().map(|(_, logic)| logic.name.strip_suffix(&suffix).unwrap_or(&logic.name)).collect();
        let wanted = match (choice, choices.iter().position(|other| *other == choice)) {
            (_, Some(index)) => Some(all[index].0),
            ("false", _) => None,
            ("true", _) => held.first().copied().or(Some(all[0].0)),
            _ => {
                crate::fail!("the option `{option}` cannot be `{choice}`: choose {}, true or false", choices.join(", "))
            }
        };
        let gained = wanted.filter(|logic| !held.contains(logic));
        held.retain(|logic| Some(*logic) != wanted);
        Ok((rules, held, gained))
    }
}
