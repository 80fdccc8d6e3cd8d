use gloaming_engine::{Behaviour, Declaration, Game, Logic, Message, ObjectId, OrderDeclaration, Result};

/// Bars its cell to everyone while it is shut. A switch can work it.
#[derive(Logic)]
pub struct Door {
    /// Whether it can be passed.
    #[field(known = "seen")]
    pub open: bool,
    /// Whether whoever faces it can open it.
    pub by_hand: bool,
    /// What is said to those whom it stops.
    #[field(default = "The way is barred.")]
    pub refusal: String,
}

impl Behaviour for Door {
    fn declare(logic: &mut Declaration) -> Result<()> {
        logic.needs.push("scenery".into());
        logic.on("try_enter", bar_the_way);
        logic.on("switched", |game, door, switched| game.set(door, Door::OPEN, switched.get("on")?));
        let open = OrderDeclaration::new("Open", |game, door, _| game.set(door, Door::OPEN, true));
        logic.order("open", open.key("O").check(check_open));
        Ok(())
    }
}

fn bar_the_way(game: &mut Game, door: ObjectId, step: &Message) -> Result<()> {
    if !game.get(door, Door::OPEN)? && step.get::<ObjectId>("who")? != door {
        step.refuse(game.get(door, Door::REFUSAL)?);
    }
    Ok(())
}

fn check_open(game: &mut Game, door: ObjectId, order: &Message) -> Result<()> {
    if game.get(door, Door::OPEN)? {
        order.refuse("It is open already.");
    } else if !game.get(door, Door::BY_HAND)? {
        order.refuse("It cannot be opened by hand.");
    }
    Ok(())
}
