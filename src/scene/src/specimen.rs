//! One patch on its own, for a tool that lets its variables be tried.

use gloaming_engine::{Name, Names, Value};

use crate::{Art, Scene, compose::Composer};

/// What a patch's conditions ask of one variable.
#[derive(Clone, Debug, PartialEq)]
pub enum Variable {
    /// The least and the greatest number that they name.
    Range(f64, f64),
    Choice(Vec<Value>),
}

impl Art {
    pub fn patch_names(&self) -> impl Iterator<Item = &Name> {
        self.patches.names()
    }

    /// The variables that can change the patch's picture, besides `hour`.
    pub fn variables(&self, patch: &str) -> Names<Variable> {
        let (conditions, moves) = self.patches.conditions(patch);
        let mut named: Names<Vec<Value>> = Names::default();
        for (name, wanted) in conditions.into_iter().filter(|(name, _)| *name != "hour") {
            let values = named.entry(name.clone()).or_default();
            values.extend_from_slice(wanted.as_items().unwrap_or(std::slice::from_ref(wanted)));
        }
        if moves {
            named.entry("time".into()).or_default().extend([0.into(), 30.into()]);
        }
        let variable = |mut values: Vec<Value>| {
            if values.iter().any(|value| matches!(value, Value::Bool(_))) {
                values.extend([false.into(), true.into()]);
            }
            values.sort_by(Value::compare);
            values.dedup();
            match (values.first().and_then(Value::as_f64), values.last().and_then(Value::as_f64)) {
                (Some(least), Some(greatest)) => Variable::Range(least.min(0.0), greatest),
                _ => Variable::Choice(values),
            }
        };
        named.into_iter().map(|(name, values)| (name, variable(values))).collect()
    }

    /// The patch, as large as it fits, with a record of its variables.
    pub fn specimen(&self, patch: &str, variables: &Value, seed: u64, size: [u32; 2]) -> Scene {
        let number = |name, otherwise| variables.entry(name).as_f64().unwrap_or(otherwise) as f32;
        let mut composer = Composer::new(self, size, number("hour", 0.45), Value::Nil);
        let pieces = composer.expand(patch, seed, number("distance", 1.0), variables);
        composer.fit(pieces)
    }
}
