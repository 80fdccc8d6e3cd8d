//! Moves values between Rust and the Lua stack.

use std::{ffi::c_int, ptr::NonNull};

use mlua::{Lua, ffi};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::part::{Part, Parts};
use crate::{Error, Game, LogicId, Message, Name, ObjectId, Place, Result, Value, declare::Member, fail, game::fuel};

/// A Rust type that Lua holds as a userdata. The tag says which, and picks the metatable.
pub(super) trait Tagged: Sized {
    const TAG: c_int;
}

macro_rules! tags {
    ($($type:ty = $tag:literal,)*) => {$(impl Tagged for $type { const TAG: c_int = $tag; })*};
}

tags! {
    ObjectId = 1,
    (ObjectId, LogicId) = 2,
    Place = 3,
    Message = 4,
    Part = 5,
}

/// A registry slot that keeps a Lua value alive for as long as the VM.
#[derive(Clone, Copy, Default)]
pub(super) struct Pinned(c_int);

/// The object itself, and each of its Logics.
type ObjectHandles = (Option<Pinned>, SmallVec<[(LogicId, Pinned); 2]>);

/// One userdata for each object and place, so that `==` works on them, and so do table keys.
pub(super) struct Handles {
    pub stack: Stack,
    pub on_error: Pinned,
    pub trampoline: Pinned,
    pub parts: Parts,
    objects: Vec<ObjectHandles>,
    /// A weak table, by packed coordinates.
    places: Pinned,
    /// What a name means on an object, or on one Logic, by the address of the Lua string. Luau keeps one
    /// copy of each string, and these are pinned, so the address is as good as the text and far quicker.
    pub names: FxHashMap<(usize, Option<LogicId>), Member>,
}

impl Handles {
    pub fn new(lua: &Lua) -> Result<Self> {
        let places = lua.create_table()?;
        places.set_metatable(Some(lua.create_table_from([("__mode", "v")])?))?;
        let places = with_top(lua, places, Stack::pin)?;
        let stack = Stack(lua.exec_raw_lua(|raw| raw.state()));
        let on_error = with_top(lua, super::call::error_handler(lua)?, Stack::pin)?;
        let trampoline = with_top(lua, super::call::trampoline(lua)?, Stack::pin)?;
        Ok(Self {
            stack,
            on_error,
            trampoline,
            parts: Parts::default(),
            objects: Vec::new(),
            places,
            names: FxHashMap::default(),
        })
    }
}

/// Runs `work` with `value` on top of the stack.
pub(super) fn with_top<T>(lua: &Lua, value: impl mlua::IntoLua, work: impl FnOnce(Stack) -> T) -> Result<T> {
    let mut result = None;
    // SAFETY: mlua runs the closure in protected mode, and restores the stack afterwards.
    unsafe { lua.exec_raw::<()>(value, |state| result = Some(work(Stack(state)))) }?;
    Ok(result.expect("the closure ran"))
}

/// The stack of a live VM's only thread (the sandbox has no coroutines).
///
/// A method that allocates may throw Lua's out-of-memory error, so a `Stack` is used only under a
/// protected call. Luau throws C++ exceptions, which run Rust's destructors on their way. A C function
/// has 20 free slots; the methods that recurse make more room.
#[derive(Clone, Copy)]
pub(super) struct Stack(pub *mut ffi::lua_State);

/// Calls the C API on this stack's state.
macro_rules! api {
    ($stack:ident.$function:ident($($argument:expr),*)) => {
        // SAFETY: the state is live and has room (see `Stack`), and callers pass indices within it.
        unsafe { mlua::ffi::$function($stack.0, $($argument),*) }
    };
}
pub(super) use api;

impl Stack {
    #[inline]
    pub fn top(self) -> c_int {
        api!(self.lua_gettop())
    }

    pub fn pop(self, count: c_int) {
        api!(self.lua_settop(-count - 1));
    }

    /// Pins the value on top, and leaves it there.
    pub fn pin(self) -> Pinned {
        Pinned(api!(self.lua_ref(-1)))
    }

    #[inline]
    pub fn push_pinned(self, pinned: Pinned) {
        api!(self.lua_rawgeti_(ffi::LUA_REGISTRYINDEX, pinned.0));
    }

    pub fn push_text(self, text: &str) {
        api!(self.lua_pushlstring_(text.as_ptr().cast(), text.len()));
    }

