//! The control for each kind of field, made from its declaration alone. A control reports a new plain value
//! only when the user has changed it.

mod pickers;
mod rows;
mod scalars;

use egui::{Response, Ui};
use gloaming_engine::{Field, Kind, Value};
pub(crate) use pickers::{Choice, search_menu};
pub(crate) use rows::{Change, Note, Rows, label_of, plain_row};
pub(crate) use scalars::{compass, text_on_enter};

use crate::bench::Bench;

/// Gives a control the name by which a screen reader, or a test, finds it.
pub(crate) fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// A drop-down list, with the same small arrow as the menus that can be searched.
pub(crate) fn drop_down(salt: &str, chosen: &str) -> egui::ComboBox {
    egui::ComboBox::from_id_salt(salt).selected_text(chosen).icon(|ui, space, visuals, _| {
        let font = egui::TextStyle::Button.resolve(ui.style());
        ui.painter().text(space.right_center(), egui::Align2::RIGHT_CENTER, "▾", font, visuals.text_color());
    })
}

/// A button that shows only a sign.
pub(crate) fn sign(ui: &mut Ui, sign: &str, name: &str) -> Response {
    let button = egui::Button::new(egui::RichText::new(sign).monospace().size(15.0)).frame_when_inactive(false);
    named(ui.add(button), name).on_hover_text(name)
}

/// The control for a field that fits on one line; `None` for any other, and when nothing changed.
pub(crate) fn control(ui: &mut Ui, bench: &mut Bench, name: &str, field: &Field, value: &Value) -> Option<Value> {
    let text = value.as_str().unwrap_or_default();
    match &field.kind {
        Kind::Bool => scalars::check_box(ui, name, "", value),
        Kind::Int | Kind::Number => scalars::number(ui, name, field, value),
        Kind::Text if field.ui.as_deref() == Some("patch") => pickers::patch(ui, bench, name, text),
        Kind::Text => scalars::text(ui, name, field, text),
        Kind::Choice(choices) => scalars::choice(ui, name, choices, text),
        Kind::Colour => scalars::colour(ui, name, text),
        Kind::Direction => compass(ui, name, gloaming_engine::Direction::parse(text)?, true).map(|to| to.name().into()),
        Kind::Object => pickers::object(ui, bench, name, field, value, "none"),
        Kind::Cell => pickers::cell(ui, bench, name, value, "nowhere"),
        Kind::Flags(_) | Kind::List(_) | Kind::Record(_) | Kind::Any | Kind::Semantic => None,
    }
}
