//! The imported classic. These need The Midnight Engine's data: see `docs/importing.md`.

use std::{collections::BTreeMap, path::Path};

use gloaming_engine::{Game, Value};
use rayon::prelude::*;

use crate::support::{Desk, assert_no_faults, lua, repository, start};

const TME: &str = env!("GLOAMING_TME");

/// A desk with the import in `lom`, and that folder's path.
pub fn imported() -> (Desk, String) {
    let desk = Desk::new();
    desk.gloaming(&["import", "tme", &format!("{TME}/lom"), "--out", "lom"]).ok();
    let folder = desk.path("lom").display().to_string();
    (desk, folder)
}

fn number(game: &mut Game, sql: &str) -> i64 {
    let rows = game.query(sql, &Value::Nil).unwrap();
    rows[0].as_entries().unwrap()[0].1.as_int().unwrap_or(0)
}

#[test]
#[cfg_attr(not(has_tme), ignore = "needs The Midnight Engine's data")]
fn the_import_has_the_counts_of_the_source() {
    let (_desk, folder) = imported();
    let mut game = start(&folder, &[], 0);
    let facts = [
        ("count(*) FROM lord", 34),
        ("count(*) FROM lord WHERE controller IS NOT NULL", 4),
        ("count(*) FROM lord WHERE race = 'ra_free'", 17),
        ("count(*) FROM lord WHERE race = 'ra_fey'", 9),
        ("count(*) FROM lord WHERE race = 'ra_wise'", 2),
        ("count(DISTINCT race) FROM lord", 9),
        ("sum(riders.total) FROM lord", 13_900),
        ("sum(warriors.total) FROM lord", 18_300),
        ("riders.total FROM lord WHERE id = 'ch_xajorkith'", 800),
        ("warriors.total FROM lord WHERE id = 'ch_xajorkith'", 1200),
        ("count(*) FROM stronghold", 102),
        ("count(*) FROM stronghold WHERE location.terrain = 'tn_citadel'", 16),
        ("count(*) FROM stronghold WHERE location.terrain = 'tn_keep'", 86),
        ("count(*) FROM stronghold WHERE holder = 'ra_free'", 64),
        ("count(*) FROM stronghold WHERE holder.id = 'ra_doomdark'", 30),
        ("count(*) FROM stronghold WHERE holder = 'ra_fey'", 6),
        ("count(*) FROM stronghold WHERE holder = 'ra_targ'", 2),
        ("sum(soldiers) FROM stronghold WHERE kind = 'riders'", 9200),
        ("sum(soldiers) FROM stronghold WHERE kind = 'warriors'", 22_450),
        ("sum(soldiers) FROM stronghold WHERE holder = 'ra_doomdark'", 12_900),
        ("count(*) FROM regiment", 140),
        ("count(*) FROM regiment WHERE soldiers > 0 AND orders = 'route'", 62),
        ("count(*) FROM regiment WHERE soldiers > 0 AND orders = 'follow'", 34),
        ("count(*) FROM regiment WHERE soldiers > 0 AND orders = 'goto'", 20),
        ("count(*) FROM regiment WHERE soldiers > 0 AND orders = 'wander'", 12),
        ("sum(soldiers) FROM regiment WHERE kind = 'riders'", 69_000),
        ("sum(soldiers) FROM regiment WHERE kind = 'warriors'", 74_400),
        ("sum(soldiers) + 32200 FROM soldiers", 207_250),
        ("count(*) FROM find WHERE location IS NOT NULL", 1281),
        ("count(*) FROM waypoint", 112),
        ("count(*) FROM object WHERE id LIKE 'pl_%' AND location IS NOT NULL AND name = ''", 121),
        ("count(*) FROM area_info", 64),
        ("count(*) FROM race_info WHERE id LIKE 'ra_%'", 11),
        ("count(*) FROM mission", 12),
        ("count(*) FROM ending", 8),
    ];
    for (query, expected) in facts {
        assert_eq!(number(&mut game, &format!("SELECT {query}")), expected, "{query}");
    }
}

