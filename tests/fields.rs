//! Every type of field, and the checks on every write.

use crate::support::Desk;

fn with_every_type() -> Desk {
    let desk = Desk::new();
    desk.logic(
        "every",
        r##"data = {
        flag = field.bool { default = true }, count = field.int { default = 3, min = 1, max = 9 },
        share = field.number { min = 0.5 }, words = field.text {}, pick = field.choice { "red", "blue" },
        marks = field.flags { "wet", "cold", default = { "cold" } }, tint = field.colour { default = "#A0522D" },
        spot = field.cell {}, way = field.direction { default = "sw" }, keeper = field.object { with = "lord" },
        numbers = field.list { of = field.int { max = 5 } },
        pack = field.record { of = { total = field.int { min = 0 }, tags = field.list { of = field.text {} } } },
        packs = field.list { of = field.record { of = { n = field.int {} } } },
    }"##,
    );
    desk
}

const SPAWN: &str = r#"local obj = world.spawn { logics = { "every" } } local e = obj.every "#;

#[test]
fn fields_start_at_their_defaults_in_the_order_declared() {
    let out =
        with_every_type().script_with(SPAWN, &["blank", "--mod", "m", "--query", "SELECT * FROM every", "--json"]).ok();
    let expected = r##"[{"id":"#1","flag":true,"count":3,"share":0.5,"words":"","pick":"red","marks":{"wet":false,"cold":true},"tint":"#a0522d","spot":null,"way":"sw","keeper":null,"numbers":[],"pack":{"total":0,"tags":[]},"packs":[]}]"##;
    assert_eq!(out.trim(), expected);
}

#[test]
fn a_write_of_the_wrong_type_or_out_of_range_is_an_error_and_changes_nothing() {
    with_every_type()
        .script(&format!(
            r##"{SPAWN}
        local before = world.hash()
        fails("expected true or false, found 1", function() e.flag = 1 end)
        fails("10 is above the maximum, 9", function() e.count = 10 end)
        fails("expected a whole number, found 2.5", function() e.count = 2.5 end)
        fails("expected a whole number, found \"2\"", function() e.count = "2" end)
        fails("expected a whole number, found nothing", function() e.count = nil end)
        fails("0 is below the minimum, 0.5", function() e.share = 0 end)
        fails("expected a finite number", function() e.share = 0 / 0 end)
        fails("expected a finite number", function() e.share = math.huge end)
        fails("expected text", function() e.words = 5 end)
        fails("not UTF-8", function() e.words = "\255" end)
        fails("found a function", function() e.words = print end)
        fails('expected one of ["red", "blue"]', function() e.pick = "green" end)
        fails("did you mean `cold`?", function() e.marks.colt = true end)
        fails("expected a colour", function() e.tint = "brown" end)
        fails("16,0 is off the map", function() e.spot = {{ 16, 0 }} end)
        fails("unknown layer `cellar`", function() e.spot = {{ 1, 1, "cellar" }} end)
        fails("expected one of", function() e.way = "left" end)
        fails("expected an object with `lord`", function() e.keeper = obj end)
        fails("item 2: 6 is above the maximum", function() e.numbers = {{ 1, 6 }} end)
        fails("6 is above the maximum", function() table.insert(e.numbers, 6) end)
        fails("a list has no gaps", function() e.numbers[3] = 1 end)
        fails("every.pack.total: -1 is below", function() e.pack.total = -1 end)
        fails("contain itself", function() local loop = {{}} loop[1] = loop e.numbers = loop end)
        assert(world.hash() == before)
    "##
        ))
        .ok();
}

