//! What is left to the code that is running. Lua's interrupt spends a step at a time, and cannot afford to look
//! further than a thread-local.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

pub const SPENT: &str = "stopped for running too long; is there an endless loop?";
/// One step can compare or search a very long string, and nothing but a clock can tell. Steps run out long before
/// this in any other code, on any machine.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
enum Clock {
    Off,
    /// Most handlers end before anyone asks the time.
    Unread,
    Since(Instant),
}

thread_local! {
    static LEFT: Cell<i64> = const { Cell::new(i64::MAX) };
    static REASON: Cell<&'static str> = const { Cell::new(SPENT) };
    static CLOCK: Cell<Clock> = const { Cell::new(Clock::Off) };
}

#[inline]
pub fn replace(steps: i64) -> i64 {
    LEFT.replace(steps)
}

/// False once it has run out.
#[inline]
pub fn spend(steps: i64) -> bool {
    LEFT.set(LEFT.get() - steps);
    LEFT.get() >= 0
}

/// Leaves the running code no more steps.
pub fn cut_off(reason: &'static str) {
    LEFT.set(-1);
    REASON.set(reason);
}

/// Why there are no more steps.
pub fn reason() -> &'static str {
    REASON.get()
}

/// `reason`, once the code that it was about has ended.
pub fn take_reason() -> &'static str {
    REASON.replace(SPENT)
}

#[inline]
pub fn set_timed(is_timed: bool) {
    CLOCK.set(if is_timed { Clock::Unread } else { Clock::Off });
}

pub fn is_overdue() -> bool {
    match CLOCK.get() {
        Clock::Unread => CLOCK.set(Clock::Since(Instant::now())),
        Clock::Since(start) => return start.elapsed() > PATIENCE,
        Clock::Off => {}
    }
    false
}
