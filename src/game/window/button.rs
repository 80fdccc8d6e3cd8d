//! The buttons that gadgets come to, and how one looks: its key on a cap, its words, and a note.

use std::sync::Arc;

use bevy_egui::egui::{self, Color32, FontFamily, FontId, Galley, Rect, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};
use gloaming_engine::{Action, Direction, Gadget, Name, Offer, Value, View};

use super::{
    options::{self, Options},
    theme::{self, Palette},
};

const HEIGHT: f32 = 32.0;
const PADDING: f32 = 8.0;
const CAP_HEIGHT: f32 = 20.0;
const GAP: f32 = 6.0;

#[derive(Clone)]
pub struct Button {
    pub text: Name,
    pub note: Name,
    /// The key on its cap.
    pub key: Name,
    /// Whether that key presses it. An order's key is the `player` Logic's to interpret instead.
    pub takes_key: bool,
    pub does: Action,
    pub chosen: bool,
    pub dim: bool,
    pub drags: Name,
    pub on_drop: Option<Action>,
}

impl Button {
    fn new(text: &Name, key: Name, does: Action) -> Self {
        Self {
            text: text.clone(),
            note: Name::default(),
            key,
            takes_key: true,
            does,
            chosen: false,
            dim: false,
            drags: Name::default(),
            on_drop: None,
        }
    }
}

/// What is needed to list a screen's buttons.
#[derive(Clone, Copy)]
pub struct Buttons<'a> {
    pub view: &'a View,
    pub options: &'a Options,
}

impl Buttons<'_> {
    /// Those that can be pressed, in the order they are drawn.
    pub fn live(self, gadgets: &[Gadget]) -> Vec<Button> {
        let live = gadgets.iter().filter(|gadget| !matches!(gadget, Gadget::Disabled(_)));
        live.flat_map(|gadget| self.own(gadget).into_iter().chain(self.live(gadget.children()))).collect()
    }

    /// Those that the gadget itself comes to.
    pub fn own(self, gadget: &Gadget) -> Vec<Button> {
        let offers = self.view.orders.iter();
        match gadget {
            Gadget::Button { text, note, key, does, drags, on_drop } => {
                vec![Button {
                    note: note.clone(),
                    drags: drags.clone(),
                    on_drop: on_drop.clone(),
                    ..Button::new(text, key.clone(), does.clone())
                }]
            }
            Gadget::Orders => {
                offers.filter(|offer| !offer.hidden && offer.refused.is_none()).map(|offer| self.order(offer)).collect()
            }
            Gadget::AllOrders => {
                let closing = |button: Button| Button {
                    key: self.options.pressed_for(&button.key),
                    does: Action::All(vec![Action::Back, button.does]),
                    takes_key: true,
                    ..button
                };
                let mut listed = Vec::from_iter(offers.filter(|offer| !offer.hidden || offer.key.is_some()));
                listed.sort_by_key(|offer| offer.refused.is_some());
                listed.into_iter().map(|offer| closing(self.order(offer))).collect()
            }
            Gadget::Selector { name, options, key, chosen } => {
                let held = name.strip_prefix(options::PREFIX).map(|name| self.options.get(name));
                let chosen = held.map_or(Some(*chosen), |held| options.iter().position(|(_, value)| *value == held));
                let button = |(index, (label, value)): (usize, &(Name, Value))| {
                    // The selector's key is on the next option, so that pressing it again and again goes round.
                    let key = if index == chosen.map_or(0, |chosen| (chosen + 1) % options.len()) {
                        key.clone()
                    } else {
                        Name::default()
                    };
                    Button {
                        chosen: chosen == Some(index),
                        ..Button::new(label, key, Action::Set(name.clone(), value.clone()))
                    }
                };
                options.iter().enumerate().map(button).collect()
            }
            Gadget::Keys => {
                let line = |(key, label): (Name, Name)| Button {
                    takes_key: false,
                    ..Button::new(&label, self.options.pressed_for(&key), Action::Rebind(key))
                };
                rebindable_keys(self.view).into_iter().map(line).collect()
            }
            _ => Vec::new(),
        }
    }

    fn order(self, offer: &Offer) -> Button {
        let does = Action::Order { to: offer.object.clone(), verb: offer.verb.clone(), with: Value::Nil };
        let note = offer.refused.clone().unwrap_or_else(|| offer.hint.clone());
        Button {
            note,
            takes_key: false,
            dim: offer.refused.is_some(),
            ..Button::new(&offer.label, offer.key.clone().unwrap_or_default(), does)
        }
    }
}

