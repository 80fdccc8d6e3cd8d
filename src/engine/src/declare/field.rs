//! A field's declaration. Lua's `field.int {…}` and Rust's `#[field(…)]` both arrive as the same record.

use super::coerce::Unlinked;
use crate::{Error, FromValue, Name, Names, Result, Value, fail};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Bool,
    Int,
    Number,
    Text,
    Choice(Vec<Name>),
    /// Held as a record of booleans, so that one flag is read and written by its name.
    Flags(Vec<Name>),
    Colour,
    Cell,
    Direction,
    Object,
    List(Box<Field>),
    Record(Names<Field>),
    /// Anything at all. Only a message may have one, as a save could not tell what it had held.
    Any,
    /// Asks for a semantic that some Logic registers.
    Semantic,
}

/// Which players may learn a field's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Known {
    #[default]
    Owner,
    Seen,
    Never,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub kind: Kind,
    /// As declared: a default that names an object is looked up when it is needed.
    pub default: Value,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub step: Option<f64>,
    pub ui: Option<Name>,
    pub label: Option<Name>,
    pub doc: Option<Name>,
    pub group: Option<Name>,
    pub show_if: Option<Name>,
    pub hidden: bool,
    pub known: Known,
    /// The name under which older saves hold this field.
    pub was: Option<Name>,
    /// The Logic or semantic that a referenced object must have.
    pub with: Option<Name>,
    pub semantic: Option<Name>,
    /// Where a Lua file declares it.
    pub(crate) line: Option<usize>,
}

const OPTIONS: [&str; 18] = [
    "default", "min", "max", "step", "ui", "label", "doc", "group", "show_if", "hidden", "known", "was", "with",
    "semantic", "of", "kind", "serial", "line",
];

impl Field {
    /// Reads a record of options whose `kind` names the type.
    pub fn parse(options: &Value) -> Result<Self> {
        let Some(kind) = options.entry("kind").as_str() else {
            return Err(options.is_not("a field such as `field.int {}`"));
        };
        let contents = matches!(kind, "choice" | "flags" | "list" | "record") && options.entry("of").is_nil();
        let hint = |error: Error| {
            if contents { Error::new(format_args!("{error} (what a {kind} holds goes in `of`)")) } else { error }
        };
        options.allow_only("field option", &OPTIONS).map_err(hint)?;
        let field = Self {
            kind: Kind::parse(kind, options.entry("of"))?,
            default: options.entry("default").clone(),
            min: options.take("min")?,
            max: options.take("max")?,
            step: options.take("step")?,
            ui: options.take("ui")?,
            label: options.take("label")?,
            doc: options.take("doc")?,
            group: options.take("group")?,
            show_if: options.take("show_if")?,
            hidden: options.take::<Option<bool>>("hidden")?.unwrap_or_default(),
            known: match options.take::<Option<Name>>("known")?.as_deref() {
                None | Some("owner") => Known::Owner,
                Some("seen") => Known::Seen,
                Some("never") => Known::Never,
                Some(_) => return Err(options.entry("known").is_not(r#"known = "owner", "seen" or "never""#)),
            },
            was: options.take("was")?,
            with: options.take("with")?,
            semantic: options.take("semantic")?,
            line: options.take::<Option<i64>>("line")?.map(|line| line as usize),
        };
        field.validate()?;
        Ok(field)
    }

    /// Reads a record of fields. Lua's tables forget their order, so its fields carry a serial number.
    pub fn parse_all(fields: &Value) -> Result<Names<Self>> {
        let mut entries: Vec<_> = fields.entries()?.iter().collect();
        entries.sort_by_key(|(_, options)| options.entry("serial").as_int());
        let parse = |(name, options): &(Name, Value)| {
            let field = check_name(name).and_then(|()| Self::parse(options));
            Ok((name.clone(), field.map_err(|error| error.about(format_args!("field `{name}`")))?))
        };
        entries.into_iter().map(parse).collect()
    }

    fn validate(&self) -> Result<()> {
        if (self.min.or(self.max).or(self.step)).is_some() && !matches!(self.kind, Kind::Int | Kind::Number) {
            fail!("`min`, `max` and `step` are for int and number fields");
        }
        if let (Some(min), Some(max)) = (self.min, self.max)
            && min > max
        {
            fail!("`min` ({min}) is above `max` ({max})");
        }
        if self.step.is_some_and(|step| step <= 0.0) {
            fail!("`step` must be above 0");
        }
        if self.with.is_some() && self.kind != Kind::Object {
            fail!("`with` is for object fields");
        }
        self.initial(&Unlinked).map(drop).map_err(|error| error.about("default"))
    }

    /// This declaration, with what it leaves to the semantic that it binds, and the limits of both.
    pub(super) fn bound_to(&self, semantic: &Self) -> Self {
        let typed = if self.kind == Kind::Semantic { semantic } else { self };
        Self {
            min: self.min.into_iter().chain(semantic.min).reduce(f64::max),
            max: self.max.into_iter().chain(semantic.max).reduce(f64::min),
            with: semantic.with.clone().or(self.with.clone()),
            ui: self.ui.clone().or(semantic.ui.clone()),
            doc: self.doc.clone().or(semantic.doc.clone()),
            label: self.label.clone(),
            group: self.group.clone(),
            show_if: self.show_if.clone(),
            hidden: self.hidden,
            ..typed.clone()
        }
    }

    /// This field and every field inside it.
    pub fn walk(&self) -> Vec<&Self> {
        let inner: Vec<&Self> = match &self.kind {
            Kind::List(item) => vec![item],
            Kind::Record(fields) => fields.values().collect(),
            _ => Vec::new(),
        };
        std::iter::once(self).chain(inner.into_iter().flat_map(Self::walk)).collect()
    }

    /// Whether code written for one of the two can read and write the other.
    pub(crate) fn has_shape_of(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::List(ours), Kind::List(theirs)) => ours.has_shape_of(theirs),
            (Kind::Record(ours), Kind::Record(theirs)) => same_shapes(ours, theirs),
            (ours, theirs) => ours == theirs,
        }
    }
}

