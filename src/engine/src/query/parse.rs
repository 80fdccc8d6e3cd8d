//! Turns `sqlparser`'s tree into a query, refusing whatever the subset lacks.

use std::mem::{replace, take};

use sqlparser::{
    ast::{self, BinaryOperator as Binary, Expr as Sql, SelectItem},
    dialect::GenericDialect,
    parser::Parser,
};

use super::{Expr, Op, Query, SortKey, Total};
use crate::{Error, Name, Result, Value, World, declare::Member, fail};

/// The longest query, in bytes. It bounds how deep an expression can nest, too.
const MAX_QUERY: usize = 4096;
const MAX_DEPTH: usize = 200;

const TOTALS: [(&str, Total); 5] =
    [("count", Total::Count), ("sum", Total::Sum), ("avg", Total::Avg), ("min", Total::Min), ("max", Total::Max)];
/// Each with its number of arguments, if that is fixed.
const FUNCTIONS: [(&str, Op, Option<usize>); 6] = [
    ("abs", Op::Abs, Some(1)),
    ("coalesce", Op::Coalesce, None),
    ("distance", Op::Distance, Some(2)),
    ("length", Op::Length, Some(1)),
    ("lower", Op::Lower, Some(1)),
    ("upper", Op::Upper, Some(1)),
];

pub(super) fn parse(world: &World, sql: &str) -> Result<Query> {
    if sql.len() > MAX_QUERY {
        fail!("a query is limited to {MAX_QUERY} bytes");
    }
    let mut statements = Parser::parse_sql(&GenericDialect, sql).map_err(Error::new)?;
    let [ast::Statement::Query(query)] = &mut statements[..] else { fail!("expected one SELECT") };
    let (order_by, limits) = (query.order_by.take(), query.limit_clause.take());
    let ast::SetExpr::Select(select) = &mut *query.body else { fail!("expected one plain SELECT") };
    let (projection, tables, distinct) = (take(&mut select.projection), take(&mut select.from), select.distinct.take());
    let (filter, having) = (select.selection.take(), select.having.take());
    let grouping = replace(&mut select.group_by, ast::GroupByExpr::Expressions(Vec::new(), Vec::new()));
    // Whatever still prints, with the known clauses taken out, is a clause that would be ignored.
    if query.to_string().trim() != "SELECT" || matches!(distinct, Some(ast::Distinct::On(_))) {
        fail!("only SELECT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT and OFFSET are understood");
    }

    let mut reader =
        Reader { world, from: table(world, &tables)?, columns: Vec::new(), parameters: Vec::new(), depth: 0 };
    let filter = filter.map(|filter| reader.plain_expr(&filter, "WHERE")).transpose()?;
    reader.columns = reader.columns(&projection)?;
    let ast::GroupByExpr::Expressions(keys, modifiers) = grouping else { fail!("name the columns to GROUP BY") };
    if !modifiers.is_empty() {
        fail!("GROUP BY takes only a list of columns");
    }
    let keys = keys.iter().map(|key| reader.column_or_expr(key)).collect::<Result<Vec<_>>>()?;
    let having = having.map(|having| reader.expr(&having)).transpose()?;
    let order_by = reader.sort_keys(order_by)?;
    let (limit, offset) = match limits {
        None => (None, None),
        Some(ast::LimitClause::OffsetCommaLimit { offset, limit }) => (Some(limit), Some(offset)),
        Some(ast::LimitClause::LimitOffset { limit, offset, limit_by }) if limit_by.is_empty() => {
            (limit, offset.map(|offset| offset.value))
        }
        Some(_) => fail!("LIMIT BY is not understood"),
    };
    let limit = limit.map(|limit| reader.plain_expr(&limit, "LIMIT")).transpose()?;
    let offset = offset.map(|offset| reader.plain_expr(&offset, "OFFSET")).transpose()?;

    let Reader { from, columns, parameters, .. } = reader;
    let outputs = || columns.iter().map(|(_, expr)| expr).chain(&having).chain(order_by.iter().map(|key| &key.by));
    let grouped = !keys.is_empty() || having.is_some() || outputs().any(has_total);
    if grouped && let Some(path) = outputs().find_map(|expr| ungrouped(expr, &keys)) {
        fail!("`{}` must be in GROUP BY, or inside a total such as max()", path.join("."));
    }
    Ok(Query {
        from,
        columns,
        distinct: distinct.is_some(),
        filter,
        group_by: grouped.then_some(keys),
        having,
        order_by,
        limit,
        offset,
        parameters,
    })
}

