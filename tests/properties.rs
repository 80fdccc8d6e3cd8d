//! What holds whatever the player does: random orders on `first-light`, with a mod that uses every
//! kind of write.

use gloaming_engine::{Direction, File, Game, Value, record};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::support::{assert_no_faults, repository, start, winning_keys};

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

#[derive(Clone, Debug)]
enum Act {
    /// Any verb that is on offer, allowed or not, to any of the player's lords.
    Order(prop::sample::Index, prop::sample::Index),
    /// A turn and a step, which is how play gets anywhere.
    Stride(prop::sample::Index, usize),
    Meddle(i64),
    Night,
    Tick,
}

fn acts() -> impl Strategy<Value = Vec<Act>> {
    let act = prop_oneof![
        5 => (any::<prop::sample::Index>(), any::<prop::sample::Index>()).prop_map(|(lord, verb)| Act::Order(lord, verb)),
        6 => (any::<prop::sample::Index>(), 0..8usize).prop_map(|(lord, way)| Act::Stride(lord, way)),
        3 => (1..8i64).prop_map(Act::Meddle),
        2 => Just(Act::Night),
        2 => Just(Act::Tick),
    ];
    prop::collection::vec(act, 10..45)
}

/// A game some way along the winning line, so that there are groups and battles to disturb.
fn opening(seed: u64) -> Game {
    let mut game = start("first-light", &[repository("tests/fixtures/meddler").to_str().unwrap()], seed);
    let (player, keys) = (game.players()[0], winning_keys());
    for key in &keys[..seed as usize % (keys.len() - 2)] {
        game.input(player, key).unwrap();
    }
    game
}

fn meddle(game: &mut Game, writes: i64, fail: bool) -> gloaming_engine::Verdict {
    game.order(game.named("meddler").unwrap(), "meddle", &record! { "writes" => writes, "fail" => fail }).unwrap()
}

/// Returns how many steps of undo it made.
fn perform(game: &mut Game, act: &Act) -> usize {
    let lords = game.controlled_by(game.players()[0]);
    let verdicts = match act {
        Act::Order(lord, verb) => {
            let lord = *lord.get(&lords);
            let offers = game.offers(lord, &game.company(lord)).unwrap();
            let offer = verb.get(&offers);
            let first = offer
                .pickers
                .iter()
                .filter_map(|picker| Some((picker.field.clone(), picker.options.first()?.1.clone())));
            let arguments = if offer.verb == "turn" {
                record! { "to" => "n" }
            } else {
                Value::record(first)
            };
            let verdict = game.order(lord, &offer.verb, &arguments).unwrap();
            assert!(offer.refused.is_some() || verdict.is_ok(), "{offer:?} was offered, then {verdict:?}");
            vec![verdict]
        }
        Act::Stride(lord, way) => {
            let (lord, to) = (*lord.get(&lords), Direction::COMPASS[*way]);
            vec![
                game.order(lord, "turn", &record! { "to" => to }).unwrap(),
                game.order(lord, "move", &Value::Nil).unwrap(),
            ]
        }
        Act::Meddle(writes) => vec![meddle(game, *writes, false)],
        Act::Night => vec![game.night().unwrap()],
        Act::Tick => {
            game.tick().unwrap();
            Vec::new()
        }
    };
    assert_no_faults(game);
    verdicts.iter().flatten().count()
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_same_seed_gives_the_same_hash(seed in 0..1000u64, acts in acts()) {
        let (mut first, mut second) = (opening(seed), opening(seed));
        for act in &acts {
            perform(&mut first, act);
            // Looking must change nothing, so only one of them does.
            second.view(second.players()[0], &Value::Nil).unwrap();
            perform(&mut second, act);
        }
        prop_assert_eq!(first.hash(), second.hash());
        prop_assert_ne!(opening(seed).hash(), opening(seed + 61).hash());
    }

    #[test]
    fn saving_and_loading_midway_changes_nothing(seed in 0..1000u64, acts in acts(), midway: prop::sample::Index) {
        let mut straight = opening(seed);
        let (before, after) = acts.split_at(midway.index(acts.len()));
        before.iter().for_each(|act| _ = perform(&mut straight, act));
        let mut loaded = Game::load(straight.mods().clone(), &File::in_memory("save", straight.save_to_bytes())).unwrap();
        prop_assert_eq!(straight.hash(), loaded.hash());
        for act in after {
            prop_assert_eq!(perform(&mut straight, act), perform(&mut loaded, act));
        }
        prop_assert_eq!(straight.hash(), loaded.hash());
        let view = |game: &mut Game| game.view(game.players()[0], &Value::Nil).unwrap();
        prop_assert_eq!(view(&mut straight), view(&mut loaded));
    }

    #[test]
    fn undo_restores_the_hash(seed in 0..1000u64, acts in acts()) {
        let mut game = opening(seed);
        let (start, mut history) = (game.hash(), Vec::new());
        for act in acts.iter().skip_while(|act| matches!(act, Act::Tick)) {
            let before = game.hash();
            match perform(&mut game, act) {
                0 if matches!(act, Act::Tick) && history.is_empty() => return Ok(()),
                0 if matches!(act, Act::Tick) => {}
                0 => prop_assert_eq!(game.hash(), before, "a refused order changes nothing"),
                steps => history.push((before, steps)),
            }
        }
        for (hash, steps) in history.into_iter().rev() {
            prop_assert!((0..steps).all(|_| game.undo()));
            prop_assert_eq!(game.hash(), hash);
        }
        prop_assert_eq!(game.hash(), start);
        // The indexes are not hashed, so they are checked by playing on from here and from a fresh game.
        let mut fresh = opening(seed);
        for act in &acts {
            prop_assert_eq!(perform(&mut game, act), perform(&mut fresh, act));
        }
        prop_assert_eq!(game.hash(), fresh.hash());
    }

    #[test]
    fn a_failing_handler_leaves_no_write(seed in 0..1000u64, acts in acts(), writes in 1..30i64) {
        let (mut game, mut undisturbed) = (opening(seed), opening(seed));
        for act in &acts {
            prop_assert!(meddle(&mut game, writes, true).is_err());
            game.send(game.named("meddler").unwrap(), "meddle", &record! { "writes" => writes, "fail" => true }).unwrap();
            prop_assert_eq!(game.take_faults().len(), 1);
            prop_assert_eq!(perform(&mut game, act), perform(&mut undisturbed, act));
        }
        prop_assert_eq!(game.hash(), undisturbed.hash());
    }
}