#[test]
#[cfg_attr(not(has_tme), ignore = "needs The Midnight Engine's data")]
fn the_import_has_the_map_of_the_source() {
    let (desk, folder) = imported();
    assert_eq!(desk.read("lom/objects/things.ron").matches("\n    \"ob_").count(), 22);
    lua(
        &mut start(&folder, &[], 0),
        r#"
        local words = require "words"
        local columns, rows = world.size()
        assert(columns == 66 and rows == 63)
        local counts, areas, domains = {}, {}, 0
        local function count(id) counts[id] = (counts[id] or 0) + 1 end
        for y = 0, 62 do
          for x = 0, 65 do
            local cell = world.cell { x, y }
            count(cell.terrain.id)
            count(cell.area.id)
            areas[cell.area.id] = true
            domains = domains + #cell.flags
            for _, thing in ipairs(world.at(cell, "find")) do count((thing.template or thing).id) end
          end
        end
        for id, expected in pairs {
          tn_plain = 1509, tn_citadel = 16, tn_forest = 589, tn_henge = 16, tn_tower = 20, tn_village = 92,
          tn_down = 367, tn_keep = 86, tn_snowhall = 25, tn_lake = 69, tn_frozenwaste = 289, tn_ruin = 73,
          tn_lith = 93, tn_cavern = 33, tn_mountain = 881, ar_none = 289,
          ob_wolves = 222, ob_dragons = 151, ob_icetrolls = 113, ob_skulkrin = 200, ob_wildhorses = 109,
          ob_shelter = 221, ob_guidance = 37, ob_shadowsofdeath = 9, ob_watersoflife = 78, ob_handofdark = 22,
          ob_cupofdreams = 32, ob_wolfslayer = 48, ob_dragonslayer = 38, ob_icecrown = 1,
        } do
          assert(counts[id] == expected, id)
        end
        local named = 0
        for id in pairs(areas) do named = named + (id == "ar_none" and 0 or 1) end
        assert(named == 63 and domains == 340)
        for _, known in ipairs {
          { 13, 41, "the Tower of the Moon", "ob_guidance" },
          { 30, 8, "the Citadel of Ushgarak" },
          { 46, 60, "the Citadel of Xajorkith" },
          { 27, 5, "the Tower of Doom", "ob_icecrown" },
          { 10, 18, "Lake Mirrow", "ob_watersoflife" },
          { 4, 10, "a Lith in the Domain of Moon" },
        } do
          local cell = world.cell { known[1], known[2] }
          assert(words.place(cell) == known[3], words.place(cell))
          local thing = world.at(cell, "find")[1]
          assert(not known[4] or (thing.template or thing).id == known[4])
        end
        assert(#world.at({ 13, 41 }, "lord") == 4)
    "#,
    );
}

/// Means and standard deviations over 2,000 idle games of The Midnight Engine under these rules, after
/// nights 1, 10 and 20.
const IDLE_PLAY: [(&str, [(f64, f64); 3]); 7] = [
    ("enemy strongholds", [(30.0, 0.0), (46.16, 2.13), (66.77, 3.86)]),
    ("soldiers in regiments", [(143_400.0, 0.0), (122_992.0, 2372.0), (98_492.0, 3883.0)]),
    ("regiments alive", [(128.0, 0.0), (117.18, 2.62), (99.48, 3.95)]),
    ("free lords alive", [(32.0, 0.0), (28.57, 1.32), (18.09, 1.71)]),
    ("free soldiers", [(50_950.0, 0.0), (41_132.0, 1302.0), (26_743.0, 2726.0)]),
    ("with lords", [(32_200.0, 0.0), (26_930.0, 953.0), (18_134.0, 1874.0)]),
    ("in garrisons", [(18_750.0, 0.0), (14_202.0, 547.0), (8609.0, 1014.0)]),
];
const END_DAY: (f64, f64) = (16.97, 3.95);
const SEEDS: u64 = 200;

fn census(game: &mut Game) -> [i64; 7] {
    let with_lords = number(game, "SELECT sum(warriors.total + riders.total) FROM lord WHERE alive AND NOT aloof");
    let in_garrisons = number(game, "SELECT sum(soldiers) FROM stronghold WHERE holder <> 'ra_doomdark'");
    [
        number(game, "SELECT count(*) FROM stronghold WHERE holder = 'ra_doomdark'"),
        number(game, "SELECT sum(soldiers) FROM regiment"),
        number(game, "SELECT count(*) FROM regiment WHERE soldiers > 0"),
        number(game, "SELECT count(*) FROM lord WHERE alive AND NOT aloof"),
        with_lords + in_garrisons,
        with_lords,
        in_garrisons,
    ]
}

#[test]
#[cfg_attr(not(has_tme), ignore = "needs The Midnight Engine's data")]
fn idle_play_matches_the_peer_engine_within_three_tenths_of_a_deviation() {
    let (_desk, folder) = imported();
    let play = |seed| {
        let mut game = start(&folder, &[], seed);
        while game.night().unwrap().is_ok() {}
        assert_eq!(game.outcome(game.players()[0]), Some("lost"));
        let end_day = game.day();
        while game.undo() {}
        game.set_option("endings", "false").unwrap();
        let counts = [1, 10, 20].map(|night| {
            while game.day() <= night {
                game.night().unwrap().unwrap();
            }
            census(&mut game)
        });
        assert_no_faults(&mut game);
        (counts, end_day)
    };
    let games: Vec<_> = (0..SEEDS).into_par_iter().map(play).collect();
    let mut means = BTreeMap::from([("end day".to_owned(), (games.iter().map(|game| game.1).sum::<i64>(), END_DAY))]);
    for (figure, (name, expected)) in IDLE_PLAY.iter().enumerate() {
        for (column, night) in [1, 10, 20].into_iter().enumerate() {
            means.insert(
                format!("{name}, night {night}"),
                (games.iter().map(|game| game.0[column][figure]).sum(), expected[column]),
            );
        }
    }
    let mut misses = Vec::new();
    for (name, (total, (expected, deviation))) in means {
        let mean = total as f64 / SEEDS as f64;
        println!(
            "{name}: {mean:.2} against {expected}, {:+.2} deviations",
            if deviation > 0.0 { (mean - expected) / deviation } else { 0.0 }
        );
        misses.extend(((mean - expected).abs() > 0.3 * deviation).then_some(name));
    }
    assert!(misses.is_empty(), "{misses:?}");
}

#[test]
#[cfg_attr(not(has_tme), ignore = "needs The Midnight Engine's data")]
fn a_script_of_legal_orders_wins() {
    let (desk, _) = imported();
    let script = repository("tests/fixtures/lom-win.lua");
    let query = "SELECT outcome FROM player";
    let out = desk
        .gloaming(&["run", "lom", "--seed", "1", "--script", script.to_str().unwrap(), "--query", query, "--json"])
        .ok();
    assert!(out.ends_with("[{\"outcome\":\"won\"}]\n"), "{out}");
}

/// Copies the source into `tme`, with `change` made to each file.
fn altered(change: impl Fn(&str, String) -> Vec<u8>) -> Desk {
    let desk = Desk::new();
    for entry in Path::new(TME).join("lom").read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        desk.write(&format!("tme/{name}"), change(&name, std::fs::read_to_string(entry.path()).unwrap()));
    }
    desk
}

