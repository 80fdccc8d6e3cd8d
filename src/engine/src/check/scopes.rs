//! A file's variables and functions, and which writes would keep state outside the world.

use super::types::Type;
use crate::Name;

/// The function that is the file's top level.
const FILE: usize = 0;

/// What is known of an expression.
#[derive(Clone, Default)]
pub(super) struct Known<'a> {
    pub kind: Type<'a>,
    /// The variable that it is, or is a part of, and the function that owns that.
    pub root: Option<(Name, usize)>,
    /// Which function it is, if it is a local one.
    pub function: Option<usize>,
}

impl<'a> From<Type<'a>> for Known<'a> {
    fn from(kind: Type<'a>) -> Self {
        Self { kind, ..Self::default() }
    }
}

struct Local<'a> {
    name: Name,
    owner: usize,
    known: Known<'a>,
}

#[derive(Default)]
struct Function {
    /// Whether anything is done with it but to call it by name.
    escapes: bool,
    callers: Vec<usize>,
}

struct Write {
    variable: Name,
    owner: usize,
    writer: usize,
    line: usize,
}

pub(super) struct Scopes<'a> {
    locals: Vec<Local<'a>>,
    functions: Vec<Function>,
    pub current: usize,
    writes: Vec<Write>,
    /// The globals that are read, with their lines, and those that are set.
    pub globals_read: Vec<(Name, usize)>,
    pub globals_set: Vec<Name>,
}

impl<'a> Scopes<'a> {
    pub fn new() -> Self {
        let (globals_read, globals_set) = Default::default();
        Self {
            locals: Vec::new(),
            functions: vec![Function::default()],
            current: FILE,
            writes: Vec::new(),
            globals_read,
            globals_set,
        }
    }

    /// `close` forgets the locals that are declared after this.
    pub fn mark(&self) -> usize {
        self.locals.len()
    }

    pub fn close(&mut self, mark: usize) {
        self.locals.truncate(mark);
    }

    pub fn declare(&mut self, name: Name, known: Known<'a>) {
        self.locals.push(Local { name, owner: self.current, known });
    }

    pub fn new_function(&mut self, escapes: bool) -> usize {
        self.functions.push(Function { escapes, callers: Vec::new() });
        self.functions.len() - 1
    }

    /// One that runs only while its maker does.
    pub fn new_callback(&mut self) -> usize {
        self.functions.push(Function { escapes: false, callers: vec![self.current] });
        self.functions.len() - 1
    }

    pub fn read(&mut self, name: Name, line: usize, is_called: bool) -> Known<'a> {
        let Some(local) = self.locals.iter().rfind(|local| local.name == name) else {
            self.globals_read.push((name.clone(), line));
            // What is reached through `game` is the world's, and is saved.
            let root = (name != "game").then(|| (name.clone(), FILE));
            return Known { kind: Type::Global(name), root, function: None };
        };
        if let Some(function) = local.known.function.map(|index| &mut self.functions[index]) {
            function.escapes |= !is_called;
            function.callers.push(self.current);
        }
        Known {
            kind: local.known.kind.clone(),
            root: local.known.root.clone().or(Some((name, local.owner))),
            function: None,
        }
    }

    pub fn assign(&mut self, name: Name, line: usize) {
        let owner = match self.locals.iter_mut().rfind(|local| local.name == name) {
            Some(local) => {
                local.known = Known::default();
                local.owner
            }
            None => {
                self.globals_set.push(name.clone());
                FILE
            }
        };
        self.write_within(Some((name, owner)), line);
    }

    /// Notes a change to a part of a variable.
    pub fn write_within(&mut self, root: Option<(Name, usize)>, line: usize) {
        self.writes.extend(root.map(|(variable, owner)| Write { variable, owner, writer: self.current, line }));
    }

    /// The name and line of each variable that is made while the file loads, and changed after that.
    pub fn hidden_state(&self) -> impl Iterator<Item = (&Name, usize)> {
        let mut runs_in_play = Vec::from_iter(self.functions.iter().map(|function| function.escapes));
        let is_next =
            |runs: &[bool], index: usize| !runs[index] && self.functions[index].callers.iter().any(|&by| runs[by]);
        while let Some(index) = (0..self.functions.len()).find(|&index| is_next(&runs_in_play, index)) {
            runs_in_play[index] = true;
        }
        let hidden = self.writes.iter().filter(move |write| runs_in_play[write.writer] && !runs_in_play[write.owner]);
        hidden.map(|write| (&write.variable, write.line))
    }
}
