//! Controls come from declarations, in either language.

use bevy_egui::egui::{Key, Modifiers, PointerButton};
use gloaming_engine::{Behaviour, Declaration, Direction, Game, Logic, Message, Mod, ObjectId, Place, Record, Result};

use super::{Builder, refusal, scenario};
use crate::support::{Desk, repository};

#[derive(Record)]
pub struct Riddle {
    pub ask: String,
    #[field(default = 3)]
    pub tries: i64,
}

#[derive(Record)]
pub struct Hinge {
    pub rust: i64,
    pub oiled: bool,
}

/// `fixtures/vault.lua`, in Rust.
#[derive(Logic)]
pub struct Vault {
    /// Nobody passes while it is.
    pub locked: bool,
    #[field(default = 10, min = 0, max = 200, ui = "slider", show_if = "locked")]
    pub toll: i64,
    #[field(default = 0.123456789, min = 0, max = 5)]
    pub weight: f64,
    #[field(label = "Words over the door")]
    pub motto: String,
    #[field(choice = ["iron", "bronze", "gold"], group = "Making")]
    pub metal: String,
    #[field(flags = ["fire", "frost"], group = "Making")]
    pub wards: gloaming_engine::Value,
    #[field(kind = "colour", default = "#10203004", group = "Making")]
    pub paint: String,
    pub opens: Direction,
    pub leads_to: Option<Place>,
    #[field(with = "lord")]
    pub keeper: Option<ObjectId>,
    pub friends: Vec<ObjectId>,
    pub riddles: Vec<Riddle>,
    pub hinge: Hinge,
    #[field(binds = "energy")]
    pub vigour: i64,
    #[field(hidden = true)]
    pub stopped: i64,
}

impl Behaviour for Vault {
    fn declare(logic: &mut Declaration) -> Result<()> {
        logic.on("try_enter", bar_the_way);
        Ok(())
    }
}

fn bar_the_way(game: &mut Game, it: ObjectId, step: &Message) -> Result<()> {
    if game.get(it, Vault::LOCKED)? {
        let (to, friends, riddles) =
            (game.get(it, Vault::LEADS_TO)?.unwrap(), game.get(it, Vault::FRIENDS)?, game.get(it, Vault::RIDDLES)?);
        let parts = [
            game.get(it, Vault::TOLL)?.to_string(),
            game.get(it, Vault::WEIGHT)?.to_string(),
            game.get(it, Vault::MOTTO)?,
            game.get(it, Vault::METAL)?,
            game.get(it, Vault::WARDS)?.entry("frost").is_truthy().to_string(),
            game.get(it, Vault::PAINT)?,
            game.get(it, Vault::OPENS)?.name().into(),
            format!("{},{}", to.x, to.y),
            format!("{} {} {}", game.name(game.get(it, Vault::KEEPER)?.unwrap()), game.name(friends[0]), friends.len()),
            format!("{} {}", riddles[0].ask, riddles[0].tries),
            format!("{} {}", game.get(it, Vault::HINGE)?.rust, game.get(it, Vault::VIGOUR)?),
        ];
        step.refuse(parts.join("|"));
    }
    Ok(())
}

fn drop_in_vault(desk: &Desk) {
    desk.write("m/logics/vault.lua", std::fs::read(repository("tests/fixtures/vault.lua")).unwrap());
}

