//! Every object, by its first Logic, with a search.

use std::collections::BTreeSet;

use egui::{Button, RichText, ScrollArea, TextEdit, Ui};
use gloaming_engine::{Name, ObjectId, Value, World};
use indexmap::IndexMap;

use super::{Memo, inspector::logic_choices};
use crate::{
    Edit,
    bench::{Bench, Intent},
    controls::{named, search_menu},
    theme,
};

/// With more than this, no one of them says what an object is.
const MANY_LOGICS: usize = 5;

#[derive(Default)]
pub(super) struct ObjectsPanel {
    wanted: String,
    open: BTreeSet<Name>,
    groups: Memo<(u64, String), IndexMap<Name, Vec<ObjectId>>>,
}

enum Line<'a> {
    Group(&'a Name, &'a [ObjectId], bool),
    Object(ObjectId),
}

/// An object is listed under the first of its Logics that none of the others needs.
fn group_of(world: &World, object: ObjectId) -> Name {
    let (logics, registry) = (world.logics_of(object), world.registry());
    let mut main =
        logics.iter().filter(|logic| logics.iter().all(|&other| !registry.logic(other).needs.contains(logic)));
    match main.next() {
        _ if world.is_template(object) => "templates".into(),
        _ if logics.len() > MANY_LOGICS => "with many Logics".into(),
        None => "with no Logic".into(),
        Some(&logic) => registry.logic(logic).name.clone(),
    }
}

fn groups(world: &World, wanted: &str) -> IndexMap<Name, Vec<ObjectId>> {
    let (wanted, mut groups) = (wanted.trim().to_lowercase(), IndexMap::<_, Vec<_>>::new());
    let fits = |&object: &ObjectId| {
        let logics = world.logics_of(object).iter().map(|&logic| world.registry().logic(logic).name.as_str());
        wanted.is_empty()
            || [world.id(object), world.name(object)]
                .into_iter()
                .chain(logics)
                .any(|text| text.to_lowercase().contains(&wanted))
    };
    for object in world.objects().chain(world.templates()).filter(fits) {
        groups.entry(group_of(world, object)).or_default().push(object);
    }
    groups.sort_keys();
    groups
}

impl ObjectsPanel {
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let world = bench.world;
        let search = ui.horizontal(|ui| {
            let new = ui.button("New…").on_hover_text("An object that stands nowhere, with one Logic to begin with");
            if let Some(logic) = search_menu(&new, || logic_choices(bench, &[])) {
                bench.edit(Edit::Create { stem: logic.clone(), template: None, logic: Some(logic), at: Value::Nil });
            }
            let search = TextEdit::singleline(&mut self.wanted).hint_text("Search").desired_width(ui.available_width());
            named(ui.add(search), "Search objects")
        });
        let groups = self.groups.get((bench.revisions[1], self.wanted.clone()), || groups(world, &self.wanted));
        if search.inner.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            let all = || groups.values().flatten().map(|&object| world.id(object));
            let best = all().find(|id| **id == self.wanted.trim()).or(all().next());
            bench.intents.extend(best.cloned().map(Intent::Reveal));
        }
        let mut lines = Vec::new();
        for (group, objects) in groups.iter() {
            let is_open = self.open.contains(group) || !self.wanted.trim().is_empty();
            lines.push(Line::Group(group, objects, is_open));
            lines.extend(objects.iter().filter(|_| is_open).map(|&object| Line::Object(object)));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add_space(4.0);
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ui.spacing().interact_size.y,
            lines.len(),
            |ui, rows| {
                let wide = egui::vec2(ui.available_width(), 0.0);
                for line in &lines[rows] {
                    match *line {
                        Line::Group(group, objects, is_open) => {
                            let text = RichText::new(format!("{} {group}", if is_open { "▾" } else { "▸" }))
                                .color(theme::GOLD);
                            let button = Button::selectable(false, text)
                                .right_text(RichText::new(objects.len().to_string()).small().weak());
                            let button = named(ui.add(button.truncate().min_size(wide)), &format!("Group {group}"));
                            if button.clicked() && ui.input(|input| input.modifiers.command || input.modifiers.shift) {
                                bench.intents.push(Intent::Select(
                                    objects.iter().map(|&object| world.id(object).clone()).collect(),
                                ));
                            } else if button.clicked() && !self.open.remove(group) {
                                self.open.insert(group.clone());
                            }
                        }
                        Line::Object(object) => {
                            let (id, name) = (world.id(object), world.own_name(object));
                            let text = if name.is_empty() || world.is_template(object) { id } else { name };
                            let button = Button::selectable(bench.focus.selection.contains(id), format!("    {text}"))
                                .right_text("");
                            if named(ui.add(button.truncate().min_size(wide)), &format!("Object {id}"))
                                .on_hover_text(id.as_str())
                                .clicked()
                            {
                                bench.click_on(ui, id, Intent::Reveal);
                            }
                        }
                    }
                }
            },
        );
    }
}
