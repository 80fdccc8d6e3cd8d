//! Writes the definitions by which lua-language-server completes and checks a mod's Lua.

use std::{fmt::Write, path::PathBuf};

use gloaming_engine::{Error, Field, Findings, Kind, Names, Origin, Registry, Result, fail};

use super::{Bench, annotations::TYPES};
use crate::bundle::write_file;

/// Hidden, so that it is neither loaded nor packed.
pub(super) const FOLDER: &str = ".types";
/// The one of `types/` that lets anything pass. What is declared takes its place.
const LOOSE: &str = "undeclared.lua";

/// Writes them, and the server's settings unless the mod has some. Returns where they are.
pub(super) fn install(bench: &Bench) -> Result<PathBuf> {
    let Some(root) = bench.subject.folder.as_ref().filter(|folder| folder.is_dir()) else {
        fail!("`{}` is not a folder of your own; copy or unpack it first", bench.subject.manifest.name)
    };
    let folder = root.join(FOLDER);
    // A stranger's mod could hold a link there, to have files written wherever it leads.
    if folder.is_symlink() || folder.join("lib").is_symlink() {
        return Err(Error::new("this must be a plain folder, and not a link").at(Origin::file(folder.display())));
    }
    let mut files = Names::default();
    for file in TYPES.files().filter(|file| file.path().extension() == Some("lua".as_ref())) {
        files.insert(file.path().to_string_lossy().into(), file.contents().to_vec());
    }
    let registry = Registry::load_leniently(&bench.mods, &mut Findings::default())?;
    files.shift_remove(LOOSE);
    files.insert("declared.lua".into(), declared(&registry, &bench.subject.manifest.name).into_bytes());
    for each in bench.mods.in_reach_of(&bench.subject).into_iter().skip(1).rev() {
        for (name, file) in each.files.of_kind("lib", "lua") {
            // Named outright, so that one folder holds them all whatever their own folders were.
            let name = name.replace('/', ".");
            files.insert(format!("lib/{name}.lua").into(), library(&name, &file.text()?).into_bytes());
        }
    }
    for (path, contents) in files.iter().map(|(path, contents)| (folder.join(path.as_str()), contents)) {
        if !path.is_file() || std::fs::read(&path).ok().as_ref() != Some(contents) {
            write_file(&path, contents)?;
        }
    }
    if root.join(".luarc.json").symlink_metadata().is_err() {
        write_file(&root.join(".luarc.json"), include_str!("template/luarc.json"))?;
    }
    Ok(folder)
}

/// The table that it returns becomes a class, since LuaLS finds misspelt members of no other kind.
fn library(name: &str, source: &str) -> String {
    let returned = source.trim_end().rsplit_once("\nreturn ").map_or("", |(_, variable)| variable);
    let made = format!("\nlocal {returned} = {{");
    let source = source.replacen(&made, &format!("\n---@class lib.{name}{made}"), 1);
    // Here `Logic` means one of this mod's, and there it meant any.
    let loosened = |line: &str| if line.starts_with("---@") { line.replace(" Logic", " any") } else { line.into() };
    let source = String::from_iter(source.split_inclusive('\n').map(loosened));
    format!("---@meta {name}\n---@diagnostic disable\n{source}")
}

/// Keeps them true, if the mod has them.
pub(super) fn refresh(bench: &Bench) -> Result<()> {
    let has_them = bench.subject.folder.as_ref().is_some_and(|root| root.join(FOLDER).is_dir());
    if has_them { install(bench).map(drop) } else { Ok(()) }
}

/// Classes in the making. Those of records come to light while another is being written.
#[derive(Default)]
struct Classes(Vec<String>);

