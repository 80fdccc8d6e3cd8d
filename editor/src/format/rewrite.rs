//! Makes RON text say something else, through its syntax tree. Comments and all that is unchanged stay as they are.

use std::{collections::HashSet, ops::Range};

use gloaming_engine::{Error, File, Name, Names, Result, Value, fail};
use ron2::ast::Expr;

use super::print::{Form, INDENT, print_at, print_entry};

/// `text`, which says `old`, changed to say `new`. `renamed` gives the outermost keys' former names.
pub fn rewrite(text: &str, old: &Value, new: &Value, renamed: &Names<Name>, form: Form) -> Result<String> {
    let tree = ron2::ast::parse_document(text).map_err(Error::new)?;
    let Some(root) = &tree.value else { fail!("the file is empty") };
    let (span, body) = (range(root.span()), Rewriter(text).value(root, old, new, form, renamed));
    let rewritten = format!("{}{body}{}", &text[..span.start], &text[span.end..]);
    // The tree is one library's and the game's reader another's, so their agreement is checked.
    if File::in_memory("", &rewritten).ron::<Value>().ok().is_none_or(|read| !says_the_same(&read, new)) {
        fail!("the change cannot be written so that it reads back the same");
    }
    Ok(rewritten)
}

fn says_the_same(a: &Value, b: &Value) -> bool {
    match (a.as_items().zip(b.as_items()), a.as_entries().zip(b.as_entries())) {
        (Some((a, b)), _) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| says_the_same(a, b)),
        (_, Some((a, b))) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && says_the_same(&a.1, &b.1))
        }
        _ => a == b,
    }
}

fn range(span: &ron2::error::Span) -> Range<usize> {
    span.start_offset..span.end_offset
}

/// One item between brackets, where the text has it.
struct Item<'a> {
    key: Option<Range<usize>>,
    value: &'a Expr<'a>,
    comma: Option<usize>,
}

impl<'a> Item<'a> {
    fn all(expr: &'a Expr<'a>) -> Option<Vec<Self>> {
        let item = |key: Option<&_>, value, comma: &Option<_>| Self {
            key: key.map(range),
            value,
            comma: comma.as_ref().map(|comma| range(comma).start),
        };
        Some(match expr {
            Expr::Seq(list) => list.items.iter().map(|each| item(None, &each.expr, &each.comma)).collect(),
            Expr::Tuple(tuple) => tuple.elements.iter().map(|each| item(None, &each.expr, &each.comma)).collect(),
            Expr::Map(map) => {
                map.entries.iter().map(|each| item(Some(each.key.span()), &each.value, &each.comma)).collect()
            }
            Expr::AnonStruct(record) => {
                record.fields.iter().map(|each| item(Some(&each.name.span), &each.value, &each.comma)).collect()
            }
            _ => return None,
        })
    }

    fn start(&self) -> usize {
        self.key.as_ref().map_or(self.value.span().start_offset, |key| key.start)
    }
}

/// An item as it will be written.
#[derive(Clone, Default)]
struct Piece {
    /// The space and comments that lead up to it.
    before: String,
    body: String,
    /// A comment between it and its comma.
    gap: String,
    /// The comment that ends its line.
    after: String,
}

/// What becomes of each place in a collection.
enum Fate {
    /// The old item at this index, with this text.
    Kept(usize, String),
    Added(String),
}

struct Rewriter<'a>(&'a str);

