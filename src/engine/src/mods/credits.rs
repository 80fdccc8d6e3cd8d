//! Says which mod set each field.

use serde::Serialize;

use crate::{Draft, Name, ObjectId, SlotRef, Value, spec};

/// One value of one object, and where it comes from.
#[derive(Clone, Debug, Serialize)]
pub struct Credit {
    pub object: Name,
    /// `energy`, `tollgate.toll`, or `riders.total`.
    pub field: String,
    /// Plain.
    pub value: Value,
    /// `None` if it has its default.
    #[serde(rename = "mod")]
    pub mod_name: Option<Name>,
    /// The template that gives it, unless the object's own entry does.
    pub template: Option<Name>,
    /// The other mods that give it too and are overruled, latest first.
    pub overrules: Vec<Name>,
}

impl Draft {
    /// One for each field of the object, and for each entry of those that are records.
    pub fn credits(&self, object: ObjectId) -> Vec<Credit> {
        let registry = self.registry();
        let mut slots = SlotRef::UNIVERSAL.to_vec();
        for slot in self.logics_of(object).iter().flat_map(|&logic| registry.logic(logic).fields.values()) {
            slots.extend((!slots.contains(slot)).then_some(*slot));
        }
        let lineage = std::iter::successors(Some(object), |&object| self.template(object));
        let entries = lineage.flat_map(|object| self.entries(object).rev());
        let entries = Vec::from_iter(entries.map(|(giver, entry)| (giver, entry, spec::fields(registry, entry))));
        let mut parts = Vec::from_iter(
            slots.into_iter().rev().filter_map(|slot| Some((slot, Vec::new(), self.value(object, slot)?))),
        );
        let mut credits = Vec::new();
        while let Some((slot, inner, value)) = parts.pop() {
            if let (Value::Record(held), false) = (value, matches!(registry.field(slot).kind, crate::Kind::Flags(_))) {
                parts.extend(
                    held.iter()
                        .rev()
                        .map(|(name, item)| (slot, [&inner[..], std::slice::from_ref(name)].concat(), item)),
                );
                continue;
            }
            let mut givers = entries.iter().filter_map(|(giver, entry, fields)| {
                let mut given =
                    fields.iter().filter(|(_, other)| *other == slot).filter_map(|(path, _)| entry.get_in(path));
                given.any(|value| value.get_in(&inner).is_some()).then_some(giver)
            });
            let winner = givers.next();
            let mut overrules = Vec::from_iter(givers.map(|giver| giver.mod_name.clone()));
            overrules.retain(|other| Some(other) != winner.map(|giver| &giver.mod_name));
            overrules.dedup();
            credits.push(Credit {
                object: self.id(object).clone(),
                field: inner.iter().fold(registry.slot_name(slot), |path, name| format!("{path}.{name}")),
                value: self.plain(value),
                mod_name: winner.map(|giver| giver.mod_name.clone()),
                template: winner.filter(|giver| giver.object != object).map(|giver| self.id(giver.object).clone()),
                overrules,
            });
        }
        credits
    }
}
