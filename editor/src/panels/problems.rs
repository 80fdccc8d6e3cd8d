//! All that is wrong. A click goes to the fault.

use egui::{Button, RichText, ScrollArea, Ui};
use gloaming_engine::{Error, Name, Origin, Problem, Spot};

use crate::{
    bench::{Bench, Intent},
    panels::Tab,
    theme,
};

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Listed {
    pub cause: String,
    pub origin: Option<Origin>,
    pub object: Option<Name>,
    /// The keys that lead to the value in the object's entry.
    pub keys: Vec<Name>,
    /// A layer, and a class of tile on it.
    pub tile: Option<(Name, Name)>,
}

impl From<&Error> for Listed {
    fn from(error: &Error) -> Self {
        Self { cause: error.cause().into(), origin: error.origin().cloned(), ..Self::default() }
    }
}

impl From<&Problem> for Listed {
    fn from(problem: &Problem) -> Self {
        let listed = Self { origin: Some(problem.file.origin()), ..Self::from(&problem.error) };
        match problem.spot.clone() {
            Spot::Entry(id, keys) => {
                Self { cause: format!("`{id}`: {}", listed.cause), object: Some(id), keys, ..listed }
            }
            Spot::Class(layer, class) => Self { tile: Some((layer, class)), ..listed },
        }
    }
}

pub(super) fn show(ui: &mut Ui, bench: &mut Bench, problems: &[Listed]) {
    if problems.is_empty() {
        ui.label(theme::aside("Nothing is wrong."));
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for problem in problems {
            let place = problem.origin.as_ref().map(|origin| origin.to_string());
            let place =
                place.as_ref().and_then(|place| place.rsplit(['/', '\\']).next()).map(|place| format!("{place}: "));
            let text = RichText::new(format!("⚠ {}{}", place.unwrap_or_default(), problem.cause)).color(theme::ALARM);
            if ui.add(Button::new(text).frame_when_inactive(false).wrap()).clicked() {
                go_to(bench, problem);
            }
        }
    });
}

fn go_to(bench: &mut Bench, Listed { origin, object, keys, tile, .. }: &Listed) {
    let (draft, object) = (bench.project.draft(), object.as_ref().filter(|id| bench.world.find(id).is_some()));
    let first_cell = tile.as_ref().and_then(|(layer, class)| {
        let tiles = draft.layers().get(layer)?;
        let (x, y, _) =
            tiles.sheets.iter().flat_map(|sheet| sheet.tiles()).find(|&(.., tile)| tiles.class(tile) == Some(class))?;
        Some(gloaming_engine::Place { layer: draft.map().layer_named(layer).ok()?, x, y })
    });
    if let Some(id) = object {
        bench.intents.extend([Intent::Reveal(id.clone()), Intent::Show(Tab::Inspector), Intent::Seek(keys.clone())]);
    }
    if let Some(place) = first_cell {
        bench.focus.go_to(draft, place);
        bench.intents.push(Intent::Show(Tab::Map));
    } else if let Some(origin) = origin.as_ref().filter(|origin| origin.line.is_some() || object.is_none()) {
        bench.intents.push(Intent::ShowSource(origin.clone()));
    }
}
