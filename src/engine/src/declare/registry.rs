//! All that the mods declare, linked: Logics, semantics and messages, by name and by number.

use std::rc::Rc;

use super::Handler;
use crate::{Error, Field, Kind, Name, Names, Origin, Result, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LogicId(pub(crate) u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MessageId(pub u16);

/// A Bevy component: one semantic, or the fields that one Logic keeps to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StoreId(pub u16);

/// Where an object keeps a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotRef {
    pub(crate) store: StoreId,
    pub(crate) index: u16,
}

impl SlotRef {
    pub(crate) const fn whole(store: StoreId) -> Self {
        Self { store, index: 0 }
    }
}

/// What `obj.name` means.
#[derive(Clone, Copy)]
pub(crate) enum Member {
    /// On an object, always a semantic.
    Field(SlotRef),
    Logic(LogicId),
}

pub(crate) struct Store {
    pub name: Name,
    pub fields: Names<Field>,
    /// A semantic as later Logics declare it too. Their defaults and limits hold on their own objects.
    pub redeclared: Vec<(LogicId, Field)>,
}

pub struct MessageSpec {
    pub name: Name,
    pub doc: Name,
    /// The mod that first declared it; empty for the engine's own, and for an order.
    pub mod_name: Name,
    pub fields: Names<Field>,
    /// `None` for an order, which goes to one handler rather than to those that opted in.
    pub(crate) id: Option<MessageId>,
    pub(crate) listeners: Vec<LogicId>,
}

pub struct OrderSpec {
    pub label: Name,
    pub key: Option<Name>,
    pub with: Option<Name>,
    pub hidden: bool,
    /// Named for the verb. Its first fields are `who` and `hint`; the order's arguments follow.
    pub message: Rc<MessageSpec>,
    pub(crate) check: Option<Rc<Handler>>,
    pub(crate) run: Rc<Handler>,
}

pub struct Logic {
    pub name: Name,
    pub doc: Name,
    pub mod_name: Name,
    /// In the order of declaration, semantics included.
    pub fields: Names<SlotRef>,
    /// The same fields as this Logic describes them. One that asks for a semantic has that semantic's type.
    pub declared: Names<Field>,
    pub orders: Names<Rc<OrderSpec>>,
    pub mechanic: Option<Name>,
    pub brush: Option<Role>,
    pub cell_flags: Names<Name>,
    /// Where its last version is declared.
    pub origin: Origin,
    pub needs: Vec<LogicId>,
    /// The name under which older saves hold it.
    pub was: Option<Name>,
    /// Each mod that declares it, in load order.
    pub mods: Vec<Name>,
    pub(crate) store: StoreId,
    pub(super) handlers: Vec<Option<Rc<Handler>>>,
    /// Each version's `migrate`, which answers for its own mod whoever replaces it.
    pub(crate) migrators: Vec<Rc<Handler>>,
}

impl Logic {
    #[inline]
    pub(crate) fn handler(&self, message: MessageId) -> Option<&Rc<Handler>> {
        self.handlers[message.0 as usize].as_ref()
    }

    /// The messages that it opts in to.
    pub fn hears<'a>(&'a self, registry: &'a Registry) -> impl Iterator<Item = &'a Rc<MessageSpec>> {
        registry.messages().zip(&self.handlers).filter(|(_, handler)| handler.is_some()).map(|(message, _)| message)
    }

    /// Each of its handlers and of those that they replaced, with the message or order that it gets.
    pub(crate) fn all_handlers<'a>(
        &'a self,
        registry: &'a Registry,
    ) -> impl Iterator<Item = (&'a MessageSpec, &'a Handler)> {
        let of_messages =
            registry.messages().zip(&self.handlers).filter_map(|(message, handler)| Some((message, handler.as_ref()?)));
        let of_orders = self
            .orders
            .values()
            .flat_map(|order| order.check.iter().chain([&order.run]).map(|side| (&order.message, side)));
        of_messages.chain(of_orders).flat_map(|(message, last)| {
            std::iter::successors(Some(last), |handler| handler.previous.as_ref())
                .map(|handler| (&**message, &**handler))
        })
    }

    pub fn slot(&self, field: &str) -> Result<SlotRef> {
        let unknown =
            || Error::unknown("field", field, self.fields.keys()).about(format_args!("Logic `{}`", self.name));
        self.fields.get(field).copied().ok_or_else(unknown)
    }

    /// Its own store, then the semantics it binds.
    pub(crate) fn stores(&self) -> impl Iterator<Item = StoreId> {
        let bound = self.fields.values().map(|slot| slot.store).filter(|&store| store != self.store);
        std::iter::once(self.store).chain(bound)
    }
}

/// What an object answers to besides its Logics and semantics.
pub(super) const OBJECT_NAMES: [&str; 13] = [
    "id", "template", "object", "add", "remove", "has", "send", "later", "step", "can_step", "despawn", "exists",
    "reveal",
];
pub(super) const PLAYER_NAMES: [&str; 2] = ["tell", "knows"];

#[derive(Default)]
pub struct Registry {
    pub(super) logics: Vec<Logic>,
    pub(crate) stores: Vec<Store>,
    pub(crate) members: Names<Member>,
    pub(super) messages: Names<Rc<MessageSpec>>,
}

impl Registry {
    #[inline]
    pub fn logic(&self, id: LogicId) -> &Logic {
        &self.logics[id.0 as usize]
    }

    pub fn logics(&self) -> impl Iterator<Item = (LogicId, &Logic)> {
        self.logics.iter().enumerate().map(|(id, logic)| (LogicId(id as u16), logic))
    }

