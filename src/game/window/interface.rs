//! What is on show, and what each key and click does.

use std::{collections::VecDeque, sync::mpsc::TryRecvError, time::Instant};

use bevy_egui::egui::{self, Color32};
use gloaming_engine::{Action, Align, Anchor, Area, Error, Frame, Gadget, ModSet, Name, Offer, Result, Screen, Style};
use gloaming_scene::{Art, Camera, Scene};

use super::{
    gadgets::{self, Choice, Painter},
    pictures::{Pictures, WHOLE},
    question::Question,
    theme,
};
use crate::{Reply, Request, Simulation};

const GLIDE_SECS: f32 = 0.22;
/// A step is at most this long, in cells. Anything longer is a jump, and is not glided over.
const LONGEST_STEP: f32 = 1.5;
const MAX_ERRORS_SHOWN: usize = 3;

enum Input {
    Key(Name),
    Text(String),
    Chosen(Choice),
}

pub struct Interface {
    simulation: Simulation,
    reply: Reply,
    /// The request that has not been answered yet. Input waits for it, as the answer may open a screen.
    asked: Option<Request>,
    inputs: VecDeque<Input>,
    /// The screens that are open over the landscape or the title, topmost last.
    open: Vec<Name>,
    question: Option<Question>,
    focus: usize,
    focus_moved: bool,
    notice: Option<Name>,
    errors: Vec<String>,
    /// Where the camera is gliding from, and since when.
    glide: Option<(Camera, Instant)>,
    pictures: Pictures,
    art_sources: Vec<String>,
    pub art: Art,
    /// Changes whenever `art` does.
    pub art_serial: u32,
    /// The status to exit with, once the window should close.
    pub exit: Option<u8>,
}

impl Interface {
    pub fn new(simulation: Simulation) -> Result<Self> {
        let (reply, mods) = simulation.replies.recv().map_err(Error::new)?;
        let mods = mods.expect("the first reply names its mods");
        let mut interface = Self {
            simulation,
            reply: Reply::default(),
            asked: None,
            inputs: VecDeque::new(),
            open: Vec::new(),
            question: None,
            focus: 0,
            focus_moved: false,
            notice: None,
            errors: Vec::new(),
            glide: None,
            pictures: Pictures::default(),
            art_sources: Art::sources(&mods),
            art: Art::load(&mods)?,
            art_serial: 1,
            exit: None,
        };
        interface.accept(reply);
        Ok(interface)
    }

    pub fn title(&self) -> String {
        let view = &self.reply.view;
        match view.outcome.as_deref() {
            _ if !self.reply.playing => "Gloaming".into(),
            Some(outcome) => format!("Gloaming: {}, {outcome} on day {}", view.title, view.day),
            None => format!("Gloaming: {}, day {}", view.title, view.day),
        }
    }

    pub fn receive(&mut self) {
        loop {
            match self.simulation.replies.try_recv() {
                Ok((reply, mods)) => {
                    self.accept(reply);
                    mods.inspect(|mods| self.load_art(mods));
                }
                Err(TryRecvError::Empty) => return self.work_through_inputs(),
                Err(TryRecvError::Disconnected) => return self.exit = Some(1),
            }
        }
    }

    fn load_art(&mut self, mods: &ModSet) {
        if Art::sources(mods) != self.art_sources {
            match Art::load(mods) {
                Ok(art) => {
                    (self.art, self.art_sources, self.art_serial, self.pictures) =
                        (art, Art::sources(mods), self.art_serial + 1, Pictures::default())
                }
                Err(error) => self.complain(error.to_string()),
            }
        }
    }

    fn complain(&mut self, error: String) {
        if !self.errors.contains(&error) {
            eprintln!("error: {error}");
            self.errors.push(error);
        }
    }

    fn accept(&mut self, mut reply: Reply) {
        if reply.answers {
            let was_obeyed = matches!(self.asked.take(), Some(Request::Order { .. })) && reply.notice.is_none();
            if was_obeyed || reply.jumped {
                self.change_screens(Vec::clear);
            }
            self.errors.retain(|error| reply.errors.contains(error));
        }
        if reply.answers || reply.notice.is_some() {
            self.notice = reply.notice.take();
        }
        std::mem::take(&mut reply.errors).into_iter().for_each(|error| self.complain(error));
        if reply.playing && (reply.began || !reply.jumped) {
            for (name, screen) in &reply.view.screens {
                let before = self
                    .reply
                    .view
                    .screens
                    .get(name)
                    .filter(|_| !reply.began)
                    .and_then(|screen| screen.opens_on.as_ref());
                if screen.opens_on.is_some() && screen.opens_on.as_ref() != before {
                    self.open_screen(name);
                }
            }
        }
        if reply.view.eye != self.reply.view.eye {
            let stepped = self.reply.view.eye.as_ref().zip(reply.view.eye.as_ref()).is_some_and(|(from, to)| {
                (&from.id, &from.layer) == (&to.id, &to.layer)
                    && ((to.x - from.x) as f32).hypot((to.y - from.y) as f32) <= LONGEST_STEP
            });
            self.glide = (stepped && !reply.jumped).then(|| (self.camera(), Instant::now()));
        }
        let asked = reply.view.orders.iter().find(|offer| Some(&offer.verb) == reply.ask.as_ref()).cloned();
        self.reply = reply;
        asked.into_iter().for_each(|offer| self.give(offer));
    }

