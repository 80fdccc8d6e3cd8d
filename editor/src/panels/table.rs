//! The rows of any query. A value that was read from a field is edited where it stands.

use std::rc::{Rc, Weak};

use egui::{Align, Button, Layout, Popup, PopupCloseBehavior, RichText, ScrollArea, Ui};
use egui_extras::{Column, TableBuilder};
use gloaming_engine::{Field, FieldAt, Kind, Name, Registry, Result, Table, Value, World};

use super::{Memo, inspector::logic_choices};
use crate::{
    bench::{Bench, Intent},
    controls::{Change, Note, Rows, control, named, search_menu, text_on_enter},
    theme,
};

pub(super) struct TablePanel {
    sql: String,
    table: Memo<(u64, String), Result<Table>>,
    /// The revision on show. It waits while a value is being changed, or the row might move from under the pointer.
    revision: u64,
    /// The rows' objects, whose handles another world would give to others.
    ids: Vec<Option<Name>>,
    /// The Logics that the query was read with.
    registry: Weak<Registry>,
}

impl Default for TablePanel {
    fn default() -> Self {
        Self {
            sql: "SELECT * FROM object".into(),
            table: Memo::default(),
            revision: 0,
            ids: Vec::new(),
            registry: Weak::new(),
        }
    }
}

/// The field as the object's own Logic declares it.
fn declared<'a>(world: &'a World, at: &FieldAt) -> Option<&'a Field> {
    let mut logics = world.logics_of(at.object).iter().map(|&logic| world.registry().logic(logic));
    let own = logics.find_map(|logic| Some(&logic.declared[logic.fields.values().position(|&slot| slot == at.slot)?]));
    at.inner.iter().try_fold(own.unwrap_or(world.registry().field(at.slot)), |field, name| field.inner(name).ok())
}

impl TablePanel {
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let world = bench.world;
        ui.horizontal(|ui| {
            if let Some(logic) = search_menu(&ui.button("Of a Logic…"), || logic_choices(bench, &[])) {
                self.sql = format!("SELECT * FROM {logic}");
            }
            self.sql = text_on_enter(ui, "Query", &self.sql).unwrap_or(std::mem::take(&mut self.sql));
        });
        let is_busy =
            ui.ctx().text_edit_focused() || ui.input(|input| input.pointer.any_down()) || Popup::is_any_open(ui.ctx());
        let still_stand = |table: &Table| {
            table
                .rows
                .iter()
                .zip(&self.ids)
                .all(|(row, id)| row.0.is_some() && row.0 == id.as_ref().and_then(|id| world.find(id)))
        };
        let is_busy = is_busy && std::ptr::eq(self.registry.as_ptr(), &**world.registry());
        self.registry = Rc::downgrade(world.registry());
        if !(is_busy && self.table.0.as_ref().is_some_and(|(_, table)| table.as_ref().is_ok_and(still_stand))) {
            self.revision = bench.revisions[0];
        }
        let table = self.table.get((self.revision, self.sql.clone()), || {
            let mut table = world.table(&self.sql)?;
            self.ids = table.rows.iter().map(|(object, _)| object.map(|object| world.id(object).clone())).collect();
            table.rows.iter_mut().for_each(|(_, row)| *row = world.plain(row));
            Ok(table)
        });
        let table = match table {
            Ok(table) => &*table,
            Err(error) => return drop(ui.colored_label(theme::ALARM, error.cause())),
        };
        ui.horizontal(|ui| {
            ui.label(theme::aside(format!("{} rows", table.rows.len())));
            if ui.add_enabled(self.ids.iter().any(Option::is_some), Button::new("Select them all")).clicked() {
                bench.intents.push(Intent::Select(self.ids.iter().flatten().cloned().collect()));
            }
        });
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| rows(ui, bench, &self.sql, table, &self.ids));
    }
}

