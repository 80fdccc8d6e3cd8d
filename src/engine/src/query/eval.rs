//! Runs a query. Nil follows SQL's rules for NULL.

use std::cmp::Ordering;

use indexmap::{IndexMap, IndexSet};

use super::{Expr, Op, Query, SortKey, Total};
use crate::{
    Direction, Error, FromValue, ObjectId, Result, Value, World, declare::Resolve, fail, game::fuel, world::Viewer,
};

struct Scope<'a> {
    world: &'a World,
    parameters: &'a Value,
    viewer: Option<&'a Viewer>,
}

/// `finish` is given each row, and the objects that it came from.
pub(super) fn run<T>(
    query: &Query,
    world: &World,
    parameters: &Value,
    viewer: Option<&Viewer>,
    finish: impl Fn(Value, &[ObjectId]) -> T,
) -> Result<Vec<T>> {
    let given = parameters.entries()?;
    // Lua cannot put nil in a table, so one that is left out is NULL, unless it looks like a mistake.
    // A screen gives all that it has, and leaves out what is not set yet.
    let has_spare = viewer.is_none() && given.iter().any(|(name, _)| !query.parameters.contains(name));
    let looks_wrong = parameters.is_nil() || has_spare;
    if let Some(missing) =
        query.parameters.iter().find(|name| looks_wrong && given.iter().all(|(other, _)| other != *name))
    {
        fail!("no value was given for `:{missing}`");
    }
    let scope = Scope { world, parameters, viewer };
    let candidates = query.from.map_or_else(|| world.objects().collect(), |from| world.objects_with(from));
    fuel::spend(candidates.len() as i64);
    let mut objects = Vec::new();
    for object in candidates {
        if viewer.is_none_or(|viewer| viewer.notices(world, object))
            && scope.passes(query.filter.as_ref(), &[object])?
        {
            objects.push(object);
        }
    }
    let mut by_key: IndexMap<Vec<Value>, Vec<ObjectId>> = IndexMap::new();
    let groups: Vec<&[ObjectId]> = match &query.group_by {
        None => objects.chunks(1).collect(),
        Some(keys) if keys.is_empty() => vec![&objects],
        Some(keys) => {
            for &object in &objects {
                by_key.entry(scope.all(keys, &[object])?).or_default().push(object);
            }
            by_key.values().map(Vec::as_slice).collect()
        }
    };
    let mut sorted = Vec::new();
    for group in groups {
        if scope.passes(query.having.as_ref(), group)? {
            sorted.push((scope.all(query.order_by.iter().map(|key| &key.by), group)?, group));
        }
    }
    sorted.sort_by(|a, b| compare_keys(&query.order_by, &a.0, &b.0));

    let offset = scope.count(query.offset.as_ref())?.unwrap_or(0);
    let end = scope.count(query.limit.as_ref())?.map_or(usize::MAX, |limit| offset.saturating_add(limit));
    let (mut rows, mut seen) = (Vec::new(), IndexSet::new());
    for (_, group) in sorted {
        if rows.len() >= end {
            break;
        }
        let values = scope.all(query.columns.iter().map(|(_, expr)| expr), group)?;
        let row = Value::record(query.columns.iter().map(|(name, _)| name.clone()).zip(values));
        if !query.distinct || seen.insert(row.clone()) {
            rows.push(finish(row, group));
        }
    }
    Ok(rows.split_off(offset.min(rows.len())))
}

