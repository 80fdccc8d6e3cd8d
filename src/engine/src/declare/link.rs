//! Links declarations: gives each Logic, semantic and message its number, and checks every name.

use std::rc::Rc;

use super::{
    Body, Handler, MessageDeclaration, builtin,
    coerce::Unlinked,
    field::{check_name, same_shapes},
    registry::{Member, MessageId, OBJECT_NAMES, PLAYER_NAMES, Store, StoreId},
};
use crate::{
    Declaration, Error, Field, Findings, Kind, Logic, LogicId, MessageSpec, Name, Names, OrderDeclaration, OrderSpec,
    Origin, Registry, Result, SlotRef, fail, record,
};

/// What `self` answers to besides its fields.
const SELF_NAMES: [&str; 4] = ["object", "listen", "ignore", "previous"];
const MESSAGE_NAMES: [&str; 2] = ["refuse", "refused"];

impl Registry {
    /// Links declarations given in load order, leaving out whatever is amiss.
    pub(crate) fn link(declarations: &[Declaration], findings: &mut Findings) -> Result<Self> {
        let mut registry = Self::default();
        for (name, field) in builtin::semantics() {
            registry.add_semantic(&name, &field)?;
        }
        for (name, message) in builtin::messages() {
            registry.add_message(&name.into(), &message, &Name::default())?;
        }
        let mut versions: Names<Vec<&Declaration>> = Names::default();
        for declaration in declarations {
            let (name, next) = (&declaration.name, Member::Logic(LogicId(versions.len() as u16)));
            let claimed = if versions.contains_key(name) { Ok(()) } else { registry.claim(name, next) };
            match findings.check(claimed.map_err(|error| error.at(declaration.origin.clone()))) {
                Some(()) => versions.entry(name.clone()).or_default().push(declaration),
                None => findings.doubt(name),
            }
        }
        for declaration in declarations.iter().filter(|declaration| versions.contains_key(&declaration.name)) {
            registry.add_shared_names(declaration, findings);
        }
        for all in versions.values() {
            let logic = registry.link_logic(all, findings);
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
        let owner = match self.members.get(name) {
            Some(Member::Logic(_)) => "a Logic",
            Some(Member::Field(_)) => "a semantic",
            None if OBJECT_NAMES.iter().chain(&PLAYER_NAMES).any(|taken| taken == name) => "an object's method",
            None => {
                self.members.insert(name.clone(), member);
                return Ok(());
            }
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
                fail!(
                    "the semantic `{name}` is already registered with another type; bind it with `field.semantic`, or rename it"
                );
            }
            return Ok(());
        }
        self.claim(name, Member::Field(SlotRef::whole(StoreId(self.stores.len() as u16))))?;
        self.add_store(name, Names::from_iter([(name.clone(), field.clone())]));
        Ok(())
    }

    fn add_message(&mut self, name: &Name, message: &MessageDeclaration, mod_name: &Name) -> Result<()> {
        check_name(name)?;
        match self.messages.get(name) {
            Some(earlier) if same_shapes(&earlier.fields, &message.fields) => {}
            Some(_) => fail!("the message `{name}` is already declared with other fields"),
            None => {
                let id = Some(MessageId(self.messages.len() as u16));
                let spec = message_spec(name, message.fields.clone(), id)?;
                let spec = MessageSpec { doc: message.doc.clone(), mod_name: mod_name.clone(), ..spec };
                self.messages.insert(name.clone(), spec.into());
            }
        }
        Ok(())
    }

    fn add_shared_names(&mut self, declaration: &Declaration, findings: &mut Findings) {
        for field in declaration.data.values().filter(|field| field.kind != Kind::Semantic) {
            if let Some(semantic) = &field.semantic {
                let registered = self.register(semantic, field, declaration);
                if findings
                    .check(registered.map_err(|error| blame(error.at(declaration.origin_of(field)), declaration)))
                    .is_none()
                {
                    findings.doubt(semantic);
                }
            }
        }
        for (name, message) in &declaration.messages {
            let origin =
                message.fields.values().next().map_or(declaration.origin.clone(), |first| declaration.origin_of(first));
            let added = self.add_message(name, message, &declaration.mod_name);
            if findings.check(added.map_err(|error| blame(error.at(origin), declaration))).is_none() {
                findings.doubt(name);
                message.fields.keys().for_each(|field| findings.doubt(field));
            }
        }
    }

