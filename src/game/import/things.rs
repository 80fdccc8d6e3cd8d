//! Critters, finds and items.

use gloaming_engine::{Error, Result, Value, record};

use super::{
    Output, Source,
    cast::{ALOOF, if_true},
    table::Row,
};

/// The patch of each thing that shows in the landscape, and how many of it are drawn.
const FIGURES: [(&str, &str, i64); 5] = [
    ("ob_wolves", "wolf", 4),
    ("ob_dragons", "dragon", 2),
    ("ob_icetrolls", "troll", 4),
    ("ob_skulkrin", "goblin", 4),
    ("ob_wildhorses", "horse", 4),
];
/// The patch that shows each other thing once it is found.
const PICTURES: [(&str, &str); 10] = [
    ("ob_shelter", "shelter"),
    ("ob_guidance", "guidance"),
    ("ob_shadowsofdeath", "shadows"),
    ("ob_watersoflife", "waters"),
    ("ob_handofdark", "hand"),
    ("ob_cupofdreams", "cup"),
    ("ob_wolfslayer", "sword"),
    ("ob_dragonslayer", "sword"),
    ("ob_icecrown", "crown"),
    ("ob_moonring", "ring"),
];
/// The items that only lords with a certain flag can take.
const GUARDED: [(&str, &str); 2] = [("ob_icecrown", "ICECROWN"), ("ob_moonring", "MOONRING")];

/// A kind of thing is a template, which the map places. One of a kind is an object itself.
pub fn convert(source: &Source, output: &mut Output) -> Result<()> {
    for row in source.table("objects") {
        if !row.flag("UNIQUE")? {
            output.object("things", row.id()?, thing(source, row, record! { "abstract" => true })?);
        }
    }
    Ok(())
}

/// Takes each unique thing off the map's layer, and gives its place to the object instead.
pub fn place_unique(source: &Source, layer: &mut [Option<&Row>], output: &mut Output) -> Result<()> {
    for row in source.table("objects") {
        if !row.flag("UNIQUE")? {
            continue;
        }
        let mut cells =
            layer.iter_mut().zip(0u32..).filter(|(cell, _)| cell.is_some_and(|other| std::ptr::eq(other, row)));
        let at = cells.next().map(|(cell, index)| {
            *cell = None;
            vec![index % source.map.width, index / source.map.width]
        });
        if cells.next().is_some() {
            return Err(row.fault("Flags", Error::new("it is UNIQUE, but the map has it more than once")));
        }
        output.object("things", row.id()?, thing(source, row, record! { "at" => at })?);
    }
    Ok(())
}

fn thing(source: &Source, row: &Row, spec: Value) -> Result<Value> {
    let (id, name) = (row.id()?, row.text("Name")?);
    let is_item = row.flag("PICKUP")? || row.flag("UNIQUE")?;
    let is_seen = row.flag("SEE")?;
    let figure = FIGURES.iter().find(|(other, ..)| *other == id && is_seen);
    let find = record! {
        "text" => source.prose(row, "Description", &[("obj:name", name)])?,
        "vanishes" => if_true(row.flag("REMOVE")? && !is_item),
        "look" => figure.map(|figure| figure.1).or(PICTURES.iter().find(|(other, _)| *other == id).map(|(_, look)| *look)),
        "figures" => figure.map(|figure| figure.2),
    };
    let level = |variable, standard| {
        source.number(variable).map(|level| ("energising", record! { "level" => level.as_int().unwrap_or(standard) }))
    };
    let effect = match id.as_str() {
        _ if row.flag("FIGHT")? => Some(("critter", record! {})),
        _ if is_item => Some(("item", item(source, row)?)),
        "ob_wildhorses" => Some(("mounts", record! {})),
        "ob_shelter" => Some(("refreshing", record! { "amount" => source.number("OBJECT_ENERGY_SHELTER")? })),
        "ob_guidance" => Some(("guidance", guidance(source)?)),
        "ob_shadowsofdeath" => Some(level("OBJECT_ENERGY_SHADOWSOFDEATH", 0)?),
        "ob_watersoflife" => Some(level("OBJECT_ENERGY_WATERSOFLIFE", 120)?),
        "ob_handofdark" => Some(("timeshift", record! { "to" => "night" })),
        "ob_cupofdreams" => Some(("timeshift", record! { "to" => "dawn" })),
        _ => None,
    };
    let talisman = (id == "ob_moonring").then(|| ("talisman", record! {}));
    Ok(spec
        .with("name", name)
        .with("logics", Value::record([("find", find)].into_iter().chain(effect).chain(talisman))))
}

fn item(source: &Source, row: &Row) -> Result<Value> {
    let (id, mut bearers) = (row.id()?, Vec::new());
    if let Some((_, flag)) = GUARDED.iter().find(|(other, _)| *other == id) {
        for lord in source.table("characters") {
            bearers.extend(lord.flag(flag)?.then(|| lord.id()).transpose()?);
        }
    }
    let slaying = source.referred(row, "Use Description")?.into_iter().next();
    Ok(record! {
        "unique" => if_true(!row.flag("DROP")?),
        "bearers" => Some(bearers).filter(|bearers| !bearers.is_empty()),
        "slays" => source.reference(row, "Kills")?,
        "slaying" => slaying.map(|text| source.prose(text, "Text", &[("obj:name", "{foe}"), ("char:obj:text", "{item}")])).transpose()?,
    })
}

fn guidance(source: &Source) -> Result<Value> {
    let sayings = source.listed("SEEK_MESSAGES")?.into_iter().map(|row| source.prose(row, "Text", &[]));
    let first_lords = source.listed("CHARACTER_DEFAULT")?.into_iter().map(Row::id).collect::<Result<Vec<_>>>()?;
    let mut lords = source.table("characters").iter().map(Row::id).collect::<Result<Vec<_>>>()?;
    lords.retain(|id| !first_lords.contains(id) && !ALOOF.contains(&id.as_str()));
    Ok(record! { "sayings" => sayings.collect::<Result<Vec<_>>>()?, "lords" => lords })
}