#[test]
fn records_and_lists_write_through() {
    with_every_type()
        .script(&format!(
            r#"{SPAWN}
        e.pack.total = 4
        table.insert(e.pack.tags, "b")
        table.insert(obj.every.pack.tags, 1, "c")
        e.pack.tags[#e.pack.tags + 1] = "a"
        table.sort(e.pack.tags)
        assert(e.pack.total == 4 and table.concat(e.pack.tags) == "abc" and table.find(e.pack.tags, "c") == 3)
        assert(table.remove(e.pack.tags, 1) == "a" and #e.pack.tags == 2)
        e.packs = {{ {{ n = 1 }}, {{ n = 2 }} }}
        for index, pack in ipairs(e.packs) do pack.n = pack.n + index end
        assert(e.packs[1].n == 2 and e.packs[2].n == 4 and e.packs[3] == nil)
        local copy = table.clone(e.packs)
        e.packs[1].n = 9
        assert(copy[1].n == 2)
        e.marks.wet = true
        assert(e.marks.wet and e.marks.cold)
        e.marks = {{}}
        assert(not e.marks.wet and not e.marks.cold)
    "#
        ))
        .ok();
}

#[test]
fn a_misspelt_name_is_an_error_with_a_suggestion() {
    with_every_type()
        .script(&format!(
            r#"{SPAWN}
        fails("did you mean `count`?", function() return e.cuont end)
        fails("did you mean `count`?", function() e.cuont = 1 end)
        fails("did you mean `every`?", function() return obj.evrey end)
        fails("did you mean `every.count`", function() return obj.count end)
        fails("did you mean `total`?", function() return e.pack.totl end)
        fails("did you mean `energy`?", function() return obj:has "enrgy" end)
        fails("did you mean `door`?", function() obj:add "dor" end)
        fails("did you mean `dawn`?", function() obj:send "dwan" end)
        fails("did you mean `terrain`?", function() return world.cell({{ 1, 1 }}).terain end)
        fails("did you mean `spawn`?", function() world.spwan {{}} end)
        fails("did you mean `logics`?", function() world.spawn {{ logic = {{}} }} end)
        fails("did you mean `move`?", function() game.order(obj, "mvoe") end)
        assert(obj.door == nil and obj.energy == nil and e.keeper == nil)
    "#
        ))
        .ok();
}

#[test]
fn paths_follow_references_and_cells_are_writable() {
    Desk::new()
        .script(
            r#"
        local keep = world.spawn { template = "stronghold", at = { 2, 3 } }
        local liege = world.spawn { logics = { { "lord", home = keep } } }
        local lord = world.spawn { template = "lord", at = { 2, 3 }, liege = liege }
        assert(lord.liege.home.soldiers == 200 and lord.location.terrain.name == "Plains")
        assert(lord.location == keep.location and lord.location.x == 2 and lord.location.layer == "surface")
        local cell = world.cell { 2, 3 }
        cell.terrain, cell.variant, cell.climate, cell.faces.up = "forest", 70000, "tundra", "roof"
        table.insert(cell.flags, "haunted")
        assert(lord.location.terrain.name == "Forest" and cell.variant == 70000 and cell.flags[1] == "haunted")
        assert(cell.faces.up == "roof" and world.cell({ 3, 3 }).terrain.id == "plains")
    "#,
        )
        .ok();
}

#[test]
fn a_record_that_is_moved_or_replaced_keeps_its_value() {
    with_every_type()
        .script(&format!(
            r#"{SPAWN}
        e.packs = {{ {{ n = 1 }}, {{ n = 2 }}, {{ n = 3 }} }}
        local packs = e.packs
        packs[1], packs[2] = packs[2], packs[1]
        assert(e.packs[1].n == 2 and e.packs[2].n == 1 and e.packs == e.packs)
        local first = packs[1]
        table.insert(packs, {{ n = 4 }})
        first.n = 5
        table.remove(packs, 1)
        assert(first.n == 5 and e.packs[1].n == 1)
        fails("moved or replaced", function() first.n = 6 end)
        local old = e.pack
        e.pack = {{ total = 9 }}
        assert(old.total == 0 and e.pack.total == 9)
        for n = 1, 5000 do e.numbers[n] = 1 end
    "#
        ))
        .ok();
}

#[test]
fn what_a_list_or_record_holds_may_be_written_without_of() {
    let desk = Desk::new();
    desk.logic(
        "a",
        "data = { r = field.record { b = field.int {}, min = field.bool {} }, l = field.list { field.int {} } }",
    );
    let script = r#"local a = world.spawn({ logics = { { "a", l = { 4 } } } }).a print(a.r, a.l)"#;
    assert_eq!(desk.script(script).ok(), "{\"b\":0,\"min\":false}\t[4]\n");
    desk.logic("a", r#"data = { c = field.choice { options = { "x" } } }"#).script("").fails_with(&["goes in `of`"]);
}
