//! The metamethods by which Lua reads and writes objects, Logics, places, messages and their parts.

use std::ffi::{c_int, c_void};

use mlua::{Function, Lua, Table, ffi};

use super::{
    call::{raise, serve},
    part::{Address, Part, Root},
    stack::{Stack, Tagged, api, with_top},
};
use crate::{Game, LogicId, Message, ObjectId, Place, Result, SlotRef, Value, declare::Member, fail};

/// What Lua can do with a userdata. The key is at index 2 of the stack, and a new value at 3.
pub(super) trait Proxy: Tagged {
    /// What `typeof` says.
    const TYPE: &str;
    /// Pushes the member. A method is looked for by `push_method`.
    fn get(&self, stack: Stack, game: &mut Game) -> Result<()>;
    fn set(&self, stack: Stack, game: &mut Game) -> Result<()>;
    fn show(&self, game: &Game) -> Result<String>;

    fn len(&self, _: &Game) -> Result<usize> {
        fail!("only a list has a length, and this is a {}", Self::TYPE)
    }
}

/// Pushes the method that the key names, if there is one. The methods are `__index`'s upvalue.
fn push_method(stack: Stack) -> bool {
    api!(stack.lua_pushvalue(2));
    api!(stack.lua_rawget(ffi::lua_upvalueindex(1))) != ffi::LUA_TNIL
}

/// The field, semantic or Logic that the key names on an object, or on one of its Logics.
#[inline(always)]
fn meaning(stack: Stack, game: &mut Game, logic: Option<LogicId>) -> Result<Option<Member>> {
    #[inline(never)]
    fn look_up(stack: Stack, game: &mut Game, key: (usize, Option<LogicId>)) -> Result<Option<Member>> {
        let (name, registry) = (stack.text(2)?, game.registry());
        let found = match key.1 {
            Some(logic) => registry.logic(logic).fields.get(name).copied().map(Member::Field),
            None => registry.members.get(name).copied(),
        };
        if let Some(member) = found {
            api!(stack.lua_ref(2));
            game.lua.handles.names.insert(key, member);
        }
        Ok(found)
    }
    let key = (api!(stack.lua_topointer(2)).addr(), logic);
    match game.lua.handles.names.get(&key) {
        Some(member) => Ok(Some(*member)),
        None => look_up(stack, game, key),
    }
}

/// Pushes a value, or for a record or a list, the address that writes through to it.
#[inline]
fn push_live(stack: Stack, game: &mut Game, value: &Value, address: impl FnOnce() -> Address) {
    match value {
        Value::List(_) | Value::Record(_) => stack.push_userdata(game.lua.handles.parts.hold(address())),
        _ => stack.push(game, value),
    }
}

#[inline(always)]
fn push_field(stack: Stack, game: &mut Game, object: ObjectId, slot: SlotRef) -> Result<()> {
    match *game.read(object, slot)? {
        Value::Number(number) => api!(stack.lua_pushnumber(number)),
        Value::Int(int) => api!(stack.lua_pushnumber(int as f64)),
        _ => return push_other_field(stack, game, object, slot),
    }
    Ok(())
}

#[inline(never)]
fn push_other_field(stack: Stack, game: &mut Game, object: ObjectId, slot: SlotRef) -> Result<()> {
    let value = game.read(object, slot)?.clone();
    push_live(stack, game, &value, || Root::Field(object, slot).into());
    Ok(())
}

fn new_value(stack: Stack, game: &Game) -> Result<Value> {
    stack.read(3, Some(game))
}

#[inline(always)]
fn write_field(stack: Stack, game: &mut Game, object: ObjectId, slot: SlotRef) -> Result<()> {
    match stack.number(3) {
        Some(number) => game.write_number(object, slot, number),
        None => match new_value(stack, game)? {
            value @ (Value::List(_) | Value::Record(_))
                if matches!(game.read(object, slot)?, Value::List(_) | Value::Record(_)) =>
            {
                Address::from(Root::Field(object, slot)).write(game, value)
            }
            value => game.write(object, slot, value),
        },
    }
}

