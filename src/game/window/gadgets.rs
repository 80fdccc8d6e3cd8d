//! Lays out and paints a screen whose bindings have been filled in.

use bevy_egui::egui::{self, Align2, Color32, Rect, Sense, Stroke, Ui, pos2, vec2};
use gloaming_engine::{Action, Align, Anchor, Area, Frame, Gadget, Name, Offer, Style, View};
use gloaming_scene::Art;

use super::{
    button::{self, Face},
    pictures::Pictures,
    theme::{self, Palette},
};

const GAP: f32 = 6.0;

/// What pressing a button means.
#[derive(Clone)]
pub enum Choice {
    Action(Action),
    Order(Offer),
}

pub struct Button {
    pub text: Name,
    pub key: Name,
    pub choice: Choice,
}

/// The buttons among `gadgets`, in the order they are drawn.
pub fn buttons(gadgets: &[Gadget], view: &View) -> Vec<Button> {
    let of_order = |offer: &Offer| Button {
        text: offer.label.clone(),
        key: offer.key.clone().unwrap_or_default(),
        choice: Choice::Order(offer.clone()),
    };
    let of_gadget = |gadget: &Gadget| match gadget {
        Gadget::Button { text, key, does } => {
            vec![Button { text: text.clone(), key: key.clone(), choice: Choice::Action(does.clone()) }]
        }
        Gadget::Orders => {
            view.orders.iter().filter(|offer| !offer.hidden && offer.refused.is_none()).map(of_order).collect()
        }
        Gadget::Row { gadgets, .. }
        | Gadget::Column(gadgets)
        | Gadget::Flow(gadgets)
        | Gadget::Scroll { gadgets, .. } => buttons(gadgets, view),
        _ => Vec::new(),
    };
    gadgets.iter().flat_map(of_gadget).collect()
}

pub struct Painter<'a> {
    pub view: &'a View,
    pub art: &'a Art,
    pub pictures: &'a mut Pictures,
    /// The button that Enter would press, counted as `buttons` lists them.
    pub focus: Option<usize>,
    /// Whether the focus has just moved, and should be scrolled into view.
    pub focus_moved: bool,
    pub painted_buttons: usize,
    pub clicked: Option<Choice>,
}

/// What an area hands down to its gadgets.
#[derive(Clone, Copy)]
struct Setting {
    palette: Palette,
    align: Align,
}

impl Setting {
    /// Where something of `width` starts within `space`.
    fn left(self, space: Rect, width: f32) -> f32 {
        space.left() + (space.width() - width) * self.align as u8 as f32 / 2.0
    }
}

fn line(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height)).1
}

