//! What each key and button does.

use bevy_egui::egui;
use gloaming_engine::{Action, Gadget, Name};

use super::{Interface, Prompt};
use crate::{
    Request,
    window::{
        button::Buttons,
        options::{self, Options},
        question::Question,
    },
};

/// It works on every screen, and cannot be rebound.
const EDITOR_KEY: &str = "F2";

pub(super) enum Input {
    Key(Name),
    Text(String),
    Action(Action),
}

fn steers_chart(gadgets: &[Gadget]) -> bool {
    gadgets.iter().any(|gadget| matches!(gadget, Gadget::Chart { steer: true, .. }) || steers_chart(gadget.children()))
}

impl Interface {
    pub(super) fn read_keyboard(&mut self, context: &egui::Context) {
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
                // It comes before its key, so the letter that opens a question is not typed into it.
                egui::Event::Text(text) => self.inputs.push_back(Input::Text(text)),
                _ => {}
            }
        }
    }

    pub(super) fn work_through_inputs(&mut self) {
        while !self.waiting
            && let Some(input) = self.inputs.pop_front()
        {
            match (input, &mut self.prompt) {
                (Input::Key(key), _) => self.press(key),
                (Input::Text(text), Some(Prompt::Question(question))) => question.type_in(&text),
                (Input::Text(_), _) => {}
                (Input::Action(action), _) => self.act(action),
            }
        }
    }

    fn ask(&mut self, mut question: Question) {
        match question.request() {
            Some(request) => {
                self.request(request);
                self.inputs.push_front(Input::Action(Action::All(question.afterwards)));
            }
            None => {
                while let Some(Input::Action(action)) =
                    self.inputs.pop_front_if(|input| matches!(input, Input::Action(_)))
                {
                    question.afterwards.push(action);
                }
                (self.prompt, self.focus) = (Some(Prompt::Question(question)), 0);
            }
        }
    }

    fn change_options(&mut self, change: impl FnOnce(&mut Options) -> gloaming_engine::Result<()>) {
        change(&mut self.options).and_then(|()| self.options.save()).unwrap_or_else(|error| self.complain(error));
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::All(actions) => {
                actions.into_iter().rev().for_each(|action| self.inputs.push_front(Input::Action(action)))
            }
            Action::Press(key) => match self.prompt.take() {
                Some(Prompt::Question(mut question)) => {
                    question.press(&key);
                    self.focus = 0;
                    self.ask(question);
                }
                _ if key == "Enter" && !self.is_on_landscape() => self.press(key),
                _ => self.request(Request::Key(key)),
            },
            Action::Back if self.prompt.is_some() => (self.prompt, self.focus) = (None, 0),
            Action::Back => self.change_screens(|open| drop(open.pop())),
            Action::Open(name) | Action::About(name, _) => {
                self.notice = None;
                self.open_screen(&name);
            }
            Action::Set(name, value) => match name.strip_prefix(options::PREFIX) {
                Some(option) => self.change_options(|options| options.set(option, value)),
                None => self.request(Request::Set(name, value)),
            },
            Action::Order { to, verb, with } => {
                match self.reply.view.orders.iter().find(|offer| (&offer.object, &offer.verb) == (&to, &verb)) {
                    // With no arguments given, one that is refused has nothing to ask about.
                    Some(offer) if with.is_nil() && offer.refused.is_some() => self.notice = offer.refused.clone(),
                    Some(offer) => self.ask(Question::about(offer, with)),
                    None => self.request(Request::Order { to, verb, with }),
                }
            }
            Action::Lua { call, with, screen } => self.request(Request::Lua { screen, call, with }),
            Action::Zoom(factor) => self.chart.zoom(&self.reply.view, factor),
            Action::Undo => self.request(Request::Undo),
            Action::Dawn => self.request(Request::Dawn),
            Action::Save => self.request(Request::Save(Name::default())),
            Action::SaveAs => self.ask(Question::save_name()),
            Action::Load(save) => self.request(Request::Load(save)),
            Action::Start(scenario) => self.request(Request::Start(scenario)),
            Action::Mod(name, change) => self.request(Request::Mod(name, change)),
            Action::Rebind(key) => self.prompt = Some(Prompt::Key(key)),
            Action::ResetKeys => self.change_options(|options| {
                options.reset_keys();
                Ok(())
            }),
            Action::Edit => self.wants_editor = true,
            Action::Quit => self.exit = Some(0),
        }
    }

    fn press(&mut self, pressed: Name) {
        if let Some(Prompt::Key(key)) = self.prompt.take_if(|prompt| matches!(prompt, Prompt::Key(_))) {
            return self.change_options(|options| {
                if pressed != "Escape" && pressed != EDITOR_KEY {
                    options.rebind(key, pressed);
                }
                Ok(())
            });
        }
        if pressed == EDITOR_KEY {
            return self.act(Action::Edit);
        }
        let (on_landscape, (_, screen)) =
            (self.is_on_landscape(), self.screens().next().expect("the landscape is always there"));
        let key = if on_landscape { self.options.meant_by(&pressed) } else { pressed };
        let listing = Buttons { view: &self.reply.view, options: &self.options };
        let mut buttons = Vec::from_iter(screen.areas.iter().flat_map(|area| listing.live(&area.gadgets)));
        // Once the focus has been moved, Enter means the button that has it.
        let is_shortcut = |other: &Name| other.eq_ignore_ascii_case(&key) && (key != "Enter" || self.focus == 0);
        let listed =
            buttons.iter().find(|button| button.takes_key && is_shortcut(&button.key)).map(|button| &button.does);
        if let Some(action) =
            listed.or(screen.keys.iter().find(|(other, _)| is_shortcut(other)).map(|(_, action)| action))
        {
            return self.act(action.clone());
        }
        let step = ["Left", "Right", "Up", "Down"]
            .iter()
            .position(|arrow| *arrow == key)
            .map(|arrow| [[-1, 0], [1, 0], [0, -1], [0, 1]][arrow]);
        match (key.as_str(), &mut self.prompt, step) {
            ("Backspace", Some(Prompt::Question(question)), _) => question.rub_out(),
            ("Space", Some(Prompt::Question(question)), _) if question.wants_typing() => {}
            _ if on_landscape => self.request(Request::Key(key)),
            ("Escape", ..) => self.act(Action::Back),
            (_, _, Some(step)) if screen.areas.iter().any(|area| steers_chart(&area.gadgets)) => {
                let action = self.chart.nudge(&self.reply.view, step);
                self.act(action);
            }
            _ if buttons.is_empty() => {}
            ("Down" | "Right" | "Tab", ..) => (self.focus, self.focus_moved) = ((self.focus + 1) % buttons.len(), true),
            ("Up" | "Left", ..) => {
                (self.focus, self.focus_moved) = ((self.focus + buttons.len() - 1) % buttons.len(), true)
            }
            ("Enter" | "Space", ..) => self.act(buttons.swap_remove(self.focus.min(buttons.len() - 1)).does),
            _ => {}
        }
    }
}
