//! Mends what bevy_egui makes of the keyboard.

use std::collections::VecDeque;

use bevy::{
    ecs::message::MessageCursor,
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
    window::RequestRedraw,
};
use bevy_egui::{EguiInput, EguiPreUpdateSet, egui};

pub struct KeyboardPlugin;

impl Plugin for KeyboardPlugin {
    fn build(&self, app: &mut App) {
        let before_egui =
            drop_stale_modifiers.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass);
        app.add_systems(First, pace_keys).add_systems(PreUpdate, before_egui);
    }
}

/// All the keys of a frame get the modifiers that were held at its end, and go to the box that had the focus at its
/// start. So on a slow frame, a quick Ctrl+Z would type a z. Keys that would be misread wait for the next frame.
fn pace_keys(
    mut messages: ResMut<Messages<KeyboardInput>>,
    mut cursor: Local<MessageCursor<KeyboardInput>>,
    mut waiting: Local<VecDeque<KeyboardInput>>,
    mut redraws: MessageWriter<RequestRedraw>,
    (workshop, console): (NonSend<super::Workshop>, NonSend<super::Console>),
) {
    waiting.extend(cursor.read(&messages).cloned());
    messages.clear();
    let mut has_pressed = false;
    while let Some(key) = waiting.front().cloned() {
        let is_modifier = matches!(key.logical_key, Key::Shift | Key::Control | Key::Alt | Key::Super | Key::Meta);
        // The game keeps a queue of its own, and has no text boxes.
        let moves_focus = (workshop.is_shown || console.is_open)
            && key.state.is_pressed()
            && matches!(key.logical_key, Key::Enter | Key::Tab | Key::Escape | Key::ArrowUp | Key::ArrowDown);
        let moves_focus =
            moves_focus || (key.state.is_pressed() && matches!(key.key_code, KeyCode::Backquote | KeyCode::F12));
        if has_pressed && (is_modifier || moves_focus) {
            break;
        }
        has_pressed |= key.state.is_pressed() && !is_modifier;
        messages.write_batch(waiting.pop_front());
        if moves_focus {
            break;
        }
    }
    cursor.clear(&messages);
    if !waiting.is_empty() {
        redraws.write(RequestRedraw);
    }
}

/// bevy_egui reports the modifier keys every frame, and any event makes egui ask for another frame.
fn drop_stale_modifiers(mut input: Single<&mut EguiInput>, mut held: Local<egui::Modifiers>) {
    input.events.retain(|event| match event {
        egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *held, *now) != *now,
        _ => true,
    });
}
