//! For a modder: a log of deliveries, and the time that each Logic takes.

use std::{
    collections::VecDeque,
    fmt,
    time::{Duration, Instant},
};

use crate::{Heard, Name, Names};

const MAX_LOGGED: usize = 5000;
/// The longest that a logged field is shown, in characters.
const MAX_SHOWN: usize = 60;

#[derive(Clone, Debug)]
pub struct Logged {
    pub object: Name,
    /// How many handlers it ran inside.
    pub depth: usize,
    pub heard: Heard,
    began: u64,
}

impl fmt::Display for Logged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Heard { message, logic, day, times, fields, refused, failed } = &self.heard;
        write!(f, "day {day}  {}{message} → {}.{logic}", "  ".repeat(self.depth), self.object)?;
        for (name, value) in
            fields.as_entries().unwrap_or_default().iter().filter(|(_, value)| value.as_str() != Some(""))
        {
            let shown = value.as_str().map_or_else(|| serde_json::to_string(value).unwrap_or_default(), Into::into);
            write!(f, " {name}={shown:.MAX_SHOWN$}")?;
        }
        if *times > 1 {
            write!(f, "  (and {} more)", times - 1)?;
        }
        match refused {
            _ if *failed => f.write_str("  FAILED"),
            Some(reason) => write!(f, "  refused: {reason}"),
            None => Ok(()),
        }
    }
}

/// What one Logic's handlers have taken, previews included, without the handlers that they set off.
#[derive(Clone, Debug, Default)]
pub struct Cost {
    pub logic: Name,
    pub calls: u64,
    pub total: Duration,
    pub longest: Duration,
}

#[derive(Clone, Default)]
pub(super) struct Watch {
    pub log: VecDeque<Logged>,
    costs: Names<Cost>,
    /// For each running handler: its number, when it began, and the time of those that it has set off.
    running: Vec<(u64, Instant, Duration)>,
    begun: u64,
}

impl Watch {
    pub fn begin(&mut self) {
        self.begun += 1;
        self.running.push((self.begun, Instant::now(), Duration::ZERO));
    }

    /// Returns the handler's number.
    pub fn end(&mut self, logic: &Name) -> u64 {
        let (number, start, inner) = self.running.pop().expect("each end follows a beginning");
        let (taken, cost) = (start.elapsed(), self.costs.entry(logic.clone()).or_default());
        if let Some(outer) = self.running.last_mut() {
            outer.2 += taken;
        }
        let own = taken.saturating_sub(inner);
        (cost.calls, cost.total, cost.longest) = (cost.calls + 1, cost.total + own, cost.longest.max(own));
        number
    }

    pub fn log(&mut self, began: u64, depth: usize, object: &Name, heard: &Heard) {
        // Ticks would otherwise push all else out.
        let is_tick = |heard: &Heard| heard.message == "update" && !heard.failed;
        let mut ticks = self.log.iter_mut().rev().take_while(|old| is_tick(heard) && is_tick(&old.heard));
        if let Some(old) = ticks.find(|old| old.heard.logic == heard.logic) {
            old.heard.times += 1;
            return;
        }
        // It ends after the handlers that it set off, and is listed before them.
        let position = self.log.partition_point(|old| old.began < began);
        self.log.insert(position, Logged { object: object.clone(), depth, heard: heard.clone(), began });
        self.log.drain(..self.log.len().saturating_sub(MAX_LOGGED));
    }

    pub fn costs(&self) -> Vec<Cost> {
        let mut costs = Vec::from_iter(self.costs.iter().map(|(logic, cost)| Cost { logic: logic.clone(), ..*cost }));
        costs.sort_by_key(|cost| std::cmp::Reverse(cost.total));
        costs
    }
}
