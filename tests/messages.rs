//! Delivery, refusal, time, steps and orders.

use gloaming_engine::Value;

use crate::support::{Desk, lua, start};

const TOLLGATE: &str = r#"
  data = {
    open = field.bool { default = true },
    toll = field.int { default = 10, min = 0, max = 200, ui = "slider", show_if = "open", was = "fee" },
    keeper = field.object { with = "lord" },
    taken = field.int { hidden = true },
    place = field.semantic "location",
  },
  messages = { toll_paid = { amount = field.int {} } },
  on = {
    try_enter = function(self, msg) if not self.open then msg:refuse("The gate is barred.") end end,
    entered = function(self, msg)
      self.taken = self.taken + self.toll
      world.broadcast("toll_paid", { amount = self.toll })
    end,
    switched = function(self, msg) self.open = msg.on end,
  },
  orders = {
    bribe = {
      label = "Bribe the keeper", key = "B",
      check = function(self, order) if self.open then order:refuse("It is open already.") end end,
      run = function(self, order) self.open = true end,
    },
  },
"#;

#[test]
fn a_mod_bars_a_road_and_offers_an_order_to_whoever_faces_it() {
    Desk::new()
        .logic("tollgate", TOLLGATE)
        .script(
            r#"
        local player = game.players[1]
        local gate = world.spawn { at = { 5, 4 }, logics = { { "tollgate", toll = 5, open = false } } }
        local lord = world.spawn { template = "lord", at = { 5, 5 }, facing = "s", controller = player }
        player.selected = lord
        assert(select(2, game.order(lord, "bribe")) == "“Bribe the keeper” cannot be ordered here.")
        assert(game.order(lord, "turn", { to = "n" }))
        assert(select(2, game.order(lord, "move")) == "The gate is barred." and lord.time == 16)
        assert(game.input(player, "B") and gate.tollgate.open)
        assert(select(2, game.order(lord, "bribe")) == "It is open already.")
        assert(game.order(lord, "move") and gate.tollgate.taken == 5 and lord.location == gate.tollgate.place)
        lord.location = { 5, 5 }
        lord.location = { 5, 4 }
        assert(gate.tollgate.taken == 5, "writing `location` sends nothing")
        fails("needs a direction", function() game.order(lord, "turn") end)
        assert(not game.order(lord, "turn", { to = "up" }))
    "#,
        )
        .ok();
}

