//! Calls from Rust into Lua and back, and turns Lua's errors into ones with a file and line.

use std::{
    cell::{Cell, RefCell},
    ffi::{CStr, c_int},
    ptr,
};

use mlua::{Function, Lua, ffi};

use super::{
    Host, PRELUDE,
    limits::on_account,
    stack::{Pinned, Stack, api, with_top},
};
use crate::{Error, Game, LogicId, ObjectId, Origin, Result};

/// In bytes.
const MAX_ERROR: usize = 4096;

thread_local! {
    /// The game that has lent itself to the running Lua; null while Logic files load.
    static GAME: Cell<*mut Game> = const { Cell::new(ptr::null_mut()) };
    /// Where Lua stood when the error that is unwinding was raised.
    static RAISED_AT: RefCell<Option<Origin>> = const { RefCell::new(None) };
}

#[derive(Clone, Copy)]
pub(crate) struct LuaHandler {
    function: Pinned,
    /// A handler that names no second parameter is spared the making of one.
    takes_message: bool,
    account: u8,
}

impl LuaHandler {
    pub(super) fn new(lua: &Lua, function: &Function, account: u8) -> Result<Self> {
        let info = function.info();
        Ok(Self {
            function: with_top(lua, function, Stack::pin)?,
            takes_message: info.num_params > 1 || info.is_vararg,
            account,
        })
    }
}

/// Runs the body of a C function with the lent game, and raises its error in Lua.
#[inline]
pub(super) fn serve(state: *mut ffi::lua_State, body: impl FnOnce(Stack, &mut Game) -> Result<c_int>) -> c_int {
    // SAFETY: `lend` set the pointer from a `&mut Game` that it does not touch until Lua returns, and
    // any call back into Lua from `body` lends afresh from the reference made here.
    match unsafe { GAME.get().as_mut() } {
        Some(game) => body(Stack(state), game).unwrap_or_else(|error| raise(Stack(state), error.cause())),
        None => raise(Stack(state), "there is no world yet while a file loads, and never in a screen's Lua"),
    }
}

#[inline]
fn lend<T>(game: *mut Game, run_lua: impl FnOnce() -> T) -> T {
    let outer = GAME.replace(game);
    let result = run_lua();
    GAME.set(outer);
    result
}

#[cold]
pub(super) fn raise(stack: Stack, cause: &str) -> ! {
    api!(stack.lua_rawcheckstack(2));
    stack.push_text(&position(stack).map_or_else(|| cause.into(), |origin| format!("{origin}: {cause}")));
    api!(stack.lua_error())
}

/// The innermost line of a mod's or a script's own Lua.
fn position(stack: Stack) -> Option<Origin> {
    // SAFETY: a `lua_Debug` is numbers and pointers, for which zero is a value.
    let mut frame: ffi::lua_Debug = unsafe { std::mem::zeroed() };
    for level in 0.. {
        if api!(stack.lua_getinfo(level, c"sl".as_ptr(), &mut frame)) == 0 {
            break;
        }
        // SAFETY: asking for "s" fills `source` with a C string that lives as long as the function.
        let source = unsafe { CStr::from_ptr(frame.source) }.to_string_lossy();
        if let Some(file) = source.strip_prefix('=').filter(|file| *file != PRELUDE && frame.currentline > 0) {
            return Some(Origin::new(file, frame.currentline as usize));
        }
    }
    None
}

/// Splits Lua's `file:line: cause`. An error that names no file of a mod's gets `raised_at`.
pub(super) fn place_error(text: &str, raised_at: Option<Origin>) -> Error {
    let placed = text.match_indices(": ").find_map(|(end, _)| {
        let (file, line) = text[..end].rsplit_once(':')?;
        Some((Origin::new(file, line.parse().ok()?), &text[end + 2..]))
    });
    let (origin, cause) = match placed {
        Some((origin, cause)) if origin.file == PRELUDE => (raised_at, cause),
        Some((origin, cause))
            if raised_at.as_ref().is_none_or(|at| at.file == origin.file) || origin.file.ends_with(".lua") =>
        {
            (Some(origin), cause)
        }
        _ => (raised_at, text),
    };
    let error = match cause {
        "attempt to modify a readonly table" => Error::new(
            "a global or a shared table cannot be changed here; keep what must last in a field, so that it is saved",
        ),
        // An error that has been through Lua is only text.
        cause => match cause.split_once("unknown ").and_then(|(_, rest)| rest.split('`').nth(1)) {
            Some(stranger) => Error::new(cause).naming(stranger),
            None => Error::new(cause),
        },
    };
    origin.into_iter().fold(error, Error::at)
}

