//! Offers orders and carries them out. One `check` serves both.

use std::{collections::BTreeSet, rc::Rc};

use serde::{Deserialize, Serialize};

use crate::{
    Direction, Error, Field, Game, Kind, LogicId, Message, Name, ObjectId, OrderSpec, Result, Value, Verdict,
    declare::{Builtin, Handler},
    fail, record,
};

pub(super) const GAME_OVER: &str = "The game is over.";
/// An int with no more values than this is picked from a list rather than typed.
const MAX_LISTED_NUMBERS: f64 = 12.0;

/// An order as the interface shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// The id of the object that would be given the order.
    pub object: Name,
    pub verb: Name,
    pub label: Name,
    pub key: Option<Name>,
    pub hidden: bool,
    /// Why it cannot be given just now.
    pub refused: Option<Name>,
    /// What its `check` says it would cost or risk.
    pub hint: Name,
    pub pickers: Vec<Picker>,
}

/// Asks for one of an order's arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picker {
    pub field: Name,
    pub label: Name,
    /// Labelled plain values. With none, the player types the value.
    pub options: Vec<(Name, Value)>,
    /// Whether what is typed is text, rather than a number or a list.
    pub is_text: bool,
}

impl Offer {
    /// The order's arguments, if there is nothing for the player to choose.
    pub fn sole_arguments(&self) -> Option<Value> {
        let sole = |picker: &Picker| match &picker.options[..] {
            [(_, value)] => Some((picker.field.clone(), value.clone())),
            _ => None,
        };
        self.pickers.iter().map(sole).collect::<Option<Vec<_>>>().map(Value::record)
    }
}

/// One Logic on one object, and an order that it offers.
struct Source {
    object: ObjectId,
    logic: LogicId,
    order: Rc<OrderSpec>,
}

impl Game {
    /// The orders on offer to `who`: his own; those of the objects on his cell and the cell he faces,
    /// unless they are actors themselves; and those with a `with` from the `rules` object.
    fn sources(&self, who: ObjectId) -> Result<Vec<Source>> {
        self.identity(who)?;
        let is_actor =
            |object| self.has(object, "controller").unwrap_or(false) || self.has(object, "player").unwrap_or(false);
        let rules = self.find(crate::mods::RULES).into_iter();
        let others = rules.chain(self.within_reach(who)).filter(|&object| object != who && !is_actor(object));
        let mut sources = Vec::new();
        for object in std::iter::once(who).chain(others) {
            for &logic in self.logics_of(object) {
                for order in self.registry().logic(logic).orders.values() {
                    let offered = match &order.with {
                        Some(with) => self.has(who, with)?,
                        None => object == who || self.location(object).is_some(),
                    };
                    sources.extend(offered.then(|| Source { object, logic, order: order.clone() }));
                }
            }
        }
        Ok(sources)
    }

    /// Gives an order, with a record of its arguments or nil. It is one step of undo.
    pub fn order(&mut self, who: ObjectId, verb: &str, arguments: &Value) -> Result<Verdict> {
        let mut refusal = None;
        for source in self.sources(who)?.into_iter().filter(|source| source.order.message.name == verb) {
            let order = self.order_message(&source, who, arguments)?;
            // North is no natural default, as 0, false and nothing are.
            let is_missing = |(name, field): &(&Name, &Field)| {
                field.kind == Kind::Direction && field.default.is_nil() && arguments.entry(name).is_nil()
            };
            if let Some((name, _)) = order.spec().fields.iter().find(is_missing) {
                fail!("the order `{verb}` needs a direction, as in {{ {name} = \"ne\" }}");
            }
            let verdict = self.turn(|game| match game.check(&source, who, &order)? {
                Ok(()) => game.run_side(&source.order.run, &source, &order),
                refused => Ok(refused),
            })?;
            match verdict {
                Ok(()) => return Ok(Ok(())),
                Err(reason) => refusal.get_or_insert(reason),
            };
        }
        let declared = || self.registry().logics().flat_map(|(_, logic)| &logic.orders);
        match (refusal, declared().find(|(other, _)| *other == verb)) {
            (Some(reason), _) => Ok(Err(reason)),
            (None, Some((_, order))) => Ok(Err(format!("“{}” cannot be ordered here.", order.label).into())),
            (None, None) => Err(Error::unknown("order", verb, declared().map(|(verb, _)| verb))),
        }
    }

