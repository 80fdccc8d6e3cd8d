//! What a Logic declares, and the registry that links all declarations together.

mod builtin;
mod coerce;
mod field;
mod link;
mod logic;
mod registry;
mod typed;

pub(crate) use builtin::{Builtin, cell_field};
pub(crate) use coerce::{Resolve, Unchecked, Unlinked};
pub use field::{Field, Kind, Known, check_name};
pub(crate) use logic::{Body, Handler, MessageDeclaration};
pub use logic::{Declaration, OrderDeclaration, RustHandler};
pub use registry::{Logic, LogicId, MessageSpec, OrderSpec, Registry, SlotRef};
pub(crate) use registry::{Member, MessageId, StoreId};
pub use typed::{Behaviour, FieldType, FromValue, Key, LogicData};