/// Each key of the landscape once, with what it does.
fn rebindable_keys(view: &View) -> Vec<(Name, Name)> {
    let look = view.screens.get("look");
    let areas = look.into_iter().flat_map(|screen| &screen.areas);
    let mut all: Vec<(Name, Name)> =
        areas.flat_map(|area| plain_keys(&area.gadgets)).chain(view.keys.iter().cloned()).collect();
    all.extend(look.into_iter().flat_map(|screen| &screen.keys).filter_map(|(key, action)| {
        let label = match action {
            Action::Save => "Save",
            Action::Load(_) => "Load",
            Action::Open(screen) if screen == "help" => "Help",
            _ => return None,
        };
        Some((key.clone(), label.into()))
    }));
    all.push(("Down".into(), "Turn about".into()));
    let compass = Direction::COMPASS.iter().zip(1..);
    all.extend(
        compass.map(|(way, digit)| (format!("{digit}").into(), format!("Face {}", way.name().to_uppercase()).into())),
    );
    let mut seen = std::collections::HashSet::new();
    all.retain(|(key, _)| !key.is_empty() && key != "Escape" && seen.insert(key.clone()));
    all
}

fn plain_keys(gadgets: &[Gadget]) -> Vec<(Name, Name)> {
    let own = |gadget: &Gadget| {
        if let Gadget::Button { text, key, .. } = gadget {
            vec![(key.clone(), text.clone())]
        } else {
            plain_keys(gadget.children())
        }
    };
    gadgets.iter().flat_map(own).collect()
}

pub struct Face {
    key: Option<Arc<Galley>>,
    words: Arc<Galley>,
    note: Option<Arc<Galley>>,
    chosen: bool,
    dim: bool,
    scale: f32,
}

impl Face {
    pub fn new(ui: &Ui, button: &Button, key: &str, scale: f32) -> Self {
        let lay_out = |text: &str, size: f32, family: &str| {
            ui.painter().layout_no_wrap(
                text.into(),
                FontId::new(size * scale, FontFamily::Name(family.into())),
                Color32::PLACEHOLDER,
            )
        };
        let cap = match key {
            "Up" => "↑",
            "Down" => "↓",
            "Left" => "←",
            "Right" => "→",
            "Escape" => "Esc",
            "Equals" => "+",
            "Minus" => "−",
            other => other,
        };
        Self {
            key: (!key.is_empty()).then(|| lay_out(cap, 14.0, "bold")),
            words: lay_out(&button.text, 19.0, "regular"),
            note: (!button.note.is_empty()).then(|| lay_out(&button.note, 17.0, "italic")),
            chosen: button.chosen,
            dim: button.dim,
            scale,
        }
    }

    fn cap_size(&self) -> Option<Vec2> {
        self.key.as_ref().map(|key| vec2((key.size().x + 9.0).max(CAP_HEIGHT * self.scale), CAP_HEIGHT * self.scale))
    }

    pub fn size(&self) -> Vec2 {
        let extras = [
            self.cap_size().map(|cap| cap.x),
            self.note.as_ref().map(|note| note.size().x + 2.0),
            self.chosen.then_some(10.0),
        ];
        vec2(
            extras.into_iter().flatten().map(|width| width + GAP).sum::<f32>() + self.words.size().x + 2.0 * PADDING,
            HEIGHT * self.scale,
        )
    }

    /// Focus is a heavier border, and the chosen option has a lozenge, so that neither is told by colour alone.
    pub fn paint(self, ui: &Ui, rect: Rect, palette: Palette, hovered: bool, focused: bool) {
        let painter = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect()));
        let fill = if hovered || self.chosen {
            palette.plate.blend(palette.accent.gamma_multiply(0.16))
        } else {
            palette.plate
        };
        let border = if focused {
            Stroke::new(2.0, palette.accent)
        } else {
            Stroke::new(1.0, palette.text.gamma_multiply(0.22))
        };
        painter.rect(rect, 3.0, if self.dim { Color32::TRANSPARENT } else { fill }, border, StrokeKind::Inside);
        let [text, accent] = [palette.text, palette.accent]
            .map(|colour| if self.dim { palette.text.lerp_to_gamma(palette.plate, 0.4) } else { colour });
        let (mut left, middle) = (rect.left() + PADDING, rect.center().y);
        if let Some((size, key)) = self.cap_size().zip(self.key) {
            let cap = Rect::from_min_size(pos2(left, middle - size.y / 2.0), size);
            painter.rect_stroke(cap, 3.0, Stroke::new(1.0, accent.gamma_multiply(0.7)), StrokeKind::Inside);
            painter.galley(cap.center() - key.size() / 2.0, key, accent);
            left += size.x + GAP;
        }
        if self.chosen {
            painter.add(theme::lozenge(pos2(left + 5.0, middle), 5.0, accent, Stroke::NONE));
            left += 10.0 + GAP;
        }
        if let Some(note) = self.note {
            let start = (rect.right() - PADDING - note.size().x).max(left + self.words.size().x + GAP);
            painter.galley(pos2(start, middle - note.size().y / 2.0), note, accent);
        }
        painter.galley(pos2(left, middle - self.words.size().y / 2.0), self.words, text);
        if hovered {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
        }
    }
}