    fn camera(&self) -> Camera {
        let goal = self.reply.view.eye.as_ref().map(Camera::of).unwrap_or_default();
        match self.glide.map(|(from, start)| (from, start.elapsed().as_secs_f32() / GLIDE_SECS)) {
            Some((from, share)) if share < 1.0 => from.towards(goal, 1.0 - (1.0 - share).powi(2)),
            _ => goal,
        }
    }

    pub fn scene(&mut self, size: [u32; 2]) -> Scene {
        let scene = self.art.landscape(&self.reply.view, self.camera(), size);
        scene
            .missing
            .iter()
            .for_each(|look| self.complain(format!("no mod has the patch `{look}`, so it is not drawn")));
        scene
    }

    fn change_screens(&mut self, change: impl FnOnce(&mut Vec<Name>)) {
        change(&mut self.open);
        (self.focus, self.question) = (0, None);
    }

    fn open_screen(&mut self, name: &Name) {
        self.change_screens(|open| {
            open.retain(|other| other != name);
            open.push(name.clone());
        });
    }

    /// Whether keys go to the player's Logics rather than to a list of buttons.
    fn is_on_landscape(&self) -> bool {
        self.reply.playing && self.open.is_empty() && self.question.is_none()
    }

    /// The topmost screen, and its name.
    fn screen(&self) -> (Name, Screen) {
        if let Some(question) = &self.question {
            return ("?".into(), Screen { veil: 0.4, areas: vec![question.area()], ..Screen::default() });
        }
        let name =
            self.open.last().cloned().unwrap_or_else(|| if self.reply.playing { "look" } else { "title" }.into());
        (name.clone(), self.reply.view.screens.get(&name).cloned().unwrap_or_default())
    }

    fn request(&mut self, request: Request) {
        self.simulation.send(request.clone());
        self.asked = Some(request);
    }

    fn give(&mut self, offer: Offer) {
        (self.question, self.focus) = (Some(Question::new(offer)), 0);
        self.send_if_answered();
    }

    fn send_if_answered(&mut self) {
        if let Some(request) = self.question.as_ref().and_then(Question::request) {
            self.question = None;
            self.request(request);
        }
    }

    fn choose(&mut self, choice: Choice) {
        let action = match choice {
            Choice::Order(offer) => return self.give(offer),
            Choice::Action(action) => action,
        };
        self.notice = None;
        match (action, &mut self.question) {
            (Action::Press(key), Some(question)) => {
                question.press(&key);
                self.focus = 0;
                self.send_if_answered();
            }
            (Action::Back, Some(_)) => self.change_screens(|_| {}),
            (Action::Back, None) => self.change_screens(|open| drop(open.pop())),
            (Action::Open(name), _) => self.open_screen(&name),
            (Action::Press(key), None) => self.request(Request::Key(key)),
            (Action::Order { to, verb, with }, _) => self.request(Request::Order { to, verb, with }),
            (Action::Undo, _) => self.request(Request::Undo),
            (Action::Save, _) => self.request(Request::Save),
            (Action::Load(save), _) => self.request(Request::Load(save)),
            (Action::Start(scenario), _) => self.request(Request::Start(scenario)),
            (Action::Quit, _) => self.exit = Some(0),
        }
    }

    fn press(&mut self, key: Name) {
        let (_, screen) = self.screen();
        let mut buttons =
            Vec::from_iter(screen.areas.iter().flat_map(|area| gadgets::buttons(&area.gadgets, &self.reply.view)));
        // An order's key is the `player` Logic's to interpret, so only the screen's own are matched here.
        let shortcut = buttons
            .iter()
            .find(|button| button.key.eq_ignore_ascii_case(&key) && matches!(button.choice, Choice::Action(_)));
        let unlisted = screen
            .keys
            .iter()
            .find(|(other, _)| other.eq_ignore_ascii_case(&key))
            .map(|(_, action)| Choice::Action(action.clone()));
        // Once the focus has been moved, Enter means the button that has it.
        let shortcut = shortcut.filter(|_| key != "Enter" || self.focus == 0);
        if let Some(choice) = shortcut.map(|button| button.choice.clone()).or(unlisted) {
            return self.choose(choice);
        }
        let on_landscape = self.is_on_landscape();
        match (key.as_str(), &mut self.question) {
            ("Backspace", Some(question)) => question.rub_out(),
            ("Space", Some(question)) if question.wants_typing() => {}
            _ if on_landscape => self.request(Request::Key(key)),
            ("Escape", _) => self.choose(Choice::Action(Action::Back)),
            (_, _) if buttons.is_empty() => {}
            ("Down" | "Right" | "Tab", _) => (self.focus, self.focus_moved) = ((self.focus + 1) % buttons.len(), true),
            ("Up" | "Left", _) => {
                (self.focus, self.focus_moved) = ((self.focus + buttons.len() - 1) % buttons.len(), true)
            }
            ("Enter" | "Space", _) => self.choose(buttons.swap_remove(self.focus.min(buttons.len() - 1)).choice),
            _ => {}
        }
    }

