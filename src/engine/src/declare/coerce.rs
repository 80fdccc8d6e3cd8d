//! The one check that every value passes on its way into a field, whatever its source.

use crate::{Direction, Error, Field, Kind, LayerId, Name, Names, Place, Result, Value, World, fail};

/// The longest text a field holds, in bytes.
const MAX_TEXT: usize = 1 << 20;

/// Turns the names in a value into the things they name.
pub(crate) trait Resolve {
    fn object(&self, value: &Value, with: Option<&str>) -> Result<Value>;
    fn layer(&self, name: &str) -> Result<LayerId>;
    fn check_place(&self, place: Place) -> Result<()>;

    /// Reads a place, `[x, y]`, `[x, y, layer]` or `{ x, y, layer }`, on or off the map.
    fn place(&self, value: &Value) -> Result<Place> {
        let (x, y, layer) = match value {
            Value::Place(place) => return Ok(*place),
            Value::List(items) if matches!(items.len(), 2 | 3) => (&items[0], &items[1], items.get(2)),
            Value::Record(entries) if !entries.is_empty() => {
                value.allow_only("part of a place", &["x", "y", "layer"])?;
                (value.entry("x"), value.entry("y"), Some(value.entry("layer")))
            }
            _ => return Err(value.is_not("a place: x, y and perhaps a layer")),
        };
        let coordinate = |value: &Value| match value.as_int() {
            Some(int) if int.unsigned_abs() <= Place::REACH as u64 => Ok(int as i32),
            _ => Err(value.is_not(format_args!("a whole coordinate up to {}", Place::REACH))),
        };
        let layer = match layer {
            None | Some(Value::Nil) => LayerId::SURFACE,
            Some(name) => self.layer(name.as_str().ok_or_else(|| name.is_not("a layer's name"))?)?,
        };
        Ok(Place { layer, x: coordinate(x)?, y: coordinate(y)? })
    }
}

/// Checks a declaration's default before there is a world to look names up in.
pub(crate) struct Unlinked;

impl Resolve for Unlinked {
    fn object(&self, value: &Value, _: Option<&str>) -> Result<Value> {
        value.as_str().map(|_| Value::Nil).ok_or_else(|| value.is_not("an object's id"))
    }

    fn layer(&self, _: &str) -> Result<LayerId> {
        Ok(LayerId::SURFACE)
    }

    fn check_place(&self, _: Place) -> Result<()> {
        Ok(())
    }
}

impl Resolve for World {
    fn object(&self, value: &Value, with: Option<&str>) -> Result<Value> {
        let object = self.object(value)?;
        // A copy of a list may hold an object that has since been despawned; it has no Logics to check.
        if let Some(with) = with
            && self.exists(object)
            && !self.has(object, with)?
        {
            fail!("expected an object with `{with}`, found {}", self.describe(object));
        }
        Ok(object.into())
    }

    fn layer(&self, name: &str) -> Result<LayerId> {
        self.map().layer_named(name)
    }

    fn check_place(&self, place: Place) -> Result<()> {
        self.map().check(place)
    }
}

/// Resolves as the world does but ignores `with`: a saved reference may have outlived that Logic.
pub(crate) struct Unchecked<'a>(pub &'a World);

impl Resolve for Unchecked<'_> {
    fn object(&self, value: &Value, _: Option<&str>) -> Result<Value> {
        self.0.object(value).map(Value::from)
    }

    fn layer(&self, name: &str) -> Result<LayerId> {
        self.0.layer(name)
    }

    fn check_place(&self, place: Place) -> Result<()> {
        self.0.check_place(place)
    }
}

