//! Missions, endings, the rules' numbers, and the mod's manifest.

use gloaming_editor::format::{Form, print};
use gloaming_engine::{Result, Value, record};

use super::{Output, Source, cast::if_true, table::Row};

/// No column says whether a victory is the player's; those of this priority are not.
const DEFEAT_PRIORITY: i64 = 3;
const CONDITIONS: [(&str, &str); 7] = [
    ("None", "never"),
    ("DestroyObject", "never"),
    ("StrongholdTaken", "held"),
    ("StrongholdFallen", "fallen"),
    ("CharacterDead", "dead"),
    ("MissionComplete", "complete"),
    ("SameLocation", "together"),
];
const PROLOGUE: &str = "Your lords stand at the start of the war, and the enemy's regiments are already on the march. \
    Win by war: rally the free lords, and take his citadel. Or win by stealth: send the one who can bear his crown \
    to seize it, and find a way to destroy it. Seek wherever you pass, for some places give guidance.";

pub fn convert(source: &Source, output: &mut Output) -> Result<()> {
    for row in source.table("missions") {
        output.object("story", row.id()?, record! { "logics" => record! { "mission" => mission(source, row)? } });
    }
    for row in source.table("victories") {
        output.object("story", row.id()?, record! { "logics" => record! { "ending" => ending(source, row)? } });
    }
    output.object("rules", "rules".into(), record! { "logics" => rules(source)? });
    let first = source.listed("CHARACTER_DEFAULT")?.into_iter().next().map(Row::id).transpose()?;
    let commander = record! { "selected" => first, "prologue" => PROLOGUE };
    output.object("rules", "player".into(), record! { "logics" => record! { "commander" => commander } });
    let manifest = record! {
        "name" => "lom",
        "version" => "1.0.0",
        "title" => "The Lords of Midnight",
        "summary" => "Imported from your own copy of The Midnight Engine's data.",
        "scenario" => true,
    };
    output.file("mod.ron", print(&manifest, Form::Struct));
    Ok(())
}

fn mission(source: &Source, row: &Row) -> Result<Value> {
    let action =
        row.word("Action", &[("None", None), ("", None), ("Enable", Some("enables")), ("Disable", Some("disables"))])?;
    let mission = record! {
        "condition" => row.word("Condition", &CONDITIONS)?,
        "subjects" => source.references(row, "References")?,
        "any" => if_true(row.flag("ANY")?),
        "priority" => row.int("Priority")?,
        "fleeting" => if_true(row.lists("Objective", "Flag")?),
        "enabled" => (!row.flag("ENABLED")?).then_some(false),
    };
    Ok(if let Some(action) = action { mission.with(action, source.references(row, "Action Id")?) } else { mission })
}

fn ending(source: &Source, row: &Row) -> Result<Value> {
    let priority = row.int("Priority")?;
    let text = source.referred(row, "String")?.into_iter().next().map(|text| source.prose(text, "Text", &[]));
    Ok(record! {
        "mission" => source.reference(row, "Mission")?,
        "result" => if !row.flag("GAMEOVER")? { "news" } else if priority == DEFEAT_PRIORITY { "lost" } else { "won" },
        "text" => text.transpose()?,
        "priority" => priority,
        "enabled" => (!row.flag("ENABLED")?).then_some(false),
    })
}

fn rules(source: &Source) -> Result<Value> {
    let numbers = |fields: &[(&str, &str)]| {
        fields.iter().try_fold(record! {}, |all, (field, variable)| {
            source.number(variable).map(|number| all.with(field, number))
        })
    };
    let by_kind = |warriors, riders| numbers(&[("warriors", warriors), ("riders", riders)]);
    let of_units = |column| -> Result<_> {
        let of = |symbol| source.row(symbol).map(|row| row.int(column)).transpose();
        Ok((of("UT_WARRIORS")?, of("UT_RIDERS")?))
    };
    let first_of = |variable| source.listed(variable)?.into_iter().next().map(Row::id).transpose();
    // One of TME's exports has the two successes the wrong way round; riders' is always the greater.
    let (success, rest) = (of_units("Success")?, of_units("Rest Modifier")?);
    let (warriors, riders) = if let (Some(a), Some(b)) = success { (Some(a.min(b)), Some(a.max(b))) } else { success };

    let stamina = [
        ("dawn", "TIME_DAWN"),
        ("hour", "TIME_SCALE"),
        ("exhausted", "ENERGY_CANNOT_CONTINUE"),
        ("crowd", "MAX_CHARACTERS_IN_LOCATION"),
    ];
    let max_energy =
        by_kind("WARRIORS_MAX_ENERGY", "RIDERS_MAX_ENERGY")?.with("lord", source.number("CHARACTER_MAX_ENERGY")?);
    let battle = [
        ("base_success", "SUCCESS_BASE_LEVEL"),
        ("riders_on_level", "SUCCESS_RIDERS_ENERGY_OTHER"),
        ("riders_on_steep", "SUCCESS_RIDERS_ENERGY_MOUNTAIN"),
        ("haunt_bonus", "SUCCESS_FEY_ON_HORSE_ADJUSTER"),
        ("army_drain", "BATTLE_DEFAULT_ENERGY_DRAIN"),
        ("lord_drain", "BATTLE_DEFAULT_CHAR_ENERGY_DRAIN"),
        ("remnant", "STRONGHOLD_DEFAULT_EMPTY"),
    ];
    Ok(record! {
        "stamina" => numbers(&stamina)?.with("max_energy", max_energy).with("rest", record! { "warriors" => rest.0, "riders" => rest.1 }),
        "solstice_battle" => numbers(&battle)?
            .with("garrison_success", record! { "warriors" => warriors, "riders" => riders })
            .with("fear_divisor", by_kind("BATTLE_SUCCESS_REGIMENT_WARRIORS", "BATTLE_SUCCESS_REGIMENT_RIDERS")?)
            .with("liberators", source.known("RA_FREE"))
            .with("champion", first_of("CHARACTER_FRIEND")?)
            .with("tyrant", first_of("CHARACTER_FOE")?),
        "solstice_recruitment" => numbers(&[("recruit_amount", "CHARACTER_RECRUIT_AMOUNT"), ("post_amount", "CHARACTER_GUARD_AMOUNT")])?
            .with("max_men", by_kind("CHARACTER_MAX_WARRIORS", "CHARACTER_MAX_RIDERS")?),
        "solstice_groups" => numbers(&[("max_followers", "MAX_CHARACTERS_FOLLOWING")])?,
        "solstice_fear" => record! {
            "centre" => source.row("PL_ICE_FEAR_CENTRE").map(|row| source.place(row)).transpose()?,
            "lure" => source.known("CH_MORKIN"),
            "warden" => source.known("CH_LUXOR"),
            "conquests" => source.number("STRONGHOLD_ADJUSTER")?,
        },
        "solstice_night" => numbers(&[("moves", "REGIMENT_DEFAULT_MOVES"), ("crowd", "MAX_FOE_ARMIES_IN_LOCATION")])?,
    })
}