/// Pushes what a path would find under `name`, or fails with a suggestion.
#[cold]
fn push_member(stack: Stack, game: &mut Game, subject: Value, name: &str) -> Result<()> {
    let value = game.member(&subject, name, None)?;
    stack.push(game, &value);
    Ok(())
}

impl Proxy for ObjectId {
    const TYPE: &str = "object";

    fn get(&self, stack: Stack, game: &mut Game) -> Result<()> {
        match meaning(stack, game, None)? {
            Some(_) if !game.exists(*self) => return Err(game.gone(*self)),
            Some(Member::Field(slot)) if game.value(*self, slot).is_some() => push_field(stack, game, *self, slot)?,
            Some(member @ Member::Logic(logic)) if game.has_member(*self, member) => {
                stack.push(game, &Value::Logic(*self, logic))
            }
            Some(_) => api!(stack.lua_pushnil()),
            None if push_method(stack) => {}
            None => push_member(stack, game, (*self).into(), stack.text(2)?)?,
        }
        Ok(())
    }

    fn set(&self, stack: Stack, game: &mut Game) -> Result<()> {
        match stack.text(2)? {
            name @ ("id" | "template") => fail!("an object's `{name}` cannot be changed"),
            name => match game.registry().member(name)? {
                Member::Field(slot) => write_field(stack, game, *self, slot),
                Member::Logic(_) => fail!("`{name}` is a Logic: write its fields, or use `add` and `remove`"),
            },
        }
    }

    fn show(&self, game: &Game) -> Result<String> {
        Ok(game.id(*self).to_string())
    }
}

impl Proxy for (ObjectId, LogicId) {
    const TYPE: &str = "logic";

    #[inline]
    fn get(&self, stack: Stack, game: &mut Game) -> Result<()> {
        let &(object, logic) = self;
        match meaning(stack, game, Some(logic))? {
            Some(Member::Field(slot)) => push_field(stack, game, object, slot),
            _ if push_method(stack) => Ok(()),
            _ => push_member(stack, game, Value::Logic(object, logic), stack.text(2)?),
        }
    }

    #[inline]
    fn set(&self, stack: Stack, game: &mut Game) -> Result<()> {
        let slot = match meaning(stack, game, Some(self.1))? {
            Some(Member::Field(slot)) => slot,
            _ => game.registry().logic(self.1).slot(stack.text(2)?)?,
        };
        write_field(stack, game, self.0, slot)
    }

    fn show(&self, game: &Game) -> Result<String> {
        Ok(format!("{}.{}", game.id(self.0), game.registry().logic(self.1).name))
    }
}

impl Proxy for Place {
    const TYPE: &str = "place";

    fn get(&self, stack: Stack, game: &mut Game) -> Result<()> {
        let name = match stack.bytes(2) {
            Some(_) => stack.text(2)?,
            None => match stack.read(2, None)? {
                Value::Int(position @ 1..=3) => ["x", "y", "layer"][position as usize - 1],
                other => return Err(other.is_not("1, 2, 3 or a field's name")),
            },
        };
        if matches!(name, "x" | "y") || !push_method(stack) {
            let value = game.member(&(*self).into(), name, None)?;
            push_live(stack, game, &value, || Address::from(Root::Cell(*self)).child(name.into()));
        }
        Ok(())
    }

    fn set(&self, stack: Stack, game: &mut Game) -> Result<()> {
        let value = new_value(stack, game)?;
        match stack.text(2)? {
            "x" | "y" | "layer" => {
                fail!("a place cannot be moved; to move an object, write `obj.location = {{ x, y }}`")
            }
            name => Address::from(Root::Cell(*self)).child(name.into()).write(game, value),
        }
    }

    fn show(&self, game: &Game) -> Result<String> {
        Ok(format!("{},{},{}", self.x, self.y, game.map().layer(self.layer).name))
    }
}

impl Proxy for Message {
    const TYPE: &str = "message";

