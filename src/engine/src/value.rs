//! The one shape in which data passes between files, Lua, Rust, queries and screens.

use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor},
};
use smol_str::SmolStr;

use crate::{Direction, LogicId, ObjectId, Place};

pub type Name = SmolStr;
/// Named things, in the order they were declared.
pub type Names<T> = indexmap::IndexMap<Name, T, rustc_hash::FxBuildHasher>;

/// A value is *plain* when it holds no place, direction, object or Logic. Only plain values are written
/// to files or sent to a front end: see [`World::plain`](crate::World::plain).
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Int(i64),
    Number(f64),
    Text(Arc<Name>),
    Place(Place),
    Direction(Direction),
    Object(ObjectId),
    /// One Logic's side of an object, as in `obj.tollgate`.
    Logic(ObjectId, LogicId),
    List(Arc<Vec<Value>>),
    Record(Arc<Vec<(Name, Value)>>),
}

impl Value {
    /// The greatest whole number that Lua holds exactly.
    pub const MAX_INT: i64 = 1 << 53;
    /// Tables nest no deeper than this, which also catches one that contains itself.
    pub(crate) const MAX_DEPTH: usize = 32;
    /// The most values that one table may hold, all told.
    pub(crate) const MAX_SIZE: usize = 1 << 20;

    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(Arc::new(items.into_iter().map(Into::into).collect()))
    }

    pub fn record<K: Into<Name>>(entries: impl IntoIterator<Item = (K, Value)>) -> Self {
        Self::Record(Arc::new(entries.into_iter().map(|(name, value)| (name.into(), value)).collect()))
    }

    /// An `Int` if `number` is whole, so that Lua's one kind of number serves for both.
    #[inline]
    pub fn from_f64(number: f64) -> Self {
        let whole = number as i64;
        if whole as f64 == number && whole.unsigned_abs() <= Self::MAX_INT as u64 {
            Self::Int(whole)
        } else {
            Self::Number(number)
        }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    /// False for nil, `false`, zero, and anything empty.
    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Nil | Self::Bool(false) => false,
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.is_empty(),
            other => other.as_f64() != Some(0.0),
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(int) = self { Some(*int) } else { None }
    }

    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Int(int) => Some(*int as f64),
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_place(&self) -> Option<Place> {
        if let Self::Place(place) = self { Some(*place) } else { None }
    }

    pub fn as_object(&self) -> Option<ObjectId> {
        if let Self::Object(object) | Self::Logic(object, _) = self { Some(*object) } else { None }
    }

    /// A list's items. Lua and RON cannot tell an empty record from an empty list, so both pass.
    pub fn as_items(&self) -> Option<&[Value]> {
        match self {
            Self::List(items) => Some(items),
            Self::Record(entries) if entries.is_empty() => Some(&[]),
            _ => None,
        }
    }

    /// A record's entries; an empty list passes too.
    pub fn as_entries(&self) -> Option<&[(Name, Value)]> {
        match self {
            Self::Record(entries) => Some(entries),
            Self::List(items) if items.is_empty() => Some(&[]),
            _ => None,
        }
    }

    /// The entries of a record that may be left out.
    pub fn entries(&self) -> crate::Result<&[(Name, Value)]> {
        match self.as_entries() {
            Some(entries) => Ok(entries),
            None if self.is_nil() => Ok(&[]),
            None => Err(self.is_not("named values")),
        }
    }

    /// A record's entry, or nil.
    pub fn entry(&self, name: &str) -> &Value {
        self.get(name).unwrap_or(&Self::Nil)
    }

    /// A record's entry, for where one that is nil differs from one left out.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.as_entries()?.iter().find(|(other, _)| other == name).map(|(_, value)| value)
    }

    /// What `path` leads to through records.
    pub fn get_in(&self, path: &[Name]) -> Option<&Value> {
        path.iter().try_fold(self, |value, name| value.get(name))
    }

    /// Checks that this is a record, or nil, with no entry but those in `known`.
    pub fn allow_only(&self, kind: &str, known: &[&str]) -> crate::Result<()> {
        match self.entries()?.iter().find(|(name, _)| !known.contains(&name.as_str())) {
            Some((name, _)) => Err(crate::Error::unknown(kind, name, known)),
            None => Ok(()),
        }
    }

    /// Roughly the bytes that it takes beyond those of a plain number.
    #[inline]
    pub(crate) fn weight(&self) -> usize {
        #[inline(never)]
        fn of_contents(value: &Value) -> usize {
            let entries = value.as_entries().unwrap_or_default().iter().map(|(_, item)| item);
            value
                .as_items()
                .unwrap_or_default()
                .iter()
                .chain(entries)
                .map(|item| size_of::<Value>() + item.weight())
                .sum()
        }
        match self {
            Self::Text(text) => text.len(),
            Self::List(_) | Self::Record(_) => of_contents(self),
            _ => 0,
        }
    }

    /// How many values it holds, all told. Past `limit`, or 32 levels down, it gives up with more than `limit`.
    pub(crate) fn size(&self, limit: usize, depth: usize) -> usize {
        let items = self.as_items().unwrap_or_default().iter();
        let mut size = 1usize;
        for item in items.chain(self.as_entries().unwrap_or_default().iter().map(|(_, item)| item)) {
            if size > limit || depth >= Self::MAX_DEPTH {
                return limit.saturating_add(1);
            }
            size = size.saturating_add(item.size(limit - size, depth + 1));
        }
        size
    }

    /// A total order that is the same on every machine. Objects sort oldest first.
    pub fn compare(&self, other: &Self) -> Ordering {
        let rank = |value: &Self| match value {
            Self::Nil => 0,
            Self::Bool(_) => 1,
            Self::Int(_) | Self::Number(_) => 2,
            Self::Text(_) => 3,
            Self::Place(_) => 4,
            Self::Direction(_) => 5,
            Self::Object(_) => 6,
            Self::Logic(..) => 7,
            Self::List(_) => 8,
            Self::Record(_) => 9,
        };
        fn first_difference(mut pairs: impl Iterator<Item = Ordering>) -> Option<Ordering> {
            pairs.find(|order| order.is_ne())
        }
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Place(a), Self::Place(b)) => a.cmp(b),
            (Self::Direction(a), Self::Direction(b)) => a.cmp(b),
            (Self::Object(a), Self::Object(b)) => a.cmp(b),
            (Self::Logic(a, x), Self::Logic(b, y)) => (a, x.0).cmp(&(b, y.0)),
            (Self::List(a), Self::List(b)) => {
                first_difference(a.iter().zip(b.iter()).map(|(a, b)| a.compare(b))).unwrap_or(a.len().cmp(&b.len()))
            }
            (Self::Record(a), Self::Record(b)) => {
                let pairs = a.iter().zip(b.iter()).map(|(a, b)| a.0.cmp(&b.0).then_with(|| a.1.compare(&b.1)));
                first_difference(pairs).unwrap_or(a.len().cmp(&b.len()))
            }
            _ => match (self.as_f64(), other.as_f64()) {
                (Some(a), Some(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
                _ => rank(self).cmp(&rank(other)),
            },
        }
    }

    /// The error for having this where `expected` belongs.
    #[cold]
    pub fn is_not(&self, expected: impl fmt::Display) -> crate::Error {
        crate::Error::new(format_args!("expected {expected}, found {}", self.describe()))
    }

    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Nil => "nothing".into(),
            Self::Bool(flag) => flag.to_string(),
            Self::Int(int) => int.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => format!("{:?}", text.chars().take(60).collect::<String>()),
            Self::Place(place) => format!("the place {},{}", place.x, place.y),
            Self::Direction(direction) => format!("the direction {}", direction.name()),
            Self::Object(_) | Self::Logic(..) => "an object".into(),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Record(entries) if entries.is_empty() => "`()` or a word without quotes".into(),
            Self::Record(_) => "named values".into(),
        }
    }
}

