//! Logics and semantics, in Rust and in Lua, coming and going in play.

use gloaming_engine::{Behaviour, Declaration, Game, Logic, Mod, OrderDeclaration, Record, Result, Setup, record};

use crate::support::{Desk, assert_no_faults, lua};

#[derive(Record)]
pub struct Stock {
    #[field(min = 0)]
    pub logs: i64,
}

/// Warms whatever it is part of.
#[derive(Logic)]
pub struct Hearth {
    /// Registered here, and bound from Lua.
    #[field(semantic = "warmth", default = 10, max = 100)]
    pub warmth: i64,
    /// Registered in Lua, and bound here.
    #[field(binds = "mood")]
    pub mood: String,
    #[field(choice = ["oak", "peat"], default = "peat")]
    pub fuel: String,
    pub stock: Stock,
}

impl Behaviour for Hearth {
    fn declare(logic: &mut Declaration) -> Result<()> {
        logic.message("stoked", &record! { "by" => record! { "kind" => "int", "default" => 5 } })?;
        logic.on("stoked", |game, hearth, stoked| {
            game.set(hearth, Hearth::WARMTH, game.get(hearth, Hearth::WARMTH)? + stoked.get::<i64>("by")?)?;
            game.set(hearth, Hearth::MOOD, game.get(hearth, Hearth::MOOD)? + "!")
        });
        logic.order(
            "restock",
            OrderDeclaration::new("Restock", |game, hearth, _| game.set(hearth, Hearth::STOCK, Stock { logs: 3 })),
        );
        Ok(())
    }
}

fn with_hearth_and_cat(desk: &Desk) -> Game {
    desk.logic(
        "cat",
        r#"
        data = { cosy = field.semantic "warmth", mood = field.text { semantic = "mood", default = "calm" } },
        on = { stoked = function(self) self.cosy = self.cosy * 2 end },
    "#,
    );
    let mut catalog = gloaming::catalog().unwrap();
    catalog.add_base(Mod::named("rust").with_logic::<Hearth>());
    Game::new(catalog.resolve("blank", &[desk.path("m").to_str().unwrap()]).unwrap(), &Setup::default()).unwrap()
}

#[test]
fn two_logics_share_a_semantic_across_rust_and_lua() {
    let mut game = with_hearth_and_cat(&Desk::new());
    lua(
        &mut game,
        r#"
        local a = world.spawn { id = "a", logics = { "hearth", "cat" } }
        local b = world.spawn { logics = { "cat", "hearth" } }
        world.broadcast "stoked"
        assert(a.warmth == 30 and a.cat.cosy == 30 and a.hearth.warmth == 30 and a.cat.mood == "calm!")
        assert(b.warmth == 25, "Logics run in the order they were added")
        fails = not pcall(function() a.cat.cosy = 101 end)
        assert(fails, "the registered limits hold for every binding")
        assert(a.hearth.fuel == "peat" and game.order(a, "restock") and a.hearth.stock.logs == 3)
        a:remove "hearth"
        assert(a.warmth == 30, "it stays while a Logic binds it")
        b:remove "hearth"
        b:remove "cat"
        assert(not b:has "warmth" and b.warmth == nil)
    "#,
    );
    let (a, warmth) = (game.named("a").unwrap(), game.registry().semantic("warmth").unwrap());
    let cat = game.registry().find_logic("cat");
    assert!(
        matches!(game.last_author(a, warmth), Some(gloaming_engine::Changer::Handler(by)) if Some(by.logic) == cat)
    );
    assert_no_faults(&mut game);
}

#[test]
fn a_rust_logic_fails_as_a_lua_one_does() {
    let mut game = with_hearth_and_cat(&Desk::new());
    lua(
        &mut game,
        r#"
        local a = world.spawn { id = "inn", name = "The Inn", logics = { "hearth", "cat" } }
        a:send("stoked", { by = 500 })
        assert(a.warmth == 20 and a.mood == "calm")
    "#,
    );
    let fault = game.take_faults()[0].to_string();
    for part in ["tests/logics.rs:", "510 is above the maximum", "mod `rust`, Logic `hearth`, object `inn` (The Inn)"] {
        assert!(fault.contains(part), "{fault}");
    }
}

