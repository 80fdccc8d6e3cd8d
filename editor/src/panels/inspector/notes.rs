//! Where a value comes from: which file gives it, or who last changed it in play.

use egui::RichText;
use gloaming_engine::{Changer, Name, SlotRef, Spot, World, spec};

use super::Selected;
use crate::{Project, controls::Note, theme};

pub(super) fn note(
    world: &World,
    source: Option<&Project>,
    selected: &Selected,
    slot: SlotRef,
    inner: &[Name],
) -> Note {
    let (first, registry) = (selected.objects[0], world.registry());
    let value = |object| world.value(object, slot).and_then(|value| value.get_in(inner));
    let mut note = Note {
        is_mixed: selected.objects.iter().any(|&object| value(object) != value(first)),
        semantic: registry
            .semantic_at(slot)
            .filter(|_| inner.is_empty() && !SlotRef::UNIVERSAL.contains(&slot))
            .cloned(),
        ..Note::default()
    };
    let Some(project) = source else {
        let by = world.last_author(first, slot).map(|changer| match changer {
            Changer::Outside => "the editor".into(),
            Changer::Handler(by) if by.object == first => format!("its own {}", registry.logic(by.logic).name),
            Changer::Handler(by) => format!("{} of {}", registry.logic(by.logic).name, world.id(by.object)),
        });
        note.origin = by.as_ref().map_or("As the game began.".into(), |by| format!("Last changed by {by}."));
        note.remark =
            by.filter(|_| inner.is_empty()).map(|by| RichText::new(format!("↳ changed by {by}")).color(theme::LIVE));
        return note;
    };
    let (draft, own_name) = (project.draft(), &project.edited().manifest.name);
    let is_own = |&object: &_| {
        draft
            .giver(object, slot, inner)
            .is_some_and(|giver| giver.object == object && giver.mod_name == *own_name && !giver.is_tile)
    };
    note.can_revert = selected.objects.iter().any(is_own);
    note.is_inherited = !note.can_revert;
    note.origin = match draft.giver(first, slot, inner) {
        None => "The default.".into(),
        Some(giver) if giver.is_tile => "From its tile on the map.".into(),
        Some(giver) if giver.object != first => format!("From the template `{}`.", world.id(giver.object)),
        Some(giver) if giver.mod_name != *own_name => format!("From the mod `{}`.", giver.mod_name),
        Some(_) => "Set here.".into(),
    };
    let leads_here = |path: &[Name]| {
        let mut paths = draft.entries(first).flat_map(|(_, entry)| spec::fields(registry, entry));
        inner.is_empty() && paths.any(|(other, at)| at == slot && other == path)
    };
    let mut problems = draft.problems().iter();
    let problem = problems
        .find(|problem| matches!(&problem.spot, Spot::Entry(id, path) if *id == selected.ids[0] && leads_here(path)));
    note.remark = problem.map(|problem| RichText::new(problem.error.cause()).color(theme::ALARM));
    note.is_sought = selected.sought.as_deref().is_some_and(leads_here);
    note
}
