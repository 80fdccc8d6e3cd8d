//! The reference, in Markdown, from the API's annotations and the mods' declarations.

use std::fmt::Write;

use gloaming_engine::{Field, Kind, Known, Logic, MessageSpec, Mod, Name, Registry};

use super::annotations::{Item, Typed, items};

const API: [(&str, &str); 7] = [
    ("Declaring", "logic.lua"),
    ("The world", "world.lua"),
    ("The game", "game.lua"),
    ("Handles", "objects.lua"),
    ("Beyond Lua 5.4", "luau.lua"),
    ("The library `sight`", "sight.lua"),
    ("The library `blows`", "blows.lua"),
];

/// All of it, or only what `of` declares.
pub(super) fn markdown(registry: &Registry, of: Option<&Mod>) -> String {
    let mut page = Page::default();
    let is_wanted = |mod_name: &Name| of.is_none_or(|of| of.manifest.name == *mod_name);
    match of {
        Some(of) => page.line(&format!("# {}\n\n{}", of.manifest.title(), of.manifest.summary)),
        None => {
            page.line("# Reference\n\n`gloaming reference` writes this page from `types/` and the core's declarations. [lua.md](lua.md) explains how they fit together.");
            page.line(
                "[The Lua API](#the-lua-api) · [Semantics](#semantics) · [Messages](#messages) · [Logics](#logics)",
            );
            page.line("## The Lua API\n\nA name or type with `?` may be nil, or left out.");
            API.iter().for_each(|(title, file)| page.api(title, &items(file)));
        }
    }
    let logics = Vec::from_iter(registry.logics().map(|(_, logic)| logic));
    let mut semantics = Vec::new();
    for (name, slot) in registry.semantics().filter_map(|name| Some((name, registry.semantic(name)?))) {
        let binders = Vec::from_iter(logics.iter().filter(|logic| logic.fields.values().any(|other| *other == slot)));
        if of.is_none() || (!binders.is_empty() && binders.iter().all(|logic| is_wanted(&logic.mods[0]))) {
            let field = registry.field(slot);
            let bound = if gloaming_engine::SlotRef::UNIVERSAL.contains(&slot) {
                "Every object".into()
            } else {
                links(binders.into_iter().copied())
            };
            semantics.push([code(name), type_of(field), bound, field.doc.clone().unwrap_or_default().into()]);
        }
    }
    page.section("## Semantics", ["Semantic", "Type", "Bound by", "Means"], semantics);
    let message = |message: &MessageSpec| {
        let hearers =
            logics.iter().copied().filter(|logic| logic.hears(registry).any(|other| other.name == message.name));
        [
            code(&message.name),
            message.doc.to_string(),
            field_list(&message.fields),
            links(hearers.filter(|logic| is_wanted(&logic.mod_name))),
        ]
    };
    let messages = registry.messages().filter(|message| is_wanted(&message.mod_name));
    page.section(
        "## Messages",
        ["Message", "Is sent", "Fields", "Heard by"],
        messages.map(|each| message(each)).collect(),
    );
    let mut logics = Vec::from_iter(logics.into_iter().filter(|logic| logic.mods.iter().any(is_wanted)));
    logics.sort_by_key(|logic| &logic.name);
    if !logics.is_empty() {
        page.line(&format!("## Logics\n\n{}", links(logics.iter().copied())));
    }
    logics.into_iter().for_each(|logic| page.logic(logic, registry));
    page.0
}

fn code(text: &str) -> String {
    format!("`{text}`")
}

fn joined(parts: impl IntoIterator<Item = String>, between: &str) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(between)
}

fn links<'a>(logics: impl Iterator<Item = &'a Logic>) -> String {
    joined(logics.map(|logic| format!("[{0}](#{0})", logic.name)), ", ")
}

fn type_of(field: &Field) -> String {
    let names = |names: &[Name]| joined(names.iter().map(|name| code(name)), ", ");
    let kind = match &field.kind {
        Kind::Choice(choices) => format!("one of {}", names(choices)),
        Kind::Flags(flags) => format!("flags {}", names(flags)),
        Kind::List(item) => format!("list of {}", type_of(item)),
        Kind::Record(fields) => format!("record of {}", names(&Vec::from_iter(fields.keys().cloned()))),
        simple => format!("{simple:?}").to_lowercase(),
    };
    match (field.min, field.max, &field.with) {
        (Some(min), Some(max), _) => format!("{kind}, {min} to {max}"),
        (Some(min), ..) => format!("{kind}, from {min}"),
        (_, Some(max), _) => format!("{kind}, up to {max}"),
        (.., Some(with)) => format!("{kind} with `{with}`"),
        _ => kind,
    }
}