fn compare_keys(keys: &[SortKey], a: &[Value], b: &[Value]) -> Ordering {
    let compare = |(key, (a, b)): (&SortKey, (&Value, &Value))| {
        let reversed = if a.is_nil() || b.is_nil() { !key.nulls_first } else { key.descending };
        if reversed { b.compare(a) } else { a.compare(b) }
    };
    keys.iter().zip(a.iter().zip(b)).map(compare).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// True, false, or unknown.
fn truth(value: &Value) -> Option<bool> {
    (!value.is_nil()).then(|| value.is_truthy())
}

impl Scope<'_> {
    fn passes(&self, test: Option<&Expr>, group: &[ObjectId]) -> Result<bool> {
        test.map_or(Ok(true), |test| Ok(self.eval(test, group)?.is_truthy()))
    }

    fn all<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>, group: &[ObjectId]) -> Result<Vec<Value>> {
        exprs.into_iter().map(|expr| self.eval(expr, group)).collect()
    }

    fn count(&self, expr: Option<&Expr>) -> Result<Option<usize>> {
        let count = |value: Value| {
            value.as_int().and_then(|int| int.try_into().ok()).ok_or_else(|| value.is_not("a number of rows"))
        };
        expr.map(|expr| count(self.eval(expr, &[])?)).transpose()
    }

    fn eval(&self, expr: &Expr, group: &[ObjectId]) -> Result<Value> {
        match expr {
            Expr::Constant(value) => Ok(value.clone()),
            Expr::Parameter(name) => Ok(self.parameters.entry(name).clone()),
            Expr::Path(logic, path) => {
                let start = group
                    .first()
                    .map(|&object| logic.map_or(Value::Object(object), |logic| Value::Logic(object, logic)));
                self.world.follow(start.into(), path, self.viewer)
            }
            Expr::Call(op @ (Op::And | Op::Or), sides) => {
                let decisive = Some(*op == Op::Or);
                let left = truth(&self.eval(&sides[0], group)?);
                let right = if left == decisive { left } else { truth(&self.eval(&sides[1], group)?) };
                Ok(if right == decisive { right } else { left.and(right) }.into())
            }
            Expr::Call(op, arguments) => match &arguments[..] {
                [a, b] => self.apply(*op, &[self.eval(a, group)?, self.eval(b, group)?]),
                _ => self.apply(*op, &self.all(arguments, group)?),
            },
            Expr::Aggregate { total, of, distinct } => {
                let mut values = group.chunks(1).map(|row| self.eval(of, row)).collect::<Result<Vec<_>>>()?;
                values.retain(|value| !value.is_nil());
                aggregate(
                    *total,
                    if *distinct { IndexSet::<_>::from_iter(values).into_iter().collect() } else { values },
                )
            }
        }
    }

    fn apply(&self, op: Op, arguments: &[Value]) -> Result<Value> {
        let text = |value: &Value| String::from_value(&self.world.plain(value));
        Ok(match (op, arguments) {
            (Op::IsNull, [value]) => value.is_nil().into(),
            (Op::Coalesce, _) => arguments.iter().find(|value| !value.is_nil()).cloned().into(),
            (Op::In, [value, among @ ..]) if !value.is_nil() => {
                // `IN (:list)`, unless the list is a place.
                let is_place = |items: &[Value]| {
                    value.as_place().is_some() && items.first().is_some_and(|item| item.as_int().is_some())
                };
                let among = if let [Value::List(items)] = among
                    && !is_place(items)
                {
                    items
                } else {
                    among
                };
                for other in among.iter().filter(|other| !other.is_nil()) {
                    if self.compare(value, other)?.is_eq() {
                        return Ok(true.into());
                    }
                }
                (!among.contains(&Value::Nil)).then_some(false).into()
            }
            _ if arguments.contains(&Value::Nil) => Value::Nil,
            (Op::Not, [value]) => (!value.is_truthy()).into(),
            (Op::Compare(holds), [a, b]) => holds[(self.compare(a, b)? as i8 + 1) as usize].into(),
            (Op::Concat, [a, b]) => (self.world.text_of(a) + &self.world.text_of(b)).into(),
            (Op::Like, [value, pattern]) => {
                let [value, pattern] =
                    [text(value)?, text(pattern)?].map(|text| Vec::from_iter(text.to_lowercase().chars()));
                like(&value, &pattern).into()
            }
            (Op::Abs, [value]) if f64::from_value(value)? < 0.0 => arithmetic(Op::Subtract, &0.into(), value)?,
            (Op::Abs, [value]) => value.clone(),
            (Op::Distance, [a, b]) => {
                let place = |value: &Value| match value.as_object() {
                    Some(object) => Ok(self.world.value_for(object, crate::SlotRef::LOCATION, self.viewer).as_place()),
                    None => self.world.place(value).map(Some),
                };
                place(a)?.zip(place(b)?).map(|(a, b)| a.distance(b)).into()
            }
            (Op::Length, [Value::List(items)]) => (items.len() as i64).into(),
            (Op::Length, [value]) => (text(value)?.chars().count() as i64).into(),
            (Op::Lower, [value]) => text(value)?.to_lowercase().into(),
            (Op::Upper, [value]) => text(value)?.to_uppercase().into(),
            (_, [a, b]) => arithmetic(op, a, b)?,
            _ => unreachable!("the parser counts each operator's arguments"),
        })
    }

    /// An object equals its id, a direction its name, and a place its coordinates. Any other mix of
    /// types is a mistake that would quietly match nothing.
    fn compare(&self, a: &Value, b: &Value) -> Result<Ordering> {
        Ok(match (a, b) {
            (Value::Object(a) | Value::Logic(a, _), Value::Object(b) | Value::Logic(b, _)) => a.cmp(b),
            (Value::Object(object), Value::Text(id)) => self.world.id(*object).cmp(id),
            (Value::Direction(direction), Value::Text(_)) => direction.cmp(&Direction::from_value(b)?),
            (Value::Place(place), Value::List(_) | Value::Record(_)) => place.cmp(&self.world.place(b)?),
            (Value::Text(_), Value::Object(_) | Value::Direction(_))
            | (Value::List(_) | Value::Record(_), Value::Place(_)) => self.compare(b, a)?.reverse(),
            _ if std::mem::discriminant(a) == std::mem::discriminant(b) || a.as_f64().and(b.as_f64()).is_some() => {
                a.compare(b)
            }
            _ => return Err(b.is_not(format_args!("something to compare with {}", a.describe()))),
        })
    }
}