    pub fn find_logic(&self, name: &str) -> Option<LogicId> {
        if let Member::Logic(id) = self.members.get(name)? { Some(*id) } else { None }
    }

    /// The Logic that has this name, or else the one that says it had.
    pub(crate) fn saved_logic(&self, name: &str) -> Option<LogicId> {
        self.find_logic(name).or_else(|| Some(self.logics().find(|(_, logic)| logic.was.as_deref() == Some(name))?.0))
    }

    pub fn logic_named(&self, name: &str) -> Result<LogicId> {
        let names = self.members.iter().filter(|(_, member)| matches!(member, Member::Logic(_)));
        self.find_logic(name).ok_or_else(|| Error::unknown("Logic", name, names.map(|(name, _)| name)))
    }

    pub fn semantic(&self, name: &str) -> Option<SlotRef> {
        if let Member::Field(slot) = self.members.get(name)? { Some(*slot) } else { None }
    }

    pub fn semantic_named(&self, name: &str) -> Result<SlotRef> {
        self.semantic(name).ok_or_else(|| Error::unknown("semantic", name, self.semantics()))
    }

    pub fn semantics(&self) -> impl Iterator<Item = &Name> {
        self.members.iter().filter(|(_, member)| matches!(member, Member::Field(_))).map(|(name, _)| name)
    }

    pub(crate) fn member(&self, name: &str) -> Result<Member> {
        self.members.get(name).copied().ok_or_else(|| {
            // A Logic's own field is the likeliest thing to be looked for on the object by mistake.
            match self.logics.iter().find(|logic| logic.fields.contains_key(name)) {
                Some(logic) => Error::new(format!(
                    "`{name}` is a Logic's own field; did you mean `{}.{name}`, after the object?",
                    logic.name
                ))
                .naming(name),
                None => {
                    let known = self.members.keys().map(Name::as_str).chain(OBJECT_NAMES).chain(PLAYER_NAMES);
                    Error::unknown("Logic or semantic", name, known)
                }
            }
        })
    }

    pub(crate) fn store_of(&self, member: Member) -> StoreId {
        match member {
            Member::Field(slot) => slot.store,
            Member::Logic(logic) => self.logic(logic).store,
        }
    }

    #[inline]
    pub fn field(&self, slot: SlotRef) -> &Field {
        &self.stores[slot.store.0 as usize].fields[slot.index as usize]
    }

    /// The semantic that is kept there, unless it is a Logic's own field.
    pub fn semantic_at(&self, slot: SlotRef) -> Option<&Name> {
        Some(&self.stores[slot.store.0 as usize].name).filter(|name| self.semantic(name).is_some())
    }

    /// The other way from `slot_name`.
    pub fn slot_named(&self, name: &str) -> Result<SlotRef> {
        match name.split_once('.') {
            Some((logic, field)) => self.logic(self.logic_named(logic)?).slot(field),
            None => self.semantic_named(name),
        }
    }

    /// `energy`, or `tollgate.toll`.
    pub fn slot_name(&self, slot: SlotRef) -> String {
        let store = &self.stores[slot.store.0 as usize];
        match (self.semantic(&store.name), store.fields.get_index(slot.index as usize)) {
            (None, Some((field, _))) => format!("{}.{field}", store.name),
            _ => store.name.to_string(),
        }
    }

    pub(super) fn message_index(&self, name: &str) -> Result<usize> {
        self.messages.get_index_of(name).ok_or_else(|| Error::unknown("message", name, self.messages.keys()))
    }

    pub fn messages(&self) -> impl Iterator<Item = &Rc<MessageSpec>> {
        self.messages.values()
    }

    /// Every Logic's orders, by verb.
    pub fn orders(&self) -> impl Iterator<Item = (&Name, &Rc<OrderSpec>)> {
        self.logics.iter().flat_map(|logic| &logic.orders)
    }

    pub(crate) fn check_verb(&self, verb: &str) -> Result<()> {
        let verbs = || self.orders().map(|(verb, _)| verb);
        if verbs().any(|other| other == verb) { Ok(()) } else { Err(Error::unknown("order", verb, verbs())) }
    }

    /// Whether a world that was built for `other` is just as it would be for these.
    pub(crate) fn has_layout_of(&self, other: &Self) -> bool {
        fn are_alike(ours: &Field, theirs: &Field) -> bool {
            let limits = |field: &Field| (field.min, field.max, field.with.clone());
            let names = |field: &Field| {
                if let Kind::Record(fields) = &field.kind { fields.keys().cloned().collect() } else { Vec::new() }
            };
            ours.has_shape_of(theirs)
                && ours.walk().iter().zip(theirs.walk()).all(|(a, b)| limits(a) == limits(b) && names(a) == names(b))
        }
        fn all<T>(ours: &[T], theirs: &[T], same: impl Fn(&T, &T) -> bool) -> bool {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| same(a, b))
        }
        let same_store = |a: &Store, b: &Store| {
            (a.name == b.name && a.fields.keys().eq(b.fields.keys()))
                && a.fields.values().zip(b.fields.values()).all(|(a, b)| are_alike(a, b))
                && all(&a.redeclared, &b.redeclared, |a, b| a.0 == b.0 && are_alike(&a.1, &b.1))
        };
        self.messages.keys().eq(other.messages.keys())
            && all(&self.stores, &other.stores, same_store)
            && all(&self.logics, &other.logics, |a, b| a.name == b.name && a.fields == b.fields)
    }

    pub fn message_named(&self, name: &str) -> Result<&Rc<MessageSpec>> {
        Ok(&self.messages[self.message_index(name)?])
    }

    pub(crate) fn message(&self, id: impl Into<MessageId>) -> &Rc<MessageSpec> {
        &self.messages[id.into().0 as usize]
    }
}