pub(crate) fn same_shapes(ours: &Names<Field>, theirs: &Names<Field>) -> bool {
    ours.len() == theirs.len()
        && ours.iter().all(|(name, field)| theirs.get(name).is_some_and(|other| field.has_shape_of(other)))
}

/// Names appear bare in Lua, SQL and bindings, so they keep to what all three accept.
pub fn check_name(name: &str) -> Result<()> {
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if !starts_well || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        fail!("`{name}` is not a name: use letters, digits and `_`, and do not start with a digit");
    }
    Ok(())
}

impl Kind {
    fn parse(name: &str, of: &Value) -> Result<Self> {
        let names = || match Vec::<Name>::from_value(of) {
            Ok(names) if !names.is_empty() => Ok(names),
            _ => Err(of.is_not(r#"the names to choose from, as in `of = { "red", "blue" }`"#)),
        };
        let simple = match name {
            "choice" => return Ok(Self::Choice(names()?)),
            "flags" => return Ok(Self::Flags(names()?)),
            "list" => return Ok(Self::List(Box::new(Field::parse(of).map_err(|error| error.about("of"))?))),
            "record" => return Ok(Self::Record(Field::parse_all(of)?)),
            "bool" => Self::Bool,
            "int" => Self::Int,
            "number" => Self::Number,
            "text" => Self::Text,
            "colour" => Self::Colour,
            "cell" => Self::Cell,
            "direction" => Self::Direction,
            "object" => Self::Object,
            "any" => Self::Any,
            "semantic" => Self::Semantic,
            _ => {
                let kinds = "bool int number text choice flags colour cell direction object list record any semantic";
                return Err(Error::unknown("field type", name, kinds.split(' ')));
            }
        };
        if !of.is_nil() {
            fail!("`of` is for choice, flags, list and record fields");
        }
        Ok(simple)
    }
}
