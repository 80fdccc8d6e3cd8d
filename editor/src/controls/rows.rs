//! A field as labelled rows: one for a single value, and more for a record or a list.

use egui::{Align, Layout, RichText, Ui, vec2};
use gloaming_engine::{Field, Kind, Name, Names, Value};

use super::{control, named, pickers, scalars, sign};
use crate::{bench::Bench, edit::with_in, theme};

/// The room at the end of a row for its button.
const MARGIN: f32 = 24.0;

/// Each has the keys that lead to the value through records.
pub(crate) enum Change {
    Set(Vec<Name>, Value),
    Revert(Vec<Name>),
}

/// What is known about a value, besides what it is.
#[derive(Default)]
pub(crate) struct Note {
    pub is_inherited: bool,
    pub can_revert: bool,
    /// The selected objects disagree, and the first one's is shown.
    pub is_mixed: bool,
    pub semantic: Option<Name>,
    /// Where it comes from.
    pub origin: String,
    /// Shown under the row.
    pub remark: Option<RichText>,
    pub is_sought: bool,
}

pub(crate) fn label_of(name: &str, field: &Field) -> String {
    field.label.as_ref().map_or_else(|| name.replace('_', " "), ToString::to_string)
}

pub(crate) struct Rows<'a, 'b> {
    pub bench: &'a mut Bench<'b>,
    /// Asked about each part of the field, by the keys that lead to it.
    pub note: &'a dyn Fn(&[Name]) -> Note,
    pub shows_hidden: bool,
}

/// What a row says of itself.
struct Heading<'a> {
    label: &'a str,
    /// The label, after those of the records and lists around it.
    name: &'a str,
    doc: Option<&'a str>,
    note: Note,
}

impl Rows<'_, '_> {
    /// Shows `fields` in their groups, leaving out those that are hidden or whose `show_if` does not hold.
    pub fn in_groups(
        ui: &mut Ui,
        fields: &Names<Field>,
        values: &Value,
        shows_hidden: bool,
        row: &mut dyn FnMut(&mut Ui, &Name, &Field),
    ) {
        let mut groups: indexmap::IndexMap<Option<&Name>, Vec<_>> = [(None, Vec::new())].into();
        for (name, field) in fields {
            let holds = field.show_if.as_ref().is_none_or(|other| values.get(other).is_none_or(is_on));
            if shows_hidden || (holds && !field.hidden) {
                groups.entry(field.group.as_ref()).or_default().push((name, field));
            }
        }
        for (group, fields) in groups {
            let mut rows =
                |ui: &mut Ui| fields.iter().for_each(|(name, field)| _ = ui.push_id(name, |ui| row(ui, name, field)));
            match group {
                None => rows(ui),
                Some(group) => {
                    let header = egui::CollapsingHeader::new(theme::aside(group.as_str()).color(theme::GOLD));
                    header.id_salt(group).default_open(true).show_unindented(ui, rows);
                }
            }
        }
    }

    /// `name` is what assistive tools call it.
    pub fn field(&mut self, ui: &mut Ui, label: &str, name: &str, field: &Field, value: &Value) -> Option<Change> {
        self.part(ui, label, name, field, value, &[], &mut |_| {})
    }

