//! `gloaming new`.

use std::path::Path;

use gloaming_engine::{Catalog, Error, Origin, Result};

use super::{Subject, definitions};
use crate::{bundle::write_file, headless::say};

const FILES: [(&str, &str); 3] = [
    ("logics/tollgate.lua", include_str!("template/logics/tollgate.lua")),
    ("objects/tollgates.ron", include_str!("template/objects/tollgates.ron")),
    ("tests/toll_is_taken.lua", include_str!("template/tests/toll_is_taken.lua")),
];

pub(super) fn new(catalog: &Catalog, folder: &Path) -> Result<()> {
    let refuse = |cause: String| Err(Error::new(cause).at(Origin::file(folder.display())));
    let is_shown = |entry: std::fs::DirEntry| entry.file_name() != ".git";
    if folder.exists() && folder.read_dir().ok().is_none_or(|entries| entries.flatten().any(is_shown)) {
        return refuse("there is something there already; name a new or empty folder".into());
    }
    let whole = std::path::absolute(folder).map_err(Error::new)?;
    let title = whole.file_name().unwrap_or_default().to_string_lossy();
    let words = title.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let name = Vec::from_iter(words).join("-").to_lowercase();
    if name.is_empty() || catalog.base_only().named(&name).is_some() || name == super::BLANK {
        return refuse(format!("a mod cannot be named {name:?}; name the folder something else"));
    }
    let [name, title] = [name.as_str(), &title].map(|text| ron::to_string(text).expect("text is RON"));
    let manifest = format!(
        "(\n    name: {name},\n    version: \"0.1.0\",\n    title: {title},\n    summary: \"Strongholds take a toll of those who enter.\",\n    depends: [],\n)\n"
    );
    let ignored = format!("/{}/\n*.zip\n", definitions::FOLDER);
    for (path, text) in FILES.into_iter().chain([("mod.ron", manifest.as_str()), (".gitignore", &ignored)]) {
        write_file(&folder.join(path), text)?;
    }
    let shown = folder.display().to_string();
    definitions::install(&Subject::named(&shown).sound_bench(catalog)?)?;
    let shown = if shown.contains(' ') { format!("\"{shown}\"") } else { shown };
    say(format_args!(
        "Made the mod {name}. Start with logics/tollgate.lua, and then:\n\n  gloaming check {shown}\n  gloaming test {shown}\n  gloaming play first-light --mod {shown}\n  gloaming pack {shown}"
    ))
}
