//! Reads names and constants out of `full_moon`'s tree.

use full_moon::{
    ast::{Expression, Field, FunctionArgs, TableConstructor, UnOp},
    node::Node,
    tokenizer::{TokenReference, TokenType},
};

use crate::{Name, Value};

pub(super) fn word(token: &TokenReference) -> Name {
    token.token().to_string().into()
}

pub(super) fn line_of(node: &impl Node) -> usize {
    node.start_position().map_or(1, |position| position.line())
}

/// One argument of a call, or a table's entry. Lua lets a lone string or table stand for the arguments.
#[derive(Clone, Copy)]
pub(super) enum Given<'a> {
    Any(&'a Expression),
    Text(&'a TokenReference),
    Table(&'a TableConstructor),
}

impl<'a> Given<'a> {
    pub fn all(arguments: &'a FunctionArgs) -> Vec<Self> {
        match arguments {
            FunctionArgs::Parentheses { arguments, .. } => arguments.iter().map(Self::of).collect(),
            FunctionArgs::String(text) => vec![Self::Text(text)],
            FunctionArgs::TableConstructor(table) => vec![Self::Table(table)],
            _ => Vec::new(),
        }
    }

    pub fn of(expression: &'a Expression) -> Self {
        match expression {
            Expression::String(text) => Self::Text(text),
            Expression::TableConstructor(table) => Self::Table(table),
            other => Self::Any(other),
        }
    }

    pub fn line(self) -> usize {
        match self {
            Self::Any(expression) => line_of(expression),
            Self::Text(text) => line_of(text),
            Self::Table(table) => line_of(table),
        }
    }

    /// A string that is written out, with no escape in it.
    pub fn text(self) -> Option<&'a str> {
        let Self::Text(token) = self else { return None };
        let TokenType::StringLiteral { literal, .. } = token.token_type() else { return None };
        Some(literal.as_str()).filter(|text| !text.contains('\\'))
    }

    /// A table's entries, each with its name unless it has only a position. Those with worked-out keys are left out.
    pub fn entries(self) -> Vec<(Option<Name>, Self)> {
        let Self::Table(table) = self else { return Vec::new() };
        let entry = |field: &'a Field| match field {
            Field::NameKey { key, value, .. } => Some((Some(word(key)), Self::of(value))),
            Field::NoKey(value) => Some((None, Self::of(value))),
            _ => None,
        };
        table.fields().iter().filter_map(entry).collect()
    }

    /// Its value, if nothing in it has to be worked out.
    pub fn constant(self) -> Option<Value> {
        match self {
            Self::Text(_) => self.text().map(Value::from),
            Self::Any(Expression::Number(number)) => word(number).parse().ok().map(Value::from_f64),
            Self::Any(Expression::UnaryOperator { unop: UnOp::Minus(_), expression }) => {
                Some(Value::from_f64(-Self::of(expression).constant()?.as_f64()?))
            }
            Self::Any(Expression::Symbol(symbol)) if word(symbol) == "nil" => Some(Value::Nil),
            Self::Any(Expression::Symbol(symbol)) => word(symbol).parse::<bool>().ok().map(Value::from),
            Self::Any(_) => None,
            Self::Table(table) => {
                let entries = self.entries().into_iter().map(|(name, item)| Some((name, item.constant()?)));
                let entries = entries.collect::<Option<Vec<_>>>().filter(|all| all.len() == table.fields().len())?;
                if entries.iter().all(|(name, _)| name.is_none()) {
                    return Some(Value::list(entries.into_iter().map(|(_, item)| item)));
                }
                entries
                    .into_iter()
                    .map(|(name, item)| Some((name?, item)))
                    .collect::<Option<Vec<_>>>()
                    .map(Value::record)
            }
        }
    }
}