    /// `end` adds buttons to the end of its first row.
    #[expect(clippy::too_many_arguments, reason = "it recurses with each of them changed")]
    fn part(
        &mut self,
        ui: &mut Ui,
        label: &str,
        name: &str,
        field: &Field,
        value: &Value,
        inner: &[Name],
        end: &mut dyn FnMut(&mut Ui),
    ) -> Option<Change> {
        let (note, mut change) = ((self.note)(inner), None);
        let (heading, below) = (Heading { label, name, doc: field.doc.as_deref(), note }, |key: &Name| {
            [inner, std::slice::from_ref(key)].concat()
        });
        let pressed = row(ui, &heading, end, |ui| {
            change = match &field.kind {
                Kind::Record(_) => None,
                Kind::Flags(flags) => {
                    let flag = |ui: &mut Ui, flag: &Name| {
                        let is_on = scalars::check_box(ui, &format!("{name} {flag}"), flag, value.entry(flag))?;
                        Some(Change::Set(below(flag), is_on))
                    };
                    ui.horizontal_wrapped(|ui| flags.iter().filter_map(|each| flag(ui, each)).last()).inner
                }
                Kind::List(item) => self.new_item(ui, name, item).map(|new| {
                    Change::Set(
                        inner.into(),
                        Value::list(value.as_items().unwrap_or_default().iter().cloned().chain([new])),
                    )
                }),
                _ => control(ui, self.bench, name, field, value).map(|value| Change::Set(inner.into(), value)),
            };
        });
        match &field.kind {
            Kind::Record(fields) => {
                _ = ui.indent("record", |ui| {
                    Rows::in_groups(ui, fields, value, self.shows_hidden, &mut |ui, key, field| {
                        let label = label_of(key, field);
                        let changed = self.part(
                            ui,
                            &label,
                            &format!("{name} {label}"),
                            field,
                            value.entry(key),
                            &below(key),
                            &mut |_| {},
                        );
                        change = change.take().or(changed);
                    });
                })
            }
            Kind::List(item) if let Some(items @ [_, ..]) = value.as_items() => {
                let changed =
                    ui.indent("list", |ui| self.items(ui, name, item, items, heading.note.is_inherited)).inner;
                change = change.or(changed.map(|items| Change::Set(inner.into(), items.into())));
            }
            _ => {}
        }
        change.or(pressed.map(|pressed| match pressed {
            Pressed::Revert => Change::Revert(inner.into()),
            Pressed::MakeAlike => Change::Set(inner.into(), value.clone()),
        }))
    }

    /// A list holds no nil, so an object or a cell is chosen before it is added.
    fn new_item(&mut self, ui: &mut Ui, name: &str, item: &Field) -> Option<Value> {
        let name = format!("Add to {name}");
        match item.kind {
            Kind::Object => pickers::object(ui, self.bench, &name, item, &Value::Nil, "add…"),
            Kind::Cell => pickers::cell(ui, self.bench, &name, &Value::Nil, "add…"),
            _ => {
                let world = self.bench.world;
                named(ui.button("+ add"), &name)
                    .clicked()
                    .then(|| world.initial(item).ok())
                    .flatten()
                    .map(|new| world.plain(&new))
            }
        }
    }

    /// A list is inherited or not as a whole.
    fn items(
        &mut self,
        ui: &mut Ui,
        name: &str,
        item: &Field,
        items: &[Value],
        is_inherited: bool,
    ) -> Option<Vec<Value>> {
        let note = |_: &[Name]| Note { is_inherited, ..Note::default() };
        let (mut rows, mut changed) =
            (Rows { bench: self.bench, note: &note, shows_hidden: self.shows_hidden }, items.to_vec());
        for (index, value) in items.iter().enumerate() {
            let (label, name) = ((index + 1).to_string(), format!("{name} {}", index + 1));
            let mut buttons = |ui: &mut Ui| {
                if sign(ui, "×", &format!("Remove {name}")).clicked() {
                    changed.remove(index);
                }
                if index > 0 && sign(ui, "↑", &format!("Raise {name}")).clicked() {
                    changed.swap(index - 1, index);
                }
            };
            let change = ui.push_id(index, |ui| rows.part(ui, &label, &name, item, value, &[], &mut buttons)).inner;
            if let Some(Change::Set(inner, new)) = change {
                changed[index] = with_in(value.clone(), &inner, Some(new));
            }
        }
        changed.retain(|item| !item.is_nil());
        (changed != items).then_some(changed)
    }
}

/// For `show_if`: flags count as on if any of them is.
fn is_on(value: &Value) -> bool {
    match value {
        Value::Record(flags) => flags.iter().any(|(_, flag)| is_on(flag)),
        other => other.is_truthy(),
    }
}

