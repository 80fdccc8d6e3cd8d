//! The `sight` library: which cells a lord discovers for his player.

use gloaming_engine::{Args, Discovery, Game, Native, ObjectId, Place, Reply, Result, Value};

use crate::TerrainInfo;

pub const LIBRARY: &[(&str, Native)] = &[("gaze", gaze), ("survey", survey), ("looked_at", looked_at)];

type Offset = (i32, i32);

/// What a lord sees by facing north, and by facing north-east.
const FACING: [&[Offset]; 2] = [
    &[(0, 0), (0, -1), (-1, -1), (1, -1), (-2, -1), (2, -1), (0, -2), (-1, -2), (1, -2)],
    &[(0, 0), (0, -1), (0, -2), (1, 0), (2, 0), (1, -1), (1, -2), (2, -1)],
];

/// Each cell within sight in one quarter, and the cells in the way with the divisor of their obstruction.
const LINES: [(Offset, &[(Offset, i64)]); 21] = [
    ((0, 1), &[]),
    ((1, 0), &[]),
    ((1, 1), &[]),
    ((0, 2), &[((0, 1), 1)]),
    ((0, 3), &[((0, 1), 1), ((0, 2), 1)]),
    ((0, 4), &[((0, 1), 1), ((0, 2), 1), ((0, 3), 1)]),
    ((2, 0), &[((1, 0), 1)]),
    ((3, 0), &[((1, 0), 1), ((2, 0), 1)]),
    ((4, 0), &[((1, 0), 1), ((2, 0), 1), ((3, 0), 1)]),
    ((2, 2), &[((1, 1), 1)]),
    ((3, 3), &[((1, 1), 1), ((2, 2), 1)]),
    ((1, 2), &[((0, 1), 2), ((1, 1), 2)]),
    ((2, 1), &[((1, 0), 2), ((1, 1), 2)]),
    ((1, 3), &[((0, 1), 2), ((1, 1), 2), ((0, 2), 3), ((1, 2), 3)]),
    ((3, 1), &[((1, 0), 2), ((1, 1), 2), ((2, 0), 2), ((2, 1), 2)]),
    ((2, 3), &[((0, 1), 3), ((1, 1), 2), ((1, 2), 2), ((2, 2), 3)]),
    ((3, 2), &[((1, 0), 3), ((1, 1), 2), ((2, 1), 2), ((2, 2), 3)]),
    ((1, 4), &[((0, 1), 2), ((0, 2), 2), ((1, 2), 3), ((0, 3), 3), ((1, 3), 3)]),
    ((4, 1), &[((1, 0), 2), ((1, 1), 3), ((2, 0), 2), ((2, 1), 3), ((3, 1), 3)]),
    ((2, 4), &[((0, 1), 2), ((1, 1), 2), ((0, 2), 2), ((1, 2), 2), ((1, 3), 2), ((2, 3), 3)]),
    ((4, 2), &[((1, 0), 3), ((1, 1), 2), ((2, 1), 3), ((3, 1), 3), ((3, 2), 3)]),
];

/// The player for whom the lord looks, and where he stands.
fn lookout(game: &Game, lord: ObjectId) -> Option<(ObjectId, Place)> {
    game.controller(lord).zip(game.location(lord))
}

/// `gaze(lord)`: discovers the cells before him.
fn gaze(game: &mut Game, args: Args) -> Result<Reply> {
    let lord = args.object(game, 0)?;
    let Some((player, here)) = lookout(game, lord) else { return Ok(Reply::Nothing) };
    let facing = game.facing(lord);
    for &offset in FACING[facing as usize % 2] {
        let (dx, dy) = (0..facing as usize / 2).fold(offset, |(dx, dy), _| (-dy, dx));
        game.discover(player, here.offset(dx, dy), Discovery::Seen);
    }
    if let Some(ahead) = game.map().neighbour(here, facing) {
        game.discover(player, ahead, Discovery::LookedAt);
    }
    Ok(Reply::Nothing)
}

/// `survey(lord)`: discovers the cells all round him that the land does not hide.
fn survey(game: &mut Game, args: Args) -> Result<Reply> {
    let Some((player, here)) = lookout(game, args.object(game, 0)?) else { return Ok(Reply::Nothing) };
    let (visibility, obstruction) = (game.slot(&TerrainInfo::VISIBILITY)?, game.slot(&TerrainInfo::OBSTRUCTION)?);
    for (east, south) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
        let place = |(dx, dy): Offset| here.offset(dx * east, dy * south);
        for (target, in_the_way) in LINES {
            let terrain = |offset, slot| game.value(game.map().terrain(place(offset))?, slot)?.as_int();
            let blocked: i64 =
                in_the_way.iter().map(|&(offset, divisor)| terrain(offset, obstruction).unwrap_or(0) / divisor).sum();
            if blocked < terrain(target, visibility).unwrap_or(1) {
                game.discover(player, place(target), Discovery::Seen);
            }
        }
    }
    Ok(Reply::Nothing)
}

/// `looked_at(player, centre, reach)`: the cells within `reach` each way that he has looked at or visited.
fn looked_at(game: &mut Game, args: Args) -> Result<Reply> {
    let (player, centre, reach) =
        (args.object(game, 0)?, args.place(game, 1)?, args.get::<i64>(2)?.clamp(0, 256) as i32);
    let layer = game.map().layer(centre.layer);
    let span = |middle: i32, side: i32| (middle - reach).max(0)..side.min(middle + reach + 1);
    let places =
        span(centre.y, layer.rows).flat_map(|y| span(centre.x, layer.columns).map(move |x| Place { x, y, ..centre }));
    Reply::of(Value::list(places.filter(|&place| game.discovery(player, place) >= Discovery::LookedAt)))
}
