//! The subset of SQL.

use crate::support::{Desk, Ran};

fn query(sql: &str) -> Ran {
    let desk = Desk::new();
    desk.write(
        "m/objects/a.ron",
        r#"{
        "ann": (template: "lord", name: "Ann", at: (1, 1), energy: 10, riders: (total: 100)),
        "bob": (template: "lord", name: "Bob", at: (1, 1), energy: 30, liege: "ann", facing: "ne"),
        "cy": (template: "lord", name: "O'Cy", at: (4, 5), energy: 25, liege: "ann", alive: false),
    }"#,
    );
    desk.gloaming(&["run", "blank", "--mod", "m", "--json", "--query", sql])
}

#[test]
fn queries_give_the_rows_that_sql_would() {
    let cases = [
        (
            "SELECT name, liege.name AS liege FROM lord WHERE alive ORDER BY name DESC LIMIT 8",
            r#"[{"name":"Bob","liege":"Ann"},{"name":"Ann","liege":null}]"#,
        ),
        (
            "select count(*) AS n, sum(energy) AS e, min(name) AS first, avg(energy / 4) AS mean from lord",
            r#"[{"n":3,"e":65,"first":"Ann","mean":5.0}]"#,
        ),
        ("SELECT count(*), sum(energy) FROM lord WHERE false", r#"[{"count(*)":0,"sum(energy)":null}]"#),
        ("SELECT liege, count(*) AS n FROM lord GROUP BY liege HAVING n > 1", r#"[{"liege":"ann","n":2}]"#),
        ("SELECT DISTINCT location FROM lord", r#"[{"location":[1,1,"surface"]},{"location":[4,5,"surface"]}]"#),
        ("SELECT id FROM lord WHERE liege <> 'bob'", r#"[{"id":"bob"},{"id":"cy"}]"#),
        ("SELECT id FROM lord WHERE NOT (liege = 'bob' OR energy > 26)", r#"[{"id":"cy"}]"#),
        ("SELECT id FROM lord WHERE liege IS NULL AND riders.total BETWEEN 1 AND 100", r#"[{"id":"ann"}]"#),
        ("SELECT id FROM lord WHERE name LIKE 'o''_%' OR facing IN ('ne', 'e')", r#"[{"id":"bob"},{"id":"cy"}]"#),
        (
            "SELECT id, distance(object, liege) AS d FROM lord ORDER BY d DESC, 1 LIMIT 2 OFFSET 1",
            r#"[{"id":"bob","d":0},{"id":"ann","d":null}]"#,
        ),
        (
            "SELECT upper(name) || (-energy % 7) AS s, time, lord.hidden FROM energy WHERE energy < 11",
            r#"[{"s":"ANN-3","time":16,"lord.hidden":false}]"#,
        ),
        (
            "SELECT location.terrain.name AS t, 1 / 0 AS z FROM lord WHERE location.x = 4",
            r#"[{"t":"Plains","z":null}]"#,
        ),
    ];
    for (sql, rows) in cases {
        assert_eq!(query(sql).ok().trim(), rows, "{sql}");
    }
}

#[test]
fn a_mistake_is_an_error_even_with_no_rows() {
    let cases = [
        ("SELECT nmae FROM door", "did you mean `name`?"),
        ("SELECT liege.hoem FROM door", "did you mean `home`?"),
        ("SELECT riders.totl FROM door", "did you mean `total`?"),
        ("SELECT open.x FROM door", "cannot follow"),
        ("SELECT name FROM lrod", "did you mean `lord`?"),
        ("SELECT cuont(*) FROM lord", "did you mean `count`?"),
        ("SELECT name, count(*) FROM lord", "`name` must be in GROUP BY"),
        ("SELECT name FROM lord WHERE energy = '10'", "something to compare with 10"),
        ("SELECT name FROM lord WHERE energy = :level", "no value was given for `:level`"),
        ("SELECT name FROM lord JOIN door ON true", "no alias or join"),
        ("SELECT name FROM lord FETCH FIRST 1 ROW ONLY", "are understood"),
        ("SELECT count(*) FILTER (WHERE alive) FROM lord", "is not understood"),
        ("DELETE FROM lord", "expected one SELECT"),
        ("SELECT name FROM lord WHERE", "Expected"),
    ];
    for (sql, error) in cases {
        query(sql).fails_with(&[error]);
    }
    query(&format!("SELECT 1{} FROM lord", "+1".repeat(2000))).fails_with(&["may nest"]);
}

#[test]
fn parameters_stay_values() {
    Desk::new()
        .script(
            r#"
        local odd = world.spawn { template = "lord", name = "x' OR '1'='1", at = { 2, 3 } }
        world.spawn { template = "lord", name = "y" }
        local by_name = world.query("SELECT object FROM lord WHERE name = :name", { name = odd.name })
        assert(#by_name == 1 and by_name[1].object == odd)
        fails("did you mean `object`?", function() return by_name[1].objcet end)
        assert(#world.query("SELECT id FROM lord WHERE liege = :liege", { liege = odd.liege }) == 0)
        fails("no value was given for `:liege`", function() world.query("SELECT id FROM lord WHERE liege = :liege", { leige = odd }) end)
        assert(#world.query("SELECT lord.name FROM lord WHERE name IN (:names)", { names = { "y", "z" } }) == 1)
        for _, here in ipairs { odd.location, { 2, 3 }, { x = 2, y = 3, layer = "surface" } } do
          assert(world.query("SELECT count(*) AS n FROM lord WHERE location = :here", { here = here })[1].n == 1)
        end
    "#,
        )
        .ok();
}
