//! Links declarations: gives each Logic, semantic and message its number, and checks every name.

use std::rc::Rc;

use super::{
    Body, Handler, builtin,
    coerce::Unlinked,
    field::{check_name, same_shapes},
};
use crate::{Declaration, Error, Field, Kind, Name, Names, OrderDeclaration, Origin, Result, Role, fail, record};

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
    pub(crate) store: StoreId,
    handlers: Vec<Option<Rc<Handler>>>,
}

impl Logic {
    #[inline]
    pub(crate) fn handler(&self, message: MessageId) -> Option<&Rc<Handler>> {
        self.handlers[message.0 as usize].as_ref()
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
const OBJECT_NAMES: [&str; 13] = [
    "id", "template", "object", "add", "remove", "has", "send", "later", "step", "can_step", "despawn", "exists",
    "reveal",
];
const PLAYER_NAMES: [&str; 2] = ["tell", "knows"];
/// What `self` answers to besides its fields.
const SELF_NAMES: [&str; 4] = ["object", "listen", "ignore", "previous"];
const MESSAGE_NAMES: [&str; 2] = ["refuse", "refused"];

#[derive(Default)]
pub struct Registry {
    logics: Vec<Logic>,
    pub(crate) stores: Vec<Store>,
    pub(crate) members: Names<Member>,
    messages: Names<Rc<MessageSpec>>,
}

impl Registry {
    /// Links declarations given in load order.
    pub(crate) fn link(declarations: &[Declaration]) -> Result<Self> {
        let mut registry = Self::default();
        let mut versions: Names<Vec<&Declaration>> = Names::default();
        for declaration in declarations {
            versions.entry(declaration.name.clone()).or_default().push(declaration);
        }
        for (name, field) in builtin::semantics() {
            registry.add_semantic(&name, &field)?;
        }
        for (name, fields) in builtin::messages() {
            registry.add_message(&name.into(), &fields)?;
        }
        for (index, (name, all)) in versions.iter().enumerate() {
            let claimed = registry.claim(name, Member::Logic(LogicId(index as u16)));
            claimed.map_err(|error| error.at(all[0].origin.clone()))?;
        }
        for declaration in declarations {
            registry.add_shared_names(declaration).map_err(|error| blame(error, declaration))?;
        }
        for all in versions.values() {
            let logic = registry.link_logic(all)?;
            registry.logics.push(logic);
        }
        if registry.stores.len().max(registry.messages.len()) > usize::from(u16::MAX) {
            fail!("there are more than {} Logics, semantics or messages", u16::MAX);
        }
        for (index, message) in registry.messages.values_mut().enumerate() {
            let listens = |(_, logic): &(usize, &Logic)| logic.handlers[index].is_some();
            let listeners = registry.logics.iter().enumerate().filter(listens).map(|(id, _)| LogicId(id as u16));
            Rc::get_mut(message).expect("not shared yet").listeners = listeners.collect();
        }
        Ok(registry)
    }

    fn claim(&mut self, name: &Name, member: Member) -> Result<()> {
        check_name(name)?;
        let owner = match self.members.insert(name.clone(), member) {
            Some(Member::Logic(_)) => "a Logic",
            Some(Member::Field(_)) => "a semantic",
            None if OBJECT_NAMES.iter().chain(&PLAYER_NAMES).any(|taken| taken == name) => "an object's method",
            None => return Ok(()),
        };
        fail!("`{name}` is already the name of {owner}; Logics, semantics and methods share one namespace")
    }

    fn add_store(&mut self, name: &Name, fields: Names<Field>) -> StoreId {
        self.stores.push(Store { name: name.clone(), fields, redeclared: Vec::new() });
        StoreId(self.stores.len() as u16 - 1)
    }

    fn add_semantic(&mut self, name: &Name, field: &Field) -> Result<()> {
        if let Some(slot) = self.semantic(name) {
            if !field.has_shape_of(self.field(slot)) {
                fail!("the semantic `{name}` is already registered with another type");
            }
            return Ok(());
        }
        let store = self.add_store(name, Names::from_iter([(name.clone(), field.clone())]));
        self.claim(name, Member::Field(SlotRef::whole(store)))
    }

    fn add_message(&mut self, name: &Name, fields: &Names<Field>) -> Result<()> {
        check_name(name)?;
        match self.messages.get(name) {
            Some(earlier) if same_shapes(&earlier.fields, fields) => {}
            Some(_) => fail!("the message `{name}` is already declared with other fields"),
            None => {
                let id = Some(MessageId(self.messages.len() as u16));
                self.messages.insert(name.clone(), message_spec(name, fields.clone(), id)?);
            }
        }
        Ok(())
    }

    fn add_shared_names(&mut self, declaration: &Declaration) -> Result<()> {
        for field in declaration.data.values().filter(|field| field.kind != Kind::Semantic) {
            if let Some(semantic) = &field.semantic {
                let (earlier, placed) =
                    (self.semantic(semantic), |error: Error| error.at(declaration.origin_of(field)));
                self.add_semantic(semantic, field).map_err(placed)?;
                if let Some(slot) = earlier {
                    if !field.default.is_nil() {
                        self.field(slot)
                            .coerce(field.default.clone(), &Unlinked)
                            .map_err(|error| placed(error.about(semantic)))?;
                    }
                    let logic = self.logic_named(&declaration.name)?;
                    self.stores[slot.store.0 as usize].redeclared.push((logic, field.clone()));
                }
            }
        }
        declaration.messages.iter().try_for_each(|(name, fields)| self.add_message(name, fields))
    }

    /// A Logic keeps the fields of those it replaces, so that their handlers and its objects' files still work.
    fn link_logic(&mut self, versions: &[&Declaration]) -> Result<Logic> {
        let last = versions[versions.len() - 1];
        let mut logic = Logic {
            name: last.name.clone(),
            doc: last.doc.clone(),
            mod_name: last.mod_name.clone(),
            fields: Names::default(),
            declared: Names::default(),
            cell_flags: versions.iter().flat_map(|version| version.cell_flags.clone()).collect(),
            origin: last.origin.clone(),
            brush: versions.iter().rev().find_map(|version| version.brush),
            orders: Names::default(),
            mechanic: versions.iter().rev().find_map(|version| version.mechanic.clone()),
            needs: Vec::new(),
            store: self.add_store(&last.name, Names::default()),
            handlers: vec![None; self.messages.len()],
        };
        for version in versions {
            self.link_version(&mut logic, version).map_err(|error| blame(error, version))?;
        }
        Ok(logic)
    }

    fn link_version(&mut self, logic: &mut Logic, version: &Declaration) -> Result<()> {
        for (name, field) in &version.data {
            let linked = self.link_field(logic, name, field, version);
            linked.map_err(|error| error.about(format_args!("field `{name}`")).at(version.origin_of(field)))?;
        }
        for field in version.messages.values().flat_map(Names::values) {
            self.check_references(field).map_err(|error| error.at(version.origin_of(field)))?;
        }
        for needed in &version.needs {
            logic.needs.push(self.logic_named(needed)?);
        }
        let handler = |(body, origin): &(Body, Origin), previous: Option<&Rc<Handler>>| {
            let (origin, mod_name) = (origin.clone(), version.mod_name.clone());
            Rc::new(Handler { body: *body, origin, mod_name, previous: previous.cloned() })
        };
        let (earlier_handlers, earlier_orders) = (logic.handlers.clone(), logic.orders.clone());
        if !version.extend {
            logic.handlers.fill(None);
            logic.orders.clear();
        }
        for (message, declared) in &version.on {
            let index = self.message_index(message).map_err(|error| error.at(declared.1.clone()))?;
            logic.handlers[index] = Some(handler(declared, earlier_handlers[index].as_ref()));
        }
        for (verb, order) in &version.orders {
            let earlier = earlier_orders.get(verb);
            let message = self.order_message(verb, order);
            let spec = OrderSpec {
                label: order.label.clone(),
                key: order.key.clone(),
                with: order.with.clone(),
                hidden: order.hidden,
                message: message
                    .map_err(|error| error.about(format_args!("order `{verb}`")).at(order.run.1.clone()))?,
                check: order.check.as_ref().map(|check| handler(check, earlier.and_then(|spec| spec.check.as_ref()))),
                run: handler(&order.run, earlier.map(|spec| &spec.run)),
            };
            logic.orders.insert(verb.clone(), Rc::new(spec));
        }
        Ok(())
    }

    fn link_field(&mut self, logic: &mut Logic, name: &Name, field: &Field, version: &Declaration) -> Result<()> {
        if SELF_NAMES.contains(&name.as_str()) {
            fail!("`self.{name}` is taken; choose another name");
        }
        if field.walk().iter().any(|field| field.kind == Kind::Any) {
            fail!("only a message may have a `field.any`, as it cannot be saved");
        }
        if let Some(other) = field.show_if.as_ref().filter(|other| !logic.fields.contains_key(*other))
            && !version.data.contains_key(other)
        {
            return Err(Error::unknown("field", other, version.data.keys()).about("show_if"));
        }
        let slot = if let Some(semantic) = &field.semantic {
            self.semantic_named(semantic)?
        } else {
            let own = &mut self.stores[logic.store.0 as usize].fields;
            SlotRef { store: logic.store, index: own.insert_full(name.clone(), field.clone()).0 as u16 }
        };
        if logic.fields.insert(name.clone(), slot).is_some_and(|earlier| earlier != slot) {
            fail!("the replaced Logic binds this field differently");
        }
        logic.declared.insert(name.clone(), field.bound_to(self.field(slot)));
        if field.kind == Kind::Semantic { Ok(()) } else { self.check_references(field) }
    }

    fn check_references(&self, field: &Field) -> Result<()> {
        for (depth, inner) in field.walk().into_iter().enumerate() {
            if inner.kind == Kind::Semantic || (depth > 0 && inner.semantic.is_some()) {
                fail!("only a field directly in `data` can be a semantic");
            }
            inner.with.as_ref().map(|with| self.member(with)).transpose()?;
        }
        Ok(())
    }

    fn order_message(&self, verb: &Name, order: &OrderDeclaration) -> Result<Rc<MessageSpec>> {
        order.with.as_ref().map(|with| self.member(with)).transpose()?;
        let mut fields = Field::parse_all(
            &record! { "who" => record! { "kind" => "object" }, "hint" => record! { "kind" => "text" } },
        )?;
        for (name, field) in &order.fields {
            self.check_references(field)?;
            if fields.insert(name.clone(), field.clone()).is_some() {
                fail!("`order.{name}` is taken; choose another name");
            }
        }
        message_spec(verb, fields, None)
    }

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
                )),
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

    fn message_index(&self, name: &str) -> Result<usize> {
        self.messages.get_index_of(name).ok_or_else(|| Error::unknown("message", name, self.messages.keys()))
    }

    pub fn message_named(&self, name: &str) -> Result<&Rc<MessageSpec>> {
        Ok(&self.messages[self.message_index(name)?])
    }

    pub(crate) fn message(&self, id: impl Into<MessageId>) -> &Rc<MessageSpec> {
        &self.messages[id.into().0 as usize]
    }
}

fn message_spec(name: &Name, fields: Names<Field>, id: Option<MessageId>) -> Result<Rc<MessageSpec>> {
    if let Some(taken) = MESSAGE_NAMES.iter().find(|taken| fields.contains_key(**taken)) {
        fail!("`msg.{taken}` is taken; choose another name");
    }
    Ok(Rc::new(MessageSpec { name: name.clone(), fields, id, listeners: Vec::new() }))
}

fn blame(error: Error, declaration: &Declaration) -> Error {
    error.about(format_args!("Logic `{}`", declaration.name)).at(declaration.origin.clone())
}
