//! `gloaming check`.

use serde_json::Value;

use crate::support::Desk;

/// Each problem's place, and its message with any help.
fn problems(desk: &Desk) -> Vec<(String, String)> {
    let ran = desk.gloaming(&["check", "m", "--json"]);
    let all: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((ran.status, ran.err.as_str()), (i32::from(!all.is_empty()), ""));
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let each = |problem: &Value| {
        (
            format!("{}:{}", text(&problem["file"]), problem["line"]),
            text(&problem["message"]) + "; " + &text(&problem["help"]),
        )
    };
    all.iter().map(each).collect()
}

/// Writes the files, in which each faulty line ends with a comment of `!` and words from its message. Those must be
/// found, in one run, and nothing else.
#[track_caller]
fn finds_just_what_is_marked(files: &[(&str, &str)]) {
    let (desk, mut expected) = (Desk::new(), Vec::new());
    for (path, text) in files {
        let mut clean = String::new();
        for (line, number) in text.lines().zip(1..) {
            let (code, mark) = line.split_once(" --! ").or(line.split_once(" //! ")).unwrap_or((line, ""));
            clean += &format!("{code}\n");
            expected.extend((!mark.is_empty()).then(|| (format!("m/{path}:{number}"), mark)));
        }
        desk.write(&format!("m/{path}"), clean);
    }
    let mut found = problems(&desk);
    expected.retain(|(place, words)| {
        let position = found.iter().position(|(at, message)| at == place && message.contains(words));
        position.map(|position| found.remove(position)).is_none()
    });
    assert!(expected.is_empty() && found.is_empty(), "missed {expected:#?}\nand wrongly found {found:#?}");
}

#[test]
fn every_kind_of_problem_is_found_in_one_run() {
    finds_just_what_is_marked(&[
        ("mod.ron", "(name: \"m\", version: \"1.0.0\",\noptions: { \"batle\": false }) //! did you mean `battle`?"),
        ("logics/broken.lua", "return logic {\n  messages = { rung = {} }, data = = --! Expected\n}"),
        ("lib/stock.lua", "return { price = 3 }"),
        ("lib/leaky.lua", "count = 0 --! a global or a shared table cannot be changed\nreturn {}"),
        (
            "logics/gate.lua",
            r#"local stock = require "stock"
            local _ = function() return require "stok" end --! did you mean `stock`?
            return logic {
              data = {
                toll = field.int { max = 200 },
                state = field.choice { "open", "shut" },
                keeper = field.object { with = "lord" },
                owner = field.object { default = "nobody" }, --! unknown object `nobody`
                depth = field.itn {}, --! did you mean `int`?
                width = field.int { default = 9, max = 5 }, --! 9 is above the maximum
                vigour = field.text { semantic = "energy" }, --! already registered with another type
                door = field.int { semantic = "door" }, --! already the name of a Logic
                mana = field.semantic "manna", --! unknown semantic `manna`
              },
              on = {
                rung = function() end,
                dwan = function() end, --! did you mean `dawn`?
                entered = function(self, msg)
                  self.tol = self.depth + self.width --! did you mean `toll`?
                  self.toll = 500 --! 500 is above the maximum
                  self.toll = "ten" --! expected a whole number
                  if self.state == "opne" then return end --! did you mean `open`?
                  local lord = msg.woh --! did you mean `who`?
                  lord = msg.who.lord.strenght --! did you mean `strength`?
                  msg.who.warriors.totl = 0 --! did you mean `total`?
                  self.keeper:sned "rung" --! did you mean `send`?
                  self.keeper:send("switched", { onn = true }) --! did you mean `on`?
                  world.brodcast "rung" --! did you mean `broadcast`?
                  world.query "SELECT nmae FROM lord" --! did you mean `name`?
                  world.spawn { template = "lrod" } --! did you mean `lord`?
                  world.spawn { logics = { { "door", open = 1 } } } --! expected true or false
                  game.order(lord, "mvoe") --! did you mean `move`?
                  for _, other in ipairs(world.all "lord") do print(other.enrgy) end --! did you mean `energy`?
                  print(stock.prize) --! did you mean `price`?
                  prnit(lord) --! did you mean `print`?
                  print(os.time()) --! not in the sandbox
                end,
              },
            }"#,
        ),
        (
            "objects/a.ron",
            r#"{
                "a": (logics: { "gate": (toll: 201) }), //! 201 is above the maximum
                "b": (logics: { "gate": (toll: "five") }), //! expected a whole number
                "c": (logics: { "gate": (keeper: "ghost") }), //! unknown object `ghost`
                "d": (logics: { "gaet": () }), //! did you mean `gate`?
                "e": (template: "door", look: "gat"), //! did you mean `gate`?
                "f": (at: (99, 0)), //! off the map
                "g": (logics: { "broken": () }, template: "lost"),
            }"#,
        ),
        ("objects/b.ron", "{\n\"lost\": (name \"Lost\") //! Expected\n}"),
        (
            "patches/a.ron",
            "{ \"a\": (parts: [\n(image: \"things/armi\"), //! did you mean `things/army`?\n(image: \"none\"), //! unknown image `none`\n]),\n\"b\": (parts: [(patch: \"wolff\")]) } //! did you mean `wolf`?",
        ),
        ("art/a.svg", "<svg xmlns='http://www.w3.org/2000/svg'>\n<g></svg> //! expected 'g' tag"),
        ("screens/typo.ron", "(areas: [(gadgets: [\nTxet(text: \"a\")])]) //! did you mean `Text`?"),
        (
            "screens/a.ron",
            r#"(areas: [(gadgets: [If(test: "ui.never", then: [
                Text(text: "{eye.enregy}"), //! did you mean `energy`?
                Text(text: "{plyer.name}"), //! did you mean `player`?
                Text(text: "{game.day|thousand}"), //! did you mean `thousands`?
                Each(of: "SELECT name FROM lords", gadgets: []), //! did you mean `lord`?
                Each(of: "SELECT name FROM lord", gadgets: [Text(text: "{row.nmae}")]), //! did you mean `name`?
                Button(text: "A", does: Open("mapp")), //! did you mean `map`?
                Button(text: "B", does: Open("typo")),
                Button(text: "C", does: Order(to: "eye", verb: "trun")), //! did you mean `turn`?
                Button(text: "D", does: Lua(call: "go")), //! screens/a.lua, which no mod has
                Picture(patch: "wlof", height: 9), //! did you mean `wolf`?
            ])])])"#,
        ),
        ("screens/b.ron", r#"(slot: "barr") //! did you mean `bar`?"#),
    ]);
}

