//! Ink, vellum and a book serif.

use bevy_egui::egui::{self, Color32, FontFamily, FontId, Margin, Stroke};
pub use gloaming_editor::theme::{GOLD, INK, NIGHT, RUBRIC, VELLUM, lozenge};
use gloaming_engine::{Frame, Style};

/// Screens are laid out for at least this many points, and scaled to the window.
const SMALLEST: (f32, f32) = (1000.0, 720.0);

pub fn zoom(width: f32, height: f32) -> f32 {
    (width / SMALLEST.0).min(height / SMALLEST.1).max(0.25)
}

/// The game's style is egui's light one, and the editor's the dark.
pub fn install(context: &egui::Context) {
    gloaming_editor::theme::install(context);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.style_mut_of(egui::Theme::Light, |style| {
        style.spacing.item_spacing = egui::vec2(8.0, 6.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.visuals.extreme_bg_color = INK.gamma_multiply(0.12);
        let widgets = &mut style.visuals.widgets;
        for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            widget.bg_fill = RUBRIC;
        }
    });
}

pub fn font(style: Style, scale: f32) -> FontId {
    let (size, family) = match style {
        Style::Banner => (84.0, "regular"),
        Style::Title => (34.0, "regular"),
        Style::Heading => (21.0, "bold"),
        Style::Body => (20.0, "regular"),
        Style::Aside => (18.0, "italic"),
    };
    FontId::new(size * scale, FontFamily::Name(family.into()))
}

/// The colours of whatever is drawn on one kind of frame.
#[derive(Clone, Copy)]
pub struct Palette {
    pub text: Color32,
    pub accent: Color32,
    /// Behind text that lies straight on the landscape.
    pub shadow: Option<Color32>,
    /// The face of a button.
    pub plate: Color32,
}

impl Palette {
    pub fn of(frame: Frame) -> Self {
        match frame {
            Frame::Clear => Self { text: VELLUM, accent: GOLD, shadow: Some(NIGHT.gamma_multiply(0.8)), plate: NIGHT },
            Frame::Ink => Self { text: VELLUM, accent: GOLD, shadow: None, plate: Color32::from_rgb(34, 39, 68) },
            Frame::Vellum => Self { text: INK, accent: RUBRIC, shadow: None, plate: Color32::from_rgb(230, 215, 184) },
        }
    }

    pub fn colour(self, style: Style) -> Color32 {
        match style {
            Style::Heading => self.accent,
            Style::Title if self.text == INK => self.accent,
            _ => self.text,
        }
    }
}

pub fn frame(frame: Frame) -> egui::Frame {
    match frame {
        Frame::Clear => egui::Frame::NONE,
        Frame::Ink => egui::Frame::NONE.fill(NIGHT).inner_margin(Margin::symmetric(16, 10)),
        Frame::Vellum => {
            let shadow = egui::Shadow { offset: [0, 8], blur: 36, spread: 0, color: Color32::from_black_alpha(150) };
            egui::Frame::NONE.fill(VELLUM).inner_margin(Margin::symmetric(36, 26)).shadow(shadow)
        }
    }
}

/// The ruled border of a page, with a lozenge at each corner.
pub fn ornament(painter: &egui::Painter, page: egui::Rect) {
    let (outer, inner) = (page.shrink(8.0), page.shrink(12.0));
    painter.rect_stroke(outer, 0.0, Stroke::new(1.5, INK), egui::StrokeKind::Middle);
    painter.rect_stroke(inner, 0.0, Stroke::new(0.8, RUBRIC), egui::StrokeKind::Middle);
    for corner in [inner.left_top(), inner.right_top(), inner.left_bottom(), inner.right_bottom()] {
        painter.add(lozenge(corner, 8.0, RUBRIC, Stroke::new(1.5, VELLUM)));
    }
}

/// Darkens the top of the sky, so that pale text reads at any hour.
pub fn shade_sky(painter: &egui::Painter, window: egui::Rect) {
    let mut mesh = egui::Mesh::default();
    for (share, darkness) in [(0.0, 0.76), (0.2, 0.68), (0.46, 0.0)] {
        let y = window.top() + window.height() * share;
        mesh.colored_vertex(egui::pos2(window.left(), y), NIGHT.gamma_multiply(darkness));
        mesh.colored_vertex(egui::pos2(window.right(), y), NIGHT.gamma_multiply(darkness));
    }
    (0..4).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    painter.add(mesh);
}
