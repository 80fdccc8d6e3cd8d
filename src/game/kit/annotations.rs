//! Reads the API's description out of the LuaLS annotations in `types/`, so that it is written once.

use include_dir::{Dir, include_dir};

pub(super) static TYPES: Dir = include_dir!("$CARGO_MANIFEST_DIR/types");

/// A parameter, a result or a class's field.
pub(super) struct Typed {
    pub name: String,
    pub kind: String,
    pub doc: String,
}

/// A run of annotations, and the function that follows it if one does.
#[derive(Default)]
pub(super) struct Item {
    pub function: Option<String>,
    pub class: Option<String>,
    pub doc: String,
    pub aliases: Vec<Typed>,
    pub fields: Vec<Typed>,
    pub parameters: Vec<Typed>,
    pub results: Vec<Typed>,
}

/// A type ends at the first space that is outside brackets, and does not follow a colon.
fn split_type(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = text.char_indices().find(|&(at, c)| {
        depth += i32::from("({[<".contains(c)) - i32::from(")}]>".contains(c));
        c == ' ' && depth == 0 && !text[..at].ends_with(':')
    });
    end.map_or((text, ""), |(at, _)| (&text[..at], text[at..].trim()))
}

fn named(text: &str) -> Typed {
    let (name, rest) = text.split_once(' ').unwrap_or((text, ""));
    let (kind, doc) = split_type(rest);
    Typed { name: name.into(), kind: kind.into(), doc: doc.into() }
}

/// The items of one of the files in `types/`.
pub(super) fn items(file: &str) -> Vec<Item> {
    let text = TYPES.get_file(file).and_then(|file| file.contents_utf8()).expect("it is built in");
    let item = |block: &str| {
        let mut item = Item::default();
        for line in block.lines() {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("---@class", class) => item.class = Some(class.into()),
                ("---@alias", rest) => item.aliases.push(named(rest)),
                ("---@field", rest) => item.fields.push(named(rest)),
                ("---@param", rest) => item.parameters.push(named(rest)),
                ("---@return", rest) => {
                    let (kind, rest) = split_type(rest);
                    let (name, doc) = rest.split_once(' ').unwrap_or((rest, ""));
                    item.results.push(Typed { name: name.into(), kind: kind.into(), doc: doc.into() });
                }
                ("function", rest) => item.function = rest.split('(').next().map(Into::into),
                _ if line.starts_with("---@") => {}
                _ => item.doc.extend(line.strip_prefix("---").map(|words| format!("{words} "))),
            }
        }
        item
    };
    text.replace("\r\n", "\n").split("\n\n").map(item).collect()
}
