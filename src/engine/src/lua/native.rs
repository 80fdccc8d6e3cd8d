//! Rust functions that Lua can call. They see only [`Value`]s, never the VM.

use std::ffi::c_int;

use mlua::{Lua, Table};
use smallvec::SmallVec;

use super::{proxy::wrap_native, stack::Stack};
use crate::{Error, FromValue, Game, Message, ObjectId, Place, Result, Value, Verdict, declare::Resolve, game::fuel};

/// What a call of a native costs in steps, beyond what it charges for the size of its work.
const CALL_STEPS: i64 = 4;

pub type Native = fn(&mut Game, Args) -> Result<Reply>;

/// A native's arguments, counted from 0. Those left out are nil.
#[derive(Clone, Copy)]
pub struct Args<'a>(&'a [Value]);

impl<'a> Args<'a> {
    pub fn value(self, index: usize) -> &'a Value {
        self.0.get(index).unwrap_or(&Value::Nil)
    }

    pub fn get<T: FromValue>(self, index: usize) -> Result<T> {
        T::from_value(self.value(index)).map_err(|error| about(index, error))
    }

    pub fn text(self, index: usize) -> Result<&'a str> {
        self.value(index).as_str().ok_or_else(|| about(index, self.value(index).is_not("text")))
    }

    /// An object, or its id.
    pub fn object(self, game: &Game, index: usize) -> Result<ObjectId> {
        game.object(self.value(index)).map_err(|error| about(index, error))
    }

    /// A place, or an object for the place where it stands.
    pub fn place(self, game: &Game, index: usize) -> Result<Place> {
        let value = self.value(index);
        value
            .as_object()
            .map_or_else(|| game.place(value), |object| game.place_of(object))
            .map_err(|error| about(index, error))
    }
}

fn about(index: usize, error: Error) -> Error {
    error.about(format_args!("argument {}", index + 1))
}

pub enum Reply {
    Nothing,
    One(Value),
    Two(Value, Value),
    Message(Message),
}

impl Reply {
    pub fn of(value: impl Into<Value>) -> Result<Self> {
        Ok(Self::One(value.into()))
    }
}

impl From<()> for Reply {
    fn from((): ()) -> Self {
        Self::Nothing
    }
}

/// `true`, or `false, reason`.
impl From<Verdict> for Reply {
    fn from(verdict: Verdict) -> Self {
        verdict.map_or_else(|reason| Self::Two(false.into(), reason.into()), |()| Self::One(true.into()))
    }
}

pub(super) fn call(native: Native, stack: Stack, game: &mut Game) -> Result<c_int> {
    fuel::spend(CALL_STEPS);
    let mut arguments = SmallVec::<[Value; 4]>::new();
    for index in 1..=stack.top() {
        arguments.push(stack.read(index, Some(game)).map_err(|error| about(index as usize - 1, error))?);
    }
    Ok(match native(game, Args(&arguments))? {
        Reply::Nothing => 0,
        Reply::One(value) => {
            stack.push(game, &value);
            1
        }
        Reply::Two(first, second) => {
            stack.push(game, &first);
            stack.push(game, &second);
            2
        }
        Reply::Message(message) => {
            stack.push_userdata(message);
            1
        }
    })
}

pub(super) fn table(lua: &Lua, natives: &[(&str, Native)]) -> Result<Table> {
    let table = lua.create_table()?;
    for (name, native) in natives {
        table.set(*name, wrap_native(lua, *native)?)?;
    }
    Ok(table)
}