fn work_every_control(mut builder: Builder) {
    builder.select("gate").choose("Add a Logic…", "vault").ctrl(Key::S);
    assert_eq!(refusal(&mut builder.saved_game("m")), None);
    assert!(!builder.has("toll") && !builder.has("stopped") && builder.says("Bound to the semantic `energy`"));
    assert_eq!(builder.tip("locked"), "Nobody passes while it is.\nThe default.");

    builder.click("locked").enter("toll", "999");
    assert_eq!(builder.ask("toll FROM vault"), "200");
    builder.click("toll slider");
    builder.enter("weight", "2.5").enter("Words over the door", "Speak, \"friend\" \\ it's é");
    builder.click("metal").click("gold").click("wards frost").enter("paint", "#AA5500").click("opens southwest");
    builder.click("Pick leads to on the map").drag(&[[12, 3]]).enter("leads to y", "4");
    // The gate is no lord, so a click on it is not taken.
    builder.click("Pick keeper on the map").drag(&[[5, 5]]).drag(&[[9, 9]]);
    builder
        .choose("Add to friends", "bo")
        .choose("Add to friends", "ada")
        .click("Raise friends 2")
        .click("Remove friends 2");
    builder.click("Add to riddles").enter("riddles 1 ask", "Who?").enter("hinge rust", "7").enter("vigour", "99");
    let order = [
        "locked",
        "toll",
        "weight",
        "Words over the door",
        "opens north",
        "keeper",
        "hinge rust",
        "vigour",
        "metal",
        "paint",
    ];
    assert!(
        order.map(|label| builder.control(label).rect().top()).is_sorted(),
        "groups come last, and the rest in order"
    );
    builder.ctrl(Key::S);

    let expected = "100|2.5|Speak, \"friend\" \\ it's é|gold|true|#aa5500|sw|12,4|Bo Ada 1|Who? 3|7 99";
    assert_eq!(refusal(&mut builder.saved_game("m")).as_deref(), Some(expected));
    let (hash, desk, catalog) = (builder.editor().world().hash(), builder.desk, builder.catalog.clone());
    drop(builder);
    let mut reopened = Builder::with_catalog(desk, "m", catalog);
    assert_eq!(reopened.editor().world().hash(), hash);
    assert_eq!(reopened.select("gate").control("paint").value().as_deref(), Some("#aa5500"));
}

#[test]
fn a_lua_door_that_is_dropped_in_gets_a_control_for_every_field() {
    let desk = scenario();
    let mut builder = Builder::open(&desk, "m");
    drop_in_vault(&desk);
    builder.wait("the new Logic", |builder| builder.editor().world().registry().find_logic("vault").is_some());
    work_every_control(builder);
}

#[test]
fn a_rust_door_gets_the_same_controls() {
    let (desk, mut catalog) = (scenario(), gloaming::catalog().unwrap());
    catalog.add_base(Mod::named("vaults").with_logic::<Vault>());
    work_every_control(Builder::with_catalog(&desk, "m", catalog));
}

#[test]
fn the_editors_code_names_no_logic() {
    let game = crate::support::start("first-light", &[], 0);
    let files = gloaming_engine::Files::folder(&repository("editor/src")).unwrap();
    for (path, file) in files.iter() {
        let text = file.text().unwrap();
        let named = game.registry().logics().find(|(_, logic)| text.contains(&format!("\"{}\"", logic.name)));
        assert_eq!(named.map(|(_, logic)| &logic.name), None, "in {path}");
    }
}

#[test]
fn looking_at_objects_and_tabbing_through_their_controls_changes_nothing() {
    let desk = scenario();
    drop_in_vault(&desk);
    // Off its step, too fine to round, out of range, and of the wrong type.
    desk.logic("odd", "data = { a = field.number { default = 0.37, min = 0, max = 1, step = 0.25, ui = 'slider' }, b = field.int { max = 5 }, c = field.bool {} }");
    desk.write(
        "m/objects/odd.ron",
        r#"{ "odd": (logics: { "odd": (b: 9, c: "x"), "vault": (locked: true, riddles: [()], leads_to: (1, 1)) }) }"#,
    );
    let mut builder = Builder::open(&desk, "m");
    for id in ["odd", "ada", "rules", "plains"] {
        builder.select(id).click("name");
        (0..90).for_each(|_| builder.harness.key_press(Key::Tab));
        builder.key(Key::Escape).key(Key::Escape);
    }
    builder.select("odd").click("paint picker").key(Key::Escape).click("weight").key(Key::Enter);
    assert!(!builder.editor().project().is_dirty() && builder.editor().project().undo_label().is_none());
}

