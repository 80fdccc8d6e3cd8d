//! Plain values as RON.

use gloaming_engine::{Name, Value};

/// A line is broken up if it would be longer than this.
const LINE_WIDTH: usize = 118;
pub(super) const INDENT: usize = 4;

/// How a record is bracketed.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Struct,
    Map,
}

impl Form {
    /// For the value of this key.
    pub(super) fn under(key: &str) -> Self {
        if matches!(key, "logics" | "options") { Self::Map } else { Self::Struct }
    }

    pub(super) fn key(self, name: &Name) -> String {
        if self == Self::Map { quoted(name) } else { name.to_string() }
    }

    pub(super) fn can_hold(self, entries: &[(Name, Value)]) -> bool {
        let is_word = |name: &Name| {
            name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        self == Self::Map || entries.iter().all(|(name, _)| is_word(name))
    }
}

fn quoted(text: &str) -> String {
    // `ron` would escape each apostrophe, which prose is full of.
    let parts = text.split('\'').map(|part| part.escape_debug().to_string());
    format!("\"{}\"", Vec::from_iter(parts).join("'"))
}

/// A whole file.
pub fn print(value: &Value, form: Form) -> String {
    print_at(value, form, 0, LINE_WIDTH) + "\n"
}

/// `value`, starting `column` characters into a line that is indented by `indent`.
pub(super) fn print_at(value: &Value, form: Form, indent: usize, column: usize) -> String {
    let inner = indent + INDENT;
    let (items, [open, close]): (Vec<String>, _) = match value {
        Value::Record(entries) => {
            let form = if form.can_hold(entries) { form } else { Form::Map };
            let items = entries.iter().map(|(name, value)| print_entry(name, value, form, inner));
            (items.collect(), if form == Form::Map { ["{", "}"] } else { ["(", ")"] })
        }
        Value::List(items) => {
            let is_place =
                matches!(items[..], [Value::Int(_), Value::Int(_)] | [Value::Int(_), Value::Int(_), Value::Text(_)]);
            let items = items.iter().map(|item| print_at(item, Form::Struct, inner, inner));
            (items.collect(), if is_place { ["(", ")"] } else { ["[", "]"] })
        }
        Value::Nil => return "None".into(),
        Value::Text(text) => return quoted(text),
        scalar => return ron::to_string(scalar).expect("only plain values are written"),
    };
    let padding = if open == "{" && !items.is_empty() { " " } else { "" };
    let line = format!("{open}{padding}{}{padding}{close}", items.join(", "));
    if items.is_empty() || (column + line.len() < LINE_WIDTH && !line.contains('\n')) {
        return line;
    }
    let lines: String = items.iter().map(|item| format!("{:inner$}{item},\n", "")).collect();
    format!("{open}\n{lines}{:indent$}{close}", "")
}

pub(super) fn print_entry(name: &Name, value: &Value, form: Form, indent: usize) -> String {
    let key = form.key(name);
    format!("{key}: {}", print_at(value, Form::under(name), indent, indent + key.len() + 2))
}
