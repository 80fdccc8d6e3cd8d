//! Lays out and paints a screen whose bindings have been filled in.

use std::collections::VecDeque;

use bevy_egui::egui::{self, Align2, Color32, Rect, Sense, Stroke, Ui, pos2, vec2};
use gloaming_engine::{Action, Align, Anchor, Area, Frame, Gadget, Name, Style};
use gloaming_scene::Art;

use super::{
    button::{Button, Buttons, Face},
    chart::ChartPane,
    gauge,
    pictures::Portraits,
    theme::{self, Palette},
};

const GAP: f32 = 5.0;

pub struct Painter<'a> {
    pub buttons: Buttons<'a>,
    pub art: &'a Art,
    pub portraits: &'a mut Portraits,
    pub chart: &'a mut ChartPane,
    /// Whether buttons show the keys that the player has rebound, which hold on the landscape only.
    pub rebound: bool,
    /// The button that Enter would press, counted as `Buttons::live` lists them.
    pub focus: Option<usize>,
    /// Whether the focus has just moved, and should be scrolled into view.
    pub focus_moved: bool,
    pub painted_buttons: usize,
    /// What the mouse has asked for.
    pub actions: Vec<Action>,
}

/// What an area hands down to its gadgets.
#[derive(Clone, Copy)]
pub struct Setting {
    pub palette: Palette,
    align: Align,
    scale: f32,
    live: bool,
}

impl Setting {
    /// Where something of `width` starts within `space`.
    fn left(self, space: Rect, width: f32) -> f32 {
        space.left() + (space.width() - width) * self.align as u8 as f32 / 2.0
    }

    /// A tall gadget gives way to the larger text around it.
    fn fitted(self, height: f32) -> f32 {
        (height * (1.0 - 0.8 * (self.scale - 1.0).max(0.0))).clamp(1.0, 720.0)
    }
}

pub fn line(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height)).1
}

