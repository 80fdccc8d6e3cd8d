//! The game's window. It shows the views that the simulation sends, and sends back what the player does.

mod button;
mod chart;
mod gadgets;
mod gauge;
mod interface;
mod landscape;
mod options;
mod pictures;
mod question;
mod theme;

use std::{
    process::ExitCode,
    sync::{Arc, OnceLock},
};

use bevy::{
    log::{Level, LogPlugin},
    prelude::*,
    render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin},
    window::{PrimaryWindow, RequestRedraw, WindowMode, WindowResizeConstraints},
    winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent},
};
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiInput, EguiPlugin, EguiPreUpdateSet, EguiPrimaryContextPass,
    PrimaryEguiContext, egui,
};
use gloaming_engine::{Catalog, fail};
use interface::Interface;
use landscape::{Landscape, LandscapePlugin};

use crate::{Launch, Simulation};

/// Opens the title screen, or goes straight into a game. Returns when the window closes.
pub fn open(catalog: Catalog, launch: Option<Launch>) -> gloaming_engine::Result<ExitCode> {
    let waker = Arc::new(OnceLock::<EventLoopProxy<WinitUserEvent>>::new());
    let shared = waker.clone();
    let wake = move || {
        shared.get().and_then(|proxy| proxy.send_event(WinitUserEvent::WakeUp).ok());
    };
    // Before the window, so that a broken mod is an error in the terminal and nothing more.
    let interface = Interface::new(Simulation::spawn(catalog, launch, wake)?)?;
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        fail!("there is no X11 display to open a window on; `gloaming run` and `gloaming shot` need none");
    }

    let resize_constraints = WindowResizeConstraints { min_width: 640.0, min_height: 480.0, ..default() };
    let window = Window { title: "Gloaming".into(), resize_constraints, ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
        // Frames are drawn only when something changes, so each must be whole when it is.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, EguiPlugin::default(), LandscapePlugin))
        .insert_non_send(interface)
        .add_systems(Startup, add_camera)
        .add_systems(PreUpdate, receive)
        .add_systems(
            PreUpdate,
            drop_stale_modifiers.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(EguiPrimaryContextPass, show);
    waker.get_or_init(|| (**app.world().resource::<EventLoopProxyWrapper>()).clone());
    Ok(if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn add_camera(mut commands: Commands, mut settings: ResMut<EguiGlobalSettings>) {
    settings.auto_create_primary_context = false;
    commands.spawn((Camera2d, Msaa::Off, PrimaryEguiContext));
}

/// New glyphs and portraits reach the GPU a frame late, so the window must not sleep on a reply's first frame.
fn receive(mut interface: NonSendMut<Interface>, mut redraws: MessageWriter<RequestRedraw>) {
    interface.receive(|| _ = redraws.write(RequestRedraw));
}

/// bevy_egui reports the modifier keys every frame, and any event makes egui ask for another frame.
fn drop_stale_modifiers(mut input: Single<&mut EguiInput>, mut held: Local<egui::Modifiers>) {
    input.events.retain(|event| match event {
        egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *held, *now) != *now,
        _ => true,
    });
}

fn show(
    mut contexts: EguiContexts,
    mut interface: NonSendMut<Interface>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut exit: MessageWriter<AppExit>,
    mut has_fonts: Local<bool>,
    landscape: Res<Landscape>,
) -> Result {
    let backdrop = contexts.add_image(bevy_egui::EguiTextureHandle::Weak(landscape.picture.id()));
    let context: &egui::Context = contexts.ctx_mut()?;
    context.set_zoom_factor(theme::zoom(window.width(), window.height()));
    if !std::mem::replace(&mut *has_fonts, true) {
        // They take effect from the next frame.
        theme::install(context);
        context.request_repaint();
        return Ok(());
    }
    interface.show(context, backdrop);
    if window.title != interface.title() {
        window.title = interface.title();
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
        exit.write(AppExit::from_code(status));
    }
    Ok(())
}
