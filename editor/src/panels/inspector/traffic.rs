//! The foot of the inspector: what points at an object, and in play, what it has heard.

use egui::{CollapsingHeader, RichText, Ui};
use gloaming_engine::{Heard, ObjectId, SlotRef, Value, World};

use crate::{
    bench::{Bench, Intent},
    edit::references,
    theme,
};

const MAX_LISTED: usize = 40;

pub(super) fn referrers(world: &World, object: ObjectId) -> Vec<(ObjectId, SlotRef)> {
    let mut found = Vec::new();
    for other in world.templates().chain(world.objects()) {
        references(world, other, &mut |slot, target| {
            if *target == Value::Object(object) && found.last() != Some(&(other, slot)) {
                found.push((other, slot));
            }
        });
    }
    found
}

pub(super) fn show(ui: &mut Ui, bench: &mut Bench, object: ObjectId, referrers: &[(ObjectId, SlotRef)]) {
    if referrers.is_empty() {
        return;
    }
    let header = CollapsingHeader::new(theme::bold(format!("Pointed at by {}", referrers.len())));
    header.id_salt(("referrers", object)).default_open(true).show(ui, |ui| {
        for &(other, slot) in referrers.iter().take(MAX_LISTED) {
            if ui.link(format!("{}: {}", bench.title(other), bench.world.registry().slot_name(slot))).clicked() {
                bench.intents.push(Intent::Reveal(bench.world.id(other).clone()));
            }
        }
        if referrers.len() > MAX_LISTED {
            ui.weak(format!("and {} more", referrers.len() - MAX_LISTED));
        }
    });
}

/// Newest first.
pub(super) fn heard(ui: &mut Ui, bench: &Bench, object: ObjectId) {
    let Some(game) = bench.game else { return };
    let header = CollapsingHeader::new(theme::bold("Messages heard").color(theme::LIVE)).default_open(true);
    header.show(ui, |ui| {
        if game.heard(object).next().is_none() {
            ui.weak("None yet.");
        }
        egui::ScrollArea::vertical().max_height(96.0).min_scrolled_height(96.0).auto_shrink([false, true]).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for Heard { message, logic, day, times, fields, refused, failed } in game.heard(object).rev() {
                    let times = if *times > 1 { format!(" × {times}") } else { String::new() };
                    let end = refused.as_ref().map_or(if *failed { ", failed".into() } else { String::new() }, |why| {
                        format!(", refused: {why}")
                    });
                    let line = RichText::new(format!("Day {day}: {message}{times} → {logic}{end}"));
                    ui.label(if end.is_empty() { line } else { line.color(theme::ALARM) })
                        .on_hover_text(game.text_of(fields));
                }
            },
        );
    });
    ui.separator();
}
