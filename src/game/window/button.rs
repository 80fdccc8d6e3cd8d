//! How a button looks: its key on a cap, then its words.

use std::sync::Arc;

use bevy_egui::egui::{self, Color32, FontFamily, FontId, Galley, Rect, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::theme::Palette;

pub const HEIGHT: f32 = 32.0;
const PADDING: f32 = 9.0;
const CAP_HEIGHT: f32 = 20.0;

pub struct Face {
    key: Option<Arc<Galley>>,
    words: Arc<Galley>,
}

impl Face {
    pub fn new(ui: &Ui, text: &str, key: &str) -> Self {
        let lay_out = |text: &str, size, family: &str| {
            ui.painter().layout_no_wrap(
                text.into(),
                FontId::new(size, FontFamily::Name(family.into())),
                Color32::PLACEHOLDER,
            )
        };
        let cap = match key {
            "Up" => "↑",
            "Down" => "↓",
            "Left" => "←",
            "Right" => "→",
            "Escape" => "Esc",
            other => other,
        };
        Self { key: (!key.is_empty()).then(|| lay_out(cap, 14.0, "bold")), words: lay_out(text, 19.0, "regular") }
    }

    fn cap_width(&self) -> Option<f32> {
        self.key.as_ref().map(|key| (key.size().x + 9.0).max(CAP_HEIGHT))
    }

    pub fn size(&self) -> Vec2 {
        vec2(self.cap_width().map_or(0.0, |cap| cap + 7.0) + self.words.size().x + 2.0 * PADDING, HEIGHT)
    }

    /// The focused button is marked by a heavier border as well as by colour.
    pub fn paint(self, ui: &Ui, rect: Rect, palette: Palette, hovered: bool, focused: bool) {
        let painter = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect()));
        let fill = if hovered { palette.plate.blend(palette.accent.gamma_multiply(0.16)) } else { palette.plate };
        let border = if focused {
            Stroke::new(2.0, palette.accent)
        } else {
            Stroke::new(1.0, palette.text.gamma_multiply(0.22))
        };
        painter.rect(rect, 3.0, fill, border, StrokeKind::Inside);
        let (mut left, middle) = (rect.left() + PADDING, rect.center().y);
        if let Some((width, key)) = self.cap_width().zip(self.key) {
            let cap = Rect::from_min_size(pos2(left, middle - CAP_HEIGHT / 2.0), vec2(width, CAP_HEIGHT));
            painter.rect_stroke(cap, 3.0, Stroke::new(1.0, palette.accent.gamma_multiply(0.7)), StrokeKind::Inside);
            painter.galley(cap.center() - key.size() / 2.0, key, palette.accent);
            left += width + 7.0;
        }
        painter.galley(pos2(left, middle - self.words.size().y / 2.0), self.words, palette.text);
        if hovered {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
        }
    }
}