impl Field {
    /// The value that the field starts with.
    pub(crate) fn initial(&self, names: &impl Resolve) -> Result<Value> {
        if !self.default.is_nil() {
            return self.coerce_over(self.default.clone(), &Value::Nil, names);
        }
        let nearest_zero =
            |min: Option<f64>, max: Option<f64>| 0f64.max(min.unwrap_or(0.0)).min(max.unwrap_or(f64::MAX));
        Ok(match &self.kind {
            Kind::Bool => false.into(),
            Kind::Int => Value::Int(nearest_zero(self.min.map(f64::ceil), self.max.map(f64::floor)) as i64),
            Kind::Number => nearest_zero(self.min, self.max).into(),
            Kind::Text => "".into(),
            Kind::Choice(choices) => choices[0].clone().into(),
            Kind::Colour => "#ffffff".into(),
            Kind::Direction => Direction::N.into(),
            Kind::List(_) => Value::List(Default::default()),
            Kind::Flags(_) | Kind::Record(_) => self.coerce_over(crate::record! {}, &Value::Nil, names)?,
            Kind::Cell | Kind::Object | Kind::Any | Kind::Semantic => Value::Nil,
        })
    }

    /// The value as the field would hold it, or why it cannot. What a record leaves out takes its default.
    #[inline]
    pub(crate) fn coerce(&self, value: Value, names: &impl Resolve) -> Result<Value> {
        match (&self.kind, &value) {
            (Kind::Int, &Value::Int(int)) if int.unsigned_abs() <= Value::MAX_INT as u64 => {
                self.check_range(int as f64).map(|()| value)
            }
            (Kind::Number, &Value::Int(int)) => self.check_range(int as f64).map(|()| Value::Number(int as f64)),
            (Kind::Number, &Value::Number(number)) if number.is_finite() => self.check_range(number).map(|()| value),
            (Kind::Record(_) | Kind::Flags(_), _) if !self.default.is_nil() => {
                self.coerce_over(value, &self.initial(names)?, names)
            }
            _ => self.coerce_over(value, &Value::Nil, names),
        }
    }

    /// Like `coerce`, but what a record leaves out is taken from `base`.
    pub(crate) fn coerce_over(&self, value: Value, base: &Value, names: &impl Resolve) -> Result<Value> {
        match (&self.kind, &value) {
            (Kind::Int, &Value::Number(number)) if Value::from_f64(number).as_int().is_some() => {
                self.coerce(Value::from_f64(number), names)
            }
            (Kind::Int, &Value::Int(int)) if int.unsigned_abs() <= Value::MAX_INT as u64 => self.coerce(value, names),
            (Kind::Number, _) if value.as_f64().is_some_and(f64::is_finite) => self.coerce(value, names),
            (Kind::Text, Value::Text(text)) if text.len() > MAX_TEXT => fail!("text is limited to {MAX_TEXT} bytes"),
            (Kind::Any, _) if value.size(Value::MAX_SIZE, 0) > Value::MAX_SIZE => {
                fail!("the value is too large or too deeply nested")
            }
            (Kind::Bool, Value::Bool(_))
            | (Kind::Text, Value::Text(_))
            | (Kind::Direction, Value::Direction(_))
            | (Kind::Cell | Kind::Object, Value::Nil)
            | (Kind::Any, _) => Ok(value),
            (Kind::Choice(choices), Value::Text(text)) if choices.contains(text) => Ok(value),
            (Kind::Colour, Value::Text(text)) if is_colour(text) => Ok(text.to_lowercase().into()),
            (Kind::Direction, Value::Text(text)) => {
                Direction::parse(text).map(Value::from).ok_or_else(|| value.is_not(self.expectation()))
            }
            (Kind::Cell, _) => {
                let place = names.place(&value)?;
                names.check_place(place).map(|()| place.into())
            }
            (Kind::Object, _) => names.object(&value, self.with.as_deref()),
            (Kind::List(item), _) if let Some(items) = value.as_items() => {
                let coerce = |(index, value): (usize, &Value)| {
                    let coerced =
                        if value.is_nil() { Err(value.is_not("an item")) } else { item.coerce(value.clone(), names) };
                    coerced.map_err(|error| error.about(format_args!("item {}", index + 1)))
                };
                Ok(Value::List(items.iter().enumerate().map(coerce).collect::<Result<Vec<_>>>()?.into()))
            }
            (Kind::Flags(flags), _) => coerce_flags(flags, &value, base),
            (Kind::Record(fields), _) if let Some(given) = value.as_entries() => {
                coerce_record(fields, given, base, names)
            }
            _ => Err(value.is_not(self.expectation())),
        }
    }