fn table(world: &World, tables: &[ast::TableWithJoins]) -> Result<Option<Member>> {
    let name = if let [table] = tables { table.to_string() } else { fail!("name one Logic or semantic after FROM") };
    match name.trim_matches('"') {
        "object" => Ok(None),
        name if name.contains(' ') => {
            fail!("FROM takes one name, with no alias or join; follow a path such as `liege.name` instead")
        }
        name => {
            let members = &world.registry().members;
            members
                .get(name)
                .copied()
                .map(Some)
                .ok_or_else(|| Error::unknown("Logic or semantic", name, members.keys()))
        }
    }
}

fn has_total(expr: &Expr) -> bool {
    match expr {
        Expr::Aggregate { .. } => true,
        Expr::Call(_, arguments) => arguments.iter().any(has_total),
        _ => false,
    }
}

/// A path in `expr` whose value may differ within one group.
fn ungrouped<'a>(expr: &'a Expr, keys: &[Expr]) -> Option<&'a [Name]> {
    match expr {
        _ if keys.contains(expr) => None,
        Expr::Path(start, path) => {
            let follows_key =
                |key: &Expr| matches!(key, Expr::Path(from, prefix) if from == start && path.starts_with(prefix));
            (!keys.iter().any(follows_key)).then_some(path)
        }
        Expr::Call(_, arguments) => arguments.iter().find_map(|argument| ungrouped(argument, keys)),
        _ => None,
    }
}

struct Reader<'a> {
    world: &'a World,
    from: Option<Member>,
    /// Set once they are read, so that later clauses may name them.
    columns: Vec<(Name, Expr)>,
    parameters: Vec<Name>,
    depth: usize,
}