    pub fn push_userdata<T: Tagged>(self, payload: T) {
        const { assert!(align_of::<T>() <= 8, "Luau aligns a userdata to 8 bytes") };
        let memory = api!(self.lua_newuserdatataggedwithmetatable(size_of::<T>(), T::TAG));
        // SAFETY: the memory is new, and of `T`'s size and alignment.
        unsafe { memory.cast::<T>().write(payload) }
    }

    /// The caller must not keep the reference once the value has left the stack.
    #[inline]
    pub fn userdata<'a, T: Tagged>(self, index: c_int) -> Option<&'a T> {
        let memory = NonNull::new(api!(self.lua_touserdatatagged(index, T::TAG)))?;
        // SAFETY: only `push_userdata::<T>` makes a userdata with this tag.
        Some(unsafe { memory.cast::<T>().as_ref() })
    }

    /// The string at `index`, if it is one, on the same terms as `userdata`.
    #[inline]
    pub fn bytes<'a>(self, index: c_int) -> Option<&'a [u8]> {
        let mut length = 0;
        // Unlike `lua_tolstring`, this does not turn a number into a string.
        let start = api!(self.lua_tolstringatom(index, &mut length, std::ptr::null_mut()));
        // SAFETY: Lua gave the start and length of one string.
        (!start.is_null()).then(|| unsafe { std::slice::from_raw_parts(start.cast(), length) })
    }

    #[inline]
    pub fn text<'a>(self, index: c_int) -> Result<&'a str> {
        match self.bytes(index) {
            // SAFETY: ASCII is UTF-8. Names are short, and this check is far cheaper than the full one.
            Some(bytes) if bytes.is_ascii() => Ok(unsafe { str::from_utf8_unchecked(bytes) }),
            Some(bytes) => {
                str::from_utf8(bytes).map_err(|_| Error::new("expected text, found a string that is not UTF-8"))
            }
            None => Err(self.read(index, None)?.is_not("a name")),
        }
    }

    #[inline]
    pub fn push(self, game: &mut Game, value: &Value) {
        match value {
            Value::Nil => api!(self.lua_pushnil()),
            Value::Bool(flag) => api!(self.lua_pushboolean((*flag).into())),
            Value::Int(int) => api!(self.lua_pushnumber(*int as f64)),
            Value::Number(number) => api!(self.lua_pushnumber(*number)),
            Value::Text(text) => self.push_text(text),
            Value::Direction(direction) => self.push_text(direction.name()),
            Value::Place(place) => self.push_place(game.lua.handles.places, *place),
            Value::Object(object) => self.push_handle(&mut game.lua.handles, *object, None),
            Value::Logic(object, logic) => self.push_handle(&mut game.lua.handles, *object, Some(*logic)),
            Value::List(_) | Value::Record(_) => self.push_table(value, &mut |_, item| self.push(game, item)),
        }
    }

    /// Pushes a list or record as a new table. `push_item` is given each item and its position.
    pub fn push_table(self, value: &Value, push_item: &mut dyn FnMut(usize, &Value)) {
        api!(self.lua_rawcheckstack(8));
        let (items, entries) = (value.as_items().unwrap_or_default(), value.as_entries().unwrap_or_default());
        fuel::spend((items.len() + entries.len()) as i64);
        api!(self.lua_createtable(items.len() as c_int, entries.len() as c_int));
        for (index, item) in items.iter().enumerate() {
            push_item(index, item);
            api!(self.lua_rawseti_(-2, index as c_int + 1));
        }
        for (index, (name, item)) in entries.iter().enumerate() {
            self.push_text(name);
            push_item(index, item);
            api!(self.lua_rawset(-3));
        }
    }

    fn push_place(self, places: Pinned, place: Place) {
        let packed = |coordinate: i32| f64::from(coordinate + Place::REACH);
        let key = (f64::from(place.layer.0) * 262_144.0 + packed(place.y)) * 262_144.0 + packed(place.x);
        self.push_pinned(places);
        api!(self.lua_pushnumber(key));
        if api!(self.lua_rawget(-2)) == ffi::LUA_TNIL {
            self.pop(1);
            self.push_userdata(place);
            api!(self.lua_pushnumber(key));
            api!(self.lua_pushvalue(-2));
            api!(self.lua_rawset(-4));
        }
        api!(self.lua_remove(-2));
    }