#[test]
fn a_refusal_ends_delivery_and_rolls_back_earlier_handlers() {
    let desk = Desk::new();
    desk.logic(
        "voter",
        r#"
        data = { heard = field.int {}, veto = field.bool {} },
        messages = { poll = { votes = field.int {} } },
        on = { poll = function(self, msg)
          self.heard, msg.votes = self.heard + 1, msg.votes + world.random(1, 1)
          if self.veto then msg:refuse("Nay.") end
        end },
    "#,
    );
    desk.script(r#"
        local a, b, c = world.spawn { logics = { "voter" } }, world.spawn { logics = { "voter" } }, world.spawn { logics = { "voter" } }
        local passed = world.broadcast("poll", { votes = 10 })
        assert(passed.votes == 13 and passed.refused == nil and c.voter.heard == 1)
        b.voter.veto = true
        local before = world.hash()
        local failed = world.broadcast "poll"
        assert(failed.refused == "Nay." and failed.votes == 2 and world.hash() == before)
        b.voter:ignore "poll"
        assert(world.broadcast("poll").votes == 2 and a.voter.heard == 2 and b.voter.heard == 1)
        b.voter:listen "poll"
        assert(b:send("poll").refused == "Nay.")
        fails("has no handler for `dawn`", function() b.voter:listen "dawn" end)
    "#).ok();
}

const CLOCK: &str = r#"
    data = { ticks = field.int {}, stops = field.object {} },
    messages = { chime = { word = field.text {} } },
    on = {
      update = function(self)
        self.ticks = self.ticks + 1
        if self.stops then self.stops.active = false end
      end,
      chime = function(_, msg) print(msg.word, game.day) end,
      dusk = function() print("dusk", game.day) end,
      night = function() print("night", game.day) end,
      dawn = function() print("dawn", game.day) end,
    },
"#;

#[test]
fn update_goes_only_to_active_objects() {
    Desk::new()
        .logic("clock", CLOCK)
        .script(
            r#"
        local first, idle = world.spawn { logics = { "clock" }, active = true }, world.spawn { logics = { "clock" } }
        local last = world.spawn { logics = { "clock" }, active = true }
        world.tick(3)
        first.clock.stops = last
        world.tick()
        assert(first.clock.ticks == 4 and idle.clock.ticks == 0 and last.clock.ticks == 3)
    "#,
        )
        .ok();
}

#[test]
fn delayed_messages_arrive_on_time_and_in_order() {
    let out = Desk::new().logic("clock", CLOCK).script(
        r#"
        local clock = world.spawn { logics = { "clock" } }
        clock:later("chime", { word = "second" }, { ticks = 2 })
        clock:later("chime", { word = "first" }, { ticks = 1 })
        clock:later("chime", { word = "third" }, { ticks = 2 })
        clock:later("chime", { word = "late" }, { nights = 1 })
        fails("give a delay", function() clock:later("chime", {}, { ticks = 0 }) end)
        world.tick(2)
        game.night()
    "#,
    );
    assert_eq!(out.ok(), "first\t1\nsecond\t1\nthird\t1\ndusk\t1\nnight\t2\nlate\t2\ndawn\t2\n");
}

#[test]
fn ticks_fold_into_the_current_step_and_history_is_capped() {
    let desk = Desk::new();
    desk.logic(
        "ticker",
        "data = { ticks = field.int {} }, on = { update = function(self) self.ticks = self.ticks + 1 end }",
    );
    let mut game = start("blank", &[desk.path("m").to_str().unwrap()], 0);
    lua(&mut game, r#"for _ = 1, 20 do world.spawn { logics = { "ticker" }, active = true } end"#);
    let before = game.hash();
    lua(&mut game, "game.night() world.tick()");
    let after_one = game.journal_len();
    lua(&mut game, "world.tick(500)");
    assert_eq!(game.journal_len(), after_one);
    assert!(game.undo());
    assert_eq!(game.hash(), before);
    lua(&mut game, "for _ = 1, 150 do game.night() end while game.undo() do end assert(game.day == 51)");
}

#[test]
fn routes_are_cheapest_and_change_nothing() {
    Desk::new().script(r#"
        local lord = world.spawn { template = "lord", at = { 0, 0 } }
        for y = 0, 14 do world.cell({ 2, y }).terrain = "waste" end
        world.cell({ 2, 0 }).terrain = "mountains"
        local gate = world.spawn { template = "door", at = { 2, 0 } }
        local before = world.hash()
        local round, long = world.path(lord, { 4, 0 })
        assert(#round == 30 and long == 64 and world.hash() == before)
        gate.door.open = true
        local over, short = world.path(lord, { 4, 0 })
        assert(#over == 4 and short == 12 and over[4] == world.cell { 4, 0 })
        assert(world.path(lord, { 2, 5 }) == nil)
        assert(world.distance(lord, { 3, 4 }) == 7 and world.near(lord, 2, "door")[1] == gate and #world.near(lord, 1) == 1)
        assert(select(2, lord:step "n") == "There is no way on.")
    "#).ok();
}

#[test]
fn a_player_can_order_only_what_he_controls() {
    let mut game = start("first-light", &[], 0);
    let player = game.players()[0];
    for stranger in ["bram", "rules", "nobody"] {
        assert_eq!(
            game.order_as(player, stranger, "seek", &Value::Nil).unwrap(),
            Err("That is not yours to command.".into())
        );
    }
    assert_eq!(game.order_as(player, "maren", "seek", &Value::Nil).unwrap(), Ok(()));
}

#[test]
fn only_the_rules_offer_orders_from_nowhere() {
    let desk = Desk::new();
    desk.logic("well", r#"orders = { drink = { with = "lord", run = function() end } }"#);
    desk.script(
        r#"
        local lord = world.spawn { template = "lord", at = { 1, 1 }, controller = "player" }
        assert(game.view().eye.id == lord.id, "a player's first lord is selected")
        world.spawn { logics = { "well" } }
        assert(not game.order(lord, "drink"))
        world.get("rules"):add "well"
        assert(game.order(lord, "drink"))
    "#,
    )
    .ok();
    desk.gloaming(&["run", "m"]).fails_with(&["it is not a scenario"]);
}
