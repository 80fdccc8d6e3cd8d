//! Queries: a subset of SQL over Logics, for Lua, screens and the command line. See `docs/queries.md`.

mod eval;
mod parse;
mod table;

use std::rc::Rc;

use rustc_hash::FxHashMap;
pub use table::{FieldAt, Table};

use crate::{Error, Game, LogicId, Name, Result, Value, declare::Member, world::Viewer};

/// Queries built from changing text would otherwise fill the cache for ever.
const MAX_CACHED: usize = 1024;

pub(crate) type QueryCache = FxHashMap<Name, Rc<Query>>;

/// A query that has been parsed, with every name in it checked.
pub(crate) struct Query {
    /// `None` for `FROM object`.
    from: Option<Member>,
    columns: Vec<(Name, Expr)>,
    distinct: bool,
    filter: Option<Expr>,
    /// `None` if each object is a row; empty if all of them make one row.
    group_by: Option<Vec<Expr>>,
    having: Option<Expr>,
    order_by: Vec<SortKey>,
    limit: Option<Expr>,
    offset: Option<Expr>,
    parameters: Vec<Name>,
}

struct SortKey {
    by: Expr,
    descending: bool,
    nulls_first: bool,
}

#[derive(Clone, PartialEq)]
enum Expr {
    Constant(Value),
    Parameter(Name),
    /// From the row's object, or from its Logic.
    Path(Option<LogicId>, Vec<Name>),
    Call(Op, Vec<Expr>),
    Aggregate {
        total: Total,
        of: Box<Expr>,
        distinct: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Op {
    And,
    Or,
    Not,
    IsNull,
    /// Which of less, equal and greater make it true.
    Compare([bool; 3]),
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Concat,
    In,
    Like,
    Abs,
    Coalesce,
    Distance,
    Length,
    Lower,
    Upper,
}

#[derive(Clone, Copy, PartialEq)]
enum Total {
    Count,
    Sum,
    Avg,
    Min,
    Max,
}

impl crate::World {
    /// Checks a query without running it. Returns the names of its columns.
    pub(crate) fn check_query(&self, sql: &str) -> Result<Vec<Name>> {
        let Query { columns, .. } = parse::parse(self, sql).map_err(|error| error.about("in the query"))?;
        Ok(columns.into_iter().map(|(name, _)| name).collect())
    }
}

impl Game {
    /// Runs a query with a record of its `:parameters`, or nil. Each row is a record by column name.
    pub fn query(&mut self, sql: &str, parameters: &Value) -> Result<Vec<Value>> {
        self.query_for(sql, parameters, None)
    }

    /// With a viewer, it finds only the objects that he has noticed and reads only what he may.
    pub(crate) fn query_for(&mut self, sql: &str, parameters: &Value, viewer: Option<&Viewer>) -> Result<Vec<Value>> {
        let about =
            |error: Error| error.about(format_args!("in the query {:?}", sql.chars().take(200).collect::<String>()));
        if !self.queries.contains_key(sql) {
            let query = parse::parse(self, sql).map_err(about)?;
            if self.queries.len() >= MAX_CACHED {
                self.queries.clear();
            }
            self.queries.insert(sql.into(), query.into());
        }
        eval::run(&self.queries[sql], self, parameters, viewer, |row, _| row).map_err(about)
    }
}
