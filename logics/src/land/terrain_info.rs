use gloaming_engine::{Behaviour, Declaration, Game, Logic, Message, ObjectId, Place, Result, Role};

/// A kind of terrain. Cells refer to it, and it hears each step on to or off one of them.
#[derive(Logic)]
pub struct TerrainInfo {
    /// The patch that draws it.
    #[field(binds = "look")]
    pub look: String,
    /// Its colour on the editor's map.
    #[field(kind = "colour")]
    pub swatch: String,
    /// Nothing can enter it.
    #[field(known = "seen", group = "Travel")]
    pub blocked: bool,
    /// The extra time that a lord spends to enter it.
    #[field(min = 0, known = "seen", group = "Travel")]
    pub cost: i64,
    /// Regiments go round it if they can, and are slowed if not.
    #[field(known = "seen", group = "Travel")]
    pub rough: bool,
    /// What it adds to the success of whoever holds a stronghold on it.
    #[field(known = "seen", group = "Battle")]
    pub defence: i64,
    /// Riders lose part of their advantage on it.
    #[field(known = "seen", group = "Battle")]
    pub steep: bool,
    /// It is discovered while what stands in the way adds up to less than this.
    #[field(default = 3, min = 0, group = "Sight")]
    pub visibility: i64,
    /// How much it stands in the way.
    #[field(default = 1, min = 0, group = "Sight")]
    pub obstruction: i64,
    /// An army on it shows from afar.
    #[field(group = "Sight")]
    pub open: bool,
    /// It catches the eye of a lord looking its way.
    #[field(default = true, group = "Sight")]
    pub landmark: bool,
    /// The map names it once it has been looked at.
    #[field(group = "Sight")]
    pub charted: bool,
    /// As in "he stands at".
    #[field(default = "at", known = "seen", group = "Words")]
    pub preposition: String,
    /// Its name takes no "a".
    #[field(known = "seen", group = "Words")]
    pub plural: bool,
    /// A place's name, from `{terrain}`, `{area}`, and `{bare}` for the area without its article.
    #[field(default = "the {terrain} of {area}", known = "seen", group = "Words")]
    pub pattern: String,
}

impl Behaviour for TerrainInfo {
    fn declare(logic: &mut Declaration) -> Result<()> {
        logic.brush = Some(Role::Terrain);
        logic.on("try_enter", bar_the_way);
        Ok(())
    }
}

fn bar_the_way(game: &mut Game, terrain: ObjectId, step: &Message) -> Result<()> {
    if game.get(terrain, TerrainInfo::BLOCKED)? && game.map().terrain(step.get::<Place>("to")?) == Some(terrain) {
        step.refuse(format!("There is no way through the {}.", game.name(terrain)));
    }
    Ok(())
}
