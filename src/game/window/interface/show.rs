//! Paints the landscape, the screens over it, and the notices over those.

use bevy_egui::egui::{self, Color32};
use gloaming_engine::{Align, Anchor, Area, Frame, Gadget, Style};

use super::{Input, Interface};
use crate::window::{button::Buttons, gadgets::Painter, pictures::WHOLE, theme};

const MAX_ERRORS_SHOWN: usize = 3;

impl Interface {
    pub fn show(&mut self, context: &egui::Context, landscape: egui::TextureId) {
        self.read_keyboard(context);
        self.work_through_inputs();
        let (window, on_landscape) = (context.content_rect(), self.is_on_landscape());
        let mut screens = self.screens();
        let (name, top) = screens.next().expect("the landscape is always there");
        let below = screens.next().filter(|_| top.popup);
        drop(screens);

        let behind = context.layer_painter(egui::LayerId::background());
        behind.image(landscape, window, WHOLE, Color32::WHITE);
        if top.shade || below.as_ref().is_some_and(|(_, screen)| screen.shade) {
            theme::shade_sky(&behind, window);
        }
        let veil = context.layer_painter(egui::LayerId::new(egui::Order::Middle, "veil".into()));
        veil.rect_filled(window, 0.0, theme::NIGHT.gamma_multiply(top.veil.clamp(0.0, 1.0)));

        let overlays = self.overlays();
        let mut painter = Painter {
            buttons: Buttons { view: &self.reply.view, options: &self.options },
            art: &self.art,
            portraits: &mut self.portraits,
            chart: &mut self.chart,
            rebound: on_landscape,
            focus: (!on_landscape).then_some(self.focus),
            focus_moved: std::mem::take(&mut self.focus_moved),
            painted_buttons: 0,
            actions: Vec::new(),
        };
        for (name, screen, live) in
            below.iter().map(|(name, screen)| (name, screen, false)).chain([(&name, &top, true)])
        {
            for (index, area) in screen.areas.iter().enumerate() {
                painter.area(context, egui::Id::new((name, index, live)), area, live);
            }
        }
        for (index, area) in overlays.iter().enumerate() {
            painter.area(context, egui::Id::new(index), area, true);
            context.move_to_top(egui::LayerId::new(egui::Order::Foreground, egui::Id::new(index)));
        }
        let clicks =
            Vec::from_iter(painter.actions.into_iter().map(Input::Action).chain(self.landscape_click(context)));
        if !clicks.is_empty() {
            self.inputs.extend(clicks);
            self.work_through_inputs();
            context.request_repaint();
        }
    }

    /// A click on the land itself is a key too, named for the third of the window that it falls in.
    fn landscape_click(&self, context: &egui::Context) -> Option<Input> {
        let at = context.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_clicked()))?;
        let on_land = self.is_on_landscape()
            && context.layer_id_at(at).is_none_or(|layer| layer.order != egui::Order::Foreground);
        let third = (3.0 * at.x / context.content_rect().width()) as usize;
        on_land.then(|| Input::Key(["ClickLeft", "ClickAhead", "ClickRight"][third.min(2)].into()))
    }

    /// The notice and the errors, which show over any screen.
    fn overlays(&self) -> [Area; 2] {
        let notice = self.notice.iter().map(|notice| Gadget::text(notice.clone(), Style::Body)).collect();
        let heading = self
            .errors
            .first()
            .map(|_| Gadget::text("Something went wrong. The game goes on without it.", Style::Heading));
        let errors = self.errors.iter().take(MAX_ERRORS_SHOWN).map(|error| Gadget::text(error, Style::Aside));
        let band = Area { frame: Frame::Ink, ..Area::default() };
        let above = if self.is_on_landscape() { 142.0 * self.options.text_scale() } else { 0.0 };
        [
            Area {
                anchor: Anchor::Bottom,
                width: Some(600.0),
                inset: (0.0, above),
                align: Align::Centre,
                gadgets: notice,
                ..band
            },
            Area { anchor: Anchor::Top, gadgets: heading.into_iter().chain(errors).collect(), ..band },
        ]
    }
}
