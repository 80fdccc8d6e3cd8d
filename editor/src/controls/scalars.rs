//! Controls for single values.

use egui::{Color32, DragValue, Sense, Slider, SliderClamping, Stroke, TextEdit, Ui, vec2};
use gloaming_engine::{Direction, Field, Kind, Name, Value};

use super::{drop_down, named};
use crate::theme;

/// Text that is longer than this gets a box of several lines.
const LONG_TEXT: usize = 40;
const NUMBER_WIDTH: f32 = 56.0;

pub(super) fn check_box(ui: &mut Ui, name: &str, shown: &str, value: &Value) -> Option<Value> {
    let mut is_on = value.is_truthy();
    named(ui.checkbox(&mut is_on, shown), name).changed().then_some(is_on.into())
}

pub(super) fn number(ui: &mut Ui, name: &str, field: &Field, value: &Value) -> Option<Value> {
    let (is_whole, limit) = (field.kind == Kind::Int, Value::MAX_INT as f64);
    let (was, mut now) = (value.as_f64()?, value.as_f64()?);
    let [min, max] = [field.min.unwrap_or(-limit), field.max.unwrap_or(limit)];
    let [min, max] = if is_whole { [min.ceil(), max.floor()] } else { [min, max] };
    let mut is_dragged = false;
    if field.ui.as_deref() == Some("slider") && field.min.and(field.max).is_some() {
        ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x).max(30.0);
        let slider =
            Slider::new(&mut now, min..=max).clamping(SliderClamping::Edits).show_value(false).trailing_fill(true);
        let slider = slider.step_by(field.step.unwrap_or(f64::from(is_whole)));
        is_dragged = named(ui.add(slider), &format!("{name} slider")).changed();
    }
    let speed = field.step.unwrap_or(if is_whole { 1.0 } else { 0.04 }) / 4.0;
    // Every digit is shown, since what the box shows is what it would store on losing the focus.
    let digits = DragValue::new(&mut now).speed(speed).custom_formatter(|number, _| number.to_string());
    let digits = if is_whole { digits.max_decimals(0) } else { digits };
    ui.spacing_mut().interact_size.x = NUMBER_WIDTH;
    let response = named(ui.add(digits.range(min..=max).clamp_existing_to_range(false)), name);
    if !(response.changed() || is_dragged) || now == was || !now.is_finite() {
        return None;
    }
    if let Some(step) = field.step {
        let from = field.min.unwrap_or(0.0);
        // Rounded, so that three steps of 0.1 are written as 0.3.
        now = format!("{:.12}", from + ((now - from) / step).round() * step).parse().unwrap_or(now);
    }
    let now = now.min(max).max(min);
    Some(if is_whole { Value::Int(now.round() as i64) } else { Value::Number(now) })
}

pub(super) fn text(ui: &mut Ui, name: &str, field: &Field, text: &str) -> Option<Value> {
    let (mut typed, id) = (text.to_owned(), ui.id().with("text"));
    let is_prose = field.ui.as_deref() == Some("multiline") || text.contains('\n');
    // A long line wraps, so that it can all be read, but Enter still ends it.
    let wraps = is_prose || (text.len() > LONG_TEXT && field.ui.as_deref() != Some("line"));
    let edit = if wraps { TextEdit::multiline(&mut typed) } else { TextEdit::singleline(&mut typed) };
    let edit = if is_prose { edit.desired_rows(2) } else { edit.desired_rows(1) };
    let response = named(ui.add(edit.id(id).desired_width(ui.available_width())), name);
    if !is_prose && typed.contains('\n') {
        response.surrender_focus();
        typed = typed.replace('\n', "");
    }
    response.changed().then(|| typed.into())
}

/// A box that holds what is typed while it has the focus, whether or not that is accepted.
fn buffered(ui: &mut Ui, name: &str, text: &str) -> (egui::Response, String) {
    let id = ui.id().with(name);
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.into());
    let edit = TextEdit::singleline(&mut typed).id(id).font(egui::TextStyle::Monospace).margin(vec2(4.0, 3.5));
    let response = named(ui.add(edit.desired_width(ui.available_width())), name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    (response, typed)
}