#[test]
fn each_logic_and_semantic_is_a_bevy_component() {
    let mut game = with_hearth_and_cat(&Desk::new());
    let widest = |game: &Game| {
        game.ecs()
            .archetypes()
            .iter()
            .filter(|archetype| archetype.len() == 50)
            .map(|archetype| archetype.component_count())
            .max()
    };
    lua(&mut game, "for _ = 1, 50 do world.spawn {} end");
    let bare = widest(&game).unwrap();
    lua(&mut game, r##"for n = 1, 50 do world.get("#" .. n):add "cat" end"##);
    assert_eq!(widest(&game), Some(bare + 3), "cat, warmth and mood");
}

#[test]
fn a_logic_is_added_and_removed_in_play() {
    let desk = Desk::new();
    desk.logic(
        "frozen",
        r#"
        data = { depth = field.int { default = 1 } },
        on = {
          added = function(self) print("added", self.depth) end,
          removed = function(self) print("removed", self.depth) end,
          try_leave = function(self, msg) if msg.who == self.object then msg:refuse("Frozen stiff.") end end,
        },
        orders = { thaw = { label = "Thaw", run = function(self) self.object:remove "frozen" end } },
    "#,
    );
    let script = r#"
        local maren = world.get "maren"
        maren:add("frozen", { depth = 7 })
        fails("has the Logic `frozen` already", function() maren:add "frozen" end)
        print(game.order(maren, "move"))
        assert(#world.query "SELECT id FROM frozen" == 1 and game.order(maren, "thaw"))
        assert(not maren:has "frozen" and #world.query "SELECT id FROM frozen" == 0 and game.order(maren, "move"))
        print(game.order(maren, "thaw"))
        assert(game.undo() and game.undo() and maren.frozen.depth == 7)
    "#;
    let out = desk.script_with(script, &["first-light", "--mod", "m"]).ok();
    assert_eq!(out, "added\t7\nfalse\tFrozen stiff.\nremoved\t7\nfalse\t“Thaw” cannot be ordered here.\n");
}

#[test]
fn a_despawned_object_says_so_and_its_id_is_never_reused() {
    let desk = Desk::new();
    desk.logic("thing", r#"data = { other = field.object {} }, on = { removed = function(self) print "removed" self.object:despawn() end }"#);
    let out = desk.script(
        r#"
        local a = world.spawn { id = "a", at = { 1, 1 }, logics = { "thing" } }
        local b, self = world.spawn { logics = { { "thing", other = a } } }, a.thing
        a:despawn()
        assert(not a:exists() and world.get "a" == nil and #world.at { 1, 1 } == 0 and a.id == "a")
        assert(b.thing.other == a)
        fails("`a` has been despawned", function() return a.name end)
        fails("`a` has been despawned", function() return self.other end)
        fails("`a` has been despawned", function() a:send "dawn" end)
        fails("ids are never reused", function() world.spawn { id = "a" } end)
        assert(game.night())
        local lost = world.spawn {}
        assert(game.undo())
        local heir = world.spawn {}
        assert(heir ~= lost and not lost:exists())
        fails("has been despawned", function() b.thing.other = lost end)
    "#,
    );
    assert_eq!(out.ok(), "removed\n");
}

#[test]
fn a_spawn_that_fails_leaves_nothing() {
    Desk::new()
        .script(
            r#"
        local before = world.hash()
        fails("below the minimum", function() world.spawn { id = "a", logics = { { "lord", energy = -1 } } } end)
        assert(world.hash() == before and world.spawn { id = "a" })
    "#,
        )
        .ok();
}

#[test]
fn names_that_clash_are_a_load_error() {
    let clash = |name, body, error| {
        Desk::new().logic(name, body).script("").fails_with(&[&format!("m/logics/{name}.lua:1"), error])
    };
    clash("send", "", "already the name of an object's method");
    clash("location", "", "already the name of a semantic");
    clash("a", r#"data = { x = field.int { semantic = "door" } }"#, "already the name of a Logic");
    clash("a", r#"data = { x = field.text { semantic = "energy" } }"#, "already registered with another type");
    clash("a", r#"messages = { dawn = { n = field.int {} } }"#, "already declared with other fields");
}

#[test]
fn a_semantic_declared_again_has_that_logics_default_and_limits_on_its_objects() {
    let desk = Desk::new();
    desk.logic("lamp", r#"data = { oil = field.int { semantic = "energy", default = 5, max = 10 } }"#);
    desk.script(
        r#"
        local lamp, lord = world.spawn { logics = { "lamp" } }, world.spawn { template = "lord" }
        assert(lamp.energy == 5 and lord.energy == 127)
        fails("11 is above the maximum, 10", function() lamp.energy = 11 end)
        lord.energy = 11
    "#,
    )
    .ok();
}