    fn register(&mut self, semantic: &Name, field: &Field, declaration: &Declaration) -> Result<()> {
        let earlier = self.semantic(semantic);
        self.add_semantic(semantic, field)?;
        if let Some(slot) = earlier {
            if !field.default.is_nil() {
                self.field(slot).coerce(field.default.clone(), &Unlinked).map_err(|error| error.about(semantic))?;
            }
            let logic = self.logic_named(&declaration.name)?;
            self.stores[slot.store.0 as usize].redeclared.push((logic, field.clone()));
        }
        Ok(())
    }

    /// A Logic keeps the fields of those it replaces, so that their handlers and its objects' files still work.
    fn link_logic(&mut self, versions: &[&Declaration], findings: &mut Findings) -> Logic {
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
            was: versions.iter().rev().find_map(|version| version.was.clone()),
            mods: versions.iter().map(|version| version.mod_name.clone()).collect(),
            store: self.add_store(&last.name, Names::default()),
            handlers: vec![None; self.messages.len()],
            migrators: Vec::new(),
        };
        for version in versions {
            self.link_data(&mut logic, version, findings);
            self.link_handlers(&mut logic, version, findings);
        }
        logic
    }

    fn link_data(&mut self, logic: &mut Logic, version: &Declaration, findings: &mut Findings) {
        for (name, field) in &version.data {
            let linked = self.link_field(logic, name, field, version);
            if let Err(error) = linked {
                findings.add(blame(error.about(format_args!("field `{name}`")).at(version.origin_of(field)), version));
                findings.doubt(name);
            }
        }
        for field in version.messages.values().flat_map(|message| message.fields.values()) {
            findings.check(
                self.check_references(field).map_err(|error| blame(error.at(version.origin_of(field)), version)),
            );
        }
        for needed in &version.needs {
            logic.needs.extend(findings.check(self.logic_named(needed).map_err(|error| blame(error, version))));
        }
    }

    fn link_handlers(&mut self, logic: &mut Logic, version: &Declaration, findings: &mut Findings) {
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
            let index = self.message_index(message).map_err(|error| blame(error.at(declared.1.clone()), version));
            let Some(index) = findings.check(index) else { continue };
            logic.handlers[index] = Some(handler(declared, earlier_handlers[index].as_ref()));
        }
        logic.migrators.extend(version.on.get("migrate").map(|declared| handler(declared, None)));
        for (verb, order) in &version.orders {
            let earlier = earlier_orders.get(verb);
            let placed =
                |error: Error| blame(error.about(format_args!("order `{verb}`")).at(order.run.1.clone()), version);
            let Some(message) = findings.check(self.order_message(verb, order).map_err(placed)) else {
                findings.doubt(verb);
                continue;
            };
            let spec = OrderSpec {
                label: order.label.clone(),
                key: order.key.clone(),
                with: order.with.clone(),
                hidden: order.hidden,
                message,
                check: order.check.as_ref().map(|check| handler(check, earlier.and_then(|spec| spec.check.as_ref()))),
                run: handler(&order.run, earlier.map(|spec| &spec.run)),
            };
            logic.orders.insert(verb.clone(), Rc::new(spec));
        }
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
        if field.kind != Kind::Semantic {
            self.check_references(field)?;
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
        Ok(())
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
        message_spec(verb, fields, None).map(Rc::new)
    }
}

fn message_spec(name: &Name, fields: Names<Field>, id: Option<MessageId>) -> Result<MessageSpec> {
    if let Some(taken) = MESSAGE_NAMES.iter().find(|taken| fields.contains_key(**taken)) {
        fail!("`msg.{taken}` is taken; choose another name");
    }
    let [doc, mod_name] = Default::default();
    Ok(MessageSpec { name: name.clone(), doc, mod_name, fields, id, listeners: Vec::new() })
}

fn blame(error: Error, declaration: &Declaration) -> Error {
    error.about(format_args!("Logic `{}`", declaration.name)).at(declaration.origin.clone())
}
