//! Walks a Lua file's statements, following what can be known of each value from the declarations.

use full_moon::{
    LuaVersion,
    ast::{Block, Expression, FunctionBody, Index, LastStmt, Parameter, Stmt, Suffix, Var},
};

use super::{
    Survey,
    scopes::{Known, Scopes},
    syntax::{Given, line_of, word},
    types::Type,
};
use crate::{Error, File, Findings, LogicId, MessageSpec, Mod, Name, Origin, Result, stem};

const ABSENT: [&str; 10] =
    ["collectgarbage", "coroutine", "debug", "dofile", "getfenv", "io", "load", "loadstring", "os", "setfenv"];

pub(super) fn check_lua(survey: &Survey, subject: &Mod, findings: &mut Findings) {
    let is_run =
        |path: &str| ["logics", "lib", "screens", "tests"].iter().any(|folder| stem(path, folder, "lua").is_some());
    let files = Vec::from_iter(subject.files.iter().filter(|(path, _)| is_run(path)));
    let all_text = String::from_iter(files.iter().filter_map(|(_, file)| file.text().ok()));
    let all_text = all_text.replace([' ', '\t', '\r', '\n'], "").replace('\'', "\"");
    // An object may be spawned with that id, or belong to a mod that is not here.
    let may_be_an_id = |id: &str| {
        !subject.manifest.optional.is_empty() || all_text.contains(&format!("id=\"{}\"", id.replace(' ', "")))
    };
    for (path, file) in files {
        let (mod_name, is_test) = (subject.manifest.name.as_str(), path.starts_with("tests/"));
        let (Some(_), Ok(text)) = (findings.check(survey.host.compile(file, mod_name, true)), file.text()) else {
            continue;
        };
        if let Some(name) = stem(path, "lib", "lua") {
            findings.check(
                survey
                    .host
                    .members_of_library(mod_name, &name.replace('/', "."))
                    .map_err(|error| error.at(file.origin())),
            );
        }
        // Luau has taken it, so any complaint here is about syntax that `full_moon` has yet to learn.
        let tree = full_moon::parse_fallible(&text, LuaVersion::luau()).into_ast();
        let lines = Vec::from_iter(text.lines());
        let (handlers, scopes) = (handlers_in(survey, file), Scopes::new());
        let mut walker = Walker {
            survey,
            mod_name,
            may_be_an_id: &may_be_an_id,
            file,
            lines,
            handlers,
            scopes,
            depth: 0,
            errors: Vec::new(),
        };
        walker.block(tree.nodes(), |_| {});
        walker.report(is_test, findings);
    }
}

/// The line of each handler that the file defines, its Logic, and what it handles.
fn handlers_in<'a>(survey: &'a Survey, file: &File) -> Vec<(usize, LogicId, &'a MessageSpec)> {
    let registry = survey.draft.registry();
    let all = registry.logics().flat_map(|(id, logic)| logic.all_handlers(registry).map(move |each| (id, each)));
    let own = all.filter(|(_, (_, handler))| handler.origin.file == file.shown);
    own.filter_map(|(logic, (message, handler))| Some((handler.origin.line?, logic, message))).collect()
}

pub(super) struct Walker<'a> {
    pub survey: &'a Survey,
    pub mod_name: &'a str,
    pub may_be_an_id: &'a dyn Fn(&str) -> bool,
    file: &'a File,
    lines: Vec<&'a str>,
    handlers: Vec<(usize, LogicId, &'a MessageSpec)>,
    pub scopes: Scopes<'a>,
    pub depth: usize,
    errors: Vec<Error>,
}

/// The keys under which a value stands in a table, and that table in another.
pub(super) type Keys<'k> = [&'k str; 2];