    fn get(&self, stack: Stack, game: &mut Game) -> Result<()> {
        match stack.text(2)? {
            "refused" => stack.push(game, &self.refused().into()),
            "refuse" => drop(push_method(stack)),
            name => {
                let index = self.index_of(name)?;
                push_live(stack, game, &self.value(index), || Root::Message(self.clone(), index).into());
            }
        }
        Ok(())
    }

    fn set(&self, stack: Stack, game: &mut Game) -> Result<()> {
        match stack.text(2)? {
            "refuse" | "refused" => fail!("to refuse a message, call `msg:refuse(reason)`"),
            name => {
                let value = new_value(stack, game)?;
                Address::from(Root::Message(self.clone(), self.index_of(name)?)).write(game, value)
            }
        }
    }

    fn show(&self, _: &Game) -> Result<String> {
        Ok(self.spec().name.to_string())
    }
}

impl Proxy for Part {
    const TYPE: &str = "part";

    fn get(&self, stack: Stack, game: &mut Game) -> Result<()> {
        match self.child(game, stack.read(2, Some(game))?)? {
            (value, Some(address)) => push_live(stack, game, &value, || address),
            (value, None) => stack.push(game, &value),
        }
        Ok(())
    }

    fn set(&self, stack: Stack, game: &mut Game) -> Result<()> {
        let value = new_value(stack, game)?;
        self.address()?.child(stack.read(2, Some(game))?).write(game, value)
    }

    fn show(&self, game: &Game) -> Result<String> {
        Ok(game.text_of(&self.read(game)?))
    }

    fn len(&self, game: &Game) -> Result<usize> {
        Ok(self.read(game)?.as_items().map_or(0, <[_]>::len))
    }
}

/// Defines C functions whose first argument is a proxy.
macro_rules! methods {
    ($(fn $name:ident$(<$generic:ident>)?($this:ident: $type:ty, $stack:ident, $game:ident) $body:block)*) => {$(
        unsafe extern "C-unwind" fn $name$(<$generic: Proxy>)?(state: *mut ffi::lua_State) -> c_int {
            serve(state, |$stack, $game| match $stack.userdata::<$type>(1) {
                Some($this) => $body,
                None => fail!("call this with `:` on a {}", <$type>::TYPE),
            })
        }
    )*};
}

methods! {
    fn index<T>(this: T, stack, game) {
        this.get(stack, game).map(|()| 1)
    }
    fn new_index<T>(this: T, stack, game) {
        this.set(stack, game).map(|()| 0)
    }
    fn to_string<T>(this: T, stack, game) {
        stack.push_text(&this.show(game)?);
        Ok(1)
    }
    fn length<T>(this: T, stack, game) {
        let length = this.len(game)?;
        api!(stack.lua_pushnumber(length as f64));
        Ok(1)
    }
    fn equal(part: Part, stack, game) {
        let same = part.read(game)? == stack.read(2, Some(game))?;
        stack.push(game, &same.into());
        Ok(1)
    }
    fn refuse(message: Message, stack, game) {
        let reason = stack.read(2, Some(game))?;
        message.refuse(if reason.is_nil() { "That is refused." } else { reason.as_str().ok_or_else(|| reason.is_not("a reason"))? });
        Ok(0)
    }
    fn copy(part: Part, stack, game) {
        let value = part.read(game)?;
        stack.push(game, &value);
        Ok(1)
    }
    fn open(part: Part, stack, game) {
        let value = part.read(game)?;
        let key = |index: usize| value.as_entries().map_or(Value::Int(index as i64 + 1), |all| all[index].0.clone().into());
        match part.address() {
            Ok(address) => stack.push_table(&value, &mut |index, item| push_live(stack, game, item, || address.child(key(index)))),
            Err(_) => stack.push(game, &value),
        }
        Ok(1)
    }
    fn assign(part: Part, stack, game) {
        let value = stack.read(2, Some(game))?;
        part.address()?.rearrange(game, value).map(|()| 0)
    }
}

