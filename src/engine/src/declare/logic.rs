//! A Logic as its author wrote it, in either language, before its names are linked.

use std::rc::Rc;

use crate::{Field, Game, Message, Name, Names, ObjectId, Origin, Result, Role, Value, lua::LuaHandler};

/// Handles one message, or one side of an order, for the object that holds the Logic.
pub type RustHandler = fn(&mut Game, ObjectId, &Message) -> Result<()>;

#[derive(Clone, Copy)]
pub(crate) enum Body {
    Rust(RustHandler),
    Lua(LuaHandler),
}

pub(crate) struct Handler {
    pub body: Body,
    pub origin: Origin,
    pub mod_name: Name,
    /// The handler of the Logic that this one's replaced.
    pub previous: Option<Rc<Handler>>,
}

/// Something a player can tell an object to do.
pub struct OrderDeclaration {
    pub label: Name,
    /// The key that the `player` Logic binds it to.
    pub key: Option<Name>,
    /// Offer it only to objects with this Logic or semantic.
    pub with: Option<Name>,
    /// Keep it out of the interface's list of orders.
    pub hidden: bool,
    pub fields: Names<Field>,
    pub(crate) check: Option<(Body, Origin)>,
    pub(crate) run: (Body, Origin),
}

impl OrderDeclaration {
    #[track_caller]
    pub fn new(label: &str, run: RustHandler) -> Self {
        let run = (Body::Rust(run), caller());
        Self { label: label.into(), key: None, with: None, hidden: false, fields: Names::default(), check: None, run }
    }

    pub fn key(self, key: &str) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    pub fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }

    /// Declares the order's arguments, as a record of field options.
    pub fn fields(self, fields: &Value) -> Result<Self> {
        Ok(Self { fields: Field::parse_all(fields)?, ..self })
    }

    /// Serves both offering and doing: it refuses the order when it cannot be given.
    #[track_caller]
    pub fn check(self, check: RustHandler) -> Self {
        Self { check: Some((Body::Rust(check), caller())), ..self }
    }
}

#[derive(Clone)]
pub(crate) struct MessageDeclaration {
    pub doc: Name,
    pub fields: Names<Field>,
}

impl MessageDeclaration {
    /// A `doc` that is text is the message's own, and not one of its fields.
    pub fn read(record: &Value, parse: impl FnOnce(&Value) -> Result<Names<Field>>) -> Result<Self> {
        let doc = record.entry("doc").as_str();
        let fields = record.entries()?.iter().filter(|(name, _)| name != "doc" || doc.is_none());
        Ok(Self { doc: doc.unwrap_or_default().into(), fields: parse(&Value::record(fields.cloned()))? })
    }
}

pub struct Declaration {
    pub name: Name,
    pub doc: Name,
    pub data: Names<Field>,
    /// Logics that are added before this one, wherever it is added.
    pub needs: Vec<Name>,
    /// The option by which a scenario puts this Logic on the `rules` object.
    pub mechanic: Option<Name>,
    /// The editor offers this Logic's objects as brushes for that part of a cell.
    pub brush: Option<Role>,
    /// The flags of a cell that it reads, each with what it means, for the editor to offer.
    pub cell_flags: Names<Name>,
    /// Keep the replaced Logic's handlers and orders where this one gives none.
    pub extend: bool,
    /// The name under which older saves hold it.
    pub was: Option<Name>,
    pub(crate) origin: Origin,
    pub(crate) mod_name: Name,
    pub(crate) messages: Names<MessageDeclaration>,
    pub(crate) on: Names<(Body, Origin)>,
    pub(crate) orders: Names<OrderDeclaration>,
}

impl Declaration {
    pub(crate) fn new(name: &str, origin: Origin) -> Self {
        Self {
            name: name.into(),
            doc: Name::default(),
            data: Names::default(),
            needs: Vec::new(),
            mechanic: None,
            brush: None,
            cell_flags: Names::default(),
            extend: false,
            was: None,
            origin,
            mod_name: Name::default(),
            messages: Names::default(),
            on: Names::default(),
            orders: Names::default(),
        }
    }

    /// Opts in to a message.
    #[track_caller]
    pub fn on(&mut self, message: &str, handler: RustHandler) {
        self.on.insert(message.into(), (Body::Rust(handler), caller()));
    }

    /// Declares a new message, with a record of field options and perhaps a text as `doc`.
    pub fn message(&mut self, name: &str, fields: &Value) -> Result<()> {
        let message = MessageDeclaration::read(fields, Field::parse_all);
        self.messages.insert(name.into(), message.map_err(|error| error.about(format_args!("message `{name}`")))?);
        Ok(())
    }

    pub fn order(&mut self, verb: &str, order: OrderDeclaration) {
        self.orders.insert(verb.into(), order);
    }

    /// Where `field` is declared.
    pub(crate) fn origin_of(&self, field: &Field) -> Origin {
        Origin { line: field.line.or(self.origin.line), ..self.origin.clone() }
    }
}

#[track_caller]
pub(super) fn caller() -> Origin {
    let location = std::panic::Location::caller();
    Origin::new(location.file(), location.line() as usize)
}