#[test]
#[cfg_attr(not(has_tme), ignore = "needs The Midnight Engine's data")]
fn tables_as_spreadsheets_save_them_import_the_same() {
    let (_desk, folder) = imported();
    let expected = start(&folder, &[], 0).hash();
    let saved_again: [fn(String) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}\n\t\t\n\n", text.replace("\r\n", "\n").trim_end_matches('\n')).into(),
        |text| [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
        |text| {
            text.lines()
                .take(1)
                .chain(text.lines().skip(1).collect::<Vec<_>>().into_iter().rev())
                .collect::<Vec<_>>()
                .join("\n")
                .into()
        },
    ];
    for change in saved_again {
        let desk = altered(|name, text| if name.ends_with(".tsv") { change(text) } else { text.into() });
        desk.gloaming(&["import", "tme", "tme", "--out", "lom"]).ok();
        assert_eq!(start(desk.path("lom").to_str().unwrap(), &[], 0).hash(), expected);
    }
}

#[test]
#[cfg_attr(not(has_tme), ignore = "needs The Midnight Engine's data")]
fn a_broken_table_is_named_with_its_line_and_nothing_is_written() {
    let faults = [
        ("\t11,56\t", "\t11;56\t", "characters.tsv:6: column `Location`: expected x,y"),
        (
            "\tRA_MORKIN\t",
            "\tRA_MORKN\t",
            "characters.tsv:3: column `Race`: unknown symbol `RA_MORKN`; did you mean `RA_MORKIN`?",
        ),
        ("\t220\t", "\tlots\t", "characters.tsv:5: column `Reckless`: expected a whole number"),
        ("\t220\t", "\t999\t", "object `ch_rorthron`: lord.toughness: 999 is above the maximum"),
        ("\tStrength\t", "\tMight\t", "characters.tsv:1: the table has no column `Strength`"),
    ];
    for (from, to, error) in faults {
        let desk = altered(|name, text| if name == "characters.tsv" { text.replace(from, to) } else { text }.into());
        desk.gloaming(&["import", "tme", "tme", "--out", "lom"]).fails_with(&[error]);
        assert_eq!(desk.path("").read_dir().unwrap().count(), 2, "only `m` and `tme` are there");
    }
}

#[test]
#[cfg_attr(not(has_tme), ignore = "needs The Midnight Engine's data")]
fn the_importer_overwrites_nothing_and_refuses_rules_it_lacks() {
    let desk = Desk::new();
    desk.gloaming(&["import", "tme", &format!("{TME}/lom"), "--out", "m"]).fails_with(&["m: the folder is not empty"]);
    desk.gloaming(&["import", "tme", &format!("{TME}/ddr"), "--out", "a"]).fails_with(&["computer-led lords"]);
    desk.gloaming(&["import", "tme", &format!("{TME}/lom-novel"), "--out", "a"]).fails_with(&["tunnels"]);
}

#[test]
#[cfg_attr(not(has_tme), ignore = "needs The Midnight Engine's data")]
fn a_table_whose_places_were_saved_as_decimals_is_refused() {
    for table in ["characters.tsv", "regiments.tsv", "routenodes.tsv", "strongholds.tsv", "waypoints.tsv"] {
        let rounded = |cell: &str| match cell.split_once(',').map(|(x, y)| (x.parse::<u8>(), y.parse::<u8>())) {
            Some((Ok(_), Ok(_))) => cell.trim_end_matches('0').trim_end_matches(',').to_owned(),
            _ => cell.to_owned(),
        };
        let row = |line: &str| Vec::from_iter(line.split('\t').map(rounded)).join("\t") + "\n";
        let desk = altered(|name, text| if name == table { text.lines().map(row).collect() } else { text }.into());
        desk.gloaming(&["import", "tme", "tme", "--out", "lom"]).fails_with(&[table, "a spreadsheet"]);
    }
}