impl Reader<'_> {
    fn columns(&mut self, projection: &[SelectItem]) -> Result<Vec<(Name, Expr)>> {
        let mut columns: Vec<(Name, Expr)> = Vec::new();
        for item in projection {
            match item {
                SelectItem::UnnamedExpr(expr) => {
                    columns.push((expr.to_string().replace('"', "").into(), self.expr(expr)?))
                }
                SelectItem::ExprWithAlias { expr, alias } => {
                    columns.push((alias.value.as_str().into(), self.expr(expr)?))
                }
                SelectItem::Wildcard(_) if item.to_string() == "*" => {
                    let registry = self.world.registry();
                    let names: Vec<Name> = match self.from {
                        Some(Member::Logic(logic)) => registry.logic(logic).fields.keys().cloned().collect(),
                        Some(Member::Field(slot)) => vec![registry.slot_name(slot).into()],
                        None => vec!["name".into(), "location".into()],
                    };
                    for name in std::iter::once("id".into()).chain(names.into_iter().filter(|name| name != "id")) {
                        columns.push((name.clone(), self.path(vec![name])?));
                    }
                }
                other => fail!("`{other}` is not understood"),
            }
        }
        match columns
            .iter()
            .enumerate()
            .find(|(index, (name, _))| columns[..*index].iter().any(|(other, _)| other == name))
        {
            Some((_, (name, _))) => fail!("two columns are named `{name}`; rename one with AS"),
            None if columns.is_empty() => fail!("name a column after SELECT"),
            None => Ok(columns),
        }
    }

    fn sort_keys(&mut self, order_by: Option<ast::OrderBy>) -> Result<Vec<SortKey>> {
        let Some(order_by) = order_by else { return Ok(Vec::new()) };
        let ast::OrderByKind::Expressions(keys) = order_by.kind else { fail!("name the columns to ORDER BY") };
        let key = |key: ast::OrderByExpr| {
            let descending = key.options.asc == Some(false);
            Ok(SortKey {
                by: self.column_or_expr(&key.expr)?,
                descending,
                nulls_first: key.options.nulls_first.unwrap_or(!descending),
            })
        };
        keys.into_iter().map(key).collect()
    }

    /// In ORDER BY and GROUP BY, a column's name or number stands for that column.
    fn column_or_expr(&mut self, sql: &Sql) -> Result<Expr> {
        if let Sql::Identifier(name) = sql
            && let Some((_, expr)) = self.columns.iter().find(|(column, _)| *column == name.value)
        {
            return Ok(expr.clone());
        }
        match self.expr(sql)? {
            Expr::Constant(Value::Int(number)) => match self.columns.get((number - 1) as usize) {
                Some((_, expr)) => Ok(expr.clone()),
                None => fail!("there is no column {number}"),
            },
            expr => Ok(expr),
        }
    }

    fn plain_expr(&mut self, sql: &Sql, place: &str) -> Result<Expr> {
        Some(self.expr(sql)?)
            .filter(|expr| !has_total(expr))
            .ok_or_else(|| Error::new(format!("a total cannot be used in {place}")))
    }

    fn call(&mut self, op: Op, arguments: &[&Sql]) -> Result<Expr> {
        Ok(Expr::Call(op, arguments.iter().map(|argument| self.expr(argument)).collect::<Result<_>>()?))
    }

    fn expr(&mut self, sql: &Sql) -> Result<Expr> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            fail!("an expression may nest {MAX_DEPTH} deep");
        }
        let not = |negated: bool, expr| if negated { Expr::Call(Op::Not, vec![expr]) } else { expr };
        let expr = match sql {
            Sql::Identifier(name) => self.path(vec![name.value.as_str().into()])?,
            Sql::CompoundIdentifier(names) => {
                self.path(names.iter().map(|name| name.value.as_str().into()).collect())?
            }
            Sql::Value(value) => self.literal(&value.value)?,
            Sql::Nested(inner) | Sql::UnaryOp { op: ast::UnaryOperator::Plus, expr: inner } => self.expr(inner)?,
            Sql::UnaryOp { op: ast::UnaryOperator::Not, expr } => self.call(Op::Not, &[expr])?,
            Sql::UnaryOp { op: ast::UnaryOperator::Minus, expr } => {
                Expr::Call(Op::Subtract, vec![Expr::Constant(0.into()), self.expr(expr)?])
            }
            Sql::IsNull(inner) | Sql::IsNotNull(inner) => {
                not(matches!(sql, Sql::IsNotNull(_)), self.call(Op::IsNull, &[inner])?)
            }
            Sql::BinaryOp { left, op, right } => self.call(operator(op)?, &[left, right])?,
            Sql::InList { expr, list, negated } => {
                not(*negated, self.call(Op::In, &Vec::from_iter([&**expr].into_iter().chain(list)))?)
            }
            Sql::Between { expr, negated, low, high } => {
                let sides = vec![
                    self.call(operator(&Binary::GtEq)?, &[expr, low])?,
                    self.call(operator(&Binary::LtEq)?, &[expr, high])?,
                ];
                not(*negated, Expr::Call(Op::And, sides))
            }
            Sql::Like { negated, any: false, expr, pattern, escape_char: None } => {
                not(*negated, self.call(Op::Like, &[expr, pattern])?)
            }
            Sql::Function(function) => self.function(function)?,
            other => fail!("`{other}` is not understood"),
        };
        self.depth -= 1;
        Ok(expr)
    }

    fn literal(&mut self, value: &ast::Value) -> Result<Expr> {
        Ok(Expr::Constant(match value {
            ast::Value::Null => Value::Nil,
            ast::Value::Boolean(flag) => (*flag).into(),
            ast::Value::SingleQuotedString(text) => text.as_str().into(),
            ast::Value::Number(digits, _) => {
                digits.parse().map(Value::Int).or(digits.parse().map(Value::Number)).map_err(Error::new)?
            }
            ast::Value::Placeholder(name) if let Some(name) = name.strip_prefix(':') => {
                self.parameters.push(name.into());
                return Ok(Expr::Parameter(name.into()));
            }
            other => fail!("`{other}` is not understood; text goes in 'single quotes', and a parameter is `:name`"),
        }))
    }

    /// A path starts at a field of the FROM Logic, at `object`, or at whatever the object has.
    fn path(&self, mut path: Vec<Name>) -> Result<Expr> {
        let registry = self.world.registry();
        let own = if let Some(Member::Logic(logic)) = self.from {
            Some((logic, &registry.logic(logic).fields))
        } else {
            None
        };
        // `lord.name`, as SQL would qualify it.
        if let (Some((logic, fields)), [table, column, ..]) = (own, &path[..])
            && *table == registry.logic(logic).name
            && !fields.contains_key(table)
            && !fields.contains_key(column)
            && self.world.check_path(None, &path[1..2]).is_ok()
        {
            path.remove(0);
        }
        if let Some((logic, fields)) = own
            && let Some(&slot) = fields.get(&path[0])
        {
            self.world.check_path(Some(registry.field(slot)), &path[1..])?;
            return Ok(Expr::Path(Some(logic), path));
        }
        if path[0] == "object" {
            path.remove(0);
        } else if self.world.check_path(None, &path[..1]).is_err() {
            if let ([_], Some((_, column))) = (&path[..], self.columns.iter().find(|(column, _)| *column == path[0])) {
                return Ok(column.clone());
            }
            let fields = own.into_iter().flat_map(|(_, fields)| fields.keys());
            let known = fields.chain(registry.members.keys()).map(Name::as_str).chain(["id", "object", "template"]);
            return Err(Error::unknown("column", &path[0], known));
        }
        self.world.check_path(None, &path).map(|()| Expr::Path(None, path))
    }

    fn function(&mut self, function: &ast::Function) -> Result<Expr> {
        let name = function.name.to_string().to_lowercase();
        let list = match &function.args {
            ast::FunctionArguments::List(list)
                if list.clauses.is_empty() && function.to_string() == format!("{}({list})", function.name) =>
            {
                list
            }
            _ => fail!("`{function}` is not understood"),
        };
        let distinct = list.duplicate_treatment == Some(ast::DuplicateTreatment::Distinct);
        let total = TOTALS.iter().find(|(other, _)| *other == name).map(|(_, total)| *total);
        let is_known = total.is_some() || FUNCTIONS.iter().any(|(other, ..)| *other == name);
        let mut arguments = Vec::new();
        for argument in &list.args {
            arguments.push(match argument {
                ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(expr)) if total.is_some() => {
                    self.plain_expr(expr, "another total")?
                }
                ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(expr)) => self.expr(expr)?,
                ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Wildcard)
                    if total == Some(Total::Count) || !is_known =>
                {
                    Expr::Path(None, Vec::new())
                }
                other => fail!("`{other}` is not understood in {name}()"),
            });
        }
        match (total, FUNCTIONS.iter().find(|(other, ..)| *other == name)) {
            (Some(total), _) if arguments.len() == 1 => {
                Ok(Expr::Aggregate { total, of: arguments.remove(0).into(), distinct })
            }
            (_, Some((_, op, arity))) if !distinct && arity.is_none_or(|arity| arity == arguments.len()) => {
                Ok(Expr::Call(*op, arguments))
            }
            (None, None) => Err(Error::unknown(
                "function",
                &name,
                TOTALS.map(|each| each.0).into_iter().chain(FUNCTIONS.map(|each| each.0)),
            )),
            _ => fail!("`{function}` has the wrong arguments"),
        }
    }
}

fn operator(op: &Binary) -> Result<Op> {
    Ok(match op {
        Binary::And => Op::And,
        Binary::Or => Op::Or,
        Binary::Eq => Op::Compare([false, true, false]),
        Binary::NotEq => Op::Compare([true, false, true]),
        Binary::Lt => Op::Compare([true, false, false]),
        Binary::LtEq => Op::Compare([true, true, false]),
        Binary::Gt => Op::Compare([false, false, true]),
        Binary::GtEq => Op::Compare([false, true, true]),
        Binary::Plus => Op::Add,
        Binary::Minus => Op::Subtract,
        Binary::Multiply => Op::Multiply,
        Binary::Divide => Op::Divide,
        Binary::Modulo => Op::Remainder,
        Binary::StringConcat => Op::Concat,
        other => fail!("the operator `{other}` is not understood"),
    })
}
