//! What the declarations say of a Lua value, and of its members.

use std::rc::Rc;

use super::Survey;
use crate::{Error, Field, Kind, LogicId, MessageSpec, Name, Result, SlotRef, api_names, declare::Member, fail};

#[derive(Clone, Default)]
pub(super) enum Type<'a> {
    #[default]
    Unknown,
    /// A global, or a member of one: `world`, `world.get`.
    Global(Name),
    /// A library's name, and its members.
    Library(Name, Rc<[Name]>),
    Object,
    Objects,
    Logic(LogicId),
    Message(&'a MessageSpec),
    Field(&'a Field),
}

impl Type<'_> {
    /// The name under which the API lists its methods.
    pub fn class(&self) -> &'static str {
        match self {
            Self::Object | Self::Field(Field { kind: Kind::Object, .. }) => "Object",
            Self::Field(Field { kind: Kind::Cell, .. }) => "Place",
            Self::Logic(_) => "Logic",
            Self::Message(_) => "Message",
            _ => "",
        }
    }

    pub fn item(&self) -> Self {
        match self {
            Self::Objects => Self::Object,
            Self::Field(Field { kind: Kind::List(item), .. }) => Self::Field(item),
            _ => Self::Unknown,
        }
    }
}

fn methods(class: &str) -> impl Iterator<Item = &'static str> {
    api_names().filter(move |(owner, _)| *owner == class).map(|(_, name)| name)
}

fn among(kind: &str, name: &str, known: &[impl AsRef<str>]) -> Result<()> {
    if known.iter().any(|other| other.as_ref() == name) { Ok(()) } else { Err(Error::unknown(kind, name, known)) }
}

impl Survey {
    pub(super) fn place_type(&self) -> Type<'_> {
        Type::Field(self.draft.registry().field(SlotRef::LOCATION))
    }

    pub(super) fn check_method(&self, of: &Type, name: &str) -> Result<()> {
        if of.class().is_empty() { Ok(()) } else { among("method", name, &Vec::from_iter(methods(of.class()))) }
    }

    pub(super) fn member<'a>(&'a self, of: &Type<'a>, name: &str) -> Result<Type<'a>> {
        let registry = self.draft.registry();
        Ok(match (of, of.class(), name) {
            _ if methods(of.class()).any(|method| method == name) => Type::Unknown,
            (_, "Object", "id") | (_, "Place", "x" | "y" | "layer") | (_, "Message", "refused") => Type::Unknown,
            (_, "Object", "template") | (_, "Logic", "object") => Type::Object,
            (_, "Object", _) => match registry.member(name)? {
                Member::Field(slot) => Type::Field(registry.field(slot)),
                Member::Logic(logic) => Type::Logic(logic),
            },
            (_, "Place", _) => Type::Field(self.draft.map().field.inner(name)?),
            (Type::Logic(logic), ..) => {
                let logic = registry.logic(*logic);
                logic.slot(name).map(|_| Type::Field(&logic.declared[name]))?
            }
            (Type::Message(message), ..) => {
                let unknown =
                    || Error::unknown("field", name, message.fields.keys()).about(format_args!("`{}`", message.name));
                Type::Field(message.fields.get(name).ok_or_else(unknown)?)
            }
            (Type::Field(field), ..) => match &field.kind {
                Kind::Record(_) => Type::Field(field.inner(name)?),
                Kind::Flags(flags) => among("flag", name, flags).map(|()| Type::Unknown)?,
                Kind::Bool | Kind::Int | Kind::Number | Kind::List(_) => {
                    fail!("`{name}` is looked for in something that has no fields")
                }
                _ => Type::Unknown,
            },
            (Type::Library(library, members), ..) => {
                among(&format!("member of `{library}`"), name, members).map(|()| Type::Unknown)?
            }
            (Type::Global(global), ..) if global == "game" && name == "players" => Type::Objects,
            (Type::Global(global), ..) => {
                // `field` has no members of its own: it makes them as they are asked for.
                if let Some(members) =
                    self.host.globals(Some(global)).filter(|members| !members.is_empty() && global != "_G")
                {
                    among(&format!("member of `{global}`"), name, &members)?;
                }
                Type::Global(format!("{global}.{name}").into())
            }
            _ => Type::Unknown,
        })
    }
}
