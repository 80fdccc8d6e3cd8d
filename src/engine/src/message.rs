//! A message or an order on its way: declared fields that handlers may change, and perhaps a refusal.

use std::{cell::RefCell, rc::Rc};

use smallvec::SmallVec;

use crate::{Error, FromValue, MessageSpec, Name, Result, Value, World, declare::Builtin};

type Values = SmallVec<[Value; 6]>;

/// A shared handle: the sender and each handler see the same fields.
#[derive(Clone)]
pub struct Message(Rc<Shared>);

struct Shared {
    spec: Rc<MessageSpec>,
    values: RefCell<Values>,
    refused: RefCell<Option<Name>>,
}

impl Message {
    /// Checks a record of `fields`, or nil, against the declaration. Those left out take their defaults.
    pub(crate) fn new(world: &World, spec: &Rc<MessageSpec>, fields: &Value) -> Result<Self> {
        let about = |error: Error| error.about(format_args!("`{}`", spec.name));
        let initial = spec.fields.values().map(|field| field.initial(world)).collect::<Result<_>>();
        let message = Self::of(spec, initial.map_err(about)?);
        for (name, value) in fields.entries().map_err(about)? {
            message.set(world, name, value.clone())?;
        }
        Ok(message)
    }

    /// One of the engine's messages, with a right value for each field in order.
    pub(crate) fn builtin(world: &World, message: Builtin, values: impl IntoIterator<Item = Value>) -> Self {
        Self::of(world.registry().message(message), values.into_iter().collect())
    }

    fn of(spec: &Rc<MessageSpec>, values: Values) -> Self {
        Self(Rc::new(Shared { spec: spec.clone(), values: values.into(), refused: None.into() }))
    }

    pub fn spec(&self) -> &Rc<MessageSpec> {
        &self.0.spec
    }

    /// Tells it from every other message that is alive.
    pub(crate) fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub(crate) fn index_of(&self, name: &str) -> Result<usize> {
        let MessageSpec { name: message, fields, .. } = &*self.0.spec;
        let known = fields.keys().map(Name::as_str).chain(["refuse", "refused"]);
        fields.get_index_of(name).ok_or_else(|| Error::unknown("field", name, known).about(format_args!("`{message}`")))
    }

    pub(crate) fn value(&self, index: usize) -> Value {
        self.0.values.borrow()[index].clone()
    }

    /// Stores a value that has been checked.
    pub(crate) fn put(&self, index: usize, value: Value) {
        self.0.values.borrow_mut()[index] = value;
    }

    pub fn get<T: FromValue>(&self, name: &str) -> Result<T> {
        T::from_value(&self.0.values.borrow()[self.index_of(name)?]).map_err(|error| error.about(name))
    }

    pub fn set(&self, world: &World, name: &str, value: impl Into<Value>) -> Result<()> {
        let index = self.index_of(name)?;
        let value = self.0.spec.fields[index].coerce(value.into(), world);
        self.put(index, value.map_err(|error| error.about(format_args!("`{}`: {name}", self.0.spec.name)))?);
        Ok(())
    }

    /// All its fields as a record.
    pub fn fields(&self) -> Value {
        Value::record(self.0.spec.fields.keys().cloned().zip(self.0.values.borrow().iter().cloned()))
    }

    /// Ends delivery, and takes back what this message's handlers have done.
    pub fn refuse(&self, reason: impl Into<Name>) {
        self.0.refused.replace(Some(reason.into()));
    }

    pub fn refused(&self) -> Option<Name> {
        self.0.refused.borrow().clone()
    }

    #[inline]
    pub fn is_refused(&self) -> bool {
        self.0.refused.borrow().is_some()
    }

    /// The fields as they stand, to `restore` should the next handler fail.
    #[inline]
    pub(crate) fn snapshot(&self) -> Option<Values> {
        let values = self.0.values.borrow();
        (!values.is_empty()).then(|| values.clone())
    }

    pub(crate) fn restore(&self, snapshot: Option<Values>) {
        self.0.values.replace(snapshot.unwrap_or_default());
        self.0.refused.take();
    }
}