    /// Gives an order on a player's behalf, to himself or to an object that he controls.
    pub fn order_as(&mut self, player: ObjectId, who: &str, verb: &str, arguments: &Value) -> Result<Verdict> {
        match self.find(who).filter(|&who| who == player || self.controller(who) == Some(player)) {
            Some(who) => self.order(who, verb, arguments),
            None => Ok(Err("That is not yours to command.".into())),
        }
    }

    /// Hands a key press to the player's Logics, as one step of undo. Returns the `input` message.
    pub fn input(&mut self, player: ObjectId, key: &str) -> Result<Message> {
        let input = Message::builtin(self, Builtin::Input, [key.into(), "".into()]);
        let press = |game: &mut Self| {
            let before = game.progress();
            game.deliver(&[player], &input)?;
            // A key that does nothing leaves nothing to undo.
            Ok(if game.progress() == before { Err(Name::default()) } else { Ok(()) })
        };
        self.turn(press).map(|_| input)
    }

    /// The objects on `who`'s cell and the cell he faces, and those that share his controller.
    pub fn company(&self, who: ObjectId) -> Vec<ObjectId> {
        let controlled = self.controller(who).map(|player| self.controlled_by(player)).unwrap_or_default();
        BTreeSet::from_iter(self.within_reach(who).chain(controlled)).into_iter().collect()
    }

    fn within_reach(&self, who: ObjectId) -> impl Iterator<Item = ObjectId> {
        let here = self.location(who);
        let ahead = here.and_then(|here| self.map().neighbour(here, self.facing(who)));
        here.into_iter().chain(ahead).flat_map(|place| self.at(place)).copied()
    }

    pub fn controlled_by(&self, player: ObjectId) -> Vec<ObjectId> {
        let mut actors =
            self.registry().member("controller").map(|member| self.objects_with(member)).unwrap_or_default();
        actors.retain(|&actor| self.controller(actor) == Some(player));
        actors
    }

    pub fn controller(&self, object: ObjectId) -> Option<ObjectId> {
        self.semantic(object, "controller").as_object()
    }

    fn order_message(&self, source: &Source, who: ObjectId, arguments: &Value) -> Result<Message> {
        if arguments.entries()?.iter().any(|(name, _)| name == "who") {
            fail!("`who` is the object that is given the order, not an argument");
        }
        Message::new(self, &source.order.message, &arguments.clone().with("who", who))
    }

    fn check(&mut self, source: &Source, who: ObjectId, order: &Message) -> Result<Verdict> {
        if self.outcome(self.controller(who).unwrap_or(who)).is_some() {
            return Ok(Err(GAME_OVER.into()));
        }
        let asked = Message::builtin(self, Builtin::TryOrder, [order.spec().name.clone().into()]);
        self.deliver(&[who], &asked)?;
        match (asked.refused(), &source.order.check) {
            (Some(reason), _) => Ok(Err(reason)),
            (None, Some(check)) => self.run_side(check, source, order),
            (None, None) => Ok(Ok(())),
        }
    }

    fn run_side(&mut self, handler: &Rc<Handler>, source: &Source, order: &Message) -> Result<Verdict> {
        if !self.run_handler(handler, source.object, source.logic, order)? {
            return Ok(Err(format!("“{}” failed with an error in its Logic.", source.order.label).into()));
        }
        Ok(order.refused().map_or(Ok(()), Err))
    }

