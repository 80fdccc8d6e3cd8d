//! Controls that choose an object, a cell or a patch: by search, or by a click on the map.

use egui::{
    Align, Button, DragValue, Key, Layout, Popup, PopupCloseBehavior, Response, RichText, ScrollArea, TextEdit, Ui,
};
use gloaming_engine::{Field, Name, ObjectId, Value};

use super::{named, sign};
use crate::{
    bench::{Bench, Intent, Picking},
    panels::Tab,
};

const MENU_WIDTH: f32 = 320.0;
const MENU_HEIGHT: f32 = 280.0;

/// One line of a menu that can be searched.
pub(crate) struct Choice<T> {
    pub value: T,
    pub text: String,
    /// Shown faintly after the text, and searched too.
    pub detail: String,
}

/// Opens a menu when `button` is clicked. Typing narrows it, and Enter takes the first that is left.
pub(crate) fn search_menu<T>(button: &Response, choices: impl FnOnce() -> Vec<Choice<T>>) -> Option<T> {
    let popup = Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let menu = |ui: &mut Ui| {
        let id = button.id.with("search");
        let mut wanted: String = ui.data(|data| data.get_temp(id)).filter(|_| !button.clicked()).unwrap_or_default();
        let is_entered = !button.clicked() && ui.input(|input| input.key_pressed(Key::Enter));
        named(
            ui.add(TextEdit::singleline(&mut wanted).hint_text("Search").desired_width(MENU_WIDTH)),
            "Search the menu",
        )
        .request_focus();
        ui.data_mut(|data| data.insert_temp(id, wanted.clone()));
        let (wanted, mut choices) = (wanted.trim().to_lowercase(), choices());
        let rank = |choice: &Choice<T>| {
            let texts = [&choice.text, &choice.detail].map(|text| text.to_lowercase());
            let tests = [
                texts.contains(&wanted),
                texts[0].starts_with(&wanted),
                texts[0].contains(&wanted),
                texts[1].contains(&wanted),
            ];
            tests.iter().position(|&passes| passes)
        };
        if !wanted.is_empty() {
            choices.retain(|choice| rank(choice).is_some());
            choices.sort_by_cached_key(rank);
        }
        let mut chosen = (is_entered && !choices.is_empty()).then_some(0);
        let list =
            ScrollArea::vertical().max_height(MENU_HEIGHT).min_scrolled_height(MENU_HEIGHT).auto_shrink([false, true]);
        list.show_rows(ui, ui.spacing().interact_size.y, choices.len(), |ui, rows| {
            for (index, Choice { text, detail, .. }) in rows.clone().zip(&choices[rows]) {
                let mut line = egui::text::LayoutJob::default();
                for part in [RichText::new(text), RichText::new(format!("   {detail}")).small().weak()] {
                    part.append_to(&mut line, ui.style(), egui::FontSelection::Default, Align::Center);
                }
                let line = Button::selectable(index == 0 && !wanted.is_empty(), line).right_text("").truncate();
                if named(ui.add(line.min_size([ui.available_width(), 0.0].into())), text).clicked() {
                    chosen = Some(index);
                }
            }
        });
        if choices.is_empty() {
            ui.weak("Nothing fits.");
        }
        chosen.map(|index| choices.swap_remove(index).value).inspect(|_| ui.close())
    };
    popup.width(MENU_WIDTH).show(menu)?.inner
}

fn menu_button(ui: &mut Ui, name: &str, text: RichText) -> Response {
    let button = Button::new(text).right_text("▾").truncate().min_size([ui.available_width(), 0.0].into());
    named(ui.add(button), name)
}

fn choice_of(bench: &Bench, object: ObjectId, value: Value) -> Choice<Value> {
    let (text, id) = (bench.title(object), bench.world.id(object));
    Choice { value, text: text.into(), detail: if text == id { String::new() } else { id.to_string() } }
}

/// A button that waits for a click on the map, and then reports what was clicked.
fn on_the_map(ui: &mut Ui, bench: &mut Bench, name: &str, object_with: Option<Option<Name>>) -> Option<Value> {
    // A popup would shut at the click, and take the control with it.
    if ui.layer_id().order == egui::Order::Foreground {
        return None;
    }
    let (control, picking) = (ui.id().with("pick"), &mut bench.focus.picking);
    let is_waiting = picking.as_ref().is_some_and(|picking| picking.control == control);
    let button = Button::selectable(is_waiting, RichText::new("◎").monospace().size(15.0));
    if named(ui.add(button), &format!("Pick {name} on the map")).on_hover_text("Pick on the map").clicked() {
        *picking =
            (!is_waiting).then(|| Picking { control, tab: bench.tab, label: name.into(), object_with, answer: None });
        bench.intents.push(Intent::Show(Tab::Map));
    }
    picking.take_if(|picking| picking.control == control && picking.answer.is_some())?.answer
}