fn arithmetic(op: Op, a: &Value, b: &Value) -> Result<Value> {
    let (x, y) = (f64::from_value(a)?, f64::from_value(b)?);
    if y == 0.0 && matches!(op, Op::Divide | Op::Remainder) {
        return Ok(Value::Nil);
    }
    type Checked = fn(i64, i64) -> Option<i64>;
    let (whole, number): (Checked, f64) = match op {
        Op::Add => (i64::checked_add, x + y),
        Op::Subtract => (i64::checked_sub, x - y),
        Op::Multiply => (i64::checked_mul, x * y),
        Op::Divide => (i64::checked_div, x / y),
        _ => (i64::checked_rem, x % y),
    };
    let result = match (a, b) {
        (Value::Int(a), Value::Int(b)) => whole(*a, *b).map(Value::Int),
        _ => number.is_finite().then_some(Value::Number(number)),
    };
    result.ok_or_else(|| Error::new("a number has grown too large"))
}

fn aggregate(total: Total, values: Vec<Value>) -> Result<Value> {
    let sum = || values.iter().try_fold(Value::Int(0), |sum, value| arithmetic(Op::Add, &sum, value));
    match total {
        Total::Count => Ok((values.len() as i64).into()),
        _ if values.is_empty() => Ok(Value::Nil),
        Total::Sum => sum(),
        Total::Avg => arithmetic(Op::Divide, &sum()?, &(values.len() as f64).into()),
        Total::Min => Ok(values.into_iter().min_by(Value::compare).into()),
        Total::Max => Ok(values.into_iter().max_by(Value::compare).into()),
    }
}

/// `%` matches any run and `_` any one character. Only the latest `%` is ever retried, so no pattern is slow.
fn like(text: &[char], pattern: &[char]) -> bool {
    let (mut at, mut next, mut retry) = (0, 0, None);
    while at < text.len() {
        match (pattern.get(next), retry) {
            (Some('%'), _) => (retry, next) = (Some((at, next + 1)), next + 1),
            (Some(&wanted), _) if wanted == '_' || wanted == text[at] => (at, next) = (at + 1, next + 1),
            (_, Some((from, after))) => (retry, at, next) = (Some((from + 1, after)), from + 1, after),
            _ => return false,
        }
    }
    pattern[next..].iter().all(|&wanted| wanted == '%')
}
