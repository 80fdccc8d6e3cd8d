//! Handlers that fail or never end, and the walls of the sandbox.

use crate::support::{Desk, Ran};

/// Sends `ping` to an object whose first Logic counts it and then does `fault`, on line 2.
fn ping(fault: &str) -> Ran {
    let desk = Desk::new();
    let body = format!(
        "data = {{ n = field.int {{}} }}, messages = {{ ping = {{ hops = field.int {{}} }} }}, on = {{ ping = function(self, msg) \
         self.n = self.n + 1 msg.hops = 7 world.random(1, 6) world.spawn {{}}\n{fault} end }}"
    );
    desk.logic("faulty", &body).logic("steady", "on = { ping = function(_, msg) msg.hops = msg.hops + 1 end }");
    desk.script(
        r#"
        local obj = world.spawn { id = "victim", name = "The Victim", logics = { "faulty", "steady" } }
        local before = world.hash()
        local msg = obj:send "ping"
        print(world.hash() == before, msg.hops, msg.refused)
    "#,
    )
}

#[track_caller]
fn counts_as_not_having_run(fault: &str, error: &[&str]) {
    let ran = ping(fault)
        .fails_with(error)
        .fails_with(&["m/logics/faulty.lua:", "mod `m`, Logic `faulty`, object `victim` (The Victim)"]);
    assert_eq!(ran.out, "true\t1\tnil\n", "delivery goes on, and nothing of the handler remains");
}

#[test]
fn a_handler_that_fails_is_named_and_leaves_no_trace() {
    counts_as_not_having_run("error('boom')", &["faulty.lua:2: boom"]);
    counts_as_not_having_run("error({})", &["faulty.lua:2: an error was raised without a message"]);
    counts_as_not_having_run("msg:refuse('no') self.m = 1", &["faulty.lua:2:", "unknown field `m`"]);
    counts_as_not_having_run("ipairs(nil)", &["faulty.lua:2:"]);
    counts_as_not_having_run("total = 1", &["faulty.lua:2:", "a global or a shared table cannot be changed"]);
    counts_as_not_having_run("game.undo()", &["a handler cannot undo"]);
}

#[test]
fn an_endless_loop_is_stopped_even_inside_pcall() {
    counts_as_not_having_run("while true do end", &["faulty.lua:2:", "endless loop"]);
    counts_as_not_having_run("while true do pcall(function() while true do end end) end", &["endless loop"]);
    counts_as_not_having_run("pcall(function() while true do end end)", &["endless loop"]);
    counts_as_not_having_run("while true do world.hash() end", &["endless loop"]);
    counts_as_not_having_run("local s = '' while true do s = s .. 'x' end", &["endless loop"]);
    counts_as_not_having_run("while true do game.players[1]:tell 'hail' end", &["endless loop"]);
    counts_as_not_having_run(
        "self.object:add 'switch' while true do table.insert(self.object.switch.targets, self) end",
        &["endless loop"],
    );
    counts_as_not_having_run("world.tick(2 ^ 50)", &["endless loop"]);
}

#[test]
fn an_endless_recursion_is_undone_from_its_start() {
    counts_as_not_having_run("self.object:send 'ping'", &["endless recursion"]);
    counts_as_not_having_run(
        "pcall(self.object.send, self.object, 'ping') pcall(self.object.send, self.object, 'ping')",
        &["endless recursion"],
    );
    counts_as_not_having_run("local function f() return 1 + f() end f()", &["stack overflow"]);
}

#[test]
fn a_storm_of_messages_is_stopped() {
    let desk = Desk::new();
    desk.logic(
        "storm",
        r#"messages = { gust = { depth = field.int {} } }, on = { gust = function(self, msg)
        for _ = 1, msg.depth < 40 and 2 or 0 do self.object:send("gust", { depth = msg.depth + 1 }) end
    end }"#,
    );
    desk.script(r#"world.spawn({ logics = { "storm" } }):send "gust""#).fails_with(&["storm of messages"]);
}

#[test]
fn a_failed_order_is_refused_and_is_no_step() {
    let desk = Desk::new();
    desk.logic(
        "a",
        r#"data = { n = field.int {} }, orders = { go = { run = function(self) self.n = 1 error "boom" end } }"#,
    );
    let ran =
        desk.script(r#"local a = world.spawn { logics = { "a" } } print(game.order(a, "go"), a.a.n, game.undo())"#);
    assert_eq!(ran.fails_with(&["boom"]).out, "false\t0\tfalse\n");
}

#[test]
fn the_sandbox_has_no_files_clock_or_bytecode() {
    Desk::new().script(r#"
        for _, name in ipairs { "io", "os", "debug", "coroutine", "load", "loadstring", "dofile", "getfenv", "setfenv", "collectgarbage" } do
          assert(_G[name] == nil, name)
        end
        assert(math.randomseed == nil and type(getmetatable(game.players[1])) == "string")
        fails("unknown library", function() require "./script" end)
        fails("readonly", function() world.spawn = nil end)
        fails("readonly", function() require("lords").kill = nil end)
        fails("readonly", function() require("compass").all[1] = "s" end)
        fails("readonly", function() _G.print = nil end)
        fails("memory", function() return ("x"):rep(2 ^ 30) end)
    "#).ok();
    let desk = Desk::new();
    desk.write("m/logics/a.lua", b"\x06\x03\x01\x05print").script("").fails_with(&["m/logics/a.lua"]);
}

#[test]
fn pairs_and_random_are_the_same_on_every_run() {
    let script = r#"
        local set = { b = 1, [3] = 1, a = 1, [true] = 1 }
        for n = 1, 3 do set[world.spawn { id = "o" .. n }] = 1 end
        local keys = {}
        for key in pairs(set) do keys[#keys + 1] = tostring(key) end
        for key in (function() for _ in { "in" } do end return set end)() --[[ do ]] do keys[#keys + 1] = tostring(key) end
        for key in next, set do keys[#keys + 1], set[key] = tostring(key), nil end
        print(table.concat(keys, " "))
        print(math.random(1000000), math.random())
    "#;
    let run = |seed| Desk::new().script_with(script, &["blank", "--seed", seed]).ok();
    assert!(run("1").starts_with(&(["true 3 a b o1 o2 o3"; 3].join(" ") + "\n")));
    assert_eq!(run("1"), run("1"));
    assert_ne!(run("1"), run("2"));
}