    #[inline]
    fn check_range(&self, number: f64) -> Result<()> {
        match self.min {
            _ if self.is_in_range(number) => Ok(()),
            Some(min) if number < min => fail!("{number} is below the minimum, {min}"),
            _ => fail!("{number} is above the maximum, {}", self.max.unwrap_or_default()),
        }
    }

    #[inline]
    pub(crate) fn is_in_range(&self, number: f64) -> bool {
        self.min.is_none_or(|min| number >= min) && self.max.is_none_or(|max| number <= max)
    }

    fn expectation(&self) -> String {
        match &self.kind {
            Kind::Bool => "true or false".into(),
            Kind::Int => "a whole number".into(),
            Kind::Number => "a finite number".into(),
            Kind::Text => "text".into(),
            Kind::Choice(choices) => format!("one of {choices:?}"),
            Kind::Colour => r##"a colour such as "#a0522d""##.into(),
            Kind::Direction => format!("one of {:?}", Direction::NAMES),
            Kind::List(_) => "a list".into(),
            _ => "named values".into(),
        }
    }
}

fn is_colour(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|hex| matches!(hex.len(), 6 | 8) && hex.bytes().all(|b| b.is_ascii_hexdigit()))
}

/// A list names all the flags that are set; a record changes those it names.
fn coerce_flags(flags: &[Name], value: &Value, base: &Value) -> Result<Value> {
    let (given, base): (Vec<(&str, &Value)>, _) = match value {
        Value::List(items) => {
            let name = |item| Value::as_str(item).ok_or_else(|| item.is_not("a flag's name"));
            (items.iter().map(|item| Ok((name(item)?, &Value::Bool(true)))).collect::<Result<_>>()?, &Value::Nil)
        }
        Value::Record(entries) => (entries.iter().map(|(name, on)| (name.as_str(), on)).collect(), base),
        _ => return Err(value.is_not(format_args!("some of {flags:?}"))),
    };
    for (name, on) in &given {
        if !flags.iter().any(|flag| flag == name) {
            return Err(Error::unknown("flag", name, flags));
        }
        if !matches!(on, Value::Bool(_)) {
            return Err(on.is_not("true or false").about(name));
        }
    }
    let is_set = |flag: &Name| given.iter().find(|(name, _)| flag == name).map_or(base.entry(flag), |given| given.1);
    Ok(Value::record(flags.iter().map(|flag| (flag.clone(), is_set(flag).is_truthy().into()))))
}

fn coerce_record(fields: &Names<Field>, given: &[(Name, Value)], base: &Value, names: &impl Resolve) -> Result<Value> {
    let answers = |name: &Name, field: &Field, key: &Name| key == name || field.was.as_ref() == Some(key);
    if let Some((key, _)) = given.iter().find(|(key, _)| !fields.iter().any(|(name, field)| answers(name, field, key)))
    {
        return Err(Error::unknown("field", key, fields.keys()));
    }
    let mut entries = Vec::with_capacity(fields.len());
    for (name, field) in fields {
        let value = match (given.iter().find(|(key, _)| answers(name, field, key)), base.entry(name)) {
            (Some((_, value)), Value::Nil) => field.coerce(value.clone(), names),
            (Some((_, value)), base) => field.coerce_over(value.clone(), base, names),
            (None, Value::Nil) => field.initial(names),
            (None, base) => Ok(base.clone()),
        };
        entries.push((name.clone(), value.map_err(|error| error.about(name))?));
    }
    Ok(Value::Record(entries.into()))
}
