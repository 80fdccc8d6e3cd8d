//! The colour that stands for a class of tile.

use egui::Color32;
use gloaming_engine::{Kind, ObjectId, Role, World};

use crate::format::colour_by_name;

/// An object's own colour, or that of another with its `look`. Anything else gets one from its name.
pub(crate) fn class_colour(world: &World, role: Role, class: &str) -> [u8; 3] {
    let of_object = world.find(class).filter(|_| role.names_objects()).and_then(|object| {
        let look = world.look_of(Some(object));
        let peers = world.logics_of(object).iter().flat_map(|&logic| world.holders(logic));
        let alike = peers.filter(|&other| !look.is_empty() && world.look_of(Some(other)) == look);
        [object].into_iter().chain(alike).find_map(|object| given_colour(world, object))
    });
    of_object.unwrap_or_else(|| colour_by_name(class))
}

/// The first of its colour fields that is not at its default.
fn given_colour(world: &World, object: ObjectId) -> Option<[u8; 3]> {
    let registry = world.registry();
    let slots = world.logics_of(object).iter().flat_map(|&logic| registry.logic(logic).fields.values());
    slots.filter(|&&slot| registry.field(slot).kind == Kind::Colour).find_map(|&slot| {
        let value =
            world.value(object, slot).filter(|&value| world.initial(registry.field(slot)).as_ref() != Ok(value))?;
        let [red, green, blue, _] = Color32::from_hex(value.as_str()?).ok()?.to_srgba_unmultiplied();
        Some([red, green, blue])
    })
}
