//! Finds the cheapest way between two cells, by asking the Logics what each step would cost.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, hash_map::Entry},
};

use rustc_hash::FxHashMap;

use super::{fuel, step::Step};
use crate::{Direction, Discovery, Game, Message, ObjectId, Place, Result, Value, declare::Builtin};

pub struct Route {
    /// Each cell entered, with the direction of the step into it.
    pub steps: Vec<(Direction, Place)>,
    pub cost: i64,
}

impl Game {
    /// The cheapest route on the mover's layer, or `None`. A step costs what a broadcast of
    /// `step_cost` says, and is barred by a refusal of that or of `try_enter`. Nothing changes.
    ///
    /// With a `player` it keeps to the cells that he has discovered, and `why` is `"plan"`, not `"route"`.
    pub fn route(&mut self, who: ObjectId, goal: Place, player: Option<ObjectId>) -> Result<Option<Route>> {
        let open = |game: &Self, place| player.is_none_or(|player| game.discovery(player, place) > Discovery::Unseen);
        let start = self.place_of(who)?;
        if start.layer != goal.layer || !self.map().contains(goal) || !open(self, goal) {
            return Ok(None);
        }
        // No step costs less than 1, so this never overestimates.
        let steps_left = |place: Place| i64::from((place.x - goal.x).abs().max((place.y - goal.y).abs()));
        let mut best = FxHashMap::from_iter([(start, (0, Direction::N))]);
        let mut frontier = BinaryHeap::from([Reverse((steps_left(start), 0i64, start))]);
        let why = Value::from(if player.is_some() { "plan" } else { "route" });
        while let Some(Reverse((_, cost, from))) = frontier.pop() {
            if from == goal {
                return Ok(Some(Route { steps: retrace(&best, start, goal), cost }));
            }
            if best[&from].0 < cost {
                continue;
            }
            fuel::spend(1);
            for direction in Direction::COMPASS {
                let Some(to) = self.map().neighbour(from, direction) else { continue };
                if best.get(&to).is_some_and(|known| known.0 <= cost + 1) || !open(self, to) {
                    continue;
                }
                let Some(extra) = self.cost_of(&Step { who, from, to, direction, why: why.clone() })? else { continue };
                let total = cost.saturating_add(extra);
                match best.entry(to) {
                    Entry::Occupied(known) if known.get().0 <= total => continue,
                    entry => entry.insert_entry((total, direction)),
                };
                frontier.push(Reverse((total.saturating_add(steps_left(to)), total, to)));
            }
        }
        Ok(None)
    }

    fn cost_of(&mut self, step: &Step) -> Result<Option<i64>> {
        self.preview(|game| {
            if game.tell_of(step, Builtin::TryEnter, step.to)?.is_refused() {
                return Ok(None);
            }
            let message = Message::builtin(game, Builtin::StepCost, step.values().into_iter().chain([1.into()]));
            game.deliver_to_all(&message)?;
            if message.is_refused() { Ok(None) } else { message.get("cost") }
        })
    }
}

fn retrace(best: &FxHashMap<Place, (i64, Direction)>, start: Place, goal: Place) -> Vec<(Direction, Place)> {
    let (mut steps, mut place) = (Vec::new(), goal);
    while place != start {
        let direction = best[&place].1;
        steps.push((direction, place));
        place = place.offset(-direction.offset().0, -direction.offset().1);
    }
    steps.reverse();
    steps
}