impl Painter<'_> {
    /// An area that is not `live` lies under a popup.
    pub fn area(&mut self, context: &egui::Context, id: egui::Id, area: &Area, live: bool) {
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
        let width = area.width.unwrap_or(f32::MAX).min(context.content_rect().width());
        let setting = Setting {
            palette: Palette::of(area.frame),
            align: area.align,
            scale: self.buttons.options.text_scale(),
            live,
        };
        let placed =
            egui::Area::new(id).anchor(anchor, vec2(area.inset.0 * across, area.inset.1 * down)).fade_in(false);
        let placed = placed.order(if live { egui::Order::Foreground } else { egui::Order::Background });
        let shown = placed.show(context, |ui| self.framed(ui, area.frame, width, &area.gadgets, setting));
        // An anchored area is placed by its size in the frame before.
        let rect = Some(shown.response.rect);
        if context.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id.with("placed")), rect)) != rect {
            context.request_repaint();
        }
    }

    fn framed(&mut self, ui: &mut Ui, frame: Frame, width: f32, gadgets: &[Gadget], setting: Setting) {
        let border = theme::frame(frame);
        let page = border.show(ui, |ui| {
            ui.set_width((width - border.total_margin().sum().x).max(1.0));
            self.column(ui, gadgets, Setting { palette: Palette::of(frame), ..setting });
        });
        if frame == Frame::Vellum {
            theme::ornament(ui.painter(), page.response.rect);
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
            Gadget::Button { .. } | Gadget::AllOrders => {
                for button in self.buttons.own(gadget) {
                    let face = self.face(ui, &button, setting);
                    let rect = line(ui, face.size().y);
                    self.button(ui, rect, face, button, setting);
                }
            }
            Gadget::Flow(_) | Gadget::Orders | Gadget::Selector { .. } | Gadget::Keys => self.flow(ui, gadget, setting),
            Gadget::Gauge { text, value, max, points, height } => {
                let share = value.parse::<f32>().ok().zip(max.parse::<f32>().ok()).filter(|(_, max)| *max > 0.0);
                gauge::paint(
                    ui,
                    text,
                    share.map_or(0.0, |(value, max)| (value / max).clamp(0.0, 1.0)),
                    points,
                    *height,
                    setting,
                );
            }
            Gadget::Picture { height, sprite, .. } => {
                let space = line(ui, height.clamp(1.0, 720.0));
                self.portraits.paint(ui, space, self.art, sprite);
            }
            Gadget::Chart { height, steer } => {
                let space = line(ui, setting.fitted(*height));
                self.actions.extend(self.chart.show(ui, space, self.art, self.buttons.view, *steer && setting.live));
            }
            Gadget::Row { shares, gadgets } => self.row(ui, shares, gadgets, setting),
            Gadget::Column(gadgets) => self.column(ui, gadgets, setting),
            Gadget::Aligned(align, gadgets) => self.column(ui, gadgets, Setting { align: *align, ..setting }),
            Gadget::Box(frame, gadgets) => self.framed(ui, *frame, ui.available_width(), gadgets, setting),
            Gadget::Disabled(gadgets) => self.column(ui, gadgets, Setting { live: false, ..setting }),
            Gadget::Scroll { height, gadgets } => {
                let height = setting.fitted(*height);
                egui::ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .auto_shrink([false, true])
                    .show(ui, |ui| {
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
            Gadget::Space(height) => _ = line(ui, height.max(0.0)),
            // Binding has spelled these out.
            Gadget::If { .. }
            | Gadget::Enabled(..)
            | Gadget::Each { .. }
            | Gadget::Table { .. }
            | Gadget::Fragments { .. } => {}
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

    fn face(&self, ui: &Ui, button: &Button, setting: Setting) -> Face {
        let key = if self.rebound { self.buttons.options.pressed_for(&button.key) } else { button.key.clone() };
        Face::new(ui, &Button { dim: button.dim || !setting.live, ..button.clone() }, &key, setting.scale)
    }

    fn gather(&self, ui: &Ui, gadget: &Gadget, setting: Setting, into: &mut VecDeque<(Face, Button, Setting)>) {
        let setting = Setting { live: setting.live && !matches!(gadget, Gadget::Disabled(_)), ..setting };
        into.extend(
            self.buttons.own(gadget).into_iter().map(|button| (self.face(ui, &button, setting), button, setting)),
        );
        gadget.children().iter().for_each(|child| self.gather(ui, child, setting, into));
    }

    fn flow(&mut self, ui: &mut Ui, gadget: &Gadget, setting: Setting) {
        let mut waiting = VecDeque::new();
        self.gather(ui, gadget, setting, &mut waiting);
        while let Some((first, ..)) = waiting.front() {
            let space = line(ui, first.size().y);
            let widths = waiting.iter().scan(-GAP, |width, (face, ..)| {
                *width += GAP + face.size().x;
                Some(*width)
            });
            let (last, width) = widths
                .enumerate()
                .take_while(|(index, width)| *index == 0 || *width <= space.width())
                .last()
                .unwrap_or_default();
            let mut left = setting.left(space, width);
            for (face, button, setting) in waiting.drain(..=last) {
                let rect = Rect::from_min_size(pos2(left, space.top()), face.size());
                self.button(ui, rect, face, button, setting);
                left = rect.right() + GAP;
            }
        }
    }

    fn button(&mut self, ui: &mut Ui, rect: Rect, face: Face, button: Button, setting: Setting) {
        if !setting.live {
            return face.paint(ui, rect, setting.palette, false, false);
        }
        let sense = if button.drags.is_empty() { Sense::CLICK } else { Sense::CLICK | Sense::DRAG };
        let response = ui.interact(rect, ui.id().with(self.painted_buttons), sense);
        let focused = self.focus == Some(self.painted_buttons);
        if focused && self.focus_moved {
            ui.scroll_to_rect(rect, None);
        }
        let welcomes = button.on_drop.is_some() && response.dnd_hover_payload::<Name>().is_some();
        face.paint(ui, rect, setting.palette, response.hovered() || welcomes, focused || welcomes);
        self.painted_buttons += 1;
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            response.dnd_set_drag_payload(button.drags.clone());
            let layer = egui::LayerId::new(egui::Order::Tooltip, response.id);
            let above = Ui::new(ui.ctx().clone(), response.id.with("ghost"), egui::UiBuilder::new().layer_id(layer));
            let ghost = Face::new(ui, &button, "", setting.scale);
            let rect = Rect::from_min_size(pointer + vec2(10.0, 6.0), ghost.size());
            ghost.paint(&above, rect, setting.palette, false, true);
        }
        let dropped = button.on_drop.and_then(|action| Some((action, response.dnd_release_payload::<Name>()?)));
        self.actions.extend(match dropped {
            Some((_, carried)) if *carried == button.drags => None,
            Some((Action::Order { verb, with, .. }, carried)) => {
                Some(Action::Order { to: Name::clone(&carried), verb, with })
            }
            Some((other, _)) => Some(other),
            None => response.clicked().then_some(button.does),
        });
    }
}

pub fn paint_text(ui: &mut Ui, text: &str, style: Style, setting: Setting) {
    let mut job = egui::text::LayoutJob::simple(
        text.into(),
        theme::font(style, setting.scale),
        Color32::PLACEHOLDER,
        ui.available_width(),
    );
    job.halign = [egui::Align::LEFT, egui::Align::Center, egui::Align::RIGHT][setting.align as usize];
    let galley = ui.painter().layout_job(job);
    let space = line(ui, galley.size().y);
    let start = pos2(setting.left(space, 0.0), space.top());
    if let Some(shadow) = setting.palette.shadow {
        ui.painter().galley(start + vec2(1.0, 1.5), galley.clone(), shadow);
    }
    ui.painter().galley(start, galley, setting.palette.colour(style));
}