fn field_list<'a>(fields: impl IntoIterator<Item = (&'a Name, &'a Field)>) -> String {
    let each = |(name, field): (&Name, &Field)| {
        joined([format!("`{name}` ({})", type_of(field)), field.doc.clone().unwrap_or_default().into()], " ")
    };
    joined(fields.into_iter().map(each), "<br>")
}

/// A row for the field, and one for each field of a record.
fn field_rows(path: String, field: &Field, rows: &mut Vec<[String; 4]>) {
    let default = if field.default.is_nil() {
        String::new()
    } else {
        code(&serde_json::to_string(&field.default).unwrap_or_default())
    };
    let known = match field.known {
        Known::Owner => "",
        Known::Seen => "Known when seen.",
        Known::Never => "Never known.",
    };
    let semantic = field.semantic.as_ref().map(|name| format!("The semantic `{name}`.")).unwrap_or_default();
    rows.push([
        code(&path),
        type_of(field),
        default,
        joined([field.doc.clone().unwrap_or_default().into(), semantic, known.into()], " "),
    ]);
    if let Kind::Record(fields) = &field.kind {
        fields.iter().for_each(|(name, inner)| field_rows(format!("{path}.{name}"), inner, rows));
    }
}

#[derive(Default)]
struct Page(String);

impl Page {
    fn line(&mut self, text: &str) {
        if !text.trim().is_empty() {
            _ = write!(self.0, "{}\n\n", text.trim());
        }
    }

    /// Nothing at all, if there are no rows.
    fn section<const N: usize>(&mut self, title: &str, headings: [&str; N], rows: Vec<[String; N]>) {
        if !rows.is_empty() {
            let line = |cells: [String; N]| {
                format!("| {} |", cells.map(|cell| cell.trim().replace('|', "\\|").replace('\n', " ")).join(" | "))
            };
            let lines = [line(headings.map(String::from)), format!("|{}", "---|".repeat(N))]
                .into_iter()
                .chain(rows.into_iter().map(line));
            self.line(title);
            self.line(&joined(lines, "\n"));
        }
    }

    fn api(&mut self, title: &str, items: &[Item]) {
        self.line(&format!("### {title}"));
        let call = |item: &Item| {
            let parameters = joined(item.parameters.iter().map(|each| format!("{}: {}", each.name, each.kind)), ", ");
            let results = item
                .results
                .iter()
                .filter(|each| each.kind != "nil")
                .map(|each| joined([each.name.clone(), code(&each.kind)], " "));
            let notes = item.parameters.iter().chain(&item.results).filter(|each| !each.doc.is_empty());
            let notes = notes.map(|each| format!("`{}`: {}", each.name.trim_end_matches('?'), each.doc));
            let does = joined([item.doc.trim().into()].into_iter().chain(notes), " ");
            Some([format!("`{}({parameters})`", item.function.as_ref()?), joined(results, ", "), does])
        };
        self.section("", ["Call", "Gives", "Does"], items.iter().filter_map(call).collect());
        let rows = |all: &[Typed]| {
            Vec::from_iter(all.iter().map(|each| [code(&each.name), code(&each.kind), each.doc.clone()]))
        };
        self.section("", ["Type", "Is", "Means"], items.iter().flat_map(|item| rows(&item.aliases)).collect());
        for (class, item) in items.iter().filter_map(|item| Some((item.class.as_ref()?, item))) {
            self.section(&format!("**`{class}`** {}", item.doc), ["Member", "Type", "Means"], rows(&item.fields));
        }
    }

    fn logic(&mut self, logic: &Logic, registry: &Registry) {
        self.line(&format!("### {}\n\n{}", logic.name, logic.doc));
        let fact = |label: &str, what: String| if what.is_empty() { what } else { format!("{label} {what}.") };
        let facts = [
            fact("A mechanic for the option", logic.mechanic.as_deref().map(code).unwrap_or_default()),
            fact("Needs", links(logic.needs.iter().map(|&needed| registry.logic(needed)))),
            fact("Hears", joined(logic.hears(registry).map(|message| code(&message.name)), ", ")),
            fact("Reads the cell flags", joined(logic.cell_flags.keys().map(|flag| code(flag)), ", ")),
        ];
        self.line(&joined(facts, " "));
        let mut rows = Vec::new();
        logic.declared.iter().for_each(|(name, field)| field_rows(name.to_string(), field, &mut rows));
        self.section("", ["Field", "Type", "Default", "Means"], rows);
        let orders = logic.orders.iter().map(|(verb, order)| {
            [
                code(verb),
                order.label.to_string(),
                order.key.clone().unwrap_or_default().into(),
                field_list(order.message.fields.iter().skip(2)),
            ]
        });
        self.section("", ["Order", "Label", "Key", "Arguments"], orders.collect());
    }
}
