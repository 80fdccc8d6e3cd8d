//! `gloaming report`.

use clap::Args;
use gloaming_engine::{
    Catalog, Credit, Draft, Error, Mod, ModSet, Name, Names, Registry, Result, Sources, Value, record,
};

use crate::headless::{say, table};

#[derive(Args)]
pub struct ReportArgs {
    /// A name from `gloaming list`, a folder or a pack
    scenario: String,
    /// Loads a mod too; may be repeated
    #[arg(long = "mod", value_name = "MOD")]
    mods: Vec<String>,
    /// Lists every field of this object, defaults too [default: the fields that mods other than the core set]
    #[arg(long, value_name = "ID")]
    object: Option<String>,
    /// Prints it all as one JSON object
    #[arg(long)]
    json: bool,
}

/// Each Logic, patch and file that more than one mod has, with those mods in load order.
fn replaced(mods: &ModSet, registry: &Registry) -> Result<Vec<Value>> {
    let mut holders = Names::<Vec<Name>>::default();
    for (_, logic) in registry.logics() {
        holders.insert(format!("Logic {}", logic.name).into(), logic.mods.clone());
    }
    for Mod { manifest, files, .. } in mods.iter() {
        let is_shared =
            |path: &&str| ["screens/", "art/", "maps/", "colours"].iter().any(|folder| path.starts_with(folder));
        let mut names = Vec::from_iter(files.iter().map(|(path, _)| path).filter(is_shared).map(Name::from));
        for (_, file) in files.of_kind("patches", "ron") {
            let patches: Names<serde::de::IgnoredAny> = file.ron()?;
            names.extend(patches.keys().map(|name| Name::from(format!("patch {name}"))));
        }
        names.extend(manifest.options.keys().map(|option| Name::from(format!("option {option}"))));
        names.into_iter().for_each(|name| holders.entry(name).or_default().push(manifest.name.clone()));
    }
    let row = |(what, mut mods): (Name, Vec<Name>)| {
        let last = mods.pop().filter(|_| !mods.is_empty())?;
        Some(record! { "what" => what, "mod" => last, "overrules" => Value::list(mods.into_iter().rev()) })
    };
    Ok(holders.into_iter().filter_map(row).collect())
}

pub(super) fn run(catalog: &Catalog, args: &ReportArgs) -> Result<()> {
    let mods = catalog.resolve(&args.scenario, &args.mods)?;
    let (sources, errors) = Sources::of(&mods);
    errors.into_iter().next().map_or(Ok(()), Err)?;
    let draft = Draft::new(Registry::load(&mods)?.into(), sources);
    draft.refuse_problems()?;
    let order = Vec::from_iter(mods.iter().map(|Mod { manifest, folder, .. }| {
        let listed = |all: &[_]| Value::list(all.iter().map(ToString::to_string));
        let from = folder.as_ref().map_or("built in".into(), |folder| folder.display().to_string());
        record! { "mod" => manifest.name.clone(), "version" => manifest.version.to_string(), "depends" => listed(&manifest.depends), "optional" => listed(&manifest.optional), "from" => from }
    }));
    let credits = match &args.object {
        Some(id) => draft.credits(draft.named(id)?),
        None => {
            // What a template gives is listed once, on the template.
            let is_told = |credit: &Credit| {
                credit.template.is_none() && credit.mod_name.as_ref().is_some_and(|name| !mods.is_base(name))
            };
            draft.templates().chain(draft.objects()).flat_map(|object| draft.credits(object)).filter(is_told).collect()
        }
    };
    let fields: Vec<Value> = serde_json::to_value(credits).and_then(serde_json::from_value).map_err(Error::new)?;
    let parts = [
        ("order", "Load order", order),
        ("replaced", "Replaced", replaced(&mods, draft.registry())?),
        ("fields", "Fields", fields),
    ];
    if args.json {
        return say(draft.text_of(&Value::record(parts.map(|(key, _, rows)| (key, rows.into())))));
    }
    let cell = |(name, value): &(Name, Value)| {
        let text = match value.as_items() {
            Some(items) if name != "value" => Vec::from_iter(items.iter().map(|item| draft.text_of(item))).join(", "),
            _ if value.is_nil() && name == "mod" => "(default)".into(),
            _ if name == "value" => format!("{:.40}", draft.text_of(value).replace('\n', " ")),
            _ => draft.text_of(value),
        };
        (name.clone(), text.into())
    };
    let in_words = |rows: Vec<Value>| {
        Vec::from_iter(rows.iter().map(|row| Value::record(row.as_entries().unwrap_or_default().iter().map(cell))))
    };
    say(parts.map(|(_, title, rows)| format!("{title}\n\n{}", table(&draft, &in_words(rows)))).join("\n\n"))
}
