//! The whole of `gloaming`, with one more Logic. Files, Lua and the editor use it as they would any other:
//!
//!     cargo run --bin gloaming-smithy -- play first-light --mod examples/smithy/mod

use gloaming_engine::{Behaviour, Declaration, Game, Logic, Message, Mod, ObjectId, OrderDeclaration, Result, Value};

/// Sharpens a lord's blade, so that he strikes more blows. It burns charcoal, which it makes again by night.
#[derive(Logic)]
pub struct Smithy {
    /// The sacks in store. Each sharpening takes one.
    #[field(default = 2, min = 0, max = 5, ui = "slider", known = "seen")]
    pub charcoal: i64,
    /// The blows that a sharpening adds.
    #[field(default = 5, min = 1)]
    pub edge: i64,
}

impl Behaviour for Smithy {
    fn declare(logic: &mut Declaration) -> Result<()> {
        logic.on("dawn", |game, smithy, _| {
            game.set(smithy, Smithy::CHARCOAL, 5.min(game.get(smithy, Smithy::CHARCOAL)? + 1))
        });
        let mut order = OrderDeclaration::new("Sharpen", sharpen).key("W").check(check);
        order.with = Some("lord".into());
        logic.order("sharpen", order);
        Ok(())
    }
}

fn check(game: &mut Game, smithy: ObjectId, order: &Message) -> Result<()> {
    if game.get(smithy, Smithy::CHARCOAL)? == 0 {
        order.refuse("The forge is cold until tomorrow.");
    }
    Ok(())
}

fn sharpen(game: &mut Game, smithy: ObjectId, order: &Message) -> Result<()> {
    game.set(smithy, Smithy::CHARCOAL, game.get(smithy, Smithy::CHARCOAL)? - 1)?;
    // `lord` is a Lua Logic, so its fields are reached by name.
    let (lord, strength) = (order.get("who")?, game.registry().slot_named("lord.strength")?);
    let blows = game.read(lord, strength)?.as_int().unwrap_or_default() + game.get(smithy, Smithy::EDGE)?;
    if let Some(player) = game.controller(lord) {
        let news = format!("The smith grinds an edge for {}, who will strike {blows} blows.", game.name(lord));
        game.tell(player, &news);
    }
    game.write(lord, strength, Value::Int(blows))
}

fn main() -> std::process::ExitCode {
    gloaming::main(vec![Mod::named("smithy").with_logic::<Smithy>()])
}