pub(super) fn error_handler(lua: &Lua) -> Result<Function> {
    unsafe extern "C-unwind" fn note_position(state: *mut ffi::lua_State) -> c_int {
        RAISED_AT.set(position(Stack(state)));
        1
    }
    // SAFETY: the function only reads the call stack.
    Ok(unsafe { lua.create_c_function(note_position) }?)
}

/// `pcall` with no game lent, so that a library is the same whoever first requires it, and whenever.
pub(super) fn isolator(lua: &Lua) -> Result<Function> {
    unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
        let stack = Stack(state);
        let status = lend(ptr::null_mut(), || api!(stack.lua_pcall(2, 1, 0)));
        api!(stack.lua_pushboolean((status == ffi::LUA_OK).into()));
        api!(stack.lua_insert(-2));
        2
    }
    // SAFETY: only the prelude can reach it, and passes it a function and two arguments.
    Ok(unsafe { lua.create_c_function(call) }?)
}

/// Calls the function below its `arguments`, with the error handler below that, and leaves `results`.
#[inline]
fn protected_call(stack: Stack, game: *mut Game, arguments: c_int, results: c_int) -> Result<()> {
    if lend(game, || api!(stack.lua_pcall(arguments, results, -arguments - 2))) == ffi::LUA_OK {
        return Ok(());
    }
    let raised = stack.bytes(-1).map(|bytes| &bytes[..bytes.len().min(MAX_ERROR)]);
    let text = raised.map_or("an error was raised without a message".into(), String::from_utf8_lossy);
    let error = place_error(&text, RAISED_AT.take());
    stack.pop(1);
    Err(error)
}

/// Calls the handler that it is given with `self` and `msg`. Making those may run out of memory, which
/// is safe only inside the protected call.
pub(super) fn trampoline(lua: &Lua) -> Result<Function> {
    unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
        let arguments = serve(state, |stack, game| {
            let frame = game.guard.running().expect("a handler is running");
            let (object, logic, message) = (frame.object, frame.logic, frame.message.clone());
            stack.push_handle(&mut game.lua.handles, object, Some(logic));
            stack.push_userdata(message);
            Ok(2)
        });
        let stack = Stack(state);
        api!(stack.lua_call(arguments, 0));
        0
    }
    // SAFETY: only `run_handler` can reach it, and passes it one function.
    Ok(unsafe { lua.create_c_function(call) }?)
}

/// Runs the handler of the guard's innermost frame.
#[inline]
pub(crate) fn run_handler(game: &mut Game, handler: LuaHandler, object: ObjectId, logic: LogicId) -> Result<()> {
    let handles = &game.lua.handles;
    let stack = handles.stack;
    stack.push_pinned(handles.on_error);
    if let Some(this) = Stack::known_handle(handles, object, Some(logic)).filter(|_| !handler.takes_message) {
        stack.push_pinned(handler.function);
        stack.push_pinned(this);
    } else {
        stack.push_pinned(handles.trampoline);
        stack.push_pinned(handler.function);
    }
    let result = on_account(stack, handler.account, || protected_call(stack, game, 1, 0));
    stack.pop(1);
    result
}

/// Runs a Logic's file, with no game lent, and returns what it returns.
pub(super) fn run_file(host: &Host, chunk: &Function, account: u8) -> Result<mlua::Value> {
    on_account(host.handles.stack, account, || run_chunk(&host.lua, host.handles.on_error, ptr::null_mut(), chunk))
}

pub(super) fn run_script(game: &mut Game, chunk: &Function) -> Result<mlua::Value> {
    let (lua, on_error) = (game.lua.lua.clone(), game.lua.handles.on_error);
    run_chunk(&lua, on_error, game, chunk)
}

fn run_chunk(lua: &Lua, on_error: Pinned, game: *mut Game, chunk: &Function) -> Result<mlua::Value> {
    let mut outcome = Ok(());
    let run = |state| {
        let stack = Stack(state);
        stack.push_pinned(on_error);
        api!(stack.lua_insert(-2));
        outcome = protected_call(stack, game, 0, 1);
        api!(stack.lua_remove(1));
    };
    // SAFETY: mlua runs the closure in protected mode, with the chunk as its only argument.
    let returned = unsafe { lua.exec_raw(chunk, run) };
    outcome.and(returned.map_err(Error::from))
}