/// `unset` is what the button says while there is no value.
pub(super) fn object(
    ui: &mut Ui,
    bench: &mut Bench,
    name: &str,
    field: &Field,
    value: &Value,
    unset: &str,
) -> Option<Value> {
    let (world, chosen) = (bench.world, value.as_str().and_then(|id| bench.world.find(id)));
    let fits = |&object: &ObjectId| field.with.as_ref().is_none_or(|with| world.has(object, with).unwrap_or(false));
    let row = |ui: &mut Ui| {
        let picked = on_the_map(ui, bench, name, Some(field.with.clone()));
        if let Some(object) = chosen.filter(|&object| world.exists(object))
            && sign(ui, "→", &format!("Go to {}", bench.title(object))).clicked()
        {
            bench.intents.push(Intent::Reveal(world.id(object).clone()));
        }
        let text = chosen.map_or(RichText::new(unset).weak(), |object| bench.title(object).into());
        let button = ui.with_layout(Layout::left_to_right(Align::Center), |ui| menu_button(ui, name, text)).inner;
        picked.or(search_menu(&button, || {
            let none = chosen.map(|_| Choice { value: Value::Nil, text: "none".into(), detail: String::new() });
            // Those on the map come before the tables of data, and the named before the nameless.
            let mut objects = Vec::from_iter(world.objects().filter(fits));
            objects.sort_by_key(|&object| (world.location(object).is_none(), world.own_name(object).is_empty()));
            let objects = objects.into_iter().map(|object| choice_of(bench, object, world.id(object).clone().into()));
            none.into_iter().chain(objects).collect()
        }))
    };
    ui.with_layout(Layout::right_to_left(Align::Center), row).inner
}

pub(super) fn cell(ui: &mut Ui, bench: &mut Bench, name: &str, value: &Value, unset: &str) -> Option<Value> {
    let world = bench.world;
    let row = |ui: &mut Ui| {
        let mut changed = on_the_map(ui, bench, name, None);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let mut text = RichText::new(unset).weak();
            if let Some(parts @ [_, _, Value::Text(layer)]) = value.as_items() {
                let layer = world.map().layer(world.map().layer_named(layer).ok()?);
                ui.spacing_mut().interact_size.x = 32.0;
                for (index, axis, size) in [(0, "x", layer.columns), (1, "y", layer.rows)] {
                    let (mut parts, mut number) = (parts.to_vec(), parts[index].as_int()?);
                    let digits =
                        DragValue::new(&mut number).speed(0.1).range(0..=size - 1).clamp_existing_to_range(false);
                    if named(ui.add(digits), &format!("{name} {axis}")).changed() {
                        parts[index] = number.into();
                        changed = Some(parts.into());
                    }
                }
                text = RichText::new(layer.name.as_str()).small();
            }
            let found = search_menu(&menu_button(ui, name, text), || {
                let plain =
                    |text: &str, detail: &str, value| Choice { value, text: text.into(), detail: detail.into() };
                let mut choices = Vec::from_iter((!value.is_nil()).then(|| plain("nowhere", "", Value::Nil)));
                let [x, y] = [0, 1].map(|axis| {
                    value
                        .as_items()
                        .and_then(|parts| parts[axis].as_int())
                        .map_or(bench.focus.cursor[axis], |at| at as i32)
                });
                for (layer, about) in world.map().layers().filter(|(_, layer)| layer.columns > 0) {
                    let place = gloaming_engine::Place { layer, x: x.min(about.columns - 1), y: y.min(about.rows - 1) };
                    choices.push(plain(&format!("{}, {}", place.x, place.y), &about.name, world.plain(&place.into())));
                }
                let where_it_stands =
                    |object| Some(choice_of(bench, object, world.plain(&world.location(object)?.into())));
                choices.into_iter().chain(world.objects().filter_map(where_it_stands)).collect()
            });
            found.or(changed)
        })
        .inner
    };
    ui.with_layout(Layout::right_to_left(Align::Center), row).inner
}

pub(super) fn patch(ui: &mut Ui, bench: &Bench, name: &str, patch: &str) -> Option<Value> {
    let text = if patch.is_empty() { RichText::new("none").weak() } else { patch.into() };
    search_menu(&menu_button(ui, name, text), || {
        let names = bench.art.into_iter().flat_map(|art| art.patch_names());
        let choices = names.map(|name| (name.as_str(), name.as_str())).chain([("none", "")]);
        choices.map(|(text, value)| Choice { value: value.into(), text: text.into(), detail: String::new() }).collect()
    })
}
