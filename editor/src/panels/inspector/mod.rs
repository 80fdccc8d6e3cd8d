//! The selected objects' Logics and fields.

mod identity;
mod notes;
mod traffic;

use egui::{Align, Layout, ScrollArea, Ui, collapsing_header::CollapsingState};
use gloaming_engine::{Field, LogicId, Name, ObjectId, SlotRef, Value};

use super::Memo;
use crate::{
    Edit, SourceEdit,
    bench::{Bench, Intent},
    controls::{Change, Choice, Rows, label_of, search_menu, sign},
    theme,
};

#[derive(Default)]
pub(super) struct Inspector {
    shows_hidden: bool,
    referrers: Memo<(u64, ObjectId), Vec<(ObjectId, SlotRef)>>,
}

/// The objects on show. Values are the first one's.
struct Selected {
    objects: Vec<ObjectId>,
    ids: Vec<Name>,
    /// The keys in the first one's entry that lead to a value to scroll to.
    sought: Option<Vec<Name>>,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let (world, objects) = (bench.world, bench.selected());
        let Some(&first) = objects.first() else {
            ui.label(theme::aside(
                "Select something on the map or under Objects. Hold Shift, or drag a box, to select several.",
            ));
            return;
        };
        let ids = Vec::from_iter(objects.iter().map(|&object| world.id(object).clone()));
        let selected = Selected { objects, ids, sought: bench.focus.sought.take() };
        identity::heading(ui, bench, &selected);
        ui.separator();
        traffic::heard(ui, bench, first);
        // Each selection has widgets of its own, so that nothing typed for one can land in another.
        ScrollArea::vertical().id_salt(&selected.ids).auto_shrink(false).show(ui, |ui| {
            ui.push_id(&selected.ids, |ui| {
                identity::problems(ui, bench, &selected);
                identity::rows(ui, bench, &selected);
                for slot in SlotRef::UNIVERSAL {
                    let name = world.registry().slot_name(slot);
                    ui.push_id(&name, |ui| self.field(ui, bench, &selected, &name, world.registry().field(slot), slot));
                }
                let is_shared =
                    |logic: &&LogicId| selected.objects.iter().all(|&object| world.logics_of(object).contains(logic));
                let logics = Vec::from_iter(world.logics_of(first).iter().filter(is_shared).copied());
                for (position, &logic) in logics.iter().enumerate() {
                    self.logic(
                        ui,
                        bench,
                        &selected,
                        logic,
                        [position.checked_sub(1).map(|_| logic), logics.get(position + 1).copied()],
                    );
                }
                ui.add_space(6.0);
                ui.horizontal(|ui| {
                    add_logic(ui, bench, &selected, &logics);
                    ui.checkbox(&mut self.shows_hidden, theme::aside("Show hidden fields"));
                });
                if let [object] = selected.objects[..] {
                    let referrers =
                        self.referrers.get((bench.revisions[1], object), || traffic::referrers(world, object));
                    traffic::show(ui, bench, object, referrers);
                }
            });
        });
    }

    /// `raised` is the Logic that goes up a place if this one is moved up, and if it is moved down.
    fn logic(&self, ui: &mut Ui, bench: &mut Bench, selected: &Selected, id: LogicId, raised: [Option<LogicId>; 2]) {
        let (world, objects) = (bench.world, || selected.ids.clone());
        let logic = world.registry().logic(id);
        ui.add_space(6.0);
        let mut state = CollapsingState::load_with_default_open(ui.ctx(), egui::Id::new(("logic", &logic.name)), true);
        state.set_open(state.is_open() || selected.sought.is_some());
        egui::Frame::NONE.fill(theme::PLATE).corner_radius(3).inner_margin(2).show(ui, |ui| {
            ui.horizontal(|ui| {
                state.show_toggle_button(ui, egui::collapsing_header::paint_default_icon);
                ui.label(theme::bold(logic.name.as_str()).color(theme::GOLD)).on_hover_text(logic.origin.to_string());
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    if sign(ui, "×", &format!("Remove {}", logic.name)).clicked() {
                        bench.edit(Edit::RemoveLogic { objects: objects(), logic: logic.name.clone() });
                    }
                    for (raised, arrow, verb) in [(raised[1], "↓", "Lower"), (raised[0], "↑", "Raise")] {
                        let button = ui.add_enabled_ui(raised.is_some() && bench.game.is_none(), |ui| {
                            sign(ui, arrow, &format!("{verb} {}", logic.name))
                        });
                        if let Some(raised) = raised.filter(|_| button.inner.clicked()) {
                            bench.edit(SourceEdit::RaiseLogic {
                                objects: objects(),
                                logic: world.registry().logic(raised).name.clone(),
                            });
                        }
                    }
                    if logic.origin.file.ends_with(".lua")
                        && sign(ui, "✎", &format!("Open {}.lua", logic.name)).clicked()
                    {
                        bench.intents.push(Intent::ShowSource(logic.origin.clone()));
                    }
                });
            });
        });
        state.show_body_unindented(ui, |ui| {
            if !logic.doc.is_empty() {
                ui.label(theme::aside(logic.doc.as_str()).size(14.5));
            }
            let values = world.fields(selected.objects[0], id);
            ui.push_id(&logic.name, |ui| {
                Rows::in_groups(ui, &logic.declared, &values, self.shows_hidden, &mut |ui, name, field| {
                    self.field(ui, bench, selected, name, field, logic.fields[name]);
                });
            });
        });
    }

    fn field(&self, ui: &mut Ui, bench: &mut Bench, selected: &Selected, name: &str, field: &Field, slot: SlotRef) {
        let (world, source, label) = (bench.world, bench.source(), label_of(name, field));
        let value = world.plain(world.value(selected.objects[0], slot).unwrap_or(&Value::Nil));
        let note = |inner: &[Name]| notes::note(world, source, selected, slot, inner);
        let change =
            Rows { bench, note: &note, shows_hidden: self.shows_hidden }.field(ui, &label, &label, field, &value);
        if let Some(change) = change {
            bench.edit(change.of(selected.ids.clone(), world.registry().slot_name(slot).into()));
        }
    }
}

impl Change {
    pub fn of(self, objects: Vec<Name>, field: Name) -> Edit {
        match self {
            Self::Set(inner, value) => Edit::Set { objects, field, inner, value },
            Self::Revert(inner) => SourceEdit::Revert { objects, field, inner }.into(),
        }
    }
}

/// Every Logic but `held`, for a menu.
pub(super) fn logic_choices(bench: &Bench, held: &[LogicId]) -> Vec<Choice<Name>> {
    let others = bench.world.registry().logics().filter(|(id, _)| !held.contains(id));
    let choice = |(_, logic): (_, &gloaming_engine::Logic)| Choice {
        value: logic.name.clone(),
        text: logic.name.to_string(),
        detail: logic.doc.to_string(),
    };
    let mut choices = Vec::from_iter(others.map(choice));
    choices.sort_by(|a, b| a.text.cmp(&b.text));
    choices
}

fn add_logic(ui: &mut Ui, bench: &mut Bench, selected: &Selected, held: &[LogicId]) {
    if let Some(logic) = search_menu(&ui.button("Add a Logic…"), || logic_choices(bench, held)) {
        bench.edit(Edit::AddLogic { objects: selected.ids.clone(), logic });
    }
}