fn rows(ui: &mut Ui, bench: &mut Bench, sql: &str, table: &Table, ids: &[Option<Name>]) {
    let (world, height) = (bench.world, ui.spacing().interact_size.y + 2.0);
    let mut builder =
        TableBuilder::new(ui).id_salt(sql).striped(true).cell_layout(Layout::left_to_right(Align::Center));
    for (index, name) in table.columns().enumerate() {
        let field = table.rows.first().and_then(|_| declared(world, &table.field_at(world, 0, index)?));
        let width: f32 = match field {
            Some(Field { kind: Kind::Bool | Kind::Int | Kind::Number, ui: None, .. }) => 62.0,
            Some(Field { kind: Kind::Cell | Kind::Object, .. }) => 190.0,
            _ => 140.0,
        };
        builder = builder.column(Column::initial(width.max(8.0 * name.len() as f32)).resizable(true).clip(true));
    }
    let headed = builder.header(height, |mut header| {
        table
            .columns()
            .for_each(|name| _ = header.col(|ui| _ = ui.label(theme::bold(name.as_str()).color(theme::GOLD))));
    });
    headed.body(|body| {
        body.rows(height, table.rows.len(), |mut row| {
            let (index, id) = (row.index(), &ids[row.index()]);
            row.set_selected(id.as_ref().is_some_and(|id| bench.focus.selection.contains(id)));
            for (column, name) in table.columns().enumerate() {
                row.col(|ui| match (table.field_at(world, index, column), id) {
                    (Some(at), Some(id)) => {
                        _ = ui.push_id((id, name), |ui| cell(ui, bench, &format!("{id} {name}"), &at))
                    }
                    (_, id) => {
                        let text = world.text_of(table.rows[index].1.entry(name));
                        match id.as_ref().filter(|id| **id == text) {
                            Some(id) if ui.link(&text).clicked() => bench.click_on(ui, id, Intent::Reveal),
                            Some(_) => {}
                            None => _ = ui.weak(text),
                        }
                    }
                });
            }
        });
    });
}

fn cell(ui: &mut Ui, bench: &mut Bench, name: &str, at: &FieldAt) {
    let world = bench.world;
    let Some(value) = world.value(at.object, at.slot).and_then(|value| value.get_in(&at.inner)) else { return };
    let (value, flag) =
        (world.plain(value), Field::parse(&gloaming_engine::record! { "kind" => "bool" }).expect("it is a field"));
    let field = declared(world, at).unwrap_or(&flag);
    let is_large = matches!(field.kind, Kind::Flags(_) | Kind::List(_) | Kind::Record(_) | Kind::Direction)
        || field.ui.as_deref() == Some("multiline")
        || value.as_str().is_some_and(|text| text.contains('\n'));
    let change = if is_large {
        let summary =
            Button::new(RichText::new(summary(world, &value))).truncate().min_size([ui.available_width(), 0.0].into());
        let popup = Popup::from_toggle_button_response(&named(ui.add(summary), name));
        let shown = popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).width(380.0).show(|ui| {
            let label = name.rsplit(' ').next().unwrap_or(name);
            Rows { bench, note: &|_| Note::default(), shows_hidden: true }.field(ui, label, name, field, &value)
        });
        shown.and_then(|shown| shown.inner)
    } else {
        let mut field = field.clone();
        field.ui.get_or_insert("line".into());
        control(ui, bench, name, &field, &value).map(|value| Change::Set(Vec::new(), value))
    };
    if let Some(Change::Set(inner, value)) = change {
        let whole = Change::Set([&at.inner[..], &inner].concat(), value);
        bench.edit(whole.of(vec![world.id(at.object).clone()], world.registry().slot_name(at.slot).into()));
    }
}

fn summary(world: &World, value: &Value) -> String {
    let parts = match value {
        Value::List(items) => Vec::from_iter(items.iter().map(|item| summary(world, item))),
        Value::Record(entries) => Vec::from_iter(entries.iter().filter_map(|(name, entry)| match entry {
            Value::Bool(is_on) => is_on.then(|| name.to_string()),
            other => Some(summary(world, other)),
        })),
        other => return world.text_of(other).replace('\n', " "),
    };
    parts.join(", ")
}