    /// Every order that is on offer to `who`, or would be but for its `check`. An argument that is an
    /// object is picked from `candidates`. Nothing changes.
    pub fn offers(&mut self, who: ObjectId, candidates: &[ObjectId]) -> Result<Vec<Offer>> {
        let mut offers: Vec<Offer> = Vec::new();
        for source in self.sources(who)? {
            let offer = self.sweep(|game| game.offer(&source, who, candidates))?;
            match offers.iter_mut().find(|other| other.verb == offer.verb) {
                Some(other) if other.refused.is_some() && offer.refused.is_none() => *other = offer,
                Some(_) => {}
                None => offers.push(offer),
            }
        }
        Ok(offers)
    }

    fn offer(&mut self, source: &Source, who: ObjectId, candidates: &[ObjectId]) -> Result<Offer> {
        let OrderSpec { label, key, hidden, message, .. } = &*source.order;
        let arguments = message.fields.iter().skip(2);
        let mut pickers: Vec<_> = arguments.map(|(name, field)| self.picker(name, field, who, candidates)).collect();
        let mut hint = Name::default();
        let mut allows = |game: &mut Self, arguments: &Value| {
            let order = game.order_message(source, who, arguments)?;
            let verdict = game.preview(|game| game.check(source, who, &order))?;
            if verdict.is_ok() && hint.is_empty() {
                hint = order.get("hint")?;
            }
            Ok::<_, Error>(verdict)
        };
        // The first argument that has options is narrowed to those that pass, the rest at their first.
        let first_options =
            pickers.iter().filter_map(|picker| Some((picker.field.clone(), picker.options.first()?.1.clone())));
        let usual = Value::record(first_options);
        let nobody = pickers
            .iter()
            .any(|picker| picker.options.is_empty() && message.fields[&picker.field].kind == Kind::Object);
        let refused = match pickers.iter_mut().find(|picker| !picker.options.is_empty()) {
            _ if nobody => Some("There is nobody here to choose.".into()),
            None => allows(self, &record! {})?.err(),
            Some(picker) => {
                let mut first_reason = None;
                for option in std::mem::take(&mut picker.options) {
                    match allows(self, &usual.clone().with(&picker.field, option.1.clone()))? {
                        Ok(()) => picker.options.push(option),
                        Err(reason) => drop(first_reason.get_or_insert(reason)),
                    }
                }
                first_reason.filter(|_| picker.options.is_empty())
            }
        };
        let (object, verb) = (self.id(who).clone(), message.name.clone());
        Ok(Offer { object, verb, label: label.clone(), key: key.clone(), hidden: *hidden, refused, hint, pickers })
    }

    fn picker(&self, name: &Name, field: &Field, who: ObjectId, candidates: &[ObjectId]) -> Picker {
        let step = field.step.unwrap_or(1.0).ceil();
        let options = match (&field.kind, field.min, field.max) {
            (Kind::Bool, ..) => vec![("Yes".into(), true.into()), ("No".into(), false.into())],
            (Kind::Choice(choices), ..) => {
                choices.iter().map(|choice| (choice.clone(), choice.clone().into())).collect()
            }
            (Kind::Direction, ..) => Direction::COMPASS.map(|to| (to.word().into(), to.name().into())).into(),
            (Kind::Int, Some(min), Some(max)) if (max - min) / step < MAX_LISTED_NUMBERS => {
                let numbers = (min.ceil() as i64..=max as i64).step_by(step as usize);
                numbers.map(|number| (number.to_string().into(), number.into())).collect()
            }
            (Kind::Object, ..) => {
                let fits = |&&object: &&ObjectId| {
                    object != who && field.with.as_ref().is_none_or(|with| self.has(object, with).unwrap_or(false))
                };
                candidates
                    .iter()
                    .filter(fits)
                    .map(|&object| (self.name(object).into(), self.id(object).clone().into()))
                    .collect()
            }
            _ => Vec::new(),
        };
        let is_text = matches!(field.kind, Kind::Text | Kind::Colour);
        Picker { field: name.clone(), label: field.label.clone().unwrap_or_else(|| name.clone()), options, is_text }
    }
}
