//! What is known of each expression in a Lua file.

use full_moon::ast::{BinOp, Call, Expression, Field as Entry, Index, Prefix, Suffix, Var};

use super::{
    scopes::Known,
    syntax::{Given, line_of, word},
    types::Type,
    walk::{Keys, Walker},
};
use crate::{Error, Name};

const CHANGING: [&str; 6] = ["table.insert", "table.remove", "table.sort", "table.clear", "rawset", "setmetatable"];
/// The tree is walked by recursion, and Luau's own parser takes any length of `a + b + …`.
const MAX_DEPTH: usize = 2000;

impl<'a> Walker<'a> {
    pub fn value(&mut self, expression: &Expression) -> Known<'a> {
        self.given(Given::of(expression), ["", ""])
    }

    fn given(&mut self, given: Given, keys: Keys) -> Known<'a> {
        match given {
            Given::Any(expression) if self.depth < MAX_DEPTH => {
                self.depth += 1;
                let known = self.expression(expression, keys);
                self.depth -= 1;
                return known;
            }
            Given::Table(table) => {
                for entry in table.fields() {
                    match entry {
                        Entry::NameKey { key, value, .. } => drop(self.given(Given::of(value), [keys[1], &word(key)])),
                        Entry::ExpressionKey { key, value, .. } => drop((self.value(key), self.value(value))),
                        Entry::NoKey(value) => drop(self.value(value)),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        Known::default()
    }

    fn expression(&mut self, expression: &Expression, keys: Keys) -> Known<'a> {
        match expression {
            Expression::Var(Var::Name(name)) => return self.scopes.read(word(name), line_of(name), false),
            Expression::Var(Var::Expression(path)) => return self.chain(path.prefix(), path.suffixes()),
            Expression::FunctionCall(call) => return self.chain(call.prefix(), call.suffixes()),
            Expression::Parentheses { expression, .. } | Expression::TypeAssertion { expression, .. } => {
                return self.value(expression);
            }
            Expression::BinaryOperator { lhs, binop, rhs } => match (self.value(lhs), binop, self.value(rhs)) {
                (_, BinOp::And(_), right) => return right,
                (left, BinOp::Or(_), right) => {
                    let outermost = left.root.into_iter().chain(right.root).min_by_key(|(_, owner)| *owner);
                    return Known { root: outermost, ..Known::default() };
                }
                (left, BinOp::TwoEqual(_) | BinOp::TildeEqual(_), _) => {
                    self.check_comparison(&left.kind, Given::of(rhs))
                }
                _ => {}
            },
            Expression::UnaryOperator { expression, .. } => drop(self.value(expression)),
            Expression::Function(function) => {
                let index = self.scopes.new_function(true);
                self.function(index, function.body(), None, keys);
            }
            Expression::IfExpression(choice) => {
                let others = choice
                    .else_if_expressions()
                    .into_iter()
                    .flatten()
                    .flat_map(|other| [other.condition(), other.expression()]);
                let parts = [choice.condition(), choice.if_expression(), choice.else_expression()];
                parts.into_iter().chain(others).for_each(|part| drop(self.value(part)));
            }
            Expression::InterpolatedString(text) => text.expressions().for_each(|part| drop(self.value(part))),
            _ => {}
        }
        Known::default()
    }

    /// A name, and the members, indexes and calls that follow it.
    pub fn chain<'s>(&mut self, prefix: &Prefix, suffixes: impl Iterator<Item = &'s Suffix>) -> Known<'a> {
        let mut suffixes = suffixes.peekable();
        let mut known = match prefix {
            Prefix::Name(name) => {
                self.scopes.read(word(name), line_of(name), matches!(suffixes.peek(), Some(Suffix::Call(_))))
            }
            Prefix::Expression(inner) => self.value(inner),
            _ => Known::default(),
        };
        while let Some(suffix) = suffixes.next() {
            match suffix {
                Suffix::Index(Index::Dot { name, .. }) => {
                    if matches!(known.kind, Type::Message(_)) && word(name) == "refuse" && suffixes.peek().is_none() {
                        let error = Error::new("`refuse` is a method, and so always true; did you mean `refused`?");
                        self.check::<()>(line_of(name), Err(error));
                    }
                    known.kind =
                        self.check(line_of(name), self.survey.member(&known.kind, &word(name))).unwrap_or_default();
                }
                Suffix::Index(Index::Brackets { expression, .. }) => {
                    self.value(expression);
                    known.kind = known.kind.item();
                }
                Suffix::Call(Call::AnonymousCall(arguments)) => {
                    let function = if let Type::Global(name) = &known.kind { name.clone() } else { Name::default() };
                    known = self.call(&function, &Given::all(arguments), line_of(suffix));
                }
                Suffix::Call(Call::MethodCall(call)) => {
                    let name = word(call.name());
                    self.check(line_of(call.name()), self.survey.check_method(&known.kind, &name));
                    known =
                        self.call(&format!("{}:{name}", known.kind.class()), &Given::all(call.args()), line_of(suffix));
                }
                _ => {}
            }
        }
        known
    }

    fn call(&mut self, function: &str, arguments: &[Given], line: usize) -> Known<'a> {
        let calls_at_once = ["pcall", "xpcall", "table.sort"].contains(&function) || function.ends_with("gsub");
        let known = Vec::from_iter(arguments.iter().map(|&argument| match argument {
            Given::Any(Expression::Function(literal)) if calls_at_once => {
                let callback = self.scopes.new_callback();
                self.function(callback, literal.body(), None, ["", ""]);
                Known::default()
            }
            _ => self.given(argument, ["", ""]),
        }));
        if let ("table.move", Some(into)) = (function, known.get(4).or(known.first())) {
            self.scopes.write_within(into.root.clone(), line);
        }
        let first = known.into_iter().next().unwrap_or_default();
        match function {
            "ipairs" | "pairs" | "assert" => return first,
            _ if CHANGING.contains(&function) => self.scopes.write_within(first.root, line),
            _ => {}
        }
        self.check_call(function, arguments).into()
    }
}