    fn work_through_inputs(&mut self) {
        while self.asked.is_none()
            && let Some(input) = self.inputs.pop_front()
        {
            match input {
                Input::Key(key) => self.press(key),
                Input::Text(text) => self.question.iter_mut().for_each(|question| question.type_in(&text)),
                Input::Chosen(choice) => self.choose(choice),
            }
        }
    }

    fn read_keyboard(&mut self, context: &egui::Context) {
        let typing = self.question.as_ref().is_some_and(Question::wants_typing);
        for event in context.input(|input| input.events.clone()) {
            match event {
                // A held key must not run on after it is let go, nor end day after day.
                egui::Event::Key { repeat: true, key, .. }
                    if !self.inputs.is_empty() || key.name().len() == 1 || key == egui::Key::Enter => {}
                egui::Event::Key { key, pressed: true, modifiers, .. }
                    if !(modifiers.ctrl || modifiers.alt || modifiers.command) =>
                {
                    self.inputs.push_back(Input::Key(key.name().into()));
                }
                egui::Event::Text(text) if typing => self.inputs.push_back(Input::Text(text)),
                _ => {}
            }
        }
    }

    pub fn show(&mut self, context: &egui::Context, backdrop: egui::TextureId) {
        self.read_keyboard(context);
        self.work_through_inputs();
        let ((name, screen), window) = (self.screen(), context.content_rect());
        let behind = context.layer_painter(egui::LayerId::background());
        behind.image(backdrop, window, WHOLE, Color32::WHITE);
        theme::shade_sky(&behind, window);
        behind.rect_filled(window, 0.0, theme::NIGHT.gamma_multiply(screen.veil.clamp(0.0, 1.0)));

        let (focus, focus_moved) =
            ((!self.is_on_landscape()).then_some(self.focus), std::mem::take(&mut self.focus_moved));
        let overlays = self.overlays();
        let mut painter = Painter {
            view: &self.reply.view,
            art: &self.art,
            pictures: &mut self.pictures,
            focus,
            focus_moved,
            painted_buttons: 0,
            clicked: None,
        };
        for (index, area) in screen.areas.iter().chain(&overlays).enumerate() {
            let id = egui::Id::new((&name, index));
            painter.area(context, id, area);
            if index >= screen.areas.len() {
                context.move_to_top(egui::LayerId::new(egui::Order::Middle, id));
            }
        }
        let clicked = painter.clicked.map(Input::Chosen).or_else(|| self.landscape_click(context));
        if let Some(input) = clicked {
            self.inputs.push_back(input);
            self.work_through_inputs();
            context.request_repaint();
        }
    }

    /// A click on the land itself is a key too, named for the third of the window that it falls in.
    fn landscape_click(&self, context: &egui::Context) -> Option<Input> {
        let at = context.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_clicked()))?;
        let on_land = self.is_on_landscape()
            && context.layer_id_at(at).is_none_or(|layer| layer.order == egui::Order::Background);
        let third = (3.0 * at.x / context.content_rect().width()) as usize;
        on_land.then(|| Input::Key(["ClickLeft", "ClickAhead", "ClickRight"][third.min(2)].into()))
    }

    /// The notice and the errors, which show over any screen.
    fn overlays(&self) -> [Area; 2] {
        let text = |text: &str, style| Gadget::Text { text: text.into(), style };
        let notice = self.notice.iter().map(|notice| text(notice, Style::Body)).collect();
        let heading =
            self.errors.first().map(|_| text("Something went wrong. The game goes on without it.", Style::Heading));
        let errors = heading
            .into_iter()
            .chain(self.errors.iter().take(MAX_ERRORS_SHOWN).map(|error| text(error, Style::Aside)))
            .collect();
        let band = Area { frame: Frame::Ink, ..Area::default() };
        let above = if self.is_on_landscape() { 104.0 } else { 8.0 };
        [
            Area {
                anchor: Anchor::Bottom,
                width: Some(600.0),
                inset: (0.0, above),
                align: Align::Centre,
                gadgets: notice,
                ..band
            },
            Area { anchor: Anchor::Top, gadgets: errors, ..band },
        ]
    }
}
