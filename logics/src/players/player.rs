use gloaming_engine::{
    Behaviour, Declaration, Direction, Game, Logic, Message, ObjectId, Result, Value, Verdict, record,
};

/// Turns one person's key presses into orders. Replace it to change the controls.
#[derive(Logic)]
pub struct Player {
    /// The object that takes his orders.
    #[field(binds = "selected")]
    pub selected: Option<ObjectId>,
}

impl Behaviour for Player {
    fn declare(logic: &mut Declaration) -> Result<()> {
        logic.needs.extend(["commander".into(), "memory".into(), "outlook".into()]);
        logic.on("input", |game, player, input| {
            obey(game, player, input)?.unwrap_or_else(|reason| input.refuse(reason));
            Ok(())
        });
        Ok(())
    }
}

fn obey(game: &mut Game, player: ObjectId, input: &Message) -> Result<Verdict> {
    let key: String = input.get("key")?;
    let selected = game.get(player, Player::SELECTED)?.filter(|&object| game.controller(object) == Some(player));
    if let Some(who) = selected
        && let Some(to) = turning(&key, game.facing(who))
    {
        return game.order(who, "turn", &record! { "to" => to });
    }
    let mut offers = Vec::new();
    for who in selected.into_iter().chain([player]) {
        let bound = game
            .offers(who, &game.company(who))?
            .into_iter()
            .filter(|offer| offer.key.as_deref().is_some_and(|other| other.eq_ignore_ascii_case(&key)));
        offers.extend(bound.map(|offer| (who, offer)));
    }
    // Orders may share a key if they are never open together, as hiding and unhiding are not.
    let Some((who, offer)) = offers.iter().min_by_key(|(_, offer)| offer.refused.is_some()) else { return Ok(Ok(())) };
    match (&offer.refused, offer.sole_arguments()) {
        (Some(reason), _) => Ok(Err(reason.clone())),
        (None, Some(arguments)) => game.order(*who, &offer.verb, &arguments),
        (None, None) => input.set(game, "ask", Value::from(offer.verb.clone())).map(Ok),
    }
}

/// The way that a key turns someone: by the arrows, or by 1 to 8 clockwise from north.
fn turning(key: &str, facing: Direction) -> Option<Direction> {
    match key {
        "Left" => Some(facing.turned(-1)),
        "Right" => Some(facing.turned(1)),
        "Down" => Some(facing.turned(4)),
        digit => Direction::COMPASS.get(digit.parse::<usize>().ok()?.checked_sub(1)?).copied(),
    }
}
