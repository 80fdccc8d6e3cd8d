//! Has Lua pay for its steps, and keeps each mod's memory within bounds.

use std::{
    cell::Cell,
    ffi::{c_int, c_void},
};

use mlua::{Lua, ffi};

use super::{
    call::raise,
    stack::{Stack, api, with_top},
};
use crate::{Result, game::fuel};

/// For the whole VM, in bytes. It is the one limit that refuses an allocation beforehand.
const MAX_MEMORY: usize = 1 << 30;
/// For one mod, so that the others have room whatever it keeps.
const MAX_ACCOUNT: usize = 256 << 20;
const HOGGING: &str = "stopped for holding over 256 MB of memory";
const DAWDLING: &str = "stopped for taking over 10 seconds; is there an endless loop over something huge?";
/// How many steps pass between looks at the clock and the memory.
const PATROL: u32 = 32;

thread_local! {
    /// Luau's memory category for what is allocated now: one for each mod, and 0 for the rest.
    static ACCOUNT: Cell<u8> = const { Cell::new(0) };
    static UNTIL_PATROL: Cell<u32> = const { Cell::new(0) };
}

#[inline]
pub(super) fn on_account<T>(stack: Stack, account: u8, work: impl FnOnce() -> T) -> T {
    let outer = ACCOUNT.replace(account);
    api!(stack.lua_setmemcat(account.into()));
    let result = work();
    api!(stack.lua_setmemcat(outer.into()));
    ACCOUNT.set(outer);
    result
}

#[cold]
fn patrol(stack: Stack) {
    UNTIL_PATROL.set(PATROL);
    let is_hogging = || api!(stack.lua_totalbytes(ACCOUNT.get().into())) > MAX_ACCOUNT;
    if ACCOUNT.get() != 0 && is_hogging() {
        // Garbage counts until it is collected, and that takes time of its own.
        api!(stack.lua_gc(ffi::LUA_GCCOLLECT, 0));
        if is_hogging() || !fuel::spend(100_000) {
            return fuel::cut_off(HOGGING);
        }
    }
    if fuel::is_overdue() {
        fuel::cut_off(DAWDLING);
    }
}

/// Has Lua spend a step at each call and each turn of a loop. Once out of steps it raises at every one,
/// so `pcall` cannot keep a loop alive.
pub(super) fn install(lua: &Lua) -> Result<()> {
    unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collector_phase: c_int) {
        // The collector interrupts too, at moments that differ between runs and cannot survive an error.
        if collector_phase >= 0 {
            return;
        }
        match UNTIL_PATROL.get() {
            0 => patrol(Stack(state)),
            left => UNTIL_PATROL.set(left - 1),
        }
        if !fuel::spend(1) {
            raise(Stack(state), fuel::reason());
        }
    }
    /// One step can copy a long string, so large blocks are paid for by their size.
    unsafe extern "C-unwind" fn allocated(
        _: *mut ffi::lua_State,
        _: *mut c_void,
        _: usize,
        size: usize,
        _: u8,
        _: c_int,
        _: c_int,
    ) {
        fuel::spend(size as i64 / 1024);
        if size > 1 << 20 {
            UNTIL_PATROL.set(0);
        }
    }
    lua.set_memory_limit(MAX_MEMORY)?;
    with_top(lua, mlua::Nil, |stack| {
        let callbacks = api!(stack.lua_callbacks());
        // SAFETY: the callbacks belong to the live state, and mlua uses these only if asked to.
        unsafe {
            (*callbacks).interrupt = Some(interrupt);
            (*callbacks).onallocate = Some(allocated);
        }
    })
}