#[test]
fn inherited_values_say_whose_they_are_and_can_be_reverted() {
    let desk = scenario();
    let mut builder = Builder::open(&desk, "m");
    builder.select("ada");
    assert!(builder.tip("look").ends_with("From the template `lord`.") && !builder.has("Revert look"));
    builder.click("Revert strength").enter("riders total", "40").select("lord");
    assert!(builder.tip("look").ends_with("From the mod `core`."));
    builder.enter("strength", "33");
    assert_eq!(builder.ask("strength FROM lord"), "33 33");
    assert!(builder.select("ada").has("Revert riders total") && !builder.has("Revert riders energy"));
    builder.click("Revert riders total").select("lord").click("Revert strength").ctrl(Key::S);
    assert_eq!(
        desk.read("m/objects/all.ron"),
        scenario().read("m/objects/all.ron").replace("            strength: 12,\n", "")
    );
    assert_eq!(desk.read("m/objects/changes.ron"), "{}\n");
}

#[test]
fn many_objects_are_edited_at_once() {
    let desk = scenario();
    let mut builder = Builder::open(&desk, "m");
    builder.drag(&[[4, 6], [10, 10]]);
    assert!(builder.says("2 objects") && builder.says("strength differs") && !builder.says("bravery differs"));
    builder.enter("strength", "50").enter("warriors total", "5").click("can hide").choose("Add a Logic…", "mission");
    assert_eq!(
        builder.ask("id || lord.strength || warriors.total || lord.can.hide || lord.can.ride FROM mission"),
        "ada505falsetrue bo505falsetrue"
    );
    assert_eq!(builder.ask("liege FROM lord"), " ada");
    builder.click_on_words("Their name differs");
    assert_eq!(builder.ask("name FROM lord"), "Ada Ada");
    // With the gate too, only what all three have is left.
    builder.drag_with(PointerButton::Primary, Modifiers::SHIFT, &[[5, 5]]);
    assert!(builder.says("3 objects") && builder.has("name") && !builder.has("strength"));
}

#[test]
fn logics_are_added_removed_and_reordered_even_when_inherited() {
    let desk = scenario();
    for name in ["first", "second"] {
        desk.logic(name, &format!("on = {{ try_enter = function(_, msg) msg:refuse '{name}' end }}"));
    }
    let mut builder = Builder::open(&desk, "m");
    let mut stops_her = |steps: &dyn Fn(&mut Builder)| {
        steps(&mut builder);
        refusal(&mut builder.ctrl(Key::S).saved_game("m")).unwrap_or_default()
    };
    assert_eq!(
        stops_her(&|it| _ = it.select("gate").choose("template", "door").choose("Add a Logic…", "first")),
        "The gate is shut."
    );
    assert_eq!(stops_her(&|it| _ = it.choose("Add a Logic…", "second").click("Raise first")), "first");
    assert_eq!(stops_her(&|it| _ = it.click("Lower first")), "The gate is shut.");
    assert!(!desk.read("m/objects/all.ron").contains("logic_order"));
    assert_eq!(stops_her(&|it| _ = it.click("Remove door").click("Raise second")), "second");
    assert_eq!(stops_her(&|it| _ = it.click("Remove second").click("Remove first")), "");
}

#[test]
fn a_drag_or_a_typed_word_is_one_step_of_undo() {
    let desk = scenario();
    let mut builder = Builder::open(&desk, "m");
    let slider = builder.select("ada").control("toughness slider").rect();
    builder.stroke(
        PointerButton::Primary,
        Modifiers::NONE,
        &[slider.center(), slider.right_center(), slider.left_center()],
    );
    builder.enter("name", "Adelaide").click("heir");
    let state = |builder: &mut Builder| builder.ask("name || toughness || heir FROM lord LIMIT 1");
    for expected in ["Adelaide0true", "Adelaide0false", "Ada0false", "Ada150false"] {
        assert_eq!(state(&mut builder), expected);
        builder.ctrl(Key::Z);
    }
    assert!(!builder.editor().project().is_dirty());
    assert_eq!(state(builder.ctrl(Key::Y).press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)), "Adelaide0false");
}
