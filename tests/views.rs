//! What a player is shown, and what he is not.

use gloaming::{Launch, Reply, Request, Simulation};
use gloaming_engine::{Action, Gadget, Value, View, record};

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

#[test]
fn a_view_holds_nothing_that_its_player_has_not_discovered() {
    let view = |change: &str| {
        let mut game = start("first-light", &["almanac"], 0);
        lua(&mut game, change);
        let shell = record! { "ui" => record! { "cursor" => vec![3, 3], "it" => "bram" } };
        let view = game.view(game.players()[0], &shell).unwrap();
        assert_no_faults(&mut game);
        view
    };
    // Whatever is out of sight and undiscovered is changed, and the view must not notice.
    let changed = view(
        r#"
        local player, eye = game.players[1], world.get("maren").location
        local function is_hidden(place) return player:knows(place) == "unseen" and (place.x - eye.x) ^ 2 + (place.y - eye.y) ^ 2 > 72 end
        for y = 0, 23 do for x = 0, 23 do
          local cell = world.cell { x, y }
          if is_hidden(cell) then cell.terrain, cell.area = "tower", nil world.spawn { template = "regiment", at = cell } end
        end end
        for _, object in ipairs(world.all "name") do
          local place = object.location
          if place and place ~= eye and place ~= eye:towards "n" and not object.controller then
            if player:knows(place) ~= "looked_at" then object.name = "Changed" end
            if object.lord then object.energy, object.lord.title = 1, "Changed" end
            if object.stronghold then object.soldiers, object.holder = 1, "foe" end
            if object.regiment then object.regiment.orders = "hold" end
            if object.find and object.find.figures == 0 then object:despawn() end
          end
        end
    "#,
    );
    assert!(view("") == changed);
    assert!(view("") != view("world.get('maren').energy = 1"));
}

/// Every gadget of a screen, however deep.
fn flattened(gadgets: &[Gadget]) -> Vec<Gadget> {
    gadgets.iter().flat_map(|gadget| [gadget.clone()].into_iter().chain(flattened(gadget.children()))).collect()
}

fn gadgets(view: &View, screen: &str) -> Vec<Gadget> {
    view.screens[screen].areas.iter().flat_map(|area| flattened(&area.gadgets)).collect()
}

fn words(view: &View, screen: &str) -> String {
    let text = |gadget: Gadget| match gadget {
        Gadget::Text { text, .. } | Gadget::Button { text, .. } | Gadget::Gauge { text, .. } => Some(text),
        _ => None,
    };
    Vec::from_iter(gadgets(view, screen).into_iter().filter_map(text)).join("|")
}

fn action(view: &View, screen: &str, label: &str) -> Action {
    let does =
        |gadget| if let Gadget::Button { text, does, .. } = gadget { (text == label).then_some(does) } else { None };
    gadgets(view, screen).into_iter().find_map(does).unwrap()
}

#[test]
fn the_example_mod_adds_a_screen_with_a_gauge_a_query_and_a_lua_button() {
    let mut game = start("first-light", &["almanac"], 0);
    let player = game.players()[0];
    let view = game.view(player, &Value::Nil).unwrap();
    assert!(view.screens["almanac"].areas.is_empty(), "it is attached to a lord, and none is named yet");
    assert_eq!(
        action(&view, "look", "Almanac"),
        Action::All(vec![Action::Set("it".into(), "maren".into()), Action::Open("almanac".into())])
    );
    lua(&mut game, "world.get('maren').riders.total = 1200 world.get('tobin').energy = 9");
    let mut with = |ui: Value| game.view(player, &record! { "ui" => ui.with("it", "maren") }).unwrap();
    assert_eq!(
        words(&with(Value::Nil), "almanac"),
        "The almanac of Maren|Energy: 127|Lord|Energy|Men|Maren|127|1,200|Tobin|9|0|Back|Turn about"
    );
    let view = with(record! { "least_energy" => 120 });
    assert!(!words(&view, "almanac").contains("Tobin"));
    let Action::Lua { call, with, screen } = action(&view, "almanac", "Turn about") else { panic!() };
    let turn = Action::Order { to: "maren".into(), verb: "turn".into(), with: record! { "to" => "s" } };
    assert_eq!(game.screen_handler(&screen, &call, &with).unwrap(), [turn, Action::Back]);
    assert_no_faults(&mut game);
}

#[test]
fn a_screens_handler_cannot_reach_the_world_or_run_for_ever() {
    let desk = Desk::new();
    desk.write(
        "m/screens/a.lua",
        "return {\npeek = function() return world.get 'bram' end,\nspin = function() while true do end end }",
    );
    let game = start("first-light", &[desk.path("m").to_str().unwrap()], 0);
    for (call, error) in
        [("peek", "a.lua:2: there is no world"), ("spin", "a.lua:3: stopped"), ("absent", "with a function `absent`")]
    {
        let failed = game.screen_handler("a", call, &Value::Nil).unwrap_err().to_string();
        assert!(failed.contains(error), "{failed}");
    }
}

