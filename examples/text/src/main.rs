//! A front end with no window. It sends requests and reads views, and knows nothing else of the game, so every
//! mod's orders are on offer by themselves:
//!
//!     cargo run --bin gloaming-text -- first-light riddle-door

use std::io::stdin;

use gloaming::{Launch, Reply, Request, Simulation};
use gloaming_engine::{Error, Name, Offer, Result, Value, View, record};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let scenario = arguments.next().unwrap_or_else(|| "first-light".into());
    let launch = Launch { scenario, mods: arguments.collect(), ..Launch::default() };
    let simulation = Simulation::spawn(gloaming::catalog()?, Some(launch), || {})?;
    let (mut reply, _) = simulation.replies.recv().map_err(Error::new)?;
    println!("{}. Type an order and its arguments, such as `turn ne`; or `undo`, or `quit`.", reply.view.title);
    tell(&reply);
    for line in stdin().lines() {
        let line = line.map_err(Error::new)?;
        match request(&reply.view, line.trim()) {
            _ if line.trim() == "quit" => break,
            Ok(request) => simulation.send(request),
            Err(advice) => {
                println!("{advice}");
                continue;
            }
        }
        // Ticks send replies too.
        let mut replies = simulation.replies.iter().map(|(reply, _)| reply);
        reply = replies.find(|reply| reply.answers).ok_or_else(|| Error::new("the game has stopped"))?;
        tell(&reply);
    }
    Ok(())
}

fn tell(Reply { view, notice, errors, .. }: &Reply) {
    errors.iter().for_each(|error| eprintln!("error: {error}"));
    match notice {
        Some(notice) => println!("{notice}"),
        None => view.news.iter().for_each(|news| println!("{news}")),
    }
    if let Some(outcome) = &view.outcome {
        return println!("The game is {outcome}.");
    }
    if let Some(eye) = &view.eye {
        let seen = |steps: i32| {
            let (x, y) = (eye.x + steps * eye.facing.offset().0, eye.y + steps * eye.facing.offset().1);
            let land = view.cells.iter().filter(|cell| (cell.x, cell.y) == (x, y)).map(|cell| cell.look.as_str());
            let things = view.sprites.iter().filter(|sprite| (sprite.x, sprite.y) == (x, y));
            let mut words = Vec::from_iter(
                land.chain(things.map(|thing| if thing.name.is_empty() { &thing.look } else { &thing.name }.as_str())),
            );
            words.dedup();
            words.join(", ").replace('_', " ")
        };
        println!("Day {}. {} faces {}. Here: {}. Ahead: {}.", view.day, eye.id, eye.facing.word(), seen(0), seen(1));
    }
    let open = view.orders.iter().filter(|offer| offer.refused.is_none());
    println!("Orders: {}.", Vec::from_iter(open.map(|offer| offer.verb.as_str())).join(", "));
}

fn request(view: &View, line: &str) -> Result<Request, String> {
    let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
    match view.orders.iter().find(|offer| offer.verb == verb) {
        Some(offer) => {
            Ok(Request::Order { to: offer.object.clone(), verb: verb.into(), with: arguments(offer, rest)? })
        }
        None if verb == "undo" => Ok(Request::Undo),
        None => Err(format!("There is no order `{verb}` here.")),
    }
}

/// A word for each of the order's pickers, of which the last takes the rest of the line.
fn arguments(offer: &Offer, text: &str) -> Result<Value, String> {
    let (mut words, mut arguments) = (text.splitn(offer.pickers.len(), ' '), record! {});
    for picker in offer.pickers.iter().filter(|_| offer.refused.is_none()) {
        let word = words.next().unwrap_or_default();
        let is_meant =
            |(label, value): &&(Name, Value)| label.eq_ignore_ascii_case(word) || value.as_str() == Some(word);
        let labels = || Vec::from_iter(picker.options.iter().map(|(label, _)| label.as_str())).join(", ");
        let numbers = Vec::from_iter(word.split(',').map_while(|number| number.trim().parse::<i64>().ok()));
        let value = match (&picker.options[..], &numbers[..]) {
            ([], _) if picker.is_text => word.into(),
            ([], []) => return Err(format!("Give {}: a number, or x,y.", picker.label)),
            ([], [number]) => Value::Int(*number),
            ([], _) => Value::list(numbers),
            ([(_, only)], _) if word.is_empty() => only.clone(),
            (all, _) => {
                all.iter().find(is_meant).ok_or_else(|| format!("Give {}: {}.", picker.label, labels()))?.1.clone()
            }
        };
        arguments = arguments.with(&picker.field, value);
    }
    offer.refused.as_ref().map_or(Ok(arguments), |reason| Err(reason.to_string()))
}