    /// The handle that `push_handle` made earlier, if it has.
    #[inline]
    pub fn known_handle(handles: &Handles, object: ObjectId, logic: Option<LogicId>) -> Option<Pinned> {
        let (whole, logics) = handles.objects.get(object.0 as usize)?;
        logic.map_or(*whole, |logic| logics.iter().find(|(other, _)| *other == logic).map(|(_, pinned)| *pinned))
    }

    #[inline]
    pub fn push_handle(self, handles: &mut Handles, object: ObjectId, logic: Option<LogicId>) {
        if let Some(pinned) = Self::known_handle(handles, object, logic) {
            return self.push_pinned(pinned);
        }
        if handles.objects.len() <= object.0 as usize {
            handles.objects.resize_with(object.0 as usize + 1, Default::default);
        }
        let (whole, logics) = &mut handles.objects[object.0 as usize];
        if let Some(logic) = logic {
            self.push_userdata((object, logic));
            logics.push((logic, self.pin()));
        } else {
            self.push_userdata(object);
            *whole = Some(self.pin());
        }
    }

    /// A table becomes a list if its keys are 1 to n, and otherwise a record in the order of its keys.
    #[inline]
    pub fn read(self, index: c_int, game: Option<&Game>) -> Result<Value> {
        self.read_within(index, game, 0, &mut 0)
    }

    #[inline]
    pub fn number(self, index: c_int) -> Option<f64> {
        (api!(self.lua_type(index)) == ffi::LUA_TNUMBER).then(|| api!(self.lua_tonumberx(index, std::ptr::null_mut())))
    }

    fn read_within(self, index: c_int, game: Option<&Game>, depth: usize, count: &mut usize) -> Result<Value> {
        Ok(match api!(self.lua_type(index)) {
            ffi::LUA_TNONE | ffi::LUA_TNIL => Value::Nil,
            ffi::LUA_TBOOLEAN => (api!(self.lua_toboolean(index)) != 0).into(),
            ffi::LUA_TNUMBER => self.number(index).map(Value::from_f64).into(),
            ffi::LUA_TSTRING => self.text(index).inspect(|text| _ = fuel::spend(text.len() as i64 / 64))?.into(),
            ffi::LUA_TTABLE => self.read_table(api!(self.lua_absindex(index)), game, depth, count)?,
            _ if let Some(&object) = self.userdata::<ObjectId>(index) => object.into(),
            _ if let Some(&place) = self.userdata::<Place>(index) => place.into(),
            _ if let Some(&(object, logic)) = self.userdata(index) => Value::Logic(object, logic),
            _ if let Some(message) = self.userdata::<Message>(index) => message.fields(),
            _ if let (Some(part), Some(game)) = (self.userdata::<Part>(index), game) => part.read(game)?,
            _ => fail!("expected data, found a function"),
        })
    }

    fn read_table(self, table: c_int, game: Option<&Game>, depth: usize, count: &mut usize) -> Result<Value> {
        if depth >= Value::MAX_DEPTH {
            fail!("tables may nest {} deep; does this one contain itself?", Value::MAX_DEPTH);
        }
        api!(self.lua_rawcheckstack(4));
        let (mut entries, mut cursor) = (Vec::new(), 0);
        while let next @ 0.. = api!(self.lua_rawiter(table, cursor)) {
            (cursor, *count) = (next, *count + 1);
            if *count > Value::MAX_SIZE {
                fail!("a table may hold {} values in all", Value::MAX_SIZE);
            }
            let key = self.read_within(-2, game, depth + 1, count)?;
            let value = self.read_within(-1, game, depth + 1, count);
            entries.push((
                key.clone(),
                value.map_err(|error| if let Some(name) = key.as_str() { error.about(name) } else { error })?,
            ));
            self.pop(2);
        }
        fuel::spend(entries.len() as i64);
        entries.sort_by(|a, b| a.0.compare(&b.0));
        if entries.iter().zip(1..).all(|((key, _), position)| key.as_int() == Some(position)) {
            return Ok(Value::list(entries.into_iter().map(|(_, value)| value)));
        }
        let name = |(key, value): (Value, Value)| match &key {
            Value::Text(name) => Ok((Name::clone(name), value)),
            Value::Int(position) => Ok((position.to_string().into(), value)),
            _ => Err(key.is_not("a name as a table's key")),
        };
        Ok(Value::Record(entries.into_iter().map(name).collect::<Result<Vec<_>>>()?.into()))
    }
}
