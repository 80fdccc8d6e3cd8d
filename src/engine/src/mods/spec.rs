//! An object's entry in a file, as plain data: what its keys mean, and where it gives a field.

use crate::{Error, Logic, Name, Registry, Result, SlotRef, Value, record};

pub const LOGIC_ORDER: &str = "logic_order";
/// The keys of an entry that are not semantics.
pub const STRUCTURE: [&str; 4] = ["template", "abstract", "logics", LOGIC_ORDER];

/// `logics: ["door"]` is short for `logics: { "door": () }`.
pub fn with_logics_by_name(spec: &Value) -> Value {
    match spec.take::<Vec<Name>>("logics") {
        Ok(names) => spec.clone().with("logics", Value::record(names.into_iter().map(|name| (name, record! {})))),
        Err(_) => spec.clone(),
    }
}

/// The semantic that a key sets.
pub fn slot_of_key(registry: &Registry, key: &str) -> Result<SlotRef> {
    let known = registry.semantics().map(Name::as_str).chain(["template", "at", "logics"]);
    let slot = if key == "at" { Some(SlotRef::LOCATION) } else { registry.semantic(key) };
    slot.ok_or_else(|| Error::unknown("key or semantic", key, known))
}

/// The field that a key under a Logic's name sets, which may be by the name that it `was`.
pub fn slot_of_field(registry: &Registry, logic: &Logic, key: &Name) -> Result<SlotRef> {
    let renamed = || logic.fields.values().find(|&&slot| registry.field(slot).was.as_ref() == Some(key));
    logic.slot(key).or_else(|error| renamed().copied().ok_or(error))
}

/// The path to each value in the entry that sets a declared field, in the order that they are applied.
pub fn fields(registry: &Registry, spec: &Value) -> Vec<(Vec<Name>, SlotRef)> {
    let mut found = Vec::new();
    for (name, values) in spec.entry("logics").as_entries().unwrap_or_default() {
        let Some(logic) = registry.find_logic(name) else { continue };
        for (key, _) in values.as_entries().unwrap_or_default() {
            let slot = slot_of_field(registry, registry.logic(logic), key);
            found.extend(slot.map(|slot| (vec!["logics".into(), name.clone(), key.clone()], slot)));
        }
    }
    for (key, _) in spec.as_entries().unwrap_or_default().iter().filter(|(key, _)| !STRUCTURE.contains(&key.as_str())) {
        found.extend(slot_of_key(registry, key).map(|slot| (vec![key.clone()], slot)));
    }
    found
}

/// The path to the value that has the last word on `slot`.
pub fn path_of(registry: &Registry, spec: &Value, slot: SlotRef) -> Option<Vec<Name>> {
    fields(registry, spec).into_iter().rfind(|(_, other)| *other == slot).map(|(path, _)| path)
}
