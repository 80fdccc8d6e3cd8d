//! Races, lords, strongholds, regiments and their roads.

use gloaming_engine::{Direction, Result, Value, record};

use super::{Output, Source, table::Row};

const ENEMY: &str = "ra_doomdark";
/// The characters who never take part in the war.
pub const ALOOF: [&str; 2] = ["ch_doomdark", "ch_midwinter"];
/// The tables have no column for it.
const SOLDIERS_ENERGY: i64 = 88;

const UNITS: [(&str, &str); 2] = [("UT_WARRIORS", "warriors"), ("UT_RIDERS", "riders")];
const ORDERS: [(&str, &str); 6] = [
    ("None", "none"),
    ("Hold", "hold"),
    ("Wander", "wander"),
    ("Goto", "goto"),
    ("Follow", "follow"),
    ("Route", "route"),
];

/// A field that is false unless it says otherwise is left out.
pub fn if_true(flag: bool) -> Option<bool> {
    flag.then_some(true)
}

fn unless_zero(number: i64) -> Option<i64> {
    (number != 0).then_some(number)
}

pub fn convert(source: &Source, output: &mut Output) -> Result<()> {
    let placed = |row: &Row, logic: &str, fields: Value| {
        source.place(row).map(|at| record! { "template" => logic, "at" => at, "logics" => record! { logic => fields } })
    };
    for row in source.table("raceinfo") {
        output.object("races", row.id()?, race(source, row)?);
    }
    for row in source.table("characters") {
        let compass =
            Direction::COMPASS.map(|direction| (format!("DR_{}", direction.word().to_uppercase()), direction.name()));
        let spec = record! {
            "template" => "lord",
            "name" => row.text("Short Name")?,
            "at" => source.place(row)?,
            "facing" => row.word("Looking", &compass.each_ref().map(|(symbol, name)| (symbol.as_str(), *name)))?,
            "logics" => record! { "lord" => lord(source, row)? },
        };
        output.object("lords", row.id()?, spec);
    }
    for row in source.table("strongholds") {
        output.object("strongholds", row.id()?, placed(row, "stronghold", stronghold(source, row)?)?);
    }
    for row in source.table("regiments") {
        output.object("regiments", row.id()?, placed(row, "regiment", regiment(source, row)?)?);
    }
    for row in source.table("routenodes") {
        output.object(
            "routes",
            row.id()?,
            placed(row, "waypoint", record! { "next" => source.references(row, "RouteNodes")? })?,
        );
    }
    for row in source.table("waypoints") {
        output.object("places", row.id()?, record! { "at" => source.place(row)? });
    }
    Ok(())
}

fn race(source: &Source, row: &Row) -> Result<Value> {
    let id = row.id()?;
    let info = record! {
        "hostile" => if_true(id == ENEMY),
        "step" => row.int("Initial Movement")?,
        "diagonal" => row.int("Diagonal Movement")?,
        "on_foot" => row.int("Riding Multiplier")?,
        "max_step" => row.int("Movement Max")?,
        "haunt" => if id == "ra_fey" { source.known("TN_FOREST") } else { None },
        "rest" => row.int("Rest Amount")?,
        "garrison" => row.int("Stronghold Startups")?,
        "success" => unless_zero(row.int("Success")?),
    };
    let look = match id.as_str() {
        "ra_fey" => "fey",
        "ra_wise" | "ra_midwinter" => "sage",
        "ra_targ" => "nomad",
        "ra_morkin" => "youth",
        "ra_skulkrin" => "goblin",
        "ra_dragon" => "dragon",
        ENEMY => "icelord",
        _ => "knight",
    };
    Ok(record! { "name" => row.text("Name")?, "look" => look, "logics" => record! { "race_info" => info } })
}

/// TME's masks become lists: one lord can recruit another if they share a bit, and so a name.
fn groups(mask: i64) -> Vec<String> {
    (0..32).filter(|bit| mask & (1 << bit) != 0).map(|bit| format!("group_{}", 1i64 << bit)).collect()
}

fn lord(source: &Source, row: &Row) -> Result<Value> {
    let (id, race) = (row.id()?, source.reference(row, "Race")?);
    let gender = row.word("Gender", &[("GD_MALE", "male"), ("GD_FEMALE", "female"), ("GD_NONE", "neuter")])?;
    let mut can = Vec::new();
    for (flag, ability) in [("ARMY", "lead"), ("HIDE", "hide"), ("HORSE", "ride")] {
        can.extend(row.flag(flag)?.then_some(ability));
    }
    let starts_recruited = source.listed("CHARACTER_DEFAULT")?.iter().any(|other| std::ptr::eq(*other, row));
    let unit = |column| row.int(column).map(|total| record! { "total" => total, "energy" => SOLDIERS_ENERGY });
    Ok(record! {
        "title" => row.text("Long Name")?,
        "gender" => gender,
        "race" => race,
        "look" => (row.flag("MOONRING")? && !row.flag("ICECROWN")?).then_some("prince"),
        "loyalty" => source.reference(row, "Loyalty")?,
        "liege" => source.reference(row, "Liege")?,
        "home" => source.reference(row, "Home")?,
        "controller" => (starts_recruited || row.flag("RECRUITED")?).then_some("player"),
        "alive" => (!row.flag("ALIVE")?).then_some(false),
        "heir" => if_true(row.flag("MOONRING")?),
        "aloof" => if_true(ALOOF.contains(&id.as_str())),
        "time" => row.int("Time")?,
        "energy" => row.int("Energy")?,
        "riding" => row.flag("RIDING")?,
        "hidden" => if_true(row.flag("HIDDEN")?),
        "carrying" => source.reference(row, "Carrying")?,
        "leader" => source.reference(row, "Following")?,
        "strength" => row.int("Strength")?,
        "toughness" => row.int("Reckless")?,
        "bravery" => row.int("Cowardly")?,
        "cowardly" => if_true(row.lists("Traits", "COWARD")?),
        "can" => can,
        "calls" => groups(row.int("Recruit")?),
        "answers" => groups(row.int("Group")?),
        // TME's table has these two headings the wrong way round.
        "warriors" => unit("Riders")?,
        "riders" => unit("Warriors")?,
    })
}

fn stronghold(source: &Source, row: &Row) -> Result<Value> {
    Ok(record! {
        "holder" => source.reference(row, "Occupying Race")?,
        "founder" => source.reference(row, "Race")?,
        "kind" => row.word("Type", &UNITS)?,
        "soldiers" => row.int("Total")?,
        "min" => row.int("Min")?,
        "max" => row.int("Max")?,
        "influence" => row.int("Influence")?,
        "success" => unless_zero(row.int("Enemy Success")?),
        "owner" => source.reference(row, "Owner")?,
        "occupier" => source.reference(row, "Occupier")?,
    })
}

fn regiment(source: &Source, row: &Row) -> Result<Value> {
    Ok(record! {
        "race" => source.reference(row, "Race")?,
        "kind" => row.word("Type", &UNITS)?,
        "soldiers" => row.int("Total")?,
        "orders" => row.word("Orders", &ORDERS)?,
        "target" => source.reference(row, "Target")?,
        "delay" => unless_zero(row.int("Delay")?),
        "success" => unless_zero(row.int("Success")?),
    })
}