impl Rewriter<'_> {
    fn line_before(&self, offset: usize) -> &str {
        self.0[..offset].rsplit('\n').next().unwrap_or_default()
    }

    fn indent_at(&self, offset: usize) -> &str {
        let line = self.line_before(offset);
        &line[..line.len() - line.trim_start().len()]
    }

    fn value(&self, expr: &Expr, old: &Value, new: &Value, form: Form, renamed: &Names<Name>) -> String {
        let span = range(expr.span());
        if old == new {
            return self.0[span].into();
        }
        let (items, indent) = (Item::all(expr).unwrap_or_default(), self.indent_at(span.start).len());
        let inner = items.last().map_or(indent + INDENT, |item| self.indent_at(item.start()).len());
        let is_blank = items.is_empty() && !self.0[span.clone()].contains('/');
        let fates = match (expr, old, new) {
            _ if is_blank => None,
            (Expr::Map(_), Value::Record(old), Value::Record(new)) => {
                Some(self.entries(&items, old, new, Form::Map, renamed, inner))
            }
            (Expr::AnonStruct(_), Value::Record(old), Value::Record(new)) if Form::Struct.can_hold(new) => {
                Some(self.entries(&items, old, new, Form::Struct, renamed, inner))
            }
            (Expr::Seq(_), Value::List(old), Value::List(new)) => Some(self.items(&items, old, new, inner)),
            // A tuple of one would read as something else.
            (Expr::Tuple(_), Value::List(old), Value::List(new)) if new.len() > 1 && old.len() == items.len() => {
                Some(self.items(&items, old, new, inner))
            }
            _ => None,
        };
        match fates {
            Some(fates) => self.collection(span, &items, fates),
            // The outermost value gets a line for each item, however short.
            None if self.line_before(span.start).is_empty() => print_at(new, form, 0, usize::MAX / 2),
            None => print_at(new, form, indent, self.line_before(span.start).len().min(indent + 40)),
        }
    }

    fn entries(
        &self,
        items: &[Item],
        old: &[(Name, Value)],
        new: &[(Name, Value)],
        form: Form,
        renamed: &Names<Name>,
        indent: usize,
    ) -> Vec<Fate> {
        let (positions, mut next) = (Names::from_iter(old.iter().map(|(name, _)| name.clone()).zip(0..)), 0);
        let fate = |(name, value): &(Name, Value)| match positions.get(renamed.get(name).unwrap_or(name)) {
            Some(&index) if index >= next => {
                let (item, (former, was)): (&Item, _) = (&items[index], &old[index]);
                let key = item.key.clone().expect("a record's items have keys");
                let colon = &self.0[key.end..item.value.span().start_offset];
                let key = if former == name { self.0[key].into() } else { form.key(name) };
                next = index + 1;
                Fate::Kept(
                    index,
                    key + colon + &self.value(item.value, was, value, Form::under(name), &Names::default()),
                )
            }
            _ => Fate::Added(print_entry(name, value, form, indent)),
        };
        new.iter().map(fate).collect()
    }

    /// An item keeps its text and comments wherever it moves to. One that has changed is known by its place.
    fn items(&self, items: &[Item], old: &[Value], new: &[Value], indent: usize) -> Vec<Fate> {
        let (mut matches, mut is_free) = (vec![None; new.len()], vec![true; old.len()]);
        let mut pass = |fits: &dyn Fn(usize, usize) -> bool| {
            for (position, found) in matches.iter_mut().enumerate().filter(|(_, found)| found.is_none()) {
                *found = (0..old.len()).find(|&index| is_free[index] && fits(position, index));
                found.inspect(|&index| is_free[index] = false);
            }
        };
        pass(&|position, index| position == index && new[position] == old[index]);
        pass(&|position, index| new[position] == old[index]);
        pass(&|position, index| position == index);
        let fate = |(value, found): (&Value, Option<usize>)| match found {
            Some(index) => {
                Fate::Kept(index, self.value(items[index].value, &old[index], value, Form::Struct, &Names::default()))
            }
            None => Fate::Added(print_at(value, Form::Struct, indent, indent)),
        };
        new.iter().zip(matches).map(fate).collect()
    }

    /// The old items' surroundings, and the space before the closing bracket.
    fn pieces(&self, span: &Range<usize>, items: &[Item]) -> (Vec<Piece>, String) {
        let (mut pieces, mut from) = (Vec::new(), span.start + 1);
        for (index, item) in items.iter().enumerate() {
            let (before, end) = (self.0[from..item.start()].into(), item.value.span().end_offset);
            from = item.comma.map_or(end, |comma| comma + 1);
            let gap = &self.0[from..items.get(index + 1).map_or(span.end - 1, Item::start)];
            let comment = gap.split_once('\n').map(|(line, _)| line).filter(|line| line.trim_start().starts_with("//"));
            let before_comma = Some(&self.0[end..item.comma.unwrap_or(end)]).filter(|gap| gap.contains('/'));
            from += comment.map_or(0, str::len);
            let [gap, after] = [before_comma, comment].map(|text| text.unwrap_or_default().into());
            pieces.push(Piece { before, body: String::new(), gap, after });
        }
        (pieces, self.0[from..span.end - 1].into())
    }

    fn collection(&self, span: Range<usize>, items: &[Item], fates: Vec<Fate>) -> String {
        let (old, mut closing) = self.pieces(&span, items);
        let outer = self.indent_at(span.start);
        let new_line = match items.iter().rfind(|item| self.line_before(item.start()).trim().is_empty()) {
            Some(item) => format!("\n{}", self.indent_at(item.start())),
            None => format!("\n{outer}{:INDENT$}", ""),
        };
        let is_in_lines = old.last().is_none_or(|last| last.before.contains('\n'));
        let kept = HashSet::<_>::from_iter(
            fates.iter().filter_map(|fate| if let Fate::Kept(index, _) = fate { Some(*index) } else { None }),
        );
        let mut gone = old.iter().enumerate().filter(|(index, _)| !kept.contains(index)).peekable();
        // What led up to the items that are gone.
        let mut orphaned = items.is_empty().then(|| std::mem::replace(&mut closing, format!("\n{outer}")));
        let orphan = |orphaned: &mut Option<String>, gone: &Piece| {
            *orphaned =
                Some(joined(orphaned.take(), gone.before.clone()) + (gone.gap.clone() + &gone.after).trim_start());
        };
        let mut pieces: Vec<Piece> = Vec::new();
        for fate in fates {
            let mut piece = match fate {
                Fate::Kept(index, body) => {
                    while let Some((_, gone)) = gone.next_if(|(other, _)| *other < index) {
                        orphan(&mut orphaned, gone);
                    }
                    Piece { body, ..old[index].clone() }
                }
                Fate::Added(body) => {
                    Piece { body, before: if is_in_lines { new_line.clone() } else { " ".into() }, ..Piece::default() }
                }
            };
            piece.before = joined(orphaned.take(), piece.before);
            // Within a line, the space goes by the place and not by the item.
            let is_space = |gap: &str| gap.chars().all(|c| c == ' ');
            match pieces.last() {
                None if is_space(&piece.before) && is_space(&old[0].before) => piece.before = old[0].before.clone(),
                Some(last) if !last.after.is_empty() && !piece.before.starts_with('\n') => {
                    piece.before = new_line.clone() + piece.before.trim_start()
                }
                Some(_) if piece.before.is_empty() && old.get(1).is_none_or(|second| !second.before.is_empty()) => {
                    piece.before = " ".into()
                }
                _ => {}
            }
            pieces.push(piece);
        }
        gone.for_each(|(_, gone)| orphan(&mut orphaned, gone));
        let is_needed = |gap: &String| gap.contains('/') || (gap.contains('\n') && !closing.contains('\n'));
        let mut closing = joined(orphaned.filter(is_needed), closing.clone());
        if pieces.last().is_some_and(|last| !last.after.is_empty()) && !closing.starts_with('\n') {
            closing = format!("\n{outer}{}", closing.trim_start());
        }

        let (mut text, count) = (String::from(&self.0[span.start..=span.start]), pieces.len());
        let ends_in_comma = items.last().is_none_or(|last| last.comma.is_some());
        for (Piece { before, body, gap, after }, number) in pieces.into_iter().zip(1..) {
            text.extend([before.as_str(), &body, &gap, if number < count || ends_in_comma { "," } else { "" }, &after]);
        }
        text + &closing + &self.0[span.end - 1..span.end]
    }
}

/// The one gap that is left of two, once the item between them is gone.
fn joined(first: Option<String>, second: String) -> String {
    let lines = |gap: &str| gap.matches('\n').count();
    match first {
        None => second,
        Some(first) if !first.contains('/') => {
            if second.contains('/') || lines(&second) > lines(&first) {
                second
            } else {
                first
            }
        }
        Some(first) if second.trim_start_matches([' ', '\t']).starts_with('\n') => {
            first.trim_end().to_owned() + &second
        }
        Some(first) => first + second.trim_start_matches(' '),
    }
}