#[test]
fn a_screen_is_reloaded_when_its_file_changes_and_a_broken_one_keeps_the_last() {
    let desk = Desk::new();
    // Renamed into place, so that the watcher cannot catch it half written.
    let write = |text: &str| {
        desk.write("next", format!("(areas: [(gadgets: [\n{text}])])"));
        std::fs::rename(desk.path("next"), desk.path("m/screens/probe.ron")).unwrap();
    };
    std::fs::create_dir(desk.path("m/screens")).unwrap();
    write(r#"Text(text: "one")"#);
    let launch =
        Launch { scenario: "blank".into(), mods: vec![desk.path("m").display().to_string()], ..Launch::default() };
    let simulation = Simulation::spawn(gloaming::catalog().unwrap(), Some(launch), || ()).unwrap();
    let next = || simulation.replies.recv().unwrap().0;
    assert_eq!(probed(&next().view), ["one"]);
    write(r#"Text(text: "two")"#);
    assert_eq!(probed(&next().view), ["two"]);
    write("Txet");
    let reply = next();
    assert!(probed(&reply.view) == ["two"] && reply.errors[0].contains("probe.ron:2: "), "{:?}", reply.errors);
}

#[test]
fn the_roster_sorts_and_filters() {
    let mut game = start("first-light", &[], 0);
    lua(&mut game, "world.get('bram').controller = 'player' world.get('maren').time = 0");
    let mut names = |ui: Value| {
        let view = game.view(game.players()[0], &record! { "ui" => ui }).unwrap();
        let name = |gadget| {
            if let Gadget::Button { drags, .. } = gadget { Some(drags).filter(|id| !id.is_empty()) } else { None }
        };
        Vec::from_iter(gadgets(&view, "lords").into_iter().filter_map(name)).join(" ")
    };
    assert_eq!(names(record! {}), "maren tobin bram");
    assert_eq!(names(record! { "roster_sort" => "name" }), "bram maren tobin");
    assert_eq!(names(record! { "roster_sort" => "soldiers", "roster_filter" => "daylight" }), "bram tobin");
    lua(
        &mut game,
        "for _, id in ipairs { 'tobin', 'bram', 'tobin' } do assert(game.input('player', 'Space') and game.players[1].selected.id == id) end",
    );
}

#[test]
fn the_map_remembers_what_was_seen_and_a_march_halts_at_danger() {
    Desk::new().script(r#"
        local player = game.players[1]
        local lord = world.spawn { template = "lord", name = "Ann", at = { 2, 9 }, controller = player, riders = { total = 1000 } }
        local keep = world.spawn { template = "stronghold", at = { 3, 9 }, holder = "foe" }
        local host = world.spawn { template = "regiment", at = { 1, 9 }, logics = { { "regiment", orders = "hold" } } }
        local function marked(kind)
          for _, mark in ipairs(game.view().chart.marks) do if mark.kind == kind then return mark.text end end
        end
        local function hint(verb)
          for _, offer in ipairs(game.offers(lord)) do if offer.verb == verb then return offer.refused or offer.hint end end
        end
        assert(game.order(lord, "turn", { to = "e" }) and hint "attack" == "1 hour; all but certain", hint "attack")
        assert(game.order(lord, "turn", { to = "w" }) and hint "move" == "The enemy is ahead: attack, or turn aside.")
        assert(game.order(lord, "turn", { to = "ne" }) and hint "move" == "1½ hours")
        lord.location = { 14, 1 }
        keep.holder, host.soldiers = "folk", 5
        keep:despawn()
        assert(game.night() and game.night())
        assert(marked "foe" == "Held by the enemy with 200 men, 2 days ago", marked "foe")
        assert(marked "army" == "1,000 of the enemy, 2 days ago", marked "army")

        assert(select(2, game.order(lord, "march", { to = { 0, 0 } })) == "No way there is known.")
        for x = 4, 14 do player:reveal { x, 1 } for _, y in ipairs { 0, 2 } do world.cell({ x, y }).terrain = "waste" end end
        world.spawn { template = "critter", at = { 10, 1 } }
        assert(game.order(lord, "march", { to = { 4, 1 } }) and lord.location.x == 11 and lord.time == 10)
        assert(game.view().news[1] == "Ann halts. There are wolves ahead.")
        assert(game.undo() and lord.location.x == 14, "a march is one step of undo")
    "#).ok();
}
