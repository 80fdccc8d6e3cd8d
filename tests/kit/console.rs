//! The console, the message trace and the time for each Logic.

use gloaming::{Answer, Inquiry, Request};

use super::Running;
use crate::support::Desk;

#[test]
fn a_line_is_an_expression_or_statements_and_one_step_of_undo() {
    let game = Running::with(&Desk::new());
    assert_eq!(
        game.lua("1 + 1, 'a', nil, { 1, { x = maren.location } }"),
        "2\t\"a\"\tnil\t{ 1, { x = { 11, 20, \"surface\" } } }"
    );
    assert!(game.lua("maren").starts_with("maren {\n  name = \"Maren\",\n"));
    assert_eq!(game.lua("her = maren; her.energy = 5 -- a comment"), "");
    assert_eq!(game.lua("local more = 2 return her.energy + more"), "7");
    assert_eq!(game.lua("her.energy = 6 error 'boom'"), "error: boom");
    assert_eq!(game.lua("marne"), "error: unknown name `marne`; did you mean `maren`?");
    assert!(game.lua("while true do end").contains("endless loop") && game.lua("if").starts_with("error: Expected"));
    assert_eq!(game.lua("her.energy"), "5");
    game.request(Request::Undo);
    assert_eq!(game.lua("her.energy"), "127");
    game.0.inquire(Inquiry::Run("print('hail', 2)".into()));
    assert!(matches!(game.0.answers.recv().unwrap(), Answer::Printed(lines) if lines == ["hail\t2"]));
}

#[test]
fn names_members_methods_and_quoted_names_are_completed_and_nothing_changes() {
    let game = Running::with(&Desk::new());
    let before = game.lua("world.hash()");
    for (line, expected) in [
        ("print(mare", "print(maren maren_dead"),
        ("maren.lord.str", "maren.lord.strength"),
        ("x = world.get('maren').riders.", "x = world.get('maren').riders.energy total"),
        ("game.players[1]:te", "game.players[1]:tell"),
        ("game.da", "game.day"),
        ("math.fl", "math.floor"),
        ("maren.location.terr", "maren.location.terrain"),
        ("maren:send \"switc", "maren:send \"switch switched"),
        ("'é' .. world.spawn({}).fa", "'é' .. world.spawn({}).facing"),
        ("nobody.", "nobody."),
    ] {
        let Answer::Completed(_, completion) = game.ask(Inquiry::Complete(line.into())) else { panic!() };
        assert_eq!(line[..completion.start].to_owned() + &completion.options.join(" "), expected);
    }
    assert_eq!(game.lua("world.hash()"), before);
}

#[test]
fn the_trace_nests_deliveries_and_the_time_goes_to_the_logic_that_spent_it() {
    let desk = Desk::new();
    desk.logic("bell", "messages = { rung = { by = field.object {} } }, on = { entered = function(self, msg) self.object:send('rung', { by = msg.who }) end }");
    desk.logic("sexton", "on = { rung = function(_, msg) for _ = 1, 2000000 do end msg:refuse 'Hush.' end }");
    desk.write("m/objects/a.ron", r#"{ "belfry": (at: (11, 19), logics: ["bell", "sexton"]) }"#);
    let game = Running::with(&desk);
    game.request(Request::Key("Up".into()));
    let Answer::Watched(log, costs) = game.ask(Inquiry::Watch("belfry".into())) else { panic!() };
    assert!(
        log.len() == 2 && log[0].starts_with("day 1      entered → belfry.bell who=maren from=[11,20,\"surface\"]"),
        "{log:#?}"
    );
    assert_eq!(log[1], "day 1        rung → belfry.sexton by=maren  refused: Hush.");
    let cost = |name| costs.iter().find(|cost| cost.logic == name).unwrap();
    assert!(cost("bell").calls == 1 && cost("sexton").calls == 1 && cost("sexton").total == cost("sexton").longest);
    game.ask(Inquiry::Clear);
    assert!(
        matches!(game.ask(Inquiry::Watch(String::new())), Answer::Watched(log, costs) if log.is_empty() && costs.is_empty())
    );

    let told =
        desk.script_with("game.order('maren', 'move')", &["first-light", "--mod", "m", "--trace", "--profile"]).ok();
    assert!(told.contains("rung → belfry.sexton") && told.contains("total_ms") && told.contains("\nsexton "), "{told}");
}