/// A row for something that is not a field.
pub(crate) fn plain_row(ui: &mut Ui, label: &str, doc: &str, control: impl FnOnce(&mut Ui)) {
    let heading = Heading { label, name: label, doc: Some(doc).filter(|doc| !doc.is_empty()), note: Note::default() };
    ui.push_id(label, |ui| row(ui, &heading, &mut |_| {}, control));
}

/// One of a row's own buttons.
enum Pressed {
    Revert,
    MakeAlike,
}

fn row(ui: &mut Ui, heading: &Heading, end: &mut dyn FnMut(&mut Ui), control: impl FnOnce(&mut Ui)) -> Option<Pressed> {
    let (Heading { label, name, note, .. }, height) = (heading, ui.spacing().interact_size.y);
    let (mut pressed, is_item) = (None, label.parse::<usize>().is_ok());
    // Measured from the panel's edges, so that the controls of inner rows line up with the rest.
    let panel = ui.clip_rect().intersect(ui.max_rect().expand2(vec2(48.0, 0.0)));
    let label_width =
        if is_item { 18.0 } else { (panel.left() + (panel.width() * 0.34).min(170.0) - ui.cursor().left()).max(50.0) };
    let line = ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(label_width, height), Layout::left_to_right(Align::Center), |ui| {
            ui.set_width(label_width);
            ui.spacing_mut().item_spacing.x = 3.0;
            let tip = format!("Their {name} differs. Click to give them all the first one's.");
            if note.is_mixed && named(ui.link("≠"), &tip).on_hover_text(&tip).clicked() {
                pressed = Some(Pressed::MakeAlike);
            }
            show_label(ui, heading);
        });
        let width = (ui.available_width() - MARGIN * if is_item { 2.4 } else { 1.2 }).max(60.0);
        ui.allocate_ui_with_layout(vec2(width, height), Layout::left_to_right(Align::Center), |ui| {
            ui.set_width(width);
            if note.is_inherited {
                ui.visuals_mut().override_text_color = Some(theme::FADED);
            }
            control(ui);
        });
        ui.allocate_ui_with_layout(vec2(ui.available_width(), height), Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if note.can_revert && sign(ui, "↺", &format!("Revert {name}")).clicked() {
                pressed = Some(Pressed::Revert);
            }
            end(ui);
        });
    });
    if let Some(remark) = &note.remark {
        ui.add(egui::Label::new(remark.clone().small()).wrap());
    }
    if note.is_sought {
        line.response.scroll_to_me(Some(Align::Center));
    }
    pressed
}

fn show_label(ui: &mut Ui, Heading { label, doc, note, .. }: &Heading) {
    if let Some(semantic) = &note.semantic {
        let meaning = format!("Bound to the semantic `{semantic}`");
        let response = ui.label(RichText::new("◆").small().color(theme::SEMANTIC)).on_hover_text(&meaning);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, &meaning));
    }
    let mut text = egui::text::LayoutJob::default();
    let colour = if note.is_inherited { theme::FADED } else { theme::VELLUM };
    let other_name = note.semantic.as_ref().filter(|semantic| semantic.replace('_', " ") != *label);
    let suffix = other_name.map(|semantic| RichText::new(format!(" {semantic}")).small().color(theme::SEMANTIC));
    for part in [RichText::new(*label).color(colour)].into_iter().chain(suffix) {
        part.append_to(&mut text, ui.style(), egui::FontSelection::Default, Align::Center);
    }
    let response = ui.add(egui::Label::new(text).truncate().show_tooltip_when_elided(false));
    let description =
        Vec::from_iter(doc.iter().copied().chain([note.origin.as_str()]).filter(|line| !line.is_empty())).join("\n");
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_description(description.as_str()));
    response.on_hover_ui(|ui| {
        ui.label(theme::bold(*label));
        doc.map(|doc| ui.label(doc));
        (!note.origin.is_empty()).then(|| ui.label(theme::aside(&note.origin)));
    });
}
