//! Rust's typed side of a declaration: what `#[derive(Logic)]` builds on.

use std::marker::PhantomData;

use super::logic::caller;
use crate::{Declaration, Direction, Field, Name, ObjectId, Place, Result, Value, record};

/// A Rust Logic's name and data. Derive it with `#[derive(Logic)]`.
pub trait LogicData {
    const NAME: &str;
    const DOC: &str;
    /// A record of field options.
    fn fields() -> Value;
}

/// What a Rust Logic does: the messages it hears and declares, and its orders.
pub trait Behaviour: LogicData {
    fn declare(logic: &mut Declaration) -> Result<()>;
}

impl Declaration {
    #[track_caller]
    pub fn of<L: Behaviour>() -> Result<Self> {
        let origin = caller();
        let mut logic = Self::new(L::NAME, origin.clone());
        logic.doc = L::DOC.into();
        let declared = Field::parse_all(&L::fields()).and_then(|data| {
            logic.data = data;
            L::declare(&mut logic)
        });
        declared.map(|()| logic).map_err(|error| error.about(format_args!("Logic `{}`", L::NAME)).at(origin))
    }
}

/// Names a field or a semantic that holds a `T`.
pub struct Key<T> {
    pub(crate) logic: Option<&'static str>,
    pub(crate) name: &'static str,
    holds: PhantomData<fn() -> T>,
}

impl<T> Key<T> {
    /// A field of any Logic, Rust or Lua.
    pub const fn field(logic: &'static str, name: &'static str) -> Self {
        Self { logic: Some(logic), name, holds: PhantomData }
    }

    pub const fn semantic(name: &'static str) -> Self {
        Self { logic: None, name, holds: PhantomData }
    }
}

/// A Rust type that can be read out of a [`Value`].
pub trait FromValue: Sized {
    fn from_value(value: &Value) -> Result<Self>;
}

/// A Rust type that a Logic's field can have. `#[derive(Record)]` makes one of a struct.
pub trait FieldType: FromValue + Into<Value> {
    /// The field options that the type implies.
    fn options() -> Value;
}

impl Value {
    /// A record's entry as a Rust type.
    pub fn take<T: FromValue>(&self, name: &str) -> Result<T> {
        T::from_value(self.entry(name)).map_err(|error| error.about(name))
    }

    /// This record, with `name` set to `value`.
    pub fn with(self, name: &str, value: impl Into<Value>) -> Self {
        let mut entries = if let Self::Record(entries) = self { entries } else { Default::default() };
        let list = std::sync::Arc::make_mut(&mut entries);
        match list.iter_mut().find(|(other, _)| other == name) {
            Some(entry) => entry.1 = value.into(),
            None => list.push((name.into(), value.into())),
        }
        Self::Record(entries)
    }
}

macro_rules! field_types {
    ($($type:ty: $kind:literal, $expected:literal, $read:expr;)*) => {$(
        impl FromValue for $type {
            fn from_value(value: &Value) -> Result<Self> {
                let read: fn(&Value) -> Option<Self> = $read;
                read(value).ok_or_else(|| value.is_not($expected))
            }
        }

        impl FieldType for $type {
            fn options() -> Value {
                record! { "kind" => $kind }
            }
        }
    )*};
}

field_types! {
    bool: "bool", "true or false", |value| if let Value::Bool(flag) = value { Some(*flag) } else { None };
    i64: "int", "a whole number", Value::as_int;
    f64: "number", "a number", Value::as_f64;
    String: "text", "text", |value| value.as_str().map(Into::into);
    Name: "text", "text", |value| value.as_str().map(Into::into);
    Place: "cell", "a place", Value::as_place;
    ObjectId: "object", "an object", Value::as_object;
    Value: "any", "a value", |value| Some(value.clone());
    Direction: "direction", r#"a direction such as "ne""#, |value| match value {
        Value::Direction(direction) => Some(*direction),
        other => Direction::parse(other.as_str()?),
    };
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> Result<Self> {
        if value.is_nil() { Ok(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: FieldType> FieldType for Option<T> {
    fn options() -> Value {
        T::options()
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: &Value) -> Result<Self> {
        value.as_items().ok_or_else(|| value.is_not("a list"))?.iter().map(T::from_value).collect()
    }
}

impl<T: FieldType> FieldType for Vec<T> {
    fn options() -> Value {
        record! { "kind" => "list", "of" => T::options() }
    }
}