#[test]
fn state_that_would_not_be_saved_is_found_and_work_done_while_loading_is_not() {
    finds_just_what_is_marked(&[
        (
            "logics/a.lua",
            r#"local count, seen, orders = 0, { list = {} }, {}
            local function add(verb) orders[verb] = { run = function() end } end
            local function add_both() add "wave" add "bow" end
            add_both()
            local function tally() count = count + 1 end --! `count` is changed in play
            local function counter()
              local calls = 0
              return function() calls += 1 end --! `calls` is changed in play
            end
            return logic { orders = orders, on = {
              dusk = counter(),
              entered = function(self, msg)
                total = 1 --! `total` is changed in play
                seen[msg.who] = true --! `seen` is changed in play
                local list = seen.list
                table.insert(list, 1) --! `seen` is changed in play
                tally()
                local count, own = 0, {}
                table.sort(own, function() count = count + 1 end)
                list = {}
                list[1], msg.who.name = count, "Anon"
              end,
            } }"#,
        ),
        (
            "lib/b.lua",
            "local b, cache = {}, {}\nfunction b.get(key) cache[key] = 1 end --! `cache` is changed\nreturn b",
        ),
        (
            "lib/d.lua",
            r#"local d, names, NONE = { n = 0 }, {}, {}
            local add = function(name) names[#names + 1] = name end
            string.gsub("a b", "%a", function(name) add(name) end)
            pcall(function() names.all = true end)
            function d:bump() self.n += 1 end --! `d` is changed
            function d.push(list) table.insert(list or NONE, 1) end --! `NONE` is changed
            function d.copy(list) table.move(list, 1, 1, 1, names) end --! `names` is changed
            function d.cart() return world.get 'cart' or world.spawn {id='cart'} end
            return d"#,
        ),
        ("tests/c.lua", "local n = 0\npcall(function() n = n + 1 return world.get('nobody').nmae end)"),
    ]);
}

#[test]
fn what_shows_only_in_play_is_found_by_playing_a_day() {
    finds_just_what_is_marked(&[
        (
            "logics/a.lua",
            "return logic { on = {\ndawn = function(self) return #self.object.location.area.name end, --! attempt to\n} }",
        ),
        ("objects/a.ron", r#"{ "a": (at: (1, 1), logics: ["a"]) }"#),
    ]);
}

#[test]
fn a_broken_manifest_or_a_missing_dependency_hides_no_other_fault_and_adds_none() {
    let logic = (
        "logics/a.lua",
        "return logic { needs = { 'theirs' }, data = {\nx = field.int { min = 2, max = 1 } } } --! is above",
    );
    finds_just_what_is_marked(&[("mod.ron", "(name: \"m\",\nversion: \"one\") //! unexpected character"), logic]);
    finds_just_what_is_marked(&[
        ("mod.ron", "(name: \"m\", version: \"1.0.0\", depends: [\n\"first-ligth\"]) //! did you mean `first-light`?"),
        logic,
    ]);
}

#[test]
fn a_problem_is_shown_as_a_compiler_would() {
    let desk = Desk::new();
    desk.write(
        "m/logics/a.lua",
        "return logic { data = { toll = field.int {} }, on = {\n  left = function(self) print('é', self.tol) end,\n} }",
    );
    let expected = "\
error: Logic `a`: unknown field `tol`
 --> m/logics/a.lua:2:41
  |
2 |   left = function(self) print('é', self.tol) end,
  |                                         ^^^
  |
  = help: did you mean `toll`?

1 problem in m.
";
    assert_eq!(desk.gloaming(&["check", "m"]).fails_with(&[]).err, expected);
    let json: Value = serde_json::from_str(&desk.gloaming(&["check", "m", "--json"]).out).unwrap();
    assert_eq!((&json[0]["line"], &json[0]["column"]), (&2.into(), &41.into()));
}

#[test]
fn a_misspelt_folder_is_not_passed_over() {
    let desk = Desk::new();
    desk.write("m/logic/a.lua", "return logic {}").write("m/notes/plan.lua", "not Lua");
    assert_eq!(
        problems(&desk),
        [(
            "m/logic/a.lua:null".into(),
            "nothing reads this file: unknown folder `logic`; did you mean `logics`?".into()
        )]
    );
}

#[test]
fn all_that_ships_is_clean() {
    let catalog = gloaming::catalog().unwrap();
    for name in catalog.named().map(|each| each.manifest.name.as_str()).chain(["core"]) {
        assert_eq!(Desk::new().gloaming(&["check", name]).ok(), format!("No problems in {name}.\n"));
    }
}

#[test]
fn a_lua_file_with_another_ending_is_not_passed_over() {
    Desk::new()
        .write("m/logics/a.luau", "return logic {}")
        .gloaming(&["check", "m"])
        .fails_with(&["must end in `.lua`"]);
}

#[test]
fn a_logic_that_cannot_load_adds_no_fault_about_what_it_needs() {
    finds_just_what_is_marked(&[
        ("logics/cart.lua", "return logic { needs = { 'scenery' }, data = = } --! Expected"),
        ("objects/a.ron", r#"{ "a": (look: "torch", logics: ["cart"]) }"#),
    ]);
}

#[test]
fn a_screens_faults_are_told_at_their_own_lines_and_include_a_wrong_choice() {
    finds_just_what_is_marked(&[
        (
            "logics/shop.lua",
            "return logic { orders = { buy = { fields = { ware = field.choice { 'bread' } }, run = function() end } } }",
        ),
        (
            "screens/shop.ron",
            r#"(areas: [(gadgets: [Text(text: "{eye}"),
            Button(text: "A", does: Order(to: "{eye}", verb: "buy")), //! root of a binding
            Button(text: "B", does: Order(to: "eye", verb: "buy", with: (ware: "bred"))), //! bread
            ])])"#,
        ),
    ]);
}

#[test]
fn the_method_refuse_is_not_taken_for_the_field_refused() {
    finds_just_what_is_marked(&[(
        "logics/a.lua",
        r#"return logic { messages = { pay = {} }, on = { dawn = function(self)
          local payment = self.object:send "pay"
          if payment.refused then payment:refuse() end
          if payment.refuse then print "poor" end --! did you mean `refused`?
        end } }"#,
    )]);
}
