//! Checks what a file writes out in its calls to the API, and in its assignments to fields.

use super::{syntax::Given, types::Type, walk::Walker};
use crate::{Error, Field, Kind, MessageSpec, Name, Result, Value, declare::Unlinked, spec};

impl<'a> Walker<'a> {
    /// Holds a name that is written out against `look_up`.
    fn named<T>(&mut self, given: Option<&Given>, look_up: impl FnOnce(&str) -> Result<T>) -> Option<T> {
        let given = given?;
        self.check(given.line(), look_up(given.text()?))
    }

    pub(super) fn check_value(&mut self, name: &str, field: &Field, given: Given) {
        match (&field.kind, given.constant()) {
            (Kind::Object, Some(Value::Text(_))) => self.check_id(Some(&given)),
            (_, Some(value)) => drop(self.check(
                given.line(),
                field.coerce(value, &Unlinked).map_err(|error| error.about(format_args!("`{name}`"))),
            )),
            (Kind::Record(_), None) => self.check_entries(&Type::Field(field), Some(&given)),
            _ => {}
        }
    }

    /// A choice or a direction that is compared with a name that it can never have.
    pub(super) fn check_comparison(&mut self, of: &Type, with: Given) {
        let choices = match of {
            Type::Field(Field { kind: Kind::Choice(choices), .. }) => choices.clone(),
            Type::Field(Field { kind: Kind::Direction, .. }) => crate::Direction::NAMES.map(Name::from).into(),
            _ => return,
        };
        self.named(Some(&with), |name| match choices.iter().any(|choice| choice == name) {
            true => Ok(()),
            false => {
                Err(Error::unknown("choice", name, &choices)
                    .about(format_args!("this is one of {}", choices.join(", "))))
            }
        });
    }

    fn check_entries(&mut self, of: &Type, table: Option<&Given>) {
        for (name, given) in table.into_iter().flat_map(|table| table.entries()) {
            let Some(name) = name else { continue };
            if let Some(Type::Field(field)) = self.check(given.line(), self.survey.member(of, &name)) {
                self.check_value(&name, field, given);
            }
        }
    }

    fn check_id(&mut self, given: Option<&Given>) {
        let (draft, may_come) = (&self.survey.draft, self.may_be_an_id);
        self.named(given, |id| if may_come(id) { Ok(()) } else { draft.named(id).map(drop) });
    }

    fn check_message(&mut self, arguments: &[Given]) -> Type<'a> {
        let registry = self.survey.draft.registry();
        let message: Option<&MessageSpec> = self.named(arguments.first(), |name| Ok(&**registry.message_named(name)?));
        let message = message.map_or(Type::Unknown, Type::Message);
        self.check_entries(&message, arguments.get(1));
        message
    }

    fn check_logic(&mut self, name: Option<&Given>, values: Option<&Given>) {
        let registry = self.survey.draft.registry();
        if let Some(logic) = self.named(name, |name| registry.logic_named(name)) {
            self.check_entries(&Type::Logic(logic), values);
        }
    }

    fn check_spawn(&mut self, table: Option<&Given>) {
        let registry = self.survey.draft.registry();
        for (key, given) in table.into_iter().flat_map(|table| table.entries()) {
            match key.as_deref() {
                None | Some("id") => {}
                Some("template") => self.check_id(Some(&given)),
                Some("logics") => {
                    for (name, item) in given.entries() {
                        match name.map(|name| self.check(item.line(), registry.logic_named(&name))) {
                            Some(logic) => self.check_entries(&logic.map_or(Type::Unknown, Type::Logic), Some(&item)),
                            None => self
                                .check_logic(item.entries().first().map(|(_, name)| name).or(Some(&item)), Some(&item)),
                        }
                    }
                }
                Some(key) => {
                    if let Some(slot) = self.check(given.line(), spec::slot_of_key(registry, key)) {
                        self.check_value(key, registry.field(slot), given);
                    }
                }
            }
        }
    }

    fn check_order(&mut self, arguments: &[Given]) {
        let registry = self.survey.draft.registry();
        self.check_id(arguments.first());
        let verb = self.named(arguments.get(1), |verb| registry.check_verb(verb).map(|()| Name::from(verb)));
        if let [(_, only)] = Vec::from_iter(registry.orders().filter(|(other, _)| Some(*other) == verb.as_ref()))[..] {
            self.check_entries(&Type::Message(&only.message), arguments.get(2));
        }
    }

    /// `function` is as the reference names it: `world.get`, `Object:send`. Returns the type of its result.
    pub(super) fn check_call(&mut self, function: &str, arguments: &[Given]) -> Type<'a> {
        let (survey, first) = (self.survey, arguments.first());
        let registry = survey.draft.registry();
        match function {
            "require" => {
                let user = self.mod_name;
                let members = self.named(first, |name| {
                    let key = survey.libraries.find(user, name)?.clone();
                    // What is wrong inside the library is told at its own line, when that file is checked.
                    let read = || survey.host.members_of_library(user, name).unwrap_or_default();
                    let members = survey.members.borrow_mut().entry(key).or_insert_with(read).clone();
                    Ok(members.map(|members| Type::Library(name.into(), members.into())))
                });
                return members.flatten().unwrap_or_default();
            }
            "world.get" => self.check_id(first),
            "world.spawn" => self.check_spawn(first),
            "world.query" => drop(self.named(first, |sql| survey.draft.check_query(sql))),
            "world.all" | "Object:has" => drop(self.named(first, |name| registry.member(name))),
            "world.at" => drop(self.named(arguments.get(1), |name| registry.member(name))),
            "world.near" => drop(self.named(arguments.get(2), |name| registry.member(name))),
            "world.broadcast" | "Object:send" => return self.check_message(arguments),
            "Object:later" | "Logic:listen" | "Logic:ignore" => drop(self.check_message(arguments)),
            "Object:add" | "Object:remove" => self.check_logic(first, arguments.get(1)),
            "Object:step" | "Object:can_step" | "Place:towards" => {
                first
                    .into_iter()
                    .for_each(|&to| self.check_value("direction", registry.field(crate::SlotRef::FACING), to));
            }
            "game.order" => self.check_order(arguments),
            _ => {}
        }
        match function {
            "world.get" | "world.spawn" => Type::Object,
            "world.all" | "world.at" | "world.near" => Type::Objects,
            "world.cell" | "Place:towards" => survey.place_type(),
            _ => Type::Unknown,
        }
    }
}
