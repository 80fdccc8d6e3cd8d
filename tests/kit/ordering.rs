//! Dependencies, the order of loading, and whose library `require` gives.

use gloaming_engine::{Catalog, File, Files, Mod};
use proptest::prelude::*;

use crate::{properties::seeded, support::Desk};

fn manifest(desk: &Desk, name: &str, version: &str, rest: &str) {
    desk.write(&format!("{name}/mod.ron"), format!("(name: \"{name}\", version: \"{version}\",\n{rest})"));
}

fn order(desk: &Desk, mods: &[&str]) -> String {
    let arguments = ["report", "blank", "--json"].into_iter().chain(mods.iter().flat_map(|name| ["--mod", name]));
    let report: serde_json::Value = serde_json::from_str(&desk.gloaming(&Vec::from_iter(arguments)).ok()).unwrap();
    Vec::from_iter(report["order"].as_array().unwrap()[2..].iter().map(|row| row["mod"].as_str().unwrap())).join(" ")
}

#[test]
fn an_optional_dependency_loads_first_if_the_game_has_it() {
    let desk = Desk::new();
    manifest(&desk, "m", "1.0.0", r#"optional: ["extra ^1.2"]"#);
    manifest(&desk, "extra", "1.4.0", "");
    manifest(&desk, "fan", "1.0.0", r#"depends: ["extra"]"#);
    assert_eq!(order(&desk, &["m"]), "m");
    assert_eq!(order(&desk, &["m", "extra"]), "extra m");
    assert_eq!(order(&desk, &["m", "fan"]), "extra m fan");
    manifest(&desk, "extra", "2.0.0", "");
    assert_eq!(order(&desk, &["m"]), "m");
    desk.gloaming(&["run", "blank", "--mod", "m", "--mod", "fan"])
        .fails_with(&["m/mod.ron:2: `m` needs `extra` ^1.2, but found 2.0.0"]);
    manifest(&desk, "m", "1.0.0", r#"conflicts: ["extra <2"]"#);
    assert_eq!(order(&desk, &["m", "extra"]), "m extra");
}

#[test]
fn a_mod_requires_its_own_libraries_and_its_dependencies_and_changes_nobody_elses() {
    let desk = Desk::new();
    for (name, rest) in
        [("deep", ""), ("base", r#"depends: ["deep"]"#), ("m", r#"depends: ["base"]"#), ("stranger", "")]
    {
        manifest(&desk, name, "1.0.0", rest);
        desk.write(&format!("{name}/lib/util.lua"), format!("return '{name}'"))
            .write(&format!("{name}/lib/of/{name}.lua"), "return 1");
    }
    desk.write("base/lib/greeting.lua", "return require 'util'").write("m/lib/words.lua", "error 'not the core\\'s'");
    let load = |lua: &str| {
        desk.write("m/logics/a.lua", format!("{lua} return logic {{}}"));
        desk.gloaming(&["run", "first-light", "--mod", "stranger", "--mod", "m", "--nights", "1"])
    };
    let all = "print(require 'util', require 'greeting', require 'base:util', require 'of.deep', require('core:words').fill ~= nil)";
    assert_eq!(load(all).ok(), "m\tbase\tbase\t1\ttrue\n");
    load("require 'of.stranger'")
        .fails_with(&["m/logics/a.lua:1:", "belongs to the mod `stranger`; add that to `depends`"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Each mod builds on some of those numbered below it.
    #[test]
    fn every_mod_follows_what_it_builds_on_and_the_order_repeats(
        links in prop::collection::vec(prop::collection::vec(0..4u8, 8), 8),
        wanted in Just(Vec::from_iter(0..8usize)).prop_shuffle(),
        count in 1..8usize,
    ) {
        let named = |index: usize, kind: u8| Vec::from_iter((0..index).filter(|&other| links[index][other] == kind).map(|other| format!("m{other}")));
        let mut catalog = Catalog::new(vec![Mod::named("core")]);
        for index in 0..8 {
            let mut files = Files::default();
            let text = format!("(name: \"m{index}\", version: \"1.0.0\", depends: {:?}, optional: {:?})", named(index, 0), named(index, 1));
            files.insert("mod.ron", File::in_memory("mod.ron", text));
            catalog.add(Mod::from_files(files).unwrap());
        }
        let resolve = |names: &[String]| {
            Vec::from_iter(catalog.resolve(&names[0], &names[1..]).unwrap().iter().skip(1).map(|each| each.manifest.name.to_string()))
        };
        let order = resolve(&Vec::from_iter(wanted[..count].iter().map(|index| format!("m{index}"))));
        for (position, name) in order.iter().enumerate() {
            let index = name[1..].parse().unwrap();
            prop_assert!(named(index, 0).iter().all(|needed| order[..position].contains(needed)));
            prop_assert!(named(index, 1).iter().all(|liked| !order[position..].contains(liked)));
        }
        // A save lists its mods in this order, and must get the same again.
        prop_assert_eq!(resolve(&order), order);
    }
}
