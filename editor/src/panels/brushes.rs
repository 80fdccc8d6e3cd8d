//! What the map's tools paint and place.

use std::collections::BTreeSet;

use egui::{Button, Color32, ScrollArea, TextEdit, Ui, vec2};
use gloaming_engine::{Name, Role, Value, World};

use crate::{
    Edit,
    bench::{Bench, Intent, Tool, brushes},
    colours::class_colour,
    controls::named,
    pictures::WHOLE,
    theme,
};

const ROW_HEIGHT: f32 = 28.0;

#[derive(Default)]
pub(super) struct BrushesPanel {
    typed: String,
}

/// Each flag that a Logic reads, and what it means.
fn declared_flags(world: &World) -> impl Iterator<Item = (&Name, &Name)> {
    world.registry().logics().flat_map(|(_, logic)| &logic.cell_flags)
}

/// The words that cells have, or have had, in a role, and those that Logics look for.
fn words(world: &World, role: Role) -> BTreeSet<Name> {
    let declared = declared_flags(world).filter(|_| role == Role::Flags).map(|(flag, _)| flag.clone());
    let values = world.map().kinds().iter().map(|cell| cell.entry(role.name()));
    let values = values.flat_map(|value| value.as_items().unwrap_or(std::slice::from_ref(value)));
    values.filter(|value| value.is_truthy()).map(|value| world.text_of(value).into()).chain(declared).collect()
}

impl BrushesPanel {
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
            for role in [Role::Terrain, Role::Objects, Role::Area, Role::Climate, Role::Flags, Role::Variant] {
                if named(ui.selectable_label(bench.focus.role == role, role.name()), &format!("Paint {}", role.name()))
                    .clicked()
                {
                    bench.focus.choose(role, bench.focus.classes[role as usize].clone());
                    self.typed.clear();
                }
            }
        });
        ui.separator();
        let (world, role) = (bench.world, bench.focus.role);
        let classes = if role.names_objects() {
            self.for_objects(ui, bench);
            let wanted = self.typed.trim().to_lowercase();
            let fits = |&object: &_| {
                [world.id(object), world.name(object)].iter().any(|text| text.to_lowercase().contains(&wanted))
            };
            Vec::from_iter(brushes(world, role).into_iter().filter(fits).map(|object| world.id(object).clone()))
        } else {
            let hint = if role == Role::Variant { "Type a number" } else { "Type a new word" };
            let edit = TextEdit::singleline(&mut self.typed).hint_text(hint).desired_width(ui.available_width());
            if named(ui.add(edit), "New brush").changed() {
                bench.focus.choose(role, self.typed.trim().into());
            }
            let mut words = words(world, role);
            words.extend(Some(bench.focus.class().clone()).filter(|class| !class.is_empty()));
            Vec::from_iter(words)
        };
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical().id_salt(role.name()).auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            classes.len(),
            |ui, rows| {
                classes[rows].iter().for_each(|class| brush(ui, bench, role, class));
            },
        );
    }

    fn for_objects(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let role = bench.focus.role;
        ui.horizontal(|ui| {
            let logic = bench.world.registry().logics().find(|(_, logic)| logic.brush == Some(role));
            if let Some((_, logic)) = logic.filter(|_| ui.button(format!("New {}", role.name())).clicked()) {
                bench.edit(Edit::Create {
                    stem: role.name().into(),
                    template: None,
                    logic: Some(logic.name.clone()),
                    at: Value::Nil,
                });
            }
            let search = TextEdit::singleline(&mut self.typed).hint_text("Search").desired_width(ui.available_width());
            named(ui.add(search), "Search brushes");
        });
        if role == Role::Objects && bench.game.is_none() {
            let mut scatters = matches!(bench.focus.tool, Tool::Brush | Tool::Rectangle | Tool::Fill);
            let tip = "Paints them with the brush, rectangle or fill, as tiles that need no entries.";
            if ui.checkbox(&mut scatters, "Scatter").on_hover_text(tip).changed() {
                bench.focus.tool = if scatters { Tool::Brush } else { Tool::Place };
            }
        }
    }
}

fn brush(ui: &mut Ui, bench: &mut Bench, role: Role, class: &Name) {
    let object = bench.world.find(class).filter(|_| role.names_objects());
    let text = object.filter(|_| role != Role::Objects).map_or(class.as_str(), |object| bench.title(object));
    let detail = if text.eq_ignore_ascii_case(class) { "" } else { class.as_str() };
    let gap = egui::Atom::custom(ui.id().with(class), vec2(ROW_HEIGHT - 4.0, 1.0));
    let button =
        Button::selectable(bench.focus.class() == class, (gap, text)).right_text(theme::aside(detail)).truncate();
    let button = named(ui.add(button.min_size(vec2(ui.available_width(), ROW_HEIGHT))), &format!("Brush {class}"));
    let swatch = egui::Rect::from_min_size(button.rect.min, vec2(ROW_HEIGHT, ROW_HEIGHT)).shrink(1.0);
    let [red, green, blue] = class_colour(bench.world, role, class);
    ui.painter().rect_filled(
        swatch,
        3,
        if role == Role::Objects { theme::VELLUM } else { Color32::from_rgb(red, green, blue) },
    );
    match object.and_then(|object| bench.icon(ui, object, role == Role::Terrain, ROW_HEIGHT)) {
        Some(icon) => _ = ui.painter().image(icon, swatch, WHOLE, Color32::WHITE),
        None => ui.painter().extend(
            object.filter(|_| role == Role::Objects).map(|object| super::map::token(bench.world, object, swatch)),
        ),
    }
    if button.clicked() {
        bench.focus.choose(role, class.clone());
    }
    if button.double_clicked() && object.is_some() {
        bench.intents.push(Intent::Select(vec![class.clone()]));
    }
    let meaning = declared_flags(bench.world).find(|(flag, _)| role == Role::Flags && *flag == class);
    let tip =
        meaning.map(|(_, doc)| doc.to_string()).or(object.map(|_| format!("{class}. Double-click to inspect it.")));
    tip.map(|tip| button.on_hover_text(tip));
}