impl<'a> Walker<'a> {
    pub fn check<T>(&mut self, line: usize, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.errors.push(error.at(Origin::new(&self.file.shown, line)))).ok()
    }

    /// A test may keep state, and may do wrong on purpose.
    fn report(self, is_test: bool, findings: &mut Findings) {
        let at = |line| Origin::new(&self.file.shown, line);
        let mut known = self.survey.host.globals(None).unwrap_or_default();
        known.extend(self.scopes.globals_set.iter().cloned().chain(["require".into()]));
        for (name, line) in self.scopes.globals_read.iter().filter(|(name, _)| !known.contains(name)) {
            if findings.is_full() {
                break;
            }
            let locals = self.lines.iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
            let error = match ABSENT.contains(&name.as_str()) {
                true => {
                    Error::new(format!("`{name}` is not in the sandbox; a mod has no files, clock or loading of code"))
                }
                false => Error::unknown(
                    "variable",
                    name,
                    known.iter().map(Name::as_str).chain(locals.filter(|word| word != name)),
                ),
            };
            findings.insist(error.at(at(*line)));
        }
        if !is_test {
            for (name, line) in self.scopes.hidden_state() {
                let cause = format!(
                    "`{name}` is changed in play, and would not be saved or undone; keep it in a field of `data`"
                );
                findings.add(Error::new(cause).at(at(line)));
            }
            self.errors.into_iter().for_each(|error| findings.add(error));
        }
    }

    /// `last` sees the block's locals.
    fn block(&mut self, block: &Block, last: impl FnOnce(&mut Self)) {
        let mark = self.scopes.mark();
        block.stmts().for_each(|statement| self.statement(statement));
        if let Some(LastStmt::Return(given)) = block.last_stmt() {
            given.returns().iter().for_each(|value| drop(self.value(value)));
        }
        last(self);
        self.scopes.close(mark);
    }

    fn block_with(&mut self, locals: impl IntoIterator<Item = (Name, Known<'a>)>, block: &Block) {
        let mark = self.scopes.mark();
        locals.into_iter().for_each(|(name, known)| self.scopes.declare(name, known));
        self.block(block, |_| {});
        self.scopes.close(mark);
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::LocalAssignment(local) => self.declare(local.names().iter().map(word), local.expressions().iter()),
            Stmt::ConstAssignment(local) => self.declare(local.names().iter().map(word), local.expressions().iter()),
            Stmt::LocalFunction(local) => self.local_function(word(local.name()), local.body()),
            Stmt::ConstFunction(local) => self.local_function(word(local.name()), local.body()),
            Stmt::Assignment(assignment) => {
                assignment.expressions().iter().for_each(|value| drop(self.value(value)));
                let mut values = assignment.expressions().iter();
                assignment.variables().iter().for_each(|target| self.assign(target, values.next()));
            }
            Stmt::CompoundAssignment(assignment) => {
                self.value(assignment.rhs());
                self.assign(assignment.lhs(), None);
            }
            Stmt::FunctionDeclaration(declared) => {
                let (names, is_method) = (declared.name().names(), declared.name().method_name().is_some());
                let (first, line) = (names.iter().next().map(word).unwrap_or_default(), line_of(declared.name()));
                let mut root = None;
                if names.len() == 1 && !is_method {
                    self.scopes.assign(first, line);
                } else {
                    root = self.scopes.read(first, line, false).root;
                    self.scopes.write_within(root.clone(), line);
                }
                // `self` is the table that holds the method, unless that is a handler's or a class's.
                let has_others = self.handlers.iter().any(|each| each.0 == line)
                    || self.lines.iter().any(|text| text.contains("setmetatable"));
                let this = is_method.then(|| Known { root: root.filter(|_| !has_others), ..Known::default() });
                let function = self.scopes.new_function(true);
                self.function(function, declared.body(), this, ["", ""]);
            }
            Stmt::FunctionCall(call) => drop(self.chain(call.prefix(), call.suffixes())),
            Stmt::Do(inner) => self.block(inner.block(), |_| {}),
            Stmt::Repeat(repeat) => self.block(repeat.block(), |walker| drop(walker.value(repeat.until()))),
            Stmt::While(repeat) => self.guarded(repeat.condition(), repeat.block()),
            Stmt::If(choice) => {
                self.guarded(choice.condition(), choice.block());
                choice.else_if().into_iter().flatten().for_each(|other| self.guarded(other.condition(), other.block()));
                choice.else_block().into_iter().for_each(|block| self.block(block, |_| {}));
            }
            Stmt::NumericFor(repeat) => {
                [repeat.start(), repeat.end()]
                    .into_iter()
                    .chain(repeat.step())
                    .for_each(|value| drop(self.value(value)));
                self.block_with([(word(repeat.index_variable()), Known::default())], repeat.block());
            }
            Stmt::GenericFor(repeat) => {
                let over = Vec::from_iter(repeat.expressions().iter().map(|value| self.value(value))).swap_remove(0);
                let item = Known { kind: over.kind.item(), ..over };
                let known = [Known::default(), item].into_iter().chain(std::iter::repeat_with(Known::default));
                self.block_with(repeat.names().iter().map(word).zip(known), repeat.block());
            }
            _ => {}
        }
    }

    fn guarded(&mut self, condition: &Expression, block: &Block) {
        self.value(condition);
        self.block(block, |_| {});
    }

    fn declare<'e>(&mut self, names: impl Iterator<Item = Name>, values: impl Iterator<Item = &'e Expression>) {
        let mut known = Vec::from_iter(values.map(|value| match value {
            Expression::Function(literal) => {
                let function = self.scopes.new_function(false);
                self.function(function, literal.body(), None, ["", ""]);
                Known { function: Some(function), ..Known::default() }
            }
            _ => self.value(value),
        }))
        .into_iter();
        names.for_each(|name| self.scopes.declare(name, known.next().unwrap_or_default()));
    }

    fn local_function(&mut self, name: Name, body: &FunctionBody) {
        let function = self.scopes.new_function(false);
        self.scopes.declare(name, Known { function: Some(function), ..Known::default() });
        self.function(function, body, None, ["", ""]);
    }

    pub fn function(&mut self, function: usize, body: &FunctionBody, this: Option<Known<'a>>, keys: Keys) {
        let names = body
            .parameters()
            .iter()
            .filter_map(|each| if let Parameter::Name(name) = each { Some(word(name)) } else { None });
        let known = self
            .parameters(line_of(body), keys)
            .map(Known::from)
            .into_iter()
            .chain(std::iter::repeat_with(Known::default));
        let outer = std::mem::replace(&mut self.scopes.current, function);
        let mut locals = Vec::from_iter(this.iter().map(|_| "self".into()).chain(names).zip(known));
        locals.iter_mut().zip(this).for_each(|((_, known), this)| known.root = this.root);
        self.block_with(locals, body.block());
        self.scopes.current = outer;
    }

    /// The types of `self` and `msg`, if the function on this line is a handler.
    fn parameters(&self, line: usize, [outer, key]: Keys) -> [Type<'a>; 2] {
        let is_alone = self.lines.get(line - 1).is_some_and(|text| text.matches("function").count() == 1);
        let name = if matches!(key, "check" | "run") { outer } else { key };
        let uses =
            Vec::from_iter(self.handlers.iter().filter(|each| each.0 == line && (is_alone || each.2.name == name)));
        let Some(&&(_, logic, message)) = uses.first() else { return Default::default() };
        let logic = uses.iter().all(|each| each.1 == logic).then_some(Type::Logic(logic));
        let message = uses.iter().all(|each| std::ptr::eq(each.2, message)).then_some(Type::Message(message));
        [logic, message].map(Option::unwrap_or_default)
    }

    fn assign(&mut self, target: &Var, value: Option<&Expression>) {
        match target {
            Var::Name(name) => self.scopes.assign(word(name), line_of(name)),
            Var::Expression(path) => {
                let Known { kind, root, .. } = self.chain(path.prefix(), path.suffixes());
                self.scopes.write_within(root, line_of(target));
                if let (Type::Field(field), Some(value), Some(Suffix::Index(Index::Dot { name, .. }))) =
                    (kind, value, path.suffixes().last())
                {
                    self.check_value(&word(name), field, Given::of(value));
                }
            }
            _ => {}
        }
    }
}
