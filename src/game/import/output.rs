//! The files of the mod being made, written as a person would write them.

use std::{io, path::Path};

use gloaming_engine::Value;
use indexmap::IndexMap;

/// A line of RON is broken up if it would be longer than this.
const LINE_WIDTH: usize = 118;

#[derive(Default)]
pub struct Output {
    files: Vec<(String, Vec<u8>)>,
    objects: IndexMap<&'static str, Vec<(String, Value)>>,
}

impl Output {
    pub fn file(&mut self, path: &str, contents: impl Into<Vec<u8>>) {
        self.files.push((path.into(), contents.into()));
    }

    /// Adds an object to `objects/FILE.ron`. Entries that are nil are left out.
    pub fn object(&mut self, file: &'static str, id: String, spec: Value) {
        self.objects.entry(file).or_default().push((id, spec));
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let objects = self.objects.iter().map(|(file, objects)| {
            let by_id = Value::record(objects.iter().map(|(id, spec)| (id.as_str(), spec.clone())));
            (format!("objects/{file}.ron"), (ron(&by_id, Form::Map, 0, 0) + "\n").into_bytes())
        });
        for (path, contents) in self.files.iter().cloned().chain(objects) {
            let path = folder.join(path);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
            std::fs::write(path, contents)?;
        }
        Ok(())
    }
}

/// How a record or list is bracketed.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    Map,
    Tuple,
}

/// `value` as RON, starting `column` characters into a line that is indented by `indent`.
pub fn ron(value: &Value, form: Form, indent: usize, column: usize) -> String {
    let inner = indent + 4;
    let (items, open, close): (Vec<String>, _, _) = match value {
        Value::Record(entries) => {
            let entry = |(name, value): &(gloaming_engine::Name, Value)| {
                let key =
                    if form == Form::Map { ron(&name.clone().into(), Form::Plain, 0, 0) } else { name.to_string() };
                let form = match name.as_str() {
                    "logics" => Form::Map,
                    "at" | "centre" => Form::Tuple,
                    _ => Form::Plain,
                };
                format!("{key}: {}", ron(value, form, inner, inner + key.len() + 2))
            };
            let (open, close) = if form == Form::Map { ("{", "}") } else { ("(", ")") };
            (entries.iter().filter(|(_, value)| !value.is_nil()).map(entry).collect(), open, close)
        }
        Value::List(items) => {
            let (open, close) = if form == Form::Tuple { ("(", ")") } else { ("[", "]") };
            (items.iter().map(|item| ron(item, Form::Plain, inner, inner)).collect(), open, close)
        }
        Value::Text(text) => return ron::to_string(text.as_str()).expect("text is RON"),
        scalar => return serde_json::to_string(scalar).expect("the importer makes plain values"),
    };
    let padding = if form == Form::Map { " " } else { "" };
    let line = format!("{open}{padding}{}{padding}{close}", items.join(", "));
    if indent > 0 && column + line.len() <= LINE_WIDTH && !line.contains('\n') {
        return line;
    }
    let lines: String = items.iter().map(|item| format!("{:inner$}{item},\n", "")).collect();
    format!("{open}\n{lines}{:indent$}{close}", "")
}
