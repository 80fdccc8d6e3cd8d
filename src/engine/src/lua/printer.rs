//! Where Lua's `print` goes: to stdout, and into a list for the console or a test's report.

use std::{cell::RefCell, collections::VecDeque, io::Write, rc::Rc};

use mlua::{Function, Lua};

use crate::{Game, game::fuel};

const LINES_KEPT: usize = 500;
/// In characters.
const LONGEST_KEPT: usize = 4000;
/// What a line costs beyond its length, so that an endless loop floods nobody's terminal for long.
const LINE_STEPS: i64 = 200;

#[derive(Default)]
struct Printed {
    is_muted: bool,
    lines: VecDeque<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Printer(Rc<RefCell<Printed>>);

impl Printer {
    pub(super) fn function(&self, lua: &Lua) -> mlua::Result<Function> {
        let printed = self.0.clone();
        lua.create_function(move |_, line: mlua::LuaString| {
            let Printed { is_muted, lines } = &mut *printed.borrow_mut();
            if fuel::spend(LINE_STEPS + line.as_bytes().len() as i64) {
                let line = line.to_string_lossy();
                // A reader that has gone, as in `gloaming run … | head`, is no reason to fail the script.
                (!*is_muted).then(|| writeln!(std::io::stdout(), "{line}"));
                lines.push_back(line.chars().take(LONGEST_KEPT).collect());
                lines.drain(..lines.len().saturating_sub(LINES_KEPT));
            }
            Ok(())
        })
    }
}

impl Game {
    /// The last lines that Lua has printed since this was last called.
    pub fn take_printed(&mut self) -> Vec<String> {
        self.lua.printer.0.borrow_mut().lines.drain(..).collect()
    }

    /// Keeps `print` off stdout.
    pub fn mute(&mut self) {
        self.lua.printer.0.borrow_mut().is_muted = true;
    }
}
