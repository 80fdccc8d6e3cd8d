//! What a player is shown, and what he is not.

use gloaming::{Launch, Reply, Request, Simulation};
use gloaming_engine::{Gadget, Value, View, record};

use crate::support::{Desk, assert_no_faults, lua, start};

/// Each `Text` of the screen `probe`.
fn probed(view: &View) -> Vec<String> {
    let text =
        |gadget: &Gadget| if let Gadget::Text { text, .. } = gadget { text.to_string() } else { panic!("{gadget:?}") };
    view.screens["probe"].areas[0].gadgets.iter().map(text).collect()
}

#[test]
fn bindings_and_queries_read_only_what_the_player_may_know() {
    let desk = Desk::new();
    desk.logic("spy", r#"data = { secret = field.text { default = "never", known = "never" }, own = field.text { default = "own" },
        seen = field.text { default = "seen", known = "seen" }, far = field.cell { default = { 15, 15 }, known = "seen" } }"#);
    desk.write("m/screens/probe.ron", r#"(areas: [(gadgets: [
        Each(of: "SELECT name, secret, own, seen, far.terrain AS far, liege.name AS liege FROM spy", gadgets: [
            Text(text: "{row.name}:{row.secret}:{row.own}:{row.seen}:{row.far}:{row.liege}"),
        ]),
        Each(of: "SELECT count(*) AS n FROM spy WHERE secret = 'never'", gadgets: [Text(text: "{row.n} {eye.spy} {eye.liege.energy}")]),
    ])])"#);
    let mut game = start("blank", &[desk.path("m").to_str().unwrap()], 0);
    lua(
        &mut game,
        r#"
        local first, second = game.players[1], world.spawn { logics = { "player" } }
        local function spy(name, x, y, controller)
          return world.spawn { id = name, name = name, template = "lord", at = { x, y }, controller = controller, logics = { "spy" } }
        end
        first.selected, second.selected = spy("Mine", 1, 1, first), spy("Rival", 1, 0, second)
        first.selected.liege = spy("Distant", 9, 1)
        spy("Skulker", 1, 0).lord.hidden = true
        second:tell "For the rival's ears."
    "#,
    );
    let [first, second] = game.players()[..] else { panic!() };
    let view = game.view(first, &Value::Nil).unwrap();
    assert_eq!(probed(&view), ["Mine::own:seen::", "Rival:::seen::", "0 Mine "]);
    let whole = serde_json::to_string(&view).unwrap();
    assert!(["Distant", "Skulker", "rival's ears", "never"].iter().all(|secret| !whole.contains(secret)), "{whole}");
    assert_eq!(probed(&game.view(second, &Value::Nil).unwrap()), ["Rival::own:seen::", "0 Rival "]);

    lua(&mut game, "game.players[1]:reveal(world.get 'Distant') game.players[1]:reveal { 15, 15 }");
    let revealed = ["Mine::own:seen:Plains:Distant", "Rival:::seen:Plains:", "Distant:::seen:Plains:", "0 Mine 127"];
    assert_eq!(probed(&game.view(first, &Value::Nil).unwrap()), revealed);
    assert_no_faults(&mut game);
}

#[test]
fn a_name_is_never_read_as_a_template() {
    let mut game = start("first-light", &[], 0);
    lua(
        &mut game,
        r#"local maren = world.get "maren" maren.name, maren.lord.title = "{player.id} {he} %1", "" game.order(maren, "seek")"#,
    );
    let view = game.view(game.players()[0], &Value::Nil).unwrap();
    assert_eq!(view.news, ["{player.id} {he} %1 finds nothing."]);
    assert!(serde_json::to_string(&view.screens["look"]).unwrap().contains(r#""text":"{player.id} {he} %1""#));
    assert_no_faults(&mut game);
}

#[test]
fn a_mods_order_comes_with_pickers_for_its_fields() {
    let desk = Desk::new();
    desk.logic("market", r#"orders = { buy = { label = "Buy", key = "B", run = function() end,
        fields = { goods = field.choice { "salt", "silk", "tar" }, count = field.int { min = 1, max = 3 }, note = field.text {} },
        check = function(_, order) if order.goods == "silk" then order:refuse "None left." end end } }"#);
    let mut game = start("first-light", &[desk.path("m").to_str().unwrap()], 0);
    lua(&mut game, r#"world.spawn { at = world.get("maren").location, logics = { "market" } }"#);
    let player = game.players()[0];
    let view = game.view(player, &Value::Nil).unwrap();
    let buy = view.orders.iter().find(|offer| offer.verb == "buy").unwrap();
    let options = Vec::from_iter(
        buy.pickers.iter().map(|picker| Vec::from_iter(picker.options.iter().map(|(label, _)| label.as_str()))),
    );
    assert_eq!(options, [vec!["salt", "tar"], vec!["1", "2", "3"], vec![]]);
    assert_eq!(game.input(player, "B").unwrap().get::<String>("ask").unwrap(), "buy");
}

fn through_json<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(value: T) -> T {
    let copy = serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap();
    assert_eq!(value, copy);
    copy
}

#[test]
fn the_simulation_trades_only_plain_data_and_ticks_while_something_is_active() {
    let desk = Desk::new();
    desk.logic(
        "fuse",
        r#"data = { left = field.int { default = 3 } },
        orders = { light = { run = function(self) self.object.active = true end } },
        on = { update = function(self)
          self.left = self.left - 1
          if self.left == 0 then self.object.active = false self.object.controller:tell "Bang." end
        end }"#,
    );
    desk.write("m/objects/a.ron", r#"{ "maren": (logics: { "fuse": () }) }"#);
    let launch = Launch {
        scenario: "first-light".into(),
        mods: vec![desk.path("m").display().to_string()],
        ..Launch::default()
    };
    let simulation = Simulation::spawn(gloaming::catalog().unwrap(), Some(launch), || ()).unwrap();
    let next = || -> Reply { through_json(simulation.replies.recv().unwrap().0) };
    assert!(next().began);
    simulation.send(through_json(Request::Order { to: "maren".into(), verb: "light".into(), with: record! {} }));
    let replies = [next(), next(), next(), next()];
    assert_eq!(
        replies.each_ref().map(|reply| (reply.answers, reply.view.news.len())),
        [(true, 0), (false, 0), (false, 0), (false, 1)]
    );
    simulation.send(through_json(Request::Key("F".into())));
    let reply = next();
    assert!(reply.answers && reply.errors.is_empty(), "no tick came once nothing was active");
}