/// Reports other text once it has all been typed. Escape gives it up.
pub(crate) fn text_on_enter(ui: &mut Ui, name: &str, text: &str) -> Option<String> {
    let (response, typed) = buffered(ui, name, text);
    (response.lost_focus() && typed != text && !ui.input(|input| input.key_pressed(egui::Key::Escape))).then_some(typed)
}

pub(super) fn choice(ui: &mut Ui, name: &str, choices: &[Name], chosen: &str) -> Option<Value> {
    let menu = drop_down("choice", chosen).width(ui.available_width()).truncate();
    let shown = menu.show_ui(ui, |ui| {
        let clicked = choices.iter().filter(|choice| ui.selectable_label(*choice == chosen, choice.as_str()).clicked());
        clicked.last().cloned()
    });
    named(shown.response, name);
    shown.inner.flatten().map(Value::from)
}

pub(super) fn colour(ui: &mut Ui, name: &str, hex: &str) -> Option<Value> {
    // Not through `Color32`, whose premultiplying would lose the hue of a faint colour.
    let parse = |hex: &str| {
        let digits = hex.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        let whole = if digits.len() == 6 { format!("{digits}ff") } else { digits.into() };
        u32::from_str_radix(&whole, 16).ok().filter(|_| whole.len() == 8).map(u32::to_be_bytes)
    };
    let mut channels = parse(hex)?;
    let picked = named(ui.color_edit_button_srgba_unmultiplied(&mut channels), &format!("{name} picker")).changed();
    let (response, typed) = buffered(ui, name, hex);
    if picked {
        let digits = format!("#{:08x}", u32::from_be_bytes(channels));
        return Some(digits[..if channels[3] == u8::MAX { 7 } else { 9 }].into());
    }
    (response.changed() && parse(&typed).is_some()).then(|| typed.to_lowercase().into())
}

/// A compass rose, each of whose points is a button.
pub(crate) fn compass(ui: &mut Ui, name: &str, facing: Direction, is_solid: bool) -> Option<Direction> {
    const RADIUS: f32 = 29.0;
    let (space, mut chosen) = (ui.allocate_space(vec2(2.0 * RADIUS, 2.0 * RADIUS)).1, None);
    ui.painter().circle(space.center(), RADIUS, theme::NIGHT, Stroke::new(1.0, theme::PLATE));
    for direction in Direction::COMPASS {
        let out = vec2(direction.offset().0 as f32, direction.offset().1 as f32);
        let spot = egui::Rect::from_center_size(space.center() + out * RADIUS * 2.0 / 3.0, space.size() / 3.0);
        let point = ui.interact(spot, ui.id().with((name, direction.name())), Sense::click());
        let label = format!("{name} {}", direction.word());
        point.widget_info(|| {
            egui::WidgetInfo::selected(egui::WidgetType::RadioButton, true, direction == facing, &label)
        });
        let fill = match () {
            _ if direction == facing => theme::GOLD,
            _ if point.hovered() || point.has_focus() => Color32::WHITE,
            _ => theme::FADED.gamma_multiply(0.6),
        };
        let (length, out) = (if out.length() > 1.0 { 0.8 } else { 0.95 } * RADIUS, out.normalized());
        let corners = [out * 4.0, out * 10.0 - out.rot90() * 4.0, out * length, out * 10.0 + out.rot90() * 4.0];
        ui.painter().add(egui::Shape::convex_polygon(corners.map(|to| space.center() + to).into(), fill, Stroke::NONE));
        chosen = chosen.or(point.on_hover_text(direction.word()).clicked().then_some(direction));
    }
    if is_solid {
        ui.vertical(|ui| {
            ui.label(facing.word());
            ui.horizontal(|ui| {
                for direction in [Direction::Up, Direction::Down] {
                    let button =
                        ui.selectable_label(direction == facing, egui::RichText::new(direction.word()).small());
                    chosen = chosen
                        .or(named(button, &format!("{name} {}", direction.word())).clicked().then_some(direction));
                }
            });
        });
    }
    chosen
}
