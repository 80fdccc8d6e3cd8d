//! What is on show, and how the simulation's replies change it.

mod input;
mod show;

use std::{
    collections::VecDeque,
    sync::{Arc, mpsc::TryRecvError},
    time::Instant,
};

use gloaming_engine::{Action, Error, ModSet, Name, Result, Screen, Value};
use gloaming_scene::{Art, Camera, Scene};
use input::Input;

use super::{
    chart::ChartPane,
    options::Options,
    pictures::Portraits,
    question::{self, Question},
};
use crate::{Reply, Request, Simulation};

const GLIDE_SECS: f32 = 0.22;
/// A step is at most this long, in cells. Anything longer is a jump, and is not glided over.
const LONGEST_STEP: f32 = 1.5;

/// Something that the interface itself is waiting to be told.
enum Prompt {
    Question(Question),
    /// The key to press for what the game calls this.
    Key(Name),
}

pub struct Interface {
    pub simulation: Simulation,
    reply: Reply,
    /// Whether a request has not been answered yet. Input waits for it, as the answer may open a screen.
    waiting: bool,
    inputs: VecDeque<Input>,
    /// The screens that are open over the landscape or the title, topmost last.
    open: Vec<Name>,
    prompt: Option<Prompt>,
    focus: usize,
    focus_moved: bool,
    notice: Option<Name>,
    errors: Vec<String>,
    /// Where the camera is gliding from, and since when.
    glide: Option<(Camera, Instant)>,
    opened: Instant,
    portraits: Portraits,
    chart: ChartPane,
    /// Those of the game on show.
    pub mods: ModSet,
    pub art: Arc<Art>,
    /// Art that the editor has loaded, which may save loading it again.
    pub spare_art: Option<Arc<Art>>,
    /// Whether the player has asked for the editor.
    pub wants_editor: bool,
    /// Changes whenever `art` does.
    pub art_serial: u32,
    /// The parts of the atlas that the GPU has yet to be sent; `None` for all of it.
    pub atlas_changes: Option<Vec<[u32; 4]>>,
    pub options: Options,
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
            waiting: false,
            inputs: VecDeque::new(),
            open: Vec::new(),
            prompt: None,
            focus: 0,
            focus_moved: false,
            notice: None,
            errors: Vec::new(),
            glide: None,
            opened: Instant::now(),
            portraits: Portraits::default(),
            chart: ChartPane::default(),
            art: Art::load(&mods)?.into(),
            mods,
            spare_art: None,
            wants_editor: false,
            art_serial: 1,
            atlas_changes: None,
            options: Options::load()?,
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

    /// Calls `on_reply` for each reply that has come.
    pub fn receive(&mut self, mut on_reply: impl FnMut(&Reply)) {
        loop {
            match self.simulation.replies.try_recv() {
                Ok((reply, mods)) => {
                    on_reply(&reply);
                    self.accept(reply);
                    mods.into_iter().for_each(|mods| self.load_art(mods));
                }
                Err(TryRecvError::Empty) => return self.work_through_inputs(),
                Err(TryRecvError::Disconnected) => return self.exit = Some(1),
            }
        }
    }

    fn load_art(&mut self, mods: ModSet) {
        if !self.art.is_of(&mods) {
            let loaded = match self.spare_art.clone().filter(|art| art.is_of(&mods)) {
                Some(spare) => Ok((self.art, self.atlas_changes) = (spare, None)),
                None => Arc::make_mut(&mut self.art).reload(&mods).map(|()| {
                    let changes = self.atlas_changes.take().zip(self.art.atlas.changed.as_ref());
                    self.atlas_changes = changes.map(|(earlier, more)| [&earlier[..], more].concat());
                }),
            };
            match loaded {
                Ok(()) => self.art_serial += 1,
                Err(error) => {
                    self.notice = None;
                    self.complain(error);
                }
            }
            (self.portraits, self.chart) = Default::default();
        }
        self.mods = mods;
    }

    pub fn is_playing(&self) -> bool {
        self.reply.playing
    }

    pub fn complain(&mut self, error: impl ToString) {
        let error = error.to_string();
        if !self.errors.contains(&error) {
            eprintln!("error: {error}");
            self.errors.push(error);
        }
    }

    fn accept(&mut self, mut reply: Reply) {
        self.waiting &= !reply.answers;
        if reply.jumped {
            self.change_screens(Vec::clear);
        }
        if reply.answers || reply.jumped || reply.notice.is_some() {
            self.notice = reply.notice.take();
            self.errors.retain(|error| reply.errors.contains(error));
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
            self.glide =
                (stepped && !reply.jumped && !self.options.reduced_motion).then(|| (self.camera(), Instant::now()));
            self.chart.recentre();
        }
        let asked = reply.view.orders.iter().find(|offer| Some(&offer.verb) == reply.ask.as_ref());
        let asked =
            asked.map(|offer| Action::Order { to: offer.object.clone(), verb: offer.verb.clone(), with: Value::Nil });
        self.inputs.push_front(Input::Action(Action::All(asked.into_iter().chain(reply.actions.drain(..)).collect())));
        self.reply = reply;
    }

    pub fn is_gliding(&self) -> bool {
        self.glide.is_some_and(|(_, start)| start.elapsed().as_secs_f32() < GLIDE_SECS)
    }

    fn camera(&self) -> Camera {
        let time = if self.options.reduced_motion { 0.0 } else { self.opened.elapsed().as_secs_f32() };
        let goal = Camera { time, ..self.reply.view.eye.as_ref().map(Camera::of).unwrap_or_default() };
        match self.glide.map(|(from, start)| (from, start.elapsed().as_secs_f32() / GLIDE_SECS)) {
            Some((from, share)) if share < 1.0 => from.towards(goal, 1.0 - (1.0 - share).powi(2)),
            _ => goal,
        }
    }

    pub fn scene(&mut self, size: [u32; 2]) -> Scene {
        let scene = self.art.landscape(&self.reply.view, self.camera(), size);
        scene.missing.iter().for_each(|lacked| self.complain(format!("no mod has {lacked}, so it is not drawn")));
        scene
    }

    fn change_screens(&mut self, change: impl FnOnce(&mut Vec<Name>)) {
        change(&mut self.open);
        (self.focus, self.prompt) = (0, None);
        self.chart.recentre();
    }

    fn open_screen(&mut self, name: &Name) {
        self.change_screens(|open| {
            open.retain(|other| other != name);
            open.push(name.clone());
        });
    }

    /// Whether keys go to the player's Logics rather than to a list of buttons.
    fn is_on_landscape(&self) -> bool {
        self.reply.playing && self.open.is_empty() && self.prompt.is_none()
    }

    /// The screens with their names, from the topmost down to the landscape or the title.
    fn screens(&self) -> impl Iterator<Item = (Name, Screen)> {
        let prompt = self.prompt.as_ref().map(|prompt| match prompt {
            Prompt::Question(question) => question.screen(),
            Prompt::Key(_) => question::popup("A new key", "Press the key that is to do this.", Vec::new()),
        });
        let names = self.open.iter().rev().cloned().chain([if self.reply.playing { "look" } else { "title" }.into()]);
        let named = names.map(|name| (name.clone(), self.reply.view.screens.get(&name).cloned().unwrap_or_default()));
        prompt.map(|screen| ("?".into(), screen)).into_iter().chain(named)
    }

    fn request(&mut self, request: Request) {
        self.simulation.send(request);
        self.waiting = true;
    }
}