/// Text that can neither end a comment nor start an annotation.
fn comment(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

impl Classes {
    fn add(&mut self, head: &str, doc: &str, members: impl IntoIterator<Item = String>) {
        let doc = if doc.is_empty() { String::new() } else { format!("--- {}\n", comment(doc).replace('@', "")) };
        self.0.push(
            members
                .into_iter()
                .fold(format!("{doc}---@class {head}\n"), |class, member| class + "---@field " + &member + "\n"),
        );
    }

    fn members<'a>(
        &mut self,
        owner: &str,
        fields: impl IntoIterator<Item = (&'a gloaming_engine::Name, &'a Field)>,
    ) -> Vec<String> {
        let member = |(name, field): (_, &Field)| {
            let may_be_nil = if matches!(field.kind, Kind::Object | Kind::Cell) { "?" } else { "" };
            let doc = comment(field.doc.as_deref().unwrap_or_default());
            // Without `public`, a field named `private` or the like would be read as a scope.
            format!("public {name}{may_be_nil} {} # {doc}", self.type_of(&format!("{owner}.{name}"), field))
        };
        fields.into_iter().map(member).collect()
    }

    fn type_of(&mut self, path: &str, field: &Field) -> String {
        let members = match &field.kind {
            Kind::Bool => return "boolean".into(),
            Kind::Int => return "integer".into(),
            Kind::Number => return "number".into(),
            Kind::Text | Kind::Colour => return "string".into(),
            Kind::Direction => return "Direction".into(),
            Kind::Cell => return "Place|Coordinates".into(),
            Kind::Object => return "Object".into(),
            Kind::Any | Kind::Semantic => return "any".into(),
            Kind::Choice(choices) => {
                return Vec::from_iter(choices.iter().map(|choice| format!("{choice:?}"))).join("|");
            }
            Kind::List(item) => return format!("({})[]", self.type_of(path, item)),
            Kind::Flags(flags) => flags.iter().map(|flag| format!("[{flag:?}] boolean")).collect(),
            Kind::Record(fields) => self.members(path, fields),
        };
        self.add(path, "", members);
        path.into()
    }
}

fn declared(registry: &Registry, mod_name: &str) -> String {
    let mut classes = Classes::default();
    let semantics = registry.semantics().filter_map(|name| Some((name, registry.semantic(name)?)));
    let semantics = semantics.filter(|(_, slot)| !gloaming_engine::SlotRef::UNIVERSAL.contains(slot));
    let mut of_objects = classes.members("semantic", semantics.map(|(name, slot)| (name, registry.field(slot))));
    let mut own = String::from("AnyLogic");
    for (_, logic) in registry.logics() {
        let class = format!("logic.{}", logic.name);
        let members = classes.members(&class, &logic.declared);
        classes.add(&format!("{class}: AnyLogic"), &logic.doc, members);
        of_objects.push(format!("public {}? {class} # {}", logic.name, comment(&logic.doc)));
        if logic.mods.iter().any(|other| other == mod_name) {
            _ = write!(own, ", {class}");
        }
    }
    classes.add("Object", "", of_objects);
    classes.add(&format!("Logic: {own}"), "A handler's `self`, which has the fields of any of this mod's Logics.", []);

    let mut handlers = Vec::new();
    for message in registry.messages() {
        let class = format!("message.{}", message.name);
        let members = classes.members(&class, &message.fields);
        classes.add(&format!("{class}: AnyMessage"), &message.doc, members);
        handlers.push(format!("public {}? fun(self: Logic, msg: {class}) # {}", message.name, comment(&message.doc)));
    }
    classes.add("Handlers", "", handlers);
    let mut orders = Vec::new();
    for (verb, order) in Names::from_iter(registry.orders().map(|(verb, order)| (verb.clone(), order))) {
        if gloaming_engine::check_name(&verb).is_ok() {
            let class = format!("order.{verb}");
            let members = classes.members(&class, &order.message.fields);
            classes.add(&format!("{class}: AnyMessage"), &order.label, members);
            let sides = ["check?", "run"].map(|side| format!("{side} fun(self: Logic, order: {class})"));
            classes.add(&format!("{class}.declaration: OrderOptions"), "", sides);
            orders.push(format!("public {verb}? {class}.declaration"));
        }
    }
    classes.add("Orders", "", orders);
    format!(
        "---@meta _\n-- Made by `gloaming types`, and made again by `check` and `test`.\n\n{}",
        classes.0.join("\n")
    )
}
