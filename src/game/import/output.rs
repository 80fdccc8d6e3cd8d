//! The files of the mod being made, written as a person would write them.

use std::{io, path::Path};

use gloaming_editor::format::{Form, print};
use gloaming_engine::Value;
use indexmap::IndexMap;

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
        self.objects.entry(file).or_default().push((id, without_nils(&spec)));
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let objects = self.objects.iter().map(|(file, objects)| {
            let by_id = Value::record(objects.iter().map(|(id, spec)| (id.as_str(), spec.clone())));
            (format!("objects/{file}.ron"), print(&by_id, Form::Map).into_bytes())
        });
        for (path, contents) in self.files.iter().cloned().chain(objects) {
            let path = folder.join(path);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
            std::fs::write(path, contents)?;
        }
        Ok(())
    }
}

fn without_nils(value: &Value) -> Value {
    let Value::Record(entries) = value else { return value.clone() };
    let given = entries.iter().filter(|(_, entry)| !entry.is_nil());
    Value::record(given.map(|(name, entry)| (name.clone(), without_nils(entry))))
}
