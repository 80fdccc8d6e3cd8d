//! The `blows` library: the inner loop of a battle. Who fights, and what comes of it, is decided in Lua.

use gloaming_engine::{Args, Game, Native, Record, Reply, Result, fail, record};

pub const LIBRARY: &[(&str, Native)] = &[("exchange", exchange)];

/// The men that one wound costs, and that it takes to strike one blow.
const FILE_OF_MEN: i64 = 5;
/// A battle is one call from Lua, which the runaway guard cannot interrupt.
const MAX_BLOWS: i64 = 50_000_000;

#[derive(Record)]
struct Champion {
    blows: i64,
    success: i64,
}

#[derive(Record)]
struct Army {
    men: i64,
    success: i64,
}

struct Side {
    armies: Vec<Army>,
    /// Indexes of the armies that still have men, in order.
    standing: Vec<usize>,
    slain: Vec<i64>,
}

impl Side {
    fn new(armies: Vec<Army>) -> Self {
        let standing = (0..armies.len()).filter(|&index| armies[index].men > 0).collect();
        Self { slain: vec![0; armies.len()], armies, standing }
    }

    /// Takes `blows` struck with `success`, and returns the men lost.
    fn suffer(&mut self, game: &mut Game, blows: i64, success: i64) -> Result<i64> {
        let mut lost = 0;
        for _ in 0..blows {
            if self.standing.is_empty() {
                break;
            }
            if game.random(0, 255)? >= success {
                continue;
            }
            let position = game.random(0, self.standing.len() as i64 - 1)? as usize;
            let target = &mut self.armies[self.standing[position]];
            if game.random(0, 255)? > target.success {
                let fallen = target.men.min(FILE_OF_MEN);
                (target.men, lost) = (target.men - fallen, lost + fallen);
                if target.men == 0 {
                    self.standing.remove(position);
                }
            }
        }
        Ok(lost)
    }

    fn strike(&mut self, game: &mut Game, other: &mut Self) -> Result<()> {
        for &index in &self.standing {
            let Army { men, success } = self.armies[index];
            self.slain[index] += other.suffer(game, men / FILE_OF_MEN, success)?;
        }
        Ok(())
    }

    fn results(&self) -> Vec<gloaming_engine::Value> {
        self.armies
            .iter()
            .zip(&self.slain)
            .map(|(army, &slain)| record! { "men" => army.men, "slain" => slain })
            .collect()
    }
}

/// `exchange(champions, friends, foes, rounds)`: the champions strike at the foes, then each round the
/// friends do and the foes strike back. Returns `champions`, the number that each slew, and `friends`
/// and `foes`, each army's `men` left and the number `slain` by it.
fn exchange(game: &mut Game, args: Args) -> Result<Reply> {
    let (champions, rounds) = (args.get::<Vec<Champion>>(0)?, args.get::<i64>(3)?);
    let (mut friends, mut foes) = (Side::new(args.get(1)?), Side::new(args.get(2)?));
    let by_armies = friends
        .armies
        .iter()
        .chain(&foes.armies)
        .map(|army| (army.men.max(0) / FILE_OF_MEN + 1).saturating_mul(rounds));
    if champions.iter().map(|champion| champion.blows.max(0)).chain(by_armies).fold(rounds, i64::saturating_add)
        > MAX_BLOWS
    {
        fail!("a battle is limited to {MAX_BLOWS} blows");
    }
    let slain = champions
        .iter()
        .map(|champion| foes.suffer(game, champion.blows, champion.success))
        .collect::<Result<Vec<_>>>()?;
    for _ in 0..rounds {
        friends.strike(game, &mut foes)?;
        foes.strike(game, &mut friends)?;
    }
    Reply::of(record! { "champions" => slain, "friends" => friends.results(), "foes" => foes.results() })
}
