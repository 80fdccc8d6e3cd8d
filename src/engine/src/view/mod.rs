//! What one player sees: plain data, made from his knowledge alone.
//!
//! The engine decides nothing about sight. It sends the player `look`, and his Logics answer with whose
//! eyes he uses, how far he sees, what he can make out, and what is drawn.

mod bind;
mod screen;
pub(crate) mod template;

use indexmap::IndexSet;
pub(crate) use screen::Screens;
pub use screen::{Action, Align, Anchor, Area, Frame, Gadget, ModChange, Screen, Style, TableColumn};
use serde::{Deserialize, Serialize};

use crate::{
    Direction, Discovery, FromValue, Game, Message, Name, Names, ObjectId, Offer, Place, Result, SlotRef, Value, World,
    declare::Builtin,
    record,
    world::{Counters, Viewer},
};

/// A chart shows at most this many cells each way, around the eye.
const CHART_SIDE: i32 = 128;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The scenario's.
    pub title: Name,
    pub day: i64,
    pub outcome: Option<Name>,
    /// The game was saved with a mod that it now lacks, so it is no fault if a patch is missing.
    pub lacks_mods: bool,
    /// What he was told by the latest order or night.
    pub news: Vec<Name>,
    pub eye: Option<Eye>,
    /// The name of the colour map; empty for the usual one.
    pub colours: Name,
    /// The cells in sight, all round the eye.
    pub cells: Vec<CellView>,
    pub sprites: Vec<Sprite>,
    pub chart: Chart,
    /// Those on offer to the object whose eyes he uses, then his own.
    pub orders: Vec<Offer>,
    /// The key and label of every order that has a key, on offer or not.
    pub keys: Vec<(Name, Name)>,
    pub screens: Names<Screen>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Eye {
    pub id: Name,
    pub x: i32,
    pub y: i32,
    pub layer: Name,
    pub facing: Direction,
    /// From 0 at dawn to 1 at night.
    pub hour: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellView {
    pub x: i32,
    pub y: i32,
    /// The patch of its terrain.
    pub look: Name,
    pub variant: i64,
    pub area: Name,
    pub climate: Name,
}

/// Something drawn on a cell, or as a picture on a screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    pub x: i32,
    pub y: i32,
    pub look: Name,
    /// Its object's name, if that is its own and not its template's. It seeds the patch's dice.
    pub name: Name,
    /// Whether it stands in the row of figures before the cell.
    pub near: bool,
    /// The plain fields of its object that anyone who sees it may learn, for the patch's conditions.
    pub fields: Value,
}

/// The part of the eye's layer that the player has discovered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub left: i32,
    pub top: i32,
    pub columns: i32,
    pub rows: i32,
    pub looks: Vec<Name>,
    /// Row by row: 0 where unseen, or else 1 + an index into `looks`.
    pub cells: Vec<u16>,
    pub marks: Vec<Mark>,
}

