//! The top of the inspector: what the objects are, and what is wrong with them.

use egui::{Align, Layout, RichText, Ui, vec2};
use gloaming_engine::{Spot, Value};

use super::Selected;
use crate::{
    Edit, SourceEdit,
    bench::{Bench, Intent},
    controls::{Choice, named, plain_row, search_menu, sign, text_on_enter},
    pictures::WHOLE,
    theme,
};

pub(super) fn heading(ui: &mut Ui, bench: &mut Bench, selected: &Selected) {
    let first = selected.objects[0];
    ui.horizontal(|ui| {
        if let Some(icon) = bench.icon(ui, first, false, 30.0) {
            let space = ui.allocate_space(vec2(30.0, 30.0)).1;
            ui.painter().rect_filled(space, 3, theme::VELLUM);
            ui.painter().image(icon, space.shrink(1.0), WHOLE, egui::Color32::WHITE);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Delete").clicked() {
                bench.intents.push(Intent::Delete(selected.ids.clone()));
            }
            if ui.button("Copy").on_hover_text("Makes another, on the same cell").clicked() {
                bench.edit(Edit::Copy { objects: selected.ids.clone(), by: [0, 0], layer: None });
            }
            let title = match selected.objects.len() {
                1 => bench.title(first).into(),
                count => format!("{count} objects"),
            };
            let title =
                RichText::new(title).heading().color(if bench.game.is_some() { theme::LIVE } else { theme::VELLUM });
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(title).truncate()));
        });
    });
}

/// Each of the first object's problems, with a button to take out the value at fault.
pub(super) fn problems(ui: &mut Ui, bench: &mut Bench, selected: &Selected) {
    let Some(project) = bench.source() else { return };
    for (index, problem) in project.draft().problems().iter().enumerate() {
        let Spot::Entry(id, path) = &problem.spot else { continue };
        if *id == selected.ids[0] {
            ui.label(RichText::new(format!("⚠ {}", problem.error.cause())).color(theme::ALARM));
            let is_own = problem.mod_name == project.edited().manifest.name;
            if let Some(key) = path.last().filter(|_| is_own)
                && ui.push_id(index, |ui| ui.button(format!("Take out `{key}`"))).inner.clicked()
            {
                bench.edit(SourceEdit::Key { objects: vec![id.clone()], path: path.clone(), value: None });
            }
        }
    }
}

pub(super) fn rows(ui: &mut Ui, bench: &mut Bench, selected: &Selected) {
    let (world, first, source) = (bench.world, selected.objects[0], bench.source());
    let key = |name: &str, value| SourceEdit::Key { objects: selected.ids.clone(), path: vec![name.into()], value };
    if let [id] = &selected.ids[..] {
        plain_row(ui, "id", "What files and scripts call it. Renaming it mends what points at it.", |ui| {
            if !source.is_some_and(|project| project.is_own(first)) {
                ui.label(RichText::new(id.as_str()).monospace().weak());
            } else if let Some(to) = text_on_enter(ui, "id", id) {
                bench.edit(SourceEdit::Rename { from: id.clone(), to: to.trim().into() });
            }
        });
    }
    plain_row(ui, "template", "The object whose Logics and values it starts from.", |ui| {
        let template = world.template(first).map(|template| world.id(template));
        let is_mixed = selected.objects.iter().any(|&other| world.template(other) != world.template(first));
        let template = template.filter(|_| !is_mixed);
        let button = egui::Button::new(template.map_or(if is_mixed { "≠ several" } else { "none" }, |id| id.as_str()))
            .right_text("▾");
        let chosen = search_menu(&named(ui.add_enabled(source.is_some(), button), "template"), || {
            let others = world.templates().filter(|template| !selected.objects.contains(template));
            let choice = |id: &str, value| Choice { value, text: id.into(), detail: String::new() };
            others
                .map(|other| choice(world.id(other), Some(Value::from(world.id(other).clone()))))
                .chain(source.filter(|project| project.is_own(first)).map(|_| choice("none", None)))
                .collect()
        });
        chosen.into_iter().for_each(|template| bench.edit(key("template", template)));
        if let Some(template) = template.filter(|template| sign(ui, "→", &format!("Go to {template}")).clicked()) {
            bench.intents.push(Intent::Reveal(template.clone()));
        }
    });
    if source.is_some() && (world.location(first).is_none() || world.is_template(first)) {
        plain_row(ui, "is a template", "A template takes no part in the game. Others are placed from it.", |ui| {
            let mut is_template = world.is_template(first);
            if named(ui.checkbox(&mut is_template, ""), "is a template").changed() {
                bench.edit(key("abstract", Some(is_template.into())));
            }
        });
    }
}
