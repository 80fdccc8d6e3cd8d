//! The colours and typefaces that the editor shares with the game, and the editor's style.

use std::sync::Arc;

use egui::{Color32, FontData, FontDefinitions, FontFamily, FontId, RichText, Stroke, TextStyle, vec2};

pub const NIGHT: Color32 = Color32::from_rgb(14, 17, 36);
pub const VELLUM: Color32 = Color32::from_rgb(240, 229, 204);
pub const INK: Color32 = Color32::from_rgb(42, 34, 44);
pub const RUBRIC: Color32 = Color32::from_rgb(146, 42, 34);
pub const GOLD: Color32 = Color32::from_rgb(255, 200, 118);
pub(crate) const PANEL: Color32 = Color32::from_rgb(26, 30, 54);
pub(crate) const PLATE: Color32 = Color32::from_rgb(44, 50, 84);
pub(crate) const FADED: Color32 = Color32::from_rgb(146, 150, 176);
pub const ALARM: Color32 = Color32::from_rgb(255, 140, 120);
/// Marks all that belongs to a running game.
pub(crate) const LIVE: Color32 = Color32::from_rgb(140, 220, 170);
pub(crate) const SEMANTIC: Color32 = Color32::from_rgb(140, 186, 240);

/// Sets the fonts, which take effect from the next frame, and makes the editor's style egui's dark one.
pub fn install(context: &egui::Context) {
    let (mut fonts, all) = (FontDefinitions::empty(), Vec::from_iter(typst_assets::fonts()));
    // `typst_assets` lists Libertinus Serif first, in this order, and DejaVu Sans Mono last.
    for (name, data) in [("regular", all[0]), ("bold", all[1]), ("italic", all[2]), ("mono", all[all.len() - 1])] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(data)));
        fonts.families.insert(FontFamily::Name(name.into()), vec![name.into(), "mono".into()]);
    }
    fonts.families.insert(FontFamily::Proportional, vec!["regular".into(), "mono".into()]);
    fonts.families.insert(FontFamily::Monospace, vec!["mono".into()]);
    context.set_fonts(fonts);
    context.style_mut_of(egui::Theme::Dark, |style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(13.5)),
            (TextStyle::Body, FontId::proportional(16.0)),
            (TextStyle::Button, FontId::proportional(16.0)),
            (TextStyle::Heading, FontId::proportional(22.0)),
            (TextStyle::Monospace, FontId::monospace(13.0)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 4.0), vec2(6.0, 2.0));
        (spacing.interact_size.y, spacing.indent, spacing.icon_width) = (22.0, 12.0, 16.0);
        spacing.scroll = egui::style::ScrollStyle::solid();
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (NIGHT, PANEL, NIGHT);
        (visuals.faint_bg_color, visuals.weak_text_color) = (PLATE.gamma_multiply(0.35), Some(FADED));
        (visuals.error_fg_color, visuals.hyperlink_color) = (ALARM, GOLD);
        visuals.window_stroke = Stroke::new(1.0, PLATE);
        visuals.selection.bg_fill = Color32::from_rgb(112, 78, 46);
        visuals.selection.stroke = Stroke::new(1.0, GOLD);
        // A blinking cursor would keep the window from ever sleeping.
        visuals.text_cursor.blink = false;
        visuals.text_cursor.stroke.color = GOLD;
        let (widgets, lit) = (&mut visuals.widgets, Color32::from_rgb(66, 74, 118));
        for (widget, fill, edge, text) in [
            (&mut widgets.noninteractive, PANEL, PLATE, VELLUM),
            (&mut widgets.inactive, PLATE, Color32::TRANSPARENT, VELLUM),
            (&mut widgets.hovered, lit, FADED, Color32::WHITE),
            (&mut widgets.active, lit, GOLD, GOLD),
            (&mut widgets.open, lit, FADED, VELLUM),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
            (widget.bg_stroke, widget.fg_stroke.color) = (Stroke::new(1.0, edge), text);
        }
    });
}

pub(crate) fn is_installed(context: &egui::Context) -> bool {
    context.fonts(|fonts| fonts.families().contains(&FontFamily::Name("mono".into())))
}

pub(crate) fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).family(FontFamily::Name("bold".into()))
}

pub(crate) fn aside(text: impl Into<String>) -> RichText {
    RichText::new(text).family(FontFamily::Name("italic".into())).color(FADED)
}

pub fn lozenge(centre: egui::Pos2, radius: f32, fill: Color32, stroke: Stroke) -> egui::Shape {
    let points = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)].map(|(x, y)| centre + vec2(x, y) * radius);
    egui::Shape::convex_polygon(points.into(), fill, stroke)
}