// No field accepts NaN.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Nil => {}
            Self::Bool(flag) => flag.hash(state),
            Self::Int(int) => int.hash(state),
            Self::Number(number) => (number + 0.0).to_bits().hash(state),
            Self::Text(text) => text.hash(state),
            Self::Place(place) => place.hash(state),
            Self::Direction(direction) => direction.hash(state),
            Self::Object(object) | Self::Logic(object, _) => object.hash(state),
            Self::List(items) => items.hash(state),
            Self::Record(entries) => entries.hash(state),
        }
    }
}

macro_rules! value_from {
    ($($type:ty => $make:expr,)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                $make(value)
            }
        }
    )*};
}

value_from! {
    bool => Value::Bool,
    i64 => Value::Int,
    i32 => |int: i32| Value::Int(int.into()),
    u32 => |int: u32| Value::Int(int.into()),
    f64 => Value::Number,
    Name => |text| Value::Text(Arc::new(text)),
    &str => |text| Name::new(text).into(),
    String => |text| Name::from(text).into(),
    Place => Value::Place,
    Direction => Value::Direction,
    ObjectId => Value::Object,
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::list(items)
    }
}

/// Makes a record: `record! { "to" => "ne" }`.
#[macro_export]
macro_rules! record {
    ($($name:expr => $value:expr),* $(,)?) => {
        $crate::Value::record::<&str>([$(($name, $crate::Value::from($value))),*])
    };
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Nil => to.serialize_none(),
            Self::Bool(flag) => to.serialize_bool(*flag),
            Self::Int(int) => to.serialize_i64(*int),
            Self::Number(number) => to.serialize_f64(*number),
            Self::Text(text) => to.serialize_str(text),
            Self::List(items) => to.collect_seq(items.iter()),
            Self::Record(entries) => to.collect_map(entries.iter().map(|(name, value)| (name, value))),
            other => Err(serde::ser::Error::custom(format_args!("{other:?} is not plain data"))),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        // Asked for as an option, because JSON's `null` and RON's `()` are otherwise both a unit.
        from.deserialize_option(ValueVisitor)
    }
}

impl<'de> DeserializeSeed<'de> for ValueVisitor {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        from.deserialize_any(self)
    }
}

pub(crate) struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, text, true, false, None, a list or named values")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, int: i64) -> Result<Value, E> {
        Ok(int.into())
    }

    fn visit_u64<E>(self, int: u64) -> Result<Value, E> {
        Ok(i64::try_from(int).map_or(Value::Number(int as f64), Value::Int))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Nil)
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        from.deserialize_any(self)
    }

    /// RON's `()`.
    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(record! {})
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut from: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = from.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Value, A::Error> {
        let mut entries = Names::default();
        while let Some(name) = from.next_key_seed(Self)? {
            let Value::Text(name) = name else { return Err(de::Error::custom(name.is_not("a name in quotes"))) };
            if entries.contains_key(&*name) {
                return Err(de::Error::custom(format_args!("`{name}` is given twice")));
            }
            entries.insert((*name).clone(), from.next_value()?);
        }
        Ok(Value::record(entries))
    }
}