impl Chart {
    /// Each discovered cell's x, y and patch.
    pub fn discovered(&self) -> impl Iterator<Item = (i32, i32, &Name)> {
        let cells = self.cells.iter().zip(0..).filter(|(look, _)| **look > 0);
        cells.map(|(&look, index)| {
            (self.left + index % self.columns, self.top + index / self.columns, &self.looks[look as usize - 1])
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub x: i32,
    pub y: i32,
    pub text: Name,
    pub kind: Name,
}

impl Game {
    /// What `player` sees. Screens may bind to `shell`, a record from the program that runs the game,
    /// whose `ui` holds what they have set.
    /// Nothing changes.
    pub fn view(&mut self, player: ObjectId, shell: &Value) -> Result<View> {
        self.preview(|game| {
            let Counters { turn, night_turn, .. } = game.counters;
            let ui = Value::record(shell.entry("ui").entries()?.iter().cloned());
            let news = if turn > 0 && turn == night_turn { Vec::new() } else { game.news_of(player, turn) };
            let asked = record! { "ui" => ui.clone(), "news" => news.clone() };
            let look = Message::new(game, game.registry().message(Builtin::Look), &asked)?;
            game.deliver(&[player], &look)?;
            let eye = look.get::<Option<ObjectId>>("eye")?.filter(|&eye| game.exists(eye));
            let centre = eye.and_then(|eye| game.location(eye));
            let visible =
                centre.map(|centre| game.cells_around(centre, look.get("depth").unwrap_or(0))).unwrap_or_default();
            let viewer = Viewer {
                player,
                sighted: look.get::<Vec<_>>("sighted")?.into_iter().collect(),
                visible: visible.iter().copied().collect(),
            };

            let orders = game.registry().logics().flat_map(|(_, logic)| logic.orders.values());
            let mut view = View {
                title: game.mods.scenario().manifest.title().clone(),
                day: game.day(),
                outcome: game.outcome(player).map(Name::from),
                lacks_mods: !game.absent_mods.is_empty(),
                news: game.news_of(player, turn),
                cells: visible.into_iter().map(|place| game.cell_view(place)).collect(),
                colours: look.get("colours")?,
                sprites: game.sprites(&look)?,
                keys: orders.filter_map(|order| Some((order.key.clone()?, order.label.clone()))).collect(),
                ..View::default()
            };
            if let (Some(eye), Some(Place { x, y, layer })) = (eye, centre) {
                let (id, name) = (game.id(eye).clone(), game.map().layer(layer).name.clone());
                view.eye = Some(Eye { id, x, y, layer: name, facing: game.facing(eye), hour: look.get("hour")? });
                view.chart = game.chart(player, Place { x, y, layer }, &look)?;
            }
            let candidates = Vec::from_iter(IndexSet::<_>::from_iter(
                viewer.sighted.iter().copied().chain(game.controlled_by(player)),
            ));
            for who in eye.filter(|&eye| game.controller(eye) == Some(player)).into_iter().chain([player]) {
                view.orders.extend(game.offers(who, &candidates)?);
            }
            let chronicle =
                game.news(player).rev().map(|news| record! { "day" => news.day, "text" => news.text.clone() });
            let roots = record! {
                "player" => player,
                "eye" => eye,
                "here" => centre,
                "facts" => look.get::<Value>("facts")?,
                "it" => ui.entry("it").as_str().and_then(|id| game.find(id)).filter(|&it| viewer.notices(game, it)),
                "sighted" => Value::list(viewer.sighted.iter().copied()),
                "orders" => Value::record(view.orders.iter().map(|offer| {
                    (offer.verb.clone(), record! { "allowed" => offer.refused.is_none(), "hint" => offer.hint.clone(), "refused" => offer.refused.clone() })
                })),
                "ui" => ui,
                "news" => news,
                "report" => if night_turn > 0 { game.news_of(player, night_turn) } else { Vec::new() },
                "chronicle" => Value::list(chronicle),
                "shell" => shell.clone(),
                "game" => record! {
                    "day" => view.day,
                    "outcome" => view.outcome.clone(),
                    "won" => view.outcome.as_deref() == Some("won"),
                    "title" => view.title.clone(),
                },
            };
            view.screens = game.bind_screens(&roots, &viewer);
            Ok(view)
        })
    }
}

impl World {
    fn news_of(&self, player: ObjectId, turn: i64) -> Vec<Name> {
        self.news(player).filter(|news| news.turn == turn).map(|news| news.text.clone()).collect()
    }

    fn cells_around(&self, centre: Place, depth: i64) -> Vec<Place> {
        let depth = depth as i32;
        let square = (-depth..=depth).flat_map(|dy| (-depth..=depth).map(move |dx| (dx, dy)));
        let round = square.filter(|(dx, dy)| dx * dx + dy * dy <= depth * (depth + 1));
        round.map(|(dx, dy)| centre.offset(dx, dy)).filter(|&place| self.map().contains(place)).collect()
    }

    /// The patch that draws it; empty if none does.
    pub fn look_of(&self, object: Option<ObjectId>) -> Name {
        object.and_then(|object| self.semantic(object, "look").as_str()).unwrap_or_default().into()
    }

    fn cell_view(&self, place: Place) -> CellView {
        let cell = self.map().cell(place).unwrap_or(&Value::Nil);
        CellView {
            x: place.x,
            y: place.y,
            look: self.look_of(self.map().terrain(place)),
            variant: cell.entry("variant").as_int().unwrap_or_default(),
            area: self.text_of(cell.entry("area")).into(),
            climate: self.text_of(cell.entry("climate")).into(),
        }
    }

    /// The object as it is drawn, wherever it stands.
    pub fn sprite_of(&self, object: ObjectId) -> Sprite {
        let registry = self.registry();
        let slots = self.logics_of(object).iter().flat_map(|&logic| &registry.logic(logic).fields);
        let seen =
            slots.filter(|(_, slot)| registry.field(**slot).known == crate::Known::Seen && **slot != SlotRef::NAME);
        let fields = seen.filter_map(|(name, &slot)| match self.value(object, slot)? {
            value @ (Value::Bool(_) | Value::Direction(_) | Value::Text(_) | Value::Int(_) | Value::Number(_)) => {
                Some((name.clone(), self.plain(value)))
            }
            // A table of data, such as a race, is known by its patch.
            &Value::Object(other) if self.location(other).is_none() => {
                Some((name.clone(), self.look_of(Some(other)).into()))
            }
            _ => None,
        });
        Sprite {
            look: self.look_of(Some(object)),
            name: self.own_name(object).into(),
            fields: Value::record(Names::from_iter(fields)),
            ..Sprite::default()
        }
    }

    /// The land from any cell, with all that has a `look`, whatever any player knows.
    pub fn survey(&self, from: Place, facing: Direction, hour: f64, depth: i64) -> View {
        let (places, ahead) = (self.cells_around(from, depth), self.map().neighbour(from, facing));
        let sprites = places.iter().flat_map(|&place| {
            let sprite =
                move |&object| Sprite { x: place.x, y: place.y, near: Some(place) == ahead, ..self.sprite_of(object) };
            self.at(place).iter().map(sprite).filter(|sprite| !sprite.look.is_empty())
        });
        let layer = self.map().layer(from.layer).name.clone();
        View {
            day: self.day(),
            eye: Some(Eye { id: Name::default(), x: from.x, y: from.y, layer, facing, hour }),
            cells: places.iter().map(|&place| self.cell_view(place)).collect(),
            sprites: sprites.collect(),
            ..View::default()
        }
    }

    fn sprites(&self, look: &Message) -> Result<Vec<Sprite>> {
        let sprite = |asked: Value| {
            let of_object = asked.take::<Option<ObjectId>>("object")?;
            let drawn = of_object.map(|object| self.sprite_of(object)).unwrap_or_default();
            let Some(place) = asked.entry("place").as_place().or(of_object.and_then(|object| self.location(object)))
            else {
                return Ok(None);
            };
            let look = Some(asked.take::<Name>("look")?).filter(|look| !look.is_empty()).unwrap_or(drawn.look.clone());
            Ok(Some(Sprite { x: place.x, y: place.y, look, near: asked.take("near")?, ..drawn }))
        };
        look.get::<Vec<Value>>("sprites")?.into_iter().map(sprite).filter_map(Result::transpose).collect()
    }

    fn chart(&self, player: ObjectId, centre: Place, look: &Message) -> Result<Chart> {
        let layer = self.map().layer(centre.layer);
        let (columns, rows) = (layer.columns.min(CHART_SIDE), layer.rows.min(CHART_SIDE));
        let (left, top) = (
            (centre.x - columns / 2).clamp(0, layer.columns - columns),
            (centre.y - rows / 2).clamp(0, layer.rows - rows),
        );
        let mut terrains = IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        let places = (top..top + rows).flat_map(|y| (left..left + columns).map(move |x| Place { x, y, ..centre }));
        let cells = places.map(|place| match self.discovery(player, place) {
            Discovery::Unseen => 0,
            _ => terrains.insert_full(self.map().terrain(place)).0 as u16 + 1,
        });
        let cells = cells.collect();
        let mut marks = Vec::new();
        for mark in look.get::<Vec<Value>>("marks")? {
            if let Some(place) =
                Option::<Place>::from_value(mark.entry("place"))?.filter(|place| place.layer == centre.layer)
            {
                marks.push(Mark { x: place.x, y: place.y, text: mark.take("text")?, kind: mark.take("kind")? });
            }
        }
        Ok(Chart {
            left,
            top,
            columns,
            rows,
            looks: terrains.into_iter().map(|terrain| self.look_of(terrain)).collect(),
            cells,
            marks,
        })
    }
}