/// Lists a table's keys in an order that depends on nothing but the keys.
unsafe extern "C-unwind" fn sorted_keys(state: *mut ffi::lua_State) -> c_int {
    let stack = Stack(state);
    api!(stack.luaL_checktype(1, ffi::LUA_TTABLE));
    let (mut keys, mut cursor) = (Vec::new(), 0);
    api!(stack.lua_createtable(0, 0));
    while let next @ 0.. = api!(stack.lua_rawiter(1, cursor)) {
        cursor = next;
        stack.pop(1);
        match stack.read(-1, None) {
            Ok(key) if key.as_items().is_none() && key.as_entries().is_none() => {
                keys.push((key, keys.len() as c_int + 1))
            }
            _ => {
                raise(stack, "keys that are tables or functions have no order that a replay could repeat; keep a list")
            }
        }
        api!(stack.lua_rawseti_(-2, keys.len() as c_int));
    }
    keys.sort_by(|a, b| a.0.compare(&b.0));
    crate::game::fuel::spend(keys.len() as i64);
    api!(stack.lua_createtable(keys.len() as c_int, 0));
    for ((_, found_at), position) in keys.iter().zip(1..) {
        api!(stack.lua_rawgeti_(-2, *found_at));
        api!(stack.lua_rawseti_(-2, position));
    }
    1
}

fn function(lua: &Lua, function: ffi::lua_CFunction) -> mlua::Result<Function> {
    // SAFETY: each of this file's C functions checks its arguments.
    unsafe { lua.create_c_function(function) }
}

/// Gives `T`'s userdata its metatable.
pub(super) fn register<T: Proxy>(lua: &Lua, methods: Table) -> Result<()> {
    unsafe extern "C" fn destroy<T>(_: *mut ffi::lua_State, payload: *mut c_void) {
        // SAFETY: Luau calls this once, for a userdata with `T`'s tag.
        unsafe { payload.cast::<T>().drop_in_place() }
    }
    let metatable = lua.create_table_from([("__type", T::TYPE), ("__metatable", T::TYPE)])?;
    // SAFETY: the closure takes the one argument as its upvalue, and is the one result.
    let get: Function = unsafe { lua.exec_raw(methods, |state| ffi::lua_pushcclosure(state, index::<T>, 1)) }?;
    metatable.set("__index", get)?;
    metatable.set("__newindex", function(lua, new_index::<T>)?)?;
    metatable.set("__tostring", function(lua, to_string::<T>)?)?;
    metatable.set("__len", function(lua, length::<T>)?)?;
    if T::TAG == Part::TAG {
        metatable.set("__eq", function(lua, equal)?)?;
    }
    metatable.set_readonly(true);
    with_top(lua, metatable, |stack| {
        api!(stack.lua_setuserdatametatable(T::TAG));
        api!(stack.lua_setuserdatadtor(T::TAG, std::mem::needs_drop::<T>().then_some(destroy::<T>)));
    })
}

/// Registers messages and parts, and gives the prelude what it needs to treat a part as a table.
pub(super) fn install(lua: &Lua, host: &Table) -> Result<()> {
    register::<Message>(lua, lua.create_table_from([("refuse", function(lua, refuse)?)])?)?;
    register::<Part>(lua, lua.create_table()?)?;
    let functions: [(&str, ffi::lua_CFunction); 4] =
        [("copy", copy), ("open", open), ("assign", assign), ("keys", sorted_keys)];
    functions.into_iter().try_for_each(|(name, each)| Ok(host.set(name, function(lua, each)?)?))
}

/// Makes a Lua function of a native.
pub(super) fn wrap_native(lua: &Lua, native: super::Native) -> Result<Function> {
    unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
        serve(state, |stack, game| {
            let pointer = api!(stack.lua_tolightuserdata(ffi::lua_upvalueindex(1)));
            // SAFETY: the upvalue was made from a `Native` below, and the sandbox cannot reach upvalues.
            let native = unsafe { std::mem::transmute::<*mut c_void, super::Native>(pointer) };
            super::native::call(native, stack, game)
        })
    }
    let pointer = mlua::LightUserData(native as *mut c_void);
    // SAFETY: the closure takes the one argument as its upvalue, and is the one result.
    Ok(unsafe { lua.exec_raw(pointer, |state| ffi::lua_pushcclosure(state, call, 1)) }?)
}
