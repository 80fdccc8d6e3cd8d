//! The game's window. It shows the views that the simulation sends, and sends back what the player does.

mod button;
mod chart;
mod console;
mod gadgets;
mod gauge;
mod interface;
mod keyboard;
mod landscape;
mod options;
mod pictures;
mod question;
mod retouch;
mod theme;
mod workshop;

use std::{
    process::ExitCode,
    sync::{Arc, OnceLock},
};

use bevy::{
    log::{Level, LogPlugin},
    prelude::*,
    render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin},
    window::{PrimaryWindow, RequestRedraw, WindowCloseRequested, WindowMode, WindowResizeConstraints},
    winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent},
};
use bevy_egui::{EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext, egui};
use console::Console;
use gloaming_editor::Whose;
use gloaming_engine::{Catalog, ModSet, fail};
use interface::Interface;
use landscape::{Landscape, LandscapePlugin};
use workshop::Workshop;

use crate::{Launch, Simulation};

/// What the window shows first.
pub enum Opening {
    Title,
    Game(Launch),
    /// With nothing named, the editor asks.
    Editor(Option<(ModSet, Whose)>),
}

/// Returns when the window closes.
pub fn open(catalog: Catalog, opening: Opening) -> gloaming_engine::Result<ExitCode> {
    let waker = Arc::new(OnceLock::<EventLoopProxy<WinitUserEvent>>::new());
    let shared = waker.clone();
    let wake = move || {
        shared.get().and_then(|proxy| proxy.send_event(WinitUserEvent::WakeUp).ok());
    };
    // Before the window, so that a broken mod is an error in the terminal and nothing more.
    let launch = if let Opening::Game(launch) = &opening { Some(launch.clone()) } else { None };
    let interface = Interface::new(Simulation::spawn(catalog.clone(), launch, wake.clone())?)?;
    let mut workshop = Workshop::new(catalog, Arc::new(wake));
    if let Opening::Editor(subject) = opening {
        workshop.open(&interface, subject)?;
    }
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        fail!("there is no X11 display to open a window on; `gloaming run` and `gloaming shot` need none");
    }

    let resize_constraints = WindowResizeConstraints { min_width: 640.0, min_height: 480.0, ..default() };
    let window = Window { title: "Gloaming".into(), resize_constraints, ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
        // Frames are drawn only when something changes, so each must be whole when it is.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, EguiPlugin::default(), keyboard::KeyboardPlugin, LandscapePlugin))
        .insert_non_send(interface)
        .insert_non_send(workshop)
        .insert_non_send(Console::new())
        .add_systems(Startup, add_camera)
        .add_systems(PreUpdate, receive)
        .add_systems(EguiPrimaryContextPass, show);
    waker.get_or_init(|| (**app.world().resource::<EventLoopProxyWrapper>()).clone());
    Ok(if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn add_camera(mut commands: Commands, mut settings: ResMut<EguiGlobalSettings>) {
    settings.auto_create_primary_context = false;
    commands.spawn((Camera2d, Msaa::Off, PrimaryEguiContext));
}

/// New glyphs and portraits reach the GPU a frame late, so the window must not sleep on a reply's first frame.
fn receive(
    mut interface: NonSendMut<Interface>,
    mut workshop: NonSendMut<Workshop>,
    mut console: NonSendMut<Console>,
    mut redraws: MessageWriter<RequestRedraw>,
    mut closings: MessageReader<WindowCloseRequested>,
) {
    interface.receive(|reply| {
        redraws.write(RequestRedraw);
        console.game_moved(&reply.errors);
        if !reply.is_editors {
            workshop.game_moved();
        }
    });
    if console.receive(&interface.simulation) {
        redraws.write(RequestRedraw);
    }
    if closings.read().count() > 0 {
        interface.exit = Some(0);
    }
}

fn show(
    mut contexts: EguiContexts,
    mut interface: NonSendMut<Interface>,
    (mut workshop, mut console): (NonSendMut<Workshop>, NonSendMut<Console>),
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut exit: MessageWriter<AppExit>,
    (mut has_fonts, mut last_drawn_with): (Local<bool>, Local<(f32, usize, egui::Vec2)>),
    landscape: Res<Landscape>,
) -> Result {
    let backdrop = contexts.add_image(bevy_egui::EguiTextureHandle::Weak(landscape.picture.id()));
    let context: &egui::Context = contexts.ctx_mut()?;
    let zoom =
        if workshop.is_shown { interface.options.text_scale() } else { theme::zoom(window.width(), window.height()) };
    context.set_zoom_factor(zoom);
    if !std::mem::replace(&mut *has_fonts, true) {
        // They take effect from the next frame.
        theme::install(context);
        context.request_repaint();
        return Ok(());
    }
    let title = workshop.show(context).unwrap_or_else(|| {
        context.set_theme(egui::Theme::Light);
        console.show(context, &interface.simulation, interface.is_playing());
        interface.show(context, backdrop);
        interface.title()
    });
    if workshop.follow(&mut interface) {
        context.request_repaint();
    }
    // New glyphs and pictures reach the GPU a frame late, and a new size takes effect a frame late.
    let drawn_with = (
        context.fonts(|fonts| fonts.font_atlas_fill_ratio()),
        context.tex_manager().read().num_allocated(),
        context.content_rect().size(),
    );
    if std::mem::replace(&mut *last_drawn_with, drawn_with) != drawn_with {
        context.request_repaint();
    }
    if window.title != title {
        window.title = title;
    }
    let mode = if interface.options.full_screen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
    if window.mode != mode {
        window.mode = mode;
    }
    if let Some(status) = interface.exit {
        workshop.close();
        exit.write(AppExit::from_code(status));
    }
    Ok(())
}