impl Painter<'_> {
    pub fn area(&mut self, context: &egui::Context, id: egui::Id, area: &Area) {
        if area.gadgets.is_empty() {
            return;
        }
        let (anchor, across, down) = match area.anchor {
            Anchor::TopLeft => (Align2::LEFT_TOP, 1.0, 1.0),
            Anchor::Top => (Align2::CENTER_TOP, 1.0, 1.0),
            Anchor::TopRight => (Align2::RIGHT_TOP, -1.0, 1.0),
            Anchor::Left => (Align2::LEFT_CENTER, 1.0, 1.0),
            Anchor::Centre => (Align2::CENTER_CENTER, 1.0, 1.0),
            Anchor::Right => (Align2::RIGHT_CENTER, -1.0, 1.0),
            Anchor::BottomLeft => (Align2::LEFT_BOTTOM, 1.0, -1.0),
            Anchor::Bottom => (Align2::CENTER_BOTTOM, 1.0, -1.0),
            Anchor::BottomRight => (Align2::RIGHT_BOTTOM, -1.0, -1.0),
        };
        let (frame, window) = (theme::frame(area.frame), context.content_rect());
        let width = (area.width.unwrap_or(f32::MAX).min(window.width()) - frame.total_margin().sum().x).max(1.0);
        let before = context.memory(|memory| memory.area_rect(id));
        let placed =
            egui::Area::new(id).anchor(anchor, vec2(area.inset.0 * across, area.inset.1 * down)).fade_in(false);
        let shown = placed.show(context, |ui| {
            let page = frame.show(ui, |ui| {
                ui.set_width(width);
                self.column(ui, &area.gadgets, Setting { palette: Palette::of(area.frame), align: area.align });
            });
            if area.frame == Frame::Vellum {
                theme::ornament(ui.painter(), page.response.rect);
            }
        });
        // An anchored area is placed by its size in the frame before.
        if before != Some(shown.response.rect) {
            context.request_repaint();
        }
    }

    fn column(&mut self, ui: &mut Ui, gadgets: &[Gadget], setting: Setting) {
        for (index, gadget) in gadgets.iter().enumerate() {
            ui.push_id(index, |ui| self.gadget(ui, gadget, setting));
        }
    }

    fn gadget(&mut self, ui: &mut Ui, gadget: &Gadget, setting: Setting) {
        match gadget {
            Gadget::Text { text, style } => paint_text(ui, text, *style, setting),
            Gadget::Button { text, key, does } => {
                let rect = line(ui, button::HEIGHT);
                self.button(ui, rect, Face::new(ui, text, key), Choice::Action(does.clone()), setting);
            }
            Gadget::Flow(_) | Gadget::Orders => {
                self.flow(ui, buttons(std::slice::from_ref(gadget), self.view), setting)
            }
            Gadget::Gauge { text, value, max } => {
                let share = value.parse::<f32>().ok().zip(max.parse::<f32>().ok()).filter(|(_, max)| *max > 0.0);
                paint_gauge(ui, text, share.map_or(0.0, |(value, max)| (value / max).clamp(0.0, 1.0)), setting);
            }
            Gadget::Picture { height, sprite, .. } => {
                let space = line(ui, height.clamp(1.0, 720.0));
                self.pictures.paint_portrait(ui, space, self.art, sprite);
            }
            Gadget::Chart => {
                let space = line(ui, ui.ctx().content_rect().height() - 180.0);
                self.pictures.paint_chart(ui, space, self.art, self.view);
            }
            Gadget::Row { shares, gadgets } => self.row(ui, shares, gadgets, setting),
            Gadget::Column(gadgets) => self.column(ui, gadgets, setting),
            Gadget::Scroll { height, gadgets } => {
                let scroll = egui::ScrollArea::vertical().max_height(*height).min_scrolled_height(*height);
                scroll.auto_shrink([false, true]).show(ui, |ui| {
                    let pages = ui.input(|input| {
                        input.num_presses(egui::Key::PageUp) as f32 - input.num_presses(egui::Key::PageDown) as f32
                    });
                    ui.scroll_with_delta(vec2(0.0, pages * height * 0.8));
                    self.column(ui, gadgets, setting);
                });
            }
            Gadget::Rule => {
                let (space, colour) = (line(ui, 12.0), setting.palette.accent);
                ui.painter().hline(space.x_range(), space.center().y, Stroke::new(0.8, colour.gamma_multiply(0.6)));
                ui.painter().add(theme::lozenge(space.center(), 4.0, colour, Stroke::NONE));
            }
            Gadget::Space(height) => drop(line(ui, height.max(0.0))),
            // Binding has spelled these out.
            Gadget::If { .. } | Gadget::Each { .. } => {}
        }
    }

    fn row(&mut self, ui: &mut Ui, shares: &[f32], gadgets: &[Gadget], setting: Setting) {
        const GUTTER: f32 = 14.0;
        let share = |index: usize| shares.get(index).copied().filter(|share| *share > 0.0).unwrap_or(1.0);
        let unit = (ui.available_width() - GUTTER * (gadgets.len() as f32 - 1.0)).max(1.0)
            / (0..gadgets.len()).map(share).sum::<f32>();
        let (mut corner, mut height) = (ui.cursor().min, 0f32);
        for (index, gadget) in gadgets.iter().enumerate() {
            let space = Rect::from_min_size(corner, vec2(share(index) * unit, 0.0));
            let mut cell = ui.new_child(egui::UiBuilder::new().max_rect(space).id_salt(index));
            self.gadget(&mut cell, gadget, setting);
            (corner.x, height) = (space.right() + GUTTER, height.max(cell.min_rect().height()));
        }
        line(ui, height);
    }

    fn flow(&mut self, ui: &mut Ui, buttons: Vec<Button>, setting: Setting) {
        let mut waiting: std::collections::VecDeque<_> =
            buttons.into_iter().map(|button| (Face::new(ui, &button.text, &button.key), button.choice)).collect();
        while !waiting.is_empty() {
            let space = line(ui, button::HEIGHT);
            let widths = waiting.iter().scan(-GAP, |width, (face, _)| {
                *width += GAP + face.size().x;
                Some(*width)
            });
            let (last, width) = widths
                .enumerate()
                .take_while(|(index, width)| *index == 0 || *width <= space.width())
                .last()
                .unwrap_or_default();
            let mut left = setting.left(space, width);
            for (face, choice) in waiting.drain(..=last) {
                let rect = Rect::from_min_size(pos2(left, space.top()), face.size());
                self.button(ui, rect, face, choice, setting);
                left = rect.right() + GAP;
            }
        }
    }

    fn button(&mut self, ui: &mut Ui, rect: Rect, face: Face, choice: Choice, setting: Setting) {
        let response = ui.interact(rect, ui.id().with(self.painted_buttons), Sense::CLICK);
        let focused = self.focus == Some(self.painted_buttons);
        if focused && self.focus_moved {
            ui.scroll_to_rect(rect, None);
        }
        face.paint(ui, rect, setting.palette, response.hovered(), focused);
        if response.clicked() {
            self.clicked = Some(choice);
        }
        self.painted_buttons += 1;
    }
}

fn paint_text(ui: &mut Ui, text: &str, style: Style, setting: Setting) {
    let mut job =
        egui::text::LayoutJob::simple(text.into(), theme::font(style), Color32::PLACEHOLDER, ui.available_width());
    job.halign = [egui::Align::LEFT, egui::Align::Center, egui::Align::RIGHT][setting.align as usize];
    let galley = ui.painter().layout_job(job);
    let space = line(ui, galley.size().y);
    let start = pos2(setting.left(space, 0.0), space.top());
    if let Some(shadow) = setting.palette.shadow {
        ui.painter().galley(start + vec2(1.0, 1.5), galley.clone(), shadow);
    }
    ui.painter().galley(start, galley, setting.palette.colour(style));
}

fn paint_gauge(ui: &mut Ui, text: &str, share: f32, setting: Setting) {
    ui.spacing_mut().item_spacing.y = 2.0;
    paint_text(ui, text, Style::Aside, setting);
    let (track, palette) = (line(ui, 5.0), setting.palette);
    ui.painter().rect_filled(track, 2.0, palette.text.gamma_multiply(0.2));
    ui.painter().rect_filled(track.with_max_x(track.left() + track.width() * share), 2.0, palette.accent);
}
