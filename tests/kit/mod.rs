//! The modder's kit, through the command line and the simulation's requests.

mod check;
mod console;
mod hostile;
mod manual;
mod ordering;
mod packs;
mod reload;
mod tools;
mod upgrades;

use std::time::Duration;

use gloaming::{Answer, Inquiry, Launch, Reply, Request, Simulation};

use crate::support::Desk;

/// Only a hung game takes this long; nothing is timed.
const PATIENCE: Duration = Duration::from_secs(120);

/// A game on its own thread, as the window has it.
struct Running(Simulation);

impl Running {
    fn with(desk: &Desk) -> Self {
        let mods = vec![desk.path("m").display().to_string()];
        let launch = Launch { scenario: "first-light".into(), mods, ..Launch::default() };
        Self(Simulation::spawn(gloaming::catalog().unwrap(), Some(launch), || {}).unwrap())
    }

    #[track_caller]
    fn until(&self, holds: impl Fn(&Reply) -> bool) -> Reply {
        std::iter::repeat_with(|| self.0.replies.recv_timeout(PATIENCE).unwrap().0).find(holds).unwrap()
    }

    fn request(&self, request: Request) -> Reply {
        self.0.send(request);
        self.until(|reply| reply.answers)
    }

    fn ask(&self, inquiry: Inquiry) -> Answer {
        self.0.inquire(inquiry);
        let mut answers = std::iter::repeat_with(|| self.0.answers.recv_timeout(PATIENCE).unwrap());
        answers.find(|answer| !matches!(answer, Answer::Printed(_))).unwrap()
    }

    /// What the console says to a line.
    fn lua(&self, line: &str) -> String {
        let Answer::Ran(result) = self.ask(Inquiry::Run(line.into())) else { panic!("it was not run") };
        result.unwrap_or_else(|error| format!("error: {error}"))
    }
}
